package builtin

import (
	"slices"

	builtindialect "github.com/tinytile/tinytile/internal/ir/dialect/builtin"
	"github.com/tinytile/tinytile/internal/ir/dialect/tosa"
	"github.com/tinytile/tinytile/internal/ir/pipeline"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/convert/lowertosa"
)

// tosaOps gives each op a lowering, so that a model can be run and checked as it stands.
func tosaOps() []*payload.OpDef {
	defs := tosa.Ops()
	for _, def := range defs {
		addTosaLowering(def)
	}
	return defs
}

// builtinOps does the same for the cast with which TOSA changes an integer's sign.
func builtinOps() []*payload.OpDef {
	defs := slices.Clone(builtindialect.Ops())
	i := slices.IndexFunc(defs, func(def *payload.OpDef) bool { return def.Name == lowertosa.SignCast })
	cast := *defs[i]
	addTosaLowering(&cast)
	defs[i] = &cast
	return defs
}

func addTosaLowering(def *payload.OpDef) {
	def.Impls = append(slices.Clip(def.Impls), lowertosa.Lowering(def.Name))
}

const (
	filtersLast = "prefer-conv2d-kernel-layout-hwcf"
	withScaling = "include-apply-rescale"
)

func tosaPass(name, doc string, stage lowertosa.Stage, options ...payload.PassOption) *payload.Pass {
	run := func(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
		chosen := lowertosa.Options{Stages: stage, FiltersLast: options.Bool(filtersLast)}
		if options.Bool(withScaling) {
			chosen.Stages |= lowertosa.Scaling
		}
		return lowertosa.Run(rw, op, chosen)
	}
	return &payload.Pass{Name: name, Doc: doc, Options: options, Run: run}
}

func tosaPasses() []*payload.Pass {
	return []*payload.Pass{
		tosaPass("tosa-optional-decompositions",
			"Rewrites transposed convolutions, and depthwise ones of 1x1 floats, as other TOSA ops.", lowertosa.Decompositions),
		tosaPass("tosa-to-linalg-named", "Lowers TOSA's matmul, convolutions, pooling and transpose to named linalg ops.",
			lowertosa.NamedLinalg,
			payload.PassOption{Name: filtersLast, Doc: "transpose the weights, and use linalg.conv_2d_nhwc_hwcf"}),
		tosaPass("tosa-to-linalg",
			"Lowers TOSA's elementwise ops, reductions and look-ups to linalg. It fails if an op of tosa-to-linalg-named is left.",
			lowertosa.Linalg),
		tosaPass("tosa-to-tensor", "Lowers TOSA's reshape, slice, pad and concat to the tensor dialect.", lowertosa.Tensor),
		tosaPass("tosa-to-arith", "Lowers TOSA's constants to arith.", lowertosa.Arith,
			payload.PassOption{Name: withScaling, Doc: "also lower tosa.apply_scale"}),
		{
			Name: "tosa-infer-shapes", Doc: "Gives the result of each TOSA op every size that its operands imply.",
			Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
				lowertosa.InferShapes(rw, op)
				return nil
			},
		},
		{
			Name: "tosa-to-linalg-pipeline",
			Doc:  "Decomposes and simplifies TOSA, infers its shapes, and runs tosa-to-linalg-named and tosa-to-linalg.",
			Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
				return pipeline.RunText(rw, op,
					"tosa-optional-decompositions,canonicalize,tosa-infer-shapes,tosa-to-linalg-named,canonicalize,tosa-to-linalg")
			},
		},
	}
}
