package builtin

import (
	"errors"

	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/canon"
	"github.com/tinytile/tinytile/transform/internal/vector/lowervector"
)

var vectorPasses = []*payload.Pass{
	{
		Name: "loop-invariant-subset-hoisting",
		Doc:  "Hoists out of every loop the extraction and reinsertion of a loop-invariant slice or vector, which the loop then carries.",
		Run:  hoistAllSubsets,
	},
	{
		Name: "lower-vector-mask", Anchor: "func.func",
		Doc: "Turns each vector.mask around a transfer or a gather into that op's mask operand.",
		Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
			return greedy.Run(rw, op, lowervector.MaskedTransfers(), canon.For(vector.MaskName))
		},
	},
	{
		Name: "lower-vector-multi-reduction", Anchor: "func.func",
		Doc: "Lowers each vector.multi_reduction.",
		Options: []payload.PassOption{{
			Name: "lowering-strategy", Kind: payload.TextOption, Default: "inner-parallel",
			Choices: []string{"inner-parallel", "inner-reduction"},
			Doc:     "Combine whole rows, or make one vector.reduction per result.",
		}},
		Run: func(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
			return greedy.Run(rw, op, lowervector.MultiReduction(options["lowering-strategy"] == "inner-reduction"))
		},
	},
	{
		Name: "tinytile-split-broadcast-reads",
		Doc:  "Has each vector.transfer_read that repeats one element along its last dimension read it once, and then broadcast it.",
		Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
			return greedy.Run(rw, op, lowervector.BroadcastReads())
		},
	},
	{
		Name: "convert-vector-to-scf",
		Doc:  "Lowers transfers of high rank, strided transfers and prints of vectors to loops.",
		Options: []payload.PassOption{
			{Name: "full-unroll", Kind: payload.BoolOption, Default: "false", Doc: "Make one transfer per row, in place of a loop."},
			{Name: "target-rank", Kind: payload.IntOption, Default: "1", Doc: "The highest rank of transfer that is left."},
			{Name: "lower-tensors", Kind: payload.BoolOption, Default: "false", Doc: "Also lower transfers on tensors."},
			{Name: "lower-scalable", Kind: payload.BoolOption, Default: "false", Doc: "Not supported."},
		},
		Run: convertVectorToSCF,
	},
}

func convertVectorToSCF(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
	if options.Bool("lower-scalable") {
		return errors.New("the option lower-scalable is not supported")
	}
	if err := greedy.Run(rw, op, lowervector.TransferPermutation()); err != nil {
		return err
	}
	return greedy.Run(rw, op, lowervector.TransfersToLoops(lowervector.LoopOptions{
		TargetRank: options.Int("target-rank"), Unroll: options.Bool("full-unroll"), Tensors: options.Bool("lower-tensors"),
	}))
}
