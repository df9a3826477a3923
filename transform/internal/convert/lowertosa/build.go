package lowertosa

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/tosa"
	"github.com/tinytile/tinytile/payload"
)

type (
	value  = *payload.Value
	values = []*payload.Value
)

// scalars is a builder with short words for arithmetic.
type scalars struct {
	*payload.Builder
	// numbers has the constants made so far in this block, and outer those of the block around it.
	numbers, outer map[payload.Attr]value
}

// inside is the builder for a region of an op that s is about to make.
func (s scalars) inside(b *payload.Builder) scalars {
	return scalars{b, map[payload.Attr]value{}, s.numbers}
}

// Index makes a constant of type index, or finds one.
func (s scalars) Index(n int64) value {
	if v := s.outer[payload.Int(payload.Index, n)]; v != nil {
		return v
	}
	return s.number(payload.Index, n)
}

// do makes an op of the arith dialect.
func (s scalars) do(name string, operands ...value) value { return s.Value("arith."+name, operands...) }

// either makes the first of two arith ops on floats, and the second on integers.
func (s scalars) either(onFloats, onInts string, x, y value) value {
	if x.Type().IsFloat() {
		return s.do(onFloats, x, y)
	}
	return s.do(onInts, x, y)
}

func (s scalars) number(t *payload.Type, n int64) value {
	number := arith.Number(t, n)
	if s.numbers[number] == nil {
		s.numbers[number] = s.Constant(number)
	}
	return s.numbers[number]
}

// with applies an arith op to x and a constant.
func (s scalars) with(name string, x value, n int64) value {
	return s.do(name, x, s.number(x.Type(), n))
}

func (s scalars) float(t *payload.Type, x float64) value { return s.Constant(payload.Float(t, x)) }

func (s scalars) to(t *payload.Type, x value) value { return arith.Cast(s.Builder, x, t, false) }

func (s scalars) extend(t *payload.Type, x value, unsigned bool) value {
	return arith.Cast(s.Builder, x, t, unsigned)
}

func (s scalars) pick(condition, x, y value) value { return arith.Select(s.Builder, condition, x, y) }

func (s scalars) compare(predicate string, x, y value) value {
	if x.Type().IsFloat() {
		return arith.CmpF(s.Builder, predicate, x, y)
	}
	return arith.CmpI(s.Builder, predicate, x, y)
}

func (s scalars) isNaN(x value) value { return s.compare("uno", x, x) }

func (s scalars) clamp(x, least, greatest value) value {
	return s.do("minsi", greatest, s.do("maxsi", least, x))
}

// saturate narrows a signed integer to the nearest of type t.
func (s scalars) saturate(t *payload.Type, x value, unsigned bool) value {
	if t.Width() > x.Type().Width() {
		x = s.to(t, x)
	}
	least, greatest := tosa.Range(t.Width(), unsigned)
	if unsigned && t.Width() == x.Type().Width() {
		_, greatest = tosa.Range(t.Width(), false)
	}
	return s.to(t, s.clamp(x, s.number(x.Type(), least), s.number(x.Type(), greatest)))
}

// dim is a tensor.dim, even of a static size.
func (s scalars) dim(v value, dim int) value {
	return s.Create("tensor.dim", payload.Spec{Args: values{v, s.Index(int64(dim))}}).Result(0)
}

// size is a dimension of a tensor: a constant if its type states it.
func (s scalars) size(v value, dim int) value {
	if size := v.Type().Dim(dim); size != payload.Dynamic {
		return s.Index(size)
	}
	return s.dim(v, dim)
}

// sizeFunc builds the size of one dimension.
type sizeFunc func(dim int) value

func (s scalars) sizesOf(v value) sizeFunc { return func(dim int) value { return s.size(v, dim) } }

// dynamicSizes builds the sizes that a type leaves open.
func dynamicSizes(t *payload.Type, size sizeFunc) (sizes values) {
	for dim, static := range t.Shape() {
		if static == payload.Dynamic {
			sizes = append(sizes, size(dim))
		}
	}
	return sizes
}

func (s scalars) empty(t *payload.Type, size sizeFunc) value {
	return tensor.EmptyOf(s.Builder, t, dynamicSizes(t, size)...)
}

func (s scalars) fill(init value, number payload.Attr) value {
	return linalg.Fill(s.Builder, s.Constant(number), init).Result(0)
}

// bodyFunc computes one element from those of the inputs.
type bodyFunc func(s scalars, x values) value

// generic is a parallel linalg.generic with a map for each input. Nil maps are all the identity.
func (s scalars) generic(inputs values, maps []*payload.AffineMap, init value, body bodyFunc) value {
	rank := init.Type().Rank()
	if maps == nil {
		maps = linalg.IdentityMaps(len(inputs), rank)
	}
	nest := linalg.Nest{
		Inputs: inputs, Inits: values{init}, Maps: append(maps, payload.IdentityMap(rank)), Loops: linalg.ParallelLoops(rank),
	}
	return nest.Build(s.Builder, func(b *payload.Builder, args values) values {
		return values{body(s.inside(b), args[:len(inputs)])}
	}).Result(0)
}

func first(_ scalars, x values) value { return x[0] }

// converted gives the elements of a tensor another type of the same kind.
func (s scalars) converted(v value, elem *payload.Type) value {
	if v.Type().Elem() == elem {
		return v
	}
	return s.generic(values{v}, nil, s.empty(v.Type().WithElem(elem), s.sizesOf(v)), func(s scalars, x values) value {
		return s.convert(elem, x[0])
	})
}

// convert is to, also between floats of one width.
func (s scalars) convert(t *payload.Type, x value) value {
	if from := x.Type(); from != t && from.IsFloat() && t.IsFloat() && from.Width() == t.Width() {
		x = s.to(payload.F32, x)
	}
	return s.to(t, x)
}

// indices is the position of the element that a body computes.
func (s scalars) indices(rank int) values {
	indices := make(values, rank)
	for i := range indices {
		indices[i] = linalg.Index(s.Builder, i)
	}
	return indices
}

// only reads the element of a tensor that has just one.
func (s scalars) only(v value) value {
	if number := tosa.Splat(v); number != nil {
		return s.Constant(number)
	}
	return tensor.Extract(s.Builder, v, s.Index(0))
}

// zeroPoint reads a zero point as an integer of type t.
func (s scalars) zeroPoint(t *payload.Type, point value, unsigned bool) value {
	if tosa.Splat(point) == nil {
		return s.extend(t, s.only(point), unsigned)
	}
	return s.number(t, splatInt(point, unsigned))
}

// splatInt is the one integer of a constant.
func splatInt(v value, unsigned bool) int64 {
	number := tosa.Splat(v).(payload.IntAttr)
	if unsigned {
		return int64(arith.WordOf(number).Unsigned(number.Type.Width()))
	}
	return number.Value
}
