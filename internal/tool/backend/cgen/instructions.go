package cgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/payload"
)

// C's vector extensions cannot say some things that one instruction does, and GCC misses others. Such an instruction is
// spelled as inline assembly, which both compilers take in every version and which needs no header. The preprocessor
// chooses it, so the code still compiles, and computes the same, for any processor.

// form is one way to spell a helper: a statement that sets r, and the preprocessor's condition for it.
type form struct{ condition, statement string }

// helper defines, once, an inline function of a, b and c, and returns a call. It takes the first form whose condition
// holds, and else the portable expression.
func (f *function) helper(name, result string, parameters, args []string, portable func() string, forms ...form) string {
	f.once(name, func() string {
		var list []string
		for i, parameter := range parameters {
			list = append(list, fmt.Sprintf("%s %c", parameter, 'a'+i))
		}
		body := "  r = " + portable() + ";\n"
		if len(forms) > 0 {
			choices := ""
			directive := "#if"
			for _, choice := range forms {
				choices += fmt.Sprintf("%s %s\n  %s;\n", directive, choice.condition, choice.statement)
				directive = "#elif"
			}
			body = choices + "#else\n" + body + "#endif\n"
		}
		return fmt.Sprintf("INLINE %[1]s %[2]s(%[3]s) {\n  %[1]s r;\n%[4]s  return r;\n}", result, name, strings.Join(list, ", "), body)
	})
	return name + "(" + strings.Join(args, ", ") + ")"
}

// The bytes of the registers of x86.
const (
	xmm = 16
	ymm = 32
	zmm = 64
)

// x86 is an instruction on registers of some bytes, if there are such. Up to ymm it needs an extension; zmm needs AVX-512.
// Its result is %0. The inputs name parameters, and one with a * may stay in memory.
func x86(bytes int, extension, text string, inputs ...string) []form {
	class := "x"
	switch bytes {
	case xmm, ymm:
	case zmm:
		class = "v"
		extension = "AVX512BW"
	default:
		return nil
	}
	var operands []string
	for _, input := range inputs {
		if name, inMemory := strings.CutPrefix(input, "*"); inMemory {
			operands = append(operands, fmt.Sprintf(`TT_OR_MEMORY(%q)(%s)`, class, name))
		} else {
			operands = append(operands, fmt.Sprintf(`%q(%s)`, class, input))
		}
	}
	return []form{{"defined __" + extension + "__", fmt.Sprintf(`__asm__(%q : "=%s"(r) : %s)`, text, class, strings.Join(operands, ", "))}}
}

// forGCC restricts forms to GCC. Clang finds their instructions by itself, and does better if it can see through them.
func forGCC(forms []form) []form {
	for i := range forms {
		forms[i].condition += " && !defined __clang__"
	}
	return forms
}

// floatSuffix ends the name of an x86 instruction on floats.
func floatSuffix(bits int) string {
	if bits == 64 {
		return "pd"
	}
	return "ps"
}

// roundings gives, for each way to round to a whole number, the mode of x86 and the instruction of Arm.
var roundings = [...]struct {
	name string
	mode int
	arm  string
}{{"roundeven", 8, "frintn"}, {"floor", 9, "frintm"}, {"ceil", 10, "frintp"}, {"trunc", 11, "frintz"}}

// unaryForms lists the instructions for a function of n floats.
func unaryForms(name string, bits, n int) (forms []form) {
	bytes := bits / 8 * n
	suffix := floatSuffix(bits)
	arm := ""
	if name == "sqrt" {
		arm = "fsqrt"
		forms = x86(bytes, "AVX", "vsqrt"+suffix+" %1, %0", "a")
		if bytes == xmm {
			forms = append(forms, x86(bytes, "SSE2", "sqrt"+suffix+" %1, %0", "a")...)
		}
	}
	for _, row := range roundings {
		if row.name != name {
			continue
		}
		arm = row.arm
		mnemonic := "vround"
		if bytes == zmm {
			mnemonic = "vrndscale"
		}
		forms = x86(bytes, "AVX", fmt.Sprintf("%s%s $%d, %%1, %%0", mnemonic, suffix, row.mode), "a")
	}
	if arm != "" && bytes == xmm {
		lanes := map[int]string{32: "4s", 64: "2d"}[bits]
		forms = append(forms, form{"defined __aarch64__", fmt.Sprintf(`__asm__("%s %%0.%s, %%1.%[2]s" : "=w"(r) : "w"(a))`, arm, lanes)})
	}
	return forms
}

// floatInstruction returns the expression for an operation that is one instruction on a register of floats, or "".
func (f *function) floatInstruction(o operation) string {
	bits := f.bits(o.from)
	forms := unaryForms(o.name, bits, o.n)
	if o.name == "fma" {
		forms = x86(bits/8*o.n, "FMA", "vfmadd231"+floatSuffix(bits)+" %2, %1, %0", "a", "b")
		for i := range forms {
			forms[i].statement = "r = c; " + strings.Replace(forms[i].statement, `"=`, `"+`, 1)
		}
	}
	if forms == nil {
		return ""
	}
	t := f.ctype(o.from, o.n)
	args := o.args
	o.args = []string{"a", "b", "c"}[:len(args)]
	portable := func() string { return f.expand(formula(o.name), o) }
	return f.helper(o.name+"_"+t, t, slices.Repeat([]string{t}, len(args)), args, portable, forms...)
}

// IsLaneByLane reports whether an op on vectors is spelled once for each lane.
func IsLaneByLane(op *payload.Op) bool {
	const someLanes = 4
	name := operationName(op.Name())
	return strings.HasPrefix(formula(name), "|") && op.Result(0).Type().IsVector() && unaryForms(name, 32, someLanes) == nil &&
		!slices.Contains([]string{"fma", "absf", "copysign"}, name)
}

// comparisonCodes gives the operand of vcmpps for the predicates that C needs several comparisons for.
var comparisonCodes = [...]struct {
	predicate string
	code      int
}{{"uno", 3}, {"uge", 5}, {"ugt", 6}, {"ord", 7}, {"ueq", 8}, {"ult", 9}, {"ule", 10}, {"one", 12}}

// compared returns the mask, as wide as the operands, of a comparison.
func (f *function) compared(o operation) string {
	text := comparison(o.predicate, o.from.IsFloat())
	bits := f.bits(o.from)
	for _, row := range comparisonCodes {
		if row.predicate == o.predicate && o.from.IsFloat() && o.n > 1 && bits/8*o.n < zmm {
			t := f.ctype(o.from, o.n)
			forms := forGCC(x86(bits/8*o.n, "AVX", fmt.Sprintf("vcmp%s $%d, %%2, %%1, %%0", floatSuffix(bits), row.code), "a", "*b"))
			args := o.args
			o.args = []string{"a", "b"}
			return f.helper(o.predicate+"_"+t, f.sized('i', bits, o.n), []string{t, t}, args, func() string { return f.expand(text, o) }, forms...)
		}
	}
	return f.expand(text, o)
}

// extremumHelper names the function `a > b ? a : b` for "max", or `a < b ? a : b` for "min", on vectors of floats.
func (f *function) extremumHelper(which string, elem *payload.Type, n int) string {
	relation := map[string]string{"max": ">", "min": "<"}[which]
	t := f.ctype(elem, n)
	forms := forGCC(x86(f.bits(elem)/8*n, "AVX", "v"+which+floatSuffix(f.bits(elem))+" %2, %1, %0", "a", "*b"))
	portable := func() string { return fmt.Sprintf("%s(a %s b, a, b)", f.selectHelper(elem, n), relation) }
	f.helper(which+"_"+t, t, []string{t, t}, nil, portable, forms...)
	return which + "_" + t
}

// selectHelper names the function that blends two vectors by a mask of their own width.
func (f *function) selectHelper(elem *payload.Type, n int) string {
	t := f.ctype(elem, n)
	ints := f.sized('i', f.bits(elem), n)
	var forms []form
	if bytes := f.bits(elem) / 8 * n; bytes < zmm && f.bits(elem) >= 32 {
		forms = forGCC(x86(bytes, "AVX", "vblendvps %1, %2, %3, %0", "a", "b", "c"))
	}
	portable := func() string { return fmt.Sprintf("(%[1]s)((a & (%[2]s)b) | (~a & (%[2]s)c))", t, ints) }
	f.helper("select_"+t, t, []string{ints, t, t}, nil, portable, forms...)
	return "select_" + t
}

// widened extends n integers, of the kind 'i' or 'u', to more bits. The result is signed.
func (f *function) widened(expr string, kind byte, from, to, n int) string {
	wide := f.sized('i', to, n)
	const leastBits = 32 // GCC keeps no smaller vector in a register.
	if n == 1 || from >= to || from*n < leastBits {
		return convert(expr, wide, n)
	}
	letters := map[int]string{8: "b", 16: "w", 32: "d", 64: "q"}
	mnemonic := map[byte]string{'i': "vpmovsx", 'u': "vpmovzx"}[kind] + letters[from] + letters[to]
	narrow := f.sized(kind, from, n)
	forms := forGCC(x86(to/8*n, "AVX2", mnemonic+" %1, %0", "*a"))
	return f.helper(narrow+"_to_"+wide, wide, []string{narrow}, []string{expr}, func() string { return convert("a", wide, n) }, forms...)
}

// addPairs is total + x[2i] * y[2i] + x[2i+1] * y[2i+1] for n lanes of i32, where x and y are i16. The sums wrap.
func (f *function) addPairs(total, x, y string, n int) string {
	t := f.sized('i', 32, n)
	words := f.sized('u', 32, n)
	shorts := f.sized('i', 16, 2*n)
	bytes := 4 * n
	var forms []form
	// For clang the sum is part of the assembly, since it would reorder the sums of an unrolled loop and run out of registers.
	add := func(condition, class, text string) {
		const statement = `%s products; r = a; __asm__("%s" : "+%s"(r), "=&%[3]s"(products) : "%[3]s"(b), "%[3]s"(c))`
		forms = append(forms, form{condition, fmt.Sprintf(statement, t, text, class)})
	}
	const (
		fused    = "vpdpwssd %3, %2, %0"
		separate = `vpmaddwd %3, %2, %1\n vpaddd %1, %0, %0`
	)
	switch bytes {
	case zmm:
		add("defined __AVX512VNNI__", "v", fused)
		add("defined __AVX512BW__", "v", separate)
	case xmm, ymm:
		add("defined __AVX512VNNI__ && defined __AVX512VL__", "v", fused)
		add("defined __AVXVNNI__", "x", "%{vex%} "+fused)
		add("defined __AVX2__ && defined __clang__", "x", separate)
		multiply := x86(bytes, "AVX2", "vpmaddwd %2, %1, %0", "b", "c")[0]
		multiply.statement += fmt.Sprintf("; r = (%s)((%s)r + (%[2]s)a)", t, words)
		forms = append(forms, multiply)
	}
	if bytes == xmm {
		add("defined __SSE2__", "x", `movdqa %2, %1\n pmaddwd %3, %1\n paddd %1, %0`)
	}
	portable := func() string {
		low := func(v string) string { return fmt.Sprintf("(%[1]s)((%[2]s)((%[1]s)%[3]s << 16) >> 16)", words, t, v) }
		high := func(v string) string { return fmt.Sprintf("(%s)((%s)%s >> 16)", words, t, v) }
		return fmt.Sprintf("(%s)((%s)a + %s * %s + %s * %s)", t, words, low("b"), low("c"), high("b"), high("c"))
	}
	return f.helper("add_pairs_"+t, t, []string{t, shorts, shorts}, []string{total, x, y}, portable, forms...)
}

// addQuads is total plus the four products x[4i + k] * y[4i + k] for n lanes of i32, where x is unsigned bytes and y signed ones.
func (f *function) addQuads(total, x, y string, n int) string {
	t := f.sized('i', 32, n)
	words := f.sized('u', 32, n)
	bytes := f.sized('i', 8, quadSteps*n)
	const statement = `r = a; __asm__("%svpdpbusd %%2, %%1, %%0" : "+%s"(r) : "%[2]s"(b), "%[2]s"(c))`
	forms := []form{{"defined __AVX512VNNI__ && defined __AVX512VL__", fmt.Sprintf(statement, "", "v")}}
	if 4*n < zmm {
		forms = append(forms, form{"defined __AVXVNNI__", fmt.Sprintf(statement, "%{vex%} ", "x")})
	}
	portable := func() string {
		sum := fmt.Sprintf("(%s)a", words)
		for shift := 0; shift < 32; shift += 8 {
			sum += fmt.Sprintf(" + ((%[1]s)b << %[3]d >> 24) * (%[1]s)((%[2]s)((%[1]s)c << %[3]d) >> 24)", words, t, shift)
		}
		return fmt.Sprintf("(%s)(%s)", t, sum)
	}
	return f.helper("add_quads_"+t, t, []string{t, bytes, bytes}, []string{total, x, y}, portable, forms...)
}
