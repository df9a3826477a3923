package eval

import (
	"math"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// extents finds the trip count of each loop from the dimensions that it alone indexes, which must agree.
func (m *machine) extents(maps []*payload.AffineMap, operands []*grid) []int {
	type place struct {
		*grid
		dim int
	}
	first := make([]place, maps[0].NumDims())
	for i, g := range operands {
		for dim, e := range maps[i].Results() {
			switch loop, ok := e.Dim(); {
			case !ok:
			case first[loop].grid == nil:
				first[loop] = place{g, dim}
			default:
				m.sameSize(first[loop].grid, first[loop].dim, g, dim)
			}
		}
	}
	return lists.Map(first, func(p place) int {
		if p.grid == nil {
			m.stop(Unsupported, "no operand gives the extent of one of its loops")
		}
		return p.shape[p.dim]
	})
}

// addresser gives the position in an array for a point of the loops.
type addresser func(g *grid, point []int) int

func (m *machine) addresser(affine *payload.AffineMap) addresser {
	if loops, ok := affine.Projection(); ok { // extents has already checked these.
		return func(g *grid, point []int) int {
			position := g.offset
			for dim, loop := range loops {
				position += point[loop] * g.strides[dim]
			}
			return position
		}
	}
	apply := m.mapping(affine)
	return func(g *grid, point []int) int { return m.locate(g, apply(point)) }
}

func (c *compiler) structured(op *payload.Op) step {
	s := linalg.Structured{Op: op}
	outer := c.indices
	indices := make([]int, s.NumLoops())
	for i := range indices {
		indices[i] = c.newSlot()
	}
	c.indices = indices
	body := c.block(s.Body())
	c.indices = outer
	maps := s.Maps()
	in := c.slotsOf(s.Operands())
	out := c.slotsOf(s.Results())
	firstInit := s.NumInputs()
	addressers := lists.Map(maps, c.addresser)
	usesIndex := s.UsesIndex()
	var read []int // The operands whose elements the body uses.
	for i := range in {
		if s.Operand(i).Type().IsShaped() && i < len(body.args) && s.Body().Arg(i).IsUsed() {
			read = append(read, i)
		}
		if s.Operand(i).Type().Elem().IsShaped() {
			c.stop(Unsupported, "the evaluator cannot run it on elements that are vectors")
		}
	}
	return func(f frame) {
		operands := make([]*grid, len(in))
		for i, slot := range in {
			operands[i] = f[slot].grid
			if operands[i] == nil && i < len(body.args) {
				f[body.args[i]] = f[slot]
			}
		}
		extents := c.extents(maps, operands)
		c.afford(float64(product(extents)) * float64(len(body.steps)+1))
		for i := range out {
			operands[firstInit+i] = c.snapshot(operands[firstInit+i])
		}
		// The last point goes first: if it is out of bounds, the size that it demands is enough.
		for i, g := range operands {
			if g != nil && product(extents) > 0 {
				addressers[i](g, lists.Map(extents, func(extent int) int { return extent - 1 }))
			}
		}
		eachIndex(extents, func(point []int) {
			for loop := 0; usesIndex && loop < len(point); loop++ {
				f[indices[loop]].lane = indexLane(point[loop])
			}
			for _, i := range read {
				f[body.args[i]].lane = c.load(operands[i].storage, addressers[i](operands[i], point))
			}
			body.run(f)
			for i, slot := range body.yields {
				g := operands[firstInit+i]
				c.store(g.storage, addressers[firstInit+i](g, point), f[slot].lane)
			}
		})
		for i, slot := range out {
			f[slot] = value{grid: operands[firstInit+i]}
		}
	}
}

func (c *compiler) loopIndex(op *payload.Op) step {
	index := c.indices[op.Int("dim")]
	return c.givesValue(op, func(f frame) value { return f[index] })
}

func (c *compiler) softmaxOp(op *payload.Op) step {
	return c.toDestination(op, c.softmax(op))
}

func (c *compiler) packOrUnpack(op *payload.Op) step {
	return c.toDestination(op, c.relayout(op))
}

// toDestination compiles an op that computes its second operand anew from its first, on tensors or memrefs.
func (c *compiler) toDestination(op *payload.Op, compute func(f frame, source, dest *grid) *grid) step {
	in := c.slotsOf(op.Operands())
	out := c.slotsOf(op.Results())
	return func(f frame) {
		result := compute(f, c.snapshot(f[in[0]].grid), f[in[1]].grid)
		if len(out) > 0 {
			f[out[0]] = value{grid: result}
		} else {
			c.overwrite(f[in[1]].grid, result)
		}
	}
}

func (c *compiler) softmax(op *payload.Op) func(f frame, source, dest *grid) *grid {
	along := int(op.Int("dimension"))
	t := op.Operand(0).Type().Elem()
	larger := c.combiner("arith.maxnumf", t)
	add := c.combiner("arith.addf", t)
	subtract := c.combiner("arith.subf", t)
	divide := c.combiner("arith.divf", t)
	exp := c.lift(func(x, _, _ arith.Word) (arith.Word, bool) { return arith.Round(t, math.Exp(x.Float())), true })
	return func(_ frame, source, dest *grid) *grid {
		c.sameShape(source, dest)
		rows := slices.Clone(source.shape)
		rows[along] = min(rows[along], 1)
		eachIndex(rows, func(index []int) {
			each := func(visit func(*lane)) {
				for i := range source.shape[along] {
					visit(&source.lanes[source.position(index)+i*source.strides[along]])
				}
			}
			peak := source.at(index)
			sum := lane{}
			each(func(x *lane) { peak = larger(peak, *x) })
			each(func(x *lane) {
				*x = exp(subtract(*x, peak), lane{}, lane{})
				sum = add(sum, *x)
			})
			each(func(x *lane) { *x = divide(*x, sum) })
		})
		return source
	}
}

// relayout compiles linalg.pack or linalg.unpack.
func (c *compiler) relayout(op *payload.Op) func(f frame, source, dest *grid) *grid {
	packs := op.Is("linalg.pack")
	tiled := ints(op.Ints("inner_dims_pos"))
	order := ints(op.Ints("outer_dims_perm"))
	tiles := c.mixed(op.MixedList("static_inner_tiles", "inner_tiles"))
	padding := -1
	if packs && op.Named("padding_value") != nil {
		padding = c.slot(op.Named("padding_value"))
	}
	for dim := len(order); dim < min(op.Operand(0).Type().Rank(), op.Operand(1).Type().Rank()); dim++ {
		order = append(order, dim)
	}
	return func(f frame, source, dest *grid) *grid {
		out := c.allocate(dest.shape, lane{})
		plain := out
		packed := source
		if packs {
			plain = source
			packed = out
		}
		rank := len(plain.shape)
		tile := ones(rank)
		for i, size := range tiles(f) {
			tile[tiled[i]] = size
			if size != packed.shape[rank+i] || size <= 0 {
				c.failf("tiles of %v do not match the packed shape %v", tiles(f), packed.shape)
			}
		}
		for i, dim := range order {
			if covered := packed.shape[i] * tile[dim]; covered < plain.shape[dim] || packs && padding < 0 && covered != plain.shape[dim] {
				c.demand(source, dim, covered)
				c.failf("tiles of %v in shape %v do not cover shape %v exactly", tiles(f), packed.shape, plain.shape)
			}
		}
		index := make([]int, rank)
		eachIndex(packed.shape, func(at []int) {
			for i, dim := range order {
				index[dim] = at[i] * tile[dim]
			}
			for i, dim := range tiled {
				index[dim] += at[rank+i]
			}
			switch inside := plain.contains(index); {
			case inside && packs:
				packed.lanes[packed.position(at)] = plain.at(index)
			case inside:
				plain.lanes[plain.position(index)] = packed.at(at)
			case packs:
				packed.lanes[packed.position(at)] = f[padding].lane
			}
		})
		return out
	}
}

func (g *grid) contains(index []int) bool {
	for dim, i := range index {
		if i < 0 || i >= g.shape[dim] {
			return false
		}
	}
	return true
}
