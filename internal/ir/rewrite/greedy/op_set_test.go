package greedy

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/payload"
)

func TestOpSetAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	ops := make([]payload.Op, 500)
	var set opSet
	members := map[*payload.Op]bool{}
	for step := range 100_000 {
		switch op := &ops[random.IntN(len(ops))]; {
		case step%10_000 == 9_999:
			set.reset(random.IntN(1000))
			clear(members)
		case members[op] && random.IntN(2) == 0:
			set.remove(op)
			delete(members, op)
		default:
			require.Equal(t, !members[op], set.add(op), "step %d", step)
			members[op] = true
		}
	}
}
