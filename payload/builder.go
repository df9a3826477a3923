package payload

import (
	"slices"
	"sync"
)

// Spec is all that makes an op, besides its definition.
type Spec struct {
	// Operands has one group per slot of the definition; empty groups at the end may be left out.
	Operands [][]*Value
	// Args is the operands as one list, for an op in which at most one slot can vary.
	Args []*Value
	// Results is the result types. If nil, they are inferred from the slots where that is possible.
	Results []*Type
	// Attrs may be in any order. Entries with a nil value are dropped.
	Attrs []NamedAttr
	// Regions are taken over by the op. Declared regions that are left out are made empty.
	Regions    []*Region
	Successors []*Block
	// Properties is the <...> part of an unregistered op.
	Properties Attr
}

// Spec returns what would make an op like this one, except for its regions.
func (op *Op) Spec() Spec {
	return Spec{
		Operands: op.Groups(), Results: op.ResultTypes(), Attrs: slices.Clone(op.attrs),
		Successors: op.Successors(), Properties: op.Properties(),
	}
}

// Point is a place to insert ops. The zero value is nowhere: new ops stay detached.
type Point struct {
	block *Block
	next  *Op
}

// Before is the place just before op.
func Before(op *Op) Point { return Point{op.block, op} }

// After is the place just after op.
func After(op *Op) Point { return Point{op.block, op.next} }

// AfterValue is the first place at which v is defined.
func AfterValue(v *Value) Point {
	if v.op != nil {
		return After(v.op)
	}
	return AtStart(v.block)
}

// AtStart is the place before a block's first op.
func AtStart(block *Block) Point { return Point{block, block.first} }

// AtEnd is the place after a block's last op.
func AtEnd(block *Block) Point { return Point{block: block} }

// Block is the block that the place is in.
func (p Point) Block() *Block { return p.settled().block }

// Next is the op after the place, or nil at the end of a block.
func (p Point) Next() *Op { return p.settled().next }

// settled skips ops that were erased since the place was taken, and follows one that was moved.
func (p Point) settled() Point {
	for p.next != nil && p.next.erased {
		p.next = p.next.next
	}
	if p.next != nil {
		p.block = p.next.block
	}
	return p
}

// Builder creates ops at an insertion point.
type Builder struct {
	// Loc is given to each new op.
	Loc Loc

	point    Point
	rewriter *Rewriter
}

// Context is the context whose ops the builder creates.
func (b *Builder) Context() *Context { return b.rewriter.context }

// Point is the insertion point.
func (b *Builder) Point() Point { return b.point.settled() }

// SetPoint moves the insertion point.
func (b *Builder) SetPoint(p Point) { b.point = p }

// InsertBefore moves the insertion point before op, and takes op's location for new ops.
func (b *Builder) InsertBefore(op *Op) {
	b.point = Before(op)
	b.Loc = op.loc
}

// InsertAfter moves the insertion point after op, and takes op's location for new ops.
func (b *Builder) InsertAfter(op *Op) {
	b.point = After(op)
	b.Loc = op.loc
}

// At returns another builder, with the same location and listeners, that inserts at p.
func (b *Builder) At(p Point) *Builder { return &Builder{b.Loc, p, b.rewriter} }

// Rewriter is the rewriter that the builder reports to. It has its own insertion point.
func (b *Builder) Rewriter() *Rewriter { return b.rewriter }

// Create makes and inserts an op. It panics if the context has no op of that name.
func (b *Builder) Create(name string, spec Spec) *Op {
	def := b.def(name)
	if def.Complete != nil {
		spec = def.Complete(b, def, spec)
	}
	return b.CreateFrom(def, spec)
}

// CreateFrom makes and inserts an op of a definition, exactly as spec says. It does not verify it.
func (b *Builder) CreateFrom(def *OpDef, spec Spec) *Op {
	op := b.newOp(def, spec)
	b.place(op)
	b.rewriter.notifyInserted(op)
	return op
}

func (b *Builder) def(name string) *OpDef {
	def := b.rewriter.context.Def(name)
	if def == nil {
		panic("no op is named " + name)
	}
	return def
}

func (b *Builder) place(op *Op) {
	b.point = b.point.settled()
	if b.point.block != nil {
		b.point.block.link(op, b.point.next)
	}
}

func (b *Builder) newOp(def *OpDef, spec Spec) *Op {
	op := &Op{def: def, loc: b.Loc, step: b.rewriter.Step}
	switch {
	case spec.Args == nil:
		op.setOperands(spec.Operands)
	case def.HasSegments():
		panic(def.Name + " has several operand slots that can vary, so it needs Spec.Operands")
	default:
		op.setOperands([][]*Value{spec.Args})
	}
	attrs := slices.Clip(spec.Attrs)
	for i := range def.Attrs {
		if slot := &def.Attrs[i]; slot.Default != nil && !slot.Optional && findAttr(attrs, slot.Name) == nil {
			attrs = append(attrs, NamedAttr{slot.Name, slot.Default})
		}
	}
	op.attrs = sortedAttrs(attrs)
	if spec.Results == nil {
		var few [2]*Type
		spec.Results = op.inferResults(few[:0])
	}
	op.allocateResults(len(spec.Results))
	for i, t := range spec.Results {
		op.results[i].typ = t
	}
	for _, region := range spec.Regions {
		if region.parent != nil {
			panic(def.Name + " was given a region of another op; use Rewriter.TakeRegion")
		}
		op.addRegion(region)
	}
	for i := len(spec.Regions); i < len(def.Regions) && def.Regions[i].Arity == One; i++ {
		op.addRegion(&Region{})
	}
	if len(spec.Successors) > 0 || spec.Properties != nil {
		rare := op.rareFields()
		rare.successors = slices.Clone(spec.Successors)
		rare.properties = spec.Properties
	}
	return op
}

// inferResults appends the type of each result slot of arity One, or gives nil if one is unknown.
func (op *Op) inferResults(list []*Type) []*Type {
	for i := range op.def.Results {
		slot := &op.def.Results[i]
		if slot.Arity != One {
			continue
		}
		t := op.impliedType(slot)
		for _, operand := range op.def.Operands {
			if t == nil && operand.SameAs == slot.Name && operand.Derive == nil {
				t = op.slotType(operand.Name)
			}
		}
		if t == nil {
			return nil
		}
		list = append(list, t)
	}
	return list
}

// impliedType is the type that a slot's declaration fixes, or nil.
func (op *Op) impliedType(slot *Slot) *Type {
	if slot.SameAs == "" {
		if slot.Type == nil {
			return nil
		}
		return slot.Type.Only
	}
	t := op.slotType(slot.SameAs)
	if t != nil && slot.Derive != nil {
		return slot.Derive(t)
	}
	return t
}

// slotType is the type of the named operand, result or attribute, or nil.
func (op *Op) slotType(name string) *Type {
	if slot := findSlot(op.def.Operands, name); slot >= 0 {
		if start, end := op.GroupRange(slot); start < end {
			return op.Operand(start).typ
		}
	} else if slot := findSlot(op.def.Results, name); slot >= 0 {
		if start, end := op.ResultRange(slot); start < end {
			return op.results[start].typ
		}
	}
	return TypeOfAttr(op.Attr(name))
}

// Value makes an op without attributes whose one result type follows from its operands.
func (b *Builder) Value(name string, args ...*Value) *Value {
	return b.Create(name, Spec{Args: args}).Result(0)
}

// CreateOrFold returns what the op's only result folds to, creating the op only if it does not.
func (b *Builder) CreateOrFold(name string, spec Spec) *Value {
	op := b.newOp(b.def(name), spec)
	b.place(op)
	if op.def.FoldInPlace != nil {
		op.def.FoldInPlace(NewRewriter(b.rewriter.context), op)
	}
	folded := op.Fold()
	if folded == nil {
		b.rewriter.notifyInserted(op)
		return op.Result(0)
	}
	op.destroy()
	return b.Materialize(op, folded)[0]
}

var spareConsts = sync.Pool{New: func() any { return new([]Attr) }}

// Fold returns what each of the op's results equals, or nil. It changes nothing.
func (op *Op) Fold() []Folded {
	if op.def.Fold == nil {
		return nil
	}
	consts := spareConsts.Get().(*[]Attr)
	for i := range op.operands {
		*consts = append(*consts, op.Operand(i).Constant())
	}
	folded := op.def.Fold(op, *consts)
	clear(*consts)
	*consts = (*consts)[:0]
	spareConsts.Put(consts)
	for i, f := range folded {
		if f.Value != nil && (f.Value.op == op || f.Value.typ != op.results[i].typ) {
			return nil
		}
	}
	return folded
}

// Materialize turns the outcome of op.Fold into values, creating constants as needed.
func (b *Builder) Materialize(op *Op, folded []Folded) []*Value {
	values := make([]*Value, len(folded))
	for i, f := range folded {
		t := op.results[i].typ
		values[i] = f.Value
		if values[i] == nil && op.def.Materialize != nil {
			values[i] = op.def.Materialize(b, f.Attr, t)
		}
		if values[i] != nil {
			continue
		}
		name := "arith.constant"
		if dialect, _ := f.Attr.(DialectAttr); dialect.Name == "ub.poison" {
			name = dialect.Name
		}
		values[i] = b.Create(name, Spec{Attrs: []NamedAttr{{"value", f.Attr}}, Results: []*Type{t}}).Result(0)
	}
	return values
}

// Constant makes an arith.constant.
func (b *Builder) Constant(value Attr) *Value {
	return b.Create("arith.constant", Spec{Attrs: []NamedAttr{{"value", value}}, Results: []*Type{TypeOfAttr(value)}}).Result(0)
}

// Index makes a constant of type index.
func (b *Builder) Index(n int64) *Value { return b.Constant(IntAttr{Type: Index, Value: n}) }

// IndexValue returns m as a value, creating a constant if it is one.
func (b *Builder) IndexValue(m Mixed) *Value {
	if m.Value != nil {
		return m.Value
	}
	return b.Index(m.Const)
}

// IndexValues applies IndexValue to each entry.
func (b *Builder) IndexValues(list []Mixed) []*Value {
	values := make([]*Value, len(list))
	for i, m := range list {
		values[i] = b.IndexValue(m)
	}
	return values
}
