package command

import (
	"io"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/internal/support/atomicfile"
	"github.com/tinytile/tinytile/internal/tool/trace"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

func declareTrace(s *session, flags *pflag.FlagSet) watcher {
	diff := flags.Bool("diff", false, "show what each step changes, on standard error")
	timing := flags.Bool("timing", false, "show the time of each step, on standard error")
	page := flags.String("trace", "", "write the steps, payloads and handles as one web page, `FILE.html`, also on a failure")
	return func(p *interp.Program) ([]interp.Observer, func(error) error, error) {
		if !*diff && !*timing && !flags.Changed("trace") {
			return nil, nil, nil
		}
		if flags.Changed("trace") && (*page == "" || strings.HasPrefix(*page, "-") || strings.HasSuffix(*page, ".mlir")) {
			return nil, nil, usagef("--trace names the page to write, as in --trace=steps.html, not %q", *page)
		}
		options := trace.Options{Page: *page != "", Timing: *timing, Colour: s.hasColour()}
		if *diff {
			options.Diff = s.stderr
		}
		recorder := trace.New(p, options)
		input := flags.Arg(0)
		if input == "-" {
			input = "<stdin>"
		}
		return []interp.Observer{recorder.Observer()}, func(failure error) error {
			recorder.Finish(failure)
			var err error
			if *timing {
				err = recorder.WriteTiming(s.stderr)
			}
			if *page != "" {
				err = atomicfile.WriteFunc(*page, func(w io.Writer) error { return recorder.WritePage(w, input) })
			}
			if failure == nil {
				return err
			}
			if err != nil {
				s.report(payload.AsDiagnostic(err, payload.Loc{}))
			}
			return failure
		}, nil
	}
}
