package cgen

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/analysis/cost"
	"github.com/tinytile/tinytile/internal/ir/dialect/cf"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

func (f *function) ifElse(op *payload.Op) {
	results := f.declare(op.Results())
	f.braces("if ("+f.scalar(op.Operand(0))+")", func() { f.yielding(op.Region(0), results) })
	if op.Region(1).Entry() != nil {
		f.braces("else", func() { f.yielding(op.Region(1), results) })
	}
}

func (f *function) scope(op *payload.Op) {
	results := f.declare(op.Results())
	f.braces("", func() { f.yielding(op.Region(0), results) })
}

func (f *function) assert(op *payload.Op) {
	f.line("if (!%s) tt_fail(%s);", f.scalar(op.Operand(0)), quoted(fmt.Sprintf("%v: %s", op.Loc(), op.Text("msg"))))
}

// indexSwitch is a chain of ifs that ends in the default, which is region 0.
func (f *function) indexSwitch(op *payload.Op) {
	results := f.declare(op.Results())
	otherwise := ""
	for i, match := range op.Ints("cases") {
		test := fmt.Sprintf("%sif (%s == %s)", otherwise, f.scalar(op.Operand(0)), number(match))
		f.braces(test, func() { f.yielding(op.Region(1+i), results) })
		otherwise = "else "
	}
	f.braces(strings.TrimSpace(otherwise), func() { f.yielding(op.Region(0), results) })
}

// forward emits an op whose results are its operands.
func (f *function) forward(op *payload.Op) { f.alias(op.Results(), op.Operands()) }

func (f *function) conversionCast(op *payload.Op) {
	if !slices.EqualFunc(payload.TypesOf(op.Operands()), op.ResultTypes(), differInSignAtMost) {
		f.failf("the C back end does not support this op")
	}
	f.forward(op)
}

func differInSignAtMost(a, b *payload.Type) bool {
	if a.IsMemRef() && b.IsMemRef() {
		return a.WithElem(b.Elem()) == b && differInSignAtMost(a.Elem(), b.Elem())
	}
	return a == b || a.IsInt() && b.IsInt() && a.Width() == b.Width()
}

func countingLoop(counter, count string) string {
	return fmt.Sprintf("for (i64 %[1]s = 0; %[1]s < %s; %[1]s++)", counter, count)
}

func (f *function) yielding(region *payload.Region, results []variable) {
	f.region(region, func(terminator *payload.Op) { f.assign(results, terminator.Operands()) })
}

// region emits blocks that branch to each other. leave emits a terminator that does not.
func (f *function) region(region *payload.Region, leave func(*payload.Op)) {
	if len(region.Blocks()) == 1 {
		f.block(region.Entry(), leave)
		return
	}
	args := map[*payload.Block][]variable{}
	end := f.fresh("end")
	for _, block := range region.Blocks()[1:] {
		f.labels[block] = f.fresh("block")
		args[block] = f.declare(block.Args())
	}
	jump := func(to *payload.Block, values []*payload.Value) {
		f.assign(args[to], values)
		f.line("goto %s;", f.labels[to])
	}
	for i, block := range region.Blocks() {
		if i > 0 {
			f.line("%s:;", f.labels[block])
		}
		f.block(block, func(op *payload.Op) {
			switch successors := op.Successors(); {
			case len(successors) == 0:
				leave(op)
				f.line("goto %s;", end)
			case op.Is("cf.br"):
				jump(successors[0], op.Operands())
			case op.Is("cf.cond_br"):
				f.braces("if ("+f.scalar(op.Operand(0))+")", func() { jump(successors[0], op.Groups()[1]) })
				jump(successors[1], op.Groups()[2])
			case op.Is("cf.switch"):
				edges := cf.Edges(op)
				for i, match := range op.Ints("case_values") {
					test := fmt.Sprintf("if (%s == %s)", f.scalar(op.Operand(0)), f.literal(payload.Int(op.Operand(0).Type(), match)))
					f.braces(test, func() { jump(edges[1+i].Block, edges[1+i].Args) })
				}
				jump(edges[0].Block, edges[0].Args)
			default:
				f.failf("the C back end does not support this op")
			}
		})
	}
	f.line("%s:;", end)
}

const shortLoop = 8

// unrolledLength estimates the instructions of an op whose loops are all unrolled. It is infinite if one is long.
func (f *function) unrolledLength(op *payload.Op) float64 {
	const f32Bytes = 4
	if len(op.Regions()) == 0 {
		return max(cost.Elements(op).Amount*f32Bytes/float64(max(f.options.Target.VectorBytes, f32Bytes)), 1)
	}
	runs := cost.Repetitions(op)
	if !runs.Exact || runs.Amount > shortLoop {
		return math.Inf(1)
	}
	length := 0.0
	op.WalkDown(func(inner *payload.Op) bool {
		if inner != op {
			length += f.unrolledLength(inner)
		}
		return inner == op
	})
	return max(runs.Amount, 1) * length
}

// unrollHint reins in the compiler on a loop that carries a tile of accumulators, and has GCC unroll a short one, as clang does.
func (f *function) unrollHint(op *payload.Op, carried int) string {
	const (
		halfTheRegisters = 8
		shortCode        = 400
	)
	loop, _ := scf.AsLoop(op)
	trips, static := loop.Ranges()[0].TripCount()
	nests := slices.ContainsFunc(op.Body().BodyOps(), func(inner *payload.Op) bool { return inner.Is("scf.for") })
	switch {
	case nests && carried > halfTheRegisters: // The copies would share loads, for which there is no room.
		return "TT_ROLLED"
	case carried > 0 && !f.onDevice() && f.unrolledLength(op) <= shortCode:
		return "TT_UNROLLED"
	case !nests && carried >= halfTheRegisters && (!static || trips > shortLoop):
		// More would give loads a stride that no prefetcher follows.
		return "TT_UNROLLED_A_LITTLE"
	}
	return ""
}

func (f *function) loop(op *payload.Op) {
	body := op.Body()
	carried := f.declare(op.Results())
	f.assign(carried, op.Operands()[3:])
	f.alias(body.Args()[1:], op.Results())
	i := f.fresh("at")
	t := body.Arg(0).Type()
	bounds := f.scalars(op.Operands()[:3])
	f.values[body.Arg(0)] = value{scalar: i}
	if op.Flag("unsignedCmp") {
		for n, bound := range bounds {
			bounds[n] = f.zeroExtended(bound, t, 1)
		}
	}
	if hint := f.unrollHint(op, len(carried)); hint != "" {
		f.line("%s", hint)
	}
	f.braces(fmt.Sprintf("for (i64 %[1]s = %[2]s; %[1]s < %[3]s; %[1]s += %[4]s)", i, bounds[0], bounds[1], bounds[2]), func() {
		if t != payload.Index {
			f.values[body.Arg(0)] = value{scalar: f.let(f.ctype(t, 1), f.narrowed(i, t, 1))}
		}
		f.yielding(op.Region(0), carried)
	})
}

func (f *function) while(op *payload.Op) {
	before := op.Region(0).Entry()
	after := op.Region(1).Entry()
	carried := f.declare(before.Args())
	results := f.declare(op.Results())
	going := f.let("i32", "0")
	f.assign(carried, op.Operands())
	f.alias(after.Args(), op.Results())
	f.braces("for (;;)", func() {
		f.block(before, func(condition *payload.Op) {
			f.line("%s = %s;", going, f.scalar(condition.Operand(0)))
			f.assign(results, condition.Operands()[1:])
		})
		f.line("if (!%s) break;", going)
		f.yielding(after.Region(), carried)
	})
}

// masking emits the op in a vector.mask, which looks the mask up itself.
func (f *function) masking(op *payload.Op) {
	f.block(op.Body(), func(yield *payload.Op) { f.alias(op.Results(), yield.Operands()) })
	passthru := op.Named("passthru")
	if passthru == nil {
		return
	}
	t := op.Result(0).Type()
	if !vector.SameShape(t, op.Operand(0).Type()) {
		f.failf("the C back end needs a passthru to have the shape of the mask")
	}
	mask := f.lanesOf(op.Operand(0))
	on := f.lanesOf(op.Result(0))
	off := f.lanesOf(passthru)
	f.setLanes(op.Result(0), f.lazy(t, func(piece []int) string {
		return f.choose(t.Elem(), len(piece), f.fetch(lists.Pick(mask, piece)), f.fetch(lists.Pick(on, piece)), f.fetch(lists.Pick(off, piece)))
	}).lanes())
}

func (f *function) print(op *payload.Op) {
	text := func(s string) { f.line(`printf("%%s", %s);`, quoted(s)) }
	if op.NumOperands() > 0 {
		lanes := f.lanesOf(op.Operand(0))
		elem := op.Operand(0).Type().Elem()
		var rows func(shape []int64)
		rows = func(shape []int64) {
			if len(shape) > 0 {
				separator := "( "
				for range shape[0] {
					text(separator)
					separator = ", "
					rows(shape[1:])
				}
				text(" )")
				return
			}
			element := f.fetch(lanes[:1])
			if elem.IsFloat() {
				f.line(`printf("%%g", (f64)%s);`, element)
			} else {
				f.line(`printf("%%lld", (long long)%s);`, toStorage(elem, element))
			}
			lanes = lanes[1:]
		}
		rows(op.Operand(0).Type().Shape())
	}
	if op.HasAttr("stringLiteral") {
		text(op.Text("stringLiteral"))
		return
	}
	text(map[string]string{"": "\n", "newline": "\n", "comma": ", ", "open": "( ", "close": " )"}[op.Text("punctuation")])
}
