// Package views rewrites the ops that make views of memrefs: it folds them into the accesses
// that go through them, or spells out their address arithmetic.
package views

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/compat"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

var (
	scalarAccesses = []string{"memref.load", "memref.store"}
	vectorAccesses = []string{vector.LoadName, vector.StoreName, vector.MaskedLoadName, vector.MaskedStoreName}
	transfers      = []string{vector.TransferReadName, vector.TransferWriteName}
)

const errNoView = payload.NoMatch("its memref is not such a view")

// FoldAliases makes loads, stores and subviews address the source of a view directly.
func FoldAliases() []*payload.Pattern {
	return []*payload.Pattern{
		{Name: "access-through-subview", Roots: slices.Concat(scalarAccesses, vectorAccesses, transfers), Rewrite: accessThroughSubView},
		{Name: "access-through-expand", Roots: slices.Concat(scalarAccesses, vectorAccesses, transfers[:1]), Rewrite: accessThroughExpand},
		{Name: "access-through-collapse", Roots: slices.Concat(scalarAccesses, vectorAccesses), Rewrite: accessThroughCollapse},
		{Name: "subview-of-subview", Root: "memref.subview", Rewrite: subViewOfSubView},
	}
}

// access is a view of a load or store. Its indices are in the slot after its memref.
type access struct{ *payload.Op }

func (a access) slot() int {
	return slices.IndexFunc(a.Def().Operands, func(slot payload.Slot) bool { return slot.Name == "indices" }) - 1
}

func (a access) base() *payload.Value      { return a.Operand(a.slot()) }
func (a access) indices() []*payload.Value { return a.Group("indices") }

func (a access) redirect(rw *payload.Rewriter, base *payload.Value, indices []*payload.Value) {
	groups := a.Groups()
	groups[a.slot()] = []*payload.Value{base}
	groups[a.slot()+1] = indices
	rw.SetOperands(a.Op, groups...)
}

// builder inserts before the access, or before the vector.mask around it.
func (a access) builder(rw *payload.Rewriter) *payload.Builder {
	root, _ := vector.Masking(a.Op)
	return rw.At(payload.Before(root))
}

// moved is the type of the value that is loaded or stored.
func (a access) moved() *payload.Type {
	switch {
	case a.NumResults() > 0:
		return a.Result(0).Type()
	case a.slot() > 0:
		return a.Operand(0).Type()
	}
	return a.Operand(a.NumOperands() - 1).Type()
}

// sweeps reports whether the access covers several elements of the dimension that is a number of places from the last.
func (a access) sweeps(fromLast int) bool {
	if a.Is(scalarAccesses...) || a.base().Type().Elem().IsVector() {
		return false
	}
	t := a.moved()
	dim := t.Rank() - 1 - fromLast
	return dim >= 0 && (t.Dim(dim) != 1 || t.Scalable()[dim])
}

// load(subview(m)[offsets], i) => load(m, offsets + i * strides)
func accessThroughSubView(rw *payload.Rewriter, op *payload.Op) error {
	a := access{op}
	view, ok := payload.As[memref.SubViewOp](a.base().Op())
	if !ok {
		return errNoView
	}
	slice := view.Slice()
	dropped := view.Dropped()
	kept := shaped.Kept(lists.Iota(0, len(dropped)), dropped)
	transfer, isTransfer := vector.AsTransfer(op)
	if isTransfer && (transfer.MayOverrun() || !slice.HasUnitStrides()) {
		return payload.NoMatch("the transfer relies on the bounds or the strides of the view")
	}
	for i, dim := range kept {
		if fromLast := len(kept) - 1 - i; !isTransfer && a.sweeps(fromLast) &&
			(!slice.Strides[dim].Is(1) || int(dim) != len(dropped)-1-fromLast) {
			return payload.NoMatch("the vector would run along another dimension or stride")
		}
	}
	b := a.builder(rw)
	indices := b.IndexValues(slice.Locate(b, dropped, payload.MixedValues(a.indices())))
	if isTransfer {
		rw.SetAttr(op, "permutation_map", transfer.PermutationMap().Compose(payload.ProjectionMap(len(dropped), kept)))
	}
	a.redirect(rw, view.Source(), indices)
	return nil
}

// load(expand_shape(m), i, j) => load(m, linearize(i, j))
func accessThroughExpand(rw *payload.Rewriter, op *payload.Op) error {
	a := access{op}
	expand := a.base().DefinedBy("memref.expand_shape")
	if expand == nil {
		return errNoView
	}
	groups := shaped.ReassociationOf(expand)
	rank := a.base().Type().Rank()
	for fromLast := range rank {
		group := len(groups) - 1 - fromLast
		if a.sweeps(fromLast) && (group < 0 || int(slices.Max(groups[group])) != rank-1-fromLast) {
			return payload.NoMatch("the vector spans dimensions that the source has as one")
		}
	}
	if op.Is(vector.LoadName, vector.StoreName) && a.moved().Rank() > len(groups) {
		return payload.NoMatch("the vector has more dimensions than the source")
	}
	transfer, isTransfer := vector.AsTransfer(op)
	if isTransfer {
		lanes := transfer.PermutationMap().NumResults()
		if !transfer.PermutationMap().IsMinorIdentity() || lanes > len(groups) ||
			transfer.MayOverrun() && slices.ContainsFunc(groups[len(groups)-lanes:], func(group []int64) bool { return len(group) > 1 }) {
			return payload.NoMatch("the transfer relies on the shape of the view")
		}
		rw.SetAttr(op, "permutation_map", payload.MinorIdentityMap(len(groups), lanes))
	}
	b := a.builder(rw)
	indices := make([]*payload.Value, len(groups))
	for i, group := range groups {
		indices[i] = a.indices()[group[0]]
		if len(group) > 1 {
			indices[i] = affine.Linearize(b, shaped.InGroup(a.indices(), group),
				shaped.InGroup(shaped.OutputShape(expand), group), op.Is(scalarAccesses...))
		}
	}
	a.redirect(rw, expand.Operand(0), indices)
	return nil
}

// load(collapse_shape(m), i) => load(m, delinearize(i))
func accessThroughCollapse(rw *payload.Rewriter, op *payload.Op) error {
	a := access{op}
	collapse := a.base().DefinedBy("memref.collapse_shape")
	if collapse == nil {
		return errNoView
	}
	source := collapse.Operand(0)
	groups := shaped.ReassociationOf(collapse)
	for i, group := range groups {
		if fromLast := len(groups) - 1 - i; a.sweeps(fromLast) && int(slices.Max(group)) != source.Type().Rank()-1-fromLast {
			return payload.NoMatch("the vector would run along another dimension")
		}
	}
	_, layout := memref.ExtractStridedMetadata(rw.Builder, source)
	var indices []*payload.Value
	for i, group := range groups {
		if len(group) == 1 {
			indices = append(indices, a.indices()[i])
		} else {
			indices = append(indices, affine.Delinearize(rw.Builder, a.indices()[i], shaped.InGroup(layout.Sizes, group), len(group))...)
		}
	}
	for len(indices) < source.Type().Rank() {
		indices = append(indices, rw.Index(0))
	}
	a.redirect(rw, source, indices)
	return nil
}

// subview(subview(m)) => subview(m)
func subViewOfSubView(rw *payload.Rewriter, op *payload.Op) error {
	first, ok := payload.As[memref.SubViewOp](op.Operand(0).Op())
	if !ok || !first.Slice().HasUnitStrides() || !shaped.SliceOf(op).HasUnitStrides() {
		return errNoView
	}
	slice := first.Slice().Compose(rw.Builder, first.Dropped(), shaped.SliceOf(op)).Addressing(rw.Builder, first.Source())
	dropped := shaped.Restored(memref.SubViewOp{Op: op}.Dropped(), first.Dropped(), true)
	t := memref.WithoutDims(memref.SubViewType(first.Source().Type(), slice), dropped)
	if memref.SameLayout(t, op.Result(0).Type()) {
		t = op.Result(0).Type()
	}
	rw.Replace(op, memref.Cast(rw.Builder, memref.SubViewAs(rw.Builder, first.Source(), slice, t), op.Result(0).Type()))
	return nil
}

// ExtractAddresses moves the indices of each load and store into a subview, which can then be hoisted.
func ExtractAddresses() []*payload.Pattern {
	return []*payload.Pattern{{Name: "extract-address", Roots: slices.Concat(scalarAccesses, transfers), Rewrite: extractAddress}}
}

func extractAddress(rw *payload.Rewriter, op *payload.Op) error {
	a := access{op}
	offsets := shaped.Folded(payload.MixedValues(a.indices()))
	if !memref.IsStrided(a.base().Type()) || shaped.AllAre(offsets, 0) {
		return payload.NoMatch("it has no address to compute")
	}
	for dim := range offsets {
		// MLIR's view then has a negative size, which compiled code does not mind.
		if op.Is(transfers...) && !compat.FollowsMLIR(rw.Context()) && bounds.MayStartPastEnd(vector.Transfer{Op: op}, dim) {
			return payload.NoMatch("it may start past the end of its memref, where no subview can")
		}
	}
	b := a.builder(rw)
	sizes := shaped.Repeated(1, len(offsets))
	if op.Is(transfers...) {
		_, layout := memref.ExtractStridedMetadata(b, a.base())
		for i, size := range layout.Sizes {
			sizes[i] = affine.Sub(b, size, offsets[i])
		}
	}
	a.redirect(rw, memref.SubView(b, a.base(), shaped.UnitSlice(offsets, sizes)), slices.Repeat([]*payload.Value{b.Index(0)}, len(offsets)))
	return nil
}
