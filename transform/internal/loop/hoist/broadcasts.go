package hoist

import (
	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// Broadcasts makes a loop that extracts from a vector, and yields a broadcast in its place, carry the narrow value.
func Broadcasts(rw *payload.Rewriter, root *payload.Op) {
	untilSettled(rw, root, func(loop scf.Loop) (changed bool) {
		for op := range loop.Body().Ops() {
			changed = op.Is(vector.ExtractName) && op.Block() == loop.Body() && carryNarrow(rw, loop, op) || changed
		}
		return changed
	})
}

func carryNarrow(rw *payload.Rewriter, loop scf.Loop, extract *payload.Op) bool {
	wide := extract.Operand(0)
	i := loop.CarriedBy(wide)
	if !loop.Is(scf.ForName) || i < 0 || wide.OnlyUse() == nil || !(access{extract, extract.Use(0)}).isFixedIn(loop.Op) {
		return false
	}
	broadcast := loop.Yielded()[i].DefinedBy(vector.BroadcastName)
	narrow := extract.Result(0)
	init := loop.Inits()[i]
	if broadcast == nil || broadcast.Result(0).OnlyUse() == nil || broadcast.Operand(0).Type() != narrow.Type() {
		return false
	}
	// Without an iteration, the result must be the whole first value, and not one part repeated.
	guarded := wide.Type().NumElements() != narrow.Type().NumElements() && !bounds.Runs(loop)
	rw.Move(extract, payload.Before(loop.Op))
	rw.SetOperand(extract, 0, init)
	rw.SetType(wide, narrow.Type())
	rw.ReplaceUses(narrow, wide)
	rw.SetOperand(loop.Op, loop.InitUse(i).Index(), narrow)
	loop.SetYielded(rw, i, broadcast.Operand(0))
	rw.Move(broadcast, payload.After(loop.Op))
	result := broadcast.Result(0)
	f := scf.For(loop)
	if guarded {
		b := rw.At(payload.After(broadcast))
		predicate := "slt"
		if f.IsUnsigned() {
			predicate = "ult"
		}
		result = arith.Select(b, arith.CmpI(b, predicate, f.Lower(), f.Upper()), result, init)
	}
	rw.ReplaceUses(loop.Result(i), result)
	rw.SetType(loop.Result(i), narrow.Type())
	rw.SetOperand(broadcast, 0, loop.Result(i))
	return true
}
