package transform

import "github.com/tinytile/tinytile/payload"

// Facts is the capability of a step that says what holds of its handles on any payload, for `lint` and the editor.
// What a step consumes is in its Semantics, so one without Facts is linted too; its results are then unknown.
type Facts struct {
	// Takes, if set, is what the first operand must point to.
	Takes *Kind
	// Describe, if set, states the rest. The op has been verified, and its consumed operands can still be named.
	Describe func(f Flow, op *payload.Op)
}

// Kind is a set of kinds of payload op.
type Kind struct {
	// Name is for messages, such as "a loop". Without one, they list Ops.
	Name string
	// Ops and, if it is set, Match say which ops belong.
	Ops   []string
	Match func(def *payload.OpDef) bool
}

// Flow is a step's view of the linter, as State is its view of the interpreter. Each statement must hold whenever
// the step succeeds; a step that cannot tell says nothing. Only the linter implements it, and it may gain methods.
type Flow interface {
	// Context has the known ops and passes.
	Context() *payload.Context

	// Takes says that the step fails on an op of the handle that is not of the kind.
	Takes(handle *payload.Value, kind *Kind)
	// Is says that the ops of a handle are of a kind.
	Is(handle *payload.Value, kind *Kind)
	// Like says that the ops of a result are of the same kind as those of a handle.
	Like(result, handle *payload.Value)

	// Joins says that a result holds all that the handles do, and nothing else.
	Joins(result *payload.Value, handles ...*payload.Value)
	// Picks says that a result holds some of what a handle does.
	Picks(result, handle *payload.Value)
	// Finds says that a result holds every op of its kind that is inside the scope.
	Finds(result, scope *payload.Value)
	// Inside says that all that one handle holds is nested in the ops of another.
	Inside(inner, outer *payload.Value)
	// Beside says that the ops of a result are inside whatever those of a handle are, or were.
	Beside(result, handle *payload.Value)
	// Near says that the ops of a result are in the same functions as those of a handle.
	Near(result, handle *payload.Value)
	// Hoists says that the step may move ops out of the loops around them.
	Hoists()

	// Misnamed reports that a name which is written in the step names nothing. The finding's location is ignored.
	Misnamed(name string, finding *payload.Diagnostic)
}
