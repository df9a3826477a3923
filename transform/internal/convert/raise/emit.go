package raise

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
)

// emitter builds the ops that replace a nest, just before it.
type emitter struct {
	*nest
	b       *payload.Builder
	hoisted payload.Mapping
	numbers map[*expr]payload.Mixed
	memrefs map[*buffer]*payload.Value
	// allocated has the temporaries, to be freed.
	allocated []*payload.Value
}

func emit(rw *payload.Rewriter, n *nest, plans []*plan) (raised []*payload.Op) {
	e := emitter{nest: n, b: rw.At(payload.Before(n.root)), hoisted: payload.Mapping{},
		numbers: map[*expr]payload.Mixed{}, memrefs: map[*buffer]*payload.Value{}}
	for _, p := range plans {
		e.b.Loc = p.writes[0].op.Loc()
		raised = append(raised, e.statement(p).Op)
	}
	e.b.Loc = n.root.Loc()
	results := make([]*payload.Value, n.root.NumResults())
	for i, result := range n.root.Results() {
		if store := result.OnlyUse(); store != nil && n.absorbed[store.Owner()] {
			rw.Erase(store.Owner())
		} else if result.IsUsed() {
			results[i] = memref.Load(e.b, e.memref(n.reads[result].buffer))
		}
	}
	for _, temporary := range e.allocated {
		memref.Dealloc(e.b, temporary)
	}
	var used []*payload.Op
	n.root.Walk(func(op *payload.Op) {
		for _, operand := range op.Operands() {
			if source := operand.DefinedBy("arith.constant", "memref.alloca"); source != nil && n.precedes(operand) {
				used = append(used, source)
			}
		}
	})
	rw.Replace(n.root, results...)
	for _, op := range used {
		if !op.IsErased() && op.IsDead() {
			rw.Erase(op)
		}
	}
	return raised
}

func (e *emitter) statement(p *plan) linalg.Structured {
	inputs := p.matched
	outputs := p.outputs()
	if p.named == nil {
		inputs = p.inputs
		if extents := p.extents(slices.Concat(inputs, outputs)...); extents != nil {
			inputs = append(inputs, extents)
		}
	}
	views := slices.Concat(inputs, outputs)
	operands := make([]*payload.Value, len(views))
	for i, v := range views {
		if first := slices.Index(views, v); first < i {
			operands[i] = operands[first]
		} else {
			operands[i] = e.operand(v)
		}
	}
	body := func(b *payload.Builder, args []*payload.Value) (yielded []*payload.Value) {
		scalars := payload.Mapping{}
		for _, read := range p.reads {
			if v := p.views[read]; v != nil {
				scalars[read.value] = args[slices.Index(views, v)]
			}
		}
		for _, write := range p.writes {
			yielded = append(yielded, e.scalar(b, p, write.value, scalars))
		}
		return yielded
	}
	if p.named != nil {
		return p.named(e.b, operands[:len(inputs)], operands[len(inputs)], body)
	}
	return linalg.Nest{
		Inputs: operands[:len(inputs)], Inits: operands[len(inputs):], Maps: p.maps(views...), Loops: p.kinds(),
	}.Build(e.b, body)
}

// scalar computes a value of the nest in the body of an op.
func (e *emitter) scalar(b *payload.Builder, p *plan, v *payload.Value, scalars payload.Mapping) *payload.Value {
	if scalars[v] != nil {
		return scalars[v]
	}
	switch op := v.Op(); {
	case e.isInvariant(v):
		scalars[v] = e.hoist(v)
	case op == nil:
		iv := e.apply(b, p.oriented(e.index(v)), func(counter *expr) payload.Mixed {
			return linalg.Index(b, slices.IndexFunc(p.loops, func(l *loop) bool { return l.counter == counter })).Mixed()
		})
		scalars[v] = arith.Cast(b, b.IndexValue(iv), v.Type(), false)
	default:
		sources := e.sources(v)
		if e.reads[v] != nil {
			sources = op.Operands()
		}
		for _, source := range sources {
			e.scalar(b, p, source, scalars)
		}
		// A body is no affine scope, so these two become arithmetic.
		switch op.Name() {
		case affine.LoadName:
			at := affine.Applied{Map: op.Map("map"), Operands: scalars.GetAll(op.Group("indices"))}
			scalars[v] = memref.Load(b, scalars[op.Named("memref")], at.Expand(b)...)
		case affine.ApplyName:
			scalars[v] = affine.Applied{Map: op.Map("map"), Operands: scalars.GetAll(op.Operands())}.Expand(b)[0]
		default:
			b.Clone(op, scalars)
		}
	}
	return scalars[v]
}

// hoist makes an invariant value available before the nest.
func (e *emitter) hoist(v *payload.Value) *payload.Value {
	if !e.precedes(v) && e.hoisted[v] == nil {
		for _, operand := range v.Op().Operands() {
			e.hoist(operand)
		}
		e.b.Clone(v.Op(), e.hoisted)
	}
	return e.hoisted.Get(v)
}

// apply computes an expression, given its counters.
func (e *emitter) apply(b *payload.Builder, x *expr, counter func(*expr) payload.Mixed) payload.Mixed {
	var operands []payload.Mixed
	dims := slices.Repeat([]*expr{zero}, len(e.loops))
	symbols := slices.Repeat([]*expr{zero}, len(e.parameters))
	x.Walk(func(leaf *expr) {
		if i, ok := leaf.Dim(); ok && dims[i] == zero {
			dims[i] = payload.SymbolExpr(len(operands))
			operands = append(operands, counter(leaf))
		} else if i, ok := leaf.Symbol(); ok && symbols[i] == zero {
			symbols[i] = payload.SymbolExpr(len(operands))
			operands = append(operands, e.number(leaf))
		}
	})
	return affine.Apply(b, x.Replace(dims, symbols), operands...)
}

// number computes an expression without counters.
func (e *emitter) number(x *expr) payload.Mixed {
	m, known := e.numbers[x]
	if known {
		return m
	}
	switch i, isSymbol := x.Symbol(); {
	case !isSymbol:
		m = e.apply(e.b, x, nil)
	case e.parameters[i].extremum == affine.MinName:
		m = affine.Min(e.b, e.numbersOf(e.parameters[i].of)...)
	case e.parameters[i].extremum == affine.MaxName:
		m = affine.Max(e.b, e.numbersOf(e.parameters[i].of)...)
	default:
		m = arith.Cast(e.b, e.hoist(e.parameters[i].value), payload.Index, false).Mixed()
	}
	e.numbers[x] = m
	return m
}

func (e *emitter) numbersOf(list []*expr) []payload.Mixed {
	numbers := make([]payload.Mixed, len(list))
	for i, x := range list {
		numbers[i] = e.number(x)
	}
	return numbers
}

func (e *emitter) memref(of *buffer) *payload.Value {
	if of.memref != nil {
		return e.hoist(of.memref)
	}
	if e.memrefs[of] == nil {
		sizes := make([]payload.Mixed, len(of.loops))
		for i, l := range of.loops {
			sizes[i] = e.number(l.size)
		}
		shape, dynamic := payload.SplitMixed(sizes)
		e.memrefs[of] = memref.Alloc(e.b, payload.MemRefOf(shape, of.elem), dynamic...)
		e.allocated = append(e.allocated, e.memrefs[of])
	}
	return e.memrefs[of]
}

// operand cuts out a view's spans, splits those that stand for several dimensions, and trims these.
func (e *emitter) operand(v *view) *payload.Value {
	if v.scalar != nil {
		return e.hoist(v.scalar)
	}
	source := e.memref(v.buffer)
	if len(v.spans) == 0 {
		return source
	}
	var slice shaped.Slice
	var kept, shape, sizes []payload.Mixed
	var groups []int
	for _, s := range v.spans {
		length := one
		for _, size := range s.shape {
			length = length.Mul(size)
		}
		slice.Offsets = append(slice.Offsets, e.number(s.offset))
		slice.Strides = append(slice.Strides, e.number(s.stride))
		slice.Sizes = append(slice.Sizes, e.number(length))
		if len(s.shape) > 0 {
			kept = append(kept, e.number(length))
			groups = append(groups, len(s.shape))
			shape = append(shape, e.numbersOf(s.shape)...)
			sizes = append(sizes, e.numbersOf(s.sizes)...)
		}
	}
	source = e.subview(source, slice, kept)
	if len(shape) == len(kept) {
		return source
	}
	source = memref.ExpandShape(e.b, source, shaped.ShapeOf(shape), shaped.GroupsOfSizes(groups...), shape)
	return e.subview(source, shaped.Whole(sizes), sizes)
}

// subview takes a slice, with the sizes that are kept, unless that is all of the source.
func (e *emitter) subview(source *payload.Value, slice shaped.Slice, kept []payload.Mixed) *payload.Value {
	shape := shaped.ShapeOf(kept)
	whole := slices.Equal(shape, source.Type().Shape()) && shaped.AllAre(slice.Offsets, 0) && slice.HasUnitStrides()
	for dim, size := range kept {
		whole = whole && bounds.IsDim(size, source, dim)
	}
	if whole {
		return source
	}
	return memref.ReducedSubView(e.b, source, slice, shape)
}
