package filecheck

import (
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
)

func arguments(t *testing.T, checks, flags string) []string {
	path := filepath.Join(t.TempDir(), "checks")
	require.NoError(t, os.WriteFile(path, []byte(checks), 0o644))
	return append(strings.Fields(flags), path)
}

func TestVerdicts(t *testing.T) {
	for _, c := range cases {
		err := Run(arguments(t, c.checks, c.flags), strings.NewReader(c.output))
		got := pass
		if _, ok := errors.AsType[*Mismatch](err); ok {
			got = mismatch
		} else if err != nil {
			got = faulty
		}
		assert.Equal(t, c.want, got, "%s\n%s\n%v", c.flags, c.checks, err)
	}
}

// mutate makes one of the slips that a broken transform could: it drops, doubles, swaps, joins or alters lines.
func mutate(random *rand.Rand, output string) string {
	lines := slices.Collect(strings.Lines(output))
	i := random.IntN(len(lines))
	j := random.IntN(len(lines))
	at := random.IntN(len(lines[i]))
	switch random.IntN(6) {
	case 0:
		lines = slices.Delete(lines, i, i+1)
	case 1:
		lines = slices.Insert(lines, j, lines[i])
	case 2:
		lines[i], lines[j] = lines[j], lines[i]
	case 3:
		lines[i] = strings.TrimSuffix(lines[i], "\n")
	case 4:
		lines[i] = lines[i][:at] + string("01a \n"[random.IntN(5)]) + lines[i][at:]
	case 5:
		lines[i] = lines[i][:at] + string(output[random.IntN(len(output))]) + lines[i][at+1:]
	}
	return strings.Join(lines, "")
}

func TestAgreesWithLLVM(t *testing.T) {
	fileCheck := testenv.FileCheck(t)
	random := rand.New(rand.NewPCG(1, 2))
	mutants := map[bool]int{}
	for _, c := range cases {
		args := arguments(t, c.checks, c.flags)
		compare := func(output string) (accepted bool) {
			cmd := exec.Command(fileCheck, args...)
			cmd.Stdin = strings.NewReader(output)
			report, theirs := cmd.CombinedOutput()
			ours := Run(args, strings.NewReader(output))
			assert.Equal(t, theirs == nil, ours == nil, "%s\n%s\noutput: %q\nours: %v\nLLVM: %s", c.flags, c.checks, output, ours, report)
			return theirs == nil
		}
		if !compare(c.output) || c.output == "" {
			continue
		}
		for range min(len(c.output), 60) {
			mutants[compare(mutate(random, c.output))]++
		}
	}
	t.Logf("%d cases; LLVM accepts %d mutated outputs and rejects %d", len(cases), mutants[true], mutants[false])
	assert.Greater(t, mutants[true], 100)
	assert.Greater(t, mutants[false], 100)
}

func TestFailureIsShownBesideTheOutput(t *testing.T) {
	checks := "\ufeff// CHECK: %[[X:.*]] = load\r\n//  CHECK: store %[[X]], %out\r\n"
	err := Check("t.mlir", checks, "func {\n  %0 = load\n  %1 = exp %0\n  store %1, %out\n}\n", Options{})
	require.EqualError(t, err, `t.mlir:2:5: error: CHECK matches nothing
      2 | //  CHECK: store %[[X]], %out
  where [[X]] is "0"
  output (searched from line 2 to line 5, marked '>'):
      1 | func {
>     2 |   %0 = load
>     3 |   %1 = exp %0
>     4 |   store %1, %out
        |   ^ the most similar line
>     5 | }`)
}

func TestMessages(t *testing.T) {
	output := "f\na\n" + strings.Repeat("filler\n", 100) + "b\ng\n"
	for checks, want := range map[string]string{
		"CHECK: a\nCHECK-NEXT: b":                            "CHECK-NEXT must match on line 3 of the output, but first matches on line 103",
		"CHECK-NOT: b":                                       "filler\n    ... |\n>    98 | filler",
		"CHECK-COUNT-101: filler":                            "finds only 100 of its 101 matches",
		"CHECK-DAG: a\nCHECK-DAG: a":                         "an earlier directive of its group took",
		"CHECK: [[LOOP:a]]\nCHECK: [[LOPO]]":                 "LOPO has no value here; did you mean LOOP?",
		"CHECK-LABEL: f\nCHECK: x\nCHECK-LABEL: g\nCHECK: y": "t:4:1: error",
	} {
		assert.ErrorContains(t, Check("t", checks, output, Options{}), want)
	}
}
