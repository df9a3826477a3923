package pipeline_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/pipeline"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

const nested = `module @top {
  func.func @a() { return }
  module @inner {
    func.func @b() { return }
  }
}`

// run applies a pipeline to nested, and returns what its passes saw.
func run(t *testing.T, text string) (seen []string, err error) {
	visit := func(_ *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
		seen = append(seen, op.SymbolName())
		return nil
	}
	ctx := interp.NewContext(payload.Extension{Passes: []*payload.Pass{
		{Name: "anywhere", Run: visit},
		{Name: "on-functions", Anchor: "func.func", Run: visit},
		{Name: "spoil", Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
			rw.Erase(op.Find("func.return")[0])
			return nil
		}},
		{
			Name: "options",
			Options: []payload.PassOption{
				{Name: "flag", Default: "false"},
				{Name: "count", Kind: payload.IntOption, Default: "1"},
				{Name: "sizes", Kind: payload.IntListOption},
				{Name: "mode", Kind: payload.TextOption, Default: "up", Choices: []string{"up", "up and down"}},
			},
			Run: func(_ *payload.Rewriter, _ *payload.Op, o payload.PassOptions) error {
				seen = append(seen, fmt.Sprintln(o.Bool("flag"), o.Int("count"), o.Ints("sizes"), o["mode"]))
				return nil
			},
		},
	}})
	module, err := grammar.Parse(ctx, payload.NewSource("in.mlir", nested), grammar.ParseOptions{})
	require.NoError(t, err)
	err = pipeline.RunText(payload.NewRewriter(ctx), module, text)
	return seen, err
}

func TestPassesRunInOrderOnTheirOpsWithTheirOptions(t *testing.T) {
	for text, want := range map[string][]string{
		"anywhere, on-functions":                          {"top", "a", "b"},
		"func.func(anywhere), anywhere":                   {"a", "top"},
		"builtin.module(func.func(anywhere))":             {"b"},
		"any(anywhere)":                                   {"a", "inner"},
		"options":                                         {"false 1 [] up\n"},
		"options{sizes=1 count=2 sizes=2,4 count=3}":      {"false 3 [1 2 4] up\n"},
		"options{flag count=-3 sizes=2,4}":                {"true -3 [2 4] up\n"},
		`options{flag=0 sizes={2, 4} mode="up and down"}`: {"false 1 [2 4] up and down\n"},
	} {
		seen, err := run(t, text)
		require.NoError(t, err, text)
		assert.Equal(t, want, seen, text)
	}
}

func TestAFaultStopsThePipeline(t *testing.T) {
	for text, want := range map[string]string{
		"anywhere, anywere":      `did you mean "anywhere"?`,
		"omp.parallel(cse)":      "--mlir-opt=PATH",
		"func.fucn(cse)":         `did you mean "func.func"?`,
		"options{cuont=1}":       `did you mean "count"?`,
		"options{count=many}":    `"many" is not an integer`,
		"options{flag=perhaps}":  `"perhaps" is neither true nor false`,
		"options{mode=down}":     `"down" is not one of up, up and down`,
		"func.func(anywhere":     "do not pair up",
		"options{flag} anywhere": "a comma is missing",
		"spoil, anywhere":        "it has an empty block",
	} {
		seen, err := run(t, text)
		require.Error(t, err, text)
		assert.Contains(t, payload.AsDiagnostic(err, payload.Loc{}).Render(false), want)
		assert.Empty(t, seen, text)
	}
}
