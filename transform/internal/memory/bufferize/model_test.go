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

const (
	noUpstreamForm = "MLIR does not bufferize it either"
	neverTensors   = "its verifier admits no tensor"
)

// exemptions says why an op that may use tensors has no row in the table of models.
var exemptions = map[string]string{}

func exemption(def *payload.OpDef) string {
	switch {
	case payload.Impl[payload.Lowering](def) != nil:
		return "it is lowered to other ops first"
	case def.Traits&payload.Elementwise != 0:
		return "convert-elementwise-to-linalg makes it a structured op"
	}
	return exemptions[def.Name]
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
	var defined, needless []string
	for _, def := range builtin.Extension().Ops {
		defined = append(defined, def.Name)
		needsRow := mayUseTensors(def) && !strings.HasPrefix(def.Name, "transform.")
		if needsRow && !bufferize.HasModel(def) && exemption(def) == "" {
			t.Errorf("%s may use tensors: give it a row in models, or an exemption", def.Name)
		}
		if exemptions[def.Name] != "" && (!needsRow || bufferize.HasModel(def)) {
			needless = append(needless, def.Name)
		}
	}
	assert.Empty(t, needless, "these exemptions are no longer needed")
	assert.Subset(t, defined, bufferize.ModelledNames())
	for name := range exemptions {
		assert.Contains(t, defined, name)
	}
}
