// Package littest runs a tree of regression tests under go test.
package littest

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tinytile/tinytile/internal/support/testenv"
	"github.com/tinytile/tinytile/internal/tool/lit"
	"github.com/tinytile/tinytile/internal/tool/upstream"
)

// Run makes each test under dir a parallel subtest, named by its path from dir. Each must check something.
func Run(t *testing.T, dir string, opts lit.Options) {
	t.Helper()
	paths, err := lit.Discover(dir)
	if err != nil {
		t.Fatal(err)
	}
	if len(paths) == 0 {
		t.Fatalf("there is no .mlir test in %s", dir)
	}
	if err := os.Unsetenv(upstream.Variable); err != nil { // A test that wants upstream's tool names it.
		t.Fatal(err)
	}
	opts.RequireChecks = true
	if testenv.HasOpenCL() {
		opts.Features = append(slices.Clip(opts.Features), "opencl")
	}
	opts.Timeout = cmp.Or(opts.Timeout, lit.DefaultTimeout)
	for _, path := range paths {
		name, err := filepath.Rel(dir, path)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.ToSlash(name), func(t *testing.T) {
			t.Parallel()
			result := lit.Run(t.Context(), path, opts)
			for _, golden := range result.Updated {
				t.Log("updated", golden)
			}
			switch {
			case result.Status.Bad():
				t.Errorf("%v\n%s", result.Status, result.Report)
			case len(result.Missing) > 0:
				testenv.Missing(t, strings.Join(result.Missing, ", "))
			case result.Status == lit.Skipped:
				t.Skip(result.Report)
			}
		})
	}
}
