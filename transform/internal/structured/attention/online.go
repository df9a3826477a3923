package attention

import (
	"errors"
	"math"
	"slices"

	"fmt"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/fusion"
)

// Rewrite replaces softmax(scores) * values by a parallel loop over blocks of queries, each of which goes
// through the keys block by block with a running maximum, sum and result. If it fails, nothing has changed.
//
// The sum and the result are kept relative to the maximum so far. When a block raises that, both are scaled down by
// exp(old - new), which gives what they would have been with the new maximum from the start. Until the last division they
// grow with the number of keys, so they are kept in f32 at least.
//
//	softmax(s) * v => for each block { m' = max(m, s); p = exp(s - m'); decay = exp(m - m')
//	                                   sum = sum*decay + sum(p); out = out*decay + p*v }; out / sum
func Rewrite(rw *payload.Rewriter, product linalg.Structured, queryBlock, keyBlock int64) (*payload.Op, error) {
	found, err := matchSoftmax(product)
	if err != nil {
		return nil, err
	}
	o := online{softmax: found, product: product, elem: product.Init(0).Type().Elem()}
	o.scoreLoops, _ = product.Maps()[o.weights].Projection()
	o.rowLoops = slices.DeleteFunc(slices.Clone(o.scoreLoops), func(loop int) bool { return loop == o.keys })
	o.outLoops, _ = product.InitMap(0).Projection()
	if len(o.rowLoops) == 0 {
		return nil, errors.New("the softmax has one row only, so there is nothing to save")
	}
	if o.isWidened() {
		o.elem = payload.F32
		if values := product.Operand(1 - o.weights).Type().Elem(); values != product.Init(0).Type().Elem() {
			return nil, fmt.Errorf("%s converts its values from %v to a float that is too narrow to sum them in", product.Name(), values)
		}
	}
	rw.InsertBefore(product.Op)
	o.ranges = product.Ranges(rw.Builder)
	o.blocks = make([]int64, product.NumLoops())
	var ranges []scf.Range
	for i, loop := range o.rowLoops {
		o.blocks[loop] = 1
		if i == len(o.rowLoops)-1 {
			o.blocks[loop] = queryBlock
		}
		ranges = append(ranges, o.rangeOf(loop))
	}
	o.blocks[o.keys] = keyBlock
	o.allScores = o.buildScores(rw.Builder)
	init := product.Init(0)
	inputs := []*payload.Op{product.Operand(o.weights).Op(), init.Op()}
	if fill, ok := linalg.AsStructured(init.Op()); ok && payload.IsSplat(fill.FillValue().Constant(), 0) {
		init = fill.Init(0)
		o.fromZero = true
	}
	forall := scf.NewForall(rw.Builder, ranges, []*payload.Value{init}, nil)
	keys, scores := o.buildBlock(rw.At(scf.Loop(forall).InBody()), forall)
	rw.Replace(product.Op, forall.Result(0))
	fusion.EraseUnused(rw, inputs)
	nest := []scf.Loop{scf.Loop(forall), keys}
	worthwhile := func(slice *payload.Op) bool { return fusion.RepeatsLittle(nest, slice) }
	_, err = fusion.Producers{Nest: nest, Tidy: true, InputsOnly: true, Worthwhile: worthwhile}.Fuse(rw, []*payload.Op{scores})
	return forall.Op, err
}

type online struct {
	softmax
	product  linalg.Structured
	elem     *payload.Type // That of the scores, the statistics and the running result.
	fromZero bool          // The product starts from zeros, which need not be stored.
	// The product's loops that index the scores, a row's statistics, and the result.
	scoreLoops, rowLoops, outLoops []int
	ranges                         []payload.Mixed
	blocks                         []int64 // 0 for a loop that stays whole.
	allScores                      *payload.Value
	box                            payload.Box // The current block, over all the product's loops.
}

func (o *online) isWidened() bool {
	return o.product.Init(0).Type().Elem().Width() < payload.F32.Width()
}

// view is a tensor whose dimensions are some of the product's loops.
type view struct {
	*payload.Value
	loops []int
}

func (o *online) rangeOf(loop int) scf.Range {
	return scf.Range{Lower: payload.Static(0), Upper: o.ranges[loop], Step: payload.Static(o.blocks[loop])}
}

// enter narrows the current block to one step of a loop.
func (o *online) enter(b *payload.Builder, loop int, iv *payload.Value) {
	size := payload.Static(o.blocks[loop])
	if extent, static := o.ranges[loop].Known(); static && extent <= size.Const {
		size = payload.Static(extent)
	} else if size.Const > 1 && (!static || extent%size.Const != 0) {
		size = affine.Min(b, size, affine.Sub(b, o.ranges[loop], iv.Mixed()))
	}
	o.box.Offsets[loop] = iv.Mixed()
	o.box.Sizes[loop] = size
}

func (o *online) sliceOver(loops []int) shaped.Slice {
	return shaped.UnitSlice(lists.Pick(o.box.Offsets, loops), lists.Pick(o.box.Sizes, loops))
}

func (o *online) empty(b *payload.Builder, loops []int) view {
	return view{tensor.Empty(b, lists.Pick(o.box.Sizes, loops), o.elem), loops}
}

func (o *online) filled(b *payload.Builder, loops []int, value payload.Attr) view {
	return view{linalg.Fill(b, b.Constant(value), o.empty(b, loops).Value).Result(0), loops}
}

// compute makes one structured op over some of the product's loops. body gets the inputs, then out.
func (o *online) compute(
	b *payload.Builder, loops []int, out view, inputs []view, body func(b *payload.Builder, x []*payload.Value) *payload.Value,
) view {
	nest := linalg.Nest{Inits: []*payload.Value{out.Value}}
	for _, operand := range append(slices.Clip(inputs), out) {
		var positions []int
		for _, loop := range operand.loops {
			positions = append(positions, slices.Index(loops, loop))
		}
		nest.Inputs = append(nest.Inputs, operand.Value)
		nest.Maps = append(nest.Maps, payload.ProjectionMap(len(loops), positions))
	}
	nest.Inputs = nest.Inputs[:len(inputs)]
	for _, loop := range loops {
		kind := payload.Reduction
		if slices.Contains(out.loops, loop) {
			kind = payload.Parallel
		}
		nest.Loops = append(nest.Loops, kind)
	}
	made := nest.Build(b, func(b *payload.Builder, x []*payload.Value) []*payload.Value { return []*payload.Value{body(b, x)} })
	return view{made.Result(0), out.loops}
}

// buildScores makes the whole of the scores as one elementwise op, for fusion to take apart.
func (o *online) buildScores(b *payload.Builder) *payload.Value {
	renumbered := slices.Repeat([]*payload.AffineExpr{payload.ConstExpr(0)}, o.product.NumLoops())
	for position, loop := range o.scoreLoops {
		renumbered[loop] = payload.DimExpr(position)
	}
	rank := len(o.scoreLoops)
	nest := linalg.Nest{
		Inits: []*payload.Value{tensor.Empty(b, lists.Pick(o.ranges, o.scoreLoops), o.elem)},
		Loops: linalg.ParallelLoops(rank),
	}
	o.scores.walk(map[*term]bool{}, func(e *term) {
		if e.value != nil && e.index != nil {
			nest.Inputs = append(nest.Inputs, e.value)
			nest.Maps = append(nest.Maps, e.index.Replace(renumbered, nil, rank, 0))
		}
	})
	nest.Maps = append(nest.Maps, payload.IdentityMap(rank))
	return nest.Build(b, func(b *payload.Builder, args []*payload.Value) []*payload.Value {
		values := map[*term]*payload.Value{}
		o.scores.walk(map[*term]bool{}, func(e *term) {
			switch {
			case e.op != nil:
				operands := payload.Mapping{}
				for i, arg := range e.args {
					operands[e.op.Operand(i)] = values[arg]
				}
				values[e] = b.Clone(e.op, operands).Result(0)
			case e.index == nil:
				values[e] = e.value
			case e.value == nil:
				values[e] = linalg.IndexExpr(b, e.index.Result(0).Replace(renumbered, nil), rank)
			default:
				values[e] = args[0]
				args = args[1:]
			}
		})
		return []*payload.Value{arith.Cast(b, values[o.scores], o.elem, false)}
	}).Result(0)
}

// lowest is the most negative finite number. From there, a block of keys that are all masked with
// minus infinity adds nothing, where a maximum of minus infinity would give NaN.
func lowest(t *payload.Type) payload.Attr {
	infinite := payload.Float(t, math.Inf(-1))
	infinite.Bits--
	return infinite
}

// buildBlock fills the loop over queries. It returns the loop over keys, and the slice of the scores in it.
func (o *online) buildBlock(b *payload.Builder, forall scf.Forall) (keys scf.Loop, scores *payload.Op) {
	o.box = payload.Box{Offsets: shaped.Repeated(0, len(o.ranges)), Sizes: slices.Clone(o.ranges)}
	for i, loop := range o.rowLoops {
		o.enter(b, loop, forall.Body().Arg(i))
	}
	zero := arith.Zero(o.elem)
	starts := []*payload.Value{
		o.filled(b, o.rowLoops, lowest(o.elem)).Value, o.firstSum(b), o.filled(b, o.outLoops, zero).Value,
	}
	loops, ends := scf.BuildNest(b, []scf.Range{o.rangeOf(o.keys)}, starts,
		func(b *payload.Builder, ivs, carried []*payload.Value) []*payload.Value {
			o.enter(b, o.keys, ivs[0])
			block := tensor.ExtractSlice(b, o.allScores, o.sliceOver(o.scoreLoops))
			scores = block.Op()
			return o.update(b, view{block, o.scoreLoops}, view{carried[0], o.rowLoops},
				view{carried[1], o.rowLoops}, view{carried[2], o.outLoops})
		})
	shared := scf.Loop(forall).IterArg(0)
	place := o.sliceOver(o.outLoops)
	out := o.compute(b, o.outLoops, view{tensor.ExtractSlice(b, shared, place), o.outLoops},
		[]view{{ends[2], o.outLoops}, {ends[1], o.rowLoops}},
		func(b *payload.Builder, x []*payload.Value) *payload.Value {
			mean := arith.Cast(b, b.Value("arith.divf", x[0], x[1]), x[2].Type(), false)
			if o.fromZero {
				return mean
			}
			return b.Value("arith.addf", x[2], mean)
		})
	tensor.ParallelInsertSlice(b.At(payload.AtEnd(forall.Writes())), out.Value, shared, place)
	return scf.Loop{Op: loops[0].Op}, scores
}

// firstSum is 0; or 1 if there turn out to be no keys, so that the result is 0 / 1.
func (o *online) firstSum(b *payload.Builder) *payload.Value {
	first := b.Constant(arith.Zero(o.elem))
	if keys := o.ranges[o.keys]; !bounds.AtMost(payload.Static(1), keys) {
		first = arith.Select(b, arith.CmpI(b, "eq", b.IndexValue(keys), b.Index(0)), b.Constant(arith.One(o.elem)), first)
	}
	return linalg.Fill(b, first, o.empty(b, o.rowLoops).Value).Result(0)
}

// update takes in one block of keys, and returns the new maximum, sum and result.
func (o *online) update(b *payload.Builder, scores, peak, sum, out view) []*payload.Value {
	binary := func(name string) func(*payload.Builder, []*payload.Value) *payload.Value {
		return func(b *payload.Builder, x []*payload.Value) *payload.Value { return b.Value(name, x[1], x[0]) }
	}
	// A NaN among the scores reaches the result through the exponential, so the maximum may skip it.
	const maximum = "arith.maxnumf"
	blockPeak := o.compute(b, o.scoreLoops, o.filled(b, o.rowLoops, lowest(o.elem)), []view{scores}, binary(maximum))
	decay := o.compute(b, o.rowLoops, o.empty(b, o.rowLoops), []view{peak, blockPeak},
		func(b *payload.Builder, x []*payload.Value) *payload.Value {
			return b.Value("math.exp", b.Value("arith.subf", x[0], b.Value(maximum, x[0], x[1])))
		})
	peak = o.compute(b, o.rowLoops, peak, []view{blockPeak}, binary(maximum))
	weights := o.compute(b, o.scoreLoops, scores, []view{peak}, func(b *payload.Builder, x []*payload.Value) *payload.Value {
		return b.Value("math.exp", b.Value("arith.subf", x[1], x[0]))
	})
	sum = o.compute(b, o.rowLoops, sum, []view{decay}, binary("arith.mulf"))
	sum = o.compute(b, o.scoreLoops, sum, []view{weights}, binary("arith.addf"))
	out = o.compute(b, o.outLoops, out, []view{decay}, binary("arith.mulf"))
	return []*payload.Value{peak.Value, sum.Value, o.addProduct(b, weights, out)}
}

// addProduct adds a block of the values, times their weights, to the running result.
func (o *online) addProduct(b *payload.Builder, weights, out view) *payload.Value {
	valueLoops, _ := o.product.Maps()[1-o.weights].Projection()
	values := view{tensor.ExtractSlice(b, o.product.Operand(1-o.weights), o.sliceOver(valueLoops)), valueLoops}
	if !o.isWidened() {
		operands := []*payload.Value{weights.Value, weights.Value, out.Value}
		operands[1-o.weights] = values.Value
		return o.product.CloneWith(b, operands).Result(0)
	}
	allLoops, _ := payload.IdentityMap(o.product.NumLoops()).Projection()
	return o.compute(b, allLoops, out, []view{weights, values}, func(b *payload.Builder, x []*payload.Value) *payload.Value {
		return b.Value("arith.addf", x[2], b.Value("arith.mulf", x[0], arith.Cast(b, x[1], o.elem, false)))
	}).Value
}
