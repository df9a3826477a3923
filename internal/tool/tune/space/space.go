// Package space finds the choices that a schedule leaves open, and the constraints on them.
package space

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/ir/solver"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// Space is the distinct schedules that one with choices stands for.
type Space struct {
	Choices []*Choice
	// Problem has a variable for each choice, and then hidden ones. It has one solution for each schedule,
	// since it holds a choice that is not reached at one value.
	Problem solver.Problem
	// sources has the op that each of the problem's constraints comes from.
	sources []*site
}

// Choice is an open choice.
type Choice struct {
	choice.Choice
	Options choice.Options
	// Var is the option itself if the options are integers of one type, and else its position in their list.
	Var     *solver.Var
	intType *payload.Type
	// initial is the schedule's own selection, or nil.
	initial payload.Attr
	reached *solver.Term
	// resting is the variable's value where the choice is not reached.
	resting int64
	// certain is set if, once reached, it runs on any payload.
	certain bool
}

// Point has the value of each choice's variable.
type Point []int64

// Key tells points apart.
func (p Point) Key() string { return fmt.Sprint([]int64(p)) }

// Options says which choices are open. By default, those without a selection are.
type Options struct {
	// Retune opens those with a selection too, except the pinned ones.
	Retune bool
	Pinned []choice.Choice
	// Logged names the choices that a log has trials for. They stay open even if they never run, as they were when it was written.
	Logged []string
	// AllowUnsafe is as for the schedule's run.
	AllowUnsafe bool
}

// Extract reads the space of a linked schedule.
func Extract(ctx context.Context, program *interp.Program, options Options) (*Space, error) {
	open := slices.DeleteFunc(choice.All(program.Entry), func(c choice.Choice) bool {
		return c.Selection() != nil && (!options.Retune || slices.Contains(options.Pinned, c))
	})
	e := &extractor{open: open, sites: map[site]*site{}}
	s, err := e.extract(program.Entry)
	if err == nil && e.lacksValues {
		e.facts = e.probe(ctx, program, options)
		s, err = e.extract(program.Entry)
	}
	if err != nil {
		return s, err
	}
	e.idle = idleChoices(ctx, program, s, options)
	if len(e.idle) > 0 {
		s, err = e.extract(program.Entry)
	}
	return s, cmp.Or(ctx.Err(), err)
}

// Idle names the choices that never run on this payload, and so are not searched.
func (s *Space) Idle() (names []string) {
	for _, c := range s.Choices {
		if c.reached.Is(false) {
			names = append(names, c.Name)
		}
	}
	return names
}

func newChoice(c choice.Choice) (*Choice, error) {
	options := c.Options()
	made := &Choice{Choice: c, Options: options, Var: &solver.Var{Name: c.Name, Step: 1}, initial: c.Selection(), reached: solver.Bool(false)}
	made.Var.Comment = fmt.Sprintf("%q, at %v", c.Name, c.Op.Loc())
	if r := options.Range; r != nil {
		made.Var.First = r.First
		made.Var.Step = r.Step
		made.Var.Size = r.Size
		made.intType = r.Type
		return made, nil
	}
	if options.List == nil {
		return nil, c.Op.Errorf("its options, %v, cannot be searched", c.Op.Attr("options")).
			Helpf("write an array or range<first, last>, or select a value with --set=%s=VALUE", c.Name)
	}
	made.intType = payload.TypeOfAttr(options.List[0])
	if !slices.ContainsFunc(options.List, func(a payload.Attr) bool {
		n, ok := a.(payload.IntAttr)
		return !ok || n != payload.Int(made.intType, n.Value)
	}) {
		made.Var.Values = slices.Sorted(slices.Values(payload.IntsOf(payload.Array(options.List...))))
		return made, nil
	}
	made.intType = nil
	made.Var.Size = int64(len(options.List))
	made.Var.Comment += fmt.Sprint(": a position, from 0, among ", options)
	return made, nil
}

// Option is the option that a value of the variable stands for.
func (c *Choice) Option(value int64) payload.Attr {
	if c.intType != nil {
		return payload.Int(c.intType, value)
	}
	return c.Options.List[value]
}

// Label spells that option as --set takes it.
func (c *Choice) Label(value int64) string { return c.Options.Label(c.Option(value)) }

func (c *Choice) valueOf(option payload.Attr) (value int64, ok bool) {
	switch {
	case option == nil || !c.Options.Contains(option):
		return 0, false
	case c.intType != nil:
		return option.(payload.IntAttr).Value, true
	}
	return int64(slices.Index(c.Options.List, option)), true
}

// IsReached reports whether a choice matters at a point, because the alternatives around it are taken.
func (s *Space) IsReached(p Point, index int) bool {
	reached := s.Choices[index].reached
	return reached.Is(true) || reached.Eval(func(v *solver.Var) int64 {
		if i := slices.Index(s.Problem.Vars, v); i < len(p) {
			return p[i]
		}
		return 0
	}).Sign() != 0
}

// PointOf is the point of a solution.
func (s *Space) PointOf(solution []int64) Point { return solution[:len(s.Choices)] }

// Admit resets the choices that are not reached, and reports whether the point is then in the space.
func (s *Space) Admit(p Point) bool {
	for i, c := range s.Choices {
		if !s.IsReached(p, i) {
			p[i] = c.resting
		}
	}
	values := append(slices.Clone(p), make([]int64, len(s.Problem.Vars)-len(p))...)
	found, _ := solver.Complete(s.Problem, values) // What cannot be decided cannot be applied either.
	return found
}

// pointWith returns the point with the options that pick gives, or nil if that is none of the space's.
func (s *Space) pointWith(pick func(*Choice) payload.Attr) Point {
	p := make(Point, len(s.Choices))
	given := make([]bool, len(s.Choices))
	for i, c := range s.Choices {
		p[i], given[i] = c.valueOf(pick(c))
		if !given[i] {
			p[i] = c.Var.At(0)
		}
	}
	for i := range s.Choices {
		if !given[i] && s.IsReached(p, i) {
			return nil
		}
	}
	if !s.Admit(p) {
		return nil
	}
	return p
}

// Default is the point that the schedule's own selections make, or nil.
func (s *Space) Default() Point {
	return s.pointWith(func(c *Choice) payload.Attr { return c.initial })
}

// Labels spells each choice that is reached.
func (s *Space) Labels(p Point) map[string]string {
	labels := map[string]string{}
	for i, c := range s.Choices {
		if s.IsReached(p, i) {
			labels[c.Name] = c.Label(p[i])
		}
	}
	return labels
}

// FromLabels is the inverse of Labels. It returns nil for what is not in the space.
func (s *Space) FromLabels(labels map[string]string) Point {
	return s.pointWith(func(c *Choice) payload.Attr {
		if label, given := labels[c.Name]; given {
			return c.Options.Parse(label)
		}
		return nil
	})
}

// Describe gives NAME=VALUE for each choice that is reached.
func (s *Space) Describe(p Point) string {
	var settings []string
	for i, c := range s.Choices {
		if s.IsReached(p, i) {
			settings = append(settings, c.Name+"="+c.Label(p[i]))
		}
	}
	return strings.Join(settings, " ")
}

// Select makes a point the schedule's selection.
func (s *Space) Select(rw *payload.Rewriter, p Point) {
	for i, c := range s.Choices {
		c.Select(rw, c.Option(p[i]))
	}
}

// Conflict explains an empty space, by constraints that cannot all hold and none of which can be left out.
func (s *Space) Conflict(ctx context.Context, solve solver.Solver) (*payload.Diagnostic, error) {
	conflict, err := solver.Conflict(ctx, solve, s.Problem)
	if err != nil {
		return nil, err
	}
	d := payload.Errorf(s.sources[conflict[0]].op.Loc(), "the space is empty: no choice satisfies this constraint")
	if len(conflict) > 1 {
		d.Message = fmt.Sprintf("the space is empty: %d constraints conflict, of which this is the first", len(conflict))
	}
	var involved []*solver.Var
	for n, i := range conflict {
		if n > 0 {
			d.Note(s.sources[i].op.Loc(), "it conflicts with this one")
		}
		for caller := s.sources[i].caller; caller != nil; caller = caller.caller {
			d.Note(caller.op.Loc(), "which is reached from here")
		}
		involved = append(involved, s.Problem.Constraints[i].Holds.Vars()...)
	}
	for _, c := range s.Choices {
		if slices.Contains(involved, c.Var) {
			d.Note(c.Op.Loc(), "%q has the options %v", c.Name, c.Options)
		}
	}
	if involved == nil {
		d.Helpf("it depends on no open choice; --retune opens those that have a selection")
	}
	return d, nil
}
