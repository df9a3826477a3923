package affine

import (
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// The names of the other ops that access memory through a map.
const (
	VectorLoadName  = "affine.vector_load"
	VectorStoreName = "affine.vector_store"
	PrefetchName    = "affine.prefetch"
	DMAStartName    = "affine.dma_start"
	DMAWaitName     = "affine.dma_wait"
)

// Subscripts is the map and the indices of an affine load, store or prefetch.
func Subscripts(op *payload.Op) Applied { return Applied{op.Map("map"), op.Group("indices")} }

// Load makes an affine.load.
func Load(b *payload.Builder, memref *payload.Value, at Applied) *payload.Value {
	return b.Create(LoadName, payload.Spec{
		Operands: [][]*payload.Value{{memref}, at.Operands}, Results: []*payload.Type{memref.Type().Elem()},
		Attrs: []payload.NamedAttr{{Name: "map", Value: at.Map}},
	}).Result(0)
}

// Store makes an affine.store.
func Store(b *payload.Builder, value, memref *payload.Value, at Applied) *payload.Op {
	return b.Create(StoreName, payload.Spec{
		Operands: [][]*payload.Value{{value}, {memref}, at.Operands}, Attrs: []payload.NamedAttr{{Name: "map", Value: at.Map}},
	})
}

var (
	indices      = payload.Slot{Name: "indices", Type: payload.IndexOnly, Arity: payload.Variadic}
	readMemRef   = payload.Slot{Name: "memref", Type: payload.RankedMemRef, Access: payload.Reads}
	writeMemRef  = payload.Slot{Name: "memref", Type: payload.RankedMemRef, Access: payload.Writes}
	rankedVector = payload.Constraint{
		Name: "a vector of rank 1 or more", Match: func(t *payload.Type) bool { return t.IsVector() && t.Rank() > 0 },
	}
	locality = payload.AttrKind{Name: "an i32 from 0 to 3", Type: payload.I32, Match: func(attr payload.Attr) bool {
		return uint64(attr.(payload.IntAttr).Value) <= 3
	}}
)

var loadDef = payload.OpDef{
	Name: LoadName, Doc: "Reads the element of a memref at affine subscripts.",
	Operands: []payload.Slot{readMemRef, indices}, Results: []payload.Slot{{Name: "result"}}, Attrs: mapAttr,
	Effects: payload.SlotEffects, Verify: verifyAccess, FoldInPlace: foldMemRefCast,
	Impls: []any{&accessSyntax},
}

var storeDef = payload.OpDef{
	Name: StoreName, Doc: "Writes the element of a memref at affine subscripts.",
	Operands: []payload.Slot{{Name: "value"}, writeMemRef, indices}, Attrs: mapAttr,
	Effects: payload.SlotEffects, Verify: verifyAccess, FoldInPlace: foldMemRefCast,
	Impls: []any{&accessSyntax},
}

var vectorLoadDef = payload.OpDef{
	Name: VectorLoadName, Doc: "Reads a vector from a memref, starting at affine subscripts.",
	Operands: []payload.Slot{readMemRef, indices}, Results: []payload.Slot{{Name: "result", Type: &rankedVector}}, Attrs: mapAttr,
	Effects: payload.SlotEffects, Verify: verifyAccess,
	Impls: []any{&accessSyntax},
}

var vectorStoreDef = payload.OpDef{
	Name: VectorStoreName, Doc: "Writes a vector to a memref, starting at affine subscripts.",
	Operands: []payload.Slot{{Name: "value", Type: &rankedVector}, writeMemRef, indices}, Attrs: mapAttr,
	Effects: payload.SlotEffects, Verify: verifyAccess,
	Impls: []any{&accessSyntax},
}

var prefetchDef = payload.OpDef{
	Name: PrefetchName, Doc: "Hints that the element of a memref at affine subscripts is about to be used.",
	Operands: []payload.Slot{{Name: "memref", Type: payload.RankedMemRef}, indices},
	Attrs: []payload.AttrSlot{
		{Name: "isWrite", Kind: payload.Boolean}, {Name: "localityHint", Kind: &locality},
		{Name: "isDataCache", Kind: payload.Boolean}, {Name: "map", Kind: payload.AnyMap},
	},
	Impls:  []any{&trait.Hint{}, &accessSyntax},
	Verify: verifyAccess, FoldInPlace: foldMemRefCast,
}

// accessedType is the type of what a load gives or a store takes.
func accessedType(op *payload.Op) *payload.Type {
	if op.NumResults() > 0 {
		return op.Result(0).Type()
	}
	return op.Operand(0).Type()
}

func verifyAccess(op *payload.Op) error {
	memref := op.Named("memref").Type()
	accessed := accessedType(op)
	if !op.Is(LoadName, StoreName) {
		accessed = accessed.Elem()
	}
	if accessed != memref.Elem() {
		return op.Errorf("it accesses %v, but the elements of %v are %v", accessed, memref, memref.Elem())
	}
	return verifySubscripts(op, memref, Subscripts(op))
}

func verifySubscripts(op *payload.Op, memref *payload.Type, at Applied) error {
	if at.Map.NumResults() != memref.Rank() {
		return op.Errorf("it has %d subscripts, but %v has rank %d", at.Map.NumResults(), memref, memref.Rank())
	}
	return verifyInputs(op, "subscripts", at)
}

func foldMemRefCast(rw *payload.Rewriter, op *payload.Op) bool {
	cast := op.Named("memref").DefinedBy("memref.cast")
	if cast == nil || !cast.Operand(0).Type().IsRanked() {
		return false
	}
	rw.SetGroup(op, "memref", cast.Operand(0))
	return true
}

var anyOperands = []payload.Slot{{Name: "operands", Arity: payload.Variadic}}

var dmaStartDef = payload.OpDef{
	Name: DMAStartName, Doc: "Starts copying elements between memrefs. A third memref holds the tag to wait on.",
	Operands: anyOperands, Verify: verifyDMA,
	Impls: []any{&dmaSyntax},
}

var dmaWaitDef = payload.OpDef{
	Name: DMAWaitName, Doc: "Waits for the copy that has a tag.",
	Operands: anyOperands, Verify: verifyDMA,
	Impls: []any{&dmaSyntax},
}

// dmaMaps names the maps of a DMA op. Its operands are a memref and indices for each, then counts.
func dmaMaps(name string) []string {
	if name == DMAWaitName {
		return []string{"tag_map"}
	}
	return []string{"src_map", "dst_map", "tag_map"}
}

// Place is an element of a memref.
type Place struct {
	MemRef *payload.Value
	Applied
}

// DMAOperands returns the places that a DMA op names, the tag last, and the counts that follow them.
func DMAOperands(op *payload.Op) (places []Place, counts []*payload.Value) {
	counts = op.Operands()
	for _, name := range dmaMaps(op.Name()) {
		end := 1 + op.Map(name).NumInputs()
		places = append(places, Place{counts[0], Applied{op.Map(name), counts[1:end]}})
		counts = counts[end:]
	}
	return places, counts
}

func verifyDMA(op *payload.Op) error {
	rest := op.Operands()
	maps := dmaMaps(op.Name())
	for _, name := range maps {
		m := op.Map(name)
		if m == nil || len(rest) <= m.NumInputs() || !rest[0].Type().IsMemRef() {
			return op.Errorf("it needs the map '%s', a memref, and an index for each input of the map", name)
		}
		if err := verifyInputs(op, name, Applied{m, rest[1 : 1+m.NumInputs()]}); err != nil {
			return err
		}
		rest = rest[1+m.NumInputs():]
	}
	if len(rest) != 1 && (len(rest) != 3 || len(maps) == 1) {
		return op.Errorf("it has %d operands after its tag, where the number of elements belongs, with or without two for a stride",
			len(rest))
	}
	return nil
}
