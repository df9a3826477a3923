package vectorize_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

var squareDef = payload.OpDef{
	Name:     "demo.square",
	Operands: []payload.Slot{{Name: "input"}},
	Results:  []payload.Slot{{Name: "output", SameAs: "input"}},
	Format:   "$input attr-dict `:` type($input)",
	Effects:  payload.Pure,
	Impls: []any{&payload.Lowering{Pattern: &payload.Pattern{Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
		x := op.Operand(0)
		rw.ReplaceOp(op,
			linalg.Named(rw.Builder, "linalg.mul", []*payload.Value{x, x}, []*payload.Value{payload.EmptyLike(rw.Builder, x)}).Op)
		return nil
	}}}},
}

func vectorizeSquare(t *testing.T, shape string) (string, error) {
	text := fmt.Sprintf(`module attributes {transform.with_named_sequence} {
		func.func @f(%%x: %[1]s) -> %[1]s {
			%%y = demo.square %%x : %[1]s
			return %%y : %[1]s
		}
		transform.named_sequence @__transform_main(%%root: !transform.any_op) {
			%%op = transform.structured.match ops{["demo.square"]} in %%root : (!transform.any_op) -> !transform.any_op
			transform.structured.vectorize %%op : !transform.any_op
			transform.yield
		}
	}`, shape)
	context := interp.NewContext(payload.Extension{Ops: []*payload.OpDef{&squareDef}})
	program, err := interp.Load(context, payload.NewSource("square.mlir", text), interp.LoadOptions{})
	require.NoError(t, err)
	failure := program.Apply(interp.Options{})
	var out strings.Builder
	require.NoError(t, grammar.Print(&out, program.Payload.Find("func.func")[0], grammar.PrintOptions{}))
	return out.String(), failure
}

func TestAnExtensionsOpIsVectorizedThroughItsLowering(t *testing.T) {
	out, err := vectorizeSquare(t, "tensor<4xf32>")
	require.NoError(t, err)
	assert.Regexp(t, `arith.mulf .* : vector<4xf32>`, out)
	assert.NotRegexp(t, `demo\.|linalg\.`, out)
}

func TestARefusedOpIsNotLeftLowered(t *testing.T) {
	out, err := vectorizeSquare(t, "tensor<?xf32>")
	require.ErrorContains(t, err, "loop 0 has no static, positive extent")
	assert.Contains(t, out, "demo.square")
	assert.NotRegexp(t, `tensor\.|linalg\.`, out)
}
