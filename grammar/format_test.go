package grammar_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

var demoDef = payload.OpDef{
	Name: "demo.op",
	Operands: []payload.Slot{
		{
			Name: "input",
		},
		{Name: "sizes", Type: payload.IndexOnly, Arity: payload.Variadic},
		{Name: "other", SameAs: "input", Arity: payload.Optional},
	},
	Results: []payload.Slot{
		{Name: "mask", SameAs: "input", Derive: func(t *payload.Type) *payload.Type { return t.WithElem(payload.I1) }, Hint: "mask"},
	},
	Attrs: []payload.AttrSlot{
		{Name: "static_sizes", Kind: payload.DenseI64s},
		{Name: "mode", Kind: &payload.AttrKind{Type: payload.I32, Cases: []string{"slow", "fast"}}, Default: payload.Int(payload.I32, 0)},
		{Name: "exact", Kind: payload.Unit},
		{Name: "count", Kind: payload.PositiveInt, Optional: true},
	},
	Format: "$input `by` custom<DynamicIndexList>($sizes, $static_sizes) (`with` $other^):(`alone`)?" +
		" oilist(`mode` `(` $mode `)` | `exact` $exact) attr-dict `:` type($input)",
	Impls: []any{&grammar.Syntax{Older: []grammar.Spelling{
		{Format: "$input $static_sizes `:` type($input)"},
		{Name: "demo.former"},
		{
			Def: &payload.OpDef{
				Name:     "demo.whole",
				Operands: []payload.Slot{{Name: "input", Type: payload.AnyVector}},
				Format:   "$input `:` type($input)",
			},
			Upgrade: func(rw *payload.Rewriter, op *payload.Op) error {
				sizes := payload.NamedAttr{Name: "static_sizes", Value: payload.I64s(op.Operand(0).Type().Shape())}
				rw.Create("demo.op", payload.Spec{Operands: op.Groups(), Attrs: []payload.NamedAttr{sizes}})
				rw.Erase(op)
				return nil
			},
		},
	}}},
}

func readDemo(line string) (string, error) {
	ctx := interp.NewContext(payload.Extension{Ops: []*payload.OpDef{&demoDef}})
	module, err := read(ctx, "func.func @f(%arg0: vector<4xf32>, %arg1: index) {\n"+line+" : vector<4xf32>\nreturn\n}")
	if err != nil {
		return "", err
	}
	return strings.TrimSuffix(grammar.Text(module.Find("demo.op")[0], grammar.PrintOptions{}), " : vector<4xf32>"), nil
}

func TestAFormatReadsAndPrintsAnOp(t *testing.T) {
	for written, want := range map[string]string{
		"demo.op %arg0 by [%arg1, 2] with %arg0":            "demo.op %arg0 by [%arg1, 2] with %arg0",
		"demo.op %arg0 by [] alone exact mode(fast)":        "demo.op %arg0 by [] alone mode(fast) exact",
		"demo.op %arg0 by [1] alone mode(slow) {count = 2}": "demo.op %arg0 by [1] alone {count = 2 : i64}",
		"demo.op %arg0 [3]":                                 "demo.op %arg0 by [3] alone",
		"demo.former %arg0 by [5] alone":                    "demo.op %arg0 by [5] alone",
		"demo.whole %arg0":                                  "demo.op %arg0 by [4] alone",
	} {
		got, err := readDemo(written)
		require.NoError(t, err, written)
		assert.Equal(t, "%mask = "+want, got)
	}
}

func TestErrorsAreThoseOfTodaysFormat(t *testing.T) {
	for written, want := range map[string]string{
		"demo.op %arg0 to [1]":                          "expected 'by', but found 'to'",
		"demo.op %arg0 by [1] alone exact exact":        "'exact' is given twice",
		"demo.op %arg0 by [1] alone mode(quick)":        "'quick' is not one of slow, fast",
		"demo.op %arg0 by [1] alone exact {exact}":      "attribute 'exact' is given twice",
		"demo.op %arg0 by [1] with %arg1":               "%arg1 is used as vector<4xf32>, but it is index",
		"demo.op %arg0 by [1] alone {count = 0}":        "must be a positive i64",
		"demo.op %arg0 by [-9223372036854775808] alone": "reserved for sizes that are not known",
	} {
		_, err := readDemo(written)
		assert.ErrorContains(t, err, want, written)
	}
}
