package pad

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/compat"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/structured/emit"
)

// PadLoops gives each loop whose size is not 0 that extent or, with toMultiples, the next multiple of it.
// values has the padding of each operand; without any, that is zero.
func PadLoops(
	rw *payload.Rewriter, s linalg.Structured, sizes []payload.Mixed, toMultiples bool, values []payload.Attr, judge legality.Judge,
) (Padded, error) {
	if err := emit.NeedTensors(s); err != nil {
		return Padded{}, err
	}
	maps := s.Maps()
	ranges := s.KnownRanges()
	padded := make([]bool, len(ranges))
	grown := make([]bool, len(ranges))
	for loop, size := range sizes {
		n, known := size.Known()
		if known && (n < 0 || n > 0 && !toMultiples && n < ranges[loop]) {
			return Padded{}, fmt.Errorf("loop %d, of extent %v, cannot be padded to %d", loop, shaped.Statics(ranges)[loop], n)
		}
		padded[loop] = !size.Is(0)
		grown[loop] = padded[loop] && (!known || ranges[loop] == payload.Dynamic || ranges[loop]%n != 0)
	}
	lanes, err := paddingValues(s, padded, values)
	if err != nil {
		return Padded{}, err
	}
	verdict := legality.Padding(s, grown, lanes)
	if !toMultiples {
		verdict = verdict.And(fitsIn(s, sizes))
	}
	if err := judge(s.Op, verdict); err != nil {
		return Padded{}, err
	}
	rw.InsertAfter(s.Op)
	last := lastIterations(rw.Builder, s, sizes, toMultiples)
	var made Padded
	operands := s.Operands()
	for i, operand := range operands {
		if lanes[i] == nil {
			continue
		}
		extents := paddedExtents(rw, operand, maps[i], padded, last)
		value := emit.ScalarConstant(rw.Builder, lanes[i], operand.Type().Elem())
		operands[i] = emit.PadHigh(rw.Builder, operand, operand.Type().WithShape(shaped.ShapeOf(extents)), extents, value, false)
		made.Pads = append(made.Pads, operands[i].Op())
	}
	made.Op, _ = replaceByPadded(rw, s, operands, CopyNone)
	return made, nil
}

// paddingValues has the value that each operand is padded with, or nil if it is not.
func paddingValues(s linalg.Structured, padded []bool, values []payload.Attr) ([]payload.Attr, error) {
	maps := s.Maps()
	lanes := make([]payload.Attr, len(maps))
	for i, m := range maps {
		for _, index := range m.Results() {
			if _, rises := reachOf(index, slices.Repeat([]int64{1}, len(padded))); !rises && emit.UsesAny(index, padded) {
				return nil, fmt.Errorf("operand %d is indexed by %v, which padding at the end cannot be shown to cover", i, index)
			}
		}
		switch t := s.Operand(i).Type(); { // As in MLIR, a tensor that does not grow gets a pad too.
		case !t.IsTensor():
		case i < len(values):
			lanes[i] = values[i]
		case len(values) == 0 && emit.HasZero(t.Elem()):
			lanes[i] = arith.ScalarZero(t.Elem())
		case slices.ContainsFunc(m.Results(), func(index *payload.AffineExpr) bool { return emit.UsesAny(index, padded) }):
			return nil, fmt.Errorf("operand %d needs padding, but padding_values has only %d entries", i, len(values))
		}
	}
	return lanes, nil
}

// lastIterations gives the last index of each loop, once it is padded.
func lastIterations(b *payload.Builder, s linalg.Structured, sizes []payload.Mixed, toMultiples bool) []payload.Mixed {
	last := s.Ranges(b)
	for loop := range last {
		padded := loop < len(sizes) && !sizes[loop].Is(0)
		if padded && toMultiples && !isWithinOne(last[loop], sizes[loop]) {
			last[loop] = emit.RoundedUp(b, last[loop], sizes[loop])
		} else if padded {
			last[loop] = sizes[loop]
		}
		last[loop] = affine.Sub(b, last[loop], payload.Static(1))
	}
	return last
}

// paddedExtents gives the sizes that an operand needs for the loops to reach their last iterations.
func paddedExtents(rw *payload.Rewriter, operand *payload.Value, m *payload.AffineMap, padded []bool, last []payload.Mixed) []payload.Mixed {
	extents := shaped.Statics(operand.Type().Shape())
	for dim, index := range m.Results() {
		if emit.UsesAny(index, padded) {
			extents[dim] = affine.ApplyMap(rw.Builder, m.WithResults(index.Plus(1)), last...)[0]
		}
		// An operand may be larger than the part that such an index reaches, and must not shrink.
		maySurpass := index.LHS() != nil && emit.UsesAny(index, padded) && !compat.FollowsMLIR(rw.Context())
		if maySurpass && (extents[dim].Value != nil || operand.Type().Dim(dim) == payload.Dynamic) {
			extents[dim] = affine.Max(rw.Builder, extents[dim], shaped.Dim(rw.Builder, operand, dim))
		}
		if extents[dim].Value == nil {
			extents[dim].Const = max(extents[dim].Const, operand.Type().Dim(dim))
		}
	}
	return extents
}

// isWithinOne reports whether a dynamic extent, such as that of a tile, is known not to exceed its first multiple.
func isWithinOne(extent, multiple payload.Mixed) bool {
	return extent.Value != nil && multiple.Folded().Value == nil && bounds.AtMost(extent, multiple)
}

// fitsIn judges the claim that no loop is longer than the size that it is padded to.
func fitsIn(s linalg.Structured, sizes []payload.Mixed) legality.Verdict {
	for loop, size := range sizes {
		var solver bounds.Solver
		operand, dim, ok := s.DimOfLoop(loop)
		isOpen := ok && !size.Is(0) && s.KnownRanges()[loop] == payload.Dynamic
		if isOpen && !solver.AtMost(solver.Dim(s.Operand(operand), dim), solver.Index(size)) {
			return legality.Doubt("loop %d is not known to be at most as long as the size that it is padded to", loop)
		}
	}
	return legality.Verdict{}
}
