package space

import (
	"context"
	"errors"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

var errChoiceMatters = errors.New("a choice matters from here on")

// prober watches a copy of the schedule, up to the first step whose effect may depend on a choice.
type prober struct {
	*extractor
	ctx      context.Context
	original map[*payload.Op]*payload.Op
	chosen   map[*payload.Value]bool // The parameters that may depend on a choice.
	found    map[site][]*value
}

// probe learns the parameters that the schedule reads off the payload, such as the extent that a tile must divide.
func (e *extractor) probe(ctx context.Context, program *interp.Program, options Options) map[site][]*value {
	run, original := copyOf(program)
	rw := payload.NewRewriter(run.Context)
	p := prober{e, ctx, original, map[*payload.Value]bool{}, map[site][]*value{}}
	for copied, op := range original {
		switch {
		case e.choices[op] != nil:
			choice.Choice{Op: copied}.Select(rw, e.choices[op].Option(e.choices[op].Var.At(0)))
		case op.Is(compare) && e.isFatal(op), op.Is("smt.assert") && e.isFatal(op.Parent()):
			rw.Erase(copied) // The options above need not satisfy it, and all that counts is what happens if they do.
		}
	}
	_ = run.Apply(
		interp.Options{AllowUnsafe: options.AllowUnsafe, Observers: []interp.Observer{{Before: p.before, After: p.after}}},
	) // What it learned until then holds.
	return p.found
}

func (e *extractor) isFatal(op *payload.Op) bool {
	survivable, seen := e.survivable[op]
	return seen && !survivable
}

func (p *prober) isChosen(v *payload.Value) bool { return p.chosen[v] }

// bodies lists the blocks that an op may run.
func (p *prober) bodies(op *payload.Op) (blocks []*payload.Block) {
	for _, region := range op.Regions() {
		blocks = append(blocks, region.Blocks()...)
	}
	for _, attr := range op.Attrs() {
		for _, callee := range choice.Callees(op, attr.Value, &p.symbols) {
			blocks = append(blocks, callee.Region(0).Blocks()...)
		}
	}
	return blocks
}

func (p *prober) before(step *interp.Step) error {
	switch op := step.Op; {
	case op.Is(choice.AlternativesName) && p.choices[p.original[op]] != nil:
		return errChoiceMatters
	case op.Is(sequences.IncludeName, sequence):
		for _, body := range p.bodies(op) {
			for i, operand := range op.Operands() {
				p.chosen[body.Arg(i)] = p.chosen[body.Arg(i)] || p.chosen[operand]
			}
		}
	case op.Is(choice.UnpackName), op.Is(choice.ConstrainName) && p.isFatal(p.original[op]):
	case slices.ContainsFunc(op.Operands(), p.isChosen):
		return errChoiceMatters
	}
	return p.ctx.Err()
}

func (p *prober) after(step *interp.Step, failure error) error {
	op := step.Op
	if failure != nil && op.Is(choice.UnpackName, choice.ConstrainName) {
		return errChoiceMatters
	}
	results := make([]*value, op.NumResults())
	for i, result := range op.Results() {
		chosen := p.choices[p.original[op]] != nil || op.Is(choice.ConstrainName) || op.Is(choice.UnpackName) && p.chosen[op.Operand(0)]
		for _, body := range p.bodies(op) {
			yield := body.Last()
			if op.Is(sequences.IncludeName, choice.AlternativesName) {
				chosen = chosen || p.chosen[yield.Operand(i)]
			} else if yield != nil {
				chosen = chosen || slices.ContainsFunc(yield.Operands(), p.isChosen)
			}
		}
		params := step.Handles.Get(result).Params()
		if chosen {
			p.chosen[result] = true
		} else if len(params) == 1 {
			results[i] = constant(params[0])
		}
	}
	if caller, once := p.callerOf(step); once {
		p.found[site{caller, p.original[op]}] = results
	}
	return nil
}

// callerOf returns the path of includes to a step, and whether the step runs at most once on it.
func (p *prober) callerOf(step *interp.Step) (caller *site, once bool) {
	if step.Parent == nil {
		return nil, true
	}
	caller, once = p.callerOf(step.Parent)
	if step.Parent.Op.Is(sequences.IncludeName) {
		caller = p.siteOf(caller, p.original[step.Parent.Op])
	}
	return caller, once && step.Parent.Op.Is(sequences.IncludeName, sequence, choice.AlternativesName)
}
