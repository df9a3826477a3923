// Package lowering applies the payload.Lowering of an op, and holds it to building valid IR.
package lowering

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// Of returns the pattern that lowers an op, or nil. The pattern verifies what it builds, so that
// a fault in an extension is reported as that, and not as the crash of whatever meets its ops next.
func Of(op *payload.Op) *payload.Pattern {
	lowering := payload.Impl[payload.Lowering](op.Def())
	if lowering == nil {
		return nil
	}
	verified := *lowering.Pattern
	verified.Rewrite = func(rw *payload.Rewriter, op *payload.Op) error { return apply(rw, op, lowering.Pattern) }
	return &verified
}

func apply(rw *payload.Rewriter, op *payload.Op, pattern *payload.Pattern) error {
	var built []*payload.Op
	var retyped error
	isBuilt := map[*payload.Op]bool{}
	stop := rw.Listen(&payload.Listener{
		Inserted: func(created *payload.Op) {
			built = append(built, created)
			isBuilt[created] = true
		},
		Replacing: func(replaced, _ *payload.Op, values []*payload.Value) {
			if replaced == op && !slices.Contains(values, nil) && !slices.Equal(payload.TypesOf(values), op.ResultTypes()) {
				retyped = payload.Errorf(op.Loc(), "it gives %v in place of %v", payload.TypesOf(values), op.ResultTypes())
			}
		},
	})
	err := pattern.Rewrite(rw, op)
	stop()
	if err != nil {
		return err
	}
	fault := retyped
	for _, created := range built {
		if fault == nil && !created.IsErased() && created.Block() != nil &&
			!isBuilt[created.Parent()] { // The others are verified with the op around them.
			fault = payload.Verify(created)
		}
	}
	if fault == nil {
		return nil
	}
	reason := payload.AsDiagnostic(fault, op.Loc()).Message
	return payload.Errorf(op.Loc(), "the lowering of %s builds IR that is not valid: %s", op.Name(), reason).
		Helpf("the fault is in the payload.Lowering of the op's definition, not in this input")
}
