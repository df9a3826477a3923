package eval

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

// vscale is 1, so a scalable vector has its least length.
func (c *compiler) vscale(op *payload.Op) step {
	return c.givesIndex(op, func(frame) int { return 1 })
}

func (c *compiler) laneNumbers(op *payload.Op) step {
	shape := ints(op.Result(0).Type().Shape())
	return c.gives(op, func(frame) *grid { return c.generate(shape, func(index []int) lane { return indexLane(index[0]) }) })
}

func (c *compiler) boxMask(op *payload.Op) step {
	shape := ints(op.Result(0).Type().Shape())
	bounds := payload.MixedValues(op.Operands())
	if op.Is("vector.constant_mask") {
		bounds = payload.JoinMixed(op.Ints("mask_dim_sizes"), nil)
	}
	sizes := c.mixed(bounds)
	return c.gives(op, func(f frame) *grid {
		box := &grid{shape: sizes(f)}
		return c.generate(shape, func(index []int) lane { return lane{word: arith.BoolWord(box.shape[0] > 0 && box.contains(index))} })
	})
}

func (c *compiler) broadcastOp(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	shape := ints(op.Result(0).Type().Shape())
	return c.gives(op, func(f frame) *grid { return c.broadcast(f[in[0]], shape) })
}

func (c *compiler) shapeCast(op *payload.Op) step {
	shape := ints(op.Result(0).Type().Shape())
	return c.from(op, func(_ frame, source *grid) *grid { return source.reshaped(shape) })
}

func (c *compiler) transposeVector(op *payload.Op) step {
	order := ints(op.Ints("permutation"))
	return c.from(op, func(_ frame, source *grid) *grid { return c.snapshot(source.permuted(order)) })
}

func (c *compiler) toElements(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	out := c.slotsOf(op.Results())
	return func(f frame) {
		for i, l := range f[in[0]].current() {
			f[out[i]].lane = l
		}
	}
}

func (c *compiler) extractStrided(op *payload.Op) step {
	shape := ints(op.Result(0).Type().Shape())
	offsets := stridedOffsets(op, len(shape))
	return c.from(op, func(_ frame, source *grid) *grid {
		return c.snapshot(c.window(source, offsets, shape, ones(len(shape))))
	})
}

func (c *compiler) insertStrided(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	shape := ints(op.Result(0).Type().Shape())
	offsets := stridedOffsets(op, len(shape))
	return c.from(op, func(f frame, source *grid) *grid {
		sizes := append(ones(len(shape)-len(source.shape)), source.shape...)
		return c.inserted(f[in[1]].grid, c.window(f[in[1]].grid, offsets, sizes, ones(len(shape))), source.current())
	})
}

func (c *compiler) shuffle(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	shape := ints(op.Result(0).Type().Shape())
	picks := ints(op.Ints("mask"))
	poison := c.undefinedBy(op)
	row := product(shape[1:])
	return c.gives(op, func(f frame) *grid {
		both := slices.Concat(f[in[0]].current(), f[in[1]].current())
		result := c.allocate(shape, poison)
		for i, pick := range picks {
			if pick >= 0 {
				copy(result.lanes[i*row:], both[pick*row:][:row])
			}
		}
		return result
	})
}

func (c *compiler) interleave(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	shape := ints(op.Result(0).Type().Shape())
	return c.gives(op, func(f frame) *grid {
		result := c.allocate(shape, lane{})
		for i := range result.lanes {
			result.lanes[i] = f[in[i%2]].current()[i/2]
		}
		return result
	})
}

func (c *compiler) deinterleave(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	out := c.slotsOf(op.Results())
	shape := ints(op.Result(0).Type().Shape())
	return func(f frame) {
		f[out[0]].grid = c.allocate(shape, lane{})
		f[out[1]].grid = c.allocate(shape, lane{})
		for i, l := range f[in[0]].current() {
			f[out[i%2]].lanes[i/2] = l
		}
	}
}

func (c *compiler) vectorBitcast(op *payload.Op) step {
	shape := ints(op.Result(0).Type().Shape())
	return c.from(op, func(_ frame, source *grid) *grid {
		return c.recut(source, shape, op.Operand(0).Type().Elem(), op.Result(0).Type().Elem())
	})
}

func (c *compiler) vectorFMA(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	fma := c.fma(op.Result(0).Type().Elem())
	return c.from(op, func(f frame, a *grid) *grid { return c.zip(fma, a, f[in[1]].grid, f[in[2]].grid) })
}

func stridedOffsets(op *payload.Op, rank int) []int {
	offsets := make([]int, rank)
	if op.HasAttr("pos") {
		offsets[0] = int(op.Int("pos"))
	} else {
		copy(offsets, ints(op.Ints("offsets")))
	}
	return offsets
}

func (c *compiler) fma(t *payload.Type) laneFunc {
	return c.lift(func(a, b, acc arith.Word) (arith.Word, bool) {
		return arith.FMA(t, a.Float(), b.Float(), acc.Float()), true
	})
}

func (m *machine) broadcast(source value, shape []int) *grid {
	if source.grid == nil {
		return m.allocate(shape, source.lane)
	}
	stretched := &grid{storage: source.storage, shape: shape, strides: make([]int, len(shape))}
	for dim, size := range source.shape {
		if size > 1 {
			stretched.strides[len(shape)-len(source.shape)+dim] = source.strides[dim]
		}
	}
	return m.snapshot(stretched)
}

// extractOrInsert gives poison for a position outside the vector.
func (c *compiler) extractOrInsert(op *payload.Op) step {
	shape := ints(op.Result(0).Type().Shape())
	in := c.slotsOf(op.Operands())
	position := c.mixed(op.MixedList("static_position", "dynamic_position"))
	poison := c.undefinedBy(op)
	inserts := op.Is("vector.insert")
	isScalar := !op.Result(0).Type().IsVector()
	whole := in[0]
	if inserts {
		whole = in[1]
	}
	return c.givesValue(op, func(f frame) value {
		g := f[whole].grid
		index := position(f)
		switch {
		case !g.contains(index) && isScalar:
			return value{lane: poison}
		case !g.contains(index):
			return value{grid: c.allocate(shape, poison)}
		case isScalar:
			return value{lane: g.at(index)}
		case inserts:
			return value{grid: c.inserted(g, c.below(g, index), lanesOf(f[in[0]]))}
		default:
			return value{grid: c.snapshot(c.below(g, index)).reshaped(shape)}
		}
	})
}

// recut reads the bits of a vector, least first, as elements of another width.
func (m *machine) recut(source *grid, shape []int, from, to *payload.Type) *grid {
	out := m.allocate(shape, lane{})
	lanes := source.current()
	for i := range out.lanes {
		var bits uint64
		for bit := range to.Width() {
			position := i*to.Width() + bit
			l := lanes[position/from.Width()]
			set := l.word.Bits(from) >> (position % from.Width()) & 1
			bits |= set << bit
			out.lanes[i].undefined = cmp.Or(out.lanes[i].undefined, l.undefined)
		}
		out.lanes[i].word = arith.FromBits(to, bits)
	}
	return out
}

// maskOf tells whether the lane at an index is on, by the op's own mask and that of a vector.mask around it.
func (c *compiler) maskOf(op *payload.Op, own *payload.Value) func(f frame, index []int) bool {
	slots := c.slotsOf(slices.DeleteFunc([]*payload.Value{own, c.masks[op]}, func(v *payload.Value) bool { return v == nil }))
	return func(f frame, index []int) bool {
		for _, slot := range slots {
			if c.known(f[slot].at(index)) == 0 {
				return false
			}
		}
		return true
	}
}

func (c *compiler) masked(op *payload.Op) step {
	c.masks[op.Body().First()] = op.Operand(0)
	run := c.choice(op, func(frame) int { return 0 })
	if op.Named("passthru") == nil {
		return run
	}
	in := c.slotsOf(op.Operands())
	result := c.slot(op.Result(0))
	choose := func(on, computed, passthru lane) lane {
		if c.known(on) != 0 {
			return computed
		}
		return passthru
	}
	return func(f frame) {
		run(f)
		f[result].grid = c.zip(choose, f[in[0]].grid, f[result].grid, f[in[1]].grid)
	}
}

func (c *compiler) print(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	ending := map[string]string{"newline": "\n", "comma": ", ", "open": "( ", "close": " )"}[op.Text("punctuation")]
	return func(f frame) {
		if c.options.Output == nil {
			return
		}
		text := op.Text("stringLiteral")
		if len(in) > 0 {
			text = c.spell(f[in[0]], op.Operand(0).Type().Elem())
		}
		if !op.HasAttr("stringLiteral") {
			text += ending
		}
		if _, err := fmt.Fprint(c.options.Output, text); err != nil {
			panic(abort{err})
		}
	}
}

func (m *machine) spell(v value, t *payload.Type) string {
	switch {
	case v.grid != nil && len(v.shape) == 0:
		return m.spell(value{lane: v.at(nil)}, t)
	case v.grid != nil:
		text := "( "
		for i := range v.shape[0] {
			text += m.spell(value{grid: m.below(v.grid, []int{i})}, t) + ", "
		}
		return text[:len(text)-len(", ")] + " )"
	case v.undefined != 0:
		m.raise(Fault, m.undefinedError(v.lane, m.op.Loc(), "what is printed"))
	case t.IsFloat():
		return fmt.Sprintf("%.6g", v.word.Float())
	case t == payload.I1 || t.Signedness() == payload.Unsigned:
		return fmt.Sprint(v.word.Unsigned(t.Width()))
	}
	return fmt.Sprint(v.word)
}
