package tune

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/ir/solver"
	"github.com/tinytile/tinytile/internal/tool/tune/space"
	"github.com/tinytile/tinytile/internal/tool/tune/triallog"
)

// grid is a schedule with the knobs x >= y, from 1 to size, whose default is 1 and 1.
func grid(size int) string {
	return fmt.Sprintf(`transform.sequence failures(propagate) {
^bb0(%%root: !transform.any_op):
  %%x = transform.tune.knob<"x"> = 1 from options = range<1, %[1]d> -> !transform.param<i64>
  %%y = transform.tune.knob<"y"> = 1 from options = range<1, %[1]d> -> !transform.param<i64>
  transform.param.cmpi ge %%x, %%y : !transform.param<i64>
}`, size)
}

func searchOf(t testing.TB, text string, score func(space.Point) (float64, error)) Search {
	_, s := load(t, text, space.Options{Retune: true})
	solutions, err := solver.Builtin(t.Context(), s.Problem)
	require.NoError(t, err)
	return Search{Space: s, Solutions: solutions, Strategy: "model", MostTrials: -1,
		Scorer: func(_ context.Context, p space.Point, _ time.Duration) (*Candidate, error) {
			return &Candidate{Code: p.Key(), Measure: func(context.Context) (float64, error) { return score(p) }}, nil
		}}
}

func bowl(p space.Point) (float64, error) {
	return float64(100 + (p[0]-70)*(p[0]-70) + (p[1]-30)*(p[1]-30)), nil
}

func visited(t *testing.T, s Search) (keys []string) {
	require.NoError(t, s.Run(t.Context()))
	for _, trial := range s.Trials {
		require.GreaterOrEqual(t, trial.Point[0], trial.Point[1])
		keys = append(keys, trial.Point.Key())
	}
	return keys
}

func TestShardsCoverTheSpaceOnceWhateverTheirSeeds(t *testing.T) {
	for size, strategies := range map[int][]string{8: Strategies, 92: {"random", "exhaustive", "random"}} { // Listed, and too large for that.
		s := searchOf(t, grid(size), bowl)
		var all []string
		for i, strategy := range strategies {
			s.Shard = Shard{i, 3}
			s.Strategy = strategy
			s.Seed = uint64(i)
			part := visited(t, s)
			assert.InEpsilon(t, size*(size+1)/6, len(part), 0.08)
			all = append(all, part...)
		}
		slices.Sort(all)
		assert.Len(t, all, size*(size+1)/2)
		assert.Len(t, slices.Compact(all), size*(size+1)/2)
	}
}

func TestAResumedSearchGoesOnAsItWouldHave(t *testing.T) {
	for _, size := range []int{20, 1000} {
		for _, strategy := range Strategies {
			measured := 0
			s := searchOf(t, grid(size), func(p space.Point) (float64, error) { measured++; return bowl(p) })
			s.Strategy = strategy
			s.MostTrials = 16
			want := visited(t, s)
			path := filepath.Join(t.TempDir(), "log")
			var got []string
			for _, s.MostTrials = range []int{5, 12, 16, 16} {
				var err error
				s.Log, err = triallog.Open([]string{path}, triallog.Identity{})
				require.NoError(t, err)
				got = visited(t, s)
				require.NoError(t, s.Log.Close())
			}
			assert.Equal(t, want, got, strategy)
			assert.Equal(t, 2*16, measured)
		}
	}
}

func TestModelClosesInOnALargeSpaceDespiteFailures(t *testing.T) {
	s := searchOf(t, grid(1000), func(p space.Point) (float64, error) {
		if p[0] > 600 {
			return 0, &Failure{triallog.Crashed, errors.New("too large")}
		}
		return bowl(p)
	})
	s.MostTrials = 100
	require.NoError(t, s.Run(t.Context()))
	assert.True(t, slices.ContainsFunc(s.Trials, func(t Trial) bool { return t.Status == triallog.Crashed && t.Error == "too large" }))
	assert.Less(t, s.leaders(1)[0].Score, 200.0) // 305 of the 500,500 points are as good.
}

func TestEqualCodeIsMeasuredOnce(t *testing.T) {
	s := searchOf(t, grid(5), nil)
	measured := 0
	s.Scorer = func(_ context.Context, p space.Point, _ time.Duration) (*Candidate, error) {
		return &Candidate{Code: fmt.Sprint(p[0]), Measure: func(context.Context) (float64, error) { measured++; return float64(p[0]), nil }}, nil
	}
	require.NoError(t, s.Run(t.Context()))
	assert.Len(t, s.Trials, 15)
	assert.Equal(t, 5, measured)
	for _, trial := range s.Trials {
		assert.Equal(t, float64(trial.Point[0]), trial.Score)
	}
}

func TestModelLearnsThatAKnobChangesNothing(t *testing.T) {
	s := searchOf(t, strings.Replace(grid(4), "range<1, 4>", "range<1, 200>", 1), nil)
	s.Scorer = func(_ context.Context, p space.Point, _ time.Duration) (*Candidate, error) {
		return &Candidate{Code: fmt.Sprint(p[0]), Measure: func(context.Context) (float64, error) { return bowl(space.Point{p[0], 30}) }}, nil
	}
	s.MostTrials = 60
	require.NoError(t, s.Run(t.Context()))
	assert.Greater(t, len(s.byCode), 45) // Going by the scores alone, it finds 38.
}

// In each case the points are x = y = 1 (the default), then x = 2 with y = 1 and 2. Their scores repeat.
func TestTheFinalMeasuresAgain(t *testing.T) {
	const crash = -1
	for name, c := range map[string]struct {
		scores [3][]float64
		winner space.Point
	}{
		"a lucky trial loses":            {[3][]float64{{10}, {1, 9, 9, 9, 9, 9, 9, 9}, {5}}, space.Point{2, 2}},
		"a leader that crashes loses":    {[3][]float64{{10}, {1, 1, crash}, {5}}, space.Point{2, 2}},
		"a tie goes to the default":      {[3][]float64{{10}, {9.9}, {10}}, space.Point{1, 1}},
		"and so does an uneven lead":     {[3][]float64{{10}, {12, 8}, {11}}, space.Point{1, 1}},
		"the default's bad trial is not": {[3][]float64{{50, 4, 4, 4, 4, 4, 4, 4}, {5}, {6}}, space.Point{1, 1}},
		"a default that crashes loses":   {[3][]float64{{crash}, {7}, {6}}, space.Point{2, 2}},
	} {
		var calls [3]int
		s := searchOf(t, grid(2), func(p space.Point) (float64, error) {
			i := p[0] + p[1] - 2
			score := c.scores[i][calls[i]%len(c.scores[i])]
			calls[i]++
			if score == crash {
				return 0, &Failure{triallog.Crashed, errors.New("crash")}
			}
			return score, nil
		})
		s.Margin = 0.02
		require.NoError(t, s.Run(t.Context()))
		field, err := s.Final(t.Context())
		require.NoError(t, err)
		assert.Equal(t, c.winner, field[0].Point, name)
	}
}

func TestAfterTheDeadlineOnlyOneTrialIsMade(t *testing.T) {
	s := searchOf(t, grid(9), bowl)
	s.Deadline = time.Now().Add(-time.Second)
	assert.Equal(t, []string{"[1 1]"}, visited(t, s))
}

func TestSlowTrialsInTheLogDoNotUseUpTheBudget(t *testing.T) {
	s := searchOf(t, grid(3), bowl)
	path := filepath.Join(t.TempDir(), "log")
	var err error
	s.Log, err = triallog.Open([]string{path}, triallog.Identity{})
	require.NoError(t, err)
	s.Log.Trials = []triallog.Trial{{Choices: triallog.Choices{"x": "1", "y": "1"}, Status: triallog.OK, Score: 1, Elapsed: 1e5}}
	s.Deadline = time.Now().Add(time.Hour)
	assert.Len(t, visited(t, s), 6)
	require.NoError(t, s.Log.Close())
}

func TestATimingWaitsForOtherSearches(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	within := func(outer, inner int) error {
		return withMachine(t.Context(), outer, func() error {
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
			defer cancel()
			return withMachine(ctx, inner, func() error { return nil })
		})
	}
	assert.NoError(t, within(shared, shared))
	assert.ErrorIs(t, within(shared, alone), context.DeadlineExceeded)
	assert.ErrorIs(t, within(alone, shared), context.DeadlineExceeded)
}
