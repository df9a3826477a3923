package tosa

import (
	"math"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

type foldRule = func(op *payload.Op, consts []payload.Attr) []payload.Folded

// toValue folds an op to v, if that has its type.
func toValue(op *payload.Op, v *payload.Value) []payload.Folded {
	if v.Type() != op.Result(0).Type() {
		return nil
	}
	return v.Folded()
}

// toSplat folds an op of static shape to a number, which may be nil.
func toSplat(op *payload.Op, number payload.Attr) []payload.Folded {
	t := op.Result(0).Type()
	if number == nil || !t.IsStatic() || payload.TypeOfAttr(number) != t.Elem() {
		return nil
	}
	return payload.FoldedTo(payload.Dense(t, number))
}

// isPlain reports whether arith computes on a type.
func isPlain(t *payload.Type) bool {
	return arith.FitsWord(t) && (t.IsFloat() || t.Signedness() == payload.Signless)
}

// foldArithmetic folds the op that arith names with this stem, on its neutral element and on splats.
func foldArithmetic(stem string, neutral int64) foldRule {
	return func(op *payload.Op, _ []payload.Attr) []payload.Folded {
		x := op.Operand(0)
		y := op.Operand(1)
		t := elem(op.Result(0))
		if elem(x) != t || !isPlain(t) || t.IsFloat() && stem == "divs" {
			return nil
		}
		a := Splat(x)
		b := Splat(y)
		name := "arith." + stem + "i"
		if t.IsFloat() {
			name = "arith." + stem + "f"
		}
		switch {
		case a != nil && b != nil:
			if word, defined := arith.BinaryKernel(name, t)(arith.WordOf(a), arith.WordOf(b), 0); defined {
				return toSplat(op, word.Attr(t))
			}
		case b == arith.Number(t, neutral):
			return toValue(op, x)
		case a == arith.Number(t, neutral) && (stem == "add" || stem == "mul"):
			return toValue(op, y)
		case stem == "mul" && t.IsInt() && (IsZero(x) || IsZero(y)):
			return toSplat(op, arith.Zero(t))
		}
		return nil
	}
}

func foldMul(op *payload.Op, consts []payload.Attr) []payload.Folded {
	if !IsZero(op.Operand(2)) {
		return nil
	}
	return foldArithmetic("mul", 1)(op, consts)
}

func foldAbs(op *payload.Op, _ []payload.Attr) []payload.Folded {
	if op.Operand(0).DefinedBy(op.Name()) == nil {
		return nil
	}
	return toValue(op, op.Operand(0))
}

// foldNegate leaves integers alone, since negating the least saturates.
func foldNegate(op *payload.Op, _ []payload.Attr) []payload.Folded {
	if inner := op.Operand(0).DefinedBy(op.Name()); inner != nil && elem(op.Result(0)).IsFloat() {
		return toValue(op, inner.Operand(0))
	}
	return nil
}

func foldReciprocal(op *payload.Op, _ []payload.Attr) []payload.Folded {
	if x, ok := Splat(op.Operand(0)).(payload.FloatAttr); ok && isPlain(x.Type) {
		return toSplat(op, payload.Float(x.Type, 1/x.Value()))
	}
	return nil
}

func foldCast(op *payload.Op, _ []payload.Attr) []payload.Folded {
	from := elem(op.Operand(0))
	to := elem(op.Result(0))
	if from == to || !isPlain(from) || !isPlain(to) || to == payload.I1 {
		return toValue(op, op.Operand(0))
	}
	const exactInFloat64 = 1 << 53
	switch x := Splat(op.Operand(0)).(type) {
	case payload.IntAttr:
		if to.IsInt() {
			return toSplat(op, payload.Int(to, x.Value))
		} else if -exactInFloat64 < x.Value && x.Value < exactInFloat64 {
			return toSplat(op, payload.Float(to, float64(x.Value)))
		}
	case payload.FloatAttr:
		if to.IsFloat() {
			return toSplat(op, payload.Float(to, x.Value()))
		} else if math.Abs(x.Value()) < exactInFloat64 {
			least, greatest := Range(to.Width(), false)
			return toSplat(op, payload.Int(to, min(max(int64(math.RoundToEven(x.Value())), least), greatest)))
		}
	}
	return nil
}

func foldSelect(op *payload.Op, _ []payload.Attr) []payload.Folded {
	switch condition := Splat(op.Operand(0)); {
	case !op.Result(0).Type().IsStatic(): // The other operands might broadcast the one that is picked.
	case condition == payload.Bool(true), op.Operand(1) == op.Operand(2):
		return toValue(op, op.Operand(1))
	case condition == payload.Bool(false):
		return toValue(op, op.Operand(2))
	}
	return nil
}

func hasUnitAxis(op *payload.Op) bool {
	t := op.Operand(0).Type()
	return t.IsRanked() && t.Dim(int(op.Int("axis"))) == 1
}

func foldUnitAxis(op *payload.Op, _ []payload.Attr) []payload.Folded {
	if hasUnitAxis(op) || op.Is("tosa.reverse") && Splat(op.Operand(0)) != nil {
		return toValue(op, op.Operand(0))
	}
	return nil
}

func foldArgmax(op *payload.Op, _ []payload.Attr) []payload.Folded {
	if !hasUnitAxis(op) {
		return nil
	}
	return toSplat(op, arith.Zero(elem(op.Result(0))))
}

func foldSingle(op *payload.Op, _ []payload.Attr) []payload.Folded {
	if op.NumOperands() > 1 {
		return nil
	}
	return toValue(op, op.Operand(0))
}

func foldPad(op *payload.Op, _ []payload.Attr) []payload.Folded {
	if !IsZero(op.Operand(1)) {
		return nil
	}
	return toValue(op, op.Operand(0))
}

// foldSlice folds an op that takes elements in order, where it takes each just once, or all are equal.
func foldSlice(op *payload.Op, _ []payload.Attr) []payload.Folded {
	if t := op.Operand(0).Type(); t.IsStatic() && t == op.Result(0).Type() {
		return op.Operand(0).Folded()
	}
	if op.Is("tosa.tile") {
		return nil
	}
	return toSplat(op, Splat(op.Operand(0)))
}

func foldReshape(op *payload.Op, consts []payload.Attr) []payload.Folded {
	source := op.Operand(0)
	t := op.Result(0).Type()
	if source.Type() == t && t.IsRanked() && t.NumDynamic() < 2 {
		return source.Folded()
	}
	// A large constant with other users is not copied.
	if dense, ok := consts[0].(payload.DenseAttr); ok && t.IsStatic() &&
		t.Elem() == dense.Type().Elem() && (dense.IsSplat() || source.OnlyUse() != nil) {
		return payload.FoldedTo(dense.Reshape(t))
	}
	return nil
}

func foldTranspose(op *payload.Op, _ []payload.Attr) []payload.Folded {
	if slices.IsSorted(op.Ints("perms")) {
		return toValue(op, op.Operand(0))
	}
	return toSplat(op, Splat(op.Operand(0)))
}

// composeInPlace skips a reshape of a reshape, and flattens a concat of concats along one axis.
func composeInPlace(rw *payload.Rewriter, op *payload.Op) bool {
	var operands []*payload.Value
	for _, v := range op.Operands() {
		switch inner := v.DefinedBy(op.Name()); {
		case inner == nil || inner.Attr("axis") != op.Attr("axis"):
			operands = append(operands, v)
		case op.Is("tosa.reshape"):
			rw.SetOperand(op, 0, inner.Operand(0))
			return true
		default:
			operands = append(operands, inner.Operands()...)
		}
	}
	changed := !slices.Equal(operands, op.Operands())
	if changed {
		rw.SetOperands(op, operands)
	}
	return changed
}
