package math

import "math"

// Go's functions overflow too early, misread subnormal numbers on some processors, or cancel near 1.
// These agree with the C library there too, and are Go's everywhere else.

const (
	// largeExponent is short of where Go's exp overflows.
	largeExponent = 700
	leastNormal   = 0x1p-1022
	// liftBits is a shift that makes any subnormal number a normal one.
	liftBits = 64
)

func isSubnormal(x float64) bool { return x > 0 && x < leastNormal }

// scaledExp is exp(x) * scale, for an x whose exp alone may overflow.
func scaledExp(x, scale float64) float64 {
	root := math.Exp(x / 2)
	return root * scale * root
}

func exp(x float64) float64 {
	if x > largeExponent {
		return scaledExp(x, 1)
	}
	return math.Exp(x)
}

func sinh(x float64) float64 {
	if math.Abs(x) > largeExponent {
		return scaledExp(math.Abs(x), math.Copysign(0.5, x))
	}
	return math.Sinh(x)
}

func cosh(x float64) float64 {
	if math.Abs(x) > largeExponent {
		return scaledExp(math.Abs(x), 0.5)
	}
	return math.Cosh(x)
}

func log(x float64) float64 {
	if isSubnormal(x) {
		return math.Log(math.Ldexp(x, liftBits)) - liftBits*math.Ln2
	}
	return math.Log(x)
}

func log2(x float64) float64 {
	if x > 1 && x < math.Sqrt2 {
		return math.Log(x) * math.Log2E
	}
	return math.Log2(x)
}

func log10(x float64) float64 {
	if isSubnormal(x) {
		return log(x) * math.Log10E
	}
	return math.Log10(x)
}

func pow(x, y float64) float64 {
	if isSubnormal(x) && math.Abs(y) < 2 { // A larger power is out of range in any case.
		return math.Pow(math.Ldexp(x, liftBits), y) * math.Exp2(-liftBits*y)
	}
	return math.Pow(x, y)
}
