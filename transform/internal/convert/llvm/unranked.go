package llvm

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/types/llvmtype"
	"github.com/tinytile/tinytile/payload"
)

func isUnranked(t *payload.Type) bool { return t.IsMemRef() && !t.IsRanked() }

func (c *converter) rankOf(buffer value) number {
	if buffer.Type().IsRanked() {
		return payload.Static(int64(buffer.Type().Rank()))
	}
	return asNumber(c.b.Member(c.Converted(buffer), rankField))
}

func (c *converter) packUnranked(rank number, ranked value) value {
	return c.b.Pack(llvmtype.StructOf(c.index, llvmtype.Pointer(0)), c.value(rank), ranked)
}

// asUnranked is the unranked descriptor of any memref. That of a ranked one points into the stack.
func (c *converter) asUnranked(buffer value) value {
	if !buffer.Type().IsRanked() {
		return c.Converted(buffer)
	}
	return c.packUnranked(c.rankOf(buffer), c.spill(c.Converted(buffer)))
}

// rankedBytes is the size of the ranked descriptor behind an unranked memref of type t.
func (c *converter) rankedBytes(t *payload.Type, rank number) number {
	const pointers = 2
	indices := c.add(c.mul(rank, payload.Static(2)), payload.Static(1))
	return c.add(c.bytesOf(pointerTo(t), payload.Static(pointers)), c.bytesOf(c.index, indices))
}

// indexSlot is the address of an index in a ranked descriptor in memory: the offset is number 0, and the sizes and strides follow.
func (c *converter) indexSlot(t *payload.Type, ranked value, slot number) value {
	return c.advance(c.advance(ranked, pointerTo(t), payload.Static(offsetField)), c.index, slot)
}

// rankedOnStack makes room for the ranked descriptor behind an unranked memref.
func (c *converter) rankedOnStack(bytes number) value {
	return c.b.Alloca(payload.I8, c.value(bytes), alignmentAttr(mallocAlignment))
}

// An unrankedCopier moves the ranked descriptors that a function returns, which would die with its stack:
// the callee copies each to the heap, and the caller copies it to its own stack and frees it.
type unrankedCopier struct {
	*converter
	malloc, free external
}

// unrankedCopier declares what is needed to return the types from a function, or from a call.
func (c *converter) unrankedCopier(user *payload.Op, results []*payload.Type) (unrankedCopier, error) {
	copier := unrankedCopier{converter: c}
	var err error
	switch {
	case !slices.ContainsFunc(results, isUnranked):
	case !user.Is("func.func"):
		copier.free, err = c.runtime(user, "free", nil, llvmtype.Pointer(0))
	case user.Body() != nil:
		copier.malloc, err = c.runtime(user, "malloc", llvmtype.Pointer(0), c.index)
	}
	return copier, err
}

func (u unrankedCopier) moved(v value, t *payload.Type, allocate func(bytes number) value) value {
	rank := asNumber(u.b.Member(v, rankField))
	bytes := u.rankedBytes(t, rank)
	room := allocate(bytes)
	u.copyBytes(room, u.b.Member(v, rankedField), bytes)
	return u.packUnranked(rank, room)
}

// toHeap and toStack take a converted value and its former type. They leave all but unranked memrefs as they are.
func (u unrankedCopier) toHeap(v value, t *payload.Type) value {
	if !isUnranked(t) {
		return v
	}
	return u.moved(v, t, func(bytes number) value { return u.malloc.call(u.Builder, u.value(bytes)) })
}

func (u unrankedCopier) toStack(v value, t *payload.Type) value {
	if !isUnranked(t) {
		return v
	}
	moved := u.moved(v, t, u.rankedOnStack)
	u.free.call(u.Builder, u.b.Member(v, rankedField))
	return moved
}

func (c *converter) castBuffer(op *payload.Op) error {
	source := op.Operand(0)
	switch {
	case !op.Result(0).Type().IsRanked():
		return c.replace(op, c.asUnranked(source))
	case !source.Type().IsRanked():
		return c.replace(op, c.b.Load(c.resultType(op), c.b.Member(c.Converted(source), rankedField)))
	}
	return c.replace(op, c.Converted(source))
}

func (c *converter) castSpace(op *payload.Op) error {
	source := op.Operand(0)
	t := op.Result(0).Type()
	d := c.storageOf(source)
	d.allocated = c.b.Cast("llvm.addrspacecast", d.allocated, pointerTo(t))
	d.aligned = c.b.Cast("llvm.addrspacecast", d.aligned, pointerTo(t))
	if t.IsRanked() {
		d.offset = c.offsetOf(source)
		d.sizes = c.sizesOf(source)
		d.strides = c.stridesOf(source)
		return c.replace(op, c.describe(t, d))
	}
	rank := c.rankOf(source)
	ranked := c.startRanked(t, rank, d)
	first := payload.Static(0)
	from := c.indexSlot(source.Type(), c.b.Member(c.Converted(source), rankedField), first)
	c.copyBytes(c.indexSlot(t, ranked, first), from, c.bytesOf(c.index, c.add(c.add(rank, rank), payload.Static(1))))
	return c.replace(op, c.packUnranked(rank, ranked))
}

// startRanked makes a ranked descriptor on the stack, with only the pointers of d.
func (c *converter) startRanked(t *payload.Type, rank number, d descriptor) value {
	ranked := c.rankedOnStack(c.rankedBytes(t, rank))
	c.b.Store(d.allocated, ranked)
	c.b.Store(d.aligned, c.advance(ranked, pointerTo(t), payload.Static(alignedField)))
	return ranked
}

func (c *converter) reshape(op *payload.Op) error {
	t := op.Result(0).Type()
	shape := op.Named("shape")
	d := c.storageOf(op.Operand(0))
	sizeAt := func(dim number) number {
		elem := c.elemType(shape.Type())
		address := c.advance(c.firstElement(shape), elem, c.mul(dim, c.stridesOf(shape)[0]))
		return number{Value: c.b.Resize(c.b.Load(elem, address), c.index, false)}
	}
	if t.IsRanked() {
		for dim, size := range t.Shape() {
			d.sizes = append(d.sizes, payload.Static(size))
			if size == payload.Dynamic {
				d.sizes[dim] = sizeAt(payload.Static(int64(dim)))
			}
		}
		d.strides, _ = c.rowMajor(d.sizes)
		return c.replace(op, c.describe(t, d))
	}

	// The rank is not known, so a loop fills in the sizes and the strides, from the last dimension to the first.
	rank := c.sizesOf(shape)[0]
	ranked := c.startRanked(t, rank, d)
	zero := c.indexConst(0)
	one := c.indexConst(1)
	c.b.Store(zero, c.indexSlot(t, ranked, payload.Static(0)))
	body := c.region([]*payload.Type{c.index, c.index}, scf.YieldName, func(args []value) []value {
		stride := args[1]
		sizeSlot := number{Value: c.b.Value("llvm.sub", c.value(rank), args[0])}
		size := sizeAt(c.add(sizeSlot, payload.Static(-1)))
		c.b.Store(size.Value, c.indexSlot(t, ranked, sizeSlot))
		c.b.Store(stride, c.indexSlot(t, ranked, c.add(sizeSlot, rank)))
		return []value{c.b.Value("llvm.mul", stride, size.Value)}
	})
	c.Create(scf.ForName, payload.Spec{
		Args: []value{zero, c.value(rank), one, one}, Results: []*payload.Type{c.index}, Regions: []*payload.Region{body},
	})
	return c.replace(op, c.packUnranked(rank, ranked))
}
