package cgen

import (
	"fmt"
	"math"

	"github.com/tinytile/tinytile/payload"
)

// A float of fewer than 32 bits is its bits in memory, and an f32 in a variable. This file converts between the two.

func isNarrowFloat(elem *payload.Type) bool { return elem.IsFloat() && elem.Width() < 32 }

// asStored is the integer type that holds the bits of a narrow float, and any other type itself.
func asStored(elem *payload.Type) *payload.Type {
	if isNarrowFloat(elem) {
		return payload.IntType(elem.Width())
	}
	return elem
}

// The layout of an f32.
const (
	f32Fraction = 23
	f32Bias     = 127
	f32Infinity = 0x7F800000
	f32NaN      = 0x7FC00000
)

// format describes a narrow float. It is read off the bits of a few numbers.
type format struct {
	width, fraction, bias int
	// overflow is what a number that is too large becomes: infinity or, without one, a NaN.
	overflow, nan             uint64
	hasInfinity, hasMinusZero bool
}

func formatOf(elem *payload.Type) format {
	one := payload.Float(elem, 1).Bits
	binade := payload.Float(elem, 2).Bits - one
	infinity := payload.Float(elem, math.Inf(1))
	return format{
		width: elem.Width(), fraction: math.Ilogb(float64(binade)), bias: int(one / binade),
		overflow: infinity.Bits, nan: payload.Float(elem, math.NaN()).Bits,
		hasInfinity: math.IsInf(infinity.Value(), 1), hasMinusZero: payload.Float(elem, math.Copysign(0, -1)).Bits != 0,
	}
}

func powerOfTwo(exponent int) string { return fmt.Sprintf("0x1p%df", exponent) }

func (t format) smallestNormal() string { return powerOfTwo(1 - t.bias) }

// decoder is the C that turns the bits a, in a 32-bit integer, into a float. A normal number's bits only move and get
// another bias. A subnormal one is a multiple of the least.
func (t format) decoder() string {
	sign := 1 << (t.width - 1)
	moved := fmt.Sprintf("(m << %d)", f32Fraction-t.fraction)
	special := fmt.Sprintf("CHOOSE(m >= %d, %s | %#x, size)", t.overflow, moved, f32Infinity)
	if !t.hasInfinity && t.hasMinusZero {
		special = fmt.Sprintf("CHOOSE(m == %d, ($I){0} + %#x, size)", t.nan, f32NaN)
	} else if !t.hasInfinity {
		special = fmt.Sprintf("CHOOSE(a == %d, ($I){0} + %#x, size)", t.nan, f32NaN)
	}
	return fmt.Sprintf("$I m = a & %d, size = CHOOSE(m < %d, BITS(VALUE(m) * %s), %s + %#x); return FLOATS(%s | (($I)(($U)(a ^ m) << %d)));",
		sign-1, 1<<t.fraction, powerOfTwo(1-t.bias-t.fraction), moved, (f32Bias-t.bias)<<f32Fraction, special, 32-t.width)
}

// encoder is the C that rounds the float a to nearest, and gives its bits in a 32-bit integer. A normal number is rounded
// as an integer, where a carry moves into the exponent as it should. For a subnormal one, adding a large power of two
// makes the processor round at the right place.
func (t format) encoder() string {
	dropped := f32Fraction - t.fraction
	magic := dropped + 1 - t.bias
	sign := fmt.Sprintf("(BITS(a) >> %d & %d)", 32-t.width, 1<<(t.width-1))
	if !t.hasMinusZero {
		sign = "(" + sign + " & MASK(size != 0))"
	}
	return fmt.Sprintf("$I m = BITS(a) & 0x7FFFFFFF, normal = (m - %#x + (m >> %d & 1)) >> %[2]d; "+
		"$I size = CHOOSE(FLOATS(m) < %s, BITS(FLOATS(m) + %s) - %#x, normal); "+
		"size = CHOOSE(size > %d, ($I){0} + %[6]d, size); return CHOOSE(a != a, ($I){0} + %d, size | %s);",
		(f32Bias-t.bias)<<f32Fraction-(1<<(dropped-1)-1), dropped, t.smallestNormal(), powerOfTwo(magic), (f32Bias+magic)<<f32Fraction,
		t.overflow, t.nan, sign)
}

// bf16 has the exponent of an f32, so it needs no cases.
const (
	bf16Decoder = "return FLOATS(($I)(($U)a << 16));"
	bf16Encoder = "$U m = ($U)BITS(a); return CHOOSE(a != a, ($I){0} + 0x7FC0, ($I)((m + 0x7FFF + (m >> 16 & 1)) >> 16));"
)

// coder names the function that decodes or encodes n narrow floats, whose bits are in 32-bit lanes.
func (f *function) coder(verb string, elem *payload.Type, n int) string {
	name := fmt.Sprintf("%s_%vx%d", verb, elem, n)
	return f.once(name, func() string {
		signature := "INLINE $T " + name + "($I a)"
		body := formatOf(elem).decoder()
		switch {
		case verb == "encode" && elem == payload.BF16:
			body = bf16Encoder
		case verb == "encode":
			body = formatOf(elem).encoder()
		case elem == payload.BF16:
			body = bf16Decoder
		}
		if verb == "encode" {
			signature = "INLINE $I " + name + "($T a)"
		}
		return f.floatText(signature+" { "+body+" }", payload.F32, n)
	})
}

// declareScalarCoders gives an 8-bit float the functions that the runtime has for f16 and bf16.
func (f *function) declareScalarCoders(elem *payload.Type) {
	f.once(fmt.Sprint("tt_from_", elem), func() string {
		const text = "INLINE f32 tt_from_%[1]v(u8 bits) { return %[2]s(bits); }\nINLINE u8 tt_to_%[1]v(f32 x) { return %[3]s(x); }"
		return fmt.Sprintf(text, elem, f.coder("decode", elem, 1), f.coder("encode", elem, 1))
	})
}

// f16Forms has F16C's instruction for n lanes. Clang takes no vector of less than a register as an operand.
func f16Forms(n int, text, input string) []form {
	if 2*n < xmm {
		return nil
	}
	return x86(4*n, "F16C", text, input)
}

// decoded turns n lanes as they are stored into what a variable holds.
func (f *function) decoded(expr string, elem *payload.Type, n int) string {
	if n == 1 || !isNarrowFloat(elem) {
		return fromStorage(elem, expr)
	}
	var forms []form
	if elem == payload.F16 {
		forms = f16Forms(n, "vcvtph2ps %1, %0", "*a")
	}
	portable := func() string {
		bits := fmt.Sprintf("(%s)a", f.sized('u', elem.Width(), n))
		return fmt.Sprintf("%s(%s)", f.coder("decode", elem, n), f.widened(bits, 'u', elem.Width(), 32, n))
	}
	name := fmt.Sprintf("from_%vx%d", elem, n)
	return f.helper(name, f.ctype(elem, n), []string{f.ctype(asStored(elem), n)}, []string{expr}, portable, forms...)
}

// encoded is the inverse of decoded. It rounds.
func (f *function) encoded(expr string, elem *payload.Type, n int) string {
	if n == 1 || !isNarrowFloat(elem) {
		return toStorage(elem, expr)
	}
	var forms []form
	if elem == payload.F16 {
		forms = f16Forms(n, "vcvtps2ph $0, %1, %0", "a")
	}
	stored := f.ctype(asStored(elem), n)
	portable := func() string { return convert(f.coder("encode", elem, n)+"(a)", stored, n) }
	return f.helper(fmt.Sprintf("to_%vx%d", elem, n), stored, []string{f.ctype(elem, n)}, []string{expr}, portable, forms...)
}

// rounded rounds n floats to a narrow type.
func (f *function) rounded(expr string, elem *payload.Type, n int) string {
	f.storage(elem)
	if n == 1 || elem == payload.F16 {
		return f.decoded(f.encoded(expr, elem, n), elem, n)
	}
	return fmt.Sprintf("%s(%s(%s))", f.coder("decode", elem, n), f.coder("encode", elem, n), expr)
}
