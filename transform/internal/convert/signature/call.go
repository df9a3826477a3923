package signature

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/payload"
)

// A Call is one that is to take the place of some values.
type Call struct {
	Callee fn.Func
	// Anchor is the op that it stands just before, or just after.
	Anchor *payload.Op
	After  bool
	// Inputs are passed to it, and its results replace Outputs.
	Inputs, Outputs []*payload.Value
}

// Check reports why the call cannot stand at its place.
func (c Call) Check() error {
	t := c.Callee.Type()
	if len(c.Inputs) != len(t.Inputs()) || len(c.Outputs) != len(t.Results()) {
		return fmt.Errorf("@%s has %d arguments and %d results, but there are %d inputs and %d outputs",
			c.Callee.SymbolName(), len(t.Inputs()), len(t.Results()), len(c.Inputs), len(c.Outputs))
	}
	if c.After && c.Anchor.Has(payload.Terminator) || c.Anchor.Block() == nil {
		return errors.New("no op can stand there")
	}
	var dominance payload.Dominance
	for i, input := range c.Inputs {
		if !dominance.Dominates(input, c.Anchor) && (!c.After || input.Op() != c.Anchor) {
			return payload.Errorf(input.Loc(), "input %d is not yet defined where the call would stand", i)
		}
	}
	for i, output := range c.Outputs {
		if slices.Index(c.Outputs, output) != i {
			return fmt.Errorf("output %d is listed twice", i)
		}
		for _, user := range output.Users() {
			follows := !c.Anchor.Contains(user) && dominance.OpDominates(c.Anchor, user) || c.Anchor.Contains(user) && !c.After
			if !follows {
				return payload.Errorf(user.Loc(), "this op uses output %d, and the call would not come before it", i)
			}
		}
	}
	return nil
}

// Insert makes a call that has passed Check. cast gives a value in another type.
func (c Call) Insert(rw *payload.Rewriter, cast func(v *payload.Value, to *payload.Type) *payload.Value) *payload.Op {
	rw.InsertBefore(c.Anchor)
	if c.After {
		rw.InsertAfter(c.Anchor)
	}
	var uses [][]*payload.Use
	for _, output := range c.Outputs { // Before the call, which may use them too.
		uses = append(uses, slices.Collect(output.Uses()))
	}
	t := c.Callee.Type()
	args := make([]*payload.Value, len(c.Inputs))
	for i, input := range c.Inputs {
		args[i] = cast(input, t.Inputs()[i])
	}
	callee := payload.NamedAttr{Name: "callee", Value: payload.SymbolRefAttr{Name: c.Callee.SymbolName()}}
	call := rw.Create("func.call", payload.Spec{Args: args, Results: t.Results(), Attrs: []payload.NamedAttr{callee}})
	for i, output := range c.Outputs {
		result := cast(call.Result(i), output.Type())
		for _, use := range uses[i] {
			rw.SetOperand(use.Owner(), use.Index(), result)
		}
	}
	return call
}
