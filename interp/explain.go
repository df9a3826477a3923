package interp

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// located is a failure with the step at which it arose. Most are silenced, so the words wait until explain.
type located struct {
	error
	step *Step
}

func (l *located) Unwrap() error { return l.error }

// stopped carries an observer's error out of the run.
type stopped struct{ error }

// locate ties an error to the current step, unless it comes from an inner one.
func (m *machine) locate(err error) error {
	switch err.(type) { //nolint:errorlint // An error that wraps a located one is a new failure.
	case nil, *located, stopped:
		return err
	}
	return &located{err, m.step}
}

// explain turns a failure into its diagnostic: what failed, on what, how we got here, and what to do.
func explain(err error) error {
	var stop stopped
	var at *located
	if errors.As(err, &stop) {
		return stop.error
	}
	if !errors.As(err, &at) {
		return err
	}
	d := payload.AsDiagnostic(at.error, payload.Loc{})
	if at.step != nil && d.Loc != at.step.Op.Loc() {
		if d.Loc.Source() != nil {
			d.Notes = append([]*payload.Diagnostic{{Severity: payload.SeverityNote, Loc: d.Loc, Message: "the cause is here"}}, d.Notes...)
		}
		d.Loc = at.step.Op.Loc()
	}
	var failure *transform.Failure
	var target *payload.Op
	if errors.As(at.error, &failure) {
		target = failure.Target()
		if failure.Help() != "" {
			d.Help = failure.Help()
		}
	}
	addContext(d, target, at.step)
	if d.Help == "" && transform.IsSilenceable(at.error) {
		d.Help = "this failure is silenceable; use failures(suppress) to go on, or transform.alternatives to try something else"
	}
	return d
}

// explained is a failure in words, in which errors.As finds both the diagnostic and the transform.Failure.
type explained struct{ words, cause error }

func (e explained) Error() string   { return e.words.Error() }
func (e explained) Unwrap() []error { return []error{e.words, e.cause} }

// observed is a step's failure as observers get it.
func observed(err error) error {
	if err == nil {
		return nil
	}
	return explained{explain(err), err}
}

// A longer chain of includes is shown by its two ends.
const mostFramesShown = 12

func addContext(d *payload.Diagnostic, target *payload.Op, step *Step) {
	if target != nil {
		d.Note(target.Loc(), "applied to %s", describe(target))
	}
	var frames []*Step
	for ; step != nil && step.Parent != nil; step = step.Parent {
		frames = append(frames, step)
	}
	for i, inner := range frames {
		caller := inner.Parent.Op
		switch callee := inner.Op.Parent().SymbolName(); {
		case i == mostFramesShown/2 && len(frames) > mostFramesShown:
			d.Note(payload.Loc{}, "through %d more levels", len(frames)-mostFramesShown)
		case i > mostFramesShown/2 && i < len(frames)-mostFramesShown/2:
		case caller.Is(sequences.IncludeName):
			d.Note(caller.Loc(), "in @%s, included here with failures(%s)", callee, caller.Text("failure_propagation_mode"))
		case callee != "":
			d.Note(caller.Loc(), "in @%s, run by this %s", callee, caller.Name())
		default:
			d.Note(caller.Loc(), "in this %s", caller.Name())
		}
	}
}

// describe names a payload op by its kind, its main type and its origin.
func describe(op *payload.Op) string {
	text := op.Name()
	switch {
	case op.SymbolName() != "":
		text += " @" + op.SymbolName()
	case op.NumResults() > 0:
		text += fmt.Sprintf(" on %v", op.Result(0).Type())
	case op.NumOperands() > 0 && op.Operand(op.NumOperands()-1).Type().IsShaped():
		text += fmt.Sprintf(" on %v", op.Operand(op.NumOperands()-1).Type())
	}
	if step := op.Step(); step != nil && step.Loc().Source() == op.Loc().Source() {
		text += fmt.Sprintf(", made from this op by the step on line %d", step.Loc().Line())
	} else if step != nil {
		text += fmt.Sprintf(", made from this op by the step at %v", step.Loc())
	}
	return text
}

// handleName finds the name that the schedule gives a handle, for messages.
func handleName(handle *payload.Value) string {
	_, column := handle.Loc().Position()
	line := handle.Loc().LineText()
	column = min(max(column-1, 0), len(line))
	if handle.IsArg() {
		if name, _, found := strings.Cut(line[column:], ":"); found && strings.HasPrefix(name, "%") {
			return "the handle " + strings.TrimSpace(name)
		}
		return "a handle"
	}
	names, found := strings.CutSuffix(strings.TrimSpace(line[:column]), "=")
	list := strings.Split(names[max(strings.Index(names, "%"), 0):], ",")
	if !found || len(list) != handle.Op().NumResults() || strings.Contains(names, ":") {
		return "a handle"
	}
	return "the handle " + strings.TrimSpace(list[handle.Index()])
}

func staleHandle(handle *payload.Value, why *handles.Staleness) error {
	consumer := why.By.Owner()
	d := payload.Errorf(payload.Loc{}, "%s is stale: %s consumed it, on line %d", handleName(handle), consumer.Name(), consumer.Loc().Line())
	if why.Consumed != nil {
		d.Message = fmt.Sprintf("%s is stale: %s, on line %d, consumed %s, and so may have erased what this one points to",
			handleName(handle), consumer.Name(), consumer.Loc().Line(), handleName(why.By.Value()))
	}
	d.Note(handle.Loc(), "the stale handle is defined here").Note(consumer.Loc(), "this step consumes its operand %d", why.By.Index())
	if why.Consumed != nil {
		d.Note(why.Consumed.Loc(), "the consumed handle pointed to this %s", why.Consumed.Name())
	}
	if why.Through != why.Consumed {
		d.Note(why.Through.Loc(), "the stale handle points to this %s inside it", why.Through.Name())
	}
	return d.Helpf("use a handle that the consuming step returns, or match the op again after it")
}
