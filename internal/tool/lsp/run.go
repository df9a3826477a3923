package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/ir/pipeline"
	"github.com/tinytile/tinytile/internal/tool/lint"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// The limits on a run.
const (
	DefaultTimeLimit = 3 * time.Second
	DefaultOpLimit   = 500_000
	// grace is how long a run gets to notice that its time is up. A step that changes nothing cannot, and is left behind.
	grace = 500 * time.Millisecond
	// mostRunners bounds the runs at one time, those left behind included.
	mostRunners = 4
)

// runsFor runs the plans of a file. Its error is that of a snapshot which is out of date.
func (s *snapshot) runsFor(source *payload.Source) (runs []*run, err error) {
	for _, p := range s.plansFor(source) {
		runs = append(runs, s.runs.get(p.key(), func() *run { return s.execute(p, nil) }))
	}
	return runs, s.ctx.Err()
}

// execute runs a plan within the limits. extra, if set, gives another observer for each program.
func (s *snapshot) execute(p plan, extra func(*interp.Program) interp.Observer) *run {
	limit := cmp.Or(s.TimeLimit, DefaultTimeLimit)
	ctx, cancel := context.WithTimeoutCause(s.ctx, limit, exceeded{fmt.Sprintf("the editor stops a run after %v", limit)})
	defer cancel()
	r := &recorder{run: newRun(p), ctx: ctx, opsLeft: cmp.Or(s.OpLimit, DefaultOpLimit)}
	select {
	case s.runners <- struct{}{}:
	case <-ctx.Done():
		return r.run
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() { <-s.runners }()
		s.logIfFails(func() error { return s.runParts(r, extra) })
	}()
	select {
	case <-done:
		return r.run
	case <-ctx.Done():
	}
	if s.ctx.Err() == nil {
		select {
		case <-done:
			return r.run
		case <-time.After(grace):
		}
	}
	abandoned := newRun(p)
	abandoned.reports = []report{stoppedAt(r.current.Load(), context.Cause(ctx))}
	return abandoned
}

// exceeded is the limit that stopped a run.
type exceeded struct{ limit string }

func (e exceeded) Error() string { return e.limit }

func stoppedAt(step *interp.Step, cause error) report {
	d := payload.Warningf(payload.Loc{}, "%v", cause).Helpf("the command line has no such limit")
	return report{d, pathTo(step)}
}

func (s *snapshot) runParts(r *recorder, extra func(*interp.Program) interp.Observer) error {
	source, err := s.readFile(r.plan.payload)
	if err != nil {
		return nil // A test may name a file that an earlier command of it makes.
	}
	for _, part := range lint.Parts(source) {
		program, err := s.load(r, isolate(source, part))
		if err != nil {
			r.loadError = cmp.Or(r.loadError, payload.AsDiagnostic(err, payload.Loc{}))
		} else if program.Entry != nil && r.ctx.Err() == nil {
			r.apply(program, extra)
		}
	}
	return nil
}

// isolate blanks what precedes a part, so that the part keeps its offsets and lines.
func isolate(source *payload.Source, part lint.Part) *payload.Source {
	if part.Start == 0 && part.End == len(source.Text()) {
		return source
	}
	text := []byte(source.Text()[:part.End])
	for i, c := range text[:part.Start] {
		if c != '\n' {
			text[i] = ' '
		}
	}
	return payload.NewSource(source.Name(), string(text))
}

func (s *snapshot) load(r *recorder, source *payload.Source) (program *interp.Program, err error) {
	p := r.plan
	options := interp.LoadOptions{
		Stock: p.named, Entry: p.entry, Libraries: p.libraries, Read: s.readFile, Optional: true, AllowUnregistered: true,
	}
	if p.schedule != "" {
		options.Schedule, err = s.readFile(p.schedule)
		if err != nil {
			return nil, err
		}
	}
	program, err = interp.Load(s.Context.WithReporter(r.reported), source, options)
	if err != nil || program.Entry == nil {
		return program, err
	}
	rw := payload.NewRewriter(s.Context)
	for _, setting := range p.settings {
		name, value, _ := strings.Cut(setting, "=")
		if _, err := choice.Set(rw, program.Entry, name, value); err != nil {
			return nil, err
		}
	}
	for _, open := range choice.All(program.Entry) {
		if first := firstOption(open.Options()); open.Selection() == nil && first != nil {
			open.Select(rw, first)
			r.hint(open.Op.Loc(), "%q has no selection, so the editor takes %s", open.Name, open.Options().Label(first))
		}
	}
	return program, nil
}

func firstOption(options choice.Options) payload.Attr {
	switch {
	case options.Range != nil:
		return payload.Int(options.Range.Type, options.Range.First)
	case len(options.List) > 0:
		return options.List[0]
	}
	return nil
}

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
