// Package compat says whether a context must give mlir-opt's output, as `opt` must.
//
// A few of MLIR's rewrites are wrong at an edge, such as a loop that does not run. Ours add a guard there, unless the
// output must be the same; then they warn instead.
package compat

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// carrier is the op whose definition carries the mark, as that of target.MachineOp carries the target.
const carrier = "transform.apply_registered_pass"

type mark struct{}

// Extension makes a context that is like base follow MLIR.
func Extension(base *payload.Context) payload.Extension {
	def := *base.Def(carrier)
	def.Impls = slices.Concat([]any{&mark{}}, def.Impls)
	return payload.Extension{Ops: []*payload.OpDef{&def}}
}

// FollowsMLIR reports whether a context must give MLIR's output even where that needs a guard.
func FollowsMLIR(ctx *payload.Context) bool {
	def := ctx.Def(carrier)
	return def != nil && payload.Impl[mark](def) != nil
}
