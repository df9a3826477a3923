package elementwise

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/canon"
	"github.com/tinytile/tinytile/transform/internal/canon/tensorfold"
	"github.com/tinytile/tinytile/transform/internal/structured/named"
	"github.com/tinytile/tinytile/transform/internal/structured/unitdims"
)

// DissolvePatterns take the reshapes out from between structured ops on tensors, so that neighbours share their loops.
//
// Dimensions of size 1 are dropped. Any other reshape is passed by splitting the loops of the op beside it, which keeps the
// order of the iterations. Each split adds a loop of more than one iteration, and none is ever merged, so this ends.
// mayCut says whether a loop may be split so that its innermost part has some extent.
//
//	add(expand(matmul(collapse(x), w)), bias)  =>  add(matmul'(x, w), bias)
func DissolvePatterns(mayCut func(s linalg.Structured, loop int, innermost int64) bool) []*payload.Pattern {
	control := Control(func(use *payload.Use) bool { return isWorthPassing(use, mayCut) })
	own := []*payload.Pattern{
		{Name: "drop-unit-loops", Roots: linalg.StructuredNames(), Rewrite: dropUnitLoops},
		{Name: "merge-reshapes", Roots: []string{tensor.ExpandShapeName, tensor.CollapseShapeName}, Rewrite: mergeReshapes},
		{Name: "drop-unused-result", Root: linalg.GenericName, Rewrite: dropUnusedResult},
		{Name: "empty-repeated-init", Root: linalg.GenericName, Rewrite: emptyRepeatedInit},
		unitPattern(tensor.PadName),
	}
	return slices.Concat(own, control.reshapePatterns(), UnusedPatterns, canon.FillPatterns, tensorfold.FoldEmpty(false),
		canon.For(tensor.ExpandShapeName, tensor.CollapseShapeName))
}

// unitPattern is the one that drops the unit dimensions of an op.
func unitPattern(root string) *payload.Pattern {
	patterns := unitdims.Reshapes.Patterns()
	return patterns[slices.IndexFunc(patterns, func(p *payload.Pattern) bool { return p.Root == root })]
}

func dropUnitLoops(rw *payload.Rewriter, op *payload.Op) error {
	s := linalg.Structured{Op: op}
	hasUnit := func(v *payload.Value) bool { return slices.Contains(linalg.ShapeOf(v), 1) }
	isEncoded := func(v *payload.Value) bool { return v.Type().Encoding() != nil }
	switch {
	case !s.OnTensors() || s.Is(linalg.FillName) || !slices.ContainsFunc(s.Operands(), hasUnit) ||
		slices.ContainsFunc(s.Operands(), isEncoded):
		return payload.NoMatch("it is a fill, or has no plain tensor with a unit dimension")
	case mayReadOnlyAPart(s):
		return payload.NoMatch("an input may be longer than its window of size 1 reaches")
	case !s.Is(linalg.GenericName):
		named.Generalize(rw, s)
		return nil
	}
	return unitPattern(linalg.GenericName).Rewrite(rw, op)
}

// mayReadOnlyAPart reports whether an index such as y + k would become the plain loop y, although its dimension may be longer.
func mayReadOnlyAPart(s linalg.Structured) bool {
	extents := s.KnownRanges()
	loops := make([]*payload.AffineExpr, len(extents))
	for loop, extent := range extents {
		loops[loop] = payload.DimExpr(loop)
		if extent == 1 {
			loops[loop] = payload.ConstExpr(0)
		}
	}
	for operand, m := range s.Maps() {
		for dim, index := range m.Results() {
			_, wasPlain := index.Dim()
			loop, isPlain := index.Replace(loops, nil).Dim()
			if isPlain && !wasPlain && (extents[loop] == payload.Dynamic || s.Operand(operand).Type().Dim(dim) != extents[loop]) {
				return true
			}
		}
	}
	return false
}

// isWorthPassing judges a use that is, or is of, a reshape.
func isWorthPassing(use *payload.Use, mayCut func(linalg.Structured, int, int64) bool) bool {
	reshape := use.Value().Op()
	var expanded *payload.Value
	beside := use.Owner()
	operand := use.Index()
	if beside.Is(tensor.ExpandShapeName) {
		reshape = beside
		expanded = reshape.Result(0)
		beside = use.Value().Op()
	} else {
		expanded = reshape.Operand(0)
	}
	s, isStructured := linalg.AsStructured(beside)
	if isStructured && reshape == use.Owner() {
		operand = s.NumInputs() + use.Value().Index()
	}
	splits := false
	for dim, group := range shaped.ReassociationOf(reshape) {
		parts := slices.Clone(shaped.InGroup(expanded.Type().Shape(), group))
		parts = slices.DeleteFunc(parts, func(size int64) bool { return size == 1 })
		if len(parts) < 2 {
			continue
		}
		splits = true
		if !isStructured || reshape != use.Owner() && IsDecoded(reshape.Operand(0)) {
			continue
		}
		loop, _ := s.Maps()[operand].Result(dim).Dim()
		if !mayCut(s, loop, parts[len(parts)-1]) {
			return false
		}
	}
	return splits
}

// IsDecoded reports whether a tensor is computed, element by element, from one that takes less room, as
// dequantized weights are. Such a tensor is better never stored whole.
func IsDecoded(v *payload.Value) bool {
	if reshape := v.DefinedBy(tensor.ExpandShapeName, tensor.CollapseShapeName); reshape != nil {
		return IsDecoded(reshape.Operand(0))
	}
	s, ok := linalg.AsStructured(v.Op())
	if !ok || !s.IsAllParallel() || s.NumInputs() == 0 {
		return false
	}
	if s.Forwards() {
		return IsDecoded(s.Operand(0))
	}
	return slices.ContainsFunc(s.Inputs(), func(input *payload.Value) bool {
		return linalg.IsIndexed(input.Type()) && input.Type().Elem().Width() < v.Type().Elem().Width()
	})
}

// reshape(reshape(x)) => reshape(x)
func mergeReshapes(rw *payload.Rewriter, op *payload.Op) error {
	inner := op.Operand(0).DefinedBy(tensor.ExpandShapeName, tensor.CollapseShapeName)
	to := op.Result(0).Type()
	if inner == nil || !to.IsStatic() || !inner.Operand(0).Type().IsStatic() {
		return payload.NoMatch("it is not the second of two static reshapes")
	}
	source := inner.Operand(0)
	groups, ok := shaped.InferReassociation(source.Type().Shape(), to.Shape())
	switch {
	case source.Type() == to:
		rw.Replace(op, source)
	case !ok || source.Type().Rank() == to.Rank():
		return payload.NoMatch("no one reshape does the same")
	case source.Type().Rank() < to.Rank():
		rw.Replace(op, tensor.ExpandShape(rw.Builder, source, to, groups, nil))
	default:
		rw.Replace(op, tensor.CollapseShape(rw.Builder, source, groups))
	}
	return nil
}

// dropUnusedResult stops computing a result that nothing needs, such as the index beside the maximum of a softmax.
func dropUnusedResult(rw *payload.Rewriter, op *payload.Op) error {
	s := linalg.Structured{Op: op}
	for i, result := range op.Results() {
		own := s.Arg(s.NumInputs() + i)
		if result.IsUsed() || !own.IsUsed() || s.Yielded(i) == own || !s.HasArithmeticBody() {
			continue
		}
		affected := map[*payload.Value]bool{own: true}
		for _, inner := range s.Body().BodyOps() {
			for _, v := range inner.Results() {
				affected[v] = slices.ContainsFunc(inner.Operands(), func(operand *payload.Value) bool { return affected[operand] })
			}
		}
		others := slices.Delete(s.Body().Last().Operands(), i, i+1)
		if slices.ContainsFunc(others, func(v *payload.Value) bool { return affected[v] }) {
			continue
		}
		rw.SetOperand(s.Body().Last(), i, own)
		eraseDeadOps(rw, s.Body())
		prune(rw, s, true)
		return nil
	}
	return payload.NoMatch("every result is needed")
}

func eraseDeadOps(rw *payload.Rewriter, body *payload.Block) {
	for _, op := range slices.Backward(body.BodyOps()) {
		if op.IsDead() {
			rw.Erase(op)
		}
	}
}

// emptyRepeatedInit frees an op from a computed input that it also names as its init, only for the shape.
func emptyRepeatedInit(rw *payload.Rewriter, op *payload.Op) error {
	s := linalg.Structured{Op: op}
	if s.NumResults() != 1 || !s.IsAllParallel() || s.Init(0).IsArg() || !slices.Contains(s.Inputs(), s.Init(0)) ||
		!s.InitMap(0).IsPermutation() {
		return payload.NoMatch("its init is not a computed input")
	}
	return emptyUnreadInits(rw, op)
}
