package canon

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/payload"
)

var memrefPatterns = []*payload.Pattern{
	{Name: "constant-sizes", Roots: []string{"memref.alloc", "memref.alloca", "memref.view"}, Rewrite: foldConstantSizes},
	{Name: "unread-allocation", Roots: []string{"memref.alloc", "memref.alloca", "memref.realloc"}, Rewrite: eraseUnreadAllocation},
	{Name: "inline-alloca-scope", Root: "memref.alloca_scope", Rewrite: inlineAllocaScope},
	{Name: "hoist-from-alloca-scope", Root: "memref.alloca_scope", Rewrite: hoistFromAllocaScope},
	{Name: "copy-of-cast", Root: "memref.copy", Rewrite: copyOfLayoutCast},
	{Name: "copy-of-nothing", Root: "memref.copy", Rewrite: eraseIdleCopy},
	{Name: "dim-of-reshape", Root: "memref.dim", Rewrite: dimOfMemRefReshape},
	{Name: "reinterpret-own-metadata", Root: "memref.reinterpret_cast", Rewrite: reinterpretOwnMetadata},
	{Name: "reinterpret-constants", Root: "memref.reinterpret_cast", Rewrite: foldReinterpretConstants},
	{Name: "subview-constants", Root: "memref.subview", Rewrite: foldSubViewConstants},
	{Name: "subview-of-cast", Root: "memref.subview", Rewrite: subViewOfCast},
	{Name: "subview-of-all", Root: "memref.subview", Rewrite: subViewOfAll},
	{Name: "view-of-cast", Root: "memref.view", Rewrite: viewOfCast},
	{Name: "expand-of-cast", Root: "memref.expand_shape", Rewrite: expandOfMemRefCast},
}

// An allocation that is only stored to and freed goes, with its users.
func eraseUnreadAllocation(rw *payload.Rewriter, op *payload.Op) error {
	for use := range op.Result(0).Uses() {
		if user := use.Owner(); !user.Is("memref.dealloc") && (!user.Is("memref.store") || use.Index() == 0) {
			return payload.NoMatch("it is used")
		}
	}
	for _, user := range op.Result(0).Users() {
		rw.Erase(user)
	}
	if op.Is("memref.realloc") {
		memref.Dealloc(rw.Builder, op.Operand(0))
	}
	rw.Erase(op)
	return nil
}

// endsItsRegion reports whether only the terminator follows op, in a region of one block.
func endsItsRegion(op *payload.Op) bool {
	last := op.Block().Last()
	return op.Next() == last && last.Def().Traits&(payload.Terminator|payload.Unregistered) != 0 && len(op.Block().Region().Blocks()) == 1
}

// walkStackScope visits the ops whose stack buffers scope frees.
func walkStackScope(scope *payload.Op, visit func(*payload.Op)) {
	scope.WalkDown(func(op *payload.Op) bool {
		if op != scope {
			visit(op)
		}
		return op == scope || !op.Has(payload.AllocationScope)
	})
}

// A scope that allocates nothing, or ends with the one around it, is inlined.
func inlineAllocaScope(rw *payload.Rewriter, op *payload.Op) error {
	allocates := false
	walkStackScope(op, func(inner *payload.Op) {
		allocates = allocates || inner.Is("memref.alloca") || inner.Def().Effects == payload.UnknownEffects
	})
	if allocates && (!op.Parent().Has(payload.AllocationScope) || !endsItsRegion(op)) {
		return payload.NoMatch("it may free stack buffers early")
	}
	rw.Replace(op, rw.InlineBody(op.Body(), payload.Before(op))...)
	return nil
}

// Stack buffers move to the next scope out, if nothing runs between the ends of the two.
func hoistFromAllocaScope(rw *payload.Rewriter, op *payload.Op) error {
	outer := memref.AllocationScope(op)
	top := op
	for ; outer != nil && top.Parent() != outer && endsItsRegion(top); top = top.Parent() {
	}
	if outer == nil || top == op || !endsItsRegion(top) {
		return payload.NoMatch("other ops run before the next scope ends")
	}
	var err error = payload.NoMatch("no stack buffer can move")
	walkStackScope(op, func(inner *payload.Op) {
		if inner.Is("memref.alloca") && greedy.IsInvariant(inner, top) {
			rw.Move(inner, payload.Before(top))
			err = nil
		}
	})
	return err
}

// copy(cast(x), y) => copy(x, y), if the cast keeps the shape.
func copyOfLayoutCast(rw *payload.Rewriter, op *payload.Op) error {
	if !shaped.ReplaceOperands(rw, op, func(v *payload.Value) *payload.Value {
		if cast := v.DefinedBy("memref.cast"); cast != nil &&
			bufferization.TensorType(cast.Operand(0).Type()) == bufferization.TensorType(v.Type()) {
			return cast.Operand(0)
		}
		return v
	}) {
		return errOtherProducer
	}
	return nil
}

func eraseIdleCopy(rw *payload.Rewriter, op *payload.Op) error {
	source := op.Operand(0)
	target := op.Operand(1)
	if source != target && !slices.Contains(source.Type().Shape(), 0) && !slices.Contains(target.Type().Shape(), 0) {
		return payload.NoMatch("it may change its target")
	}
	rw.Erase(op)
	return nil
}

// dim(reshape(x, shape), i) => shape[i], loaded where the reshape is.
func dimOfMemRefReshape(rw *payload.Rewriter, op *payload.Op) error {
	reshape := op.Operand(0).DefinedBy("memref.reshape")
	index := op.Operand(1)
	if reshape == nil || !new(payload.Dominance).Dominates(index, reshape) {
		return errOtherProducer
	}
	b := rw.At(payload.After(reshape))
	rw.Replace(op, arith.Cast(b, memref.Load(b, reshape.Operand(1), index), payload.Index, false))
	return nil
}

// reinterpret_cast(extract_strided_metadata(x)) => x, or reinterpret_cast(x) if the layouts differ.
func reinterpretOwnMetadata(rw *payload.Rewriter, op *payload.Op) error {
	metadata := op.Operand(0).DefinedBy("memref.extract_strided_metadata")
	if metadata == nil {
		return errOtherProducer
	}
	source := metadata.Operand(0)
	t := op.Result(0).Type()
	same := shaped.Equal(memref.LayoutOf(metadata).Refined(source.Type()).Entries(), memref.LayoutOf(op).Refined(t).Entries())
	if same && memref.CanCast(source.Type(), t) {
		return replaceThroughCast(rw, op, source)
	}
	rw.SetOperand(op, 0, source)
	return nil
}

func foldReinterpretConstants(rw *payload.Rewriter, op *payload.Op) error {
	slice, changed := shaped.SliceOf(op).Folded()
	if !changed {
		return errNoConstantSize
	}
	layout := memref.Layout{Offset: slice.Offsets[0], Sizes: slice.Sizes, Strides: slice.Strides}
	return replaceThroughCast(rw, op, memref.ReinterpretCast(rw.Builder, op.Operand(0), layout.Type(op.Result(0).Type()), layout))
}

func replaceSubView(rw *payload.Rewriter, op *payload.Op, source *payload.Value, slice shaped.Slice) error {
	t := memref.WithoutDims(memref.SubViewType(source.Type(), slice), memref.SubViewOp{Op: op}.Dropped())
	if !memref.CanCast(t, op.Result(0).Type()) {
		return payload.NoMatch("the layouts contradict each other")
	}
	return replaceThroughCast(rw, op, memref.SubViewAs(rw.Builder, source, slice, t))
}

// subview x[%c0] [%c4] => cast(subview x[0] [4])
func foldSubViewConstants(rw *payload.Rewriter, op *payload.Op) error {
	slice, err := constantSlice(op, op.Operand(0))
	if err != nil {
		return err
	}
	return replaceSubView(rw, op, op.Operand(0), slice)
}

// subview(cast(x)) => cast(subview(x))
func subViewOfCast(rw *payload.Rewriter, op *payload.Op) error {
	source := memref.Uncast(op.Operand(0))
	if source == op.Operand(0) || hasConstantIndex(op) {
		return errNoLossyCast
	}
	if err := checkInBounds(shaped.SliceOf(op), source); err != nil {
		return err
	}
	return replaceSubView(rw, op, source, shaped.SliceOf(op))
}

// A subview of all of a memref is a cast.
func subViewOfAll(rw *payload.Rewriter, op *payload.Op) error {
	view := memref.SubViewOp{Op: op}
	if t := view.Source().Type(); view.IsRankReducing() || !t.IsStatic() || !view.Slice().Covers(t.Shape()) {
		return payload.NoMatch("it views only a part")
	}
	return replaceThroughCast(rw, op, view.Source())
}

// expand(cast(x)) => cast(expand(x)), if the sizes are as static as those of x.
func expandOfMemRefCast(rw *payload.Rewriter, op *payload.Op) error {
	source := memref.Uncast(op.Operand(0))
	groups := shaped.ReassociationOf(op)
	sizes := shaped.FoldedSizes(shaped.OutputShape(op))
	shape := shaped.ShapeOf(sizes)
	if source == op.Operand(0) || !slices.Equal(groups.Collapse(shape), source.Type().Shape()) {
		return errNoLossyCast
	}
	return replaceThroughCast(rw, op, memref.ExpandShape(rw.Builder, source, shape, groups, sizes))
}

// view(cast(x)) => view(x)
func viewOfCast(rw *payload.Rewriter, op *payload.Op) error {
	cast := op.Operand(0).DefinedBy("memref.cast")
	if cast == nil || !cast.Operand(0).Type().IsRanked() || cast.Operand(0).Type().Layout() != nil {
		return errOtherProducer
	}
	rw.SetOperand(op, 0, cast.Operand(0))
	return nil
}
