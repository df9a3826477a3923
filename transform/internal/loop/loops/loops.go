// Package loops rewrites the structure of loops: unrolling, peeling, coalescing, fusion of siblings,
// pipelining, and conversions between kinds of loop. A function that fails has changed nothing.
package loops

import (
	"fmt"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
)

const lowerFirst = "the pass lower-affine turns an affine.for into an scf.for"

// sequential is the checked cast to an scf.for or an affine.for.
func sequential(op *payload.Op) (scf.Loop, error) {
	if !op.Is(scf.ForName, affine.ForName) {
		fault := payload.Errorf(payload.Loc{}, "this step takes an scf.for or an affine.for, and not %s", op.Name())
		if op.Is(scf.ForallName) {
			return scf.Loop{}, fault.Helpf("transform.loop.forall_to_for turns it into scf.for loops")
		}
		return scf.Loop{}, fault
	}
	step := (scf.For{Op: op})
	if op.Is(scf.ForName) && !op.Flag("unsignedCmp") {
		if n, known := step.Stride().ConstantInt(); known && n <= 0 {
			return scf.Loop{}, fmt.Errorf("the loop's step is %d, and must be positive", n)
		}
	}
	return scf.Loop{Op: op}, nil
}

// tripCount is the number of iterations of a sequential loop, if that is a constant.
func tripCount(loop scf.Loop) (int64, bool) {
	if loop.Is(scf.ForName) {
		return scf.For(loop).TripCount()
	}
	return affine.LoopBounds(loop.Op)[0].TripCount()
}

// Promote replaces a loop that is known to run at most once by what it does, and reports whether it did.
func Promote(rw *payload.Rewriter, op *payload.Op) bool {
	loop, ok := scf.AsLoop(op)
	if !ok || op.Is(affine.ParallelName) {
		return false
	}
	rw.InsertBefore(op)
	if loop.IsParallel() {
		for _, r := range loop.Ranges() {
			if count, known := r.TripCount(); !known || count != 1 {
				return false
			}
		}
		loop.Inline(rw, rw.IndexValues(scf.Lowers(loop.Ranges()))...)
		return true
	}
	switch count, known := tripCount(loop); {
	case !known || count > 1:
		return false
	case count == 0:
		rw.Replace(op, loop.Inits()...)
	case op.Is(scf.ForName):
		loop.Inline(rw, op.Operand(0))
	case op.Body().Arg(0).IsUsed():
		loop.Inline(rw, rw.IndexValue(affine.LoopBounds(op)[0].Lower.Build(rw.Builder, affine.ApplyName)))
	default:
		loop.Inline(rw, nil)
	}
	return true
}

// continued puts a copy of a sequential loop after it, which goes on from the loop's results.
func continued(rw *payload.Rewriter, loop scf.Loop) scf.Loop {
	rest := scf.Loop{Op: rw.At(payload.After(loop.Op)).Clone(loop.Op, nil)}
	for i, result := range loop.Results() {
		rw.ReplaceUses(result, rest.Result(i))
		rw.SetOperand(rest.Op, rest.InitUse(i).Index(), result)
	}
	return rest
}

// constantLike makes the number n, of v's type.
func constantLike(b *payload.Builder, v *payload.Value, n int64) *payload.Value {
	return b.Constant(payload.Int(v.Type(), n))
}

func isEmpty(loop scf.Loop) bool { return loop.Body().First() == loop.Body().Last() }
