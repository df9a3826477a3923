package eval

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// typedView names the elements that memref.view lays over a buffer of bytes.
type typedView struct {
	shift int
	elem  *payload.Type
}

// memory marks a new array as a buffer, whose accesses are checked.
func (m *machine) memory(g *grid) *grid {
	g.madeBy = m.op
	return g
}

func (s *storage) free(by *payload.Op) {
	s.freedBy = by
	s.lanes = nil
	s.touches = nil
	s.history = nil
	for _, view := range s.views {
		view.free(by)
	}
}

func (m *machine) deallocate(g *grid) {
	m.checkLive(g.storage)
	if g.madeBy.Is("memref.alloca", "memref.global") {
		m.raise(Fault, m.op.Errorf("it frees memory that is not on the heap").Note(g.madeBy.Loc(), "the memory comes from here"))
	}
	g.free(m.op)
}

func (c *compiler) realloc(op *payload.Op) step {
	shape := c.shape(op.Result(0).Type(), op.Group("dynamicResultSize"))
	undefined := c.undefinedBy(op)
	return c.from(op, func(f frame, source *grid) *grid {
		out := c.memory(c.allocate(shape(f), undefined))
		copy(out.lanes, c.snapshot(source).lanes)
		c.deallocate(source)
		return out
	})
}

func (c *compiler) getGlobal(op *payload.Op) step {
	global := c.symbols.Resolve(op, op.Attr("name"))
	return c.gives(op, func(frame) *grid { return c.global(global, op.Result(0).Type()) })
}

func (c *compiler) storeElement(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	index := c.subscripts(op)
	return func(f frame) {
		stored := f[in[0]]
		g := f[in[1]].grid
		if stored.grid == nil {
			c.store(g.storage, c.locate(g, index(f)), stored.lane)
		} else {
			c.overwrite(c.below(g, index(f)), stored.grid)
		}
	}
}

func (c *compiler) copyInto(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	if op.NumResults() == 1 {
		return c.from(op, func(f frame, source *grid) *grid {
			c.sameShape(source, f[in[1]].grid)
			return source
		})
	}
	return func(f frame) {
		c.sameShape(f[in[0]].grid, f[in[1]].grid)
		c.overwrite(f[in[1]].grid, c.snapshot(f[in[0]].grid))
	}
}

func (c *compiler) toTensor(op *payload.Op) step {
	return c.from(op, func(_ frame, source *grid) *grid { return c.snapshot(source) })
}

func (c *compiler) toBuffer(op *payload.Op) step {
	return c.from(op, func(_ frame, source *grid) *grid { return c.memory(c.snapshot(source)) })
}

func (c *compiler) loadElement(op *payload.Op) step {
	source := c.slot(op.Operand(0))
	index := c.subscripts(op)
	result := c.slot(op.Result(0))
	if op.Result(0).Type().IsShaped() {
		return c.from(op, func(f frame, g *grid) *grid { return c.snapshot(c.below(g, index(f))) })
	}
	return func(f frame) {
		g := f[source].grid
		f[result].lane = c.load(g.storage, c.locate(g, index(f)))
	}
}

func (c *compiler) alloc(op *payload.Op) step {
	t := op.Result(0).Type()
	shape := c.shape(t, op.Group("dynamicSizes"))
	undefined := c.undefinedBy(op)
	return c.gives(op, func(f frame) *grid {
		g := c.memory(c.laidOut(t, shape(f), undefined))
		if op.Is("memref.alloca") {
			c.stack = append(c.stack, g.storage)
		}
		return g
	})
}

// laidOut allocates with the static strides and offset of a memref type. Dynamic ones leave no gaps.
func (m *machine) laidOut(t *payload.Type, shape []int, fill lane) *grid {
	if t.Layout() == nil || t.Elem().IsShaped() {
		return m.allocate(shape, fill)
	}
	strides, offset, ok := t.Strides()
	if !ok {
		return m.allocate(shape, fill)
	}
	g := &grid{shape: shape, strides: ints(strides), offset: int(max(offset, 0))}
	extent := 1
	for dim, stride := range g.strides {
		if strides[dim] != payload.Dynamic {
			extent += max(stride, -stride) * max(shape[dim]-1, 0)
		}
	}
	for dim := range slices.Backward(shape) {
		if strides[dim] == payload.Dynamic {
			g.strides[dim] = extent
			extent *= max(shape[dim], 1)
		}
	}
	g.storage = m.allocate([]int{g.offset + extent}, fill).storage
	return g
}

func (c *compiler) global(op *payload.Op, t *payload.Type) *grid {
	if c.globals[op] == nil {
		if !op.HasAttr("initial_value") {
			c.stop(Unsupported, "@%s is defined elsewhere, so its elements are not known", op.SymbolName())
		}
		g := c.constant(op, op.Attr("initial_value"), t).grid
		g.madeBy = op
		g.born = 0
		c.globals[op] = g
	}
	return c.globals[op]
}

func (c *compiler) atomic(op *payload.Op) step {
	memref := c.slot(op.Named("memref"))
	index := c.subscripts(op)
	update := func(f frame, _ lane) lane { return f[c.slot(op.Operand(0))].lane }
	if op.Body() != nil {
		body := c.block(op.Body())
		update = func(f frame, old lane) lane {
			f[body.args[0]].lane = old
			body.run(f)
			return f[body.yields[0]].lane
		}
	} else if name := atomicCombiner(op.Int("kind")); name != "" {
		combine := c.combiner(name, op.Result(0).Type())
		operand := update
		update = func(f frame, old lane) lane { return combine(old, operand(f, old)) }
	}
	return c.givesValue(op, func(f frame) (old value) {
		c.atomically(func() {
			position := c.locate(f[memref].grid, index(f))
			old.lane = c.load(f[memref].storage, position)
			c.store(f[memref].storage, position, update(f, old.lane))
		})
		return old
	})
}

func (c *compiler) deallocUnlessRetained(op *payload.Op) step {
	buffers := c.slotsOf(op.Group("memrefs"))
	conditions := c.indexValues(op.Group("conditions"))
	retained := c.slotsOf(op.Group("retained"))
	out := c.slotsOf(op.Results())
	return func(f frame) {
		owned := map[*storage]bool{}
		for i, condition := range conditions(f) {
			owned[f[buffers[i]].storage] = owned[f[buffers[i]].storage] || condition != 0
		}
		for i, slot := range retained {
			f[out[i]].lane = indexLane(0)
			if owned[f[slot].storage] {
				f[out[i]].lane = indexLane(-1)
			}
		}
		for _, slot := range retained {
			delete(owned, f[slot].storage)
		}
		for _, slot := range buffers {
			if owned[f[slot].storage] {
				c.deallocate(f[slot].grid)
				delete(owned, f[slot].storage)
			}
		}
	}
}
