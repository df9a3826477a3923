package builtin

import (
	"errors"
	"strings"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/canon"
)

const applyToFormat = "`to` $target attr-dict `:` type($target)"

var patternOps = []*payload.OpDef{
	{
		Name: "transform.apply_patterns",
		Doc: "Applies the listed pattern sets, and folds, inside each target until nothing changes. " +
			"Handles follow ops that are replaced.",
		Operands: targetOperand,
		Attrs: []payload.AttrSlot{
			{Name: "apply_cse", Kind: payload.Unit},
			{Name: "max_iterations", Kind: payload.Int64, Default: payload.IntAttr{Type: payload.I64, Value: -1}},
			{Name: "max_num_rewrites", Kind: payload.Int64, Default: payload.IntAttr{Type: payload.I64, Value: -1}},
		},
		Regions: []payload.RegionSlot{{Name: "patterns", Blocks: payload.Optional}},
		Format:  "`to` $target $patterns attr-dict `:` type($target)",
		Traits:  payload.NoTerminator | payload.GraphRegions,
		Verify:  verifyPatternList,
		Impls:   []any{&transform.Semantics{WritesPayload: true, Each: applyPatterns}},
	},
	{
		Name: canonicalization, Format: "attr-dict",
		Doc:   "The canonicalization patterns of every dialect.",
		Impls: []any{&transform.PatternSet{Patterns: func(*payload.Op) []*payload.Pattern { return canon.Patterns() }}},
	},
	{
		Name: "transform.apply_cse", Operands: targetOperand, Format: applyToFormat,
		Doc:   "Merges equal ops inside each target.",
		Impls: []any{&transform.Semantics{WritesPayload: true, Each: applyCSE}},
	},
	{
		Name: "transform.apply_dce", Operands: targetOperand, Format: applyToFormat,
		Doc:   "Erases the unused ops without effects inside each target.",
		Impls: []any{&transform.Semantics{WritesPayload: true, Each: applyDCE}},
	},
	{
		Name: "transform.apply_licm", Operands: targetOperand, Format: applyToFormat,
		Doc:   "Moves invariant ops out of each target loop. Silenceable if a target is not a loop.",
		Impls: []any{&hoistsFromLoop, &transform.Semantics{WritesPayload: true, Each: applyLICM}},
	},
}

const canonicalization = "transform.apply_patterns.canonicalization"

func verifyPatternList(op *payload.Op) error {
	if op.Body() == nil {
		return nil
	}
	for set := range op.Body().Ops() {
		if payload.Impl[transform.PatternSet](set.Def()) == nil && !strings.HasPrefix(set.Name(), "transform.apply_patterns.") {
			return op.Errorf("it may hold only pattern sets").Note(set.Loc(), "%s is not one", set.Name())
		}
	}
	return nil
}

func listedPatterns(op *payload.Op) (*greedy.Set, error) {
	body := op.Body()
	if body == nil {
		return nil, nil
	}
	earlier := greedy.NewSet()
	var lists [][]*payload.Pattern
	for listed := range body.Ops() {
		set := payload.Impl[transform.PatternSet](listed.Def())
		if set == nil {
			return nil, payload.Errorf(listed.Loc(), "%s is not supported", listed.Name())
		}
		if listed.Is(canonicalization) { // By far the largest, and already indexed.
			earlier = earlier.Then(greedy.NewSet(lists...)).Then(canon.Set())
			lists = nil
		} else {
			lists = append(lists, set.Patterns(listed))
		}
	}
	return earlier.Then(greedy.NewSet(lists...)), nil
}

// Patterns and CSE may enable each other this many times.
const mostCSERounds = 50

func applyPatterns(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	if err := refuseOwnSchedule(op, target); err != nil {
		return nil, err
	}
	set, err := listedPatterns(op)
	if err != nil {
		return nil, err
	}
	rw := s.Rewriter()
	config := greedy.Config{MaxIterations: op.Int("max_iterations"), MaxRewrites: op.Int("max_num_rewrites")}
	for range mostCSERounds {
		if target.Has(payload.Isolated) {
			_, err = greedy.Apply(rw, target, set, config)
		} else {
			var nested []*payload.Op
			target.Walk(func(inner *payload.Op) { nested = append(nested, inner) })
			_, err = greedy.ApplyTo(rw, nested[:len(nested)-1], set, config)
		}
		if errors.Is(err, greedy.ErrNotConverged) {
			return nil, transform.Silenceable(target, "%w", err)
		}
		if err != nil || !op.Flag("apply_cse") || !greedy.CSE(rw, target) {
			return nil, err
		}
	}
	return nil, transform.Definite(target, "the patterns and CSE still changed the payload after %d rounds", mostCSERounds)
}

// patternPass defines a pass that applies patterns until nothing changes.
func patternPass(name, doc string, patterns func() []*payload.Pattern) *payload.Pass {
	return &payload.Pass{Name: name, Doc: doc, Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
		return greedy.Run(rw, op, patterns())
	}}
}

func applyCSE(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	err := refuseOwnSchedule(op, target)
	if err == nil {
		greedy.CSE(s.Rewriter(), target)
	}
	return nil, err
}

func applyDCE(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	err := refuseOwnSchedule(op, target)
	if err == nil {
		greedy.DCE(s.Rewriter(), target)
	}
	return nil, err
}

func applyLICM(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	if !trait.IsLoop(target) {
		return nil, transform.Silenceable(target, "apply_licm needs a loop, not %s", target.Name())
	}
	greedy.LICM(s.Rewriter(), target)
	return nil, nil
}
