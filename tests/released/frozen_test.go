package released

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
)

// The log has the digest of every sequence that the released @cpu reaches, so any edit to them is refused here.
func TestFrozenScheduleIsTheReleasedOne(t *testing.T) {
	testenv.CC(t)
	log := filepath.Join(t.TempDir(), "cpu.jsonl")
	require.NoError(t, os.WriteFile(log, []byte(testenv.ReadFile(t, stored+"cpu.jsonl")), 0o600))
	tuned, messages := tool(t, "tune", "--threads=1", "--log="+log, "--trials=0", "--schedule=cpu_v1", "--retune", kernel)
	assert.True(t, strings.HasPrefix(tuned, "// Tuned: "))
	assert.NotContains(t, messages, "the log is from the first release")
}

func TestFrozenSchedulePrintsWhole(t *testing.T) {
	printed, _ := tool(t, "schedules", "cpu_v1")
	assert.Contains(t, printed, "transform.named_sequence @cleanup(")
	copied := filepath.Join(t.TempDir(), "cpu.mlir")
	require.NoError(t, os.WriteFile(copied, []byte(printed), 0o600))
	want, messages := tool(t, "--schedule=cpu_v1", "--check", kernel)
	assert.Contains(t, messages, "checked:")
	assert.Contains(t, want, "vector<")
	got, _ := tool(t, "--schedule="+copied, "--entry=cpu", kernel)
	assert.Equal(t, want, got)
}
