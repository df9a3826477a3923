package togpu

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
)

// PrivatizeAccumulators has each reduction in a kernel accumulate in private memory, which a GPU keeps in registers.
// Inits of more than mostElements stay where they are.
//
// The copies in and out move past each loop in which the init is the same view at every iteration, and no other op uses
// its buffer. Other threads then reach that view only through this op, in the same iteration, which would be a race.
// A loop that had barriers gets one on each side of it, since those inside it no longer order the copies.
//
//	for k { barrier; C += A * B; barrier }  =>  barrier; p = C; for k { barrier; p += A * B; barrier }; C = p; barrier
func PrivatizeAccumulators(rw *payload.Rewriter, kernel *payload.Op, mostElements int64) {
	for _, op := range kernel.Find(linalg.StructuredNames()...) {
		s := linalg.Structured{Op: op}
		if !s.OnBuffers() || s.IsAllParallel() {
			continue
		}
		for i := range s.NumInits() {
			a := accumulator{s, s.NumInputs() + i}
			shape := a.room()
			if shape != nil && shaped.Product(shape) <= mostElements && a.isOnlyUserIn(op) {
				a.privatize(rw, a.outermostScope(kernel), shape)
			}
		}
	}
}

// accumulator is an init of a reduction.
type accumulator struct {
	linalg.Structured
	operand int
}

func (a accumulator) view() *payload.Value { return a.Operand(a.operand) }

// room bounds the shape of the view. It is nil if there is no bound, or nothing to gain.
func (a accumulator) room() []int64 {
	if gpu.SpaceOf(a.view().Type()) == gpu.Private {
		return nil
	}
	shape := []int64{}
	for dim := range a.view().Type().Rank() {
		most, bounded := bounds.UpperDim(a.view(), dim)
		if !bounded {
			return nil
		}
		shape = append(shape, max(most, 0))
	}
	return shape
}

func (a accumulator) isOnlyUserIn(scope *payload.Op) bool {
	only := true
	scope.Walk(func(op *payload.Op) {
		only = only && (op.Def().Effects != payload.UnknownEffects || op.Is(gpu.BarrierName, "cf.assert"))
		for i, v := range op.Operands() {
			isOther := op != a.Op || i != a.operand
			only = only && (!isOther || !v.Type().IsMemRef() || op.Access() == 0 || !alias.MayAlias(v, a.view()))
		}
	})
	return only
}

// outermostScope is the outermost loop that the copies can move past, or the op itself.
func (a accumulator) outermostScope(kernel *payload.Op) *payload.Op {
	scope := a.Op
	for outer := scope.Parent(); outer.Is(scf.IfName, scf.ForName); outer = outer.Parent() {
		conditions, plain := a.conditionsIn(outer)
		varies := func(v *payload.Value) bool { return !isInvariant(v, outer) }
		if !plain || varies(a.view()) || slices.ContainsFunc(conditions, varies) || !a.isOnlyUserIn(outer) {
			break
		}
		if outer.Is(scf.ForName) {
			if !variationIn(kernel, gpu.Threads).allReach(outer.Body().Last()) {
				break
			}
			scope = outer
		}
	}
	return scope
}

// conditionsIn lists what must hold, outermost first, for the op to run in scope. It reports false if that is in an else.
func (a accumulator) conditionsIn(scope *payload.Op) (conditions []*payload.Value, plain bool) {
	for op := a.Op; op != scope; op = op.Parent() {
		if op.Parent().Is(scf.IfName) {
			if op.Block() != op.Parent().Body() {
				return nil, false
			}
			conditions = slices.Insert(conditions, 0, op.Parent().Operand(0))
		}
	}
	return conditions, true
}

func isInvariant(v *payload.Value, scope *payload.Op) bool {
	if !v.IsInside(scope) {
		return true
	}
	op := v.Op()
	varies := func(operand *payload.Value) bool { return !isInvariant(operand, scope) }
	return op != nil && len(op.Regions()) == 0 && op.Access() == 0 && !slices.ContainsFunc(op.Operands(), varies)
}

func (a accumulator) privatize(rw *payload.Rewriter, scope *payload.Op, shape []int64) {
	view := a.view()
	conditions, _ := a.conditionsIn(scope)
	rw.InsertBefore(scope)
	private := memref.Alloca(rw.Builder, payload.MemRefOf(shape, view.Type().Elem()).WithMemorySpace(gpu.Private.Attr()))
	part := func(b *payload.Builder, view *payload.Value) *payload.Value {
		return memref.SubView(b, private, shaped.Whole(shaped.Sizes(b, view)))
	}
	isInner := func(v *payload.Value) bool { return v.IsInside(scope) }
	transfer := func(b *payload.Builder, move func(b *payload.Builder, view *payload.Value)) {
		copies := payload.Mapping{}
		for _, condition := range conditions {
			b = b.At(payload.AtStart(when(b, recompute(b, condition, isInner, copies), func(*payload.Builder) {}).Then()))
		}
		move(b, recompute(b, view, isInner, copies))
	}
	synchronizes := len(scope.Find(gpu.BarrierName)) > 0
	if synchronizes {
		gpu.Barrier(rw.Builder)
	}
	transfer(rw.At(payload.Before(scope)), func(b *payload.Builder, view *payload.Value) { linalg.Copy(b, view, part(b, view)) })
	after := rw.At(payload.After(scope))
	transfer(after, func(b *payload.Builder, view *payload.Value) { linalg.Copy(b, part(b, view), view) })
	if synchronizes {
		gpu.Barrier(after)
	}
	rw.SetOperand(a.Op, a.operand, part(rw.At(payload.Before(a.Op)), view))
}
