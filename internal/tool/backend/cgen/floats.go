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

// extremumBody is the C for a maximum or minimum of the floats a and b, or "".
func extremumBody(name string) string {
	switch name {
	// The two orders of comparison differ only for zeros and NaNs, where their bits decide.
	case "maximumf":
		return "return FLOATS((BITS(SELECT(a > b, a, b)) & BITS(SELECT(b > a, b, a))) | MASK((a != a) | (b != b)));"
	case "minimumf":
		return "return FLOATS(BITS(SELECT(a < b, a, b)) | BITS(SELECT(b < a, b, a)));"
	case "maxnumf":
		return "return SELECT((a > b) | (b != b), a, b);"
	case "minnumf":
		return "return SELECT((a < b) | (b != b), a, b);"
	case "at_least":
		return "return SELECT(b > a, b, a);"
	case "at_most":
		return "return SELECT(b < a, b, a);"
	case "rectify":
		return "return SELECT(a <= b, b, a);"
	}
	return ""
}

// floatHelper returns the name of a C function for a float op of n lanes, or "" if the op needs none.
// In its text, $T is the float type and $I the integer type of the same shape. BITS and FLOATS go between the two,
// MASK makes a comparison 0 or -1, and SELECT chooses by a comparison.
func (f *function) floatHelper(name string, elem *payload.Type, n int) string {
	parameters := "$T a, $T b"
	body := extremumBody(name)
	if name == "absf" && n > 1 && f.bits(elem) == 32 {
		parameters = "$T a"
		body = "return FLOATS(BITS(a) & 0x7FFFFFFF);"
	}
	if body == "" {
		return ""
	}
	t := f.ctype(elem, n)
	ints := f.sized('i', f.bits(elem), n)
	return f.once(name+"_"+t, func() string {
		macros := strings.NewReplacer("SELECT(", "TT_PICK(", "BITS(", "TT_BITCAST($T, $I, ", "FLOATS(", "TT_BITCAST($I, $T, ", "MASK(",
			"-($I)(")
		if n > 1 {
			macros = strings.NewReplacer("SELECT(", f.selectHelper(elem, n)+"(", "BITS(", "($I)(", "FLOATS(", "($T)(", "MASK(", "($I)(")
		}
		text := fmt.Sprintf("INLINE $T %s_$T(%s) { %s }", name, parameters, macros.Replace(body))
		return strings.NewReplacer("$T", t, "$I", ints).Replace(text)
	})
}
