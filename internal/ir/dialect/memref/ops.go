// Package memref is the dialect of operations on buffers.
package memref

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// Ops returns the dialect's definitions.
func Ops() []*payload.OpDef {
	return []*payload.OpDef{
		&allocDef, &allocaDef, &allocaScopeDef, &allocaScopeReturnDef, &assumeAlignmentDef, &atomicRMWDef, &atomicYieldDef,
		&castDef, &collapseShapeDef, &copyDef, &deallocDef, &dimDef, &distinctObjectsDef, &dmaStartDef, &dmaWaitDef,
		&expandShapeDef, &extractAlignedPointerDef, &extractStridedMetadataDef, &genericAtomicRMWDef, &getGlobalDef,
		&globalDef, &loadDef, &memorySpaceCastDef, &prefetchDef, &rankDef, &reallocDef, &reinterpretCastDef, &reshapeDef,
		&storeDef, &subViewDef, &transposeDef, &viewDef,
	}
}

var (
	strided   = &payload.Constraint{Name: "a strided memref", Match: IsStrided}
	alignment = &payload.AttrKind{Name: "an i64 that is a power of two", Type: payload.I64, Match: isPowerOfTwo}
)

func isPowerOfTwo(attr payload.Attr) bool {
	n := attr.(payload.IntAttr).Value
	return n > 0 && n&(n-1) == 0
}

var dimDef = payload.OpDef{
	Name: "memref.dim",
	Doc:  "Gives the size of one dimension of a memref.",
	Operands: []payload.Slot{
		{Name: "source", Type: &payload.Constraint{Name: "a memref whose rank is not 0", Match: func(t *payload.Type) bool {
			return t.IsMemRef() && (!t.IsRanked() || t.Rank() > 0)
		}}},
		{Name: "index", Type: payload.IndexOnly},
	},
	Results:      []payload.Slot{{Name: "result", Type: payload.IndexOnly, Hint: "dim"}},
	Format:       "attr-dict $source `,` $index `:` type($source)",
	Effects:      payload.Pure,
	Impls:        []any{&trait.GivesDim{}},
	Speculatable: shaped.IsDimInRange,
	FoldInPlace: func(rw *payload.Rewriter, op *payload.Op) bool {
		dim, ok := shaped.DimIndex(op)
		return ok && op.Operand(0).Type().Dim(dim) == payload.Dynamic && FoldCasts(rw, op)
	},
	Fold: func(op *payload.Op, _ []payload.Attr) []payload.Folded {
		return shaped.FoldDim(op, func(source *payload.Value, dim int) *payload.Value {
			switch def := source.Op(); {
			case def.Is("memref.alloc", "memref.alloca"):
				return shaped.SizeOperand(source, dim, 0)
			case def.Is("memref.view"):
				return shaped.SizeOperand(source, dim, 2)
			case def.Is(SubViewName):
				return def.Group("sizes")[shaped.NumDynamic(source.Type().Shape()[:dim])]
			}
			return nil
		})
	},
}

var rankDef = payload.OpDef{
	Name:     "memref.rank",
	Doc:      "Gives the number of dimensions of a memref.",
	Operands: []payload.Slot{{Name: "memref", Type: payload.AnyMemRef}},
	Results:  []payload.Slot{{Name: "result", Type: payload.IndexOnly}},
	Format:   "$memref attr-dict `:` type($memref)",
	Effects:  payload.Pure,
	Fold:     shaped.FoldRank,
}

var assumeAlignmentDef = payload.OpDef{
	Name:     "memref.assume_alignment",
	Doc:      "Promises that a memref starts at a multiple of a number of bytes.",
	Operands: []payload.Slot{{Name: "memref", Type: payload.RankedMemRef}},
	Results:  []payload.Slot{{Name: "result", Type: payload.RankedMemRef, SameAs: "memref", Hint: "assume_align"}},
	Attrs: []payload.AttrSlot{
		{Name: "alignment", Kind: &payload.AttrKind{Name: "an i32 that is a power of two", Type: payload.I32, Match: isPowerOfTwo}},
	},
	Format:  "$memref `,` $alignment attr-dict `:` type($memref)",
	Effects: payload.Pure,
	Impls:   []any{&trait.View{}, &trait.ShapeOfFirstOperand},
	Fold: func(op *payload.Op, _ []payload.Attr) []payload.Folded {
		if earlier := op.Operand(0).DefinedBy(op.Name()); earlier != nil && earlier.Int("alignment") == op.Int("alignment") {
			return op.Operand(0).Folded()
		}
		return nil
	},
}

var distinctObjectsDef = payload.OpDef{
	Name:     "memref.distinct_objects",
	Doc:      "Gives its operands back, with the promise that they do not overlap.",
	Operands: []payload.Slot{{Name: "operands", Type: payload.RankedMemRef, Arity: payload.Variadic}},
	Results:  []payload.Slot{{Name: "results", Type: payload.RankedMemRef, Arity: payload.Variadic}},
	Effects:  payload.Pure,
	Impls:    []any{&trait.View{}, &distinctObjectsSyntax},
	Verify: func(op *payload.Op) error {
		if op.NumOperands() == 0 {
			return op.Errorf("it needs at least one operand")
		}
		return verifyResultTypes(op, payload.TypesOf(op.Operands()))
	},
}

var extractAlignedPointerDef = payload.OpDef{
	Name:     "memref.extract_aligned_pointer_as_index",
	Doc:      "Gives the address of a memref's underlying buffer.",
	Operands: []payload.Slot{{Name: "source", Type: payload.AnyMemRef}},
	Results:  []payload.Slot{{Name: "aligned_pointer", Type: payload.IndexOnly, Hint: "intptr"}},
	Format:   "$source `:` type($source) `->` type(results) attr-dict",
	Effects:  payload.Pure,
}
