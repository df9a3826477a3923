package builtin

import (
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/loop/hoist"
)

var hoistingOps = []*payload.OpDef{
	{
		Name: "transform.structured.hoist_redundant_vector_transfers",
		Doc: "Moves reads and writes of one place in a memref out of the loops of a function, which then carry the vector. " +
			"It leaves a transfer where anything else in the loop may access that place, " +
			"and a write to a memref that is or has a view (fold those first). " +
			"With verify_non_zero_trip, it leaves every loop that may not run.",
		Operands: targetOperand, Results: oneResult, Format: functionalFormat,
		Attrs: []payload.AttrSlot{{Name: "verify_non_zero_trip", Kind: payload.Unit}},
		Impls: []any{&renewsIsolated, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: hoistTransfers}},
	},
	{
		Name: "transform.structured.hoist_redundant_vector_broadcasts",
		Doc: "Hoists a matching vector.extract and vector.broadcast out of each loop, which then carries the extracted value. " +
			"If the loop may not run, a select keeps its initial value.",
		Operands: targetOperand, Results: oneResult, Format: functionalFormat,
		Impls: []any{&renews, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: hoistBroadcasts}},
	},
	{
		Name: "transform.loop.hoist_loop_invariant_subsets",
		Doc: "Hoists out of each loop the extraction and reinsertion of a loop-invariant slice or vector, which the loop " +
			"then carries. The handle follows to the new loop. Fails silenceably on an op that is not a loop.",
		Operands: targetOperand, Format: targetFormat,
		Impls: []any{&hoistsFromLoop, &transform.Semantics{WritesPayload: true, Each: hoistSubsets}},
	},
}

func hoistTransfers(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	if !target.Is("func.func") {
		return nil, transform.Silenceable(target, "transfers are hoisted in a func.func, not in %s", target.Name())
	}
	hoist.Transfers(s.Rewriter(), target,
		hoist.TransferOptions{OnlyIfLoopRuns: op.Flag("verify_non_zero_trip"), Judge: legality.JudgedBy(s)})
	return bind(target), nil
}

func hoistBroadcasts(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	hoist.Broadcasts(s.Rewriter(), target)
	return bind(target), nil
}

func hoistSubsets(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	if !trait.IsLoop(target) {
		return nil, transform.Silenceable(target, "subsets are hoisted out of a loop, not out of %s", target.Name())
	}
	hoist.Subsets(s.Rewriter(), target, legality.JudgedBy(s))
	return nil, nil
}

func hoistAllSubsets(rw *payload.Rewriter, root *payload.Op, _ payload.PassOptions) error {
	for _, loop := range root.Find(scf.ForName, affine.ForName) {
		hoist.Subsets(rw, loop, legality.Refuse(rw.Context()))
	}
	return nil
}
