package builtin

import (
	"slices"
	"sync"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/canon"
	"github.com/tinytile/tinytile/transform/internal/canon/tensorfold"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/structured/fusion"
	"github.com/tinytile/tinytile/transform/internal/structured/tiling"
)

const fuseLists = "oilist(`tile_sizes` custom<DynamicIndexList>($tile_sizes, $static_tile_sizes)" +
	" | `interchange` custom<DynamicIndexList>($tile_interchange, $static_tile_interchange))"

var fuseOperands = []payload.Slot{tiledTarget, sizesSlot("tile_sizes"), sizesSlot("tile_interchange")}

var fuseDef = payload.OpDef{
	Name: "transform.structured.fuse",
	Doc: "Tiles each target, then fuses into the loops the producers of its operands, and theirs in turn. " +
		"Returns the tiled op and the loops. `apply_cleanup` carries slices through reshapes, casts and other slices on the way. " +
		"What initializes an accumulator stays outside a reduction loop. " +
		"Fails silenceably where tile_using_for or tile_using_forall would.",
	Operands: fuseOperands,
	Attrs: []payload.AttrSlot{
		listAttr("static_tile_sizes"), listAttr("static_tile_interchange"),
		{Name: "apply_cleanup", Kind: payload.Unit}, {Name: "use_forall", Kind: payload.Unit},
	},
	Results: []payload.Slot{hinted("transformed"), loopHandles},
	Format:  "$target " + fuseLists + signatureFormat,
	Impls: []any{
		&tiles,
		&transform.Semantics{Consumes: onTarget, WritesPayload: true, Apply: fuse},
		&grammar.Syntax{Finish: renameFuseAttrs, Older: []grammar.Spelling{{Parse: parseFuseWithoutKeyword}}},
	},
	Verify: func(op *payload.Op) error {
		if order := op.Ints("static_tile_interchange"); !slices.Contains(order, payload.Dynamic) {
			if err := tiling.CheckPermutation("the interchange", order); err != nil {
				return op.Errorf("%v", err)
			}
		}
		if err := shaped.VerifyMixedList(op, "static_tile_interchange", "tile_interchange"); err != nil {
			return err
		}
		return verifyLoopHandles(op, "static_tile_sizes", "tile_sizes", op.Flag("use_forall"))
	},
}

// parseFuseWithoutKeyword reads the form of MLIR 18 to 21.
func parseFuseWithoutKeyword(p *grammar.Parser, d *grammar.Draft) {
	d.AddOperands("target", p.Ref())
	if p.At("[") {
		d.SetAttr("static_tile_sizes", payload.I64s(p.Ints()))
	}
	if p.Accept("interchange") {
		d.SetAttr("static_tile_interchange", payload.I64s(p.Ints()))
	}
	for _, flag := range [...]string{"apply_cleanup", "use_forall"} {
		if p.Accept(flag) {
			p.Expect("=")
			d.SetAttr(flag, p.Attr())
		}
	}
	parseTargetSignature(p, d)
}

// renameFuseAttrs turns the attributes of MLIR 18 to 21 into today's.
func renameFuseAttrs(_ *grammar.Parser, d *grammar.Draft) {
	for _, name := range [...]string{"tile_sizes", "tile_interchange"} {
		if list := payload.IntsOf(d.Attr(name)); list != nil {
			d.SetAttr("static_"+name, payload.I64s(list))
			d.SetAttr(name, nil)
		}
	}
	for _, flag := range [...]string{"apply_cleanup", "use_forall"} {
		switch d.Attr(flag) {
		case payload.Bool(true):
			d.SetAttr(flag, payload.UnitAttr{})
		case payload.Bool(false):
			d.SetAttr(flag, nil)
		}
	}
}

var sliceCleanup = sync.OnceValue(func() *greedy.Set {
	return greedy.NewSet(canon.For("tensor.extract_slice"), tensorfold.MergeSlices(), tensorfold.BubbleUpSlices())
})

func fuseOptions(s transform.State, op *payload.Op, packed string) (options tiling.Options, err error) {
	options.Judge = legality.JudgedBy(s)
	if options.Sizes, err = sizeList(s, op, "static_tile_sizes", "tile_sizes", packed); err != nil {
		return options, err
	}
	options.Interchange, err = constantList(s, op, "static_tile_interchange", "tile_interchange", "")
	return options, err
}

func fuse(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	options, err := fuseOptions(s, op, "")
	if err != nil {
		return nil, err
	}
	if op.Flag("use_forall") {
		options.Form = tiling.StridedForall
	}
	results := make([]handles.Binding, op.NumResults())
	for _, target := range s.Ops(op.Operand(0)) {
		if target.IsErased() {
			return nil, transform.Silenceable(target, "this target was already fused into the loops of an earlier one")
		}
		nest, err := tiling.Tile(s.Rewriter(), target, options)
		if err != nil {
			return nil, declined(target, err)
		}
		bindNest(results, nest)
		if len(nest.Loops) == 0 {
			continue
		}
		producers := fusion.Producers{Nest: nest.Loops}
		if op.Flag("apply_cleanup") {
			producers.Cleanup = sliceCleanup()
		}
		if _, err := producers.Fuse(s.Rewriter(), nest.Slices()); err != nil {
			return nil, err
		}
	}
	return results, nil
}

var fuseIntoContainingOpDef = payload.OpDef{
	Name: "transform.structured.fuse_into_containing_op",
	Doc: "Computes producers inside one containing op, usually a loop: " +
		"just the needed tile for each slice of a producer there, and a whole copy for any other use. " +
		"Returns the new ops and the containing op. Fails silenceably if the containing op does not use a producer, " +
		"or if a producer that initializes its result would run more or less than once per element.",
	Operands: []payload.Slot{{Name: "producer_op", Type: transform.OpHandle}, {Name: "containing_op", Type: transform.OpHandle}},
	Results:  []payload.Slot{hinted("fused_op"), hinted("new_containing_op")},
	Format:   "$producer_op `into` $containing_op" + signatureFormat,
	Impls: []any{
		&fuses,
		&transform.Semantics{Consumes: []string{"producer_op"}, WritesPayload: true, AllowsRepeats: true, Apply: fuseIntoContainingOp},
	},
}

func fuseIntoContainingOp(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	loop, err := soleOp(s, op.Operand(1))
	if err != nil {
		return nil, err
	}
	container := fusion.Container{Op: loop, Judge: legality.JudgedBy(s)}
	fused, err := container.Fuse(s.Rewriter(), s.Binding(op.Operand(0)).Distinct().Ops())
	if err != nil {
		return nil, declined(container.Op, err)
	}
	return []handles.Binding{handles.Ops(fused...), handles.Ops(container.Op)}, nil
}

var fuseConsumerDef = payload.OpDef{
	Name: "transform.tinytile.fuse_consumer",
	Doc: "Moves consumers into the scf.forall or scf.for nest whose result they use, so that each runs on a tile as soon as it is made. " +
		"Returns the tiled consumers and the loop, which other handles follow too. " +
		"Fails silenceably if a consumer needs more than one finished tile at a time.",
	Operands: []payload.Slot{{Name: "consumer", Type: transform.OpHandle}, {Name: "loop", Type: transform.OpHandle}},
	Results:  []payload.Slot{hinted("fused_op"), hinted("new_loop")},
	Format:   "$consumer `into` $loop" + signatureFormat,
	Impls:    []any{&fuses, &transform.Semantics{Consumes: []string{"consumer"}, WritesPayload: true, Apply: fuseConsumer}},
}

func fuseConsumer(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	loop, err := soleOp(s, op.Operand(1))
	if err != nil {
		return nil, err
	}
	var fused []*payload.Op
	usesLoop := func(consumer *payload.Op) bool {
		return slices.ContainsFunc(consumer.Operands(), func(v *payload.Value) bool { return v.Op() == loop })
	}
	// Fusing one consumer can make another a user of the loop. If none is, the first is tried, for its refusal.
	for pending := slices.Clone(s.Ops(op.Operand(0))); len(pending) > 0; {
		next := max(slices.IndexFunc(pending, usesLoop), 0)
		nest, err := fusion.Consumer(s.Rewriter(), loop, pending[next])
		if err != nil {
			return nil, declined(pending[next], err)
		}
		loop = nest.Loops[0].Op
		fused = append(fused, nest.Op)
		pending = slices.Delete(pending, next, next+1)
	}
	return []handles.Binding{handles.Ops(fused...), handles.Ops(loop)}, nil
}
