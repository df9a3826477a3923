// Package inputfile reads whole files, and refuses those that are too large before they fill the memory.
package inputfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Limit is the size from which an input is refused.
const Limit = 1 << 30

var errTooLarge = errors.New("it is too large: the limit is 1 GB")

// Read returns a file's contents. Its error gives the cause without the path.
func Read(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return "", errors.Unwrap(err)
	case info.IsDir():
		return "", errors.New("it is a folder; name an .mlir file in it")
	case info.Size() >= Limit:
		return "", errTooLarge
	}
	return read(file, int(info.Size()), Limit)
}

// ReadStream is Read for a pipe, whose size is not known beforehand.
func ReadStream(r io.Reader) (string, error) { return read(r, 0, Limit) }

func read(r io.Reader, expected, limit int) (string, error) {
	var buffer strings.Builder
	buffer.Grow(expected)
	if _, err := io.Copy(&buffer, io.LimitReader(r, int64(limit))); err != nil {
		return "", err
	}
	if buffer.Len() == limit {
		return "", errTooLarge
	}
	return buffer.String(), nil
}

// Same reports whether two paths name one file that exists, through whatever links.
func Same(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// InFolder lists the .mlir files that stand directly in a folder, except hidden ones.
func InFolder(folder string) (files []string, err error) {
	entries, err := os.ReadDir(folder + string(filepath.Separator)) // The separator keeps a pipe from being opened.
	for _, entry := range entries {
		if !entry.IsDir() && filepath.Ext(entry.Name()) == ".mlir" && entry.Name()[0] != '.' {
			files = append(files, filepath.Join(folder, entry.Name()))
		}
	}
	return files, err
}
