// Package math is the dialect of elementary functions.
package math

import (
	"math"
	"math/bits"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// domain says which constants a function is folded for.
type domain func(x float64) bool

func never(float64) bool         { return false }
func notNegative(x float64) bool { return !math.Signbit(x) }

var unaryTable = []struct {
	name, doc string
	compute   func(float64) float64
	folds     domain // Nil means always.
	// exact says that the result is the same in every precision, so that it folds for any float type.
	exact bool
}{
	{"math.absf", "Gives the magnitude of a float.", math.Abs, nil, true},
	{"math.ceil", "Rounds up to a whole number.", math.Ceil, nil, true},
	{"math.floor", "Rounds down to a whole number.", math.Floor, nil, true},
	{"math.round", "Rounds to a whole number, halves away from zero.", math.Round, nil, false},
	{"math.roundeven", "Rounds to a whole number, halves to even.", math.RoundToEven, nil, false},
	{"math.trunc", "Rounds toward zero to a whole number.", math.Trunc, nil, false},
	{"math.sqrt", "Gives the square root.", math.Sqrt, notNegative, false},
	{"math.rsqrt", "Gives 1 over the square root.", func(x float64) float64 { return 1 / math.Sqrt(x) }, never, false},
	{"math.cbrt", "Gives the cube root.", math.Cbrt, never, false},
	{"math.exp", "Raises e to a power.", exp, nil, false},
	{"math.exp2", "Raises 2 to a power.", math.Exp2, nil, false},
	{"math.expm1", "Gives exp(x) - 1.", math.Expm1, nil, false},
	{"math.log", "Gives the natural logarithm.", log, notNegative, false},
	{"math.log2", "Gives the logarithm to base 2.", log2, notNegative, false},
	{"math.log10", "Gives the logarithm to base 10.", log10, notNegative, false},
	{"math.log1p", "Gives log(1 + x).", math.Log1p, func(x float64) bool { return x >= -1 }, false},
	{"math.sin", "Gives the sine.", math.Sin, nil, false},
	{"math.cos", "Gives the cosine.", math.Cos, nil, false},
	{"math.tan", "Gives the tangent.", math.Tan, nil, false},
	{"math.asin", "Gives the arcsine.", math.Asin, nil, false},
	{"math.acos", "Gives the arccosine.", math.Acos, nil, false},
	{"math.atan", "Gives the arctangent.", math.Atan, nil, false},
	{"math.sinh", "Gives the hyperbolic sine.", sinh, nil, false},
	{"math.cosh", "Gives the hyperbolic cosine.", cosh, nil, false},
	{"math.tanh", "Gives the hyperbolic tangent.", math.Tanh, nil, false},
	{"math.asinh", "Gives the inverse hyperbolic sine.", math.Asinh, nil, false},
	{"math.acosh", "Gives the inverse hyperbolic cosine.", math.Acosh, nil, false},
	{"math.atanh", "Gives the inverse hyperbolic tangent.", math.Atanh, nil, false},
	{"math.erf", "Gives the error function.", math.Erf, nil, false},
	{"math.erfc", "Gives 1 - erf(x).", math.Erfc, nil, false},
}

// Ops lists the dialect's ops.
func Ops() []*payload.OpDef {
	var defs []*payload.OpDef
	for _, row := range unaryTable {
		def := arith.FloatOp(row.name, row.doc, func(x, _, _ float64) float64 { return row.compute(x) }, "operand")
		if !row.exact {
			def.Fold = foldWithin(row.folds)
		}
		defs = append(defs, def)
	}
	defs = append(defs, otherFloatOps()...)
	return append(append(defs, classifiers()...), integerOps()...)
}

// foldWithin folds an op on f32 or f64 whose first operand lies in a domain.
func foldWithin(allowed domain) func(*payload.Op, []payload.Attr) []payload.Folded {
	return func(op *payload.Op, consts []payload.Attr) []payload.Folded {
		if elem := op.Result(0).Type().Elem(); elem != payload.F32 && elem != payload.F64 || !within(consts[0], allowed) {
			return nil
		}
		return arith.FoldLanes(op, consts)
	}
}

func within(attr payload.Attr, allowed domain) bool {
	if dense, ok := attr.(payload.DenseAttr); ok && !dense.IsSplat() {
		for i := range dense.Len() {
			if !within(dense.At(i), allowed) {
				return false
			}
		}
	}
	x, ok := arith.Scalar(attr).(payload.FloatAttr)
	return !ok || allowed == nil || allowed(x.Value())
}

func otherFloatOps() []*payload.OpDef {
	atan2 := arith.FloatOp("math.atan2", "Gives the angle of the point (rhs, lhs).",
		func(y, x, _ float64) float64 { return math.Atan2(y, x) }, "lhs", "rhs")
	powf := arith.FloatOp("math.powf", "Raises a float to a power.", func(x, y, _ float64) float64 { return pow(x, y) }, "lhs", "rhs")
	atan2.Fold = foldWithin(nil)
	powf.Fold = foldWithin(nil)
	copysign := arith.FloatOp("math.copysign", "Gives lhs with the sign of rhs.",
		func(x, y, _ float64) float64 { return math.Copysign(x, y) }, "lhs", "rhs")

	fma := arith.FloatOp("math.fma", "Gives a * b + c, rounded once.", nil, "a", "b", "c")
	fma.Impls = []any{&arith.Lanewise{Kernel: fusedMultiplyAdd}, &trait.Accumulates{Operand: 2, Like: "arith.addf"}}
	clamp := arith.FloatOp("math.clampf", "Limits a float to a range.", func(x, low, high float64) float64 {
		return max(min(x, high), low)
	}, "value", "min", "max")
	clamp.Format = "$value `to` ` ` `[` $min `,` $max `]`" + arith.FastMathFormat + "attr-dict `:` type($result)"

	sincos := arith.FloatOp("math.sincos", "Gives the sine and the cosine.", nil, "operand")
	sincos.Operands[0].SameAs = ""
	sincos.Format = "$operand" + arith.FastMathFormat + "attr-dict `:` type($operand)"
	sincos.Results = []payload.Slot{{Name: "sin", SameAs: "operand", Hint: "sin"}, {Name: "cos", SameAs: "operand", Hint: "cos"}}
	sincos.Impls = []any{&arith.Lanewise{Kernel: func(op *payload.Op, result int) arith.Kernel {
		compute := [...]func(float64) float64{math.Sin, math.Cos}[result]
		return arith.FloatFunc(func(x, _, _ float64) float64 { return compute(x) }).Lanewise().Kernel(op, result)
	}}}

	powi := arith.FloatOp("math.fpowi", "Raises a float to an integer power.", nil, "lhs", "rhs")
	powi.Operands[1] = payload.Slot{Name: "rhs", Type: arith.IntLike}
	powi.Format = "$lhs `,` $rhs" + arith.FastMathFormat + "attr-dict `:` type($lhs) `,` type($rhs)"
	powi.Impls = []any{&arith.Lanewise{Kernel: func(op *payload.Op, _ int) arith.Kernel {
		t := op.Result(0).Type().Elem()
		return func(x, n, _ arith.Word) (arith.Word, bool) {
			return arith.Round(t, integerPower(x.Float(), int64(n))), true
		}
	}}}
	fma.Fold = nil
	clamp.Fold = nil
	sincos.Fold = nil
	powi.Fold = nil
	return []*payload.OpDef{atan2, powf, copysign, fma, clamp, sincos, powi}
}

func fusedMultiplyAdd(op *payload.Op, _ int) arith.Kernel {
	t := op.Result(0).Type().Elem()
	return func(a, b, c arith.Word) (arith.Word, bool) {
		return arith.FMA(t, a.Float(), b.Float(), c.Float()), true
	}
}

// integerPower takes the sign from the integer, since a float cannot tell whether a large one is odd.
func integerPower(base float64, power int64) float64 {
	size := math.Pow(math.Abs(base), float64(power))
	if power&1 != 0 {
		return math.Copysign(size, base)
	}
	return size
}

func classifiers() []*payload.OpDef {
	define := func(name, doc string, test func(x float64, t *payload.Type) bool) *payload.OpDef {
		return &payload.OpDef{
			Name: name, Doc: doc, Attrs: arith.FastMathSlots,
			Operands: []payload.Slot{{Name: "operand", Type: arith.FloatLike}},
			Results:  []payload.Slot{{Name: "result", SameAs: "operand", Derive: arith.BoolsLike}},
			Format:   "$operand attr-dict `:` type($operand)",
			Traits:   payload.Elementwise, Effects: payload.Pure, Fold: arith.FoldLanes,
			Impls: []any{&arith.Lanewise{Kernel: func(op *payload.Op, _ int) arith.Kernel {
				t := op.Operand(0).Type().Elem()
				return func(x, _, _ arith.Word) (arith.Word, bool) { return arith.BoolWord(test(x.Float(), t)), true }
			}}},
		}
	}
	isFinite := func(x float64, _ *payload.Type) bool { return !math.IsInf(x, 0) && !math.IsNaN(x) }
	return []*payload.OpDef{
		define("math.isfinite", "Tests that a float is neither infinite nor NaN.", isFinite),
		define("math.isinf", "Tests whether a float is infinite.", func(x float64, _ *payload.Type) bool { return math.IsInf(x, 0) }),
		define("math.isnan", "Tests whether a float is NaN.", func(x float64, _ *payload.Type) bool { return math.IsNaN(x) }),
		define("math.isnormal", "Tests that a float is finite, and neither zero nor subnormal.", func(x float64, t *payload.Type) bool {
			// From 1 to 2 the bits grow by one step of the exponent, which alone spells the least normal number.
			least := payload.FloatAttr{Type: t, Bits: payload.Float(t, 2).Bits - payload.Float(t, 1).Bits}
			return isFinite(x, t) && math.Abs(x) >= least.Value()
		}),
	}
}

func integerOps() []*payload.OpDef {
	define := func(name, doc string, compute arith.IntegerFunc, operands ...string) *payload.OpDef {
		def := arith.Uniform(name, doc, arith.IntLike, "", operands...)
		def.Fold = arith.FoldLanes
		def.Impls = []any{compute.Lanewise()}
		return def
	}
	counter := func(name, doc string, count func(x uint64, width int) int) *payload.OpDef {
		return define(name, doc, func(x, _ arith.Word, w int) (arith.Word, bool) {
			return arith.Word(count(x.Unsigned(w), w)), true
		}, "operand")
	}
	return []*payload.OpDef{
		define("math.absi", "Gives the magnitude of an integer.",
			func(x, _ arith.Word, _ int) (arith.Word, bool) { return max(x, -x), true }, "operand"),
		define("math.ipowi", "Raises a signed integer to a power.", power, "lhs", "rhs"),
		counter("math.ctlz", "Counts the leading zero bits.", func(x uint64, w int) int { return w - bits.Len64(x) }),
		counter("math.cttz", "Counts the trailing zero bits.", func(x uint64, w int) int { return min(bits.TrailingZeros64(x), w) }),
		counter("math.ctpop", "Counts the bits that are set.", func(x uint64, _ int) int { return bits.OnesCount64(x) }),
	}
}

func power(base, exponent arith.Word, _ int) (arith.Word, bool) {
	if exponent < 0 && base != 1 && base != -1 {
		return 0, base != 0
	}
	result := arith.Word(1)
	for n := uint64(exponent); n > 0; n >>= 1 {
		if n&1 != 0 {
			result *= base
		}
		base *= base
	}
	return result, true
}
