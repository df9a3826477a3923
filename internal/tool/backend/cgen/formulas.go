package cgen

import (
	"strings"
)

// formula gives the C for an op on scalars and vectors alike. $a, $b and $c are its operands, and
// $A and $B the first two as unsigned numbers. $W is their width. ?( ) turns a comparison into 0 or -1.
// A formula that starts with | is only for scalars, and is applied lane by lane. $f ends a libm name.
func formula(name string) string {
	switch name {
	case "addf":
		return "$a + $b"
	case "subf":
		return "$a - $b"
	case "mulf":
		return "$a * $b"
	case "divf":
		return "$a / $b"
	case "negf":
		return "-$a"
	case "fmuladd":
		return "$a * $b + $c"
	case "fma":
		return "|__builtin_fma$f($a, $b, $c)"
	case "addi", "add":
		return "$A + $B"
	case "subi", "sub":
		return "$A - $B"
	case "muli", "mul":
		return "$A * $B"
	case "divsi", "divs":
		return "$a / $b"
	case "divui", "divu":
		return "$A / $B"
	case "remsi", "rems":
		return "$a % $b"
	case "remui", "remu":
		return "$A % $B"
	case "andi", "and":
		return "$a & $b"
	case "ori", "or":
		return "$a | $b"
	case "xori", "xor":
		return "$a ^ $b"
	case "shli", "shl":
		return "$A << $B"
	case "shrsi", "shrs":
		return "$a >> $b"
	case "shrui", "shru":
		return "$A >> $B"
	case "maxsi", "maxs":
		return "$a ^ (($a ^ $b) & ?($a < $b))"
	case "minsi", "mins":
		return "$a ^ (($a ^ $b) & ?($a > $b))"
	case "maxui", "maxu":
		return "$a ^ (($a ^ $b) & ?($A < $B))"
	case "minui", "minu":
		return "$a ^ (($a ^ $b) & ?($A > $B))"
	case "absi":
		return "($a ^ ?($a < 0)) - ?($a < 0)"
	case "floordivsi", "floordivs":
		return "|tt_floordiv($a, $b)"
	case "ceildivsi", "ceildivs":
		return "|tt_ceildiv($a, $b)"
	case "ceildivui", "ceildivu":
		return "|$A ? ($A - 1) / $B + 1 : 0"
	case "ipowi":
		return "|tt_ipow($a, $b)"
	case "ctpop":
		return "|__builtin_popcountll($A)"
	case "ctlz":
		return "|$A ? __builtin_clzll($A) - 64 + $W : $W"
	case "cttz":
		return "|$A ? __builtin_ctzll($A) : $W"
	case "remf":
		return "|__builtin_fmod$f($a, $b)"
	case "fpowi":
		return "|tt_powi($a, $b)"
	case "round": // Adding the largest float below one half cannot carry a number that is below a half over it.
		return "|__builtin_trunc$f($a + __builtin_copysign$f(TT_BELOW_HALF($a), $a))"
	case "powf":
		return "|__builtin_pow$f($a, $b)"
	case "atan2", "copysign":
		return "|__builtin_" + name + "$f($a, $b)"
	case "rsqrt":
		return "|1 / __builtin_sqrt$f($a)"
	case "roundeven":
		return "|__builtin_rint$f($a)"
	case "absf":
		return "|__builtin_fabs$f($a)"
	case "clampf":
		return "|$a < $b ? $b : $a > $c ? $c : $a"
	case "isnan", "isinf", "isfinite", "isnormal":
		return "|__builtin_" + name + "($a) ? -1 : 0"
	case "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sqrt", "cbrt", "sin", "cos", "tan", "asin", "acos", "atan",
		"sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "erf", "erfc", "ceil", "floor", "trunc":
		return "|__builtin_" + name + "$f($a)"
	}
	return ""
}

// narrowFormula is for an op whose result is a float below 32 bits, and would be rounded twice on its way through f32; or is "".
func narrowFormula(name string, fromWidth int) string {
	const exactInF32 = 24
	switch {
	case name == "fma":
		return "|tt_odd_f32(tt_odd_sum((f64)$a * $b, $c))"
	case fromWidth <= exactInF32:
		return ""
	case name == "truncf" && fromWidth == 64:
		return "|tt_odd_f32($a)"
	case name == "sitofp":
		return "|tt_odd_f32(tt_odd_signed($a))"
	case name == "uitofp":
		return "|tt_odd_f32(tt_odd_unsigned($A))"
	}
	return ""
}

// operationName is the name by which compute knows an elementwise op, or "" if it does not.
func operationName(op string) string {
	if op == "vector.fma" { // As in LLVM, it is fused only where that is faster.
		return "fmuladd"
	}
	dialect, name, _ := strings.Cut(op, ".")
	if dialect != "arith" && dialect != "math" && dialect != "index" {
		return ""
	}
	isComparison := name == "cmpi" || name == "cmpf" || name == "cmp"
	if isComparison || name == "select" || conversionOf(name) != notConversion || formula(name) != "" || extremumBody(name) != "" {
		return name
	}
	return ""
}

// conversion says how an op changes the type of its operand.
type conversion int

const (
	notConversion conversion = iota
	byValue
	fromUnsigned
	toUnsigned
	byBits
)

func conversionOf(name string) conversion {
	switch name {
	case "extf", "truncf", "extsi", "trunci", "index_cast", "casts", "sitofp", "fptosi":
		return byValue
	case "extui", "index_castui", "castu", "uitofp":
		return fromUnsigned
	case "fptoui":
		return toUnsigned
	case "bitcast":
		return byBits
	}
	return notConversion
}

// comparison is the formula for a predicate. Most are a relation after a letter: o for ordered and s for signed, as C
// compares, and u for unordered floats or unsigned integers.
func comparison(predicate string, floats bool) string {
	const unordered = "(?($a != $a) | ?($b != $b))"
	switch predicate {
	case "eq", "ne":
		return "?($a " + relation(predicate) + " $b)"
	case "true":
		return "?($a == $a) | ?($a != $a)"
	case "false":
		return "?($a < $a)"
	case "uno":
		return unordered
	case "ord":
		return "~" + unordered
	case "one":
		return "?($a < $b) | ?($a > $b)"
	}
	operator := relation(predicate[1:])
	switch {
	case predicate[0] != 'u':
		return "?($a " + operator + " $b)"
	case floats:
		opposite := map[string]string{"==": "one", "!=": "oeq", "<": "oge", "<=": "ogt", ">": "ole", ">=": "olt"}[operator]
		return "~(" + comparison(opposite, floats) + ")"
	}
	return "?($A " + operator + " $B)"
}

func relation(name string) string {
	return map[string]string{"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}[name]
}
