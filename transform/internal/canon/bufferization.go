package canon

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
)

var bufferizationPatterns = []*payload.Pattern{
	{Name: "dim-across-seam", Roots: []string{"tensor.dim", "memref.dim"}, Rewrite: dimAcrossSeam},
	{Name: "load-of-to-buffer", Root: "memref.load", Rewrite: loadOfToBuffer},
	{Name: "to-buffer-of-cast", Root: bufferization.ToBufferName, Rewrite: toBufferOfCast},
	{Name: "to-buffer-of-to-tensor", Root: bufferization.ToBufferName, Rewrite: toBufferOfToTensor},
	{Name: "needless-clone", Root: bufferization.CloneName, Rewrite: eraseNeedlessClone},
	{Name: "dealloc-buffers", Root: bufferization.DeallocName, Rewrite: simplifyDeallocBuffers},
	{Name: "dealloc-retained", Root: bufferization.DeallocName, Rewrite: simplifyDeallocRetained},
}

// tensor.dim(to_tensor(m)) => memref.dim(m), and memref.dim(to_buffer(t)) => tensor.dim(t)
func dimAcrossSeam(rw *payload.Rewriter, op *payload.Op) error {
	seam := op.Operand(0).DefinedBy(bufferization.ToTensorName, bufferization.ToBufferName)
	name := "tensor.dim"
	if seam == nil {
		return errOtherProducer
	}
	if op.Is(name) {
		name = "memref.dim"
	}
	rw.Replace(op, rw.Value(name, seam.Operand(0), op.Operand(1)))
	return nil
}

// load(to_buffer(t)) => extract(t)
func loadOfToBuffer(rw *payload.Rewriter, op *payload.Op) error {
	seam := op.Operand(0).DefinedBy(bufferization.ToBufferName)
	if seam == nil {
		return errOtherProducer
	}
	if !seam.Flag("read_only") && mayWriteBetween(seam, op) {
		return payload.NoMatch("the buffer may have been written")
	}
	rw.Replace(op, tensor.Extract(rw.Builder, seam.Operand(0), op.Group("indices")...))
	return nil
}

// to_buffer(tensor.cast(t)) => memref.cast(to_buffer(t))
func toBufferOfCast(rw *payload.Rewriter, op *payload.Op) error {
	cast := op.Operand(0).DefinedBy("tensor.cast")
	t := op.Result(0).Type()
	if cast == nil || !cast.Operand(0).Type().IsRanked() || !t.IsRanked() {
		return errOtherProducer
	}
	source := cast.Operand(0)
	return replaceThroughCast(rw, op, bufferization.ToBuffer(rw.Builder, source, t.WithShape(source.Type().Shape()), op.Flag("read_only")))
}

// to_buffer(to_tensor(m)) => a cast or a copy of m
func toBufferOfToTensor(rw *payload.Rewriter, op *payload.Op) error {
	seam := op.Operand(0).DefinedBy(bufferization.ToTensorName)
	if seam == nil {
		return errOtherProducer
	}
	return rw.Try(func() error {
		buffer := bufferization.CastOrCopy(rw.Builder, seam.Operand(0), op.Result(0).Type(), bufferization.DefaultAlignment)
		if buffer == nil {
			return payload.NoMatch("the buffer cannot be given that type")
		}
		rw.Replace(op, buffer)
		return nil
	})
}

// onlyDealloc returns the op that frees v, if any, and false if there are several.
func onlyDealloc(v *payload.Value) (dealloc *payload.Op, ok bool) {
	for _, user := range v.Users() {
		if user.Is("memref.dealloc", "memref.realloc") {
			if dealloc != nil {
				return nil, false
			}
			dealloc = user
		}
	}
	return dealloc, true
}

// A clone is not needed if it or its source is freed in the same block, before any other buffer is.
func eraseNeedlessClone(rw *payload.Rewriter, op *payload.Op) error {
	const errNeeded = payload.NoMatch("the clone may outlive its source")
	source := op.Operand(0)
	clone := op.Result(0)
	if !clone.IsUsed() {
		rw.Erase(op)
		return nil
	}
	ofClone, ok := onlyDealloc(clone)
	ofSource, okSource := onlyDealloc(alias.Base(source))
	if !ok || !okSource || !memref.CanCast(source.Type(), clone.Type()) && source.Type() != clone.Type() {
		return errNeeded
	}
	for next := op.Next(); next != nil; next = next.Next() {
		if next.Is("memref.dealloc") && (next == ofClone || next == ofSource) {
			rw.Erase(next)
			return replaceThroughCast(rw, op, source)
		}
		if next.Def().Effects != payload.UnknownEffects && next.Access()&payload.Frees != 0 {
			break
		}
	}
	return errNeeded
}

// A dealloc lists each buffer once, by its allocation, and only if its condition can hold.
// An allocation that nothing else uses goes, with its entry.
func simplifyDeallocBuffers(rw *payload.Rewriter, op *payload.Op) error {
	var buffers, conditions []*payload.Value
	var unused []*payload.Op
	listed := op.Group("memrefs")
	given := op.Group("conditions")
	position := make(map[*payload.Value]int, len(listed)) // From 1.
	for i, buffer := range listed {
		if metadata := buffer.DefinedBy("memref.extract_strided_metadata"); metadata != nil && memref.IsAllocation(metadata.Operand(0)) {
			buffer = metadata.Operand(0)
		}
		switch earlier := position[buffer] - 1; {
		case given[i].Mixed().Is(0):
		case buffer == listed[i] && buffer.DefinedBy("memref.alloc") != nil && buffer.OnlyUse() != nil:
			unused = append(unused, buffer.Op())
		case earlier < 0:
			buffers = append(buffers, buffer)
			conditions = append(conditions, given[i])
			position[buffer] = len(buffers)
		case conditions[earlier] != given[i]:
			conditions[earlier] = rw.Value("arith.ori", conditions[earlier], given[i])
		}
	}
	if len(listed) == 0 {
		rw.Replace(op, slices.Repeat([]*payload.Value{rw.Constant(payload.Bool(false))}, op.NumResults())...)
		return nil
	}
	if slices.Equal(buffers, listed) {
		return payload.NoMatch("each buffer is needed")
	}
	rw.SetOperands(op, buffers, conditions, op.Group("retained"))
	for _, alloc := range unused {
		rw.Erase(alloc)
	}
	return nil
}

// A dealloc retains each buffer once.
func simplifyDeallocRetained(rw *payload.Rewriter, op *payload.Op) error {
	var distinct []*payload.Value
	retained := op.Group("retained")
	for _, buffer := range retained {
		if !slices.Contains(distinct, buffer) {
			distinct = append(distinct, buffer)
		}
	}
	if len(distinct) == len(retained) {
		return payload.NoMatch("no buffer is retained twice")
	}
	dealloc := bufferization.Dealloc(rw.Builder, op.Group("memrefs"), op.Group("conditions"), distinct)
	for i, buffer := range retained {
		retained[i] = dealloc.Result(slices.Index(distinct, buffer))
	}
	rw.Replace(op, retained...)
	return nil
}
