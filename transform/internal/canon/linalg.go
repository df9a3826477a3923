package canon

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

func linalgPatterns() []*payload.Pattern {
	return slices.Concat(structuredPatterns(), relayoutPatterns)
}

// GenericPatterns is the canonicalization of linalg.generic, which includes what all structured ops share.
func GenericPatterns() []*payload.Pattern {
	structured := linalg.StructuredNames()
	return []*payload.Pattern{
		{Name: "erase-structured-op-on-nothing", Roots: structured, Rewrite: eraseStructuredOnNothing},
		{Name: "cast-into-structured-producer", Root: "tensor.cast", Rewrite: castIntoStructuredProducer},
		{Name: "pack-of-casts", Roots: []string{linalg.PackName, linalg.UnpackName}, Benefit: 1, Rewrite: relayoutOfCasts},
		{Name: "infer-structured-sizes", Roots: structured, Rewrite: inferStructuredSizes},
		{Name: "erase-generic-identity", Root: linalg.GenericName, Rewrite: eraseStructuredIdentity},
	}
}

func structuredPatterns() []*payload.Pattern {
	return slices.Concat(GenericPatterns(), []*payload.Pattern{
		{Name: "erase-broadcast-identity", Root: linalg.BroadcastName, Rewrite: eraseStructuredIdentity},
		{Name: "erase-self-copy", Root: linalg.CopyName, Rewrite: eraseLinalgSelfCopy},
		{Name: "linalg-transpose-of-transpose", Root: linalg.TransposeName, Rewrite: linalgTransposeOfTranspose},
		{Name: "linalg-transpose-of-broadcast", Root: linalg.TransposeName, Rewrite: linalgTransposeOfBroadcast},
		{Name: "linalg-broadcast-of-broadcast", Root: linalg.BroadcastName, Rewrite: linalgBroadcastOfBroadcast},
	}, FillPatterns)
}

// OfOtherDialects is For, without the patterns that belong to linalg ops.
func OfOtherDialects(names ...string) []*payload.Pattern {
	own := linalgPatterns()
	return slices.DeleteFunc(For(names...), func(pattern *payload.Pattern) bool {
		return slices.ContainsFunc(own, func(other *payload.Pattern) bool { return other.Name == pattern.Name })
	})
}

// TilingPatterns is the canonicalization of structured ops, and of the ops that tiling puts around them.
func TilingPatterns() []*payload.Pattern {
	return slices.Concat(structuredPatterns(), OfOtherDialects(
		"affine.apply", "affine.for", "affine.min", "affine.max", "memref.subview", "memref.view", "scf.for", "scf.parallel",
		"tensor.cast", "tensor.empty", "tensor.extract_slice", "tensor.insert_slice", tensor.PadName))
}

func eraseStructuredOnNothing(rw *payload.Rewriter, op *payload.Op) error {
	s := linalg.Structured{Op: op}
	if op.NumResults() > 0 || !slices.Contains(s.KnownRanges(), 0) {
		return payload.NoMatch("its loops may run")
	}
	rw.Erase(op)
	return nil
}

// replaceCasting replaces op by the results of another, cast to the types that its users expect.
func replaceCasting(rw *payload.Rewriter, op, with *payload.Op) {
	results := with.Results()
	for i, result := range results {
		results[i] = tensor.Cast(rw.Builder, result, op.Result(i).Type())
	}
	rw.Replace(op, results...)
}

// cast(op(outs: x)) => op(outs: cast(x)), if the cast adds sizes.
func castIntoStructuredProducer(rw *payload.Rewriter, cast *payload.Op) error {
	source := cast.Operand(0)
	t := cast.Result(0).Type()
	s, ok := linalg.AsStructured(source.Op())
	if !ok || s.Block() != cast.Block() || !tensor.KeepsStaticSizes(source.Type(), t) {
		return payload.NoMatch("it does not add sizes to the result of a structured op")
	}
	rw.InsertBefore(s.Op)
	operands := s.Operands()
	result := source.Index()
	operands[s.NumInputs()+result] = tensor.Cast(rw.Builder, s.Init(result), t)
	refined := s.CloneWith(rw.Builder, operands)
	replaceCasting(rw, s.Op, refined.Op)
	rw.Replace(cast, refined.Result(result))
	return nil
}

// inferStructuredSizes casts each operand to the sizes that the others state for its loops.
func inferStructuredSizes(rw *payload.Rewriter, op *payload.Op) error {
	s := linalg.Structured{Op: op}
	if !s.HasDynamicShape() || !s.OnTensors() || !s.HasProjectedMaps() {
		return payload.NoMatch("it has no sizes to infer")
	}
	ranges := s.KnownRanges()
	operands := s.Operands()
	changed := false
	for i, m := range s.Maps() {
		loops, _ := m.Projection()
		shape := slices.Clone(linalg.ShapeOf(operands[i]))
		for dim, loop := range loops {
			if shape[dim] == payload.Dynamic {
				shape[dim] = ranges[loop]
			}
		}
		if !slices.Equal(shape, linalg.ShapeOf(operands[i])) {
			operands[i] = tensor.Cast(rw.Builder, operands[i], operands[i].Type().WithShape(shape))
			changed = true
		}
	}
	if !changed {
		return payload.NoMatch("no operand states a size that another lacks")
	}
	replaceCasting(rw, op, s.CloneWith(rw.Builder, operands).Op)
	return nil
}

// eraseStructuredIdentity removes an op that only yields its operands, each element in its place.
func eraseStructuredIdentity(rw *payload.Rewriter, op *payload.Op) error {
	s := linalg.Structured{Op: op}
	body := op.Body()
	if body.First() != body.Last() {
		return payload.NoMatch("its body computes something")
	}
	if maps := slices.Compact(s.Maps()); len(maps) != 1 || !maps[0].IsPermutation() {
		return payload.NoMatch("it moves elements")
	}
	kept := body.Last().Operands()
	for i, yielded := range kept {
		if !yielded.IsArg() || yielded.Block() != body {
			return payload.NoMatch("it yields an outer value")
		}
		kept[i] = op.Operand(yielded.Index())
		if s.OnTensors() && !tensor.CanCast(kept[i].Type(), s.Init(i).Type()) || !s.OnTensors() && kept[i] != s.Init(i) {
			return payload.NoMatch("it copies")
		}
	}
	for i := range op.NumResults() {
		kept[i] = tensor.Cast(rw.Builder, kept[i], op.Result(i).Type())
	}
	rw.Replace(op, kept[:op.NumResults()]...)
	return nil
}

func eraseLinalgSelfCopy(rw *payload.Rewriter, op *payload.Op) error {
	if op.Operand(0) != op.Operand(1) {
		return payload.NoMatch("its source is not its destination")
	}
	rw.Replace(op, op.Operands()[:op.NumResults()]...)
	return nil
}

func linalgTransposeOfTranspose(rw *payload.Rewriter, op *payload.Op) error {
	first := op.Operand(0).DefinedBy(linalg.TransposeName)
	if first == nil {
		return payload.NoMatch("its input is not a transpose")
	}
	permutation := lists.Pick(first.Ints("permutation"), op.Ints("permutation"))
	rw.ReplaceOp(op, linalg.Transpose(rw.Builder, first.Operand(0), op.Operand(1), permutation).Op)
	return nil
}

// transpose(broadcast(x)) => broadcast(transpose(x)), which moves fewer elements.
func linalgTransposeOfBroadcast(rw *payload.Rewriter, op *payload.Op) error {
	broadcast := op.Operand(0).DefinedBy(linalg.BroadcastName)
	if broadcast == nil || op.Operand(0).OnlyUse() == nil {
		return payload.NoMatch("its input is not a broadcast with one use")
	}
	source := broadcast.Operand(0)
	permutation := op.Ints("permutation")
	added := broadcast.Ints("dimensions")
	inner := linalg.WithoutDims(permutation, added)
	init := tensor.Empty(rw.Builder, lists.Pick(shaped.Sizes(rw.Builder, source), inner), source.Type().Elem())
	transposed := linalg.Transpose(rw.Builder, source, init, inner).Result(0)
	rw.ReplaceOp(op,
		linalg.Broadcast(rw.Builder, transposed, op.Operand(1), lists.Pick(linalg.InversePermutation(permutation), added)).Op)
	return nil
}

func linalgBroadcastOfBroadcast(rw *payload.Rewriter, op *payload.Op) error {
	first := op.Operand(0).DefinedBy(linalg.BroadcastName)
	if first == nil {
		return payload.NoMatch("its input is not a broadcast")
	}
	added := op.Ints("dimensions")
	kept := slices.DeleteFunc(lists.Iota(0, op.Operand(1).Type().Rank()), func(dim int64) bool { return slices.Contains(added, dim) })
	added = append(added, lists.Pick(kept, first.Ints("dimensions"))...)
	slices.Sort(added)
	rw.ReplaceOp(op, linalg.Broadcast(rw.Builder, first.Operand(0), op.Operand(1), added).Op)
	return nil
}
