package main

import (
	"testing"

	"github.com/tinytile/tinytile/internal/tool/command"
	"github.com/tinytile/tinytile/internal/tool/lit"
	"github.com/tinytile/tinytile/internal/tool/lit/littest"
	"github.com/tinytile/tinytile/payload"
)

func TestExamples(t *testing.T) {
	littest.Run(t, ".", lit.Options{Tool: command.Tool{Extensions: []payload.Extension{extension}}.Run, ToolName: "dequant"})
}
