package builtin

import (
	"slices"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/structured/tiling"
)

const reductionPrefix = "$target (`reduction_dims` `=` $reduction_dims^)? `by` "

var reductionDims = payload.AttrSlot{Name: "reduction_dims", Kind: payload.IntList, Default: payload.EmptyArray}

func partialReductionResults(loop string) []payload.Slot {
	fills := hinted("fill_op")
	fills.Arity = payload.Variadic
	return []payload.Slot{fills, hinted("split_op"), hinted("combining_op"), hinted(loop)}
}

var tileReductionUsingForDef = payload.OpDef{
	Name: "transform.structured.tile_reduction_using_for",
	Doc: "Tiles reduction loops with scf.for so that each position in a tile accumulates on its own, " +
		"then merges those partial results. Returns the fill of each partial result, the tiled op, " +
		"the merging ops and the outermost loop. Fails silenceably unless the target is on tensors, only reduction loops have sizes, " +
		"and one commutative op accumulates each result.",
	Operands: targetOperand,
	Attrs:    []payload.AttrSlot{reductionDims, {Name: "tile_sizes", Kind: payload.IntList, Default: payload.EmptyArray}},
	Results:  partialReductionResults("for_op"),
	Format:   reductionPrefix + "`tile_sizes` `=` $tile_sizes" + signatureFormat,
	Impls:    []any{&tilesReduction, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: tileReduction}},
}

var tileReductionUsingForallDef = payload.OpDef{
	Name: "transform.structured.tile_reduction_using_forall",
	Doc: "Shares reduction loops among the threads of an scf.forall, each with a partial result of its own, then merges those (split-K). " +
		"It returns and fails as tile_reduction_using_for does.",
	Operands: targetOperand,
	Attrs: []payload.AttrSlot{
		reductionDims, {Name: "num_threads", Kind: payload.DenseI64s, Default: payload.DenseArrayAttr{Elem: payload.I64}},
		{Name: "tile_sizes", Kind: payload.DenseI64s, Default: payload.DenseArrayAttr{Elem: payload.I64}}, mappingAttr,
	},
	Results: partialReductionResults("forall_op"),
	Format: reductionPrefix + "(`num_threads` `=` $num_threads^)? (`tile_sizes` `=` $tile_sizes^)? (`mapping` `=` $mapping^)?" +
		signatureFormat,
	Impls: []any{
		&tilesReductionWithForall,
		&transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: tileReduction},
		&grammar.Syntax{Older: []grammar.Spelling{{Parse: parseReductionWithCommas}}},
	},
}

// parseReductionWithCommas reads the form of MLIR 18 to 20, with commas between the clauses.
func parseReductionWithCommas(p *grammar.Parser, d *grammar.Draft) {
	d.AddOperands("target", p.Ref())
	p.Expect("by")
	for _, name := range [...]string{"num_threads", "tile_sizes", "mapping"} {
		p.Accept(",")
		if p.Accept(name) {
			p.Expect("=")
			d.SetAttr(name, p.AttrOf(d.Def().AttrSlot(name).Kind))
		}
	}
	parseTargetSignature(p, d)
}

func tileReduction(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	options := tiling.Options{Sizes: shaped.Statics(op.Ints("tile_sizes"))}
	if op.Def().AttrSlot("num_threads") != nil {
		options.Form = tiling.StridedForall
		options.Threads = shaped.Statics(op.Ints("num_threads"))
		options.Mapping = op.Attr("mapping")
	}
	// The handles are the fills, the tiled op, the merges and the loop; or there is one for each fill and each merge.
	grouped := len(op.Def().Results)
	flat := 2*target.NumResults() + 2
	if op.NumResults() != grouped && op.NumResults() != flat {
		return nil, transform.Silenceable(target,
			"the step declares %d results, and needs %d; or %d, to have a handle for each fill and merge",
			op.NumResults(), grouped, flat)
	}
	done, err := tiling.TileReduction(s.Rewriter(), target, op.Ints("reduction_dims"), options)
	switch {
	case err != nil:
		return nil, declined(target, err)
	case op.NumResults() == grouped:
		return []handles.Binding{handles.Ops(done.Fills...), handles.Ops(done.Op), handles.Ops(done.Merges...),
			handles.Ops(done.Loops[0].Op)}, nil
	}
	return bind(slices.Concat(done.Fills, []*payload.Op{done.Op}, done.Merges, done.LoopOps()[:1])...), nil
}
