package tune

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/ir/solver"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/internal/tool/tune/layer"
	"github.com/tinytile/tinytile/internal/tool/tune/space"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// LayerSearch tunes the layers of a model one by one, each as a small kernel of its own.
type LayerSearch struct {
	// Whole times the model. Each layer is timed in the same way.
	Whole *Timer
	// Pinned choices keep their selections.
	Pinned []choice.Choice
	Solver solver.Solver
	// Like is the pattern for each layer's search.
	Like Search
}

// LayerResult is a finished search of one layer.
type LayerResult struct {
	Layer     *layer.Layer
	Search    *Search
	Finalists []*Finalist
}

// Run searches one layer until a deadline, and leaves the schedule as it was. There is no result if no knob concerns the layer.
// The default is tried first, and so gives the results that the others must give.
func (s *LayerSearch) Run(ctx context.Context, l *layer.Layer, deadline time.Time) (*LayerResult, error) {
	whole := s.Whole.Program
	timer := *s.Whole
	timer.Program = &interp.Program{Context: whole.Context.WithReporter(nil), Payload: l.Module, Entry: whole.Entry}
	own, err := timer.knobsOf(ctx, l)
	if err != nil {
		return nil, err
	}
	options := space.Options{Retune: true, AllowUnsafe: timer.AllowUnsafe}
	isOpen := func(c choice.Choice) bool { return own[c.Op] && !slices.Contains(s.Pinned, c) }
	options.Pinned = slices.DeleteFunc(choice.All(whole.Entry), isOpen)
	timer.Space, err = space.Extract(ctx, timer.Program, options)
	if err != nil || len(timer.Space.Choices) == 0 {
		return nil, err
	}
	search := s.Like
	search.Space = timer.Space
	search.Scorer = timer.Candidate
	search.Deadline = deadline
	search.Solutions, err = s.Solver(ctx, timer.Space.Problem)
	if err != nil {
		return nil, err
	}
	work := &Workload{Function: l.Function}
	for i, arg := range l.Function.Body().Args() {
		work.Args = append(work.Args, array.Random(arg.Type().Elem(), arg.Type().Shape(), uint64(i)))
	}
	timer.Workloads = []*Workload{work}
	rw := payload.NewRewriter(whole.Context)
	for _, c := range timer.Space.Choices {
		defer c.Select(rw, c.Selection())
	}
	if err := search.Run(ctx); err != nil {
		return nil, err
	}
	finalists, err := search.Final(ctx)
	return &LayerResult{l, &search, finalists}, err
}

// knobsOf finds the knobs that the schedule asks about ops of a layer, and so can have selections for its lines.
func (s Subject) knobsOf(ctx context.Context, l *layer.Layer) (map[*payload.Op]bool, error) {
	own := map[*payload.Op]bool{}
	err := s.apply(ctx, s.program(nil), 0, interp.Observer{Before: func(step *interp.Step) error {
		if step.Op.Is(choice.KnobName) && choice.Subject(step.Op) != nil {
			subject := step.Handles.Get(choice.Subject(step.Op)).Ops()
			own[step.Op] = own[step.Op] || len(subject) == 1 && slices.Contains(l.Lines, subject[0].Loc().Line())
		}
		return nil
	}})
	if _, isOfSchedule := errors.AsType[*Failure](err); isOfSchedule { // It was written for the whole model.
		return nil, nil
	}
	return own, err
}

// Gain is how many times as fast as the default the winner is; 1 if the default stays.
func (r *LayerResult) Gain() float64 {
	winner := r.Finalists[0]
	i := slices.IndexFunc(r.Finalists, func(f *Finalist) bool { return f.IsDefault })
	if i <= 0 || r.Finalists[i].Failure != nil {
		return 1
	}
	return r.Finalists[i].Score() / winner.Score()
}

// Adopt gives the layer's lines the winner's selections.
func (r *LayerResult) Adopt(rw *payload.Rewriter) {
	winner := r.Finalists[0].Point
	for i, c := range r.Search.Space.Choices {
		if option := c.Option(winner[i]); r.Search.Space.IsReached(winner, i) && option != c.Selection() {
			for _, line := range r.Layer.Lines {
				c.SelectForLine(rw, line, option)
			}
		}
	}
}

// Duel measures two candidates in turns, and returns them as finalists, the winner first. The holder wins unless it is clearly beaten.
func (s *Search) Duel(ctx context.Context, holder, challenger *Candidate) ([]*Finalist, error) {
	return s.rounds(ctx, []*Finalist{{IsDefault: true, candidate: holder}, {candidate: challenger}})
}
