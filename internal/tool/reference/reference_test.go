package reference

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/library"
	"github.com/tinytile/tinytile/payload"
)

func TestEverythingIsDescribed(t *testing.T) {
	for _, e := range entries(interp.NewContext()) {
		assert.NotEmpty(t, e.doc, e.name)
		for _, p := range e.parts {
			assert.Regexp(t, `^[^:;]`, p.meaning, "%s of %s", p.name, e.name)
		}
	}
}

// What `schedules NAME` prints can be saved, edited and used in the stock one's place.
func TestPrintedSequencesAreLibraries(t *testing.T) {
	ctx := interp.NewContext()
	stock, err := library.Stock(ctx)
	require.NoError(t, err)
	modules := []*payload.Op{stock}
	require.NotEmpty(t, definitions(modules))
	for _, op := range definitions(modules) {
		text, err := PrintSequence(modules, op.SymbolName())
		if sequences.IsPrivate(op) {
			assert.Error(t, err)
			continue
		}
		require.NoError(t, err)
		assert.NotEmpty(t, commentAbove(op), "@%s needs a comment, for `schedules`", op.SymbolName())
		_, err = interp.Load(ctx, payload.NewSource("kernel", "func.func private @f()"),
			interp.LoadOptions{Schedule: payload.NewSource("printed", text), Entry: op.SymbolName()})
		assert.NoError(t, err, text)
	}
}
