package target

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// MachineOp is the step that describes the target to a schedule. Its definition carries a context's Target.
const MachineOp = "transform.tinytile.machine"

// Extension makes t the target of a context that is like base.
func (t Target) Extension(base *payload.Context) payload.Extension {
	def := *base.Def(MachineOp)
	def.Impls = slices.Concat([]any{&t}, def.Impls)
	return payload.Extension{Ops: []*payload.OpDef{&def}}
}

// Of returns a context's target, which is the host unless it was given one.
func Of(ctx *payload.Context) Target { return DescribedBy(ctx.Def(MachineOp)) }

// DescribedBy returns the target of the context that a definition of MachineOp belongs to.
// The step thus needs no run, and the tuner can read it off a schedule.
func DescribedBy(def *payload.OpDef) Target {
	if def == nil || payload.Impl[Target](def) == nil {
		return Host()
	}
	return *payload.Impl[Target](def)
}
