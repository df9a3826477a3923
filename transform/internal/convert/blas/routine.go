package blas

import (
	"fmt"
	"math"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/payload"
)

// The numbers of CBLAS's enums.
const rowMajor, noTranspose, transpose = 101, 111, 112

// routine is one way to call gemm or gemv. The payload calls a wrapper that takes memrefs, so that
// analyses see which buffers are used, and the library gets plain addresses under any lowering.
type routine struct {
	elem       *payload.Type
	vectors    bool
	transposed [2]bool
}

func (r routine) names() (library, wrapper string) {
	letter := map[bool]string{false: "n", true: "t"}
	name := "gemm"
	form := letter[r.transposed[0]] + letter[r.transposed[1]]
	if r.vectors {
		name = "gemv"
		form = form[:1]
	}
	name = map[*payload.Type]string{payload.F32: "s", payload.F64: "d"}[r.elem] + name
	return "cblas_" + name, "tinytile_" + name + "_" + form
}

func (r routine) operandTypes() []*payload.Type {
	const open = payload.Dynamic
	matrix := payload.MemRefOf([]int64{open, open}, r.elem).WithLayout(payload.Strided([]int64{open, 1}, open))
	if !r.vectors {
		return []*payload.Type{matrix, matrix, matrix}
	}
	vector := payload.MemRefOf([]int64{open}, r.elem).WithLayout(payload.Strided([]int64{open}, open))
	return []*payload.Type{matrix, vector, vector}
}

func (r routine) libraryType() *payload.Type {
	integers := 6
	array := []*payload.Type{payload.Index, payload.I32}
	if r.vectors {
		integers = 4
	}
	scalar := []*payload.Type{r.elem}
	return payload.FunctionOf(slices.Concat(slices.Repeat([]*payload.Type{payload.I32}, integers), scalar, array, array, scalar, array),
		nil)
}

// define adds the wrapper and the library's function to a module, unless they are there, and returns the wrapper's name.
func (r routine) define(rw *payload.Rewriter, module *payload.Op) (string, error) {
	var symbols payload.Symbols
	library, wrapper := r.names()
	types := map[string]*payload.Type{library: r.libraryType(), wrapper: payload.FunctionOf(r.operandTypes(), nil)}
	for _, name := range []string{library, wrapper} {
		if taken := symbols.In(module, name); taken != nil && taken.Attr("function_type") != types[name] {
			return "", fmt.Errorf("the module already has another @%s", name)
		}
	}
	b := rw.At(payload.AtEnd(module.Body()))
	function := func(name string, blocks ...*payload.Block) {
		b.Create("func.func", payload.Spec{Regions: []*payload.Region{payload.NewRegion(blocks...)}, Attrs: []payload.NamedAttr{
			{Name: "sym_name", Value: payload.StringAttr(name)}, {Name: "function_type", Value: types[name]},
			{Name: "sym_visibility", Value: payload.StringAttr("private")},
		}})
	}
	if symbols.In(module, library) == nil {
		function(library)
	}
	if symbols.In(module, wrapper) == nil {
		body := payload.NewBlock(r.operandTypes()...)
		inside := b.At(payload.AtEnd(body))
		callOf(inside, library, r.arguments(inside, body.Args()))
		inside.Create("func.return", payload.Spec{})
		function(wrapper, body)
	}
	return wrapper, nil
}

func callOf(b *payload.Builder, callee string, args []*payload.Value) *payload.Op {
	return b.Create("func.call", payload.Spec{
		Args: args, Results: []*payload.Type{}, Attrs: []payload.NamedAttr{{Name: "callee", Value: payload.SymbolRefAttr{Name: callee}}},
	})
}

func (r routine) arguments(b *payload.Builder, operands []*payload.Value) []*payload.Value {
	integer := func(n int64) *payload.Value { return b.Constant(payload.Int(payload.I32, n)) }
	flag := func(transposed bool) *payload.Value {
		if transposed {
			return integer(transpose)
		}
		return integer(noTranspose)
	}
	x := describe(b, operands[0])
	y := describe(b, operands[1])
	sum := describe(b, operands[2])
	args := []*payload.Value{integer(rowMajor), flag(r.transposed[0])}
	switch {
	case r.vectors:
		args = append(args, x.sizes...)
	case r.transposed[0]:
		args = append(args, flag(r.transposed[1]), sum.sizes[0], sum.sizes[1], x.sizes[0])
	default:
		args = append(args, flag(r.transposed[1]), sum.sizes[0], sum.sizes[1], x.sizes[1])
	}
	one := b.Constant(arith.One(r.elem))
	return append(args, one, x.address, x.stride, y.address, y.stride, one, sum.address, sum.stride)
}

// array is a memref as CBLAS takes it.
type array struct {
	address, stride *payload.Value
	sizes           []*payload.Value
}

// describe also builds the test that CBLAS can take the memref: its integers have 32 bits, and rows must not overlap.
func describe(b *payload.Builder, v *payload.Value) (a array) {
	_, layout := memref.ExtractStridedMetadata(b, v)
	base := b.Create("memref.extract_aligned_pointer_as_index", payload.Spec{Args: []*payload.Value{v}}).Result(0)
	bytes := b.Value("arith.muli", b.IndexValue(layout.Offset), b.Index(int64(payload.ElemBytes(v.Type().Elem()))))
	a.address = b.Value("arith.addi", base, bytes)

	one := b.Index(1)
	sizes := b.IndexValues(layout.Sizes)
	given := b.IndexValue(layout.Strides[0])
	stride := b.Value("arith.maxsi", given, one)
	isEmpty := arith.CmpI(b, "eq", sizes[len(sizes)-1], b.Index(0))
	if len(sizes) == 2 {
		stride = b.Value("arith.maxsi", stride, sizes[1])
	}
	largest := b.Value("arith.maxsi", stride, sizes[0])
	isUnused := b.Value("arith.ori", isEmpty, arith.CmpI(b, "sle", sizes[0], one))
	fits := b.Value("arith.andi", b.Value("arith.ori", isUnused, arith.CmpI(b, "eq", stride, given)),
		arith.CmpI(b, "sle", largest, b.Index(math.MaxInt32)))
	b.Create("cf.assert", payload.Spec{Args: []*payload.Value{fits}, Attrs: []payload.NamedAttr{
		{Name: "msg", Value: payload.StringAttr("CBLAS needs rows that ascend without overlapping, and sizes and strides of 32 bits")},
	}})
	for _, size := range sizes {
		a.sizes = append(a.sizes, arith.Cast(b, size, payload.I32, false))
	}
	a.stride = arith.Cast(b, stride, payload.I32, false)
	return a
}
