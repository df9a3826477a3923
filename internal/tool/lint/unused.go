package lint

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// remarkOnUnused finds the private sequences that no public one reaches, and the knobs whose value no step takes.
func (u *Unit) remarkOnUnused() {
	var symbols payload.Symbols
	var reached []*payload.Op
	isReached := map[*payload.Op]bool{}
	reach := func(sequence *payload.Op) {
		if sequence != nil && !isReached[sequence] {
			isReached[sequence] = true
			reached = append(reached, sequence)
		}
	}
	for op := range u.Schedule.Body().Ops() {
		if !op.Is(sequences.Name) || !sequences.IsPrivate(op) || op.SymbolName() == interp.DefaultEntry {
			reach(op)
		}
	}
	for _, file := range u.Files { // A payload's attribute may name the sequence that is to run on it.
		file.Module.Walk(func(op *payload.Op) {
			for _, attr := range op.ExtraAttrs() {
				if name, isString := attr.Value.(payload.StringAttr); isString {
					reach(symbols.In(u.Schedule, string(name)))
				}
			}
		})
	}
	for i := 0; i < len(reached); i++ {
		reached[i].Walk(func(op *payload.Op) {
			for _, callee := range callees(op, &symbols) {
				reach(callee)
			}
			if op.Is(choice.KnobName) && !op.IsUsed() && u.isOwn(op) {
				u.remark(op.Loc(), "nothing uses the knob %q", op.Text("name")).
					Note(reached[i].Loc(), "no step of this sequence takes its value, so tuning it changes nothing").
					Helpf("pass it to a step, or delete it")
			}
		})
	}
	for op := range u.Schedule.Body().Ops() {
		if !isReached[op] && op.Body() != nil && u.isOwn(op) {
			u.remark(op.Loc(), "nothing uses the private sequence @%s", op.SymbolName()).
				Note(u.Written(op, "private"), "only its own module can include it, and no public sequence there leads to it").
				Helpf("include it, make it public, or delete it")
		}
	}
}

func callees(op *payload.Op, symbols *payload.Symbols) (found []*payload.Op) {
	if op.Def().VerifySymbols != nil {
		for _, attr := range op.Attrs() {
			found = append(found, choice.Callees(op, attr.Value, symbols)...)
		}
	}
	return found
}

func (u *Unit) remark(loc payload.Loc, format string, args ...any) *payload.Diagnostic {
	remark := payload.Errorf(loc, format, args...)
	remark.Severity = payload.SeverityRemark
	u.report(remark)
	return remark
}
