package arith

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

func TestEachNeutralElementLeavesNumbersAlone(t *testing.T) {
	for _, combiner := range combiners {
		elem := payload.I8
		if combiner.Float {
			elem = payload.F32
		}
		neutral := WordOf(Neutral(combiner.Op, elem))
		for _, n := range []int64{-128, -1, 0, 1, 127} {
			number := WordOf(Number(elem, n))
			combined, _ := BinaryKernel(combiner.Op, elem)(number, neutral, 0)
			assert.Equal(t, number, combined, "%s of %d", combiner.Op, n)
		}
		assert.Equal(t, combiner.Op, CombinerOfKind(combiner.Kind, elem).Op)
	}
}

func TestEachCombinerIsDeclaredAndIsAnAtomicKind(t *testing.T) {
	keywords := []string{"assign"}
	for _, def := range Ops() {
		if combiner := payload.Impl[trait.Combiner](def); combiner != nil {
			assert.Equal(t, def.Name, AtomicCombiner(combiner.Atomic).Op)
			keywords = append(keywords, combiner.Atomic)
		}
	}
	assert.ElementsMatch(t, AtomicKinds[:], keywords)
}
