package command

import (
	"bytes"
	"fmt"
	"io"
	"math/big"
	"math/rand"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/internal/ir/solver"
	"github.com/tinytile/tinytile/internal/tool/tune/space"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// mostSwept keeps a sweep of a vast space from seeming to hang.
const mostSwept = 100_000

// sweepFlags repeat the main command over a tuning space.
type sweepFlags struct {
	extent string
	seed   int64
}

func (f *sweepFlags) declare(flags *pflag.FlagSet) {
	flags.StringVar(&f.extent, "sweep", "", "repeat the command at `N` random points of the tuning space; without N, at every point")
	flags.Lookup("sweep").NoOptDefVal = "all"
	flags.Int64Var(&f.seed, "seed", 0, "choose the points of --sweep with seed `N`")
}

// run calls apply with the program at each point, and returns the outputs, each under its choices. It stops at the first failure.
func (f *sweepFlags) run(s *session, schedule *scheduleFlags, p *interp.Program, apply applier) (writer, error) {
	if p.Entry == nil {
		return nil, usagef("--sweep varies a schedule, and there is none")
	}
	choices, err := space.Extract(s.ctx, p, space.Options{Retune: true, Pinned: schedule.pinned, AllowUnsafe: schedule.allowUnsafe})
	if err != nil {
		return nil, err
	}
	points, total, err := f.points(s, choices)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	for i, point := range points {
		if i > 0 {
			out.WriteString("// -----\n")
		}
		fmt.Fprintln(&out, "// Choices:", choices.Describe(point))
		write, err := apply(choices.ProgramAt(p, point))
		if err != nil {
			fmt.Fprintf(s.stderr, "point %d of the sweep fails: %s\n", i+1, choices.Describe(point))
			return nil, err
		}
		if err := write(&out); err != nil {
			return nil, err
		}
	}
	fmt.Fprintf(s.stderr, "swept %d of %v schedules\n", len(points), total)
	return func(w io.Writer) error { _, err := out.WriteTo(w); return err }, nil
}

// points draws without repeats, or takes the whole space if that has no more.
func (f *sweepFlags) points(s *session, choices *space.Space) (points []space.Point, total *big.Int, err error) {
	wanted, err := strconv.ParseInt(f.extent, 10, 64)
	if f.extent != "all" && (err != nil || wanted < 1 || wanted > mostSwept) {
		return nil, nil, usagef("--sweep is all, or a number from 1 to %d, not %q", mostSwept, f.extent)
	}
	solve := solver.Named("builtin")
	solutions, err := solve(s.ctx, choices.Problem)
	if err != nil {
		return nil, nil, err
	}
	total = solutions.Count()
	switch {
	case total.Sign() == 0:
		conflict, err := choices.Conflict(s.ctx, solve)
		if err != nil {
			return nil, nil, err
		}
		return nil, nil, conflict
	case f.extent == "all" && total.Cmp(big.NewInt(mostSwept)) > 0:
		return nil, nil, payload.Errorf(payload.Loc{}, "the space has %v schedules, too many to sweep", total).
			Helpf("take a sample with --sweep=N, or fix some knobs with --set")
	case f.extent == "all" || total.Cmp(big.NewInt(wanted)) < 0:
		wanted = total.Int64()
	}
	random := rand.New(rand.NewSource(f.seed))
	drawn := map[string]bool{}
	for int64(len(points)) < wanted {
		if n := new(big.Int).Rand(random, total); !drawn[n.String()] {
			drawn[n.String()] = true
			points = append(points, slices.Clone(choices.PointOf(solutions.At(n))))
		}
	}
	slices.SortFunc(points, slices.Compare)
	return points, total, nil
}
