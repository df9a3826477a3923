package affine

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// Applied is a map with a value for each dimension, then for each symbol.
type Applied struct {
	Map      *payload.AffineMap
	Operands []*payload.Value
}

// AppliedBy returns the map and operands of an affine.apply, affine.min or affine.max.
func AppliedBy(op *payload.Op) Applied { return Applied{op.Map("map"), op.Operands()} }

// Bind pairs a map with indices, writing the constant ones into the map.
func Bind(m *payload.AffineMap, operands []payload.Mixed) Applied {
	var in Inputs
	leaves := make([]*payload.AffineExpr, len(operands))
	for i, operand := range operands {
		leaves[i] = payload.ConstExpr(operand.Const)
		if operand.Value != nil {
			leaves[i] = in.Leaf(operand.Value, i >= m.NumDims())
		}
	}
	return in.Applied(substitute(m, leaves)...)
}

// Equal reports whether the maps and the operands are the same.
func (a Applied) Equal(other Applied) bool {
	return a.Map == other.Map && slices.Equal(a.Operands, other.Operands)
}

// Operand is the value of a dimension or symbol, or nil for any other expression.
func (a Applied) Operand(leaf *payload.AffineExpr) *payload.Value {
	if dim, ok := leaf.Dim(); ok {
		return a.Operands[dim]
	}
	if symbol, ok := leaf.Symbol(); ok {
		return a.Operands[a.Map.NumDims()+symbol]
	}
	return nil
}

// Only keeps one result.
func (a Applied) Only(result int) Applied {
	return Applied{a.Map.WithResults(a.Map.Result(result)), a.Operands}
}

func (a Applied) uses(operand int) bool {
	leaf := payload.DimExpr(operand)
	if operand >= a.Map.NumDims() {
		leaf = payload.SymbolExpr(operand - a.Map.NumDims())
	}
	return slices.ContainsFunc(a.Map.Results(), func(e *payload.AffineExpr) bool { return e.Uses(leaf) })
}

func substitute(m *payload.AffineMap, leaves []*payload.AffineExpr) []*payload.AffineExpr {
	results := make([]*payload.AffineExpr, m.NumResults())
	for i, e := range m.Results() {
		results[i] = e.Replace(leaves[:m.NumDims()], leaves[m.NumDims():])
	}
	return results
}

// Inputs numbers the values that the expressions of a new map refer to.
type Inputs struct{ dims, symbols []*payload.Value }

// Leaf returns the dimension or the symbol that stands for v.
func (in *Inputs) Leaf(v *payload.Value, symbol bool) *payload.AffineExpr {
	list := &in.dims
	leaf := payload.DimExpr
	if symbol {
		list = &in.symbols
		leaf = payload.SymbolExpr
	}
	at := slices.Index(*list, v)
	if at < 0 {
		at = len(*list)
		*list = append(*list, v)
	}
	return leaf(at)
}

// Import returns the results of another map in terms of these inputs.
func (in *Inputs) Import(a Applied) []*payload.AffineExpr {
	leaves := make([]*payload.AffineExpr, len(a.Operands))
	for i, v := range a.Operands {
		leaves[i] = in.Leaf(v, i >= a.Map.NumDims())
	}
	return substitute(a.Map, leaves)
}

// Applied returns the map with these inputs and the given results.
func (in *Inputs) Applied(results ...*payload.AffineExpr) Applied {
	return Applied{payload.MapOf(len(in.dims), len(in.symbols), results...), slices.Concat(in.dims, in.symbols)}
}

// Canonical drops unused and repeated operands, writes constants into the map, and makes each
// operand a symbol if it can be one.
func (a Applied) Canonical() Applied {
	if len(a.Operands) == 0 {
		return a
	}
	var in Inputs
	var class classifier
	var moved []int
	leaves := make([]*payload.AffineExpr, len(a.Operands))
	for i, v := range a.Operands {
		wasSymbol := i >= a.Map.NumDims()
		switch n, known := v.ConstantInt(); {
		case !a.uses(i):
		case known:
			leaves[i] = payload.ConstExpr(n)
		case !wasSymbol && class.isSymbol(v), wasSymbol && !class.isSymbol(v) && class.isDim(v):
			moved = append(moved, i)
		default:
			leaves[i] = in.Leaf(v, wasSymbol)
		}
	}
	for _, i := range moved {
		leaves[i] = in.Leaf(a.Operands[i], i < a.Map.NumDims())
	}
	return in.Applied(substitute(a.Map, leaves)...)
}

func isApplyResult(v *payload.Value) bool { return v.Op().Is(ApplyName) }

// withSymbolicFactors makes symbols of the dimensions by which another is multiplied or divided, as no map may do that.
func (a Applied) withSymbolicFactors() Applied {
	var factors []*payload.AffineExpr
	for _, result := range a.Map.Results() {
		result.Walk(func(e *payload.AffineExpr) {
			isScaling := e.RHS() != nil && e.Kind() != payload.AffineAdd && !e.RHS().IsSymbolic()
			if isScaling && (e.Kind() != payload.AffineMul || !e.LHS().IsSymbolic()) {
				factors = append(factors, e.RHS())
			}
		})
	}
	if factors == nil {
		return a
	}
	var in Inputs
	leaves := make([]*payload.AffineExpr, len(a.Operands))
	for i, v := range a.Operands {
		isInFactor := slices.ContainsFunc(factors, func(factor *payload.AffineExpr) bool { return factor.Uses(payload.DimExpr(i)) })
		leaves[i] = in.Leaf(v, i >= a.Map.NumDims() || isInFactor)
	}
	return in.Applied(substitute(a.Map, leaves)...)
}

// Composed folds in the affine.apply ops that compute the operands, and simplifies the outcome.
func (a Applied) Composed() Applied {
	// Simplifying between rounds keeps a chain of ops from growing into one huge expression.
	for slices.ContainsFunc(a.Operands, isApplyResult) {
		var in Inputs
		replacesSymbol := slices.ContainsFunc(a.Operands[a.Map.NumDims():], isApplyResult)
		leaves := make([]*payload.AffineExpr, len(a.Operands))
		for i, v := range a.Operands {
			if !isApplyResult(v) {
				leaves[i] = in.Leaf(v, i >= a.Map.NumDims())
			}
		}
		for i, v := range a.Operands {
			if isApplyResult(v) {
				leaves[i] = in.Import(AppliedBy(v.Op()).Canonical())[0]
			}
		}
		a = in.Applied(substitute(a.Map, leaves)...)
		if replacesSymbol {
			a = a.withSymbolicFactors()
		}
		if slices.ContainsFunc(a.Operands, isApplyResult) {
			a.Map = SimplifyMap(a.Map)
		}
	}
	a = a.Canonical()
	if simpler := SimplifyMap(a.Map); simpler != a.Map {
		return Applied{simpler, a.Operands}.Canonical()
	}
	return a
}
