package frontend

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/internal/tool/command"
)

const withForeignPass = `module attributes {transform.with_named_sequence} {
  func.func @twice(%x: f32) -> f32 {

    %y = arith.addf %x, %x : f32
    return %y : f32
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %g = transform.apply_registered_pass "foreign" to %f : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}`

func TestFaultsOfUpstreamsToolAreLocated(t *testing.T) {
	shell := testenv.Program(t, "sh")
	const sumLine = `$(grep -n arith.addf "$0.in" | cut -d: -f1)`
	for name, c := range map[string]struct {
		script string
		status int
		says   []string
	}{
		"error":   {`echo "<stdin>:` + sumLine + `:5: error: no sums" >&2; echo "<stdin>:2:3: note: in here" >&2; exit 1`, 1, []string{"<stdin>:9:10: error", "<stdin>:4:10: ", "no sums", "<stdin>:2:3: note: in here"}},
		"warning": {`echo "<stdin>:` + sumLine + `:5: warning: a sum" >&2; cat "$0.in"`, 0, []string{"<stdin>:4:10: warning: a sum"}},
		"crash":   {`echo "Pass.cpp:1: Assertion 'x' failed." >&2; kill -TERM $$`, 1, []string{"<stdin>:9:10: error", "crashed on this func.func (signal: terminated)", "Assertion 'x' failed"}},
		"silence": {`exit 7`, 1, []string{"<stdin>:9:10: error", "ended with exit status 7"}},
		"garbage": {`echo "not MLIR"`, 1, []string{"<stdin>:9:10: error", "printed cannot be used"}},
		"nothing": {`true`, 1, []string{"<stdin>:9:10: error", "the target is not in it"}},
	} {
		t.Run(name, func(t *testing.T) {
			mock := filepath.Join(t.TempDir(), "mock-opt")
			require.NoError(t, os.WriteFile(mock, []byte("#!"+shell+"\ncat >\"$0.in\"\n"+c.script+"\n"), 0o700))
			var stdout, stderr bytes.Buffer
			status := command.Tool{}.Run(t.Context(), []string{"-", "--mlir-opt", mock}, strings.NewReader(withForeignPass), &stdout, &stderr)
			assert.Equal(t, c.status, status, stderr.String())
			for _, text := range c.says {
				assert.Contains(t, stderr.String(), text)
			}
		})
	}
}

func TestTheEnvironmentNamesUpstreamsTool(t *testing.T) {
	mock := filepath.Join(t.TempDir(), "mock-opt")
	script := "#!" + testenv.Program(t, "sh") + "\necho \"[$TINYTILE_MLIR_OPT] $*\"\n"
	require.NoError(t, os.WriteFile(mock, []byte(script), 0o700))
	for variable, want := range map[string]string{
		mock:              "[] --foreign=a=1 --cse --split-input-file\n",
		mock + ".missing": "TINYTILE_MLIR_OPT=" + mock + ".missing is not a program",
		"":                `no built-in pass is named "foreign"`,
	} {
		t.Setenv("TINYTILE_MLIR_OPT", variable)
		var out bytes.Buffer
		command.Tool{}.Run(t.Context(), []string{"opt", "--foreign=a=1", "--cse", "--split-input-file"}, strings.NewReader(""), &out, &out)
		assert.Contains(t, out.String(), want)
	}
}
