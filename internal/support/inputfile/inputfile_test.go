package inputfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "in.mlir")
	_, err := Read(path)
	require.ErrorIs(t, err, fs.ErrNotExist)

	require.NoError(t, os.WriteFile(path, []byte("module {}"), 0o600))
	data, err := Read(path)
	require.NoError(t, err)
	assert.Equal(t, "module {}", data)

	require.NoError(t, os.Truncate(path, Limit))
	_, err = Read(path)
	require.ErrorIs(t, err, errTooLarge)

	_, err = Read(filepath.Dir(path))
	require.ErrorContains(t, err, "it is a folder")
}

func TestAStreamIsReadOnlyUpToTheLimit(t *testing.T) {
	stream := strings.NewReader("0123456789")
	_, err := read(stream, 0, 4)
	require.ErrorIs(t, err, errTooLarge)
	assert.Equal(t, 6, stream.Len())
}
