package raise

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/payload"
)

// view is an operand of a raised op: the part of a buffer that an access covers, or else a scalar.
type view struct {
	buffer *buffer
	// spans has the part of each dimension of the buffer. Without any, it is the whole buffer.
	spans []span
	// indices has the results of the operand's indexing map.
	indices []*expr
	scalar  *payload.Value
}

// span is a strided range, which the view has as any number of dimensions.
type span struct {
	offset, stride *expr
	// shape splits the range, row-major. Of those dimensions, the view keeps the leading sizes.
	shape, sizes []*expr
}

// windowUse says when a sum of counters may stay a sum in the indexing map, as in a convolution.
type windowUse uint8

const (
	noWindows windowUse = iota
	windowsLast
	windowsFirst
)

// viewOf returns nil for an access that no view expresses.
func (p *plan) viewOf(at place, windows windowUse) *view {
	if !at.isLinear() {
		return nil
	}
	v := &view{buffer: at.buffer}
	for dim, subscript := range at.subscripts {
		first, terms := p.nest.terms(p.oriented(subscript))
		slides := windows != noWindows && len(terms) > 1 && !slices.ContainsFunc(terms, func(t term) bool {
			factor, known := t.factor.Const()
			return !known || factor < 0
		})
		switch s, splits := p.splitSpan(first, terms, at.buffer, dim); {
		case len(terms) == 0:
			v.spans = append(v.spans, span{offset: first, stride: one})
		case slides && (windows == windowsFirst || !splits):
			size := one
			index := zero
			for _, t := range terms {
				size = size.Add(t.loop.count.Plus(-1).Mul(t.factor))
				index = index.Add(p.dim(t.loop).Mul(t.factor))
			}
			sizes := []*expr{p.nest.nonNegative(affine.Simplify(size))}
			v.spans = append(v.spans, span{first, one, sizes, sizes})
			v.indices = append(v.indices, affine.Simplify(index))
		case splits:
			v.spans = append(v.spans, s)
			for _, t := range terms {
				v.indices = append(v.indices, p.dim(t.loop))
			}
		default:
			return nil
		}
	}
	return v
}

// splitSpan gives each term of a subscript a dimension of its own.
func (p *plan) splitSpan(first *expr, terms []term, of *buffer, dim int) (span, bool) {
	shape := p.nest.radices(terms)
	if shape == nil {
		return span{}, false
	}
	s := span{offset: first, stride: terms[len(terms)-1].factor, shape: shape}
	for _, t := range terms {
		s.sizes = append(s.sizes, t.loop.size)
	}
	if slices.Equal(s.shape, s.sizes) {
		return s, true
	}
	// The last row is taken whole, though only its start is accessed.
	size := of.memref.Type().Dim(dim)
	last := first.Add(terms[0].factor.Mul(terms[0].loop.count)).Sub(s.stride)
	return s, size != payload.Dynamic && p.nest.provesAtMost(last, payload.ConstExpr(size-1))
}
