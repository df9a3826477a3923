package canon

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// replaceByBroadcast broadcasts v to the op's result type.
func replaceByBroadcast(rw *payload.Rewriter, op *payload.Op, v *payload.Value) error {
	rw.Replace(op, vector.Broadcast(rw.Builder, v, op.Result(0).Type()))
	return nil
}

// replaceByShapeCast casts v to the op's result type.
func replaceByShapeCast(rw *payload.Rewriter, op *payload.Op, v *payload.Value) error {
	rw.Replace(op, vector.ShapeCast(rw.Builder, v, op.Result(0).Type()))
	return nil
}

// splatSource is the scalar that v is a broadcast of, or nil.
func splatSource(v *payload.Value) *payload.Value {
	if broadcast := v.DefinedBy(vector.BroadcastName); broadcast != nil && !broadcast.Operand(0).Type().IsVector() {
		return broadcast.Operand(0)
	}
	return nil
}

func extractOfBroadcast(rw *payload.Rewriter, op *payload.Op) error {
	producer := op.Operand(0).Op()
	t := op.Result(0).Type()
	if !vector.IsBroadcastLike(producer) || !t.IsVector() || !vector.CanBroadcast(producer.Operand(0).Type(), t) {
		return payload.NoMatch("the source is no broadcast of something smaller than the result")
	}
	return replaceByBroadcast(rw, op, producer.Operand(0))
}

func extractOfCreateMask(rw *payload.Rewriter, op *payload.Op) error {
	mask := op.Operand(0).DefinedBy(vector.CreateMaskName)
	t := op.Result(0).Type()
	position := op.Ints("static_position")
	if mask == nil || !t.IsVector() || len(position) == mask.NumOperands() {
		return payload.NoMatch("it takes no row of a create_mask")
	}
	empty := vector.StateOf(mask.Result(0)) == vector.NoLanes
	unknown := false
	for i, at := range position {
		bound, known := mask.Operand(i).ConstantInt()
		dim := vector.DimsOf(mask.Result(0).Type())[i]
		empty = empty || known && at >= bound
		unknown = unknown || !known || at == payload.Dynamic && (bound < dim.Size || dim.Scalable)
	}
	switch {
	case empty:
		rw.Replace(op, vector.Zero(rw.Builder, t))
	case unknown:
		return payload.NoMatch("the row may or may not be within the bounds")
	default:
		rw.Replace(op, vector.CreateMask(rw.Builder, t, mask.Operands()[len(position):]))
	}
	return nil
}

func extractOfShapeCast(rw *payload.Rewriter, op *payload.Op) error {
	cast := op.Operand(0).DefinedBy(vector.ShapeCastName)
	t := op.Result(0).Type()
	if cast == nil || !t.IsVector() || t.NumElements() != op.Operand(0).Type().NumElements() {
		return payload.NoMatch("it does not take all of a shape cast")
	}
	return replaceByShapeCast(rw, op, cast.Operand(0))
}

func extractRowOfElements(rw *payload.Rewriter, op *payload.Op) error {
	elements := op.Operand(0).DefinedBy(vector.FromElementsName)
	t := op.Result(0).Type()
	position, static := vector.StaticPosition(op)
	if elements == nil || !static || !t.IsVector() || slices.Contains(position, vector.PoisonIndex) {
		return payload.NoMatch("it takes no constant row of a from_elements")
	}
	start := vector.Linearize(position, op.Operand(0).Type().Shape())
	rw.Replace(op, vector.FromElements(rw.Builder, t, elements.Operands()[start:start+t.NumElements()]))
	return nil
}

func insertOfEverything(rw *payload.Rewriter, op *payload.Op) error {
	part := op.Operand(0).Type()
	whole := op.Result(0).Type()
	if !part.IsVector() || !slices.Equal(vector.WithoutUnits(vector.DimsOf(part)), vector.WithoutUnits(vector.DimsOf(whole))) {
		return payload.NoMatch("some of the destination stays")
	}
	return replaceByBroadcast(rw, op, op.Operand(0))
}

func insertOfSameSplat(rw *payload.Rewriter, op *payload.Op) error {
	if scalar := splatSource(op.Operand(0)); scalar == nil || scalar != splatSource(op.Operand(1)) {
		return payload.NoMatch("the operands do not repeat one scalar")
	}
	rw.Replace(op, op.Operand(1))
	return nil
}

// insertsToFromElements rewrites the last of a chain of inserts that sets every lane.
func insertsToFromElements(rw *payload.Rewriter, op *payload.Op) error {
	const partial = payload.NoMatch("it does not end a private chain of inserts that sets every lane")
	t := op.Result(0).Type()
	for use := range op.Result(0).Uses() {
		if use.Owner().Is(vector.InsertName) && use.Index() == 1 {
			return partial
		}
	}
	var chain []*payload.Op
	var most int64
	for insert := op; insert != nil; insert = insert.Operand(1).DefinedBy(vector.InsertName) {
		position, static := vector.StaticPosition(insert)
		if !static || slices.Contains(position, vector.PoisonIndex) || insert != op && insert.Result(0).OnlyUse() == nil {
			return partial
		}
		chain = append(chain, insert)
		most = most + insert.Operand(0).Type().NumElements()
	}
	if t.IsScalable() || most < t.NumElements() {
		return partial
	}
	start := func(insert *payload.Op) int64 { return vector.Linearize(insert.Ints("static_position"), t.Shape()) }
	elements := make([]*payload.Value, t.NumElements())
	missing := t.NumElements()
	needed := 0
	for ; missing > 0 && needed < len(chain); needed++ {
		part := chain[needed].Operand(0)
		lanes := elements[start(chain[needed]):]
		for i := range part.Type().NumElements() {
			if lanes[i] == nil {
				lanes[i] = part
				missing--
			}
		}
	}
	if missing > 0 {
		return partial
	}
	for _, insert := range slices.Backward(chain[:needed]) {
		if part := insert.Operand(0); part.Type().IsVector() {
			copy(elements[start(insert):], vector.ToElements(rw.Builder, part))
		} else {
			elements[start(insert)] = part
		}
	}
	rw.Replace(op, vector.FromElements(rw.Builder, t, elements))
	return nil
}

func equalElementsToBroadcast(rw *payload.Rewriter, op *payload.Op) error {
	if len(slices.Compact(op.Operands())) > 1 {
		return payload.NoMatch("the elements differ")
	}
	return replaceByBroadcast(rw, op, op.Operand(0))
}

// orderedElementsToShapeCast matches elements that are, in order, all of one row of a vector.
func orderedElementsToShapeCast(rw *payload.Rewriter, op *payload.Op) error {
	const scattered = payload.NoMatch("the elements are not one row of a vector")
	first := op.Operand(0).DefinedBy(vector.ExtractName)
	if first == nil || op.NumOperands() == 1 || first.Operand(0).Type().IsScalable() {
		return scattered
	}
	source := first.Operand(0)
	row := first.Ints("static_position")
	shape := source.Type().Shape()
	start := vector.Linearize(row, shape)
	for i, element := range op.Operands() {
		extract := element.DefinedBy(vector.ExtractName)
		if extract == nil || extract.Operand(0) != source ||
			!slices.Equal(extract.Ints("static_position"), vector.Delinearize(start+int64(i), shape)) {
			return scattered
		}
	}
	for len(row) > 0 && row[len(row)-1] == 0 && shaped.Product(shape[len(row):]) < int64(op.NumOperands()) {
		row = row[:len(row)-1]
	}
	if shaped.Product(shape[len(row):]) != int64(op.NumOperands()) {
		return scattered
	}
	return replaceByShapeCast(rw, op, vector.Extract(rw.Builder, source, row...))
}

func elementsOfBroadcast(rw *payload.Rewriter, op *payload.Op) error {
	broadcast := op.Operand(0).DefinedBy(vector.BroadcastName)
	if broadcast == nil || !broadcast.Operand(0).Type().IsVector() || op.Operand(0).Type().IsScalable() {
		return payload.NoMatch("the source is no broadcast of a vector")
	}
	from := broadcast.Operand(0).Type().Shape()
	to := op.Operand(0).Type().Shape()
	distinct := vector.ToElements(rw.Builder, broadcast.Operand(0))
	elements := make([]*payload.Value, op.NumResults())
	for lane := range elements {
		position := vector.Delinearize(int64(lane), to)[len(to)-len(from):]
		for i, size := range from {
			position[i] %= size
		}
		elements[lane] = distinct[vector.Linearize(position, from)]
	}
	rw.Replace(op, elements...)
	return nil
}

func reinsertedVectorSlice(rw *payload.Rewriter, op *payload.Op) error {
	slice := op.Operand(0).DefinedBy(vector.ExtractStridedSliceName)
	if slice == nil || slice.Operand(0) != op.Operand(1) || slice.Attr("offsets") != op.Attr("offsets") {
		return payload.NoMatch("it does not put a slice back where it came from")
	}
	rw.Replace(op, op.Operand(1))
	return nil
}

func insertConstantSlice(rw *payload.Rewriter, op *payload.Op) error {
	part, constantPart := op.Operand(0).Constant().(payload.DenseAttr)
	whole, constantWhole := op.Operand(1).Constant().(payload.DenseAttr)
	t := op.Result(0).Type()
	if !constantPart || !constantWhole || t.IsScalable() || t.NumElements() > vector.MostCopiedLanes && op.Operand(1).OnlyUse() == nil {
		return payload.NoMatch("the operands are not small constants")
	}
	lanes := make([]payload.Attr, whole.Len())
	for i := range lanes {
		lanes[i] = whole.At(i)
	}
	shape := slices.Concat(vector.Repeat[int64](1, t.Rank()-part.Type().Rank()), part.Type().Shape())
	corner := vector.Linearize(op.Ints("offsets"), t.Shape())
	for i := range part.Len() {
		lanes[corner+vector.Linearize(vector.Delinearize(int64(i), shape), t.Shape())] = part.At(i)
	}
	rw.Replace(op, rw.Constant(payload.Dense(t, lanes...)))
	return nil
}

func sliceOfMask(rw *payload.Rewriter, op *payload.Op) error {
	switch mask := op.Operand(0).Op(); {
	case mask.Is(vector.CreateMaskName):
		limits := mask.Operands()
		for i, offset := range op.Ints("offsets") {
			limits[i] = rw.Value("arith.subi", limits[i], rw.Index(offset))
		}
		rw.Replace(op, vector.CreateMask(rw.Builder, op.Result(0).Type(), limits))
	case mask.Is(vector.ConstantMaskName):
		limits := vector.MaskBounds(mask)
		for i, offset := range op.Ints("offsets") {
			limits[i] -= offset
		}
		replaceByConstantMask(rw, op, limits)
	default:
		return payload.NoMatch("the source is no mask with bounds")
	}
	return nil
}

func sliceOfBroadcast(rw *payload.Rewriter, op *payload.Op) error {
	broadcast := op.Operand(0).DefinedBy(vector.BroadcastName)
	if broadcast == nil {
		return payload.NoMatch("the source is no broadcast")
	}
	source := broadcast.Operand(0)
	offsets := op.Ints("offsets")
	sizes := op.Ints("sizes")
	if t := op.Result(0).Type(); !vector.CanBroadcast(source.Type(), t) {
		added := t.Rank() - source.Type().Rank()
		offsets = offsets[added:]
		sizes = sizes[added:]
		for i := range offsets {
			if source.Type().Dim(i) == 1 {
				offsets[i] = 0
				sizes[i] = 1
			}
		}
		source = vector.ExtractSlice(rw.Builder, source, offsets, sizes)
	}
	return replaceByBroadcast(rw, op, source)
}

func contiguousSliceToExtract(rw *payload.Rewriter, op *payload.Op) error {
	whole := op.Operand(0).Type()
	sizes := op.Ints("sizes")
	lead := len(sizes)
	for lead > 0 && sizes[lead-1] == whole.Dim(lead-1) {
		lead--
	}
	if whole.IsScalable() || lead == 0 || lead == whole.Rank() || shaped.Product(sizes[:lead]) != 1 {
		return payload.NoMatch("the slice is not one row")
	}
	for lead < len(sizes)-1 && sizes[lead] == 1 {
		lead++
	}
	return replaceByShapeCast(rw, op, vector.Extract(rw.Builder, op.Operand(0), op.Ints("offsets")[:lead]...))
}
