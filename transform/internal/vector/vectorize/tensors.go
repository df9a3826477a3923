package vectorize

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

func planPad(pad tensor.PadOp, o Options) (plan, *Refusal) {
	t := pad.Result(0).Type()
	if pad.ConstantValue() == nil {
		return plan{}, refuse("the padding depends on the position, but a read has one padding value").
			try("apply transform.structured.rewrite_in_destination_passing_style first")
	}
	if len(o.Sizes) == 0 {
		return plan{}, refuse("tensor.pad needs vector_sizes, one for each dimension of %v", t)
	}
	dims, refusal := o.sizesFor(t.Shape(), "dimension")
	if refusal != nil {
		return plan{}, refusal
	}
	for i, low := range pad.Low() {
		// In a unit dimension, low padding means that the source is empty, so nothing shifts.
		if !low.Is(0) && t.Dim(i) != 1 {
			return plan{}, refuse("dimension %d is padded at its start, but a masked read pads only at the end", i).
				try("apply transform.apply_patterns.linalg.decompose_pad, and vectorize the fill and the insert_slice")
		}
	}
	return plan{allFit(pad.Result(0), dims), func(b *payload.Builder) []*payload.Value {
		v := byMask.read(b, pad.Source(), dims, pad.OuterValue(b))
		sizes, _ := shaped.ResultSizes(b, pad.Result(0))
		return byMask.write(b, v, tensor.EmptyOf(b, t, shaped.SizesFor(b, t, sizes)...))
	}}, nil
}

// planRelayout vectorizes a pack as a read, a shape cast and a transpose; and an unpack as the reverse.
func planRelayout(r linalg.Relayout, o Options) (plan, *Refusal) {
	packing := r.Packing()
	plainRank := r.Plain().Type().Rank()
	packed, refusal := o.sizesFor(r.Packed().Type().Shape(), "packed dimension")
	if refusal != nil {
		return plan{}, refusal
	}
	if len(o.Sizes) == 0 && !r.Plain().Type().IsStatic() {
		return plan{}, refuse("%v is dynamic, and no vector sizes were given", r.Plain().Type()).
			try("give vector_sizes, one for each dimension of the packed tensor")
	}
	verdict := allFit(r.Packed(), packed[:plainRank])
	for i, tile := range packing.Tiles {
		size, known := tile.Known()
		if lanes := packed[plainRank+i]; known && lanes != (vector.Dim{Size: size}) {
			return plan{}, refuse("tile %d has size %d, and its vector size must be the same, not %d", i, size, lanes.Size)
		} else if !known && r.Is(linalg.PackName) {
			return plan{}, refuse("tile %d has a dynamic size, but a pack is vectorized only with constant tiles", i)
		} else if !known {
			verdict = verdict.And(legality.Doubt("tile %d is not known to be exactly its vector size, %d", i, lanes.Size))
		}
	}
	var order []int64 // The packed dimensions, with each tile after the dimension that counts such tiles.
	plain := make([]vector.Dim, plainRank)
	for dim, outer := range linalg.InversePermutation(packing.OuterOrder(plainRank)) {
		order = append(order, outer)
		plain[dim] = packed[outer]
		if i := slices.Index(packing.Dims, int64(dim)); i >= 0 {
			if packed[outer].Scalable && packed[plainRank+i].Scalable {
				return plan{}, refuse("dimension %d and its tile cannot both be scalable", dim)
			}
			order = append(order, int64(plainRank+i))
			plain[dim] = vector.Merged(packed[outer], packed[plainRank+i])
		}
	}
	elem := r.Source().Type().Elem()
	return plan{verdict, func(b *payload.Builder) []*payload.Value {
		if r.Is(linalg.UnpackName) {
			v := vector.Transpose(b, o.edge().read(b, r.Source(), packed, nil), order)
			return o.edge().write(b, vector.ShapeCast(b, v, vector.TypeOf(plain, elem)), r.Dest())
		}
		v := vector.ShapeCast(b, o.edge().read(b, r.Source(), plain, r.Padding()), vector.TypeOf(lists.Pick(packed, order), elem))
		return byMask.write(b, vector.Transpose(b, v, linalg.InversePermutation(order)), r.Dest())
	}}, nil
}

// background finds the scalar that a tensor was last filled with, and reports whether all of it still holds that.
func background(v *payload.Value) (scalar *payload.Value, uniform bool) {
	const mostInserts = 64 // Keeps the work on a long chain linear.
	start := v
	for i := 0; i < mostInserts && v.DefinedBy("tensor.insert_slice") != nil; i++ {
		v = v.Op().Operand(1)
	}
	if write, ok := vector.AsWrite(v.Op()); ok && write.Vector().DefinedBy(vector.BroadcastName) != nil {
		scalar = write.Vector().Op().Operand(0)
		uniform = slices.Equal(write.VectorType().Shape(), v.Type().Shape()) &&
			write.PermutationMap().IsIdentity() && write.Mask() == nil && shaped.AllAre(payload.MixedValues(write.Indices()), 0)
	} else if fill := v.DefinedBy(linalg.FillName); fill != nil {
		scalar = fill.Operand(0)
		uniform = true
	}
	if scalar == nil || scalar.Type() != v.Type().Elem() {
		return nil, false
	}
	return scalar, uniform && v == start
}

func planInsertSlice(insert tensor.InsertSliceOp, o Options) (plan, *Refusal) {
	source := insert.Source()
	dest := insert.Dest()
	slice := insert.Slice()
	axes := vector.AxesOf(keptDims(insert.Dropped()))
	padding, uniform := background(dest)
	extents := slices.Clone(source.Type().Shape())
	for i, axis := range axes {
		if !slice.Strides[axis].Is(1) && extents[i] != 1 {
			return plan{}, refuse("dimension %d has stride %v, but a transfer writes adjacent elements", axis, slice.Strides[axis])
		}
		// Beyond a dynamic source, writing the padding changes nothing if dest already holds it.
		if extents[i] == payload.Dynamic && len(o.Sizes) == 0 && uniform {
			extents[i] = dest.Type().Dim(axis)
		}
	}
	dims, refusal := o.sizesFor(extents, "source dimension")
	if refusal != nil {
		return plan{}, refusal
	}
	p := plan{build: func(b *payload.Builder) []*payload.Value {
		if padding == nil {
			padding = vector.Zero(b, dest.Type().Elem())
		}
		v := o.edge().read(b, source, dims, padding)
		w := vector.Window{Base: dest, Indices: b.IndexValues(slice.Offsets), Map: vector.MapOfAxes(dest.Type().Rank(), axes)}
		for i, axis := range axes {
			inside := source.Type().Dim(i) != payload.Dynamic || slice.Offsets[axis].Is(0)
			w.InBounds = append(w.InBounds, o.edge() == byMask || inside && dest.Type().Dim(axis) != payload.Dynamic)
		}
		mask := insertionMask(b, insert, axes, o.Sizes)
		return vector.Masked(b, w.Write(b, v), mask, nil).Results()
	}}
	p.verdict = allFit(source, o.Sizes)
	return p, nil
}

// insertionMask sets the lanes that are inside the slice. It is nil if all are, or there are no sizes.
func insertionMask(b *payload.Builder, insert tensor.InsertSliceOp, axes []int, sizes []vector.Dim) *payload.Value {
	dest := insert.Dest()
	if len(sizes) == 0 || slices.Equal(sizes, vector.DimsOf(insert.Source().Type())) {
		return nil
	}
	limits := lists.Pick(insert.Slice().Sizes, axes)
	for i, axis := range axes {
		// Where both give the same mask, dest's size is the one that other masks on it use.
		if limits[i].Is(sizes[i].Size) || bounds.IsDim(limits[i], dest, axis) {
			limits[i] = shaped.Dim(b, dest, axis)
		}
	}
	return vector.CreateMask(b, vector.TypeOf(sizes, payload.I1), b.IndexValues(limits))
}
