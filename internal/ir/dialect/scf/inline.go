package scf

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
)

// InlineBranch replaces a conditional by the ops of one of its regions, which may be empty.
func InlineBranch(rw *payload.Rewriter, region *payload.Region) {
	var results []*payload.Value
	op := region.Parent()
	if region.Entry() != nil {
		results = rw.InlineBody(region.Entry(), payload.Before(op))
	}
	rw.Replace(op, results...)
}

// Inline replaces a loop, other than an affine.parallel, by the one iteration with these induction variables.
func (l Loop) Inline(rw *payload.Rewriter, ivs ...*payload.Value) {
	inits := l.Operands()[l.NumOperands()-l.NumResults():]
	rw.Replace(l.Op, l.MoveBody(rw, payload.Before(l.Op), ivs, inits)...)
}

// MoveBody moves the ops of a loop's body to a place, where they run as one iteration of a
// sequential loop, and returns the new value of each of the carried ones.
func (l Loop) MoveBody(rw *payload.Rewriter, to payload.Point, ivs, carried []*payload.Value) []*payload.Value {
	body := l.Body()
	terminator := l.Body().Last()
	args := append(ivs[:len(ivs):len(ivs)], carried[:l.numCarried()]...)
	if !l.IsParallel() {
		return rw.InlineBody(body, to, args...)
	}
	writes := make([][]*payload.Op, l.numCarried())
	for i := range writes {
		writes[i] = Forall(l).WritesTo(i)
	}
	rw.InlineBlock(body, to, args...)
	b := rw.At(payload.Before(terminator))
	results := append([]*payload.Value(nil), carried...)
	for i := range results {
		if l.Is(ParallelName) {
			results[i] = rw.InlineBody(terminator.Region(i).Entry(), b.Point(), results[i], terminator.Operand(i))[0]
			continue
		}
		for _, op := range writes[i] {
			write := tensor.InsertSliceOp{Op: op}
			b.Loc = op.Loc()
			results[i] = tensor.InsertSlice(b, write.Source(), results[i], write.Slice())
		}
	}
	rw.Erase(terminator)
	return results
}

// Lowers is the lower bound of each range.
func Lowers(ranges []Range) []payload.Mixed {
	lower, _, _ := splitRanges(ranges)
	return lower
}

// SetRanges changes the bounds of an scf.forall or scf.parallel. The caller keeps its block arguments in step.
func (l Loop) SetRanges(rw *payload.Rewriter, ranges []Range) {
	inits := l.Operands()[l.NumOperands()-l.NumResults():]
	if l.Is(ParallelName) {
		rw.SetOperands(l.Op, ParallelSpec(rw.At(payload.Before(l.Op)), ranges, inits).Operands...)
		return
	}
	spec := forallSpec(ranges, inits, l.Attr("mapping"))
	rw.SetOperands(l.Op, spec.Operands...)
	for _, attr := range spec.Attrs {
		rw.SetAttr(l.Op, attr.Name, attr.Value)
	}
}
