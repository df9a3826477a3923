package interp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

const stripMine = `
!h = !transform.any_op
transform.named_sequence @strip_mine(%op: !h, %size: !transform.param<i64>) -> !h {
  %function = transform.get_parent_op %op {isolated_from_above} : (!h) -> !h
  %tile, %loop = transform.structured.tile_using_for %op tile_sizes *(%size) : (!h) -> (!h, !h)
  transform.apply_patterns to %function { transform.apply_patterns.linalg.tiling_canonicalization } : !h
  transform.include @cleanup failures(propagate) (%function) : (!h) -> ()
  transform.yield %loop : !h
}`

func stripMineEach(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	return s.RunText(stripMine, handles.Ops(target), handles.Ints(op.Int("size")))
}

// applyWith runs steps on a payload, with one more op defined.
func applyWith(t *testing.T, def *payload.OpDef, kernel, steps string) (string, error) {
	text := kernel + "\n!h = !transform.any_op\ntransform.sequence failures(propagate) {\n^bb0(%root: !h):\n" + steps + "\n}"
	ctx := interp.NewContext(payload.Extension{Ops: []*payload.OpDef{def}})
	program, err := interp.Load(ctx, payload.NewSource("in.mlir", text), interp.LoadOptions{})
	require.NoError(t, err)
	if err := program.Apply(interp.Options{}); err != nil {
		return "", err
	}
	return grammar.Text(program.Payload, grammar.PrintOptions{}), nil
}

func TestStepInGoRunsText(t *testing.T) {
	def := &payload.OpDef{
		Name:     "transform.demo.strip_mine",
		Operands: []payload.Slot{{Name: "target", Type: transform.OpHandle}},
		Attrs:    []payload.AttrSlot{{Name: "size", Kind: payload.Int64}},
		Results:  []payload.Slot{{Name: "loop", Type: transform.OpHandle}},
		Format:   "$target `by` $size attr-dict `:` functional-type(operands, results)",
	}
	semantics := &transform.Semantics{Consumes: []string{"target"}, WritesPayload: true, Each: stripMineEach}
	def.Impls = []any{semantics}
	const fills = `func.func @f(%a: memref<12xf32>, %x: f32) {
	  linalg.fill ins(%x : f32) outs(%a : memref<12xf32>)
	  linalg.fill ins(%x : f32) outs(%a : memref<12xf32>)
	  return
	}`
	const steps = `%four = transform.param.constant 4 -> !transform.param<i64>
	  %loops = transform.demo.strip_mine %fills by %four : (!h) -> !h
	  transform.tinytile.expect exactly 2 in %loops : !h
	  transform.annotate %loops "strips" : !h`
	const match = "%fills = transform.structured.match ops{[\"linalg.fill\"]} in %root : (!h) -> !h\n"
	text, err := applyWith(t, def, fills, match+steps)
	require.NoError(t, err)
	assert.Regexp(t, `(?s)step %c4 \{.*memref<4xf32.*\{strips\}.*step %c4 \{.*\{strips\}`, text)
	assert.NotContains(t, text, "%c4_", "@cleanup merges the constants")

	_, err = applyWith(t, def, fills, "%none = transform.demo.strip_mine %root by 4 : (!h) -> !h")
	require.ErrorContains(t, err, "<transform.demo.strip_mine>:")
	assert.Contains(t, payload.AsDiagnostic(err, payload.Loc{}).Render(false), "run by this transform.demo.strip_mine")

	semantics.Each = func(s transform.State, _, _ *payload.Op) ([]handles.Binding, error) { return s.RunText("") }
	_, err = applyWith(t, def, fills, match+steps)
	require.ErrorContains(t, err, "the sequence that this step runs is not valid: it holds no transform.named_sequence")
}

func TestFaultyLoweringIsBlamed(t *testing.T) {
	for fault, build := range map[string]func(*payload.Rewriter, *payload.Value) *payload.Value{
		"arith.addi: operand": func(rw *payload.Rewriter, x *payload.Value) *payload.Value {
			return rw.Create("arith.addi", payload.Spec{Args: []*payload.Value{x, x}}).Result(0)
		},
		"it gives [index] in place of [tensor<4xf32>]": func(rw *payload.Rewriter, _ *payload.Value) *payload.Value { return rw.Index(0) },
	} {
		def := &payload.OpDef{
			Name:     "demo.twice",
			Operands: []payload.Slot{{Name: "input"}},
			Results:  []payload.Slot{{Name: "output", SameAs: "input"}},
			Format:   "$input attr-dict `:` type($input)",
			Impls: []any{&payload.Lowering{Pattern: &payload.Pattern{Root: "demo.twice", Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
				rw.Replace(op, build(rw, op.Operand(0)))
				return nil
			}}}},
		}
		const twice = "func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> { %y = demo.twice %x : tensor<4xf32>  return %y : tensor<4xf32> }"
		_, err := applyWith(t, def, twice, "transform.tinytile.lower_custom_ops %root : !h")
		assert.ErrorContains(t, err, "the lowering of demo.twice builds IR that is not valid: "+fault)
	}
}
