package command

import "github.com/tinytile/tinytile/internal/tool/lit"

var testCommand = command{
	name:    "test",
	summary: "Runs .mlir regression tests, with no LLVM or Python.",
	raw: func(s *session, args []string) error {
		if status := lit.Main(s.ctx, args, s.stdout, s.stderr, lit.Options{Tool: s.rerun, ToolName: s.tool.Name}); status != 0 {
			return reported(status)
		}
		return nil
	},
}
