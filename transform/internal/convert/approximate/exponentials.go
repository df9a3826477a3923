package approximate

import "math"

// The layout of an f32.
const (
	mantissaBits    = 23
	exponentBias    = 127
	signAndExponent = -1 << mantissaBits
	allButSign      = math.MaxInt32
)

// The layout of an f64.
const (
	wideMantissaBits = 52
	wideExponentBias = 1023
)

// ln 2 is split so that an exponent times the first part is exact.
const (
	ln2High = 0.693145752
	ln2Low  = 1.42860677e-6
)

// Adding rounder to a small float rounds it to an integer, which then stands in the low bits of the sum, with two biases.
const rounder = 1.5*(1<<mantissaBits) + 2*exponentBias

// power is 2^n * exp(r), where |r| <= ln(2) / 2. It holds 2^n as two factors, so that results overflow and become
// subnormal where they should, and holds exp(r) - 1.
type power struct{ first, second, series value }

// newPower takes n + rounder, whose bits, shifted up, are the exponents of the factors. The series is a minimax polynomial
// for the relative error, evaluated in pairs of terms, since its latency bounds the speed.
func newPower(e emitter, shifted, r value) power {
	square := e.mul(r, r)
	series := e.mulAdd(e.float(0.00138145999), square, e.horner(r, 0.00836871541, 0.0416683879))
	series = e.mulAdd(series, square, e.horner(r, 0.166665206, 0.499999934))
	series = e.mulAdd(series, square, r)

	exponent := e.bitsOf(shifted)
	halved := e.Value("arith.shli", exponent, e.int(mantissaBits-1))
	firstHalf := e.Value("arith.andi", halved, e.int(signAndExponent))
	whole := e.Value("arith.shli", exponent, e.int(mantissaBits))
	secondHalf := e.Value("arith.subi", whole, firstHalf)
	return power{first: e.fromBits(firstHalf), second: e.fromBits(secondHalf), series: series}
}

func (p power) value(e emitter) value { return e.mul(e.mulAdd(p.series, p.first, p.first), p.second) }

// powerOfE is exp(x), with n = round(x / ln 2) and r = x - n ln 2.
func powerOfE(e emitter, x value) power {
	const (
		underflows = -104
		overflows  = 89
	)
	x = e.clamp(x, underflows, overflows)
	shifted := e.mulAdd(x, e.float(math.Log2E), e.float(rounder))
	n := e.sub(shifted, e.float(rounder))
	r := e.sub(x, e.mul(n, e.float(ln2High)))
	r = e.sub(r, e.mul(n, e.float(ln2Low)))
	return newPower(e, shifted, r)
}

func exp(e emitter, x value) value { return powerOfE(e, x).value(e) }

func exp2(e emitter, x value) value {
	const (
		underflows = -151
		overflows  = 129
	)
	x = e.clamp(x, underflows, overflows)
	shifted := e.add(x, e.float(rounder))
	fraction := e.sub(x, e.sub(shifted, e.float(rounder)))
	return newPower(e, shifted, e.mul(fraction, e.float(math.Ln2))).value(e)
}

// expm1 is 2^n (exp(r) - 1) + (2^n - 1), in which nothing cancels. Where the 1 no longer counts, it is exp.
func expm1(e emitter, x value) value {
	const oneIsLost = 20
	p := powerOfE(e, x)
	scale := e.mul(p.first, p.second)
	exact := e.mulAdd(p.series, scale, e.sub(scale, e.float(1)))
	return e.Value("math.copysign", e.choose(x, "ogt", e.float(oneIsLost), p.value(e), exact), x)
}

// wideExp2 is 2^x in f64, to 10 digits, where that is a normal number.
func wideExp2(w emitter, x value) value {
	const wideRounder = 1.5*(1<<wideMantissaBits) + wideExponentBias
	shifted := w.add(x, w.float(wideRounder))
	fraction := w.sub(x, w.sub(shifted, w.float(wideRounder)))
	series := w.horner(fraction, 1.519615368492611e-05, 0.0001546675651307172, 0.001333393506836686, 0.009618038131322955,
		0.0555041036597495, 0.2402265106656748, 0.6931471807045376, 1)
	return w.mul(series, w.fromBits(w.Value("arith.shli", w.bitsOf(shifted), w.int(wideMantissaBits))))
}

// erf is x times a minimax quotient of polynomials in x^2. Where erf rounds to 1 the quotient is held, so the product goes on
// rising, and is cut off.
func erf(e emitter, x value) value {
	const saturates = 3.92
	square := e.atMost(e.mul(x, x), saturates*saturates)
	above := e.horner(square, 2.05009379e-06, 0.000284882583, 0.00376560029, 0.052748674, 0.190406046, 1.12837915)
	below := e.horner(square, 3.80917744e-05, 0.00116253187, 0.0149691836, 0.114108944, 0.502075706, 1)
	return e.clamp(e.mul(x, e.div(above, below)), -1, 1)
}

// erfc(|x|) is exp(-x^2) times a minimax polynomial in t = 1 / (1 + 3|x| / 8), in f64; and erfc(-x) = 2 - erfc(x).
func erfc(e emitter, x value) value {
	const underflows = 10.1
	w := e.wide()
	magnitude := w.convert("arith.extf", e.atMost(e.Value("math.absf", x), underflows))
	t := w.div(w.float(1), w.horner(magnitude, 0.375, 1))
	series := w.horner(t, -0.0317567300404987, 0.1882187598974731, -0.4281118808781312, 0.4477036601797277, -0.2714631343536718,
		0.2190856033993175, 0.08144674295662968, 0.1761922953717701, 0.1954489143046561, 0.2116679647447774, 0.2115678039569859)
	bell := wideExp2(w, w.mul(w.mul(magnitude, magnitude), w.float(-math.Log2E)))
	tail := e.convert("arith.truncf", w.mul(bell, w.mul(series, t)))
	return e.choose(x, "olt", e.float(0), e.sub(e.float(2), tail), tail)
}

// tanh is odd, so it is computed on |x| and given the sign of x. Far from zero it is 1 - 2 / (exp(2|x|) + 1). Near zero
// that difference cancels, so a minimax polynomial takes over.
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
	far := e.sub(one, e.div(e.float(2), denominator))

	unsigned := e.choose(magnitude, "olt", e.float(nearZero), near, far)
	return e.fromBits(e.Value("arith.ori", e.bitsOf(unsigned), sign))
}
