package resolve

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// run is what a sequence did, on one path of calls to it. A nil run is that of a sequence that never ran.
type run struct {
	outcomes map[*payload.Op]*outcome
	calls    map[call]*run
	// cutShort has the alternatives whose region failed.
	cutShort map[*payload.Op]bool
}

type call struct{ step, callee *payload.Op }

// outcome is what a constraint or an unpacking gave, or which region a parameter selected.
type outcome struct {
	params [][]payload.Attr
	// varies is set if the step ever failed, or gave something else.
	varies bool
}

func newRun() *run { return &run{map[*payload.Op]*outcome{}, map[call]*run{}, map[*payload.Op]bool{}} }

func (r *run) callee(step, callee *payload.Op) *run {
	if r == nil {
		return nil
	}
	return r.calls[call{step, callee}]
}

// runOf finds the run that a step belongs to, below that of the entry.
func (r *run) runOf(step *interp.Step) *run {
	if step.Parent == nil {
		return r
	}
	outer := r.runOf(step.Parent)
	if !step.Op.Parent().Is(sequences.Name) {
		return outer
	}
	key := call{step.Parent.Op, step.Op.Parent()}
	if outer.calls[key] == nil {
		outer.calls[key] = newRun()
	}
	return outer.calls[key]
}

func (r *run) observer() interp.Observer {
	return interp.Observer{After: func(step *interp.Step, failure error) error {
		op := step.Op
		values := step.Op.Results()
		here := r.runOf(step)
		if op.Is(choice.AlternativesName) {
			here.cutShort[op] = here.cutShort[op] || failure != nil
			values = op.Operands()
			failure = nil
		} else if !op.Is(choice.ConstrainName, choice.UnpackName) {
			return nil
		}
		now := &outcome{varies: failure != nil}
		for _, v := range values {
			now.params = append(now.params, step.Handles.Get(v).Params())
		}
		if before := here.outcomes[op]; before != nil {
			now.varies = now.varies || before.varies || !slices.EqualFunc(before.params, now.params, slices.Equal)
		}
		here.outcomes[op] = now
		return nil
	}}
}
