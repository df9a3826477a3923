package cgen

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// A view emits no more than index arithmetic: it describes its operand's memory in another way.

func (f *function) sameView(op *payload.Op) {
	from := f.get(op.Operand(0)).buffer
	f.setBuffer(op, from)
}

func (f *function) subview(op *payload.Op) {
	from := f.get(op.Operand(0)).buffer
	to := &buffer{base: from.base, offset: from.offset}
	slice := shaped.SliceOf(op)
	dropped := memref.SubViewOp{Op: op}.Dropped()
	sizes := f.mixed(slice.Sizes)
	steps := f.mixed(slice.Strides)
	for dim, start := range f.mixed(slice.Offsets) {
		to.offset = plus(to.offset, times(start, from.strides[dim]))
		if !dropped[dim] {
			to.sizes = append(to.sizes, sizes[dim])
			to.strides = append(to.strides, times(steps[dim], from.strides[dim]))
		}
	}
	f.setBuffer(op, to)
}

func (f *function) reinterpretCast(op *payload.Op) {
	from := f.get(op.Operand(0)).buffer
	to := &buffer{base: from.base, offset: from.offset}
	slice := shaped.SliceOf(op)
	to.offset = f.mixed(slice.Offsets)[0]
	to.sizes = f.mixed(slice.Sizes)
	to.strides = f.mixed(slice.Strides)
	f.setBuffer(op, to)
}

func (f *function) transposeBuffer(op *payload.Op) {
	from := f.get(op.Operand(0)).buffer
	to := &buffer{base: from.base, offset: from.offset}
	order, _ := op.Map("permutation").Projection()
	to.sizes = lists.Pick(from.sizes, order)
	to.strides = lists.Pick(from.strides, order)
	f.setBuffer(op, to)
}

func (f *function) collapseShape(op *payload.Op) {
	from := f.get(op.Operand(0)).buffer
	to := &buffer{base: from.base, offset: from.offset}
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
	f.setBuffer(op, to)
}

func (f *function) expandShape(op *payload.Op) {
	from := f.get(op.Operand(0)).buffer
	to := &buffer{base: from.base, offset: from.offset}
	to.sizes = f.mixed(op.MixedList("static_output_shape", "output_shape"))
	to.strides = slices.Repeat([]string{"1"}, len(to.sizes))
	for outer, attr := range op.Elems("reassociation") {
		group := payload.IntsOf(attr)
		for _, dim := range group {
			to.strides[dim] = times(from.strides[outer], product(to.sizes[dim+1:group[len(group)-1]+1]))
		}
	}
	f.setBuffer(op, to)
}

func (f *function) reshape(op *payload.Op) {
	from := f.get(op.Operand(0)).buffer
	t := op.Result(0).Type()
	var sizes []string
	for dim := range t.Rank() {
		sizes = append(sizes, f.let("i64", "*"+f.get(op.Operand(1)).buffer.address([]string{fmt.Sprint(dim)})))
	}
	f.setBuffer(op, f.contiguous(from.base, sizes, t.Elem()))
}

func (f *function) viewBytes(op *payload.Op) {
	from := f.get(op.Operand(0)).buffer
	t := op.Result(0).Type()
	pointer := f.pointerTo(t)
	base := f.let(pointer, fmt.Sprintf("(%s)%s", pointer, from.address([]string{f.scalar(op.Operand(1))})))
	f.setBuffer(op, f.contiguous(base, f.mixed(payload.JoinMixed(t.Shape(), op.Operands()[2:])), t.Elem()))
}
