package greedy

import (
	"github.com/tinytile/tinytile/internal/ir/analysis/speculation"
	"github.com/tinytile/tinytile/payload"
)

// DCE erases the dead ops in root, and those that this leaves dead.
func DCE(rw *payload.Rewriter, root *payload.Op) {
	var work []*payload.Op
	defer rw.Listen(&payload.Listener{Erasing: func(op *payload.Op) {
		for _, v := range op.Operands() {
			if v.Op() != nil && v.IsInside(root) {
				work = append(work, v.Op())
			}
		}
	}})()
	root.Walk(func(op *payload.Op) { work = append(work, op) })
	for len(work) > 0 {
		op := work[len(work)-1]
		work = work[:len(work)-1]
		if op != root && !op.IsErased() && op.IsDead() {
			rw.Erase(op)
		}
	}
}

// LICM moves before a loop the ops directly in it that give the same result in every iteration
// and are safe to run even if there is none.
func LICM(rw *payload.Rewriter, loop *payload.Op) {
	for _, region := range loop.Regions() {
		for _, block := range region.Blocks() {
			for op := range block.Ops() {
				isMovable := !op.Has(payload.Terminator) && IsInvariant(op, loop) && op.IsSpeculatable()
				if isMovable && !speculation.NeedsIteration(rw.Context(), op, loop) {
					rw.Move(op, payload.Before(loop))
				}
			}
		}
	}
}

// IsInvariant reports whether op, with its regions, uses no other value that is defined in loop.
func IsInvariant(op, loop *payload.Op) bool {
	invariant := true
	op.WalkDown(func(inner *payload.Op) bool {
		for i := 0; invariant && i < inner.NumOperands(); i++ {
			invariant = !inner.Operand(i).IsInside(loop) || inner.Operand(i).IsInside(op)
		}
		return invariant
	})
	return invariant
}
