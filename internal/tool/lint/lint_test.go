package lint_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/tool/lint"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

func module(attrs string, sequences ...string) string {
	return "!h = !transform.any_op\nmodule attributes {transform.with_named_sequence" + attrs + "} {\n" +
		strings.Join(sequences, "") + "}\n"
}

// sequence starts on line 3 of its module, if it is the first.
func sequence(name string, steps ...string) string {
	return fmt.Sprintf("transform.named_sequence @%s(%%op: !h {transform.consumed}) {\n  %s\n  transform.yield\n}\n",
		name, strings.Join(steps, "\n  "))
}

func include(name string) string {
	return "transform.include @" + name + " failures(propagate) (%op) : (!h) -> ()"
}

const (
	vectorize = "transform.structured.vectorize %op : !h"
	printOp   = "transform.print %op : !h"
)

func places(findings []*payload.Diagnostic) (found []string) {
	for _, finding := range lint.Distinct(findings) {
		found = append(found, fmt.Sprintf("%s:%d", filepath.Base(finding.Loc.Source().Name()), finding.Loc.Line()))
	}
	return found
}

func lintText(ctx *payload.Context, text string) []*payload.Diagnostic {
	return lint.Linter{Context: ctx}.File(payload.NewSource("in.mlir", text), lint.Part{}).Findings
}

func TestFoldersAndFiles(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{
		"steps/a.mlir":      module("", sequence("a", include("b"), printOp)),
		"steps/b.mlir":      module("", sequence("b", vectorize)),
		"steps/first.mlir":  module("", sequence("__transform_main", include("b"))),
		"steps/second.mlir": module("", sequence("__transform_main", include("b"))),
		"tests/given.mlir":  module("", sequence("__transform_main", include("b"))),
		"tests/right.mlir":  module(`, tinytile.imports = ["../steps/b.mlir"]`, sequence("__transform_main", include("b"))),
		"tests/wrong.mlir":  module(`, tinytile.imports = ["../steps/b.mlir"]`, sequence("__transform_main", include("a"))),
		"tests/lost.mlir":   module(`, tinytile.imports = ["nowhere"]`, sequence("__transform_main", include("c"))),
	} {
		require.NoError(t, os.MkdirAll(filepath.Join(root, filepath.Dir(name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
	}
	check := func(path string, libraries ...string) []string {
		findings, err := lint.Linter{Context: interp.NewContext(), Libraries: libraries}.Path(filepath.Join(root, path))
		require.NoError(t, err)
		return places(findings)
	}
	assert.Equal(t, []string{"a.mlir:4"}, check("steps/a.mlir"), "alone, it lacks @b")
	assert.Equal(t, []string{"a.mlir:5"}, check("steps/a.mlir", filepath.Join(root, "steps/b.mlir")), "@b consumes")
	assert.Equal(t, []string{"a.mlir:5"}, check("steps"))
	assert.Equal(t, []string{"a.mlir:5", "lost.mlir:2", "wrong.mlir:4"}, check("."))
	_, err := lint.Linter{Context: interp.NewContext()}.Path(t.TempDir())
	assert.ErrorContains(t, err, "holds no .mlir file")
}

func TestGoesOnAfterErrors(t *testing.T) {
	text := module("", sequence("a", "transform.print %op !h", vectorize, printOp), sequence("b", include("c")), sequence("c", printOp))
	text = strings.NewReplacer("module attributes", "module with", "@c(%op: !h", "@c(%op !h").Replace(text)
	findings := lintText(interp.NewContext(), text)
	assert.Equal(t, []string{"in.mlir:2", "in.mlir:4", "in.mlir:6", "in.mlir:13"}, places(findings))
	for _, finding := range findings {
		assert.NotEmpty(t, finding.Help, finding.Message)
	}
}

func TestNoTextMakesItPanic(t *testing.T) {
	ctx := interp.NewContext()
	for _, name := range []string{"stale", "kinds", "silent"} {
		data, err := os.ReadFile("../../../tests/lint/" + name + ".mlir")
		require.NoError(t, err)
		for start := 0; start < len(data); start += 11 {
			text := string(data[:start]) + string(data[min(start+1+start%13, len(data)):])
			require.NotPanics(t, func() { lintText(ctx, text) }, text)
		}
	}
}

func TestExtensionsAreLinted(t *testing.T) {
	loops := &transform.Kind{Ops: []string{"scf.while"}}
	step := &payload.OpDef{
		Name:     "transform.mine.rotate",
		Operands: []payload.Slot{{Name: "target", Type: transform.OpHandle}},
		Format:   "$target attr-dict `:` type($target)",
		Impls:    []any{&transform.Semantics{Consumes: []string{"target"}}, &transform.Facts{Takes: loops}},
	}
	findings := lintText(interp.NewContext(payload.Extension{Ops: []*payload.OpDef{step}}), module("", sequence("s",
		`%fill = transform.structured.match ops{["linalg.fill"]} in %op : (!h) -> !h`,
		"transform.mine.rotate %fill : !h",
		"transform.print %fill : !h")))
	require.Len(t, findings, 2)
	assert.Equal(t, "transform.mine.rotate takes scf.while, but %fill points to linalg.fill", findings[0].Message)
	assert.Equal(t, "%fill is used after transform.mine.rotate consumed it", findings[1].Message)
}

// BenchmarkLint reads and checks a library of many sequences, and one long sequence, at two sizes each.
func BenchmarkLint(b *testing.B) {
	steps := func(n int) []string {
		return strings.Split(strings.ReplaceAll(`%fN = transform.structured.match ops{["func.func"]} in %op : (!h) -> !h
%aN = transform.structured.match ops{["linalg.matmul"]} in %fN : (!h) -> !h
%tN, %lN:2 = transform.structured.tile_using_for %aN tile_sizes [8, 4] : (!h) -> (!h, !h, !h)
%pN = transform.get_producer_of_operand %tN[0] : (!h) -> !h
%qN, %mN = transform.structured.fuse_into_containing_op %pN into %lN#0 : (!h, !h) -> (!h, !h)
transform.loop.unroll %lN#1 {factor = 2} : !h
transform.include @cleanup failures(propagate) (%fN) : (!h) -> ()`, "N", fmt.Sprint(n)), "\n")
	}
	ctx := interp.NewContext()
	for _, lines := range []int{10_000, 40_000} {
		var many, long []string
		for n := range lines / 10 {
			many = append(many, sequence(fmt.Sprint("s", n), steps(n)...))
		}
		for n := 0; len(long) < lines; n++ {
			long = append(long, steps(n)...)
		}
		for shape, text := range map[string]string{"many": module("", many...), "long": module("", sequence("s", long...))} {
			b.Run(fmt.Sprintf("%s/%d", shape, lines), func(b *testing.B) {
				for b.Loop() {
					require.Empty(b, lintText(ctx, text))
				}
			})
		}
	}
}
