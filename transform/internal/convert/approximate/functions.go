package approximate

import "math"

// The layout of an f32.
const (
	mantissaBits    = 23
	exponentBias    = 127
	signAndExponent = -1 << mantissaBits
	allButSign      = math.MaxInt32
)

// exp(x) = 2^n * exp(r), where n = round(x / ln 2) and r = x - n ln 2, so that |r| <= ln(2) / 2.
//
// Adding 1.5 * 2^23 to a small float rounds it to an integer, which then stands in the low bits of the sum; shifted up,
// those are the exponent of 2^n. That scale is applied in two halves, each with its own bias, so that results overflow
// and become subnormal where they should. exp(r) - 1 is a minimax polynomial for the relative error, evaluated in pairs
// of terms, since its latency bounds the speed. The result is within 2 units in the last place.
func exp(e emitter, x value) value {
	const (
		underflows = -104
		overflows  = 89
		rounder    = 1.5*(1<<mantissaBits) + 2*exponentBias
		// ln 2 is split so that n times the first part is exact.
		ln2High = 0.693145752
		ln2Low  = 1.42860677e-6
	)
	x = e.clamp(x, underflows, overflows)
	shifted := e.mulAdd(x, e.float(math.Log2E), e.float(rounder))
	n := e.sub(shifted, e.float(rounder))
	r := e.sub(x, e.mul(n, e.float(ln2High)))
	r = e.sub(r, e.mul(n, e.float(ln2Low)))

	square := e.mul(r, r)
	series := e.mulAdd(e.float(0.00138145999), square, e.horner(r, 0.00836871541, 0.0416683879))
	series = e.mulAdd(series, square, e.horner(r, 0.166665206, 0.499999934))
	series = e.mulAdd(series, square, r)

	exponent := e.bitsOf(shifted)
	halved := e.Value("arith.shli", exponent, e.int(mantissaBits-1))
	firstHalf := e.Value("arith.andi", halved, e.int(signAndExponent))
	whole := e.Value("arith.shli", exponent, e.int(mantissaBits))
	secondHalf := e.Value("arith.subi", whole, firstHalf)
	scale := e.fromBits(firstHalf)
	return e.mul(e.mulAdd(series, scale, scale), e.fromBits(secondHalf))
}

// tanh is odd, so it is computed on |x| and given the sign of x. Far from zero it is 1 - 2 / (exp(2|x|) + 1). Near zero
// that difference cancels, so a minimax polynomial takes over. The result is within 2 units in the last place.
func tanh(e emitter, x value) value {
	const nearZero = 0.625
	bits := e.bitsOf(x)
	magnitudeBits := e.Value("arith.andi", bits, e.int(allButSign))
	sign := e.Value("arith.xori", bits, magnitudeBits)
	magnitude := e.fromBits(magnitudeBits)

	square := e.mul(x, x)
	series := e.horner(square, -0.00571658368, 0.0206501925, -0.0537433831, 0.1333149, -0.333332839)
	near := e.mulAdd(e.mul(series, square), magnitude, magnitude)

	one := e.float(1)
	denominator := e.add(exp(e, e.add(magnitude, magnitude)), one)
	far := e.sub(one, e.Value("arith.divf", e.float(2), denominator))

	unsigned := e.choose(magnitude, "olt", e.float(nearZero), near, far)
	return e.fromBits(e.Value("arith.ori", e.bitsOf(unsigned), sign))
}
