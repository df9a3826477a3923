package canon

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

var vectorPatterns = []*payload.Pattern{
	{Name: "add-into-contraction", Roots: []string{"arith.addf", "arith.addi"}, Rewrite: addIntoContraction},
	{Name: "reduction-of-one-lane", Root: vector.ReductionName, Rewrite: reduceOneLane},
	{Name: "reduction-of-unit-dims", Root: vector.MultiReductionName, Rewrite: reduceUnitDims},

	{Name: "extract-of-broadcast", Root: vector.ExtractName, Rewrite: extractOfBroadcast},
	{Name: "extract-of-create-mask", Root: vector.ExtractName, Rewrite: extractOfCreateMask},
	{Name: "extract-of-shape-cast", Root: vector.ExtractName, Rewrite: extractOfShapeCast},
	{Name: "extract-of-from-elements", Root: vector.ExtractName, Rewrite: extractRowOfElements},
	{Name: "insert-of-everything", Root: vector.InsertName, Rewrite: insertOfEverything},
	{Name: "insert-of-same-splat", Roots: []string{vector.InsertName, vector.InsertStridedSliceName}, Rewrite: insertOfSameSplat},
	{Name: "inserts-to-from-elements", Root: vector.InsertName, Rewrite: insertsToFromElements},
	{Name: "equal-elements", Root: vector.FromElementsName, Rewrite: equalElementsToBroadcast},
	{Name: "elements-in-order", Root: vector.FromElementsName, Rewrite: orderedElementsToShapeCast},
	{Name: "elements-of-broadcast", Root: vector.ToElementsName, Rewrite: elementsOfBroadcast},
	{Name: "insert-slice-of-extract", Root: vector.InsertStridedSliceName, Rewrite: reinsertedVectorSlice},
	{Name: "insert-slice-of-constants", Root: vector.InsertStridedSliceName, Rewrite: insertConstantSlice},
	{Name: "slice-of-mask", Root: vector.ExtractStridedSliceName, Rewrite: sliceOfMask},
	{Name: "slice-of-broadcast", Root: vector.ExtractStridedSliceName, Rewrite: sliceOfBroadcast},
	{Name: "contiguous-slice", Root: vector.ExtractStridedSliceName, Rewrite: contiguousSliceToExtract},

	{Name: "broadcast-of-broadcast", Root: vector.BroadcastName, Rewrite: broadcastOfBroadcast},
	{Name: "shuffle-to-broadcast", Root: vector.ShuffleName, Rewrite: shuffleToBroadcast},
	{Name: "shuffle-to-interleave", Root: vector.ShuffleName, Rewrite: shuffleToInterleave},
	{Name: "shape-cast-of-mask", Root: vector.ShapeCastName, Rewrite: shapeCastOfMask},
	{Name: "shape-cast-of-broadcast", Root: vector.ShapeCastName, Rewrite: shapeCastOfBroadcast},
	{Name: "transpose-into-producer", Root: vector.TransposeName, Rewrite: transposeIntoProducer},
	{Name: "constant-create-mask", Root: vector.CreateMaskName, Rewrite: createMaskToConstant},
	{Name: "empty-mask-to-select", Root: vector.MaskName, Rewrite: emptyMaskToSelect},
	{Name: "compare-step", Root: vector.StepName, Rewrite: compareStep},

	{Name: "uniform-mask", Rewrite: accessWithUniformMask, Roots: []string{
		vector.MaskedLoadName, vector.MaskedStoreName, vector.ExpandLoadName,
		vector.CompressStoreName, vector.GatherName, vector.ScatterName,
	}},
	{Name: "contiguous-gather-or-scatter", Roots: []string{vector.GatherName, vector.ScatterName}, Rewrite: contiguousGatherOrScatter},
}

// contract(a, b, 0) + c => contract(a, b, c)
func addIntoContraction(rw *payload.Rewriter, op *payload.Op) error {
	for i := range 2 {
		contract := op.Operand(i).DefinedBy(vector.ContractName)
		if contract != nil && vector.KindOf(contract) == vector.Add && payload.IsSplat(contract.Operand(2).Constant(), 0) {
			sum := rw.Clone(contract, nil)
			rw.SetOperand(sum, 2, op.Operand(1-i))
			rw.ReplaceOp(op, sum)
			return nil
		}
	}
	return payload.NoMatch("neither operand is a contraction that starts from zero")
}

// onlyLane extracts the element of a vector that has one.
func onlyLane(b *payload.Builder, v *payload.Value) *payload.Value {
	return vector.Extract(b, v, make([]int64, v.Type().Rank())...)
}

func reduceOneLane(rw *payload.Rewriter, op *payload.Op) error {
	root, mask := vector.Masking(op)
	acc := op.Named("acc")
	if len(vector.WithoutUnits(vector.DimsOf(op.Operand(0).Type()))) > 0 {
		return payload.NoMatch("the vector has several lanes")
	}
	rw.InsertBefore(root)
	if mask != nil {
		mask = onlyLane(rw.Builder, mask)
	}
	result := onlyLane(rw.Builder, op.Operand(0))
	if acc != nil {
		spec := payload.Spec{Args: []*payload.Value{result, acc}}
		if acc.Type().IsFloat() {
			spec.Attrs = []payload.NamedAttr{{Name: "fastmath", Value: op.Attr("fastmath")}}
		}
		result = vector.SelectIfMasked(rw.Builder, mask, rw.CreateOrFold(vector.KindOf(op).OpName(acc.Type()), spec), acc)
	} else if mask != nil {
		result = arith.Select(rw.Builder, mask, result, rw.Constant(arith.Neutral(vector.KindOf(op).OpName(result.Type()), result.Type())))
	}
	rw.Replace(root, result)
	return nil
}

func reduceUnitDims(rw *payload.Rewriter, op *payload.Op) error {
	source := op.Operand(0)
	acc := op.Operand(1)
	dims := vector.DimsOf(source.Type())
	if len(vector.WithoutUnits(lists.Pick(dims, op.Ints("reduction_dims")))) > 0 || vector.KindOf(op).OpName(acc.Type().Elem()) == "" {
		return payload.NoMatch("a reduced dimension has several lanes")
	}
	root, mask := vector.Masking(op)
	rw.InsertBefore(root)
	squeeze := func(v *payload.Value) *payload.Value {
		if !acc.Type().IsVector() {
			return onlyLane(rw.Builder, v)
		}
		return vector.ShapeCast(rw.Builder, v, acc.Type().WithElem(v.Type().Elem()))
	}
	if mask != nil {
		mask = squeeze(mask)
	}
	combined := vector.KindOf(op).Combine(rw.Builder, acc, squeeze(source), nil)
	rw.Replace(root, vector.SelectIfMasked(rw.Builder, mask, combined, acc))
	return nil
}

// vscaleMultiple matches n * vscale.
func vscaleMultiple(v *payload.Value) (int64, bool) {
	if product := v.DefinedBy("arith.muli"); product != nil {
		for i := range 2 {
			if product.Operand(i).DefinedBy(vector.VScaleName) != nil {
				return product.Operand(1 - i).ConstantInt()
			}
		}
	}
	return 1, v.DefinedBy(vector.VScaleName) != nil
}

// replaceByConstantMask clamps the bounds to the op's result type.
func replaceByConstantMask(rw *payload.Rewriter, op *payload.Op, limits []int64) {
	t := op.Result(0).Type()
	dims := append(vector.DimsOf(t), vector.Unit)
	for i, limit := range limits {
		limits[i] = min(max(limit, 0), dims[i].Size)
	}
	if slices.Contains(limits, 0) {
		clear(limits)
	}
	rw.Replace(op, vector.ConstantMask(rw.Builder, t, limits))
}

func createMaskToConstant(rw *payload.Rewriter, op *payload.Op) error {
	dims := append(vector.DimsOf(op.Result(0).Type()), vector.Unit)
	limits := make([]int64, op.NumOperands())
	for i, bound := range op.Operands() {
		n, known := bound.ConstantInt()
		if known && dims[i].Scalable && n >= 0 {
			return payload.NoMatch("a constant bound covers an unknown share of a scalable dimension")
		}
		if !known {
			n, known = vscaleMultiple(bound)
			if !known || n < dims[i].Size {
				return payload.NoMatch("a bound is not constant")
			}
		}
		limits[i] = n
	}
	replaceByConstantMask(rw, op, limits)
	return nil
}

func emptyMaskToSelect(rw *payload.Rewriter, op *payload.Op) error {
	passthru := op.Named("passthru")
	if vector.MaskedOp(op) != nil || passthru == nil || op.NumResults() != 1 {
		return payload.NoMatch("the mask holds an op, or has no passthru")
	}
	rw.Replace(op, arith.Select(rw.Builder, op.Operand(0), op.Body().Last().Operand(0), passthru))
	return nil
}

// compareStep decides the comparisons of a vector.step with a constant that no lane exceeds.
func compareStep(rw *payload.Rewriter, op *payload.Op) error {
	step := op.Result(0)
	for _, compare := range step.Users() {
		if !compare.Is("arith.cmpi") || compare.Operand(0) != step || step.Type().IsScalable() {
			continue
		}
		splat, ok := compare.Operand(1).Constant().(payload.DenseAttr)
		if !ok || !splat.IsSplat() {
			continue
		}
		predicate := compare.Text("predicate")
		margin := splat.At(0).(payload.IntAttr).Value - (step.Type().Dim(0) - 1)
		if margin > 0 && slices.Contains([]string{"ult", "uge", "eq", "ne"}, predicate) ||
			margin >= 0 && (predicate == "ule" || predicate == "ugt") {
			holds := predicate == "ult" || predicate == "ule" || predicate == "ne"
			rw.Replace(compare, rw.Constant(payload.Dense(compare.Result(0).Type(), payload.Bool(holds))))
			return nil
		}
	}
	return payload.NoMatch("no comparison is decided")
}
