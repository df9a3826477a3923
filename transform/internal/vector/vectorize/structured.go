package vectorize

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

func planStructured(s linalg.Structured, o Options) (plan, *Refusal) {
	extents := s.StaticRanges()
	if len(o.Sizes) > 0 {
		extents = s.KnownRanges()
	}
	sizes, refusal := o.sizesFor(extents, "loop")
	if refusal == nil {
		refusal = checkScalable(s.Loops(), sizes)
	}
	if refusal != nil {
		return plan{}, refusal
	}
	n := &nest{Structured: s, options: o, sizes: sizes, extents: s.StaticRanges()}
	p := plan{verdict: n.verdict(), build: n.build}
	if s.IsNamedConvolution() {
		p.build, refusal = planConvolution(s, sizes, o)
		return p, refusal
	}
	if o.NamedContraction && s.IsNamedContraction() {
		p.build = n.buildContraction
		return p, checkContraction(s)
	}
	refusal = CheckBody(s, o)
	if refusal == nil {
		refusal = checkMaps(s)
	}
	return p, refusal
}

// checkScalable allows the scalable dimensions that can be lowered: the innermost one that is not
// a unit parallel loop, and a parallel one next to it.
func checkScalable(loops []payload.LoopKind, sizes []vector.Dim) *Refusal {
	var scalable []int
	for i, size := range sizes {
		if size.Scalable {
			scalable = append(scalable, i)
		}
	}
	if len(scalable) == 0 {
		return nil
	}
	first := scalable[0]
	last := scalable[len(scalable)-1]
	ok := last-first <= 1 && loops[first] == payload.Parallel && loops[last] == payload.Parallel || first == len(loops)-1
	for i := last + 1; i < len(loops); i++ {
		ok = ok && (loops[i] == payload.Reduction || sizes[i] == vector.Unit)
	}
	if !ok {
		return refuse("loops %v have scalable sizes, but only the last one or two parallel loops may, "+
			"or else a reduction that is the last loop", scalable)
	}
	return nil
}

// indexingLoops lists the loops that index an operand, in its order, if each index is a distinct loop or 0.
func indexingLoops(m *payload.AffineMap) ([]int, bool) {
	isZero := func(e *payload.AffineExpr) bool { return e == payload.ConstExpr(0) }
	return m.WithResults(slices.DeleteFunc(slices.Clone(m.Results()), isZero)...).Projection()
}

func checkMaps(s linalg.Structured) *Refusal {
	if s.NumInits() == 0 {
		return refuse("the op has no output")
	}
	for i, m := range s.Maps() {
		if _, ok := indexingLoops(m); !ok {
			return refuse("operand %d is indexed by %v, but a transfer needs each index to be a distinct loop or 0", i, m).
				try("tile all but one loop of each sum to 1, and apply linalg.fold_unit_extent_dims_via_slices")
		}
	}
	for i := range s.NumInits() {
		if s.InitMap(i).IsPermutation() {
			continue
		}
		if s.IsAllParallel() {
			return refuse("output %d is indexed by %v, which is no permutation of the loops, though they are all parallel",
				i, s.InitMap(i)).
				try("drop the unit dimensions with linalg.fold_unit_extent_dims_via_slices, or mark the reduction loops")
		}
		if _, ok := combiningKind(s, i); !ok {
			return refuse("output %d is reduced, but not by one add, mul, min, max, and, or or xor that alone uses its old value", i).
				try("leave the op in loops, or split it into ops that each make one plain reduction")
		}
	}
	return nil
}

func combiningKind(s linalg.Structured, init int) (vector.Kind, bool) {
	combiner, _ := s.Combiner(init)
	if combiner == nil {
		return "", false
	}
	return vector.KindOfCombiner(combiner.Name())
}

func checkContraction(s linalg.Structured) *Refusal {
	maps := s.Maps()
	contracted := false
	for loop, kind := range s.Loops() {
		inLHS := maps[0].UsesDim(loop)
		inRHS := maps[1].UsesDim(loop)
		contracted = contracted || inLHS && inRHS && kind == payload.Reduction
		if !inLHS && !inRHS {
			return refuse("loop %d indexes neither input, which vector.contract cannot express", loop).
				try("leave out create_named_contraction")
		}
	}
	if _, ok := combiningKind(s, 0); !ok || !contracted || !s.HasProjectedMaps() {
		return refuse("the op has no reduction over both inputs that vector.contract can express").try("leave out create_named_contraction")
	}
	return nil
}
