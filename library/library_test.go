package library_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/library"
	"github.com/tinytile/tinytile/payload"
)

// text spells a module with one sequence per line. "a b" defines @a, which includes @b; "-a" is private, and "a;" a declaration.
func text(sequences ...string) string {
	var all strings.Builder
	for _, sequence := range sequences {
		names := strings.Fields(sequence)
		name, declared := strings.CutSuffix(names[0], ";")
		name, private := strings.CutPrefix(name, "-")
		visibility := ""
		if private || declared {
			visibility = "private "
		}
		fmt.Fprintf(&all, "transform.named_sequence %s@%s()", visibility, name)
		if !declared {
			all.WriteString(" {")
			for _, callee := range names[1:] {
				fmt.Fprintf(&all, " transform.include @%s failures(propagate) () : () -> ()", callee)
			}
			all.WriteString(" transform.yield }")
		}
		all.WriteString("\n")
	}
	return "module attributes {transform.with_named_sequence} {\n" + all.String() + "}\n"
}

func parse(t *testing.T, ctx *payload.Context, name, text string) *payload.Op {
	module, err := grammar.Parse(ctx, payload.NewSource(name, text), grammar.ParseOptions{})
	require.NoError(t, err)
	return module
}

// includes tells, for each include of a valid module, where it and its callee were written.
func includes(t *testing.T, module *payload.Op) (edges []string) {
	require.NoError(t, payload.Verify(module))
	for _, include := range module.Find("transform.include") {
		callee := new(payload.Symbols).Resolve(include, include.Attr("target"))
		edges = append(edges,
			fmt.Sprintf("%s:%d>%s:%d", include.Loc().Source().Name(), include.Loc().Line(), callee.Loc().Source().Name(), callee.Loc().Line()))
	}
	return edges
}

func TestLinking(t *testing.T) {
	for name, c := range map[string]struct {
		own, a, b string
		edges     []string
	}{
		"transitive":    {text("main x"), text("x y"), text("y"), []string{"own:2>a:2", "a:2>b:2"}},
		"declared":      {text("x;", "main x"), text("x"), text(), []string{"own:3>a:2"}},
		"own first":     {text("main x", "x"), text("x"), text(), []string{"own:2>own:3"}},
		"private names": {text("main x y"), text("x h", "-h"), text("-h", "y h"), []string{"own:2>a:2", "own:2>b:3", "a:2>a:3", "b:3>b:2"}},
	} {
		t.Run(name, func(t *testing.T) {
			ctx := interp.NewContext()
			linked, err := library.Link(ctx, library.LinkOptions{
				Modules: []*payload.Op{parse(t, ctx, "own", c.own)}, Libraries: []*payload.Op{parse(t, ctx, "a", c.a), parse(t, ctx, "b", c.b)},
			})
			require.NoError(t, err)
			assert.ElementsMatch(t, c.edges, includes(t, linked))
		})
	}
}

func TestFaultsShowBothPlaces(t *testing.T) {
	mismatched := strings.Replace(text("x;"), "()", "() -> !transform.any_op", 1)
	for name, c := range map[string]struct{ own, a, b, error, note string }{
		"twice":     {text(), text("x"), text("y", "x"), "b:3:1: error: @x is defined twice", "a:2:1: note"},
		"private":   {text("main x"), text("-x"), text(), "error: no sequence @x is defined", "a:2:1: note: this one is private"},
		"signature": {strings.Replace(mismatched, "}\n", "", 1) + strings.SplitN(text("main x"), "\n", 2)[1], text("x"), text(), "own:2:1: error: @x is declared as", "a:2:1: note"},
		"cycle":     {text(), text("x y"), text("y x"), "a:2:1: error: sequences may not include themselves: @x -> @y -> @x", "b:2:1: note"},
	} {
		t.Run(name, func(t *testing.T) {
			ctx := interp.NewContext()
			linked, err := library.Link(ctx, library.LinkOptions{
				Modules: []*payload.Op{parse(t, ctx, "own", c.own)}, Libraries: []*payload.Op{parse(t, ctx, "a", c.a), parse(t, ctx, "b", c.b)},
			})
			if err == nil {
				err = payload.Verify(linked)
			}
			require.ErrorContains(t, err, c.error)
			assert.Contains(t, payload.AsDiagnostic(err, payload.Loc{}).Render(false), c.note)
		})
	}
}

func TestMergeResolvesDeclarationsAndRenamesPrivateSequences(t *testing.T) {
	ctx := interp.NewContext()
	own := parse(t, ctx, "own", text("x;", "main x h", "-h"))
	require.NoError(t, library.Merge(payload.NewRewriter(ctx), own, parse(t, ctx, "a", text("x h", "-h"))))
	assert.ElementsMatch(t, []string{"own:3>a:2", "own:3>own:4", "a:2>a:3"}, includes(t, own))
	assert.ErrorContains(t, library.Merge(payload.NewRewriter(ctx), own, parse(t, ctx, "b", text("x"))), "@x is defined twice")
}

func TestLoadReadsEachFileOfAFolderOnce(t *testing.T) {
	ctx := interp.NewContext()
	folder := t.TempDir()
	_, err := library.Load(ctx, folder)
	require.ErrorContains(t, err, "holds no .mlir file")

	for name, content := range map[string]string{"a.mlir": text("a"), "b.mlir": "\uFEFF" + text("b"), ".a.mlir": "an editor's", "notes.txt": "prose"} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	modules, err := library.Load(ctx, filepath.Join(folder, "b.mlir"), folder)
	require.NoError(t, err)
	require.Len(t, modules, 2)
	assert.Equal(t, "b", modules[0].Body().First().SymbolName())
	assert.Equal(t, "a", modules[1].Body().First().SymbolName())
}
