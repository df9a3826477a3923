package tests

import (
	"flag"
	"testing"

	"github.com/tinytile/tinytile/internal/tool/command"
	"github.com/tinytile/tinytile/internal/tool/lit"
	"github.com/tinytile/tinytile/internal/tool/lit/littest"
)

var update = flag.Bool("update", false, "rewrite the golden files that differ")

func TestRegression(t *testing.T) {
	littest.Run(t, ".", lit.Options{Tool: command.Tool{}.Run, Update: *update})
}
