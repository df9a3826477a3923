package tests

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// Any text is refused with a diagnostic that can be shown, or is a module that prints as text which reads back.
func FuzzParse(f *testing.F) {
	for _, pattern := range []string{"../examples/*.mlir", "../internal/tool/backend/testdata/*.mlir", "check/*.mlir"} {
		seeds, err := filepath.Glob(pattern)
		require.NoError(f, err)
		for _, seed := range seeds {
			text, err := os.ReadFile(seed)
			require.NoError(f, err)
			f.Add(string(text))
		}
	}
	ctx := interp.NewContext()
	read := func(text string) (*payload.Op, error) {
		module, err := grammar.Parse(ctx, payload.NewSource("fuzz.mlir", text), grammar.ParseOptions{})
		if err != nil {
			return nil, err
		}
		return module, payload.Verify(module)
	}
	f.Fuzz(func(t *testing.T, text string) {
		module, err := read(text)
		if err != nil {
			require.Contains(t, payload.AsDiagnostic(err, payload.Loc{}).Render(false), "error: ")
			return
		}
		printed := grammar.Text(module, grammar.PrintOptions{})
		_, err = read(printed)
		require.NoError(t, err, printed)
	})
}
