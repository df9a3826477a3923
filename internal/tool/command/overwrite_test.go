package command

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNoOutputReplacesAnInputOfAnotherKind(t *testing.T) {
	t.Chdir(t.TempDir())
	const library = "module attributes {transform.with_named_sequence} {\n" +
		"transform.named_sequence @idle(%m: !transform.any_op {transform.readonly}) { transform.yield }\n}\n"
	files := map[string]string{
		"k.mlir": doubling, "k.h": doubling, "s.mlir": scheduleOf(""), "lib/steps.mlir": library, "a.npy": "an array", "log.jsonl": "a log",
		"imports.mlir": `module attributes {tinytile.imports = ["lib"]} {}`,
	}
	require.NoError(t, os.Mkdir("lib", 0o700))
	for name, text := range files {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
	require.NoError(t, os.Symlink("k.mlir", "link.html"))
	require.NoError(t, os.Symlink("k.mlir", "link.xml"))
	for line, want := range map[string]string{
		"run --engine=eval --output=k.mlir k.mlir":                                                          "k.mlir holds a kernel, and would be overwritten with an array",
		"run --engine=eval --output=b.npy --output=./b.npy k.mlir":                                          "two outputs name the same file",
		"--schedule=s.mlir --emit=c -o lib/../k.mlir k.mlir":                                                "holds a kernel, and would be overwritten with generated code",
		"--schedule=s.mlir -o s.mlir k.mlir":                                                                "holds a schedule, and would be overwritten with a kernel",
		"--schedule=s.mlir -L lib -o lib/steps.mlir k.mlir":                                                 "holds a schedule",
		"--schedule=s.mlir --trace=link.html k.mlir":                                                        "holds a kernel, and would be overwritten with a web page",
		"--schedule=s.mlir --check --input=a.npy -o a.npy k.mlir":                                           "holds an array",
		"opt --transform-preload-library=transform-library-paths=lib -o lib/steps.mlir k.mlir":              "holds a schedule",
		"opt -p builtin.module(transform-preload-library{transform-library-paths=s.mlir}) -o s.mlir k.mlir": "holds a schedule",
		"opt --transform-preload-library=transform-library-paths=imports.mlir -o lib/steps.mlir k.mlir":     "holds a schedule",
		"opt -o lib/steps.mlir imports.mlir":                                                                "holds a schedule",

		"test --junit k.mlir s.mlir":                 `not "k.mlir"`,
		"test --junit=new.mlir s.mlir":               `not "new.mlir"`,
		"test --junit=link.xml s.mlir":               `not "link.xml"`,
		"test --junit=a.npy s.mlir":                  `not "a.npy"`,
		"test --coverage=lib/steps.mlir s.mlir":      `not "lib/steps.mlir"`,
		"test --coverage=log.jsonl s.mlir":           `not "log.jsonl"`,
		"test --coverage=both --junit=./both s.mlir": "two outputs name the same file",

		"build -o k.c k.h":                                           "k.h holds a kernel",
		"tune --schedule=s.mlir -o k.mlir k.mlir":                    "holds a kernel, and would be overwritten with a schedule",
		"tune --schedule=s.mlir --count -o s.mlir k.mlir":            "holds a schedule, and would be overwritten with a listing",
		"tune --schedule=s.mlir --log=log.jsonl -o log.jsonl k.mlir": "holds a tuning log",
	} {
		got := invoke(t.Context(), Tool{}, "", strings.Fields(line)...)
		assert.Equal(t, statusUsage, got.status, line)
		assert.Contains(t, got.stderr, want, line)
	}
	for name, text := range files {
		kept, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.Equal(t, text, string(kept), name)
	}

	inPlace := invoke(t.Context(), Tool{}, "", "--schedule=s.mlir", "-o", "k.mlir", "k.mlir")
	assert.Zero(t, inPlace.status, inPlace.stderr)
	inPlace = invoke(t.Context(), Tool{}, "", "opt", "-o", "imports.mlir", "imports.mlir")
	assert.Zero(t, inPlace.status, inPlace.stderr)
}

func TestReportsReplaceEarlierOnes(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("t.mlir", []byte("// RUN: tinytile-interp %s\n"+doubling+scheduleOf("transform.print")), 0o600))
	require.NoError(t, os.WriteFile("old.xml", []byte("cut short"), 0o600))
	for _, junit := range []string{"results", "results", "old.xml"} {
		got := invoke(t.Context(), Tool{}, "", "test", "--junit="+junit, "--coverage=counts", "t.mlir")
		require.Zero(t, got.status, got.stdout+got.stderr)
		written, err := os.ReadFile(junit)
		require.NoError(t, err)
		assert.Contains(t, string(written), "<testsuites")
	}
}
