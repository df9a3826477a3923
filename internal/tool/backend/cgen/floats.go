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

// extremumOf recognizes a select of the greater or the lesser of two floats. It returns the name of that operation,
// whose operands are the select's choices in reverse; or "".
func extremumOf(op *payload.Op) string {
	if !op.Is("arith.select") {
		return ""
	}
	test := op.Operand(0).DefinedBy("arith.cmpf")
	if test == nil || test.Operand(0) != op.Operand(1) || test.Operand(1) != op.Operand(2) {
		return ""
	}
	return map[string]string{"ogt": "at_least", "olt": "at_most"}[test.Text("predicate")]
}

// extremumBody is the C for a maximum or minimum of the floats a and b, or "".
func extremumBody(name string) string {
	switch name {
	// The two orders of comparison differ only for zeros and NaNs, where their bits decide.
	case "maximumf":
		return "return FLOATS((BITS(MAX(a, b)) & BITS(MAX(b, a))) | MASK((a != a) | (b != b)));"
	case "minimumf":
		return "return FLOATS(BITS(MIN(a, b)) | BITS(MIN(b, a)));"
	case "maxnumf":
		return "return SELECT((a > b) | (b != b), a, b);"
	case "minnumf":
		return "return SELECT((a < b) | (b != b), a, b);"
	case "at_least":
		return "return MAX(b, a);"
	case "at_most":
		return "return MIN(b, a);"
	case "rectify": // b is +0, which has no bits.
		return "return FLOATS(BITS(a) & ~MASK(a <= b));"
	}
	return ""
}

// floatHelper returns the name of a C function for a float op of n lanes, or "" if the op needs none.
func (f *function) floatHelper(name string, elem *payload.Type, n int) string {
	const signBit = "BITS(-($T){0})"
	parameters := "$T a, $T b"
	body := extremumBody(name)
	switch {
	case name == "absf" && n > 1:
		parameters = "$T a"
		body = "return FLOATS(BITS(a) & ~" + signBit + ");"
	case name == "copysign" && n > 1:
		body = "return FLOATS(BITS(a) ^ ((BITS(a) ^ BITS(b)) & " + signBit + "));"
	case body == "":
		return ""
	}
	name += "_" + f.ctype(elem, n)
	return f.once(name, func() string {
		return f.floatText(fmt.Sprintf("INLINE $T %s(%s) { %s }", name, parameters, body), elem, n)
	})
}

// floatText fills in C that is written for any number of floats. $T is their type, and $I and $U are the integer types of
// the same shape. BITS and FLOATS go between them, and VALUE converts integers. MASK makes a comparison 0 or -1, and by
// one SELECT chooses floats and CHOOSE integers. MAX and MIN give their second operand unless the first is beyond it.
func (f *function) floatText(text string, elem *payload.Type, n int) string {
	macros := []string{
		"SELECT(", "TT_PICK(", "CHOOSE(", "TT_PICK(", "MAX(", "TT_MAX(", "MIN(", "TT_MIN(", "VALUE(", "($T)(",
		"BITS(", "TT_BITCAST($T, $I, ", "FLOATS(", "TT_BITCAST($I, $T, ", "MASK(", "-($I)(",
	}
	if n > 1 {
		macros = []string{"BITS(", "($I)(", "FLOATS(", "($T)(", "MASK(", "($I)(", "VALUE(", "TT_CONVERT($T, "}
		for _, helper := range []struct {
			macro string
			call  func() string
		}{
			{"SELECT(", func() string { return f.selectHelper(elem, n) + "(" }},
			{"CHOOSE(", func() string { return f.selectHelper(payload.IntType(f.bits(elem)), n) + "(" }},
			{"MAX(", func() string { return f.extremumHelper("max", elem, n) + "(" }},
			{"MIN(", func() string { return f.extremumHelper("min", elem, n) + "(" }},
		} {
			if strings.Contains(text, helper.macro) {
				macros = append(macros, helper.macro, helper.call())
			}
		}
	}
	types := strings.NewReplacer("$T", f.ctype(elem, n), "$I", f.sized('i', f.bits(elem), n), "$U", f.unsigned(elem, n))
	return types.Replace(strings.NewReplacer(macros...).Replace(text))
}
