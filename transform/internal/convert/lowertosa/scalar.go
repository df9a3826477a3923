package lowertosa

import (
	"math"
	"sync"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/tosa"
	"github.com/tinytile/tinytile/payload"
)

// scalarRule gives the body of an elementwise op, or nil for an element type on which it is not defined.
type scalarRule func(l *lowering) bodyFunc

var scalarRules = sync.OnceValue(func() map[string]scalarRule {
	return map[string]scalarRule{
		"tosa.add":    byKind(single("arith.addf"), single("arith.addi")),
		"tosa.sub":    byKind(single("arith.subf"), single("arith.subi")),
		"tosa.mul":    byKind(func(*lowering) bodyFunc { return multiplyFloats }, multiplyInts),
		"tosa.intdiv": byKind(nil, bySign("arith.divsi", "arith.divui")),
		"tosa.abs":    byKind(single("math.absf"), absInt),
		"tosa.negate": byKind(single("arith.negf"), negateInt),
		"tosa.pow":    byKind(single("math.powf"), nil),

		"tosa.ceil":       byKind(single("math.ceil"), nil),
		"tosa.floor":      byKind(single("math.floor"), nil),
		"tosa.cos":        byKind(single("math.cos"), nil),
		"tosa.sin":        byKind(single("math.sin"), nil),
		"tosa.erf":        byKind(single("math.erf"), nil),
		"tosa.exp":        byKind(single("math.exp"), nil),
		"tosa.log":        byKind(single("math.log"), nil),
		"tosa.rsqrt":      byKind(single("math.rsqrt"), nil),
		"tosa.tanh":       byKind(single("math.tanh"), nil),
		"tosa.reciprocal": byKind(func(*lowering) bodyFunc { return reciprocal }, nil),
		"tosa.sigmoid":    byKind(func(*lowering) bodyFunc { return sigmoid }, nil),

		"tosa.bitwise_and":            byKind(nil, single("arith.andi")),
		"tosa.bitwise_or":             byKind(nil, single("arith.ori")),
		"tosa.bitwise_xor":            byKind(nil, single("arith.xori")),
		"tosa.bitwise_not":            byKind(nil, func(*lowering) bodyFunc { return invert }),
		"tosa.logical_and":            single("arith.andi"),
		"tosa.logical_or":             single("arith.ori"),
		"tosa.logical_xor":            single("arith.xori"),
		"tosa.logical_not":            func(*lowering) bodyFunc { return invert },
		"tosa.logical_left_shift":     byKind(nil, single("arith.shli")),
		"tosa.logical_right_shift":    byKind(nil, single("arith.shrui")),
		"tosa.arithmetic_right_shift": byKind(nil, shiftRight),
		"tosa.clz":                    byKind(nil, single("math.ctlz")),

		"tosa.equal":         comparison("oeq", "eq", "eq"),
		"tosa.greater":       comparison("ogt", "sgt", "ugt"),
		"tosa.greater_equal": comparison("oge", "sge", "uge"),
		"tosa.select":        single("arith.select"),
		"tosa.maximum":       byKind(floatExtremum("maximumf"), bySign("arith.maxsi", "arith.maxui")),
		"tosa.minimum":       byKind(floatExtremum("minimumf"), bySign("arith.minsi", "arith.minui")),
		"tosa.clamp":         byKind(clampFloat, clampInt),
		"tosa.cast":          cast,
	}
})

func byKind(onFloats, onInts scalarRule) scalarRule {
	return func(l *lowering) bodyFunc {
		chosen := onInts
		if l.in[0].Type().Elem().IsFloat() {
			chosen = onFloats
		}
		if chosen == nil {
			return nil
		}
		return chosen(l)
	}
}

// single is a body of one op, on the data operands.
func single(name string) scalarRule {
	return func(l *lowering) bodyFunc {
		return func(s scalars, x values) value { return s.Value(name, x[:len(tosa.Data(l.op))]...) }
	}
}

func bySign(signed, unsigned string) scalarRule {
	return func(l *lowering) bodyFunc { return single(l.bySign(signed, unsigned))(l) }
}

func (l *lowering) bySign(signed, unsigned string) string {
	if l.unsigned() {
		return unsigned
	}
	return signed
}

func comparison(onFloats, signed, unsigned string) scalarRule {
	return func(l *lowering) bodyFunc {
		return func(s scalars, x values) value {
			if x[0].Type().IsFloat() {
				return s.compare(onFloats, x[0], x[1])
			}
			return s.compare(l.bySign(signed, unsigned), x[0], x[1])
		}
	}
}

func invert(s scalars, x values) value         { return s.with("xori", x[0], -1) }
func multiplyFloats(s scalars, x values) value { return s.do("mulf", x[0], x[1]) }
func reciprocal(s scalars, x values) value     { return s.do("divf", s.number(x[0].Type(), 1), x[0]) }

func sigmoid(s scalars, x values) value {
	one := s.number(x[0].Type(), 1)
	return s.do("divf", one, s.do("addf", s.Value("math.exp", s.do("negf", x[0])), one))
}

func absInt(l *lowering) bodyFunc {
	if l.unsigned() {
		return first
	}
	return func(s scalars, x values) value {
		return s.do("maxsi", x[0], s.do("subi", s.number(x[0].Type(), 0), x[0]))
	}
}

func multiplyInts(l *lowering) bodyFunc {
	t := l.result.Elem()
	shift := l.in[2]
	return func(s scalars, x values) value {
		if tosa.IsZero(shift) {
			return s.do("muli", s.extend(t, x[0], l.unsigned()), s.extend(t, x[1], l.unsigned()))
		}
		if len(x) == 2 {
			x = append(x[:2:2], s.only(shift))
		}
		return s.to(t, s.scale(s.extend(payload.I32, x[0], l.unsigned()), s.extend(payload.I32, x[1], l.unsigned()), x[2], "SINGLE_ROUND"))
	}
}

// negateInt is input_zp + output_zp - x, in a type that is wide enough, and then saturated.
func negateInt(l *lowering) bodyFunc {
	t := l.result.Elem()
	unsigned := l.unsigned()
	return func(s scalars, x values) value {
		var sum value
		wide := payload.I64
		if len(x) > 1 {
			sum = s.do("addi", s.extend(wide, x[1], unsigned), s.extend(wide, x[2], unsigned))
		} else {
			total := splatInt(l.in[1], unsigned) + splatInt(l.in[2], unsigned)
			_, greatest := tosa.Range(min(t.Width(), 62), unsigned)
			switch reach := greatest + 1 + max(total, -total); {
			case reach <= math.MaxInt16:
				wide = payload.I16
			case reach <= math.MaxInt32:
				wide = payload.I32
			}
			sum = s.number(wide, total)
		}
		return s.saturate(t, s.do("subi", sum, s.extend(wide, x[0], unsigned)), unsigned)
	}
}

func shiftRight(l *lowering) bodyFunc {
	shift := l.bySign("shrsi", "shrui")
	return func(s scalars, x values) value {
		t := x[0].Type()
		shifted := s.do(shift, x[0], x[1])
		if !l.op.Flag("round") {
			return shifted
		}
		lastOut := s.with("andi", s.to(payload.I1, s.do(shift, x[0], s.with("subi", x[1], 1))), 1)
		up := s.pick(s.compare("sgt", x[1], s.number(t, 0)), lastOut, s.number(payload.I1, 0))
		return s.do("addi", shifted, s.extend(t, up, true))
	}
}

func floatExtremum(name string) scalarRule {
	return func(l *lowering) bodyFunc {
		return func(s scalars, x values) value {
			result := s.do(name, x[0], x[1])
			if !tosa.IgnoresNaN(l.op) {
				return result
			}
			return s.pick(s.isNaN(x[1]), x[0], s.pick(s.isNaN(x[0]), x[1], result))
		}
	}
}

func clampFloat(l *lowering) bodyFunc {
	return func(s scalars, x values) value {
		least := s.Constant(l.op.Attr("min_val"))
		greatest := s.Constant(l.op.Attr("max_val"))
		result := s.do("maximumf", s.do("minimumf", x[0], greatest), least)
		if !tosa.IgnoresNaN(l.op) {
			return result
		}
		return s.pick(s.isNaN(x[0]), least, result)
	}
}

func clampInt(l *lowering) bodyFunc {
	return func(s scalars, x values) value {
		least := s.number(x[0].Type(), l.op.Int("min_val"))
		greatest := s.number(x[0].Type(), l.op.Int("max_val"))
		return s.do(l.bySign("minsi", "minui"), greatest, s.do(l.bySign("maxsi", "maxui"), least, x[0]))
	}
}

func cast(l *lowering) bodyFunc {
	from := l.in[0].Type().Elem()
	to := l.result.Elem()
	return func(s scalars, x values) value {
		switch {
		case from == to:
			return x[0]
		case to == payload.I1 && from.IsFloat():
			return s.compare("une", x[0], s.number(from, 0))
		case to == payload.I1:
			return s.compare("ne", x[0], s.number(from, 0))
		case from.IsInt():
			return s.extend(to, x[0], from == payload.I1 || l.unsigned())
		case to.IsFloat():
			return s.convert(to, x[0])
		}
		return s.nearestInt(to, x[0], isUnsigned(l.op.Result(0)))
	}
}

// nearestInt rounds a float to an integer type, and saturates.
func (s scalars) nearestInt(t *payload.Type, x value, unsigned bool) value {
	from := x.Type()
	rounded := s.Value("math.roundeven", x)
	least, greatest := tosa.Range(t.Width(), unsigned)
	beyond := math.Ldexp(1, t.Width()-1)
	if unsigned {
		beyond *= 2
	}
	convert := func(x value) value { return arith.Cast(s.Builder, x, t, unsigned) }
	switch limit := payload.Float(from, beyond).Value(); {
	case math.IsInf(limit, 0) && !unsigned: // Every finite number fits.
		result := s.pick(s.compare("ueq", rounded, s.float(from, math.Inf(1))), s.number(t, greatest), convert(rounded))
		return s.pick(s.compare("ueq", rounded, s.float(from, math.Inf(-1))), s.number(t, least), result)
	case t.Width() < 53 && payload.Float(from, float64(greatest)).Value() == float64(greatest):
		return convert(s.do("maximumf", s.do("minimumf", rounded, s.number(from, greatest)), s.number(from, least)))
	}
	result := convert(s.do("maximumf", rounded, s.number(from, least)))
	return s.pick(s.compare("uge", rounded, s.float(from, beyond)), s.number(t, greatest), result)
}

// extreme is the least or the greatest finite number of a type, from which a maximum or a minimum starts.
func extreme(t *payload.Type, greatest, unsigned bool) payload.Attr {
	if t.IsInt() {
		low, high := tosa.Range(t.Width(), unsigned)
		if greatest {
			return payload.Int(t, high)
		}
		return payload.Int(t, low)
	}
	// Below the sign, the bits of floats are in the order of their values.
	number := payload.FloatAttr{Type: t, Bits: 1<<(t.Width()-1) - 1}
	if infinity := payload.Float(t, math.Inf(1)); math.IsInf(infinity.Value(), 1) {
		number.Bits = infinity.Bits - 1
	} else if math.IsNaN(number.Value()) {
		number.Bits--
	}
	if greatest {
		return number
	}
	return payload.Float(t, -number.Value())
}
