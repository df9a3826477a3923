package lowertosa

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/tosa"
	"github.com/tinytile/tinytile/payload"
)

// InferShapes gives the result of each operator every size that its operands imply. Users of other dialects get a cast to the old type.
func InferShapes(rw *payload.Rewriter, root *payload.Op) {
	root.Walk(func(op *payload.Op) {
		if !tosa.IsOperator(op) {
			return
		}
		result := op.Result(0)
		refined := tosa.RefinedType(op)
		old := result.Type()
		if refined == old {
			return
		}
		rw.SetType(result, refined)
		rw.InsertAfter(op)
		cast := tensor.Cast(rw.Builder, result, old)
		rw.ReplaceUsesIf(result, cast, func(use *payload.Use) bool { return use.Owner() != cast.Op() && !tosa.IsOperator(use.Owner()) })
		if !cast.IsUsed() {
			rw.Erase(cast.Op())
		}
	})
}
