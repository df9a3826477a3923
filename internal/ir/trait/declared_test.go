package trait_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/builtin"
)

// payloadOpsWhere names the built-in ops, other than steps, for which a test holds.
func payloadOpsWhere(test func(*payload.OpDef) bool) (names []string) {
	for _, def := range builtin.Extension().Ops {
		if !strings.HasPrefix(def.Name, "transform.") && test(def) {
			names = append(names, def.Name)
		}
	}
	return names
}

func TestEveryRegionOpDeclaresItsFlowOrIsNoControlFlow(t *testing.T) {
	computeElements := []string{"tensor.generate", "tensor.pad", "memref.generic_atomic_rmw", "vector.mask"}
	endParallelLoops := []string{"scf.reduce", "scf.forall.in_parallel"}
	runOnADevice := []string{"gpu.launch"} // Nothing may move across its boundary, as it may out of a loop.
	undeclared := payloadOpsWhere(func(def *payload.OpDef) bool {
		runsInPlace := len(def.Regions) > 0 && def.Traits&payload.Isolated == 0
		return runsInPlace && !linalg.DefinesStructured(def) && payload.Impl[trait.RegionFlow](def) == nil
	})
	assert.ElementsMatch(t, slices.Concat(computeElements, endParallelLoops, runOnADevice), undeclared)
}

func TestEveryOpThatGivesAMemRefSaysWhoseMemoryItIs(t *testing.T) {
	isOnlyMemRef := func(slot payload.Slot) bool {
		buffer := payload.MemRefOf([]int64{2}, payload.F32)
		return slot.Type != nil && slot.Type.Allows(buffer) && !slot.Type.Allows(payload.TensorOf([]int64{2}, payload.F32))
	}
	undeclared := payloadOpsWhere(func(def *payload.OpDef) bool {
		i := slices.IndexFunc(def.Results, isOnlyMemRef)
		return i >= 0 && def.Results[i].Access&payload.Allocates == 0 &&
			payload.Impl[trait.View](def) == nil && payload.Impl[trait.Global](def) == nil
	})
	assert.Equal(t, []string{"bufferization.to_buffer"}, undeclared, "only a tensor's buffer is not known")
}
