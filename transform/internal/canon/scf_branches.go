package canon

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

func inlineBranch(rw *payload.Rewriter, region *payload.Region) error {
	scf.InlineBranch(rw, region)
	return nil
}

func inlineConstantBranch(rw *payload.Rewriter, op *payload.Op) error {
	n, known := op.Operand(0).ConstantInt()
	switch {
	case !known:
		return payload.NoMatch("the choice is not constant")
	case op.Is(scf.IfName):
		return inlineBranch(rw, op.Region(int(1-n&1)))
	}
	return inlineBranch(rw, op.Region(1+slices.Index(op.Ints("cases"), n)))
}

func inlineExecuteRegion(rw *payload.Rewriter, op *payload.Op) error {
	switch several := len(op.Region(0).Blocks()) > 1; {
	case op.Flag("no_inline"):
	case !several && op.Body().Last().Is(scf.YieldName):
		return inlineBranch(rw, op.Region(0))
	case several && op.Parent().Is("func.func", scf.ExecuteRegionName):
		SpliceRegion(rw, op, op.Region(0), scf.YieldName)
		return nil
	}
	return payload.NoMatch("the region must stay, or has blocks that the op around it cannot take")
}

func yieldsOf(op *payload.Op) (yields []*payload.Op) {
	for _, region := range op.Regions() {
		for _, block := range region.Blocks() {
			if block.Last().Is(scf.YieldName) {
				yields = append(yields, block.Last())
			}
		}
	}
	return yields
}

// singleSource returns the one value from outside op that can flow into v, or nil. The edges are op's.
func singleSource(op *payload.Op, edges []trait.Edge, v *payload.Value) (source *payload.Value) {
	reached := append(make([]*payload.Value, 0, 8), v)
	for next := 0; next < len(reached); next++ {
		at := reached[next]
		if at.Owner() != op {
			if source != nil || at.IsInside(op) {
				return nil
			}
			source = at
			continue
		}
		from := trait.AppendSenders(make([]*payload.Value, 0, 4), edges, at)
		if len(from) == 0 {
			from = trait.Senders(at) // It may be the argument of a later block.
		}
		if from == nil {
			return nil
		}
		for _, earlier := range from {
			if !slices.Contains(reached, earlier) {
				reached = append(reached, earlier)
			}
		}
	}
	return source
}

// forwardSingleSources replaces each result and block argument that can only ever be one outer value.
func forwardSingleSources(rw *payload.Rewriter, op *payload.Op) error {
	var err error = payload.NoMatch("each value has several sources")
	values := op.Results()
	for _, region := range op.Regions() {
		if region.Entry() != nil {
			values = append(values, region.Entry().Args()...)
		}
	}
	edges := trait.Edges(op)
	for _, v := range values {
		if source := singleSource(op, edges, v); source != nil && v.IsUsed() {
			rw.ReplaceUses(v, source)
			err = nil
		}
	}
	return err
}

func dropEmptyElse(rw *payload.Rewriter, op *payload.Op) error {
	otherwise := op.Region(1).Entry()
	if op.NumResults() > 0 || otherwise == nil || otherwise.First() != otherwise.Last() {
		return payload.NoMatch("there is no empty else region")
	}
	rw.EraseBlock(otherwise)
	return nil
}

// withoutResults replaces an op with regions by one that lacks the marked results, which are unused.
func withoutResults(rw *payload.Rewriter, op *payload.Op, dropped []bool) {
	spec := op.Spec()
	spec.Results = shaped.Kept(spec.Results, dropped)
	for _, region := range op.Regions() {
		spec.Regions = append(spec.Regions, rw.TakeRegion(region))
	}
	rw.Replace(op, shaped.Restored(rw.CreateFrom(op.Def(), spec).Results(), dropped, nil)...)
}

func dropUnusedBranchResults(rw *payload.Rewriter, op *payload.Op) error {
	dropped := make([]bool, op.NumResults())
	for i := range dropped {
		dropped[i] = !op.Result(i).IsUsed()
	}
	if !slices.Contains(dropped, true) {
		return payload.NoMatch("every result is used")
	}
	for _, yield := range yieldsOf(op) {
		rw.SetOperands(yield, shaped.Kept(yield.Operands(), dropped))
	}
	withoutResults(rw, op, dropped)
	return nil
}

// if c { yield a } else { yield b } => select(c, a, b), for a and b from outside
func selectOuterValues(rw *payload.Rewriter, op *payload.Op) error {
	branch := scf.If{Op: op}
	for i, result := range op.Results() {
		then := branch.Then().Last().Operand(i)
		otherwise := branch.Else().Last().Operand(i)
		if !result.IsUsed() {
			continue
		}
		if then.Constant() == payload.Bool(true) && otherwise.Constant() == payload.Bool(false) {
			rw.ReplaceUses(result, branch.Condition())
			return nil
		}
		if !then.IsInside(op) && !otherwise.IsInside(op) {
			rw.ReplaceUses(result, arith.Select(rw.Builder, branch.Condition(), then, otherwise))
			return nil
		}
	}
	return payload.NoMatch("each result is computed in a branch")
}

// propagateCondition replaces the condition by a constant inside the branches.
func propagateCondition(rw *payload.Rewriter, op *payload.Op) error {
	condition := op.Operand(0)
	var err error = payload.NoMatch("the branches do not use the condition")
	if condition.Constant() != nil || condition.OnlyUse() != nil {
		return err
	}
	for i, region := range op.Regions() {
		inBranch := func(use *payload.Use) bool {
			return region.Entry() != nil && region.Entry().AncestorOf(use.Owner()) != nil
		}
		if slices.ContainsFunc(slices.Collect(condition.Uses()), inBranch) {
			rw.ReplaceUsesIf(condition, rw.Constant(payload.Bool(i == 0)), inBranch)
			err = nil
		}
	}
	return err
}

func isNegation(not, v *payload.Value) bool {
	op := not.DefinedBy("arith.xori")
	return op != nil && op.Operand(0) == v && op.Operand(1).Constant() == payload.Bool(true)
}

// if c { A } else { B }; if c { C } else { D } => if c { A; C } else { B; D }
func combineAdjacentIfs(rw *payload.Rewriter, op *payload.Op) error {
	first := op.Prev()
	if !first.Is(scf.IfName) {
		return payload.NoMatch("no scf.if comes just before")
	}
	next := slices.Clone(op.Regions())
	a := first.Operand(0)
	b := op.Operand(0)
	if isNegation(a, b) || isNegation(b, a) {
		slices.Reverse(next)
	} else if a != b {
		return payload.NoMatch("the conditions differ")
	}
	spec := payload.Spec{Args: first.Operands(), Results: append(first.ResultTypes(), op.ResultTypes()...)}
	for side, region := range first.Regions() {
		head := region.Entry()
		tail := next[side].Entry()
		if head == nil || tail == nil {
			spec.Regions = append(spec.Regions, payload.NewRegion(slices.Concat(region.Blocks(), next[side].Blocks())...))
			continue
		}
		for i, v := range head.Last().Operands() {
			rw.ReplaceUsesIf(first.Result(i), v, func(use *payload.Use) bool { return tail.AncestorOf(use.Owner()) != nil })
		}
		rw.SetOperands(head.Last(), head.Last().Operands(), rw.InlineBody(tail, payload.Before(head.Last())))
		spec.Regions = append(spec.Regions, rw.TakeRegion(region))
	}
	results := rw.Create(scf.IfName, spec).Results()
	rw.Replace(op, results[first.NumResults():]...)
	rw.Replace(first, results[:first.NumResults()]...)
	return nil
}

// if a { if b { A } } => if a && b { A }
func combineNestedIfs(rw *payload.Rewriter, op *payload.Op) error {
	outer := scf.If{Op: op}
	inner, ok := payload.As[scf.If](outer.Then().First())
	onlyYields := func(block *payload.Block) bool { return block == nil || block.First() == block.Last() }
	if !ok || inner.Next() != outer.Then().Last() || !onlyYields(outer.Else()) || !onlyYields(inner.Else()) {
		return payload.NoMatch("the op does not just hold another scf.if")
	}
	for i, v := range outer.Then().Last().Operands() {
		if v.Op() != inner.Op || inner.Else().Last().Operand(v.Index()) != outer.Else().Last().Operand(i) {
			return payload.NoMatch("the two else regions yield different values")
		}
	}
	rw.SetOperand(op, 0, rw.Value("arith.andi", outer.Condition(), inner.Condition()))
	return inlineBranch(rw, inner.Region(0))
}
