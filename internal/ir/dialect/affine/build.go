package affine

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// D is dimension i, for writing expressions briefly.
func D(i int) *payload.AffineExpr { return payload.DimExpr(i) }

// S is symbol i.
func S(i int) *payload.AffineExpr { return payload.SymbolExpr(i) }

// Create makes an affine.apply, affine.min or affine.max exactly as given.
func (a Applied) Create(b *payload.Builder, name string) *payload.Value {
	return b.Create(name, payload.Spec{
		Args: a.Operands, Attrs: []payload.NamedAttr{{Name: "map", Value: a.Map}}, Results: []*payload.Type{payload.Index},
	}).Result(0)
}

// Build returns what an affine.apply, affine.min or affine.max gives, making the op only where
// that is neither a constant nor one of the operands.
func (a Applied) Build(b *payload.Builder, name string) payload.Mixed {
	if m, ok := a.Folded(name); ok {
		return m
	}
	return a.Create(b, name).Mixed()
}

// Folded returns the constant or the operand that the named op would give, if it gives one.
func (a Applied) Folded(name string) (payload.Mixed, bool) {
	results := a.Map.Results()
	if len(results) == 0 {
		return payload.Mixed{}, false
	}
	if v := a.Operand(results[0]); v != nil && len(results) == 1 {
		return v.Mixed(), true
	}
	numbers := make([]int64, len(results))
	for i, e := range results {
		var ok bool
		numbers[i], ok = e.Const()
		if !ok {
			return payload.Mixed{}, false
		}
	}
	if name == MaxName {
		return payload.Static(slices.Max(numbers)), true
	}
	return payload.Static(slices.Min(numbers)), true
}

// mapOver makes a map of count inputs: as many dimensions as the results need, and the rest symbols.
func mapOver(count int, results ...*payload.AffineExpr) *payload.AffineMap {
	dims := 0
	for _, result := range results {
		result.Walk(func(e *payload.AffineExpr) {
			if dim, ok := e.Dim(); ok {
				dims = max(dims, dim+1)
			}
		})
	}
	return payload.MapOf(dims, count-dims, results...)
}

// Apply computes e, composed with the ops that give its operands, and folded where possible.
// The operands are the dimensions, up to the last one that e uses, then the symbols.
func Apply(b *payload.Builder, e *payload.AffineExpr, operands ...payload.Mixed) payload.Mixed {
	return Bind(mapOver(len(operands), e), operands).Composed().Build(b, ApplyName)
}

// ApplyMap computes each result of a map, as Apply does.
func ApplyMap(b *payload.Builder, m *payload.AffineMap, operands ...payload.Mixed) []payload.Mixed {
	bound := Bind(m, operands)
	values := make([]payload.Mixed, m.NumResults())
	for i := range values {
		values[i] = bound.Only(i).Composed().Build(b, ApplyName)
	}
	return values
}

// ApplyValue is Apply, but always makes an affine.apply.
func ApplyValue(b *payload.Builder, e *payload.AffineExpr, operands ...payload.Mixed) *payload.Value {
	return Bind(mapOver(len(operands), e), operands).Composed().Create(b, ApplyName)
}

// MinMap computes the least result of a map, composed and folded.
func MinMap(b *payload.Builder, m *payload.AffineMap, operands ...payload.Mixed) payload.Mixed {
	return Bind(m, operands).composedByResult().Build(b, MinName)
}

// maxMap computes the greatest result of a map, composed and folded.
func maxMap(b *payload.Builder, m *payload.AffineMap, operands ...payload.Mixed) payload.Mixed {
	return Bind(m, operands).composedByResult().Build(b, MaxName)
}

// composedByResult is Composed, with the operands in the order in which the results use them.
func (a Applied) composedByResult() Applied {
	var in Inputs
	results := make([]*payload.AffineExpr, a.Map.NumResults())
	for i := range results {
		results[i] = in.Import(a.Only(i).Composed())[0]
	}
	return in.Applied(results...).Composed()
}

// Min computes the least of the indices.
func Min(b *payload.Builder, list ...payload.Mixed) payload.Mixed {
	return MinMap(b, payload.IdentityMap(len(list)), list...)
}

// Max computes the greatest of the indices.
func Max(b *payload.Builder, list ...payload.Mixed) payload.Mixed {
	return maxMap(b, payload.IdentityMap(len(list)), list...)
}

// Add computes x + y.
func Add(b *payload.Builder, x, y payload.Mixed) payload.Mixed { return Apply(b, D(0).Add(D(1)), x, y) }

// Sub computes x - y.
func Sub(b *payload.Builder, x, y payload.Mixed) payload.Mixed { return Apply(b, D(0).Sub(D(1)), x, y) }

// Mul computes x * y.
func Mul(b *payload.Builder, x, y payload.Mixed) payload.Mixed { return Apply(b, D(0).Mul(S(0)), x, y) }

// FloorDiv computes x / y, rounded down.
func FloorDiv(b *payload.Builder, x, y payload.Mixed) payload.Mixed {
	return Apply(b, S(0).FloorDiv(S(1)), x, y)
}

// CeilDiv computes x / y, rounded up.
func CeilDiv(b *payload.Builder, x, y payload.Mixed) payload.Mixed {
	return Apply(b, S(0).CeilDiv(S(1)), x, y)
}

// Mod computes the remainder of FloorDiv.
func Mod(b *payload.Builder, x, y payload.Mixed) payload.Mixed { return Apply(b, S(0).Mod(S(1)), x, y) }

// Delinearize makes an affine.delinearize_index with count results. The basis has count entries,
// or one fewer if the outermost is unbounded.
func Delinearize(b *payload.Builder, linear *payload.Value, basis []payload.Mixed, count int) []*payload.Value {
	static, dynamic := payload.SplitMixed(basis)
	return b.Create(DelinearizeName, payload.Spec{
		Operands: [][]*payload.Value{{linear}, dynamic},
		Attrs:    []payload.NamedAttr{{Name: "static_basis", Value: payload.I64s(static)}},
		Results:  slices.Repeat([]*payload.Type{payload.Index}, count),
	}).Results()
}

// Linearize makes an affine.linearize_index. disjoint promises that each index is within its bound.
func Linearize(b *payload.Builder, indices []*payload.Value, basis []payload.Mixed, disjoint bool) *payload.Value {
	static, dynamic := payload.SplitMixed(basis)
	attrs := []payload.NamedAttr{{Name: "static_basis", Value: payload.I64s(static)}}
	if disjoint {
		attrs = append(attrs, payload.NamedAttr{Name: "disjoint", Value: payload.UnitAttr{}})
	}
	return b.Create(LinearizeName, payload.Spec{Operands: [][]*payload.Value{indices, dynamic}, Attrs: attrs}).Result(0)
}
