package memref

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/internal/support/retype"
	"github.com/tinytile/tinytile/payload"
)

// The names of ops.
const (
	CastName                   = "memref.cast"
	ReinterpretCastName        = "memref.reinterpret_cast"
	ExtractStridedMetadataName = "memref.extract_strided_metadata"
)

// Cast gives a memref another type. It builds nothing if the type is the same.
func Cast(b *payload.Builder, v *payload.Value, t *payload.Type) *payload.Value {
	if v.Type() == t {
		return v
	}
	return b.Create(CastName, payload.Spec{Args: []*payload.Value{v}, Results: []*payload.Type{t}}).Result(0)
}

// Uncast returns the source of v if v is a cast that only forgets, and otherwise v.
func Uncast(v *payload.Value) *payload.Value {
	if op := v.DefinedBy(CastName); op != nil && CastOnlyForgets(op.Operand(0).Type(), v.Type()) {
		return op.Operand(0)
	}
	return v
}

// FoldCasts is a FoldInPlace hook that replaces each operand that is a cast of a ranked memref by that memref.
func FoldCasts(rw *payload.Rewriter, op *payload.Op) bool {
	return shaped.ReplaceOperands(rw, op, func(v *payload.Value) *payload.Value {
		if op := v.DefinedBy(CastName); op != nil && op.Operand(0).Type().IsRanked() {
			return op.Operand(0)
		}
		return v
	})
}

var castDef = payload.OpDef{
	Name:     CastName,
	Doc:      "Changes what a memref's type states of its shape and layout, and nothing else.",
	Operands: []payload.Slot{{Name: "source", Type: payload.AnyMemRef}},
	Results:  []payload.Slot{{Name: "dest", Type: payload.AnyMemRef, Hint: "cast"}},
	Format:   "$source attr-dict `:` type($source) `to` type($dest)",
	Effects:  payload.Pure,
	Impls:    []any{&retype.Trait{}, &trait.KeepsShape{}, &trait.View{}},
	Verify: func(op *payload.Op) error {
		from := op.Operand(0).Type()
		to := op.Result(0).Type()
		if !CanCast(from, to) {
			return op.Errorf("%v cannot be cast to %v: one must be ranked, and the element type, the memory space and the known sizes, "+
				"strides and offset must agree", from, to)
		}
		return nil
	},
	Fold: shaped.FoldToOperand,
	FoldInPlace: func(rw *payload.Rewriter, op *payload.Op) bool {
		earlier := op.Operand(0).DefinedBy(CastName)
		return earlier != nil && CanCast(earlier.Operand(0).Type(), op.Result(0).Type()) && FoldCasts(rw, op)
	},
}

var memorySpaceCastDef = payload.OpDef{
	Name:     "memref.memory_space_cast",
	Doc:      "Addresses the same buffer through another memory space.",
	Operands: []payload.Slot{{Name: "source", Type: payload.AnyMemRef}},
	Results:  []payload.Slot{{Name: "dest", Type: payload.AnyMemRef, Hint: "memspacecast"}},
	Format:   "$source attr-dict `:` type($source) `to` type($dest)",
	Effects:  payload.Pure,
	Impls:    []any{&retype.Trait{}, &trait.View{}},
	Verify: func(op *payload.Op) error {
		from := op.Operand(0).Type()
		to := op.Result(0).Type()
		if from.WithMemorySpace(to.MemorySpace()) != to {
			return op.Errorf("%v and %v may differ only in memory space", from, to)
		}
		return nil
	},
	Fold: shaped.FoldToOperand,
	FoldInPlace: func(rw *payload.Rewriter, op *payload.Op) bool {
		earlier := op.Operand(0).DefinedBy(op.Name())
		if earlier != nil {
			rw.SetOperand(op, 0, earlier.Operand(0))
		}
		return earlier != nil
	},
}

// Layout is where the elements of a strided memref lie in its buffer.
type Layout struct {
	Offset         payload.Mixed
	Sizes, Strides []payload.Mixed
}

// Refined replaces each entry that is a constant, or that t states, by that constant.
func (l Layout) Refined(t *payload.Type) Layout {
	refine := func(list []payload.Mixed, stated []int64) []payload.Mixed {
		list = shaped.Folded(list)
		for i, n := range stated {
			if n != payload.Dynamic {
				list[i] = payload.Static(n)
			}
		}
		return list
	}
	strides, offset, _ := t.Strides()
	return Layout{refine([]payload.Mixed{l.Offset}, []int64{offset})[0], refine(l.Sizes, t.Shape()), refine(l.Strides, strides)}
}

// Entries lists the offset, the sizes and the strides, as memref.extract_strided_metadata does.
func (l Layout) Entries() []payload.Mixed {
	return slices.Concat([]payload.Mixed{l.Offset}, l.Sizes, l.Strides)
}

// Type is the memref type that states the layout's constants, with the elements and memory space of like.
func (l Layout) Type(like *payload.Type) *payload.Type {
	return StridedType(like, shaped.ShapeOf(l.Sizes), shaped.ShapeOf(l.Strides), shaped.ShapeOf([]payload.Mixed{l.Offset})[0])
}

// LayoutOf returns the operands of a memref.reinterpret_cast, or the results of a memref.extract_strided_metadata.
func LayoutOf(op *payload.Op) Layout {
	if op.Is(ReinterpretCastName) {
		slice := shaped.SliceOf(op)
		return Layout{slice.Offsets[0], slice.Sizes, slice.Strides}
	}
	entries := payload.MixedValues(op.Results()[1:])
	rank := op.Operand(0).Type().Rank()
	return Layout{entries[0], entries[1 : 1+rank : 1+rank], entries[1+rank:]}
}

// ReinterpretCast builds a memref.reinterpret_cast.
func ReinterpretCast(b *payload.Builder, source *payload.Value, t *payload.Type, layout Layout) *payload.Value {
	slice := shaped.Slice{Offsets: []payload.Mixed{layout.Offset}, Sizes: layout.Sizes, Strides: layout.Strides}
	return b.Create(ReinterpretCastName, slice.Spec(t, source)).Result(0)
}

var slicingOperands = []payload.Slot{
	{Name: "source", Type: payload.AnyMemRef},
	{Name: "offsets", Type: payload.IndexOnly, Arity: payload.Variadic},
	{Name: "sizes", Type: payload.IndexOnly, Arity: payload.Variadic},
	{Name: "strides", Type: payload.IndexOnly, Arity: payload.Variadic},
}

var reinterpretCastDef = payload.OpDef{
	Name:     ReinterpretCastName,
	Doc:      "Views a memref's underlying buffer through a new offset, sizes and strides.",
	Operands: slicingOperands,
	Results:  []payload.Slot{{Name: "result", Type: strided, Hint: "reinterpret_cast"}},
	Attrs:    shaped.SliceAttrs,
	Format: "$source `to` `offset` `` `:` custom<DynamicIndexList>($offsets, $static_offsets) `` `,` " +
		"`sizes` `` `:` custom<DynamicIndexList>($sizes, $static_sizes) `` `,` " +
		"`strides` `` `:` custom<DynamicIndexList>($strides, $static_strides) attr-dict `:` type($source) `to` type($result)",
	Effects: payload.Pure,
	Impls:   []any{&trait.ResultShapes{Size: shaped.SizeOfSlice, AnalysisOnly: true}, &trait.View{}},
	Verify:  verifyReinterpretCast,
	FoldInPlace: func(rw *payload.Rewriter, op *payload.Op) bool {
		earlier := op.Operand(0).DefinedBy(ReinterpretCastName, CastName, SubViewName)
		if earlier == nil || earlier.Is(SubViewName) && !shaped.AllAre(shaped.SliceOf(earlier).Offsets, 0) {
			return false
		}
		rw.SetOperand(op, 0, earlier.Operand(0))
		return true
	},
	Fold: func(op *payload.Op, consts []payload.Attr) []payload.Folded {
		t := op.Result(0).Type()
		if strides, offset, _ := t.Strides(); !t.IsStatic() || offset != 0 || slices.Contains(strides, payload.Dynamic) {
			return nil
		}
		return shaped.FoldToOperand(op, consts)
	},
}

func verifyReinterpretCast(op *payload.Op) error {
	from := op.Operand(0).Type()
	to := op.Result(0).Type()
	if from.Elem() != to.Elem() || from.MemorySpace() != to.MemorySpace() {
		return op.Errorf("%v and %v differ in element type or memory space", from, to)
	}
	if err := shaped.VerifyLists(op, 1, to.Rank()); err != nil {
		return err
	}
	strides, offset, _ := to.Strides()
	stated := slices.Concat([]int64{offset}, to.Shape(), strides)
	for i, given := range shaped.ShapeOf(LayoutOf(op).Entries()) {
		if stated[i] != payload.Dynamic && stated[i] != given {
			return op.Errorf("its offset, sizes and strides make %v, which does not fit %v", LayoutOf(op).Type(to), to)
		}
	}
	return nil
}

func metadataTypes(t *payload.Type) []*payload.Type {
	return append([]*payload.Type{Reshaped(t, nil)}, shaped.IndexTypes(1+2*t.Rank())...)
}

// ExtractStridedMetadata builds a memref.extract_strided_metadata. The layout has constants where the type states them.
func ExtractStridedMetadata(b *payload.Builder, source *payload.Value) (base *payload.Value, layout Layout) {
	op := b.Create(ExtractStridedMetadataName, payload.Spec{Args: []*payload.Value{source}, Results: metadataTypes(source.Type())})
	return op.Result(0), LayoutOf(op).Refined(source.Type())
}

var extractStridedMetadataDef = payload.OpDef{
	Name:     ExtractStridedMetadataName,
	Doc:      "Takes a strided memref apart into its underlying buffer, offset, sizes and strides.",
	Operands: []payload.Slot{{Name: "source", Type: strided}},
	Results: []payload.Slot{
		{Name: "base_buffer", Type: strided},
		{Name: "offset", Type: payload.IndexOnly},
		{Name: "sizes", Type: payload.IndexOnly, Arity: payload.Variadic},
		{Name: "strides", Type: payload.IndexOnly, Arity: payload.Variadic},
	},
	Format:  "$source `:` type($source) `->` type(results) attr-dict",
	Effects: payload.Pure,
	Impls:   []any{&trait.View{}, &metadataSyntax},
	Verify:  func(op *payload.Op) error { return verifyResultTypes(op, metadataTypes(op.Operand(0).Type())) },
	FoldInPlace: func(rw *payload.Rewriter, op *payload.Op) bool {
		changed := false
		for i, entry := range LayoutOf(op).Refined(op.Operand(0).Type()).Entries() {
			if result := op.Result(i + 1); entry.Value == nil && result.IsUsed() {
				rw.ReplaceUses(result, rw.At(payload.Before(op)).Index(entry.Const))
				changed = true
			}
		}
		return FoldCasts(rw, op) || changed
	},
}
