package command

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/internal/support/inputfile"
)

// A suiteReport is a file that `test` writes.
type suiteReport struct {
	flag, usualName string
	opening         string // How its text starts.
}

var suiteReports = []suiteReport{
	{flag: "junit", usualName: "results.xml", opening: "<?xml"},
	{flag: "coverage", usualName: "lcov.info", opening: "TN:"},
}

// checkReportPaths refuses a report that would replace the other, or a file that a test may read.
func checkReportPaths(flags *pflag.FlagSet) error {
	earlier := ""
	for _, report := range suiteReports {
		for _, file := range filesOf(aListing, flagValues(flags, report.flag)) {
			if !report.mayReplace(file.path) {
				return fmt.Errorf("--%s names the file to write, as in --%[1]s=%s, not %q, which a test may read",
					report.flag, report.usualName, file.path)
			}
			if earlier != "" && isSameOutput(earlier, file.path) {
				return fmt.Errorf("two outputs name the same file, %s", file.path)
			}
			earlier = file.path
		}
	}
	return nil
}

// mayReplace holds for a file that is new, empty, or such a report by its name or its text. RUN lines can read any other.
func (r suiteReport) mayReplace(path string) bool {
	if filepath.Ext(path) == ".mlir" {
		return false
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || strings.HasPrefix(path, "/dev/") {
		return true
	}
	target, err := filepath.EvalSymlinks(path)
	if err == nil && filepath.Ext(target) == filepath.Ext(r.usualName) {
		return true
	}
	text, err := inputfile.Read(path)
	return err == nil && strings.HasPrefix(text, r.opening)
}
