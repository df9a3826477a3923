// Package atomicfile replaces a file so that a reader, or a failure, never sees half of it.
package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Write replaces the contents of path with data. A file that exists keeps its permissions, and a
// symbolic link keeps pointing to it. Devices and pipes, which cannot be replaced, are written to.
func Write(path string, data []byte) error { return WriteMode(path, data, 0o666) }

// WriteMode is Write with the permissions, before the umask, that a new file gets.
func WriteMode(path string, data []byte, perm fs.FileMode) error {
	return write(path, perm, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// WriteFunc is Write for contents that fill streams. If fill fails, the old file stays.
func WriteFunc(path string, fill func(io.Writer) error) error { return write(path, 0o666, fill) }

func write(path string, perm fs.FileMode, fill func(io.Writer) error) error {
	err := replace(path, perm, fill)
	// Name the file that the user asked for, not the temporary one.
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return &fs.PathError{Op: "cannot write", Path: path, Err: pathErr.Err}
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return &fs.PathError{Op: "cannot write", Path: path, Err: linkErr.Err}
	}
	return err
}

func replace(path string, perm fs.FileMode, fill func(io.Writer) error) error {
	switch path {
	case "/dev/stdout":
		return fill(os.Stdout)
	case "/dev/stderr":
		return fill(os.Stderr)
	}
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if old != nil {
		// Opening also refuses a read-only file, which a rename would replace.
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		if !old.Mode().IsRegular() || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/") {
			return errors.Join(fill(file), file.Close())
		}
		if err := file.Close(); err != nil {
			return err
		}
	}
	target, err := followLinks(path)
	if err != nil {
		return err
	}
	if old != nil {
		perm = old.Mode().Perm()
	}
	dir, _ := filepath.Split(target)
	temp, err := os.OpenFile(dir+".tinytile-"+strconv.FormatUint(rand.Uint64(), 36), os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name()) //nolint:errcheck // After the rename there is nothing to remove.
	err = fill(temp)
	if err == nil && old != nil {
		err = temp.Chmod(perm) // Undoes the umask.
	}
	closeErr := temp.Close()
	if err == nil {
		err = closeErr
	}
	if err != nil {
		return err
	}
	return os.Rename(temp.Name(), target)
}

// followLinks returns the file that path finally names, which need not exist.
func followLinks(path string) (string, error) {
	const maxLinks = 255
	for range maxLinks {
		next, err := os.Readlink(path)
		if err != nil {
			return path, nil // Not a link.
		}
		if !filepath.IsAbs(next) {
			// Not filepath.Join, which would cancel ".." against a folder that is itself a link.
			dir, _ := filepath.Split(path)
			next = dir + next
		}
		path = next
	}
	return "", &fs.PathError{Path: path, Err: syscall.ELOOP}
}
