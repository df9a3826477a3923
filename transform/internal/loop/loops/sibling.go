package loops

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// FuseSibling merges two scf.for or two scf.forall loops with equal bounds into one, at the place of
// source. The results and the body of target come first.
func FuseSibling(rw *payload.Rewriter, target, source *payload.Op, judge legality.Judge) (*payload.Op, error) {
	if err := checkSiblings(target, source); err != nil {
		return nil, err
	}
	parts := []scf.Loop{{Op: target}, {Op: source}}
	first := parts[0]
	second := parts[1]
	if source.Before(target) {
		first, second = second, first
	}
	if err := judge(target, legality.FusingSiblings(first, second, target, first.Op == source)); err != nil {
		return nil, err
	}
	rw.InsertAfter(source)
	var fused scf.Loop
	inits := append(parts[0].Inits(), parts[1].Inits()...)
	if source.Is(scf.ForName) {
		fused = scf.Loop(scf.NewFor(rw.Builder, source.Operand(0), source.Operand(1), source.Operand(2), inits...))
		rw.SetAttr(fused.Op, "unsignedCmp", source.Attr("unsignedCmp"))
	} else {
		fused = scf.Loop(scf.NewForall(rw.Builder, parts[1].Ranges(), inits, source.Attr("mapping")))
	}
	start := 0
	for _, part := range parts {
		end := start + part.NumResults()
		terminator := part.Body().Last()
		if part.IsParallel() {
			rw.InlineBlock(terminator.Body(), payload.AtEnd(scf.Forall(fused).Writes()))
		}
		for i, v := range rw.InlineBody(part.Body(), fused.InBody(), append(fused.IVs(), fused.IterArgs()[start:end]...)...) {
			fused.SetYielded(rw, start+i, v)
		}
		rw.Replace(part.Op, fused.Results()[start:end]...)
		start = end
	}
	return fused.Op, nil
}

func checkSiblings(target, source *payload.Op) error {
	switch {
	case target == source:
		return errors.New("both handles point to the same op")
	case target.Block() != source.Block():
		return errors.New("the two ops are not in the same block")
	}
	if err := checkMove(target, source); err != nil {
		return err
	}
	if !target.Is(scf.ForName, scf.ForallName) || !source.Is(target.Name()) {
		return fmt.Errorf("the ops are %s and %s, and must be two scf.for or two scf.forall loops", target.Name(), source.Name())
	}
	a := scf.Loop{Op: target}
	b := scf.Loop{Op: source}
	if !slices.EqualFunc(a.Ranges(), b.Ranges(), scf.Range.Equal) || a.Rank() > 0 && a.IVs()[0].Type() != b.IVs()[0].Type() {
		return fmt.Errorf("the loops' ranges (lower bound, upper bound, step) are %v and %v, and must be the same", a.Ranges(), b.Ranges())
	}
	for _, name := range []string{"mapping", "unsignedCmp"} {
		if target.Attr(name) != source.Attr(name) {
			return fmt.Errorf("the two %s loops differ in their attribute %s", target.Name(), name)
		}
	}
	return nil
}

// checkMove checks that every value is still defined before its uses if target moves to source.
func checkMove(target, source *payload.Op) (err error) {
	var dominance payload.Dominance
	if target.Before(source) {
		for _, result := range target.Results() {
			for _, user := range result.Users() {
				if !dominance.OpDominates(source, user) {
					return payload.Errorf(user.Loc(),
						"this %s needs a result of the target loop before the merged loop would have finished", user.Name()).
						Helpf("for a loop that consumes what the other produces, use fuse_into_containing_op or tinytile.fuse_consumer")
				}
			}
		}
		return nil
	}
	target.WalkDown(func(op *payload.Op) bool {
		for i, v := range op.Operands() {
			isBound := op == target && i < op.NumOperands()-op.NumResults() && v.Constant() != nil
			if err == nil && !isBound && !v.IsInside(target) && !dominance.Dominates(v, source) {
				err = payload.Errorf(v.Loc(), "the target loop needs this value, which is not yet defined where the merged loop would be").
					Note(op.Loc(), "it is used here").Helpf("fuse the earlier loop into the later one")
			}
		}
		return true
	})
	return err
}
