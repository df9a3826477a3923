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

func TestBufferizingFunctionsAtOnceNamesGlobalsAndFailsInOrder(t *testing.T) {
	var module strings.Builder
	for i := range 60 {
		last := "%r = tensor.extract %c[%i] : tensor<2xi32>"
		if i%25 == 24 { // It cannot be bufferized.
			last = "%s = arith.addi %c, %c : tensor<2xi32>\n%r = tensor.extract %s[%i] : tensor<2xi32>"
		}
		fmt.Fprintf(&module, "func.func @f%d(%%i: index) -> i32 {\n%%c = arith.constant dense<[0, %d]> : tensor<2xi32>\n%s\nreturn %%r : i32\n}\n",
			i, 1+i%7, last)
	}
	module.WriteString(`module attributes {transform.with_named_sequence} {
	  transform.named_sequence @__transform_main(%root: !transform.any_op) {
	    transform.sequence %root : !transform.any_op failures(MODE) {
	    ^bb0(%top: !transform.any_op):
	      %all = transform.structured.match ops{["func.func"]} in %top : (!transform.any_op) -> !transform.any_op
	      %done = transform.bufferization.one_shot_bufferize %all : (!transform.any_op) -> !transform.any_op
	      transform.annotate %done "done" : !transform.any_op
	    }
	    transform.yield
	  }
	}`)
	run := func(threads int, mode string) string {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		var out strings.Builder
		text := strings.Replace(module.String(), "MODE", mode, 1)
		command.Tool{}.Run(t.Context(), []string{"opt", "--transform-interpreter"}, strings.NewReader(text), &out, &out)
		return out.String()
	}
	output := run(1, "suppress")
	assert.Equal(t, 7, strings.Count(output, "memref.global"))
	assert.Equal(t, 58, strings.Count(output, "attributes {done}"))
	failure := run(1, "propagate")
	assert.Contains(t, failure, "@f24(")
	for range 20 {
		require.Equal(t, output, run(8, "suppress"))
		require.Equal(t, failure, run(8, "propagate"))
	}
}
