package shaped

import "github.com/tinytile/tinytile/payload"

// The formats that the tensor and memref dialects share.
const (
	SliceFormat = "`` custom<DynamicIndexList>($offsets, $static_offsets) custom<DynamicIndexList>($sizes, $static_sizes) " +
		"custom<DynamicIndexList>($strides, $static_strides)"
	CollapseFormat = "$src $reassociation attr-dict `:` type($src) `into` type($result)"
	ExpandFormat   = "$src $reassociation `output_shape` custom<DynamicIndexList>($output_shape, $static_output_shape) " +
		"attr-dict `:` type($src) `into` type($result)"
)

// The attributes of collapse_shape and expand_shape.
var (
	CollapseAttrs = []payload.AttrSlot{{Name: "reassociation", Kind: ReassociationKind}}
	ExpandAttrs   = []payload.AttrSlot{
		{Name: "reassociation", Kind: ReassociationKind}, {Name: "static_output_shape", Kind: payload.DenseI64s},
	}
)

// SameSlice reports whether two slicing ops have the very same offsets, sizes and strides.
func SameSlice(a, b *payload.Op) bool {
	for i := range SliceAttrs {
		if a.Attr(SliceAttrs[i].Name) != b.Attr(SliceAttrs[i].Name) {
			return false
		}
	}
	for i, j := a.NumOperands()-1, b.NumOperands()-1; a.Operand(i).Type().IsIndex(); i, j = i-1, j-1 {
		if a.Operand(i) != b.Operand(j) {
			return false
		}
	}
	return true
}

// FoldToOperand is the Fold hook of an op that does nothing if its result has the type of its first operand.
func FoldToOperand(op *payload.Op, _ []payload.Attr) []payload.Folded {
	if op.Operand(0).Type() != op.Result(0).Type() {
		return nil
	}
	return op.Operand(0).Folded()
}

// FoldRank is the Fold hook of a rank op.
func FoldRank(op *payload.Op, _ []payload.Attr) []payload.Folded {
	if t := op.Operand(0).Type(); t.IsRanked() {
		return payload.FoldedTo(payload.Int(payload.Index, int64(t.Rank())))
	}
	return nil
}

// DimIndex returns the dimension that a dim op asks for, if that is a constant within the rank.
func DimIndex(op *payload.Op) (int, bool) {
	dim, ok := op.Operand(1).ConstantInt()
	return int(dim), ok && dim >= 0 && dim < int64(op.Operand(0).Type().Rank())
}

// IsDimInRange reports whether a dim op is known to ask for a dimension that exists.
func IsDimInRange(op *payload.Op) bool {
	_, ok := DimIndex(op)
	return ok
}

// FoldDim folds a dim op to the size that its source's type states, or else to what dynamic finds, if not nil.
func FoldDim(op *payload.Op, dynamic func(source *payload.Value, dim int) *payload.Value) []payload.Folded {
	dim, ok := DimIndex(op)
	if !ok {
		return nil
	}
	if size := op.Operand(0).Type().Dim(dim); size != payload.Dynamic {
		return payload.FoldedTo(payload.Int(payload.Index, size))
	}
	if size := dynamic(op.Operand(0), dim); size != nil {
		return size.Folded()
	}
	return nil
}

// SizeOperand returns the operand for a dynamic size of result, whose op lists those from operand first on.
func SizeOperand(result *payload.Value, dim, first int) *payload.Value {
	return result.Op().Operand(first + NumDynamic(result.Type().Shape()[:dim]))
}

// ReplaceOperands passes each operand through a function, and reports whether any changed.
func ReplaceOperands(rw *payload.Rewriter, op *payload.Op, replace func(*payload.Value) *payload.Value) bool {
	changed := false
	for i := range op.NumOperands() {
		if v := replace(op.Operand(i)); v != op.Operand(i) {
			rw.SetOperand(op, i, v)
			changed = true
		}
	}
	return changed
}

// VerifyDynamicSizes checks that an operand group has one value per dynamic size of the result.
func VerifyDynamicSizes(op *payload.Op, group string) error {
	t := op.Result(0).Type()
	given := len(op.Group(group))
	if t.NumDynamic() != given {
		return op.Errorf("%v has %d dynamic sizes, and %d are given", t, t.NumDynamic(), given)
	}
	return nil
}

// VerifyIndices checks that an operand group has one index per dimension of the named operand.
func VerifyIndices(op *payload.Op, indexed, group string) error {
	t := op.Named(indexed).Type()
	given := len(op.Group(group))
	if t.Rank() != given {
		return op.Errorf("%v takes %d indices, and %d are given", t, t.Rank(), given)
	}
	return nil
}

// VerifyShapeOperand checks a reshape op, whose second operand lists the sizes of its result.
func VerifyShapeOperand(op *payload.Op) error {
	from := op.Operand(0).Type()
	shape := op.Operand(1).Type()
	to := op.Result(0).Type()
	if from.Elem() != to.Elem() {
		return op.Errorf("%v and %v differ in element type", from, to)
	}
	if to.IsRanked() && shape.Dim(0) != int64(to.Rank()) {
		return op.Errorf("%v needs a shape of exactly %d sizes, not %v", to, to.Rank(), shape)
	}
	return nil
}
