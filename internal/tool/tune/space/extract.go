package space

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/ir/dialect/formula"
	"github.com/tinytile/tinytile/internal/ir/dialect/smt"
	"github.com/tinytile/tinytile/internal/ir/solver"
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// The space is found by symbolic execution. Each open choice becomes a variable, each parameter a term over the variables,
// and each block carries the condition under which it is reached. A constraint counts only under the condition that
// its failure would fail the schedule. A choice that is not reached is held at its first option, so that
// schedules which differ only there count once.

const (
	sequence = "transform.sequence"
	compare  = "transform.match.param.cmpi"
	// A sequence is read once for each path of includes to it.
	mostSteps = 1 << 20
)

// site is an op, as one path of includes reaches it.
type site struct {
	caller *site
	op     *payload.Op
}

// scope is where a block runs.
type scope struct {
	caller *site
	values map[*payload.Value]*value
	// reached holds for the choices with which the block may run.
	reached *solver.Term
	// fatal holds for those with which it runs, and a silenceable failure in it fails the schedule.
	fatal *solver.Term
	// repeated is set in a loop over the payload, which may also run no time at all.
	repeated bool
	// tolerant is set where a failure may cut the block short, and the schedule go on.
	tolerant bool
}

// extractor runs a schedule on terms in place of parameters, and without a payload.
type extractor struct {
	open    []choice.Choice
	sites   map[site]*site
	symbols payload.Symbols
	// facts has the results of steps that no choice can influence, from a probe.
	facts map[site][]*value
	// idle has the choices that never run on this payload.
	idle map[*payload.Op]bool

	space   *Space
	choices map[*payload.Op]*Choice
	hidden  []*solver.Var
	// survivable has the constraints and comparisons from whose failure the schedule may go on.
	survivable  map[*payload.Op]bool
	lacksValues bool
	steps       int
	err         error
}

func (e *extractor) extract(entry *payload.Op) (*Space, error) {
	e.space = &Space{}
	e.choices = map[*payload.Op]*Choice{}
	e.hidden = nil
	e.survivable = map[*payload.Op]bool{}
	e.steps = 0
	top := scope{values: map[*payload.Value]*value{}, reached: solver.Bool(true), fatal: solver.Bool(true)}
	e.run(entry.Body(), top.under(entry), nil)
	for _, c := range e.space.Choices {
		e.space.Problem.Vars = append(e.space.Problem.Vars, c.Var)
		e.add(&site{op: c.Op}, solver.Or(c.reached, solver.Eq(c.Var.Term(), solver.Int(c.resting))),
			fmt.Sprintf("%q counts only where it is reached", c.Name))
	}
	e.space.Problem.Vars = append(e.space.Problem.Vars, e.hidden...)
	return e.space, e.err
}

// under is the scope inside an op that may suppress failures.
func (s scope) under(op *payload.Op) scope {
	if op.HasAttr("failure_propagation_mode") && op.Text("failure_propagation_mode") == "suppress" {
		s.fatal = solver.Bool(false)
		s.tolerant = true
	}
	return s
}

func (e *extractor) siteOf(caller *site, op *payload.Op) *site {
	key := site{caller, op}
	if e.sites[key] == nil {
		e.sites[key] = &key
	}
	return e.sites[key]
}

func (s scope) operands(op *payload.Op) []*value {
	values := make([]*value, op.NumOperands())
	for i, operand := range op.Operands() {
		values[i] = s.values[operand]
	}
	return values
}

// run returns what a block yields.
func (e *extractor) run(block *payload.Block, s scope, args []*value) []*value {
	for i, arg := range args[:min(len(args), block.NumArgs())] {
		s.values[block.Arg(i)] = arg
	}
	for op := range block.Ops() {
		e.steps++
		if e.steps > mostSteps {
			e.err = cmp.Or(e.err,
				error(op.Errorf("with every include followed, the schedule has more than %d steps, which is too many to search", mostSteps)))
			return nil
		}
		results := e.step(op, s)
		for i, result := range op.Results() {
			if facts := e.facts[site{s.caller, op}]; facts != nil && facts[i] != nil {
				s.values[result] = facts[i]
			} else if i < len(results) {
				s.values[result] = results[i]
			}
		}
	}
	if block.Last() == nil {
		return nil
	}
	return s.operands(block.Last())
}

func (e *extractor) call(op, callee *payload.Op, s scope, args []*value) []*value {
	for caller := s.caller; caller != nil; caller = caller.caller {
		if callee.Contains(caller.op) {
			return nil // An action that matches with itself again.
		}
	}
	if callee.Body() == nil || callee.Contains(op) {
		return nil
	}
	s.caller = e.siteOf(s.caller, op)
	s.values = map[*payload.Value]*value{}
	return e.run(callee.Body(), s, args)
}

func (e *extractor) step(op *payload.Op, s scope) (results []*value) {
	args := s.operands(op)
	switch op.Name() {
	case "transform.param.constant":
		return []*value{constant(op.Attr("value"))}
	case choice.KnobName:
		return []*value{e.choose(op, s)}
	case choice.AlternativesName:
		return e.alternatives(op, s)
	case choice.UnpackName:
		for i := range op.NumResults() {
			results = append(results, args[0].element(i, op.NumResults()))
		}
	case choice.ConstrainName:
		return e.constrain(op, s)
	case compare:
		numbers, known := e.checked(op, s)
		e.require(op, s, known, smt.Compare(op.Text("predicate"), numbers[0], numbers[1]))
	case "transform.tinytile.machine":
		bindings, _ := payload.Impl[transform.Semantics](op.Def()).Apply(nil, op) // It needs no run, and cannot fail.
		for _, binding := range bindings {
			results = append(results, constant(binding.Params()[0]))
		}
	case "transform.tinytile.param.min":
		numbers, known := integers(args)
		return []*value{leastResult(op.Map("map"), numbers, known)}
	case formula.ComputeName:
		return []*value{computed(op, args)}
	case formula.IfName:
		return e.conditional(op, s)
	case sequences.IncludeName:
		return e.call(op, e.symbols.Resolve(op, op.Attr("target")), s.under(op), args)
	case sequence:
		return e.run(op.Body(), s.under(op), args)
	case "transform.foreach":
		s.repeated = true
		e.run(op.Body(), s, args)
	default:
		e.nested(op, s)
	}
	return results
}

// nested looks for choices in the regions and sequences of any other op, which may take their failure for an answer.
func (e *extractor) nested(op *payload.Op, s scope) {
	s.repeated = true
	tolerant := s
	tolerant.fatal = solver.Bool(false)
	for _, region := range op.Regions() {
		for _, block := range region.Blocks() {
			e.run(block, tolerant, nil)
		}
	}
	for _, attr := range op.Attrs() {
		for _, callee := range choice.Callees(op, attr.Value, &e.symbols) {
			if op.Is("transform.foreach_match") && attr.Name == "actions" {
				e.call(op, callee, s, nil)
			} else {
				e.call(op, callee, tolerant, nil)
			}
		}
	}
}

// choose returns a choice's selection, which is a variable if it is open.
func (e *extractor) choose(op *payload.Op, s scope) *value {
	c := e.choices[op]
	if c == nil {
		i := slices.IndexFunc(e.open, func(c choice.Choice) bool { return c.Op == op })
		if i < 0 {
			return constant(choice.Choice{Op: op}.Selection())
		}
		if options := e.open[i].Options(); options.List != nil && len(options.List) == 0 || options.Range != nil && options.Range.Size == 0 {
			e.add(&site{s.caller, op}, solver.Not(s.reached), "it has no options")
			return nil
		}
		var err error
		if c, err = newChoice(e.open[i]); err != nil {
			e.err = cmp.Or(e.err, err)
			return nil
		}
		c.resting = c.Var.At(0)
		e.choices[op] = c
		e.space.Choices = append(e.space.Choices, c)
	}
	if e.idle[op] {
		if value, selected := c.valueOf(c.initial); selected {
			c.resting = value
		}
		return nil // Nothing is known of it, so the constraints on it, which never run either, rule nothing out.
	}
	c.certain = c.certain || !s.repeated && !s.tolerant
	c.reached = solver.Or(c.reached, s.reached)
	return c.value()
}

func (e *extractor) alternatives(op *payload.Op, s scope) []*value {
	var selected, known *solver.Term
	if op.NumOperands() == 0 {
		selected, known = e.choose(op, s).integer()
	} else {
		var numbers []*solver.Term
		numbers, known = e.checked(op, s)
		selected = numbers[0]
		e.lacksValues = e.lacksValues || !known.Is(true)
		e.require(op, s, known, solver.And(solver.Le(solver.Int(0), selected), solver.Lt(selected, solver.Int(int64(len(op.Regions()))))))
	}
	return e.branches(op, s, selected, known)
}

func (e *extractor) conditional(op *payload.Op, s scope) []*value {
	condition, known := computed(op, s.operands(op)).integer()
	e.lacksValues = e.lacksValues || !known.Is(true) && !s.fatal.Is(false)
	return e.branches(op, s, solver.Ite(solver.Eq(condition, solver.Int(0)), solver.Int(1), solver.Int(0)), known)
}

// branches runs each region of an op under the condition that it is the selected one.
func (e *extractor) branches(op *payload.Op, s scope, selected, known *solver.Term) []*value {
	results := make([]*value, op.NumResults())
	first := true
	for i, region := range op.Regions() {
		taken := solver.Eq(selected, solver.Int(int64(i)))
		inner := s
		inner.reached = solver.And(s.reached, solver.Implies(known, taken))
		inner.fatal = solver.And(s.fatal, known, taken)
		if inner.reached.Is(false) || region.Entry() == nil {
			continue
		}
		for j, yielded := range e.run(region.Entry(), inner, nil) {
			if first {
				results[j] = yielded
			}
			results[j] = either(taken, yielded, results[j])
		}
		first = false
	}
	for j := range results {
		results[j] = either(known, results[j], nil)
	}
	return results
}

func integers(values []*value) (numbers []*solver.Term, allKnown *solver.Term) {
	allKnown = solver.Bool(true)
	for _, v := range values {
		number, known := v.integer()
		numbers = append(numbers, number)
		allKnown = solver.And(allKnown, known)
	}
	return numbers, allKnown
}

// checked returns the operands of an op that checks them, and where all are known.
func (e *extractor) checked(op *payload.Op, s scope) (numbers []*solver.Term, known *solver.Term) {
	numbers, known = integers(s.operands(op))
	e.survivable[op] = e.survivable[op] || s.fatal != s.reached && !s.fatal.Is(true)
	e.lacksValues = e.lacksValues || !known.Is(true) && !s.fatal.Is(false)
	return numbers, known
}

func (e *extractor) constrain(op *payload.Op, s scope) (results []*value) {
	numbers, known := e.checked(op, s)
	translated := smt.Translate(op.Body(), numbers)
	e.hidden = append(e.hidden, translated.Free...)
	for _, assertion := range translated.Assertions {
		e.require(assertion.Op, s, known, assertion.Holds)
	}
	for i, term := range translated.Yields {
		if smt.IsBool(op.Body().Last().Operand(i).Type()) {
			term = solver.Ite(term, solver.Int(1), solver.Int(0))
		}
		// Which of several values a free variable takes is up to the run.
		isFree := slices.ContainsFunc(term.Vars(), func(v *solver.Var) bool { return v.Hidden })
		results = append(results, &value{number: term, condition: solver.And(known, solver.Bool(!isFree))})
	}
	return results
}

// require leaves out of the space the choices with which op is known to fail the schedule.
func (e *extractor) require(op *payload.Op, s scope, known, holds *solver.Term) {
	if !s.repeated || !holds.Is(false) {
		e.add(&site{s.caller, op}, solver.Implies(solver.And(s.fatal, known), holds), op.Loc().String())
	}
}

func (e *extractor) add(source *site, holds *solver.Term, comment string) {
	if !holds.Is(true) {
		e.space.sources = append(e.space.sources, source)
		e.space.Problem.Constraints = append(e.space.Problem.Constraints, solver.Constraint{Holds: holds, Comment: comment})
	}
}
