package dependence

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// Access is one op's use of the memory of one memref.
type Access struct {
	Op     *payload.Op
	Memref *payload.Value
	Writes bool

	loop *payload.Op // The outermost loop that the question is about.
}

// AccessesIn lists the accesses in a loop. unknown is an op whose effects are not known.
func AccessesIn(loop *payload.Op) (found []Access, unknown *payload.Op) {
	loop.WalkDown(func(op *payload.Op) bool {
		if hasOnlyNestedEffects(op) {
			return true
		}
		known := op.Accesses(func(kind payload.Access, v *payload.Value) {
			if kind != payload.Allocates {
				found = append(found, Access{op, v, kind&(payload.Writes|payload.Frees) != 0, loop})
			}
		})
		if !known && unknown == nil {
			unknown = op
		}
		return false
	})
	return found, unknown
}

func hasOnlyNestedEffects(op *payload.Op) bool {
	isAccessed := func(slot payload.Slot) bool { return slot.Access != 0 }
	return op.Def().Effects == payload.NestedEffects && !slices.ContainsFunc(op.Def().Operands, isAccessed)
}

// isExact reports whether an access touches every element of its footprint that is in its memref.
func (a Access) isExact() bool {
	if transfer, ok := vector.AsTransfer(a.Op); ok {
		return a.hasLanes() && !transfer.HasAnyMask()
	}
	if s, ok := linalg.AsStructured(a.Op); ok {
		return s.HasProjectedMaps() && slices.Contains(s.Operands(), a.Memref)
	}
	return a.Op.Is("memref.load", "memref.store", affine.LoadName, affine.StoreName, "memref.copy", "memref.dealloc") || a.row() != nil
}

// row is the type of the vector of a plain load or store of consecutive elements; or nil.
func (a Access) row() *payload.Type {
	if !a.Op.Is(vector.LoadName, vector.StoreName) || a.Memref.Type().Elem().IsVector() {
		return nil
	}
	t := a.Op.Operand(0).Type()
	if a.Op.NumResults() > 0 {
		t = a.Op.Result(0).Type()
	}
	if t.Rank() != 1 || t.IsScalable() {
		return nil
	}
	return t
}

// hasLanes reports whether an access is a transfer of a known number of the memref's own elements.
func (a Access) hasLanes() bool {
	transfer, ok := vector.AsTransfer(a.Op)
	return ok && !transfer.Vector().Type().IsScalable() && !a.Memref.Type().Elem().IsVector()
}

// footprint bounds the elements that an access touches. It looks through casts and subviews of unit stride,
// and returns the memref that the box is in.
func (a Access) footprint(s *bounds.Solver) (*payload.Value, Box) {
	v := a.Memref
	box := a.ownFootprint(s)
	for {
		if v.Op().Is("memref.cast") && v.Op().Operand(0).Type().IsRanked() && v.Type().IsRanked() {
			v = v.Op().Operand(0)
			continue
		}
		view, ok := payload.As[memref.SubViewOp](v.Op())
		if !ok || !view.Slice().HasUnitStrides() {
			return v, box
		}
		v = view.Source()
		box = inSource(s, view, box)
	}
}

// inSource turns a box of a subview into one of its source.
func inSource(s *bounds.Solver, view memref.SubViewOp, box Box) Box {
	outer := make(Box, view.Source().Type().Rank())
	dropped := view.Dropped()
	for dim, offset := range view.Slice().Offsets {
		if dropped[dim] {
			outer[dim] = Point(s.Index(offset))
			continue
		}
		outer[dim] = box[0].shifted(s.Index(offset))
		box = box[1:]
	}
	return outer
}

// ownFootprint is the box in the memref that the op names. Where the op has no subscripts, it is all of that memref.
func (a Access) ownFootprint(s *bounds.Solver) Box {
	box := make(Box, a.Memref.Type().Rank())
	for dim := range box {
		switch {
		case a.Op.Is("memref.load", "memref.store"):
			box[dim] = Point(s.Value(a.Op.Group("indices")[dim]))
		case a.Op.Is(affine.LoadName, affine.StoreName):
			box[dim] = Point(s.Results(affine.Subscripts(a.Op).Only(dim))[0])
		case a.row() != nil && dim < len(box)-1:
			box[dim] = Point(s.Value(a.Op.Group("indices")[dim]))
		case a.row() != nil:
			box[dim] = span(s.Value(a.Op.Group("indices")[dim]), bounds.Const(a.row().Dim(0)))
		case a.hasLanes():
			transfer := vector.Transfer{Op: a.Op}
			lanes := int64(1)
			if axis := transfer.PermutationMap().ResultOfDim(dim); axis >= 0 {
				lanes = transfer.Vector().Type().Dim(axis)
			}
			box[dim] = span(s.Value(transfer.Indices()[dim]), bounds.Const(lanes))
		default:
			box[dim] = span(bounds.Const(0), s.Dim(a.Memref, dim))
		}
	}
	return box
}
