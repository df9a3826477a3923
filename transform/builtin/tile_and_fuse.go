package builtin

import (
	"slices"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/structured/fusion"
	"github.com/tinytile/tinytile/transform/internal/structured/tiling"
	"github.com/tinytile/tinytile/transform/internal/vector/registers"
)

var tileAndFuseDef = payload.OpDef{
	Name: "transform.tinytile.tile_and_fuse",
	Doc: "Tiles each target, with scf.for or under `use_forall` with an scf.forall, " +
		"then fuses every producer and consumer that can safely join the loops. " +
		"Returns the tiled op, the fused producers, the fused consumers, and the loops, outermost first. " +
		"`inputs_only` fuses only the producers of inputs. What initializes an accumulator never enters a reduction loop. " +
		"`cheap_only` fuses only structured ops that would not be computed many times over or outside the loops as well, " +
		"and leaves contractions to be tiled in their own right. `tile_sizes *(%list)` takes all sizes from one parameter. " +
		"Fails silenceably where tile_using_for or tile_using_forall would.",
	Operands: append(slices.Clip(fuseOperands),
		payload.Slot{Name: "packed_tile_sizes", Type: transform.OpHandleOrParam, Arity: payload.Optional}),
	Attrs: []payload.AttrSlot{
		listAttr("static_tile_sizes"), listAttr("static_tile_interchange"), mappingAttr, {Name: "cheap_only", Kind: payload.Unit},
		{Name: "use_forall", Kind: payload.Unit}, {Name: "inputs_only", Kind: payload.Unit},
	},
	Results: []payload.Slot{hinted("tiled_op"), hinted("producers"), hinted("consumers"), hinted("loops")},
	Format: "$target `tile_sizes` custom<PackedOrDynamicIndexList>($packed_tile_sizes, $tile_sizes, $static_tile_sizes) " +
		"(`interchange` custom<DynamicIndexList>($tile_interchange, $static_tile_interchange)^)?" + signatureFormat,
	Impls: []any{
		&tilesAndFuses,
		&packedListSyntax, &transform.Semantics{Consumes: onTarget, WritesPayload: true, DropsLostOps: true, Apply: tileAndFuse},
	},
	Verify: func(op *payload.Op) error {
		if op.HasAttr("mapping") && !op.Flag("use_forall") {
			return op.Errorf("a mapping needs use_forall")
		}
		if err := shaped.VerifyMixedList(op, "static_tile_interchange", "tile_interchange"); err != nil {
			return err
		}
		return shaped.VerifyMixedList(op, "static_tile_sizes", "tile_sizes")
	},
}

func tileAndFuse(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	options, err := fuseOptions(s, op, "packed_tile_sizes")
	if err != nil {
		return nil, err
	}
	if op.Flag("use_forall") {
		options.Form = tiling.Forall
		options.Mapping = op.Attr("mapping")
	}
	targets := s.Ops(op.Operand(0))
	results := make([]handles.Binding, op.NumResults())
	isTarget := make(map[*payload.Op]bool, len(targets))
	for _, target := range targets {
		isTarget[target] = true
	}
	fuser := fusion.Greedy{Options: options, InputsOnly: op.Flag("inputs_only"), NoRepeats: op.Flag("cheap_only")}
	fuser.Allow = func(other *payload.Op) bool {
		structured, ok := linalg.AsStructured(other)
		return !isTarget[other] && (!fuser.NoRepeats || ok && registers.RolesOf(structured).Shared < 0)
	}
	for _, target := range targets {
		done, err := fuser.Run(s.Rewriter(), target)
		if err != nil {
			return nil, declined(target, err)
		}
		for i, ops := range [][]*payload.Op{{done.Op}, done.Producers, done.Consumers, done.LoopOps()} {
			results[i].Append(handles.Ops(ops...))
		}
	}
	return results, nil
}

const tilingSpecAttr = "transform_tiling_spec"

var applyTilingSpecDef = payload.OpDef{
	Name: "transform.tinytile.apply_tiling_spec",
	Doc: "For each function in the target that has the attribute `transform_tiling_spec`, " +
		"runs the named sequence of that name on it, and removes the attribute. The sequence takes one readonly handle. " +
		"Its failures are passed on; a missing or unsuitable sequence is a definite failure.",
	Operands: targetOperand,
	Format:   targetFormat,
	Impls:    []any{&transform.Semantics{WritesPayload: true, Each: applyTilingSpec}},
}

func applyTilingSpec(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	for _, function := range target.Find("func.func") {
		if !function.HasAttr(tilingSpecAttr) {
			continue
		}
		name := function.Text(tilingSpecAttr)
		sequence := s.Sequence(name)
		switch {
		case sequence == nil || sequence.Body() == nil:
			return nil, transform.Definite(function, "%s is %v, but no named sequence of that name is defined", tilingSpecAttr,
				function.Attr(tilingSpecAttr)).
				Helpf("define it in the same module, or in a library given with -L")
		case sequence.Body().NumArgs() != 1 || !transform.OpHandle.Allows(sequence.Body().Arg(0).Type()):
			return nil, transform.Definite(function, "the tiling spec @%s must take exactly one op handle, for the function", name)
		}
		s.Rewriter().SetAttr(function, tilingSpecAttr, nil)
		if _, err := s.Run(sequence.Body(), handles.Ops(function)); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

var tileAndFusePass = payload.Pass{
	Name: "tinytile-tile-and-fuse",
	Doc: "Tiles each op by one level of its `lowering_config = {parallel = [...], reduction = [...], mapping = [...]}`, " +
		"and fuses into the loops. The parallel level makes an scf.forall and fuses producers and consumers; " +
		"the reduction level makes scf.for loops and fuses the producers of inputs. " +
		"An op with sizes of its own for the level is not fused, and a level leaves the config once it is applied.",
	Options: []payload.PassOption{{
		Name: "level", Kind: payload.TextOption, Default: fusion.ParallelLevel,
		Choices: []string{fusion.ParallelLevel, fusion.ReductionLevel}, Doc: "The sizes to tile by.",
	}},
	Run: func(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
		return fusion.ByConfig(rw, op, options["level"], legality.Refuse(rw.Context()))
	},
}
