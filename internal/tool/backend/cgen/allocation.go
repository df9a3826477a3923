package cgen

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/payload"
)

// An allocator returns a pointer to room for a buffer of the given sizes.
type allocator func(sizes []string) string

// newBuffer gives an allocation its buffer, whose base is not declared yet, and returns the number of scalars in it.
func (f *function) newBuffer(op *payload.Op) (b *buffer, count string) {
	t := op.Result(0).Type()
	sizes := f.mixed(payload.JoinMixed(t.Shape(), op.Group("dynamicSizes")))
	b = f.contiguous(f.fresh("m"), sizes, t.Elem())
	count = times(product(sizes), number(t.Elem().NumElements()))
	if t.Layout() != nil {
		b = f.bufferOf(t, b.base, func(part string, dim int) string {
			if part != "size" {
				f.failf("the C back end cannot allocate with a dynamic %s", part)
			}
			return sizes[dim]
		})
		count = b.extent()
	}
	f.set(op, value{buffer: b})
	return b, count
}

func (f *function) alloca(op *payload.Op) {
	b, count := f.newBuffer(op)
	elements, static := known(count)
	if !static {
		f.failf("the C back end needs a buffer on the stack to have a static size")
	}
	f.line("%s %s[%d] ALIGNED(%d);", f.storage(b.inner.Elem()), b.base, max(elements, 1), alignmentOf(op))
}

// cacheLine is the least alignment of a buffer, so that no vector straddles two lines.
const cacheLine = 64

// alignmentOf is for an allocation or a global.
func alignmentOf(op *payload.Op) int64 { return max(op.Int("alignment"), cacheLine) }

// reliesOnAlignment reports whether an allocation states an alignment that the kernel could tell from none:
// it takes the address, or passes the buffer to a function that might.
func (u *unit) reliesOnAlignment(alloc *payload.Op) bool {
	return alloc.HasAttr("alignment") && slices.ContainsFunc(u.uses(alloc.Result(0)), func(use *payload.Use) bool {
		return use.Owner().Is("memref.extract_aligned_pointer_as_index", "func.call")
	})
}

// alloc takes a buffer that its own block frees straight from the heap. Any other also joins the call's list, from
// which a dealloc or the end of the call takes it, so that not even a program that forgets one leaks it.
func (f *function) alloc(op *payload.Op) {
	b, count := f.newBuffer(op)
	scalar := f.storage(b.inner.Elem())
	switch {
	case f.placed[op] != nil:
		f.line("%s* %s = %s;", scalar, b.base, f.placed[op](b.sizes))
	case slices.ContainsFunc(op.Result(0).Users(), freesOwnAllocation):
		f.line("%s* %s = tt_allocate_aligned(%s * sizeof(%[1]s), %[4]d);", scalar, b.base, count, alignmentOf(op))
	default:
		f.line("%s* %s = tt_keep(call, %s * sizeof(%[1]s), %[4]d);", scalar, b.base, count, alignmentOf(op))
	}
}

// freesOwnAllocation reports whether op frees a memref.alloc of its own block.
func freesOwnAllocation(op *payload.Op) bool {
	return op.Is("memref.dealloc") && op.Operand(0).DefinedBy("memref.alloc") != nil && op.Operand(0).Block() == op.Block()
}

func (f *function) dealloc(op *payload.Op) {
	base := f.get(op.Operand(0)).buffer.base
	if freesOwnAllocation(op) && f.placed[op.Operand(0).Op()] == nil {
		f.line("free(%s);", base)
	} else {
		f.line("tt_release(call, %s);", base)
	}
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

func (u *unit) mayBeWritten(buffer *payload.Value) bool {
	return slices.ContainsFunc(u.uses(buffer), func(use *payload.Use) bool { return alias.MayWrite(use, &u.symbols) })
}

// uses lists the uses of a buffer and of its aliases. In place of the call of a layer or a task, it has those in the callee.
func (u *unit) uses(buffer *payload.Value) (found []*payload.Use) {
	seen := map[*payload.Value]bool{buffer: true}
	for pending := []*payload.Value{buffer}; len(pending) > 0; pending = pending[1:] {
		for _, use := range alias.Uses(pending[0]) {
			parameter := u.outlinedParameter(use)
			if parameter == nil {
				found = append(found, use)
			} else if !seen[parameter] {
				seen[parameter] = true
				pending = append(pending, parameter)
			}
		}
	}
	return found
}

// outlinedParameter returns what an operand of the call of a layer or a task becomes there. It is nil for any other use.
func (u *unit) outlinedParameter(use *payload.Use) *payload.Value {
	call := use.Owner()
	if !call.Is("func.call") {
		return nil
	}
	callee := u.symbols.Resolve(call, call.Attr("callee"))
	if !fn.IsOutlined(callee) {
		return nil
	}
	return callee.Body().Arg(use.Index())
}
