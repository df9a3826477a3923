package llvm

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/llvm"
	"github.com/tinytile/tinytile/payload"
)

// total is the rule of an intrinsic that has a flag to make one input poison, which stays off.
func total(name, poisonFlag string) rule {
	return lanewise(func(c *converter, _ *payload.Op, t *payload.Type, x []value) value {
		return c.b.Typed(name, t, x, llvm.Attr(poisonFlag, payload.Bool(false)))
	})
}

// The classes of llvm.is.fpclass, from bit 0: signaling and quiet NaN, and then from minus to plus infinity.
const (
	nanClasses      = 0b00_0000_0011
	infiniteClasses = 0b10_0000_0100
	normalClasses   = 0b01_0000_1000
	zeroClasses     = 0b00_0110_0000
	finiteClasses   = 0b01_1111_1000
)

func (c *converter) isInClasses(x value, classes int64) value {
	return c.b.Typed("llvm.intr.is.fpclass", x.Type().WithElem(payload.I1), []value{x}, llvm.Attr("bit", payload.Int(payload.I32, classes)))
}

func classTest(classes int64) rule {
	return lanewise(func(c *converter, _ *payload.Op, _ *payload.Type, x []value) value {
		return c.isInClasses(x[0], classes)
	})
}

func reciprocalRoot(c *converter, op *payload.Op, t *payload.Type, x []value) value {
	return c.flagged("llvm.fdiv", op, t, c.b.Number(t, 1), c.flagged("llvm.intr.sqrt", op, t, x...))
}

// expMinusOne is u - 1, where u is exp(x). Near zero that lacks the bits that rounding took from u, and Kahan's factor
// x / log(u) puts them back. Where u is 1 the result is x; where u is 0, infinite or NaN, it needs no correction.
func expMinusOne(c *converter, op *payload.Op, t *payload.Type, x []value) value {
	u := c.flagged("llvm.intr.exp", op, t, x...)
	rough := c.flagged("llvm.fsub", op, t, u, c.b.Number(t, 1))
	if !c.ExactNearZero {
		return rough
	}
	factor := c.b.Value("llvm.fdiv", x[0], c.b.Value("llvm.intr.log", u))
	corrected := c.b.Select(c.isInClasses(u, normalClasses), c.b.Value("llvm.fmul", rough, factor), rough)
	return c.b.Select(c.isInClasses(rough, zeroClasses), x[0], corrected)
}

func (c *converter) logOnePlus(op *payload.Op) error {
	if c.ExactNearZero {
		return refuse("log(1 + x) would lose its precision near zero; convert-math-to-libm takes it")
	}
	return lanewise(func(c *converter, op *payload.Op, t *payload.Type, x []value) value {
		return c.flagged("llvm.intr.log", op, t, c.flagged("llvm.fadd", op, t, c.b.Number(t, 1), x[0]))
	})(c, op)
}

func clamp(c *converter, op *payload.Op, t *payload.Type, x []value) value {
	return c.flagged("llvm.intr.maximum", op, t, c.flagged("llvm.intr.minimum", op, t, x[0], x[2]), x[1])
}

// floatPower uses llvm.powi where that exists: for one exponent of 32 bits. Else f64 holds the exponents exactly.
func floatPower(c *converter, op *payload.Op, t *payload.Type, x []value) value {
	if x[1].Type() == payload.I32 {
		return c.flagged("llvm.intr.powi", op, t, x...)
	}
	wide := t
	if t.Elem().Width() < payload.F64.Width() {
		wide = t.WithElem(payload.F64)
	}
	power := c.flagged("llvm.intr.pow", op, wide, c.b.Cast("llvm.fpext", x[0], wide), c.b.Cast("llvm.sitofp", x[1], wide))
	return c.b.Cast("llvm.fptrunc", power, t)
}

// integerPower squares once for each bit of the exponent. A negative exponent gives 0, unless the base is 1 or -1,
// for which only its lowest bit counts anyway.
func integerPower(c *converter, _ *payload.Op, t *payload.Type, x []value) value {
	base := x[0]
	exponent := x[1]
	one := c.b.Number(t, 1)
	zero := c.b.Number(t, 0)
	power := one
	square := base
	rest := exponent
	for range t.Elem().Width() {
		isSet := c.b.Cast("llvm.trunc", rest, t.WithElem(payload.I1))
		power = c.b.Select(isSet, c.b.Value("llvm.mul", power, square), power)
		square = c.b.Value("llvm.mul", square, square)
		rest = c.b.Value("llvm.lshr", rest, one)
	}
	isUnit := c.b.Value("llvm.or", c.b.ICmp("eq", base, one), c.b.ICmp("eq", base, c.b.Number(t, -1)))
	return c.b.Select(c.b.Value("llvm.or", c.b.ICmp("sge", exponent, zero), isUnit), power, zero)
}

func (c *converter) sineAndCosine(op *payload.Op) error {
	if err := checkFloats(op); err != nil {
		return err
	}
	return c.mapRowsToPair(op, func(x []value) (sine, cosine value) {
		return c.flagged("llvm.intr.sin", op, x[0].Type(), x...), c.flagged("llvm.intr.cos", op, x[0].Type(), x...)
	})
}
