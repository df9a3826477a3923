package cgen

import (
	"fmt"

	"github.com/tinytile/tinytile/payload"
)

// affineExtremum emits affine.min, affine.max, or affine.apply, whose map has one result.
func (f *function) affineExtremum(op *payload.Op) {
	helper := "tt_min"
	if op.Is("affine.max") {
		helper = "tt_max"
	}
	results := affineResults(op.Map("map"), f.scalars(op.Operands()))
	extremum := results[0]
	for _, result := range results[1:] {
		extremum = fmt.Sprintf("%s(%s, %s)", helper, extremum, result)
	}
	f.setIndex(op, extremum)
}

func affineResults(m *payload.AffineMap, operands []string) []string {
	var results []string
	for _, e := range m.Results() {
		results = append(results, affineExpr(e, operands[:m.NumDims()], operands[m.NumDims():]))
	}
	return results
}

func affineExpr(e *payload.AffineExpr, dims, symbols []string) string {
	position, _ := e.Dim()
	switch e.Kind() {
	case payload.AffineConst:
		n, _ := e.Const()
		return number(n)
	case payload.AffineDim:
		return dims[position]
	case payload.AffineSymbol:
		return symbols[position]
	}
	left := affineExpr(e.LHS(), dims, symbols)
	right := affineExpr(e.RHS(), dims, symbols)
	switch e.Kind() {
	case payload.AffineAdd:
		return plus(left, right)
	case payload.AffineMul:
		return times(left, right)
	case payload.AffineMod:
		return fmt.Sprintf("tt_mod(%s, %s)", left, right)
	case payload.AffineCeilDiv:
		return fmt.Sprintf("tt_ceildiv(%s, %s)", left, right)
	}
	return fmt.Sprintf("tt_floordiv(%s, %s)", left, right)
}
