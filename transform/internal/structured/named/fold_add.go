package named

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/payload"
)

// FoldAddIntoDest is the pattern add(x, contraction(outs: zero)) => contraction(outs: x).
var FoldAddIntoDest = payload.Pattern{Name: "fold-add-into-dest", Root: "linalg.add", Rewrite: foldAddIntoDest}

func foldAddIntoDest(rw *payload.Rewriter, add *payload.Op) error {
	var dominance payload.Dominance
	for side := range 2 {
		product := add.Operand(side)
		addend := add.Operand(1 - side)
		s, ok := linalg.AsStructured(product.Op())
		if !ok || !s.IsContraction() || product.OnlyUse() == nil || !isAllZero(s.Init(0)) || !dominance.Dominates(addend, s.Op) ||
			addend.Type() != product.Type() || add.Result(0).Type() != product.Type() {
			continue
		}
		if loops, ok := s.InitMap(0).Projection(); ok && slices.IsSorted(loops) && product.Type().Elem() == s.Yielded(0).Type() {
			rw.SetOperand(s.Op, s.NumInputs(), addend)
			rw.Replace(add, product)
			return nil
		}
	}
	return payload.NoMatch("neither input is a later contraction onto zeros with no other use")
}

func isAllZero(v *payload.Value) bool {
	if source := v.DefinedBy(linalg.FillName, linalg.CopyName); source != nil {
		return isAllZero(source.Operand(0))
	}
	return arith.IsZero(v.Constant())
}
