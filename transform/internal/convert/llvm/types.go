package llvm

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/types/llvmtype"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/vector/lowervector"
)

// indexType is the integer that an index becomes around op.
func indexType(op *payload.Op, width int) *payload.Type {
	for ; op != nil && width == 0; op = op.Parent() {
		layout, ok := op.Attr("dlti.dl_spec").(payload.DialectAttr)
		if !ok {
			continue
		}
		if entry := regexp.MustCompile(`\bindex\s*[,=]\s*(\d+)`).FindStringSubmatch(layout.Body); entry != nil {
			width, _ = strconv.Atoi(entry[1])
		}
	}
	if width == 0 {
		return payload.I64
	}
	return payload.IntType(width)
}

// convertType gives:
//
//	index            an integer             vector<f32>         vector<1xf32>
//	si8, ui8, f8     i8                     vector<2x3x4xf32>   array<2 x array<3 x vector<4xf32>>>
//	complex<f32>     struct<(f32, f32)>     a memref            its descriptor
func (c *converter) convertType(t *payload.Type) *payload.Type {
	const widestStoredAsInteger = 8
	switch {
	case llvmtype.IsCompatible(t):
		return t
	case t.IsIndex():
		return c.index
	case t.IsInt(), t.IsFloat() && t.Width() <= widestStoredAsInteger:
		return payload.IntType(t.Width())
	case t.IsFunction():
		return llvmtype.Pointer(0)
	case t.IsComplex() && c.Types.Convert(t.Part()) != nil:
		return llvmtype.StructOf(c.Types.Convert(t.Part()), c.Types.Convert(t.Part()))
	case t.IsVector():
		return c.convertVector(t)
	case t.IsMemRef():
		return c.descriptorType(t)
	}
	return nil
}

func (c *converter) convertVector(t *payload.Type) *payload.Type {
	leading := leadingShape(t)
	if c.Types.Convert(t.Elem()) == nil || slices.Contains(t.Scalable()[:len(leading)], true) {
		return nil
	}
	return nestedArrays(leading, c.rowType(t))
}

func nestedArrays(shape []int64, elem *payload.Type) *payload.Type {
	for _, size := range slices.Backward(shape) {
		elem = llvmtype.ArrayOf(size, elem)
	}
	return elem
}

// leadingShape is the sizes of a vector that become arrays: all but the last. A scalar has none.
func leadingShape(t *payload.Type) []int64 {
	if !t.IsVector() {
		return nil
	}
	return t.Shape()[:max(t.Rank()-1, 0)]
}

// rowType is the 1-D vector that the last dimension of a vector becomes. For any other type, it is the converted type.
func (c *converter) rowType(t *payload.Type) *payload.Type {
	if !t.IsVector() {
		return c.Types.Convert(t)
	}
	elem := c.Types.Convert(t.Elem())
	if t.Rank() == 0 {
		return payload.VectorOf([]int64{1}, elem)
	}
	return payload.ScalableVectorOf(t.Shape()[t.Rank()-1:], []bool{t.IsScalable()}, elem)
}

// checkTypes refuses an op that has an operand or a result for which LLVM has no type.
func (c *converter) checkTypes(op *payload.Op) error {
	for i := range op.NumOperands() {
		if err := c.checkType(op.Operand(i).Type()); err != nil {
			return err
		}
	}
	for i := range op.NumResults() {
		if err := c.checkType(op.Result(i).Type()); err != nil {
			return err
		}
	}
	return nil
}

func (c *converter) checkType(t *payload.Type) error {
	switch {
	case c.Types.Convert(t) != nil:
		if t.IsVector() && t.Rank() > 1 && t.NumElements() > lowervector.MostUnrolledLanes {
			return refuse("%v has more than %d elements; tile the op before it is vectorized", t, lowervector.MostUnrolledLanes)
		}
		return nil
	case t.IsTensor():
		return refuse("LLVM has no tensors, such as %v; bufferize first", t)
	case t.IsMemRef():
		return refuse("%v has no descriptor, which needs strides, a numbered memory space and elements that LLVM has", t)
	}
	return refuse("LLVM has no type for %v", t)
}

// checkFloats refuses an op that computes with floats that LLVM only stores.
func checkFloats(op *payload.Op) error {
	for _, v := range append(op.Operands(), op.Results()...) {
		if elem := v.Type().Elem(); elem.IsFloat() && !llvmtype.IsFloat(elem) {
			return refuse("LLVM cannot compute with %v", elem)
		}
	}
	return nil
}

// eachRow visits the position of each row of a vector, in order. A scalar or a 1-D vector has one, which is empty.
func eachRow(t *payload.Type, visit func(position []int64)) {
	leading := leadingShape(t)
	for n := range shaped.Product(leading) {
		visit(vector.Delinearize(n, leading))
	}
}

// fromRows builds the converted value of a type, row by row.
func (c *converter) fromRows(t *payload.Type, row func(position []int64) value) value {
	if len(leadingShape(t)) == 0 {
		return row(nil)
	}
	whole := c.b.Poison(c.Types.Convert(t))
	eachRow(t, func(position []int64) { whole = c.b.WithMember(whole, row(position), position...) })
	return whole
}

// row is one converted row of a vector that is not yet converted; or, for a scalar, all of it.
func (c *converter) row(v value, position []int64) value {
	if !v.Type().IsVector() {
		return c.Converted(v)
	}
	return c.b.Member(c.Converted(v), position...)
}
