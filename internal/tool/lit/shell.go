package lit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A shell runs the RUN lines of one test. The commands of a pipeline run one after another,
// each on the whole output of the last, so that what a test reports never depends on timing.
type shell struct {
	opts              *Options
	path              string            // Of the test, as the user gave it.
	abs, tempDir, tmp string            // %s, %T and %t.
	names             map[string]string // The substitutions.
	update            bool
	evidence          evidence
	compared, updated []string // Golden files.
	log               strings.Builder
}

func newShell(path string, opts *Options) (sh *shell, err error) {
	sh = &shell{opts: opts, path: path}
	if sh.abs, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	if opts.KeepIn != "" {
		if err := os.MkdirAll(opts.KeepIn, 0o777); err != nil {
			return nil, err
		}
	}
	if sh.tempDir, err = os.MkdirTemp(opts.KeepIn, filepath.Base(path)+"."); err != nil {
		return nil, err
	}
	sh.tempDir, err = filepath.Abs(sh.tempDir)
	sh.tmp = filepath.Join(sh.tempDir, filepath.Base(path)+".tmp")
	sh.names = sh.substitutions()
	return sh, err
}

func (sh *shell) close() {
	if sh.opts.KeepIn == "" {
		_ = os.RemoveAll(sh.tempDir) // A leftover temporary file changes no verdict.
	}
}

// parse reads every RUN line before any runs. Under RequireChecks, it refuses a test that checks nothing.
func (sh *shell) parse(s *script) (err error) {
	paths := longestFirst(sh.names)
	checks := false
	for _, line := range s.runs {
		if line.pipelines, err = parseCommands(line.text, paths); err != nil {
			return fmt.Errorf("%s:%d: error: %w\n  RUN: %s", sh.path, line.number, err, line.text)
		}
		for _, p := range line.pipelines {
			for i, c := range p.commands {
				isCheck := sh.isCheck(c.words, i == len(p.commands)-1)
				checks = checks || isCheck
				if isCheck && (!sh.isTool(c.words[0].text) || hasFlag(c.words, "verify-diagnostics")) {
					sh.evidence.found.Store(true)
				}
			}
		}
	}
	if checks || !sh.opts.RequireChecks {
		return nil
	}
	advice := "pipe the output to FileCheck or golden, or pass --verify-diagnostics"
	if strings.Contains(s.text, "CHECK") {
		advice = "its CHECK lines count only if a RUN line ends in | FileCheck %s"
	} else if strings.Contains(s.text, "expected-") {
		advice = "its expected-... lines count only if a RUN line has --verify-diagnostics"
	}
	return fmt.Errorf("%s:%d: error: the test checks nothing; %s", sh.path, s.runs[0].number, advice)
}

// portable writes the paths in text as %t, %T and, if sources is set, %s and %S.
// Otherwise the sources are named as the user named the test.
func (sh *shell) portable(text string, sources bool) string {
	const slash = string(filepath.Separator)
	self := sh.path
	folder := strings.TrimSuffix(sh.path, filepath.Base(sh.path))
	if sources {
		self = "%s"
		folder = "%S" + slash
	}
	pairs := []string{sh.abs, self}
	if dir := filepath.Dir(sh.abs); dir != slash {
		pairs = append(pairs, dir+slash, folder)
	}
	if sources || sh.opts.KeepIn == "" {
		pairs = append([]string{sh.tmp, "%t", sh.tempDir, "%T"}, pairs...)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func (sh *shell) report(line *runLine) string {
	return strings.TrimRight(fmt.Sprintf("%s:%d: RUN: %s\n%s", sh.path, line.number, line.text, sh.portable(sh.log.String(), false)), "\n")
}

// runLine runs one RUN line. An error, here and below, is a fault in the test or the machine
// rather than a command that failed: neither not, || nor XFAIL turns it into success.
func (sh *shell) runLine(ctx context.Context, line *runLine) (ok bool, err error) {
	sh.log.Reset()
	ok = true
	for _, p := range line.pipelines {
		// Unlike a shell's, ';' does not forget a failure: a check before it could never fail.
		if ok == (p.after == "||") {
			continue
		}
		if ok, err = sh.runPipeline(ctx, p); err != nil {
			return false, err
		}
	}
	return ok, nil
}

// runPipeline stops at the first command that fails, whose message is then the last thing in the log.
func (sh *shell) runPipeline(ctx context.Context, p pipeline) (ok bool, err error) {
	var piped []byte
	for i, c := range p.commands {
		var stdout, stderr buffer
		args, err := expandWords(c.words)
		if err != nil {
			return false, err
		}
		call := &call{shell: sh, ctx: ctx, args: args, stdin: bytes.NewReader(piped), stdout: &stdout, stderr: &stderr}
		status, err := call.runRedirected(c.redirects)
		piped = stdout.bytes()
		if stdout.overflowed() || stderr.overflowed() {
			return false, fmt.Errorf("error: %s printed more than %d MiB", c.words[0].text, maxOutput>>20)
		}
		if status != 0 || err != nil {
			if status != 0 && !slices.Contains([]string{"FileCheck", "golden", "diff"}, c.words[0].text) {
				fmt.Fprintf(&sh.log, "%s ended with status %d\n", c.words[0].text, status)
			}
			sh.log.WriteString(excerpt(piped) + excerpt(stderr.bytes()))
			return false, err
		}
		if i < len(p.commands)-1 {
			sh.log.WriteString(excerpt(stderr.bytes()))
		}
	}
	return true, nil
}

// expandWords puts in what depends on the files that there are now.
func expandWords(words []word) (args []string, err error) {
	for _, w := range words {
		if w.text, err = withFileContents(w.text); err != nil {
			return nil, err
		}
		var matches []string
		if w.glob {
			matches, _ = filepath.Glob(w.text) // A malformed pattern is taken as text, as in a shell.
		}
		if len(matches) == 0 {
			matches = []string{w.text}
		}
		args = append(args, matches...)
	}
	return args, nil
}

// excerpt cuts the middle out of a long output, and ends it with a newline.
func excerpt(output []byte) string {
	const head, tail = 300, 50
	if len(output) == 0 {
		return ""
	}
	lines := strings.Split(strings.TrimSuffix(string(output), "\n"), "\n")
	if cut := len(lines) - head - tail; cut > 1 {
		lines = slices.Replace(lines, head, head+cut, fmt.Sprintf("... %d lines left out ...", cut))
	}
	return strings.Join(lines, "\n") + "\n"
}

func (c *call) runRedirected(redirects []redirect) (status int, err error) {
	for _, r := range redirects {
		switch {
		case r.operator == "2>&1" || r.operator == "2>" && r.path == "/dev/stdout":
			c.stderr = c.stdout
			continue
		case r.operator == ">&2" || r.operator == ">" && r.path == "/dev/stderr":
			c.stdout = c.stderr
			continue
		}
		mode := os.O_WRONLY | os.O_CREATE | os.O_TRUNC
		if r.operator == "<" {
			mode = os.O_RDONLY
		} else if r.path == c.abs {
			return 0, errors.New("error: this line would overwrite the test itself; write to %t")
		} else if strings.HasSuffix(r.operator, ">>") {
			mode = os.O_WRONLY | os.O_CREATE | os.O_APPEND
		}
		file, openErr := os.OpenFile(r.path, mode, 0o666)
		if openErr != nil {
			return 0, fmt.Errorf("error: %w", openErr)
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		switch r.operator {
		case "<":
			c.stdin = file
		case ">", ">>":
			c.stdout = file
		case "2>", "2>>":
			c.stderr = file
		default:
			c.stdout = file
			c.stderr = file
		}
	}
	return c.run()
}

const maxOutput = 1 << 29

// A buffer collects output. It is locked because a tool that ran out of time may still be writing.
type buffer struct {
	mu   sync.Mutex
	data []byte
	full bool
}

func (b *buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.full = b.full || len(b.data)+len(p) > maxOutput
	if b.full {
		return 0, io.ErrShortWrite
	}
	b.data = append(b.data, p...)
	return len(p), nil
}

func (b *buffer) bytes() []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data
}

func (b *buffer) overflowed() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.full
}
