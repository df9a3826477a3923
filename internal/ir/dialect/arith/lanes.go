package arith

import (
	"math"
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// Word is one number of at most 64 bits: an integer, sign-extended from its width (so true is -1),
// or the float64 that equals a float.
type Word int64

// floatWord holds a float.
func floatWord(v float64) Word { return Word(math.Float64bits(v)) }

// BoolWord holds an i1.
func BoolWord(v bool) Word {
	if v {
		return -1
	}
	return 0
}

// Float is the float that w holds.
func (w Word) Float() float64 { return math.Float64frombits(uint64(w)) }

// Wrap drops the bits beyond a width.
func (w Word) Wrap(width int) Word { return w << (64 - width) >> (64 - width) }

// Unsigned is the integer of a width that w holds, zero-extended.
func (w Word) Unsigned(width int) uint64 { return uint64(w) << (64 - width) >> (64 - width) }

// FitsWord reports whether a Word can hold a scalar type.
func FitsWord(t *payload.Type) bool { return t.Width() > 0 && t.Width() <= 64 }

// Round returns the number of float type t that is nearest to v.
func Round(t *payload.Type, v float64) Word {
	switch t {
	case payload.F32:
		return floatWord(float64(float32(v)))
	case payload.F64:
		return floatWord(v)
	}
	return floatWord(payload.Float(t, v).Value())
}

// fractionBits is the width of the field that holds a NaN's payload, or 0 where it is not kept.
func fractionBits(t *payload.Type) int {
	switch t {
	case payload.F16:
		return 10
	case payload.BF16:
		return 7
	case payload.F32:
		return 23
	}
	return 0
}

// FromBits is the number of type t that is stored as bits.
func FromBits(t *payload.Type, bits uint64) Word {
	if !t.IsFloat() {
		return Word(bits).Wrap(t.Width())
	}
	v := payload.FloatAttr{Type: t, Bits: bits}.Value()
	if fraction := fractionBits(t); math.IsNaN(v) && fraction > 0 {
		return Word(bits>>(t.Width()-1)<<63 | 0x7FF<<52 | bits<<(64-fraction)>>12)
	}
	return floatWord(v)
}

// Bits is the inverse of FromBits.
func (w Word) Bits(t *payload.Type) uint64 {
	if !t.IsFloat() {
		return w.Unsigned(t.Width())
	}
	if fraction := fractionBits(t); math.IsNaN(w.Float()) && fraction > 0 {
		signBit := uint64(1) << (t.Width() - 1)
		return uint64(w)>>63*signBit | (signBit - 1<<fraction) | uint64(w)<<12>>(64-fraction)
	}
	return payload.Float(t, w.Float()).Bits
}

// WordOf returns the number in an integer or float attribute whose type FitsWord.
func WordOf(number payload.Attr) Word {
	if f, ok := number.(payload.FloatAttr); ok {
		return FromBits(f.Type, f.Bits)
	}
	n := number.(payload.IntAttr)
	return Word(n.Value).Wrap(n.Type.Width())
}

// Attr is the inverse of WordOf.
func (w Word) Attr(t *payload.Type) payload.Attr {
	if t.IsFloat() {
		return payload.FloatAttr{Type: t, Bits: w.Bits(t)}
	}
	return payload.Int(t, int64(w))
}

// Kernel computes one lane of a result from up to three operands. It reports false
// where the result is not defined, as for a division by zero.
type Kernel func(a, b, c Word) (Word, bool)

// Lanewise is the capability of an op whose meaning is a Kernel. Folding and evaluation use it.
type Lanewise struct {
	// Kernel may assume that every element type FitsWord.
	Kernel func(op *payload.Op, result int) Kernel
}

// KernelOf returns what computes one of an op's results, or nil if there is none for its types.
func KernelOf(op *payload.Op, result int) Kernel {
	lanewise := payload.Impl[Lanewise](op.Def())
	if lanewise == nil || !FitsWord(op.Result(result).Type().Elem()) {
		return nil
	}
	for i := range op.NumOperands() {
		if !FitsWord(op.Operand(i).Type().Elem()) {
			return nil
		}
	}
	return lanewise.Kernel(op, result)
}

// IsPoison reports whether a constant is that of ub.poison.
func IsPoison(attr payload.Attr) bool {
	dialect, _ := attr.(payload.DialectAttr)
	return dialect.Name == "ub.poison"
}

const quietNaN Word = 0xFFF << 51

func isNaN(w Word) bool { return math.IsNaN(w.Float()) }

// FoldLanes is the Fold hook that applies an op's Kernel to constants.
func FoldLanes(op *payload.Op, consts []payload.Attr) []payload.Folded {
	lanes := 1
	for _, attr := range consts {
		if IsPoison(attr) && op.NumResults() == 1 {
			return payload.FoldedTo(attr)
		}
	}
	for _, attr := range consts {
		switch attr := attr.(type) {
		case payload.IntAttr, payload.FloatAttr:
		case payload.DenseAttr:
			if !attr.IsSplat() {
				lanes = attr.Len()
			}
		default:
			return nil
		}
	}
	folded := make([]payload.Folded, op.NumResults())
	for i := range folded {
		t := op.Result(i).Type()
		kernel := KernelOf(op, i)
		if kernel == nil || t.IsShaped() && !t.IsStatic() {
			return nil
		}
		elems := make([]payload.Attr, lanes)
		for lane := range elems {
			var args [3]Word
			for j, attr := range consts {
				if dense, ok := attr.(payload.DenseAttr); ok {
					attr = dense.At(lane)
				}
				args[j] = WordOf(attr)
			}
			w, ok := kernel(args[0], args[1], args[2])
			if !ok {
				return nil
			}
			if t.Elem().IsFloat() && isNaN(w) && op.Operand(0).Type() == t && !slices.ContainsFunc(args[:], isNaN) {
				w = quietNaN // Processors differ in the sign of a new NaN, and output must not.
			}
			elems[lane] = w.Attr(t.Elem())
		}
		if t.IsShaped() {
			folded[i].Attr = payload.Dense(t, elems...)
		} else {
			folded[i].Attr = elems[0]
		}
	}
	return folded
}
