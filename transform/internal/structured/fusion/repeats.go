package fusion

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
)

// Overlapping or partial tiles may add up to this many times the whole.
const mostRepetition = 2.5

// RepeatsLittle reports whether computing a slice in each iteration of a nest is about as much
// work as computing its source once: it moves with every loop, and overlaps its neighbours little.
func RepeatsLittle(nest []scf.Loop, op *payload.Op) bool {
	slice := shaped.SliceOf(op)
	moving := map[*payload.Value]bool{}
	var trace func(v *payload.Value)
	trace = func(v *payload.Value) {
		if v != nil && !moving[v] && v.IsInside(nest[0].Op) {
			moving[v] = true
			if !v.IsArg() {
				for _, operand := range v.Op().Operands() {
					trace(operand)
				}
			}
		}
	}
	computed := 1.0
	whole := op.Operand(0).Type()
	static := whole.IsStatic()
	for dim, offset := range slice.Offsets {
		trace(offset.Value)
		size, bounded := bounds.Upper(slice.Sizes[dim])
		computed = computed * float64(size)
		static = static && bounded
	}
	for _, loop := range nest {
		for i, r := range loop.Ranges() {
			trips, known := r.TripCount()
			if !moving[loop.IVs()[i]] && (!known || trips > 1) {
				return false
			}
			computed = computed * float64(trips)
			static = static && known
		}
	}
	return !static || computed <= mostRepetition*float64(whole.NumElements())
}

// outsideUses finds the producers that must run outside a nest whatever is fused into it. Producers are asked
// about latest first, so the fate of their users is settled.
type outsideUses struct {
	nest   *payload.Op
	needed map[*payload.Op]bool
}

// computedAnyway reports whether fusing a producer, which may be nil, would do its work twice.
// A fill costs less than loading its result.
func (o outsideUses) computedAnyway(producer *payload.Op) bool {
	if producer == nil || producer.Is(linalg.FillName) {
		return false
	}
	return anyUser(producer, func(user *payload.Op) bool { return !o.nest.Contains(user) && o.isNeeded(user) })
}

func (o outsideUses) isNeeded(op *payload.Op) bool {
	needed, known := o.needed[op]
	if !known {
		needed = op.NumResults() == 0 || !recomputable(op) ||
			anyUser(op, func(user *payload.Op) bool { return o.nest.Contains(user) || o.isNeeded(user) })
		o.needed[op] = needed
	}
	return needed
}

// anyUser tests the users that take more than a size.
func anyUser(op *payload.Op, test func(*payload.Op) bool) bool {
	return slices.ContainsFunc(op.Results(), func(result *payload.Value) bool {
		return slices.ContainsFunc(result.Users(), func(user *payload.Op) bool { return !user.Is("tensor.dim") && test(user) })
	})
}
