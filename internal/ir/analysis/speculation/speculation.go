// Package speculation finds the ops that have no effects, and yet may not leave a loop that may not run.
//
// Such an op makes promises: a slice lies in its source, a size is not negative, a divisor is positive. A promise that
// is proved without the loop holds before it too. One that is proved only once the loop is known to run rests on the loop:
//
//	for j = i to 4 { read t[i] }, where t has 4 elements and i goes up to 8
//
// So may one that the ranges of the indices can break, and one about an index that changes along with the loop's bounds.
// Any other is the payload's own. It is believed of a loop over a size, which is idle only if some tensor is empty;
// and of every loop where the output must be MLIR's.
package speculation

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/compat"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// NeedsIteration reports whether an op, or one in it, might fault if it ran where a loop around it has no iteration.
func NeedsIteration(context *payload.Context, op, around *payload.Op) bool {
	loop, counted := scf.AsLoop(around)
	if !counted {
		return false
	}
	var promisers []*payload.Op
	op.Walk(func(inner *payload.Op) {
		if promisesOf(inner) != nil {
			promisers = append(promisers, inner)
		}
	})
	if len(promisers) == 0 || bounds.Runs(loop) {
		return false
	}
	isBelieved := compat.FollowsMLIR(context) || isNeverReversed(loop)
	return slices.ContainsFunc(promisers, func(promiser *payload.Op) bool {
		p := promisesBy(promiser)
		return len(p.unproved) > 0 && (!isBelieved || p.restOn(loop) || changesWithBounds(promiser, loop))
	})
}

func isNeverReversed(loop scf.Loop) bool {
	var s bounds.Solver
	for dim := range loop.Rank() {
		if !s.AtMost(bounds.Const(0), s.Span(loop, dim)) {
			return false
		}
	}
	return true
}

// IsOutOfBoundsWithout reports whether a load or a store is shown to be in bounds only because a loop around it runs.
func IsOutOfBoundsWithout(access *payload.Op, loop scf.Loop) bool {
	if bounds.Runs(loop) {
		return false
	}
	p := promisesBy(access)
	return len(p.unproved) > 0 && p.restOn(loop)
}

func promisesBy(op *payload.Op) *promises {
	var p promises
	promisesOf(op)(&p, op)
	return &p
}

func (p *promises) restOn(loop scf.Loop) bool {
	return p.breakable || !p.AssumeRuns(loop) || slices.ContainsFunc(p.unproved, p.holds)
}

// changesWithBounds reports whether an op's indices and a loop's bounds depend on one induction variable.
func changesWithBounds(op *payload.Op, loop scf.Loop) bool {
	ofBounds := map[*payload.Value]bool{}
	addInputs(loop.Op, ofBounds)
	ofIndices := map[*payload.Value]bool{}
	addInputs(op, ofIndices)
	for v := range ofIndices {
		if _, isIV := scf.LoopOfIV(v); isIV && ofBounds[v] {
			return true
		}
	}
	return false
}

// addInputs collects the integers from which an op's integer operands are computed.
func addInputs(op *payload.Op, inputs map[*payload.Value]bool) {
	for _, v := range op.Operands() {
		if !v.Type().IsIntOrIndex() || inputs[v] {
			continue
		}
		inputs[v] = true
		if v.Op() != nil {
			addInputs(v.Op(), inputs)
		}
	}
}

// promises collects those of one op. Each says that a form is not negative.
type promises struct {
	bounds.Solver
	unproved []bounds.Form
	// breakable is set if the range of some index reaches outside a static size.
	breakable bool
}

func (p *promises) holds(slack bounds.Form) bool { return p.AtMost(bounds.Const(0), slack) }

func (p *promises) add(slack bounds.Form) {
	if !p.holds(slack) {
		p.unproved = append(p.unproved, slack)
	}
}

// inside adds the promise that count indices, from first on, lie in one dimension of v.
func (p *promises) inside(v *payload.Value, dim int, first, count bounds.Form) {
	for _, slack := range []bounds.Form{first, p.Dim(v, dim).Minus(first).Minus(count)} {
		p.add(slack)
		least, bounded := p.Least(slack)
		_, ranged := p.Greatest(slack)
		p.breakable = p.breakable || bounded && ranged && least < 0 && v.Type().Dim(dim) != payload.Dynamic
	}
}

// promisesOf returns what lists the promises of an op, or nil if it makes none.
func promisesOf(op *payload.Op) func(*promises, *payload.Op) {
	switch op.Name() {
	case tensor.ExtractSliceName, "memref.subview":
		return func(p *promises, op *payload.Op) { p.slice(op.Operand(0), shaped.SliceOf(op)) }
	case "tensor.insert_slice":
		return func(p *promises, op *payload.Op) { p.slice(op.Operand(1), shaped.SliceOf(op)) }
	case "tensor.extract", "memref.load":
		return func(p *promises, op *payload.Op) { p.element(op.Operand(0), op.Group("indices")) }
	case affine.LoadName, affine.StoreName:
		return (*promises).affineElement
	case "tensor.insert", "memref.store":
		return func(p *promises, op *payload.Op) { p.element(op.Operand(1), op.Group("indices")) }
	case vector.TransferReadName, vector.TransferWriteName:
		return (*promises).transfer
	case "tensor.empty", "memref.alloc", "memref.alloca":
		return (*promises).sizes
	case affine.ApplyName, affine.MinName, affine.MaxName:
		if op.Map("map").NumSymbols() > 0 {
			return (*promises).divisors
		}
	}
	return nil
}

func (p *promises) slice(whole *payload.Value, slice shaped.Slice) {
	one := bounds.Const(1)
	for dim, offset := range slice.Offsets {
		size := p.Index(slice.Sizes[dim])
		p.add(size)
		if stride, known := slice.Strides[dim].Known(); known && stride > 0 {
			p.inside(whole, dim, p.Index(offset), size.Minus(one).Times(stride).Plus(one))
		}
	}
}

func (p *promises) element(whole *payload.Value, indices []*payload.Value) {
	for dim, index := range indices {
		p.inside(whole, dim, p.Value(index), bounds.Const(1))
	}
}

func (p *promises) affineElement(op *payload.Op) {
	for dim, index := range p.Results(affine.Subscripts(op)) {
		p.inside(op.Named("memref"), dim, index, bounds.Const(1))
	}
}

func (p *promises) transfer(op *payload.Op) {
	t := vector.Transfer{Op: op}
	if t.HasAnyMask() {
		return
	}
	lanes := t.Chunk()
	for dim, index := range t.Indices() {
		if axis := slices.Index(t.Axes(), dim); axis < 0 || t.InBounds()[axis] {
			p.inside(t.Base(), dim, p.Value(index), bounds.Const(lanes[dim]))
		}
	}
}

func (p *promises) sizes(op *payload.Op) {
	for _, size := range op.Group("dynamicSizes") {
		p.add(p.Value(size))
	}
}

func (p *promises) divisors(op *payload.Op) {
	applied := affine.AppliedBy(op)
	leaf := func(e *payload.AffineExpr) bounds.Form { return p.Value(applied.Operand(e)) }
	for _, result := range applied.Map.Results() {
		result.Walk(func(e *payload.AffineExpr) {
			if kind := e.Kind(); kind == payload.AffineMod || kind == payload.AffineFloorDiv || kind == payload.AffineCeilDiv {
				p.add(p.Expr(e.RHS(), leaf).Minus(bounds.Const(1)))
			}
		})
	}
}
