package tensor

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

var (
	staticTensor = &payload.Constraint{
		Name: "a tensor of static shape", Match: func(t *payload.Type) bool { return t.IsTensor() && t.IsStatic() },
	}
	indexTensor = &payload.Constraint{Name: "a ranked tensor of signless integers or indices", Match: func(t *payload.Type) bool {
		return t.IsTensor() && t.IsRanked() && t.Elem().IsIntOrIndex() && t.Elem().Signedness() == payload.Signless
	}}
	writesDest = trait.DestinationPassing{Inits: "dest"}
)

var extractDef = payload.OpDef{
	Name: "tensor.extract",
	Doc:  "Reads one element of a tensor.",
	Operands: []payload.Slot{
		{Name: "tensor", Type: payload.RankedTensor}, {Name: "indices", Type: payload.IndexOnly, Arity: payload.Variadic},
	},
	Results: []payload.Slot{{Name: "result", SameAs: "tensor", Derive: (*payload.Type).Elem, Hint: "extracted"}},
	Format:  "$tensor `[` $indices `]` attr-dict `:` type($tensor)",
	Effects: payload.Pure,
	Verify:  func(op *payload.Op) error { return shaped.VerifyIndices(op, "tensor", "indices") },
	Fold:    foldExtract,
}

// Extract builds a tensor.extract.
func Extract(b *payload.Builder, source *payload.Value, indices ...*payload.Value) *payload.Value {
	return b.Value("tensor.extract", append([]*payload.Value{source}, indices...)...)
}

func foldExtract(op *payload.Op, consts []payload.Attr) []payload.Folded {
	source := op.Operand(0)
	indices := op.Group("indices")
	dense, isDense := consts[0].(payload.DenseAttr)
	isDense = isDense && !source.Type().Elem().IsComplex()
	if isDense && dense.IsSplat() {
		return payload.FoldedTo(dense.At(0))
	}
	if insert := source.DefinedBy("tensor.insert"); insert != nil &&
		slices.EqualFunc(indices, insert.Group("indices"), func(a, b *payload.Value) bool {
			return a.Constant() != nil && a.Constant() == b.Constant()
		}) {
		return insert.Operand(0).Folded()
	}
	position := 0
	for dim, index := range indices {
		n, ok := index.ConstantInt()
		if !ok || n < 0 || n >= source.Type().Dim(dim) {
			return nil
		}
		position = position*int(source.Type().Dim(dim)) + int(n)
	}
	if elements := source.DefinedBy("tensor.from_elements"); elements != nil {
		return elements.Operand(position).Folded()
	}
	if isDense {
		return payload.FoldedTo(dense.At(position))
	}
	return nil
}

var insertDef = payload.OpDef{
	Name: "tensor.insert",
	Doc:  "Gives a copy of a tensor with one element replaced.",
	Operands: []payload.Slot{
		{Name: "scalar", SameAs: "dest", Derive: (*payload.Type).Elem},
		{Name: "dest", Type: payload.RankedTensor},
		{Name: "indices", Type: payload.IndexOnly, Arity: payload.Variadic},
	},
	Results: []payload.Slot{{Name: "result", Type: payload.RankedTensor, SameAs: "dest", Hint: "inserted"}},
	Format:  "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)",
	Effects: payload.Pure,
	Impls:   []any{&writesDest},
	Verify:  func(op *payload.Op) error { return shaped.VerifyIndices(op, "dest", "indices") },
	Fold: func(_ *payload.Op, consts []payload.Attr) []payload.Folded {
		if dense, ok := consts[1].(payload.DenseAttr); ok && dense.IsSplat() && dense.At(0) == consts[0] {
			return payload.FoldedTo(dense)
		}
		return nil
	},
}

// Insert builds a tensor.insert.
func Insert(b *payload.Builder, scalar, dest *payload.Value, indices ...*payload.Value) *payload.Value {
	return b.Value("tensor.insert", append([]*payload.Value{scalar, dest}, indices...)...)
}

var fromElementsDef = payload.OpDef{
	Name:     "tensor.from_elements",
	Doc:      "Makes a tensor of its operands, in row-major order.",
	Operands: []payload.Slot{{Name: "elements", Arity: payload.Variadic, SameAs: "result", Derive: (*payload.Type).Elem}},
	Results:  []payload.Slot{{Name: "result", Type: staticTensor, Hint: "from_elements"}},
	Format:   "$elements attr-dict `:` type($result)",
	Effects:  payload.Pure,
	Verify: func(op *payload.Op) error {
		if t := op.Result(0).Type(); t.NumElements() != int64(op.NumOperands()) {
			return op.Errorf("%v has %d elements, and %d are given", t, t.NumElements(), op.NumOperands())
		}
		return nil
	},
	Fold: func(op *payload.Op, consts []payload.Attr) []payload.Folded { return foldToDense(op, consts) },
}

// foldToDense folds an op to a constant of these elements, if they are all numbers.
func foldToDense(op *payload.Op, elems []payload.Attr) []payload.Folded {
	t := op.Result(0).Type()
	if !t.IsStatic() || !t.Elem().IsIntOrIndex() && !t.Elem().IsFloat() {
		return nil
	}
	for _, elem := range elems {
		switch elem.(type) {
		case payload.IntAttr, payload.FloatAttr:
		default:
			return nil
		}
	}
	return payload.FoldedTo(payload.Dense(t, elems...))
}

// foldSplat folds an op that only rearranges the elements of its first operand, if they are all equal.
func foldSplat(op *payload.Op, consts []payload.Attr) []payload.Folded {
	if dense, ok := consts[0].(payload.DenseAttr); ok && dense.IsSplat() && op.Result(0).Type().IsStatic() {
		return payload.FoldedTo(dense.Reshape(op.Result(0).Type()))
	}
	return nil
}

var splatDef = payload.OpDef{
	Name: "tensor.splat",
	Doc:  "Makes a tensor whose elements all equal one value.",
	Operands: []payload.Slot{
		{Name: "input", SameAs: "aggregate", Derive: (*payload.Type).Elem},
		{Name: "dynamicSizes", Type: payload.IndexOnly, Arity: payload.Variadic},
	},
	Results: []payload.Slot{{Name: "aggregate", Type: payload.RankedTensor, Hint: "splat"}},
	Format:  "$input (`[` $dynamicSizes^ `]`)? attr-dict `:` type($aggregate)",
	Effects: payload.Pure,
	Impls:   []any{&shapeOfTrailingOperands},
	Verify:  func(op *payload.Op) error { return shaped.VerifyDynamicSizes(op, "dynamicSizes") },
	Fold:    func(op *payload.Op, consts []payload.Attr) []payload.Folded { return foldToDense(op, consts[:1]) },
}

var generateDef = payload.OpDef{
	Name:     "tensor.generate",
	Doc:      "Makes a tensor whose region computes each element from its indices.",
	Operands: []payload.Slot{{Name: "dynamicExtents", Type: payload.IndexOnly, Arity: payload.Variadic}},
	Results:  []payload.Slot{{Name: "result", Type: payload.RankedTensor, Hint: "generated"}},
	Regions:  []payload.RegionSlot{{Name: "body", Terminator: "tensor.yield"}},
	Format:   "$dynamicExtents $body attr-dict `:` type($result)",
	Effects:  payload.NestedEffects,
	Impls:    []any{&shapeOfTrailingOperands},
	// Its extents may be valid only where it stands.
	Speculatable: func(*payload.Op) bool { return false },
	Verify: func(op *payload.Op) error {
		if err := shaped.VerifyDynamicSizes(op, "dynamicExtents"); err != nil {
			return err
		}
		return verifyElementBody(op)
	},
}

// verifyElementBody checks a region that maps the indices of op's result to an element.
func verifyElementBody(op *payload.Op) error {
	t := op.Result(0).Type()
	args := payload.TypesOf(op.Body().Args())
	if !slices.Equal(args, shaped.IndexTypes(t.Rank())) {
		return op.Errorf("its region takes %v, and must take one index per dimension of %v", args, t)
	}
	if yielded := op.Body().Last().Operand(0).Type(); yielded != t.Elem() {
		return op.Errorf("its region yields %v, but the elements are %v", yielded, t.Elem())
	}
	return nil
}

// YieldingRegion builds the region of a tensor.pad or tensor.generate that gives one value everywhere.
func YieldingRegion(b *payload.Builder, rank int, value *payload.Value) *payload.Region {
	block := payload.NewBlock(shaped.IndexTypes(rank)...)
	b.At(payload.AtEnd(block)).Create("tensor.yield", payload.Spec{Args: []*payload.Value{value}})
	return payload.NewRegion(block)
}

var yieldDef = payload.OpDef{
	Name:     "tensor.yield",
	Doc:      "Gives the element that the region of a tensor.generate or tensor.pad computes.",
	Operands: []payload.Slot{{Name: "value"}},
	Format:   "$value attr-dict `:` type($value)",
	Traits:   payload.Terminator,
	Effects:  payload.Pure,
	Parents:  []string{"tensor.generate", PadName},
}

var gatherDef = payload.OpDef{
	Name:     "tensor.gather",
	Doc:      "Collects the slices of a tensor that lie at a list of coordinates.",
	Operands: []payload.Slot{{Name: "source", Type: payload.RankedTensor}, {Name: "indices", Type: indexTensor}},
	Results:  []payload.Slot{{Name: "result", Type: payload.RankedTensor, Hint: "gather"}},
	Attrs:    []payload.AttrSlot{{Name: "gather_dims", Kind: payload.DenseI64s}, {Name: "unique", Kind: payload.Unit}},
	Format: "$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` (`unique` $unique^)? attr-dict `:` " +
		"functional-type(operands, results)",
	Effects: payload.Pure,
	Verify: func(op *payload.Op) error {
		return verifyCoordinates(op, "gather_dims", op.Operand(0).Type(), op.Result(0).Type())
	},
	Fold: foldSplat,
}

var scatterDef = payload.OpDef{
	Name: "tensor.scatter",
	Doc:  "Gives a copy of a tensor in which the slices at a list of coordinates are replaced.",
	Operands: []payload.Slot{
		{Name: "source", Type: payload.RankedTensor}, {Name: "dest", Type: payload.RankedTensor}, {Name: "indices", Type: indexTensor},
	},
	Results: []payload.Slot{{Name: "result", Type: payload.RankedTensor, Hint: "scatter"}},
	Attrs:   []payload.AttrSlot{{Name: "scatter_dims", Kind: payload.DenseI64s}, {Name: "unique", Kind: payload.Unit}},
	Format: "$source `into` $dest `[` $indices `]` `scatter_dims` `(` $scatter_dims `)` (`unique` $unique^)? attr-dict `:` " +
		"functional-type(operands, results)",
	Effects: payload.Pure,
	Verify: func(op *payload.Op) error {
		if !op.Flag("unique") {
			return op.Errorf("it needs 'unique': what repeated coordinates would mean is not defined")
		}
		return verifyCoordinates(op, "scatter_dims", op.Operand(1).Type(), op.Operand(0).Type())
	},
}

// verifyCoordinates checks that parts is the type of the slices of whole that op's indices address.
func verifyCoordinates(op *payload.Op, attr string, whole, parts *payload.Type) error {
	dims := op.Ints(attr)
	indices := op.Named("indices").Type().Shape()
	if len(dims) == 0 || len(indices) == 0 || indices[len(indices)-1] != int64(len(dims)) {
		return op.Errorf("%s has %d entries; it needs at least one, and as many as the last dimension of %v",
			attr, len(dims), op.Named("indices").Type())
	}
	shape := slices.Clone(whole.Shape())
	addressed := make([]bool, whole.Rank())
	for i, dim := range dims {
		if dim < 0 || dim >= int64(whole.Rank()) || i > 0 && dim <= dims[i-1] {
			return op.Errorf("%s is %v, and must list dimensions of %v in increasing order", attr, dims, whole)
		}
		shape[dim] = 1
		addressed[dim] = true
	}
	batch := indices[:len(indices)-1]
	full := whole.WithShape(slices.Concat(batch, shape))
	reduced := whole.WithShape(slices.Concat(batch, shaped.Kept(shape, addressed)))
	if parts != full && parts != reduced {
		return op.Errorf("the slices have type %v or %v, not %v", full, reduced, parts)
	}
	return nil
}
