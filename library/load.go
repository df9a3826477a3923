// Package library finds, loads and links libraries of named sequences.
package library

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/support/inputfile"
	"github.com/tinytile/tinytile/payload"
)

// Load reads each path, a file or a folder of .mlir files, as a module. A file that is
// named twice is read once. The modules are not verified: they may refer to each other.
// Like mlir-opt, it follows no imports; a Loader does.
func Load(ctx *payload.Context, paths ...string) ([]*payload.Op, error) {
	var modules []*payload.Op
	var seen []fs.FileInfo
	for _, path := range paths {
		files, err := filesAt(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if isRepeat(file, &seen) {
				continue
			}
			module, err := readModule(ctx, file)
			if err != nil {
				return nil, err
			}
			modules = append(modules, module)
		}
	}
	return modules, nil
}

func readModule(ctx *payload.Context, file string) (*payload.Op, error) {
	data, err := inputfile.Read(file)
	if err != nil {
		return nil, unreadable(file, err)
	}
	return parse(ctx, file, data)
}

func isRepeat(file string, seen *[]fs.FileInfo) bool {
	info, err := os.Stat(file)
	if err != nil {
		return false
	}
	for _, earlier := range *seen {
		if os.SameFile(info, earlier) {
			return true
		}
	}
	*seen = append(*seen, info)
	return false
}

func filesAt(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	files, err := inputfile.InFolder(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	if files == nil {
		return nil, fmt.Errorf("the library folder %s holds no .mlir file", path)
	}
	return files, nil
}

func unreadable(path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot read the library %s: %w", path, err)
}

func parse(ctx *payload.Context, name, data string) (*payload.Op, error) {
	source, err := grammar.Decode(name, data)
	if err != nil {
		return nil, err
	}
	return grammar.Parse(ctx, source, grammar.ParseOptions{})
}
