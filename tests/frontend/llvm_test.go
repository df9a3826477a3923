package frontend

import (
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The evaluator shares no code with the conversions, so it is a second opinion on each rule.
func TestLoweredOpsPrintWhatTheEvaluatorDoes(t *testing.T) {
	const program = "Inputs/every_rule.mlir"
	got := runnerPrints(t, tool(t, "", program, "--schedule=lower_to_llvm"))
	want := regexp.MustCompile(`[^\s(),]+`).FindAllString(tool(t, "", "run", "--no-schedule", "--engine=eval", program), -1)
	require.Len(t, got, len(want))
	for i, word := range want {
		number, err := strconv.ParseFloat(word, 64)
		require.NoError(t, err)
		if number != got[i] {
			assert.InEpsilon(t, number, got[i], 1e-5, "number %d", i)
		}
	}
}

func TestExpandedArithmeticPrintsTheSame(t *testing.T) {
	const program = "Inputs/expansions.mlir"
	expanded := tool(t, "", "opt", program, "--arith-expand=include-bf16 include-f4e2m1")
	assert.NotRegexp(t, `arith\.(truncf|extf|maximumf|minimumf)`, expanded)
	evaluate := []string{"run", "--no-schedule", "--engine=eval"}
	assert.Equal(t, tool(t, "", append(evaluate, program)...), tool(t, expanded, append(evaluate, "-")...))
}
