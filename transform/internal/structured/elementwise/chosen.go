package elementwise

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/payload"
)

// Chosen fuses the listed ops with each other and with no others, and returns the structured ops that are left of
// them. A producer with several users is computed again in each. With siblings, independent ops over the
// same loops then become one op with several results. allow, if set, narrows the choice.
func Chosen(rw *payload.Rewriter, ops []*payload.Op, siblings bool, allow Control) ([]*payload.Op, error) {
	chosen := map[*payload.Op]bool{}
	all := slices.Clone(ops)
	for _, op := range ops {
		chosen[op] = true
	}
	defer rw.Listen(&payload.Listener{Inserted: func(op *payload.Op) {
		chosen[op] = true
		all = append(all, op)
	}})()
	control := Control(func(use *payload.Use) bool { return chosen[use.Value().Op()] && (allow == nil || allow(use)) })
	single := Control(func(use *payload.Use) bool { return control(use) && SingleUse(use) })
	patterns := greedy.NewSet(control.fusionPatterns(linalg.StructuredNames()), scalarPatterns, UnusedPatterns, single.reshapePatterns())
	remaining := func() []*payload.Op {
		all = slices.DeleteFunc(all, func(op *payload.Op) bool { return op.IsErased() })
		return slices.DeleteFunc(slices.Clone(all), func(op *payload.Op) bool { return !linalg.IsStructured(op) })
	}
	producersLast := slices.Clone(ops)
	slices.Reverse(producersLast)
	if _, err := greedy.ApplyTo(rw, producersLast, patterns, greedy.Config{Only: true, NoFold: true}); err != nil {
		return nil, err
	}
	if siblings {
		mergeSiblings(rw, inProgramOrder(remaining()))
	}
	left := inProgramOrder(remaining())
	for _, op := range left {
		greedy.CSE(rw, op)
	}
	return left, nil
}

// inProgramOrder sorts the ops of each block, and keeps the blocks in the order in which they first occur.
func inProgramOrder(ops []*payload.Op) []*payload.Op {
	rank := map[*payload.Block]int{}
	for i, op := range slices.Backward(ops) {
		rank[op.Block()] = i
	}
	slices.SortFunc(ops, func(a, b *payload.Op) int {
		switch {
		case a.Block() != b.Block() || a == b:
			return rank[a.Block()] - rank[b.Block()]
		case a.Before(b):
			return -1
		}
		return 1
	})
	return ops
}

func mergeSiblings(rw *payload.Rewriter, ops []*payload.Op) {
	var merged []linalg.Structured
next:
	for _, op := range ops {
		s := linalg.Structured{Op: op}
		for i, earlier := range slices.Backward(merged) {
			if place := meetingPlace(earlier, s); place != nil && shareLoops(earlier, s) {
				merged[i] = mergeTwo(rw, earlier, s, place)
				continue next
			}
		}
		merged = append(merged, s)
	}
}

// meetingPlace is the one of two ops at which both can run, or nil.
func meetingPlace(first, second linalg.Structured) *payload.Op {
	if first.Block() != second.Block() || first.Access() != 0 || second.Access() != 0 || !first.Before(second.Op) {
		return nil
	}
	usedEarly := slices.ContainsFunc(first.Results(), func(result *payload.Value) bool {
		return slices.ContainsFunc(result.Users(), func(user *payload.Op) bool {
			user = first.Block().AncestorOf(user)
			return user != nil && !second.Before(user)
		})
	})
	if !usedEarly {
		return second.Op
	}
	var dominance payload.Dominance
	place := first.Op
	comesLater := func(v *payload.Value) bool { return !v.IsInside(second.Op) && !dominance.Dominates(v, first.Op) }
	second.Walk(func(inner *payload.Op) {
		if slices.ContainsFunc(inner.Operands(), comesLater) {
			place = nil
		}
	})
	return place
}

func shareLoops(a, b linalg.Structured) bool {
	if !slices.Equal(a.Loops(), b.Loops()) {
		return false
	}
	for loop := range a.NumLoops() {
		equal := false
		for i, m := range a.Maps() {
			for j, n := range b.Maps() {
				x := m.ResultOfDim(loop)
				y := n.ResultOfDim(loop)
				equal = equal || x >= 0 && y >= 0 && bounds.EqualDims(a.Operand(i), x, b.Operand(j), y)
			}
		}
		if !equal {
			return false
		}
	}
	return true
}

func mergeTwo(rw *payload.Rewriter, a, b linalg.Structured, place *payload.Op) linalg.Structured {
	x := a.Nest()
	y := b.Nest()
	insA := len(x.Inputs)
	insB := len(y.Inputs)
	outsA := len(x.Inits)
	nest := linalg.Nest{
		Inputs: slices.Concat(x.Inputs, y.Inputs), Inits: slices.Concat(x.Inits, y.Inits), Loops: x.Loops,
		Maps: slices.Concat(x.Maps[:insA], y.Maps[:insB], x.Maps[insA:], y.Maps[insB:]),
	}
	rw.InsertBefore(place)
	merged := nest.Build(rw.Builder, func(body *payload.Builder, args []*payload.Value) []*payload.Value {
		ins := args[:insA+insB]
		outs := args[insA+insB:]
		return slices.Concat(
			rw.InlineBody(a.Body(), body.Point(), slices.Concat(ins[:insA], outs[:outsA])...),
			rw.InlineBody(b.Body(), body.Point(), slices.Concat(ins[insA:], outs[outsA:])...))
	})
	rw.Replace(a.Op, merged.Results()[:outsA]...)
	rw.Replace(b.Op, merged.Results()[outsA:]...)
	merged, _ = prune(rw, merged, false)
	return merged
}
