// Package builtin is the ops and passes that ship: the payload dialects, and the transform ops,
// which are thin adapters from handles to the rewrites.
package builtin

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	builtindialect "github.com/tinytile/tinytile/internal/ir/dialect/builtin"
	"github.com/tinytile/tinytile/internal/ir/dialect/cf"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/internal/ir/dialect/index"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/llvm"
	"github.com/tinytile/tinytile/internal/ir/dialect/math"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/mlprogram"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/smt"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/ub"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// Extension returns every built-in op and pass, except the control flow that package interp adds.
func Extension() payload.Extension {
	return payload.Extension{
		Ops: slices.Concat(
			dialectOps(),
			handleOps, navigationOps, inspectionOps, matchOps, structuredMatchOps, registeredPassOps,
			patternOps,
			structuredOps, padOps, promotionOps, productOps, toAllocationOps, elementwiseOps, packOps(), linalgPatternSets(),
			planningOps, formulaOps, propertyOps, graphOps,
			tuningOps, constraintOps,
			raisingOps, blasOps,
			bufferizationOps(), memrefOps(), tensorOps(),
			tilingOps, loopOps, gpuOps(),
			vectorizeOps, hoistingOps, vectorPatternOps(),
			conversionOps(), functionOps,
		),
		Passes: slices.Concat(cleanupPasses, vectorPasses, linalgPasses(), bufferizationPasses(), memrefPasses(), tensorPasses(), loopPasses,
			raisingPasses, codegenPasses, tosaPasses(), gpuPasses(), llvmPasses()),
	}
}

func dialectOps() []*payload.OpDef {
	return slices.Concat([][]*payload.OpDef{
		cf.Ops(),
		index.Ops(),
		math.Ops(),
		vector.Ops(),
		bufferization.Ops(),
		memref.Ops(),
		tensor.Ops(),
		linalg.Ops(),
		llvm.Ops(),
		arith.Ops(),
		builtindialect.Ops(),
		fn.Ops(),
		mlprogram.Ops(),
		ub.Ops(),
		affine.Ops(),
		scf.Ops(),
		smt.Ops(),
		gpu.Ops(),
		tosaOps(),
	}...)
}
