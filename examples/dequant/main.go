// Command dequant is tinytile-interp with a payload op and a transform op of its own.
// It uses only the public API; docs/extending.md walks through it.
package main

import (
	"github.com/tinytile/tinytile/interp/cli"
	"github.com/tinytile/tinytile/payload"
)

var extension = payload.Extension{Ops: []*payload.OpDef{&dequantDef, &tileEvenlyDef}}

func main() { cli.Main(extension) }
