package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/pipeline"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// recorder fills in a run, and holds it to the limits.
type recorder struct {
	*run
	ctx     context.Context
	current atomic.Pointer[interp.Step]
	table   *handles.Table
	opsLeft int
}

// watcherName is that of a step which the editor puts first, since only a step can listen to the run's rewriter.
const watcherName = "transform.tinytile.watch"

func (r *recorder) apply(program *interp.Program, extra func(*interp.Program) interp.Observer) {
	watcher := &payload.OpDef{Name: watcherName, Impls: []any{&transform.Semantics{
		Apply: func(s transform.State, _ *payload.Op) ([]handles.Binding, error) {
			s.Rewriter().Listen(&payload.Listener{Inserted: r.inserted, Modified: r.changed, Erasing: r.changed})
			return nil, nil
		},
	}}}
	payload.NewRewriter(program.Context).At(payload.AtStart(program.Entry.Body())).CreateFrom(watcher, payload.Spec{})
	observers := []interp.Observer{{Before: r.before, After: r.after, Ran: r.ran, Suppressed: r.suppressed}}
	if extra != nil {
		observers = append(observers, extra(program))
	}
	err := program.Apply(interp.Options{AllowUnsafe: r.plan.allowsUnsafe, Observers: observers})
	var crash *interp.Panic
	if errors.As(err, &crash) {
		if limit, isLimit := crash.Value.(stop); isLimit {
			err = limit.cause
		}
	}
	switch {
	case errors.Is(err, context.Canceled):
	case errors.As(err, new(exceeded)):
		r.reports = append(r.reports, stoppedAt(r.current.Load(), err))
	case errors.As(err, &crash):
		r.reports = append(r.reports, report{payload.Errorf(payload.Loc{}, "internal error: %v", crash.Value), pathTo(r.current.Load())})
	case err != nil:
		r.failed(payload.AsDiagnostic(err, program.Entry.Loc()))
	default:
		r.verify(program)
	}
}

func (r *recorder) verify(program *interp.Program) {
	if err := payload.Verify(program.Payload); err != nil {
		fault := payload.AsDiagnostic(err, payload.Loc{})
		r.failed(payload.Errorf(program.Entry.Loc(), "the schedule leaves a payload that is not valid: %s", fault.Message).
			Note(fault.Loc, "the op comes from here"))
	}
}

// stop unwinds a step from within a rewrite.
type stop struct{ cause error }

func (r *recorder) inserted(*payload.Op) {
	r.opsLeft--
	if r.opsLeft < 0 {
		panic(stop{exceeded{"the editor stops a run that makes this many ops"}})
	}
	r.stopIfLate()
}

func (r *recorder) changed(op *payload.Op) {
	r.stopIfLate()
	r.touch(r.current.Load(), op)
}

func (r *recorder) stopIfLate() {
	if r.ctx.Err() != nil {
		panic(stop{context.Cause(r.ctx)})
	}
}

func (r *recorder) before(step *interp.Step) error {
	r.current.Store(step)
	if step.Op == step.Op.Block().First() {
		r.sight(step.Handles, nil, step.Op.Block().Args()...)
	}
	r.sight(step.Handles, step.Op, step.Op.Operands()...)
	r.table = step.Handles
	// Merging and replicating make no ops, yet can fill the memory.
	entries := 0
	for i, operand := range step.Op.Operands() {
		bound := step.Handles.Get(operand)
		for _, op := range bound.Ops() {
			r.touch(step, op)
		}
		if i > 0 && step.Op.Is("transform.replicate") {
			entries += bound.Len() * step.Handles.Get(step.Op.Operand(0)).Len()
		}
		entries += bound.Len()
	}
	if entries > DefaultOpLimit {
		return exceeded{"the editor stops a run whose handles grow this long"}
	}
	return context.Cause(r.ctx)
}

func (r *recorder) after(step *interp.Step, failure error) error {
	if failure == nil {
		r.sight(step.Handles, nil, step.Op.Results()...)
	}
	r.current.Store(step.Parent)
	return nil
}

// ran sees the operands of a terminator, which is no step.
func (r *recorder) ran(block *payload.Block, _ *interp.Step, failure error) {
	if failure != nil || r.table == nil {
		return
	}
	if block.First() == block.Last() {
		r.sight(r.table, nil, block.Args()...)
	}
	r.sight(r.table, block.Last(), block.Last().Operands()...)
}

// reported takes a warning or a remark.
func (r *recorder) reported(d *payload.Diagnostic) {
	r.add(report{d, append(pathTo(r.current.Load()), d.Loc)})
}

var missingPassPattern = pattern(`^no built-in pass is named "([^"]+)"`)

// failed takes a failure, whose notes lead from its step out through the includes.
func (r *recorder) failed(d *payload.Diagnostic) {
	if match := missingPassPattern().FindStringSubmatch(d.Message); match != nil && pipeline.IsUpstream(match[1]) {
		d.Severity = payload.SeverityRemark
		d.Message = fmt.Sprintf("the run ends here: the pass %s needs mlir-opt, and the editor starts no program", match[1])
		d.Help = ""
	}
	path := []payload.Loc{d.Loc}
	for _, note := range d.Notes {
		if strings.HasPrefix(note.Message, "in ") {
			path = append(path, note.Loc)
		}
	}
	r.add(report{d, path})
}

func (r *recorder) suppressed(d *payload.Diagnostic) {
	r.hint(d.Loc, "this step fails, and the schedule goes on: %s", d.Message)
}

func (r *recorder) hint(loc payload.Loc, format string, args ...any) {
	d := payload.Errorf(loc, format, args...)
	d.Severity = payload.SeverityNote
	r.add(report{d, []payload.Loc{loc}})
}

// mostReports bounds the warnings and remarks of a run.
const mostReports = 200

func (r *recorder) add(next report) {
	isRepeat := slices.ContainsFunc(r.reports, func(old report) bool {
		return old.Loc == next.Loc && (old.Message == next.Message || old.Severity == payload.SeverityNote && old.Severity == next.Severity)
	})
	if !isRepeat && (len(r.reports) < mostReports || next.Severity == payload.SeverityError) {
		r.reports = append(r.reports, next)
	}
}

// pathTo lists a step and those that run it, innermost first.
func pathTo(step *interp.Step) (path []payload.Loc) {
	for ; step != nil; step = step.Parent {
		path = append(path, step.Op.Loc())
	}
	return path
}
