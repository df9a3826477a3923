package cgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
)

// buffer is a memref. Its offset and strides count scalars, also where its elements are vectors.
type buffer struct {
	base, offset   string
	sizes, strides []string
	inner          *payload.Type
}

// bufferOf describes a memref of a type. dynamic gives each "offset", "size" and "stride" that the type leaves open.
func (f *function) bufferOf(t *payload.Type, base string, dynamic func(part string, dim int) string) *buffer {
	strides, offset, ok := t.Strides()
	if !ok {
		f.failf("the C back end needs a strided layout, which %v does not have", t)
	}
	fill := func(n, scale int64, part string, dim int) string {
		if n == payload.Dynamic {
			return dynamic(part, dim)
		}
		return number(n * scale)
	}
	scale := t.Elem().NumElements()
	b := &buffer{base: base, offset: fill(offset, scale, "offset", 0), inner: t.Elem()}
	for dim, size := range t.Shape() {
		b.sizes, b.strides = append(b.sizes, fill(size, 1, "size", dim)), append(b.strides, fill(strides[dim], scale, "stride", dim))
	}
	return b
}

// contiguous describes row-major data.
func (f *function) contiguous(base string, sizes []string, elem *payload.Type) *buffer {
	b := &buffer{base: base, offset: "0", sizes: sizes, inner: elem}
	for dim := range sizes {
		b.strides = append(b.strides, f.index(times(product(sizes[dim+1:]), number(elem.NumElements()))))
	}
	return b
}

func (b *buffer) part(name string, dim int) string {
	switch name {
	case "size":
		return b.sizes[dim]
	case "stride":
		return b.strides[dim]
	}
	return b.offset
}

func (b *buffer) address(indices []string) string {
	offset := b.offset
	for dim, index := range indices {
		offset = plus(offset, times(index, b.strides[dim]))
	}
	return plus(b.base, offset)
}

// position is the row-major rank of an element, and flat takes such a rank to its place after base.
func (b *buffer) position(indices []string) string {
	rank := "0"
	for dim, index := range indices {
		rank = plus(times(rank, b.sizes[dim]), index)
	}
	return rank
}

func (b *buffer) flat(rank string) string {
	offset := b.offset
	dense := true
	for dim, stride := range b.strides {
		dense = dense && stride == product(b.sizes[dim+1:])
		index := fmt.Sprintf("(%s / %s)", rank, product(b.sizes[dim+1:]))
		if dim > 0 {
			index = fmt.Sprintf("(%s %% %s)", index, b.sizes[dim])
		}
		offset = plus(offset, times(index, stride))
	}
	if dense {
		return plus(b.offset, rank)
	}
	return offset
}

// setBuffer gives op's result a view, preferring what the result's type says where that is static.
func (f *function) setBuffer(op *payload.Op, view *buffer) {
	f.set(op, value{buffer: f.bufferOf(op.Result(0).Type(), view.base, func(part string, dim int) string { return f.index(view.part(part, dim)) })})
}

func emitMemory(f *function, op *payload.Op) bool {
	source := func() *buffer { return f.get(op.Operand(0)).buffer }
	switch op.Name() {
	case "memref.alloc", "memref.alloca":
		f.allocate(op)
	case "memref.dealloc":
		f.line("tt_release(call, %s);", source().base)
	case "memref.get_global":
		f.set(op, value{buffer: f.bufferOf(op.Result(0).Type(), f.global(f.symbols.Resolve(op, op.Attr("name"))), nil)})
	case "memref.load":
		b := source()
		indices := f.scalars(op.Group("indices"))
		t := op.Result(0).Type()
		if t.IsVector() {
			f.setLanes(op.Result(0), f.read(f.window(b, indices, t, nil)))
		} else {
			f.set(op, value{scalar: f.let(f.ctype(t, 1), fromStorage(t, "*"+b.address(indices)))})
		}
	case "memref.store":
		b, indices, stored := f.get(op.Operand(1)).buffer, f.scalars(op.Group("indices")), op.Operand(0)
		if stored.Type().IsVector() {
			f.write(f.window(b, indices, stored.Type(), nil), f.lanesOf(stored))
		} else {
			f.line("*%s = %s;", b.address(indices), toStorage(stored.Type(), f.scalar(stored)))
		}
	case "memref.copy":
		f.copy(source(), f.get(op.Operand(1)).buffer)
	case "memref.dim":
		if dim, static := op.Operand(1).ConstantInt(); static && dim >= 0 && dim < int64(len(source().sizes)) {
			f.setIndex(op, source().sizes[dim])
		} else {
			f.setIndex(op, fmt.Sprintf("(i64[]){%s}[%s]", strings.Join(source().sizes, ", "), f.scalar(op.Operand(1))))
		}
	case "memref.rank":
		f.setIndex(op, number(int64(len(source().sizes))))
	case "memref.extract_aligned_pointer_as_index":
		f.setIndex(op, "(i64)(intptr_t)"+source().base)
	case "memref.extract_strided_metadata":
		b := source()
		f.set(op, value{buffer: &buffer{base: b.base, offset: "0", inner: b.inner}})
		for i, part := range slices.Concat([]string{b.offset}, b.sizes, b.strides) {
			f.values[op.Result(1+i)] = value{scalar: part}
		}
	case "memref.prefetch":
		f.line("__builtin_prefetch(%s, %d, %d);", source().address(f.scalars(op.Group("indices"))), op.Int("isWrite"), op.Int("localityHint"))
	default:
		view := f.view(op)
		if view != nil {
			f.setBuffer(op, view)
		}
		return view != nil
	}
	return true
}

// view describes the result of an op that shows its first operand's memory in another way, or is nil.
func (f *function) view(op *payload.Op) *buffer {
	if op.NumOperands() == 0 || op.NumResults() != 1 || f.get(op.Operand(0)).buffer == nil {
		return nil
	}
	from := f.get(op.Operand(0)).buffer
	t := op.Result(0).Type()
	to := &buffer{base: from.base, offset: from.offset}
	switch op.Name() {
	case "memref.cast", "memref.memory_space_cast", "memref.assume_alignment", "vector.type_cast":
		return from
	case "memref.subview":
		slice := shaped.SliceOf(op)
		dropped := memref.SubViewOp{Op: op}.Dropped()
		sizes := f.mixed(slice.Sizes)
		steps := f.mixed(slice.Strides)
		for dim, start := range f.mixed(slice.Offsets) {
			to.offset = plus(to.offset, times(start, from.strides[dim]))
			if !dropped[dim] {
				to.sizes, to.strides = append(to.sizes, sizes[dim]), append(to.strides, times(steps[dim], from.strides[dim]))
			}
		}
	case "memref.reinterpret_cast":
		slice := shaped.SliceOf(op)
		to.offset, to.sizes, to.strides = f.mixed(slice.Offsets)[0], f.mixed(slice.Sizes), f.mixed(slice.Strides)
	case "memref.transpose":
		order, _ := op.Map("permutation").Projection()
		to.sizes = pick(from.sizes, order)
		to.strides = pick(from.strides, order)
	case "memref.collapse_shape":
		for _, attr := range op.Elems("reassociation") {
			group := payload.IntsOf(attr)
			stride := from.strides[group[0]]
			for _, dim := range group[1:] { // The stride of a dimension of size 1 means nothing.
				if size, static := known(from.sizes[dim]); !static {
					stride = fmt.Sprintf("(%s == 1 ? %s : %s)", from.sizes[dim], stride, from.strides[dim])
				} else if size != 1 {
					stride = from.strides[dim]
				}
			}
			to.sizes = append(to.sizes, product(from.sizes[group[0]:][:len(group)]))
			to.strides = append(to.strides, stride)
		}
	case "memref.expand_shape":
		to.sizes = f.mixed(op.MixedList("static_output_shape", "output_shape"))
		to.strides = slices.Repeat([]string{"1"}, len(to.sizes))
		for outer, attr := range op.Elems("reassociation") {
			group := payload.IntsOf(attr)
			for _, dim := range group {
				to.strides[dim] = times(from.strides[outer], product(to.sizes[dim+1:group[len(group)-1]+1]))
			}
		}
	case "memref.reshape":
		var sizes []string
		for dim := range t.Rank() {
			sizes = append(sizes, f.let("i64", "*"+f.get(op.Operand(1)).buffer.address([]string{fmt.Sprint(dim)})))
		}
		return f.contiguous(from.base, sizes, t.Elem())
	case "memref.view":
		pointer := f.storage(t.Elem().Elem()) + "*"
		base := f.let(pointer, fmt.Sprintf("(%s)%s", pointer, from.address([]string{f.scalar(op.Operand(1))})))
		return f.contiguous(base, f.mixed(payload.JoinMixed(t.Shape(), op.Operands()[2:])), t.Elem())
	default:
		return nil
	}
	return to
}

func (f *function) selectBuffer(op *payload.Op) {
	result := f.declare(op.Results())
	f.braces("if ("+f.scalar(op.Operand(0))+")", func() { f.assign(result, op.Operands()[1:2]) })
	f.braces("else", func() { f.assign(result, op.Operands()[2:]) })
}

// copy moves whole rows where both sides have them contiguous.
func (f *function) copy(from, to *buffer) {
	outer, run := len(from.sizes), number(from.inner.NumElements())
	for outer > 0 && (from.sizes[outer-1] == "1" || from.strides[outer-1] == run && to.strides[outer-1] == run) {
		outer, run = outer-1, times(run, from.sizes[outer-1])
	}
	var nest func(indices []string)
	nest = func(indices []string) {
		if len(indices) == outer {
			f.line("memmove(%s, %s, %s * sizeof(%s));", to.address(indices), from.address(indices), run, f.storage(from.inner.Elem()))
			return
		}
		i := f.fresh("at")
		f.braces(fmt.Sprintf("for (i64 %[1]s = 0; %[1]s < %s; %[1]s++)", i, from.sizes[len(indices)]), func() { nest(append(indices, i)) })
	}
	nest(nil)
}

func (f *function) global(op *payload.Op) string {
	if f.named[op] != "" {
		return f.named[op]
	}
	t := op.Attr("type").(*payload.Type)
	if !op.HasAttr("initial_value") {
		f.failf("@%s has no initial value, and the C back end cannot link one", op.SymbolName())
	}
	var items []string
	dense, ok := op.Attr("initial_value").(payload.DenseAttr)
	if resource, isResource := op.Attr("initial_value").(payload.ResourceAttr); isResource {
		dense, ok = resource.Dense()
	}
	if ok {
		for i := range dense.Len() {
			item := f.literal(dense.At(i))
			if half, ok := dense.At(i).(payload.FloatAttr); ok && isHalf(half.Type) {
				item = fmt.Sprint(half.Bits)
			} else if t.Elem() == payload.I1 {
				item = toStorage(payload.I1, item)
			}
			items = append(items, item)
			if dense.IsSplat() {
				items[0] = fmt.Sprintf("[0 ... %d] = %s", dense.Len()-1, item)
				break
			}
		}
	} else if !op.Flag("initial_value") {
		f.failf("the C back end needs the value of @%s as a dense<...> literal, or as a resource that the file holds", op.SymbolName())
	}
	f.named[op] = f.fresh("global")
	fmt.Fprintf(&f.prelude, "static %s %s[%d] ALIGNED = {%s};\n", f.storage(t.Elem()), f.named[op], max(t.NumElements(), 1), strings.Join(items, ", "))
	return f.named[op]
}
