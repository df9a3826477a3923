package vector

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
)

var maskResult = []payload.Slot{{Name: "result", Type: anyMask}}

var maskOps = []*payload.OpDef{
	{
		Name: ConstantMaskName, Doc: "Gives the mask that is set below a constant bound in each dimension.",
		Attrs: []payload.AttrSlot{{Name: "mask_dim_sizes", Kind: payload.DenseI64s}}, Results: maskResult,
		Format:  "$mask_dim_sizes attr-dict `:` type($result)",
		Effects: payload.Pure, Verify: verifyConstantMask,
		Fold: func(op *payload.Op, _ []payload.Attr) []payload.Folded {
			if state := StateOf(op.Result(0)); state != SomeLanes {
				return payload.FoldedTo(payload.Dense(op.Result(0).Type(), payload.Bool(state == AllLanes)))
			}
			return nil
		},
		Impls: []any{&constantMaskSyntax},
	},
	{
		Name: CreateMaskName, Doc: "Gives the mask that is set below a bound in each dimension.",
		Operands: []payload.Slot{{Name: "operands", Type: payload.IndexOnly, Arity: payload.Variadic}}, Results: maskResult,
		Format:  "$operands attr-dict `:` type($result)",
		Effects: payload.Pure,
		Verify:  func(op *payload.Op) error { return verifyBoundCount(op, op.NumOperands()) },
	},
	{
		Name: MaskName, Doc: "Runs the one op in its region on only the lanes that a mask sets.",
		Operands: []payload.Slot{{Name: "mask", Type: rankedMask}, {Name: "passthru", Arity: payload.Optional}},
		Results:  []payload.Slot{{Name: "results", Arity: payload.Variadic}},
		Regions:  []payload.RegionSlot{{Name: "maskRegion", Terminator: YieldName}},
		Effects:  payload.NestedEffects, Verify: verifyMask, Fold: foldMask, FoldInPlace: unmaskIfAllSet,
		Speculatable: func(*payload.Op) bool { return false },
		Impls:        []any{&maskSyntax},
	},
	{
		Name: YieldName, Doc: "Ends the region of a vector.mask, giving its results.",
		Operands: []payload.Slot{{Name: "operands", Arity: payload.Variadic}},
		Format:   "attr-dict ($operands^ `:` type($operands))?",
		Effects:  payload.Pure, Traits: payload.Terminator,
	},
}

// MaskState is what is known about the lanes that a mask sets.
type MaskState uint8

// Unknown or mixed; all set; none set.
const (
	SomeLanes MaskState = iota
	AllLanes
	NoLanes
)

// StateOf looks at the op that makes a mask.
func StateOf(mask *payload.Value) MaskState {
	switch op := mask.Op(); {
	case payload.IsSplat(mask.Constant(), 1):
		return AllLanes
	case payload.IsSplat(mask.Constant(), 0):
		return NoLanes
	case op.Is(ConstantMaskName):
		bounds := MaskBounds(op)
		if slices.Contains(bounds, 0) {
			return NoLanes
		}
		if shaped.Product(bounds) == mask.Type().NumElements() {
			return AllLanes
		}
	case op.Is(CreateMaskName):
		if slices.ContainsFunc(op.Operands(), func(bound *payload.Value) bool { n, ok := bound.ConstantInt(); return ok && n <= 0 }) {
			return NoLanes
		}
	}
	return SomeLanes
}

func verifyBoundCount(op *payload.Op, count int) error {
	if t := op.Result(0).Type(); count != max(t.Rank(), 1) {
		return op.Errorf("it has %d bounds, but %v needs %d", count, t, max(t.Rank(), 1))
	}
	return nil
}

func verifyConstantMask(op *payload.Op) error {
	bounds := MaskBounds(op)
	t := op.Result(0).Type()
	if err := verifyBoundCount(op, len(bounds)); err != nil {
		return err
	}
	dims := append(DimsOf(t), Unit)
	for i, bound := range bounds {
		if bound < 0 || bound > dims[i].Size {
			return op.Errorf("bound %d is %d, but must be from 0 to %d", i, bound, dims[i].Size)
		}
		if dims[i].Scalable && bound != 0 && bound != dims[i].Size {
			return op.Errorf("dimension %d is scalable, so its bound must be 0 or %d, not %d", i, dims[i].Size, bound)
		}
	}
	if slices.Contains(bounds, 0) && slices.Max(bounds) > 0 {
		return op.Errorf("one bound is 0, which empties the mask, so all must be")
	}
	return nil
}

// expectedMaskType is the type of mask that an op takes in a vector.mask, or nil if it takes none.
func expectedMaskType(op *payload.Op) *payload.Type {
	switch op.Name() {
	case TransferReadName, TransferWriteName:
		return TransferMaskType(Transfer{op}.VectorType(), Transfer{op}.PermutationMap())
	case ContractName:
		return TypeOf(ContractionOf(op).Extents(), payload.I1)
	case ReductionName, MultiReductionName:
		return MaskType(op.Operand(0).Type())
	case OuterProductName, GatherName:
		return MaskType(op.Result(0).Type())
	}
	return nil
}

func verifyMask(op *payload.Op) error {
	body := op.Body()
	masked := MaskedOp(op)
	yield := body.Last()
	switch {
	case body.NumArgs() > 0:
		return op.Errorf("its region takes no arguments")
	case masked != nil && masked.Next() != yield:
		return op.Errorf("it masks one op, but holds %d", len(body.BodyOps()))
	case !slices.Equal(payload.TypesOf(yield.Operands()), op.ResultTypes()):
		return op.Errorf("its results are %v, but it yields %v", op.ResultTypes(), payload.TypesOf(yield.Operands()))
	case masked == nil:
		return nil
	}
	want := expectedMaskType(masked)
	passthru := op.Named("passthru")
	switch {
	case want == nil:
		return op.Errorf("%s cannot be masked", masked.Name())
	case !slices.Equal(masked.Results(), yield.Operands()):
		return op.Errorf("it must yield exactly the results of the %s in it", masked.Name())
	case op.Operand(0).Type() != want:
		return op.Errorf("the mask is %v, but this %s takes %v", op.Operand(0).Type(), masked.Name(), want)
	case passthru != nil && !masked.Is(GatherName):
		return op.Errorf("%s takes no passthru value", masked.Name())
	case passthru != nil:
		return verifyResultType(op, passthru.Type())
	}
	return nil
}

func unmaskIfAllSet(rw *payload.Rewriter, op *payload.Op) bool {
	masked := MaskedOp(op)
	if masked == nil || StateOf(op.Operand(0)) != AllLanes {
		return false
	}
	rw.Move(masked, payload.Before(op))
	return true
}

func foldMask(op *payload.Op, _ []payload.Attr) []payload.Folded {
	if MaskedOp(op) != nil || op.Named("passthru") != nil && StateOf(op.Operand(0)) != AllLanes {
		return nil
	}
	folded := make([]payload.Folded, op.NumResults())
	for i := range folded {
		folded[i].Value = op.Body().Last().Operand(i)
	}
	return folded
}
