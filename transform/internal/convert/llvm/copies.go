package llvm

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// ExpandCopies rewrites the copies in root that would call the runtime's memrefCopy, which moves one element at a time.
// Each becomes loops that copy rows, where both sides have them without gaps, or else elements.
func ExpandCopies(rw *payload.Rewriter, root *payload.Op) {
	for _, op := range root.Find("memref.copy") {
		from := op.Operand(0).Type()
		to := op.Operand(1).Type()
		if from.IsRanked() && to.IsRanked() && (!isContiguous(from) || !isContiguous(to)) {
			rw.InsertBefore(op)
			copyInLoops(rw.Builder, op.Operand(0), op.Operand(1))
			rw.Erase(op)
		}
	}
}

func copyInLoops(b *payload.Builder, source, target value) {
	sizes := shaped.Sizes(b, source)
	byRows := len(sizes) > 0 && vector.HasUnitInnerStride(source.Type()) && vector.HasUnitInnerStride(target.Type())
	looped := sizes
	if byRows {
		looped = sizes[:len(sizes)-1]
	}
	ranges := make([]scf.Range, len(looped))
	for dim, size := range looped {
		ranges[dim] = scf.Upto(size)
	}
	scf.BuildNest(b, ranges, nil, func(b *payload.Builder, ivs, _ []value) []value {
		if !byRows {
			memref.Store(b, memref.Load(b, source, ivs...), target, ivs...)
			return nil
		}
		length := sizes[len(ivs):]
		row := shaped.UnitSlice(append(payload.MixedValues(ivs), payload.Static(0)), append(shaped.Repeated(1, len(ivs)), length...))
		memref.Copy(b, memref.ReducedSubView(b, source, row, shaped.ShapeOf(length)),
			memref.ReducedSubView(b, target, row, shaped.ShapeOf(length)))
		return nil
	})
}
