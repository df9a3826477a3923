package cgen

import (
	"fmt"
	"slices"
	"strings"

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
		b.sizes = append(b.sizes, fill(size, 1, "size", dim))
		b.strides = append(b.strides, fill(strides[dim], scale, "stride", dim))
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
	dynamic := func(part string, dim int) string { return f.index(view.part(part, dim)) }
	f.set(op, value{buffer: f.bufferOf(op.Result(0).Type(), view.base, dynamic)})
}

func (f *function) load(op *payload.Op) {
	source := f.get(op.Operand(0)).buffer
	b := source
	indices := f.scalars(op.Group("indices"))
	t := op.Result(0).Type()
	if t.IsVector() {
		f.setLanes(op.Result(0), f.read(f.window(b, indices, t, nil)))
	} else {
		f.set(op, value{scalar: f.let(f.ctype(t, 1), fromStorage(t, "*"+b.address(indices)))})
	}
}

func (f *function) store(op *payload.Op) {
	stored := op.Operand(0)
	b := f.get(op.Operand(1)).buffer
	indices := f.scalars(op.Group("indices"))
	if stored.Type().IsVector() {
		f.write(f.window(b, indices, stored.Type(), nil), f.lanesOf(stored))
	} else {
		f.line("*%s = %s;", b.address(indices), toStorage(stored.Type(), f.scalar(stored)))
	}
}

func (f *function) copyOp(op *payload.Op) {
	source := f.get(op.Operand(0)).buffer
	f.copy(source, f.get(op.Operand(1)).buffer)
}

func (f *function) dim(op *payload.Op) {
	source := f.get(op.Operand(0)).buffer
	if dim, static := op.Operand(1).ConstantInt(); static && dim >= 0 && dim < int64(len(source.sizes)) {
		f.setIndex(op, source.sizes[dim])
	} else {
		f.setIndex(op, fmt.Sprintf("(i64[]){%s}[%s]", strings.Join(source.sizes, ", "), f.scalar(op.Operand(1))))
	}
}

func (f *function) rank(op *payload.Op) {
	source := f.get(op.Operand(0)).buffer
	f.setIndex(op, number(int64(len(source.sizes))))
}

func (f *function) alignedPointer(op *payload.Op) {
	source := f.get(op.Operand(0)).buffer
	f.setIndex(op, "(i64)(intptr_t)"+source.base)
}

func (f *function) stridedMetadata(op *payload.Op) {
	source := f.get(op.Operand(0)).buffer
	b := source
	f.set(op, value{buffer: &buffer{base: b.base, offset: "0", inner: b.inner}})
	for i, part := range slices.Concat([]string{b.offset}, b.sizes, b.strides) {
		f.values[op.Result(1+i)] = value{scalar: part}
	}
}

func (f *function) prefetch(op *payload.Op) {
	source := f.get(op.Operand(0)).buffer
	f.line("__builtin_prefetch(%s, %d, %d);", source.address(f.scalars(op.Group("indices"))), op.Int("isWrite"), op.Int("localityHint"))
}

func (f *function) affinePrefetch(op *payload.Op) {
	address := f.get(op.Operand(0)).buffer.address(affineResults(op.Map("map"), f.scalars(op.Group("indices"))))
	f.line("__builtin_prefetch(%s, %d, %d);", address, op.Int("isWrite"), op.Int("localityHint"))
}

func (f *function) selectBuffer(op *payload.Op) {
	result := f.declare(op.Results())
	f.braces("if ("+f.scalar(op.Operand(0))+")", func() { f.assign(result, op.Operands()[1:2]) })
	f.braces("else", func() { f.assign(result, op.Operands()[2:]) })
}

// copy moves whole rows where both sides have them contiguous.
func (f *function) copy(from, to *buffer) {
	outer := len(from.sizes)
	run := number(from.inner.NumElements())
	for outer > 0 && (from.sizes[outer-1] == "1" || from.strides[outer-1] == run && to.strides[outer-1] == run) {
		outer--
		run = times(run, from.sizes[outer])
	}
	var nest func(indices []string)
	nest = func(indices []string) {
		if len(indices) == outer {
			f.line("memmove(%s, %s, %s * sizeof(%s));", to.address(indices), from.address(indices), run, f.storage(from.inner.Elem()))
			return
		}
		i := f.fresh("at")
		f.braces(countingLoop(i, from.sizes[len(indices)]), func() { nest(append(indices, i)) })
	}
	nest(nil)
}
