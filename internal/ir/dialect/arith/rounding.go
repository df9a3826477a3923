package arith

import (
	"math"

	"github.com/tinytile/tinytile/payload"
)

// A result that passes through float64 on its way to a narrower float could be rounded twice. So the first rounding
// is to odd: an inexact result has its last bit set, and is then never mistaken for a tie.

// FMA gives a * b + c in the float type t, rounded once.
func FMA(t *payload.Type, a, b, c float64) Word {
	if t == payload.F64 {
		return floatWord(math.FMA(a, b, c))
	}
	return Round(t, sumToOdd(a*b, c)) // The product of two narrower floats is exact.
}

func sumToOdd(a, b float64) float64 {
	sum := a + b
	roundedB := sum - a
	lost := (a - (sum - roundedB)) + (b - roundedB)
	if lost == 0 || math.IsNaN(lost) {
		return sum
	}
	bits := math.Float64bits(sum)
	if (lost < 0) != (sum < 0) {
		bits--
	}
	return math.Float64frombits(bits | 1)
}

// roundInteger gives the number of a float type that is nearest to an integer.
func roundInteger[I Word | uint64](to *payload.Type, n I) Word {
	if to == payload.F64 {
		return floatWord(float64(n))
	}
	low := I(uint32(n))
	return Round(to, sumToOdd(float64(n-low), float64(low)))
}
