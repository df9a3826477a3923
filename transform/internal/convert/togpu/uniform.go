package togpu

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// variation finds the values of a kernel that may differ between the threads of a block, or between blocks.
//
// Ids differ, and so does memory that each has for itself. What an op gives, or passes to its regions, differs if
// anything that it or its regions use does. Every other value is the same for all, as long as the kernel has no race.
type variation struct {
	kernel  *payload.Op
	level   gpu.Level
	answers map[*payload.Value]bool
}

func variationIn(kernel *payload.Op, level gpu.Level) variation {
	return variation{kernel, level, map[*payload.Value]bool{}}
}

// isOwn reports whether each has the memory behind a memref for itself.
func (a variation) isOwn(buffer *payload.Value) bool {
	if gpu.SpaceOf(buffer.Type()) == gpu.Workgroup {
		return a.level == gpu.Blocks
	}
	base := alias.Base(buffer)
	return gpu.SpaceOf(buffer.Type()) == gpu.Private || memref.IsAllocation(base) && base.IsInside(a.kernel)
}

func (a variation) isID(op *payload.Op) bool {
	return op.Is(a.level.IDName(), gpu.GlobalIDName) || a.level == gpu.Threads && trait.Has[gpu.PerThread](op)
}

func (a variation) varies(v *payload.Value) bool {
	answer, known := a.answers[v]
	if !known {
		a.answers[v] = false // A cycle adds nothing.
		answer = a.decide(v)
		a.answers[v] = answer
	}
	return answer
}

func (a variation) decide(v *payload.Value) bool {
	owner := v.Owner()
	switch {
	case v.Type().IsMemRef() && a.isOwn(v):
		return true
	case !v.IsInside(a.kernel) || v.Op().Is(gpu.AllReduceName) && a.level == gpu.Threads:
		return false
	case v.IsArg() && v.Block() != v.Block().Region().Entry():
		return true
	case owner == a.kernel:
		return owner.Is(gpu.LaunchName) && slices.Contains(a.level.IDs(owner), v)
	}
	if _, isIV := scf.LoopOfIV(v); isIV {
		return a.steers(owner)
	}
	return a.usesVarying(owner)
}

func (a variation) usesVarying(op *payload.Op) (found bool) {
	op.Walk(func(inner *payload.Op) {
		fromOutside := func(v *payload.Value) bool { return (inner == op || !v.IsInside(op)) && a.varies(v) }
		found = found || a.isID(inner) || slices.ContainsFunc(inner.Operands(), fromOutside)
	})
	return found
}

// steers reports whether an op may run its regions more often for some than for others.
func (a variation) steers(op *payload.Op) bool {
	if loop, counted := scf.AsLoop(op); counted {
		return slices.ContainsFunc(op.Operands()[:op.NumOperands()-len(loop.Inits())], a.varies)
	}
	if trait.IsLoop(op) {
		return a.usesVarying(op)
	}
	return slices.ContainsFunc(op.Operands(), a.varies)
}

// allReach reports whether all of them run an op, and equally often.
func (a variation) allReach(op *payload.Op) bool {
	for ; op != a.kernel; op = op.Parent() {
		if op.Block() != op.Block().Region().Entry() || op.Parent() != a.kernel && a.steers(op.Parent()) {
			return false
		}
	}
	return true
}
