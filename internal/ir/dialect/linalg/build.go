package linalg

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// Nest describes a linalg.generic, except for its body.
type Nest struct {
	Inputs, Inits []*payload.Value
	Maps          []*payload.AffineMap
	Loops         []payload.LoopKind
	Attrs         []payload.NamedAttr
}

// BodyFunc builds a scalar body from its arguments, and returns what it yields.
type BodyFunc func(b *payload.Builder, args []*payload.Value) []*payload.Value

// Nest describes the op as a linalg.generic. It leaves out the op's other attributes.
func (s Structured) Nest() Nest {
	return Nest{Inputs: s.Inputs(), Inits: s.Inits(), Maps: s.Maps(), Loops: s.Loops()}
}

// Operands returns the inputs, then the inits, in a new slice.
func (n Nest) Operands() []*payload.Value { return slices.Concat(n.Inputs, n.Inits) }

// Build makes the linalg.generic.
func (n Nest) Build(b *payload.Builder, body BodyFunc) Structured {
	return n.BuildWith(b, newBody(b, n.Operands(), body))
}

// BuildWith makes the linalg.generic around a region that no op has.
func (n Nest) BuildWith(b *payload.Builder, body *payload.Region) Structured {
	attrs := append(slices.Clip(n.Attrs), attr("indexing_maps", payload.ArrayOf(n.Maps)), attr("iterator_types", IteratorTypes(n.Loops)))
	return Structured{b.Create(GenericName, payload.Spec{
		Operands: [][]*payload.Value{n.Inputs, n.Inits}, Results: resultTypes(n.Inits), Attrs: attrs, Regions: []*payload.Region{body},
	})}
}

// IteratorTypes spells loop kinds as the attribute of a linalg.generic.
func IteratorTypes(loops []payload.LoopKind) payload.Attr {
	kinds := make([]payload.Attr, len(loops))
	for i, kind := range loops {
		kinds[i] = payload.DialectAttr{Name: iteratorType, Body: kind.String()}
	}
	return payload.Array(kinds...)
}

// ParallelLoops returns that many parallel loops.
func ParallelLoops(count int) []payload.LoopKind { return make([]payload.LoopKind, count) }

// IdentityMaps returns count copies of the identity map of a rank.
func IdentityMaps(count, rank int) []*payload.AffineMap {
	return slices.Repeat([]*payload.AffineMap{payload.IdentityMap(rank)}, count)
}

func attr(name string, value payload.Attr) payload.NamedAttr {
	return payload.NamedAttr{Name: name, Value: value}
}

func resultTypes(inits []*payload.Value) []*payload.Type {
	types := make([]*payload.Type, 0, len(inits))
	for _, init := range inits {
		if init.Type().IsTensor() {
			types = append(types, init.Type())
		}
	}
	return types
}

func elemTypes(operands []*payload.Value) []*payload.Type {
	types := make([]*payload.Type, len(operands))
	for i, operand := range operands {
		types[i] = ElemOf(operand)
	}
	return types
}

func newBody(b *payload.Builder, operands []*payload.Value, body BodyFunc) *payload.Region {
	return bodyOfTypes(b, elemTypes(operands), body)
}

func bodyOfTypes(b *payload.Builder, elems []*payload.Type, body BodyFunc) *payload.Region {
	block := payload.NewBlock(elems...)
	inner := b.At(payload.AtEnd(block))
	Yield(inner, body(inner, block.Args())...)
	return payload.NewRegion(block)
}

// YieldFirst is the body that gives its first argument.
func YieldFirst(_ *payload.Builder, args []*payload.Value) []*payload.Value { return args[:1] }

// Yield makes a linalg.yield.
func Yield(b *payload.Builder, values ...*payload.Value) *payload.Op {
	return b.Create(YieldName, payload.Spec{Args: values})
}

// Index makes a linalg.index.
func Index(b *payload.Builder, loop int) *payload.Value {
	return b.Create(IndexName, payload.Spec{Attrs: []payload.NamedAttr{attr("dim", payload.Int(payload.I64, int64(loop)))}}).Result(0)
}

func create(b *payload.Builder, name string, inputs, inits []*payload.Value, body *payload.Region, attrs ...payload.NamedAttr) Structured {
	return Structured{b.Create(name, payload.Spec{
		Operands: [][]*payload.Value{inputs, inits}, Results: resultTypes(inits), Attrs: attrs, Regions: []*payload.Region{body},
	})}
}

// Named makes any op whose body follows from its name, such as linalg.matmul or linalg.add.
// The element types must suit it.
func Named(b *payload.Builder, name string, inputs, inits []*payload.Value, attrs ...payload.NamedAttr) Structured {
	return Structured{b.Create(name, payload.Spec{Operands: [][]*payload.Value{inputs, inits}, Attrs: attrs})}
}

// completeNamed gives a named op that has no region its body, result types and default maps.
func completeNamed(b *payload.Builder, def *payload.OpDef, spec payload.Spec) payload.Spec {
	if spec.Regions != nil {
		return spec
	}
	r := payload.Impl[structure](def).row
	operands := slices.Concat(spec.Operands...)
	inits := spec.Operands[1]
	body, err := r.body(b, elemTypes(operands), spec.Attrs)
	if err != nil {
		panic(def.Name + ": " + err.Error())
	}
	spec.Results = resultTypes(inits)
	spec.Regions = []*payload.Region{body}
	spec.Attrs = r.withDefaultMaps(spec.Attrs, len(operands), inits[0].Type().Rank())
	return spec
}

// Fill makes a linalg.fill.
func Fill(b *payload.Builder, value, init *payload.Value) Structured {
	return Named(b, FillName, []*payload.Value{value}, []*payload.Value{init})
}

// Copy makes a linalg.copy.
func Copy(b *payload.Builder, source, init *payload.Value) Structured {
	return Named(b, CopyName, []*payload.Value{source}, []*payload.Value{init})
}

// Transpose makes a linalg.transpose: dimension i of init is dimension permutation[i] of source.
func Transpose(b *payload.Builder, source, init *payload.Value, permutation []int64) Structured {
	return moveElements(b, TransposeName, source, init, attr("permutation", payload.I64s(permutation)))
}

// Broadcast makes a linalg.broadcast, which adds the listed dimensions.
func Broadcast(b *payload.Builder, source, init *payload.Value, added []int64) Structured {
	return moveElements(b, BroadcastName, source, init, attr("dimensions", payload.I64s(added)))
}

func moveElements(b *payload.Builder, name string, source, init *payload.Value, how payload.NamedAttr) Structured {
	operands := []*payload.Value{source, init}
	return create(b, name, operands[:1], operands[1:], newBody(b, operands, YieldFirst), how)
}

// Map makes a linalg.map. The body has an argument for the init too.
func Map(b *payload.Builder, inputs []*payload.Value, init *payload.Value, body BodyFunc) Structured {
	return create(b, MapName, inputs, []*payload.Value{init}, newBody(b, append(slices.Clip(inputs), init), body))
}

// Reduce makes a linalg.reduce of the listed dimensions.
func Reduce(b *payload.Builder, inputs, inits []*payload.Value, dims []int64, body BodyFunc) Structured {
	return create(b, ReduceName, inputs, inits, newBody(b, slices.Concat(inputs, inits), body), attr("dimensions", payload.I64s(dims)))
}

// CloneWith makes a copy of the op on other operands of the same ranks. Its results follow the new inits.
func (s Structured) CloneWith(b *payload.Builder, operands []*payload.Value) Structured {
	inputs := s.NumInputs()
	return create(b, s.Name(), operands[:inputs], operands[inputs:], b.CloneRegion(s.Region(0), nil), s.Attrs()...)
}

// InversePermutation returns the permutation that undoes another.
func InversePermutation(permutation []int64) []int64 {
	inverse := make([]int64, len(permutation))
	for i, from := range permutation {
		inverse[from] = int64(i)
	}
	return inverse
}

// IsPermutation reports whether a list has each of 0 ... count-1 once.
func IsPermutation(list []int64, count int) bool {
	return len(list) == count && AreDistinctDims(list, count)
}

// AreDistinctDims reports whether the entries are distinct, and each is one of 0 ... rank-1.
func AreDistinctDims(list []int64, rank int) bool {
	for i, dim := range list {
		if dim < 0 || dim >= int64(rank) || slices.Contains(list[:i], dim) {
			return false
		}
	}
	return true
}

// WithoutDims removes some dimensions from a permutation, and closes the gaps.
func WithoutDims(permutation, dropped []int64) []int64 {
	var rest []int64
	for _, dim := range permutation {
		if slices.Contains(dropped, dim) {
			continue
		}
		position := dim
		for _, gone := range dropped {
			if gone < dim {
				position--
			}
		}
		rest = append(rest, position)
	}
	return rest
}
