package builtin

import (
	"errors"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/canon/tensorfold"
	"github.com/tinytile/tinytile/transform/internal/vector/vectorize"
)

// optionedPatternSet defines transform.apply_patterns.NAME, for a set that takes one option.
func optionedPatternSet(name, doc, format string, option payload.AttrSlot, patterns func(*payload.Op) []*payload.Pattern) *payload.OpDef {
	def := patternSet(name, doc, nil)
	def.Attrs = []payload.AttrSlot{option}
	def.Format = format + def.Format
	def.Impls = []any{&transform.PatternSet{Patterns: patterns}}
	return def
}

func tensorOps() []*payload.OpDef {
	return []*payload.OpDef{
		patternSet("tensor.bubble_up_extract_slice", "Takes a slice of a reshape before the reshape instead.", tensorfold.BubbleUpSlices),
		patternSet("tensor.decompose_concat", "Replaces tensor.concat by insertions into a tensor.empty.", tensorfold.DecomposeConcat),
		patternSet("tensor.drop_redundant_insert_slice_rank_expansion",
			"Removes insertions that only add unit dimensions, next to a slice that drops them.", tensorfold.DropRankExpansions),
		patternSet("tensor.fold_tensor_subset_ops", "Folds slices into vector transfers, and insertions into insertions.",
			tensorSubsetPatterns),
		patternSet("tensor.merge_consecutive_insert_extract_slice", "Merges slices of slices, and insertions of insertions.",
			tensorfold.MergeSlices),
		patternSet("tensor.reassociative_reshape_folding", "Folds reshapes that only add or drop unit dimensions into slices.",
			tensorfold.FoldReshapes),
		optionedPatternSet("tensor.fold_tensor_empty", "Replaces slices, reshapes and concatenations of tensor.empty by a tensor.empty.",
			"", switchSlot("fold_single_use_only", false),
			func(op *payload.Op) []*payload.Pattern { return tensorfold.FoldEmpty(op.Flag("fold_single_use_only")) }),
		optionedPatternSet("tensor.rewrite_as_constant",
			"Evaluates tensor.generate and tensor.pad of constants. If aggressive, also where the padded constant has other users.",
			"(`aggressive` $aggressive^)? ", payload.AttrSlot{Name: "aggressive", Kind: payload.Unit},
			func(op *payload.Op) []*payload.Pattern { return tensorfold.AsConstant(op.Flag("aggressive")) }),
		loopIndependenceOp("tensor", tensorfold.MakeIndependent, "tensor.empty", tensor.PadName),
		{
			Name:   "transform.type_conversion.tensor.cast_shape_dynamic_dims",
			Doc:    "Lets transform.func.cast_and_call use tensor.cast: to make a dynamic size static, only with ignore_dynamic_info.",
			Attrs:  []payload.AttrSlot{{Name: "ignore_dynamic_info", Kind: payload.Unit}},
			Format: "(`ignore_dynamic_info` $ignore_dynamic_info^)? attr-dict",
		},
	}
}

func tensorSubsetPatterns() []*payload.Pattern {
	return slices.Concat(vectorize.FoldSlices(), tensorfold.FoldInsertions())
}

// loopIndependenceOp defines transform.DIALECT.make_loop_independent, for the ops of some names.
func loopIndependenceOp(dialect string, rewrite func(rw *payload.Rewriter, op, loop *payload.Op) (*payload.Op, error),
	names ...string) *payload.OpDef {
	kinds := strings.Join(names, " or ")
	each := func(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
		if !target.Is(names...) {
			return nil, transform.Silenceable(target, "the target must be a %s, not %s", kinds, target.Name())
		}
		loop := target
		for depth := range op.Int("num_loops") {
			loop = loop.Enclosing(scf.ForName)
			if loop == nil {
				return nil, transform.Silenceable(target, "num_loops is %d, but the target is in %d scf.for loops", op.Int("num_loops"),
					depth)
			}
		}
		replacement, err := rewrite(s.Rewriter(), target, loop)
		return bind(replacement), refusedAt(target, "cannot make it independent of the loops", err)
	}
	return &payload.OpDef{
		Name: "transform." + dialect + ".make_loop_independent",
		Doc: "Replaces each " + kinds + " by a slice of one that is large enough for every iteration of the num_loops loops around it. " +
			"Silenceable if a size has no such bound.",
		Operands: targetOperand, Results: oneResult, Format: functionalFormat,
		Attrs: []payload.AttrSlot{{Name: "num_loops", Kind: payload.Int64}},
		Impls: []any{&hoists, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: each}},
	}
}

func tensorPasses() []*payload.Pass {
	resolveDims := func(name string) *payload.Pass {
		return &payload.Pass{
			Name: name, Doc: "Rewrites each tensor.dim or memref.dim of an op's result in terms of that op's operands.",
			Options: []payload.PassOption{
				{Name: "error-on-pattern-iteration-limit", Default: "true", Doc: "fail if the rewrites do not settle"},
			},
			Run: func(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
				err := greedy.Run(rw, op, tensorfold.ResolveDims())
				if errors.Is(err, greedy.ErrNotConverged) && !options.Bool("error-on-pattern-iteration-limit") {
					return nil
				}
				return err
			},
		}
	}
	return []*payload.Pass{
		patternPass("fold-tensor-subset-ops", "Folds slices into vector transfers, and insertions into insertions.", tensorSubsetPatterns),
		resolveDims("resolve-shaped-type-result-dims"),
		resolveDims("resolve-ranked-shaped-type-result-dims"),
	}
}
