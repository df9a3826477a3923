package bufferize_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/builtin"
	"github.com/tinytile/tinytile/transform/internal/memory/bufferize"
)

// exemptions lists, by reason, the ops that may use tensors and have no row in the table of models.
// One that does use them is reported, with advice, unless unknown ops are allowed.
var exemptions = map[string][]string{
	"its declaration is loose, and its verifier admits no tensor": {
		"vector.extract", "vector.insert", "vector.to_elements", "vector.broadcast", "vector.contract", "vector.outerproduct",
		"vector.reduction", "vector.multi_reduction", "memref.atomic_yield", "memref.dma_start", "affine.load", "affine.store",
		"affine.dma_start", "affine.dma_wait", "func.constant",
	},
	"it yields elements or formulas, not whole tensors": {"tensor.yield", "linalg.yield", "smt.yield"},
	"a step lowers or decomposes it first": {
		"linalg.pack", "linalg.unpack",
		"linalg.winograd_filter_transform", "linalg.winograd_input_transform", "linalg.winograd_output_transform",
	},
	"it comes after bufferization": {
		"llvm.extractvalue", "llvm.insertvalue", "llvm.switch", "gpu.launch_func", "gpu.return", "gpu.yield",
	},
	"lower-affine makes it an op of scf first": {"affine.for", "affine.if", "affine.parallel", "affine.yield"},
	"what becomes of its tensors is not known": {"func.call_indirect"},
	"MLIR has no form on buffers for it": {
		"tensor.bitcast", "tensor.gather", "tensor.scatter", "ub.poison", "memref.alloca_scope", "memref.alloca_scope.return",
		"scf.parallel", "scf.reduce", "scf.reduce.return",
	},
}

// isRewrittenFirst reports whether an op's own lowering, or convert-elementwise-to-linalg, makes it one that bufferizes.
func isRewrittenFirst(def *payload.OpDef) bool {
	return payload.Impl[payload.Lowering](def) != nil || def.Traits&payload.Elementwise != 0
}

// mayUseTensors reports whether the declaration of an op lets an operand or a result be a tensor.
func mayUseTensors(def *payload.OpDef) bool {
	var samples []*payload.Type
	for _, elem := range []*payload.Type{payload.F32, payload.I1, payload.I32, payload.Index} {
		samples = append(samples, payload.TensorOf([]int64{2}, elem), payload.TensorOf([]int64{2, 2, 2, 2}, elem))
	}
	return slices.ContainsFunc(slices.Concat(def.Operands, def.Results), func(slot payload.Slot) bool {
		if slot.Type == nil {
			return slot.SameAs == ""
		}
		return slices.ContainsFunc(samples, slot.Type.Allows)
	})
}

func TestEveryOpOnTensorsHasAModelOrAReason(t *testing.T) {
	var defined, unmodelled, exempt []string
	for _, def := range builtin.Extension().Ops {
		defined = append(defined, def.Name)
		needsRow := mayUseTensors(def) && !isRewrittenFirst(def) && !strings.HasPrefix(def.Name, "transform.")
		if needsRow && !bufferize.HasModel(def) {
			unmodelled = append(unmodelled, def.Name)
		}
	}
	for _, names := range exemptions {
		exempt = append(exempt, names...)
	}
	assert.ElementsMatch(t, exempt, unmodelled, "an op that may use tensors needs a row in models or an exemption, and not both")
	assert.Subset(t, defined, bufferize.ModelledNames())
}
