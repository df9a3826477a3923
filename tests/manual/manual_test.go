// Package manual tests the README, CONTRIBUTING.md and docs/: it runs their commands, and checks their examples and links.
package manual

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/interp/cli"
)

const (
	program  = "tinytile-interp"
	checkout = "../.."
)

// TestMain lets the test binary stand in for the product, which saves linking it.
func TestMain(m *testing.M) {
	if name := filepath.Base(os.Args[0]); name == program || name == "mlir-opt" {
		cli.Main()
	}
	os.Exit(m.Run())
}

func eachPage(t *testing.T, test func(t *testing.T, path string, blocks []block, prose string)) {
	pages, err := filepath.Glob(checkout + "/docs/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	front, err := filepath.Glob(checkout + "/*.md")
	require.NoError(t, err)
	for _, path := range append(pages, front...) {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".md"), func(t *testing.T) {
			t.Parallel()
			page, err := os.ReadFile(path)
			require.NoError(t, err)
			blocks, prose := splitPage(string(page))
			test(t, path, blocks, prose)
		})
	}
}

func TestPages(t *testing.T) {
	eachPage(t, func(t *testing.T, _ string, blocks []block, _ string) {
		d := newDesk(t)
		for _, b := range blocks {
			t.Run(fmt.Sprintf("line_%d", b.line), func(t *testing.T) { d.try(t, b) })
		}
	})
}

// A desk is the folder in which a reader follows one page.
type desk struct {
	folder string
	bin    string // First on PATH.
}

func newDesk(t *testing.T) desk {
	d := desk{folder: t.TempDir(), bin: t.TempDir()}
	self, err := os.Executable()
	require.NoError(t, err)
	require.NoError(t, os.Symlink(self, filepath.Join(d.bin, program)))
	for _, name := range []string{"examples", "schedules", "benchmarks", "tests"} {
		if _, err := os.Stat(filepath.Join(checkout, name)); err == nil {
			require.NoError(t, os.CopyFS(filepath.Join(d.folder, name), os.DirFS(filepath.Join(checkout, name))))
		}
	}
	return d
}

func (d desk) try(t *testing.T, b block) {
	for mark := range b.marks {
		require.Contains(t, []string{"needs", "varies", "fails", "slow", "from"}, mark, "an unknown mark")
	}
	for tool := range strings.SplitSeq(b.marks["needs"], ",") {
		d.need(t, tool)
	}
	switch {
	case b.has("from"):
		assert.True(t, matches("...\n"+b.text+"...\n", d.read(t, b.marks["from"]), b.has("varies")), "%s does not have:\n%s",
			b.marks["from"], b.text)
	case b.fileName() != "":
		d.write(t, b.fileName(), b.text)
		if b.language == "mlir" && strings.Contains(b.text, "// RUN:") && !b.has("fails") {
			d.expect(t, b, exchange{command: program + " test " + b.fileName()})
		}
	case b.language == "console" || b.language == "sh":
		for _, e := range b.exchanges() {
			if b.has("slow") {
				d.inspect(t, e.command)
			} else {
				d.expect(t, b, e)
			}
		}
	case b.language == "mlir" && strings.Contains(b.text, "// RUN:"):
		d.write(t, "example.mlir", b.text)
		d.expect(t, b, exchange{command: program + " test example.mlir"})
	case b.language == "mlir":
		assert.NoError(t, checkFragment(b.text))
	default:
		assert.Equal(t, "text", b.language, "nothing checks this block: give it a file name, or from=PATH")
	}
}

func (d desk) need(t *testing.T, tool string) {
	switch tool {
	case "":
	case "cc":
		testenv.CC(t)
	case "mlir-opt":
		d.provide(t, "mlir-opt-22", testenv.MLIROpt(t))
	case "opencl":
		testenv.OpenCL(t)
	case "numpy":
		d.provide(t, "python3", testenv.NumPy(t))
	default:
		testenv.Program(t, tool)
	}
}

// provide makes a program answer to the name that the pages use for it.
func (d desk) provide(t *testing.T, name, path string) {
	script := fmt.Sprintf("#!/bin/sh\nPATH=%q exec %q \"$@\"\n", os.Getenv("PATH"), path)
	require.NoError(t, os.WriteFile(filepath.Join(d.bin, name), []byte(script), 0o700))
}

func (d desk) read(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join(d.folder, name))
	if err != nil {
		text, err = os.ReadFile(filepath.Join(checkout, name))
	}
	require.NoError(t, err)
	return string(text)
}

func (d desk) write(t *testing.T, name, text string) {
	path := filepath.Join(d.folder, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
}

func (d desk) run(t *testing.T, command string) (output string, status int) {
	shell := exec.CommandContext(t.Context(), testenv.Program(t, "bash"), "-c", command)
	shell.Dir = d.folder
	if first, _, _ := strings.Cut(command, " "); first == "go" || first == "make" {
		shell.Dir = checkout
	}
	shell.Env = append(shell.Environ(), "PATH="+d.bin+string(os.PathListSeparator)+os.Getenv("PATH"), "GOBIN="+d.bin)
	if strings.HasPrefix(command, "go install ./cmd/") { // It refuses to replace a link, and must not write through one.
		require.NoError(t, os.Remove(filepath.Join(d.bin, program)))
	}
	out, err := shell.CombinedOutput()
	require.NotNil(t, shell.ProcessState, err)
	return string(out), shell.ProcessState.ExitCode()
}

func (d desk) expect(t *testing.T, b block, e exchange) {
	output, status := d.run(t, e.command)
	fails := b.has("fails") || strings.Contains(e.output, "error:") || strings.Contains(e.output, "FAIL")
	piped := strings.Contains(e.command, " | ") // The status is then that of the last command.
	require.True(t, fails == (status != 0) || fails && piped, "$ %s\nexit status %d, with:\n%s", e.command, status, output)
	if e.output == "" {
		require.False(t, piped && !fails && strings.Contains(output, "error: "), "$ %s\n%s", e.command, output)
	} else if !matches(e.output, output, b.has("varies")) {
		t.Errorf("$ %sThe page shows:\n%sThe output is:\n%s", e.command, e.output, output)
	}
}

var (
	separators = regexp.MustCompile(` (\|\|?|&&|;) `)
	assignment = regexp.MustCompile(`^(\w+=\S* +)+`)
	tail       = regexp.MustCompile(` +(#|[12&]?>|<).*`)
	ownPath    = regexp.MustCompile(`(?:^|[ =])(?:\./)?((?:cmd|docs|examples|schedules|benchmarks|tests|internal|\.ci)/[\w/*-]*(?:\.\w+)?)`)
)

// inspect checks a command that is too slow to run: its syntax, flags, make targets and the project's files that it names.
func (d desk) inspect(t *testing.T, command string) {
	command = strings.TrimSpace(strings.ReplaceAll(command, "\\\n", " "))
	assert.NoError(t, exec.CommandContext(t.Context(), testenv.Program(t, "bash"), "-n", "-c", command).Run(), command)
	for _, match := range ownPath.FindAllStringSubmatch(command, -1) {
		ours, _ := filepath.Glob(filepath.Join(checkout, match[1]))
		made, _ := filepath.Glob(filepath.Join(d.folder, match[1]))
		assert.NotEmpty(t, slices.Concat(ours, made), "%s names %s, which does not exist", command, match[1])
	}
	for _, part := range separators.Split(command, -1) {
		part = tail.ReplaceAllString(assignment.ReplaceAllString(part, ""), "")
		switch first, rest, _ := strings.Cut(part, " "); filepath.Base(first) {
		case program:
			d.expect(t, block{}, exchange{command: program + " " + rest + " --help"})
		case "make":
			d.expect(t, block{}, exchange{command: "make --dry-run " + rest})
		}
	}
}
