package canon

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/cf"
	"github.com/tinytile/tinytile/payload"
)

// SpliceRegion replaces op by the blocks of a region, whose entry takes no arguments.
// Each terminator named exit becomes a branch to what follows op, and its operands the results.
func SpliceRegion(rw *payload.Rewriter, op *payload.Op, region *payload.Region, exit string) {
	head := op.Block()
	tail := payload.NewBlock(op.ResultTypes()...)
	blocks := slices.Clone(region.Blocks())
	rw.InsertBlocks(head.Region(), slices.Index(head.Region().Blocks(), head)+1, append(blocks, tail)...)
	for op.Next() != nil {
		rw.Move(op.Next(), payload.AtEnd(tail))
	}
	for _, block := range blocks {
		if last := block.Last(); last.Is(exit) {
			rw.At(payload.Before(last)).Create("cf.br", cf.BranchSpec(cf.Edge{Block: tail, Args: last.Operands()}))
			rw.Erase(last)
		}
	}
	rw.At(payload.Before(op)).Create("cf.br", cf.BranchSpec(cf.Edge{Block: blocks[0]}))
	rw.Replace(op, tail.Args()...)
}

// SimplifyBlocks drops the block arguments that nothing needs and, with merge, joins blocks that do the same.
// It reports whether anything changed.
func SimplifyBlocks(rw *payload.Rewriter, root *payload.Op, merge bool) (changed bool) {
	root.Walk(func(op *payload.Op) {
		for _, region := range op.Regions() {
			if len(region.Blocks()) < 2 || slices.ContainsFunc(region.Blocks(), hasUnknownBranch) {
				continue
			}
			changed = dropDeadArguments(rw, region) || changed
			for merge && mergeTwoBlocks(rw, region) {
				changed = true
			}
		}
	})
	return changed
}

func isBranch(op *payload.Op) bool { return op.Is("cf.br", "cf.cond_br", "cf.switch") }

func hasUnknownBranch(block *payload.Block) bool {
	return block.Last() == nil || len(block.Last().Successors()) > 0 && !isBranch(block.Last())
}

// editEdges replaces each branch of a region for which edit changes an edge.
func editEdges(rw *payload.Rewriter, region *payload.Region, edit func(cf.Edge) cf.Edge) {
	for _, block := range region.Blocks() {
		branch := block.Last()
		if !isBranch(branch) {
			continue
		}
		edges := cf.Edges(branch)
		changed := false
		for i, edge := range edges {
			edges[i] = edit(cf.Edge{Block: edge.Block, Args: slices.Clone(edge.Args)})
			changed = changed || !edges[i].Equal(edge)
		}
		if changed {
			rw.InsertBefore(branch)
			rw.ReplaceWithNew(branch, branch.Name(), cf.Redirected(branch, edges))
		}
	}
}

// liveValues starts from what effects, conditions and exits need, and goes back through pure ops and branches.
// So a counter that only feeds itself around a loop is not live.
func liveValues(region *payload.Region) (live map[*payload.Value]bool, pure []*payload.Op) {
	feeds := map[*payload.Value][]*payload.Value{}
	var needed []*payload.Value
	for _, block := range region.Blocks() {
		for op := range block.Ops() {
			switch {
			case isBranch(op):
				if !op.Is("cf.br") {
					needed = append(needed, op.Operand(0))
				}
				for _, edge := range cf.Edges(op) {
					for i, v := range edge.Args {
						feeds[edge.Block.Arg(i)] = append(feeds[edge.Block.Arg(i)], v)
					}
				}
			case op != block.Last() && op.NumResults() == 1 && len(op.Regions()) == 0 && op.IsSpeculatable() && op.Access() == 0:
				pure = append(pure, op)
				feeds[op.Result(0)] = op.Operands()
			default:
				op.Walk(func(inner *payload.Op) { needed = append(needed, inner.Operands()...) })
			}
		}
	}
	live = map[*payload.Value]bool{}
	for i := 0; i < len(needed); i++ {
		if v := needed[i]; !live[v] {
			live[v] = true
			needed = append(needed, feeds[v]...)
		}
	}
	return live, pure
}

func dropDeadArguments(rw *payload.Rewriter, region *payload.Region) bool {
	live, pure := liveValues(region)
	var dead []*payload.Value
	for _, block := range region.Blocks()[1:] {
		dead = append(dead, slices.DeleteFunc(block.Args(), func(arg *payload.Value) bool { return live[arg] })...)
	}
	if len(dead) == 0 {
		return false
	}
	editEdges(rw, region, func(edge cf.Edge) cf.Edge {
		for i, arg := range slices.Backward(edge.Block.Args()) {
			if !live[arg] {
				edge.Args = slices.Delete(edge.Args, i, i+1)
			}
		}
		return edge
	})
	for erased := true; erased; { // Blocks need not be in the order of their uses.
		erased = false
		for _, op := range slices.Backward(pure) {
			if !op.IsErased() && !op.IsUsed() {
				rw.Erase(op)
				erased = true
			}
		}
	}
	for _, arg := range dead {
		rw.EraseArg(arg.Block(), arg.Index())
	}
	return true
}

// A difference is an operand for which two otherwise equal blocks use different values from outside.
type difference struct {
	use   *payload.Use // In the block that stays.
	other *payload.Value
}

// differences reports false unless two blocks have the same ops, and keep their values to themselves.
func differences(kept, other *payload.Block) (list []difference, ok bool) {
	twins := payload.Mapping{}
	pair := func(ours, theirs []*payload.Value) bool {
		return slices.EqualFunc(ours, theirs, func(a, b *payload.Value) bool {
			twins[a] = b
			return a.Type() == b.Type() && isLocal(a) && isLocal(b)
		})
	}
	if !pair(kept.Args(), other.Args()) {
		return nil, false
	}
	twin := other.First()
	for op := range kept.Ops() {
		if twin == nil || !isAlike(op, twin) || !pair(op.Results(), twin.Results()) {
			return nil, false
		}
		for i, v := range op.Operands() {
			switch theirs := twin.Operand(i); {
			case twins.Get(v) == theirs:
			case v.Block() == kept || theirs.Block() == other || v.Type() != theirs.Type() || op.Dialect() == "affine":
				return nil, false // A block argument is no affine symbol.
			default:
				list = append(list, difference{op.Use(i), theirs})
			}
		}
		twin = twin.Next()
	}
	return list, twin == nil
}

func isLocal(v *payload.Value) bool {
	return !slices.ContainsFunc(v.Users(), func(user *payload.Op) bool { return user.Block() != v.Block() })
}

func isAlike(a, b *payload.Op) bool {
	sameSize := func(x, y []*payload.Value) bool { return len(x) == len(y) }
	return a.Def() == b.Def() && len(a.Regions())+len(b.Regions()) == 0 && slices.Equal(a.Attrs(), b.Attrs()) &&
		a.Properties() == b.Properties() && slices.Equal(a.Successors(), b.Successors()) &&
		slices.EqualFunc(a.Groups(), b.Groups(), sameSize)
}

// mergeTwoBlocks joins the first two that are alike. The values in which they differ become arguments.
func mergeTwoBlocks(rw *payload.Rewriter, region *payload.Region) bool {
	blocks := region.Blocks()[1:]
	for i, kept := range blocks {
		for _, other := range blocks[i+1:] {
			if list, ok := differences(kept, other); ok {
				mergeBlocks(rw, kept, other, list)
				return true
			}
		}
	}
	return false
}

func mergeBlocks(rw *payload.Rewriter, kept, other *payload.Block, list []difference) {
	passed := map[*payload.Block][]*payload.Value{}
	arguments := map[[2]*payload.Value]*payload.Value{}
	for _, d := range list {
		ours := d.use.Value()
		key := [2]*payload.Value{ours, d.other}
		if arguments[key] == nil {
			arguments[key] = rw.AddArg(kept, ours.Type())
			passed[kept] = append(passed[kept], ours)
			passed[other] = append(passed[other], d.other)
		}
		rw.SetOperand(d.use.Owner(), d.use.Index(), arguments[key])
	}
	editEdges(rw, kept.Region(), func(edge cf.Edge) cf.Edge {
		edge.Args = append(edge.Args, passed[edge.Block]...)
		if edge.Block == other {
			edge.Block = kept
		}
		return edge
	})
	rw.EraseBlock(other)
}
