package memref

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// Load builds a memref.load.
func Load(b *payload.Builder, buffer *payload.Value, indices ...*payload.Value) *payload.Value {
	return b.Value("memref.load", append([]*payload.Value{buffer}, indices...)...)
}

// Store builds a memref.store.
func Store(b *payload.Builder, value, buffer *payload.Value, indices ...*payload.Value) *payload.Op {
	return b.Create("memref.store", payload.Spec{Args: append([]*payload.Value{value, buffer}, indices...)})
}

// Copy builds a memref.copy.
func Copy(b *payload.Builder, source, target *payload.Value) *payload.Op {
	return b.Create("memref.copy", payload.Spec{Args: []*payload.Value{source, target}})
}

var accessAttrs = []payload.AttrSlot{
	{Name: "nontemporal", Kind: payload.Boolean, Optional: true, Default: payload.IntAttr{Type: payload.I1}},
	{Name: "alignment", Kind: alignment, Optional: true},
}

func verifyAccess(op *payload.Op) error { return shaped.VerifyIndices(op, "memref", "indices") }

var loadDef = payload.OpDef{
	Name: "memref.load",
	Doc:  "Reads one element of a memref.",
	Operands: []payload.Slot{
		{Name: "memref", Type: payload.RankedMemRef, Access: payload.Reads},
		{Name: "indices", Type: payload.IndexOnly, Arity: payload.Variadic},
	},
	Results:     []payload.Slot{{Name: "result", SameAs: "memref", Derive: (*payload.Type).Elem}},
	Attrs:       accessAttrs,
	Format:      "$memref `[` $indices `]` attr-dict `:` type($memref)",
	Effects:     payload.SlotEffects,
	Verify:      verifyAccess,
	FoldInPlace: FoldCasts,
}

var storeDef = payload.OpDef{
	Name: "memref.store",
	Doc:  "Writes one element of a memref.",
	Operands: []payload.Slot{
		{Name: "value", SameAs: "memref", Derive: (*payload.Type).Elem},
		{Name: "memref", Type: payload.RankedMemRef, Access: payload.Writes},
		{Name: "indices", Type: payload.IndexOnly, Arity: payload.Variadic},
	},
	Attrs:   accessAttrs,
	Format:  "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)",
	Effects: payload.SlotEffects,
	Verify:  verifyAccess,
	FoldInPlace: func(rw *payload.Rewriter, op *payload.Op) bool {
		return !op.Operand(0).Type().IsMemRef() && FoldCasts(rw, op)
	},
}

var copyDef = payload.OpDef{
	Name: "memref.copy",
	Doc:  "Copies the elements of one memref to another of the same shape.",
	Operands: []payload.Slot{
		{Name: "source", Type: payload.AnyMemRef, Access: payload.Reads},
		{Name: "target", Type: payload.AnyMemRef, Access: payload.Writes},
	},
	Format:  "$source `,` $target attr-dict `:` type($source) `to` type($target)",
	Effects: payload.SlotEffects,
	Verify: func(op *payload.Op) error {
		from := op.Operand(0).Type()
		to := op.Operand(1).Type()
		if from.Elem() != to.Elem() || !payload.CompatibleShapes(from, to) {
			return op.Errorf("%v and %v differ in shape or element type", from, to)
		}
		return nil
	},
	FoldInPlace: func(rw *payload.Rewriter, op *payload.Op) bool { return shaped.ReplaceOperands(rw, op, Uncast) },
}

var prefetchDef = payload.OpDef{
	Name: "memref.prefetch",
	Doc:  "Hints that an element will soon be read or written.",
	Operands: []payload.Slot{
		{Name: "memref", Type: payload.RankedMemRef, Access: payload.Writes},
		{Name: "indices", Type: payload.IndexOnly, Arity: payload.Variadic},
	},
	Attrs: []payload.AttrSlot{
		{Name: "isWrite", Kind: payload.Boolean},
		{Name: "localityHint", Kind: &payload.AttrKind{Name: "an i32 from 0 to 3", Type: payload.I32, Match: func(attr payload.Attr) bool {
			return uint64(attr.(payload.IntAttr).Value) <= 3
		}}},
		{Name: "isDataCache", Kind: payload.Boolean},
	},
	Effects:     payload.SlotEffects,
	Impls:       []any{&trait.Hint{}, &prefetchSyntax},
	Verify:      verifyAccess,
	FoldInPlace: FoldCasts,
}

func isNumber(t *payload.Type) bool {
	return t.IsFloat() || t.IsInt() && t.Signedness() == payload.Signless
}

var (
	number       = &payload.Constraint{Name: "a signless integer or a float", Match: isNumber}
	numberBuffer = &payload.Constraint{Name: "a ranked memref of signless integers or floats", Match: func(t *payload.Type) bool {
		return t.IsMemRef() && t.IsRanked() && isNumber(t.Elem())
	}}
	atomicKind = &payload.AttrKind{Name: "a kind of atomic update", Type: payload.I64, Cases: arith.AtomicKinds[:]}
)

var atomicRMWDef = payload.OpDef{
	Name: "memref.atomic_rmw",
	Doc:  "Combines a value with one element of a memref, atomically, and gives the element's old value.",
	Operands: []payload.Slot{
		{Name: "value", Type: number, SameAs: "memref", Derive: (*payload.Type).Elem},
		{Name: "memref", Type: numberBuffer, Access: payload.Reads | payload.Writes},
		{Name: "indices", Type: payload.IndexOnly, Arity: payload.Variadic},
	},
	Results: []payload.Slot{{Name: "result", Type: number, SameAs: "value"}},
	Attrs:   []payload.AttrSlot{{Name: "kind", Kind: atomicKind}},
	Format:  "$kind $value `,` $memref `[` $indices `]` attr-dict `:` `(` type($value) `,` type($memref) `)` `->` type($result)",
	Effects: payload.SlotEffects,
	Verify: func(op *payload.Op) error {
		kind := op.Text("kind")
		t := op.Operand(0).Type()
		if kind != "assign" && strings.HasSuffix(kind, "f") != t.IsFloat() {
			return op.Errorf("'%s' does not apply to %v", kind, t)
		}
		return verifyAccess(op)
	},
	FoldInPlace: FoldCasts,
}

var genericAtomicRMWDef = payload.OpDef{
	Name: "memref.generic_atomic_rmw",
	Doc:  "Replaces one element of a memref, atomically, with what its region computes from it.",
	Operands: []payload.Slot{
		{Name: "memref", Type: numberBuffer, Access: payload.Reads | payload.Writes},
		{Name: "indices", Type: payload.IndexOnly, Arity: payload.Variadic},
	},
	Results: []payload.Slot{{Name: "result", Type: number, SameAs: "memref", Derive: (*payload.Type).Elem}},
	Regions: []payload.RegionSlot{{Name: "atomic_body", Terminator: "memref.atomic_yield"}},
	Effects: payload.SlotEffects,
	Impls:   []any{&genericAtomicSyntax},
	Verify: func(op *payload.Op) error {
		if args := payload.TypesOf(op.Body().Args()); !slices.Equal(args, op.ResultTypes()) {
			return op.Errorf("its region takes %v, and must take one %v", args, op.Result(0).Type())
		}
		for inner := range op.Body().Ops() {
			if inner.Access() != 0 {
				return inner.Errorf("it has side effects, which the region of a %s may not", op.Name())
			}
		}
		return verifyAccess(op)
	},
}

var atomicYieldDef = payload.OpDef{
	Name:     "memref.atomic_yield",
	Doc:      "Gives the new element of a memref.generic_atomic_rmw.",
	Operands: []payload.Slot{{Name: "result"}},
	Format:   "$result attr-dict `:` type($result)",
	Traits:   payload.Terminator,
	Effects:  payload.Pure,
	Parents:  []string{"memref.generic_atomic_rmw"},
	Verify: func(op *payload.Op) error {
		t := op.Operand(0).Type()
		want := op.Parent().Result(0).Type()
		if t != want {
			return op.Errorf("it yields %v, but the element is %v", t, want)
		}
		return nil
	},
}

var dmaStartDef = payload.OpDef{
	Name:     "memref.dma_start",
	Doc:      "Starts copying elements between two memrefs in the background.",
	Operands: []payload.Slot{{Name: "operands", Arity: payload.Variadic}},
	Impls:    []any{&dmaStartSyntax},
	Verify: func(op *payload.Op) error {
		_, err := splitDMA(op)
		return err
	},
	FoldInPlace: FoldCasts,
}

// dmaOperands is the parts of a memref.dma_start. Each of the first three is a memref, then its indices.
type dmaOperands struct {
	source, target, tag []*payload.Value
	count               *payload.Value
	stride              []*payload.Value
}

func splitDMA(op *payload.Op) (dma dmaOperands, err error) {
	rest := op.Operands()
	take := func(what string, extra int) (taken []*payload.Value) {
		switch {
		case err != nil:
		case len(rest) == 0 || !payload.RankedMemRef.Allows(rest[0].Type()):
			err = op.Errorf("its %s must be a ranked memref", what)
		case len(rest) < 1+rest[0].Type().Rank()+extra:
			err = op.Errorf("it has too few operands after its %s, %v", what, rest[0].Type())
		default:
			end := 1 + rest[0].Type().Rank() + extra
			taken = rest[:end]
			rest = rest[end:]
		}
		return taken
	}
	source := take("source", 0)
	target := take("destination", 1)
	tag := take("tag", 0)
	if err != nil {
		return dma, err
	}
	if len(rest) != 0 && len(rest) != 2 {
		return dma, op.Errorf("after its tag come a stride and a count per stride, or nothing; not %d operands", len(rest))
	}
	for _, v := range slices.Concat(source[1:], target[1:], tag[1:], rest) {
		if !v.Type().IsIndex() {
			return dma, op.Errorf("its indices, counts and stride must be of type index, not %v", v.Type())
		}
	}
	return dmaOperands{source, target[:len(target)-1], tag, target[len(target)-1], rest}, nil
}

var dmaWaitDef = payload.OpDef{
	Name: "memref.dma_wait",
	Doc:  "Waits for the memref.dma_start that has the same tag.",
	Operands: []payload.Slot{
		{Name: "tagMemRef", Type: payload.RankedMemRef},
		{Name: "tagIndices", Type: payload.IndexOnly, Arity: payload.Variadic},
		{Name: "numElements", Type: payload.IndexOnly},
	},
	Format:      "$tagMemRef `[` $tagIndices `]` `,` $numElements attr-dict `:` type($tagMemRef)",
	Verify:      func(op *payload.Op) error { return shaped.VerifyIndices(op, "tagMemRef", "tagIndices") },
	FoldInPlace: FoldCasts,
}
