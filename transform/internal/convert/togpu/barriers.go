package togpu

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// EliminateBarrier erases a barrier that orders nothing.
//
// A barrier separates what may run since the one before it from what may run until the next. If nothing on one side
// writes a buffer that the other side uses, the order of the two does not matter. Each side also takes in what stands
// beside the ops around the barrier and, in a loop, the other end of the body.
var EliminateBarrier = &payload.Pattern{
	Name: "eliminate-barrier", Root: gpu.BarrierName,
	Rewrite: func(rw *payload.Rewriter, barrier *payload.Op) error {
		before := sideOf(barrier, (*payload.Op).Prev, (*payload.Block).Last)
		after := sideOf(barrier, (*payload.Op).Next, (*payload.Block).First)
		if before.conflictsWith(after) || after.conflictsWith(before) {
			return payload.NoMatch("it may order two accesses to one buffer")
		}
		rw.Erase(barrier)
		return nil
	},
}

// side is what may run between a barrier and its neighbours in one direction.
type side struct {
	used, written []*payload.Value
	unknown       bool
}

// sideOf walks away from a barrier by step. reentry is where that direction enters the body of a loop.
func sideOf(barrier *payload.Op, step func(*payload.Op) *payload.Op, reentry func(*payload.Block) *payload.Op) (s side) {
	untilBarrier := func(op *payload.Op) {
		for ; op != nil && !op.Is(gpu.BarrierName); op = step(op) {
			s.add(op)
		}
	}
	for op := barrier; op.Parent() != nil; op = op.Parent() {
		parent := op.Parent()
		s.unknown = s.unknown || len(op.Block().Region().Blocks()) > 1
		untilBarrier(step(op))
		switch {
		case parent.Is(gpu.LaunchName):
			return s
		case parent.Has(payload.Isolated):
			s.unknown = s.unknown || hasCallers(parent)
			return s
		case trait.RunsAs(parent, trait.InSequence) && len(parent.Regions()) == 1:
			untilBarrier(reentry(op.Block()))
		case !trait.RunsAs(parent, trait.Once) && !trait.RunsAs(parent, trait.OneOf):
			s.add(parent)
		}
	}
	return s
}

// hasCallers reports whether a function may be called on the device, where its barriers order the caller's accesses too.
func hasCallers(function *payload.Op) bool {
	if function.Parent().Is(gpu.ModuleName) {
		return !function.HasAttr(gpu.KernelAttr)
	}
	calls := func(call *payload.Op) bool { return call.Text("callee") == function.SymbolName() }
	return function.Parent() != nil && slices.ContainsFunc(function.Parent().Find("func.call"), calls)
}

func (s *side) add(root *payload.Op) {
	root.WalkDown(func(op *payload.Op) bool {
		if trait.Has[trait.RegionFlow](op) || op.Is(gpu.BarrierName) {
			return true
		}
		known := op.Accesses(func(access payload.Access, buffer *payload.Value) {
			if access&(payload.Reads|payload.Writes) != 0 {
				s.used = append(s.used, buffer)
			}
			if access&payload.Writes != 0 {
				s.written = append(s.written, buffer)
			}
		})
		s.unknown = s.unknown || !known
		return false
	})
}

// conflictsWith reports whether s may write what other uses.
func (s side) conflictsWith(other side) bool {
	if s.unknown {
		return other.unknown || len(other.used) > 0
	}
	return slices.ContainsFunc(s.written, func(written *payload.Value) bool {
		return slices.ContainsFunc(other.used, func(used *payload.Value) bool { return mayBeOneBuffer(written, used) })
	})
}

// mayBeOneBuffer takes two arguments to be distinct only if one says so, since a caller on the host may pass a buffer twice.
func mayBeOneBuffer(a, b *payload.Value) bool {
	if !alias.MayAlias(a, b) {
		isPlainArgument := func(v *payload.Value) bool { return !memref.IsAllocation(v) && !isNoAlias(v) }
		x := alias.Origins(a)
		y := alias.Origins(b)
		bothGlobal := trait.GlobalOf(x[0]) != nil && trait.GlobalOf(y[0]) != nil && len(x)+len(y) == 2
		sameSpace := gpu.SpaceOf(a.Type()) == gpu.SpaceOf(b.Type())
		return sameSpace && !bothGlobal && slices.ContainsFunc(x, isPlainArgument) && slices.ContainsFunc(y, isPlainArgument)
	}
	return gpu.SpaceOf(a.Type()) == gpu.SpaceOf(b.Type()) || alias.Base(a) == alias.Base(b)
}

func isNoAlias(v *payload.Value) bool {
	attrs, _ := v.Owner().Attr("arg_attrs").(*payload.ArrayAttr)
	return v.IsArg() && v.Index() < len(attrs.Elems()) && attrs.Elems()[v.Index()].(*payload.DictAttr).Get("llvm.noalias") != nil
}
