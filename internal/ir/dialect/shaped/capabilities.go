package shaped

import (
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// ResultShapes is the capability of an op whose results' sizes follow from its operands.
type ResultShapes struct {
	// Dim builds the size of a dimension that the result's type leaves open. It does not use the result.
	Dim func(b *payload.Builder, result *payload.Value, dim int) payload.Mixed
}

// ShapesOfInits is the ResultShapes of an op whose results have the sizes of their inits.
var ShapesOfInits = ResultShapes{Dim: func(b *payload.Builder, result *payload.Value, dim int) payload.Mixed {
	return Dim(b, trait.TiedInit(result).Value(), dim)
}}

// HasResultShapes reports whether v is a ranked result of an op with the ResultShapes capability.
func HasResultShapes(v *payload.Value) bool {
	return v.Op() != nil && v.Type().IsRanked() && payload.Impl[ResultShapes](v.Op().Def()) != nil
}

// ResultDim is one size of a value for which HasResultShapes holds, in terms of its op's operands.
// It is a constant exactly where the type states it.
func ResultDim(b *payload.Builder, v *payload.Value, dim int) payload.Mixed {
	if size := v.Type().Dim(dim); size != payload.Dynamic {
		return payload.Static(size)
	}
	return b.IndexValue(payload.Impl[ResultShapes](v.Op().Def()).Dim(b, v, dim)).Mixed()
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
