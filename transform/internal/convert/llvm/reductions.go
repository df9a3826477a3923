package llvm

import (
	"math"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/llvm"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

func (c *converter) reduction(op *payload.Op) error {
	if err := checkFloats(op); err != nil {
		return err
	}
	return c.replace(op, c.reduce(op, c.Converted(op.Operand(0))))
}

// masked converts a vector.mask around a reduction, whose lanes that are off get the neutral element; or around nothing.
func (c *converter) masked(op *payload.Op) error {
	inner := vector.MaskedOp(op)
	if inner == nil {
		results := op.Body().Last().Operands()
		if passthru := op.Named("passthru"); passthru != nil {
			results[0] = arith.Select(c.Builder, op.Operand(0), results[0], passthru)
		}
		return c.replace(op, results...)
	}
	if !inner.Is(vector.ReductionName) {
		return refuse("the %s in it has no masked form in LLVM", inner.Name())
	}
	if err := checkFloats(inner); err != nil {
		return err
	}
	lanes := c.Converted(inner.Operand(0))
	neutral := c.b.Const(lanes.Type(), neutralOf(vector.KindOf(inner), lanes.Type().Elem()))
	return c.replace(op, c.reduce(inner, c.b.Select(c.Converted(op.Operand(0)), lanes, neutral)))
}

// neutralOf is the scalar that changes no other under a kind. For a sum of floats that is -0, since -0 + 0 is 0.
func neutralOf(kind vector.Kind, t *payload.Type) payload.Attr {
	if kind == vector.Add && t.IsFloat() {
		return payload.Float(t, math.Copysign(0, -1))
	}
	return arith.Neutral(kind.OpName(t), t)
}

func (c *converter) reduce(op *payload.Op, lanes value) value {
	kind := vector.KindOf(op)
	t := lanes.Type().Elem()
	acc := c.operand(op, "acc")
	const prefix = llvm.Intrinsic + "vector.reduce."
	if t.IsFloat() && (kind == vector.Add || kind == vector.Mul) {
		flags := op.Text("fastmath")
		if c.Reassociate && flags == "none" {
			flags = "reassoc"
		} else if c.Reassociate && flags != "fast" {
			flags += ",reassoc"
		}
		if acc == nil {
			acc = c.b.Const(t, neutralOf(kind, t))
		}
		return c.b.Typed(prefix+"f"+string(kind), t, []value{acc, lanes}, llvm.FastMath(flags))
	}
	intrinsic, isRenamed := map[vector.Kind]string{
		"minui": "umin", "minsi": "smin", "maxui": "umax", "maxsi": "smax",
		"minnumf": "fmin", "maxnumf": "fmax", "minimumf": "fminimum", "maximumf": "fmaximum",
	}[kind]
	if !isRenamed {
		intrinsic = string(kind)
	}
	reduced := c.flagged(prefix+intrinsic, op, t, lanes)
	if acc == nil {
		return reduced
	}
	return c.Value(kind.OpName(t), reduced, acc)
}
