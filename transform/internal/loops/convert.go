package loops

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/dialect/scf"
	"github.com/tinytile/tinytile/payload"
)

// ToForNest replaces an scf.forall or scf.parallel by one scf.for per dimension, outermost first.
// Shared outputs and reductions become iter_args.
func ToForNest(rw *payload.Rewriter, loop scf.Loop) []*payload.Op {
	rw.InsertBefore(loop.Op)
	inits := loop.Operands()[loop.NumOperands()-loop.NumResults():]
	nest, results := scf.BuildNest(rw.Builder, loop.Ranges(), inits, func(b *payload.Builder, ivs, carried []*payload.Value) []*payload.Value {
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

// Outline moves an op into a new function, which stands before the op's own, and calls that.
// The function gets the name, or the first free variant of it.
func Outline(rw *payload.Rewriter, op *payload.Op, name string, symbols *payload.Symbols) (function, call *payload.Op, err error) {
	host := op.Enclosing("func.func")
	if host == nil || op.Has(payload.Terminator) || name == "" {
		return nil, nil, errors.New("outlining needs a name, and an op in a func.func that is not a terminator")
	}
	for n, base := 0, name; symbols.In(host.Parent(), name) != nil; n++ {
		name = fmt.Sprintf("%s_%d", base, n)
	}
	var captured []*payload.Value
	seen := map[*payload.Value]bool{}
	op.Walk(func(inner *payload.Op) {
		for _, v := range inner.Operands() {
			if !v.IsInside(op) && !seen[v] {
				captured, seen[v] = append(captured, v), true
			}
		}
	})
	rw.InsertBefore(op)
	site, body := payload.NewBlock(), payload.NewBlock(payload.TypesOf(captured)...)
	call = rw.At(payload.AtEnd(site)).Create("func.call", payload.Spec{
		Args: slices.Clone(captured), Results: op.ResultTypes(), Attrs: []payload.NamedAttr{{Name: "callee", Value: payload.SymbolRefAttr{Name: name}}},
	})
	scf.Yield(rw.At(payload.AtEnd(site)), call.Results()...)
	wrapper := rw.Create(scf.ExecuteRegionName, payload.Spec{Results: op.ResultTypes(), Regions: []*payload.Region{payload.NewRegion(site)}})
	inside, mapping := rw.At(payload.AtEnd(body)), payload.Mapping{}
	for i, v := range captured {
		if mapping[v] = body.Arg(i); v.Type().IsIndex() && v.Constant() != nil {
			mapping[v] = inside.Clone(v.Op(), nil).Result(0)
		}
	}
	inside.Create("func.return", payload.Spec{Args: inside.Clone(op, mapping).Results()})
	function = rw.At(payload.Before(host)).Create("func.func", payload.Spec{Regions: []*payload.Region{payload.NewRegion(body)}, Attrs: []payload.NamedAttr{
		{Name: "sym_name", Value: payload.StringAttr(name)},
		{Name: "function_type", Value: payload.FunctionOf(payload.TypesOf(captured), op.ResultTypes())},
	}})
	rw.ReplaceOp(op, wrapper)
	return function, call, nil
}
