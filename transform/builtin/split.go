package builtin

import (
	"slices"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/compat"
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
	Doc: "Splits each target in two along the loop `dimension`, after a number of iterations, and returns all first parts, " +
		"then all second parts. With `multiway`, it splits one target into chunks of the given sizes. " +
		"Fails silenceably if a target cannot be tiled or lacks the loop.",
	Operands: splitOperands,
	Attrs:    splitAttrs,
	Results:  []payload.Slot{{Name: "split_list", Type: transform.OpHandle}},
	Impls: []any{
		&splits,
		&transform.Semantics{Consumes: onTarget, WritesPayload: true, Apply: split},
		&grammar.Syntax{Parse: parseSplit, Print: printSplit, Older: []grammar.Spelling{{Def: &splitInTwoDef, Upgrade: upgradeSplit}}},
	},
	Verify: func(op *payload.Op) error {
		if (op.Int("static_chunk_sizes") == payload.Dynamic) != hasDynamicPoints(op) {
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

func hasDynamicPoints(op *payload.Op) bool { return op.Named("dynamic_chunk_sizes") != nil }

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
	if hasDynamicPoints(op) {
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
	if len(targets) == 0 {
		return nil, nil
	}
	points := shaped.Repeated(op.Int("static_chunk_sizes"), len(targets))
	if hasDynamicPoints(op) {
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
		return nil, transform.Silenceable(whole,
			"only %d of the %d targets reach beyond the split point, so their parts cannot be paired up", len(seconds), len(targets))
	}
	return []handles.Binding{handles.Ops(append(firsts, seconds...)...)}, nil
}

func splitIntoChunks(s transform.State, op *payload.Op, targets []*payload.Op, sizes []payload.Mixed) ([]handles.Binding, error) {
	if len(targets) == 0 && !compat.FollowsMLIR(s.Rewriter().Context()) {
		return nil, nil
	}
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
