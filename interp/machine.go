package interp

import (
	"errors"
	"fmt"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/holes"
	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// The machine runs a block one step at a time. It applies the step, binds its results in the handle table, and hands any
// failure to the block's mode, which stops, goes on or postpones it. The table listens to the rewriter, so handles follow
// the ops that a step replaces without the step's help. A step that fails still binds its results, as empty lists, so
// that a block which goes on finds every handle defined.

// Includes cannot recurse, but matchers and actions can; a Go stack overflow could not be reported.
const mostNestedSteps = 20_000

// machine is the state of one run. It implements transform.State.
type machine struct {
	options Options
	rw      *payload.Rewriter
	root    *payload.Op
	table   handles.Table
	symbols payload.Symbols

	step    *Step
	depth   int
	running map[*payload.Block]*payload.Op // The current op of each block that is being run.
	lost    error                          // Set when the current step loses an op that a handle still needs.
	warned  map[warning]bool
	// embedded has the sequences that steps have given to RunText, by their text.
	embedded map[string]*payload.Op
}

func newMachine(ctx *payload.Context, root *payload.Op, options Options) *machine {
	m := &machine{
		options:  options,
		rw:       payload.NewRewriter(ctx),
		root:     root,
		running:  map[*payload.Block]*payload.Op{},
		warned:   map[warning]bool{},
		embedded: map[string]*payload.Op{},
	}
	m.rw.Listen(m.table.Listener(m.noteLost))
	return m
}

// mode says what a block does when one of its steps fails silenceably.
type mode uint8

const (
	propagate mode = iota // Stop, and fail with empty results.
	partial               // Stop, and fail with the results that are already bound.
	suppress              // Go on, and succeed.
	postpone              // Go on, and fail at the end.
	matching              // As propagate, and only matchers may run.
)

func modeOf(op *payload.Op) mode {
	if op.HasAttr("failure_propagation_mode") && op.Text("failure_propagation_mode") == "suppress" {
		return suppress
	}
	return propagate
}

func (m *machine) enter(entry *payload.Op) error {
	args := append([]handles.Binding{handles.Ops(m.root)}, m.options.Args...)
	if want := entry.Body().NumArgs(); want != len(args) {
		mismatch := payload.Errorf(entry.Loc(), "the entry takes %d arguments, but is given %d: the payload and %d more",
			want, len(args), len(args)-1)
		if want > len(args) && transform.Param.Allows(entry.Body().Arg(len(args)).Type()) {
			return mismatch.Helpf("give each parameter a value, as in --set=%s=8", choice.ParameterName(entry.Body().Arg(len(args))))
		}
		return mismatch.Helpf("include it from a sequence that takes only the payload, and start there")
	}
	_, err := m.run(entry.Body(), modeOf(entry), args)
	return err
}

// run interprets a block, and returns what its terminator yields.
func (m *machine) run(block *payload.Block, how mode, args []handles.Binding) ([]handles.Binding, error) {
	defer m.leave(block)
	results, err := m.runSteps(block, how, args)
	for _, observer := range m.options.Observers {
		if observer.Ran != nil && !errors.As(err, new(stopped)) {
			observer.Ran(block, m.step, observed(err))
		}
	}
	return results, err
}

func (m *machine) runSteps(block *payload.Block, how mode, args []handles.Binding) ([]handles.Binding, error) {
	for i, arg := range args {
		if err := m.bind(block.Arg(i), arg); err != nil {
			return nil, m.locate(payload.AsDiagnostic(err, block.Parent().Loc()))
		}
	}
	var postponed error
	for op := block.First(); op != block.Last(); op = op.Next() {
		m.running[block] = op
		switch err := m.execute(op, how == matching); {
		case err == nil:
		case how == partial && transform.IsSilenceable(err):
			return m.bindings(block.Last().Operands()), err
		case !transform.IsSilenceable(err) || how == propagate || how == matching:
			return nil, err
		case how == suppress:
			m.suppressed(err)
		case postponed == nil:
			postponed = err
		}
	}
	return m.bindings(block.Last().Operands()), postponed
}

func (m *machine) leave(block *payload.Block) {
	delete(m.running, block)
	for op := block.Last(); op != nil; op = op.Prev() {
		for i := range op.NumResults() {
			m.table.Release(op.Result(i))
		}
	}
	for i := range block.NumArgs() {
		m.table.Release(block.Arg(i))
	}
}

func (m *machine) suppressed(err error) {
	for _, observer := range m.options.Observers {
		if observer.Suppressed != nil {
			observer.Suppressed(payload.AsDiagnostic(explain(err), payload.Loc{}))
		}
	}
}

// execute runs one step. It does not defer its clean-up, so that a panic finds the step still current.
func (m *machine) execute(op *payload.Op, onlyMatch bool) error {
	step := &Step{Op: op, Parent: m.step, Handles: &m.table}
	outerStep := m.rw.Step
	outerLost := m.lost
	m.step = step
	m.rw.Step = op
	m.lost = nil
	m.depth++
	for _, observer := range m.options.Observers {
		if observer.Before != nil {
			if err := observer.Before(step); err != nil {
				return stopped{err}
			}
		}
	}
	results, err := m.apply(op, onlyMatch)
	if err == nil {
		err = m.lost
	}
	for i := range op.NumResults() {
		var result handles.Binding
		if i < len(results) {
			result = results[i]
		}
		if mismatch := m.bind(op.Result(i), result); mismatch != nil && (err == nil || transform.IsSilenceable(err)) {
			err = mismatch
		}
	}
	err = m.locate(err)
	for _, observer := range m.options.Observers {
		if observer.After != nil && !errors.As(err, new(stopped)) {
			if stop := observer.After(step, observed(err)); stop != nil {
				return stopped{stop}
			}
		}
	}
	m.step = step.Parent
	m.rw.Step = outerStep
	m.lost = outerLost
	m.depth--
	return err
}

func (m *machine) apply(op *payload.Op, onlyMatch bool) ([]handles.Binding, error) {
	semantics := payload.Impl[transform.Semantics](op.Def())
	switch {
	case semantics == nil || semantics.Each == nil && semantics.Apply == nil:
		return nil, fmt.Errorf("%s can be read and printed, but applying it is not supported", op.Name())
	case onlyMatch && !semantics.Matcher:
		return nil, fmt.Errorf("%s cannot run in a matcher, which may only inspect the op that it is given", op.Name())
	case m.depth > mostNestedSteps:
		return nil, fmt.Errorf("steps are nested more than %d deep", mostNestedSteps)
	}
	m.warnOfMisspeltAttrs(op)
	if err := m.consumeOperands(op, semantics); err != nil {
		return nil, err
	}
	if parameterized := payload.Impl[holes.Parameterized](op.Def()); parameterized != nil {
		filled, err := m.withNumbers(op, parameterized)
		if err != nil {
			return nil, err
		}
		defer m.leave(filled.Block())
		op = filled
	}
	m.rw.SetPoint(payload.Point{})
	if semantics.Apply != nil {
		return semantics.Apply(m, op)
	}
	results := make([]handles.Binding, op.NumResults())
	var failure error
	for _, target := range m.Ops(op.Operand(0)) {
		if target.IsErased() {
			return nil, transform.Definite(target, "this target was erased while an earlier one of the same handle was rewritten")
		}
		m.rw.InsertBefore(target)
		bindings, err := semantics.Each(m, op, target)
		if err != nil {
			if !errors.As(err, new(*transform.Failure)) {
				err = transform.Definite(target, "%w", err)
			}
			if !transform.IsSilenceable(err) {
				return nil, err
			}
			if failure == nil {
				failure = err
			}
			continue
		}
		for i, binding := range bindings[:min(len(bindings), len(results))] {
			results[i].Append(binding)
		}
	}
	return results, failure
}
