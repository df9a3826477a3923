package unitdims

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/canon"
	"github.com/tinytile/tinytile/transform/internal/canon/tensorfold"
)

// Fold drops unit dimensions everywhere in root, and then tidies up.
func (how Strategy) Fold(rw *payload.Rewriter, root *payload.Op) error {
	patterns := how.Patterns()
	root.Walk(func(op *payload.Op) {
		for _, pattern := range patterns {
			if op != root && op.Is(pattern.Root) {
				rw.InsertBefore(op)
				_ = pattern.Rewrite(rw, op) // These patterns fail only by not matching.
			}
		}
	})
	own := []*payload.Pattern{{Name: "read-inits-as-inputs", Root: linalg.GenericName, Rewrite: readInitsAsInputs}}
	if how == Reshapes {
		own = slices.Concat(own, []*payload.Pattern{
			{Name: "extract-without-unit-dims", Root: "tensor.extract_slice", Rewrite: extractWithoutUnitDims},
			{Name: "insert-without-unit-dims", Roots: []string{"tensor.insert_slice", "tensor.parallel_insert_slice"},
				Rewrite: insertWithoutUnitDims},
		}, canon.For("tensor.collapse_shape", "tensor.expand_shape"))
	}
	return greedy.Run(rw, root, own, canon.FillPatterns, canon.For("tensor.empty"), tensorfold.FoldEmpty(false), tensorfold.ResolveDims())
}

// readInitsAsInputs gives an op without reductions new inits, and makes inputs of those that it reads.
func readInitsAsInputs(rw *payload.Rewriter, op *payload.Op) error {
	s := linalg.Structured{Op: op}
	if !s.OnTensors() || !s.IsAllParallel() {
		return payload.NoMatch("it reduces, or is not on tensors")
	}
	nest := s.Nest()
	inputs := s.NumInputs()
	body := op.Body()
	args := body.Args()[inputs:]
	for i, init := range s.Inits() {
		m := s.InitMap(i)
		if !args[i].IsUsed() || !m.IsPermutation() {
			continue
		}
		rw.ReplaceUses(args[i], rw.InsertArg(body, len(nest.Inputs), args[i].Type()))
		nest.Maps = slices.Insert(nest.Maps, len(nest.Inputs), m)
		nest.Inputs = append(nest.Inputs, init)
		nest.Inits[i] = payload.EmptyLike(rw.At(payload.AfterValue(init)), init)
	}
	if len(nest.Inputs) == inputs {
		return payload.NoMatch("it reads no init")
	}
	nest.Attrs = op.Attrs()
	rw.ReplaceOp(op, nest.BuildWith(rw.Builder, rw.TakeRegion(op.Region(0))).Op)
	return nil
}

func unitDims(t *payload.Type) ([]bool, bool) {
	unit := shaped.LeadingUnitDims(t.Shape(), 0)
	return unit, slices.Contains(unit, true)
}

func extractWithoutUnitDims(rw *payload.Rewriter, op *payload.Op) error {
	t := op.Result(0).Type()
	unit, ok := unitDims(t)
	if !ok {
		return payload.NoMatch("its result has no unit dimension")
	}
	reduced := tensor.ExtractSliceAs(rw.Builder, op.Operand(0), shaped.SliceOf(op), t.WithShape(shaped.Kept(t.Shape(), unit)))
	rw.Replace(op, tensor.ExpandShape(rw.Builder, reduced, t, shaped.DroppingUnitDims(unit), nil))
	return nil
}

func insertWithoutUnitDims(rw *payload.Rewriter, op *payload.Op) error {
	unit, ok := unitDims(op.Operand(0).Type())
	if !ok {
		return payload.NoMatch("its source has no unit dimension")
	}
	if op.NumResults() == 0 { // The terminator of an scf.forall holds only insertions.
		rw.InsertBefore(op.Parent())
	}
	rw.SetOperand(op, 0, tensor.CollapseShape(rw.Builder, op.Operand(0), shaped.DroppingUnitDims(unit)))
	return nil
}
