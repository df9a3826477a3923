package scf

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// If is a view of scf.if.
type If struct{ *payload.Op }

// OpName is the op that the view is of.
func (If) OpName() string { return IfName }

// Condition chooses the branch.
func (i If) Condition() *payload.Value { return i.Operand(0) }

// Then is the block that runs if the condition holds.
func (i If) Then() *payload.Block { return i.Region(0).Entry() }

// Else is the other block, or nil.
func (i If) Else() *payload.Block { return i.Region(1).Entry() }

// BranchFunc builds one branch, and returns the values to yield.
type BranchFunc func(b *payload.Builder) []*payload.Value

// BuildIf makes an scf.if whose results have the types that the first branch yields. otherwise may be nil.
func BuildIf(b *payload.Builder, condition *payload.Value, then, otherwise BranchFunc) If {
	spec := payload.Spec{Args: []*payload.Value{condition}}
	for _, build := range []BranchFunc{then, otherwise} {
		if build != nil {
			block := payload.NewBlock()
			inside := b.At(payload.AtEnd(block))
			spec.Results = payload.TypesOf(Yield(inside, build(inside)...).Operands())
			spec.Regions = append(spec.Regions, payload.NewRegion(block))
		}
	}
	return If{b.Create(IfName, spec)}
}

var ifDef = payload.OpDef{
	Name:     IfName,
	Doc:      "Runs one of two regions, and gives what it yields.",
	Operands: []payload.Slot{{Name: "condition", Type: payload.BoolOnly}},
	Results:  anyResults,
	Regions: []payload.RegionSlot{
		{Name: "thenRegion", Terminator: YieldName}, {Name: "elseRegion", Blocks: payload.Optional, Terminator: YieldName},
	},
	Effects: payload.NestedEffects,
	Impls:   []any{&trait.Conditional, &ifSyntax},
	Verify: func(op *payload.Op) error {
		if op.NumResults() > 0 && (If{op}).Else() == nil {
			return op.Errorf("it has results, so it needs an else region")
		}
		return verifyBranches(op)
	},
	FoldInPlace: swapNegatedBranches,
}

// swapNegatedBranches rewrites if (not c) A else B => if c B else A.
func swapNegatedBranches(rw *payload.Rewriter, op *payload.Op) bool {
	branch := If{op}
	not := branch.Condition().DefinedBy("arith.xori")
	if not == nil || branch.Else() == nil || not.Operand(1).Constant() != payload.Bool(true) {
		return false
	}
	then := branch.Then()
	otherwise := branch.Else()
	rw.InsertBlocks(op.Region(0), 0, otherwise)
	rw.InsertBlocks(op.Region(1), 0, then)
	rw.SetOperand(op, 0, not.Operand(0))
	return true
}

// verifyBranches checks that each region takes nothing, and yields the op's results.
func verifyBranches(op *payload.Op) error {
	for i, region := range op.Regions() {
		if entry := region.Entry(); entry != nil && entry.NumArgs() > 0 {
			return op.Errorf("region %d has arguments, and may have none", i)
		}
		for _, block := range region.Blocks() {
			if !block.Last().Is(YieldName) {
				continue
			}
			if err := verifyYield(block.Last(), 0, "results", op.Results()); err != nil {
				return err
			}
		}
	}
	return nil
}

var indexSwitchDef = payload.OpDef{
	Name:     IndexSwitchName,
	Doc:      "Runs the region of the case that equals an index, or else the default region.",
	Operands: []payload.Slot{{Name: "arg", Type: payload.IndexOnly}},
	Results:  anyResults,
	Attrs:    []payload.AttrSlot{{Name: "cases", Kind: payload.DenseI64s}},
	Regions: []payload.RegionSlot{
		{Name: "defaultRegion", Terminator: YieldName}, {Name: "caseRegions", Arity: payload.Variadic, Terminator: YieldName},
	},
	Effects:      payload.NestedEffects,
	Impls:        []any{&trait.Conditional, &indexSwitchSyntax},
	Speculatable: never,
	Verify: func(op *payload.Op) error {
		cases := op.Ints("cases")
		if len(cases) != len(op.Regions())-1 {
			return op.Errorf("it has %d case values, but %d case regions", len(cases), len(op.Regions())-1)
		}
		slices.Sort(cases)
		for i := 1; i < len(cases); i++ {
			if cases[i] == cases[i-1] {
				return op.Errorf("it has case %d twice", cases[i])
			}
		}
		return verifyBranches(op)
	},
}

var executeRegionDef = payload.OpDef{
	Name:         ExecuteRegionName,
	Doc:          "Runs its region, which may have several blocks, once.",
	Results:      anyResults,
	Attrs:        []payload.AttrSlot{{Name: "no_inline", Kind: payload.Unit}},
	Regions:      []payload.RegionSlot{{Name: "region", Blocks: payload.Variadic}},
	Effects:      payload.NestedEffects,
	Impls:        []any{&trait.Scope, &executeRegionSyntax},
	Speculatable: never,
	Verify: func(op *payload.Op) error {
		if op.Body() == nil {
			return op.Errorf("its region needs at least one block")
		}
		return verifyBranches(op)
	},
}

// While is a view of scf.while.
type While struct{ *payload.Op }

// OpName is the op that the view is of.
func (While) OpName() string { return WhileName }

// Test is the block that ends with scf.condition.
func (w While) Test() *payload.Block { return w.Region(0).Entry() }

// Do is the block that runs while the condition holds.
func (w While) Do() *payload.Block { return w.Region(1).Entry() }

var whileDef = payload.OpDef{
	Name:         WhileName,
	Doc:          "Runs its first region, and then its second, for as long as the first one's scf.condition holds.",
	Operands:     []payload.Slot{{Name: "inits", Arity: payload.Variadic}},
	Results:      anyResults,
	Regions:      []payload.RegionSlot{{Name: "before"}, {Name: "after"}},
	Effects:      payload.NestedEffects,
	Impls:        []any{&trait.RegionFlow{Runs: trait.InSequence, Edges: whileEdges}, &whileSyntax},
	Speculatable: never,
	Verify:       verifyWhile,
}

func whileEdges(op *payload.Op) []trait.Edge {
	test := While{op}.Test()
	do := While{op}.Do()
	return []trait.Edge{
		{From: op, To: test.Args()},
		{From: test.Last(), To: do.Args()},
		{From: test.Last(), To: op.Results()},
		{From: do.Last(), To: test.Args()},
	}
}

func verifyWhile(op *payload.Op) error {
	test := While{op}.Test()
	do := While{op}.Do()
	if !test.Last().Is(ConditionName) || !do.Last().Is(YieldName) {
		return op.Errorf("its regions end with %s and %s, and must end with %s and %s",
			test.Last().Name(), do.Last().Name(), ConditionName, YieldName)
	}
	if err := verifyFlow(op, "initial values", op.Operands(), "first region's arguments", test.Args()); err != nil {
		return err
	}
	if err := verifyYield(test.Last(), 1, "second region's arguments", do.Args()); err != nil {
		return err
	}
	if err := verifyYield(test.Last(), 1, "results", op.Results()); err != nil {
		return err
	}
	return verifyYield(do.Last(), 0, "first region's arguments", test.Args())
}

var conditionDef = payload.OpDef{
	Name:     ConditionName,
	Doc:      "Ends the first region of an scf.while. Its values go to the second region if the condition holds, and else to the results.",
	Operands: []payload.Slot{{Name: "condition", Type: payload.BoolOnly}, {Name: "args", Arity: payload.Variadic}},
	Format:   "`(` $condition `)` attr-dict ($args^ `:` type($args))?",
	Traits:   payload.Terminator,
	Effects:  payload.Pure,
	Parents:  []string{WhileName},
}
