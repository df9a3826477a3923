package grammar_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// longFunction has a long block with a long block in it. Now and then an op brings an attribute that is numbered as it is printed.
func longFunction(rare func(i int) string) string {
	var loops strings.Builder
	for i := range 1500 {
		attrs := ""
		if i%400 == 399 {
			attrs = "{rare = " + rare(i%800) + "}"
		}
		fmt.Fprintf(&loops, "scf.for %%i = %%n to %%n step %%n {\n%%c = arith.constant %d : index\n%%s = arith.addi %%c, %%i %s : index\n}\n",
			i%3, attrs)
	}
	return "func.func @f(%n: index, %b: i1) {\n%one = arith.constant 1 : index\n" +
		"scf.if %b {\n%two = arith.constant 2 : index\n" + loops.String() + "}\n" + loops.String() + "return\n}\n" +
		`{-# dialect_resources: {builtin: {r399: "0x0100000001", r799: "0x0100000002"}} #-}`
}

func TestALongBlockPrintsTheSameOnAnyNumberOfThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, spelling := range []string{"%d", "affine_map<(d) -> (d + %d)>", "distinct[%d]<>", "dense_resource<r%d> : tensor<1xi8>"} {
		module := mustRead(t, longFunction(func(i int) string { return fmt.Sprintf(spelling, i) }))
		for _, options := range []grammar.PrintOptions{{}, {Generic: true}, {DebugInfo: true}, {LocalScope: true}} {
			runtime.GOMAXPROCS(4)
			shared := grammar.Text(module, options)
			// With this hook, every value is named beforehand, and the ops are printed in order.
			options.ValueName = func(*payload.Value) string { return "" }
			assert.True(t, shared == grammar.Text(module, options), "%s with %+v", spelling, options) //nolint:testifylint // A diff would be megabytes.
		}
	}
}
