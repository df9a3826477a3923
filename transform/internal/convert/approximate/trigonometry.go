package approximate

import "math"

// largestAngle bounds the angles that these functions take: up to it, a multiple of piHigh is exact in f64.
const largestAngle = 1 << 20

// wave is sin(x + phase * pi), in f64. With n the nearest whole number to x / pi + phase, that is (-1)^n sin(r), where
// r = x - (n - phase) pi lies within pi / 2 of zero. Pi has two parts, so that r keeps its precision next to a zero.
func wave(w emitter, x value, phase float64) value {
	const (
		piHigh  = 0x1.921fb544p1
		piLow   = math.Pi - piHigh
		rounder = 1.5 * (1 << wideMantissaBits)
		signBit = 63
	)
	shifted := w.add(w.mulAdd(x, w.float(1/math.Pi), w.float(phase)), w.float(rounder))
	halfTurns := w.sub(w.sub(shifted, w.float(rounder)), w.float(phase))
	r := w.sub(x, w.mul(halfTurns, w.float(piHigh)))
	r = w.sub(r, w.mul(halfTurns, w.float(piLow)))
	series := w.horner(w.mul(r, r), -2.388861063047794e-08, 2.752536788710666e-06, -0.0001984086789645388, 0.008333331106280871,
		-0.1666666662609667, 1)
	parity := w.Value("arith.shli", w.bitsOf(shifted), w.int(signBit))
	return w.fromBits(w.Value("arith.xori", w.bitsOf(w.mul(r, series)), parity))
}

const quarterTurn = 0.5

func sin(e emitter, x value) value {
	w := e.wide()
	return e.convert("arith.truncf", wave(w, w.convert("arith.extf", x), 0))
}

func cos(e emitter, x value) value {
	w := e.wide()
	return e.convert("arith.truncf", wave(w, w.convert("arith.extf", x), quarterTurn))
}

func tan(e emitter, x value) value {
	w := e.wide()
	x = w.convert("arith.extf", x)
	return e.convert("arith.truncf", w.div(wave(w, x, 0), wave(w, x, quarterTurn)))
}
