package llvm

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/llvm"
	"github.com/tinytile/tinytile/internal/types/llvmtype"
	"github.com/tinytile/tinytile/payload"
)

// The fields of a ranked memref's descriptor. One of rank 0 lacks the last two.
const (
	allocatedField = iota // What free takes.
	alignedField          // What the offset and the strides, in elements, count from.
	offsetField
	sizesField
	stridesField
)

// The fields of an unranked memref's descriptor.
const (
	rankField   = iota
	rankedField // The address of a ranked descriptor.
)

// A number is an index: a constant, or a value that is already converted.
type number = payload.Mixed

// A descriptor is the fields of a ranked memref. Those that its type states need not be filled in.
type descriptor struct {
	allocated, aligned value
	offset             number
	sizes, strides     []number
}

// pointerTo is the type of the pointers in a memref's descriptor, or nil if its memory space is no number.
func pointerTo(t *payload.Type) *payload.Type {
	space, isNumber := t.MemorySpace().(payload.IntAttr)
	if !isNumber && t.MemorySpace() != nil {
		return nil
	}
	return llvmtype.Pointer(space.Value)
}

func (c *converter) descriptorType(t *payload.Type) *payload.Type {
	pointer := pointerTo(t)
	if pointer == nil || c.Types.Convert(t.Elem()) == nil {
		return nil
	}
	if !t.IsRanked() {
		return llvmtype.StructOf(c.index, llvmtype.Pointer(0))
	}
	if _, _, isStrided := t.Strides(); !isStrided {
		return nil
	}
	return c.rankedType(pointer, int64(t.Rank()))
}

func (c *converter) rankedType(pointer *payload.Type, rank int64) *payload.Type {
	if rank == 0 {
		return llvmtype.StructOf(pointer, pointer, c.index)
	}
	perDim := llvmtype.ArrayOf(rank, c.index)
	return llvmtype.StructOf(pointer, pointer, c.index, perDim, perDim)
}

func hasStaticLayout(t *payload.Type) bool {
	strides, offset, isStrided := t.Strides()
	return isStrided && t.IsStatic() && offset != payload.Dynamic && !slices.Contains(strides, payload.Dynamic)
}

// elemType is the converted type of a memref's elements.
func (c *converter) elemType(t *payload.Type) *payload.Type { return c.Types.Convert(t.Elem()) }

func (c *converter) indexConst(n int64) value {
	return c.b.Const(c.index, payload.IntAttr{Type: payload.Index, Value: n})
}

// asNumber recognizes a constant in a converted value.
func asNumber(v value) number {
	if n, isConstant := v.ConstantInt(); isConstant {
		return payload.Static(n)
	}
	return number{Value: v}
}

// number converts an entry of an op's list.
func (c *converter) number(m payload.Mixed) number {
	if n, isConstant := m.Known(); isConstant {
		return payload.Static(n)
	}
	return asNumber(c.Converted(m.Value))
}

func (c *converter) numbers(list []payload.Mixed) []number {
	numbers := make([]number, len(list))
	for i, m := range list {
		numbers[i] = c.number(m)
	}
	return numbers
}

func (c *converter) value(n number) value {
	if n.Value != nil {
		return n.Value
	}
	return c.indexConst(n.Const)
}

func (c *converter) add(x, y number, flags ...payload.NamedAttr) number {
	switch {
	case x.Value == nil && y.Value == nil:
		return payload.Static(x.Const + y.Const)
	case x.Is(0):
		return y
	case y.Is(0):
		return x
	}
	return number{Value: c.b.Typed("llvm.add", c.index, []value{c.value(x), c.value(y)}, flags...)}
}

func (c *converter) mul(x, y number, flags ...payload.NamedAttr) number {
	switch {
	case x.Value == nil && y.Value == nil:
		return payload.Static(x.Const * y.Const)
	case x.Is(1), y.Is(0):
		return y
	case y.Is(1), x.Is(0):
		return x
	}
	return number{Value: c.b.Typed("llvm.mul", c.index, []value{c.value(x), c.value(y)}, flags...)}
}

// advance is the address so many elements after a pointer.
func (c *converter) advance(pointer value, elem *payload.Type, count number) value {
	if count.Is(0) {
		return pointer
	}
	if count.Value == nil && !llvm.IsInlineIndex(count.Const) {
		count = number{Value: c.value(count)}
	}
	return c.b.Address(pointer, elem, count)
}

// bytesOf is the room that so many values of a type take. LLVM decides the padding of all but the plainest types.
func (c *converter) bytesOf(t *payload.Type, count number) number {
	const bitsPerByte = 8
	if width := t.Width(); slices.Contains([]int{8, 16, 32, 64}, width) {
		return c.mul(count, payload.Static(int64(width/bitsPerByte)))
	}
	end := c.advance(c.b.Zero(llvmtype.Pointer(0)), t, count)
	return number{Value: c.b.Cast("llvm.ptrtoint", end, c.index)}
}

// rowMajor returns the strides of a buffer without gaps, and the number of its elements.
func (c *converter) rowMajor(sizes []number) (strides []number, count number) {
	strides = make([]number, len(sizes))
	count = payload.Static(1)
	for dim, size := range slices.Backward(sizes) {
		strides[dim] = count
		count = c.mul(count, size)
	}
	return strides, count
}

// field is what a memref's type states or, if that is payload.Dynamic, what its descriptor holds.
func (c *converter) field(buffer value, stated int64, position ...int64) number {
	if stated != payload.Dynamic {
		return payload.Static(stated)
	}
	return asNumber(c.b.Member(c.Converted(buffer), position...))
}

func (c *converter) fields(buffer value, stated []int64, field int64) []number {
	numbers := make([]number, len(stated))
	for dim := range numbers {
		numbers[dim] = c.field(buffer, stated[dim], field, int64(dim))
	}
	return numbers
}

func (c *converter) sizesOf(buffer value) []number {
	return c.fields(buffer, buffer.Type().Shape(), sizesField)
}

func (c *converter) stridesOf(buffer value) []number {
	strides, _, _ := buffer.Type().Strides()
	return c.fields(buffer, strides, stridesField)
}

func (c *converter) offsetOf(buffer value) number {
	_, offset, _ := buffer.Type().Strides()
	return c.field(buffer, offset, offsetField)
}

// pointerField reads one of the two pointers of a memref, ranked or not.
func (c *converter) pointerField(buffer value, field int64) value {
	if buffer.Type().IsRanked() {
		return c.b.Member(c.Converted(buffer), field)
	}
	pointer := pointerTo(buffer.Type())
	return c.b.Load(pointer, c.advance(c.b.Member(c.Converted(buffer), rankedField), pointer, payload.Static(field)))
}

func (c *converter) alignedPointer(buffer value) value { return c.pointerField(buffer, alignedField) }

// storageOf is a descriptor with only the pointers of a memref.
func (c *converter) storageOf(buffer value) descriptor {
	return descriptor{allocated: c.pointerField(buffer, allocatedField), aligned: c.alignedPointer(buffer)}
}

// describe builds the descriptor of a memref. What its type states comes before what d says.
func (c *converter) describe(t *payload.Type, d descriptor) value {
	packed := c.b.Pack(c.Types.Convert(t), d.allocated, d.aligned)
	strides, offset, _ := t.Strides()
	store := func(stated int64, given []number, dim int, position ...int64) {
		n := payload.Static(stated)
		if stated == payload.Dynamic {
			n = given[dim]
		}
		packed = c.b.WithMember(packed, c.value(n), position...)
	}
	store(offset, []number{d.offset}, 0, offsetField)
	for dim, size := range t.Shape() {
		store(size, d.sizes, dim, sizesField, int64(dim))
	}
	for dim, stride := range strides {
		store(stride, d.strides, dim, stridesField, int64(dim))
	}
	return packed
}

// firstElement is the address of a memref's element at all zeros.
func (c *converter) firstElement(buffer value) value {
	return c.advance(c.alignedPointer(buffer), c.elemType(buffer.Type()), c.offsetOf(buffer))
}

// distance is how many elements lie between a memref's first and the one at some indices.
func (c *converter) distance(strides, indices []number, flags ...payload.NamedAttr) number {
	sum := payload.Static(0)
	for dim, index := range indices {
		sum = c.add(sum, c.mul(index, strides[dim], flags...), flags...)
	}
	return sum
}

// element is the address of the element at indices that are not yet converted.
func (c *converter) element(buffer value, indices []value, flags ...payload.NamedAttr) value {
	distance := c.distance(c.stridesOf(buffer), c.numbers(payload.MixedValues(indices)), flags...)
	return c.advance(c.firstElement(buffer), c.elemType(buffer.Type()), distance)
}

// spill puts a value on the stack, and returns its address.
func (c *converter) spill(v value) value {
	address := c.b.Alloca(v.Type(), c.indexConst(1))
	c.b.Store(v, address)
	return address
}

func (c *converter) copyBytes(to, from value, count number) {
	c.b.Do(llvm.Intrinsic+"memcpy", []value{to, from, c.value(count)}, llvm.Attr("isVolatile", payload.Bool(false)))
}
