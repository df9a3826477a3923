// Package expand rewrites the ops of arith that few machines have as simpler ones.
package expand

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

type value = *payload.Value

// Options name the narrow floats whose conversions become integer arithmetic.
type Options struct{ BF16, F8E8M0, F4E2M1 bool }

// Arith expands the ops in root, and those that the expansions leave.
func Arith(rw *payload.Rewriter, root *payload.Op, options Options) {
	var ops []*payload.Op
	root.Walk(func(op *payload.Op) { ops = append(ops, op) })
	stop := rw.Listen(&payload.Listener{Inserted: func(op *payload.Op) { ops = append(ops, op) }})
	defer stop()
	for i := 0; i < len(ops); i++ {
		op := ops[i]
		if op.Dialect() != "arith" || !hasStaticShape(op.Result(0).Type()) {
			continue
		}
		rw.InsertBefore(op)
		if expanded := options.expansion(rw.Builder, op); expanded != nil {
			rw.Replace(op, expanded)
		}
	}
}

// hasStaticShape reports whether there can be a constant of a type.
func hasStaticShape(t *payload.Type) bool { return !t.IsShaped() || t.IsStatic() }

// expansion builds what an op equals, or else nothing.
func (o Options) expansion(b *payload.Builder, op *payload.Op) value {
	switch op.Name() {
	case "arith.ceildivsi":
		return CeilDivSigned(b, op.Operand(0), op.Operand(1))
	case "arith.ceildivui":
		return CeilDivUnsigned(b, op.Operand(0), op.Operand(1))
	case "arith.floordivsi":
		return FloorDivSigned(b, op.Operand(0), op.Operand(1))
	case "arith.maxsi":
		return integerExtremum(b, op, "sgt")
	case "arith.maxui":
		return integerExtremum(b, op, "ugt")
	case "arith.minsi":
		return integerExtremum(b, op, "slt")
	case "arith.minui":
		return integerExtremum(b, op, "ult")
	case "arith.maximumf":
		return orderingZeros(b, op, floatExtremum(b, op, "ugt", op.Operand(1)), "arith.andi")
	case "arith.minimumf":
		return orderingZeros(b, op, floatExtremum(b, op, "ult", op.Operand(1)), "arith.ori")
	case "arith.maxnumf":
		return floatExtremum(b, op, "ugt", op.Operand(0))
	case "arith.minnumf":
		return floatExtremum(b, op, "ult", op.Operand(0))
	case "arith.scaling_extf", "arith.scaling_truncf":
		return scaled(b, op)
	case "arith.extf":
		return o.widened(b, op.Operand(0), op.Result(0).Type())
	case "arith.truncf":
		if !op.HasAttr("roundingmode") || op.Text("roundingmode") == "to_nearest_even" {
			return o.narrowed(b, op.Operand(0), op.Result(0).Type())
		}
	}
	return nil
}

func number(b *payload.Builder, like value, n int64) value {
	return b.Constant(arith.Number(like.Type(), n))
}

// CeilDivUnsigned is 0 for x = 0, and else (x - 1) / y + 1, which cannot wrap.
func CeilDivUnsigned(b *payload.Builder, x, y value) value {
	zero := number(b, x, 0)
	isZero := arith.CmpI(b, "eq", x, zero)
	one := number(b, x, 1)
	quotient := b.Value("arith.divui", b.Value("arith.subi", x, one), y)
	return arith.Select(b, isZero, zero, b.Value("arith.addi", quotient, one))
}

// CeilDivSigned divides, rounding up.
func CeilDivSigned(b *payload.Builder, x, y value) value { return roundedQuotient(b, x, y, "eq", 1) }

// FloorDivSigned divides, rounding down.
func FloorDivSigned(b *payload.Builder, x, y value) value { return roundedQuotient(b, x, y, "ne", -1) }

// roundedQuotient adds a step to the truncated quotient, if that is inexact and the operands' signs compare as given.
func roundedQuotient(b *payload.Builder, x, y value, signs string, step int64) value {
	quotient := b.Value("arith.divsi", x, y)
	isInexact := arith.CmpI(b, "ne", x, b.Value("arith.muli", quotient, y))
	zero := number(b, x, 0)
	wasRoundedAway := arith.CmpI(b, signs, arith.CmpI(b, "slt", x, zero), arith.CmpI(b, "slt", y, zero))
	isOff := b.Value("arith.andi", isInexact, wasRoundedAway)
	return arith.Select(b, isOff, b.Value("arith.addi", quotient, number(b, x, step)), quotient)
}

func integerExtremum(b *payload.Builder, op *payload.Op, predicate string) value {
	return arith.Select(b, arith.CmpI(b, predicate, op.Operand(0), op.Operand(1)), op.Operand(0), op.Operand(1))
}

// floatExtremum takes the first operand if it wins or either is NaN; but the second if the tested one is NaN.
func floatExtremum(b *payload.Builder, op *payload.Op, predicate string, tested value) value {
	winner := arith.Select(b, arith.CmpF(b, predicate, op.Operand(0), op.Operand(1)), op.Operand(0), op.Operand(1))
	return arith.Select(b, arith.CmpF(b, "uno", tested, tested), op.Operand(1), winner)
}

// orderingZeros makes -0 less than +0, which a comparison does not. Equal floats differ at most in the sign bit, so it merges their bits.
func orderingZeros(b *payload.Builder, op *payload.Op, extremum value, merge string) value {
	if arith.HasFlag(op, "fastmath", "nsz") {
		return extremum
	}
	merged := b.Value(merge, bitsOf(b, op.Operand(0)), bitsOf(b, op.Operand(1)))
	return arith.Select(b, arith.CmpF(b, "oeq", op.Operand(0), op.Operand(1)), arith.Convert(b, "arith.bitcast", merged, extremum.Type()),
		extremum)
}

// scaled converts, and multiplies or divides by the power of 2 that is the scale's exponent.
func scaled(b *payload.Builder, op *payload.Op) value {
	x := op.Operand(0)
	scale := op.Operand(1)
	t := op.Result(0).Type()
	if exponent := payload.FloatType(exponentOnly); scale.Type().Elem() != exponent {
		if scale.Type().Elem().Width() <= exponent.Width() {
			return nil
		}
		scale = arith.Convert(b, "arith.truncf", scale, scale.Type().WithElem(exponent))
	}
	if op.Is("arith.scaling_extf") {
		return b.Value("arith.mulf", arith.Convert(b, "arith.extf", x, t), arith.Convert(b, "arith.extf", scale, t))
	}
	quotient := b.Value("arith.divf", x, arith.Convert(b, "arith.extf", scale, x.Type()))
	rounding := []payload.NamedAttr{{Name: "roundingmode", Value: op.Attr("roundingmode")}}
	return b.Create("arith.truncf", payload.Spec{Args: []value{quotient}, Results: []*payload.Type{t}, Attrs: rounding}).Result(0)
}
