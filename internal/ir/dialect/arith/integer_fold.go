package arith

import "github.com/tinytile/tinytile/payload"

// Scalar returns a number itself, the one element of a splat, and otherwise nil.
func Scalar(attr payload.Attr) payload.Attr {
	switch a := attr.(type) {
	case payload.IntAttr, payload.FloatAttr:
		return attr
	case payload.DenseAttr:
		if a.IsSplat() {
			return a.At(0)
		}
	}
	return nil
}

// SplatWord is Scalar as a Word.
func SplatWord(attr payload.Attr) (Word, bool) {
	number := Scalar(attr)
	if number == nil || !FitsWord(payload.TypeOfAttr(number)) {
		return 0, false
	}
	return WordOf(number), true
}

// IsAllOnes reports whether every bit of an integer constant is set.
func IsAllOnes(attr payload.Attr) bool {
	n, ok := Scalar(attr).(payload.IntAttr)
	return ok && n == payload.Int(n.Type, -1)
}

func foldedToZero(op *payload.Op) []payload.Folded {
	return payload.FoldedTo(Zero(op.Result(0).Type()))
}

// otherOperand returns the operand that stands beside known in the binary op that defines v, or nil.
func otherOperand(v *payload.Value, name string, known *payload.Value) *payload.Value {
	switch op := v.DefinedBy(name); {
	case op == nil:
		return nil
	case op.Operand(1) == known:
		return op.Operand(0)
	case op.Operand(0) == known:
		return op.Operand(1)
	}
	return nil
}

func simplifyAdd(op *payload.Op, consts []payload.Attr) []payload.Folded {
	if payload.IsSplat(consts[1], 0) {
		return op.Operand(0).Folded()
	}
	for i := range 2 { // (a - b) + b => a
		if sub := op.Operand(i).DefinedBy("arith.subi"); sub != nil && sub.Operand(1) == op.Operand(1-i) {
			return sub.Operand(0).Folded()
		}
	}
	return nil
}

func simplifySub(op *payload.Op, consts []payload.Attr) []payload.Folded {
	lhs := op.Operand(0)
	rhs := op.Operand(1)
	if lhs == rhs {
		return foldedToZero(op)
	}
	if payload.IsSplat(consts[1], 0) {
		return lhs.Folded()
	}
	if rest := otherOperand(lhs, "arith.addi", rhs); rest != nil { // (a + b) - b => a
		return rest.Folded()
	}
	return nil
}

func simplifyMul(op *payload.Op, consts []payload.Attr) []payload.Folded {
	switch {
	case payload.IsSplat(consts[1], 0):
		return op.Operand(1).Folded()
	case payload.IsSplat(consts[1], 1):
		return op.Operand(0).Folded()
	}
	return nil
}

func simplifyDiv(op *payload.Op, consts []payload.Attr) []payload.Folded {
	lhs := op.Operand(0)
	if payload.IsSplat(consts[1], 1) {
		return lhs.Folded()
	}
	// (a * b) / b => a, if the product did not overflow
	if rest := otherOperand(lhs, "arith.muli", op.Operand(1)); rest != nil &&
		(op.Is("arith.divui") && HasFlag(lhs.Op(), "overflowFlags", "nuw") ||
			op.Is("arith.divsi") && HasFlag(lhs.Op(), "overflowFlags", "nsw")) {
		return rest.Folded()
	}
	return nil
}

func simplifyRem(op *payload.Op, consts []payload.Attr) []payload.Folded {
	if payload.IsSplat(consts[1], 1) {
		return foldedToZero(op)
	}
	return nil
}

func simplifyShift(op *payload.Op, consts []payload.Attr) []payload.Folded {
	if payload.IsSplat(consts[1], 0) {
		return op.Operand(0).Folded()
	}
	return nil
}

func simplifyAndOr(op *payload.Op, consts []payload.Attr) []payload.Folded {
	isAnd := op.Is("arith.andi")
	zero := payload.IsSplat(consts[1], 0)
	ones := IsAllOnes(consts[1])
	switch {
	case op.Operand(0) == op.Operand(1), isAnd && ones, !isAnd && zero:
		return op.Operand(0).Folded()
	case zero, ones:
		return op.Operand(1).Folded()
	}
	for i := range 2 {
		x := op.Operand(i)
		other := op.Operand(1 - i)
		if mask := otherOperand(other, "arith.xori", x); IsAllOnes(mask.Constant()) { // x & ~x => 0; x | ~x => -1
			if isAnd {
				return foldedToZero(op)
			}
			return mask.Folded()
		}
		if isAnd && otherOperand(other, "arith.andi", x) != nil { // x & (x & y) => x & y
			return other.Folded()
		}
	}
	return nil
}

func simplifyXor(op *payload.Op, consts []payload.Attr) []payload.Folded {
	if payload.IsSplat(consts[1], 0) {
		return op.Operand(0).Folded()
	}
	if op.Operand(0) == op.Operand(1) {
		return foldedToZero(op)
	}
	for i := range 2 { // (x ^ a) ^ a => x
		if rest := otherOperand(op.Operand(i), "arith.xori", op.Operand(1-i)); rest != nil {
			return rest.Folded()
		}
	}
	return nil
}

// simplifyExtreme handles a min or max with itself, or with either end of the range.
func simplifyExtreme(op *payload.Op, consts []payload.Attr) []payload.Folded {
	if op.Operand(0) == op.Operand(1) {
		return op.Operand(0).Folded()
	}
	bound, ok := SplatWord(consts[1])
	if !ok {
		return nil
	}
	neutral := WordOf(Neutral(op.Name(), op.Result(0).Type().Elem()))
	switch bound {
	case neutral:
		return op.Operand(0).Folded()
	case ^neutral:
		return op.Operand(1).Folded()
	}
	return nil
}

func simplifyExtended(op *payload.Op, consts []payload.Attr) []payload.Folded {
	zero := Zero(op.Result(1).Type())
	switch {
	case zero == nil:
		return nil
	case op.Is("arith.addui_extended") && payload.IsSplat(consts[1], 0), op.Is("arith.mului_extended") && payload.IsSplat(consts[1], 1):
		return []payload.Folded{{Value: op.Operand(0)}, {Attr: zero}}
	case payload.IsSplat(consts[1], 0):
		return []payload.Folded{{Attr: zero}, {Attr: zero}}
	}
	return nil
}
