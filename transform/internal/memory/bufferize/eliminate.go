package bufferize

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// eliminateEach analyzes the units of root, and calls eliminate for each of their ops.
func eliminateEach(rw *payload.Rewriter, root *payload.Op, eliminate func(*analysis, *payload.Op)) error {
	scope := root
	for !scope.Has(payload.Isolated) && scope.Parent() != nil { // What comes after root may read its tensors too.
		scope = scope.Parent()
	}
	z := newBufferizer(rw, Options{AllowLoopAllocations: true, FunctionBoundaries: scope.Has(payload.SymbolTable)})
	var analyses []*analysis
	for _, unit := range z.units(scope) {
		a, err := z.analyze(unit)
		if err != nil {
			return err
		}
		analyses = append(analyses, a)
	}
	for _, a := range analyses {
		for _, op := range a.ops {
			if scope == root || root.Contains(op) {
				eliminate(a, op)
			}
		}
	}
	return nil
}

// emptyUses lists the uses of a tensor.empty whose buffer, computed into, becomes that of start.
func (a *analysis) emptyUses(start *payload.Use) []*payload.Use {
	var uses []*payload.Use
	a.traceSameBuffer(start, func(*payload.Value) bool { return true }, func(use *payload.Use) bool {
		if use.Value().DefinedBy("tensor.empty") != nil {
			uses = append(uses, use)
		}
		return false
	})
	return uses
}

// EliminateEmptyTensors makes what is computed into a tensor.empty, and then inserted somewhere,
// be computed where it is inserted.
func EliminateEmptyTensors(rw *payload.Rewriter, root *payload.Op) error {
	return eliminateEach(rw, root, func(a *analysis, insert *payload.Op) {
		if !isInsertion(insert) || !a.inPlace[insert.Use(0)] {
			return
		}
		for _, use := range a.emptyUses(insert.Use(0)) {
			if empty := use.Value(); empty.Type().Elem() == insert.Operand(0).Type().Elem() && empty != insert.Operand(1) {
				if part := a.destinationPart(insert, use); part != nil {
					rw.SetOperand(use.Owner(), use.Index(), tensor.Cast(rw.Builder, part, empty.Type()))
				}
			}
		}
	})
}

// destinationPart builds, where use can see it, the part of its destination that insert replaces; or returns nil.
func (a *analysis) destinationPart(insert *payload.Op, use *payload.Use) *payload.Value {
	dest := insert.Operand(1)
	if dest.Type().IsMemRef() && !insert.Flag("restrict") {
		return nil
	}
	at := a.earliestPlace(insert.Operands()[1:], use)
	if at == nil {
		return nil
	}
	a.rw.SetPoint(payload.Before(at))
	a.rw.Loc = use.Value().Loc()
	switch {
	case dest.Type().IsMemRef():
		a.rw.SetAttr(insert, "restrict", nil) // The promise passes to the to_tensor, and may be made only once.
		return bufferization.ToTensor(a.rw.Builder, dest, true, true)
	case insert.Is(bufferization.MaterializeName):
		return dest
	}
	return tensor.ExtractSliceAs(a.rw.Builder, dest, shaped.SliceOf(insert), insert.Operand(0).Type())
}

// earliestPlace returns an op, no later than use, before which the values are all defined.
// It moves their pure definitions up if need be, and returns nil if that is not possible.
func (a *analysis) earliestPlace(needed []*payload.Value, use *payload.Use) *payload.Op {
	user, _ := vector.Masking(use.Owner())
	if user.Is(tensor.ParallelInsertSliceName) {
		user = user.Parent()
	}
	candidates := []*payload.Op{use.Value().Op()}
	for _, v := range needed {
		candidates = append(candidates, payload.AfterValue(v).Next())
	}
	for _, at := range candidates {
		if (at == user || at.Contains(user) || a.dominance.OpDominates(at, user)) &&
			!slices.ContainsFunc(needed, func(v *payload.Value) bool { return !a.dominance.Dominates(v, at) }) {
			return at
		}
	}
	var moved []*payload.Op
	var canMove func(v *payload.Value) bool
	canMove = func(v *payload.Value) bool {
		op := v.Op()
		if a.dominance.Dominates(v, user) || slices.Contains(moved, op) {
			return true
		}
		if op == nil || op.Contains(user) || len(op.Regions()) > 0 || !op.IsSpeculatable() ||
			slices.ContainsFunc(op.Operands(), func(operand *payload.Value) bool { return !canMove(operand) }) {
			return false
		}
		moved = append(moved, op)
		return user.Block().AncestorOf(op) != nil
	}
	if slices.ContainsFunc(needed, func(v *payload.Value) bool { return !canMove(v) }) {
		return nil
	}
	for _, op := range moved {
		a.rw.Move(op, payload.Before(user))
	}
	return user
}

// EliminateEmptyInputs makes an input of an elementwise op, computed into a tensor.empty, be
// computed into an init that the op does not read. The op then updates it in place.
func EliminateEmptyInputs(rw *payload.Rewriter, root *payload.Op) error {
	return eliminateEach(rw, root, func(a *analysis, op *payload.Op) {
		s, ok := linalg.AsStructured(op)
		if !ok || slices.Contains(s.Loops(), payload.Reduction) {
			return
		}
		start, end, _ := trait.InitRange(op)
		for in := range tensorUses(op) {
			for out := start; out < end && in.Index() < start; out++ {
				init := op.Operand(out)
				if s.Arg(out).IsUsed() || bodyReads(a, op.Use(out)) ||
					init.Type() != in.Value().Type() || s.Maps()[out] != s.Maps()[in.Index()] {
					continue
				}
				empties := a.emptyUses(in)
				if len(empties) == 0 || slices.ContainsFunc(empties, func(use *payload.Use) bool {
					return use.Value().Type() != init.Type() || !a.dominance.Dominates(init, use.Value().Op())
				}) {
					break
				}
				for _, use := range empties {
					rw.ReplaceUses(use.Value(), init)
				}
				rw.SetOperand(op, out, in.Value())
				rw.ReplaceUses(s.Arg(in.Index()), s.Arg(out))
				break
			}
		}
	})
}

// EmptyToAllocTensor replaces a tensor.empty by a bufferization.alloc_tensor.
func EmptyToAllocTensor(rw *payload.Rewriter, empty *payload.Op) *payload.Op {
	rw.InsertBefore(empty)
	allocation := bufferization.AllocTensor(rw.Builder, empty.Result(0).Type(), empty.Operands()...).Op()
	rw.ReplaceOp(empty, allocation)
	return allocation
}
