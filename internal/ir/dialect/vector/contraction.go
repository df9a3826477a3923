package vector

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// Contraction is all that makes a vector.contract: acc kind= lhs * rhs, indexed by Maps.
type Contraction struct {
	Operands [3]*payload.Value // lhs, rhs and acc.
	Maps     [3]*payload.AffineMap
	Loops    []payload.LoopKind
	Kind     Kind
}

// ContractionOf describes a vector.contract.
func ContractionOf(op *payload.Op) Contraction {
	c := Contraction{Kind: KindOf(op)}
	for i, m := range op.Elems("indexing_maps") {
		c.Operands[i] = op.Operand(i)
		c.Maps[i] = m.(*payload.AffineMap)
	}
	for _, iterator := range op.Elems("iterator_types") {
		c.Loops = append(c.Loops, payload.LoopKind(slices.Index(iteratorAttr.Cases, iteratorAttr.Keyword(iterator))))
	}
	return c
}

var iteratorAttr = &payload.AttrKind{
	Name: "parallel or reduction", Dialect: "vector.iterator_type", Cases: []string{"parallel", "reduction"},
}

var iteratorCases = [...]payload.Attr{
	payload.Parallel:  payload.DialectAttr{Name: "vector.iterator_type", Body: "parallel"},
	payload.Reduction: payload.DialectAttr{Name: "vector.iterator_type", Body: "reduction"},
}

// Build creates the vector.contract.
func (c Contraction) Build(b *payload.Builder) *payload.Value {
	iterators := make([]payload.Attr, len(c.Loops))
	for i, loop := range c.Loops {
		iterators[i] = iteratorCases[loop]
	}
	return build(b, ContractName, c.Operands[2].Type(), c.Operands[:], c.Kind.attr(),
		attr("indexing_maps", payload.ArrayOf(c.Maps[:])), attr("iterator_types", payload.Array(iterators...)))
}

// Extents is the number of iterations of each loop.
func (c Contraction) Extents() []Dim {
	extents := make([]Dim, len(c.Loops))
	for i, m := range c.Maps[:2] {
		loops, _ := m.Projection()
		for position, dim := range DimsOf(c.Operands[i].Type()) {
			extents[loops[position]] = dim
		}
	}
	return extents
}
