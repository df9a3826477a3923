// Package lit runs regression tests written as for LLVM's lit: files whose RUN lines hold commands.
// It needs no shell, Python or LLVM. docs/testing.md describes the tests.
package lit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/pflag"
)

// A Tool is the product's command line, run in process. args has no program name. It is called from
// many goroutines at once, should stop when ctx ends, and returns the exit status.
type Tool func(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int

// Options say how tests run.
type Options struct {
	Tool     Tool          // What tinytile-interp means in a RUN line; mlir-opt means it with "opt".
	ToolName string        // One more name for Tool: that of a user's own binary.
	Update   bool          // Rewrite the golden files that differ.
	Features []string      // More names that hold in REQUIRES, UNSUPPORTED and XFAIL.
	Timeout  time.Duration // For each test; 0 is no limit.
	Jobs     int           // Tests that RunAll runs at once; 0 is one per core.
	KeepIn   string        // A folder in which the tests' %t files stay; by default they are removed.

	RequireChecks bool              // Fail a test that relies on exit statuses alone.
	Substitutions map[string]string // More names for RUN lines, such as "%shlibext".
	ToolDir       string            // Where to look for a program that is not on PATH.
	// Flags declares the test command's flags that concern Tool. What it returns is called once they are read.
	Flags func(*pflag.FlagSet) func(*Options) error
	// Finish follows the test command's summary, and is given the libraries that were found among the tests.
	Finish func(libraries []string) error
}

// A Status is the verdict on one test.
type Status int

// The verdicts.
const (
	Passed Status = iota
	Failed
	FailedAsExpected
	PassedUnexpectedly
	TimedOut
	Skipped
)

func (s Status) String() string {
	return [...]string{"PASS", "FAIL", "XFAIL", "XPASS", "TIMEOUT", "SKIP"}[s]
}

// Bad reports whether the verdict fails the suite.
func (s Status) Bad() bool { return s == Failed || s == PassedUnexpectedly || s == TimedOut }

// A Result is what became of one test.
type Result struct {
	Path    string
	Status  Status
	Report  string   // Why it failed or was skipped.
	Missing []string // The programs or features that REQUIRES asked for in vain.
	Updated []string // The golden files written.
	Elapsed time.Duration
}

// Discover lists the tests at paths, each once: a file is a test, and a folder holds its .mlir files,
// except libraries, golden files, what is in hidden folders or in folders called Inputs, and what a lit configuration excludes.
func Discover(paths ...string) ([]string, error) {
	tests, _, err := discover(paths)
	return tests, err
}

// isLibrary tells a file of named sequences from a test that has lost its RUN line, which has a payload or something to check.
func isLibrary(path string) bool {
	data, _ := os.ReadFile(path) // Running it as a test reports why it cannot be read.
	has := func(word string) bool { return bytes.Contains(data, []byte(word)) }
	return has("named_sequence") && !slices.ContainsFunc([]string{"RUN", "CHECK", "expected-", "func.func @"}, has)
}

func discover(paths []string) (tests, libraries []string, err error) {
	seen := map[string]bool{}
	add := func(path string) error {
		abs, err := filepath.Abs(path)
		if !seen[abs] {
			seen[abs] = true
			tests = append(tests, filepath.Clean(path))
		}
		return err
	}
	for _, root := range paths {
		info, err := os.Stat(root)
		if err == nil && info.IsDir() {
			err = discoverIn(root, nil, func(path string) error {
				if isLibrary(path) {
					libraries = append(libraries, path)
					return nil
				}
				return add(path)
			})
		} else if err == nil {
			err = add(root)
		}
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, nil, fmt.Errorf("cannot read %s: %w", pathErr.Path, pathErr.Err)
		} else if err != nil {
			return nil, nil, err
		}
	}
	return tests, libraries, nil
}

func discoverIn(folder string, excluded []string, add func(path string) error) error {
	entries, err := os.ReadDir(folder)
	excluded = slices.Concat(excluded, excludedIn(folder))
	for _, entry := range entries {
		switch name := entry.Name(); {
		case err != nil:
			return err
		case name[0] == '.' || name == "Inputs" || slices.Contains(excluded, name):
		case entry.IsDir():
			err = discoverIn(filepath.Join(folder, name), excluded, add)
		case strings.HasSuffix(name, ".mlir") && !isGolden(name):
			err = add(filepath.Join(folder, name))
		}
	}
	return err
}

// RunAll runs tests in parallel, and calls each for every result as it comes due, in the order of paths.
func RunAll(ctx context.Context, paths []string, opts Options, each func(Result)) []Result {
	if opts.Jobs <= 0 {
		opts.Jobs = runtime.GOMAXPROCS(0)
	}
	results := make([]Result, len(paths))
	finished := make(chan int, len(paths))
	var taken atomic.Int64
	for range min(opts.Jobs, len(paths)) {
		go func() {
			for i := int(taken.Add(1) - 1); i < len(paths); i = int(taken.Add(1) - 1) {
				results[i] = Run(ctx, paths[i], opts)
				finished <- i
			}
		}()
	}
	ready := make([]bool, len(paths))
	for i := range paths {
		for !ready[i] {
			ready[<-finished] = true
		}
		each(results[i])
	}
	return results
}

// Run runs the test in the file at path.
func Run(ctx context.Context, path string, opts Options) Result {
	start := time.Now()
	result := Result{Path: path}
	if err := run(ctx, &result, &opts); err != nil {
		result.Status = Failed
		result.Report = err.Error()
	}
	result.Elapsed = time.Since(start)
	return result
}

// run fills in result. An error is a fault in the test itself, which XFAIL does not excuse.
func run(ctx context.Context, result *Result, opts *Options) error {
	sh, err := newShell(result.Path, opts)
	if err != nil {
		return err
	}
	defer sh.close()
	s, err := sh.readScript()
	if err != nil {
		return err
	}
	if s.skip != "" {
		result.Status = Skipped
		result.Report = s.skip
		result.Missing = s.missing
		return nil
	}
	if err := sh.parse(s); err != nil {
		return err
	}
	sh.update = opts.Update && s.xfail == ""
	if opts.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, opts.Timeout)
		defer cancel()
	}
	ctx = context.WithValue(ctx, evidenceKey{}, &sh.evidence)
	unchecked := "" // The report of the first line whose --check could not be made.
	for _, line := range s.runs {
		ok, fault := sh.runLine(ctx, line)
		result.Updated = sh.updated
		if unchecked == "" && sh.evidence.missed.Load() {
			unchecked = sh.report(line)
		}
		if ok {
			continue
		}
		result.Status = Failed
		result.Report = sh.report(line)
		switch {
		case errors.Is(fault, context.DeadlineExceeded):
			result.Status = TimedOut
			result.Report += fmt.Sprintf("\nthe test did not finish in %v; --timeout raises the limit", opts.Timeout)
		case errors.Is(fault, context.Canceled):
			result.Report += "\nthe test was interrupted"
		case fault != nil:
			result.Report += "\n" + sh.portable(fault.Error(), false)
		case s.xfail != "":
			result.Status = FailedAsExpected
		}
		return nil
	}
	if unchecked != "" && !sh.evidence.found.Load() {
		return errors.New(unchecked + "\nerror: the kernel was not checked, and the test checks nothing else")
	}
	if s.xfail != "" {
		result.Status = PassedUnexpectedly
		result.Report = s.xfail + ": error: the test passes now; remove this XFAIL line"
	}
	return nil
}
