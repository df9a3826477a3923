package named

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/emit"
)

// SplitOptions says how SplitReduction divides a reduction loop in two.
type SplitOptions struct {
	Factor int64
	// Position is the dimension of the partial results that the new parallel loop indexes.
	Position int64
	// InnerParallel makes the inner part of the loop the parallel one, in place of the outer.
	InnerParallel bool
	// Scaling indexes the inputs as they are, in place of reshaping them. Factor is then the extent left to reduce.
	Scaling bool
	// Alloc holds the partial results in a bufferization.alloc_tensor, in place of a tensor.empty.
	Alloc bool
}

// Split is what SplitReduction made.
type Split struct{ Buffer, Fill, Partial, Merge *payload.Op }

// SplitReduction replaces a reduction by one that gives several partial results, and one that merges them.
//
// The reduction loop becomes two, of which one is parallel. The partial results start from the neutral element, so
// the init counts once, in the merge.
//
//	s += x[k] => partial[p] += x[p, q]; s += partial[p]
func SplitReduction(rw *payload.Rewriter, s linalg.Structured, o SplitOptions) (Split, error) {
	loop, err := checkSplit(s, o)
	if err != nil {
		return Split{}, err
	}
	rw.InsertBefore(s.Op)
	b := rw.Builder
	nest := s.Nest()
	extent := s.KnownRanges()[loop]
	at := int(o.Position)
	parts := o.Factor
	switch {
	case o.Scaling:
		at = loop
		parts = extent / o.Factor
	case o.InnerParallel:
		at = loop + 1
	}
	nest.Loops = slices.Insert(nest.Loops, at, payload.Parallel)
	oldLoops := slices.Delete(slices.Clone(payload.IdentityMap(len(nest.Loops)).Results()), at, at+1)
	halves := []*payload.AffineExpr{payload.DimExpr(at), oldLoops[loop]}
	sizes := []int64{parts, extent / parts}
	if o.InnerParallel && !o.Scaling {
		slices.Reverse(halves)
		slices.Reverse(sizes)
	}
	oldLoops[loop] = halves[0].Times(sizes[1]).Add(halves[1])
	for i, m := range nest.Maps {
		results := slices.Clone(m.Replace(oldLoops, nil, len(nest.Loops), 0).Results())
		dim := m.ResultOfDim(loop)
		if i >= len(nest.Inputs) {
			results = slices.Insert(results, int(o.Position), payload.DimExpr(at))
		} else if dim >= 0 && !o.Scaling {
			results = slices.Replace(results, dim, dim+1, halves...)
			nest.Inputs[i] = splitDim(b, nest.Inputs[i], dim, sizes)
		}
		nest.Maps[i] = payload.MapOf(len(nest.Loops), 0, results...)
	}
	var made Split
	combiners := make([]*payload.Op, s.NumInits())
	for i := range slices.Backward(nest.Inits) {
		combiners[i], _ = s.Combiner(i)
		arith.AllowWrap(rw, combiners[i]) // Partial results may overflow where the running total does not.
		made.Buffer, made.Fill = partialResults(b, s.Init(i), combiners[i], parts, o)
		nest.Inits[i] = made.Fill.Result(0)
	}
	body := rw.TakeRegion(s.Region(0))
	if o.Scaling { // No input is indexed by either half alone, so one is added to give their extents.
		rw.InsertArg(body.Entry(), len(nest.Inputs), payload.I1)
		nest.Maps = slices.Insert(nest.Maps, len(nest.Inputs), payload.MapOf(len(nest.Loops), 0, halves...))
		nest.Inputs = append(nest.Inputs, tensor.EmptyOf(b, payload.TensorOf(sizes, payload.I1)))
	}
	made.Partial = nest.BuildWith(b, body).Op
	linalg.SubstituteIndices(rw, made.Partial.Body(), payload.MapOf(len(nest.Loops), 0, oldLoops...))
	results := made.Partial.Results()
	for i, partial := range results {
		results[i] = mergeParts(b, partial, s.Init(i), combiners[i], int(o.Position))
	}
	made.Merge = results[0].Op()
	rw.Replace(s.Op, results...)
	return made, nil
}

func checkSplit(s linalg.Structured, o SplitOptions) (loop int, err error) {
	if err := emit.NeedTensors(s); err != nil {
		return 0, err
	}
	reductions := s.LoopsOfKind(payload.Reduction)
	if len(reductions) == 0 || !o.Scaling && len(reductions) > 1 {
		return 0, fmt.Errorf("splitting needs one reduction loop, and %s has %d", s.Name(), len(reductions))
	}
	if !o.Scaling && s.NumInits() != 1 {
		return 0, fmt.Errorf("splitting needs one init, and %s has %d", s.Name(), s.NumInits())
	}
	loop = reductions[0]
	switch extent := s.KnownRanges()[loop]; {
	case o.Factor < 2:
		return 0, fmt.Errorf("split_factor is %d, and must be at least 2", o.Factor)
	case extent == payload.Dynamic:
		return 0, fmt.Errorf("loop %d has a dynamic extent; use tile_reduction_using_for", loop)
	case extent%o.Factor != 0 || extent == 0:
		return 0, fmt.Errorf("split_factor %d does not divide loop %d, of extent %d", o.Factor, loop, extent)
	}
	for i, init := range s.Inits() {
		if o.Position < 0 || o.Position > int64(min(init.Type().Rank(), s.NumLoops())) {
			return 0, fmt.Errorf("insert_split_dimension is %d, and must be from 0 to %d for %v",
				o.Position, init.Type().Rank(), init.Type())
		}
		combiner, _ := s.Combiner(i)
		if combiner == nil || arith.Neutral(combiner.Name(), init.Type().Elem()) == nil || s.InitMap(i).UsesDim(loop) {
			return 0, fmt.Errorf("init %d is not updated by one sum, product, minimum, maximum or bitwise op, "+
				"so partial results cannot be merged", i)
		}
	}
	return loop, nil
}

// splitDim reshapes one dimension of a tensor into two of static sizes.
func splitDim(b *payload.Builder, v *payload.Value, dim int, sizes []int64) *payload.Value {
	shape := slices.Clone(v.Type().Shape())
	counts := slices.Repeat([]int{1}, v.Type().Rank())
	shape[dim] = sizes[0] * sizes[1]
	counts[dim] = 2
	v = tensor.Cast(b, v, v.Type().WithShape(shape))
	return tensor.ExpandShape(b, v, v.Type().WithShape(slices.Replace(shape, dim, dim+1, sizes...)), shaped.GroupsOfSizes(counts...), nil)
}

func partialResults(b *payload.Builder, init *payload.Value, combiner *payload.Op, parts int64, o SplitOptions) (buffer, fill *payload.Op) {
	t := init.Type().WithShape(slices.Insert(slices.Clone(init.Type().Shape()), int(o.Position), parts))
	allocate := tensor.EmptyOf
	if o.Alloc {
		allocate = bufferization.AllocTensor
	}
	empty := allocate(b, t, shaped.DynamicSizes(b, init)...)
	return empty.Op(), linalg.Fill(b, b.Constant(arith.NeutralFor(combiner)), empty).Op
}

func mergeParts(b *payload.Builder, parts, init *payload.Value, combiner *payload.Op, dim int) *payload.Value {
	rank := parts.Type().Rank()
	nest := linalg.Nest{
		Inputs: emit.Values(parts), Inits: emit.Values(init), Loops: linalg.ParallelLoops(rank),
		Maps: []*payload.AffineMap{payload.IdentityMap(rank), payload.ProjectionMap(rank, slices.Delete(lists.Iota(0, rank), dim, dim+1))},
	}
	nest.Loops[dim] = payload.Reduction
	return nest.Build(b, func(b *payload.Builder, args []*payload.Value) []*payload.Value {
		return b.Create(combiner.Name(), payload.Spec{Args: args, Attrs: combiner.Attrs()}).Results()
	}).Result(0)
}
