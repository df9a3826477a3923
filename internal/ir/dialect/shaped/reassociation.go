package shaped

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// Reassociation lists, for each dimension of a collapsed shape, the consecutive dimensions of
// the expanded shape that make it up. It is empty if the collapsed shape has rank 0.
type Reassociation [][]int64

// ReassociationKind is the kind of the attribute that spells a Reassociation.
var ReassociationKind = &payload.AttrKind{Name: "an array of arrays of i64", Match: func(attr payload.Attr) bool {
	array, ok := attr.(*payload.ArrayAttr)
	return ok && !slices.ContainsFunc(array.Elems(), func(group payload.Attr) bool { return !payload.IntList.Allows(group) })
}}

// ReassociationOf reads the groups of an expand_shape or collapse_shape op.
func ReassociationOf(op *payload.Op) Reassociation {
	elems := op.Elems("reassociation")
	groups := make(Reassociation, len(elems))
	for i, group := range elems {
		groups[i] = payload.IntsOf(group)
	}
	return groups
}

// GroupsOfSizes returns consecutive groups with these numbers of dimensions.
func GroupsOfSizes(counts ...int) Reassociation {
	groups := make(Reassociation, len(counts))
	next := int64(0)
	for i, count := range counts {
		for range count {
			groups[i] = append(groups[i], next)
			next++
		}
	}
	return groups
}

// Attr spells the groups as an attribute.
func (r Reassociation) Attr() payload.Attr {
	groups := make([]payload.Attr, len(r))
	for i, group := range r {
		groups[i] = payload.IntArray(group)
	}
	return payload.Array(groups...)
}

// Equal reports whether two reassociations have the same groups.
func (r Reassociation) Equal(other Reassociation) bool {
	return slices.EqualFunc(r, other, slices.Equal)
}

// InGroup returns the entries of a list that belong to a group of a reassociation.
func InGroup[T any](list []T, group []int64) []T {
	return list[group[0] : group[len(group)-1]+1 : group[len(group)-1]+1]
}

// Product multiplies sizes; it is Dynamic if any of them is.
func Product(sizes []int64) int64 {
	product := int64(1)
	for _, size := range sizes {
		if size == payload.Dynamic {
			return size
		}
		product *= size
	}
	return product
}

// Collapse returns the shape that the groups make of an expanded one.
func (r Reassociation) Collapse(expanded []int64) []int64 {
	shape := make([]int64, len(r))
	for i, group := range r {
		shape[i] = Product(InGroup(expanded, group))
	}
	return shape
}

// Compose returns the groups of collapsing by inner, and then by r.
func (r Reassociation) Compose(inner Reassociation) Reassociation {
	groups := make(Reassociation, len(r))
	for i, group := range r {
		groups[i] = slices.Concat(InGroup(inner, group)...)
	}
	return groups
}

// DroppingUnitDims returns the groups that fold each dropped dimension into the next kept one,
// and those at the end into the last.
func DroppingUnitDims(dropped []bool) Reassociation {
	var counts []int
	pending := 0
	for _, gone := range dropped {
		pending++
		if !gone {
			counts = append(counts, pending)
			pending = 0
		}
	}
	if len(counts) > 0 {
		counts[len(counts)-1] += pending
	}
	return GroupsOfSizes(counts...)
}

// AbsorbingUnitDims returns the groups that fold each dropped dimension into the kept one before it,
// and those at the start into the first.
func AbsorbingUnitDims(dropped []bool) Reassociation {
	groups := DroppingUnitDims(reversed(dropped))
	counts := make([]int, len(groups))
	for i, group := range reversed(groups) {
		counts[i] = len(group)
	}
	return GroupsOfSizes(counts...)
}

// InferReassociation finds the groups that reshape between two shapes of different rank.
// It reports false if there are none, or if dynamic sizes leave them ambiguous.
func InferReassociation(a, b []int64) (Reassociation, bool) {
	if len(a) < len(b) {
		a, b = b, a
	}
	if len(a) == len(b) {
		return nil, false
	}
	if len(b) == 0 {
		return Reassociation{}, !slices.ContainsFunc(a, func(size int64) bool { return size != 1 && size != payload.Dynamic })
	}
	forward, ok := groupGreedily(a, b)
	backward, okBackward := groupGreedily(reversed(a), reversed(b))
	if !ok || !okBackward {
		return nil, false
	}
	slices.Reverse(backward)
	// The two directions may differ only in where they put unit dimensions.
	end := 0
	otherEnd := 0
	for i := range forward {
		end = end + forward[i]
		otherEnd = otherEnd + backward[i]
		if slices.ContainsFunc(a[min(end, otherEnd):max(end, otherEnd)], func(size int64) bool { return size != 1 }) {
			return nil, false
		}
	}
	return GroupsOfSizes(forward...), true
}

func reversed[T any](list []T) []T {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}

// groupGreedily gives each collapsed size the first run of expanded sizes that makes it, and
// returns the length of each run. A dynamic size absorbs what its neighbours leave.
func groupGreedily(expanded, collapsed []int64) ([]int, bool) {
	counts := make([]int, len(collapsed))
	next := 0
	for i, size := range collapsed {
		rest := expanded[next:]
		if size == payload.Dynamic {
			counts[i] = slices.Index(rest, size) + 1
			if counts[i] == 0 {
				return nil, false
			}
			next += counts[i]
			continue
		}
		start, end := runWithProduct(rest, size)
		if end == 0 || start > 0 && (i == 0 || collapsed[i-1] != payload.Dynamic) {
			return nil, false
		}
		if start > 0 {
			counts[i-1] += start
		}
		counts[i] = end - start
		next += end
	}
	last := len(collapsed) - 1
	if collapsed[last] != payload.Dynamic && Product(expanded[next:]) != 1 {
		return nil, false
	}
	counts[last] += len(expanded) - next
	return counts, true
}

// runWithProduct returns the first run of static sizes with a product; end is 0 if there is none.
func runWithProduct(sizes []int64, product int64) (start, end int) {
	for end = 1; end <= len(sizes); end++ {
		for start = range end {
			if Product(sizes[start:end]) == product {
				return start, end
			}
		}
	}
	return 0, 0
}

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
