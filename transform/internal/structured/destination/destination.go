// Package destination rewrites ops that make a new tensor as ops that write into one.
//
// A function here that returns an error has changed nothing.
package destination

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/emit"
)

// ToDestinationPassing rewrites tensor.from_elements, tensor.generate or tensor.pad as ops that
// write into a new tensor, and returns the last of them.
func ToDestinationPassing(rw *payload.Rewriter, op *payload.Op) (*payload.Op, error) {
	rw.InsertBefore(op)
	var result *payload.Value
	switch op.Name() {
	case "tensor.from_elements":
		result = insertElements(rw.Builder, op)
	case "tensor.generate":
		result = generateInto(rw, op, tensor.EmptyOf(rw.Builder, op.Result(0).Type(), op.Operands()...)).Result(0)
	case tensor.PadName:
		result = padByCopy(rw, tensor.PadOp{Op: op})
	default:
		return nil, fmt.Errorf("only tensor.pad, tensor.generate and tensor.from_elements have a destination-passing form, not %s",
			op.Name())
	}
	rw.Replace(op, result)
	return result.Op(), nil
}

func insertElements(b *payload.Builder, op *payload.Op) *payload.Value {
	t := op.Result(0).Type()
	result := tensor.EmptyOf(b, t)
	numbers := b.IndexValues(shaped.Statics(lists.Iota(0, int(slices.Max(append(t.Shape(), 0))))))
	indices := make([]*payload.Value, t.Rank())
	for position, element := range op.Operands() {
		rest := int64(position)
		for dim, size := range slices.Backward(t.Shape()) {
			indices[dim] = numbers[rest%size]
			rest = rest / size
		}
		result = tensor.Insert(b, element, result, indices...)
	}
	return result
}

// generateInto fills dest by the region of op, which computes an element from its indices.
func generateInto(rw *payload.Rewriter, op *payload.Op, dest *payload.Value) linalg.Structured {
	rank := dest.Type().Rank()
	nest := linalg.Nest{Inits: emit.Values(dest), Maps: linalg.IdentityMaps(1, rank), Loops: linalg.ParallelLoops(rank)}
	return nest.Build(rw.Builder, func(b *payload.Builder, _ []*payload.Value) []*payload.Value {
		indices := make([]*payload.Value, rank)
		for loop := range indices {
			indices[loop] = linalg.Index(b, loop)
		}
		return b.CloneBody(op.Body(), indices, nil)
	})
}

// FillWithPadding sets every element of dest, a tensor or memref, to what a pad adds there.
func FillWithPadding(rw *payload.Rewriter, pad tensor.PadOp, dest *payload.Value) linalg.Structured {
	value := pad.ConstantValue()
	switch {
	case value == nil:
		return generateInto(rw, pad.Op, dest)
	case value.Constant() != nil:
		value = rw.Clone(value.Op(), nil).Result(0)
	}
	return linalg.Fill(rw.Builder, value, dest)
}

func paddedSizes(b *payload.Builder, pad tensor.PadOp) []*payload.Value {
	sizes, _ := shaped.ResultSizes(b, pad.Result(0))
	_, dynamic := payload.SplitMixed(sizes)
	return dynamic
}

func padByCopy(rw *payload.Rewriter, pad tensor.PadOp) *payload.Value {
	t := pad.Result(0).Type()
	sizes := paddedSizes(rw.Builder, pad)
	if pad.NoFold() && shaped.AllAre(pad.Low(), 0) && shaped.AllAre(pad.High(), 0) {
		// Unlike a tensor.empty, an allocation is never folded away, so the copy stays.
		return linalg.Copy(rw.Builder, pad.Source(), bufferization.AllocTensor(rw.Builder, t, sizes...)).Result(0)
	}
	return insertUnpadded(rw.Builder, pad, FillWithPadding(rw, pad, tensor.EmptyOf(rw.Builder, t, sizes...)).Result(0))
}

func insertUnpadded(b *payload.Builder, pad tensor.PadOp, filled *payload.Value) *payload.Value {
	return tensor.InsertSlice(b, pad.Source(), filled, shaped.UnitSlice(shaped.Folded(pad.Low()), shaped.Sizes(b, pad.Source())))
}

// DecomposePad is the pattern pad(x) => insert_slice(x, fill).
var DecomposePad = payload.Pattern{Name: "decompose-pad", Root: tensor.PadName, Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
	pad := tensor.PadOp{Op: op}
	t := op.Result(0).Type()
	var sizes []*payload.Value
	for dim, size := range t.Shape() {
		if size == payload.Dynamic {
			sum := shaped.DimValue(rw.Builder, pad.Source(), dim)
			for _, added := range []payload.Mixed{pad.Low()[dim], pad.High()[dim]} {
				sum = rw.CreateOrFold("arith.addi", payload.Spec{Args: emit.Values(sum, rw.IndexValue(added))})
			}
			sizes = append(sizes, sum)
		}
	}
	var filled *payload.Op
	if value := pad.OuterValue(rw.Builder); value != nil {
		filled = linalg.Fill(rw.Builder, value, tensor.EmptyOf(rw.Builder, t, sizes...)).Op
	} else {
		filled = rw.Create("tensor.generate",
			payload.Spec{Args: sizes, Results: []*payload.Type{t}, Regions: []*payload.Region{rw.TakeRegion(op.Region(0))}})
	}
	rw.Replace(op, insertUnpadded(rw.Builder, pad, filled.Result(0)))
	return nil
}}

// InsertionToCopy makes the copy that a slice insertion implies a linalg.copy, unless it already is one.
func InsertionToCopy(rw *payload.Rewriter, insert tensor.InsertSliceOp) *payload.Op {
	if existing := insert.Source().DefinedBy(linalg.CopyName); existing != nil {
		return existing
	}
	rw.InsertBefore(insert.Op)
	if insert.NumResults() == 0 {
		rw.InsertBefore(insert.Parent())
	}
	dest := tensor.ExtractSliceAs(rw.Builder, insert.Dest(), insert.Slice(), insert.Source().Type())
	copied := linalg.Copy(rw.Builder, insert.Source(), dest)
	rw.SetOperand(insert.Op, 0, copied.Result(0))
	return copied.Op
}

// CopyToMemRef replaces a linalg.copy between memrefs by a memref.copy.
func CopyToMemRef(rw *payload.Rewriter, s linalg.Structured) (*payload.Op, error) {
	if !s.Is(linalg.CopyName) {
		return nil, fmt.Errorf("this step needs a linalg.copy, not %s", s.Name())
	}
	from := s.Operand(0).Type()
	to := s.Operand(1).Type()
	switch {
	case !from.IsMemRef() || !to.IsMemRef() || from.Rank() != to.Rank():
		return nil, fmt.Errorf("memref.copy needs two memrefs of one rank, not %v and %v", from, to)
	case from.Elem() != to.Elem():
		return nil, fmt.Errorf("memref.copy cannot convert %v to %v", from.Elem(), to.Elem())
	}
	rw.InsertBefore(s.Op)
	copied := memref.Copy(rw.Builder, s.Operand(0), s.Operand(1))
	rw.ReplaceOp(s.Op, copied)
	return copied, nil
}
