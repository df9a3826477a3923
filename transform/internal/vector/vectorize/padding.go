package vectorize

import (
	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// FoldPads makes the transfers and insertions that use a tensor.pad do its padding themselves.
func FoldPads() []*payload.Pattern {
	return []*payload.Pattern{{Name: "pad-into-users", Root: tensor.PadName, Benefit: 2, Rewrite: padIntoUsers}}
}

func padIntoUsers(rw *payload.Rewriter, op *payload.Op) error {
	pad := tensor.PadOp{Op: op}
	if !shaped.AllAre(pad.Low(), 0) || pad.ConstantValue() == nil || !isLaneType(pad.Source().Type().Elem()) {
		return payload.NoMatch("it does not add one number at the end of each dimension")
	}
	for _, fold := range []func(*payload.Rewriter, tensor.PadOp, *payload.Op) bool{padIntoRead, padIntoWrite, padIntoInsert} {
		changed := false
		for _, user := range op.Result(0).Users() {
			changed = !user.IsErased() && fold(rw, pad, user) || changed
		}
		if changed {
			return nil
		}
	}
	return payload.NoMatch("no user can do the padding")
}

// staysInSource reports whether the indices that no vector dimension runs along lie in the unpadded source.
func staysInSource(pad tensor.PadOp, t vector.Transfer) bool {
	for axis, high := range pad.High() {
		index, known := t.Indices()[axis].ConstantInt()
		if !t.PermutationMap().UsesDim(axis) && !high.Is(0) && (!known || index >= pad.Source().Type().Dim(axis)) {
			return false
		}
	}
	return true
}

func padIntoRead(rw *payload.Rewriter, pad tensor.PadOp, user *payload.Op) bool {
	read, ok := vector.AsRead(user)
	if !ok || read.MayOverrun() || read.HasAnyMask() || !staysInSource(pad, read) {
		return false
	}
	rw.SetOperand(user, 0, pad.Source())
	rw.SetGroup(user, "padding", pad.OuterValue(rw.At(payload.Before(user))))
	rw.SetAttr(user, "in_bounds", vector.BoolArray(make([]bool, len(read.InBounds()))))
	return true
}

// extract_slice(write(v, pad(x))) => write(v, x), where the slice cuts the padding off again.
func padIntoWrite(rw *payload.Rewriter, pad tensor.PadOp, user *payload.Op) bool {
	write, ok := vector.AsWrite(user)
	if !ok || write.VectorType().Rank() == 0 || vector.IsMasked(user) || user.Result(0).OnlyUse() == nil || !staysInSource(pad, write) {
		return false
	}
	trim, ok := payload.As[tensor.ExtractSliceOp](user.Result(0).OnlyUse().Owner())
	if !ok || trim.IsRankReducing() || !trim.Slice().Equal(shaped.Whole(trim.Slice().Sizes)) {
		return false
	}
	for dim, size := range trim.Slice().Sizes {
		if !bounds.IsDim(size, pad.Source(), dim) {
			return false
		}
	}
	w := write.Window()
	b := rw.At(payload.Before(user))
	w.Base = pad.Source()
	w.InBounds = nil
	rw.Replace(trim.Op, tensor.Cast(b, w.Like(b, write).Result(0), trim.Result(0).Type()))
	rw.Erase(user)
	return true
}

func padIntoInsert(rw *payload.Rewriter, pad tensor.PadOp, user *payload.Op) bool {
	insert, ok := payload.As[tensor.InsertSliceOp](user)
	t := pad.Result(0).Type()
	if !ok || insert.Dest() == pad.Result(0) || !t.IsStatic() || t.NumElements() == 0 || !insert.Slice().HasUnitStrides() {
		return false
	}
	b := rw.At(payload.Before(user))
	from := origin(b, pad.Source())
	from.Padding = pad.OuterValue(b)
	to := vector.Window{Base: insert.Dest(), Indices: b.IndexValues(insert.Slice().Offsets),
		Map: keptDims(insert.Dropped()), InBounds: vector.Repeat(true, t.Rank())}
	rw.ReplaceOp(user, to.Write(b, from.Read(b, payload.VectorOf(t.Shape(), t.Elem()))))
	return true
}
