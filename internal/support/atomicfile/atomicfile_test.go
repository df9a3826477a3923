package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
)

func mode(t *testing.T, path string) fs.FileMode {
	info, err := os.Lstat(path)
	require.NoError(t, err)
	return info.Mode()
}

func TestKeepsPermissions(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	require.NoError(t, WriteMode(path, []byte("a longer first text"), 0o700))
	assert.Equal(t, fs.FileMode(0o700), mode(t, path))
	require.NoError(t, os.Chmod(path, 0o626))
	require.NoError(t, Write(path, []byte("new")))
	assert.Equal(t, "new", testenv.ReadFile(t, path))
	assert.Equal(t, fs.FileMode(0o626), mode(t, path))
}

func TestFailureLeavesTheOldFileAlone(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out")
	require.NoError(t, Write(path, []byte("old")))
	broken := errors.New("broken")
	err := WriteFunc(path, func(w io.Writer) error {
		_, err := io.WriteString(w, "half")
		require.NoError(t, err)
		return broken
	})
	require.ErrorIs(t, err, broken)
	assert.Equal(t, "old", testenv.ReadFile(t, path))
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func TestWritesThroughLinks(t *testing.T) {
	dir := t.TempDir()
	link := filepath.Join(dir, "link")
	require.NoError(t, os.Symlink("target", link))
	for _, text := range []string{"while dangling", "once it exists"} {
		require.NoError(t, Write(link, []byte(text)))
		assert.Equal(t, text, testenv.ReadFile(t, filepath.Join(dir, "target")))
		assert.Equal(t, fs.ModeSymlink, mode(t, link).Type())
	}
}

func TestDevicesAreNotReplaced(t *testing.T) {
	require.NoError(t, Write(os.DevNull, []byte("gone")))
	assert.NotZero(t, mode(t, os.DevNull)&fs.ModeDevice)
}

func TestStandardOutputIsAppendedTo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	log, err := os.Create(path)
	require.NoError(t, err)
	stdout := os.Stdout
	os.Stdout = log
	err = errors.Join(Write("/dev/stdout", []byte("a")), Write("/dev/stdout", []byte("b")), log.Close())
	os.Stdout = stdout
	require.NoError(t, err)
	assert.Equal(t, "ab", testenv.ReadFile(t, path))
}

func TestErrorsNameTheTarget(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "missing", "out")
	require.EqualError(t, Write(path, nil), "cannot write "+path+": no such file or directory")
	require.EqualError(t, Write(dir, nil), "cannot write "+dir+": is a directory")
}
