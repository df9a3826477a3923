package llvm

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

// AllowFMA marks each product of floats that is added or subtracted, and the sum, so that LLVM may fuse them and round once.
func AllowFMA(rw *payload.Rewriter, root *payload.Op) {
	for _, sum := range root.Find("arith.addf", "arith.subf") {
		for _, term := range sum.Operands() {
			if product := term.DefinedBy("arith.mulf"); product != nil {
				allowContraction(rw, product)
				allowContraction(rw, sum)
			}
		}
	}
}

func allowContraction(rw *payload.Rewriter, op *payload.Op) {
	flags := slices.DeleteFunc(slices.Clone(arith.FastMathKind.Cases), func(flag string) bool {
		return flag != "contract" && (flag == "none" || !slices.Contains(strings.Split(op.Text("fastmath"), ","), flag))
	})
	if !slices.Contains(flags, "fast") {
		rw.SetAttr(op, "fastmath", arith.FastMathKind.Case(strings.Join(flags, ",")))
	}
}
