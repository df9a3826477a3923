package llvm

import (
	"math"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/llvm"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/types/llvmtype"
	"github.com/tinytile/tinytile/payload"
)

func (c *converter) laneOf(row value, at number) value {
	return c.b.Value("llvm.extractelement", row, c.value(at))
}

func (c *converter) withLane(row, scalar value, at number) value {
	return c.b.Value("llvm.insertelement", row, scalar, c.value(at))
}

// positionIn is the position of an extract or an insert in a vector, where one of rank 0 has a single lane; or nil for poison.
func (c *converter) positionIn(op *payload.Op, whole *payload.Type) (position []number, isPoison bool) {
	position = c.numbers(vector.Position(op))
	for dim, at := range position {
		isKnown := at.Value == nil && !whole.Scalable()[dim]
		if at.Is(vector.PoisonIndex) || isKnown && (at.Const < 0 || at.Const >= whole.Dim(dim)) {
			return nil, true
		}
	}
	if whole.Rank() == 0 {
		position = append(position, payload.Static(0))
	}
	return position, false
}

// constantPrefix is the leading entries of a position that name members of nested arrays by constants.
func constantPrefix(t *payload.Type, position []number) []int64 {
	var prefix []int64
	for _, at := range position {
		if at.Value != nil || t.IsVector() {
			break
		}
		prefix = append(prefix, at.Const)
		t = llvmtype.Member(t, 0)
	}
	return prefix
}

// partAt reads a part of a converted vector. An array cannot be indexed by a value, so there it selects among all members.
func (c *converter) partAt(v value, position []number) value {
	prefix := constantPrefix(v.Type(), position)
	v = c.b.Member(v, prefix...)
	position = position[len(prefix):]
	if len(position) == 0 {
		return v
	}
	array, isArray := llvmtype.AsArray(v.Type())
	if !isArray {
		return c.laneOf(v, position[0])
	}
	chosen := c.b.Member(v, 0)
	for i := int64(1); i < array.Len; i++ {
		chosen = c.b.Select(c.b.ICmp("eq", position[0].Value, c.indexConst(i)), c.b.Member(v, i), chosen)
	}
	return c.partAt(chosen, position[1:])
}

// withPart is the counterpart of partAt.
func (c *converter) withPart(v, part value, position []number) value {
	prefix := constantPrefix(v.Type(), position)
	switch {
	case len(prefix) == len(position):
		return c.b.WithMember(v, part, prefix...)
	case len(prefix) > 0:
		return c.b.WithMember(v, c.withPart(c.b.Member(v, prefix...), part, position[len(prefix):]), prefix...)
	case v.Type().IsVector():
		return c.withLane(v, part, position[0])
	}
	array, _ := llvmtype.AsArray(v.Type())
	members := make([]value, array.Len)
	for i := range array.Len {
		member := c.b.Member(v, i)
		members[i] = c.b.Select(c.b.ICmp("eq", position[0].Value, c.indexConst(i)), c.withPart(member, part, position[1:]), member)
	}
	return c.b.Pack(v.Type(), members...)
}

func (c *converter) extract(op *payload.Op) error {
	source := op.Operand(0)
	position, isPoison := c.positionIn(op, source.Type())
	if isPoison {
		return c.replace(op, c.b.Poison(c.resultType(op)))
	}
	return c.replace(op, c.stretched(c.partAt(c.Converted(source), position), c.resultType(op)))
}

func (c *converter) insert(op *payload.Op) error {
	dest := op.Named("dest")
	position, isPoison := c.positionIn(op, dest.Type())
	if isPoison {
		return c.replace(op, c.b.Poison(c.resultType(op)))
	}
	part := c.Converted(op.Operand(0))
	if len(position) >= dest.Type().Rank() && part.Type().IsVector() {
		part = c.laneOf(part, payload.Static(0))
	}
	return c.replace(op, c.withPart(c.Converted(dest), part, position))
}

func (c *converter) fromElements(op *payload.Op) error {
	t := op.Result(0).Type()
	elements := c.AllConverted(op.Operands())
	return c.replace(op, c.fromRows(t, func([]int64) value {
		row := c.b.Poison(c.rowType(t))
		for i := range rowLength(t) {
			row = c.withLane(row, elements[i], payload.Static(i))
		}
		elements = elements[rowLength(t):]
		return row
	}))
}

func (c *converter) toElements(op *payload.Op) error {
	source := op.Operand(0)
	var elements []value
	eachRow(source.Type(), func(position []int64) {
		row := c.row(source, position)
		for i := range rowLength(source.Type()) {
			if op.Result(len(elements)).IsUsed() {
				elements = append(elements, c.laneOf(row, payload.Static(i)))
			} else {
				elements = append(elements, nil)
			}
		}
	})
	return c.replace(op, elements...)
}

func (c *converter) insertScalable(op *payload.Op) error {
	args := c.AllConverted(op.Operands())
	slices.Reverse(args)
	return c.replace(op, c.b.Typed(llvm.Intrinsic+"vector.insert", c.resultType(op), args, llvm.Attr("pos", op.Attr("pos"))))
}

// denseRow is a constant row of a fixed length.
func (c *converter) denseRow(t *payload.Type, at func(lane int64) payload.Attr) value {
	lanes := make([]payload.Attr, t.Dim(0))
	for i := range lanes {
		lanes[i] = at(int64(i))
	}
	return c.b.Const(t, payload.Dense(t, lanes...))
}

func (c *converter) laneNumbers(t *payload.Type) value {
	if t.IsScalable() {
		return c.b.Typed(llvm.Intrinsic+"stepvector", t, nil)
	}
	return c.denseRow(t, func(lane int64) payload.Attr { return payload.Int(t.Elem(), lane) })
}

// lanesBelow is the row of bits that is set below a bound. Narrow lane numbers take fewer registers; the bound is clamped to them.
func (c *converter) lanesBelow(t *payload.Type, bound value) value {
	if !c.WideMasks && c.index.Width() > payload.I32.Width() {
		bound = c.b.Value(llvm.Intrinsic+"smax", bound, c.indexConst(0))
		bound = c.b.Cast("llvm.trunc", c.b.Value(llvm.Intrinsic+"smin", bound, c.indexConst(math.MaxInt32)), payload.I32)
	}
	numbers := t.WithElem(bound.Type())
	return c.b.ICmp("slt", c.laneNumbers(numbers), c.b.Splat(bound, numbers))
}

// mask builds one whose rows are inside where their position is below the bounds, and else all zeros.
func (c *converter) mask(t *payload.Type, inside value, bounds []number) value {
	outside := c.b.Const(inside.Type(), payload.Bool(false))
	return c.fromRows(t, func(position []int64) value {
		row := inside
		for dim, at := range position {
			switch bound := bounds[dim]; {
			case bound.Value != nil:
				row = c.b.Select(c.b.ICmp("slt", c.indexConst(at), bound.Value), row, outside)
			case at >= bound.Const:
				return outside
			}
		}
		return row
	})
}

func (c *converter) createMask(op *payload.Op) error {
	t := op.Result(0).Type()
	bounds := c.numbers(payload.MixedValues(op.Operands()))
	return c.replace(op, c.mask(t, c.lanesBelow(c.rowType(t), c.value(bounds[len(bounds)-1])), bounds))
}

// constantMask relies on a scalable dimension being set in all its lanes, or in none.
func (c *converter) constantMask(op *payload.Op) error {
	t := op.Result(0).Type()
	bounds := vector.MaskBounds(op)
	inside := c.denseRow(c.rowType(t), func(lane int64) payload.Attr { return payload.Bool(lane < bounds[len(bounds)-1]) })
	return c.replace(op, c.mask(t, inside, payload.JoinMixed(bounds, nil)))
}
