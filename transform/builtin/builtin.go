// Package builtin is the ops and passes that ship: the payload dialects, and the transform ops,
// which are thin adapters from handles to the rewrites.
package builtin

import (
	"maps"
	"slices"
	"sync"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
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
	all := payload.Extension{Passes: passes()}
	listers := dialects()
	for _, name := range slices.Sorted(maps.Keys(listers)) {
		all.Ops = append(all.Ops, listers[name]()...)
	}
	return all
}

// OnDemand is Extension with the ops in Dialects, so that a context defines only the dialects that it is asked for.
func OnDemand() payload.Extension {
	return payload.Extension{Dialects: dialects(), Passes: slices.Clone(sharedPasses())}
}

var (
	sharedPasses = sync.OnceValue(passes)
	sharedSteps  = sync.OnceValue(steps)
)

func dialects() map[string]func() []*payload.OpDef {
	return map[string]func() []*payload.OpDef{
		"affine":        affine.Ops,
		"arith":         arith.Ops,
		"bufferization": bufferization.Ops,
		"builtin":       builtinOps,
		"cf":            cf.Ops,
		"func":          fn.Ops,
		"gpu":           gpu.Ops,
		"index":         index.Ops,
		"linalg":        linalg.Ops,
		"llvm":          llvm.Ops,
		"math":          math.Ops,
		"memref":        memref.Ops,
		"ml_program":    mlprogram.Ops,
		"scf":           scf.Ops,
		"smt":           smt.Ops,
		"tensor":        tensor.Ops,
		"tosa":          tosaOps,
		"transform":     sharedSteps,
		"ub":            ub.Ops,
		"vector":        vector.Ops,
	}
}

func steps() []*payload.OpDef {
	return slices.Concat(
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
	)
}

func passes() []*payload.Pass {
	return slices.Concat(cleanupPasses, vectorPasses, linalgPasses(), bufferizationPasses(), memrefPasses(), tensorPasses(), loopPasses,
		raisingPasses, codegenPasses, tosaPasses(), gpuPasses(), llvmPasses())
}
