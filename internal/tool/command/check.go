package command

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/internal/tool/check"
	"github.com/tinytile/tinytile/interp"
)

func declareCheck(s *session, flags *pflag.FlagSet, schedule *scheduleFlags) watcher {
	enabled := flags.Bool("check", false, "run the kernels before and after; fail, naming the step, if the results differ")
	return func(p *interp.Program) ([]interp.Observer, func(error) error, error) {
		if !*enabled {
			return nil, nil, nil
		}
		checker := check.New(s.ctx, p, interp.Options{AllowUnsafe: schedule.allowUnsafe})
		return []interp.Observer{checker.Observer()}, func(failure error) error {
			if failure != nil {
				return failure
			}
			report, err := checker.Finish()
			for _, line := range report.Passed {
				fmt.Fprintln(s.stderr, "checked:", line)
			}
			for _, warning := range report.Unchecked {
				s.report(warning)
			}
			return err
		}, nil
	}
}
