package bufferize

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

func typeOfCast(z *bufferizer, v *payload.Value) *payload.Type {
	source := z.typeOf(v.Op().Operand(0))
	if !source.IsRanked() || !v.Type().IsRanked() {
		return bufferType(v.Type(), DynamicLayout, source.MemorySpace())
	}
	return source.WithShape(v.Type().Shape())
}

func rewriteCast(z *bufferizer, op *payload.Op) {
	z.replace(op, memref.Cast(z.rw.Builder, z.buffer(op.Operand(0)), z.typeOf(op.Result(0))))
}

// stridedSource is the buffer type of the first operand of an op that makes a view of it.
func (z *bufferizer) stridedSource(op *payload.Op) *payload.Type {
	t := z.typeOf(op.Operand(0))
	if !memref.IsStrided(t) {
		z.fail(op.Errorf("its source is in a %v, which has no strides to make a view with", t))
		return t.WithLayout(nil)
	}
	return t
}

func typeOfSlice(z *bufferizer, v *payload.Value) *payload.Type {
	return memref.ReducedSubViewType(z.stridedSource(v.Op()), shaped.SliceOf(v.Op()), v.Type().Shape())
}

func typeOfExpand(z *bufferizer, v *payload.Value) *payload.Type {
	return memref.ExpandedType(z.stridedSource(v.Op()), v.Type().Shape(), shaped.ReassociationOf(v.Op()))
}

func typeOfCollapse(z *bufferizer, v *payload.Value) *payload.Type {
	source := z.typeOf(v.Op().Operand(0))
	groups := shaped.ReassociationOf(v.Op())
	if _, contiguous := memref.Contiguity(source, groups); !contiguous {
		source = source.WithLayout(nil)
	}
	return memref.CollapsedType(source, groups)
}

// contiguousCopy copies a tensor to a new buffer with the identity layout.
func (z *bufferizer) contiguousCopy(v *payload.Value) *payload.Value {
	return bufferization.ToBuffer(z.rw.Builder, z.allocateLike(v, true), z.typeOf(v).WithLayout(nil), false)
}

func rewriteCollapse(z *bufferizer, op *payload.Op) {
	source := z.buffer(op.Operand(0))
	groups := shaped.ReassociationOf(op)
	if _, contiguous := memref.Contiguity(source.Type(), groups); !contiguous {
		source = z.contiguousCopy(op.Operand(0))
	}
	if len(groups) == 0 {
		source = memref.Cast(z.rw.Builder, source, source.Type().WithShape(slices.Repeat([]int64{1}, source.Type().Rank())))
	}
	z.replace(op, memref.CollapseShape(z.rw.Builder, source, groups))
}

func reshapeAliases(a *analysis, use *payload.Use) []alias {
	if use.Index() != 0 {
		return nil
	}
	return resultIs(same)(a, use)
}

func rewriteReshape(z *bufferizer, op *payload.Op) {
	source := z.buffer(op.Operand(0))
	shape := z.buffer(op.Operand(1))
	if !memref.HasIdentityLayout(source.Type()) {
		source = z.contiguousCopy(op.Operand(0))
	}
	spec := payload.Spec{Args: []*payload.Value{source, shape}, Results: z.typesOf(op.Results())}
	z.replace(op, z.rw.Create("memref.reshape", spec).Result(0))
}

func rewriteInsert(z *bufferizer, op *payload.Op) {
	dest := z.buffer(op.Operand(1))
	memref.Store(z.rw.Builder, op.Operand(0), dest, op.Group("indices")...)
	z.replace(op, dest)
}

// An insertion keeps, and so reads, the rest of its destination.
func insertionReads(_ *analysis, use *payload.Use) bool {
	return use.Index() == 0 || !shaped.SliceOf(use.Owner()).Covers(use.Value().Type().Shape())
}

// The copy is from a buffer to itself if the slice was computed in place; CSE and canonicalization then erase it.
func rewriteInsertSlice(z *bufferizer, op *payload.Op) {
	var source *payload.Value
	b := z.rw.Builder
	if op.Is(tensor.ParallelInsertSliceName) {
		b = z.rw.At(payload.Before(op.Parent()))
		source = z.buffer(op.Operand(0))
	}
	dest := z.buffer(op.Operand(1))
	if !memref.IsStrided(dest.Type()) {
		z.fail(op.Errorf("its destination is in a %v, which has no strides to make a view with", dest.Type()))
		return
	}
	part := memref.ReducedSubView(b, dest, shaped.SliceOf(op), op.Operand(0).Type().Shape())
	if source == nil {
		source = z.buffer(op.Operand(0))
	}
	z.copy(b, source, part)
	z.replace(op, []*payload.Value{dest}[:op.NumResults()]...)
}

func rewriteEmpty(z *bufferizer, op *payload.Op) {
	var fresh *payload.Value
	if op.IsUsed() {
		fresh = z.allocateLike(op.Result(0), false)
	}
	z.rw.Replace(op, fresh)
}

// resultBuffer allocates the buffer of op's result.
func (z *bufferizer) resultBuffer(op *payload.Op) *payload.Value {
	fresh := z.allocateLike(op.Result(0), false)
	return bufferization.ToBuffer(z.rw.Builder, fresh, typeOfAllocation(z, fresh), false)
}

func rewriteFromElements(z *bufferizer, op *payload.Op) {
	buffer := z.resultBuffer(op)
	shape := op.Result(0).Type().Shape()
	var constants []*payload.Value
	for n := range slices.Max(append(shape, 0)) {
		if op.NumOperands() > 0 {
			constants = append(constants, z.rw.Index(n))
		}
	}
	for i, element := range op.Operands() {
		indices := make([]*payload.Value, len(shape))
		for dim, n := range vector.Delinearize(int64(i), shape) {
			indices[dim] = constants[n]
		}
		memref.Store(z.rw.Builder, element, buffer, indices...)
	}
	z.replace(op, buffer)
}

// generated is a new tensor like the result of op, whose elements op's region computes from their indices.
func (z *bufferizer) generated(op *payload.Op) *payload.Value {
	return linalg.Map(z.rw.Builder, nil, z.allocateLike(op.Result(0), false),
		func(b *payload.Builder, _ []*payload.Value) []*payload.Value {
			indices := make([]*payload.Value, op.Body().NumArgs())
			for dim := range indices {
				indices[dim] = linalg.Index(b, dim)
			}
			return z.rw.InlineBody(op.Body(), b.Point(), indices...)
		}).Result(0)
}

func rewriteGenerate(z *bufferizer, op *payload.Op) { z.rw.Replace(op, z.generated(op)) }

func rewritePad(z *bufferizer, op *payload.Op) {
	p := tensor.PadOp{Op: op}
	filled := z.generated(op)
	z.rw.Replace(op, tensor.InsertSlice(z.rw.Builder, p.Source(), filled,
		shaped.UnitSlice(shaped.FoldedSizes(p.Low()), shaped.Sizes(z.rw.Builder, p.Source()))))
}

func rewriteSplat(z *bufferizer, op *payload.Op) {
	z.rw.Replace(op,
		linalg.Map(z.rw.Builder, nil, z.allocateLike(op.Result(0), false), func(*payload.Builder, []*payload.Value) []*payload.Value {
			return []*payload.Value{op.Operand(0)}
		}).Result(0))
}

func rewriteConcat(z *bufferizer, op *payload.Op) {
	b := z.rw.Builder
	along := int(op.Int("dim"))
	buffer := z.resultBuffer(op)
	slice := shaped.Whole(shaped.Sizes(b, buffer))
	for _, input := range op.Operands() {
		source := z.buffer(input)
		slice.Sizes[along] = shaped.Dim(b, source, along)
		z.copy(b, source, memref.SubView(b, buffer, slice))
		slice.Offsets[along] = affine.Add(b, slice.Offsets[along], slice.Sizes[along])
	}
	z.replace(op, buffer)
}

func isUncopied(op *payload.Op) bool { return op.Named("copy") == nil }

func rewriteAllocTensor(z *bufferizer, op *payload.Op) {
	if !op.IsUsed() {
		z.rw.Erase(op)
		return
	}
	t := z.typeOf(op.Result(0))
	sizes := op.Group("dynamic_sizes")
	source := op.Named("copy")
	if !t.IsRanked() {
		z.fail(op.Errorf("a buffer of unknown rank cannot be allocated"))
		return
	}
	if source != nil {
		source = z.buffer(source)
		for dim, size := range t.Shape() {
			if size == payload.Dynamic {
				sizes = append(sizes, z.rw.Value("memref.dim", source, z.rw.Index(int64(dim))))
			}
		}
	}
	buffer := z.rw.Create("memref.alloc", memref.AllocSpec(t, sizes, z.Alignment)).Result(0)
	if source != nil {
		z.copy(z.rw.Builder, source, buffer)
	}
	z.replace(op, buffer)
}

func rewriteMaterialize(z *bufferizer, op *payload.Op) {
	dest := z.buffer(op.Operand(1))
	z.copy(z.rw.Builder, z.buffer(op.Operand(0)), dest)
	z.replace(op, []*payload.Value{dest}[:op.NumResults()]...)
}
