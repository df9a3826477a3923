// Package interp runs Transform-dialect schedules. Load reads a payload and its schedule,
// and Program.Apply runs the one on the other.
package interp

import (
	"fmt"
	"io"
	"runtime/debug"
	"slices"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/builtin"
)

// NewContext returns a context with every built-in op and pass, and those of the extensions.
func NewContext(extensions ...payload.Extension) *payload.Context {
	own := payload.Extension{Ops: slices.Concat(sequenceOps, controlOps)}
	return payload.NewContext(append([]payload.Extension{builtin.OnDemand(), own}, extensions...)...)
}

// Options adjusts a run. Warnings and remarks go to the context's reporter.
type Options struct {
	// AllowUnsafe turns the refusal of a step that changes the kernel's result into a warning.
	AllowUnsafe bool
	// Output receives what transform.print prints. Nil drops it.
	Output io.Writer
	// Args binds the entry's arguments after the first.
	Args []handles.Binding
	// Observers are told of each step.
	Observers []Observer
}

// Observer watches a run. Any field may be nil. An error from it stops the run, and Apply returns it.
type Observer struct {
	// Before precedes each step, also those that run other steps.
	Before func(step *Step) error
	// After follows it, once its results are bound. failure is nil if it succeeded. Otherwise
	// payload.AsDiagnostic gives its message, and transform.IsSilenceable its kind.
	After func(step *Step, failure error) error
	// Ran follows each run of a sequence's body or a region, while its handles are still bound. by is nil for the entry.
	Ran func(block *payload.Block, by *Step, failure error)
	// Suppressed is told of a silenceable failure that the schedule went on from.
	Suppressed func(failure *payload.Diagnostic)
}

// Step is one execution of a transform op.
type Step struct {
	Op *payload.Op
	// Parent is the include, loop or other step that is running this one, or nil.
	Parent *Step
	// Handles is the live table of the run, which an observer may read.
	Handles *handles.Table
}

// Program is a payload with a schedule for it.
type Program struct {
	Context *payload.Context
	// Payload is the op that the entry's first argument points to.
	Payload *payload.Op
	// Entry is the named sequence or transform.sequence to run; nil if there is no schedule.
	Entry *payload.Op
}

// Apply runs the schedule, changing the payload in place. The schedule must have been verified;
// the payload is not verified afterwards. A failure is a *payload.Diagnostic or a *Panic.
func (p *Program) Apply(options Options) (err error) {
	if p.Entry == nil {
		return nil
	}
	m := newMachine(p.Context, p.Payload, options)
	defer func() {
		if value := recover(); value != nil {
			crash := &Panic{Value: value, Stack: string(debug.Stack())}
			err = crash
			if m.step != nil {
				crash.Step = m.step.Op
			}
		}
	}()
	return explain(m.enter(p.Entry))
}

// Panic is a bug in the product or in an extension, caught while a step ran.
type Panic struct {
	Step  *payload.Op // Nil between steps.
	Value any
	Stack string
}

func (p *Panic) Error() string {
	if p.Step == nil {
		return fmt.Sprintf("internal error: %v", p.Value)
	}
	return fmt.Sprintf("%v: internal error in %s: %v", p.Step.Loc(), p.Step.Name(), p.Value)
}
