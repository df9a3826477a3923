package lit

import (
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
)

// tool prints its arguments between bars, unless the first asks for something else.
func tool(_ context.Context, args []string, _ io.Reader, stdout, stderr io.Writer) int {
	switch append(args, "")[0] {
	case "fail":
		fmt.Fprintln(stderr, "it failed")
		return 1
	case "panic":
		panic("a bug")
	case "hang":
		select {}
	}
	fmt.Fprintf(stdout, "|%s|\n", strings.Join(args, "|"))
	return 0
}

// inFolder moves the test to a new folder, whose name needs quoting in a shell, and writes files there.
func inFolder(t *testing.T, files map[string]string) {
	dir := filepath.Join(t.TempDir(), "my 'tests'")
	require.NoError(t, os.Mkdir(dir, 0o777))
	t.Chdir(dir)
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o777))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
	}
}

func TestVerdicts(t *testing.T) {
	const passes, fails = "\nRUN: not false", "\nRUN: not true"
	for _, c := range []struct {
		want         Status
		text, report string
	}{
		{Passed, `RUN: mlir-opt %s -a="b c" 'd"' e\ f "\"\n" %%s '' | FileCheck %s` + "\n" + `CHECK: |opt|/{{.*}}/my 'tests'/t.mlir|-a=b c|d"|e f|"\n|%s||`, ""},
		{Passed, "\ufeff// RUN: tinytile-interp a \\\r\n// RUN:  b | FileCheck %s\r\n// CHECK: |a|b|\r\n", ""},
		{Passed, "RUN: not tinytile-interp fail 2>&1 | FileCheck %s\nCHECK: it failed", ""},
		{Passed, "RUN: not tinytile-interp fail |& grep failed", ""},
		{Passed, "RUN: not tinytile-interp fail 2>&1 >/dev/null | count 1", ""},
		{Passed, "RUN: not tinytile-interp fail >%t 2>&1 | count 0 && count 1 < %t", ""},
		{Passed, "RUN: echo a > %t; echo b >>%t\nRUN: FileCheck --input-file %t %s\nCHECK: a\nCHECK-NEXT: b", ""},
		{Passed, "RUN: rm -rf %t && mkdir -p %t/d && echo a >%t/d/1 && echo B >%t/d/2 && cat %t/d/* | grep -vi b | diff - %t/d/1", ""},
		{Passed, "RUN: echo 'a  b' >%t && echo 'a b ' | diff -b - %t && echo ab | not diff -b - %t && echo ab | diff -w - %t", ""},
		{Passed, "RUN: split-file %s %t && count 2 <%t/a && grep -c z %t/d/b\nRUN: split-file --leading-lines %s %t && count 7 <%t/d/b\n//--- a\nx\ny\n//--- d/b\nz\n", ""},
		{Passed, "RUN: false || echo a | grep a", ""},
		{Passed, "RUN: env A=b sh -c 'echo $A' | grep '^b$'", ""},
		{Passed, "DEFINE: %{a} = 1\nDEFINE: %{run} = own %{a} \\\nDEFINE: %(line+1)\nREDEFINE: %{a} = 2\nRUN: %{run} | grep -F '|2|6|'", ""},
		{Passed, "RUN: mlir-opt -verify-diagnostics\n// END.\nRUN: false", ""},
		{Passed, "RUN: tinytile-interp --check\nDONT-RUN: false", ""},
		{Passed, "RUN: not --crash tinytile-interp panic", ""},
		{Passed, "DEFINE: %{b} = b\nRUN: own %if given %{a %if absent %{x%} %else %{%{b}%}%} %else %{y%} %if !given %{z%} c | grep -F '|a|b|c|'", ""},
		{Passed, "RUN: %if absent %{ false %}" + passes, ""},
		{Passed, "RUN: cat %/s | diff - %{s:real} && diff /%:s %{/S:real}%{fs-sep}%{s:basename} && echo a%{pathsep}b | grep a:b", ""},
		{Passed, "RUN: echo a b > %/t && own x%{readfile:%t} | grep -F '|xa b|'", ""},
		{Passed, "RUN: echo >%t && split-file %s %t --no-leading-lines && count 1 <%t/a && count 2 <%t/b\n#--- a\nx\n;--- b\n--- c\ny\n", ""},
		{Passed, "RUN: not split-file %s %t 2>&1 | grep 'line 3 has the name of an earlier'\n//--- a\n//--- a\n", ""},
		{Passed, "REQUIRES: g{{i|o}}ven, target={{[^-]{1,9}-.*}}\nUNSUPPORTED: target={{(s390x|sparc.*)-.*}}, {{give}}" + passes, ""},

		{Failed, "RUN: tinytile-interp fail | FileCheck %s --allow-empty\nCHECK-NOT: a", "tinytile-interp ended with status 1\nit failed"},
		{Failed, passes + "\nRUN: echo a | FileCheck %s\nCHECK: b", "t.mlir:3: RUN: echo a | FileCheck %s\nt.mlir:4:1: error: CHECK matches nothing"},
		{Failed, "RUN: echo a | grep b; true", "grep ended with status 1"},
		{Failed, "RUN: echo a >%t && echo b | diff %t -", "--- %t\n+++ -\n@@ -1 +1 @@\n-a\n+b"},
		{Failed, "RUN: not mlir-opt", "should fail here, but succeeded"},
		{Failed, "RUN: not tinytile-interp panic", "but crashed"},
		{Failed, "RUN: not grep a %t.absent", "no such file"},
		{Failed, "RUN: echo a | not FileCheck %s", "no line has the prefix CHECK:"},
		{Failed, "XFAIL: *\nRUN: not FileChekc", "did you mean FileCheck?"},
		{Failed, "RUN: echo a > %s" + passes, "overwrite the test itself"},
		{Failed, "RUN: split-file %s %t" + passes + "\n//--- ../a\n", "inside the folder"},
		{Failed, "RUN: cd %S" + passes, "cd is not supported"},
		{Failed, "RUN: env A=b mlir-opt --verify-diagnostics", "env cannot set A=b"},

		{Failed, "module {}", "no RUN line"},
		{Failed, "RUN: mlir-opt %s | mlir-opt | sed s/a/b/ > %t", "checks nothing"},
		{Failed, "XFAIL: *\nRUN: tinytile-interp fail\nCHECK: a", "| FileCheck %s"},
		{Failed, "RUN: mlir-opt %s\n// expected-error {{a}}", "has --verify-diagnostics"},
		{Failed, "\nRUN: echo \\", "t.mlir:2: error: this line ends in a backslash"},
		{Failed, "RUN: echo 'a", "quote is not closed"},
		{Failed, "RUN: echo a |", "a command is missing"},
		{Failed, "RUN: echo a >", "a file name is missing"},
		{Failed, "RUN: %if given %{ true", "write %if CONDITION"},
		{Failed, "RUN: not echo %{readfile:%t}", "no such file"},
		{Failed, "REQUIRES: {{(}}" + passes, "cannot read the condition"},
		{Failed, "RUN: %{a}", "%{a} is not defined"},
		{Failed, "DEFINE: %{a} = %{a}\nRUN: %{a}", "uses itself"},
		{Failed, "REQUIRES: (a" + passes, "cannot read the condition"},

		{FailedAsExpected, "XFAIL: *" + fails, ""},
		{PassedUnexpectedly, "XFAIL: absent, given" + passes, "t.mlir:1: error: the test passes now"},
		{Failed, "XFAIL: absent" + fails, ""},
		{Passed, "REQUIRES: given, sh && !(absent || windows)\nUNSUPPORTED: absent" + passes, ""},
		{Skipped, "REQUIRES: given, absent" + fails, "requires absent"},
		{Skipped, "UNSUPPORTED: absent || given" + fails, "unsupported"},
	} {
		inFolder(t, map[string]string{"t.mlir": c.text})
		result := Run(t.Context(), "t.mlir", Options{Tool: tool, ToolName: "own", Features: []string{"given"}, RequireChecks: true})
		assert.Equal(t, c.want.String(), result.Status.String(), "%s\n%s", c.text, result.Report)
		assert.Contains(t, result.Report, c.report, c.text)
	}
}

func TestTimeLimit(t *testing.T) {
	for _, command := range []string{"tinytile-interp hang", "sleep 1000"} {
		inFolder(t, map[string]string{"t.mlir": "XFAIL: *\nRUN: not " + command})
		result := Run(t.Context(), "t.mlir", Options{Tool: tool, Timeout: 20 * time.Millisecond})
		assert.Equal(t, TimedOut, result.Status)
		assert.Contains(t, result.Report, "did not finish in 20ms")
	}
}

func testCommand(t *testing.T, args ...string) (status int, output string) {
	var out strings.Builder
	status = Main(t.Context(), args, &out, &out, Options{Tool: tool})
	return status, out.String()
}

func TestGoldenFiles(t *testing.T) {
	inFolder(t, map[string]string{
		"new.mlir":           "RUN: tinytile-interp %s %t %S/x | golden",
		"old.mlir":           "RUN: echo new | diff - %S/old.expected.mlir",
		"old.expected.mlir":  "old\r\n",
		"bad/failing.mlir":   "RUN: tinytile-interp fail | golden %S/kept.golden",
		"bad/xfail.mlir":     "XFAIL: *\nRUN: echo a | golden %S/kept.golden",
		"bad/negated.mlir":   "RUN: echo a | not golden %S/kept.golden",
		"bad/disagrees.mlir": "RUN: echo kept | golden %S/kept.golden\nRUN: echo a | golden %S/kept.golden",
		"bad/input.mlir":     "RUN: echo a | diff %s -",
		"bad/kept.golden":    "kept\n",
	})
	status, output := testCommand(t, "new.mlir", "old.mlir")
	assert.Equal(t, 1, status)
	assert.Contains(t, output, "there is no file new.mlir.golden; --update writes it")
	assert.Contains(t, output, "--- old.expected.mlir\n+++ the output\n@@ -1 +1 @@\n-old\n+new\n")

	_, output = testCommand(t, "--update", "new.mlir", "old.mlir")
	assert.Equal(t, "UPDATED: new.mlir.golden\nUPDATED: old.expected.mlir\n2 passed\n", output)
	assert.Equal(t, "|%s|%t|%S/x|\n", testenv.ReadFile(t, "new.mlir.golden"))
	assert.Equal(t, "new\r\n", testenv.ReadFile(t, "old.expected.mlir"))
	_, output = testCommand(t, "new.mlir", "old.mlir")
	assert.Equal(t, "2 passed\n", output)

	_, output = testCommand(t, "--update", "bad")
	assert.Contains(t, output, "1 passed, 3 failed, 1 failed as expected\n")
	assert.NotContains(t, output, "UPDATED")
	assert.Equal(t, "kept\n", testenv.ReadFile(t, "bad/kept.golden"))
}

func TestCommand(t *testing.T) {
	inFolder(t, map[string]string{
		"s/a.mlir":             "RUN: not false",
		"s/b/<c>.mlir":         "RUN: echo '\x1b&' | count 2",
		"s/d.mlir":             "REQUIRES: absent\nRUN: not false",
		"s/d.golden.mlir":      "",
		"s/Inputs/unread.mlir": "",
		"s/.hidden/e.mlir":     "",
		"empty/notes.txt":      "",
	})
	for _, jobs := range []string{"-j1", "-j8"} {
		status, output := testCommand(t, "s", "./s/a.mlir", "-v", jobs, "--junit=out.xml")
		assert.Equal(t, 1, status)
		assert.Equal(t, "PASS: s/a.mlir\nFAIL: s/b/<c>.mlir\ns/b/<c>.mlir:1: RUN: echo '\x1b&' | count 2\ncount ended with status 1\n"+
			"count: the output has 1 lines, not 2:\n\x1b&\n\nSKIP: s/d.mlir (requires absent)\nFAIL: s/b/<c>.mlir\n1 passed, 1 failed, 1 skipped\n", output)
	}
	var junit struct {
		Tests    int        `xml:"tests,attr"`
		Failures []string   `xml:"testsuite>testcase>failure"`
		Skipped  []struct{} `xml:"testsuite>testcase>skipped"`
	}
	require.NoError(t, xml.Unmarshal([]byte(testenv.ReadFile(t, "out.xml")), &junit))
	assert.Equal(t, 3, junit.Tests)
	assert.Len(t, junit.Skipped, 1)
	require.Len(t, junit.Failures, 1)
	assert.Contains(t, junit.Failures[0], "s/b/<c>.mlir:1: RUN:")

	for _, c := range []struct {
		args   string
		status int
		output string
	}{
		{"s --filter-out=b/ --feature=absent", 0, "2 passed\n"},
		{"s --filter=d --list", 0, "s/d.mlir\n"},
		{"--help", 0, "mlir-opt %s --transform-interpreter"},
		{"s --filter=zz", 1, "leaves none of the 3 tests"},
		{"empty", 1, "there is no .mlir test in empty"},
		{"absent", 1, "cannot read absent: no such file"},
		{"s --filter=(", 2, "--filter"},
		{"s --updat", 2, "did you mean --update?"},
		{"", 2, "name the tests to run"},
	} {
		status, output := testCommand(t, strings.Fields(c.args)...)
		assert.Equal(t, c.status, status, c.args)
		assert.Contains(t, output, c.output, c.args)
	}
}

func TestTemporaryFilesStayOnlyOnRequest(t *testing.T) {
	inFolder(t, map[string]string{"t.mlir": "RUN: echo a >%t && count 1 <%t", "temp/.keep": ""})
	t.Setenv("TMPDIR", "temp")
	for _, args := range [][]string{{"t.mlir"}, {"t.mlir", "--keep=kept"}} {
		status, output := testCommand(t, args...)
		require.Zero(t, status, output)
	}
	files, err := filepath.Glob("*/t.mlir.*/t.mlir.tmp")
	require.NoError(t, err)
	require.Len(t, files, 1)
	assert.True(t, strings.HasPrefix(files[0], "kept"))
}

func TestSuiteWrittenForLit(t *testing.T) {
	inFolder(t, map[string]string{
		"s/lit.local.cfg":                     "config.excludes = ['td',\n  \"old.mlir\"]\nif x:\n  config.excludes.add('status.mlir')\n",
		"s/td/library.mlir":                   "",
		"s/deep/old.mlir":                     "",
		"s/status.mlir":                       "RUN: mlir-opt %s | mlir-opt",
		"s/names.mlir":                        "RUN: only-in-llvm %shlibext %mlir_runner_utils %{own} | grep '^.x /.*/libmlir_runner_utils.* mine$'",
		"llvm/lib/libmlir_runner_utils.so.1":  "",
		"llvm/lib/libmlir_runner_utils.dylib": "",
		"llvm/bin/.keep":                      "",
	})
	require.NoError(t, os.WriteFile("llvm/bin/only-in-llvm", []byte("#!/bin/sh\necho \"$@\"\n"), 0o755))
	var out strings.Builder
	Main(t.Context(), []string{"s", "--substitute=%{own}=mine", "--substitute=%shlibext=.x"}, &out, &out, Options{
		Tool: tool,
		Flags: func(*pflag.FlagSet) func(*Options) error {
			return func(o *Options) error { return o.UseLLVM("llvm/bin/only-in-llvm") }
		},
	})
	assert.Equal(t, "2 passed\n", out.String())
	status, output := testCommand(t, "--require-checks", "s/status.mlir")
	assert.Equal(t, 1, status)
	assert.Contains(t, output, "checks nothing")
}
