package frontend

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tinytile/tinytile/internal/support/testenv"
)

const toCBLAS = `
transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
  %products = transform.structured.match ops{["linalg.contract", "linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
  %calls = transform.tinytile.to_cblas %products : (!transform.any_op) -> !transform.any_op
  transform.yield
}`

// productOfViews multiplies views at offsets into three matrices. Each operand is named by its loops, such as
// "km"; in capitals, it is stored by columns. A vector is part of a column.
func productOfViews(elem string, operands ...string) string {
	sizes := map[byte]int{'m': 3, 'n': 5, 'k': 7}
	whole := "memref<9x11x" + elem + ">"
	var views, types, maps []string
	loops := "m, n, k"
	if len(operands[2]) == 1 {
		loops = "m, k"
	}
	for i, operand := range operands {
		own := strings.ToLower(operand)
		source := fmt.Sprintf("%%arg%d", i)
		t := whole
		size := fmt.Sprintf("%d, 1", sizes[own[0]])
		view := fmt.Sprintf("memref<%dx%s, strided<[11], offset: 13>>", sizes[own[0]], elem)
		if len(own) == 2 {
			size = fmt.Sprintf("%d, %d", sizes[own[0]], sizes[own[1]])
			view = fmt.Sprintf("memref<%dx%dx%s, strided<[11, 1], offset: 13>>", sizes[own[0]], sizes[own[1]], elem)
		}
		if own != operand {
			source = fmt.Sprintf("%%t%d", i)
			t = "memref<11x9x" + elem + ", strided<[1, 11]>>"
			views = append(views, fmt.Sprintf("%s = memref.transpose %%arg%d (i, j) -> (j, i) : %s to %s", source, i, whole, t))
			view = strings.Replace(view, "[11, 1], offset: 13", "[1, 11], offset: 23", 1)
		}
		views = append(views, fmt.Sprintf("%%v%d = memref.subview %s[1, 2] [%s] [1, 1] : %s to %s", i, source, size, t, view))
		types = append(types, view)
		maps = append(maps, fmt.Sprintf("affine_map<(%s) -> (%s)>", loops, strings.Join(strings.Split(own, ""), ", ")))
	}
	return fmt.Sprintf(`module attributes {transform.with_named_sequence} {
func.func @f(%%arg0: %[1]s, %%arg1: %[1]s, %%arg2: %[1]s) {
  %s
  linalg.contract indexing_maps = [%s] ins(%%v0, %%v1 : %s, %s) outs(%%v2 : %s)
  return
}%s}`, whole, strings.Join(views, "\n  "), strings.Join(maps, ", "), types[0], types[1], types[2], toCBLAS)
}

func TestLibraryCallsComputeTheProduct(t *testing.T) {
	requireOpenBLAS(t)
	for form, routine := range map[string]string{
		"f32 mk kn mn": "sgemm_nn", "f32 km kn mn": "sgemm_tn", "f32 mk nk mn": "sgemm_nt", "f64 km nk mn": "dgemm_tt",
		"f32 mk kn nm": "sgemm_tt", "f32 kn mk mn": "sgemm_nn", "f32 MK kn mn": "sgemm_tn", "f32 MK KN MN": "sgemm_nn",
		"f32 mk k m": "sgemv_n", "f32 k km m": "sgemv_t", "f64 MK k m": "dgemv_t",
	} {
		t.Run(form, func(t *testing.T) {
			t.Parallel()
			words := strings.Fields(form)
			folder := t.TempDir()
			module := productOfViews(words[0], words[1:]...)
			assert.Contains(t, tool(t, module, "-"), "call @tinytile_"+routine+"(")
			run := func(name string, flags ...string) string {
				for _, output := range []string{".a", ".b", ".c"} {
					flags = append(flags, "--output", filepath.Join(folder, name+output+".npy"))
				}
				tool(t, module, append([]string{"run", "-"}, flags...)...)
				return flags[len(flags)-1]
			}
			requireClose(t, run("want", "--no-schedule", "--engine=eval"), run("got", "--link=openblas"), form)
		})
	}
}

func TestLibraryCallSurvivesTheLoweringToLLVM(t *testing.T) {
	requireOpenBLAS(t)
	called := tool(t, `module attributes {transform.with_named_sequence} {
memref.global constant @a : memref<2x2xf32> = dense<[[1.0, 2.0], [3.0, 4.0]]>
memref.global @c : memref<2x2xf32> = dense<100.0>
func.func @main() {
  %a = memref.get_global @a : memref<2x2xf32>
  %c = memref.get_global @c : memref<2x2xf32>
  linalg.matmul ins(%a, %a : memref<2x2xf32>, memref<2x2xf32>) outs(%c : memref<2x2xf32>)
  %0 = arith.constant 0 : index
  %none = arith.constant 0.0 : f32
  %all = vector.transfer_read %c[%0, %0], %none : memref<2x2xf32>, vector<2x2xf32>
  vector.print %all : vector<2x2xf32>
  return
}`+toCBLAS+"}", "-")
	library := strings.TrimSpace(testenv.Output(t, "", testenv.CC(t), "-print-file-name=libopenblas.so"))
	lowered := tool(t, called, "-", "--schedule=lower_to_llvm", "--mlir-opt", testenv.MLIROpt(t))
	assert.Equal(t, []float64{107, 110, 115, 122}, runnerPrints(t, lowered, library))
}
