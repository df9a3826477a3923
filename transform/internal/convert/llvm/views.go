package llvm

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// view is the rule of an op whose result shows the memory of its first operand. layout gets that one's pointers, and fills in the rest.
func view(layout func(c *converter, op *payload.Op, d *descriptor)) rule {
	return func(c *converter, op *payload.Op) error {
		d := c.storageOf(op.Operand(0))
		layout(c, op, &d)
		return c.replace(op, c.describe(op.Result(0).Type(), d))
	}
}

func reinterpreted(c *converter, op *payload.Op, d *descriptor) {
	layout := memref.LayoutOf(op)
	d.offset = c.number(layout.Offset)
	d.sizes = c.numbers(layout.Sizes)
	d.strides = c.numbers(layout.Strides)
}

func sliced(c *converter, op *payload.Op, d *descriptor) {
	source := op.Operand(0)
	slice := shaped.SliceOf(op)
	strides := c.stridesOf(source)
	d.offset = c.add(c.offsetOf(source), c.distance(strides, c.numbers(slice.Offsets)))
	for dim, dropped := range shaped.DroppedDims(slice.Sizes, op.Result(0).Type().Shape()) {
		if !dropped {
			d.sizes = append(d.sizes, c.number(slice.Sizes[dim]))
			d.strides = append(d.strides, c.mul(strides[dim], c.number(slice.Strides[dim])))
		}
	}
}

func transposed(c *converter, op *payload.Op, d *descriptor) {
	source := op.Operand(0)
	order := vector.AxesOf(op.Map("permutation"))
	d.offset = c.offsetOf(source)
	d.sizes = lists.Pick(c.sizesOf(source), order)
	d.strides = lists.Pick(c.stridesOf(source), order)
}

func expandedShape(c *converter, op *payload.Op, d *descriptor) {
	source := op.Operand(0)
	strides := c.stridesOf(source)
	d.offset = c.offsetOf(source)
	d.sizes = c.numbers(shaped.OutputShape(op))
	d.strides = shaped.Repeated(1, len(d.sizes))
	for dim, group := range shaped.ReassociationOf(op) {
		stride := strides[dim]
		for _, part := range slices.Backward(group) {
			d.strides[part] = stride
			stride = c.mul(stride, d.sizes[part])
		}
	}
}

// collapsedShape gives each group the stride of its innermost dimension that has more than one element. The others' mean nothing.
func collapsedShape(c *converter, op *payload.Op, d *descriptor) {
	source := op.Operand(0)
	sizes := c.sizesOf(source)
	strides := c.stridesOf(source)
	d.offset = c.offsetOf(source)
	for _, group := range shaped.ReassociationOf(op) {
		size := sizes[group[0]]
		stride := strides[group[0]]
		for _, part := range group[1:] {
			size = c.mul(size, sizes[part])
			switch {
			case sizes[part].Value != nil:
				isUnit := c.b.ICmp("eq", sizes[part].Value, c.indexConst(1))
				stride = number{Value: c.b.Select(isUnit, c.value(stride), c.value(strides[part]))}
			case !sizes[part].Is(1):
				stride = strides[part]
			}
		}
		d.sizes = append(d.sizes, size)
		d.strides = append(d.strides, stride)
	}
}

// shifted is the layout of a memref.view, whose data starts some bytes into its source.
func shifted(c *converter, op *payload.Op, d *descriptor) {
	d.aligned = c.advance(d.aligned, payload.I8, c.number(op.Named("byte_shift").Mixed()))
	d.sizes = c.numbers(payload.JoinMixed(op.Result(0).Type().Shape(), op.Group("sizes")))
	d.strides, _ = c.rowMajor(d.sizes)
}

// ofVectors is the layout of a vector.type_cast. The offset moves into the pointer, since the elements differ in size.
func ofVectors(c *converter, op *payload.Op, d *descriptor) {
	d.aligned = c.firstElement(op.Operand(0))
}

func (c *converter) metadata(op *payload.Op) error {
	source := op.Operand(0)
	results := []value{c.describe(op.Result(0).Type(), c.storageOf(source))}
	for _, n := range slices.Concat([]number{c.offsetOf(source)}, c.sizesOf(source), c.stridesOf(source)) {
		results = append(results, c.value(n))
	}
	return c.replace(op, results...)
}

func (c *converter) pointerAsIndex(op *payload.Op) error {
	return c.replace(op, c.b.Cast("llvm.ptrtoint", c.alignedPointer(op.Operand(0)), c.index))
}

func (c *converter) dim(op *payload.Op) error {
	source := op.Operand(0)
	t := source.Type()
	dim := c.number(op.Operand(1).Mixed())
	switch {
	case !t.IsRanked():
		ranked := c.b.Member(c.Converted(source), rankedField)
		return c.replace(op, c.b.Load(c.index, c.indexSlot(t, ranked, c.add(dim, payload.Static(1)))))
	case dim.Value == nil && dim.Const >= 0 && dim.Const < int64(t.Rank()):
		return c.replace(op, c.value(c.field(source, t.Dim(int(dim.Const)), sizesField, dim.Const)))
	}
	size := c.b.Poison(c.index)
	for i, candidate := range c.sizesOf(source) {
		size = c.b.Select(c.b.ICmp("eq", c.value(dim), c.indexConst(int64(i))), c.value(candidate), size)
	}
	return c.replace(op, size)
}
