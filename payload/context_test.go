package payload_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tinytile/tinytile/payload"
)

func TestADialectIsListedOnceAndOnlyWhenAskedFor(t *testing.T) {
	listed := map[string]int{}
	lister := func(dialect string) func() []*payload.OpDef {
		return func() []*payload.OpDef {
			listed[dialect]++
			return []*payload.OpDef{{Name: dialect + ".one"}, {Name: dialect + ".two"}}
		}
	}
	own := &payload.OpDef{Name: "a.two"}
	ctx := payload.NewContext(
		payload.Extension{Ops: []*payload.OpDef{own, {Name: "c.one"}}},
		payload.Extension{Dialects: map[string]func() []*payload.OpDef{"a": lister("a"), "b": lister("b")}})

	assert.True(t, ctx.HasDialect("b"))
	assert.True(t, ctx.HasDialect("c"))
	assert.False(t, ctx.HasDialect("d"))
	assert.Same(t, own, ctx.Def("a.two"))
	assert.Empty(t, listed)

	assert.Equal(t, "a.one", ctx.Def("a.one").Name)
	for _, missing := range []string{"", "a", "a.three", "c.two", "d.one"} {
		assert.Nil(t, ctx.Def(missing), missing)
	}
	assert.Equal(t, map[string]int{"a": 1}, listed)

	assert.Equal(t, []string{"a.one", "a.two", "b.one", "b.two", "c.one"}, ctx.OpNames())
	assert.Equal(t, map[string]int{"a": 1, "b": 1}, listed)
}
