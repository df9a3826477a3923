package loops

import (
	"errors"

	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
)

// ToForNest replaces an scf.forall or scf.parallel by one scf.for per dimension, outermost first.
// Shared outputs and reductions become iter_args.
func ToForNest(rw *payload.Rewriter, loop scf.Loop) []*payload.Op {
	rw.InsertBefore(loop.Op)
	inits := loop.Operands()[loop.NumOperands()-loop.NumResults():]
	nest, results := scf.BuildNest(rw.Builder, loop.Ranges(), inits,
		func(b *payload.Builder, ivs, carried []*payload.Value) []*payload.Value {
			return loop.MoveBody(rw, b.Point(), ivs, carried)
		})
	rw.Replace(loop.Op, results...)
	ops := make([]*payload.Op, len(nest))
	for i, f := range nest {
		ops[i] = f.Op
	}
	return ops
}

// ToParallel replaces an scf.forall without results by an scf.parallel.
func ToParallel(rw *payload.Rewriter, forall scf.Forall) (*payload.Op, error) {
	loop := scf.Loop(forall)
	if forall.NumResults() > 0 {
		return nil, payload.Errorf(payload.Loc{}, "the loop has shared outputs, which an scf.parallel cannot have").Helpf("bufferize first")
	}
	if loop.Rank() == 0 {
		return nil, errors.New("the loop has no dimensions, and an scf.parallel needs one")
	}
	rw.InsertBefore(forall.Op)
	parallel := scf.NewParallel(rw.Builder, loop.Ranges())
	rw.SetAttr(parallel.Op, "mapping", forall.Attr("mapping"))
	loop.MoveBody(rw, parallel.InBody(), parallel.IVs(), nil)
	rw.ReplaceOp(forall.Op, parallel.Op)
	return parallel.Op, nil
}
