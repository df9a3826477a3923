package scf

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// ParallelSpec describes an scf.parallel, except for its region. It makes the constants that it needs.
func ParallelSpec(b *payload.Builder, ranges []Range, inits []*payload.Value) payload.Spec {
	lower, upper, step := splitRanges(ranges)
	return payload.Spec{
		Operands: [][]*payload.Value{b.IndexValues(lower), b.IndexValues(upper), b.IndexValues(step), inits},
		Results:  payload.TypesOf(inits),
	}
}

// NewParallel makes an scf.parallel with an empty body and no reductions.
func NewParallel(b *payload.Builder, ranges []Range) Loop {
	spec := ParallelSpec(b, ranges, nil)
	body := payload.NewBlock(shaped.IndexTypes(len(ranges))...)
	b.At(payload.AtEnd(body)).Create(ReduceName, payload.Spec{})
	spec.Regions = regionsOf(body)
	return Loop{b.Create(ParallelName, spec)}
}

var parallelDef = payload.OpDef{
	Name: ParallelName,
	Doc:  "Runs its body once for each point of a grid, in any order. Its scf.reduce combines one value per iteration into each result.",
	Operands: []payload.Slot{
		{Name: "lowerBound", Type: payload.IndexOnly, Arity: payload.Variadic},
		{Name: "upperBound", Type: payload.IndexOnly, Arity: payload.Variadic},
		{Name: "step", Type: payload.IndexOnly, Arity: payload.Variadic},
		{Name: "initVals", Arity: payload.Variadic},
	},
	Results:      anyResults,
	Regions:      []payload.RegionSlot{{Name: "region", Terminator: ReduceName}},
	Traits:       payload.AllocationScope,
	Effects:      payload.NestedEffects,
	Impls:        []any{&trait.Counted{Ranges: parallelRanges}, &trait.ParallelLoop, &parallelSyntax},
	Verify:       verifyParallel,
	Speculatable: never,
}

func parallelRanges(loop *payload.Op) (lower, upper, step []payload.Mixed) {
	lower = payload.MixedValues(loop.Group("lowerBound"))
	upper = payload.MixedValues(loop.Group("upperBound"))
	step = payload.MixedValues(loop.Group("step"))
	return lower, upper, step
}

func verifyParallel(op *payload.Op) error {
	steps := op.Group("step")
	lower := len(op.Group("lowerBound"))
	upper := len(op.Group("upperBound"))
	if len(steps) == 0 || lower != len(steps) || upper != lower {
		return op.Errorf("it has %d lower bounds, %d upper bounds and %d steps, and needs as many of each, at least one",
			lower, upper, len(steps))
	}
	for i, step := range steps {
		if n, ok := step.ConstantInt(); ok && n <= 0 {
			return op.Errorf("step %d is %d, and must be positive", i, n)
		}
	}
	if err := verifyIVs(op, len(steps), 0); err != nil {
		return err
	}
	if err := verifyFlow(op, "initial values", op.Group("initVals"), "results", op.Results()); err != nil {
		return err
	}
	return verifyYield(op.Body().Last(), 0, "results", op.Results())
}

var reduceDef = payload.OpDef{
	Name:     ReduceName,
	Doc:      "Ends the body of an scf.parallel, with one region per operand that combines two values into one.",
	Operands: []payload.Slot{{Name: "operands", Arity: payload.Variadic}},
	Regions:  []payload.RegionSlot{{Name: "reductions", Arity: payload.Variadic}},
	Format:   "(`(` $operands^ `:` type($operands) `)`)? $reductions attr-dict",
	Traits:   payload.Terminator,
	Effects:  payload.NestedEffects,
	Parents:  []string{ParallelName},
	Verify:   verifyReduce,
}

func verifyReduce(op *payload.Op) error {
	if len(op.Regions()) != op.NumOperands() {
		return op.Errorf("it has %d regions for %d operands", len(op.Regions()), op.NumOperands())
	}
	for i, region := range op.Regions() {
		block := region.Entry()
		t := op.Operand(i).Type()
		switch {
		case block.NumArgs() != 2 || block.Arg(0).Type() != t || block.Arg(1).Type() != t:
			return op.Errorf("region %d needs two arguments of type %v", i, t)
		case !block.Last().Is(ReduceReturnName):
			return op.Errorf("region %d must end with %s", i, ReduceReturnName)
		case block.Last().Operand(0).Type() != t:
			return block.Last().Errorf("it returns %v, but the values reduced are %v", block.Last().Operand(0).Type(), t)
		}
	}
	return nil
}

var reduceReturnDef = payload.OpDef{
	Name:     ReduceReturnName,
	Doc:      "Ends a region of scf.reduce with the combined value.",
	Operands: []payload.Slot{{Name: "result"}},
	Format:   "$result attr-dict `:` type($result)",
	Traits:   payload.Terminator,
	Effects:  payload.Pure,
	Parents:  []string{ReduceName},
}
