// Package scf defines structured control flow: loops and conditionals.
package scf

import (
	"github.com/tinytile/tinytile/payload"
)

// The names of the ops.
const (
	ForName           = "scf.for"
	ForallName        = "scf.forall"
	InParallelName    = "scf.forall.in_parallel"
	ParallelName      = "scf.parallel"
	ReduceName        = "scf.reduce"
	ReduceReturnName  = "scf.reduce.return"
	IfName            = "scf.if"
	WhileName         = "scf.while"
	ConditionName     = "scf.condition"
	IndexSwitchName   = "scf.index_switch"
	ExecuteRegionName = "scf.execute_region"
	YieldName         = "scf.yield"
)

// Ops returns the definitions of the dialect.
func Ops() []*payload.OpDef {
	return []*payload.OpDef{
		&forDef, &forallDef, &inParallelDef, &parallelDef, &reduceDef, &reduceReturnDef,
		&ifDef, &whileDef, &conditionDef, &indexSwitchDef, &executeRegionDef, &yieldDef,
	}
}

var anyResults = []payload.Slot{{Name: "results", Arity: payload.Variadic}}

var yieldDef = payload.OpDef{
	Name:     YieldName,
	Doc:      "Ends a region, and passes values to the next iteration or to the results of the op around it.",
	Operands: anyResults,
	Format:   "attr-dict ($results^ `:` type($results))?",
	Traits:   payload.Terminator,
	Effects:  payload.Pure,
	Parents:  []string{ExecuteRegionName, ForName, IfName, IndexSwitchName, WhileName},
}

// Yield makes an scf.yield.
func Yield(b *payload.Builder, values ...*payload.Value) *payload.Op {
	return b.Create(YieldName, payload.Spec{Args: values})
}

// matchTypes checks that values flow to places of the same number and types.
func matchTypes(op *payload.Op, fromName string, from []*payload.Value, toName string, to []*payload.Value) *payload.Diagnostic {
	if len(from) != len(to) {
		return op.Errorf("it has %d %s, but %d %s", len(from), fromName, len(to), toName)
	}
	for i := range from {
		if from[i].Type() != to[i].Type() {
			return op.Errorf("number %d of its %s is %v, but that of its %s is %v", i, fromName, from[i].Type(), toName, to[i].Type())
		}
	}
	return nil
}

// verifyFlow is matchTypes, as an error.
func verifyFlow(op *payload.Op, fromName string, from []*payload.Value, toName string, to []*payload.Value) error {
	if fault := matchTypes(op, fromName, from, toName, to); fault != nil {
		return fault
	}
	return nil
}

// verifyYield checks the values that a terminator passes on, after the first skip operands.
func verifyYield(terminator *payload.Op, skip int, toName string, to []*payload.Value) error {
	if fault := matchTypes(terminator.Parent(), "yielded values", terminator.Operands()[skip:], toName, to); fault != nil {
		return fault.Note(terminator.Loc(), "they are yielded here")
	}
	return nil
}

func regionsOf(blocks ...*payload.Block) []*payload.Region {
	regions := make([]*payload.Region, len(blocks))
	for i, block := range blocks {
		regions[i] = payload.NewRegion(block)
	}
	return regions
}
