package hoist

import (
	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// mayCarry decides whether a loop may keep a vector that it now writes and reads back. The lanes
// that are masked off or out of bounds would then hold old results instead of the padding.
func mayCarry(read vector.Transfer, write *payload.Op, judge legality.Judge) bool {
	if read.Mask() == nil && !mayLeaveBase(read) || arith.IsPoison(read.Padding().Constant()) {
		return true
	}
	mixer := laneMixer(read.Vector(), write, map[*payload.Value]bool{})
	if mixer == nil {
		return true
	}
	return mixer.Has(payload.Unregistered) &&
		judge(read.Op,
			legality.Doubt("%s may use the lanes of this read that are padding, which will hold old results instead", mixer.Name())) == nil
}

// mayLeaveBase reports whether some lane is neither promised nor shown to be in bounds.
func mayLeaveBase(t vector.Transfer) bool { return hasUnprovedAxis(t, false) }

// hasUnprovedAxis reports whether a transfer is not shown to stay inside its base along an axis whose in_bounds is as given.
func hasUnprovedAxis(t vector.Transfer, promised bool) bool {
	for i, inBounds := range t.InBounds() {
		if axis := t.Axes()[i]; inBounds == promised && axis != vector.Broadcasted && !staysInside(t, axis) {
			return true
		}
	}
	return false
}

// staysInside reports whether a transfer is shown to end inside one dimension of its base.
func staysInside(t vector.Transfer, axis int) bool {
	var solver bounds.Solver
	end := solver.Value(t.Indices()[axis]).Plus(bounds.Const(sliceOf(t).Sizes[axis].Const))
	return solver.AtMost(end, solver.Dim(t.Base(), axis))
}

// laneMixer follows v to a write, and returns an op on the way through which one lane could
// reach another, or anything else; or nil.
func laneMixer(v *payload.Value, write *payload.Op, seen map[*payload.Value]bool) *payload.Op {
	if seen[v] {
		return nil
	}
	seen[v] = true
	for use := range v.Uses() {
		user := use.Owner()
		next := user.Results()
		loop, isLoop := asCarrier(user)
		outer, inLoop := asCarrier(user.Parent())
		switch {
		case user == write:
			continue
		case user.Has(payload.Elementwise),
			user.Is(vector.ContractName, vector.OuterProductName) && use.Index() == 2,
			user.Is(vector.MultiReductionName) && use.Index() == 1:
		case user.Is(vector.YieldName):
			next = user.Parent().Results()
		case isLoop && loop.CarriedFrom(use) >= 0:
			next = []*payload.Value{loop.IterArg(loop.CarriedFrom(use)), loop.Result(loop.CarriedFrom(use))}
		case inLoop && user.Has(payload.Terminator):
			next = []*payload.Value{outer.IterArg(use.Index()), outer.Result(use.Index())}
		default:
			return user
		}
		for _, result := range next {
			if mixer := laneMixer(result, write, seen); mixer != nil {
				return mixer
			}
		}
	}
	return nil
}
