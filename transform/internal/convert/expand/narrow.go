package expand

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

// The names of the narrow floats.
const (
	exponentOnly = "f8E8M0FNU"
	fourBits     = "f4E2M1FN"
)

// The layout of an f32.
const (
	fractionBits = 23
	signShift    = 31
	quietNaN     = 0x7fc00000
	// halfBits is how many low bits a bf16 lacks.
	halfBits = 16
)

// fourBitMagnitudes is the value of each code of f4E2M1FN. The sign is the bit above them.
var fourBitMagnitudes = [...]float64{0, 0.5, 1, 1.5, 2, 3, 4, 6}

const fourBitSignShift = 3

func bitsOf(b *payload.Builder, x value) value {
	return arith.Convert(b, "arith.bitcast", x, x.Type().WithElem(payload.IntType(x.Type().Elem().Width())))
}

func withNumber(b *payload.Builder, name string, x value, n int64) value {
	return b.Value(name, x, number(b, x, n))
}

func equals(b *payload.Builder, x value, n int64) value {
	return arith.CmpI(b, "eq", x, number(b, x, n))
}

func floatLike(b *payload.Builder, like *payload.Type, x float64) value {
	return b.Constant(arith.Splat(like.WithElem(payload.F32), payload.Float(payload.F32, x)))
}

// widened builds an arith.extf to type t through the bits of an f32, or nothing if the options do not name x's type.
func (o Options) widened(b *payload.Builder, x value, t *payload.Type) value {
	var widen func(b *payload.Builder, code value) value
	switch from := x.Type().Elem(); {
	case o.BF16 && from == payload.BF16 && t.Elem() == payload.F32:
		widen = func(b *payload.Builder, code value) value { return withNumber(b, "arith.shli", code, halfBits) }
	case o.F8E8M0 && from == payload.FloatType(exponentOnly):
		widen = fromExponent
	case o.F4E2M1 && from == payload.FloatType(fourBits):
		widen = fromFourBits
	default:
		return nil
	}
	bits := widen(b, arith.Cast(b, bitsOf(b, x), payload.I32, true))
	return arith.Cast(b, arith.Convert(b, "arith.bitcast", bits, t.WithElem(payload.F32)), t.Elem(), false)
}

// fromExponent gives 2^(code - 127). The lowest is subnormal in an f32, and the highest code is NaN.
func fromExponent(b *payload.Builder, code value) value {
	const highest = 0xff
	bits := arith.Select(b, equals(b, code, 0), number(b, code, 1<<(fractionBits-1)), withNumber(b, "arith.shli", code, fractionBits))
	return arith.Select(b, equals(b, code, highest), number(b, code, quietNaN), bits)
}

func fromFourBits(b *payload.Builder, code value) value {
	unsigned := withNumber(b, "arith.andi", code, int64(len(fourBitMagnitudes)-1))
	magnitude := floatLike(b, code.Type(), 0)
	for n := 1; n < len(fourBitMagnitudes); n++ {
		magnitude = arith.Select(b, equals(b, unsigned, int64(n)), floatLike(b, code.Type(), fourBitMagnitudes[n]), magnitude)
	}
	sign := withNumber(b, "arith.shli", withNumber(b, "arith.shrui", code, fourBitSignShift), signShift)
	return b.Value("arith.ori", bitsOf(b, magnitude), sign)
}

// narrowed is the counterpart of widened, for arith.truncf.
func (o Options) narrowed(b *payload.Builder, x value, t *payload.Type) value {
	var narrow func(b *payload.Builder, x value) value
	switch to := t.Elem(); {
	case o.BF16 && to == payload.BF16 && x.Type().Elem() == payload.F32:
		narrow = toBF16
	case o.F8E8M0 && to == payload.FloatType(exponentOnly):
		// As upstream, and as the MX formats take a scale: it keeps the exponent, and does not round.
		narrow = func(b *payload.Builder, x value) value {
			return withNumber(b, "arith.shrui", bitsOf(b, x), fractionBits)
		}
	case o.F4E2M1 && to == payload.FloatType(fourBits):
		narrow = toFourBits
	default:
		return nil
	}
	code := narrow(b, arith.Cast(b, x, payload.F32, false))
	return arith.Convert(b, "arith.bitcast", arith.Cast(b, code, payload.IntType(t.Elem().Width()), true), t)
}

// toBF16 rounds to nearest by adding just under half a unit, and one more if the kept part is odd. A carry into the
// exponent is right, even up to infinity; but it could turn a NaN into a number.
func toBF16(b *payload.Builder, x value) value {
	bits := bitsOf(b, x)
	isOdd := withNumber(b, "arith.andi", withNumber(b, "arith.shrui", bits, halfBits), 1)
	rounded := b.Value("arith.addi", bits, withNumber(b, "arith.addi", isOdd, 1<<(halfBits-1)-1))
	return withNumber(b, "arith.shrui", arith.Select(b, arith.CmpF(b, "une", x, x), number(b, bits, quietNaN), rounded), halfBits)
}

// toFourBits counts the midpoints that the magnitude has passed. A tie goes to the even code.
func toFourBits(b *payload.Builder, x value) value {
	bits := bitsOf(b, x)
	magnitude := arith.Convert(b, "arith.bitcast", withNumber(b, "arith.andi", bits, 1<<signShift-1), x.Type())
	code := withNumber(b, "arith.shli", withNumber(b, "arith.shrui", bits, signShift), fourBitSignShift)
	for n := 1; n < len(fourBitMagnitudes); n++ {
		predicate := "ugt"
		if n%2 == 0 {
			predicate = "uge"
		}
		hasPassed := arith.CmpF(b, predicate, magnitude, floatLike(b, x.Type(), (fourBitMagnitudes[n-1]+fourBitMagnitudes[n])/2))
		code = b.Value("arith.addi", code, arith.Cast(b, hasPassed, payload.I32, true))
	}
	return code
}
