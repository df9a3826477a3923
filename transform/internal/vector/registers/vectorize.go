package registers

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// More elements than this would not fit any processor's registers many times over.
const mostElements = 1 << 14

// Vectorize replaces an op by loops over vectors, in which each loop with a size above 1 is a dimension.
// The parallel loops go outside, and the reductions carry their accumulators as vectors. What a size
// does not divide is done by one more, partial, vector. The elementwise ops just before and after a
// reduction are done on the accumulators, and so is an op that it reads through a window, if that repeats
// at most so many of its scalar ops for each element.
// An op of at most one iteration needs no more than scalar registers, and stays. If it fails, nothing has changed.
//
//	fill, matmul, relu  =>  for i, j: { acc = 0; for k: { acc += a[i, k] * b[k, j] }; c[i, j] = relu(acc) }
//
// Each element of a result belongs to one tile, which reads it at most once and writes it once. So only the order
// within a reduction can change, and that only if the reduction runs along a vector.
func Vectorize(rw *payload.Rewriter, s linalg.Structured, sizes []int64, mostRepeated int64) error {
	k := kernel{Structured: s, Roles: RolesOf(s), sizes: sizes}
	if len(sizes) == s.NumLoops() && hasAtMostOneIteration(s) {
		return nil
	}
	if err := k.plan(); err != nil {
		return err
	}
	for i := 0; i < s.NumInits() && k.reducesAlongVector(); i++ {
		combiner, _ := s.Combiner(i)
		arith.AllowWrap(rw, combiner) // A lane's total may overflow where the running one does not.
	}
	k.takePrologues(rw)
	last := stage{s, k.maps}
	k.destinations = slices.Clone(s.Inits())
	k.epilogue = k.findEpilogue()
	if k.epilogue != nil {
		last = *k.epilogue
		if last.Init(0) != s.Result(0) {
			k.destinations[0] = last.Init(0)
		}
	}
	k.destinationMaps = last.maps[last.NumInputs():]
	rw.InsertBefore(last.Op)
	k.producer = k.findProducer(mostRepeated)
	if k.producer != nil {
		k.producer.takePrologues(rw)
		k.producer.ranges = k.producer.Ranges(rw.Builder)
	}
	k.ranges = s.Ranges(rw.Builder)
	at := make([]span, s.NumLoops())
	rw.Replace(last.Op, k.nest(rw.Builder, s.LoopsOfKind(payload.Parallel), at, k.destinations[:s.NumResults()], k.tile)...)
	k.erase(rw)
	return nil
}

func hasAtMostOneIteration(s linalg.Structured) bool {
	extents := s.KnownRanges()
	return slices.Contains(extents, 0) || !slices.ContainsFunc(extents, func(extent int64) bool { return extent != 1 })
}

// erase removes the op and those that it took along, unless they have other uses.
func (k *kernel) erase(rw *payload.Rewriter) {
	for _, done := range append([]*stage{{Structured: k.Structured}}, k.prologues...) {
		if done != nil && !done.IsErased() && done.IsDead() {
			rw.Erase(done.Op)
		}
	}
	if k.producer != nil {
		k.producer.erase(rw)
	}
}

// kernel is the op that is being replaced, and the neighbours that it takes along.
type kernel struct {
	linalg.Structured
	Roles
	sizes  []int64
	ranges []payload.Mixed
	// vectorLoops lists the loops that are dimensions of the vectors, lanes last; resultLoops, the parallel ones among them.
	vectorLoops, resultLoops []int
	prologues                []*stage  // For each init, the op that gives its first value, or nil.
	epilogue                 *stage    // The op that takes the result, or nil.
	producer                 *producer // The op that gives a windowed input, or nil.
	// destinations is where the results go, as they are before the loops, and destinationMaps how the loops index them.
	destinations    []*payload.Value
	destinationMaps []*payload.AffineMap
}

func (k *kernel) reducesAlongVector() bool { return len(k.resultLoops) < len(k.vectorLoops) }

func hasNeutral(s linalg.Structured, init int) bool {
	combiner, _ := s.Combiner(init)
	return combiner != nil && arith.IsCombiner(combiner.Name())
}

func (k *kernel) plan() error {
	if len(k.sizes) != k.NumLoops() {
		return fmt.Errorf("there are %d sizes for %d loops", len(k.sizes), k.NumLoops())
	}
	elements := int64(1)
	for loop, size := range k.sizes {
		elements *= min(max(size, 1), mostElements+1)
		if size < 0 {
			return fmt.Errorf("the size of loop %d is %d, and must not be negative", loop, size)
		}
		if elements > mostElements {
			return fmt.Errorf("the sizes %v multiply to more than %d", k.sizes, mostElements)
		}
		if size > 1 && k.Extents[loop] > 1 && (loop != k.Group || !k.usesDot()) {
			k.vectorLoops = append(k.vectorLoops, loop)
		}
	}
	if i := slices.Index(k.vectorLoops, k.Lanes); i >= 0 {
		k.vectorLoops = append(slices.Delete(k.vectorLoops, i, i+1), k.Lanes)
	}
	k.resultLoops = slices.DeleteFunc(slices.Clone(k.vectorLoops), func(loop int) bool { return k.kinds[loop] == payload.Reduction })
	if len(k.vectorLoops) == 0 {
		return fmt.Errorf("the sizes are %v, and so no loop of %s has both a size and an extent above 1", k.sizes, k.Name())
	}
	if !k.OnTensors() && !k.OnBuffers() {
		return fmt.Errorf("the operands of %s are neither all tensors nor all memrefs", k.Name())
	}
	for operand := range k.maps {
		if err := k.checkOperand(operand); err != nil {
			return err
		}
	}
	return checkBody(k.Structured)
}

func (k *kernel) checkOperand(operand int) error {
	m := k.maps[operand]
	v := k.Operand(operand)
	init := operand - k.NumInputs()
	if err := checkAccess(operand, v, m, k.vectorLoops); err != nil || init < 0 {
		return err
	}
	for loop, kind := range k.kinds {
		if m.UsesDim(loop) != (kind == payload.Parallel) || m.UsesDim(loop) && m.ResultOfDim(loop) < 0 {
			return fmt.Errorf("init %d must be indexed directly by the parallel loops, and by no others, but the map is %v", init, m)
		}
	}
	if k.reducesAlongVector() && !hasNeutral(k.Structured, init) {
		return fmt.Errorf("a reduction can only run along a vector if one op such as a sum or a maximum updates init %d", init)
	}
	for other, w := range k.Operands() {
		inPlace := k.maps[other] == m && k.IsAllParallel() && alias.SameView(w, v)
		if other != operand && !inPlace && v.Type().IsMemRef() && w.Type().IsMemRef() && alias.MayAlias(v, w) {
			return fmt.Errorf("operand %d may share memory with init %d", other, init)
		}
	}
	return nil
}

func typeOver(loops []int, at []span, elem *payload.Type) *payload.Type {
	if len(loops) == 0 {
		return elem
	}
	shape := make([]int64, len(loops))
	for i, loop := range loops {
		shape[i] = at[loop].width
	}
	return payload.VectorOf(shape, elem)
}

// tile computes and stores one vector of each result.
func (k *kernel) tile(b *payload.Builder, at []span, tensors []*payload.Value) []*payload.Value {
	destinations := append(slices.Clone(tensors), k.destinations[len(tensors):]...)
	totals := k.reduce(b, at, destinations)
	if k.epilogue != nil {
		result := k.epilogue.Arg(k.Result(0).OnlyUse().Index())
		totals = k.compute(b, *k.epilogue, k.resultLoops, at, destinations, payload.Mapping{result: totals[0]})
	}
	for i, total := range totals {
		destinations[i] = k.write(b, total, destinations[i], k.destinationMaps[i], at)
	}
	return destinations[:len(tensors)]
}

// reduce starts the accumulators, and runs the reductions.
func (k *kernel) reduce(b *payload.Builder, at []span, destinations []*payload.Value) []*payload.Value {
	across := make([]bool, len(k.vectorLoops))
	for i, loop := range k.vectorLoops {
		across[i] = k.kinds[loop] == payload.Reduction
		if across[i] {
			at[loop].width = k.widthFor(loop, min(k.sizes[loop], k.Extents[loop]))
		}
	}
	firsts := make([]*payload.Value, k.NumInits())
	for i, init := range k.Inits() {
		switch {
		case !k.Reads(k.NumInputs()+i) && k.IsAllParallel():
		case k.prologues[i] != nil:
			firsts[i] = k.compute(b, *k.prologues[i], k.resultLoops, at, destinations, payload.Mapping{})[0]
		default:
			firsts[i] = k.read(b, k.latest(init, k.InitMap(i), destinations), k.InitMap(i), k.resultLoops, at)
		}
	}
	if k.producer != nil {
		return k.slide(b, at, destinations, firsts)
	}
	totals := slices.Clone(firsts)
	for i := 0; i < len(totals) && k.reducesAlongVector(); i++ {
		combiner, _ := k.Combiner(i)
		elem := k.Init(i).Type().Elem()
		totals[i] = spread(b, b.Constant(arith.Neutral(combiner.Name(), elem)), typeOver(k.vectorLoops, at, elem))
	}
	accumulate := func(b *payload.Builder, at []span, totals []*payload.Value) []*payload.Value {
		return k.accumulate(b, at, destinations, totals, payload.Mapping{})
	}
	reductions := k.LoopsOfKind(payload.Reduction)
	if k.usesDot() {
		reductions = reductions[:len(reductions)-1]
		accumulate = k.dot
	}
	totals = k.nest(b, reductions, at, totals, accumulate)
	for i := 0; i < len(totals) && k.reducesAlongVector(); i++ {
		combiner, _ := k.Combiner(i)
		kind, _ := vector.KindOfCombiner(combiner.Name())
		totals[i] = vector.MultiReduce(b, kind, totals[i], firsts[i], across)
	}
	return totals
}

// accumulate runs the op's own body once. The vectors of some inputs may be given.
func (k *kernel) accumulate(b *payload.Builder, at []span, destinations, totals []*payload.Value, given payload.Mapping) []*payload.Value {
	given.SetAll(k.Body().Args()[k.NumInputs():], totals)
	updated := k.compute(b, stage{k.Structured, k.maps}, k.vectorLoops, at, destinations, given)
	// The lanes past the end of a reduction must stay out of the result.
	if mask := k.mask(b, k.vectorLoops, k.LoopsOfKind(payload.Reduction), at); mask != nil {
		for i := range updated {
			updated[i] = b.Value("arith.select", mask, updated[i], totals[i])
		}
	}
	return updated
}

// mask is a vector over some loops that clears the lanes past the end of the limited ones. It is nil if there are none.
func (k *kernel) mask(b *payload.Builder, loops, limited []int, at []span) *payload.Value {
	limits := make([]payload.Mixed, len(loops))
	needed := false
	for i, loop := range loops {
		limits[i] = payload.Static(at[loop].width)
		if at[loop].partial && slices.Contains(limited, loop) {
			limits[i] = affine.Sub(b, k.ranges[loop], at[loop].offset)
			needed = true
		}
	}
	if !needed {
		return nil
	}
	return vector.CreateMask(b, typeOver(loops, at, payload.I1), b.IndexValues(limits))
}
