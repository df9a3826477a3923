package builtin_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/tool/command"
)

func TestOutputAndWarningsDoNotDependOnThreads(t *testing.T) {
	var module strings.Builder
	for i := range 60 {
		size := 8 + i
		if i > 20 { // Each of these is warned about, but only the first warning is shown.
			size += 70_000
		}
		fmt.Fprintf(&module, `func.func @f%d(%%a: tensor<%[2]dxf32>) -> tensor<%[2]dxf32> {
		  %%r = linalg.exp ins(%%a : tensor<%[2]dxf32>) outs(%%a : tensor<%[2]dxf32>) -> tensor<%[2]dxf32>
		  return %%r : tensor<%[2]dxf32>
		}`+"\n", i, size)
	}
	module.WriteString(`module attributes {transform.with_named_sequence} {
	  transform.named_sequence @__transform_main(%root: !transform.any_op) {
	    %all = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
	    %done = transform.structured.vectorize_children_and_apply_patterns %all : (!transform.any_op) -> !transform.any_op
	    transform.yield
	  }
	}`)
	run := func(threads int) (output, messages string) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		var out, errs strings.Builder
		require.Zero(t, command.Tool{}.Run(t.Context(), []string{"-"}, strings.NewReader(module.String()), &out, &errs), errs.String())
		return out.String(), errs.String()
	}
	wantOutput, wantMessages := run(1)
	assert.Equal(t, 60, strings.Count(wantOutput, "vector.transfer_write"))
	assert.Contains(t, wantMessages, "of 70029 elements")
	for range 20 {
		output, messages := run(8)
		require.Equal(t, wantOutput, output)
		require.Equal(t, wantMessages, messages)
	}
}
