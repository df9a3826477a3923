package lsp

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/tool/lint"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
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
