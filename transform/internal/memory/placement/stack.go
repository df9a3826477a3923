package placement

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// A buffer on the stack or in the workspace starts at a cache line, so that no vector straddles two.
const cacheLine = 64

// frame counts the bytes that a function has on the stack.
type frame struct {
	limits Limits
	used   int64
}

// reserve reports whether there is room for a buffer, and takes it.
func (f *frame) reserve(buffer *payload.Value) bool {
	elem := buffer.Type().Elem()
	isPlain := elem.Elem().IsFloat() || elem.Elem().IsIntOrIndex()
	if !isPlain || elem.IsScalable() || mayRepeatByBranches(buffer.Op()) {
		return false
	}
	elements, bounded := mostElements(buffer)
	bytes := elements * float64(elem.NumElements()) * float64(payload.ElemBytes(elem.Elem()))
	if !bounded || bytes > float64(min(f.limits.Buffer, f.limits.Frame-f.used)) {
		return false
	}
	f.used += int64(bytes)
	return true
}

// mayRepeatByBranches reports whether branches may run an op again before its scope ends, which would grow the stack.
func mayRepeatByBranches(op *payload.Op) bool {
	scope := memref.AllocationScope(op)
	for ; op != scope; op = op.Parent() {
		if op.Block() != op.Block().Region().Entry() {
			return true
		}
	}
	return false
}

// mostElements bounds the room that a buffer takes, also one of dynamic size, such as a tile's. A float cannot overflow.
func mostElements(buffer *payload.Value) (elements float64, bounded bool) {
	t := buffer.Type()
	if t.Layout() != nil {
		strides, offset, strided := t.Strides()
		if !strided || !t.IsStatic() || offset < 0 || slices.ContainsFunc(strides, func(stride int64) bool { return stride < 0 }) {
			return 0, false
		}
		elements = float64(offset) + 1
		for dim, stride := range strides {
			elements += float64(stride) * float64(max(t.Dim(dim)-1, 0))
		}
		return elements, true
	}
	elements = 1
	for dim, size := range t.Shape() {
		if size == payload.Dynamic {
			size, bounded = bounds.UpperDim(buffer, dim)
			if !bounded || t.Elem().IsVector() {
				return 0, false
			}
		}
		elements *= float64(max(size, 0))
	}
	return elements, true
}

// moveToStack replaces an allocation by a memref.alloca of static size. For a dynamic size, that is viewed in the right shape.
func moveToStack(rw *payload.Rewriter, alloc *payload.Op) {
	buffer := alloc.Result(0)
	t := buffer.Type()
	room := t
	if !t.IsStatic() {
		elements, _ := mostElements(buffer)
		room = memref.Reshaped(t, []int64{int64(elements)})
	}
	// A loop that is no allocation scope would take new room in each iteration.
	place := alloc
	for outer := alloc.Parent(); !outer.Has(payload.AllocationScope); outer = outer.Parent() {
		if trait.IsLoop(outer) {
			place = outer
		}
	}
	rw.InsertBefore(alloc)
	spec := memref.AllocSpec(room, nil, max(alloc.Int("alignment"), cacheLine))
	placed := rw.At(payload.Before(place)).Create("memref.alloca", spec).Result(0)
	if room != t {
		b := rw.At(payload.Before(alloc))
		sizes := payload.JoinMixed(t.Shape(), alloc.Group("dynamicSizes"))
		strides := slices.Repeat([]payload.Mixed{payload.Static(1)}, len(sizes))
		for dim := len(sizes) - 1; dim > 0; dim-- {
			strides[dim-1] = affine.Mul(b, strides[dim], sizes[dim])
		}
		placed = memref.ReinterpretCast(b, placed, t, memref.Layout{Offset: payload.Static(0), Sizes: sizes, Strides: strides})
	}
	rw.Replace(alloc, placed)
}
