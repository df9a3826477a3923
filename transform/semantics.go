// Package transform says what a transform op is: its effects on handles, its view of the
// interpreter, and its three outcomes.
//
// An op succeeds by returning nil. A silenceable failure, made by Silenceable, means that the
// op does not apply and has left its target untouched; the schedule may go on. Any other error
// is a definite failure, and stops the run.
package transform

import (
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/payload"
)

// Semantics is the capability of a transform op, placed in its definition's Impls.
// The interpreter checks, invalidates and binds handles from the declared effects.
type Semantics struct {
	// Consumes names the operand slots whose handles go stale, since their ops may be erased.
	Consumes []string
	// ConsumesIf decides for each operand, in place of Consumes, where that depends on the op.
	ConsumesIf func(op *payload.Op, operand int, symbols *payload.Symbols) bool
	// WritesPayload is set if the op may change the payload.
	WritesPayload bool
	// Matcher allows the op in the matchers of foreach_match and collect_matching.
	Matcher bool
	// AllowsRepeats lets a consumed handle point to one op twice.
	AllowsRepeats bool
	// DropsLostOps lets other handles silently lose an op that was replaced by one of another kind.
	// Otherwise that is a silenceable failure, if such a handle is used later.
	DropsLostOps bool

	// Each runs once per op of the first operand, with the insertion point before target, and
	// returns one binding per result, to be concatenated. A silenceable failure on one target
	// does not keep the others from being tried.
	Each func(s State, op, target *payload.Op) ([]handles.Binding, error)
	// Apply, in place of Each, runs once and returns one binding per result.
	// Results that it leaves out are empty. With neither, applying the op is an error.
	Apply func(s State, op *payload.Op) ([]handles.Binding, error)
}

// PatternSet is the capability of an op that may stand in transform.apply_patterns.
type PatternSet struct {
	Patterns func(op *payload.Op) []*payload.Pattern
}

// State is a transform op's view of the interpreter.
// Only package interp implements it, and it may gain methods.
type State interface {
	// Rewriter makes every change to the payload, so that handles follow.
	Rewriter() *payload.Rewriter
	// Root is the payload op that the schedule was started on.
	Root() *payload.Op

	// Binding is what a handle of any kind points to.
	Binding(handle *payload.Value) handles.Binding
	// Ops is what an op handle points to.
	Ops(handle *payload.Value) []*payload.Op
	// Values is what a value handle points to.
	Values(handle *payload.Value) []*payload.Value
	// Params is what a parameter holds.
	Params(handle *payload.Value) []payload.Attr
	// Follow makes the handles to op point to an op of any kind. Call it before replacing op.
	Follow(op, replacement *payload.Op)

	// Run interprets a block up to its first failure, and returns what its terminator yields:
	// after a silenceable failure, as much of that as was already bound.
	Run(block *payload.Block, args ...handles.Binding) ([]handles.Binding, error)
	// RunText is Run for the first transform.named_sequence in a text, which may use any step, pattern set, pass or
	// stock sequence. A run reads each text once. What the sequence consumes, the running op should declare as consumed.
	RunText(text string, args ...handles.Binding) ([]handles.Binding, error)
	// Sequence returns the named sequence that the running op would reach by that name, or nil.
	Sequence(name string) *payload.Op

	// Unsafe reports that the step would change what the payload computes. It returns the
	// silenceable failure to give up with; or, where the user allows such steps, warns and returns nil.
	Unsafe(target *payload.Op, format string, args ...any) error
	// Doubt warns that the step cannot be shown to keep what the payload computes, and suggests --check.
	Doubt(target *payload.Op, format string, args ...any)
	// Warn warns at the running step. target may be nil.
	Warn(target *payload.Op, format string, args ...any)
	// Print writes to the output of transform.print.
	Print(text string)
}

// Consumes reports whether a transform op consumes one of its operands.
func Consumes(op *payload.Op, operand int, symbols *payload.Symbols) bool {
	semantics := payload.Impl[Semantics](op.Def())
	if semantics == nil {
		return false
	}
	if semantics.ConsumesIf != nil {
		return semantics.ConsumesIf(op, operand, symbols)
	}
	for i, slot := range op.Def().Operands {
		for _, name := range semantics.Consumes {
			if start, end := op.GroupRange(i); name == slot.Name && operand >= start && operand < end {
				return true
			}
		}
	}
	return false
}
