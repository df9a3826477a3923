package llvm

import (
	"math/bits"

	"github.com/tinytile/tinytile/internal/ir/dialect/llvm"
	"github.com/tinytile/tinytile/internal/types/llvmtype"
	"github.com/tinytile/tinytile/payload"
)

// mallocAlignment is what every allocation of the C library has.
const mallocAlignment = 16

// alignmentAttr is nothing for 0.
func alignmentAttr(bytes int64) payload.NamedAttr {
	if bytes == 0 {
		return llvm.Attr("alignment", nil)
	}
	return llvm.Attr("alignment", payload.Int(payload.I64, bytes))
}

// naturalAlignment is that of a converted scalar or 1-D vector: its size, rounded up to a power of 2.
func naturalAlignment(t *payload.Type) int64 {
	const bitsPerByte = 8
	if llvmtype.IsPointer(t.Elem()) {
		t = t.WithElem(payload.I64)
	}
	if member := llvmtype.Member(t, 0); member != nil {
		return naturalAlignment(member)
	}
	bytes := (t.NumElements()*int64(t.Elem().Width()) + bitsPerByte - 1) / bitsPerByte
	return 1 << bits.Len64(uint64(max(bytes, 1)-1))
}

// layoutOfAllocation returns the layout of a new buffer, and how many elements it spans.
func (c *converter) layoutOfAllocation(op *payload.Op) (d descriptor, count number, err error) {
	t := op.Result(0).Type()
	_, isStrided := t.Layout().(*payload.StridedLayout)
	symbols := op.Group("symbolOperands")
	if len(symbols) > 0 && !isStrided {
		return d, count, refuse("the layout of %v has symbols, and is not written with strides", t)
	}
	d.sizes = c.numbers(payload.JoinMixed(t.Shape(), op.Group("dynamicSizes")))
	if t.Layout() == nil {
		d.strides, count = c.rowMajor(d.sizes)
		return d, count, nil
	}
	strides, offset, _ := t.Strides()
	layout := c.numbers(payload.JoinMixed(append([]int64{offset}, strides...), symbols))
	d.offset = layout[0]
	d.strides = layout[1:]
	// At most this much: each dimension is counted one step too far, so that an empty one adds nothing, and takes nothing away.
	count = c.add(d.offset, payload.Static(1))
	for dim, stride := range d.strides {
		if stride.Value != nil || stride.Const > 0 {
			count = c.add(count, c.mul(stride, d.sizes[dim]))
		}
	}
	return d, count, nil
}

func (c *converter) allocator(op *payload.Op, name string, result *payload.Type, params ...*payload.Type) (external, error) {
	if c.GenericAlloc {
		name = "_mlir_memref_to_llvm_" + map[string]string{"malloc": "alloc", "aligned_alloc": "aligned_alloc", "free": "free"}[name]
	}
	return c.runtime(op, name, result, params...)
}

func (c *converter) alloc(op *payload.Op) error {
	t := op.Result(0).Type()
	d, count, err := c.layoutOfAllocation(op)
	if err != nil {
		return err
	}
	bytes := c.bytesOf(c.elemType(t), count)
	alignment := op.Int("alignment")
	if natural := naturalAlignment(c.elemType(t)); natural > mallocAlignment {
		alignment = max(alignment, natural)
	}
	if c.AlignedAlloc {
		d.allocated, err = c.allocateAligned(op, bytes, max(alignment, mallocAlignment))
		d.aligned = d.allocated
	} else {
		d.allocated, d.aligned, err = c.allocatePadded(op, bytes, alignment)
	}
	if err != nil {
		return err
	}
	d.allocated = c.b.Cast("llvm.addrspacecast", d.allocated, pointerTo(t))
	d.aligned = c.b.Cast("llvm.addrspacecast", d.aligned, pointerTo(t))
	return c.replace(op, c.describe(t, d))
}

// allocateAligned calls aligned_alloc, which takes only a multiple of the alignment.
func (c *converter) allocateAligned(op *payload.Op, bytes number, alignment int64) (value, error) {
	function, err := c.allocator(op, "aligned_alloc", llvmtype.Pointer(0), c.index, c.index)
	if err != nil {
		return nil, err
	}
	rounded := c.add(bytes, payload.Static(alignment-1))
	if rounded.Value == nil {
		rounded.Const &= -alignment
	} else {
		rounded.Value = c.b.Value("llvm.and", rounded.Value, c.indexConst(-alignment))
	}
	return function.call(c.Builder, c.indexConst(alignment), c.value(rounded)), nil
}

// allocatePadded calls malloc for enough bytes that an aligned address has the rest after it. An alignment of 0 asks for none.
func (c *converter) allocatePadded(op *payload.Op, bytes number, alignment int64) (allocated, aligned value, err error) {
	function, err := c.allocator(op, "malloc", llvmtype.Pointer(0), c.index)
	if err != nil {
		return nil, nil, err
	}
	allocated = function.call(c.Builder, c.value(c.add(bytes, payload.Static(alignment))))
	if alignment == 0 {
		return allocated, allocated, nil
	}
	negated := c.b.Value("llvm.sub", c.indexConst(0), c.b.Cast("llvm.ptrtoint", allocated, c.index))
	padding := c.b.Value("llvm.and", negated, c.indexConst(alignment-1))
	return allocated, c.advance(allocated, payload.I8, number{Value: padding}), nil
}

func (c *converter) alloca(op *payload.Op) error {
	t := op.Result(0).Type()
	d, count, err := c.layoutOfAllocation(op)
	if err != nil {
		return err
	}
	d.allocated = c.b.Typed("llvm.alloca", pointerTo(t), []value{c.value(count)},
		llvm.Attr("elem_type", c.elemType(t)), alignmentAttr(op.Int("alignment")))
	d.aligned = d.allocated
	return c.replace(op, c.describe(t, d))
}

func (c *converter) dealloc(op *payload.Op) error {
	free, err := c.allocator(op, "free", nil, llvmtype.Pointer(0))
	if err != nil {
		return err
	}
	free.call(c.Builder, c.b.Cast("llvm.addrspacecast", c.pointerField(op.Operand(0), allocatedField), llvmtype.Pointer(0)))
	return c.replace(op)
}

func (c *converter) global(op *payload.Op) error {
	t := op.Attr("type").(*payload.Type)
	if err := c.checkType(t); err != nil {
		return err
	}
	stored := nestedArrays(t.Shape(), c.elemType(t))
	initial := op.Attr("initial_value")
	linkage := "external"
	if op.HasAttr("sym_visibility") && op.Text("sym_visibility") != "public" {
		linkage = "private"
	}
	var regions []*payload.Region
	dense, isDense := initial.(payload.DenseAttr)
	switch {
	case initial == payload.UnitAttr{}:
		initial = nil
		regions = append(regions, c.region(nil, llvm.ReturnName, func([]value) []value {
			return []value{c.b.Typed("llvm.mlir.undef", stored, nil)}
		}))
	case isDense && t.Rank() == 0:
		initial = dense.At(0)
	}
	c.symbols.add(c.Create(llvm.GlobalName, payload.Spec{Regions: regions, Attrs: []payload.NamedAttr{
		llvm.Attr("sym_name", op.Attr("sym_name")), llvm.Attr("global_type", stored), llvm.Attr("value", initial), llvm.Linkage(linkage),
		llvm.Attr("constant", op.Attr("constant")), alignmentAttr(op.Int("alignment")),
		llvm.Attr("addr_space", payload.Int(payload.I32, llvmtype.AddressSpace(pointerTo(t)))),
	}}))
	return c.replace(op)
}

// notAllocated stands, as upstream, where a global's descriptor would say what to free.
const notAllocated = 0xdeadbeef

func (c *converter) getGlobal(op *payload.Op) error {
	t := op.Result(0).Type()
	d := descriptor{
		allocated: c.b.Cast("llvm.inttoptr", c.indexConst(notAllocated), pointerTo(t)),
		aligned:   c.addressOf(op.Attr("name"), pointerTo(t)),
	}
	d.strides, _ = c.rowMajor(c.numbers(payload.JoinMixed(t.Shape(), nil)))
	return c.replace(op, c.describe(t, d))
}
