package builtin

import (
	"slices"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/structured/tiling"
)

const splitName = "transform.structured.split"

var (
	splitOperands = []payload.Slot{tiledTarget, {Name: "dynamic_chunk_sizes", Type: transform.OpHandleOrParam, Arity: payload.Optional}}
	splitAttrs    = []payload.AttrSlot{
		{Name: "dimension", Kind: payload.Int64}, {Name: "static_chunk_sizes", Kind: payload.Int64}, {Name: "multiway", Kind: payload.Unit},
	}
)

var splitDef = payload.OpDef{
	Name: splitName,
	Doc: "Splits each target in two along the loop `dimension`, after a number of iterations, and returns all first parts, then all second parts. " +
		"With `multiway`, it splits one target into chunks of the given sizes. Fails silenceably if a target cannot be tiled or lacks the loop.",
	Operands: splitOperands,
	Attrs:    splitAttrs,
	Results:  []payload.Slot{{Name: "split_list", Type: transform.OpHandle}},
	Impls: []any{
		&transform.Semantics{Consumes: onTarget, WritesPayload: true, Apply: split},
		&grammar.Syntax{Parse: parseSplit, Print: printSplit, Older: []grammar.Spelling{{Def: &splitInTwoDef, Upgrade: upgradeSplit}}},
	},
	Verify: func(op *payload.Op) error {
		if (op.Int("static_chunk_sizes") == payload.Dynamic) != (op.NumOperands() == 2) {
			return op.Errorf("it needs the split point either as a number or as an operand")
		}
		return nil
	},
}

// splitInTwoDef is the op of MLIR 18 and 19, which had a result for each part.
var splitInTwoDef = payload.OpDef{
	Name: splitName, Operands: splitOperands, Attrs: splitAttrs,
	Results: []payload.Slot{{Name: "first", Type: transform.OpHandle}, {Name: "second", Type: transform.OpHandle}},
	Impls:   []any{&grammar.Syntax{Parse: parseSplit}},
}

func upgradeSplit(rw *payload.Rewriter, op *payload.Op) error {
	spec := op.Spec()
	spec.Results = spec.Results[:1]
	parts := rw.Create(splitName, spec)
	rw.ReplaceOp(op, rw.Create("transform.split_handle", payload.Spec{Args: parts.Results(), Results: op.ResultTypes()}))
	return nil
}

func parseSplit(p *grammar.Parser, d *grammar.Draft) {
	d.AddOperands("target", p.Ref())
	p.Expect("after")
	point := payload.Dynamic
	if p.At("%") {
		d.AddOperands("dynamic_chunk_sizes", p.Ref())
	} else {
		point = p.Int()
	}
	p.AttrDict(d)
	d.SetAttr("static_chunk_sizes", payload.Int(payload.I64, point))
	p.Expect(":")
	d.SetTypes("target", p.Type())
	d.SetResults(slices.Repeat(d.Types("target"), len(d.Def().Results))...)
	if point == payload.Dynamic {
		p.Expect(",")
		d.SetTypes("dynamic_chunk_sizes", p.Type())
	}
}

func printSplit(p *grammar.Printer, op *payload.Op) {
	var point any = op.Int("static_chunk_sizes")
	if op.NumOperands() == 2 {
		point = op.Operand(1)
	}
	p.Print(" ", op.Operand(0), " after ", point, " ")
	p.AttrDict(op, "static_chunk_sizes")
	p.Print(" : ", payload.TypesOf(op.Operands()))
}

// withLoop returns the tileable view of a target that has the loop which a step's `dimension` names.
func withLoop(op, target *payload.Op) (tiling.Op, int, error) {
	view, err := tiling.Of(target)
	if err == nil {
		err = view.CheckLoop(op.Int("dimension"))
	}
	return view, int(op.Int("dimension")), declined(target, err)
}

func splitOnce(s transform.State, op, target *payload.Op, point payload.Mixed) (first, second *payload.Op, err error) {
	view, loop, err := withLoop(op, target)
	if err != nil {
		return nil, nil, err
	}
	first, second, err = tiling.Split(s.Rewriter(), view, loop, point, legality.JudgedBy(s))
	return first, second, declined(target, err)
}

func split(s transform.State, op *payload.Op) (_ []handles.Binding, err error) {
	targets := s.Ops(op.Operand(0))
	points := shaped.Repeated(op.Int("static_chunk_sizes"), len(targets))
	if op.NumOperands() == 2 {
		if points, err = indicesOf(s, op.Operand(1)); err != nil {
			return nil, err
		}
	}
	if op.Flag("multiway") {
		return splitIntoChunks(s, op, targets, points)
	}
	if len(points) != len(targets) {
		return nil, transform.Definite(nil, "there are %d split points for %d targets", len(points), len(targets))
	}
	var firsts, seconds []*payload.Op
	var whole *payload.Op
	for i, target := range targets {
		first, second, err := splitOnce(s, op, target, points[i])
		if err != nil {
			return nil, err
		}
		firsts = append(firsts, first)
		if second != nil {
			seconds = append(seconds, second)
		} else {
			whole = first
		}
	}
	if whole != nil && len(seconds) > 0 {
		return nil, transform.Silenceable(whole, "only %d of the %d targets reach beyond the split point, so their parts cannot be paired up", len(seconds), len(targets))
	}
	return []handles.Binding{handles.Ops(append(firsts, seconds...)...)}, nil
}

func splitIntoChunks(s transform.State, op *payload.Op, targets []*payload.Op, sizes []payload.Mixed) ([]handles.Binding, error) {
	if len(targets) != 1 {
		return nil, transform.Silenceable(nil, "a multiway split takes exactly one target, and is given %d", len(targets))
	}
	rest := targets[0]
	if _, err := tiling.CheckSizes("chunk size", sizes, rest, len(sizes)); err != nil {
		return nil, declined(rest, err)
	}
	var chunks []*payload.Op
	for i := 0; i < len(sizes) && rest != nil; i++ {
		chunk, tail, err := splitOnce(s, op, rest, sizes[i])
		if err != nil {
			return nil, err
		}
		chunks = append(chunks, chunk)
		rest = tail
	}
	return []handles.Binding{handles.Ops(append(chunks, rest)...)}, nil
}

// computedSizes declares results that are parameters, or handles to ops that compute the numbers.
func computedSizes(names ...string) []payload.Slot {
	slots := make([]payload.Slot, len(names))
	for i, name := range names {
		slots[i] = (payload.Slot{Name: name, Type: transform.OpHandleOrParam, Hint: name})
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
		if op.Int("divisor") == 1 {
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
	Doc: "Finds two tile sizes near `target_size`, both multiples of `divisor`, that cover a loop with no partial tile, and the point where the second takes over. " +
		"As parameters they need a static extent; as handles they are computed in the payload. Fails silenceably if there are no such sizes.",
	Operands: targetOperand,
	Attrs: []payload.AttrSlot{
		{Name: "dimension", Kind: payload.Int64}, {Name: "target_size", Kind: payload.PositiveInt},
		{Name: "divisor", Kind: payload.PositiveInt, Default: payload.IntAttr{Type: payload.I64, Value: 1}},
	},
	Results: computedSizes("low_size", "high_size", "split_point"),
	Impls:   []any{&transform.Semantics{WritesPayload: true, Each: multitileSizes}, &computedSizesSyntax},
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
	Doc: "Covers a loop of one op with tiles of `target_size`, then of falling powers of two, and returns the sizes and the length that each covers, " +
		"for a multiway split. As parameters they need a static extent; otherwise it fails silenceably.",
	Operands: targetOperand,
	Attrs:    []payload.AttrSlot{{Name: "dimension", Kind: payload.NaturalInt}, {Name: "target_size", Kind: payload.PositiveInt}},
	Results:  computedSizes("tile_sizes", "chunk_sizes"),
	Impls:    []any{&transform.Semantics{WritesPayload: true, Apply: continuousTileSizes}, &computedSizesSyntax},
}

func continuousTileSizes(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	targets := s.Ops(op.Operand(0))
	rw := s.Rewriter()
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
	results := make([]handles.Binding, 2)
	for i, size := range sizes {
		if chunks[i].Value.Op() == nil {
			chunks[i].Value = affine.ApplyValue(rw.Builder, affine.S(0), chunks[i])
		}
		results[0].Append(handles.Ops(rw.Index(size).Op()))
		results[1].Append(handles.Ops(chunks[i].Value.Op()))
	}
	return results, nil
}
