package command

import (
	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/internal/tool/lsp"
)

var lspCommand = command{
	name:     "lsp",
	operands: "[flags]",
	summary:  "Runs a language server: what each handle holds, errors as you type, navigation and fixes.",
	details:  "It speaks the Language Server Protocol on standard input and output. Called as mlir-lsp-server, the program is this command.",
	examples: []string{"", "--time-limit=10s"},
	declare: func(s *session, flags *pflag.FlagSet) func([]string) error {
		var options lsp.Options
		flags.DurationVar(&options.TimeLimit, "time-limit", lsp.DefaultTimeLimit, "stop a run of a schedule after this `DURATION`")
		flags.IntVar(&options.OpLimit, "op-limit", lsp.DefaultOpLimit, "stop a run that has made `N` ops")
		flags.Bool("stdio", false, "accepted, since some editors pass it")
		return func(args []string) error {
			if len(args) > 0 {
				return usagef("lsp takes no files, but is given %q; the editor opens them", args)
			}
			if options.TimeLimit <= 0 || options.OpLimit <= 0 {
				return usagef("--time-limit and --op-limit must be more than 0")
			}
			options.Context = s.ir.WithReporter(nil)
			return lsp.Serve(s.ctx, s.stdin, s.stdout, options)
		}
	},
}
