package loops

import (
	"fmt"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// maxUnrolledOps limits the size of an unrolled body, so that no factor can exhaust memory.
const maxUnrolledOps = 1 << 20

func checkGrowth(loop scf.Loop, factor int64) error {
	size := int64(0)
	loop.Body().Walk(func(*payload.Op) { size++ })
	if factor > maxUnrolledOps/size {
		return fmt.Errorf("%d copies of a body of %d ops are more than the limit of %d ops", factor, size, maxUnrolledOps)
	}
	return nil
}

// TooShort says that a loop has fewer iterations than one unrolled iteration would do.
type TooShort struct{ factor, count int64 }

func (e TooShort) Error() string {
	return fmt.Sprintf("the factor is %d, but the loop has only %d iterations", e.factor, e.count)
}

// Unroll repeats the body of an scf.for or affine.for factor times in each iteration. A second loop
// runs the iterations that are left over, and a loop that then runs just once is replaced by its body.
// The error is a TooShort if an scf.for is left as it is, for lack of iterations.
func Unroll(rw *payload.Rewriter, op *payload.Op, factor int64, judge legality.Judge) error {
	loop, err := sequential(op)
	if err != nil {
		return err
	}
	count, counted := tripCount(loop)
	switch {
	case isEmpty(loop):
		return nil
	case counted && count < factor && op.Is(affine.ForName):
		return fmt.Errorf("the factor is %d, but the loop has only %d iterations", factor, count)
	case counted && count < factor && count > 1:
		return TooShort{factor, count}
	case counted && count < factor || factor == 1:
		Promote(rw, op)
		return nil
	}
	if err := checkGrowth(loop, factor); err != nil {
		return err
	}
	shift, err := widenStep(rw, loop, factor, judge)
	if err != nil {
		return err
	}
	body := loop.Body().BodyOps()
	iv := loop.IVs()[0]
	yielded := loop.Yielded()
	b := rw.At(loop.InBody())
	usesIV := iv.IsUsed()
	last := yielded
	for i := int64(1); i < factor; i++ {
		mapping := payload.Mapping{}
		mapping.SetAll(loop.IterArgs(), last)
		if usesIV {
			mapping[iv] = shift(b, i)
		}
		for _, inner := range body {
			b.Clone(inner, mapping)
		}
		last = mapping.GetAll(yielded)
	}
	rw.SetOperands(loop.Body().Last(), last)
	Promote(rw, op)
	return nil
}

// shifter builds the value that the induction variable had i iterations later.
type shifter func(b *payload.Builder, i int64) *payload.Value

// widenStep makes a loop take factor steps at a time, and splits off the iterations that are left over.
func widenStep(rw *payload.Rewriter, loop scf.Loop, factor int64, judge legality.Judge) (shifter, error) {
	rw.InsertBefore(loop.Op)
	if loop.Is(affine.ForName) {
		return widenAffineStep(rw, loop, factor, judge)
	}
	f := scf.For(loop)
	lower := f.Lower()
	step := f.Stride()
	stride, constantStep := step.ConstantInt()
	first, constantLower := lower.ConstantInt()
	var end, wide *payload.Value
	count, counted := f.TripCount()
	if constantStep && !productFits(stride, factor, step.Type()) {
		return nil, fmt.Errorf("%d steps of %d do not fit in %v", factor, stride, step.Type())
	}
	if counted && constantStep && constantLower {
		if count%factor != 0 {
			end = constantLike(rw.Builder, step, first+(count-count%factor)*stride)
		}
		wide = constantLike(rw.Builder, step, stride*factor)
	} else {
		var err error
		end, wide, err = dynamicWideSteps(rw.Builder, f, factor, judge)
		if err != nil {
			return nil, err
		}
	}
	if end != nil {
		rest := continued(rw, loop)
		scf.For(rest).SetLower(rw, end)
		f.SetUpper(rw, end)
		Promote(rw, rest.Op)
	}
	f.SetStride(rw, wide)
	return func(b *payload.Builder, i int64) *payload.Value {
		return b.Value("arith.addi", f.IV(), b.Value("arith.muli", step, constantLike(b, step, i)))
	}, nil
}

// dynamicWideSteps builds the step that is factor times a loop's own, and the end of the last whole one.
func dynamicWideSteps(b *payload.Builder, f scf.For, factor int64, judge legality.Judge) (end, wide *payload.Value, err error) {
	lower := f.Lower()
	step := f.Stride()
	clamp, verdict := legality.Counting(b.Rewriter().Context(), scf.Loop(f), 0)
	// MLIR's count wraps around in these types. With a step of 1 it is right even for reversed bounds.
	mayWrap := f.IsUnsigned() || step.Type().Width() < legality.RoomyWidth
	needsOrder := !mayWrap && !step.Mixed().Is(1)
	if needsOrder {
		if err := judge(f.Op, verdict); err != nil {
			return nil, nil, err
		}
	}
	remainder := "arith.remsi"
	var trips *payload.Value
	if mayWrap || needsOrder && clamp {
		remainder = "arith.remui"
		trips = clampedTripCount(b, f)
	} else {
		span := b.Value("arith.subi", f.Upper(), lower)
		slack := b.Value("arith.subi", step, constantLike(b, step, 1))
		trips = b.Value("arith.divui", b.Value("arith.addi", span, slack), step)
	}
	times := constantLike(b, step, factor)
	even := b.Value("arith.subi", trips, b.Value(remainder, trips, times))
	end = b.Value("arith.addi", lower, b.Value("arith.muli", even, step))
	wide = b.Value("arith.muli", step, times)
	return end, wide, nil
}

// clampedTripCount builds the number of iterations as an unsigned number, which is 0 if the bounds are reversed.
func clampedTripCount(b *payload.Builder, f scf.For) *payload.Value {
	greater := "arith.maxsi"
	if f.IsUnsigned() {
		greater = "arith.maxui"
	}
	span := b.Value("arith.subi", b.Value(greater, f.Upper(), f.Lower()), f.Lower())
	return b.Value("arith.ceildivui", span, f.Stride())
}

// productFits reports whether a multiple of a step can be written in the step's type.
func productFits(stride, factor int64, t *payload.Type) bool {
	const widest = 63 // Below this the product cannot overflow an int64 either.
	limit := int64(1) << (min(t.Width(), widest) - 1)
	return factor <= limit/max(stride, 1) && payload.Int(t, stride*factor).Value == stride*factor
}

func widenAffineStep(rw *payload.Rewriter, loop scf.Loop, factor int64, judge legality.Judge) (shifter, error) {
	bounds := affine.LoopBounds(loop.Op)[0]
	step := bounds.Step
	wide := bounds
	if bounds.Lower.Map.NumResults() != 1 {
		return nil, payload.Errorf(payload.Loc{}, "the lower bound of the affine.for is a maximum of several values").Helpf(lowerFirst)
	}
	var in affine.Inputs
	lower := in.Import(bounds.Lower)[0]
	for _, upper := range in.Import(bounds.Upper) {
		trips := in.Applied(upper.Sub(lower).CeilDiv(payload.ConstExpr(step))).Composed()
		if trips.Map.Result(0).Divisor()%factor == 0 {
			continue
		}
		if bounds.Upper.Map.NumResults() != 1 {
			return nil, fmt.Errorf("the loop's upper bound is a minimum of several values, and the trip count may not be a multiple of %d",
				factor)
		}
		even := in.Import(trips)[0].FloorDiv(payload.ConstExpr(factor)).Times(factor * step)
		wide.Upper = in.Applied(lower.Add(even)).Composed()
		start := wide.Upper
		clamp, verdict := legality.Counting(rw.Context(), loop, 1-step)
		if err := judge(loop.Op, verdict); err != nil {
			return nil, err
		}
		if clamp { // A negative count rounds down, to before the lower bound.
			start = in.Applied(lower.Add(even), lower).Composed()
		}
		rest := continued(rw, loop)
		affine.SetBounds(rw, rest.Op, affine.Bounds{Lower: start, Upper: bounds.Upper, Step: step})
		Promote(rw, rest.Op)
	}
	wide.Step *= factor
	affine.SetBounds(rw, loop.Op, wide)
	ivs := loop.IVs()
	return func(b *payload.Builder, i int64) *payload.Value {
		return affine.Applied{Map: payload.MapOf(1, 0, affine.D(0).Plus(i*step)), Operands: ivs}.Create(b, affine.ApplyName)
	}, nil
}
