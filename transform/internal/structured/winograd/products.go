package winograd

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/emit"
)

// DecomposeToProducts replaces a Winograd transform by two products with constant matrices, one per
// axis, and returns the second. They are structured ops, which can be tiled and vectorized.
func DecomposeToProducts(rw *payload.Rewriter, op *payload.Op) (*payload.Op, error) {
	if !op.Is(linalg.WinogradFilterName, linalg.WinogradInputName, linalg.WinogradOutputName) {
		return nil, fmt.Errorf("this step needs a Winograd transform, not %s", op.Name())
	}
	from := op.Operand(0)
	to := op.Operand(1)
	transformed := to.Type().Shape()
	if op.Is(linalg.WinogradOutputName) {
		transformed = from.Type().Shape()
	}
	if slices.Contains(transformed, payload.Dynamic) {
		return nil, fmt.Errorf("it needs static sizes in the Winograd domain, and takes %v to %v", from.Type(), to.Type())
	}
	if !to.Type().Elem().IsFloat() {
		return nil, fmt.Errorf("it needs floating-point elements, not %v", to.Type().Elem())
	}
	rw.InsertBefore(op)
	b := rw.Builder
	d := affine.D
	high := axisOf(op.Attr("fmr"), transformed[0])
	wide := axisOf(op.Attr("fmr"), transformed[1])
	outputHigh := matrix{high.output.rows, 1} // Their divisors cancel out.
	outputWide := matrix{wide.output.rows, 1}
	mHigh, rHigh, _ := high.sizes()
	mWide, rWide, _ := wide.sizes()
	// Tiling leaves the sizes of an image dynamic, though they follow from the windows.
	image := func(v *payload.Value, extraRows, extraColumns int64) *payload.Value {
		if v.Type().IsStatic() {
			return v
		}
		t := tiledDomainOf(transformed)
		shape := []int64{t.batch, t.down*mHigh + extraRows, t.across*mWide + extraColumns, t.channels}
		return tensor.Cast(b, v, v.Type().WithShape(shape))
	}
	zeros := func(shape ...int64) *payload.Value {
		return linalg.Fill(b, emit.Zero(b, to.Type().Elem()), tensor.EmptyOf(b, to.Type().WithShape(shape))).Result(0)
	}
	var result *payload.Value
	switch op.Name() {
	case linalg.WinogradFilterName:
		// filter, height, width, channel => point, width, channel, filter => point, point, channel, filter
		halfShape := slices.Clone(transformed)
		halfShape[1] = from.Type().Dim(2)
		half := high.filter.apply(b, 0, from, zeros(halfShape...), d(3), d(4), d(1), d(2))
		result = wide.filter.apply(b, 1, half, zeros(transformed...), d(0), d(4), d(2), d(3))
	case linalg.WinogradInputName:
		// batch, height, width, channel => point, down, width, batch, channel => point, point, down, across, batch, channel
		t := tiledDomainOf(transformed)
		from = image(from, rHigh-1, rWide-1)
		half := zeros(t.pointsHigh, t.down, from.Type().Dim(2), t.batch, t.channels)
		half = high.input.apply(b, 0, from, half, d(3), d(1).Times(mHigh).Add(d(5)), d(2), d(4))
		result = wide.input.apply(b, 1, half, zeros(transformed...), d(0), d(2), d(3).Times(mWide).Add(d(6)), d(4), d(5))
	default:
		// point, point, down, across, batch, channel => row, point, down, ... => batch, down, row, across, column, channel
		t := tiledDomainOf(transformed)
		half := zeros(mHigh, t.pointsWide, t.down, t.across, t.batch, t.channels)
		half = outputHigh.apply(b, 0, from, half, d(6), d(1), d(2), d(3), d(4), d(5))
		groups := shaped.GroupsOfSizes(1, 2, 2, 1)
		tilesType := to.Type().WithShape([]int64{t.batch, t.down, mHigh, t.across, mWide, t.channels})
		tiles := tensor.ExpandShape(b, image(to, 0, 0), tilesType, groups, nil)
		result = outputWide.apply(b, 4, half, tiles, d(2), d(6), d(1), d(3), d(0), d(5))
		rw.Replace(op, tensor.Cast(b, tensor.CollapseShape(b, result, groups), to.Type()))
		return result.Op(), nil
	}
	rw.Replace(op, result)
	return result.Op(), nil
}

// tiledDomain names the sizes of an image in the Winograd domain: the points of a tile, the tiles, and the rest.
type tiledDomain struct{ pointsHigh, pointsWide, down, across, batch, channels int64 }

func tiledDomainOf(shape []int64) tiledDomain {
	return tiledDomain{shape[0], shape[1], shape[2], shape[3], shape[4], shape[5]}
}

// apply adds to init the product of the matrix with source. The loops are the dimensions of init, of
// which one picks the row, and then the column; indices says where they read source.
func (m matrix) apply(b *payload.Builder, row int, source, init *payload.Value, indices ...*payload.AffineExpr) *payload.Value {
	rank := init.Type().Rank()
	elem := init.Type().Elem()
	var entries []payload.Attr
	for _, entry := range slices.Concat(m.rows...) {
		entries = append(entries, payload.Float(elem, entry/m.divisor))
	}
	constant := b.Constant(payload.Dense(payload.TensorOf([]int64{int64(len(m.rows)), int64(len(m.rows[0]))}, elem), entries...))
	return linalg.Nest{
		Inputs: emit.Values(constant, source), Inits: emit.Values(init), Loops: append(linalg.ParallelLoops(rank), payload.Reduction),
		Maps: []*payload.AffineMap{payload.ProjectionMap(rank+1, []int{row, rank}),
			payload.MapOf(rank+1, 0, indices...), payload.ProjectionMap(rank+1, lists.Iota(0, rank))},
	}.Build(b, emit.MultiplyAdd).Result(0)
}
