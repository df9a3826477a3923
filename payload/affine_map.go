package payload

import "slices"

// AffineMap maps dimensions and symbols to a list of expressions. It is an attribute.
type AffineMap struct {
	dims, symbols int
	results       []*AffineExpr
}

var affineMaps internTable[AffineMap]

// MapOf returns (d0...)[s0...] -> (results...).
func MapOf(dims, symbols int, results ...*AffineExpr) *AffineMap {
	return affineMaps.get(mixAll(mix(uint64(dims)<<32, uint64(symbols)), results),
		func(m *AffineMap) bool {
			return m.dims == dims && m.symbols == symbols && slices.Equal(m.results, results)
		},
		func() *AffineMap { return &AffineMap{dims, symbols, frozen(results)} })
}

// ProjectionMap returns the map of that many dimensions whose results are the listed ones.
func ProjectionMap[I int | int64](dims int, picked []I) *AffineMap {
	results := make([]*AffineExpr, len(picked))
	for i, dim := range picked {
		results[i] = DimExpr(int(dim))
	}
	return MapOf(dims, 0, results...)
}

// IdentityMap returns the map that leaves rank dimensions as they are.
func IdentityMap(rank int) *AffineMap { return MinorIdentityMap(rank, rank) }

// MinorIdentityMap returns the map that keeps the last dimensions.
func MinorIdentityMap(dims, kept int) *AffineMap {
	results := make([]*AffineExpr, kept)
	for i := range results {
		results[i] = DimExpr(dims - kept + i)
	}
	return MapOf(dims, 0, results...)
}

// NumDims is the number of dimensions.
func (m *AffineMap) NumDims() int { return m.dims }

// NumSymbols is the number of symbols.
func (m *AffineMap) NumSymbols() int { return m.symbols }

// NumInputs is the number of dimensions and symbols.
func (m *AffineMap) NumInputs() int { return m.dims + m.symbols }

// NumResults is the number of results.
func (m *AffineMap) NumResults() int { return len(m.results) }

// Results is the list of expressions.
func (m *AffineMap) Results() []*AffineExpr { return m.results }

// Result is one of the expressions.
func (m *AffineMap) Result(i int) *AffineExpr { return m.results[i] }

// WithResults returns a map of the same inputs with other results.
func (m *AffineMap) WithResults(results ...*AffineExpr) *AffineMap {
	return MapOf(m.dims, m.symbols, results...)
}

// IsIdentity reports whether the results are the dimensions, in order.
func (m *AffineMap) IsIdentity() bool { return m.dims == len(m.results) && m.IsMinorIdentity() }

// IsMinorIdentity reports whether the results are the last dimensions, in order.
func (m *AffineMap) IsMinorIdentity() bool {
	for i, result := range m.results {
		if dim, ok := result.Dim(); !ok || dim != m.dims-len(m.results)+i {
			return false
		}
	}
	return true
}

// Projection returns the dimension that each result is, if they are distinct dimensions.
func (m *AffineMap) Projection() ([]int, bool) {
	picked := make([]int, len(m.results))
	for i, result := range m.results {
		dim, ok := result.Dim()
		if !ok || slices.Contains(picked[:i], dim) {
			return nil, false
		}
		picked[i] = dim
	}
	return picked, m.symbols == 0
}

// IsProjectedPermutation reports whether the results are distinct dimensions.
func (m *AffineMap) IsProjectedPermutation() bool {
	_, ok := m.Projection()
	return ok
}

// IsPermutation reports whether the results are all the dimensions, in any order.
func (m *AffineMap) IsPermutation() bool {
	return m.dims == len(m.results) && m.IsProjectedPermutation()
}

// UsesDim reports whether a dimension occurs in any result.
func (m *AffineMap) UsesDim(dim int) bool {
	part := DimExpr(dim)
	return slices.ContainsFunc(m.results, func(e *AffineExpr) bool { return e.Uses(part) })
}

// ResultOfDim is the position of the first result that is exactly a dimension, or -1.
func (m *AffineMap) ResultOfDim(dim int) int {
	return slices.IndexFunc(m.results, func(e *AffineExpr) bool { return e.kind == AffineDim && int(e.value) == dim })
}

// Replace substitutes in every result, giving a map with the stated numbers of inputs.
func (m *AffineMap) Replace(dims, symbols []*AffineExpr, numDims, numSymbols int) *AffineMap {
	results := make([]*AffineExpr, len(m.results))
	for i, result := range m.results {
		results[i] = result.Replace(dims, symbols)
	}
	return MapOf(numDims, numSymbols, results...)
}

// Compose returns m(inner(...)). The symbols of m come before those of inner.
func (m *AffineMap) Compose(inner *AffineMap) *AffineMap {
	shifted := make([]*AffineExpr, inner.symbols)
	for i := range shifted {
		shifted[i] = SymbolExpr(m.symbols + i)
	}
	symbols := m.symbols + inner.symbols
	return m.Replace(inner.Replace(nil, shifted, inner.dims, symbols).results, nil, inner.dims, symbols)
}

// Inverse maps the results back to the dimensions, or is nil if some dimension is not a result.
func (m *AffineMap) Inverse() *AffineMap {
	picked := make([]int, m.dims)
	for dim := range picked {
		picked[dim] = m.ResultOfDim(dim)
		if picked[dim] < 0 {
			return nil
		}
	}
	return ProjectionMap(len(m.results), picked)
}

// IntegerSet is the points that meet a list of affine constraints. It is an attribute.
type IntegerSet struct {
	constraints *AffineMap
	equalities  []bool
}

var integerSets internTable[IntegerSet]

// SetOf returns the set where each result of constraints is >= 0 or, if marked, == 0.
func SetOf(constraints *AffineMap, equalities []bool) *IntegerSet {
	return integerSets.get(mixValue(0, constraints),
		func(s *IntegerSet) bool {
			return s.constraints == constraints && slices.Equal(s.equalities, equalities)
		},
		func() *IntegerSet { return &IntegerSet{constraints, frozen(equalities)} })
}

// Constraints has the left side of each constraint as a result.
func (s *IntegerSet) Constraints() *AffineMap { return s.constraints }

// Equalities marks the constraints that are == 0.
func (s *IntegerSet) Equalities() []bool { return s.equalities }
