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
		Name:     "transform.apply_patterns",
		Doc:      "Applies the listed pattern sets, and folds, inside each target until nothing changes. Handles follow ops that are replaced.",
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
		Doc: "Merges equal ops inside each target.",
		Impls: []any{&transform.Semantics{WritesPayload: true, Each: func(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
			err := refuseOwnSchedule(op, target)
			if err == nil {
				greedy.CSE(s.Rewriter(), target)
			}
			return nil, err
		}}},
	},
	{
		Name: "transform.apply_dce", Operands: targetOperand, Format: applyToFormat,
		Doc: "Erases the unused ops without effects inside each target.",
		Impls: []any{&transform.Semantics{WritesPayload: true, Each: func(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
			err := refuseOwnSchedule(op, target)
			if err == nil {
				greedy.DCE(s.Rewriter(), target)
			}
			return nil, err
		}}},
	},
	{
		Name: "transform.apply_licm", Operands: targetOperand, Format: applyToFormat,
		Doc: "Moves invariant ops out of each target loop. Silenceable if a target is not a loop.",
		Impls: []any{&transform.Semantics{WritesPayload: true, Each: func(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
			if !trait.IsLoop(target) {
				return nil, transform.Silenceable(target, "apply_licm needs a loop, not %s", target.Name())
			}
			greedy.LICM(s.Rewriter(), target)
			return nil, nil
		}}},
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

var cleanupPasses = []*payload.Pass{
	{
		Name: "canonicalize",
		Doc:  "Folds ops and applies the canonicalization patterns of every dialect.",
		Options: []payload.PassOption{
			{Name: "top-down", Default: "true", Doc: "visit ops from first to last"},
			{Name: "region-simplify", Kind: payload.TextOption, Default: "normal", Choices: []string{"disabled", "normal", "aggressive"}, Doc: "erase unreachable blocks, unless disabled"},
			{Name: "max-iterations", Kind: payload.IntOption, Default: "10", Doc: "the most sweeps; -1 for no limit"},
			{Name: "max-num-rewrites", Kind: payload.IntOption, Default: "-1", Doc: "the most rewrites in a sweep; -1 for no limit"},
			{Name: "test-convergence", Doc: "fail if a limit is reached"},
		},
		Run: func(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
			_, err := greedy.Apply(rw, op, canon.Set(), greedy.Config{
				TopDown: options.Bool("top-down"), KeepBlocks: options["region-simplify"] == "disabled",
				MaxIterations: options.Int("max-iterations"), MaxRewrites: options.Int("max-num-rewrites"),
			})
			if errors.Is(err, greedy.ErrNotConverged) && !options.Bool("test-convergence") {
				return nil
			}
			return err
		},
	},
	{
		Name: "cse",
		Doc:  "Merges equal ops.",
		Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
			greedy.CSE(rw, op)
			return nil
		},
	},
	{
		Name: "loop-invariant-code-motion",
		Doc:  "Moves invariant ops out of every loop, innermost first.",
		Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
			op.Walk(func(loop *payload.Op) {
				if trait.IsLoop(loop) {
					greedy.LICM(rw, loop)
				}
			})
			return nil
		},
	},
}

// patternPass defines a pass that applies patterns until nothing changes.
func patternPass(name, doc string, patterns func() []*payload.Pattern) *payload.Pass {
	return &payload.Pass{Name: name, Doc: doc, Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
		return greedy.Run(rw, op, patterns())
	}}
}
