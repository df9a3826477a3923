package builtin

import (
	"slices"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/structured/tiling"
)

var tilingOps = []*payload.OpDef{
	&tileUsingForDef, &tileUsingForallDef, &scalarizeDef, &tileReductionUsingForDef, &tileReductionUsingForallDef,
	&splitDef, &multitileSizesDef, &continuousTileSizesDef, &fuseDef, &fuseIntoContainingOpDef,
	&fuseConsumerDef, &tileAndFuseDef, &applyTilingSpecDef,
}

const signatureFormat = " attr-dict `:` functional-type(operands, results)"

var (
	tiledTarget = payload.Slot{Name: "target", Type: transform.OpHandle}
	loopHandles = payload.Slot{Name: "loops", Type: transform.OpHandle, Arity: payload.Variadic, Hint: "loops"}
	mappingAttr = payload.AttrSlot{Name: "mapping", Kind: &scf.Mapping, Optional: true}
)

// hinted declares an op handle among several results, which prints under its name.
func hinted(name string) payload.Slot {
	return payload.Slot{Name: name, Type: transform.OpHandle, Hint: name}
}

const tileUsingForList = "custom<DynamicIndexList>($dynamic_sizes, $static_sizes, $scalable_sizes) (`interchange` `=` $interchange^)?"

var tileUsingForDef = payload.OpDef{
	Name: "transform.structured.tile_using_for",
	Doc: "Tiles each target with one scf.for per size that is not 0, and returns the tiled ops and the loops, outermost first. " +
		"A size may be a parameter or a handle, with one entry per target. `interchange` orders the loops. " +
		"Fails silenceably if a target cannot be tiled, or the sizes do not fit it.",
	Operands: []payload.Slot{tiledTarget, sizesSlot("dynamic_sizes")},
	Attrs: []payload.AttrSlot{
		listAttr("static_sizes"), listAttr("interchange"),
		{Name: "scalable_sizes", Kind: payload.DenseBools, Optional: true, Default: payload.DenseArrayAttr{Elem: payload.I1}},
	},
	Results: []payload.Slot{hinted("tiled_linalg_op"), loopHandles},
	Format:  "$target `tile_sizes` " + tileUsingForList + signatureFormat,
	Impls: []any{
		&tiles,
		&transform.Semantics{Consumes: onTarget, WritesPayload: true, Apply: tileUsingFor},
		&grammar.Syntax{Older: []grammar.Spelling{{Format: "$target " + tileUsingForList + signatureFormat}}},
	},
	Verify: func(op *payload.Op) error {
		sizes := len(op.Ints("static_sizes"))
		marks := len(op.Ints("scalable_sizes"))
		if sizes != marks {
			return op.Errorf("it has %d tile sizes, but %d marks for scalable ones", sizes, marks)
		}
		return verifyLoopHandles(op, "static_sizes", "dynamic_sizes", false)
	},
}

// verifyLoopHandles checks that an op returns a handle for each loop that it makes, after one other.
func verifyLoopHandles(op *payload.Op, attr, group string, oneLoop bool) error {
	loops := len(slices.DeleteFunc(op.Ints(attr), func(size int64) bool { return size == 0 }))
	if oneLoop {
		loops = 1
	}
	if op.NumResults() != 1+loops {
		return op.Errorf("it makes %d loops, so it needs %d results, but has %d", loops, 1+loops, op.NumResults()).
			Helpf("declare one handle for the tiled op, then one for each loop")
	}
	return shaped.VerifyMixedList(op, attr, group)
}

// bindNest adds a tiled op and its loops to the results of a step.
func bindNest(results []handles.Binding, nest tiling.Nest) {
	for i, op := range append([]*payload.Op{nest.Op}, nest.LoopOps()...) {
		results[i].Append(handles.Ops(op))
	}
}

func tileUsingFor(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	targets := s.Ops(op.Operand(0))
	rw := s.Rewriter()
	lists, err := sizeLists(s, op, "static_sizes", "dynamic_sizes", len(targets))
	if err != nil {
		return nil, err
	}
	results := make([]handles.Binding, op.NumResults())
	for i, target := range targets {
		var nest tiling.Nest
		err := rw.Try(func() (err error) {
			if view, err := tiling.Of(target); err == nil && len(lists[i]) > len(view.Kinds) {
				return tiling.TooManySizes("tile size", len(lists[i]), target, len(view.Kinds))
			}
			rw.InsertBefore(target)
			for loop, scalable := range op.Ints("scalable_sizes") {
				if scalable != 0 {
					lists[i][loop] = rw.Value("arith.muli", rw.IndexValue(lists[i][loop]), rw.Value("vector.vscale")).Mixed()
				}
			}
			nest,
				err = tiling.Tile(rw, target,
				tiling.Options{Sizes: lists[i], Interchange: op.Ints("interchange"), Judge: legality.JudgedBy(s)})
			return err
		})
		if err != nil {
			return nil, declined(target, err)
		}
		bindNest(results, nest)
	}
	return results, nil
}

var tileUsingForallDef = payload.OpDef{
	Name: "transform.structured.tile_using_forall",
	Doc: "Tiles each target with an scf.forall, given either `tile_sizes` or `num_threads`, and returns the tiled ops and the loops. " +
		"`mapping` ties the loops to processors. Fails silenceably if a target cannot be tiled, the sizes do not fit it, " +
		"or the tiles would race, as those of a reduction loop do.",
	Operands: []payload.Slot{
		tiledTarget, sizesSlot("num_threads"), sizesSlot("tile_sizes"),
		{Name: "packed_num_threads", Type: transform.OpHandleOrParam, Arity: payload.Optional},
		{Name: "packed_tile_sizes", Type: transform.OpHandleOrParam, Arity: payload.Optional},
	},
	Attrs:   []payload.AttrSlot{listAttr("static_num_threads"), listAttr("static_tile_sizes"), mappingAttr},
	Results: []payload.Slot{hinted("tiled_op"), hinted("forall_op")},
	Format: "$target oilist(`num_threads` custom<PackedOrDynamicIndexList>($packed_num_threads, $num_threads, $static_num_threads)" +
		" | `tile_sizes` custom<PackedOrDynamicIndexList>($packed_tile_sizes, $tile_sizes, $static_tile_sizes))" +
		" (`(` `mapping` `=` $mapping^ `)`)?" + signatureFormat,
	Impls: []any{
		&tilesWithForall,
		&transform.Semantics{Consumes: onTarget, WritesPayload: true, Apply: tileUsingForall},
		&grammar.Syntax{Directives: []grammar.Directive{packedOrDynamicIndexList}},
	},
	Verify: verifyTileUsingForall,
}

func verifyTileUsingForall(op *payload.Op) error {
	given := false
	for _, list := range [...]string{"num_threads", "tile_sizes"} {
		if err := shaped.VerifyMixedList(op, "static_"+list, list); err != nil {
			return err
		}
		listed := len(op.Ints("static_"+list)) > 0
		packed := op.Named("packed_"+list) != nil
		given = given || listed || packed
		if listed && packed {
			return op.Errorf("'%s' is given both as a list and as one packed handle", list)
		}
	}
	if !given {
		return op.Errorf("it needs either num_threads or tile_sizes")
	}
	return nil
}

func tileUsingForall(s transform.State, op *payload.Op) (results []handles.Binding, err error) {
	options := tiling.Options{Form: tiling.Forall, Mapping: op.Attr("mapping"), Judge: legality.JudgedBy(s)}
	if options.Threads, err = sizeList(s, op, "static_num_threads", "num_threads", "packed_num_threads"); err != nil {
		return nil, err
	}
	if options.Sizes, err = sizeList(s, op, "static_tile_sizes", "tile_sizes", "packed_tile_sizes"); err != nil {
		return nil, err
	}
	if len(options.Threads) > 0 && len(options.Sizes) > 0 {
		s.Warn(nil, "tile_sizes has no effect beside num_threads")
	}
	results = make([]handles.Binding, op.NumResults())
	for _, target := range s.Ops(op.Operand(0)) {
		nest, err := tiling.Tile(s.Rewriter(), target, options)
		if err != nil {
			return nil, declined(target, err)
		}
		bindNest(results, nest)
	}
	return results, nil
}

var scalarizeDef = payload.OpDef{
	Name: "transform.structured.scalarize",
	Doc: "Tiles by 1 each loop of a structured op whose extent is dynamic, and returns the tiled op, which has static shapes. " +
		"Fails silenceably on other ops.",
	Operands: targetOperand,
	Results:  oneResult,
	Format:   "$target attr-dict `:` custom<SemiFunctionType>(type($target), type($result))",
	Impls:    []any{&rewritesStructured, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: scalarize}, &semiFunctionSyntax},
}

func scalarize(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	structured, ok := linalg.AsStructured(target)
	if !ok {
		return nil, transform.Silenceable(target, "%s is not a structured op", target.Name())
	}
	sizes := shaped.Repeated(0, structured.NumLoops())
	for loop, extent := range structured.StaticRanges() {
		if extent == payload.Dynamic {
			sizes[loop] = payload.Static(1)
		}
	}
	nest, err := tiling.Tile(s.Rewriter(), target, tiling.Options{Sizes: sizes, Judge: legality.JudgedBy(s)})
	return bind(nest.Op), declined(target, err)
}

// parseTargetSignature reads the end of an op whose only operand is its target.
func parseTargetSignature(p *grammar.Parser, d *grammar.Draft) {
	p.AttrDict(d)
	p.Expect(":")
	signature := p.FunctionType()
	d.SetTypes("target", signature.Inputs()...)
	d.SetResults(signature.Results()...)
}
