package cgen

import (
	"fmt"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
)

// grid is the iteration space of a parallel loop.
type grid struct{ lows, steps, counts []string }

func (f *function) gridOf(op *payload.Op) (g grid) {
	for _, r := range (scf.Loop{Op: op}).Ranges() {
		bounds := f.mixed([]payload.Mixed{r.Lower, r.Upper, r.Step})
		count := fmt.Sprintf("tt_max(tt_ceildiv(%s - %s, %s), 0)", bounds[1], bounds[0], bounds[2])
		if trips, static := r.TripCount(); static {
			count = number(trips)
		}
		g.lows = append(g.lows, bounds[0])
		g.steps = append(g.steps, bounds[2])
		g.counts = append(g.counts, f.index(count))
	}
	return g
}

func (f *function) parallel(op *payload.Op) {
	g := f.gridOf(op)
	if scf.IsThreaded(op) && f.taskLoop == nil {
		f.onThreads(op, g.counts[0])
	} else {
		f.inOrder(op, g)
	}
}

// onThreads hands a loop to the runtime as a closure: a struct of the values that it uses, and a function that runs
// a range of its iterations.
func (f *function) onThreads(op *payload.Op, count string) {
	f.threaded = true
	task := f.newFunction(op)
	task.taskLoop = op
	task.home = f.home
	name := f.fresh("task")
	var fields, given []string
	for _, v := range scf.Captured(op) {
		if f.get(v).literal {
			task.values[v] = f.get(v)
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
	task.values[op.Body().Arg(0)] = value{scalar: "n"}
	task.braces("for (i64 n = first; n < last; n++)", func() { task.block(op.Body(), nil) })
	fmt.Fprintf(&f.prelude, "struct %s { %s };\n", name, strings.Join(fields, " "))
	task.finish(fmt.Sprintf("static void %s(tt_call* call, void* shared, i64 first, i64 last)", name))
	f.line("tt_parallel(call, %[1]s, &(struct %[1]s){%s}, %s);", name, strings.Join(given, ", "), count)
}

func (f *function) inOrder(op *payload.Op, g grid) {
	results := make([][]variable, op.NumResults())
	for i := range results {
		results[i] = f.declare(op.Results()[i : i+1])
		f.assign(results[i], scf.Loop{Op: op}.Inits()[i:i+1])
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
		f.braces(countingLoop(i, g.counts[dim]), func() {
			f.values[op.Body().Arg(dim)] = value{scalar: f.index(plus(g.lows[dim], times(i, g.steps[dim])))}
			nest(dim + 1)
		})
	}
	nest(0)
}
