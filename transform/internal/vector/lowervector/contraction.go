package lowervector

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// ContractionStrategy names the ops that a contraction is lowered to, where its shape allows.
type ContractionStrategy string

// The strategies. Any other, and any contraction that its strategy does not fit, is unrolled loop by loop.
const (
	ToDotProducts   ContractionStrategy = "dot"
	ToOuterProducts ContractionStrategy = "outerproduct"
	ToParallelArith ContractionStrategy = "parallelarith"
)

// Contraction lowers vector.contract. What its strategy does not fit loses one loop at a time, until that does or none is left.
//
//	contract(a, b, c) => for each k { c = outerproduct(column k of a, row k of b, c) }
//	contract(a, b, c) => for each i, j { c[i, j] += reduction(row i of a * column j of b) }
func Contraction(strategy ContractionStrategy) []*payload.Pattern {
	return []*payload.Pattern{unrolling("lower-contraction", vector.ContractName, strategy.lower)}
}

// OuterProduct lowers vector.outerproduct to one multiply-add per row.
//
//	outerproduct(a, b, acc) => row i is fma(broadcast(a[i]), b, acc[i])
func OuterProduct() []*payload.Pattern {
	return []*payload.Pattern{unrolling("lower-outerproduct", vector.OuterProductName, lowerOuterProduct)}
}

func (strategy ContractionStrategy) lower(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
	c := vector.ContractionOf(op)
	product, isProduct := asMatrixProduct(c)
	switch {
	case strategy == ToOuterProducts && isProduct && product.fitsOuterProducts():
		return product.byOuterProducts(b, mask), nil
	case c.Kind != vector.Add || c.Operands[0].Type().Elem() != c.Operands[2].Type().Elem():
		return nil, payload.NoMatch("only outer products lower other kinds and mixed precision")
	case strategy == ToDotProducts && isProduct && mask == nil && product.summed > 0 && !c.Operands[2].Type().IsScalable():
		return product.byDotProducts(b), nil
	case strategy == ToParallelArith && mask == nil && sumsOneTerm(c):
		return byParallelArith(b, c), nil
	}
	return unrollOneLoop(b, c, mask)
}

// matrixProduct is a contraction of a matrix with a matrix or a vector.
type matrixProduct struct {
	vector.Contraction
	summed int // The one reduction loop.
	rows   int // The operand that has the accumulator's first dimension.
}

func asMatrixProduct(c vector.Contraction) (matrixProduct, bool) {
	p := matrixProduct{Contraction: c, summed: slices.Index(c.Loops, payload.Reduction)}
	free := loopsOf(c, 2)
	lhs := c.Maps[0]
	rhs := c.Maps[1]
	if len(free) == 0 || len(free) != len(c.Loops)-1 || lhs.NumResults()+rhs.NumResults() != len(free)+2 ||
		slices.Contains(c.Loops[p.summed+1:], payload.Reduction) {
		return p, false
	}
	if !lhs.UsesDim(free[0]) {
		p.rows = 1
	}
	return p, len(free) == 1 || len(free) == 2 && p.summed == 2 && lhs.UsesDim(0) && rhs.UsesDim(1)
}

// operand returns lhs or rhs, transposed so that the summed loop is its first or its last dimension.
func (p matrixProduct) operand(b *payload.Builder, i int, summedFirst bool) *payload.Value {
	v := p.Operands[i]
	if v.Type().Rank() == 2 && (p.Maps[i].ResultOfDim(p.summed) == 0) != summedFirst {
		return vector.Transpose(b, v, []int64{1, 0})
	}
	return v
}

// fitsOuterProducts reports whether the sum can be unrolled, and the columns are scalable if the rows are.
func (p matrixProduct) fitsOuterProducts() bool {
	return !p.Extents()[p.summed].Scalable && !slices.Equal(p.Operands[2].Type().Scalable(), []bool{true, false})
}

func (p matrixProduct) byOuterProducts(b *payload.Builder, mask *payload.Value) *payload.Value {
	columns := p.operand(b, p.rows, true)
	rows := p.operand(b, 1-p.rows, true)
	acc := p.Operands[2]
	mask = vector.InOrder(b, mask, lists.Map(append([]int{p.summed}, loopsOf(p.Contraction, 2)...), func(loop int) int64 { return int64(loop) }))
	widen := func(v *payload.Value) *payload.Value { return arith.Cast(b, v, acc.Type().Elem(), false) }
	for k := range columns.Type().Dim(0) {
		lhs := row(b, columns, k)
		rhs := row(b, rows, k)
		lanes := row(b, mask, k)
		acc = vector.MaskedValue(b, vector.OuterProduct(b, p.Kind, widen(lhs), widen(rhs), acc), lanes)
	}
	return acc
}

func (p matrixProduct) byDotProducts(b *payload.Builder) *payload.Value {
	lhs := p.operand(b, p.rows, false)
	rhs := p.operand(b, 1-p.rows, false)
	acc := p.Operands[2]
	var current *payload.Value
	var columns []*payload.Value
	if acc.Type().Rank() == 1 {
		columns = append(columns, rhs)
	}
	dots := fillRows(b, vector.Zero(b, acc.Type()), acc.Type().Rank(), func(position ...int64) *payload.Value {
		column := append(position, 0)[1]
		if column == 0 {
			current = row(b, lhs, position[0])
		}
		if column == int64(len(columns)) {
			columns = append(columns, row(b, rhs, column))
		}
		return vector.Reduce(b, vector.Add, multiply(b, current, columns[column]), nil)
	})
	return b.Value(vector.Add.OpName(acc.Type().Elem()), dots, acc)
}

func multiply(b *payload.Builder, x, y *payload.Value) *payload.Value {
	return b.Value(vector.Mul.OpName(x.Type().Elem()), x, y)
}

// multiplyAdd builds x * y and combines it with acc, which may be nil, in the lanes of a mask.
func multiplyAdd(b *payload.Builder, kind vector.Kind, x, y, acc, mask *payload.Value) *payload.Value {
	switch {
	case acc == nil:
		return multiply(b, x, y)
	case kind == vector.Add && acc.Type().IsVector() && acc.Type().Elem().IsFloat():
		return vector.SelectIfMasked(b, mask, b.Value(vector.FMAName, x, y, acc), acc)
	}
	return kind.Combine(b, multiply(b, x, y), acc, mask)
}

// sumsOneTerm reports whether every loop that does not index the accumulator has one iteration.
func sumsOneTerm(c vector.Contraction) bool {
	for loop, extent := range c.Extents() {
		if extent != vector.Unit && !c.Maps[2].UsesDim(loop) {
			return false
		}
	}
	return true
}

// byParallelArith gives lhs and rhs the accumulator's shape, in a contraction that sums one term.
func byParallelArith(b *payload.Builder, c vector.Contraction) *payload.Value {
	free := loopsOf(c, 2)
	factors := c.Operands[:2]
	var have, summed [2][]int
	extents := c.Extents()
	for i, v := range factors {
		have[i] = append(slices.DeleteFunc(slices.Clone(free), c.Maps[i].UsesDim), loopsOf(c, i)...)
		summed[i] = slices.DeleteFunc(loopsOf(c, i), c.Maps[2].UsesDim)
		factors[i] = vector.Broadcast(b, v, vector.TypeOf(lists.Pick(extents, have[i]), v.Type().Elem()))
	}
	for i, v := range factors {
		factors[i] = vector.Transpose(b, v, lists.Map(slices.Concat(summed[i], free), func(loop int) int64 {
			return int64(slices.Index(have[i], loop))
		}))
	}
	for i, v := range factors {
		factors[i] = vector.Extract(b, v, make([]int64, len(summed[i]))...)
	}
	return multiplyAdd(b, c.Kind, factors[0], factors[1], c.Operands[2], nil)
}

// nextLoop picks the loop to unroll: a batch loop, else a free one of lhs or rhs, else the first.
func nextLoop(c vector.Contraction) (loop int, contracted bool) {
	shared := func(loop int) bool { return c.Maps[0].UsesDim(loop) && c.Maps[1].UsesDim(loop) }
	for loop, kind := range c.Loops {
		if kind == payload.Parallel && shared(loop) {
			return loop, false
		}
	}
	for _, loop := range slices.Concat(loopsOf(c, 0), loopsOf(c, 1)) {
		if !shared(loop) {
			return loop, false
		}
	}
	return 0, true
}

func unrollOneLoop(b *payload.Builder, c vector.Contraction, mask *payload.Value) (*payload.Value, error) {
	loop, contracted := nextLoop(c)
	result := c.Operands[2]
	if contracted && len(c.Loops) == 1 {
		return vector.MaskedValue(b, vector.Reduce(b, vector.Add, multiply(b, c.Operands[0], c.Operands[1]), result), mask), nil
	}
	extents := c.Extents()
	for i, m := range c.Maps {
		if slices.Contains(c.Operands[i].Type().Scalable()[:m.ResultOfDim(loop)+1], true) ||
			mask != nil && unrollableDepth(mask.Type()) < loop {
			return nil, payload.NoMatch("a scalable dimension cannot be unrolled")
		}
	}
	inner := withoutLoop(c, loop)
	along := c.Maps[2].ResultOfDim(loop)
	if along >= 0 {
		result = vector.Zero(b, result.Type())
	}
	for i := range extents[loop].Size {
		for operand, m := range c.Maps {
			inner.Operands[operand] = sliceAlong(b, c.Operands[operand], m.ResultOfDim(loop), i)
		}
		if along < 0 {
			inner.Operands[2] = result
		}
		lanes := sliceAlong(b, mask, loop, i)
		result = placeAlong(b, vector.MaskedValue(b, inner.Build(b), lanes), result, along, i)
	}
	return result, nil
}

// sliceAlong takes one index of a dimension out of a vector. For dimension -1 or nil, it returns v.
func sliceAlong(b *payload.Builder, v *payload.Value, dim int, index int64) *payload.Value {
	switch {
	case v == nil || dim < 0:
		return v
	case dim == 0:
		return row(b, v, index)
	}
	return fillRows(b, vector.Zero(b, vector.DropDim(v.Type(), dim)), 1, func(position ...int64) *payload.Value {
		return sliceAlong(b, row(b, v, position...), dim-1, index)
	})
}

// placeAlong is the inverse of sliceAlong.
func placeAlong(b *payload.Builder, part, whole *payload.Value, dim int, index int64) *payload.Value {
	switch {
	case dim < 0:
		return part
	case dim == 0:
		return vector.Insert(b, part, whole, index)
	}
	for i := range whole.Type().Dim(0) {
		whole = vector.Insert(b, placeAlong(b, row(b, part, i), row(b, whole, i), dim-1, index), whole, i)
	}
	return whole
}

func lowerOuterProduct(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
	lhs := op.Operand(0)
	rhs := op.Operand(1)
	acc := op.Named("acc")
	kind := vector.KindOf(op)
	if !rhs.Type().IsVector() {
		return multiplyAdd(b, kind, lhs, vector.Broadcast(b, rhs, lhs.Type()), acc, mask), nil
	}
	if lhs.Type().IsScalable() {
		return nil, payload.NoMatch("a scalable dimension cannot be unrolled")
	}
	return fillRows(b, vector.Zero(b, op.Result(0).Type()), 1, func(i ...int64) *payload.Value {
		factor := vector.Broadcast(b, row(b, lhs, i...), rhs.Type())
		return multiplyAdd(b, kind, factor, rhs, row(b, acc, i...), row(b, mask, i...))
	}), nil
}
