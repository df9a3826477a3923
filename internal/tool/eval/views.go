package eval

import (
	"slices"

	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

func (c *compiler) subview(op *payload.Op) step {
	return c.from(op, c.slice(op))
}

func (c *compiler) reshapeBuffer(op *payload.Op) step {
	return c.from(op, c.reshape(op))
}

func (c *compiler) transposeBuffer(op *payload.Op) step {
	order, _ := op.Map("permutation").Projection()
	return c.from(op, func(_ frame, source *grid) *grid { return source.permuted(order) })
}

func (c *compiler) reinterpretCast(op *payload.Op) step {
	offset := c.mixed(op.MixedList("static_offsets", "offsets"))
	sizes := c.mixed(op.MixedList("static_sizes", "sizes"))
	strides := c.mixed(op.MixedList("static_strides", "strides"))
	return c.from(op, func(f frame, source *grid) *grid {
		if slices.ContainsFunc(sizes(f), func(size int) bool { return size < 0 }) {
			c.failf("the shape %v has a negative size", sizes(f))
		}
		return &grid{storage: source.storage, offset: offset(f)[0], shape: slices.Clone(sizes(f)), strides: slices.Clone(strides(f))}
	})
}

func (c *compiler) stridedMetadata(op *payload.Op) step {
	source := c.slot(op.Operand(0))
	out := c.slotsOf(op.Results())
	return func(f frame) {
		g := f[source].grid
		f[out[0]] = value{grid: &grid{storage: g.storage}}
		for i, n := range slices.Concat([]int{g.offset}, g.shape, g.strides)[:len(out)-1] {
			f[out[i+1]].lane = indexLane(n)
		}
	}
}

func (c *compiler) alignedPointer(op *payload.Op) step {
	source := c.slot(op.Operand(0))
	out := c.slot(op.Result(0))
	return func(f frame) { // Only equality and alignment of addresses mean anything.
		s := f[source].storage
		if s.address == 0 {
			c.addresses++
			s.address = c.addresses << 32
		}
		f[out].lane = indexLane(s.address)
	}
}

// permuted views an array with its dimensions in another order.
func (g *grid) permuted(order []int) *grid {
	pick := func(list []int) []int { return lists.Map(order, func(dim int) int { return list[dim] }) }
	return &grid{storage: g.storage, offset: g.offset, shape: pick(g.shape), strides: pick(g.strides)}
}

// view gives each element type and shift its own lanes, so bytes written through one view are
// uninitialized when read through another.
func (c *compiler) view(op *payload.Op) step {
	t := op.Result(0).Type()
	shift := c.slot(op.Operand(1))
	shape := c.shape(t, op.Group("sizes"))
	undefined := c.undefinedBy(op)
	size := payload.ElemBytes(t.Elem().Elem())
	return c.from(op, func(f frame, bytes *grid) *grid {
		key := typedView{c.known(f[shift].lane), t.Elem()}
		sizes := shape(f)
		c.checkLive(bytes.storage)
		if key.shift < 0 || key.shift+product(sizes)*size > bytes.shape[0] {
			c.failf("shape %v at byte %d is out of bounds for %d bytes", sizes, key.shift, bytes.shape[0])
		}
		if slices.ContainsFunc(bytes.lanes, func(l lane) bool { return l.undefined == 0 }) {
			c.stop(Unsupported, "the evaluator cannot view bytes that were written as another type")
		}
		if bytes.views == nil {
			bytes.views = map[typedView]*storage{}
		}
		if bytes.views[key] == nil {
			bytes.views[key] = c.allocate([]int{(bytes.shape[0] - key.shift) / size}, undefined).storage
			bytes.views[key].madeBy = bytes.madeBy
			bytes.views[key].born = bytes.born
			bytes.views[key].space = bytes.space
		}
		return &grid{storage: bytes.views[key], shape: sizes, strides: rowMajor(sizes)}
	})
}
