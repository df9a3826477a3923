// Package threads decides which parallel loops are shared among threads, and outlines their bodies.
//
// Only an outermost loop is shared, since its threads already fill the machine, and only if it may have enough work to
// repay them. Its iterations are numbered in row-major order, so that a runtime need only hand out ranges of
// one counter, and its body becomes a function of that number and of the values that it uses:
//
//	scf.forall (%i, %j) in (4, 8) { BODY }  =>  scf.forall (%n) in (32) { func.call @f_task(%n, ...) } {tinytile.threads}
//	                                            func.func private @f_task(%n, ...) { %i = %n / 8 % 4; %j = %n % 8; BODY }
//
// The result is still a parallel loop over the same iterations, so it computes the same on a back end without threads.
package threads

import (
	"math"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/cost"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/loop/closure"
)

// Limits are the least numbers of elements to compute.
type Limits struct {
	// Start is for all the loops together, which must repay starting the threads.
	Start int64
	// Loop is for each, which must repay waking them.
	Loop int64
}

// Share outlines the loops in root, except those that are known to have too little work.
func Share(rw *payload.Rewriter, root *payload.Op, least Limits) {
	var loops []scf.Loop
	total := 0.0
	calls := map[string]int{} // A function that several layers share does its work for each.
	for _, call := range root.Find("func.call") {
		calls[call.Attr("callee").(payload.SymbolRefAttr).Name]++
	}
	root.WalkDown(func(op *payload.Op) bool {
		if op.HasAttr(fn.TaskAttr) || scf.IsThreaded(op) { // Their loops are not outermost.
			return false
		}
		loop, ok := scf.AsLoop(op)
		if !ok {
			return true
		}
		work := sharedWork(loop)
		if work < float64(min(least.Loop, least.Start)) {
			return true
		}
		loops = append(loops, loop)
		total += work * float64(max(calls[loop.Enclosing("func.func").SymbolName()], 1))
		return false
	})
	if total < float64(least.Start) {
		return
	}
	var namer closure.Namer
	for _, loop := range loops {
		host := loop.Enclosing("func.func")
		outline(rw, linearize(rw, loop), host, namer.Next(host, "task"))
	}
}

// sharedWork is how many elements threads could share in a loop: infinity if that is not known, and below 0 if they cannot.
func sharedWork(loop scf.Loop) float64 {
	mayRepeat := slices.ContainsFunc(loop.Ranges(), func(r scf.Range) bool {
		trips, static := r.TripCount()
		return !static || trips != 1
	})
	if !loop.IsParallel() || !mayRepeat || loop.NumResults() > 0 || loop.Enclosing("func.func") == nil {
		return math.Inf(-1)
	}
	work := cost.Elements(loop.Op)
	if !work.Exact {
		return math.Inf(1)
	}
	return work.Amount
}

func tripCount(b *payload.Builder, r scf.Range) *payload.Value {
	if trips, static := r.TripCount(); static {
		return b.Index(trips)
	}
	distance := arith.Folded(b, "arith.subi", b.IndexValue(r.Upper), b.IndexValue(r.Lower))
	trips := arith.Folded(b, "arith.ceildivsi", distance, b.IndexValue(r.Step))
	return arith.Folded(b, "arith.maxsi", trips, b.Index(0))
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
		total = arith.Folded(before, "arith.muli", counts[dim], total)
	}
	flat := scf.Loop{Op: scf.NewForall(before, []scf.Range{scf.Upto(total.Mixed())}, nil, nil).Op}
	inside := rw.At(flat.InBody())
	ivs := make([]*payload.Value, len(ranges))
	rest := flat.IVs()[0]
	for dim, r := range slices.Backward(ranges) {
		// The outermost remainder changes nothing, but tells a compiler the range that the call hides.
		trip := arith.Folded(inside, "arith.remsi", rest, counts[dim])
		if dim > 0 {
			rest = arith.Folded(inside, "arith.divsi", rest, counts[dim])
		}
		offset := arith.Folded(inside, "arith.muli", trip, inside.IndexValue(r.Step))
		ivs[dim] = arith.Folded(inside, "arith.addi", offset, inside.IndexValue(r.Lower))
	}
	rw.InlineBody(loop.Body(), flat.InBody(), ivs...)
	rw.Erase(loop.Op)
	return flat
}

// outline moves the body of a loop into a new function before host.
func outline(rw *payload.Rewriter, loop scf.Loop, host *payload.Op, name string) {
	task := closure.New(rw, payload.Index)
	task.Capture(scf.Captured(loop.Op)...)
	task.Builder().CloneBody(loop.Body(), task.Body.Args()[:1], task.Mapping)
	task.Define(host, name, fn.TaskAttr)
	for _, op := range slices.Backward(loop.Body().BodyOps()) {
		rw.Erase(op)
	}
	task.Call(rw.At(loop.InBody()), name, loop.IVs()[0])
	rw.SetAttr(loop.Op, scf.ThreadsAttr, payload.UnitAttr{})
}
