package bufferize

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/payload"
)

// typeMemo remembers buffer types. A loop's type depends on itself, so it is first assumed, and
// the trail tells which entries to forget if the assumption turns out wrong.
type typeMemo struct {
	known map[*payload.Value]*payload.Type
	trail []*payload.Value
}

func (m *typeMemo) set(v *payload.Value, t *payload.Type) *payload.Type {
	if m.known == nil {
		m.known = map[*payload.Value]*payload.Type{}
	}
	m.known[v] = t
	m.trail = append(m.trail, v)
	return t
}

// typeOf is the memref type that a tensor will have. Any other value keeps its type.
func (z *bufferizer) typeOf(v *payload.Value) *payload.Type {
	if !isTensor(v) {
		return v.Type()
	}
	if seam := v.DefinedBy(bufferization.ToTensorName); seam != nil {
		return seam.Operand(0).Type()
	}
	if t := z.types.known[v]; t != nil {
		return t
	}
	m := z.model(v.Owner())
	if m != nil && m.bufferType != nil {
		return z.types.set(v, m.bufferType(z, v))
	}
	if m != nil && !v.IsArg() {
		if sources := (&analysis{bufferizer: z}).sources(v); len(sources) > 0 && sources[0].relation != overlaps {
			return z.types.set(v, z.typeOf(sources[0].use.Value()))
		}
	}
	return bufferType(v.Type(), z.UnknownLayout, z.defaultSpace(v.Type(), v.Owner()))
}

// typeInCycle is the type of v, which starts as first and then takes each of the others, which may depend on it.
func (z *bufferizer) typeInCycle(v, first *payload.Value, others ...*payload.Value) *payload.Type {
	t := z.typeOf(first)
	mark := len(z.types.trail)
	z.types.set(v, t)
	joined := z.commonType(v, append([]*payload.Value{v}, others...))
	if joined != t {
		for _, assumed := range z.types.trail[mark:] {
			delete(z.types.known, assumed)
		}
		z.types.trail = z.types.trail[:mark]
	}
	return joined
}

// commonType is a type for v that the buffers of all the values can be cast to.
func (z *bufferizer) commonType(v *payload.Value, values []*payload.Value) *payload.Type {
	t := z.typeOf(values[0])
	for _, other := range values[1:] {
		switch u := z.typeOf(other); {
		case u.MemorySpace() != t.MemorySpace():
			z.fail(v.Owner().Errorf("one of its values would be %v or %v, which are in different memory spaces", t, u))
		case u != t:
			t = bufferType(t, DynamicLayout, t.MemorySpace())
		}
	}
	return t
}

func (z *bufferizer) defaultSpace(t *payload.Type, op *payload.Op) payload.Attr {
	if z.MustInferMemorySpace {
		z.fail(op.Errorf("nothing says which memory space %v is in, and no default is allowed", t))
	}
	if z.EncodingIsMemorySpace {
		return t.Encoding()
	}
	return nil
}

// bufferType is the memref type with the shape and elements of t.
func bufferType(t *payload.Type, layout Layout, space payload.Attr) *payload.Type {
	if !t.IsRanked() {
		return payload.UnrankedMemRefOf(t.Elem()).WithMemorySpace(space)
	}
	buffer := payload.MemRefOf(t.Shape(), t.Elem())
	if space != nil {
		buffer = buffer.WithMemorySpace(space)
	}
	if layout == IdentityLayout {
		return buffer
	}
	return buffer.WithLayout(payload.Strided(slices.Repeat([]int64{payload.Dynamic}, t.Rank()), payload.Dynamic))
}

// typeOfAllocation is the type of a contiguous buffer in the memory space of the op's first tensor operand.
func typeOfAllocation(z *bufferizer, v *payload.Value) *payload.Type {
	if space := v.Op().Attr("memory_space"); space != nil {
		return bufferType(v.Type(), IdentityLayout, space)
	}
	for use := range tensorUses(v.Op()) {
		return bufferType(v.Type(), IdentityLayout, z.typeOf(use.Value()).MemorySpace())
	}
	return bufferType(v.Type(), IdentityLayout, z.defaultSpace(v.Type(), v.Op()))
}
