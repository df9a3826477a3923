// Package layer cuts a model into its distinct layers, so that each can be tuned alone.
//
// A layer is a structured op that reduces, with what a schedule would fuse with it: the cheap ops that only prepare its
// operands, and the chain of elementwise ops that only it feeds. It becomes a function of whatever else those ops use.
// Constants stay constants, since a schedule may pack them ahead of time. Two layers are the same if their functions
// are, apart from the values of large constants.
package layer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/analysis/cost"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/payload"
)

// Layer is all the places where a function computes one thing.
type Layer struct {
	// Module holds only Function, which computes the first of them, and keeps its locations.
	Module, Function *payload.Op
	// Roots has the reduction of each place, and Lines the lines of all their ops.
	Roots []*payload.Op
	Lines []int
	// Work counts the elements that they compute together.
	Work float64
}

// All lists the distinct layers of a function, those with most work first.
func All(ir *payload.Context, function *payload.Op) []*Layer {
	var layers []*Layer
	byShape := map[string]*Layer{}
	for root := range function.Body().Ops() {
		s, ok := linalg.AsStructured(root)
		if !ok || s.IsAllParallel() || !s.OnTensors() || s.HasDynamicShape() {
			continue
		}
		ops := around(root)
		inputs := inputsOf(ops)
		if slices.ContainsFunc(inputs, func(v *payload.Value) bool { return !canBeRandom(v.Type()) }) {
			continue
		}
		shape := shapeOf(ops)
		if byShape[shape] == nil {
			byShape[shape] = extract(ir, ops, inputs)
			layers = append(layers, byShape[shape])
		}
		l := byShape[shape]
		l.Roots = append(l.Roots, root)
		l.Work += cost.Elements(root).Amount
		for _, op := range ops {
			if len(op.Regions()) > 0 {
				l.Lines = append(l.Lines, op.Loc().Line())
			}
		}
	}
	slices.SortStableFunc(layers, func(a, b *Layer) int { return cmp.Compare(b.Work, a.Work) })
	return layers
}

func canBeRandom(t *payload.Type) bool {
	return array.Supports(t.Elem()) && (!t.IsShaped() || t.IsStatic())
}

func isReshape(op *payload.Op) bool { return op.Is(tensor.ExpandShapeName, tensor.CollapseShapeName) }

// isCheap reports whether an op may join a layer that uses its result. Arithmetic joins the layer before, unless it is on
// integers, as a dequantization is.
func isCheap(op *payload.Op) bool {
	if s, ok := linalg.AsStructured(op); ok {
		unpacks := s.NumInputs() > 0 && s.Operand(0).Type().Elem().IsInt() && !s.Operand(0).Type().Elem().IsIndex() && !hasLookUp(op)
		return s.IsAllParallel() && (s.Forwards() || unpacks)
	}
	return op.Has(payload.ConstantLike) || isReshape(op) || op.Is("tensor.empty", tensor.PadName)
}

// hasLookUp reports whether an op indexes a tensor by values, which random ones might take out of bounds.
func hasLookUp(op *payload.Op) bool { return len(op.Find("tensor.extract")) > 0 }

func usedBy(op *payload.Op) []*payload.Value { return append(op.Operands(), scf.Captured(op)...) }

// around lists the ops of a root's layer, in their order.
func around(root *payload.Op) []*payload.Op {
	ops := []*payload.Op{root}
	for last := root; last.NumResults() == 1; {
		users := slices.Compact(last.Result(0).Users())
		if len(users) != 1 || users[0].Block() != root.Block() {
			break
		}
		last = users[0]
		if s, ok := linalg.AsStructured(last); !isReshape(last) && (!ok || !s.IsAllParallel() || hasLookUp(last)) {
			break
		}
		ops = append(ops, last)
	}
	for i := 0; i < len(ops); i++ {
		for _, v := range usedBy(ops[i]) {
			if producer := v.Op(); producer != nil && isCheap(producer) && !slices.Contains(ops, producer) {
				ops = append(ops, producer)
			}
		}
	}
	slices.SortFunc(ops, func(a, b *payload.Op) int {
		if a.Before(b) {
			return -1
		}
		return 1
	})
	return ops
}

func inputsOf(ops []*payload.Op) (inputs []*payload.Value) {
	for _, op := range ops {
		for _, v := range usedBy(op) {
			if !slices.Contains(ops, v.Op()) && !slices.Contains(inputs, v) {
				inputs = append(inputs, v)
			}
		}
	}
	return inputs
}

// shapeOf spells what some ops do and on which types. Constants and empty tensors may stand anywhere, so they are left out.
func shapeOf(ops []*payload.Op) string {
	var text strings.Builder
	for _, top := range ops {
		top.Walk(func(op *payload.Op) {
			if op.NumOperands() > 0 {
				fmt.Fprintln(&text, op.Name(), op.Attrs(), payload.TypesOf(op.Operands()), op.ResultTypes())
			}
		})
	}
	return text.String()
}

func extract(ir *payload.Context, ops []*payload.Op, inputs []*payload.Value) *Layer {
	rw := payload.NewRewriter(ir)
	body := payload.NewBlock(payload.TypesOf(inputs)...)
	mapping := payload.Mapping{}
	for i, v := range inputs {
		mapping[v] = body.Arg(i)
	}
	inside := rw.At(payload.AtEnd(body))
	for _, op := range ops {
		inside.Clone(op, mapping)
	}
	results := body.Last().Results()
	inside.Create("func.return", payload.Spec{Args: results})
	module := rw.Create("builtin.module", payload.Spec{Regions: []*payload.Region{payload.NewRegion(payload.NewBlock())}})
	function := rw.At(payload.AtEnd(module.Body())).Create("func.func", payload.Spec{
		Regions: []*payload.Region{payload.NewRegion(body)},
		Attrs: []payload.NamedAttr{
			{Name: "sym_name", Value: payload.StringAttr("layer")},
			{Name: "function_type", Value: payload.FunctionOf(payload.TypesOf(inputs), payload.TypesOf(results))},
		},
	})
	return &Layer{Module: module, Function: function}
}
