package placement

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// HoistAllocas moves each memref.alloca without operands out of the sequential loops and the conditionals around it.
// The iterations then share one buffer, so it leaves one that a terminator passes on, which a later iteration might still read.
func HoistAllocas(rw *payload.Rewriter, root *payload.Op) {
	for _, alloca := range root.Find("memref.alloca") {
		isPassedOn := slices.ContainsFunc(alias.Uses(alloca.Result(0)), func(use *payload.Use) bool {
			return use.Owner().Has(payload.Terminator) || alias.IsStored(use)
		})
		if alloca.NumOperands() > 0 || isPassedOn {
			continue
		}
		place := alloca
		for place.Parent() != root && place.Block() == place.Block().Region().Entry() && sharesStack(place.Parent()) {
			place = place.Parent()
		}
		if place != alloca {
			rw.Move(alloca, payload.Before(place))
		}
	}
}

// sharesStack reports whether the runs of an op's regions may use the same room on the stack.
func sharesStack(op *payload.Op) bool {
	if loop, isLoop := scf.AsLoop(op); isLoop {
		return !loop.IsParallel()
	}
	return payload.Impl[trait.RegionFlow](op.Def()) != nil && !op.Is("affine.parallel")
}
