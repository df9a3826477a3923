package eval

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

func (c *compiler) empty(op *payload.Op) step {
	return c.blank(op, op.Operands())
}

func (c *compiler) allocTensor(op *payload.Op) step {
	if source := op.Named("copy"); source != nil {
		return c.givesValue(op, func(f frame) value { return f[c.slot(source)] })
	}
	return c.blank(op, op.Group("dynamic_sizes"))
}

func (c *compiler) splat(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	shape := c.shape(op.Result(0).Type(), op.Group("dynamicSizes"))
	return c.gives(op, func(f frame) *grid { return c.allocate(shape(f), f[in[0]].lane) })
}

func (c *compiler) fromElements(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	return c.gives(op, func(f frame) *grid {
		out := c.allocate(ints(op.Result(0).Type().Shape()), lane{})
		for i, slot := range in {
			out.lanes[i] = f[slot].lane
		}
		return out
	})
}

func (c *compiler) generateOp(op *payload.Op) step {
	shape := c.shape(op.Result(0).Type(), op.Operands())
	at := c.generator(op)
	return c.gives(op, func(f frame) *grid { return c.generate(shape(f), func(index []int) lane { return at(f, index) }) })
}

func (c *compiler) dim(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	return c.givesIndex(op, func(f frame) int {
		shape := f[in[0]].shape
		dim := c.known(f[in[1]].lane)
		if dim < 0 || dim >= len(shape) {
			c.failf("shape %v has no dimension %d", shape, dim)
		}
		return shape[dim]
	})
}

func (c *compiler) rank(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	return c.givesIndex(op, func(f frame) int { return len(f[in[0]].shape) })
}

func (c *compiler) cast(op *payload.Op) step {
	return c.from(op, func(_ frame, source *grid) *grid {
		c.conform(source, op.Result(0).Type())
		return source
	})
}

func (c *compiler) tensorBitcast(op *payload.Op) step {
	from := op.Operand(0).Type().Elem()
	to := op.Result(0).Type().Elem()
	convert := c.lift(func(a, _, _ arith.Word) (arith.Word, bool) { return arith.FromBits(to, a.Bits(from)), true })
	return c.from(op, func(_ frame, source *grid) *grid { return c.zip(convert, source) })
}

func (c *compiler) insertElement(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	index := c.subscripts(op)
	return c.gives(op, func(f frame) *grid {
		return c.inserted(f[in[1]].grid, c.below(f[in[1]].grid, index(f)), lanesOf(f[in[0]]))
	})
}

func (c *compiler) extractSlice(op *payload.Op) step {
	slice := c.slice(op)
	return c.from(op, func(f frame, source *grid) *grid { return c.snapshot(slice(f, source)) })
}

func (c *compiler) insertSlice(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	slice := c.slice(op)
	return c.from(op, func(f frame, source *grid) *grid {
		part := slice(f, f[in[1]].grid)
		c.sameShape(part, source)
		return c.inserted(f[in[1]].grid, part, source.current())
	})
}

func (c *compiler) reshapeTensor(op *payload.Op) step {
	reshape := c.reshape(op)
	return c.from(op, func(f frame, source *grid) *grid { return source.reshaped(reshape(f, source).shape) })
}

func (c *compiler) concatOp(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	return c.gives(op, func(f frame) *grid { return c.concat(f.values(in), int(op.Int("dim"))) })
}

// blank makes an array whose lanes have no value yet.
func (c *compiler) blank(op *payload.Op, dynamic []*payload.Value) step {
	shape := c.shape(op.Result(0).Type(), dynamic)
	undefined := c.undefinedBy(op)
	return c.gives(op, func(f frame) *grid { return c.allocate(shape(f), undefined) })
}

// generator runs a region that yields the element for an index.
func (c *compiler) generator(op *payload.Op) func(f frame, index []int) lane {
	body := c.block(op.Body())
	return func(f frame, index []int) lane {
		for dim, slot := range body.args {
			f[slot].lane = indexLane(index[dim])
		}
		body.run(f)
		return f[body.yields[0]].lane
	}
}

func (c *compiler) pad(op *payload.Op) step {
	lows := c.mixed(op.MixedList("static_low", "low"))
	highs := c.mixed(op.MixedList("static_high", "high"))
	padding := c.generator(op)
	return c.from(op, func(f frame, source *grid) *grid {
		low := slices.Clone(lows(f))
		shape := slices.Clone(highs(f))
		inner := make([]int, len(source.shape))
		for dim := range shape {
			if shape[dim] < 0 || low[dim] < 0 {
				c.failf("it pads shape %v by %v and %v, which must not be negative", source.shape, low, highs(f))
			}
			shape[dim] += low[dim] + source.shape[dim]
		}
		out := c.generate(shape, func(index []int) lane {
			for dim, i := range index {
				inner[dim] = i - low[dim]
				if inner[dim] < 0 || inner[dim] >= source.shape[dim] {
					return padding(f, index)
				}
			}
			return source.at(inner)
		})
		c.conform(out, op.Result(0).Type())
		return out
	})
}

func ones(count int) []int { return slices.Repeat([]int{1}, count) }

func (m *machine) concat(parts []value, along int) *grid {
	shape := slices.Clone(parts[0].shape)
	for _, part := range parts[1:] {
		for dim := range shape {
			if dim != along {
				m.sameSize(parts[0].grid, dim, part.grid, dim)
			}
		}
		shape[along] += part.shape[along]
	}
	out := m.allocate(shape, lane{})
	offsets := make([]int, len(shape))
	for _, part := range parts {
		m.overwrite(m.window(out, offsets, part.shape, ones(len(shape))), part.grid)
		offsets[along] += part.shape[along]
	}
	return out
}

// gatherOrScatter moves one slice for each row of coordinates.
func (c *compiler) gatherOrScatter(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	gathers := op.Is("tensor.gather")
	dimsName := "gather_dims"
	if op.HasAttr("scatter_dims") {
		dimsName = "scatter_dims"
	}
	dims := ints(op.Ints(dimsName))
	return c.gives(op, func(f frame) *grid {
		whole := f[in[len(in)-2]].grid
		coordinates := f[in[len(in)-1]].grid
		offsets := make([]int, len(whole.shape))
		sizes := slices.Clone(whole.shape)
		rows := coordinates.shape[:len(coordinates.shape)-1]
		for _, dim := range dims {
			sizes[dim] = 1
		}
		var gathered []lane
		for row := range product(rows) {
			for i, dim := range dims {
				offsets[dim] = c.known(coordinates.current()[row*len(dims)+i])
			}
			part := c.window(whole, offsets, sizes, ones(len(sizes)))
			if gathers {
				gathered = append(gathered, c.snapshot(part).lanes...)
			} else {
				whole = c.inserted(whole, part, f[in[0]].current()[row*product(sizes):])
			}
		}
		if !gathers {
			return whole
		}
		for _, dim := range slices.Backward(dims) {
			if op.Result(0).Type().Rank() < len(rows)+len(sizes) {
				sizes = slices.Delete(sizes, dim, dim+1)
			}
		}
		return (&grid{storage: &storage{lanes: gathered}}).reshaped(slices.Concat(rows, sizes))
	})
}

// reshape views an array through an expand_shape, collapse_shape or reshape.
func (c *compiler) reshape(op *payload.Op) func(f frame, source *grid) *grid {
	if op.Is("tensor.reshape", "memref.reshape") {
		sizes := c.slot(op.Operand(1))
		return func(f frame, source *grid) *grid {
			shape := lists.Map(c.snapshot(f[sizes].grid).lanes, c.known)
			if product(shape) != product(source.shape) {
				c.failf("shape %v cannot become %v", source.shape, shape)
			}
			return &grid{storage: source.storage, offset: source.offset, shape: shape, strides: rowMajor(shape)}
		}
	}
	groups := lists.Map(op.Elems("reassociation"), func(group payload.Attr) []int { return ints(payload.IntsOf(group)) })
	if op.Is("tensor.collapse_shape", "memref.collapse_shape") {
		return func(_ frame, source *grid) *grid { return c.collapsed(source, groups) }
	}
	sizes := c.mixed(op.MixedList("static_output_shape", "output_shape"))
	return func(f frame, source *grid) *grid {
		out := &grid{storage: source.storage, offset: source.offset, shape: slices.Clone(sizes(f))}
		out.strides = ones(len(out.shape))
		for dim, group := range groups {
			extent := 1
			for _, member := range slices.Backward(group) {
				out.strides[member] = extent * source.strides[dim]
				extent *= out.shape[member]
			}
			if extent != source.shape[dim] {
				c.demand(source, dim, extent)
				c.failf("shape %v cannot expand to %v", source.shape, out.shape)
			}
		}
		return out
	}
}

func (m *machine) collapsed(source *grid, groups [][]int) *grid {
	out := &grid{storage: source.storage, offset: source.offset, shape: ones(len(groups)), strides: ones(len(groups))}
	for dim, group := range groups {
		for _, member := range slices.Backward(group) {
			switch {
			case out.shape[dim] == 1:
				out.strides[dim] = source.strides[member]
			case source.shape[member] > 1 && source.strides[member] != out.strides[dim]*out.shape[dim] && product(source.shape) > 0:
				m.failf("dimensions %v are not contiguous in shape %v with strides %v", group, source.shape, source.strides)
			}
			out.shape[dim] *= source.shape[member]
		}
	}
	return out
}
