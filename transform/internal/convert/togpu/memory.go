package togpu

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

func sizesOf(allocation *payload.Op) []payload.Mixed {
	return payload.JoinMixed(allocation.Result(0).Type().Shape(), allocation.Group("dynamicSizes"))
}

// boundedShape is a static shape with room for an allocation. It is nil if a size has no bound, or the layout is its own.
func boundedShape(allocation *payload.Op) []int64 {
	if allocation.Result(0).Type().Layout() != nil {
		return nil
	}
	shape := []int64{}
	for _, size := range sizesOf(allocation) {
		most, bounded := bounds.Upper(size)
		if !bounded {
			return nil
		}
		shape = append(shape, max(most, 0))
	}
	return shape
}

func bytesOf(shape []int64, elem *payload.Type) int64 {
	return shaped.Product(shape) * elem.NumElements() * int64(payload.ElemBytes(elem.Elem()))
}

// replaceAllocation makes a buffer stand for an allocation that is never freed.
func replaceAllocation(rw *payload.Rewriter, allocation *payload.Op, buffer *payload.Value) {
	for _, use := range alias.Uses(allocation.Result(0)) {
		if use.Owner().Is("memref.dealloc") && !use.Owner().IsErased() {
			rw.Erase(use.Owner())
		}
	}
	rw.Replace(allocation, buffer)
}

// moveTo replaces an allocation by a static buffer of its boundedShape, and moves its views to the memory space of that.
func moveTo(rw *payload.Rewriter, allocation *payload.Op, room *payload.Value) {
	old := allocation.Result(0)
	for _, view := range alias.Aliases(old) {
		if view.Type().IsMemRef() {
			rw.SetType(view, view.Type().WithMemorySpace(room.Type().MemorySpace()))
		}
	}
	rw.SetType(old, old.Type().WithMemorySpace(room.Type().MemorySpace()))
	if old.Type() != room.Type() {
		rw.InsertBefore(allocation)
		sizes := sizesOf(allocation)
		strides := make([]payload.Mixed, len(sizes))
		for dim := range strides {
			strides[dim] = product(rw.Builder, sizes[dim+1:])
		}
		layout := memref.Layout{Offset: payload.Static(0), Sizes: sizes, Strides: strides}
		room = memref.ReinterpretCast(rw.Builder, room, old.Type(), layout)
	}
	replaceAllocation(rw, allocation, room)
}

func roomFor(allocation *payload.Op, space gpu.Space) *payload.Type {
	return payload.MemRefOf(boundedShape(allocation), allocation.Result(0).Type().Elem()).WithMemorySpace(space.Attr())
}

// hasOnlyViews reports whether no control flow mixes a buffer with others, so that it can change its memory space alone.
func hasOnlyViews(buffer *payload.Value) bool {
	return !slices.ContainsFunc(alias.Aliases(buffer), func(v *payload.Value) bool { return v != buffer && !trait.Has[trait.View](v.Op()) })
}

// placeBlockBuffers lets the threads of a block share each buffer that it allocates outside their loops. Those that fit
// go to workgroup memory, which is allocated before the launch as promotion does it, and the
// others to the block's part of a buffer that the host allocates.
func placeBlockBuffers(rw *payload.Rewriter, launch *payload.Op, block payload.Mixed, budget int64) {
	for _, v := range scf.Captured(launch) {
		if gpu.SpaceOf(v.Type()) == gpu.Workgroup && v.Type().IsStatic() {
			budget -= bytesOf(v.Type().Shape(), v.Type().Elem())
		}
	}
	for _, allocation := range launch.Find("memref.alloc", "memref.alloca") {
		if allocation.Enclosing(scf.ForallName) != nil {
			continue
		}
		t := allocation.Result(0).Type()
		bytes := bytesOf(boundedShape(allocation), t.Elem())
		if gpu.SpaceOf(t) == gpu.Workgroup || bytes <= budget && hasOnlyViews(allocation.Result(0)) {
			budget -= bytes
			moveTo(rw, allocation, memref.Alloc(rw.At(payload.Before(launch)), roomFor(allocation, gpu.Workgroup)))
			continue
		}
		rw.InsertBefore(launch)
		all := affine.Mul(rw.Builder, gpu.Blocks.Sizes(launch)[0].Mixed(), payload.Static(bytes))
		shape, dynamic := payload.SplitMixed([]payload.Mixed{all.Folded()})
		scratch := memref.Alloc(rw.Builder, payload.MemRefOf(shape, payload.I8).WithMemorySpace(t.MemorySpace()), dynamic...)
		rw.InsertAfter(launch)
		memref.Dealloc(rw.Builder, scratch)
		rw.InsertBefore(allocation)
		shift := rw.IndexValue(affine.Mul(rw.Builder, block, payload.Static(bytes)))
		args := append([]*payload.Value{scratch, shift}, allocation.Group("dynamicSizes")...)
		replaceAllocation(rw, allocation, rw.Create("memref.view", payload.Spec{Args: args, Results: []*payload.Type{t}}).Result(0))
	}
}
