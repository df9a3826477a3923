package eval

import (
	"cmp"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

// laneFunc computes one lane from up to three.
type laneFunc func(a, b, c lane) lane

func (c *compiler) constantOp(op *payload.Op) step {
	result := c.slot(op.Result(0))
	constant := c.constant(op, op.Attr("value"), op.Result(0).Type())
	return func(f frame) { f[result] = constant }
}

// selectOp takes a whole array or buffer by a scalar condition, and otherwise goes lane by lane.
func (c *compiler) selectOp(op *payload.Op) step {
	if op.Operand(0).Type().IsShaped() || !op.Result(0).Type().IsShaped() {
		return c.lanewiseOp(op)
	}
	in := c.slotsOf(op.Operands())
	return c.givesValue(op, func(f frame) value {
		if c.known(f[in[0]].lane) != 0 {
			return f[in[1]]
		}
		return f[in[2]]
	})
}

func (c *compiler) conversionCast(op *payload.Op) step {
	if !changesSign(op) {
		return c.unsupported(op)
	}
	return c.forwards(op)
}

func (c *compiler) lanewiseOp(op *payload.Op) step {
	if op.Result(0).Type().IsMemRef() {
		return c.unsupported(op)
	}
	first := c.lanewise(op, 0)
	if op.NumResults() == 1 {
		return first
	}
	second := c.lanewise(op, 1)
	return func(f frame) {
		first(f)
		second(f)
	}
}

// changesSign reports whether op gives an integer's bits a type of another signedness.
func changesSign(op *payload.Op) bool {
	if !op.Is("builtin.unrealized_conversion_cast") || op.NumOperands() != 1 || op.NumResults() != 1 {
		return false
	}
	from := op.Operand(0).Type()
	to := op.Result(0).Type()
	return from.IsInt() && to.IsInt() && from.Width() == to.Width()
}

func (c *compiler) constant(op *payload.Op, attr payload.Attr, t *payload.Type) value {
	if resource, ok := attr.(payload.ResourceAttr); ok {
		attr, ok = resource.Dense()
		if !ok {
			c.raise(Unsupported, op.Errorf("the file does not hold the elements of %v", resource))
		}
	}
	var fill lane
	switch attr := attr.(type) {
	case payload.IntAttr, payload.FloatAttr:
		fill.word = arith.WordOf(attr)
	case payload.DenseAttr:
		g := c.allocate(ints(t.Shape()), lane{})
		for i := range g.lanes {
			g.lanes[i].word = arith.WordOf(attr.At(i))
		}
		return value{grid: g}
	default:
		if !arith.IsPoison(attr) && !op.Is("memref.global") || t.IsShaped() && !t.IsStatic() {
			c.raise(Unsupported, op.Errorf("the evaluator cannot read this constant"))
		}
		fill = c.undefinedBy(op)
	}
	if t.IsShaped() {
		return value{grid: c.allocate(ints(t.Shape()), fill)}
	}
	return value{lane: fill}
}

// lift makes a kernel pass on undefined lanes. Where it has no result, it gives poison.
func (c *compiler) lift(kernel arith.Kernel) laneFunc {
	poison := c.undefinedBy(c.op)
	return func(a, b, third lane) lane {
		if a.undefined|b.undefined|third.undefined != 0 {
			return lane{undefined: cmp.Or(a.undefined, b.undefined, third.undefined)}
		}
		if word, ok := kernel(a.word, b.word, third.word); ok {
			return lane{word: word}
		}
		return poison
	}
}

func (c *compiler) laneFunc(op *payload.Op, result int) laneFunc {
	kernel := arith.KernelOf(op, result)
	if kernel == nil {
		c.stop(Unsupported, "the evaluator rounds only to the nearest float")
	}
	compute := c.lift(keepingFlags(op, kernel))
	switch {
	case op.Is("arith.select"):
		return func(condition, a, b lane) lane {
			if condition.undefined != 0 {
				return condition
			}
			if condition.word&1 != 0 {
				return a
			}
			return b
		}
	case op.Is("arith.andi", "arith.ori"):
		// Masks are combined so: one operand decides, whatever the other is.
		decisive := lane{word: arith.BoolWord(op.Is("arith.ori"))}
		return func(a, b, _ lane) lane {
			if a == decisive || b == decisive {
				return decisive
			}
			return compute(a, b, lane{})
		}
	case op.Def().Speculatable != nil: // A division, which traps where others give poison.
		return func(a, b, _ lane) lane {
			if b.undefined != 0 {
				c.raise(Fault, c.undefinedError(b, op.Loc(), op.Name()+": the divisor"))
			}
			if _, ok := kernel(a.word, b.word, 0); !ok {
				c.failf("dividing by %d has no result here, and traps", b.word)
			}
			return compute(a, b, lane{})
		}
	}
	return compute
}

func (c *compiler) lanewise(op *payload.Op, result int) step {
	out := c.slot(op.Result(result))
	zero := c.newSlot()
	in := [3]int{zero, zero, zero}
	copy(in[:], c.slotsOf(op.Operands()))
	compute := c.laneFunc(op, result)
	if !op.Result(result).Type().IsShaped() {
		a := in[0]
		b := in[1]
		third := in[2]
		return func(f frame) { f[out].lane = compute(f[a].lane, f[b].lane, f[third].lane) }
	}
	return func(f frame) { f[out] = value{grid: c.zip(compute, f[in[0]].grid, f[in[1]].grid, f[in[2]].grid)} }
}

// zip applies compute to the lanes of tensors or vectors of one shape. All but the first may be nil.
func (m *machine) zip(compute laneFunc, operands ...*grid) *grid {
	out := m.allocate(operands[0].shape, lane{})
	out.argument = operands[0].argument
	in := [3][]lane{out.lanes, out.lanes, out.lanes} // Each is read as zero before it is written.
	for i, g := range operands {
		if g != nil {
			m.sameShape(operands[0], g)
			in[i] = g.current()
		}
	}
	for i := range out.lanes {
		out.lanes[i] = compute(in[0][i], in[1][i], in[2][i])
	}
	return out
}

// combiner is the named binary op of arith, on elements of type t.
func (c *compiler) combiner(name string, t *payload.Type) func(a, b lane) lane {
	kernel := arith.BinaryKernel(name, t)
	if kernel == nil || !arith.FitsWord(t) {
		c.stop(Unsupported, "the evaluator cannot combine elements of %v in this way", t)
	}
	compute := c.lift(kernel)
	return func(a, b lane) lane { return compute(a, b, lane{}) }
}
