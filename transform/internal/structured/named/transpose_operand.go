package named

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/emit"
)

// TransposeMatmulInput has a linalg.matmul or linalg.batch_matmul read a transposed copy of an input.
func TransposeMatmulInput(rw *payload.Rewriter, s linalg.Structured, input int) (linalg.Structured, error) {
	if !s.Is(linalg.MatmulName, linalg.BatchMatmulName) {
		return s, fmt.Errorf("this step takes a linalg.matmul or linalg.batch_matmul, and not %s", s.Name())
	}
	if !s.HasDefaultMaps() {
		return s, fmt.Errorf("the %s has indexing_maps of its own", s.Name())
	}
	if err := emit.NeedTensors(s); err != nil {
		return s, err
	}
	rw.InsertBefore(s.Op)
	order := lists.Iota(0, s.Operand(input).Type().Rank())
	slices.Reverse(order[len(order)-2:])
	b := rw.Builder
	v := s.Operand(input)
	rw.SetOperand(s.Op, input,
		linalg.Transpose(b, v, emit.Scratch(b, v.Type(), lists.Pick(shaped.Measured(b, v), order)), order).Result(0))
	return PermuteOperand(rw, s, input, order), nil
}

// TransposeFilter has a convolution with an FHWC filter read an HWCF copy of it.
func TransposeFilter(rw *payload.Rewriter, s linalg.Structured) (linalg.Structured, error) {
	if !s.Is("linalg.conv_2d_nhwc_fhwc", "linalg.conv_2d_nhwc_fhwc_q") {
		return s, fmt.Errorf("this step needs a linalg.conv_2d_nhwc_fhwc or its quantized form, not %s", s.Name())
	}
	rw.InsertBefore(s.Op)
	inputs := s.Inputs()
	inputs[1] = emit.Written(emit.Transposed(rw.Builder, inputs[1], []int64{1, 2, 3, 0}))
	conv := linalg.Named(rw.Builder, strings.Replace(s.Name(), "fhwc", "hwcf", 1), inputs, s.Inits(), s.Attrs()...)
	if s.OnBuffers() {
		memref.Dealloc(rw.Builder, inputs[1])
	}
	rw.ReplaceOp(s.Op, conv.Op)
	return conv, nil
}
