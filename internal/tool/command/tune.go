package command

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/internal/ir/solver"
	"github.com/tinytile/tinytile/internal/tool/tune"
	"github.com/tinytile/tinytile/internal/tool/tune/space"
	"github.com/tinytile/tinytile/payload"
)

var tuneCommand = command{
	name:     "tune",
	operands: "[flags] FILE",
	summary:  "Searches a schedule's choices for the fastest kernel, and prints the schedule with them resolved.",
	examples: []string{
		"--budget=60s examples/tune_matmul.mlir -o best.mlir --report=tuning.html",
		"--count examples/tune_matmul.mlir",
		"--schedule=cpu --retune kernel.mlir -o best.mlir",
		"--shard=1/2 --log=1.jsonl --trials=200 kernel.mlir",
		"--log=all.jsonl --log=1.jsonl --log=2.jsonl --trials=0 kernel.mlir -o best.mlir",
	},
	declare: declareTune,
}

const defaultBudget = time.Minute

type tuneFlags struct {
	kernel kernelFlags
	inputs inputFlags

	count, list, smtlib, retune, noCheck bool
	layers                               bool
	solver, strategy, shardText, command string
	output, report                       string
	logs                                 []string
	trials                               int
	seed                                 uint64
	budget, timeout, time                time.Duration

	shard tune.Shard
}

func declareTune(s *session, flags *pflag.FlagSet) func([]string) error {
	var f tuneFlags
	flags.BoolVar(&f.count, "count", false, "print the number of distinct schedules, and measure nothing")
	flags.BoolVar(&f.list, "list", false, "print the choices of each schedule, and measure nothing")
	flags.BoolVar(&f.smtlib, "emit-smtlib", false, "print the constraints in SMT-LIB, and measure nothing")
	flags.StringVar(&f.solver, "solver", "builtin", "solve constraints with `NAME`: builtin, z3 or cvc5")
	flags.BoolVar(&f.retune, "retune", false, "also search the choices that have a selection, except those given with --set")
	flags.BoolVar(&f.layers, "layers", false, "give each distinct layer its own choices, measured alone (default: for a model, with --retune)")
	flags.StringVar(&f.strategy, "search", tune.Strategies[0], "`HOW` to choose candidates: model, random or exhaustive")
	flags.IntVar(&f.trials, "trials", 0, "stop once there are `N` trials, counting those in the log")
	flags.DurationVar(&f.budget, "budget", 0, "stop after this `TIME` (default 1m, unless --trials is given or the search is exhaustive)")
	flags.Uint64Var(&f.seed, "seed", 0, "seed the search's random numbers with `N`")
	flags.StringArrayVar(&f.logs, "log", nil, "add each trial to `FILE`, and resume from it; further logs are merged into the first")
	flags.StringVar(&f.shardText, "shard", "", "search only part `K/N` of the space; K runs from 1 to N, or from 0 to N-1")
	flags.DurationVar(&f.timeout, "timeout", 0,
		"limit each of applying, compiling and running a candidate to `TIME` (default: 10s, or more for a slow kernel; 5m with --measure-with)")
	flags.DurationVar(&f.time, "time", 50*time.Millisecond, "the `TIME` for which each candidate is repeated")
	flags.StringVar(&f.command, "measure-with", "",
		"a shell `COMMAND` that is given each scheduled payload as a file and prints its score, lower being better")
	flags.BoolVar(&f.noCheck, "no-check", false, "with --measure-with, leave it to the command to check the results")
	flags.StringVarP(&f.output, "output", "o", "", "write to `FILE`, which a failure leaves as it was")
	flags.StringVar(&f.report, "report", "", "write an HTML page of plots to `FILE`")
	f.kernel.declare(flags)
	f.kernel.schedule.load.Optional = false
	flags.Lookup("function").Usage = "time only the function `NAME` (default: every public one)"
	f.inputs.declare(flags)
	return func(args []string) error {
		if err := f.validate(flags); err != nil {
			return err
		}
		start := time.Now()
		subject, layers, err := f.layeredSubject(s, flags, args)
		if err != nil {
			return err
		}
		if layers != nil {
			return (&tuning{session: s, flags: &f, subject: subject, start: start}).runLayers(layers)
		}
		if f.smtlib {
			return s.writeText(f.output, subject.Space.Problem.SMTLIB())
		}
		solutions, err := f.solve(s, subject.Space)
		switch {
		case err != nil:
			return err
		case f.count:
			return s.writeText(f.output, solutions.Count().String()+"\n")
		case f.list:
			return s.writeOutput(f.output, func(w io.Writer) error { return listSpace(s, w, subject.Space, solutions) })
		}
		return (&tuning{session: s, flags: &f, subject: subject, start: start}).run(solutions)
	}
}

func (s *session) writeText(path, text string) error {
	return s.writeOutput(path, func(w io.Writer) error { _, err := io.WriteString(w, text); return err })
}

func (f *tuneFlags) validate(flags *pflag.FlagSet) error {
	only := slices.DeleteFunc([]string{"count", "list", "emit-smtlib"},
		func(name string) bool { return flags.Lookup(name).Value.String() != "true" })
	if len(only) > 1 {
		return usagef("--%s cannot go with --%s", only[0], only[1])
	}
	for _, name := range []string{"log", "report", "shard"} {
		if len(only) > 0 && flags.Changed(name) {
			return usagef("--%s is for a search, and --%s runs none", name, only[0])
		}
	}
	switch {
	case f.kernel.schedule.load.NoSchedule:
		return usagef("--no-schedule leaves nothing to tune")
	case solver.Named(f.solver) == nil:
		return usagef("--solver is builtin, z3 or cvc5, not %q", f.solver)
	case !slices.Contains(tune.Strategies, f.strategy):
		return usagef("--search is model, random or exhaustive, not %q", f.strategy)
	case f.trials < 0 || f.time < 0:
		return usagef("--trials and --time cannot be negative")
	case flags.Changed("budget") && f.budget <= 0 || flags.Changed("timeout") && f.timeout <= 0:
		return usagef("--budget and --timeout must be positive")
	case flags.Changed("measure-with") && strings.TrimSpace(f.command) == "":
		return usagef("--measure-with needs a command")
	case f.noCheck && f.command == "":
		return usagef("--no-check goes with --measure-with; the built-in timing always checks")
	}
	if !flags.Changed("trials") {
		f.trials = -1
		if f.budget == 0 && f.strategy != "exhaustive" {
			f.budget = defaultBudget
		}
	}
	if flags.Changed("shard") {
		k, n, _ := strings.Cut(f.shardText, "/")
		index, badIndex := strconv.Atoi(k)
		count, badCount := strconv.Atoi(n)
		if badIndex != nil || badCount != nil || count < 1 || count > 1<<20 || index < 0 || index > count {
			return usagef("--shard is K/N, such as 1/4, with K at most N; not %q", f.shardText)
		}
		f.shard = tune.Shard{Index: index % count, Count: count}
	}
	return f.checkOutputs()
}

// checkOutputs finds before the search what would lose its result after it.
func (f *tuneFlags) checkOutputs() error {
	for _, path := range []string{f.output, f.report} {
		if path == "" || path == "-" {
			continue
		}
		if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
			return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return fmt.Errorf("cannot write %s: it is a folder", path)
		}
	}
	return nil
}

// solve explains an empty space, which is an error only for a search.
func (f *tuneFlags) solve(s *session, choices *space.Space) (*solver.Solutions, error) {
	solve := solver.Named(f.solver)
	solutions, err := solve(s.ctx, choices.Problem)
	if err != nil || solutions.Count().Sign() > 0 {
		return solutions, err
	}
	conflict, err := choices.Conflict(s.ctx, solve)
	if err != nil {
		return nil, err
	}
	if !f.count && !f.list {
		return nil, conflict
	}
	conflict.Severity = payload.SeverityWarning
	s.report(conflict)
	return solutions, nil
}

// listSpace sorts a space that is small enough to be read, and streams a larger one.
func listSpace(s *session, w io.Writer, choices *space.Space, solutions *solver.Solutions) error {
	const mostSorted = 50_000
	out := bufio.NewWriter(w)
	var held []space.Point
	for n := new(big.Int); n.Cmp(solutions.Count()) < 0 && s.ctx.Err() == nil; n.Add(n, big.NewInt(1)) {
		p := choices.PointOf(solutions.At(n))
		if solutions.Count().Cmp(big.NewInt(mostSorted)) <= 0 {
			held = append(held, p)
		} else if _, err := fmt.Fprintln(out, choices.Describe(p)); err != nil {
			return err
		}
	}
	slices.SortFunc(held, slices.Compare)
	for _, p := range held {
		fmt.Fprintln(out, choices.Describe(p))
	}
	return cmp.Or(s.ctx.Err(), out.Flush())
}
