package lowervector

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/compat"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// SplitStrategy says how the slow path of a transfer that runs out of bounds is done.
type SplitStrategy string

// The strategies. ForceInBounds has no slow path: the user promises that none is needed.
const (
	NoSplit       SplitStrategy = "none"
	ByTransfer    SplitStrategy = "vector-transfer"
	ByCopy        SplitStrategy = "linalg-copy"
	ForceInBounds SplitStrategy = "force-in-bounds"
)

const scratchAlignment = 32

// SplitTransfers makes transfers in bounds: near the edge of a memref, they go through a buffer on the stack.
//
//	read(m[i]) => read(if the vector fits { m[i] } else { scratch, filled with the padding and with what fits })
func SplitTransfers(strategy SplitStrategy) []*payload.Pattern {
	return []*payload.Pattern{
		{Name: "split-transfer", Roots: []string{vector.TransferReadName, vector.TransferWriteName}, Rewrite: strategy.split},
	}
}

func (strategy SplitStrategy) split(rw *payload.Rewriter, op *payload.Op) error {
	t := vector.Transfer{Op: op}
	// The slow path is itself a transfer in an scf.if, and must stay as it is.
	if strategy == NoSplit || !t.MayOverrun() || !t.PermutationMap().IsMinorIdentity() || op.Parent().Is(scf.IfName) {
		return payload.NoMatch("the transfer is in bounds, permuted, or already in a branch")
	}
	inBounds := vector.BoolArray(vector.Repeat(true, len(t.InBounds())))
	if strategy == ForceInBounds {
		rw.SetAttr(op, "in_bounds", inBounds)
		return nil
	}
	scratchType := payload.MemRefOf(t.VectorType().Shape(), t.VectorType().Elem())
	scope := scratchScope(op)
	common := commonType(t.Base().Type(), scratchType)
	if t.HasAnyMask() || t.VectorType().IsScalable() || common == nil || scope == nil {
		return payload.NoMatch("the transfer is masked or scalable, or no buffer can stand in for its base")
	}
	s := splitter{Transfer: t, strategy: strategy, common: common, followsMLIR: compat.FollowsMLIR(rw.Context())}
	s.warnIfUnguarded(rw.Context())
	s.scratch = rw.At(payload.AtStart(scope.Body())).Create("memref.alloca", memref.AllocSpec(scratchType, nil, scratchAlignment)).Result(0)
	fits := s.fits(rw.Builder)
	place := scf.BuildIf(rw.Builder, fits,
		func(b *payload.Builder) []*payload.Value {
			return append([]*payload.Value{s.cast(b, t.Base())}, t.Indices()...)
		},
		func(b *payload.Builder) []*payload.Value {
			if t.IsRead() {
				s.fillScratch(b)
			}
			return append([]*payload.Value{s.cast(b, s.scratch)}, vector.Repeat(b.Index(0), common.Rank())...)
		}).Results()
	if !t.IsRead() {
		b := rw.At(payload.After(op))
		scf.BuildIf(b, b.Value("arith.xori", fits, b.Constant(payload.Bool(true))), s.drainScratch, nil)
	}
	rw.SetGroup(op, "base", place[0])
	rw.SetGroup(op, "indices", place[1:]...)
	rw.SetAttr(op, "in_bounds", inBounds)
	return nil
}

// scratchScope is the op at whose start a stack buffer goes: outside the sequential loops around op.
func scratchScope(op *payload.Op) *payload.Op {
	scope := memref.AllocationScope(op)
	for scope.Is(scf.ForName, affine.ForName) && scope.Parent() != nil && scope.Parent().Has(payload.AllocationScope) {
		scope = scope.Parent()
	}
	return scope
}

// commonType is a type that two memrefs can both be cast to, or nil.
func commonType(base, scratch *payload.Type) *payload.Type {
	strides, offset, strided := base.Strides()
	if !strided || base.Rank() != scratch.Rank() || base.Elem() != scratch.Elem() {
		return nil
	}
	if memref.CanCast(scratch, base) {
		return base
	}
	agreed := func(a, b []int64) []int64 {
		both := slices.Clone(a)
		for i := range both {
			if a[i] != b[i] {
				both[i] = payload.Dynamic
			}
		}
		return both
	}
	scratchStrides, _, _ := scratch.Strides()
	return memref.StridedType(scratch, agreed(base.Shape(), scratch.Shape()),
		agreed(strides, scratchStrides), agreed([]int64{offset}, []int64{0})[0])
}

type splitter struct {
	vector.Transfer
	strategy SplitStrategy
	scratch  *payload.Value
	common   *payload.Type
	// followsMLIR takes the transfer not to start past the end.
	followsMLIR bool
}

// fits builds the condition that the whole vector lies inside the base.
func (s splitter) fits(b *payload.Builder) *payload.Value {
	var all *payload.Value
	for dim, inBounds := range s.InBounds() {
		if !inBounds {
			end := affine.Add(b, s.Indices()[dim].Mixed(), payload.Static(s.VectorType().Dim(dim)))
			all = conjunction(b, all, arith.CmpI(b, "sle", b.IndexValue(end), shaped.DimValue(b, s.Base(), dim)))
		}
	}
	return all
}

// conjunction is first and second, where first may be nil.
func conjunction(b *payload.Builder, first, second *payload.Value) *payload.Value {
	if first == nil {
		return second
	}
	return b.Value("arith.andi", first, second)
}

func (s splitter) cast(b *payload.Builder, buffer *payload.Value) *payload.Value {
	if t := buffer.Type().WithMemorySpace(s.common.MemorySpace()); t != buffer.Type() {
		buffer = arith.Convert(b, "memref.memory_space_cast", buffer, t)
	}
	return memref.Cast(b, buffer, s.common)
}

func (s splitter) scratchAsVector(b *payload.Builder) *payload.Value {
	return arith.Convert(b, vector.TypeCastName, s.scratch, payload.MemRefOf(nil, s.VectorType()))
}

func (s splitter) warnIfUnguarded(context *payload.Context) {
	for dim := range s.Indices() {
		if s.followsMLIR && s.strategy == ByCopy && bounds.MayStartPastEnd(s.Transfer, dim) {
			context.Report(payload.Warningf(s.Loc(),
				"%s: once it is split, index %d must not be past the end of the memref", s.Name(), dim).
				Helpf("split_transfer_strategy = %q allows any index, and so does the main command", ByTransfer))
			return
		}
	}
}

// overlap views the part of the vector that lies inside the base: there, and in the scratch buffer.
func (s splitter) overlap(b *payload.Builder) (inBase, inScratch *payload.Value) {
	room := payload.MapOf(3, 0, affine.D(0).Sub(affine.D(1)), affine.D(2))
	sizes := make([]payload.Mixed, s.common.Rank())
	starts := payload.MixedValues(s.Indices())
	for dim, start := range s.Indices() {
		extent := shaped.DimValue(b, s.Base(), dim)
		if !s.followsMLIR && bounds.MayStartPastEnd(s.Transfer, dim) {
			start = b.IndexValue(affine.Min(b, start.Mixed(), extent.Mixed()))
			starts[dim] = start.Mixed()
		}
		operands := []*payload.Value{extent, start, b.Index(s.VectorType().Dim(dim))}
		sizes[dim] = affine.Applied{Map: room, Operands: operands}.Create(b, affine.MinName).Mixed()
	}
	inBase = memref.SubView(b, s.Base(), shaped.UnitSlice(starts, sizes))
	return inBase, memref.SubView(b, s.scratch, shaped.Whole(sizes))
}

func (s splitter) fillScratch(b *payload.Builder) {
	if s.strategy == ByTransfer {
		memref.Store(b, b.Clone(s.Op, nil).Result(0), s.scratchAsVector(b))
		return
	}
	linalg.Fill(b, s.Padding(), s.scratch)
	inBase, inScratch := s.overlap(b)
	memref.Copy(b, inBase, inScratch)
}

func (s splitter) drainScratch(b *payload.Builder) []*payload.Value {
	if s.strategy == ByTransfer {
		s.Window().Write(b, memref.Load(b, s.scratchAsVector(b)))
	} else {
		inBase, inScratch := s.overlap(b)
		memref.Copy(b, inScratch, inBase)
	}
	return nil
}
