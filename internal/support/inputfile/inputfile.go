// Package inputfile reads whole files, and refuses those that are too large before they fill the memory.
package inputfile

import (
	"bytes"
	"errors"
	"io"
	"os"
)

// Limit is the size from which an input is refused.
const Limit = 1 << 30

var errTooLarge = errors.New("it is too large: the limit is 1 GB")

// Read returns a file's contents. Its error gives the cause without the path.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, errors.Unwrap(err)
	case info.IsDir():
		return nil, errors.New("it is a folder; name an .mlir file in it")
	case info.Size() >= Limit:
		return nil, errTooLarge
	}
	return read(file, int(info.Size()), Limit)
}

// ReadStream is Read for a pipe, whose size is not known beforehand.
func ReadStream(r io.Reader) ([]byte, error) { return read(r, 0, Limit) }

func read(r io.Reader, expected, limit int) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	if _, err := buffer.ReadFrom(io.LimitReader(r, int64(limit))); err != nil {
		return nil, err
	}
	if buffer.Len() == limit {
		return nil, errTooLarge
	}
	return buffer.Bytes(), nil
}
