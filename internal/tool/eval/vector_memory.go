package eval

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// placer visits the lanes of a vector that an access moves, each with its position in the base.
type placer func(f frame, base *grid, visit func(lane, position int))

func (c *compiler) transferRead(op *payload.Op) step {
	return c.read(op, op.Named("padding"), c.transfer(op, op.Result(0).Type()))
}

func (c *compiler) transferWrite(op *payload.Op) step {
	return c.write(op, op.Operand(0), op.Operand(1), c.transfer(op, op.Operand(0).Type()))
}

func (c *compiler) vectorLoad(op *payload.Op) step {
	return c.read(op, nil, c.contiguous(op, op.Result(0).Type(), nil))
}

func (c *compiler) vectorStore(op *payload.Op) step {
	return c.write(op, op.Operand(0), op.Operand(1), c.contiguous(op, op.Operand(0).Type(), nil))
}

func (c *compiler) maskedLoad(op *payload.Op) step {
	return c.read(op, op.Named("pass_thru"), c.contiguous(op, op.Result(0).Type(), op.Named("mask")))
}

func (c *compiler) maskedStore(op *payload.Op) step {
	return c.write(op, op.Named("valueToStore"), op.Operand(0), c.contiguous(op, op.Named("valueToStore").Type(), op.Named("mask")))
}

func (c *compiler) gather(op *payload.Op) step {
	return c.read(op, op.Named("pass_thru"), c.scattered(op))
}

func (c *compiler) scatter(op *payload.Op) step {
	return c.write(op, op.Named("valueToStore"), op.Operand(0), c.scattered(op))
}

// read gives the lanes that place passes over the value of otherwise.
func (c *compiler) read(op *payload.Op, otherwise *payload.Value, place placer) step {
	shape := ints(op.Result(0).Type().Shape())
	fill := c.newSlot()
	if otherwise != nil {
		fill = c.slot(otherwise)
	}
	return c.from(op, func(f frame, base *grid) *grid {
		out := c.broadcast(f[fill], shape)
		place(f, base, func(i, position int) { out.lanes[i] = c.load(base.storage, position) })
		return out
	})
}

func (c *compiler) write(op *payload.Op, vector, base *payload.Value, place placer) step {
	source := c.slot(vector)
	dest := c.slot(base)
	if op.NumResults() == 0 {
		return func(f frame) {
			lanes := f[source].current()
			g := f[dest].grid
			c.spend(len(lanes))
			place(f, g, func(i, position int) { c.store(g.storage, position, lanes[i]) })
		}
	}
	return c.gives(op, func(f frame) *grid {
		lanes := f[source].current()
		g := f[dest].grid
		return c.updated(g, func(set func(int, lane)) { place(f, g, func(i, position int) { set(position, lanes[i]) }) })
	})
}

func (c *compiler) transfer(op *payload.Op, t *payload.Type) placer {
	start := c.subscripts(op)
	on := c.maskOf(op, op.Named("mask"))
	shape := ints(t.Shape())
	permutation := op.Map("permutation_map")
	inBounds := op.Ints("in_bounds")
	// moves pairs dimensions of the vector with those of the base. In this order they are the mask's.
	type move struct{ vector, base int }
	var moves []move
	for dim := range permutation.NumDims() {
		if result := permutation.ResultOfDim(dim); result >= 0 {
			moves = append(moves, move{result, dim})
		}
	}
	maskIndex := make([]int, len(moves))
	return func(f frame, base *grid, visit func(int, int)) {
		first := start(f)
		count := -1
		at := slices.Concat(first, shape[permutation.NumResults():])
		eachIndex(shape, func(index []int) {
			count++
			copy(at[len(first):], index[permutation.NumResults():])
			for i, m := range moves {
				maskIndex[i] = index[m.vector]
				at[m.base] = first[m.base] + index[m.vector]
				if at[m.base] >= base.shape[m.base] && (m.vector >= len(inBounds) || inBounds[m.vector] == 0) {
					return
				}
			}
			if on(f, maskIndex) {
				visit(count, c.locate(base, at))
			}
		})
	}
}

// contiguous places a vector along the last dimensions of the base. As in memory, a row may run on into the next.
func (c *compiler) contiguous(op *payload.Op, t *payload.Type, mask *payload.Value) placer {
	start := c.subscripts(op)
	on := c.maskOf(op, mask)
	shape := ints(t.Shape())
	packs := op.Is("vector.expandload", "vector.compressstore")
	return func(f frame, base *grid, visit func(int, int)) {
		first := start(f)
		count := -1
		moved := 0
		strides := append(ones(max(len(shape)-len(base.strides), 0)), base.strides[max(len(base.strides)-len(shape), 0):]...)
		vector := &grid{offset: base.position(first), strides: strides}
		eachIndex(shape, func(index []int) {
			count++
			if !on(f, index) {
				return
			}
			moved++
			if moved == 1 && mask == nil {
				c.locate(base, first)
			}
			if packs {
				visit(count, c.within(base, vector.offset+moved-1))
			} else {
				visit(count, c.within(base, vector.position(index)))
			}
		})
	}
}

// within checks that a position lies between the first and last elements of an array.
func (m *machine) within(g *grid, position int) int {
	first := g.offset
	last := g.offset
	for dim, stride := range g.strides {
		first = first + min(stride, 0)*(g.shape[dim]-1)
		last = last + max(stride, 0)*(g.shape[dim]-1)
	}
	if position < first || position > last || product(g.shape) == 0 {
		m.failf("element %d is out of bounds for shape %v", position-g.offset, g.shape)
	}
	return position
}

// scattered places each lane at its own distance, along the last dimension, from a start.
func (c *compiler) scattered(op *payload.Op) placer {
	start := c.indexValues(op.Group("offsets"))
	distances := c.slot(op.Named("indices"))
	on := c.maskOf(op, op.Named("mask"))
	return func(f frame, base *grid, visit func(int, int)) {
		first := base.position(start(f))
		count := -1
		stride := 1
		if len(base.strides) > 0 {
			stride = base.strides[len(base.strides)-1]
		}
		eachIndex(f[distances].shape, func(index []int) {
			count++
			if on(f, index) {
				visit(count, c.within(base, first+stride*c.known(f[distances].at(index))))
			}
		})
	}
}
