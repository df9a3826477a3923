package canon

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

var tensorPatterns = []*payload.Pattern{
	{Name: "bitcast-of-bitcast", Root: "tensor.bitcast", Rewrite: chainTensorBitcasts},
	{Name: "cast-of-cast", Root: "tensor.cast", Rewrite: chainTensorCasts},
	{Name: "cast-of-extract-slice", Root: "tensor.cast", Rewrite: castOfExtractSlice},
	{Name: "cast-of-empty", Root: "tensor.cast", Rewrite: castOfEmpty},
	{Name: "cast-into-destination-passing", Rewrite: castIntoDestinationPassing},
	{Name: "concat-of-one", Root: "tensor.concat", Rewrite: concatOfOne},
	{Name: "concat-input-types", Root: "tensor.concat", Rewrite: refineConcatInputs},
	{Name: "concat-result-type", Root: "tensor.concat", Rewrite: refineConcatResult},
	{Name: "dim-of-cast-or-init", Root: "tensor.dim", Rewrite: dimOfSameShape},
	{Name: "dim-of-reshape", Root: "tensor.dim", Rewrite: dimOfTensorReshape},
	{Name: "dim-of-empty", Root: "tensor.dim", Rewrite: dimOfNewTensor},
	{Name: "constant-sizes", Roots: []string{"tensor.empty", "tensor.generate", bufferization.AllocTensorName}, Rewrite: foldConstantSizes},
	{Name: "extract-of-cast", Root: "tensor.extract", Rewrite: elementOfTensorCast},
	{Name: "extract-of-index-cast", Root: "tensor.extract", Rewrite: elementOfIndexCast},
	{Name: "constant-elements", Root: "tensor.from_elements", Rewrite: gatherConstantElements},
	{Name: "extract-of-generate", Root: "tensor.extract", Rewrite: elementOfGenerate},

	{Name: "extract-slice-constants", Root: "tensor.extract_slice", Rewrite: foldExtractSliceConstants},
	{Name: "extract-slice-of-cast", Root: "tensor.extract_slice", Rewrite: extractSliceOfCast},
	{Name: "insert-slice-constants", Roots: sliceInsertions, Rewrite: foldInsertSliceConstants},
	{Name: "insert-slice-of-cast", Roots: sliceInsertions, Rewrite: insertSliceOfCast},

	{Name: "reshape-of-reshape", Roots: regroupings, Rewrite: chainRegroupings},
	{Name: "expand-of-collapse", Roots: []string{"tensor.expand_shape", "memref.expand_shape"}, Rewrite: expandOfCollapse},
	{Name: "collapse-of-expand", Roots: []string{"tensor.collapse_shape", "memref.collapse_shape"}, Rewrite: collapseOfExpand},
	{Name: "expand-of-cast", Root: "tensor.expand_shape", Rewrite: expandOfTensorCast},
	{Name: "collapse-of-cast", Roots: []string{"tensor.collapse_shape", "memref.collapse_shape"}, Rewrite: collapseOfCast},
	{Name: "reshape-of-elements", Roots: regroupings[:2], Rewrite: regroupElements},

	{Name: "pad-by-nothing", Root: tensor.PadName, Rewrite: padByNothing},
	{Name: "pad-of-cast", Root: tensor.PadName, Rewrite: padOfCast},
	{Name: "cast-of-pad", Root: tensor.PadName, Rewrite: castOfPad},
	{Name: "orthogonal-pads", Root: tensor.PadName, Rewrite: mergeOrthogonalPads},
	{Name: "pad-constants", Root: tensor.PadName, Rewrite: foldPadConstants},
	{Name: "pad-of-pad", Root: tensor.PadName, Rewrite: padOfPad},
}

const (
	errOtherProducer  = payload.NoMatch("its operand comes from another kind of op")
	errNoConstantSize = payload.NoMatch("no more of its sizes are constant")
	errNoLossyCast    = payload.NoMatch("no operand is a cast that only forgets")
)

// castShaped gives a tensor or memref another type.
func castShaped(b *payload.Builder, v *payload.Value, t *payload.Type) *payload.Value {
	if t.IsMemRef() {
		return memref.Cast(b, v, t)
	}
	return tensor.Cast(b, v, t)
}

// replaceThroughCast replaces the only result of op by v, whose type may be more or less static.
func replaceThroughCast(rw *payload.Rewriter, op *payload.Op, v *payload.Value) error {
	rw.Replace(op, castShaped(rw.Builder, v, op.Result(0).Type()))
	return nil
}

// respecify is the Spec of op with its regions, which op gives up.
func respecify(rw *payload.Rewriter, op *payload.Op) payload.Spec {
	spec := op.Spec()
	for _, region := range op.Regions() {
		spec.Regions = append(spec.Regions, rw.TakeRegion(region))
	}
	return spec
}

// bitcast(bitcast(x)) => bitcast(x)
func chainTensorBitcasts(rw *payload.Rewriter, op *payload.Op) error {
	first := op.Operand(0).DefinedBy("tensor.bitcast")
	if first == nil || !payload.CompatibleShapes(first.Operand(0).Type(), op.Result(0).Type()) {
		return errOtherProducer
	}
	rw.SetOperand(op, 0, first.Operand(0))
	return nil
}

// cast(cast(x)) => cast(x), unless the type between them claims a size that neither end does.
func chainTensorCasts(rw *payload.Rewriter, op *payload.Op) error {
	first := op.Operand(0).DefinedBy("tensor.cast")
	if first == nil {
		return errOtherProducer
	}
	from := first.Operand(0).Type()
	between := op.Operand(0).Type()
	to := op.Result(0).Type()
	if !tensor.CanCast(from, to) || between.IsRanked() && !from.IsRanked() && !to.IsRanked() {
		return payload.NoMatch("the type between the casts is needed")
	}
	for dim, size := range between.Shape() {
		if size != payload.Dynamic && (!from.IsRanked() || from.Dim(dim) != size) && (!to.IsRanked() || to.Dim(dim) != size) {
			return payload.NoMatch("the type between the casts claims a size")
		}
	}
	rw.Replace(op, tensor.Cast(rw.Builder, first.Operand(0), to))
	return nil
}

// cast(empty(%n)) to a more static type => empty()
func castOfEmpty(rw *payload.Rewriter, op *payload.Op) error {
	source := op.Operand(0)
	t := op.Result(0).Type()
	if source.DefinedBy("tensor.empty") == nil || !tensor.KeepsStaticSizes(source.Type(), t) {
		return errOtherProducer
	}
	sizes, _ := shaped.ResultSizes(rw.Builder, source)
	rw.Replace(op, tensor.EmptyOf(rw.Builder, t, shaped.SizesFor(rw.Builder, t, sizes)...))
	return nil
}

// op(cast(x)) => cast(op(x)), for an op that passes destinations.
func castIntoDestinationPassing(rw *payload.Rewriter, op *payload.Op) error {
	found := false
	for i := range op.NumOperands() {
		found = found || tensor.Uncast(op.Operand(i)) != op.Operand(i)
	}
	if !found || !trait.PassesDestinations(op) || trait.IsLoop(op) ||
		op.Is("tensor.insert_slice", "linalg.pack", "linalg.unpack") || op.Parent().Is("vector.mask") {
		return errNoLossyCast
	}
	spec := respecify(rw, op)
	for _, group := range spec.Operands {
		for i, v := range group {
			group[i] = tensor.Uncast(v)
		}
	}
	for i := range spec.Results {
		spec.Results[i] = tensor.Uncast(trait.TiedInit(op.Result(i)).Value()).Type()
	}
	results := rw.CreateFrom(op.Def(), spec).Results()
	for i, v := range results {
		results[i] = tensor.Cast(rw.Builder, v, op.Result(i).Type())
	}
	rw.Replace(op, results...)
	return nil
}

// concat(x) => cast(x)
func concatOfOne(rw *payload.Rewriter, op *payload.Op) error {
	if op.NumOperands() != 1 {
		return payload.NoMatch("it has several inputs")
	}
	return replaceThroughCast(rw, op, op.Operand(0))
}

// Each input of a concat is cast to the sizes that the others state.
func refineConcatInputs(rw *payload.Rewriter, op *payload.Op) error {
	along := int(op.Int("dim"))
	shape := tensor.ConcatShape(op.Operands(), along)
	if !shaped.ReplaceOperands(rw, op, func(input *payload.Value) *payload.Value {
		shape[along] = input.Type().Dim(along)
		return tensor.Cast(rw.Builder, input, input.Type().WithShape(shape))
	}) {
		return errNoConstantSize
	}
	return nil
}

func refineConcatResult(rw *payload.Rewriter, op *payload.Op) error {
	t := op.Result(0).Type()
	inferred := t.WithShape(tensor.ConcatShape(op.Operands(), int(op.Int("dim"))))
	if tensor.KeepsStaticSizes(inferred, t) {
		return errNoConstantSize
	}
	spec := op.Spec()
	spec.Results[0] = inferred
	return replaceThroughCast(rw, op, rw.Create(op.Name(), spec).Result(0))
}

// dim(cast(x)) => dim(x), and dim(op outs(x)) => dim(x)
func dimOfSameShape(rw *payload.Rewriter, op *payload.Op) error {
	source := op.Operand(0)
	if cast := source.DefinedBy("tensor.cast"); cast != nil && (!cast.Operand(0).Type().IsRanked() || cast.Operand(0).Type().Rank() > 0) {
		rw.SetOperand(op, 0, cast.Operand(0))
	} else if init := trait.TiedInit(source); init != nil {
		rw.SetOperand(op, 0, init.Value())
	} else {
		return errOtherProducer
	}
	return nil
}

// dim(reshape(x, shape), i) => shape[i]
func dimOfTensorReshape(rw *payload.Rewriter, op *payload.Op) error {
	reshape := op.Operand(0).DefinedBy("tensor.reshape")
	if reshape == nil {
		return errOtherProducer
	}
	rw.Replace(op, arith.Cast(rw.Builder, tensor.Extract(rw.Builder, reshape.Operand(1), op.Operand(1)), payload.Index, false))
	return nil
}

// dim(empty(%n), 0) => %n
func dimOfNewTensor(rw *payload.Rewriter, op *payload.Op) error {
	dim, ok := shaped.DimIndex(op)
	if !ok || op.Operand(0).DefinedBy("tensor.empty", bufferization.AllocTensorName) == nil {
		return errOtherProducer
	}
	rw.Replace(op, rw.IndexValue(shaped.ResultDim(rw.Builder, op.Operand(0), dim)))
	return nil
}

// empty(%c4) => cast(empty() : tensor<4xf32>), for any op that lists the dynamic sizes of its result.
func foldConstantSizes(rw *payload.Rewriter, op *payload.Op) error {
	slot := 0
	if op.Is("memref.view") {
		slot = 2
	}
	t := op.Result(0).Type()
	start, end := op.GroupRange(slot)
	if start == end {
		return errNoConstantSize
	}
	shape, values := payload.SplitMixed(shaped.FoldedSizes(payload.JoinMixed(t.Shape(), op.Operands()[start:end])))
	if len(values) == end-start || !memref.CanCast(t.WithShape(shape), t) && t.IsMemRef() {
		return errNoConstantSize
	}
	spec := respecify(rw, op)
	spec.Operands[slot] = values
	spec.Results[0] = t.WithShape(shape)
	return replaceThroughCast(rw, op, rw.Create(op.Name(), spec).Result(0))
}

// extract(cast(x)) => extract(x)
func elementOfTensorCast(rw *payload.Rewriter, op *payload.Op) error {
	cast := op.Operand(0).DefinedBy("tensor.cast")
	if cast == nil || !cast.Operand(0).Type().IsRanked() {
		return errOtherProducer
	}
	rw.SetOperand(op, 0, cast.Operand(0))
	return nil
}

// extract(index_cast(x)) => index_cast(extract(x))
func elementOfIndexCast(rw *payload.Rewriter, op *payload.Op) error {
	cast := op.Operand(0).DefinedBy("arith.index_cast")
	if cast == nil {
		return errOtherProducer
	}
	element := tensor.Extract(rw.Builder, cast.Operand(0), op.Group("indices")...)
	rw.ReplaceWithNew(op, cast.Name(), payload.Spec{Args: []*payload.Value{element}, Results: op.ResultTypes()})
	return nil
}

// extract(generate {body}, indices) => body(indices)
func elementOfGenerate(rw *payload.Rewriter, op *payload.Op) error {
	generate := op.Operand(0).DefinedBy("tensor.generate")
	if generate == nil || generate.Access()&(payload.Writes|payload.Frees) != 0 {
		return errOtherProducer
	}
	if generate.Access() != 0 && mayWriteBetween(generate, op) {
		return payload.NoMatch("the memory that the region reads may have changed")
	}
	rw.Replace(op, rw.CloneBody(generate.Body(), op.Group("indices"), nil)...)
	return nil
}

// mayWriteBetween reports whether memory may change after first and before last, which it dominates.
func mayWriteBetween(first, last *payload.Op) bool {
	end := first.Block().AncestorOf(last)
	if end == nil || end != last && end.Access()&(payload.Writes|payload.Frees) != 0 {
		return true
	}
	for op := first.Next(); op != nil && op != end; op = op.Next() {
		if op.Access()&(payload.Writes|payload.Frees) != 0 {
			return true
		}
	}
	return false
}

// gatherConstantElements makes a constant of elements that have no scalar constant of their own: complex numbers, and poison.
func gatherConstantElements(rw *payload.Rewriter, op *payload.Op) error {
	t := op.Result(0).Type()
	var raw []byte
	for _, v := range op.Operands() {
		element := constantElement(v)
		if element == "" {
			return payload.NoMatch("an element is not constant")
		}
		raw = append(raw, element...)
	}
	rw.Replace(op, rw.Constant(payload.DenseFromBytes(t, string(raw))))
	return nil
}

// constantElement is the bytes of a number, of poison, or of a value that is extracted from a splat; or "".
func constantElement(v *payload.Value) string {
	value := v.Constant()
	if extract := v.DefinedBy("tensor.extract"); extract != nil {
		if dense, ok := extract.Operand(0).Constant().(payload.DenseAttr); ok && dense.IsSplat() {
			return dense.Bytes()
		}
	}
	if value == nil || !v.Type().IsIntOrIndex() && !v.Type().IsFloat() {
		return ""
	}
	if arith.IsPoison(value) {
		value = arith.Zero(v.Type())
	}
	return payload.Dense(payload.TensorOf(nil, v.Type()), value).Bytes()
}
