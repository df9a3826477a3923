package llvm

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/index"
	"github.com/tinytile/tinytile/internal/ir/dialect/llvm"
	"github.com/tinytile/tinytile/payload"
)

// A laneOp builds the result of an elementwise op, of type t, from scalars or 1-D vectors.
type laneOp func(c *converter, op *payload.Op, t *payload.Type, x []value) value

// rowsOf is one row of each operand.
func (c *converter) rowsOf(op *payload.Op, position []int64) []value {
	rows := op.Operands()
	for i, v := range rows {
		rows[i] = c.row(v, position)
	}
	return rows
}

func (c *converter) mapRows(op *payload.Op, build laneOp) error {
	t := op.Result(0).Type()
	return c.replace(op, c.fromRows(t, func(position []int64) value { return build(c, op, c.rowType(t), c.rowsOf(op, position)) }))
}

// mapRowsToPair is mapRows for an op with two results.
func (c *converter) mapRowsToPair(op *payload.Op, build func(x []value) (first, second value)) error {
	var seconds []value
	firsts := c.fromRows(op.Result(0).Type(), func(position []int64) value {
		first, second := build(c.rowsOf(op, position))
		seconds = append(seconds, second)
		return first
	})
	return c.replace(op, firsts, c.fromRows(op.Result(1).Type(), func([]int64) value {
		second := seconds[0]
		seconds = seconds[1:]
		return second
	}))
}

// lanewise is the rule of an elementwise op that computes.
func lanewise(build laneOp) rule {
	return func(c *converter, op *payload.Op) error {
		if err := checkFloats(op); err != nil {
			return err
		}
		return c.mapRows(op, build)
	}
}

// like is the rule of an op that LLVM has under another name.
func like(name string) rule {
	return lanewise(func(c *converter, op *payload.Op, t *payload.Type, x []value) value {
		return c.flagged(name, op, t, x...)
	})
}

// flagged makes an op with those flags of another that it can take, and with the attributes that that one does not declare.
func (c *converter) flagged(name string, like *payload.Op, t *payload.Type, x ...value) value {
	def := c.Context().Def(name)
	var attrs []payload.NamedAttr
	for _, attr := range like.Attrs() {
		slot := like.Def().AttrSlot(attr.Name)
		if slot != nil && attr.Value == slot.Default {
			continue
		}
		switch attr.Name {
		case "fastmath":
			attr = llvm.FastMath(like.Text(attr.Name))
		case "overflowFlags":
			attr = llvm.Overflow(like.Text(attr.Name))
		}
		if slot == nil || def.AttrSlot(attr.Name) != nil {
			attrs = append(attrs, attr)
		}
	}
	return c.b.Typed(name, t, x, attrs...)
}

// expanded is the rule of an op of two operands that is written with simpler ones.
func expanded(build func(b *payload.Builder, x, y value) value) rule {
	return func(c *converter, op *payload.Op) error {
		return c.replace(op, build(c.Builder, op.Operand(0), op.Operand(1)))
	}
}

func (c *converter) constant(op *payload.Op) error {
	t := op.Result(0).Type()
	attr := op.Attr("value")
	if t.IsMemRef() {
		return refuse("a constant buffer must be a memref.global")
	}
	if dense, ok := attr.(payload.DenseAttr); ok && t.Rank() == 0 {
		attr = dense.Reshape(t.WithShape([]int64{1}))
	}
	return c.replace(op, c.b.Const(c.resultType(op), attr))
}

// resize is the rule of a cast to or from an index.
func resize(unsigned bool) rule {
	return func(c *converter, op *payload.Op) error {
		if op.Operand(0).Type().IsMemRef() {
			return c.retypeBuffer(op)
		}
		return c.mapRows(op, func(c *converter, _ *payload.Op, t *payload.Type, x []value) value {
			return c.b.Resize(x[0], t, unsigned)
		})
	}
}

// retypeBuffer converts a cast between memrefs whose elements have the same bits.
func (c *converter) retypeBuffer(op *payload.Op) error {
	from := c.Types.Convert(op.Operand(0).Type().Elem())
	to := c.Types.Convert(op.Result(0).Type().Elem())
	if from.Width() != to.Width() {
		return refuse("the elements of the two memrefs differ in size")
	}
	return c.replace(op, c.Converted(op.Operand(0)))
}

func (c *converter) bitcast(op *payload.Op) error {
	if op.Operand(0).Type().IsMemRef() {
		return c.retypeBuffer(op)
	}
	return c.mapRows(op, func(c *converter, _ *payload.Op, t *payload.Type, x []value) value {
		return c.b.Cast("llvm.bitcast", x[0], t)
	})
}

func (c *converter) choose(op *payload.Op) error {
	if op.Operand(0).Type().IsVector() {
		return c.mapRows(op, func(c *converter, _ *payload.Op, _ *payload.Type, x []value) value {
			return c.b.Select(x[0], x[1], x[2])
		})
	}
	return c.replace(op, c.b.Value("llvm.select", c.AllConverted(op.Operands())...))
}

func (c *converter) compareIndices(op *payload.Op) error {
	return c.replace(op, c.b.ICmp(index.Predicate(op), c.Converted(op.Operand(0)), c.Converted(op.Operand(1))))
}

func (c *converter) addExtended(op *payload.Op) error {
	return c.mapRowsToPair(op, func(x []value) (sum, carry value) {
		both := c.b.Value("llvm.intr.uadd.with.overflow", x...)
		return c.b.Member(both, 0), c.b.Member(both, 1)
	})
}

// multiplyExtended multiplies in twice the width, which a cast gives.
func multiplyExtended(cast string) rule {
	return func(c *converter, op *payload.Op) error {
		return c.mapRowsToPair(op, func(x []value) (low, high value) {
			t := x[0].Type()
			width := t.Elem().Width()
			wide := t.WithElem(payload.IntType(2 * width))
			product := c.b.Value("llvm.mul", c.b.Cast(cast, x[0], wide), c.b.Cast(cast, x[1], wide))
			upper := c.b.Value("llvm.lshr", product, c.b.Number(wide, int64(width)))
			return c.b.Cast("llvm.trunc", product, t), c.b.Cast("llvm.trunc", upper, t)
		})
	}
}

func roundFloat(c *converter, op *payload.Op, t *payload.Type, x []value) value {
	if !op.HasAttr("roundingmode") {
		return c.flagged("llvm.fptrunc", op, t, x...)
	}
	const name = "llvm.intr.experimental.constrained.fptrunc"
	mode := map[string]string{
		"to_nearest_even": "tonearest", "downward": "downward", "upward": "upward", "toward_zero": "towardzero",
		"to_nearest_away": "tonearestaway",
	}[op.Text("roundingmode")]
	return c.b.Typed(name, t, x, c.b.Case(name, "roundingmode", mode), c.b.Case(name, "fpExceptionBehavior", "ignore"))
}
