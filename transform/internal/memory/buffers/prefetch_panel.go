package buffers

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/internal/support/linear"
	"github.com/tinytile/tinytile/payload"
)

// keepInL2 is the locality hint that leaves the nearest cache alone.
const keepInL2 = 2

const (
	mostLinesPerStep = 2   // A step that reads more has enough loads under way by itself.
	leastLinesAhead  = 128 // About so many arrive while memory answers one request.
)

// PrefetchNextPanel hides the time that a loop waits for a large input, of which each iteration reads the next
// contiguous panel. The busiest accumulating loop inside it asks for that next panel, a few elements in each of its steps.
// It does nothing if the input has less than leastBytes, and so is likely in a cache; or if the steps are so many that
// the wait does not matter.
//
//	for j { for i, k { acc += a[i, k] * w[j][k] } }  =>  for j { for i, k { prefetch w[j + 1][(i * K + k) * stride]; ... } }
//
// A panel that takes a cache line or more in each step is streamed: each run of the innermost loop reads its own part once.
// The processor's own prefetcher stops at the end of each page, so such a loop asks for the part that follows its own.
func PrefetchNextPanel(rw *payload.Rewriter, loop scf.Loop, leastBytes int64) {
	nest, steps := busiestNest(loop.Body())
	if loop.Rank() == 0 || len(nest) == 0 {
		return
	}
	innermost := nest[len(nest)-1]
	for _, op := range loop.Body().BodyOps() {
		if !isPanel(op, loop, leastBytes) || !op.Before(nest[0].Op) {
			continue
		}
		panel := op.Result(0)
		elements := panel.Type().NumElements()
		perLine := max(cacheLineBytes/int64(payload.ElemBytes(panel.Type().Elem())), 1)
		stride := linear.CeilDiv(elements, steps)
		if stride > mostLinesPerStep*perLine || steps > 2*elements {
			continue
		}
		ahead := elements
		if stride >= perLine {
			trips, _ := innermost.TripCount()
			ahead = min(max(trips*stride, leastLinesAhead*perLine), elements)
		}
		b := rw.At(payload.AtStart(innermost.Body()))
		step := stepNumber(b, nest)
		for line := int64(0); line < stride; line += perLine {
			prefetchElement(b, panel, affine.Apply(b, affine.D(0).Times(stride).Plus(ahead+line), step))
		}
	}
}

// prefetchElement asks for an element of a contiguous buffer by its row-major position. A prefetch reads nothing, so
// its index may run on past the last dimension, into the memory that follows.
func prefetchElement(b *payload.Builder, buffer *payload.Value, position payload.Mixed) {
	indices := shaped.Repeated(0, buffer.Type().Rank())
	indices[len(indices)-1] = position
	b.Create("memref.prefetch", payload.Spec{
		Operands: [][]*payload.Value{{buffer}, b.IndexValues(indices)},
		Attrs: []payload.NamedAttr{
			{Name: "isDataCache", Value: payload.Bool(true)}, {Name: "isWrite", Value: payload.Bool(false)},
			{Name: "localityHint", Value: payload.Int(payload.I32, keepInL2)},
		},
	})
}

// busiestNest finds the static loops, outermost first, around the accumulating body that runs most often.
func busiestNest(body *payload.Block) (nest []scf.For, steps int64) {
	for op := range body.Ops() {
		loop, ok := payload.As[scf.For](op)
		if !ok {
			continue
		}
		trips, static := loop.TripCount()
		inner, innerSteps := busiestNest(loop.Body())
		if len(inner) == 0 && loop.NumResults() > 0 && loop.Result(0).Type().IsVector() {
			innerSteps = 1
		}
		if total := shaped.Mul(trips, innerSteps); static && loop.IV().Type().IsIndex() && total > steps {
			nest = append([]scf.For{loop}, inner...)
			steps = total
		}
	}
	return nest, steps
}

// stepNumber counts the runs of a nest's body from 0.
func stepNumber(b *payload.Builder, nest []scf.For) payload.Mixed {
	number := payload.Static(0)
	for _, loop := range nest {
		trips, _ := loop.TripCount()
		own := affine.FloorDiv(b, affine.Sub(b, loop.IV().Mixed(), loop.Lower().Mixed()), loop.Stride().Mixed())
		number = affine.Apply(b, affine.D(0).Times(trips).Add(affine.D(1)), number, own)
	}
	return number
}

// isPanel reports whether an op is a contiguous subview of a large argument or global, which moves with the last induction
// variable of a loop.
func isPanel(op *payload.Op, loop scf.Loop, leastBytes int64) bool {
	if !op.Is("memref.subview") {
		return false
	}
	t := op.Result(0).Type()
	strides, _, ok := t.Strides()
	if !ok || !t.IsStatic() || t.Rank() == 0 {
		return false
	}
	run := int64(1)
	for dim, size := range slices.Backward(t.Shape()) {
		if size != 1 && strides[dim] != run || dim == t.Rank()-1 && strides[dim] != 1 {
			return false
		}
		run *= size
	}
	whole := op.Operand(0)
	for view := whole.Op(); view != nil && trait.Has[trait.View](view); view = whole.Op() {
		whole = view.Operand(0)
	}
	isGiven := whole.IsArg() || trait.Has[trait.Global](whole.Op())
	if !isGiven || !whole.Type().IsStatic() || whole.Type().NumElements()*int64(payload.ElemBytes(t.Elem())) < leastBytes {
		return false
	}
	iv := loop.IVs()[loop.Rank()-1]
	return slices.ContainsFunc(shaped.SliceOf(op).Offsets, func(offset payload.Mixed) bool {
		apply := offset.Value.DefinedBy(affine.ApplyName)
		return offset.Value == iv || apply != nil && slices.Contains(apply.Operands(), iv)
	})
}
