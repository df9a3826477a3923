package solver

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tinytile/tinytile/internal/support/lists"
)

const (
	// An SMT solver gives one solution for each question, so a larger group of variables is refused.
	mostEnumerated = 100_000
	// patience is the time for one question. Nonlinear ones can take forever, and are then split into easier ones.
	patience = 2 * time.Second
)

// Named returns the solver that is called builtin, z3 or cvc5; or nil.
func Named(name string) Solver {
	switch name {
	case "builtin":
		return Builtin
	case "z3":
		return external(name, "-in", "-smt2", fmt.Sprint("-t:", patience.Milliseconds()))
	case "cvc5":
		return external(name, "--incremental", "--lang=smt2", fmt.Sprint("--tlimit-per=", patience.Milliseconds()))
	}
	return nil
}

// external drives a program over SMT-LIB. It lists the solutions of each group of constraints that share variables.
func external(program string, args ...string) Solver {
	return func(ctx context.Context, p Problem) (*Solutions, error) {
		running, stop := context.WithCancel(ctx)
		defer stop()
		command := exec.CommandContext(running, program, args...)
		questions, err := command.StdinPipe()
		if err != nil {
			return nil, err
		}
		answers, err := command.StdoutPipe()
		if err != nil {
			return nil, err
		}
		command.Stderr = command.Stdout
		if err := command.Start(); err != nil {
			return nil, fmt.Errorf("cannot start %s: %w; install it, or use --solver=builtin", program, err)
		}
		d := dialogue{questions: questions, answers: bufio.NewReader(answers)}
		solutions := d.solve(p)
		stop()
		_ = command.Wait() // It has answered, or d.err says why not.
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if d.err != nil {
			return nil, fmt.Errorf("%s %w", program, d.err)
		}
		return &Solutions{p.Vars, solutions}, nil
	}
}

// dialogue does nothing more once it has an error.
type dialogue struct {
	questions io.Writer
	answers   *bufio.Reader
	err       error
}

func (d *dialogue) say(format string, args ...any) {
	if d.err == nil {
		_, _ = fmt.Fprintf(d.questions, format+"\n", args...) // If the solver is gone, its answer says more.
	}
}

// ask returns the answer, up to the end of a line on which its brackets are closed.
func (d *dialogue) ask(format string, args ...any) (answer string) {
	d.say(format, args...)
	for d.err == nil && (answer == "" || strings.Count(answer, "(") > strings.Count(answer, ")")) {
		line, err := d.answers.ReadString('\n')
		answer = strings.TrimSpace(answer + " " + line)
		if err != nil {
			d.err = fmt.Errorf("stopped without an answer: %q", answer)
		}
	}
	return answer
}

// check returns sat, unsat or unknown.
func (d *dialogue) check() string {
	answer := d.ask("(check-sat)")
	if d.err == nil && answer != "sat" && answer != "unsat" && answer != "unknown" {
		d.err = fmt.Errorf("answers %s", answer)
	}
	if d.err != nil {
		return "unsat"
	}
	return answer
}

func (d *dialogue) valueOf(symbol string) int64 {
	answer := d.ask("(get-value (%s))", symbol)
	digits := strings.NewReplacer("(", "", ")", "", " ", "").Replace(answer)
	value, err := strconv.ParseInt(strings.TrimPrefix(digits, symbol), 10, 64)
	if err != nil && d.err == nil {
		d.err = fmt.Errorf("answers %s", answer)
	}
	return value
}

func (d *dialogue) solve(p Problem) set {
	indices := func(c Constraint) []int {
		return lists.Map(c.Holds.Vars(), func(v *Var) int { return slices.Index(p.Vars, v) })
	}
	if slices.ContainsFunc(p.Constraints, func(c Constraint) bool { return c.Holds.Is(false) }) {
		return &union{}
	}
	open := slices.DeleteFunc(slices.Clone(p.Constraints), func(c Constraint) bool { return c.Holds.Is(true) })
	var factors []set
	constrained := map[*Var]bool{}
	d.say(smtPrelude)
	for _, group := range groups(open, indices, len(p.Vars)) {
		part := Problem{Constraints: group, onlyDecide: p.onlyDecide}
		part.Vars = And(part.terms()...).Vars()
		for _, v := range part.Vars {
			constrained[v] = true
		}
		factors = append(factors, d.enumerate(part, p.Vars))
	}
	for i, v := range p.Vars {
		if !constrained[v] && !v.Hidden {
			factors = append(factors, span{i, 0, v.Len() - 1})
		}
	}
	return productOf(factors...)
}

// enumerate returns the solutions of a problem, as assignments to its variables' places in all.
func (d *dialogue) enumerate(p Problem, all []*Var) set {
	shown := slices.DeleteFunc(slices.Clone(p.Vars), func(v *Var) bool { return v.Hidden || p.onlyDecide })
	rows := d.rows(p, shown, map[*Var]int64{})
	slices.SortFunc(rows, slices.Compare)
	solutions := &union{}
	for _, row := range rows {
		point := make([]set, len(row))
		for i, v := range shown {
			position, _ := v.Position(row[i])
			point[i] = span{slices.Index(all, v), position, position}
		}
		solutions.add(productOf(point...))
	}
	return solutions
}

// rows lists the values that the shown variables can have, where some variables are fixed. If the solver cannot tell,
// or a few values of a factor or divisor stand between it and linear questions, it is asked about each value of one more.
func (d *dialogue) rows(p Problem, shown []*Var, fixed map[*Var]int64) (rows [][]int64) {
	isFixed := func(v *Var) bool { _, is := fixed[v]; return is }
	open := slices.DeleteFunc(slices.Clone(shown), isFixed)
	onlyOne := len(open) == 0
	next := p.linearizer(fixed)
	if !slices.Contains(open, next) {
		script, symbols := p.assertions(fixed)
		d.say("(push 1)\n%s", script)
		if rows, decided := d.models(open, symbols, maps.Clone(fixed), shown); decided {
			d.say("(pop 1)")
			return rows
		}
		d.say("(reset)\n%s", smtPrelude)
		if onlyOne {
			open = slices.DeleteFunc(slices.Clone(p.Vars), isFixed)
		}
		if len(open) == 0 || fewest(open).Len() > mostEnumerated {
			d.err = cmp.Or(d.err, errors.New("cannot decide these constraints; try --solver=builtin"))
			return nil
		}
		next = fewest(open)
	}
	for i := int64(0); i < next.Len() && d.err == nil && (!onlyOne || rows == nil); i++ {
		fixed[next] = next.At(i)
		rows = d.joined(rows, d.rows(p, shown, fixed))
	}
	delete(fixed, next)
	return rows
}

func fewest(vars []*Var) *Var {
	return slices.MinFunc(vars, func(a, b *Var) int { return cmp.Compare(a.Len(), b.Len()) })
}

// linearizer returns one of the variables that, once fixed, leave the problem linear.
// It returns nil if there is no need, or if they have too many values between them.
func (p Problem) linearizer(fixed map[*Var]int64) (first *Var) {
	const mostCases = 10_000
	cases := 1.0
	fixed = maps.Clone(fixed)
	openIn := func(t *Term) []*Var {
		return slices.DeleteFunc(t.Vars(), func(v *Var) bool { _, is := fixed[v]; return is })
	}
	walk(p.terms(), func(t *Term) {
		for t.op == opMul || t.op == opDiv || t.op == opMod {
			culprits := openIn(t.args[len(t.args)-1])
			if t.op == opMul {
				culprits = openIn(t)
				if len(slices.DeleteFunc(lists.Map(t.args, openIn), func(vars []*Var) bool { return len(vars) == 0 })) < 2 {
					return
				}
			}
			if len(culprits) == 0 {
				return
			}
			v := fewest(culprits)
			first = cmp.Or(first, v)
			fixed[v] = 0
			cases *= float64(v.Len())
		}
	})
	if cases > mostCases {
		return nil
	}
	return first
}

// models settles one open variable after another, so that the solver only ever has to avoid a few values.
func (d *dialogue) models(open []*Var, symbols map[*Var]string, values map[*Var]int64, shown []*Var) (rows [][]int64, decided bool) {
	for {
		if answer := d.check(); answer != "sat" {
			return rows, answer == "unsat"
		}
		if len(open) > 0 {
			values[open[0]] = d.valueOf(symbols[open[0]])
		}
		more := [][]int64{lists.Map(shown, func(v *Var) int64 { return values[v] })}
		if len(open) == 0 {
			return more, true
		}
		taken := equals(symbols[open[0]], values[open[0]])
		if len(open) > 1 {
			d.say("(push 1)\n(assert %s)", taken)
			more, decided = d.models(open[1:], symbols, values, shown)
			if !decided {
				return nil, false
			}
			d.say("(pop 1)")
		}
		rows = d.joined(rows, more)
		d.say("(assert (not %s))", taken)
	}
}

func (d *dialogue) joined(rows, more [][]int64) [][]int64 {
	if len(rows)+len(more) > mostEnumerated {
		d.err = fmt.Errorf("lists solutions one by one, and there are more than %d; use --solver=builtin", mostEnumerated)
	}
	return append(rows, more...)
}
