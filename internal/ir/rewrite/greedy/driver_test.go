package greedy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

func TestPatternsThatNeverStopAreStoppedEarly(t *testing.T) {
	ctx := interp.NewContext()
	module, err := grammar.Parse(ctx,
		payload.NewSource("in.mlir", "func.func @f(%x: f32) -> f32 {\n%y = math.exp %x : f32\nreturn %y : f32\n}"), grammar.ParseOptions{})
	require.NoError(t, err)
	grow := &payload.Pattern{Name: "grow", Root: "math.exp", Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
		rw.Replace(op, rw.Value("math.exp", rw.Value("math.sin", op.Operand(0))))
		return nil
	}}
	err = greedy.Run(payload.NewRewriter(ctx), module, []*payload.Pattern{grow})
	require.ErrorIs(t, err, greedy.ErrNotConverged)
	require.ErrorContains(t, err, "the last to apply was grow")
	assert.Less(t, len(module.Find("math.sin")), 100_000)
	assert.NoError(t, payload.Verify(module))
}
