package shaped

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// VerifyReshape checks an op's groups against its expanded and collapsed types.
func VerifyReshape(op *payload.Op, expanded, collapsed *payload.Type) error {
	groups := ReassociationOf(op)
	switch {
	case !expanded.IsRanked() || !collapsed.IsRanked():
		return op.Errorf("it reshapes only ranked values, not %v and %v", expanded, collapsed)
	case expanded.Elem() != collapsed.Elem():
		return op.Errorf("%v and %v differ in element type", expanded, collapsed)
	case expanded.Rank() < collapsed.Rank():
		return op.Errorf("the expanded type %v has a lower rank than the collapsed type %v", expanded, collapsed)
	case len(groups) != collapsed.Rank():
		return op.Errorf("it has %d groups, and needs one per dimension of %v", len(groups), collapsed)
	case len(groups) == 0:
		if slices.ContainsFunc(expanded.Shape(), func(size int64) bool {
			return size != 1 && (expanded.IsMemRef() || size != payload.Dynamic)
		}) {
			return op.Errorf("only unit dimensions reshape to rank 0, and %v has others", expanded)
		}
		return nil
	}
	all := slices.Concat(groups...)
	if !slices.Equal(all, GroupsOfSizes(expanded.Rank())[0]) ||
		slices.ContainsFunc(groups, func(group []int64) bool { return len(group) == 0 }) {
		return op.Errorf("its groups %v must list the %d dimensions of %v once each, in order", groups.Attr(), expanded.Rank(), expanded)
	}
	if want := groups.Collapse(expanded.Shape()); !slices.Equal(want, collapsed.Shape()) {
		return op.Errorf("the groups %v collapse %v to the shape of %v, not of %v",
			groups.Attr(), expanded, payload.TensorOf(want, collapsed.Elem()), collapsed)
	}
	return nil
}

// OutputShape is the sizes of an expand_shape op's result.
func OutputShape(op *payload.Op) []payload.Mixed {
	return op.MixedList("static_output_shape", "output_shape")
}

// VerifyExpand checks an expand_shape op.
func VerifyExpand(op *payload.Op) error {
	result := op.Result(0).Type()
	sizes := op.Ints("static_output_shape")
	if err := VerifyReshape(op, result, op.Operand(0).Type()); err != nil {
		return err
	}
	if !slices.EqualFunc(result.Shape(), sizes, func(stated, given int64) bool { return stated == given || stated == payload.Dynamic }) {
		return op.Errorf("output_shape is %v, which does not fit %v", OutputShape(op), result)
	}
	return VerifyMixedList(op, "static_output_shape", "output_shape")
}

// CollapseSpec makes a collapse_shape op.
func (r Reassociation) CollapseSpec(source *payload.Value, result *payload.Type) payload.Spec {
	return payload.Spec{
		Args: []*payload.Value{source}, Results: []*payload.Type{result},
		Attrs: []payload.NamedAttr{{Name: "reassociation", Value: r.Attr()}},
	}
}

// ExpandSpec makes an expand_shape op. If sizes is nil, they are worked out from the source,
// which needs at most one dynamic size in each group.
func (r Reassociation) ExpandSpec(b *payload.Builder, source *payload.Value, result *payload.Type, sizes []payload.Mixed) payload.Spec {
	if sizes == nil {
		sizes = r.ExpandedSizes(b, result.Shape(), func(dim int) payload.Mixed { return Dim(b, source, dim) })
	}
	static, values := payload.SplitMixed(sizes)
	spec := r.CollapseSpec(source, result)
	spec.Args = append(spec.Args, values...)
	spec.Attrs = append(spec.Attrs, payload.NamedAttr{Name: "static_output_shape", Value: payload.I64s(static)})
	return spec
}

// DeterminesSizes reports whether each group has at most one dynamic size in an expanded shape.
func (r Reassociation) DeterminesSizes(expanded []int64) bool {
	return !slices.ContainsFunc(r, func(group []int64) bool { return NumDynamic(InGroup(expanded, group)) > 1 })
}

// NumDynamic counts the dynamic sizes of a shape.
func NumDynamic(shape []int64) int {
	count := 0
	for _, size := range shape {
		if size == payload.Dynamic {
			count++
		}
	}
	return count
}

// ExpandedSizes fills in the dynamic sizes of a shape for which DeterminesSizes holds, by dividing the collapsed ones.
func (r Reassociation) ExpandedSizes(b *payload.Builder, expanded []int64, collapsed func(dim int) payload.Mixed) []payload.Mixed {
	sizes := Statics(expanded)
	for i, group := range r {
		part := InGroup(expanded, group)
		if open := slices.Index(part, payload.Dynamic); open >= 0 {
			operands := []*payload.Value{b.IndexValue(collapsed(i)), b.Index(Product(part[:open]) * Product(part[open+1:]))}
			sizes[group[open]] = b.CreateOrFold("arith.divsi", payload.Spec{Args: operands}).Mixed()
		}
	}
	return sizes
}

// FoldInverseReshape returns what a reshape equals if it changes nothing, or undoes the reshape named inverse.
func FoldInverseReshape(op *payload.Op, inverse string) *payload.Value {
	source := op.Operand(0)
	result := op.Result(0).Type()
	if source.Type() == result {
		return source
	}
	first := source.DefinedBy(inverse)
	if first == nil || first.Operand(0).Type() != result {
		return nil
	}
	groups := ReassociationOf(op)
	if result.NumDynamic() < 2 ||
		groups.Equal(ReassociationOf(first)) && (result.Rank() < source.Type().Rank() || groups.DeterminesSizes(result.Shape())) {
		return first.Operand(0)
	}
	return nil
}
