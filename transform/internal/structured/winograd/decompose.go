package winograd

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/emit"
)

// DecomposeWinograd replaces a Winograd transform by loops over its windows, and returns the outermost. Each
// window is multiplied by a constant matrix on the left, for its height, and on the right, for its width.
func DecomposeWinograd(rw *payload.Rewriter, op *payload.Op) (*payload.Op, error) {
	if !op.Is(linalg.WinogradFilterName, linalg.WinogradInputName, linalg.WinogradOutputName) {
		return nil, fmt.Errorf("this step needs a Winograd transform, not %s", op.Name())
	}
	from := op.Operand(0)
	to := op.Operand(1)
	transformed := to
	if op.Is(linalg.WinogradOutputName) {
		transformed = from
	}
	shape := transformed.Type().Shape()
	if slices.Contains(shape[:2], payload.Dynamic) {
		return nil, fmt.Errorf("the windows of %s are in a %v, and need a static size", op.Name(), transformed.Type())
	}
	if !to.Type().Elem().IsFloat() {
		return nil, fmt.Errorf("%s gives %v, and needs floating-point elements", op.Name(), to.Type())
	}
	rw.InsertBefore(op)
	d := decomposition{from: from, elem: to.Type().Elem(), high: axisOf(op.Attr("fmr"), shape[0]), wide: axisOf(op.Attr("fmr"), shape[1])}
	extents := shaped.Sizes(rw.Builder, transformed)[2:]
	window := d.input
	switch op.Name() {
	case linalg.WinogradFilterName:
		slices.Reverse(extents)
		window = d.filter
	case linalg.WinogradOutputName:
		window = d.output
	}
	var ranges []scf.Range
	for _, extent := range extents {
		ranges = append(ranges, scf.Upto(extent))
	}
	loops, results := scf.BuildNest(rw.Builder, ranges, emit.Values(to),
		func(b *payload.Builder, ivs, carried []*payload.Value) []*payload.Value {
			return emit.Values(window(b, payload.MixedValues(ivs), carried[0]))
		})
	rw.Replace(op, results...)
	return loops[0].Op, nil
}

type decomposition struct {
	from       *payload.Value
	elem       *payload.Type
	high, wide *winograd
}

// A plane is a matrix within a tensor: two neighbouring dimensions, at one position in the others.
type plane struct {
	slice         shaped.Slice
	rows, columns int64
}

func planeAt(first int, rows, columns int64, offsets ...payload.Mixed) plane {
	sizes := shaped.Repeated(1, len(offsets))
	sizes[first] = payload.Static(rows)
	sizes[first+1] = payload.Static(columns)
	return plane{shaped.UnitSlice(offsets, sizes), rows, columns}
}

func (p plane) read(b *payload.Builder, v *payload.Value) *payload.Value {
	return tensor.ExtractSliceAs(b, v, p.slice, v.Type().WithShape([]int64{p.rows, p.columns}))
}

// points is a window in the Winograd domain, whose other dimensions are at a position.
func (d decomposition) points(at ...payload.Mixed) plane {
	_, _, rows := d.high.sizes()
	_, _, columns := d.wide.sizes()
	return planeAt(0, rows, columns, append(shaped.Repeated(0, 2), at...)...)
}

// pixels is a window of an NHWC image, at its place down and across, its image and its channel.
func (d decomposition) pixels(b *payload.Builder, rows, columns int64, at []payload.Mixed) plane {
	start := func(axis *winograd, window payload.Mixed) payload.Mixed {
		if m, _, _ := axis.sizes(); m > 1 {
			return affine.ApplyValue(b, affine.D(0).Times(m), window).Mixed()
		}
		return window
	}
	return planeAt(1, rows, columns, at[2], start(d.high, at[0]), start(d.wide, at[1]), at[3])
}

// filter transforms one channel of one filter.
func (d decomposition) filter(b *payload.Builder, at []payload.Mixed, into *payload.Value) *payload.Value {
	_, rows, _ := d.high.sizes()
	_, columns, _ := d.wide.sizes()
	window := planeAt(1, rows, columns, at[0], payload.Static(0), payload.Static(0), at[1]).read(b, d.from)
	return tensor.InsertSlice(b, d.product(b, d.high.filter, window, d.wide.filter), into, d.points(at[1], at[0]).slice)
}

func (d decomposition) input(b *payload.Builder, at []payload.Mixed, into *payload.Value) *payload.Value {
	points := d.points(at...)
	window := d.pixels(b, points.rows, points.columns, at).read(b, d.from)
	return tensor.InsertSlice(b, d.product(b, d.high.input, window, d.wide.input), into, points.slice)
}

// output adds to the image. It divides the matrices by a power of two and multiplies the sum by it, which keeps half floats in range.
func (d decomposition) output(b *payload.Builder, at []payload.Mixed, into *payload.Value) *payload.Value {
	rows, _, _ := d.high.sizes()
	columns, _, _ := d.wide.sizes()
	window := d.points(at...).read(b, d.from)
	pixels := d.pixels(b, rows, columns, at)
	init := pixels.read(b, into)
	product := d.product(b, d.high.output, window, d.wide.output)
	scale := b.Constant(payload.Float(d.elem, d.high.output.divisor*d.wide.output.divisor))
	sum := linalg.Nest{
		Inputs: emit.Values(scale, product), Inits: emit.Values(init), Loops: linalg.ParallelLoops(2),
		Maps: append([]*payload.AffineMap{payload.MapOf(2, 0)}, linalg.IdentityMaps(2, 2)...),
	}.Build(b, func(b *payload.Builder, args []*payload.Value) []*payload.Value {
		return emit.Values(b.Value("arith.addf", b.Value("arith.mulf", args[0], args[1]), args[2]))
	})
	return tensor.InsertSlice(b, sum.Result(0), into, pixels.slice)
}

// product is left * window * transpose(right). The matrix of a plain axis is left out.
func (d decomposition) product(b *payload.Builder, left matrix, window *payload.Value, right matrix) *payload.Value {
	multiply := func(x, y *payload.Value) *payload.Value {
		empty := tensor.EmptyOf(b, payload.TensorOf([]int64{x.Type().Dim(0), y.Type().Dim(1)}, d.elem))
		return linalg.Named(b, linalg.MatmulName, emit.Values(x, y), linalg.Fill(b, emit.Zero(b, d.elem), empty).Results()).Result(0)
	}
	if len(left.rows) > 1 || len(right.rows) == 1 { // One product at least, which also converts the elements.
		window = multiply(left.constant(b, d.elem), window)
	}
	if len(right.rows) > 1 {
		window = multiply(window, right.transposed().constant(b, d.elem))
	}
	return window
}

func (m matrix) transposed() matrix {
	columns := make([][]float64, len(m.rows[0]))
	for _, row := range m.rows {
		for j, entry := range row {
			columns[j] = append(columns[j], entry)
		}
	}
	return matrix{columns, m.divisor}
}

func (m matrix) constant(b *payload.Builder, elem *payload.Type) *payload.Value {
	var entries []payload.Attr
	for _, entry := range slices.Concat(m.rows...) {
		entries = append(entries, payload.Float(elem, entry/m.divisor))
	}
	return b.Constant(payload.Dense(payload.TensorOf([]int64{int64(len(m.rows)), int64(len(m.rows[0]))}, elem), entries...))
}
