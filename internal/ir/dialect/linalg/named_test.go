package linalg

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/builtin"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/dialect/math"
	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/payload"
)

// sample spells a function that applies a named op to memrefs of dynamic shape, with distinct steps.
func sample(r *row) string {
	elem := "f32"
	operands := r.numOperands(r.fn)
	if r.form == quantized || strings.HasSuffix(r.fn, "_unsigned") {
		elem = "i32"
	}
	var args, names, types []string
	for i := range operands {
		t := "memref<" + strings.Repeat("?x", r.defaultMaps(operands, 2)[i].NumResults()) + elem + ">"
		switch {
		case r.form == fill && i == 0, r.form == quantized && (i == 2 || i == 3):
			t = elem
		case r.form == random && i < 3:
			t = [...]string{"f64", "f64", "i32"}[i]
		case r.fn == "select" && i == 0:
			t = "memref<?x?xi1>"
		}
		names = append(names, fmt.Sprintf("%%x%d", i))
		types = append(types, t)
		args = append(args, names[i]+": "+t)
	}
	steps := ""
	last := operands - 1
	if count := len(r.windows()); count > 0 && !r.unitSteps {
		steps = fmt.Sprintf("{strides = dense<[%s]> : tensor<%dxi64>, dilations = dense<[%s]> : tensor<%[2]dxi64>}",
			"2,3,4"[:2*count-1], count, "5,6,7"[:2*count-1])
	}
	return fmt.Sprintf("func.func @%q(%s) {\n%[1]s %[3]s ins(%s : %s) outs(%s : %s)\nreturn\n}\n", r.name, strings.Join(args, ", "),
		steps, strings.Join(names[:last], ", "), strings.Join(types[:last], ", "), names[last], types[last])
}

func parseTable(t *testing.T) (*payload.Context, *payload.Op, string) {
	t.Helper()
	var text strings.Builder
	for i := range table {
		if r := &table[i]; r.name != ElementwiseName && r.name != ContractName {
			text.WriteString(sample(r))
		}
	}
	context := payload.NewContext(payload.Extension{Ops: Ops()}, payload.Extension{Ops: builtin.Ops()},
		payload.Extension{Ops: fn.Ops()}, payload.Extension{Ops: arith.Ops()}, payload.Extension{Ops: math.Ops()})
	source, err := grammar.Decode("table.mlir", text.String())
	require.NoError(t, err)
	module, err := grammar.Parse(context, source, grammar.ParseOptions{})
	require.NoError(t, err)
	require.NoError(t, payload.Verify(module))
	return context, module, text.String()
}

// The generic form shows each op's body and indexing maps.
func TestTableAgreesWithMLIR(t *testing.T) {
	_, module, text := parseTable(t)
	want := testenv.Output(t, text, testenv.MLIROpt(t), "--mlir-print-op-generic", "--mlir-print-local-scope")
	got := grammar.Text(module, grammar.PrintOptions{Generic: true, LocalScope: true})
	require.Equal(t, strings.TrimSpace(want), strings.TrimSpace(got))
}

func TestConvolutionsAreRecognizedFromTheirMaps(t *testing.T) {
	context, module, _ := parseTable(t)
	count := 0
	for _, op := range module.Find(StructuredNames()...) {
		if s := (Structured{op}); s.IsNamedConvolution() {
			name, attrs := s.Nest().Recognize(context, s.Body())
			require.Equal(t, op.Name(), name)
			require.ElementsMatch(t, op.Attrs(), attrs, name)
			count++
		}
	}
	require.Equal(t, 47, count)
}

func TestLoopRoles(t *testing.T) {
	_, module, _ := parseTable(t)
	product, _ := Structured{module.Find("linalg.batch_mmt4d")[0]}.ContractionDims()
	require.Equal(t, ContractionDims{Batch: []int{0}, M: []int{1, 4}, N: []int{2, 5}, K: []int{3, 6}}, product)
	convolution, _ := Structured{module.Find("linalg.conv_2d_ngchw_gfchw")[0]}.ConvolutionDims()
	require.Equal(t, ConvolutionDims{
		Batch: []int{0}, Depth: []int{1}, OutputChannel: []int{2},
		OutputImage: []int{3, 4}, InputChannel: []int{5}, FilterLoop: []int{6, 7},
		Strides: []int64{2, 3}, Dilations: []int64{5, 6},
	}, convolution)
}
