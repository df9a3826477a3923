// Package schedules holds the stock library of named sequences, as MLIR text.
package schedules

import (
	"embed"
	"io/fs"
)

//go:embed *.mlir
var files embed.FS

// FS returns the library: a flat folder of .mlir files that share one set of names.
func FS() fs.FS { return files }
