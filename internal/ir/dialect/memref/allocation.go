package memref

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// AllocSpec makes a memref.alloc or memref.alloca. An alignment of 0 is left unstated.
func AllocSpec(t *payload.Type, dynamicSizes []*payload.Value, alignment int64) payload.Spec {
	spec := payload.Spec{Operands: [][]*payload.Value{dynamicSizes}, Results: []*payload.Type{t}}
	if alignment != 0 {
		spec.Attrs = []payload.NamedAttr{{Name: "alignment", Value: payload.Int(payload.I64, alignment)}}
	}
	return spec
}

// Alloc builds a memref.alloc with no stated alignment.
func Alloc(b *payload.Builder, t *payload.Type, dynamicSizes ...*payload.Value) *payload.Value {
	return b.Create("memref.alloc", AllocSpec(t, dynamicSizes, 0)).Result(0)
}

// Alloca builds a memref.alloca with no stated alignment.
func Alloca(b *payload.Builder, t *payload.Type, dynamicSizes ...*payload.Value) *payload.Value {
	return b.Create("memref.alloca", AllocSpec(t, dynamicSizes, 0)).Result(0)
}

// Dealloc builds a memref.dealloc.
func Dealloc(b *payload.Builder, buffer *payload.Value) *payload.Op {
	return b.Create("memref.dealloc", payload.Spec{Args: []*payload.Value{buffer}})
}

const allocFormat = "`(` $dynamicSizes `)` (`` `[` $symbolOperands^ `]`)? attr-dict `:` type($memref)"

var (
	allocOperands = []payload.Slot{
		{Name: "dynamicSizes", Type: payload.IndexOnly, Arity: payload.Variadic},
		{Name: "symbolOperands", Type: payload.IndexOnly, Arity: payload.Variadic},
	}
	alignmentAttrs = []payload.AttrSlot{{Name: "alignment", Kind: alignment, Optional: true}}
	flat           = &payload.Constraint{Name: "a 1-D memref", Match: func(t *payload.Type) bool { return t.IsMemRef() && t.Rank() == 1 }}
)

var shapeOfAllocation = trait.ResultShapes{AnalysisOnly: true, Size: func(result *payload.Value, dim int) trait.Size {
	return trait.SizeIs(shaped.SizeOperand(result, dim, 0).Mixed())
}}

var allocDef = payload.OpDef{
	Name:     "memref.alloc",
	Doc:      "Allocates a buffer on the heap.",
	Operands: allocOperands,
	Results:  []payload.Slot{{Name: "memref", Type: payload.RankedMemRef, Access: payload.Allocates, Hint: "alloc"}},
	Attrs:    alignmentAttrs,
	Format:   allocFormat,
	Effects:  payload.SlotEffects,
	Impls:    []any{&shapeOfAllocation},
	Verify:   verifyAlloc,
}

var allocaDef = payload.OpDef{
	Name:     "memref.alloca",
	Doc:      "Allocates a buffer on the stack, until the nearest allocation scope ends.",
	Operands: allocOperands,
	Results:  []payload.Slot{{Name: "memref", Type: payload.RankedMemRef, Access: payload.Allocates, Hint: "alloca"}},
	Attrs:    alignmentAttrs,
	Format:   allocFormat,
	Effects:  payload.SlotEffects,
	Impls:    []any{&shapeOfAllocation},
	Verify: func(op *payload.Op) error {
		if AllocationScope(op) == nil {
			return op.Errorf("it must be inside a function, or another op that frees the stack when it ends")
		}
		return verifyAlloc(op)
	},
}

// AllocationScope is the nearest proper ancestor of op that frees stack buffers when it ends, or nil.
func AllocationScope(op *payload.Op) *payload.Op {
	for op = op.Parent(); op != nil && !op.Has(payload.AllocationScope); {
		op = op.Parent()
	}
	return op
}

// LayoutSymbols counts the values that an allocation of type t needs in order to fix its layout.
func LayoutSymbols(t *payload.Type) int {
	switch layout := t.Layout().(type) {
	case *payload.AffineMap:
		return layout.NumSymbols()
	case *payload.StridedLayout:
		return shaped.NumDynamic(append(layout.Strides(), layout.Offset()))
	}
	return 0
}

func verifyAlloc(op *payload.Op) error {
	t := op.Result(0).Type()
	given := len(op.Group("symbolOperands"))
	symbols := LayoutSymbols(t)
	if given != symbols {
		return op.Errorf("the layout of %v has %d symbols, and %d are given", t, symbols, given)
	}
	return shaped.VerifyDynamicSizes(op, "dynamicSizes")
}

var reallocDef = payload.OpDef{
	Name: "memref.realloc",
	Doc:  "Changes the size of a heap buffer, keeping the elements that fit. The source must not be used again.",
	Operands: []payload.Slot{
		{Name: "source", Type: flat, Access: payload.Frees},
		{Name: "dynamicResultSize", Type: payload.IndexOnly, Arity: payload.Optional},
	},
	Results: []payload.Slot{{Name: "result", Type: flat, Access: payload.Allocates}},
	Attrs:   alignmentAttrs,
	Format:  "$source (`(` $dynamicResultSize^ `)`)? attr-dict `:` type($source) `to` type(results)",
	Effects: payload.SlotEffects,
	Verify: func(op *payload.Op) error {
		from := op.Operand(0).Type()
		to := op.Result(0).Type()
		if from.Layout() != nil || Reshaped(from, to.Shape()) != to {
			return op.Errorf("%v and %v must have the identity layout, and differ only in size", from, to)
		}
		return shaped.VerifyDynamicSizes(op, "dynamicResultSize")
	},
}

var deallocDef = payload.OpDef{
	Name:        "memref.dealloc",
	Doc:         "Frees a buffer that memref.alloc made.",
	Operands:    []payload.Slot{{Name: "memref", Type: payload.AnyMemRef, Access: payload.Frees}},
	Format:      "$memref attr-dict `:` type($memref)",
	Effects:     payload.SlotEffects,
	FoldInPlace: FoldCasts,
}

var allocaScopeDef = payload.OpDef{
	Name:    "memref.alloca_scope",
	Doc:     "Runs its region once, and then frees the stack buffers that were allocated in it.",
	Results: []payload.Slot{{Name: "results", Arity: payload.Variadic}},
	Regions: []payload.RegionSlot{{Name: "bodyRegion", Terminator: "memref.alloca_scope.return"}},
	Traits:  payload.AllocationScope,
	Effects: payload.NestedEffects,
	Impls:   []any{&trait.Scope, &allocaScopeSyntax},
	Verify: func(op *payload.Op) error {
		if op.Body().NumArgs() > 0 {
			return op.Errorf("its region takes no arguments")
		}
		return verifyResultTypes(op, payload.TypesOf(op.Body().Last().Operands()))
	},
}

func verifyResultTypes(op *payload.Op, want []*payload.Type) error {
	if !slices.Equal(op.ResultTypes(), want) {
		return op.Errorf("its results are %v, and must be %v", op.ResultTypes(), want)
	}
	return nil
}

var allocaScopeReturnDef = payload.OpDef{
	Name:     "memref.alloca_scope.return",
	Doc:      "Gives the results of a memref.alloca_scope.",
	Operands: []payload.Slot{{Name: "results", Arity: payload.Variadic}},
	Format:   "attr-dict ($results^ `:` type($results))?",
	Traits:   payload.Terminator,
	Effects:  payload.Pure,
	Parents:  []string{"memref.alloca_scope"},
}

var globalDef = payload.OpDef{
	Name: "memref.global",
	Doc:  "Declares or defines a buffer that lives as long as the program.",
	Attrs: []payload.AttrSlot{
		{Name: "sym_name", Kind: payload.SymbolName},
		{Name: "sym_visibility", Kind: payload.AnyString, Optional: true},
		{Name: "type", Kind: payload.AnyType},
		{Name: "initial_value", Optional: true},
		{Name: "constant", Kind: payload.Unit},
		{Name: "alignment", Kind: alignment, Optional: true},
	},
	Traits: payload.Symbol,
	Format: globalFormat,
	Impls:  []any{&globalSyntax},
	Verify: func(op *payload.Op) error {
		t := op.Attr("type").(*payload.Type)
		initial := op.Attr("initial_value")
		if !t.IsMemRef() || !t.IsStatic() {
			return op.Errorf("its type must be a memref of static shape, not %v", t)
		}
		if initial == nil || initial == (payload.UnitAttr{}) {
			return nil
		}
		if given := payload.TypeOfAttr(initial); !given.IsShaped() || given.Elem() != t.Elem() || !slices.Equal(given.Shape(), t.Shape()) {
			return op.Errorf("its initial value must be 'uninitialized', or the elements of a %v", payload.TensorOf(t.Shape(), t.Elem()))
		}
		return nil
	},
}

var getGlobalDef = payload.OpDef{
	Name: "memref.get_global",
	Doc:  "Gives the buffer of a memref.global.",
	Results: []payload.Slot{{Name: "result", Type: &payload.Constraint{Name: "a memref of static shape", Match: func(t *payload.Type) bool {
		return t.IsMemRef() && t.IsStatic()
	}}}},
	Attrs:   []payload.AttrSlot{{Name: "name", Kind: payload.SymbolRef}},
	Format:  "$name `:` type($result) attr-dict",
	Effects: payload.Pure,
	Impls:   []any{&trait.Global{Symbol: "name"}},
	VerifySymbols: func(op *payload.Op, symbols *payload.Symbols) error {
		global := symbols.Resolve(op, op.Attr("name"))
		if !global.Is("memref.global") {
			return op.Errorf("there is no memref.global named %v", op.Attr("name"))
		}
		if t := op.Result(0).Type(); global.Attr("type") != payload.Attr(t) {
			return op.Errorf("%v has type %v, not %v", op.Attr("name"), global.Attr("type"), t).Note(global.Loc(), "it is defined here")
		}
		return nil
	},
}

// IsAllocation reports whether v is the result of an op that allocates it.
func IsAllocation(v *payload.Value) bool {
	return v.Op() != nil && len(v.Op().Def().Results) == 1 && v.Op().Def().Results[0].Access&payload.Allocates != 0
}

// GetGlobal builds a memref.get_global.
func GetGlobal(b *payload.Builder, name string, t *payload.Type) *payload.Value {
	attrs := []payload.NamedAttr{{Name: "name", Value: payload.SymbolRefAttr{Name: name}}}
	return b.Create("memref.get_global", payload.Spec{Attrs: attrs, Results: []*payload.Type{t}}).Result(0)
}
