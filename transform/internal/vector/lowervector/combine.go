package lowervector

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// ReductionToContract turns sums of products into contractions, and folds broadcasts and transposes into them.
func ReductionToContract() []*payload.Pattern {
	return []*payload.Pattern{
		replacing("sum-of-products", vector.MultiReductionName, sumOfProducts),
		replacing("contract-broadcasts", vector.ContractName, contractBroadcasts),
		replacing("contract-transposes", vector.ContractName, contractTransposes),
		replacing("transposed-contraction", vector.TransposeName, transposedContraction),
	}
}

// FoldExtensions makes contractions of widened operands contract the narrow ones.
func FoldExtensions() []*payload.Pattern {
	return []*payload.Pattern{replacing("contract-extensions", vector.ContractName, contractExtensions)}
}

// ProductsToOuterProduct recognizes the product of a broadcast column and a broadcast row.
func ProductsToOuterProduct() []*payload.Pattern {
	return []*payload.Pattern{
		replacing("column-times-row", "arith.mulf", columnTimesRow), replacing("column-times-row", "arith.muli", columnTimesRow),
	}
}

func sumOfProducts(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
	product := op.Operand(0).DefinedBy("arith.mulf", "arith.muli")
	reduced := vector.ReducedDims(op)
	if product == nil || vector.KindOf(op) != vector.Add || !slices.Contains(reduced, true) {
		return nil, payload.NoMatch("it is no sum of products")
	}
	all := payload.IdentityMap(len(reduced))
	c := vector.Contraction{
		Operands: [3]*payload.Value{product.Operand(0), product.Operand(1), op.Operand(1)},
		Maps:     [3]*payload.AffineMap{all, all, all.WithResults(shaped.Kept(all.Results(), reduced)...)},
		Loops:    make([]payload.LoopKind, len(reduced)), Kind: vector.Add,
	}
	for _, dim := range op.Ints("reduction_dims") {
		c.Loops[dim] = payload.Reduction
	}
	return vector.MaskedValue(b, c.Build(b), mask), nil
}

// loopsOf lists the loop that indexes each dimension of an operand.
func loopsOf(c vector.Contraction, operand int) []int {
	loops, _ := c.Maps[operand].Projection()
	return loops
}

// withoutLoops drops the marked loops from a contraction's maps and loop list.
func withoutLoops(c vector.Contraction, dropped []bool) vector.Contraction {
	kept := shaped.Kept(lists.Iota(0, len(dropped)), dropped)
	for i := range c.Maps {
		var loops []int
		for _, loop := range loopsOf(c, i) {
			if !dropped[loop] {
				loops = append(loops, slices.Index(kept, int64(loop)))
			}
		}
		c.Maps[i] = payload.ProjectionMap(len(kept), loops)
	}
	c.Loops = shaped.Kept(c.Loops, dropped)
	return c
}

func withoutLoop(c vector.Contraction, loop int) vector.Contraction {
	dropped := make([]bool, len(c.Loops))
	dropped[loop] = true
	return withoutLoops(c, dropped)
}

// skipBroadcast makes an operand the source of its broadcast, if that only adds loops that are not summed over.
func skipBroadcast(c *vector.Contraction, operand int) bool {
	broadcast := c.Operands[operand].DefinedBy(vector.BroadcastName)
	if broadcast == nil {
		return false
	}
	source := broadcast.Operand(0)
	dims := vector.DimsOf(c.Operands[operand].Type())
	loops := loopsOf(*c, operand)
	added := len(dims) - source.Type().Rank()
	if !source.Type().IsVector() || added == 0 || !slices.Equal(dims[added:], vector.DimsOf(source.Type())) {
		return false
	}
	for i, loop := range loops[:added] {
		if dims[i] != vector.Unit && c.Loops[loop] == payload.Reduction {
			return false
		}
	}
	c.Operands[operand] = source
	c.Maps[operand] = payload.ProjectionMap(len(c.Loops), loops[added:])
	return true
}

func contractBroadcasts(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
	c := vector.ContractionOf(op)
	lhs := skipBroadcast(&c, 0)
	rhs := skipBroadcast(&c, 1)
	if !lhs && !rhs {
		return nil, payload.NoMatch("neither operand is a broadcast along parallel loops")
	}
	unused := make([]bool, len(c.Loops))
	contracted := false
	for loop, kind := range c.Loops {
		inLHS := c.Maps[0].UsesDim(loop)
		inRHS := c.Maps[1].UsesDim(loop)
		unused[loop] = !inLHS && !inRHS
		contracted = contracted || inLHS && inRHS && kind == payload.Reduction
		if unused[loop] && (c.Maps[2].UsesDim(loop) || mask != nil && mask.Type().Dim(loop) != 1) {
			return nil, payload.NoMatch("a loop would index only the accumulator or the mask")
		}
	}
	if !contracted {
		return nil, payload.NoMatch("no contracted loop would be left")
	}
	if mask != nil && slices.Contains(unused, true) {
		mask = reshaped(b, mask, shaped.Kept(vector.DimsOf(mask.Type()), unused))
	}
	return vector.MaskedValue(b, withoutLoops(c, unused).Build(b), mask), nil
}

// skipTranspose makes an operand the source of its transpose, if it is one.
func skipTranspose(c *vector.Contraction, operand int) bool {
	transpose := c.Operands[operand].DefinedBy(vector.TransposeName)
	if transpose != nil {
		loops := lists.Pick(loopsOf(*c, operand), linalg.InversePermutation(vector.Permutation(transpose)))
		c.Operands[operand] = transpose.Operand(0)
		c.Maps[operand] = payload.ProjectionMap(len(c.Loops), loops)
	}
	return transpose != nil
}

func contractTransposes(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
	c := vector.ContractionOf(op)
	lhs := skipTranspose(&c, 0)
	rhs := skipTranspose(&c, 1)
	if !lhs && !rhs {
		return nil, payload.NoMatch("neither operand is a transpose")
	}
	return vector.MaskedValue(b, c.Build(b), mask), nil
}

// transpose(contract(a, b, transpose(c))) => contract(a, b, c), where the transposes cancel.
func transposedContraction(b *payload.Builder, op *payload.Op, _ *payload.Value) (*payload.Value, error) {
	const other = payload.NoMatch("it does not undo the transpose of a contraction's accumulator")
	contract := op.Operand(0).DefinedBy(vector.ContractName)
	if contract == nil || op.Operand(0).OnlyUse() == nil {
		return nil, other
	}
	inner := contract.Operand(2).DefinedBy(vector.TransposeName)
	if inner == nil || !slices.Equal(vector.Permutation(inner), linalg.InversePermutation(vector.Permutation(op))) {
		return nil, other
	}
	c := vector.ContractionOf(contract)
	skipTranspose(&c, 2)
	return c.Build(b), nil
}

func contractExtensions(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
	lhs := op.Operand(0).DefinedBy("arith.extf", "arith.extsi")
	rhs := op.Operand(1).Op()
	if lhs == nil || !rhs.Is(lhs.Name()) || lhs.Operand(0).Type().Elem() != rhs.Operand(0).Type().Elem() {
		return nil, payload.NoMatch("the operands are not widened from one type")
	}
	c := vector.ContractionOf(op)
	c.Operands[0] = lhs.Operand(0)
	c.Operands[1] = rhs.Operand(0)
	return vector.MaskedValue(b, c.Build(b), mask), nil
}

// repeatedRow is the vector that each row of a matrix is a copy of, or nil.
func repeatedRow(matrix *payload.Value) *payload.Value {
	if broadcast := matrix.DefinedBy(vector.BroadcastName); broadcast != nil && matrix.Type().Rank() == 2 &&
		broadcast.Operand(0).Type() == vector.DropLeading(matrix.Type(), 1) {
		return broadcast.Operand(0)
	}
	return nil
}

func columnTimesRow(b *payload.Builder, op *payload.Op, _ *payload.Value) (*payload.Value, error) {
	for i := range 2 {
		transpose := op.Operand(i).DefinedBy(vector.TransposeName)
		rhs := repeatedRow(op.Operand(1 - i))
		if transpose == nil || rhs == nil || slices.IsSorted(vector.Permutation(transpose)) {
			continue
		}
		if lhs := repeatedRow(transpose.Operand(0)); lhs != nil && (rhs.Type().IsScalable() || !lhs.Type().IsScalable()) {
			return vector.OuterProduct(b, vector.Add, lhs, rhs, nil), nil
		}
	}
	return nil, payload.NoMatch("it is no product of a column and a row")
}
