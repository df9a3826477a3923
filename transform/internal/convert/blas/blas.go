// Package blas replaces products of matrices and vectors by calls to a CBLAS library.
package blas

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/payload"
)

// operand is a matrix or a vector, with the loops that index it: for a matrix, the contiguous one last.
type operand struct {
	value *payload.Value
	loops []int
	// columnMajor says that this is the reverse of the memref's order.
	columnMajor bool
}

func (o operand) has(loop int) bool { return slices.Contains(o.loops, loop) }
func (o operand) last() int         { return o.loops[len(o.loops)-1] }

// Replace turns C += A * B, for matrices or for a matrix and vectors in any order and layout, into a call, which it returns.
func Replace(rw *payload.Rewriter, op *payload.Op) (*payload.Op, error) {
	operands, depth, err := operandsOf(op)
	if err != nil {
		return nil, err
	}
	a := operands[0]
	b := operands[1]
	c := operands[2]
	if !a.has(c.loops[0]) {
		a, b = b, a
	}
	r := routine{elem: c.value.Type().Elem(), vectors: len(c.loops) == 1, transposed: [2]bool{a.last() != depth, b.last() == depth}}
	wrapper, err := r.define(rw, op.SymbolTable())
	if err != nil {
		return nil, err
	}
	rw.InsertBefore(op)
	var args []*payload.Value
	for i, o := range []operand{a, b, c} {
		if o.columnMajor {
			swap := payload.ProjectionMap(2, []int{1, 0})
			o.value = rw.Create("memref.transpose", payload.Spec{
				Args: []*payload.Value{o.value}, Results: []*payload.Type{memref.TransposedType(o.value.Type(), swap)},
				Attrs: []payload.NamedAttr{{Name: "permutation", Value: swap}},
			}).Result(0)
		}
		args = append(args, memref.Cast(rw.Builder, o.value, r.operandTypes()[i]))
	}
	call := callOf(rw.Builder, wrapper, args)
	rw.Erase(op)
	return call, nil
}

// operandsOf returns the two inputs and the init of a product, and its reduction loop.
func operandsOf(op *payload.Op) (operands []operand, depth int, err error) {
	s, ok := linalg.AsStructured(op)
	switch {
	case !ok || s.NumInputs() != 2 || s.NumInits() != 1 || !s.MultipliesAndAdds() ||
		!s.HasProjectedMaps() || len(s.LoopsOfKind(payload.Reduction)) != 1:
		return nil, 0, fmt.Errorf("%s is not a matmul or matvec", op.Name())
	case !s.OnBuffers():
		return nil, 0, errors.New("a library works on memrefs; bufferize first")
	case op.SymbolTable() == nil:
		return nil, 0, errors.New("there is no module in which to declare the library's function")
	}
	depth = s.LoopsOfKind(payload.Reduction)[0]
	init := s.Init(0)
	for i, v := range op.Operands() {
		loops, _ := s.Maps()[i].Projection()
		if elem := v.Type().Elem(); elem != payload.F32 && elem != payload.F64 || elem != init.Type().Elem() {
			return nil, 0, fmt.Errorf("CBLAS takes all f32 or all f64, not %v with %v", elem, init.Type().Elem())
		}
		if i < 2 && v.Type().IsMemRef() && alias.MayOverlap(v, init) {
			return nil, 0, errors.New("an input may overlap the output")
		}
		operands = append(operands, operand{value: v, loops: loops})
	}
	a := operands[0]
	b := operands[1]
	c := operands[2]
	shared := slices.ContainsFunc(c.loops, func(loop int) bool { return a.has(loop) == b.has(loop) })
	if shared || !a.has(depth) || !b.has(depth) || c.has(depth) ||
		len(c.loops) != s.NumLoops()-1 || len(c.loops) == 0 || max(len(a.loops), len(b.loops)) > 2 {
		return nil, 0, errors.New("it is not one product of two matrices, or of a matrix and a vector")
	}
	for i := range operands {
		if err := operands[i].orient(); err != nil {
			return nil, 0, err
		}
	}
	return operands, depth, nil
}

func (o *operand) orient() error {
	t := o.value.Type()
	strides, _, strided := t.Strides()
	switch {
	case !strided || t.MemorySpace() != nil:
		return fmt.Errorf("%v is not a strided array in the default memory", t)
	case len(strides) == 1 || strides[1] == 1:
	case strides[0] == 1:
		o.loops = []int{o.loops[1], o.loops[0]}
		o.columnMajor = true
	default:
		return fmt.Errorf("neither the rows nor the columns of %v are known to be contiguous", t)
	}
	return nil
}
