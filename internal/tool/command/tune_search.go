package command

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/ir/solver"
	"github.com/tinytile/tinytile/internal/tool/backend"
	"github.com/tinytile/tinytile/internal/tool/tune"
	"github.com/tinytile/tinytile/internal/tool/tune/report"
	"github.com/tinytile/tinytile/internal/tool/tune/resolve"
	"github.com/tinytile/tinytile/internal/tool/tune/triallog"
	"github.com/tinytile/tinytile/payload"
)

// tuning is one search of the tune command.
type tuning struct {
	*session
	flags   *tuneFlags
	subject tune.Subject
	start   time.Time
	search  tune.Search
	results report.Results
}

func (t *tuning) run(solutions *solver.Solutions) (err error) {
	f := t.flags
	choices := t.subject.Space
	t.search = tune.Search{
		Space:      choices,
		Solutions:  solutions,
		Strategy:   f.strategy,
		Seed:       f.seed,
		Shard:      f.shard,
		MostTrials: f.trials,
		Lenient:    f.timeout == 0,
	}
	t.results = report.Results{Search: &t.search, Title: t.subject.Program.Payload.Loc().Source().Name(), Timed: f.command == ""}
	if f.budget > 0 {
		t.search.Deadline = t.start.Add(f.budget)
	}
	if len(choices.Choices) == 0 && !f.retune && len(choice.All(t.subject.Program.Entry)) > len(f.kernel.schedule.pinned) {
		t.report(payload.Warningf(payload.Loc{}, "the schedule has no open choice").Helpf("--retune opens those that have a selection"))
	}
	if idle := choices.Idle(); idle != nil {
		fmt.Fprintln(t.stderr, "not searched, since they never run on this payload:", strings.Join(idle, ", "))
	}
	defer func() {
		if t.search.Log != nil {
			err = errors.Join(err, t.search.Log.Close())
		}
	}()
	if f.command != "" {
		err = t.useCommand()
	} else {
		err = t.useTimer()
	}
	if err != nil {
		return err
	}
	bar := progressBar{tuning: t, live: isTerminal(t.stderr)}
	t.search.Progress = bar.show
	err = t.search.Run(t.ctx)
	bar.end()
	if err == nil {
		t.results.Finalists, err = t.search.Final(t.ctx)
	}
	if err != nil {
		bar.stoppedEarly()
		return err
	}
	t.results.Elapsed = time.Since(t.start)
	return t.conclude()
}

func (t *tuning) openLog(method string) (err error) {
	if t.flags.logs != nil {
		t.search.Log, err = triallog.Open(t.flags.logs, tune.Identify(t.subject.Program, t.subject.Space, method))
	}
	return err
}

func (t *tuning) useCommand() error {
	scorer := &tune.Command{Subject: t.subject, Line: t.flags.command, Check: !t.flags.noCheck, Warn: t.report}
	t.search.Scorer = scorer.Candidate
	t.search.Limit = cmp.Or(t.flags.timeout, 5*time.Minute)
	return t.openLog(scorer.Method())
}

func (t *tuning) newTimer() (*tune.Timer, error) {
	if _, err := backend.Compiler(); err != nil {
		return nil, payload.AsDiagnostic(err, payload.Loc{}).Helpf("install clang or gcc, set CC, or score candidates with --measure-with")
	}
	f := t.flags
	module := t.subject.Program.Payload
	functions := backend.Functions(module, true)
	if f.kernel.function != "" || f.inputs.files != nil || len(functions) < 2 {
		function, err := f.kernel.chosen(module)
		if err != nil {
			return nil, err
		}
		functions = []*payload.Op{function}
	}
	timer := &tune.Timer{Subject: t.subject, Native: f.kernel.native, Time: f.time}
	counted := true
	for _, function := range functions {
		if err := backend.CheckSignature(function); err != nil {
			return nil, err
		}
		args, err := f.inputs.arrays(function)
		if err != nil {
			return nil, err
		}
		timer.Workloads = append(timer.Workloads, &tune.Workload{Function: function, Args: args, Given: len(f.inputs.files)})
		flops, known := backend.Flops(function)
		t.results.Flops += flops
		counted = counted && known
	}
	if !counted {
		t.results.Flops = 0
	}
	return timer, nil
}

// timingMargin is the share by which a timed candidate must beat the default.
const timingMargin = 0.02

// leastLimit is the time for each stage of a trial, unless the user or a slow kernel says otherwise.
const leastLimit = 10 * time.Second

func (t *tuning) useTimer() error {
	f := t.flags
	timer, err := t.newTimer()
	if err != nil {
		return err
	}
	if err := t.openLog(timer.Method()); err != nil {
		return err
	}
	if isTerminal(t.stderr) {
		fmt.Fprintln(t.stderr, "running the kernel without a schedule, for the results that each candidate must give")
	}
	took, err := timer.RunUnscheduled(t.ctx)
	if f.budget > 0 && took > f.budget/2 {
		t.report(
			payload.Warningf(payload.Loc{}, "running the kernel without a schedule took %v, of a budget of %v",
				took.Round(time.Millisecond), f.budget).
				Helpf("a larger --budget leaves more for the search"),
		)
	}
	t.search.Scorer = timer.Candidate
	t.search.Margin = timingMargin
	t.search.Limit = cmp.Or(f.timeout, max(leastLimit, tune.Patience*took.Round(time.Second)))
	return err
}

// conclude writes the report even if there is no winner, since it then says why.
func (t *tuning) conclude() error {
	var pageErr error
	if t.flags.report != "" {
		pageErr = t.writeText(t.flags.report, t.results.HTML())
	}
	fmt.Fprint(t.stderr, t.results.Summary())
	winner := t.results.Winner()
	if winner == nil {
		return cmp.Or(t.noWinner(), pageErr)
	}
	t.subject.Space.Select(payload.NewRewriter(t.ir), winner.Point)
	return cmp.Or(t.writeSchedule(t.subject.Space.Describe(winner.Point)), pageErr)
}

// writeSchedule writes the schedule with its selections resolved, under a comment on how it was tuned.
func (t *tuning) writeSchedule(how string) error {
	program := t.subject.Program
	resolved, err := resolve.Resolve(t.ctx, program, t.subject.AllowUnsafe)
	if err != nil {
		return err
	}
	kernel := program.Payload
	if t.flags.kernel.schedule.schedule != "" {
		kernel = nil // The schedule had a file of its own, and so does the result.
	}
	heading := strings.TrimSpace("// Tuned: " + oneLine(how))
	return t.writeText(t.flags.output, heading+"\n"+resolved.Text(t.ir, kernel))
}

// oneLine keeps text inside a comment, which a line break in a knob's name would end.
func oneLine(text string) string { return strings.NewReplacer("\n", `\0A`, "\r", `\0D`).Replace(text) }

func (t *tuning) noWinner() error {
	if i := slices.IndexFunc(t.results.Finalists, func(f *tune.Finalist) bool { return f.Failure != nil }); i >= 0 {
		f := t.results.Finalists[i]
		return fmt.Errorf("no candidate works; with the choices [%s], %w", t.subject.Space.Describe(f.Point), f.Failure.Cause)
	}
	switch {
	case len(t.search.Trials) > 0:
		return payload.Errorf(payload.Loc{}, "none of the %d candidates works", len(t.search.Trials)).
			Helpf("see a failure in full with: %s --check FILE %s", program, t.results.SetFlags(t.search.Trials[0].Point))
	case t.flags.trials == 0:
		return payload.Errorf(payload.Loc{}, "there are no trials to choose from").Helpf("--trials=0 takes them from --log")
	}
	fmt.Fprintln(t.stderr, "this shard is empty: the space has fewer schedules than there are shards")
	return nil
}
