package payload

import (
	"math"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/support/audit"
)

// Op is an operation. Every kind of op has this one type; its OpDef says what it means.
// Is, Parent and the As function accept nil.
type Op struct {
	// What a walk reads comes first, in one cache line.
	def    *OpDef
	next   *Op
	rare   *rareFields
	order  int32 // Increases along the block, while block.ordered holds.
	erased bool
	// hasGroupEnds says that groupEnds is in use.
	hasGroupEnds bool

	block     *Block
	operands  []Use
	results   []Value
	attrs     []NamedAttr // Sorted by name, and shared between clones, so never written in place.
	groupEnds [8]uint8    // Where each operand group ends, if several can vary.

	inlineResult   [1]Value
	inlineOperands [2]Use

	prev *Op
	loc  Loc
	step *Op
}

type rareFields struct {
	regions      []*Region
	inlineRegion [1]*Region
	segments     []int32 // The size of each operand group, if several can vary and Op.groupEnds is too small.
	successors   []*Block
	properties   Attr
}

// addRegion is for an op that is being made.
func (op *Op) addRegion(region *Region) {
	rare := op.rareFields()
	if rare.regions == nil {
		rare.regions = rare.inlineRegion[:0]
	}
	rare.regions = append(rare.regions, region)
	region.parent = op
}

func (op *Op) rareFields() *rareFields {
	if op.rare == nil {
		op.rare = &rareFields{}
	}
	return op.rare
}

// View is a typed wrapper around an op of one kind.
type View interface {
	~struct{ *Op }
	OpName() string
}

// As is the checked cast from an op, which may be nil, to a view.
func As[V View](op *Op) (V, bool) {
	var view V
	if !op.Is(view.OpName()) {
		return view, false
	}
	return V{op}, true
}

// Def is the op's definition.
func (op *Op) Def() *OpDef { return op.def }

// Name is the op's full name, such as "arith.addf".
func (op *Op) Name() string { return op.def.Name }

// Dialect is the part of the name before the first dot.
func (op *Op) Dialect() string { return dialectOf(op.def.Name) }

// Is reports whether the op has one of the names.
func (op *Op) Is(names ...string) bool { return op != nil && slices.Contains(names, op.def.Name) }

// Has reports whether the op's definition has all the traits.
func (op *Op) Has(traits Traits) bool { return op.def.Traits&traits == traits }

// Loc is where the op, or the one that it was made from, was written.
func (op *Op) Loc() Loc { return op.loc }

// Step is the transform op that created the op, or nil.
func (op *Op) Step() *Op { return op.step }

// IsErased reports whether the op was erased. Its memory is never reused for another op.
func (op *Op) IsErased() bool { return op.erased }

// NumOperands is the number of operands.
func (op *Op) NumOperands() int { return len(op.operands) }

// Operand returns an operand by position.
func (op *Op) Operand(i int) *Value { return op.operands[i].value }

// Use returns the use that is operand i.
func (op *Op) Use(i int) *Use { return &op.operands[i] }

// Operands returns all operands in a new slice.
func (op *Op) Operands() []*Value { return op.operandRange(0, len(op.operands)) }

func (op *Op) operandRange(start, end int) []*Value {
	values := make([]*Value, end-start)
	for i := range values {
		values[i] = op.operands[start+i].value
	}
	return values
}

// GroupRange returns the positions of the operands that fill a slot of the definition.
func (op *Op) GroupRange(slot int) (start, end int) {
	if op.hasGroupEnds {
		if slot > 0 {
			start = int(op.groupEnds[slot-1])
		}
		return start, int(op.groupEnds[slot])
	}
	if op.rare != nil && op.rare.segments != nil {
		for _, size := range op.rare.segments[:slot] {
			start += int(size)
		}
		return start, start + int(op.rare.segments[slot])
	}
	return slotRange(op.def.Operands, slot, len(op.operands))
}

// slotRange divides count values among slots. Those that can vary get equal shares,
// except that an optional slot that stands beside a variadic one gets at most one.
func slotRange(slots []Slot, slot, count int) (start, end int) {
	varying := numVarying(slots)
	if varying == 0 {
		return min(slot, count), min(slot+1, count)
	}
	spare := max(count-(len(slots)-varying), 0)
	for i := 0; i <= slot; i++ {
		size := 1
		if slots[i].Arity != One {
			size = spare / varying
			if slots[i].Arity == Optional && varying > 1 {
				size = min(spare, 1)
			}
			spare -= size
			varying--
		}
		start = end
		end += size
	}
	return min(start, count), min(end, count)
}

// Group returns, in a new slice, the operands that fill the named slot.
func (op *Op) Group(name string) []*Value {
	return op.operandRange(op.GroupRange(op.def.mustFind(op.def.Operands, name)))
}

// Named returns the operand in the named slot, or nil if the slot is empty.
func (op *Op) Named(name string) *Value {
	if start, end := op.GroupRange(op.def.mustFind(op.def.Operands, name)); start < end {
		return op.Operand(start)
	}
	return nil
}

// Groups returns the operands slot by slot, as a Spec takes them.
func (op *Op) Groups() [][]*Value {
	all := op.Operands()
	groups := make([][]*Value, len(op.def.Operands))
	for i := range groups {
		start, end := op.GroupRange(i)
		groups[i] = all[start:end:end]
	}
	return groups
}

// NumResults is the number of results.
func (op *Op) NumResults() int { return len(op.results) }

// Result returns a result by position.
func (op *Op) Result(i int) *Value { return &op.results[i] }

// Results returns all results in a new slice.
func (op *Op) Results() []*Value {
	values := make([]*Value, len(op.results))
	for i := range values {
		values[i] = &op.results[i]
	}
	return values
}

// ResultRange returns the positions of the results that fill a slot of the definition.
func (op *Op) ResultRange(slot int) (start, end int) {
	return slotRange(op.def.Results, slot, len(op.results))
}

// ResultTypes returns the type of each result.
func (op *Op) ResultTypes() []*Type {
	list := make([]*Type, len(op.results))
	for i := range list {
		list[i] = op.results[i].typ
	}
	return list
}

// IsUsed reports whether any result has a use.
func (op *Op) IsUsed() bool {
	for i := range op.results {
		if op.results[i].firstUse != nil {
			return true
		}
	}
	return false
}

// Attrs is the stored attributes, sorted by name. The slice must not be written to.
func (op *Op) Attrs() []NamedAttr { return op.attrs }

// ExtraAttrs returns the attributes that the definition does not declare.
func (op *Op) ExtraAttrs() []NamedAttr {
	var extra []NamedAttr
	for _, attr := range op.attrs {
		if op.def.AttrSlot(attr.Name) == nil {
			extra = append(extra, attr)
		}
	}
	return extra
}

// HasAttr reports whether an attribute is stored under a name.
func (op *Op) HasAttr(name string) bool { return findAttr(op.attrs, name) != nil }

// Attr returns the stored attribute, else the definition's default, else nil.
func (op *Op) Attr(name string) Attr {
	if attr := findAttr(op.attrs, name); attr != nil {
		return attr
	}
	if slot := op.def.AttrSlot(name); slot != nil {
		return slot.Default
	}
	return nil
}

// declaredAttr is Attr for the typed readers, whose zero value would hide a misspelt name.
func (op *Op) declaredAttr(name string) Attr {
	attr := op.Attr(name)
	if attr == nil && audit.Enabled() && !op.mayHaveAttr(name) {
		audit.Failf("%s declares no attribute named %s", op.Name(), name)
	}
	return attr
}

// mayHaveAttr reports whether a name is declared, or needs no declaration: one with a dialect's prefix may stand on any op.
func (op *Op) mayHaveAttr(name string) bool {
	return op.def.AttrSlot(name) != nil || op.Has(Unregistered) || strings.Contains(name, ".")
}

// Int returns an integer attribute, or 0.
func (op *Op) Int(name string) int64 {
	n, _ := op.declaredAttr(name).(IntAttr)
	return n.Value
}

// Ints returns a list of integers, as IntsOf does.
func (op *Op) Ints(name string) []int64 { return IntsOf(op.declaredAttr(name)) }

// Flag reports whether a unit attribute is present, or a boolean one is true.
func (op *Op) Flag(name string) bool {
	attr := op.declaredAttr(name)
	return attr == UnitAttr{} || attr == Bool(true)
}

// Text returns a string attribute, the name in a symbol reference or an enum's keyword; or "".
func (op *Op) Text(name string) string {
	switch attr := op.declaredAttr(name).(type) {
	case StringAttr:
		return string(attr)
	case SymbolRefAttr:
		return attr.Name
	case DialectAttr:
		return attr.Body
	case IntAttr:
		if slot := op.def.AttrSlot(name); slot != nil && slot.Kind != nil {
			return slot.Kind.Keyword(attr)
		}
	}
	return ""
}

// Map returns an affine map attribute, or nil.
func (op *Op) Map(name string) *AffineMap {
	m, _ := op.declaredAttr(name).(*AffineMap)
	return m
}

// Elems returns the elements of an array attribute, or nil.
func (op *Op) Elems(name string) []Attr {
	array, _ := op.declaredAttr(name).(*ArrayAttr)
	return array.Elems()
}

// Properties is the <...> part of an op that has no registered definition, or nil.
func (op *Op) Properties() Attr {
	if op.rare == nil {
		return nil
	}
	return op.rare.properties
}

// Regions is the op's regions. The slice must not be written to.
func (op *Op) Regions() []*Region {
	if op.rare == nil {
		return nil
	}
	return op.rare.regions
}

// Region returns a region by position.
func (op *Op) Region(i int) *Region { return op.rare.regions[i] }

// Body is the first block of the first region, or nil.
func (op *Op) Body() *Block {
	if len(op.Regions()) == 0 {
		return nil
	}
	return op.Region(0).Entry()
}

// Successors is the blocks that a terminator may branch to. The slice must not be written to.
func (op *Op) Successors() []*Block {
	if op.rare == nil {
		return nil
	}
	return op.rare.successors
}

// Block is the block that holds the op, or nil.
func (op *Op) Block() *Block { return op.block }

// Next is the following op in the block, or nil.
func (op *Op) Next() *Op { return op.next }

// Prev is the preceding op in the block, or nil.
func (op *Op) Prev() *Op { return op.prev }

// Parent is the op whose region holds this one, or nil.
func (op *Op) Parent() *Op {
	if op == nil {
		return nil
	}
	return op.block.Parent()
}

// Enclosing is the nearest proper ancestor with one of the names, or nil.
func (op *Op) Enclosing(names ...string) *Op {
	for op = op.Parent(); op != nil && !op.Is(names...); {
		op = op.Parent()
	}
	return op
}

// Contains reports whether inner is the op itself, or is nested in it.
func (op *Op) Contains(inner *Op) bool {
	for inner != nil && inner != op {
		inner = inner.Parent()
	}
	return inner != nil
}

// Before reports whether the op precedes another in their common block, in amortized constant time.
func (op *Op) Before(other *Op) bool {
	if !op.block.ordered {
		op.block.renumber()
	}
	return op.order < other.order
}

// Walk visits the op and all that is nested in it, in post-order.
// The visitor may erase or replace the op that it is given.
func (op *Op) Walk(visit func(*Op)) {
	for _, region := range op.Regions() {
		for _, block := range region.blocks {
			block.Walk(visit)
		}
	}
	visit(op)
}

// WalkDown visits in pre-order, and enters an op's regions if the visitor returns true.
func (op *Op) WalkDown(visit func(*Op) bool) {
	if !visit(op) {
		return
	}
	for _, region := range op.Regions() {
		for _, block := range region.blocks {
			for inner := range block.Ops() {
				inner.WalkDown(visit)
			}
		}
	}
}

// Find returns, in post-order, the op and the nested ops that have one of the names.
func (op *Op) Find(names ...string) []*Op {
	var found []*Op
	op.Walk(func(inner *Op) {
		if inner.Is(names...) {
			found = append(found, inner)
		}
	})
	return found
}

func (op *Op) setOperands(groups [][]*Value) {
	for i := range op.operands {
		op.operands[i].set(nil)
	}
	count := 0
	for _, group := range groups {
		count += len(group)
	}
	op.allocateOperands(count)
	count = 0
	for _, group := range groups {
		for _, v := range group {
			op.operands[count].set(v)
			count++
		}
	}
	if op.def.HasSegments() {
		op.recordGroups(groups)
	}
}

func (op *Op) recordGroups(groups [][]*Value) {
	if len(groups) > len(op.def.Operands) {
		panic(op.def.Name + " takes one group of operands per slot")
	}
	op.hasGroupEnds = len(op.def.Operands) <= len(op.groupEnds) && len(op.operands) <= math.MaxUint8
	if op.hasGroupEnds {
		end := 0
		for i := range op.def.Operands {
			if i < len(groups) {
				end += len(groups[i])
			}
			op.groupEnds[i] = uint8(end)
		}
		return
	}
	segments := make([]int32, len(op.def.Operands))
	for i, group := range groups {
		segments[i] = int32(len(group))
	}
	op.rareFields().segments = segments
}

func (op *Op) allocateOperands(count int) {
	if count <= len(op.inlineOperands) {
		op.operands = op.inlineOperands[:count]
	} else {
		op.operands = make([]Use, count)
	}
	for i := range op.operands {
		op.operands[i].owner = op
		op.operands[i].index = int32(i)
	}
}

func (op *Op) allocateResults(count int) {
	if count <= len(op.inlineResult) {
		op.results = op.inlineResult[:count]
	} else {
		op.results = make([]Value, count)
	}
	for i := range op.results {
		op.results[i].op = op
		op.results[i].index = int32(i)
	}
}
