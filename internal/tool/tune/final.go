package tune

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/tinytile/tinytile/internal/tool/tune/space"
)

const (
	finalists = 5
	// The rounds after the fewest are only for a close race, and only until the deadline.
	fewestRounds, mostRounds = 3, 7
)

// Finalist is a candidate that was measured again.
type Finalist struct {
	Point space.Point
	// IsDefault marks the schedule's own selections.
	IsDefault bool
	// Scores has one score for each round.
	Scores []float64
	// Failure is set if it dropped out.
	Failure   *Failure
	candidate *Candidate
}

// Score is the median over the rounds.
func (f *Finalist) Score() float64 { return slices.Sorted(slices.Values(f.Scores))[len(f.Scores)/2] }

// Final measures the leaders and the default again, taking turns so that a busy spell slows them all.
// The winner comes first and failures last; if the first has failed, there is no winner.
func (s *Search) Final(ctx context.Context) ([]*Finalist, error) {
	var field []*Finalist
	if p := s.Space.Default(); p != nil {
		field = append(field, &Finalist{Point: p, IsDefault: true})
	}
	for taken := 0; ; taken += finalists {
		leaders := s.leaders(taken + finalists)
		for _, leader := range leaders[min(taken, len(leaders)):] {
			field = append(field, &Finalist{Point: leader.Point})
		}
		var err error
		if field, err = s.race(ctx, field); err != nil {
			return nil, err
		}
		if len(leaders) < taken+finalists || field[0].Failure == nil {
			return field, nil
		}
	}
}

// attempt runs a step for a finalist that is still in the race.
func (f *Finalist) attempt(step func() error) error {
	if f.Failure != nil {
		return nil
	}
	err := step()
	if errors.As(err, &f.Failure) {
		return nil
	}
	return err
}

func (s *Search) race(ctx context.Context, entrants []*Finalist) (field []*Finalist, err error) {
	for _, f := range entrants {
		if err := f.attempt(func() (err error) { f.candidate, err = s.candidate(ctx, f.Point); return err }); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(field, func(other *Finalist) bool {
			sameCode := f.candidate != nil && other.candidate != nil && f.candidate.Code == other.candidate.Code
			return sameCode || slices.Equal(f.Point, other.Point)
		}) {
			field = append(field, f)
		}
	}
	return s.rounds(ctx, field)
}

// rounds measures a field in turns, and ranks it.
func (s *Search) rounds(ctx context.Context, field []*Finalist) ([]*Finalist, error) {
	running := field
	for round := range mostRounds {
		if round >= fewestRounds {
			running = contenders(running)
			if len(running) < 2 || !s.Deadline.IsZero() && time.Now().After(s.Deadline) {
				break
			}
		}
		for _, f := range running {
			if err := f.attempt(func() error {
				score, err := f.candidate.Measure(ctx)
				f.Scores = append(f.Scores, score)
				return err
			}); err != nil {
				return nil, err
			}
		}
	}
	failed := slices.DeleteFunc(slices.Clone(field), func(f *Finalist) bool { return f.Failure == nil })
	field = slices.DeleteFunc(field, func(f *Finalist) bool { return f.Failure != nil })
	slices.SortStableFunc(field, func(a, b *Finalist) int { return cmp.Compare(a.Score(), b.Score()) })
	if i := slices.IndexFunc(field, func(f *Finalist) bool { return f.IsDefault }); i > 0 {
		winner := slices.IndexFunc(field, func(f *Finalist) bool { return f.IsDefault || s.clearlyBeats(f, field[i]) })
		field = slices.Concat(field[winner:winner+1], field[:winner], field[winner+1:])
	}
	return append(field, failed...), nil
}

// contenders drops those whose best round is far behind the median of another.
func contenders(field []*Finalist) []*Finalist {
	const far = 0.25
	return slices.DeleteFunc(slices.Clone(field), func(f *Finalist) bool {
		return f.Failure != nil || slices.ContainsFunc(field, func(other *Finalist) bool {
			return other.Failure == nil && slices.Min(f.Scores) > other.Score()+far*math.Abs(other.Score())
		})
	})
}

// clearlyBeats keeps noise from unseating the default: a challenger must be ahead by the margin in its median,
// in its best round, and in three of four rounds.
func (s *Search) clearlyBeats(challenger, holder *Finalist) bool {
	ahead := func(a, b float64) bool { return a < b*(1-s.Margin) }
	wins := 0
	rounds := min(len(challenger.Scores), len(holder.Scores))
	for round := range rounds {
		if ahead(challenger.Scores[round], holder.Scores[round]) {
			wins++
		}
	}
	return ahead(challenger.Score(), holder.Score()) && ahead(slices.Min(challenger.Scores), slices.Min(holder.Scores)) && 4*wins >= 3*rounds
}
