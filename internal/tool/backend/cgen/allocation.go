package cgen

import (
	"fmt"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/payload"
)

// A function keeps small buffers on the stack, up to a total that any thread has room for.
const (
	mostStackBuffer = 32 << 10
	mostStackBytes  = 128 << 10
)

// An allocator returns a pointer to room for a buffer of the given sizes.
type allocator func(sizes []string) string

// allocate needs no memref.dealloc. A buffer that stays in its block is freed at the block's end;
// any other joins the call's list, from which a dealloc or the end of the call takes it.
func (f *function) allocate(op *payload.Op) {
	t := op.Result(0).Type()
	sizes := f.mixed(payload.JoinMixed(t.Shape(), op.Group("dynamicSizes")))
	scalar := f.storage(t.Elem().Elem())
	b := f.contiguous(f.fresh("m"), sizes, t.Elem())
	count := times(product(sizes), number(t.Elem().NumElements()))
	if t.Layout() != nil {
		b = f.bufferOf(t, b.base, func(part string, dim int) string {
			if part != "size" {
				f.failf("the C back end cannot allocate with a dynamic %s", part)
			}
			return sizes[dim]
		})
		count = b.extent()
	}
	elements, static := known(count)
	if !static && t.Layout() == nil {
		elements, static = mostElements(op.Result(0))
	}
	bytes := min(elements, 1<<40) * int64(array.ElemSize(t.Elem().Elem()))
	switch _, escapes := aliases(op.Result(0)); {
	case f.placed[op] != nil:
		f.line("%s* %s = %s;", scalar, b.base, f.placed[op](sizes))
	case escapes:
		f.line("%s* %s = tt_keep(call, %s * sizeof(%[1]s));", scalar, b.base, count)
	case static && bytes <= mostStackBuffer && f.stackBytes+bytes <= mostStackBytes:
		f.stackBytes += bytes
		f.line("%s %s[%d] ALIGNED;", scalar, b.base, max(elements, 1))
	default:
		f.line("%s* %s = tt_allocate(%s * sizeof(%[1]s));", scalar, b.base, count)
		f.scoped = append(f.scoped, b.base)
	}
	f.set(op, value{buffer: b})
}

// mostElements bounds the scalars in a buffer of dynamic size, such as a tile's.
func mostElements(buffer *payload.Value) (elements int64, bounded bool) {
	elements = buffer.Type().Elem().NumElements()
	for dim := range buffer.Type().Rank() {
		most, bounded := bounds.UpperDim(buffer, dim)
		elements *= min(max(most, 0), mostStackBuffer+1)
		if !bounded || elements > mostStackBuffer {
			return 0, false
		}
	}
	return elements, true
}

// extent is the number of scalars from base to the end of the last element.
func (b *buffer) extent() string {
	extent := plus(b.offset, number(b.inner.NumElements()))
	for dim, size := range b.sizes {
		extent = plus(extent, times(plus(size, "-1"), b.strides[dim]))
	}
	if _, static := known(extent); static {
		return extent
	}
	return fmt.Sprintf("tt_max(%s, 0)", extent)
}

// aliases returns the memrefs that may show root's memory, and whether it may outlive root's block.
func aliases(root *payload.Value) (all []*payload.Value, escapes bool) {
	seen := map[*payload.Value]bool{}
	add := func(values ...*payload.Value) {
		for _, v := range values {
			if v.Type().IsMemRef() && !seen[v] {
				seen[v] = true
				all = append(all, v)
			}
		}
	}
	add(root)
	escapes = len(root.Block().Region().Blocks()) > 1
	for i := 0; i < len(all); i++ {
		for _, user := range all[i].Users() {
			if user.Has(payload.Terminator) {
				escapes = escapes || user.Block() == root.Block()
				user = user.Parent()
			}
			add(user.Results()...)
			for _, region := range user.Regions() {
				for _, block := range region.Blocks() {
					if block != root.Block() {
						add(block.Args()...)
					}
				}
			}
		}
	}
	return all, escapes
}

// mayBeWritten reports whether anything may write to root's memory.
func mayBeWritten(root *payload.Value) (written bool) {
	all, _ := aliases(root)
	for _, v := range all {
		for _, user := range v.Users() {
			if len(user.Regions()) == 0 && !user.Has(payload.Terminator) && !user.Is("memref.prefetch") {
				known := user.Accesses(func(access payload.Access, memref *payload.Value) {
					written = written || memref == v && access&payload.Writes != 0
				})
				written = written || !known
			}
		}
	}
	return written
}
