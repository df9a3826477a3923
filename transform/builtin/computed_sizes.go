package builtin

import (
	"slices"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/compat"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/structured/tiling"
)

// computedSizes declares results that are parameters, or handles to ops that compute the numbers.
func computedSizes(names ...string) []payload.Slot {
	slots := make([]payload.Slot, len(names))
	for i, name := range names {
		slots[i] = payload.Slot{Name: name, Type: transform.OpHandleOrParam, Hint: name}
		if i > 0 {
			slots[i].SameAs = names[0]
		}
	}
	return slots
}

// computedSizesSyntax spells the one type of all results once.
var computedSizesSyntax = grammar.Syntax{
	Parse: func(p *grammar.Parser, d *grammar.Draft) {
		d.AddOperands("target", p.Ref())
		p.AttrDict(d)
		p.Expect(":")
		loc := p.Loc()
		signature := p.FunctionType()
		if len(signature.Inputs()) != 1 || len(signature.Results()) != 1 {
			p.Failf(loc, "expected (the target's type) -> the one type of all results")
		}
		d.SetTypes("target", signature.Inputs()...)
		d.SetResults(slices.Repeat(signature.Results(), len(d.Def().Results))...)
	},
	Print: func(p *grammar.Printer, op *payload.Op) {
		p.Print(" ", op.Operand(0))
		if op.HasAttr("divisor") && op.Int("divisor") == 1 {
			p.AttrDict(op, "divisor")
		} else {
			p.AttrDict(op)
		}
		p.Print(" : ")
		p.FunctionType(payload.TypesOf(op.Operands()), op.ResultTypes()[:1])
	},
}

var multitileSizesDef = payload.OpDef{
	Name: "transform.structured.multitile_sizes",
	Doc: "Finds two tile sizes near `target_size`, both multiples of `divisor`, that cover a loop with no partial tile, " +
		"and the point where the second takes over. As parameters they need a static extent; " +
		"as handles they are computed in the payload. Fails silenceably if there are no such sizes.",
	Operands: targetOperand,
	Attrs: []payload.AttrSlot{
		{Name: "dimension", Kind: payload.Int64}, {Name: "target_size", Kind: payload.PositiveInt},
		{Name: "divisor", Kind: payload.PositiveInt, Default: payload.IntAttr{Type: payload.I64, Value: 1}},
	},
	Results: computedSizes("low_size", "high_size", "split_point"),
	Impls:   []any{&takesTileable, &transform.Semantics{WritesPayload: true, Each: multitileSizes}, &computedSizesSyntax},
}

// extentFor is the extent of the loop that a step computes sizes for. It builds nothing for parameters.
func extentFor(s transform.State, op, target *payload.Op) (payload.Mixed, error) {
	view, loop, err := withLoop(op, target)
	if err != nil {
		return payload.Mixed{}, err
	}
	if !transform.Param.Allows(op.Result(0).Type()) {
		return view.Extents(s.Rewriter().Builder)[loop], nil
	}
	if structured, ok := linalg.AsStructured(target); ok && structured.KnownRanges()[loop] != payload.Dynamic {
		return payload.Static(structured.KnownRanges()[loop]), nil
	}
	return payload.Mixed{}, transform.Silenceable(target, "loop %d has no static extent, so its sizes cannot be parameters", loop).
		Helpf("make the results op handles, and the payload will compute them")
}

// paramsFor binds a step's result to numbers of the type that it declares.
func paramsFor(op *payload.Op, numbers ...int64) handles.Binding {
	t := payload.I64
	if _, body := op.Result(0).Type().Dialect(); body != "" {
		if declared, err := grammar.ParseType(body); err == nil && declared.IsIntOrIndex() {
			t = declared
		}
	}
	var params handles.Binding
	for _, n := range numbers {
		params.Append(handles.Params(payload.Int(t, n)))
	}
	return params
}

func multitileSizes(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	extent, err := extentFor(s, op, target)
	if err != nil {
		return nil, err
	}
	size := op.Int("target_size")
	divisor := op.Int("divisor")
	if extent.Value == nil {
		low, high, point, err := tiling.StaticMultiSizes(extent.Const, size, divisor)
		if err != nil || transform.Param.Allows(op.Result(0).Type()) {
			return []handles.Binding{paramsFor(op, low), paramsFor(op, high), paramsFor(op, point)}, declined(target, err)
		}
	}
	low, high, point := tiling.MultiSizes(s.Rewriter().Builder, extent, size, divisor)
	return bind(low.Op(), high.Op(), point.Op()), nil
}

var continuousTileSizesDef = payload.OpDef{
	Name: "transform.structured.continuous_tile_sizes",
	Doc: "Covers a loop of one op with tiles of `target_size`, then of falling powers of two, " +
		"and returns the sizes and the length that each covers, for a multiway split. " +
		"As parameters they need a static extent; otherwise it fails silenceably.",
	Operands: targetOperand,
	Attrs:    []payload.AttrSlot{{Name: "dimension", Kind: payload.NaturalInt}, {Name: "target_size", Kind: payload.PositiveInt}},
	Results:  computedSizes("tile_sizes", "chunk_sizes"),
	Impls:    []any{&takesTileable, &transform.Semantics{WritesPayload: true, Apply: continuousTileSizes}, &computedSizesSyntax},
}

func continuousTileSizes(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	targets := s.Ops(op.Operand(0))
	rw := s.Rewriter()
	if len(targets) == 0 && !compat.FollowsMLIR(rw.Context()) {
		return nil, nil
	}
	if len(targets) != 1 {
		return nil, transform.Silenceable(nil, "this step takes exactly one target, and is given %d", len(targets))
	}
	rw.InsertBefore(targets[0])
	extent, err := extentFor(s, op, targets[0])
	if err != nil {
		return nil, err
	}
	sizes, chunks := tiling.ContinuousSizes(rw.Builder, extent, op.Int("target_size"))
	if transform.Param.Allows(op.Result(0).Type()) {
		return []handles.Binding{paramsFor(op, sizes...), paramsFor(op, shaped.ShapeOf(chunks)...)}, nil
	}
	results := make([]handles.Binding, op.NumResults())
	for i, size := range sizes {
		if chunks[i].Value.Op() == nil {
			chunks[i].Value = affine.ApplyValue(rw.Builder, affine.S(0), chunks[i])
		}
		results[0].Append(handles.Ops(rw.Index(size).Op()))
		results[1].Append(handles.Ops(chunks[i].Value.Op()))
	}
	return results, nil
}
