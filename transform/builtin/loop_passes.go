package builtin

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/loop/loops"
)

var loopPasses = []*payload.Pass{
	&tileAndFusePass,
	patternPass("scf-for-loop-canonicalization",
		"Resolves the affine.min and affine.max ops that the range of a loop decides, and measures a carried tensor by its first value.",
		loops.Canonicalization),
	{
		Name: "scf-for-loop-peeling",
		Doc:  "Splits the last, partial iteration off every scf.for, or else the first.",
		Options: []payload.PassOption{
			{Name: "peel-front", Kind: payload.BoolOption, Default: "false", Doc: "Peel the first iteration."},
			{
				Name: "skip-partial", Kind: payload.BoolOption, Default: "true",
				Doc: "Leave alone the loops inside a last iteration that was peeled.",
			},
		},
		Run: func(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
			if err := greedy.Run(rw, op); err != nil { // Folding may show that a step divides its range.
				return err
			}
			loops.PeelAll(rw, op, options.Bool("peel-front"), options.Bool("skip-partial"), legality.Refuse(rw.Context()))
			return greedy.Run(rw, op)
		},
	},
	{
		Name: "scf-forall-to-for",
		Doc:  "Replaces every scf.forall by an scf.for per dimension.",
		Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
			for _, forall := range op.Find(scf.ForallName) {
				loops.ToForNest(rw, scf.Loop{Op: forall})
			}
			return nil
		},
	},
	{
		Name: "scf-parallel-for-to-nested-fors",
		Doc:  "Replaces every scf.parallel by an scf.for per dimension.",
		Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
			for _, parallel := range op.Find(scf.ParallelName) {
				loops.ToForNest(rw, scf.Loop{Op: parallel})
			}
			return nil
		},
	},
	{
		Name: "scf-forall-to-parallel",
		Doc:  "Replaces every scf.forall, which must be bufferized, by an scf.parallel.",
		Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
			for _, forall := range op.Find(scf.ForallName) {
				if _, err := loops.ToParallel(rw, scf.Forall{Op: forall}); err != nil {
					return payload.AsDiagnostic(err, forall.Loc())
				}
			}
			return nil
		},
	},
	{
		Name: "lower-affine",
		Doc:  "Rewrites every affine op to scf, memref, vector and arith ops.",
		Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
			return loops.LowerAffine(rw, op)
		},
	},
	{
		Name: "affine-expand-index-ops",
		Doc:  "Rewrites affine.linearize_index and affine.delinearize_index to arith ops.",
		Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
			return greedy.Run(rw, op, []*payload.Pattern{{
				Name: "expand-index-op", Roots: []string{affine.LinearizeName, affine.DelinearizeName},
				Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
					loops.ExpandIndexOp(rw, op)
					return nil
				},
			}})
		},
	},
	{
		Name: "affine-simplify-min-max",
		Doc:  "Drops from every affine.min and affine.max the results that the definitions of its operands rule out.",
		Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
			if err := simplifyExtrema(rw, op.Find(affine.MinName, affine.MaxName), loops.PruneExtremum); err != nil {
				return err
			}
			return greedy.Run(rw, op)
		},
	},
}
