package tests

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const modulePrefix = "github.com/tinytile/tinytile/"

// layers is the table in docs/architecture.md. A package belongs to the row with the longest folder that
// holds it, and imports only from that row and those above. The first row imports nothing of ours.
var layers = [][]string{
	{"internal/support"},
	{"payload"},
	{"internal/types", "internal/holes", "internal/sequences"},
	{"grammar"},
	{"handles"},
	{"schedules"},
	{"library"},
	{"internal/ir"},
	{"transform/internal"},
	{"transform"},
	{"transform/builtin"},
	{"interp"},
	{"internal/tool"},
	{"internal/tool/command", "interp/cli", "cmd"},
	{"tests", "benchmarks", "examples", "docs"},
}

// layerOf returns the row of a package, or -1.
func layerOf(pkg string) int {
	layer := -1
	longest := 0
	for row, folders := range layers {
		for _, folder := range folders {
			if len(folder) > longest && strings.HasPrefix(pkg+"/", folder+"/") {
				layer = row
				longest = len(folder)
			}
		}
	}
	return layer
}

func mayImport(from, to string) bool { return layerOf(from) > 0 && layerOf(to) <= layerOf(from) }

func TestImportsFollowTheLayers(t *testing.T) {
	root := os.DirFS("..")
	var faults []string
	files := 0
	err := fs.WalkDir(root, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && file != "." && (entry.Name()[0] == '.' || entry.Name() == "testdata") {
			return fs.SkipDir
		}
		if !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return nil
		}
		files++
		pkg := path.Dir(file)
		if layerOf(pkg) < 0 {
			faults = append(faults, fmt.Sprintf("%s is in no layer: move it, or add its folder to the table", file))
			return nil
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), path.Join("..", file), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range parsed.Imports {
			imported, err := strconv.Unquote(spec.Path.Value)
			if err != nil {
				return err
			}
			if ours, ok := strings.CutPrefix(imported, modulePrefix); ok && !mayImport(pkg, ours) {
				faults = append(faults, fmt.Sprintf("%s imports %s, which is not above it in the table", file, ours))
			}
		}
		return nil
	})
	require.NoError(t, err)
	require.NotZero(t, files)
	assert.Empty(t, strings.Join(faults, "\n"))
}

func TestLayerRule(t *testing.T) {
	assert.True(t, mayImport("payload", "internal/support/spell"))
	assert.True(t, mayImport("internal/ir/dialect/scf", "internal/ir/dialect/arith"))
	assert.True(t, mayImport("transform", "transform/internal/structured/tiling"))
	assert.False(t, mayImport("transform/internal/structured/tiling", "transform"))
	assert.False(t, mayImport("interp", "interp/cli"))
	assert.False(t, mayImport("internal/support/spell", "internal/support/textdiff"))
	assert.Equal(t, -1, layerOf("payloads"))
}
