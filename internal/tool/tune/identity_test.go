package tune

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/internal/tool/tune/space"
	"github.com/tinytile/tinytile/internal/tool/tune/triallog"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

func load(t testing.TB, text string, options space.Options) (*interp.Program, *space.Space) {
	program, err := interp.Load(interp.NewContext(), payload.NewSource("in.mlir", text), interp.LoadOptions{})
	require.NoError(t, err)
	s, err := space.Extract(t.Context(), program, options)
	require.NoError(t, err)
	return program, s
}

// If this fails, logs that users have stored no longer open. The files are not to be updated.
func TestALogOfVersion1StillBelongsToItsSchedule(t *testing.T) {
	program, s := load(t, testenv.ReadFile(t, "triallog/testdata/v1.mlir"), space.Options{})
	path := filepath.Join(t.TempDir(), "new.jsonl")
	log, err := triallog.Open([]string{path, "triallog/testdata/v1.jsonl"}, Identify(program, s, "timing @kernel threads=1"))
	require.NoError(t, err)
	require.NoError(t, log.Close())
	require.Len(t, log.Trials, 8)
	assert.Equal(t, triallog.ScheduleFailed, log.Trials[0].Status)
	assert.Contains(t, log.Trials[0].Error, "tile size 0 is -1")
	assert.Equal(t, triallog.Trial{
		Choices: triallog.Choices{"loop": "1", "mode": "wide", "pair": "[2,3]"},
		Status:  triallog.OK, Score: 3.5e-7, Code: "1be3af62756562b5", Reused: true, Elapsed: 0.002,
	}, log.Trials[7])
	points := map[string]bool{}
	for _, trial := range log.Trials {
		p := s.FromLabels(trial.Choices)
		require.NotNil(t, p, trial.Choices)
		points[p.Key()] = true
	}
	assert.Len(t, points, 8)
}

func TestIdentityFollowsMeaningAndNotLayout(t *testing.T) {
	text := testenv.ReadFile(t, "triallog/testdata/v1.mlir")
	identity := func(old, now string) triallog.Identity {
		program, s := load(t, strings.ReplaceAll(text, old, now), space.Options{})
		return Identify(program, s, "")
	}
	original := identity("", "")
	assert.Equal(t, original, identity("%rows", "%height"))
	assert.Equal(t, original, identity("\n", " // Noted.\n"))
	assert.NotEqual(t, original.Schedule, identity("[-1, 4]", "[2, 4]").Schedule)
	assert.NotEqual(t, original.Payload, identity("8x12", "16x12").Payload)
}
