package greedy

import (
	"fmt"

	"github.com/tinytile/tinytile/payload"
)

// Patterns that undo each other would never stop. These limits are far above any real need.
const (
	mostSweeps         = 1000
	mostRewritesPerOp  = 200
	mostRewritesAnyway = 2_000_000
	mostGenerations    = 70_000

	// A lowering makes its ops within this many generations.
	earlyGenerations = 128
	// A chain of rewrites may take this many for each op that it can work through.
	generationsPerOp = 4
	repeatsPerForm   = 16
	repeatsAnyway    = 1000
)

// cycleWatch tells patterns that undo each other from a long chain of rewrites that will end.
//
// A chain that ends uses something up. Either it works through ops that were there or that early generations made, or the
// op that it rewrites takes a new form each time, as when a vector gets shorter. So a chain that is longer than those ops
// allow, and keeps coming back to the same forms, is a cycle. Plain limits catch one whose forms keep changing.
type cycleWatch struct {
	ops         int
	changesLeft int
	forms       map[string]bool
	repeats     int
}

func watchOf(ops int) cycleWatch {
	return cycleWatch{ops: ops, changesLeft: mostRewritesAnyway + mostRewritesPerOp*ops}
}

func (w *cycleWatch) inserted(generation int) {
	if generation < earlyGenerations {
		w.ops++
	}
}

func (w *cycleWatch) isLate(generation int) bool {
	return generation > earlyGenerations+generationsPerOp*w.ops
}

// formOf describes an op but for its operands. Only late generations pay for that.
func (w *cycleWatch) formOf(op *payload.Op, generation int) string {
	if !w.isLate(generation) || op.Has(payload.ConstantLike) {
		return ""
	}
	return fmt.Sprint(op.Name(), op.Attrs(), payload.TypesOf(op.Operands()), op.ResultTypes())
}

// changed notes the change of an op, and reports whether the patterns are in a cycle.
func (w *cycleWatch) changed(form string, generation int) (cycles bool) {
	w.changesLeft--
	if w.forms[form] {
		w.repeats++
	} else if form != "" {
		if w.forms == nil {
			w.forms = map[string]bool{}
		}
		w.forms[form] = true
	}
	return w.changesLeft == 0 || w.isLate(generation-mostGenerations) || w.repeats > repeatsAnyway+repeatsPerForm*len(w.forms)
}
