package payload

import (
	"math"
	"math/big"
)

// Every narrow float is one row of parameters: the widths of its exponent and fraction, its bias, and how it spells what
// is not finite. One encoder and one decoder serve them all, through float64, which holds each of their values exactly.
// So a conversion from float64 rounds once.

// nonFinite says how a float format encodes infinities and NaNs.
type nonFinite uint8

const (
	ieee         nonFinite = iota
	nanIsAllOnes           // No infinity.
	nanIsMinus0            // No infinity and no negative zero.
	finiteOnly
)

type floatFormat struct {
	exponent, fraction, bias int
	special                  nonFinite
	explicitOne              bool // The leading 1 is stored, above the fraction.
	unsigned                 bool // No sign, no zero and no subnormals.
}

var rareFloats = [...]Type{
	{kind: kindFloat, name: "tf32", width: 19, format: &floatFormat{exponent: 8, fraction: 10, bias: 127}},
	{kind: kindFloat, name: "f80", width: 80, format: &floatFormat{exponent: 15, fraction: 63, bias: 16383, explicitOne: true}},
	{kind: kindFloat, name: "f128", width: 128, format: &floatFormat{exponent: 15, fraction: 112, bias: 16383}},
	{kind: kindFloat, name: "f8E5M2", width: 8, format: &floatFormat{exponent: 5, fraction: 2, bias: 15}},
	{kind: kindFloat, name: "f8E4M3", width: 8, format: &floatFormat{exponent: 4, fraction: 3, bias: 7}},
	{kind: kindFloat, name: "f8E3M4", width: 8, format: &floatFormat{exponent: 3, fraction: 4, bias: 3}},
	{kind: kindFloat, name: "f8E4M3FN", width: 8, format: &floatFormat{exponent: 4, fraction: 3, bias: 7, special: nanIsAllOnes}},
	{kind: kindFloat, name: "f8E5M2FNUZ", width: 8, format: &floatFormat{exponent: 5, fraction: 2, bias: 16, special: nanIsMinus0}},
	{kind: kindFloat, name: "f8E4M3FNUZ", width: 8, format: &floatFormat{exponent: 4, fraction: 3, bias: 8, special: nanIsMinus0}},
	{kind: kindFloat, name: "f8E4M3B11FNUZ", width: 8, format: &floatFormat{exponent: 4, fraction: 3, bias: 11, special: nanIsMinus0}},
	{kind: kindFloat, name: "f8E8M0FNU", width: 8, format: &floatFormat{exponent: 8, bias: 127, special: nanIsAllOnes, unsigned: true}},
	{kind: kindFloat, name: "f6E2M3FN", width: 6, format: &floatFormat{exponent: 2, fraction: 3, bias: 1, special: finiteOnly}},
	{kind: kindFloat, name: "f6E3M2FN", width: 6, format: &floatFormat{exponent: 3, fraction: 2, bias: 3, special: finiteOnly}},
	{kind: kindFloat, name: "f4E2M1FN", width: 4, format: &floatFormat{exponent: 2, fraction: 1, bias: 1, special: finiteOnly}},
}

// FloatType returns the float type with a name such as "f32" or "f8E5M2", or nil.
func FloatType(name string) *Type {
	for _, t := range [...]*Type{F32, F64, F16, BF16} {
		if t.name == name {
			return t
		}
	}
	for i := range rareFloats {
		if rareFloats[i].name == name {
			return &rareFloats[i]
		}
	}
	return nil
}

// FloatAttr is a floating-point number, held as the bits of its type's format.
type FloatAttr struct {
	Type *Type
	Bits uint64
	High uint64 // The bits above 64, for f80 and f128.
}

// Float rounds v to the nearest number of type t, ties to even.
func Float(t *Type, v float64) FloatAttr {
	switch {
	case t == F64:
		return FloatAttr{Type: t, Bits: math.Float64bits(v)}
	case t == F32:
		return FloatAttr{Type: t, Bits: uint64(math.Float32bits(float32(v)))}
	case t.width > 64:
		return wideFloat(t, v)
	}
	return FloatAttr{Type: t, Bits: t.format.encode(v)}
}

// Value is the number, exact for types of at most 64 bits.
func (a FloatAttr) Value() float64 {
	switch {
	case a.Type == F64:
		return math.Float64frombits(a.Bits)
	case a.Type == F32:
		return float64(math.Float32frombits(uint32(a.Bits)))
	case a.Type.width > 64:
		return a.wideValue()
	}
	return a.Type.format.decode(a.Bits)
}

func (f *floatFormat) decode(bits uint64) float64 {
	signBit := uint64(1) << (f.exponent + f.fraction)
	magnitude := bits & (signBit - 1)
	sign := 1.0
	if bits&signBit != 0 {
		sign = -1
	}
	exponent := int(magnitude >> f.fraction)
	fraction := magnitude & (1<<f.fraction - 1)
	topExponent := exponent == 1<<f.exponent-1
	switch {
	case f.special == ieee && topExponent && fraction == 0:
		return math.Inf(int(sign))
	case f.special == ieee && topExponent, f.special == nanIsAllOnes && magnitude == signBit-1, f.special == nanIsMinus0 && bits == signBit:
		return math.NaN()
	case exponent == 0 && !f.unsigned:
		return sign * math.Ldexp(float64(fraction), 1-f.bias-f.fraction)
	}
	return sign * math.Ldexp(float64(fraction|1<<f.fraction), exponent-f.bias-f.fraction)
}

func (f *floatFormat) encode(v float64) uint64 {
	signBit := uint64(1) << (f.exponent + f.fraction)
	var sign uint64
	if math.Signbit(v) && !f.unsigned {
		sign = signBit
	}
	largest := signBit - 1
	overflow := signBit - 1
	nan := signBit - 1
	switch f.special {
	case ieee:
		overflow = signBit - 1<<f.fraction
		largest = overflow - 1
		nan = overflow | 1<<(f.fraction-1)
	case nanIsAllOnes:
		largest--
	case nanIsMinus0:
		overflow = signBit
		nan = signBit
	}
	if math.IsNaN(v) {
		return nan
	}
	if math.IsInf(v, 0) {
		return sign | overflow
	}
	lowest := 1
	if f.unsigned {
		lowest = 0
	}
	_, exponent := math.Frexp(v)
	exponent = max(exponent-1+f.bias, lowest)
	if v == 0 {
		exponent = lowest
	}
	// A significand that rounds up to the next power of two carries into the exponent.
	significand := int64(math.RoundToEven(math.Ldexp(math.Abs(v), f.fraction+f.bias-exponent)))
	magnitude := uint64(max(int64(exponent-1)<<f.fraction+significand, 0))
	switch {
	case magnitude > largest:
		return sign | overflow
	case magnitude == 0 && f.special == nanIsMinus0:
		return 0
	}
	return sign | magnitude
}

// storedFraction is the number of bits below the exponent.
func (f *floatFormat) storedFraction() uint {
	if f.explicitOne {
		return uint(f.fraction + 1)
	}
	return uint(f.fraction)
}

func (a FloatAttr) bigBits() *big.Int {
	bits := new(big.Int).SetUint64(a.High)
	return bits.Lsh(bits, 64).Or(bits, new(big.Int).SetUint64(a.Bits))
}

// exact returns a finite number's magnitude as significand * 2^exponent.
func (a FloatAttr) exact() (significand *big.Int, exponent int, finite bool) {
	if a.Type.width <= 64 {
		v := a.Value()
		fraction, exponent := math.Frexp(math.Abs(v))
		return big.NewInt(int64(fraction * (1 << 53))), exponent - 53, !math.IsInf(v, 0) && !math.IsNaN(v)
	}
	f := a.Type.format
	top, significand := new(big.Int).DivMod(a.bigBits(), new(big.Int).Lsh(big.NewInt(1), f.storedFraction()), new(big.Int))
	exponent = int(top.Int64()) & (1<<f.exponent - 1)
	if exponent != 0 {
		significand.SetBit(significand, f.fraction, 1)
	}
	return significand, max(exponent, 1) - f.bias - f.fraction, exponent != 1<<f.exponent-1
}

func (a FloatAttr) wideValue() float64 {
	significand, exponent, finite := a.exact()
	x := new(big.Float).SetInt(significand)
	v, _ := x.SetMantExp(x, exponent).Float64()
	if !finite && int(significand.TrailingZeroBits()) != a.Type.format.fraction {
		return math.NaN()
	}
	if a.High>>(a.Type.width-65)&1 != 0 {
		return -v
	}
	return v
}

func wideFloat(t *Type, v float64) FloatAttr {
	f := t.format
	fraction, exponent := math.Frexp(math.Abs(v))
	exponent += f.bias - 1
	switch {
	case v == 0:
		exponent = 0
	case math.IsInf(v, 0):
		fraction = 0.5
		exponent = 1<<f.exponent - 1
	case math.IsNaN(v):
		fraction = 0.75
		exponent = 1<<f.exponent - 1
	}
	bits := big.NewInt(int64(fraction * (1 << 53)))
	bits.Lsh(bits, uint(f.fraction-52))
	if !f.explicitOne {
		bits.SetBit(bits, f.fraction, 0)
	}
	if math.Signbit(v) {
		exponent |= 1 << f.exponent
	}
	bits.Or(bits, new(big.Int).Lsh(big.NewInt(int64(exponent)), f.storedFraction()))
	high, low := new(big.Int).DivMod(bits, new(big.Int).Lsh(big.NewInt(1), 64), new(big.Int))
	return FloatAttr{Type: t, Bits: low.Uint64(), High: high.Uint64()}
}
