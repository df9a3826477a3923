package elementwise

import (
	"fmt"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
)

// Flatten makes an elementwise op, whose operands are scalars or are indexed alike, work on one dimension.
func Flatten(rw *payload.Rewriter, s linalg.Structured) (linalg.Structured, error) {
	if !s.IsElementwise() {
		return s, fmt.Errorf("only an elementwise op can be flattened, and this %s is not one", s.Name())
	}
	rank := s.NumLoops()
	if rank < 2 {
		return s, nil
	}
	groups := shaped.GroupsOfSizes(rank)
	nest := s.Nest()
	operands := s.Operands()
	for i, m := range nest.Maps {
		if m.NumResults() > 0 && !m.IsIdentity() {
			return s, fmt.Errorf("operand %d is transposed or broadcast, by %v", i, m)
		}
		if t := operands[i].Type(); t.IsMemRef() && t.Rank() > 0 {
			if _, certain := memref.Contiguity(t, groups); !certain {
				return s, fmt.Errorf("operand %d is %v, which is not known to be contiguous", i, t)
			}
		}
	}
	rw.InsertBefore(s.Op)
	b := rw.Builder
	extents := s.Ranges(rw.Builder)
	for i, m := range nest.Maps {
		nest.Maps[i] = payload.MinorIdentityMap(1, min(m.NumResults(), 1))
		switch {
		case m.NumResults() == 0:
		case s.OnTensors():
			operands[i] = tensor.CollapseShape(b, operands[i], groups)
		default:
			operands[i] = memref.CollapseShape(b, operands[i], groups)
		}
	}
	var flat linalg.Structured
	if s.HasAttr("indexing_maps") || s.Is(linalg.TransposeName, linalg.BroadcastName) || s.UsesIndex() && !s.Is(linalg.MapName) {
		nest.Inputs = operands[:s.NumInputs()]
		nest.Inits = operands[s.NumInputs():]
		nest.Loops = nest.Loops[:1]
		flat = nest.BuildWith(b, rw.TakeRegion(s.Region(0)))
	} else {
		flat = s.CloneWith(b, operands)
	}
	linalg.RemapIndices(rw, flat.Body(), func(b *payload.Builder, loop int) *payload.Value {
		index := linalg.Index(b, 0)
		for inner := rank - 1; inner > loop; inner-- {
			index = b.CreateOrFold("arith.divsi", payload.Spec{Args: []*payload.Value{index, b.IndexValue(extents[inner])}})
		}
		if loop == 0 {
			return index
		}
		return b.CreateOrFold("arith.remsi", payload.Spec{Args: []*payload.Value{index, b.IndexValue(extents[loop])}})
	})
	results := flat.Results()
	for i, result := range results {
		results[i] = tensor.ExpandShape(b, result, s.Result(i).Type(), groups, extents)
	}
	rw.Replace(s.Op, results...)
	return flat, nil
}
