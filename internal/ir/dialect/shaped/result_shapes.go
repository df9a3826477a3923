package shaped

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// SizeOfSlice describes a size of the result of an op that has SliceAttrs, and may drop dimensions of size 1.
func SizeOfSlice(result *payload.Value, dim int) trait.Size {
	sizes := result.Op().MixedList("static_sizes", "sizes")
	return trait.SizeIs(Kept(sizes, DroppedDims(sizes, result.Type().Shape()))[dim])
}

// SizeOfExpansion describes a size of the result of an expand_shape.
func SizeOfExpansion(result *payload.Value, dim int) trait.Size {
	return trait.SizeIs(OutputShape(result.Op())[dim])
}

// SizeOfCollapse describes a size of the result of a collapse_shape.
func SizeOfCollapse(result *payload.Value, dim int) trait.Size {
	var members []trait.Term
	for _, member := range ReassociationOf(result.Op())[dim] {
		members = append(members, trait.Term{Of: result.Op().Operand(0), Dim: int(member)})
	}
	return trait.Product(members...)
}

// HasResultShapes reports whether v is a ranked result whose sizes can be built from its op's operands.
func HasResultShapes(v *payload.Value) bool {
	shapes := trait.Of[trait.ResultShapes](v.Op())
	return shapes != nil && !shapes.AnalysisOnly && v.Type().IsRanked()
}

// ResultDim is one size of a value for which HasResultShapes holds, in terms of its op's operands.
// It is a constant exactly where the type states it.
func ResultDim(b *payload.Builder, v *payload.Value, dim int) payload.Mixed {
	if size := v.Type().Dim(dim); size != payload.Dynamic {
		return payload.Static(size)
	}
	size := trait.Of[trait.ResultShapes](v.Op()).Size(v, dim)
	return b.IndexValue(buildSize(b, size)).Mixed()
}

func buildSize(b *payload.Builder, size trait.Size) payload.Mixed {
	terms := make([]payload.Mixed, len(size.Terms))
	for i, term := range size.Terms {
		terms[i] = term.Index
		if term.Of != nil {
			terms[i] = Dim(b, term.Of, term.Dim)
		}
	}
	if size.Expr == nil {
		return terms[0]
	}
	return affine.Apply(b, size.Expr, terms...)
}

// ResultSizes applies ResultDim to each dimension. It reports false unless HasResultShapes holds.
func ResultSizes(b *payload.Builder, v *payload.Value) ([]payload.Mixed, bool) {
	if !HasResultShapes(v) {
		return nil, false
	}
	sizes := make([]payload.Mixed, v.Type().Rank())
	for i := range sizes {
		sizes[i] = ResultDim(b, v, i)
	}
	return sizes, true
}
