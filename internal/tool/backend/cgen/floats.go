package cgen

import (
	"fmt"
	"math"
	"strings"

	"github.com/tinytile/tinytile/payload"
)

// clampName names a cheaper form of a maximum or minimum with a constant, which cannot be NaN; or is "".
func clampName(op *payload.Op) string {
	if !op.Is("arith.maximumf", "arith.minimumf") {
		return ""
	}
	constant := op.Operand(1).Constant()
	if dense, ok := constant.(payload.DenseAttr); ok && dense.IsSplat() {
		constant = dense.At(0)
	}
	switch bound, ok := constant.(payload.FloatAttr); {
	case !ok || math.IsNaN(bound.Value()) || bound.Value() == 0 && math.Signbit(bound.Value()):
		return ""
	case op.Is("arith.minimumf"):
		return "at_most"
	case bound.Value() == 0: // -0 must become +0.
		return "rectify"
	}
	return "at_least"
}

// floatHelper returns the name of a C function for a float op of n lanes, or "" if the op needs none.
// In its text, $T is the float type, $I the integer type of the same shape, and SELECT is on a comparison.
func (f *function) floatHelper(name string, elem *payload.Type, n int) string {
	parameters := "$T a, $T b"
	body := ""
	isF32Vector := elem.IsFloat() && f.bits(elem) == 32 && n > 1
	// The two orders of comparison differ only for zeros and NaNs, where their bits decide.
	const greater, less = "BITS(SELECT(a > b, a, b)) & BITS(SELECT(b > a, b, a))", "BITS(SELECT(a < b, a, b)) | BITS(SELECT(b < a, b, a))"
	switch {
	case name == "maximumf":
		body = "return FLOATS((" + greater + ") | MASK((a != a) | (b != b)));"
	case name == "minimumf":
		body = "return FLOATS(" + less + ");"
	case name == "at_least":
		body = "return SELECT(b > a, b, a);"
	case name == "at_most":
		body = "return SELECT(b < a, b, a);"
	case name == "rectify":
		body = "return SELECT(a <= b, b, a);"
	case name == "maxnumf":
		body = "return SELECT((a > b) | (b != b), a, b);"
	case name == "minnumf":
		body = "return SELECT((a < b) | (b != b), a, b);"
	case name == "absf" && isF32Vector:
		parameters = "$T a"
		body = "return ($T)(($I)a & 0x7FFFFFFF);"
	case name == "exp" && isF32Vector:
		parameters = "$T x"
		body = expBody
	case name == "tanh" && isF32Vector:
		parameters, body = "$T x", strings.ReplaceAll(tanhBody, "EXP", f.floatHelper("exp", elem, n))
	default:
		return ""
	}
	t := f.ctype(elem, n)
	ints := f.sized('i', f.bits(elem), n)
	return f.once(name+"_"+t, func() string {
		macros := []string{"SELECT(", "TT_PICK(", "BITS(", "TT_BITCAST($T, $I, ", "FLOATS(", "TT_BITCAST($I, $T, ", "MASK(", "-($I)("}
		if n > 1 {
			f.choose(elem, n, "", "", "")
			macros = []string{"SELECT(", "select_$T(", "BITS(", "($I)(", "FLOATS(", "($T)(", "MASK(", "($I)(", "SPLAT(", f.splat(elem, n, "")[:len("splat_"+t)+1]}
		}
		text := fmt.Sprintf("INLINE $T %s_$T(%s) { %s }", name, parameters, strings.NewReplacer(macros...).Replace(body))
		return strings.NewReplacer("$T", t, "$I", ints).Replace(text)
	})
}

// exp(x) = 2^n * exp(r), with |r| <= ln(2)/2. Adding 1.5 * 2^23 + 254 rounds n into the low bits, with two
// exponent biases. The scale is applied in two halves, so that results overflow and become subnormal where
// they should. The polynomials here and in tanh are minimax fits of the relative error; this one is evaluated
// in pairs, since its latency bounds the speed.
const expBody = `
  x = SELECT(SPLAT(-104.0f) > x, SPLAT(-104.0f), x);
  x = SELECT(SPLAT(89.0f) < x, SPLAT(89.0f), x);
  $T shifted = x * 1.44269504f + 12583166.0f, n = shifted - 12583166.0f;
  $T r = x - n * 0.693145752f - n * 1.42860677e-6f, s = r * r;
  $T p = ((0.00138145999f * s + (0.00836871541f * r + 0.0416683879f)) * s + (0.166665206f * r + 0.499999934f)) * s + r;
  $I half = BITS(shifted) << 22 & -0x800000;
  return (p * FLOATS(half) + FLOATS(half)) * FLOATS((BITS(shifted) << 23) - half);
`

const tanhBody = `
  $T size = FLOATS(BITS(x) & 0x7FFFFFFF), s = x * x;
  $T near = ((((-0.00571658368f * s + 0.0206501925f) * s - 0.0537433831f) * s + 0.1333149f) * s - 0.333332839f) * s * size + size;
  $T far = 1.0f - 2.0f / (EXP(size + size) + 1.0f);
  return FLOATS(BITS(SELECT(size < 0.625f, near, far)) | (BITS(x) ^ BITS(size)));
`
