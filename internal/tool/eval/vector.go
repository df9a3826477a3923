package eval

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

// vectorOp compiles the ops that make and rearrange vectors. A scalable vector has its least length.
func (c *compiler) vectorOp(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	out := c.slotsOf(op.Results())
	var shape []int
	if len(out) > 0 {
		shape = ints(op.Result(0).Type().Shape())
	}
	// byIndex makes the step of an op that says what each lane of its result is.
	byIndex := func(at func(f frame, index []int) lane) step {
		return c.gives(op, func(f frame) *grid { return c.generate(shape, func(index []int) lane { return at(f, index) }) })
	}
	switch op.Name() {
	case "vector.vscale":
		return c.givesIndex(op, func(frame) int { return 1 })
	case "vector.step":
		return byIndex(func(_ frame, index []int) lane { return indexLane(index[0]) })
	case "vector.constant_mask", "vector.create_mask":
		bounds := payload.MixedValues(op.Operands())
		if op.Is("vector.constant_mask") {
			bounds = payload.JoinMixed(op.Ints("mask_dim_sizes"), nil)
		}
		sizes := c.mixed(bounds)
		return c.gives(op, func(f frame) *grid {
			box := &grid{shape: sizes(f)}
			return c.generate(shape, func(index []int) lane { return lane{word: arith.BoolWord(box.shape[0] > 0 && box.contains(index))} })
		})
	case "vector.broadcast":
		return c.gives(op, func(f frame) *grid { return c.broadcast(f[in[0]], shape) })
	case "vector.shape_cast":
		return c.from(op, func(_ frame, source *grid) *grid { return source.reshaped(shape) })
	case "vector.transpose":
		order := ints(op.Ints("permutation"))
		return c.from(op, func(_ frame, source *grid) *grid { return c.snapshot(source.permuted(order)) })
	case "vector.extract", "vector.insert":
		return c.extractOrInsert(op, shape)
	case "vector.to_elements":
		return func(f frame) {
			for i, l := range f[in[0]].current() {
				f[out[i]].lane = l
			}
		}
	case "vector.extract_strided_slice", "vector.scalable.extract":
		offsets := stridedOffsets(op, len(shape))
		return c.from(op, func(_ frame, source *grid) *grid {
			return c.snapshot(c.window(source, offsets, shape, ones(len(shape))))
		})
	case "vector.insert_strided_slice", "vector.scalable.insert":
		offsets := stridedOffsets(op, len(shape))
		return c.from(op, func(f frame, source *grid) *grid {
			sizes := append(ones(len(shape)-len(source.shape)), source.shape...)
			return c.inserted(f[in[1]].grid, c.window(f[in[1]].grid, offsets, sizes, ones(len(shape))), source.current())
		})
	case "vector.shuffle":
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
	case "vector.interleave":
		return c.gives(op, func(f frame) *grid {
			result := c.allocate(shape, lane{})
			for i := range result.lanes {
				result.lanes[i] = f[in[i%2]].current()[i/2]
			}
			return result
		})
	case "vector.deinterleave":
		return func(f frame) {
			f[out[0]].grid = c.allocate(shape, lane{})
			f[out[1]].grid = c.allocate(shape, lane{})
			for i, l := range f[in[0]].current() {
				f[out[i%2]].lanes[i/2] = l
			}
		}
	case "vector.bitcast":
		return c.from(op, func(_ frame, source *grid) *grid {
			return c.recut(source, shape, op.Operand(0).Type().Elem(), op.Result(0).Type().Elem())
		})
	case "vector.fma":
		fma := c.fma(op.Result(0).Type().Elem())
		return c.from(op, func(f frame, a *grid) *grid { return c.zip(fma, a, f[in[1]].grid, f[in[2]].grid) })
	case "vector.mask":
		return c.masked(op)
	case "vector.print":
		return c.print(op)
	}
	return c.reductionOp(op)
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
		return arith.Round(t, math.FMA(a.Float(), b.Float(), acc.Float())), true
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
func (c *compiler) extractOrInsert(op *payload.Op, shape []int) step {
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
		g, index := f[whole].grid, position(f)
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
			l := lanes[(i*to.Width()+bit)/from.Width()]
			bits |= l.word.Bits(from) >> ((i*to.Width() + bit) % from.Width()) & 1 << bit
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
	return func(f frame) {
		run(f)
		f[result].grid = c.zip(func(on, a, b lane) lane { return [...]lane{b, a}[c.known(on)&1] }, f[in[0]].grid, f[result].grid, f[in[1]].grid)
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
