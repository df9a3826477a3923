package backend

import (
	"regexp"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/ir/target"
	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/internal/tool/backend/cgen"
)

func TestSpilledVectorsAreAligned(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("this reads x86 assembly")
	}
	t.Setenv("CC", testenv.Program(t, "clang"))
	const moreSumsThanRegisters = `
typedef float wide __attribute__((vector_size(4096), aligned(4)));
void sum(const wide* rows, long count, wide* result) {
  wide total = rows[0];
  for (long i = 1; i < count; i++) total += rows[i];
  *result = total;
}`
	assembly, err := compile(t.Context(), cgen.Plain(moreSumsThanRegisters), target.Host(), []string{"-S", "-mavx2"})
	require.NoError(t, err)
	spills := regexp.MustCompile(`(vmov\w+)\s+%[yz]mm.*Spill`).FindAllStringSubmatch(string(assembly), -1)
	require.NotEmpty(t, spills)
	for _, spill := range spills {
		assert.Regexp(t, `^vmov(ap|dqa)`, spill[1], spill[0])
	}
}
