package pack

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// BlockPacking says how BlockPackMatmuls lays matrix products out.
type BlockPacking struct {
	MatmulPacking
	// NoPadding leaves alone the products whose sizes are not known multiples of the blocks.
	NoPadding bool
	// TransposeOuter and TransposeInner choose, for each input, the order of its blocks and the order within one.
	TransposeOuter, TransposeInner [2]bool
}

// BlockPackMatmuls packs each matrix product on tensors in root into blocks. Zeros are neutral in those.
func BlockPackMatmuls(rw *payload.Rewriter, root *payload.Op, o BlockPacking) error {
	for _, op := range root.Find(linalg.MatmulName, linalg.BatchMatmulName, linalg.GenericName) {
		s := linalg.Structured{Op: op}
		dims, _ := s.ContractionDims()
		if !s.OnTensors() || !s.IsContraction() || len(dims.M) != 1 ||
			len(dims.N) != 1 || len(dims.K) != 1 || s.NumLoops() != 3+len(dims.Batch) {
			continue
		}
		mnk := []int64{int64(dims.M[0]), int64(dims.N[0]), int64(dims.K[0])}
		if o.NoPadding && !(linalg.Packing{Dims: mnk, Tiles: o.Sizes}).Divides(s.KnownRanges()) {
			continue
		}
		packed, err := PackMatmul(rw, s, o.MatmulPacking, judged)
		for input := 0; input < 2 && err == nil; input++ {
			packed, err = o.orient(rw, packed, input)
		}
		if err != nil {
			return op.Errorf("%v", err)
		}
	}
	return greedy.Run(rw, root)
}

// orient puts the blocks of an input, and their elements, in the order that was asked for.
func (o BlockPacking) orient(rw *payload.Rewriter, s linalg.Structured, input int) (linalg.Structured, error) {
	pack := linalg.Relayout{Op: s.Operand(input).Op()}
	loops, _ := s.Maps()[input].Projection()
	// An lhs is in its plain order if the reduction comes last, and an rhs if it comes first.
	isTransposed := func(last int) bool { return (s.Loops()[loops[last]] == payload.Reduction) == (input == 1) }
	outer := lists.Iota(0, len(loops)-2)
	inner := lists.Iota(0, 2)
	if isTransposed(len(outer)-1) != o.TransposeOuter[input] {
		slices.Reverse(outer[len(outer)-2:])
	}
	if isTransposed(len(loops)-1) != o.TransposeInner[input] {
		slices.Reverse(inner)
	}
	made, err := TransposePacking(rw, pack, outer, inner)
	return linalg.Structured{Op: made.Op}, err
}
