package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
)

// The binary in an archive needs no checkout, no environment and no other program.
func TestArchiveWorksAnywhere(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles the product again, without cgo")
	}
	run := func(command *exec.Cmd) string {
		output, err := command.CombinedOutput()
		require.NoError(t, err, "%v:\n%s", command, output)
		return string(output)
	}
	dist := t.TempDir()
	home := t.TempDir()
	platform := runtime.GOOS + "-" + runtime.GOARCH
	name := "tinytile-interp-v9.8.7-" + platform
	run(exec.Command(testenv.Program(t, "make"), "-C", "..", "dist", "VERSION=v9.8.7", "PLATFORMS="+platform, "DIST="+dist))
	assert.FileExists(t, filepath.Join(dist, "SHA256SUMS"))
	run(exec.Command(testenv.Program(t, "tar"), "-C", home, "-xzf", filepath.Join(dist, name+".tar.gz")))
	assert.FileExists(t, filepath.Join(home, name, "docs", "tutorial.md"))
	assertNoDeadLinks(t, filepath.Join(home, name))

	installed := func(args ...string) string {
		command := exec.Command(filepath.Join(home, name, "tinytile-interp"), args...)
		command.Dir = home
		command.Env = []string{"PATH="}
		return run(command)
	}
	assert.Contains(t, installed("version"), "tinytile-interp v9.8.7\n")
	assert.Contains(t, installed("--schedule=cpu", "--trace=steps.html", name+"/examples/dense_layer.mlir"), "vector.transfer_write")
	assert.FileExists(t, filepath.Join(home, "steps.html"))
}

var (
	code         = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	relativeLink = regexp.MustCompile(`\]\(([^):#]+)(?:#[^)]*)?\)`)
)

// assertNoDeadLinks checks that the pages in an unpacked archive link only to files that came with them.
func assertNoDeadLinks(t *testing.T, folder string) {
	for _, pattern := range []string{"*.md", "docs/*.md"} {
		pages, err := filepath.Glob(filepath.Join(folder, pattern))
		require.NoError(t, err)
		require.NotEmpty(t, pages)
		for _, page := range pages {
			text, err := os.ReadFile(page)
			require.NoError(t, err)
			for _, link := range relativeLink.FindAllStringSubmatch(code.ReplaceAllString(string(text), ""), -1) {
				assert.FileExists(t, filepath.Join(filepath.Dir(page), link[1]), "%s links to it", filepath.Base(page))
			}
		}
	}
}
