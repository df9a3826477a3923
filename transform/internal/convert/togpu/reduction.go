package togpu

import (
	"math/bits"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// combinersOf returns the combiner of each init of a reduction, or nil unless its terms may be combined in any order.
func combinersOf(s linalg.Structured) (combiners []*trait.Combiner) {
	for i, init := range s.Inits() {
		op, _ := s.Combiner(i)
		combiner := trait.Of[trait.Combiner](op)
		elem := linalg.ElemOf(init)
		loops, projected := s.InitMap(i).Projection()
		slices.Sort(loops)
		overlaps := func(input *payload.Value) bool { return input.Type().IsMemRef() && alias.MayOverlap(input, init) }
		if combiner == nil || !elem.IsInt() && !elem.IsFloat() || combiner.Neutral(elem) == nil ||
			!projected || !slices.Equal(loops, s.LoopsOfKind(payload.Parallel)) || slices.ContainsFunc(s.Inputs(), overlaps) {
			return nil
		}
		combiners = append(combiners, combiner)
	}
	return combiners
}

// iterationsOf bounds the iterations of the loops of one kind. An unbounded loop counts as a long one.
func iterationsOf(s linalg.Structured, kind payload.LoopKind) float64 {
	const long = 1 << 20
	count := 1.0
	for _, loop := range s.LoopsOfKind(kind) {
		extent := int64(long)
		if operand, dim, found := s.DimOfLoop(loop); found {
			if most, bounded := bounds.UpperDim(s.Operand(operand), dim); bounded {
				extent = most
			}
		}
		count *= float64(extent)
	}
	return count
}

// reducesFasterTogether compares the steps of the busiest thread: if each takes whole results, and if all share each result.
func (t team) reducesFasterTogether(s linalg.Structured) bool {
	if s.IsAllParallel() || combinersOf(s) == nil {
		return false
	}
	results := iterationsOf(s, payload.Parallel)
	terms := iterationsOf(s, payload.Reduction)
	threads := float64(t.size)
	treeSteps := float64(bits.Len64(uint64(t.size)))
	return results*(terms/threads+treeSteps) < max(results/threads, 1)*terms/2
}

// reduce has the threads take the terms of each result in turn, and then combine their parts.
//
//	for each result { part = neutral; for k = thread id step threads { part += term(k) }; thread 0: result += all_reduce(part) }
func (t team) reduce(s linalg.Structured) {
	combiners := combinersOf(s)
	t.rw.InsertBefore(s.Op)
	b := t.rw.At(t.rw.Point())
	extents := s.Ranges(b)
	ivs := make([]payload.Mixed, s.NumLoops())
	for _, loop := range s.LoopsOfKind(payload.Parallel) {
		results := scf.NewFor(b, b.Index(0), b.IndexValue(extents[loop]), b.Index(1))
		b.SetPoint(payload.AtStart(results.Body()))
		ivs[loop] = results.IV().Mixed()
	}
	neutrals := make([]*payload.Value, len(combiners))
	for i, combiner := range combiners {
		neutrals[i] = b.Constant(combiner.Neutral(linalg.ElemOf(s.Init(i))))
	}
	reduced := s.LoopsOfKind(payload.Reduction)
	terms := lists.Pick(extents, reduced)
	turns := []scf.Range{{Lower: t.id, Upper: product(b, terms), Step: payload.Static(t.size)}}
	_, parts := scf.BuildNest(b, turns, neutrals, func(b *payload.Builder, turn, parts []*payload.Value) []*payload.Value {
		at := slices.Clone(ivs)
		for i, digit := range delinearize(b, turn[0].Mixed(), terms) {
			at[reduced[i]] = digit
		}
		return t.point(b, s, at, parts)
	})
	for i, combiner := range combiners {
		total := gpu.AllReduce(b, combiner.Kind, parts[i])
		t.onFirst(b, func(b *payload.Builder) {
			indices := b.IndexValues(affine.ApplyMap(b, s.InitMap(i), ivs...))
			memref.Store(b, b.Value(combiner.Op, memref.Load(b, s.Init(i), indices...), total), s.Init(i), indices...)
		})
	}
	t.rw.Erase(s.Op)
}

// point computes the body of s at one point of its loops, on given accumulators.
func (t team) point(b *payload.Builder, s linalg.Structured, ivs []payload.Mixed, accumulators []*payload.Value) []*payload.Value {
	positions := b.IndexValues(ivs)
	linalg.RemapIndices(t.rw, s.Body(), func(_ *payload.Builder, loop int) *payload.Value { return positions[loop] })
	elements := s.Inputs()
	for i, input := range elements {
		if linalg.IsIndexed(input.Type()) {
			elements[i] = memref.Load(b, input, b.IndexValues(affine.ApplyMap(b, s.Maps()[i], ivs...))...)
		}
	}
	return b.CloneBody(s.Body(), slices.Concat(elements, accumulators), nil)
}
