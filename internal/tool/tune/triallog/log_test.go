package triallog

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
)

var sample = Identity{Schedule: "b46224010a310788", Payload: "f12d58b2de44a868", Method: "timing @kernel threads=1"}

func sampleText(t *testing.T) string { return testenv.ReadFile(t, "testdata/v1.jsonl") }

func fileOf(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "log.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func trialsIn(t *testing.T, paths ...string) []Trial {
	log, err := Open(paths, sample)
	require.NoError(t, err)
	require.NoError(t, log.Close())
	return log.Trials
}

func TestALogThatIsCutAnywhereLosesOnlyItsLastLine(t *testing.T) {
	lines := strings.SplitAfter(sampleText(t), "\n")
	whole := lines[0] + lines[1]
	added := Trial{Choices: Choices{"n": "-3", "s": "007"}, Status: OK}
	for length := 0; length < len(lines[2]); length += 1 + length/8 {
		path := fileOf(t, whole+lines[2][:length])
		log, err := Open([]string{path}, sample)
		require.NoError(t, err)
		require.NoError(t, log.Append(added))
		require.NoError(t, log.Close())
		assert.Equal(t, append(log.Trials[:2], added), trialsIn(t, path))
	}
	path := fileOf(t, strings.TrimSpace(whole))
	assert.Len(t, trialsIn(t, path), 2)
	assert.Equal(t, whole, testenv.ReadFile(t, path))
}

func TestMergingTwiceAddsNothing(t *testing.T) {
	lines := strings.SplitAfter(sampleText(t), "\n")
	first := fileOf(t, strings.Join(lines[:3], ""))
	torn := strings.Join(lines[2:], "") + `{"vers`
	second := fileOf(t, torn)
	for range 2 {
		assert.Len(t, trialsIn(t, first, second), 8)
		assert.Equal(t, sampleText(t), testenv.ReadFile(t, first))
		assert.Equal(t, torn, testenv.ReadFile(t, second))
	}
}

func TestARefusedFileIsLeftAlone(t *testing.T) {
	changed := func(old, now string) string { return strings.ReplaceAll(sampleText(t), old, now) }
	for text, want := range map[string]string{
		changed(sample.Schedule, "0"):          ":1:1: error: this log is from another schedule",
		changed(sample.Payload, "0"):           "is from another payload",
		changed("threads=1", "threads=2"):      `was measured by "timing @kernel threads=2"`,
		changed(`"version":1`, `"version":99`): "format version 99",
		"{\"version\":1,\n" + sampleText(t):    ":1:1: error: this is not a line of a tuning log",
		changed("\n", "\r"):                    ":1:1: error: this is not a line of a tuning log",
		changed("\n", " "):                     ":1:1: error: this is not a line of a tuning log",
		sampleText(t) + "notes":                ":9:1: error: this is not a line of a tuning log",
	} {
		path := fileOf(t, text)
		_, err := Open([]string{path}, sample)
		assert.ErrorContains(t, err, want)
		assert.Equal(t, text, testenv.ReadFile(t, path))
	}
}

func TestOneSearchWritesAtATime(t *testing.T) {
	path := fileOf(t, "")
	log, err := Open([]string{path}, sample)
	require.NoError(t, err)
	_, err = Open([]string{path}, sample)
	assert.ErrorContains(t, err, "another search is writing")
	require.NoError(t, log.Close())
}
