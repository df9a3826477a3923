package testenv

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

type recorder struct {
	testing.TB
	skipped, failed string
}

func (r *recorder) Skipf(format string, args ...any)  { r.skipped = fmt.Sprintf(format, args...) }
func (r *recorder) Fatalf(format string, args ...any) { r.failed = fmt.Sprintf(format, args...) }

func TestAbsentProgramSkipsExceptInCI(t *testing.T) {
	t.Setenv("CI", "")
	local := &recorder{TB: t}
	Program(local, "no-such-program")
	assert.Contains(t, local.skipped, "needs no-such-program")
	assert.Empty(t, local.failed)

	t.Setenv("CI", "true")
	ci := &recorder{TB: t}
	Program(ci, "no-such-program")
	assert.Contains(t, ci.failed, "needs no-such-program")
	assert.Empty(t, ci.skipped)
}

func TestFindsTheRightVersions(t *testing.T) {
	assert.Contains(t, Output(t, "", MLIROpt(t), "--version"), "version 22.")
	assert.Equal(t, "6\n", Output(t, "import numpy; print(numpy.arange(4).sum())", NumPy(t)))
}
