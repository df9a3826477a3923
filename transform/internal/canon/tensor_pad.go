package canon

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
)

// rebuildPad builds a pad like p, which gives up its region, with other operands.
func rebuildPad(rw *payload.Rewriter, p tensor.PadOp, source *payload.Value, t *payload.Type, padding tensor.Padding) *payload.Value {
	spec := padding.Spec(source, t, rw.TakeRegion(p.Region(0)))
	spec.Attrs = append(spec.Attrs, p.ExtraAttrs()...)
	return rw.Create(p.Name(), spec).Result(0)
}

// paddedType is the result type of p, with the further sizes that follow from a source and a padding.
func paddedType(p tensor.PadOp, source *payload.Value, padding tensor.Padding) *payload.Type {
	t := p.Result(0).Type()
	shape := slices.Clone(t.Shape())
	for dim, size := range padding.Type(source.Type()).Shape() {
		if size != payload.Dynamic {
			shape[dim] = size
		}
	}
	return t.WithShape(shape)
}

// pad x low[0] high[0] => cast(x)
func padByNothing(rw *payload.Rewriter, op *payload.Op) error {
	p := tensor.PadOp{Op: op}
	if p.NoFold() || !shaped.AllAre(p.Low(), 0) || !shaped.AllAre(p.High(), 0) || !tensor.CanCast(p.Source().Type(), op.Result(0).Type()) {
		return payload.NoMatch("it adds elements, or must stay")
	}
	return replaceThroughCast(rw, op, p.Source())
}

// pad(cast(x)) => cast(pad(x))
func padOfCast(rw *payload.Rewriter, op *payload.Op) error {
	p := tensor.PadOp{Op: op}
	source := tensor.Uncast(p.Source())
	if source == p.Source() {
		return errNoLossyCast
	}
	switch t := paddedType(p, source, p.Padding()); {
	case t == op.Result(0).Type():
		rw.SetOperand(op, 0, source)
		return nil
	case tensor.CanCast(t, op.Result(0).Type()):
		return replaceThroughCast(rw, op, rebuildPad(rw, p, source, t, p.Padding()))
	}
	return payload.NoMatch("the sizes contradict each other")
}

// cast(pad(x)) to a more static type => pad(x)
func castOfPad(rw *payload.Rewriter, op *payload.Op) error {
	use := op.Result(0).OnlyUse()
	if use == nil || !use.Owner().Is("tensor.cast") || !tensor.KeepsStaticSizes(op.Result(0).Type(), use.Owner().Result(0).Type()) {
		return payload.NoMatch("its only user is not a cast that adds sizes")
	}
	p := tensor.PadOp{Op: op}
	cast := use.Owner()
	padded := rebuildPad(rw, p, p.Source(), cast.Result(0).Type(), p.Padding())
	rw.Replace(cast, padded)
	rw.Replace(op, padded)
	return nil
}

// pad x low[%c1] high[%c2] => cast(pad x low[1] high[2]), if that makes the result more static.
func foldPadConstants(rw *payload.Rewriter, op *payload.Op) error {
	p := tensor.PadOp{Op: op}
	padding := tensor.Padding{Low: shaped.Folded(p.Low()), High: shaped.Folded(p.High()), NoFold: p.NoFold()}
	t := paddedType(p, p.Source(), padding)
	if t == op.Result(0).Type() || !tensor.CanCast(t, op.Result(0).Type()) ||
		slices.ContainsFunc(t.Shape(), func(n int64) bool { return n < 0 && n != payload.Dynamic }) {
		return errNoConstantSize
	}
	return replaceThroughCast(rw, op, rebuildPad(rw, p, p.Source(), t, padding))
}

// pad(pad(x)) with one value => pad(x)
func padOfPad(rw *payload.Rewriter, op *payload.Op) error {
	p := tensor.PadOp{Op: op}
	first, ok := payload.As[tensor.PadOp](p.Source().Op())
	if !ok || p.NoFold() || first.NoFold() || p.ConstantValue() == nil || p.ConstantValue() != first.ConstantValue() {
		return errOtherProducer
	}
	add := func(a, b []payload.Mixed) []payload.Mixed {
		for i := range a {
			a[i] = affine.Add(rw.Builder, a[i], b[i])
		}
		return a
	}
	high := add(p.High(), first.High())
	padding := tensor.Padding{Low: add(p.Low(), first.Low()), High: high}
	return replaceThroughCast(rw, op, rebuildPad(rw, p, first.Source(), paddedType(p, first.Source(), padding), padding))
}

// paddedSlice matches pad(extract_slice(x)) with unit strides, no rank reduction, and a constant added at the high end.
func paddedSlice(op *payload.Op) (p tensor.PadOp, e tensor.ExtractSliceOp, ok bool) {
	p, ok = payload.As[tensor.PadOp](op)
	if ok {
		e, ok = payload.As[tensor.ExtractSliceOp](p.Source().Op())
	}
	return p, e, ok && !e.IsRankReducing() && e.Slice().HasUnitStrides() && shaped.AllAre(p.Low(), 0) && p.ConstantValue().Constant() != nil
}

// pad(extract_slice(pad(extract_slice(x)))) => pad(extract_slice(x)), if they pad different dimensions.
func mergeOrthogonalPads(rw *payload.Rewriter, op *payload.Op) error {
	inner, innerExtract, ok := paddedSlice(op)
	if !ok {
		return errOtherProducer
	}
	outer, outerExtract, ok := paddedSlice(innerExtract.Source().Op())
	if !ok || outer.NoFold() || outer.ConstantValue().Constant() != inner.ConstantValue().Constant() {
		return errOtherProducer
	}
	slice := innerExtract.Slice()
	outerSlice := outerExtract.Slice()
	padding := inner.Padding()
	for dim, outerHigh := range outer.High() {
		innerPads := !padding.High[dim].Is(0)
		outerPads := !outerHigh.Is(0)
		switch {
		case !innerPads && slice.Offsets[dim].Is(0):
			slice.Offsets[dim] = outerSlice.Offsets[dim]
		case outerPads || !outerSlice.Offsets[dim].Is(0):
			return payload.NoMatch("both slices move or pad one dimension")
		}
		if outerPads {
			if !slice.Sizes[dim].Is(outer.Result(0).Type().Dim(dim)) {
				return payload.NoMatch("the inner slice cuts a padded dimension")
			}
			slice.Sizes[dim] = outerSlice.Sizes[dim]
			padding.High[dim] = outerHigh
		}
	}
	source := tensor.ExtractSlice(rw.Builder, outerExtract.Source(), slice)
	rw.Replace(op, rebuildPad(rw, inner, source, op.Result(0).Type(), padding))
	return nil
}
