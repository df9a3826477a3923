package lowertosa

import (
	"errors"
	"fmt"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
)

func gather(l *lowering) (value, error) {
	rows := l.in[0]
	indices := l.in[1]
	init := l.empty(l.result, func(dim int) value { return l.size(values{rows, indices, rows}[dim], dim) })
	return l.generic(values{indices}, []*payload.AffineMap{payload.ProjectionMap(3, []int{0, 1})}, init, func(s scalars, x values) value {
		row := s.extend(payload.Index, x[0], isUnsigned(l.op.Operand(1)))
		return tensor.Extract(s.Builder, rows, linalg.Index(s.Builder, 0), row, linalg.Index(s.Builder, 2))
	}), nil
}

func table(l *lowering) (value, error) {
	from := l.op.Operand(0).Type().Elem()
	entries := l.in[1]
	to := l.result.Elem()
	var body bodyFunc
	switch has := func(count int64) bool {
		return entries.Type().Elem() == from && shaped.Agree(entries.Type().Dim(0), count)
	}; {
	case from == payload.I8 && has(256) && to == payload.I8:
		body = func(s scalars, x values) value {
			return tensor.Extract(s.Builder, entries, s.with("addi", s.to(payload.Index, x[0]), 128))
		}
	case from == payload.I16 && has(513) && to == payload.I32:
		// The upper 9 bits choose two neighbours, and the lower 7 lie between them.
		body = func(s scalars, x values) value {
			seven := s.number(to, 7)
			position := s.with("addi", s.to(to, x[0]), 1<<15)
			entry := func(i value) value { return s.to(to, tensor.Extract(s.Builder, entries, s.to(payload.Index, i))) }
			below := s.do("shrui", position, seven)
			low := entry(below)
			high := entry(s.with("addi", below, 1))
			return s.do("addi", s.do("shli", low, seven), s.do("muli", s.do("subi", high, low), s.with("andi", position, 127)))
		}
	default:
		return nil, fmt.Errorf("it takes i8 to i8 by 256 entries, or i16 to i32 by 513; not %v to %v by %v", from, to, entries.Type())
	}
	return l.generic(l.in[:1], nil, l.empty(l.result, l.sizesOf(l.in[0])), body), nil
}

// sample is where an output position of a resize falls along one axis of the input.
type sample struct {
	// below is the index before it, which may lie outside those from first to last. All are i32.
	below, first, last value
	// past is how far it is past below, where the next index is unit away.
	past, unit value
}

func (l *lowering) sampleOf(s scalars, axis int) sample {
	scale := l.ints(1)[2*axis:]
	offset := l.ints(2)[axis]
	elem := l.result.Elem()
	position := s.with("addi", s.with("muli", s.to(payload.I32, linalg.Index(s.Builder, 1+axis)), scale[1]), offset)
	at := sample{
		unit: s.number(payload.I32, scale[0]), first: s.number(payload.I32, 0), last: s.number(payload.I32, l.in[0].Type().Dim(1+axis)-1),
	}
	if elem.IsFloat() {
		// Before the first index the fraction is negative, but both neighbours are then that index.
		at.below = s.do("floordivsi", position, at.unit)
		at.past = s.do("divf", s.to(elem, s.do("remsi", position, at.unit)), s.extend(elem, at.unit, true))
		at.unit = s.number(elem, 1)
		return at
	}
	if offset < 0 {
		at.below = s.do("floordivsi", position, at.unit)
	} else {
		at.below = s.do("divsi", position, at.unit)
	}
	at.past = s.do("subi", position, s.do("muli", at.below, at.unit))
	return at
}

func (at sample) index(s scalars, i value) value {
	return s.to(payload.Index, s.clamp(i, at.first, at.last))
}

func (at sample) nearest(s scalars) value {
	var up value
	if t := at.past.Type(); t.IsFloat() {
		up = s.compare("oge", at.past, s.float(t, 0.5))
	} else {
		up = s.compare("sge", s.with("shli", at.past, 1), at.unit)
	}
	return at.index(s, s.do("addi", at.below, s.pick(up, s.number(payload.I32, 1), at.first)))
}

func (at sample) neighbours(s scalars) (below, above value) {
	return at.index(s, at.below), at.index(s, s.with("addi", at.below, 1))
}

// blend weighs the elements at the two neighbours. Integers come out scaled by the unit.
func (at sample) blend(s scalars, below, above value) value {
	whole := s.to(below.Type(), at.unit)
	past := s.to(below.Type(), at.past)
	return s.either("addf", "addi", s.either("mulf", "muli", below, s.either("subf", "subi", whole, past)),
		s.either("mulf", "muli", above, past))
}

func resize(l *lowering) (value, error) {
	input := l.in[0]
	elem := l.result.Elem()
	nearest := l.op.Text("mode") == "NEAREST_NEIGHBOR"
	if shaped.NumDynamic(input.Type().Shape()[1:3])+shaped.NumDynamic(l.result.Shape()[1:3]) > 0 {
		return nil, errors.New("the heights and widths must be static")
	}
	if from := input.Type().Elem(); from != elem && (nearest || from.IsFloat() || elem.IsFloat() || from.Width() > elem.Width()) {
		return nil, fmt.Errorf("it cannot give %v from %v", elem, from)
	}
	return l.generic(nil, nil, l.empty(l.result, l.sizesOf(input)), func(s scalars, _ values) value {
		var batch value
		if l.result.Dim(0) == 1 {
			batch = s.Index(0)
		} else {
			batch = linalg.Index(s.Builder, 0)
		}
		channel := linalg.Index(s.Builder, 3)
		y := l.sampleOf(s, 0)
		x := l.sampleOf(s, 1)
		read := func(row, column value) value {
			return s.extend(elem, tensor.Extract(s.Builder, input, batch, row, column, channel), l.unsigned())
		}
		if nearest {
			return read(y.nearest(s), x.nearest(s))
		}
		top, bottom := y.neighbours(s)
		left, right := x.neighbours(s)
		return y.blend(s, x.blend(s, read(top, left), read(top, right)), x.blend(s, read(bottom, left), read(bottom, right)))
	}), nil
}
