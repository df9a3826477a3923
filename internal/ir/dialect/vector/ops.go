package vector

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

// Ops returns the definition of every op in the dialect.
func Ops() []*payload.OpDef {
	return slices.Concat(elementOps, sliceOps, reshapeOps, reduceOps, maskOps, memoryOps, transferOps, miscOps)
}

const conversionFormat = "$source attr-dict `:` type($source) `to` type($result)"

var punctuationAttr = &payload.AttrKind{
	Name: "a #vector.punctuation", Dialect: "vector.punctuation", Cases: []string{"no_punctuation", "newline", "comma", "open", "close"},
}

var miscOps = []*payload.OpDef{
	{
		Name: FMAName, Doc: "Multiplies two vectors and adds a third, rounding once.",
		Operands: []payload.Slot{{Name: "lhs", Type: floatVector}, {Name: "rhs", SameAs: "lhs"}, {Name: "acc", SameAs: "lhs"}},
		Results:  []payload.Slot{{Name: "result", SameAs: "lhs"}},
		Format:   "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)",
		Effects:  payload.Pure, Traits: payload.Elementwise,
	},
	{
		Name: StepName, Doc: "Gives the vector 0, 1, 2 and so on.",
		Results: []payload.Slot{{Name: "result",
			Type: &payload.Constraint{Name: "a vector of index, of rank 1", Match: func(t *payload.Type) bool {
				return t.IsVector() && t.Rank() == 1 && t.Elem().IsIndex()
			}}}},
		Format: "attr-dict `:` type($result)", Effects: payload.Pure,
	},
	{
		Name: VScaleName, Doc: "Gives the factor by which the machine multiplies scalable dimensions.",
		Results: []payload.Slot{{Name: "res", Type: payload.IndexOnly, Hint: "vscale"}},
		Format:  "attr-dict", Effects: payload.Pure,
	},
	{
		Name: PrintName, Doc: "Prints a number, a vector, a string or a punctuation mark.",
		Operands: []payload.Slot{{Name: "source", Arity: payload.Optional,
			Type: &payload.Constraint{Name: "a number or a vector", Match: func(t *payload.Type) bool {
				return t.IsVector() || t.IsIntOrIndex() || t.IsFloat()
			}}}},
		Attrs: []payload.AttrSlot{
			{Name: "punctuation", Kind: punctuationAttr, Default: payload.DialectAttr{Name: "vector.punctuation", Body: "newline"}},
			{Name: "stringLiteral", Kind: payload.AnyString, Optional: true},
		},
		Format: "($source^ `:` type($source))? oilist(`str` $stringLiteral | `punctuation` $punctuation) attr-dict",
		Verify: func(op *payload.Op) error {
			if op.HasAttr("stringLiteral") && (op.NumOperands() > 0 || op.Text("punctuation") != "newline") {
				return op.Errorf("a string is printed alone, without a value or punctuation")
			}
			return nil
		},
	},
}

// verifySameElem checks that values have the element type of the first.
func verifySameElem(op *payload.Op, first *payload.Value, others ...*payload.Value) error {
	for _, other := range others {
		if other.Type().Elem() != first.Type().Elem() {
			return op.Errorf("%v and %v must have the same element type", first.Type(), other.Type())
		}
	}
	return nil
}

func verifyResultType(op *payload.Op, want *payload.Type) error {
	if got := op.Result(0).Type(); got != want {
		return op.Errorf("its result is %v, but its operands and attributes give %v", got, want)
	}
	return nil
}

// verifyTensorResult checks that a writing op gives the new value of a tensor, and nothing for a memref.
func verifyTensorResult(op *payload.Op, base *payload.Type) error {
	if base.IsTensor() != (op.NumResults() == 1) {
		return op.Errorf("it has %d results, but writing to a tensor gives one and writing to a memref none", op.NumResults())
	}
	if base.IsTensor() {
		return verifyResultType(op, base)
	}
	return nil
}

func verifyIndexCount(op *payload.Op, base *payload.Value, indices []*payload.Value) error {
	if t := base.Type(); len(indices) != t.Rank() {
		return op.Errorf("%v needs %d indices, but there are %d", t, t.Rank(), len(indices))
	}
	return nil
}

func foldedToPoison() []payload.Folded {
	return payload.FoldedTo(payload.DialectAttr{Name: "ub.poison"})
}

// foldUniform folds an op that only rearranges its operand, if that is poison or has equal lanes.
func foldUniform(op *payload.Op, constant payload.Attr) []payload.Folded {
	t := op.Result(0).Type()
	switch c := constant.(type) {
	case payload.DenseAttr:
		if c.IsSplat() && t.IsVector() {
			return payload.FoldedTo(c.Reshape(t))
		} else if c.IsSplat() {
			return payload.FoldedTo(c.At(0))
		}
	case payload.IntAttr, payload.FloatAttr:
		return payload.FoldedTo(payload.Dense(t, c))
	}
	if arith.IsPoison(constant) {
		return foldedToPoison()
	}
	return nil
}

// denseOf builds a constant lane by lane.
func denseOf(t *payload.Type, at func(lane int64) payload.Attr) payload.DenseAttr {
	lanes := make([]payload.Attr, t.NumElements())
	for i := range lanes {
		lanes[i] = at(int64(i))
	}
	return payload.Dense(t, lanes...)
}
