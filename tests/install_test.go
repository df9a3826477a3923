package tests

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/support/testenv"
)

func outputOf(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%v:\n%s", command, output)
	return string(output)
}

// `go install PACKAGE@VERSION` takes only what a module's zip may hold, and refuses a go.mod that replaces anything.
// A local repository stands in for the public one, and -n stops short of compiling all again.
func TestGoInstallTakesTheModuleFromGit(t *testing.T) {
	git := testenv.Program(t, "git")
	goTool := testenv.Program(t, "go")
	repository := t.TempDir()
	module := strings.TrimSuffix(modulePrefix, "/")
	downloads := filepath.Join(strings.TrimSpace(outputOf(t, exec.Command(goTool, "env", "GOMODCACHE"))), "cache", "download")
	environment := append(os.Environ(),
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+repository+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module,
		"GOPRIVATE="+path.Dir(module), "GOPROXY=file://"+downloads, "GOSUMDB=off",
		"GOMODCACHE="+t.TempDir(), "GOBIN="+t.TempDir(), "GOFLAGS=-modcacherw")
	run := func(folder, program string, args ...string) string {
		command := exec.Command(program, args...)
		command.Dir = folder
		command.Env = environment
		return outputOf(t, command)
	}
	run(repository, git, "init", "--bare")
	for _, action := range []string{"add --all", "-c user.name=test -c user.email=test@localhost commit -m test", "tag v0.9.8"} {
		run("..", git, append([]string{"--git-dir=" + repository, "--work-tree=."}, strings.Fields(action)...)...)
	}
	plan := run(t.TempDir(), goTool, "install", "-n", module+"/cmd/tinytile-interp@v0.9.8")
	assert.Contains(t, plan, "tinytile@v0.9.8/schedules/cpu.mlir")
}

// The binary in an archive needs no checkout, no environment and no other program.
func TestArchiveWorksAnywhere(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles the product again, without cgo")
	}
	dist := t.TempDir()
	home := t.TempDir()
	platform := runtime.GOOS + "-" + runtime.GOARCH
	name := "tinytile-interp-v9.8.7-" + platform
	outputOf(t, exec.Command(testenv.Program(t, "make"), "-C", "..", "dist", "VERSION=v9.8.7", "PLATFORMS="+platform, "DIST="+dist))
	assert.FileExists(t, filepath.Join(dist, "SHA256SUMS"))
	outputOf(t, exec.Command(testenv.Program(t, "tar"), "-C", home, "-xzf", filepath.Join(dist, name+".tar.gz")))
	assert.FileExists(t, filepath.Join(home, name, "docs", "tutorial.md"))
	assertNoDeadLinks(t, filepath.Join(home, name))

	installed := func(args ...string) string {
		command := exec.Command(filepath.Join(home, name, "tinytile-interp"), args...)
		command.Dir = home
		command.Env = []string{"PATH="}
		return outputOf(t, command)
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
