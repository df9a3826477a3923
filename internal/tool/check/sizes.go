package check

import (
	"math/big"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/payload"
)

// CheckSizesAgree refuses arguments that give one loop of a structured op two extents.
// Compiled code does not check its accesses, so it would read past the smaller.
func CheckSizesAgree(function *payload.Op, args []*array.Array) error {
	shapes := map[*payload.Value][]int64{}
	for i, arg := range function.Body().Args() {
		shapes[arg] = args[i].Shape
	}
	for op := range function.Body().Ops() {
		s, ok := linalg.AsStructured(op)
		if !ok {
			continue
		}
		extents := map[int]int64{}
		for operand, indexing := range s.Maps() {
			shape, known := shapes[op.Operand(operand)]
			if !known {
				shape = linalg.ShapeOf(op.Operand(operand))
			}
			for dim, index := range indexing.Results() {
				loop, direct := index.Dim()
				if !direct || shape[dim] == payload.Dynamic {
					continue
				}
				if extent, seen := extents[loop]; seen && extent != shape[dim] {
					return op.Errorf("with these inputs, loop %d has the extent %d, but dimension %d of operand %d is %d", loop, extent,
						dim, operand, shape[dim])
				}
				extents[loop] = shape[dim]
			}
		}
		for i, result := range op.Results() {
			if shape, known := shapes[s.Init(i)]; known {
				shapes[result] = shape
			}
		}
	}
	return nil
}

const (
	// largestTile bounds what is taken for a tile's size. A larger constant is a limit or a mask.
	largestTile = 1 << 16
	// mostRepairedSize leaves room for an operand that is some times as long as one beyond the largest tile.
	mostRepairedSize = 16 * largestTile
)

// sizeBeyondTiles returns a size that is larger than every tile and vector of a scheduled kernel and, being prime, is a
// multiple of none; or 0 if it has none. However a schedule spells or computes its sizes, they end up as numbers in the
// kernel, so those are read: the dimensions of types, the constant indices, and the constants of affine maps.
func sizeBeyondTiles(original, scheduled *payload.Op) int64 {
	givenDims := map[int64]bool{}
	original.Walk(func(op *payload.Op) {
		for _, v := range append(op.Operands(), op.Results()...) {
			for _, size := range v.Type().Shape() {
				givenDims[size] = givenDims[size] || !v.Type().IsVector()
			}
		}
	})
	largest := int64(0)
	note := func(n int64) {
		if size := max(n, -n); size <= largestTile {
			largest = max(largest, size)
		}
	}
	scheduled.Walk(func(op *payload.Op) {
		for _, result := range op.Results() {
			if n, constant := result.ConstantInt(); constant && result.Type().IsIndex() {
				note(n)
			}
			for _, size := range result.Type().Shape() {
				if result.Type().IsVector() || !givenDims[size] {
					note(size)
				}
			}
		}
		for _, attr := range op.Attrs() {
			if m, ok := attr.Value.(*payload.AffineMap); ok {
				eachConstant(m.Results(), note)
			}
		}
		if loop, ok := scf.AsLoop(op); ok {
			for _, r := range loop.Ranges() {
				note(r.Step.Const)
				note(r.Upper.Const)
			}
		}
	})
	if largest <= 1 {
		return 0
	}
	size := largest + 1
	for !big.NewInt(size).ProbablyPrime(0) { // That is exact for 64 bits.
		size++
	}
	return size
}

func eachConstant(exprs []*payload.AffineExpr, visit func(int64)) {
	for _, e := range exprs {
		switch e.Kind() {
		case payload.AffineConst:
			n, _ := e.Const()
			visit(n)
		case payload.AffineDim, payload.AffineSymbol:
		default:
			eachConstant([]*payload.AffineExpr{e.LHS(), e.RHS()}, visit)
		}
	}
}
