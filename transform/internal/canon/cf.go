package canon

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/cf"
	"github.com/tinytile/tinytile/payload"
)

var branchPatterns = []*payload.Pattern{
	{Name: "drop-true-assert", Root: "cf.assert", Rewrite: dropTrueAssert},
	{Name: "call-directly", Root: "func.call_indirect", Rewrite: callDirectly},
	{Name: "merge-only-successor", Root: "cf.br", Rewrite: mergeOnlySuccessor},
	{Name: "decide-branch", Roots: []string{"cf.cond_br", "cf.switch"}, Rewrite: decideBranch},
	{Name: "drop-needless-cases", Root: "cf.switch", Rewrite: dropNeedlessCases},
	{Name: "skip-forwarding-block", Roots: []string{"cf.br", "cf.cond_br", "cf.switch"}, Rewrite: skipForwardingBlocks},
	{Name: "select-branch-arguments", Root: "cf.cond_br", Rewrite: selectBranchArguments},
	{Name: "propagate-condition", Root: "cf.cond_br", Rewrite: propagateBranchCondition},
}

func dropTrueAssert(rw *payload.Rewriter, op *payload.Op) error {
	if op.Operand(0).Constant() != payload.Bool(true) {
		return payload.NoMatch("the condition is not known to hold")
	}
	rw.Erase(op)
	return nil
}

func callDirectly(rw *payload.Rewriter, op *payload.Op) error {
	callee, ok := op.Operand(0).Constant().(payload.SymbolRefAttr)
	if !ok {
		return payload.NoMatch("the callee is not a constant")
	}
	return replaceWithOp(rw, op, "func.call", []payload.NamedAttr{{Name: "callee", Value: callee}}, op.Operands()[1:]...)
}

// branchesTo returns the terminator of each edge into a block.
func branchesTo(block *payload.Block) (branches []*payload.Op) {
	for _, other := range block.Region().Blocks() {
		if other.Last() == nil {
			continue
		}
		for _, successor := range other.Last().Successors() {
			if successor == block {
				branches = append(branches, other.Last())
			}
		}
	}
	return branches
}

func mergeOnlySuccessor(rw *payload.Rewriter, op *payload.Op) error {
	block := op.Block()
	edge := cf.Edges(op)[0]
	if edge.Block == block || len(branchesTo(edge.Block)) != 1 ||
		slices.ContainsFunc(edge.Args, func(v *payload.Value) bool { return v.Block() == edge.Block }) {
		return payload.NoMatch("the successor can be reached otherwise")
	}
	rw.Erase(op)
	rw.InlineBlock(edge.Block, payload.AtEnd(block), edge.Args...)
	return nil
}

// takenEdge is the position of the edge that a branch is known to take, or -1.
func takenEdge(op *payload.Op, edges []cf.Edge) int {
	flag, known := op.Operand(0).ConstantInt()
	switch {
	case known && op.Is("cf.switch"):
		return slices.Index(op.Ints("case_values"), flag) + 1
	case known:
		return int(1 - flag)
	case !slices.ContainsFunc(edges, func(e cf.Edge) bool { return !e.Equal(edges[0]) }):
		return 0
	case op.Is("cf.cond_br"):
		return slices.IndexFunc([]int{1, 0}, func(other int) bool { return edges[other].Block.First().Is("ub.unreachable") })
	}
	return -1
}

func decideBranch(rw *payload.Rewriter, op *payload.Op) error {
	edges := cf.Edges(op)
	taken := takenEdge(op, edges)
	if taken < 0 {
		return payload.NoMatch("the way is not known")
	}
	rw.ReplaceWithNew(op, "cf.br", cf.BranchSpec(edges[taken]))
	return nil
}

// possibleFlags tells which values can reach a switch, given another on the same flag that is the only way to it.
func possibleFlags(op *payload.Op) (possible func(int64) bool, isOne bool) {
	branches := branchesTo(op.Block())
	if len(branches) != 1 || branches[0] == op || !branches[0].Is("cf.switch") || branches[0].Operand(0) != op.Operand(0) {
		return func(int64) bool { return true }, false
	}
	values := branches[0].Ints("case_values")
	edge := slices.Index(branches[0].Successors(), op.Block())
	return func(flag int64) bool { return slices.Index(values, flag)+1 == edge }, edge > 0
}

// dropNeedlessCases removes those that go where the default does, or that cannot occur.
func dropNeedlessCases(rw *payload.Rewriter, op *payload.Op) error {
	edges := cf.Edges(op)
	flag := op.Operand(0).Type()
	possible, isOne := possibleFlags(op)
	kept := edges[:1:1]
	values := []payload.Attr(nil)
	for i, value := range op.Ints("case_values") {
		if possible(value) && !edges[i+1].Equal(edges[0]) {
			kept = append(kept, edges[i+1])
			values = append(values, payload.Int(flag, value))
		}
	}
	switch {
	case flag.Width() > 64 || len(kept) == len(edges) && !isOne:
		return payload.NoMatch("every case is needed")
	case len(kept) == 1 || isOne:
		rw.ReplaceWithNew(op, "cf.br", cf.BranchSpec(kept[min(1, len(kept)-1)]))
	default:
		spec := cf.Redirected(op, kept)
		cases := payload.Dense(payload.VectorOf([]int64{int64(len(values))}, flag), values...)
		spec.Attrs = append(spec.Attrs, payload.NamedAttr{Name: "case_values", Value: cases})
		rw.ReplaceWithNew(op, op.Name(), spec)
	}
	return nil
}

// forwarded follows an edge through a block that only branches on.
func forwarded(edge cf.Edge) (cf.Edge, bool) {
	next := edge.Block.First()
	if !next.Is("cf.br") {
		return edge, false
	}
	seen := map[*payload.Block]bool{}
	for at := edge.Block; at.First().Is("cf.br"); at = at.First().Successors()[0] {
		if seen[at] {
			return edge, false // An endless loop has no end to skip to.
		}
		seen[at] = true
	}
	for _, arg := range edge.Block.Args() {
		if slices.ContainsFunc(arg.Users(), func(user *payload.Op) bool { return user != next }) {
			return edge, false
		}
	}
	onward := cf.Edges(next)[0]
	for i, v := range onward.Args {
		if v.Block() == edge.Block {
			onward.Args[i] = edge.Args[v.Index()]
		}
	}
	return onward, true
}

func skipForwardingBlocks(rw *payload.Rewriter, op *payload.Op) error {
	edges := cf.Edges(op)
	changed := false
	for i := range edges {
		if onward, ok := forwarded(edges[i]); ok {
			edges[i] = onward
			changed = true
		}
	}
	if !changed {
		return payload.NoMatch("no successor only branches on")
	}
	rw.ReplaceWithNew(op, op.Name(), cf.Redirected(op, edges))
	return nil
}

// selectBranchArguments turns two edges to one block, which has no others, into one.
func selectBranchArguments(rw *payload.Rewriter, op *payload.Op) error {
	edges := cf.Edges(op)
	if edges[0].Block != edges[1].Block || len(branchesTo(edges[0].Block)) != 2 {
		return payload.NoMatch("the successors differ")
	}
	for i, v := range edges[1].Args {
		if v != edges[0].Args[i] {
			edges[0].Args[i] = rw.Value("arith.select", op.Operand(0), edges[0].Args[i], v)
		}
	}
	rw.ReplaceWithNew(op, "cf.br", cf.BranchSpec(edges[0]))
	return nil
}

// propagateBranchCondition makes the condition a constant in a successor that has no other way in.
func propagateBranchCondition(rw *payload.Rewriter, op *payload.Op) error {
	var err error = payload.NoMatch("no successor uses the condition")
	for i, block := range op.Successors() {
		inBlock := func(user *payload.Op) bool { return user.Block() == block && user != op }
		if slices.ContainsFunc(op.Operand(0).Users(), inBlock) && len(branchesTo(block)) == 1 {
			rw.ReplaceUsesIf(op.Operand(0), rw.Constant(payload.Bool(i == 0)), func(use *payload.Use) bool { return inBlock(use.Owner()) })
			err = nil
		}
	}
	return err
}
