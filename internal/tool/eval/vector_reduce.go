package eval

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// asGrid wraps a scalar as an array of rank 0.
func asGrid(v value) *grid {
	if v.grid != nil {
		return v.grid
	}
	return &grid{storage: &storage{lanes: []lane{v.lane}}}
}

// asValue unwraps it again, if t is a scalar type.
func asValue(g *grid, t *payload.Type) value {
	if t.IsShaped() {
		return value{grid: g}
	}
	return value{lane: g.lanes[0]}
}

// kindCombiner combines the elements of a reducing op's result in the way that its kind says.
func (c *compiler) kindCombiner(op *payload.Op, kind vector.Kind) func(a, b lane) lane {
	elem := op.Result(0).Type().Elem()
	return c.combiner(kind.OpName(elem), elem)
}

func (c *compiler) contract(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	on := c.maskOf(op, nil)
	combine := c.kindCombiner(op, vector.KindOf(op))
	multiply := c.kindCombiner(op, vector.Mul)
	maps := lists.Map(op.Elems("indexing_maps"), func(m payload.Attr) *payload.AffineMap { return m.(*payload.AffineMap) })
	at := lists.Map(maps, c.addresser)
	return c.givesValue(op, func(f frame) value {
		lhs := f[in[0]].grid
		rhs := f[in[1]].grid
		acc := c.snapshot(asGrid(f[in[2]]))
		extents := c.extents(maps, []*grid{lhs, rhs, acc})
		c.spend(product(extents))
		eachIndex(extents, func(point []int) {
			sum := &acc.lanes[at[2](acc, point)]
			if on(f, point) {
				*sum = combine(*sum, multiply(lhs.current()[at[0](lhs, point)], rhs.current()[at[1](rhs, point)]))
			}
		})
		return asValue(acc, op.Result(0).Type())
	})
}

func (c *compiler) outerProduct(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	on := c.maskOf(op, nil)
	combine := c.kindCombiner(op, vector.KindOf(op))
	multiply := c.kindCombiner(op, vector.Mul)
	accumulates := op.Named("acc") != nil
	return c.gives(op, func(f frame) *grid {
		lhs := f[in[0]].grid
		rhs := asGrid(f[in[1]])
		return c.generate(ints(op.Result(0).Type().Shape()), func(index []int) lane {
			term := multiply(lhs.at(index[:1]), rhs.at(index[1:]))
			switch {
			case !accumulates:
				return term
			case on(f, index):
				return combine(f[in[2]].at(index), term)
			}
			return f[in[2]].at(index)
		})
	})
}

func (c *compiler) reduction(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	t := op.Result(0).Type()
	on := c.maskOf(op, nil)
	combine := c.kindCombiner(op, vector.KindOf(op))
	var kept []int
	for dim := range op.Operand(0).Type().Rank() {
		if op.Is("vector.multi_reduction") && !slices.Contains(op.Ints("reduction_dims"), int64(dim)) {
			kept = append(kept, dim)
		}
	}
	at := c.addresser(payload.ProjectionMap(op.Operand(0).Type().Rank(), kept))
	undefined := c.undefinedBy(op)
	return c.givesValue(op, func(f frame) value {
		source := f[in[0]].grid
		acc := asGrid(value{lane: undefined})
		started := len(in) > 1
		if started {
			acc = c.snapshot(asGrid(f[in[1]]))
		} else if neutral := arith.Neutral(vector.KindOf(op).OpName(t), t); neutral != nil {
			acc.lanes[0] = lane{word: arith.WordOf(neutral)} // For when every lane is masked off.
		}
		eachIndex(source.shape, func(index []int) {
			switch total := &acc.lanes[at(acc, index)]; {
			case !on(f, index):
			case started:
				*total = combine(*total, source.at(index))
			default:
				*total = source.at(index)
				started = true
			}
		})
		return asValue(acc, t)
	})
}

func (c *compiler) scan(op *payload.Op) step {
	combine := c.kindCombiner(op, vector.KindOf(op))
	in := c.slotsOf(op.Operands())
	out := c.slotsOf(op.Results())
	along := int(op.Int("reduction_dim"))
	inclusive := op.Flag("inclusive")
	return func(f frame) {
		source := f[in[0]].grid
		last := c.snapshot(f[in[1]].grid)
		f[out[0]].grid = c.generate(source.shape, func(index []int) lane {
			running := &last.lanes[last.position(slices.Delete(slices.Clone(index), along, along+1))]
			switch position := source.position(index); {
			case index[along] > 0 && inclusive:
				*running = combine(*running, source.current()[position])
			case index[along] > 0:
				*running = combine(*running, source.current()[position-source.strides[along]])
			case inclusive:
				*running = source.current()[position]
			}
			return *running
		})
		f[out[1]].grid = last
	}
}
