package approximate

import "math"

// split writes x = m * 2^n with m within a factor of sqrt(2) of 1. Where x has no finite logarithm, n is that logarithm.
// Subtracting the bits of sqrt(1/2) leaves n in the exponent's place. A subnormal x is first scaled to be normal.
func split(e emitter, x value) (m, n value) {
	const smallestNormal = 0x1p-126
	isSubnormal := e.compare(x, "olt", e.float(smallestNormal))
	bits := e.bitsOf(e.pick(isSubnormal, e.Value("arith.mulf", x, e.float(1<<mantissaBits)), x))
	offset := e.Value("arith.subi", bits, e.int(int64(math.Float32bits(math.Sqrt2/2))))
	m = e.fromBits(e.Value("arith.subi", bits, e.Value("arith.andi", offset, e.int(signAndExponent))))
	n = e.convert("arith.sitofp", e.Value("arith.shrsi", offset, e.int(mantissaBits)))
	n = e.sub(n, e.pick(isSubnormal, e.float(mantissaBits), e.float(0)))

	n = e.choose(x, "olt", e.float(math.Inf(1)), n, x)
	notPositive := e.choose(x, "oeq", e.float(0), e.float(math.Inf(-1)), e.float(math.NaN()))
	return m, e.choose(x, "ogt", e.float(0), n, notPositive)
}

// logNearOne is log(1 + f) - f, as a minimax polynomial, for the f that split leaves.
func logNearOne(e emitter, f value) value {
	series := e.horner(f, -0.0762306078, 0.12905503, -0.132429811, 0.141816349, -0.166090567, 0.200019846, -0.250015848, 0.333333255,
		-0.499999883)
	return e.mul(e.mul(f, f), series)
}

// logPlus is log(x) + small. It adds its terms from the least to the greatest.
func logPlus(e emitter, x, small value) value {
	m, n := split(e, x)
	f := e.sub(m, e.float(1))
	rest := e.mulAdd(n, e.float(ln2Low), logNearOne(e, f))
	if small != nil {
		rest = e.add(rest, small)
	}
	return e.mulAdd(n, e.float(ln2High), e.add(rest, f))
}

func log(e emitter, x value) value { return logPlus(e, x, nil) }

// log1p takes the logarithm of u = 1 + x, and adds what rounding u lost, times the derivative 1 / u.
func log1p(e emitter, x value) value {
	one := e.float(1)
	u := e.add(x, one)
	correction := e.div(e.sub(x, e.sub(u, one)), u)
	correction = e.choose(correction, "oeq", correction, correction, e.float(0)) // It is NaN where u is 0 or infinite.
	return e.choose(u, "oeq", one, x, logPlus(e, u, correction))
}

func log2(e emitter, x value) value {
	m, n := split(e, x)
	f := e.sub(m, e.float(1))
	return e.mulAdd(e.add(logNearOne(e, f), f), e.float(math.Log2E), n)
}

// wideLog2 gives log2(x) in f64, to 11 digits, by a series in s = (m - 1) / (m + 1).
func wideLog2(e emitter, x value) value {
	m, n := split(e, x)
	w := e.wide()
	one := w.float(1)
	m = w.convert("arith.extf", m)
	s := w.div(w.sub(m, one), w.add(m, one))
	series := w.horner(w.mul(s, s), 0.3407330175057015, 0.4116725948802191, 0.5770835861930113, 0.9617966733441328, 2.88539008179005)
	return w.mulAdd(s, series, w.convert("arith.extf", n))
}

// log10 is computed in f64, so that a power of ten gives a whole number.
func log10(e emitter, x value) value {
	w := e.wide()
	return e.convert("arith.truncf", w.mul(wideLog2(e, x), w.float(math.Ln2/math.Ln10)))
}

// pow is 2^(y log2 |x|) in f64, since the product magnifies the logarithm's error. Its special cases are C's.
func pow(e emitter, x, y value) value {
	const (
		underflows = -151
		overflows  = 129
	)
	w := e.wide()
	magnitude := e.Value("math.absf", x)
	exponent := w.mul(w.convert("arith.extf", y), wideLog2(e, magnitude))
	rough := e.convert("arith.truncf", exponent)
	size := e.convert("arith.truncf", wideExp2(w, exponent))
	size = e.choose(rough, "ogt", e.float(overflows), e.float(math.Inf(1)), size)
	size = e.choose(rough, "olt", e.float(underflows), e.float(0), size)
	one := e.float(1)
	size = e.choose(y, "oeq", e.float(0), one, e.choose(magnitude, "oeq", one, one, size))

	half := e.mul(y, e.float(0.5))
	signed := e.choose(e.Value("math.floor", half), "oeq", half, size, e.Value("math.copysign", size, x))
	hasNoRoot := e.Value("arith.andi", e.compare(x, "olt", e.float(0)), e.compare(x, "ogt", e.float(math.Inf(-1))))
	return e.choose(e.Value("math.floor", y), "oeq", y, signed, e.pick(hasNoRoot, e.float(math.NaN()), size))
}

// wholePower multiplies x by itself, by repeated squaring. Past a square that is in f64, so that it rounds about once.
func wholePower(e emitter, x value, n int64) value {
	if n == 2 {
		return e.Value("arith.mulf", x, x)
	}
	w := e.wide()
	product := w.float(1)
	square := w.convert("arith.extf", x)
	for rest := max(n, -n); rest > 0; rest /= 2 {
		if rest%2 == 1 {
			product = w.mul(product, square)
		}
		if rest > 1 {
			square = w.mul(square, square)
		}
	}
	if n < 0 {
		product = w.div(w.float(1), product)
	}
	return e.convert("arith.truncf", product)
}

func rsqrt(e emitter, x value) value { return e.div(e.float(1), e.Value("math.sqrt", x)) }

// round adds the largest float below one half, which cannot carry a number that is below a half over it.
func round(e emitter, x value) value {
	belowHalf := e.float(float64(math.Nextafter32(0.5, 0)))
	return e.Value("math.trunc", e.add(x, e.Value("math.copysign", belowHalf, x)))
}
