package trace

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

func TestOnlyInvalidIRExcusesAPanic(t *testing.T) {
	ctx := interp.NewContext()
	module, err := grammar.Parse(ctx, payload.NewSource("in.mlir", "%c = arith.constant 1 : index"), grammar.ParseOptions{})
	require.NoError(t, err)
	constant := module.Body().First()
	fellBack := false
	fail := func() {
		defer ifInvalid(constant, func() { fellBack = true })
		panic("a bug")
	}
	assert.PanicsWithValue(t, "a bug", fail)
	assert.False(t, fellBack)

	payload.NewRewriter(ctx).SetAttr(constant, "value", nil)
	assert.NotPanics(t, fail)
	assert.True(t, fellBack)
}
