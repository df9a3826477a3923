package eval

import (
	"cmp"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// expression is an affine expression over a list of dimensions and then symbols.
type expression func(inputs []int) int

func floorDiv(a, b int) int {
	q := a / b
	if a%b != 0 && (a < 0) != (b < 0) {
		return q - 1
	}
	return a / b
}

func (m *machine) expression(e *payload.AffineExpr, dims int) expression {
	n, _ := e.Const()
	position := int(n)
	switch e.Kind() {
	case payload.AffineConst:
		return func([]int) int { return position }
	case payload.AffineDim:
		return func(inputs []int) int { return inputs[position] }
	case payload.AffineSymbol:
		return func(inputs []int) int { return inputs[dims+position] }
	}
	left := m.expression(e.LHS(), dims)
	right := m.expression(e.RHS(), dims)
	switch e.Kind() {
	case payload.AffineAdd:
		return func(inputs []int) int { return left(inputs) + right(inputs) }
	case payload.AffineMul:
		return func(inputs []int) int { return left(inputs) * right(inputs) }
	}
	return func(inputs []int) int {
		a := left(inputs)
		b := right(inputs)
		switch {
		case b == 0:
			m.failf("%v divides by zero", e)
		case e.Kind() == payload.AffineMod:
			return a - b*floorDiv(a, b)
		case e.Kind() == payload.AffineCeilDiv:
			return -floorDiv(-a, b)
		}
		return floorDiv(a, b)
	}
}

// mapping applies a map. What it returns is overwritten by its next call.
func (m *machine) mapping(affine *payload.AffineMap) func(inputs []int) []int {
	results := lists.Map(affine.Results(), func(e *payload.AffineExpr) expression { return m.expression(e, affine.NumDims()) })
	out := make([]int, len(results))
	return func(inputs []int) []int {
		for i, result := range results {
			out[i] = result(inputs)
		}
		return out
	}
}

func (c *compiler) applied(affine *payload.AffineMap, operands []*payload.Value) indexList {
	apply := c.mapping(affine)
	inputs := c.indexValues(operands)
	return func(f frame) []int { return apply(inputs(f)) }
}

// subscripts is the index at which a load or store of any dialect applies.
func (c *compiler) subscripts(op *payload.Op) indexList {
	if op.Dialect() == "affine" {
		return c.applied(op.Map("map"), op.Group("indices"))
	}
	return c.indexValues(op.Group("indices"))
}

func (c *compiler) affineMin(op *payload.Op) step {
	results := c.applied(op.Map("map"), op.Operands())
	return c.givesIndex(op, func(f frame) int { return slices.Min(results(f)) })
}

func (c *compiler) affineMax(op *payload.Op) step {
	results := c.applied(op.Map("map"), op.Operands())
	return c.givesIndex(op, func(f frame) int { return slices.Max(results(f)) })
}

func (c *compiler) affineFor(op *payload.Op) step {
	lower := c.applied(op.Map("lowerBoundMap"), op.Group("lowerBoundOperands"))
	upper := c.applied(op.Map("upperBoundMap"), op.Group("upperBoundOperands"))
	by := int(op.Int("step"))
	return c.loop(op, op.Group("inits"), func(f frame) span { return c.span(slices.Max(lower(f)), slices.Min(upper(f)), by) })
}

func (c *compiler) affineIf(op *payload.Op) step {
	set := op.Attr("condition").(*payload.IntegerSet)
	constraints := c.applied(set.Constraints(), op.Operands())
	return c.choice(op, func(f frame) int {
		for i, n := range constraints(f) {
			if n < 0 || n > 0 && set.Equalities()[i] {
				return 1
			}
		}
		return 0
	})
}

func (c *compiler) linearize(op *payload.Op) step {
	index := c.indexValues(op.Group("multi_index"))
	basis := c.mixed(op.MixedList("static_basis", "dynamic_basis"))
	return c.givesIndex(op, func(f frame) int {
		digits := index(f)
		sizes := basis(f)
		linear := digits[0]
		for i, digit := range digits[1:] {
			linear = linear*sizes[len(sizes)-len(digits)+1+i] + digit
		}
		return linear
	})
}

func (c *compiler) delinearize(op *payload.Op) step {
	in := c.slot(op.Operand(0))
	basis := c.mixed(op.MixedList("static_basis", "dynamic_basis"))
	out := c.slotsOf(op.Results())
	return func(f frame) {
		rest := c.known(f[in].lane)
		sizes := basis(f)
		for i := len(out) - 1; i > 0; i-- {
			size := sizes[len(sizes)-len(out)+i]
			if size <= 0 {
				c.failf("its basis %v is not positive", sizes)
			}
			quotient := floorDiv(rest, size)
			f[out[i]].lane = indexLane(rest - quotient*size)
			rest = quotient
		}
		f[out[0]].lane = indexLane(rest)
	}
}

// atomicCombiner is the op of arith for a kind of memref.atomic_rmw or affine.parallel; "" assigns.
func atomicCombiner(kind int64) string {
	return arith.AtomicCombiner(arith.AtomicKinds[kind]).OpName()
}

func (c *compiler) affineParallel(op *payload.Op) step {
	split := op.Map("lowerBoundsMap").NumInputs()
	bounds := func(side string, operands []*payload.Value, pick func([]int) int) indexList {
		results := c.applied(op.Map(side+"BoundsMap"), operands)
		groups := ints(op.Ints(side + "BoundsGroups"))
		return func(f frame) []int {
			rest := results(f)
			return lists.Map(groups, func(size int) int {
				group := rest[:size]
				rest = rest[size:]
				return pick(group)
			})
		}
	}
	steps := ints(op.Ints("steps"))
	lower := bounds("lower", op.Operands()[:split], slices.Max)
	upper := bounds("upper", op.Operands()[split:], slices.Min)
	spans := c.spans(lower, upper, func(frame) []int { return steps })
	body := c.block(op.Body())
	out := c.slotsOf(op.Results())
	neutrals := make([]lane, len(out))
	combiners := make([]func(a, b lane) lane, len(out))
	for i, kind := range op.Ints("reductions") {
		name := atomicCombiner(kind)
		t := op.Result(i).Type()
		combiners[i] = c.combiner(name, t)
		neutrals[i].word = arith.WordOf(cmp.Or(arith.Neutral(name, t), arith.Zero(t)))
	}
	return func(f frame) {
		for i, slot := range out {
			f[slot].lane = neutrals[i]
		}
		c.eachIteration(op, f, body, spans(f), func() {
			for i, slot := range out {
				f[slot].lane = combiners[i](f[slot].lane, f[body.yields[i]].lane)
			}
		})
	}
}
