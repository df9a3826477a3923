package payload

// OpDef declares a kind of op. Parsing, printing, verification and the reference page come from it.
// Write definitions as package-level literals: the linker lays them out, so they cost no start-up.
type OpDef struct {
	Name string
	// Doc says what the op does, for the reference. Its first sentence is the summary.
	Doc string

	Operands []Slot
	Results  []Slot
	Attrs    []AttrSlot
	Regions  []RegionSlot
	// Successors names the blocks that a terminator branches to.
	Successors []Slot

	// Format is the custom syntax, in the language that package grammar describes.
	Format string

	Traits  Traits
	Effects Effects
	// Parents lists the ops that may hold this one; empty means any.
	Parents []string
	// Impls holds pointers to capabilities, such as *Tiling, which Impl finds by type.
	Impls []any

	// Complete fills in what a caller of Builder.Create may leave out, such as a body that follows from the name.
	Complete func(b *Builder, def *OpDef, spec Spec) Spec
	// Verify runs once the declared counts and constraints hold, for this op and those nested in it.
	// It changes nothing, and may run for several ops at once.
	Verify func(op *Op) error
	// VerifySymbols checks the op's references, once the whole tree has passed Verify.
	VerifySymbols func(op *Op, symbols *Symbols) error
	// Fold returns what each result equals, or nil. consts has each operand's constant, or nil.
	// It changes nothing, creates nothing, and does not keep the slice.
	Fold func(op *Op, consts []Attr) []Folded
	// FoldInPlace simplifies the op's own operands and attributes, and reports whether it did.
	FoldInPlace func(rw *Rewriter, op *Op) bool
	// Materialize makes the constant for a folded result, where arith.constant is not the one.
	Materialize func(b *Builder, value Attr, t *Type) *Value
	// Speculatable, if set, decides whether this op is safe to run where it would not have run.
	Speculatable func(op *Op) bool
}

// Arity says how many values fill a slot.
type Arity uint8

// Exactly one, at most one, or any number.
const (
	One Arity = iota
	Optional
	Variadic
)

// Slot declares a named group of operands or results.
type Slot struct {
	Name  string
	Type  *Constraint // Nil allows any type.
	Arity Arity
	// SameAs names the operand, result or typed attribute whose type this slot has, after
	// Derive if that is set. The verifier checks it; the parser and the builder infer from it.
	SameAs string
	// Derive returns nil for a type that it cannot derive from.
	Derive func(*Type) *Type
	// Access is what the op does to the memory of the slot's values, where they are memrefs.
	Access Access
	// Hint is the name that a result prints with, in place of a number.
	Hint string
}

// AttrSlot declares an attribute.
type AttrSlot struct {
	Name string
	Kind *AttrKind // Nil allows any attribute.
	// Optional allows the attribute to be absent. One of kind Unit always may be.
	Optional bool
	// Default is what Op.Attr returns in its absence. Unless Optional, it is stored at creation.
	Default Attr
}

// RegionSlot declares a region.
type RegionSlot struct {
	Name  string
	Arity Arity // One, or Variadic for the last slot.
	// Blocks says how many blocks the region has: One, Optional or Variadic.
	Blocks Arity
	// Terminator is the op that must end each block. The parser adds it where it is left out.
	Terminator string
}

// Traits are facts about an op that generic code relies on.
type Traits uint32

// The traits.
const (
	// Terminator ends a block.
	Terminator Traits = 1 << iota
	// NoTerminator has regions whose blocks need no terminator.
	NoTerminator
	// Isolated has regions that use no value from outside.
	Isolated
	// GraphRegions has regions in which a use may come before its definition.
	GraphRegions
	// SymbolTable holds symbols, with distinct names.
	SymbolTable
	// Symbol is named by its sym_name attribute.
	Symbol
	// ConstantLike has one result, equal to the first attribute that it declares.
	ConstantLike
	// Commutative gives the same result with its two operands swapped.
	Commutative
	// Elementwise applies to scalars, and lane by lane to vectors and tensors of one shape.
	Elementwise
	// AllocationScope frees what memref.alloca made in its regions.
	AllocationScope
	// EqualGroups has varying operand slots of equal size, so that no sizes are stored.
	EqualGroups
	// Unregistered stands for an op that no dialect defines.
	Unregistered
)

func numVarying(slots []Slot) int {
	n := 0
	for i := range slots {
		if slots[i].Arity != One {
			n++
		}
	}
	return n
}

// HasSegments reports whether ops store the size of each operand group, as operandSegmentSizes.
func (d *OpDef) HasSegments() bool { return numVarying(d.Operands) > 1 && d.Traits&EqualGroups == 0 }

// AttrSlot returns the declaration of an attribute, or nil.
func (d *OpDef) AttrSlot(name string) *AttrSlot {
	for i := range d.Attrs {
		if d.Attrs[i].Name == name {
			return &d.Attrs[i]
		}
	}
	return nil
}

func findSlot(slots []Slot, name string) int {
	for i := range slots {
		if slots[i].Name == name {
			return i
		}
	}
	return -1
}

func (d *OpDef) mustFind(slots []Slot, name string) int {
	slot := findSlot(slots, name)
	if slot < 0 {
		panic(d.Name + " has no slot named " + name)
	}
	return slot
}

// Impl returns the capability of type T that a definition has, or nil.
func Impl[T any](def *OpDef) *T {
	for _, impl := range def.Impls {
		if found, ok := impl.(*T); ok {
			return found
		}
	}
	return nil
}

// Folded is what a result folds to: an existing value, or a constant.
type Folded struct {
	Value *Value
	Attr  Attr
}

// Folded is the outcome of a Fold hook whose only result equals v.
func (v *Value) Folded() []Folded { return []Folded{{Value: v}} }

// FoldedTo is the outcome of a Fold hook whose only result is a constant; nil if attr is.
func FoldedTo(attr Attr) []Folded {
	if attr == nil {
		return nil
	}
	return []Folded{{Attr: attr}}
}
