package llvm

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// These patterns turn vectors that are known into constants, so that their users fold before they are taken apart into rows.

// mostFoldedLanes keeps a short op from becoming a long constant.
const mostFoldedLanes = 4096

// foldToLanes replaces an op by the constant whose lanes are given, unless one of them is nil.
func foldToLanes(rw *payload.Rewriter, op *payload.Op, at func(position []int64) payload.Attr) error {
	t := op.Result(0).Type()
	if t.IsScalable() || t.NumElements() > mostFoldedLanes {
		return payload.NoMatch("the vector is scalable, or too long")
	}
	lanes := make([]payload.Attr, t.NumElements())
	for i := range lanes {
		lanes[i] = at(vector.Delinearize(int64(i), t.Shape()))
		if lanes[i] == nil {
			return payload.NoMatch("a lane is not known")
		}
	}
	rw.Replace(op, rw.Constant(payload.Dense(t, lanes...)))
	return nil
}

func foldMask(rw *payload.Rewriter, op *payload.Op) error {
	bounds := payload.MixedValues(op.Operands())
	if op.Is(vector.ConstantMaskName) {
		bounds = payload.JoinMixed(vector.MaskBounds(op), nil)
	}
	return foldToLanes(rw, op, func(position []int64) payload.Attr {
		isInside := true
		for dim, bound := range bounds {
			limit, isKnown := bound.Known()
			if !isKnown {
				return nil
			}
			isInside = isInside && append(position, 0)[dim] < limit // A mask of rank 0 has one bound.
		}
		return payload.Bool(isInside)
	})
}

func maskFolds() []*payload.Pattern {
	return []*payload.Pattern{{Name: "fold-mask", Roots: []string{vector.CreateMaskName, vector.ConstantMaskName}, Rewrite: foldMask}}
}

func foldInsertSlice(rw *payload.Rewriter, op *payload.Op) error {
	source := insertSliceLanes(op)
	return foldToLanes(rw, op, func(position []int64) payload.Attr {
		from := source(position)
		if dense, isConstant := from.vector.Constant().(payload.DenseAttr); isConstant {
			return dense.At(int(from.number))
		}
		return nil
	})
}

func sliceFolds() []*payload.Pattern {
	return []*payload.Pattern{{Name: "fold-insert-slice", Root: vector.InsertStridedSliceName, Rewrite: foldInsertSlice}}
}
