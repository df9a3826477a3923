package loops

import (
	"slices"

	"fmt"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// Coalesce merges into one loop each band of the perfect nest that starts at op. In a band, no
// bound depends on an outer loop, and each loop passes on just what the one around it carries.
// The merged loop counts through the same points in the same order, and recovers each index as a digit:
//
//	for i < m { for j < n { A(i, j) } }  =>  for k < m * n { A(k floordiv n, k mod n) }
func Coalesce(rw *payload.Rewriter, op *payload.Op, judge legality.Judge) error {
	outer, err := sequential(op)
	if err != nil {
		return err
	}
	nest := []scf.Loop{outer}
	for body := outer.Body(); body.First().Is(op.Name()) && body.First().Next() == body.Last(); body = body.First().Body() {
		nest = append(nest, scf.Loop{Op: body.First()})
	}
	if len(nest) == 1 {
		return payload.Errorf(payload.Loc{}, "the %s does not start a perfect nest: its body is not just another %[1]s", op.Name()).
			Helpf("hoist what stands between the loops")
	}
	var bands [][]scf.Loop
	var clamps [][]bool
	for end := len(nest); end > 1; end-- {
		for start := 0; start < end-1; start++ {
			band := nest[start:end]
			if checkBand(band) != nil {
				continue
			}
			clamp, verdict := legality.Coalescing(rw.Context(), band)
			if err := judge(op, verdict); err != nil {
				return err
			}
			bands = append(bands, band)
			clamps = append(clamps, clamp)
			end = start + 1
		}
	}
	if len(bands) == 0 {
		return checkBand(nest[:2])
	}
	for i, band := range bands {
		rw.InsertBefore(band[0].Op)
		if op.Is(affine.ForName) {
			coalesceAffine(rw, band, clamps[i])
		} else {
			coalesceFor(rw, band, clamps[i])
		}
	}
	return nil
}

// checkBand says why some perfectly nested loops cannot be merged.
func checkBand(band []scf.Loop) error {
	for i, loop := range band {
		cause := obstacleToMerging(band[0], loop)
		if cause == "" && i > 0 && !passesThrough(band[i-1], loop) {
			cause = "does not carry just what the loop around it does"
		}
		if cause != "" {
			return fmt.Errorf("the %s on line %d %s", loop.Name(), loop.Loc().Line(), cause)
		}
	}
	return nil
}

// obstacleToMerging says why the range of a loop cannot be counted before the outermost loop of its band, or is "".
func obstacleToMerging(outermost, loop scf.Loop) string {
	count, counted := tripCount(loop)
	limits := loop.Operands()[:loop.NumOperands()-loop.NumResults()]
	isAffine := loop.Is(affine.ForName)
	switch {
	case counted && count == 0:
		return "has no iteration"
	case loop.HasAttr("unsignedCmp"):
		return "compares its bounds as unsigned numbers"
	case loop.IVs()[0].Type() != outermost.IVs()[0].Type():
		return "counts in another type than the loop around it"
	case slices.ContainsFunc(limits, func(v *payload.Value) bool { return v.IsInside(outermost.Op) }):
		return "has bounds that depend on a loop around it"
	case isAffine && (loop.Int("step") != 1 || loop.Map("lowerBoundMap") != affine.ConstantBound(0).Map):
		return "does not count from 0 in steps of 1; " + lowerFirst
	case isAffine && slices.ContainsFunc(limits, func(v *payload.Value) bool { return !affine.IsSymbol(v) }):
		return "has a bound that is no symbol, so no affine map can divide by it; " + lowerFirst
	}
	return ""
}

// passesThrough reports whether the inner loop carries just what the outer one does.
func passesThrough(outer, inner scf.Loop) bool {
	return slices.Equal(inner.Inits(), outer.IterArgs()) && slices.Equal(inner.Results(), outer.Yielded())
}

// collapse leaves only the outermost loop of a band.
func collapse(rw *payload.Rewriter, band []scf.Loop, ivs delinearizer) {
	linear := band[0].IVs()[0]
	next := band[1].Op
	values := ivs(rw.At(payload.Before(next)), linear)
	rw.ReplaceUsesIf(linear, values[0], func(use *payload.Use) bool { return next.Contains(use.Owner()) })
	for i, loop := range band[1:] {
		loop.Inline(rw, values[i+1])
	}
}

func coalesceAffine(rw *payload.Rewriter, band []scf.Loop, clamp []bool) {
	counts := make([]*payload.Value, len(band))
	var total *payload.Value
	for i, loop := range band {
		upper := affine.LoopBounds(loop.Op)[0].Upper
		name := affine.ApplyName
		if upper.Map.NumResults() > 1 {
			name = affine.MinName
		}
		counts[i] = upper.Create(rw.Builder, name)
		if clamp[i] {
			counts[i] = rw.IndexValue(affine.Max(rw.Builder, counts[i].Mixed(), payload.Static(0)))
		}
		if i == 0 {
			total = counts[0]
		} else {
			total = binary(rw.Builder, payload.AffineMul, total, counts[i])
		}
	}
	upper := affine.Applied{Map: payload.MapOf(0, 1, affine.S(0)), Operands: []*payload.Value{total}}
	affine.SetBounds(rw, band[0].Op, affine.Bounds{Lower: affine.ConstantBound(0), Upper: upper, Step: 1})
	collapse(rw, band, func(b *payload.Builder, rest *payload.Value) []*payload.Value {
		ivs := make([]*payload.Value, len(band))
		for i := len(band) - 1; i > 0; i-- {
			ivs[i] = binary(b, payload.AffineMod, rest, counts[i])
			rest = binary(b, payload.AffineFloorDiv, rest, counts[i])
		}
		ivs[0] = rest
		return ivs
	})
}

func binary(b *payload.Builder, kind payload.AffineKind, x, y *payload.Value) *payload.Value {
	applied := affine.Applied{Map: payload.MapOf(1, 1, affine.D(0).Combine(kind, affine.S(0))), Operands: []*payload.Value{x, y}}
	return applied.Create(b, affine.ApplyName)
}

func coalesceFor(rw *payload.Rewriter, band []scf.Loop, clamp []bool) {
	ranges := make([]scf.Range, len(band))
	for i, loop := range band {
		ranges[i] = scf.For(loop).Range()
		if clamp[i] {
			ranges[i].Upper = rw.Value("arith.maxsi", ranges[i].Upper.Value, ranges[i].Lower.Value).Mixed()
		}
	}
	linearize := linearizeIntegers
	if band[0].IVs()[0].Type().IsIndex() {
		linearize = linearizeIndices
	}
	merged := scf.For(band[0])
	if !ranges[0].IsNormal() {
		merged.SetLower(rw, constantLike(rw.Builder, ranges[0].Step.Value, 0))
		merged.SetStride(rw, constantLike(rw.Builder, ranges[0].Step.Value, 1))
	}
	total, ivs := linearize(rw.Builder, ranges)
	merged.SetUpper(rw, total)
	collapse(rw, band, ivs)
}

// delinearizer builds the induction variables of a band from that of the loop that replaces it.
type delinearizer func(b *payload.Builder, linear *payload.Value) []*payload.Value

func linearizeIndices(b *payload.Builder, ranges []scf.Range) (*payload.Value, delinearizer) {
	counts := make([]payload.Mixed, len(ranges))
	for i, r := range ranges {
		counts[i] = affine.Apply(b, affine.S(1).Sub(affine.S(0)).CeilDiv(affine.S(2)), r.Lower, r.Upper, r.Step)
	}
	product := affine.S(0)
	for i := range counts[1:] {
		product = product.Mul(affine.S(i + 1))
	}
	return b.IndexValue(affine.Apply(b, product, counts...)), func(b *payload.Builder, linear *payload.Value) []*payload.Value {
		ivs := affine.Delinearize(b, linear, shaped.Folded(counts), len(counts))
		for i, r := range slices.Backward(ranges) {
			ivs[i] = b.IndexValue(affine.Apply(b, affine.D(0).Mul(affine.S(1)).Add(affine.S(0)), ivs[i].Mixed(), r.Lower, r.Step))
		}
		return ivs
	}
}

func linearizeIntegers(b *payload.Builder, ranges []scf.Range) (total *payload.Value, _ delinearizer) {
	counts := make([]*payload.Value, len(ranges))
	fold := func(name string, x, y *payload.Value) *payload.Value { return arith.Folded(b, name, x, y) }
	for i, r := range ranges {
		counts[i] = fold("arith.ceildivsi", fold("arith.subi", r.Upper.Value, r.Lower.Value), r.Step.Value)
	}
	for _, count := range counts {
		if total == nil || total.Mixed().Is(1) {
			total = count
		} else if !count.Mixed().Is(1) {
			total = b.Value("arith.muli", total, count)
		}
	}
	return total, func(b *payload.Builder, rest *payload.Value) []*payload.Value {
		ivs := make([]*payload.Value, len(ranges))
		for i := len(ranges) - 1; i > 0; i-- {
			ivs[i] = b.Value("arith.remsi", rest, counts[i])
			rest = b.Value("arith.divsi", rest, counts[i])
		}
		ivs[0] = rest
		for i, r := range slices.Backward(ranges) {
			if !r.Step.Is(1) {
				ivs[i] = b.Value("arith.muli", ivs[i], r.Step.Value)
			}
			if !r.Lower.Is(0) {
				ivs[i] = b.Value("arith.addi", ivs[i], r.Lower.Value)
			}
		}
		return ivs
	}
}
