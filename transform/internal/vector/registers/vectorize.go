package registers

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// More elements than this would not fit any processor's registers many times over.
const mostElements = 1 << 14

// Vectorize replaces an op by loops over vectors, in which each loop with a size above 1 is a dimension.
// The parallel loops go outside, and the reductions carry their accumulators as vectors. What a size
// does not divide is done by one more, partial, vector. The elementwise ops just before and after a
// reduction are done on the accumulators, and so is the first half of a separable stencil.
// If it fails, nothing has changed.
func Vectorize(rw *payload.Rewriter, s linalg.Structured, sizes []int64) error {
	k := kernel{Structured: s, Roles: RolesOf(s), sizes: sizes}
	if err := k.plan(); err != nil {
		return err
	}
	k.takePrologues(rw)
	last := stage{s, k.maps}
	k.homes = slices.Clone(s.Inits())
	if k.after = k.epilogue(); k.after != nil {
		if last = *k.after; last.Init(0) != s.Result(0) {
			k.homes[0] = last.Init(0)
		}
	}
	k.homeMaps = last.maps[last.NumInputs():]
	rw.InsertBefore(last.Op)
	if k.source = k.findSource(); k.source != nil {
		k.source.takePrologues(rw)
		k.source.ranges = k.source.Ranges(rw.Builder)
	}
	k.ranges = s.Ranges(rw.Builder)
	at := make([]span, s.NumLoops())
	rw.Replace(last.Op, k.nest(rw.Builder, s.LoopsOfKind(payload.Parallel), at, k.homes[:s.NumResults()], k.tile)...)
	k.erase(rw)
	return nil
}

// erase removes the op and those that it took along, unless they have other uses.
func (k *kernel) erase(rw *payload.Rewriter) {
	for _, done := range append([]*stage{{Structured: k.Structured}}, k.prologues...) {
		if done != nil && !done.IsErased() && done.IsDead() {
			rw.Erase(done.Op)
		}
	}
	if k.source != nil {
		k.source.erase(rw)
	}
}

type kernel struct {
	linalg.Structured
	Roles
	sizes  []int64
	ranges []payload.Mixed
	// all lists the loops that are dimensions of the vectors, lanes last; kept, the parallel ones among them.
	all, kept []int
	prologues []*stage // For each init, the op that gives its first value, or nil.
	after     *stage   // The op that takes the result, or nil.
	source    *source  // The stencil that gives an input, or nil.
	// homes is where the results go, as they are before the loops, and homeMaps how the loops index them.
	homes    []*payload.Value
	homeMaps []*payload.AffineMap
}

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
		if size < 0 || elements > mostElements {
			return fmt.Errorf("the sizes %v must not be negative, nor multiply to more than %d", k.sizes, mostElements)
		}
		if size > 1 && k.Extents[loop] > 1 {
			k.all = append(k.all, loop)
		}
	}
	if i := slices.Index(k.all, k.Lanes); i >= 0 {
		k.all = append(slices.Delete(k.all, i, i+1), k.Lanes)
	}
	k.kept = slices.DeleteFunc(slices.Clone(k.all), func(loop int) bool { return k.kinds[loop] == payload.Reduction })
	if len(k.all) == 0 || !k.OnTensors() && !k.OnBuffers() {
		return errors.New("it needs a loop with a size and an extent above 1, and operands that are all tensors or all memrefs")
	}
	for operand := range k.maps {
		if err := k.checkOperand(operand); err != nil {
			return err
		}
	}
	return checkBody(k.Structured)
}

func (k *kernel) checkOperand(operand int) error {
	m, v, init := k.maps[operand], k.Operand(operand), operand-k.NumInputs()
	if err := checkAccess(operand, v, m, k.all); err != nil || init < 0 {
		return err
	}
	for loop, kind := range k.kinds {
		if m.UsesDim(loop) != (kind == payload.Parallel) || m.UsesDim(loop) && m.ResultOfDim(loop) < 0 {
			return fmt.Errorf("init %d must be indexed directly by the parallel loops, and by no others, but the map is %v", init, m)
		}
	}
	if len(k.kept) < len(k.all) && !hasNeutral(k.Structured, init) {
		return fmt.Errorf("a reduction can only run along a vector if one op such as a sum or a maximum updates init %d", init)
	}
	for other, w := range k.Operands() {
		inPlace := w == v && k.maps[other] == m && k.IsAllParallel()
		if other != operand && !inPlace && v.Type().IsMemRef() && w.Type().IsMemRef() && legality.MayAlias(v, w) {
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
	homes := append(slices.Clone(tensors), k.homes[len(tensors):]...)
	totals := k.reduce(b, at, homes)
	if k.after != nil {
		totals = k.compute(b, *k.after, k.kept, at, homes, payload.Mapping{k.after.Arg(k.Result(0).OnlyUse().Index()): totals[0]})
	}
	for i, total := range totals {
		homes[i] = k.write(b, total, homes[i], k.homeMaps[i], at)
	}
	return homes[:len(tensors)]
}

// reduce starts the accumulators, and runs the reductions.
func (k *kernel) reduce(b *payload.Builder, at []span, homes []*payload.Value) []*payload.Value {
	across := make([]bool, len(k.all))
	for i, loop := range k.all {
		if across[i] = k.kinds[loop] == payload.Reduction; across[i] {
			at[loop].width = k.widthFor(loop, min(k.sizes[loop], k.Extents[loop]))
		}
	}
	firsts := make([]*payload.Value, k.NumInits())
	for i, init := range k.Inits() {
		switch {
		case !k.Reads(k.NumInputs()+i) && k.IsAllParallel():
		case k.prologues[i] != nil:
			firsts[i] = k.compute(b, *k.prologues[i], k.kept, at, homes, payload.Mapping{})[0]
		default:
			firsts[i] = k.read(b, k.latest(init, k.InitMap(i), homes), k.InitMap(i), k.kept, at)
		}
	}
	if k.source != nil {
		return k.slide(b, at, homes, firsts)
	}
	totals := slices.Clone(firsts)
	for i := 0; i < len(totals) && len(k.kept) < len(k.all); i++ {
		combiner, _ := k.Combiner(i)
		elem := k.Init(i).Type().Elem()
		totals[i] = spread(b, b.Constant(arith.Neutral(combiner.Name(), elem)), typeOver(k.all, at, elem))
	}
	totals = k.nest(b, k.LoopsOfKind(payload.Reduction), at, totals, func(b *payload.Builder, at []span, totals []*payload.Value) []*payload.Value {
		return k.accumulate(b, at, homes, totals, payload.Mapping{})
	})
	for i := 0; i < len(totals) && len(k.kept) < len(k.all); i++ {
		combiner, _ := k.Combiner(i)
		kind, _ := vector.KindOfCombiner(combiner.Name())
		totals[i] = vector.MultiReduce(b, kind, totals[i], firsts[i], across)
	}
	return totals
}

// accumulate runs the op's own body once. The vectors of some inputs may be given.
func (k *kernel) accumulate(b *payload.Builder, at []span, homes, totals []*payload.Value, given payload.Mapping) []*payload.Value {
	given.SetAll(k.Body().Args()[k.NumInputs():], totals)
	updated := k.compute(b, stage{k.Structured, k.maps}, k.all, at, homes, given)
	if mask := k.reductionMask(b, at); mask != nil {
		for i := range updated {
			updated[i] = b.Value("arith.select", mask, updated[i], totals[i])
		}
	}
	return updated
}

// reductionMask keeps the lanes past the end of a reduction out of the result. It is nil if there are none.
func (k *kernel) reductionMask(b *payload.Builder, at []span) *payload.Value {
	limits := make([]payload.Mixed, len(k.all))
	needed := false
	for i, loop := range k.all {
		limits[i] = payload.Static(at[loop].width)
		if at[loop].partial && k.kinds[loop] == payload.Reduction {
			limits[i] = affine.Sub(b, k.ranges[loop], at[loop].offset)
			needed = true
		}
	}
	if !needed {
		return nil
	}
	return vector.CreateMask(b, typeOver(k.all, at, payload.I1), b.IndexValues(limits))
}
