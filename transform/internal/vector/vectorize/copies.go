package vectorize

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// ForwardCopies makes a transfer go straight to the memref that its padded buffer is copied from or to.
func ForwardCopies() []*payload.Pattern {
	return []*payload.Pattern{
		{Name: "forward-copy", Roots: []string{vector.TransferReadName, vector.TransferWriteName}, Benefit: 2, Rewrite: forwardCopy},
	}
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
			s.view = user
			s.copy = user.Result(0).OnlyUse().Owner()
		case user.Is(linalg.FillName) && s.fill == nil && user.Operand(0) == t.Padding():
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
