package command

import (
	"slices"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/internal/tool/lint"
	"github.com/tinytile/tinytile/payload"
)

var lintCommand = command{
	name:     "lint",
	operands: "[flags] PATH...",
	summary:  "Checks schedules and libraries without a payload.",
	details: "It finds stale handles, steps on the wrong kind of op, unknown names, and every syntax error. Each file that is named " +
		"stands alone, and a folder is one library. The status is 1 after an error or a warning; remarks leave it 0.",
	examples: []string{"schedule.mlir", "steps/", "-L steps/ kernels/"},
	declare: func(s *session, flags *pflag.FlagSet) func([]string) error {
		libraries := flags.StringArrayP("library", "L", nil, "load named sequences from the file or folder `PATH`; repeatable")
		return func(paths []string) error {
			if len(paths) == 0 {
				return usagef("name a file or a folder, or - for standard input")
			}
			given := slices.Concat(*libraries, s.tool.suite.libraries)
			return s.lint(lint.Linter{Context: s.ir, Libraries: given, Read: s.readSource}, paths)
		}
	},
}

func (s *session) lint(linter lint.Linter, paths []string) error {
	var findings []*payload.Diagnostic
	for _, path := range paths {
		found, err := linter.Path(path)
		if err != nil {
			found = append(found, payload.AsDiagnostic(err, payload.Loc{}))
		}
		findings = append(findings, found...)
	}
	var status error
	for _, finding := range lint.Distinct(findings) {
		s.report(finding)
		if finding.Severity <= payload.SeverityWarning {
			status = reported(statusFault)
		}
	}
	return status
}
