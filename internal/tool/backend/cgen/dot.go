package cgen

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// isDot reports whether a reduction adds two products of 16 bits into each lane of 32, as a dot-product instruction does.
func (r reducer) isDot(pieces [][]int) bool {
	isWide := func(of factor) bool { return of.elem != payload.I16 }
	return r.combine == "arith.addi" && r.elem == payload.I32 && r.mask == nil && slices.Equal(r.stepShape, []int64{2}) &&
		len(r.factors) == 2 && !slices.ContainsFunc(r.factors, isWide) && len(pieces[len(pieces)-1]) > 1
}

// dot computes one piece of a reduction that isDot.
func (r reducer) dot(piece []int) string {
	n := len(piece)
	products := fmt.Sprintf("%s(%s, %s)", r.dotHelper(n), r.pairs(r.factors[0], piece), r.pairs(r.factors[1], piece))
	return r.combined(n, r.start(piece), r.let(r.ctype(r.elem, n), products))
}

// pairs has, in each lane of 32 bits, the two elements of a factor that go into that lane of the result.
func (r reducer) pairs(of factor, piece []int) string {
	n := len(piece)
	lanes := r.lanesAt(of, piece, []int{0, 1})
	if slices.Equal(lanes[2:], lanes[:len(lanes)-2]) {
		return r.splat(r.elem, n, fmt.Sprintf("TT_BITCAST(%s, i32, %s)", r.ctype(of.elem, 2), r.let(r.ctype(of.elem, 2), r.fetch(lanes[:2]))))
	}
	return fmt.Sprintf("(%s)%s", r.ctype(r.elem, n), r.let(r.ctype(of.elem, len(lanes)), r.fetch(lanes)))
}

// dotInstructions has, by the lanes of the result, when x86 has the instruction, and how it is called.
var dotInstructions = []struct {
	lanes           int
	condition, call string
}{
	{4, "defined(__SSE2__)", "__builtin_ia32_pmaddwd128(x, y)"},
	{8, "defined(__AVX2__)", "__builtin_ia32_pmaddwd256(x, y)"},
	{16, "defined(__AVX512BW__) && defined(__clang__)", "__builtin_ia32_pmaddwd512(x, y)"},
	{16, "defined(__AVX512BW__) && !defined(__clang__)", "__builtin_ia32_pmaddwd512_mask(x, y, a, -1)"},
}

func (f *function) dotHelper(n int) string {
	t := f.ctype(payload.I32, n)
	unsigned := f.unsigned(payload.I32, n)
	halves := f.ctype(payload.I16, 2*n)
	return f.once("dot_"+t, func() string {
		text := fmt.Sprintf("INLINE %[1]s dot_%[1]s(%[1]s a, %[1]s b) {\n", t)
		for _, instruction := range dotInstructions {
			if instruction.lanes == n {
				text += fmt.Sprintf("#if %s\n  %[2]s x = (%[2]s)a, y = (%[2]s)b;\n  return (%s)%s;\n#endif\n",
					instruction.condition, halves, t, instruction.call)
			}
		}
		low := func(v string) string { return fmt.Sprintf("((%s)((%s)%s << 16) >> 16)", t, unsigned, v) }
		return text + fmt.Sprintf("  return (%[1]s)((%[2]s)(%[3]s * %[4]s) + (%[2]s)((a >> 16) * (b >> 16)));\n}", t, unsigned, low("a"), low("b"))
	})
}
