package vectorize

import (
	"slices"

	"github.com/tinytile/tinytile/internal/dialect/linalg"
	"github.com/tinytile/tinytile/internal/dialect/memref"
	"github.com/tinytile/tinytile/internal/dialect/shaped"
	"github.com/tinytile/tinytile/internal/dialect/vector"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// Pattern vectorizes every op that can be vectorized without masks, and leaves the others alone.
func Pattern(o Options) []*payload.Pattern {
	return []*payload.Pattern{
		{Name: "vectorize-copy", Root: "memref.copy", Rewrite: func(rw *payload.Rewriter, op *payload.Op) error { return vectorizeCopy(rw, op, o) }},
		{Name: "vectorize", Roots: slices.Concat(linalg.StructuredNames(), otherOps), Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
			if err := Vectorize(rw, op, o); err != nil {
				return payload.NoMatch(err.Error())
			}
			return nil
		}},
	}
}

func vectorizeCopy(rw *payload.Rewriter, op *payload.Op, o Options) error {
	source, target := op.Operand(0), op.Operand(1)
	t := source.Type()
	if !t.IsStatic() || !target.Type().IsStatic() || t.NumElements() == 0 || !isLaneType(t.Elem()) {
		return payload.NoMatch("the memrefs do not fit a vector")
	}
	plan{build: func(b *payload.Builder) []*payload.Value {
		v := origin(b, source).Read(b, payload.VectorOf(t.Shape(), t.Elem()))
		if t.Rank() == 0 {
			v = vector.Broadcast(b, vector.Extract(b, v), v.Type())
		}
		return origin(b, target).Write(b, v).Results()
	}}.run(rw, op, o)
	return nil
}

// ForwardCopies makes a transfer go straight to the memref that its padded buffer is copied from or to.
func ForwardCopies() []*payload.Pattern {
	return []*payload.Pattern{{Name: "forward-copy", Roots: []string{vector.TransferReadOp, vector.TransferWriteOp}, Benefit: 2, Rewrite: forwardCopy}}
}

// staging is all the uses of a buffer that only pads another memref for one transfer.
type staging struct{ view, fill, copy *payload.Op }

func stagingOf(t vector.Transfer) (s staging, ok bool) {
	buffer := t.Base()
	if buffer.DefinedBy("memref.alloc", "memref.view") == nil || t.HasAnyMask() {
		return s, false
	}
	for use := range buffer.Uses() {
		switch user := use.Owner(); {
		case user == t.Op, user.Is("memref.dealloc"):
		case user.Is("memref.subview") && s.view == nil && user.Result(0).OnlyUse() != nil:
			s.view, s.copy = user, user.Result(0).OnlyUse().Owner()
		case user.Is(linalg.FillOp) && s.fill == nil && user.Operand(0) == t.Padding():
			s.fill = user
		default:
			return s, false
		}
	}
	if !s.copy.Is("memref.copy") || s.copy.Block() != t.Block() || (s.copy.Operand(1) == s.view.Result(0)) != t.IsRead() ||
		s.copy.Before(t.Op) != t.IsRead() || s.fill != nil && (s.fill.Block() != t.Block() || s.copy.Before(s.fill)) {
		return s, false
	}
	view := memref.SubViewOp{Op: s.view}
	return s, !view.IsRankReducing() && view.Slice().Equal(shaped.Whole(view.Slice().Sizes))
}

func forwardCopy(rw *payload.Rewriter, op *payload.Op) error {
	t := vector.Transfer{Op: op}
	s, ok := stagingOf(t)
	if !ok {
		return payload.NoMatch("the base is no buffer that only pads a copy")
	}
	w := t.Window()
	w.InBounds = nil
	if t.IsRead() {
		w.Base = s.copy.Operand(0)
		for between := s.copy.Next(); between != op; between = between.Next() {
			if legality.MayWrite(between, w.Base) {
				return payload.NoMatch("the source may change between the copy and the read")
			}
		}
	} else {
		w.Base = s.copy.Operand(1)
		rw.InsertBefore(s.copy)
	}
	rw.ReplaceOp(op, w.Like(rw.Builder, t))
	rw.Erase(s.copy)
	if s.fill != nil {
		rw.Erase(s.fill)
	}
	return nil
}
