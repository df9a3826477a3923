package main

import "github.com/tinytile/tinytile/payload"

const dequant = "tutorial.dequant"

// Dequant is a view of an op that multiplies input by scale, elementwise.
type Dequant struct{ *payload.Op }

func (Dequant) OpName() string          { return dequant }
func (d Dequant) Input() *payload.Value { return d.Operand(0) }
func (d Dequant) Scale() *payload.Value { return d.Operand(1) }

var dequantDef = payload.OpDef{
	Name:     dequant,
	Doc:      "Multiplies a tensor by its scales, element by element.",
	Operands: []payload.Slot{{Name: "input", Type: payload.RankedTensor}, {Name: "scale", Type: payload.RankedTensor, SameAs: "input"}},
	Results:  []payload.Slot{{Name: "output", Type: payload.RankedTensor, SameAs: "input"}},
	Format:   "$input `,` $scale attr-dict `:` type($input) `,` type($scale) `,` type($output)",
	Effects:  payload.Pure,
	Impls: []any{
		&payload.Tiling{Loops: payload.AllParallel, Maps: payload.IdentityMaps},
		&payload.Lowering{Pattern: &lowerDequant},
	},
	Fold: func(op *payload.Op, consts []payload.Attr) []payload.Folded { // dequant(x, 1) => x
		if payload.IsSplat(consts[1], 1) {
			return Dequant{op}.Input().Folded()
		}
		return nil
	},
}

// dequant(x, s) => linalg.mul ins(x, s) outs(tensor.empty)
var lowerDequant = payload.Pattern{Name: "lower-dequant", Root: dequant, Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
	d := Dequant{op}
	out := payload.EmptyLike(rw.Builder, d.Input())
	mul := rw.Create("linalg.mul", payload.Spec{Operands: [][]*payload.Value{{d.Input(), d.Scale()}, {out}}})
	rw.Replace(op, mul.Result(0))
	return nil
}}
