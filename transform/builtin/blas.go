package builtin

import (
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/convert/blas"
)

var blasOps = []*payload.OpDef{{
	Name: "transform.tinytile.to_cblas", Operands: targetOperand, Format: functionalFormat,
	Doc: "Replaces each matmul, matvec or vecmat on memrefs of f32 or f64 by a call to CBLAS's gemm or gemv, and returns the calls. " +
		"Operands may be transposed or be views, and the op may be a linalg.generic. Run the result with --link=openblas. " +
		"Silenceable for any other op, or if a matrix has neither contiguous rows nor contiguous columns.",
	Results: []payload.Slot{{Name: "call", Type: transform.OpHandle}},
	Impls:   []any{&replacesStructured, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: toCBLAS}},
}}

func toCBLAS(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	call, err := blas.Replace(s.Rewriter(), target)
	if err != nil {
		return nil, transform.Silenceable(target, "%w", err)
	}
	return []handles.Binding{handles.Ops(call)}, nil
}
