package arith

import (
	"math"

	"github.com/tinytile/tinytile/payload"
)

// FloatFunc is an operation on up to three floats. Its result may need rounding.
type FloatFunc func(a, b, c float64) float64

// Lanewise makes f the meaning of an op.
func (f FloatFunc) Lanewise() *Lanewise {
	return &Lanewise{Kernel: func(op *payload.Op, result int) Kernel { return f.on(op.Result(result).Type().Elem()) }}
}

func (f FloatFunc) on(t *payload.Type) Kernel {
	if t == payload.F32 {
		return func(a, b, c Word) (Word, bool) {
			return floatWord(float64(float32(f(a.Float(), b.Float(), c.Float())))), true
		}
	}
	return func(a, b, c Word) (Word, bool) { return Round(t, f(a.Float(), b.Float(), c.Float())), true }
}

// FloatOp defines an elementwise op on floats of one type, with fast-math flags.
func FloatOp(name, doc string, compute FloatFunc, operands ...string) *payload.OpDef {
	def := Uniform(name, doc, FloatLike, FastMathFormat, operands...)
	def.Attrs = FastMathSlots
	def.Fold = FoldLanes
	def.Impls = []any{compute.Lanewise()}
	return def
}

// preferNumber is either operand if the other is NaN, and otherwise both.
func preferNumber(a, b, both float64) float64 {
	switch {
	case math.IsNaN(a):
		return b
	case math.IsNaN(b):
		return a
	}
	return both
}

// preferNaN is either operand if it is NaN, and otherwise both.
func preferNaN(a, b, both float64) float64 {
	switch {
	case math.IsNaN(a):
		return a
	case math.IsNaN(b):
		return b
	}
	return both
}

var floatTable = []struct {
	name, doc string
	commutes  bool
	compute   FloatFunc
	simplify  simplifier
}{
	{"arith.addf", "Adds floats.", true, func(a, b, _ float64) float64 { return a + b }, simplifyFloatSum},
	{"arith.subf", "Subtracts floats.", false, func(a, b, _ float64) float64 { return a - b }, simplifyFloatSum},
	{"arith.mulf", "Multiplies floats.", true, func(a, b, _ float64) float64 { return a * b }, simplifyFloatProduct},
	{"arith.divf", "Divides floats.", false, func(a, b, _ float64) float64 { return a / b }, simplifyFloatProduct},
	{"arith.remf", "Gives the remainder of a float division, with the sign of the dividend.", false,
		func(a, b, _ float64) float64 { return math.Mod(a, b) }, nil},
	{"arith.maximumf", "Gives the larger float, or NaN if either is.", true,
		func(a, b, _ float64) float64 { return preferNaN(a, b, max(a, b)) }, simplifyFloatExtreme},
	{"arith.minimumf", "Gives the smaller float, or NaN if either is.", true,
		func(a, b, _ float64) float64 { return preferNaN(a, b, min(a, b)) }, simplifyFloatExtreme},
	{"arith.maxnumf", "Gives the larger float, passing over a NaN.", true,
		func(a, b, _ float64) float64 { return preferNumber(a, b, max(a, b)) }, simplifyFloatExtreme},
	{"arith.minnumf", "Gives the smaller float, passing over a NaN.", true,
		func(a, b, _ float64) float64 { return preferNumber(a, b, min(a, b)) }, simplifyFloatExtreme},
}

func floatOps() []*payload.OpDef {
	negate := FloatOp("arith.negf", "Negates a float.", func(a, _, _ float64) float64 { return -a }, "operand")
	negate.Fold = simplifyThenFold(func(op *payload.Op, _ []payload.Attr) []payload.Folded {
		if inner := op.Operand(0).DefinedBy("arith.negf"); inner != nil {
			return inner.Operand(0).Folded()
		}
		return nil
	})
	defs := []*payload.OpDef{negate}
	for _, row := range floatTable {
		def := FloatOp(row.name, row.doc, row.compute, "lhs", "rhs")
		def.Fold = simplifyThenFold(row.simplify)
		declareReduction(def)
		if row.commutes {
			def.Traits = def.Traits | payload.Commutative
			def.FoldInPlace = moveConstantRight
		}
		defs = append(defs, def)
	}
	return defs
}

// simplifyFloatSum drops only the zero that leaves the sign of a zero alone: x + -0 and x - 0.
func simplifyFloatSum(op *payload.Op, consts []payload.Attr) []payload.Folded {
	if zero, ok := Scalar(consts[1]).(payload.FloatAttr); ok && zero.Value() == 0 && math.Signbit(zero.Value()) == op.Is("arith.addf") {
		return op.Operand(0).Folded()
	}
	return nil
}

func simplifyFloatProduct(op *payload.Op, consts []payload.Attr) []payload.Folded {
	if payload.IsSplat(consts[1], 1) {
		return op.Operand(0).Folded()
	}
	if factor, ok := Scalar(consts[1]).(payload.FloatAttr); ok && factor.Value() == 0 &&
		op.Is("arith.mulf") && HasFlag(op, "fastmath", "nnan") && HasFlag(op, "fastmath", "nsz") {
		return op.Operand(1).Folded()
	}
	return nil
}

func simplifyFloatExtreme(op *payload.Op, consts []payload.Attr) []payload.Folded {
	bound, known := Scalar(consts[1]).(payload.FloatAttr)
	if op.Operand(0) == op.Operand(1) || known && (op.Is("arith.maxnumf", "arith.minnumf") && math.IsNaN(bound.Value()) ||
		op.Is("arith.maximumf") && math.IsInf(bound.Value(), -1) || op.Is("arith.minimumf") && math.IsInf(bound.Value(), 1)) {
		return op.Operand(0).Folded()
	}
	return nil
}
