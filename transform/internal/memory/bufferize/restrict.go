package bufferize

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
)

// RestrictTensors gives each to_tensor the promise that the analysis needs. A tensor keeps its value whatever happens to
// the buffer later, so it gets a copy, unless it is returned before anything can happen. That is what a function whose
// body was bufferized without its boundary ends in.
//
//	%t = to_tensor %m  =>  %c = alloc; copy %m, %c; %t = to_tensor %c restrict writable
func RestrictTensors(rw *payload.Rewriter, root *payload.Op) {
	for _, op := range root.Find(bufferization.ToTensorName) {
		t := op.Operand(0).Type()
		if op.Flag("restrict") || !op.IsUsed() || !t.IsRanked() {
			continue
		}
		rw.SetAttr(op, "restrict", payload.UnitAttr{})
		if isReturnedAtOnce(op) {
			continue
		}
		rw.InsertBefore(op)
		dynamicSizes := shaped.SizesFor(rw.Builder, t, shaped.Sizes(rw.Builder, op.Operand(0)))
		copied := memref.Alloc(rw.Builder, payload.MemRefOf(t.Shape(), t.Elem()), dynamicSizes...)
		memref.Copy(rw.Builder, op.Operand(0), copied)
		rw.SetOperand(op, 0, copied)
		rw.SetAttr(op, "writable", payload.UnitAttr{})
	}
}

// isReturnedAtOnce reports whether only other conversions stand between a to_tensor and the return that alone uses it.
func isReturnedAtOnce(op *payload.Op) bool {
	next := op.Next()
	for next.Is(bufferization.ToTensorName) {
		next = next.Next()
	}
	return next.Is("func.return")
}
