// Package tune searches the space of a schedule for the fastest candidate.
package tune

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/tinytile/tinytile/internal/ir/solver"
	"github.com/tinytile/tinytile/internal/tool/tune/space"
	"github.com/tinytile/tinytile/internal/tool/tune/triallog"
)

// A Scorer turns a point into a candidate. Each stage of its work and the candidate's may take as long as limit, unless that is 0.
// Their errors are a *Failure if the candidate is at fault; any other stops the search.
type Scorer func(ctx context.Context, p space.Point, limit time.Duration) (*Candidate, error)

// Candidate is a schedule that applied.
type Candidate struct {
	// Code is equal for candidates that are bound to score alike.
	Code string
	// Measure may be called several times. Lower is better.
	Measure func(ctx context.Context) (float64, error)
}

// Failure is why a candidate has no score.
type Failure struct {
	Status triallog.Status
	Cause  error
}

func (f *Failure) Error() string { return f.Cause.Error() }

// Trial is a logged trial at a point of the space.
type Trial struct {
	triallog.Trial
	Point space.Point
}

// Search is one run of the tuner.
type Search struct {
	Space     *space.Space
	Solutions *solver.Solutions
	Scorer    Scorer
	// Strategy is one of Strategies.
	Strategy string
	Seed     uint64
	Shard    Shard
	// MostTrials counts those of the shard that the log already has. It is no limit if it is negative.
	MostTrials int
	// Deadline, unless it is zero, is when the choice should be made.
	Deadline time.Time
	// Limit is the time for each stage of a trial. If Lenient, the default has none, and a slow default raises it.
	Limit   time.Duration
	Lenient bool
	// Margin is the share by which a candidate must beat the default.
	Margin float64
	// Log and Progress may be nil.
	Log      *triallog.Log
	Progress func(Progress)

	// Trials has one trial for each point that was tried, from the log first.
	Trials []Trial
	byCode map[string]triallog.Trial
	start  time.Time
}

// Progress is the state of a search.
type Progress struct {
	// Done counts the shard's trials, of Total, which is 0 if that is not known.
	Done, Total, Failed int
	// Best is nil until a trial succeeds.
	Best *Trial
}

// Run tries candidates until the shard, the trials or the time is used up.
func (s *Search) Run(ctx context.Context) error {
	pool := newPool(s.Space, s.Solutions, s.Shard, s.Seed)
	next := strategy(s.Strategy, pool, s.Seed)
	progress := Progress{Total: pool.size()}
	if s.MostTrials >= 0 && (progress.Total == 0 || s.MostTrials < progress.Total) {
		progress.Total = s.MostTrials
	}
	s.byCode = map[string]triallog.Trial{}
	s.start = time.Now()
	if s.Log != nil {
		for _, logged := range s.Log.Trials {
			// Constraints on the machine may keep a point of another machine out of this space.
			if p := s.Space.FromLabels(logged.Choices); p != nil && !pool.tried[p.Key()] {
				s.record(Trial{logged, p}, pool, &progress)
			}
		}
	}
	for initial := s.Space.Default(); ; {
		if s.Progress != nil {
			s.Progress(progress)
		}
		if s.MostTrials >= 0 && progress.Done >= s.MostTrials {
			return nil
		}
		p := initial
		if p == nil || !pool.offers(p) {
			p = next(s.Trials)
		}
		if p == nil {
			return nil
		}
		trial, err := s.tryInTime(ctx, p)
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			return nil
		}
		if err == nil && s.Log != nil {
			err = s.Log.Append(trial)
		}
		if err != nil {
			return err
		}
		s.record(Trial{trial, p}, pool, &progress)
	}
}

func (s *Search) record(t Trial, pool *pool, progress *Progress) {
	s.Trials = append(s.Trials, t)
	pool.tried[t.Point.Key()] = true
	if _, known := s.byCode[t.Code]; !known && t.Code != "" {
		s.byCode[t.Code] = t.Trial
	}
	if s.Lenient && slices.Equal(t.Point, s.Space.Default()) {
		s.Limit = max(s.Limit, Patience*seconds(t.Elapsed))
	}
	if pool.owns(t.Point) {
		progress.Done++
	}
	if t.Status != triallog.OK {
		progress.Failed++
	} else if progress.Best == nil || t.Score < progress.Best.Score {
		progress.Best = &t
	}
}

// Patience is how many times longer than a known kernel a candidate may take, unless the user sets a limit.
const Patience = 5

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// tryInTime gives up early enough to measure the leaders again by the deadline. The first trial is always finished.
func (s *Search) tryInTime(ctx context.Context, p space.Point) (triallog.Trial, error) {
	if !s.Deadline.IsZero() && len(s.Trials) > 0 {
		var reserve time.Duration
		for _, leader := range s.leaders(finalists) {
			reserve += fewestRounds * seconds(leader.Elapsed)
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, s.Deadline.Add(-min(reserve, s.Deadline.Sub(s.start)/4)))
		defer cancel()
	}
	if err := ctx.Err(); err != nil {
		return triallog.Trial{}, err
	}
	return s.try(ctx, p)
}

func (s *Search) candidate(ctx context.Context, p space.Point) (*Candidate, error) {
	if s.Lenient && slices.Equal(p, s.Space.Default()) {
		return s.Scorer(ctx, p, 0)
	}
	return s.Scorer(ctx, p, s.Limit)
}

func (s *Search) try(ctx context.Context, p space.Point) (triallog.Trial, error) {
	start := time.Now()
	trial := triallog.Trial{Status: triallog.OK}
	candidate, err := s.candidate(ctx, p)
	if err == nil {
		if earlier, known := s.byCode[candidate.Code]; known {
			trial = earlier
			trial.Reused = true
		} else {
			trial.Code = candidate.Code
			trial.Score, err = candidate.Measure(ctx)
		}
	}
	if failure, ok := errors.AsType[*Failure](err); ok {
		trial.Status = failure.Status
		trial.Error = failure.Error()
		err = nil
	}
	trial.Choices = s.Space.Labels(p)
	trial.Elapsed = math.Round(time.Since(start).Seconds()*1e3) / 1e3
	return trial, err
}

// leaders returns the best trials that differ in their code.
func (s *Search) leaders(most int) (leaders []Trial) {
	for _, t := range s.Trials {
		if t.Status != triallog.OK || len(leaders) == most && t.Score >= leaders[most-1].Score ||
			slices.ContainsFunc(leaders, func(l Trial) bool { return l.Code == t.Code }) {
			continue
		}
		leaders = append(leaders, t)
		slices.SortStableFunc(leaders, func(a, b Trial) int { return cmp.Compare(a.Score, b.Score) })
		leaders = leaders[:min(len(leaders), most)]
	}
	return leaders
}
