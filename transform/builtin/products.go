package builtin

import (
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/compat"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/structured/named"
	"github.com/tinytile/tinytile/transform/internal/structured/winograd"
)

var matmulInputKind = &payload.AttrKind{Type: payload.I32, Cases: []string{"lhs", "rhs"}}

// productOps rewrite convolutions and matrix products in other forms.
var productOps = []*payload.OpDef{
	{
		Name: "transform.structured.convert_conv2d_to_img2col", Operands: targetOperand, Format: functionalFormat,
		Doc: "Replaces each 2-D convolution by an op that gathers the image's windows, and a matrix product. " +
			"Silenceable on other ops, and on dynamic shapes.",
		Results: []payload.Slot{{Name: "img2col_tensor", Type: transform.OpHandle}, {Name: "transformed", Type: transform.OpHandle}},
		Impls:   []any{&replacesStructured, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: img2Col}},
	},
	{
		Name: "transform.structured.transpose_conv2d", Operands: targetOperand, Results: oneResult, Format: functionalFormat,
		Doc:   "Transposes the FHWC filter of each convolution to HWCF. Silenceable on any other op.",
		Impls: []any{&replacesStructured, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: transposeFilter}},
	},
	{
		Name: "transform.structured.transpose_matmul", Operands: targetOperand, Results: oneResult,
		Doc:    "Makes each matmul or batch_matmul read a transposed copy of its lhs, or of its rhs. Silenceable on any other op.",
		Attrs:  []payload.AttrSlot{{Name: "inputToTranspose", Kind: matmulInputKind, Default: payload.IntAttr{Type: payload.I32}}},
		Format: "$target (`<` $inputToTranspose^ `>`)? attr-dict `:` functional-type(operands, results)",
		Impls:  []any{&rewritesStructured, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: transposeMatmul}},
	},
	{
		Name: "transform.structured.winograd_conv2d", Operands: targetOperand, Results: oneResult, Format: functionalFormat,
		Doc: "Rewrites each linalg.conv_2d_nhwc_fhwc by Winograd's algorithm F(m, r), and returns the op that gives its result. " +
			"Silenceable unless it has static shapes, floating-point elements, steps of 1 and a window of size r.",
		Attrs: []payload.AttrSlot{{Name: "fmr", Kind: linalg.WinogradKind}},
		Impls: []any{&replacesStructured, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: winogradConv}},
	},
	{
		Name: "transform.structured.decompose_winograd_op", Operands: targetOperand, Results: oneResult, Format: functionalFormat,
		Doc: "Replaces each Winograd transform by two linalg.generic products with constant matrices, and returns the second. " +
			"Under `opt`, if nothing uses the result, it gives the loops of matmuls that mlir-opt does. " +
			"Silenceable on other ops, and on dynamic shapes.",
		Impls: []any{&replaces, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: decomposeWinograd}},
	},
}

func img2Col(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	gather, last, err := named.Img2Col(s.Rewriter(), linalg.Structured{Op: target})
	return bind(gather, last), declined(target, err)
}

func transposeFilter(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	return onStructured(target, func(op linalg.Structured) (linalg.Structured, error) {
		return named.TransposeFilter(s.Rewriter(), op)
	})
}

func transposeMatmul(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	return onStructured(target, func(matmul linalg.Structured) (linalg.Structured, error) {
		return named.TransposeMatmulInput(s.Rewriter(), matmul, int(op.Int("inputToTranspose")))
	})
}

func winogradConv(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	last, err := winograd.Winograd(s.Rewriter(), linalg.Structured{Op: target}, op.Attr("fmr"))
	return bind(last), declined(target, err)
}

// decomposeWinograd has promised a structured op to the schedules that take its result.
func decomposeWinograd(s transform.State, step, target *payload.Op) ([]handles.Binding, error) {
	decompose := winograd.DecomposeToProducts
	if compat.FollowsMLIR(s.Rewriter().Context()) && !step.IsUsed() {
		decompose = winograd.DecomposeWinograd
	}
	last, err := decompose(s.Rewriter(), target)
	return bind(last), declined(target, err)
}
