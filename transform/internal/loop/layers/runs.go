package layers

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// A layer's partial tile, or a layer of one tile, is not a loop without results, and a deep model has one in each layer.
// It is a closed run: ops in a row whose results only each other use.
//
//	%sum = scf.for ... { }; %y = arith.maximumf %sum, %zero; vector.transfer_write %y, %out  =>  func.call @f_layer1(...)

// leastStraightOps is the length from which a run without a loop repays a call.
const leastStraightOps = 32

// closedRuns finds the shortest closed runs of a function's body that are worth a call.
// An op that only sets something up is in none, and may stand in the middle of one.
func closedRuns(body *payload.Block) (runs [][]*payload.Op) {
	var run []*payload.Op
	inRun := map[*payload.Op]bool{}
	pending := 0 // The uses of the run's results that are not in it yet.
	hasLoop := false
	restart := func() {
		run = nil
		inRun = map[*payload.Op]bool{}
		pending = 0
		hasLoop = false
	}
	for op := range body.Ops() {
		taken := usesOf(inRun, op)
		if taken == 0 && onlySetsUp(op) {
			continue
		}
		if mustStay(op) {
			restart()
			continue
		}
		run = append(run, op)
		inRun[op] = true
		hasLoop = hasLoop || trait.IsLoop(op)
		pending -= taken
		for _, result := range op.Results() {
			pending += len(result.Users())
		}
		if pending == 0 && (hasLoop || len(run) >= leastStraightOps) {
			runs = append(runs, run)
			restart()
		}
	}
	return runs
}

// usesOf counts the operands of op, and of the ops in it, that are results of some ops.
func usesOf(producers map[*payload.Op]bool, op *payload.Op) (count int) {
	op.Walk(func(user *payload.Op) {
		for i := range user.NumOperands() {
			if producers[user.Operand(i).Op()] {
				count++
			}
		}
	})
	return count
}

// onlySetsUp reports whether op may run before the ops that precede it, but for those whose results it uses.
func onlySetsUp(op *payload.Op) bool {
	if len(op.Regions()) > 0 || op.NumResults() == 0 {
		return false
	}
	return op.IsSpeculatable() || memref.IsAllocation(op.Result(0))
}

// mustStay reports whether op belongs to the function itself: its end, its calls, and what decides the lives of its buffers.
func mustStay(op *payload.Op) bool {
	givesBuffer := slices.ContainsFunc(op.Results(), func(v *payload.Value) bool { return v.Type().IsMemRef() })
	return op.Has(payload.Terminator) || op.Is("func.call", "memref.dealloc") || givesBuffer && !op.IsSpeculatable()
}
