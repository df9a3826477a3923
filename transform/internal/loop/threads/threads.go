// Package threads decides which parallel loops are shared among threads, and outlines their bodies.
//
// Only an outermost loop is shared, since its threads already fill the machine, and only if it may have enough work to
// repay starting them. Its iterations are numbered in row-major order, so that a runtime need only hand out ranges of
// one counter, and its body becomes a function of that number and of the values that it uses:
//
//	scf.forall (%i, %j) in (4, 8) { BODY }  =>  scf.forall (%n) in (32) { func.call @f_task(%n, ...) } {tinytile.threads}
//	                                            func.func private @f_task(%n, ...) { %i = %n / 8 % 4; %j = %n % 8; BODY }
//
// The result is still a parallel loop over the same iterations, so it computes the same on a back end without threads.
package threads

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/cost"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
)

// taskAttr marks an outlined body, whose own loops are not outermost.
const taskAttr = "tinytile.task"

// Share outlines the loops in root, except those that are known to compute fewer than leastWork elements.
func Share(rw *payload.Rewriter, root *payload.Op, leastWork int64) {
	var loops []scf.Loop
	root.WalkDown(func(op *payload.Op) bool {
		if op.HasAttr(taskAttr) || scf.IsThreaded(op) {
			return false
		}
		loop, ok := scf.AsLoop(op)
		if ok && isWorthSharing(loop, leastWork) {
			loops = append(loops, loop)
			return false
		}
		return true
	})
	var symbols payload.Symbols
	tried := map[*payload.Op]int{} // How many names each function has used up.
	for _, loop := range loops {
		host := loop.Enclosing("func.func")
		name := ""
		for name == "" || symbols.In(host.SymbolTable(), name) != nil {
			name = fmt.Sprintf("%s_task%d", host.SymbolName(), tried[host])
			tried[host]++
		}
		outline(rw, linearize(rw, loop), host, name)
	}
}

func isWorthSharing(loop scf.Loop, leastWork int64) bool {
	if !loop.IsParallel() || loop.NumResults() > 0 || loop.Enclosing("func.func") == nil {
		return false
	}
	mayRepeat := slices.ContainsFunc(loop.Ranges(), func(r scf.Range) bool {
		trips, static := r.TripCount()
		return !static || trips != 1
	})
	work := cost.Elements(loop.Op)
	return mayRepeat && (!work.Exact || work.Amount >= float64(leastWork))
}

func compute(b *payload.Builder, name string, x, y *payload.Value) *payload.Value {
	return b.CreateOrFold(name, payload.Spec{Args: []*payload.Value{x, y}})
}

func tripCount(b *payload.Builder, r scf.Range) *payload.Value {
	if trips, static := r.TripCount(); static {
		return b.Index(trips)
	}
	distance := compute(b, "arith.subi", b.IndexValue(r.Upper), b.IndexValue(r.Lower))
	trips := compute(b, "arith.ceildivsi", distance, b.IndexValue(r.Step))
	return compute(b, "arith.maxsi", trips, b.Index(0))
}

// linearize replaces a loop by an scf.forall that counts its iterations.
func linearize(rw *payload.Rewriter, loop scf.Loop) scf.Loop {
	rw.InsertBefore(loop.Op)
	before := rw.At(payload.Before(loop.Op))
	ranges := loop.Ranges()
	counts := make([]*payload.Value, len(ranges))
	total := before.Index(1)
	for dim, r := range ranges {
		counts[dim] = tripCount(before, r)
		total = compute(before, "arith.muli", counts[dim], total)
	}
	flat := scf.Loop{Op: scf.NewForall(before, []scf.Range{scf.Upto(total.Mixed())}, nil, nil).Op}
	inside := rw.At(flat.InBody())
	ivs := make([]*payload.Value, len(ranges))
	rest := flat.IVs()[0]
	for dim, r := range slices.Backward(ranges) {
		// The outermost remainder changes nothing, but tells a compiler the range that the call hides.
		trip := compute(inside, "arith.remsi", rest, counts[dim])
		if dim > 0 {
			rest = compute(inside, "arith.divsi", rest, counts[dim])
		}
		offset := compute(inside, "arith.muli", trip, inside.IndexValue(r.Step))
		ivs[dim] = compute(inside, "arith.addi", offset, inside.IndexValue(r.Lower))
	}
	rw.InlineBody(loop.Body(), flat.InBody(), ivs...)
	rw.Erase(loop.Op)
	return flat
}

// outline moves the body of a loop into a new function before host. Constants are copied, so that they stay constants.
func outline(rw *payload.Rewriter, loop scf.Loop, host *payload.Op, name string) {
	body := payload.NewBlock(payload.Index)
	inside := rw.At(payload.AtEnd(body))
	args := []*payload.Value{loop.IVs()[0]}
	mapping := payload.Mapping{}
	for _, v := range scf.Captured(loop.Op) {
		if source := v.Op(); source != nil && isConstant(source) {
			mapping[v] = inside.Clone(source, nil).Result(v.Index())
		} else {
			mapping[v] = rw.AddArg(body, v.Type())
			args = append(args, v)
		}
	}
	inside.CloneBody(loop.Body(), body.Args()[:1], mapping)
	inside.Create("func.return", payload.Spec{})
	rw.At(payload.Before(host)).Create("func.func", payload.Spec{
		Regions: []*payload.Region{payload.NewRegion(body)},
		Attrs: []payload.NamedAttr{
			{Name: "sym_name", Value: payload.StringAttr(name)},
			{Name: "sym_visibility", Value: payload.StringAttr("private")},
			{Name: "function_type", Value: payload.FunctionOf(payload.TypesOf(args), nil)},
			{Name: taskAttr, Value: payload.UnitAttr{}},
		},
	})
	for _, op := range slices.Backward(loop.Body().BodyOps()) {
		rw.Erase(op)
	}
	callee := payload.NamedAttr{Name: "callee", Value: payload.SymbolRefAttr{Name: name}}
	rw.At(loop.InBody()).Create("func.call", payload.Spec{Args: args, Attrs: []payload.NamedAttr{callee}})
	rw.SetAttr(loop.Op, scf.ThreadsAttr, payload.UnitAttr{})
}

func isConstant(op *payload.Op) bool {
	return op.NumOperands() == 0 && len(op.Regions()) == 0 && op.IsSpeculatable()
}
