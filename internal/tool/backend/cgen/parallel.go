package cgen

import (
	"fmt"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
)

// Starting a thread takes tens of microseconds, so a loop with less work than this stays on one.
const leastParallelWork = 1 << 20

// grid is the iteration space of a parallel loop.
type grid struct{ lows, steps, counts []string }

func (f *function) gridOf(op *payload.Op) (g grid) {
	loop, _ := scf.AsLoop(op)
	for _, r := range loop.Ranges() {
		bounds := f.mixed([]payload.Mixed{r.Lower, r.Upper, r.Step})
		count := fmt.Sprintf("tt_max(tt_ceildiv(%s - %s, %s), 0)", bounds[1], bounds[0], bounds[2])
		if trips, static := r.TripCount(); static {
			count = number(trips)
		}
		g.lows, g.steps, g.counts = append(g.lows, bounds[0]), append(g.steps, bounds[2]), append(g.counts, f.index(count))
	}
	return g
}

// parallel shares an outermost loop among threads, and runs any other in order.
func (f *function) parallel(op *payload.Op) {
	g := f.gridOf(op)
	if work, exact := Work(op, false); f.inParallel || f.options.Threads == 1 || op.NumResults() > 0 || product(g.counts) == "1" || exact && work < leastParallelWork {
		f.inOrder(op, g)
		return
	}
	task := f.newFunction(op)
	task.inParallel = true
	f.threaded = true
	name := f.fresh("task")
	var fields, given []string
	for _, v := range captured(op) {
		if task.values[v] = f.get(v); task.values[v].literal {
			continue
		}
		held, variables := task.variables(v.Type(), "c")
		task.values[v] = held
		given = append(given, f.parts(v)...)
		for _, variable := range variables {
			fields = append(fields, variable.ctype+" "+variable.name+";")
			task.line("%s %s = ((struct %s*)shared)->%[2]s;", variable.ctype, variable.name, name)
		}
	}
	inner := task.gridOf(op)
	task.braces("for (i64 n = first; n < last; n++)", func() {
		for dim, count := range inner.counts {
			step := task.index(fmt.Sprintf("n / %s %% %s", product(inner.counts[dim+1:]), count))
			task.values[op.Body().Arg(dim)] = value{scalar: task.index(plus(inner.lows[dim], times(step, inner.steps[dim])))}
		}
		task.block(op.Body(), nil)
	})
	fmt.Fprintf(&f.prelude, "struct %s { %s };\n", name, strings.Join(fields, " "))
	task.finish(fmt.Sprintf("static void %s(tt_call* call, void* shared, i64 first, i64 last)", name))
	f.line("tt_parallel(call, %[1]s, &(struct %[1]s){%s}, %s);", name, strings.Join(given, ", "), product(g.counts))
}

// captured lists the outer values that op uses, each once.
func captured(op *payload.Op) (values []*payload.Value) {
	seen := map[*payload.Value]bool{}
	op.Walk(func(inner *payload.Op) {
		for _, v := range inner.Operands() {
			if !seen[v] && !v.IsInside(op) {
				seen[v] = true
				values = append(values, v)
			}
		}
	})
	return values
}

func (f *function) inOrder(op *payload.Op, g grid) {
	results := make([][]variable, op.NumResults())
	for i := range results {
		results[i] = f.declare(op.Results()[i : i+1])
		f.assign(results[i], op.Operands()[op.NumOperands()-len(results)+i:][:1])
	}
	var nest func(dim int)
	nest = func(dim int) {
		if dim == len(g.counts) {
			f.block(op.Body(), func(reduce *payload.Op) {
				for i, total := range results {
					f.alias(reduce.Region(i).Entry().Args(), []*payload.Value{op.Result(i), reduce.Operand(i)})
					f.yielding(reduce.Region(i), total)
				}
			})
			return
		}
		i := f.fresh("at")
		f.braces(fmt.Sprintf("for (i64 %[1]s = 0; %[1]s < %s; %[1]s++)", i, g.counts[dim]), func() {
			f.values[op.Body().Arg(dim)] = value{scalar: f.index(plus(g.lows[dim], times(i, g.steps[dim])))}
			nest(dim + 1)
		})
	}
	nest(0)
}
