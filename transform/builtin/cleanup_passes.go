package builtin

import (
	"errors"

	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/canon"
)

var cleanupPasses = []*payload.Pass{
	{
		Name: "canonicalize",
		Doc:  "Folds ops and applies the canonicalization patterns of every dialect.",
		Options: []payload.PassOption{
			{Name: "top-down", Default: "true", Doc: "visit ops from first to last"},
			{
				Name: "region-simplify", Kind: payload.TextOption, Default: "normal",
				Choices: []string{"disabled", "normal", "aggressive"},
				Doc:     "normal erases unreachable blocks and dead block arguments; aggressive also merges equal blocks",
			},
			{Name: "max-iterations", Kind: payload.IntOption, Default: "10", Doc: "the most sweeps; -1 for no limit"},
			{Name: "max-num-rewrites", Kind: payload.IntOption, Default: "-1", Doc: "the most rewrites in a sweep; -1 for no limit"},
			{Name: "test-convergence", Doc: "fail if a limit is reached"},
		},
		Run: canonicalize,
	},
	inlinePass,
	symbolDCEPass,
	patternPass("math-uplift-to-fma", "Turns a product and a sum that both have fastmath<contract> into math.fma.",
		listed(&canon.UpliftToFMA)),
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

func canonicalize(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
	level := options["region-simplify"]
	config := greedy.Config{
		TopDown: options.Bool("top-down"), KeepBlocks: level == "disabled",
		MaxIterations: options.Int("max-iterations"), MaxRewrites: options.Int("max-num-rewrites"),
	}
	for {
		_, err := greedy.Apply(rw, op, canon.Set(), config)
		if errors.Is(err, greedy.ErrNotConverged) && !options.Bool("test-convergence") {
			return nil
		}
		if err != nil || config.KeepBlocks || !canon.SimplifyBlocks(rw, op, level == "aggressive") {
			return err
		}
	}
}
