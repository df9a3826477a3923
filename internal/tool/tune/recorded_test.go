package tune

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/internal/tool/tune/space"
	"github.com/tinytile/tinytile/internal/tool/tune/triallog"
)

var (
	record    = flag.String("record", "", "rewrite testdata/recorded.csv from these logs of testdata/recorded.mlir, separated by commas")
	firstSeed = flag.Uint64("first-seed", 1, "the first of the 20 seeds")
)

// rewriteRecord keeps the shortest time of each point.
func rewriteRecord(t *testing.T, schedule string) {
	program, s := load(t, schedule, space.Options{})
	log, err := triallog.Open(append([]string{filepath.Join(t.TempDir(), "all")}, strings.Split(*record, ",")...),
		Identify(program, s, "timing @matmul threads=1"))
	require.NoError(t, err)
	require.NoError(t, log.Close())
	var text strings.Builder
	for _, c := range s.Choices {
		text.WriteString(c.Name + ",")
	}
	text.WriteString("microseconds\n")
	slices.SortStableFunc(log.Trials, func(a, b triallog.Trial) int {
		return cmp.Or(slices.Compare(s.FromLabels(a.Choices), s.FromLabels(b.Choices)), cmp.Compare(a.Score, b.Score))
	})
	for _, trial := range slices.CompactFunc(log.Trials, func(a, b triallog.Trial) bool { return maps.Equal(a.Choices, b.Choices) }) {
		require.Equal(t, triallog.OK, trial.Status)
		for _, c := range s.Choices {
			text.WriteString(trial.Choices[c.Name] + ",")
		}
		fmt.Fprintf(&text, "%.1f\n", trial.Score*1e6)
	}
	require.NoError(t, os.WriteFile("testdata/recorded.csv", []byte(text.String()), 0o600))
}

// recorded returns the measured time of each point of testdata/recorded.mlir, by its key.
func recorded(t *testing.T, s *space.Space) map[string]float64 {
	rows := strings.Fields(testenv.ReadFile(t, "testdata/recorded.csv"))
	times := map[string]float64{}
	for _, row := range rows[1:] {
		cells := map[string]string{}
		for i, name := range strings.Split(rows[0], ",") {
			cells[name] = strings.Split(row, ",")[i]
		}
		var err error
		times[s.FromLabels(cells).Key()], err = strconv.ParseFloat(cells["microseconds"], 64)
		require.NoError(t, err)
	}
	return times
}

// The search is the real one; only the measuring is replaced, by looking up what was measured.
func TestModelBeatsRandomSearch(t *testing.T) {
	schedule := testenv.ReadFile(t, "testdata/recorded.mlir")
	if *record != "" {
		rewriteRecord(t, schedule)
	}
	var times map[string]float64
	search := searchOf(t, schedule, func(p space.Point) (float64, error) { return times[p.Key()], nil })
	times = recorded(t, search.Space)
	require.EqualValues(t, search.Solutions.Count().Int64(), len(times))
	require.GreaterOrEqual(t, len(times), 1000)
	sorted := slices.Sorted(maps.Values(times))
	goal := sorted[0] * 1.05
	good := slices.IndexFunc(sorted, func(time float64) bool { return time > goal })

	trialsNeeded := func(strategy string) (mean, median float64) {
		var counts []int
		for seed := range uint64(20) {
			s := search
			ctx, stop := context.WithCancel(t.Context())
			s.Strategy = strategy
			s.Seed = *firstSeed + seed
			s.Progress = func(p Progress) {
				if p.Best != nil && p.Best.Score <= goal {
					stop()
				}
			}
			require.ErrorIs(t, s.Run(ctx), context.Canceled)
			stop()
			counts = append(counts, len(s.Trials))
			mean = mean + float64(len(s.Trials))/20
		}
		slices.Sort(counts)
		median = float64(counts[9]+counts[10]) / 2
		t.Logf("%s: mean %.1f, median %.1f, of %v", strategy, mean, median, counts)
		return mean, median
	}
	// Twenty random searches vary a lot, so the model must also beat what they need on average over all seeds.
	expected := float64(len(times)+1) / float64(good+1)
	t.Logf("%d of %d points are within 5%% of the best; random search expects to need %.1f trials", good, len(times), expected)
	randomMean, randomMedian := trialsNeeded("random")
	modelMean, modelMedian := trialsNeeded("model")
	assert.LessOrEqual(t, modelMean, min(randomMean, expected)/2)
	assert.LessOrEqual(t, modelMedian, randomMedian/2)
}
