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
