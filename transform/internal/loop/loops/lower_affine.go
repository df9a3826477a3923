package loops

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/payload"
)

// LowerAffine rewrites every affine op in root to scf, memref, vector and arith ops.
func LowerAffine(rw *payload.Rewriter, root *payload.Op) error {
	var ops []*payload.Op
	root.WalkDown(func(op *payload.Op) bool {
		if op.Dialect() == "affine" && !op.Is(affine.YieldName) {
			ops = append(ops, op)
		}
		return true
	})
	for _, op := range ops {
		if op.Is(affine.ParallelName) &&
			slices.ContainsFunc(op.Elems("reductions"), func(kind payload.Attr) bool { return combinerOf(kind) == "" }) {
			return op.Errorf("an `assign` reduction has no counterpart in scf.parallel")
		}
	}
	for _, op := range ops {
		rw.InsertBefore(op)
		if len(op.Regions()) == 0 {
			greedy.Fold(rw, op)
		}
		if !op.IsErased() {
			rw.InsertBefore(op)
			lowerAffineOp(rw, op)
		}
	}
	return nil
}

func lowerAffineOp(rw *payload.Rewriter, op *payload.Op) {
	switch op.Name() {
	case affine.ApplyName, affine.MinName:
		rw.Replace(op, expandExtremum(rw.Builder, affine.AppliedBy(op), "arith.minsi"))
	case affine.MaxName:
		rw.Replace(op, expandExtremum(rw.Builder, affine.AppliedBy(op), "arith.maxsi"))
	case affine.LinearizeName, affine.DelinearizeName:
		ExpandIndexOp(rw, op)
	case affine.ForName, affine.ParallelName:
		lowerAffineLoop(rw, op)
	case affine.IfName:
		lowerAffineIf(rw, op)
	case affine.DMAStartName, affine.DMAWaitName:
		var operands []*payload.Value
		places, counts := affine.DMAOperands(op)
		for i, place := range places {
			if op.Is(affine.DMAStartName) && i == len(places)-1 {
				operands = append(operands, counts[0])
				counts = counts[1:]
			}
			operands = append(append(operands, place.MemRef), place.Expand(rw.Builder)...)
		}
		rw.ReplaceWithNew(op, "memref"+op.Name()[len("affine"):], payload.Spec{Args: append(operands, counts...)})
	default:
		spec := op.Spec()
		name := "memref" + op.Name()[len("affine"):]
		if op.Is(affine.VectorLoadName, affine.VectorStoreName) {
			name = "vector." + op.Name()[len("affine.vector_"):]
		}
		spec.Operands[len(spec.Operands)-1] = affine.Subscripts(op).Expand(rw.Builder)
		spec.Attrs = append(spec.Attrs, payload.NamedAttr{Name: "map"})
		rw.ReplaceWithNew(op, name, spec)
	}
}

func expandExtremum(b *payload.Builder, a affine.Applied, combiner string) *payload.Value {
	values := a.Expand(b)
	for _, v := range values[1:] {
		values[0] = b.Value(combiner, values[0], v)
	}
	return values[0]
}

// flagged describes integer arithmetic that is known not to overflow.
func flagged(flags string, x, y *payload.Value) payload.Spec {
	attrs := []payload.NamedAttr{{Name: "overflowFlags", Value: payload.DialectAttr{Name: "arith.overflow", Body: flags}}}
	return payload.Spec{Args: []*payload.Value{x, y}, Attrs: attrs}
}

// strides is the distance between consecutive values of each index but the last.
func strides(b *payload.Builder, op *payload.Op, flags string) []*payload.Value {
	basis := affine.InnerBasis(op)
	list := make([]*payload.Value, len(basis))
	static := int64(1)
	var dynamic *payload.Value
	for i, bound := range slices.Backward(basis) {
		switch {
		case bound.Value == nil:
			static *= bound.Const
		case dynamic == nil:
			dynamic = bound.Value
		default:
			dynamic = b.Create("arith.muli", flagged(flags, dynamic, bound.Value)).Result(0)
		}
		switch {
		case dynamic == nil:
			list[i] = b.Index(static)
		case static == 1:
			list[i] = dynamic
		default:
			list[i] = b.Create("arith.muli", flagged(flags, dynamic, b.Index(static))).Result(0)
		}
	}
	return list
}

// ExpandIndexOp rewrites an affine.linearize_index or affine.delinearize_index to arith ops.
func ExpandIndexOp(rw *payload.Rewriter, op *payload.Op) {
	b := rw.Builder
	if op.Is(affine.LinearizeName) {
		terms := op.Group("multi_index")
		flags := "nsw"
		if op.Flag("disjoint") {
			flags = "nsw, nuw"
		}
		for i, stride := range strides(b, op, flags) {
			terms[i] = b.CreateOrFold("arith.muli", flagged("nsw", terms[i], stride))
		}
		if len(terms) == 0 {
			terms = append(terms, b.Index(0))
		}
		total := terms[0]
		for _, term := range terms[1:] {
			total = b.CreateOrFold("arith.addi", flagged("nsw", total, term))
		}
		rw.Replace(op, total)
		return
	}
	linear := op.Operand(0)
	steps := strides(b, op, "nsw, nuw")
	zero := b.Index(0)
	digits := slices.Repeat([]*payload.Value{linear}, op.NumResults())
	for i, stride := range steps {
		if i == 0 {
			digits[0] = b.Value("arith.floordivsi", linear, stride)
		} else {
			digits[i] = b.Value("arith.divsi", digits[i], stride)
		}
		remainder := b.Value("arith.remsi", linear, stride)
		negative := arith.CmpI(b, "slt", remainder, zero)
		digits[i+1] = arith.Select(b, negative, b.Create("arith.addi", flagged("nsw", remainder, stride)).Result(0), remainder)
	}
	rw.Replace(op, digits...)
}

// combinerOf names the arith op of a reduction of affine.parallel, or is "".
func combinerOf(kind payload.Attr) string {
	return arith.AtomicCombiner(affine.Reduction.Keyword(kind)).OpName()
}

// takeBody returns a region of an affine op, ended by scf.yield.
func takeBody(rw *payload.Rewriter, region *payload.Region) *payload.Region {
	if block := region.Entry(); block != nil {
		rw.ReplaceWithNew(block.Last(), scf.YieldName, payload.Spec{Args: block.Last().Operands()})
	}
	return rw.TakeRegion(region)
}

func lowerAffineLoop(rw *payload.Rewriter, op *payload.Op) {
	var ranges []scf.Range
	for _, bounds := range affine.LoopBounds(op) {
		lower := expandExtremum(rw.Builder, bounds.Lower, "arith.maxsi")
		upper := expandExtremum(rw.Builder, bounds.Upper, "arith.minsi")
		ranges = append(ranges, scf.Range{Lower: lower.Mixed(), Upper: upper.Mixed(), Step: rw.Index(bounds.Step).Mixed()})
	}
	if op.Is(affine.ForName) {
		rw.ReplaceWithNew(op, scf.ForName, payload.Spec{
			Args:    append([]*payload.Value{ranges[0].Lower.Value, ranges[0].Upper.Value, ranges[0].Step.Value}, op.Group("inits")...),
			Results: op.ResultTypes(), Regions: []*payload.Region{takeBody(rw, op.Region(0))},
		})
		return
	}
	var inits []*payload.Value
	reduce := payload.Spec{Args: op.Body().Last().Operands()}
	for i, kind := range op.Elems("reductions") {
		t := op.Result(i).Type()
		block := payload.NewBlock(t, t)
		inside := rw.At(payload.AtEnd(block))
		inside.Create(scf.ReduceReturnName, payload.Spec{Args: []*payload.Value{inside.Value(combinerOf(kind), block.Args()...)}})
		inits = append(inits, rw.Constant(arith.Neutral(combinerOf(kind), t)))
		reduce.Regions = append(reduce.Regions, payload.NewRegion(block))
	}
	if len(ranges) == 0 {
		scf.InlineBranch(rw, op.Region(0))
		return
	}
	rw.ReplaceWithNew(op.Body().Last(), scf.ReduceName, reduce)
	spec := scf.ParallelSpec(rw.Builder, ranges, inits)
	spec.Regions = []*payload.Region{rw.TakeRegion(op.Region(0))}
	rw.ReplaceWithNew(op, scf.ParallelName, spec)
}

func lowerAffineIf(rw *payload.Rewriter, op *payload.Op) {
	constraints, equalities := affine.Condition(op)
	zero := rw.Index(0)
	var all *payload.Value
	for i := range constraints.Map.NumResults() {
		predicate := "sge"
		if equalities[i] {
			predicate = "eq"
		}
		holds := arith.CmpI(rw.Builder, predicate, constraints.Only(i).Expand(rw.Builder)[0], zero)
		if all == nil {
			all = holds
		} else {
			all = rw.Value("arith.andi", all, holds)
		}
	}
	if all == nil {
		all = rw.Constant(payload.Bool(true))
	}
	rw.ReplaceWithNew(op, scf.IfName, payload.Spec{
		Args: []*payload.Value{all}, Results: op.ResultTypes(),
		Regions: []*payload.Region{takeBody(rw, op.Region(0)), takeBody(rw, op.Region(1))},
	})
}
