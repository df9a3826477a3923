package triallog

import (
	"bytes"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// Whatever a file holds, reading it as a log gives up at most the start of one trial.
func FuzzLog(f *testing.F) {
	text, err := os.ReadFile("testdata/v1.jsonl")
	require.NoError(f, err)
	f.Add(text)
	f.Add(text[:len(text)-9])
	f.Add(bytes.ReplaceAll(text, []byte("\n"), []byte("\r")))
	f.Fuzz(func(t *testing.T, data []byte) {
		trials, whole, err := parse("log", data, sample)
		if err != nil {
			return
		}
		require.NotContains(t, string(data[whole:]), "\n")
		again, _, err := parse("log", data[:whole], sample)
		require.NoError(t, err)
		require.Equal(t, trials, again)
		lost, _, _ := parse("log", append(bytes.Clone(data[whole:]), '\n'), sample)
		require.Empty(t, lost)
	})
}
