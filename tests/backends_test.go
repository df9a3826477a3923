package tests

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/rewrite/conversion"
	"github.com/tinytile/tinytile/internal/tool/backend/cgen"
	"github.com/tinytile/tinytile/internal/tool/eval"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// A backEnd is one table from op to rule. A new one is a row of backEnds.
type backEnd struct {
	name    string
	hasRule func(*payload.OpDef) bool
	// finished is set if it sees only what @finish leaves.
	finished bool
	// exempt gives, for each reason, the ops that have no rule for it.
	exempt map[string][]string
}

func backEnds(ctx *payload.Context) []backEnd {
	const (
		noDMA        = "no target has a DMA engine"
		undecomposed = "a schedule decomposes it, with transform.structured.decompose_winograd_op"
		noPointer    = "functions are not values"
	)
	dma := []string{"affine.dma_start", "affine.dma_wait", "memref.dma_start", "memref.dma_wait"}
	winograd := []string{"linalg.winograd_filter_transform", "linalg.winograd_input_transform", "linalg.winograd_output_transform"}
	indirect := []string{"func.call_indirect", "func.constant"}
	const noClusters = "a launch with clusters of blocks is refused"
	clusters := []string{"gpu.cluster_id", "gpu.cluster_dim", "gpu.cluster_block_id", "gpu.cluster_dim_blocks"}
	toLLVM := payload.Impl[conversion.Table](ctx.Def("transform.apply_conversion_patterns.dialect_to_llvm"))
	return []backEnd{
		{name: "LLVM", hasRule: toLLVM.HasRule, finished: true, exempt: map[string][]string{
			noDMA: dma, undecomposed: winograd,
			"it has no form on buffers":  {"tensor.bitcast", "tensor.gather", "tensor.scatter"},
			"arith-expand rewrites it":   {"arith.scaling_extf", "arith.scaling_truncf"},
			"expand-realloc rewrites it": {"memref.realloc"},
			"lower-affine rewrites it":   {"affine.apply", "affine.max", "affine.min", "affine.prefetch"},
		}},
		{name: "the evaluator", hasRule: eval.Supports(), exempt: map[string][]string{
			noDMA: dma, undecomposed: winograd, noPointer: indirect, noClusters: clusters,
			"the rule of scf.forall reads it": {"tensor.parallel_insert_slice"},
		}},
		{name: "C", hasRule: cgen.Supports(), finished: true, exempt: map[string][]string{
			noDMA: dma, undecomposed: winograd, noPointer: indirect,
			"C has no 8-bit floats for the scales":         {"arith.scaling_extf", "arith.scaling_truncf"},
			"it has no form on buffers":                    {"tensor.bitcast", "tensor.gather", "tensor.scatter"},
			"C has no scalable vectors":                    {"vector.scalable.extract", "vector.scalable.insert", "vector.vscale"},
			"the runtime cannot grow a buffer where it is": {"memref.realloc"},
		}},
	}
}

// needsRule leaves out what is no payload op, declarations, terminators, and the ops that bring a Lowering;
// and the LLVM dialect, which is what a back end leaves, for LLVM to run.
func needsRule(def *payload.OpDef) bool {
	dialect, _, _ := strings.Cut(def.Name, ".")
	isDeclaration := def.Traits&(payload.Symbol|payload.SymbolTable) != 0
	return !slices.Contains([]string{"transform", "smt", "llvm"}, dialect) && !isDeclaration && def.Traits&payload.Terminator == 0 &&
		payload.Impl[payload.Lowering](def) == nil
}

// finishingRemoves reports whether @finish rewrites an op: it bufferizes, and lowers linalg and affine ops to scf.
// tinytile-prepare-kernels rewrites the gpu ops that kernels do not spell; tests/gpu runs each on a device.
func finishingRemoves(def *payload.OpDef) bool {
	dialect, name, _ := strings.Cut(def.Name, ".")
	switch dialect {
	case "bufferization", "gpu":
		return true
	case "tensor":
		return !slices.Contains([]string{"bitcast", "gather", "scatter"}, name)
	case "linalg":
		return linalg.DefinesStructured(def) || slices.Contains([]string{"index", "pack", "unpack", "softmax"}, name)
	case "affine":
		return slices.Contains(strings.Fields("for parallel if load store vector_load vector_store linearize_index delinearize_index"),
			name)
	}
	return false
}

func TestEveryOpHasARuleInEveryBackEnd(t *testing.T) {
	ctx := interp.NewContext()
	for _, b := range backEnds(ctx) {
		var missing, exempt []string
		for _, name := range ctx.OpNames() {
			def := ctx.Def(name)
			removed := b.finished && finishingRemoves(def)
			if needsRule(def) && !removed && !b.hasRule(def) {
				missing = append(missing, name)
			}
		}
		for _, names := range b.exempt {
			exempt = append(exempt, names...)
		}
		assert.ElementsMatch(t, exempt, missing, "%s: list A has exemptions that are not needed, and list B ops that need a rule or one",
			b.name)
	}
}
