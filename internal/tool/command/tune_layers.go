package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/ir/solver"
	"github.com/tinytile/tinytile/internal/tool/tune"
	"github.com/tinytile/tinytile/internal/tool/tune/layer"
	"github.com/tinytile/tinytile/internal/tool/tune/space"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// leastLayers makes a function a model, which is tuned by layer unless the user says otherwise.
const leastLayers = 4

// whyNotByLayer names a flag that is for a search of the whole payload, or is "".
func (f *tuneFlags) whyNotByLayer(flags *pflag.FlagSet) string {
	for _, name := range []string{"count", "list", "emit-smtlib", "log", "shard", "report", "measure-with"} {
		if flags.Changed(name) {
			return "--layers cannot go with --" + name
		}
	}
	if !f.retune || f.kernel.schedule.schedule == "" {
		return "--layers needs --retune and --schedule"
	}
	return ""
}

// layeredSubject is what to tune, with its layers if it is to be tuned by layer.
func (f *tuneFlags) layeredSubject(s *session, flags *pflag.FlagSet, args []string) (tune.Subject, []*layer.Layer, error) {
	obstacle := f.whyNotByLayer(flags)
	if f.layers && obstacle != "" {
		return tune.Subject{}, nil, usagef("%s", obstacle)
	}
	isDefault := obstacle == "" && !flags.Changed("layers") && f.budget > 0 && f.trials < 0
	if !f.layers && !isDefault {
		subject, err := f.loggedSubject(s, args)
		return subject, nil, err
	}
	program, err := f.kernel.load(s, args)
	if err != nil {
		return tune.Subject{}, nil, err
	}
	layers, err := f.layersOf(program)
	if !f.layers && len(layers) < leastLayers {
		subject, err := f.subjectOf(s, program)
		return subject, nil, err
	}
	return tune.Subject{Program: program, Space: &space.Space{}, AllowUnsafe: f.kernel.schedule.allowUnsafe}, layers, err
}

func (f *tuneFlags) layersOf(program *interp.Program) ([]*layer.Layer, error) {
	function, err := f.kernel.chosen(program.Payload)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(choice.All(program.Entry), func(c choice.Choice) bool { return c.Selection() == nil }) {
		return nil, payload.Errorf(payload.Loc{}, "--layers needs a selection for each choice").Helpf("give one with --set=NAME=VALUE")
	}
	layers := layer.All(program.Context, function)
	if layers == nil {
		return nil, function.Errorf("@%s has no layer: no structured op on static tensors that reduces", function.SymbolName())
	}
	return layers, nil
}

// runLayers measures the model first, which tells how much of the budget to keep for measuring it again at the end.
// Those results are the reference, since a model takes too long without a schedule.
func (t *tuning) runLayers(layers []*layer.Layer) error {
	f := t.flags
	t.search = tune.Search{Strategy: f.strategy, Seed: f.seed, MostTrials: f.trials, Lenient: f.timeout == 0, Margin: timingMargin}
	t.search.Limit = cmp.Or(f.timeout, leastLimit)
	t.results.Timed = true
	timer, err := t.newTimer()
	if err != nil {
		return err
	}
	before := time.Now()
	untuned, err := timer.Candidate(t.ctx, nil, 0)
	applying := time.Since(before)
	if err == nil {
		_, err = untuned.Measure(t.ctx)
	}
	if err != nil {
		return fmt.Errorf("with the schedule's own selections, %w", err)
	}
	var deadline time.Time
	if f.budget > 0 {
		const margin = 1.25 // For the final rounds.
		deadline = t.start.Add(f.budget - applying - time.Duration(margin*float64(time.Since(before))))
	}
	improved, err := t.searchLayers(timer, layers, deadline)
	if err != nil {
		return err
	}
	if err := t.adoptIfFaster(timer, untuned, improved); err != nil {
		return err
	}
	return t.writeSchedule("by layer, for the lines of " + t.subject.Program.Payload.Loc().Source().Name())
}

// searchLayers shares the time among the layers by their work, but gives none too little to learn anything.
func (t *tuning) searchLayers(whole *tune.Timer, layers []*layer.Layer, deadline time.Time) (improved []*tune.LayerResult, err error) {
	const leastTime = 8 * time.Second
	search := tune.LayerSearch{Whole: whole, Pinned: t.flags.kernel.schedule.pinned, Solver: solver.Named(t.flags.solver), Like: t.search}
	ctx := t.ctx
	if !deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline)
		defer cancel()
	}
	work := 0.0
	for _, l := range layers {
		work += l.Work
	}
	for i, l := range layers {
		until := deadline
		if !deadline.IsZero() {
			left := time.Until(deadline)
			// A search may overrun its own deadline by its final rounds, so the last one ends early.
			until = time.Now().Add(min(max(time.Duration(float64(left)*l.Work/work), leastTime), left*3/4))
		}
		work -= l.Work
		result, err := search.Run(ctx, l, until)
		if ctx.Err() != nil && t.ctx.Err() == nil {
			fmt.Fprintf(t.stderr, "%d of %d layers keep the default; a larger --budget reaches them\n", len(layers)-i, len(layers))
			break
		}
		if err != nil {
			return nil, cmp.Or(t.ctx.Err(), err)
		}
		fmt.Fprintf(t.stderr, "line %d, %s, %d like it: %s\n", l.Roots[0].Loc().Line(), l.Roots[0].Name(), len(l.Roots), t.layerVerdict(result))
		if result != nil && result.Gain() > 1 {
			improved = append(improved, result)
		}
	}
	return improved, nil
}

func (t *tuning) layerVerdict(r *tune.LayerResult) string {
	switch {
	case r == nil:
		return "no knob is asked about it"
	case r.Gain() == 1:
		return fmt.Sprintf("%d trials; the default stays", len(r.Search.Trials))
	}
	return fmt.Sprintf("%d trials; %.2f times as fast with %s", len(r.Search.Trials), r.Gain(), r.Search.Space.Describe(r.Finalists[0].Point))
}

// adoptIfFaster keeps the layers' selections if the whole model is right and clearly faster with them.
func (t *tuning) adoptIfFaster(timer *tune.Timer, untuned *tune.Candidate, improved []*tune.LayerResult) error {
	if improved == nil {
		fmt.Fprintln(t.stderr, "the default stays: no layer had a clearly better candidate")
		return nil
	}
	rw := payload.NewRewriter(t.ir)
	before := map[*payload.Op]payload.Attr{}
	for _, c := range choice.All(t.subject.Program.Entry) {
		before[c.Op] = c.Op.Attr(choice.ByLineAttr)
	}
	for _, result := range improved {
		result.Adopt(rw)
	}
	var field []*tune.Finalist
	tuned, err := timer.Candidate(t.ctx, nil, 0)
	if err == nil {
		t.search.Deadline = time.Now() // So that there are only the fewest rounds.
		field, err = t.search.Duel(t.ctx, untuned, tuned)
	}
	if _, isOfCandidate := errors.AsType[*tune.Failure](err); err != nil && !isOfCandidate {
		return err
	}
	if err == nil && !field[0].IsDefault && field[0].Failure == nil && field[1].Failure == nil {
		const verdict = "best: %s, which is %.2f times as fast as the default\n"
		fmt.Fprintf(t.stderr, verdict, t.results.Score(field[0].Score()), field[1].Score()/field[0].Score())
		return nil
	}
	fmt.Fprintln(t.stderr, "the default stays: the whole model is not clearly better with the layers' choices")
	for op, lines := range before {
		rw.SetAttr(op, choice.ByLineAttr, lines)
	}
	return nil
}
