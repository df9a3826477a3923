package greedy

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tinytile/tinytile/payload"
)

func TestJoinedSetsKeepTheOrderOfTheirPatterns(t *testing.T) {
	first := []*payload.Pattern{{Name: "first", Roots: []string{"a", "z"}}}
	large := []*payload.Pattern{{Name: "large", Roots: []string{"a", "b", "c"}}}
	last := []*payload.Pattern{{Name: "last", Root: "a"}, {Name: "best", Roots: []string{"b", "y"}, Benefit: 2}}
	shared := NewSet(large)
	joined := NewSet(first).Then(shared).Then(NewSet(last))
	whole := NewSet(first, large, last)
	for _, root := range []string{"a", "b", "c", "y", "z", "none"} {
		assert.Equal(t, whole.rootedAt(root), joined.rootedAt(root), root)
	}
	assert.Equal(t, NewSet(large), shared)
}
