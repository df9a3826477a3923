// Package toloops replaces a structured op on memrefs by the loop nest that it stands for.
package toloops

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/canon"
)

// LoopStyle is the kind of loop that a structured op is lowered to.
type LoopStyle uint8

// The styles.
const (
	ForLoops      LoopStyle = iota
	ParallelLoops           // scf.parallel for each run of parallel loops, and scf.for for the rest.
	AffineLoops
)

// ToLoops replaces a structured op on memrefs by loops around its body, and returns them, outermost first.
func ToLoops(rw *payload.Rewriter, s linalg.Structured, style LoopStyle) ([]*payload.Op, error) {
	if s.NumResults() > 0 {
		return nil, fmt.Errorf("%s is on tensors, and loops need memrefs; bufferize first", s.Name())
	}
	rw.InsertBefore(s.Op)
	b := rw.At(rw.Point())
	var extents []payload.Mixed
	if err := rw.Try(func() error {
		extents = s.Ranges(b)
		return style.checkExtents(s, extents)
	}); err != nil {
		return nil, err
	}
	loops, ivs := style.nest(b, s.Loops(), extents)
	linalg.RemapIndices(rw, s.Body(), func(_ *payload.Builder, loop int) *payload.Value { return ivs[loop] })
	maps := s.Maps()
	elements := s.Operands()
	for i, operand := range elements {
		if linalg.IsIndexed(operand.Type()) && s.Reads(i) {
			elements[i] = style.load(b, operand, subscripts(b, maps[i], ivs))
		}
	}
	for i, value := range b.CloneBody(s.Body(), elements, nil) {
		style.store(b, value, s.Init(i), subscripts(b, maps[s.NumInputs()+i], ivs))
	}
	rw.Erase(s.Op)
	return loops, nil
}

func (style LoopStyle) checkExtents(s linalg.Structured, extents []payload.Mixed) error {
	for loop, extent := range extents {
		if style == AffineLoops && extent.Value != nil && !affine.IsDim(extent.Value) {
			return s.Errorf("the extent of loop %d cannot bound an affine.for, as it is neither a symbol nor an affine loop's variable",
				loop).
				Helpf("convert-linalg-to-loops takes any extent")
		}
	}
	return nil
}

// nest builds empty loops, and leaves b in the innermost.
func (style LoopStyle) nest(
	b *payload.Builder, kinds []payload.LoopKind, extents []payload.Mixed,
) (loops []*payload.Op, ivs []*payload.Value) {
	ranges := make([]scf.Range, len(kinds))
	if style != AffineLoops {
		for i, extent := range extents {
			ranges[i] = scf.Range{Lower: b.Index(0).Mixed(), Upper: b.IndexValue(extent).Mixed(), Step: b.Index(1).Mixed()}
		}
	}
	for len(ivs) < len(kinds) {
		var loop *payload.Op
		switch next := len(ivs); {
		case style == AffineLoops:
			upper := affine.Bind(payload.IdentityMap(1), extents[next:next+1]).Canonical()
			loop = affine.NewFor(b, affine.Bounds{Lower: affine.ConstantBound(0), Upper: upper, Step: 1})
		case style == ParallelLoops && kinds[next] == payload.Parallel:
			run := slices.Index(append(slices.Clip(kinds[next:]), payload.Reduction), payload.Reduction)
			loop = scf.NewParallel(b, ranges[next:next+run]).Op
		default:
			loop = scf.NewFor(b, ranges[next].Lower.Value, ranges[next].Upper.Value, ranges[next].Step.Value).Op
		}
		loops = append(loops, loop)
		ivs = append(ivs, loop.Body().Args()...)
		b.SetPoint(payload.Before(loop.Body().Last()))
	}
	return loops, ivs
}

func subscripts(b *payload.Builder, m *payload.AffineMap, ivs []*payload.Value) []*payload.Value {
	return b.IndexValues(affine.ApplyMap(b, m, payload.MixedValues(ivs)...))
}

func (style LoopStyle) load(b *payload.Builder, buffer *payload.Value, indices []*payload.Value) *payload.Value {
	if style == AffineLoops {
		return affine.Load(b, buffer, affine.Applied{Map: payload.IdentityMap(len(indices)), Operands: indices})
	}
	return memref.Load(b, buffer, indices...)
}

func (style LoopStyle) store(b *payload.Builder, value, buffer *payload.Value, indices []*payload.Value) {
	if style == AffineLoops {
		affine.Store(b, value, buffer, affine.Applied{Map: payload.IdentityMap(len(indices)), Operands: indices})
	} else {
		memref.Store(b, value, buffer, indices...)
	}
}

// AllToLoops lowers every structured op on memrefs in root.
func AllToLoops(rw *payload.Rewriter, root *payload.Op, style LoopStyle) error {
	return greedy.Run(rw, root, []*payload.Pattern{{
		Name: "structured-to-loops", Roots: linalg.StructuredNames(),
		Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
			if op.NumResults() > 0 {
				return payload.NoMatch("it is on tensors")
			}
			_, err := ToLoops(rw, linalg.Structured{Op: op}, style)
			return err
		},
	}}, canon.For("memref.dim", "tensor.dim", "affine.apply"))
}
