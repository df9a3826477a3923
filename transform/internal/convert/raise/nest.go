package raise

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/speculation"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
)

// nest is what a loop does to memory. In its expressions, dimension i counts the iterations of
// loops[i] from 0, and symbol i is parameters[i].
type nest struct {
	root       *payload.Op
	loops      []*loop
	parameters []parameter
	// steps lists the steps that are not constants; they are positive, as every step is.
	steps []*expr

	// indices caches index; it starts with the induction variables.
	indices    map[*payload.Value]*expr
	invariants map[*payload.Value]bool
	// reads has each value that comes from memory: loads, iter_args and the results of loops.
	reads  map[*payload.Value]*access
	writes []*access

	buffers map[*payload.Value]*buffer
	// privates has the memrefs that only hold a scalar for the span of one iteration.
	privates map[*payload.Value]place
	// absorbed has the stores whose place an accumulator uses all along.
	absorbed map[*payload.Op]bool
	clock    int
}

type loop struct {
	op      *payload.Op
	counter *expr
	// count is the number of iterations if there are any. size is also right if there are none.
	count, size *expr
}

// buffer is a memref of the payload or, without one, a temporary with an element per iteration of some loops.
type buffer struct {
	memref *payload.Value
	elem   *payload.Type
	loops  []*loop
}

// place is an element. A subscript is nil if it is not linear in the counters.
type place struct {
	buffer     *buffer
	subscripts []*expr
}

func (p place) isLinear() bool { return !slices.Contains(p.subscripts, nil) }

func (p place) equal(other place) bool {
	return p.buffer == other.buffer && p.isLinear() && slices.Equal(p.subscripts, other.subscripts)
}

// access reads or writes a place, once per iteration of its loops.
type access struct {
	place
	op *payload.Op
	// value is what is read or written.
	value *payload.Value
	loops []*loop
	// time orders the accesses as the text does.
	time int
}

func readNest(root *payload.Op) (*nest, *Refusal) {
	n := &nest{
		root: root, indices: map[*payload.Value]*expr{}, invariants: map[*payload.Value]bool{}, reads: map[*payload.Value]*access{},
		buffers: map[*payload.Value]*buffer{}, privates: map[*payload.Value]place{}, absorbed: map[*payload.Op]bool{},
	}
	if refusal := n.readLoop(scf.Loop{Op: root}, nil); refusal != nil {
		return nil, refusal
	}
	if len(n.buffers) == 0 {
		return nil, refuse(root, "it accesses no memref")
	}
	if len(n.writes) == 0 {
		return nil, refuse(root, "it writes nothing")
	}
	return n, nil
}

func (n *nest) access(op *payload.Op, at place, value *payload.Value, loops []*loop) *access {
	n.clock++
	return &access{at, op, value, loops, n.clock}
}

func (n *nest) readLoop(op scf.Loop, outer []*loop) *Refusal {
	own, refusal := n.readBounds(op)
	if refusal != nil {
		return refusal
	}
	accumulators, refusal := n.enterAccumulators(op, outer)
	if refusal != nil {
		return refusal
	}
	loops := append(slices.Clip(outer), own)
	for i, arg := range op.IterArgs() {
		n.reads[arg] = n.access(op.Op, accumulators[i], arg, loops)
	}
	for _, inner := range op.Body().BodyOps() {
		if refusal := n.readOp(inner, loops); refusal != nil {
			return refusal
		}
	}
	n.leaveAccumulators(op, accumulators, loops)
	return nil
}

func (n *nest) readOp(op *payload.Op, loops []*loop) *Refusal {
	switch {
	case IsLoop(op):
		return n.readLoop(scf.Loop{Op: op}, loops)
	case n.absorbed[op]:
	case (isLoad(op) || isStore(op)) && n.needsIteration(op):
		return refuse(op, "%s is out of bounds where a loop has no iteration, and a view would be made there too", op.Name())
	case isLoad(op):
		at, refusal := n.placeOf(op, loops)
		n.reads[op.Result(0)] = n.access(op, at, op.Result(0), loops)
		return refusal
	case isStore(op):
		at, refusal := n.placeOf(op, loops)
		if refusal == nil && !at.isLinear() {
			return refuse(op, "where it stores is not a linear function of the loop counters")
		}
		n.writes = append(n.writes, n.access(op, at, op.Operand(0), loops))
		return refusal
	case op.NumResults() == 1 && (n.isInvariant(op.Result(0)) || n.isPrivateScalar(op.Result(0))):
	case op.Access() != 0 && len(op.Regions()) > 0:
		return refuse(op, "it accesses memory inside %s", op.Name())
	case op.Access() != 0:
		return refuse(op, "%s has effects other than a load or store of one element", op.Name())
	case len(op.Find(affine.ForName, affine.ParallelName, "affine.if")) > 0:
		return refuse(op, "%s cannot stand in the body of a linalg op", op.Name())
	case slices.ContainsFunc(op.ResultTypes(), (*payload.Type).IsShaped),
		slices.ContainsFunc(payload.TypesOf(op.Operands()), (*payload.Type).IsShaped):
		return refuse(op, "%s works on more than scalars", op.Name())
	}
	return nil
}

func (n *nest) needsIteration(access *payload.Op) bool {
	for op := access.Parent(); n.root.Contains(op); op = op.Parent() {
		if speculation.IsOutOfBoundsWithout(access, scf.Loop{Op: op}) {
			return true
		}
	}
	return false
}

func isLoad(op *payload.Op) bool  { return op.Is(affine.LoadName, "memref.load") }
func isStore(op *payload.Op) bool { return op.Is(affine.StoreName, "memref.store") }

// placeOf finds the element that a load or store accesses.
func (n *nest) placeOf(op *payload.Op, loops []*loop) (place, *Refusal) {
	v := op.Named("memref")
	if at, ok := n.privates[v]; ok {
		return at, nil
	}
	if n.isPrivateScalar(v) {
		at, refusal := n.temporary(op, v.Type().Elem(), loops)
		n.privates[v] = at
		return at, refusal
	}
	switch strides, _, _ := v.Type().Strides(); {
	case !n.isInvariant(v):
		return place{}, refuse(op, "it accesses a memref that changes from one iteration to the next")
	case !memref.IsStrided(v.Type()) || slices.Contains(strides, 0) && v.Type().NumElements() != 0 || v.Type().Elem().IsShaped():
		return place{}, refuse(op, "%v is not a strided array of distinct scalars", v.Type())
	case n.buffers[v] == nil:
		n.buffers[v] = &buffer{memref: v, elem: v.Type().Elem()}
	}
	at := place{buffer: n.buffers[v]}
	if op.Dialect() == "affine" {
		at.subscripts = n.results(affine.Subscripts(op))
		return at, nil
	}
	for _, index := range op.Group("indices") {
		at.subscripts = append(at.subscripts, n.index(index))
	}
	return at, nil
}

// readBounds gives a loop a counter, and expresses its induction variable by that.
func (n *nest) readBounds(op scf.Loop) (*loop, *Refusal) {
	var lowers, uppers []*expr
	var step *expr
	if op.Is(scf.ForName) {
		f := scf.For(op)
		if f.IsUnsigned() {
			return nil, refuse(op.Op, "its bounds are unsigned")
		}
		lowers = []*expr{n.index(f.Lower())}
		uppers = []*expr{n.index(f.Upper())}
		step = n.index(f.Stride())
	} else {
		bounds := affine.LoopBounds(op.Op)[0]
		lowers = n.results(bounds.Lower)
		uppers = n.results(bounds.Upper)
		step = payload.ConstExpr(bounds.Step)
	}
	if step == nil || !step.IsSymbolic() || slices.Contains(lowers, nil) || slices.Contains(uppers, nil) {
		return nil, refuse(op.Op, "the range of a loop is computed inside the nest")
	}
	if by, known := step.Const(); !known {
		n.steps = append(n.steps, step)
	} else if by <= 0 {
		return nil, refuse(op.Op, "a step is not positive")
	}
	lower := n.extremum(affine.MaxName, lowers...)
	var count *expr
	if lower != nil {
		for i, upper := range uppers {
			uppers[i] = affine.Simplify(affine.Simplify(upper.Sub(lower)).CeilDiv(step))
		}
		count = n.extremum(affine.MinName, uppers...)
	}
	if count == nil || !count.IsSymbolic() {
		return nil, refuse(op.Op, "the number of iterations of an inner loop depends on an outer one")
	}
	if n.provesAtMost(count, zero) {
		return nil, refuse(op.Op, "a loop never runs")
	}
	own := &loop{op: op.Op, counter: payload.DimExpr(len(n.loops)), count: count, size: n.nonNegative(count)}
	n.loops = append(n.loops, own)
	n.indices[op.IVs()[0]] = affine.Simplify(own.counter.Mul(step).Add(lower))
	return own, nil
}

// isInvariant reports whether v is known before the nest, or can be computed there.
func (n *nest) isInvariant(v *payload.Value) bool {
	if n.precedes(v) {
		return true
	}
	invariant, known := n.invariants[v]
	if op := v.Op(); !known && op != nil {
		invariant = len(op.Regions()) == 0 && op.IsSpeculatable() && !slices.ContainsFunc(op.Operands(), n.varies)
		n.invariants[v] = invariant
	}
	return invariant
}

func (n *nest) varies(v *payload.Value) bool { return !n.isInvariant(v) }

// precedes reports whether v, which the nest or an op of its block uses, is defined before the nest.
func (n *nest) precedes(v *payload.Value) bool {
	op := v.Op()
	return !v.IsInside(n.root) && (op == nil || op.Block() != n.root.Block() || op.Before(n.root))
}
