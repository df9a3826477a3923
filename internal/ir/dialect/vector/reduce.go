package vector

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

var (
	kindSlot        = payload.AttrSlot{Name: "kind", Kind: kindAttr}
	defaultKindSlot = payload.AttrSlot{Name: "kind", Kind: kindAttr, Default: payload.DialectAttr{Name: "vector.kind", Body: string(Add)}}
	iteratorList    = &payload.AttrKind{Name: "an array of iterator types", Match: func(a payload.Attr) bool {
		array, ok := a.(*payload.ArrayAttr)
		return ok && !slices.ContainsFunc(array.Elems(), func(elem payload.Attr) bool { return !iteratorAttr.Allows(elem) })
	}}
)

var reduceOps = []*payload.OpDef{
	{
		Name: ContractName, Doc: "Multiplies two vectors and reduces the products into an accumulator, as its indexing maps say.",
		Operands: []payload.Slot{{Name: "lhs", Type: rankedVector}, {Name: "rhs", Type: rankedVector}, {Name: "acc"}},
		Attrs: []payload.AttrSlot{
			{Name: "indexing_maps", Kind: payload.MapList}, {Name: "iterator_types", Kind: iteratorList}, defaultKindSlot,
		},
		Results: []payload.Slot{{Name: "result", SameAs: "acc"}},
		Effects: payload.Pure, Verify: verifyContract,
		Impls: []any{&contractSyntax},
	},
	{
		Name:     OuterProductName,
		Doc:      "Multiplies each element of a vector by another vector or by a scalar, and combines that with an accumulator.",
		Operands: []payload.Slot{{Name: "lhs", Type: rowVector}, {Name: "rhs"}, {Name: "acc", Arity: payload.Optional, SameAs: "result"}},
		Attrs:    []payload.AttrSlot{defaultKindSlot},
		Results:  []payload.Slot{{Name: "result", Type: rankedVector}},
		Effects:  payload.Pure, Verify: verifyOuterProduct,
		Impls: []any{&outerProductSyntax},
	},
	{
		Name: ReductionName, Doc: "Reduces a vector of rank 0 or 1, and any accumulator, to a scalar.",
		Operands: []payload.Slot{{Name: "vector", Type: payload.AnyVector}, {Name: "acc", Arity: payload.Optional, SameAs: "dest"}},
		Attrs: []payload.AttrSlot{
			kindSlot, {Name: "fastmath", Kind: arith.FastMathKind, Default: payload.DialectAttr{Name: "arith.fastmath", Body: "none"}},
		},
		Results: []payload.Slot{{Name: "dest"}},
		Format:  "$kind `,` $vector (`,` $acc^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($vector) `into` type($dest)",
		Effects: payload.Pure, Verify: verifyReduction,
	},
	{
		Name: MultiReductionName, Doc: "Reduces some dimensions of a vector into an accumulator.",
		Operands: []payload.Slot{{Name: "source", Type: rankedVector}, {Name: "acc", SameAs: "dest"}},
		Attrs:    []payload.AttrSlot{kindSlot, {Name: "reduction_dims", Kind: payload.DenseI64s}},
		Results:  []payload.Slot{{Name: "dest"}},
		Format:   "$kind `,` $source `,` $acc attr-dict $reduction_dims `:` type($source) `to` type($dest)",
		Effects:  payload.Pure, Verify: verifyMultiReduction,
		Impls: []any{&multiReductionSyntax},
	},
	{
		Name: ScanName, Doc: "Gives the running reduction of a vector along one dimension, and its last value.",
		Operands: []payload.Slot{{Name: "source", Type: rankedVector}, {Name: "initial_value", Type: payload.AnyVector}},
		Attrs:    []payload.AttrSlot{kindSlot, {Name: "reduction_dim", Kind: payload.Int64}, {Name: "inclusive", Kind: payload.Boolean}},
		Results:  []payload.Slot{{Name: "dest", SameAs: "source"}, {Name: "accumulated_value", SameAs: "initial_value"}},
		Format:   "$kind `,` $source `,` $initial_value attr-dict `:` type($source) `,` type($initial_value)",
		Effects:  payload.Pure, Verify: verifyScan,
	},
}

func verifyContract(op *payload.Op) error {
	if n := len(op.Elems("indexing_maps")); n != 3 {
		return op.Errorf("it has %d indexing maps, but needs 3: for lhs, rhs and acc", n)
	}
	c := ContractionOf(op)
	for i, m := range c.Maps {
		t := c.Operands[i].Type()
		if m.NumDims() != len(c.Loops) || m.NumResults() != t.Rank() || !m.IsProjectedPermutation() {
			return op.Errorf("map %d is %v, but must pick %d distinct loops out of %d, to index %v", i, m, t.Rank(), len(c.Loops), t)
		}
	}
	if err := verifySameElem(op, c.Operands[0], c.Operands[1]); err != nil {
		return err
	}
	elem := c.Operands[0].Type().Elem()
	if elem.IsInt() && elem.Signedness() != payload.Signless {
		return op.Errorf("its elements are %v, but integers must be signless", elem)
	}
	if err := c.verifyLoops(op); err != nil {
		return err
	}
	return verifyKind(op, c.Operands[2].Type().Elem())
}

func (c Contraction) verifyLoops(op *payload.Op) error {
	extents := c.Extents()
	contracted := false
	for loop, kind := range c.Loops {
		inLHS := c.Maps[0].UsesDim(loop)
		inRHS := c.Maps[1].UsesDim(loop)
		inAcc := c.Maps[2].UsesDim(loop)
		if !inLHS && !inRHS {
			return op.Errorf("loop %d indexes neither lhs nor rhs", loop)
		}
		if kind == payload.Reduction && inLHS && inRHS {
			contracted = true
			if inAcc {
				return op.Errorf("loop %d is contracted, so it cannot index acc", loop)
			}
		}
	}
	if !contracted {
		return op.Errorf("no reduction loop indexes both lhs and rhs")
	}
	for i, m := range c.Maps {
		loops, _ := m.Projection()
		t := c.Operands[i].Type()
		if want := typeOrScalar(lists.Pick(extents, loops), t.Elem()); want.IsVector() != t.IsShaped() ||
			!slices.Equal(want.Shape(), t.Shape()) {
			return op.Errorf("operand %d is %v, but the other operands and its map, %v, give %v", i, t, m, want)
		}
	}
	return nil
}

func verifyOuterProduct(op *payload.Op) error {
	lhs := op.Operand(0).Type()
	rhs := op.Operand(1).Type()
	if rhs.IsShaped() && !rowVector.Allows(rhs) {
		return op.Errorf("rhs is %v, but must be a scalar or a vector of rank 1", rhs)
	}
	if lhs.IsScalable() && rhs.IsVector() && !rhs.IsScalable() {
		return op.Errorf("lhs, %v, may be scalable only if rhs, %v, is too", lhs, rhs)
	}
	if err := verifySameElem(op, op.Operand(0), op.Operand(1)); err != nil {
		return err
	}
	if err := verifyResultType(op, outerProductType(lhs, rhs)); err != nil {
		return err
	}
	return verifyKind(op, lhs.Elem())
}

func verifyReduction(op *payload.Op) error {
	t := op.Operand(0).Type()
	if t.Rank() > 1 {
		return op.Errorf("it reduces vectors of rank 0 or 1, not %v", t).Helpf("use vector.multi_reduction")
	}
	if err := verifyResultType(op, t.Elem()); err != nil {
		return err
	}
	return verifyKind(op, t.Elem())
}

func verifyMultiReduction(op *payload.Op) error {
	t := op.Operand(0).Type()
	for _, dim := range op.Ints("reduction_dims") {
		if dim < 0 || dim >= int64(t.Rank()) {
			return op.Errorf("%v has no dimension %d to reduce", t, dim)
		}
	}
	return verifyResultType(op, typeOrScalar(shaped.Kept(DimsOf(t), ReducedDims(op)), t.Elem()))
}

func verifyScan(op *payload.Op) error {
	t := op.Operand(0).Type()
	initial := op.Operand(1).Type()
	dim := op.Int("reduction_dim")
	if dim < 0 || dim >= int64(t.Rank()) {
		return op.Errorf("%v has no dimension %d to scan", t, dim)
	}
	if want := DropDim(t, int(dim)); !slices.Equal(want.Shape(), initial.Shape()) {
		return op.Errorf("the initial value is %v, but must have the shape of %v without dimension %d", initial, t, dim)
	}
	return verifyKind(op, t.Elem())
}
