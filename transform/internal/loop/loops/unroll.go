package loops

import (
	"errors"
	"fmt"
	"slices"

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
	return func(b *payload.Builder, i int64) *payload.Value {
		return affine.Applied{Map: payload.MapOf(1, 0, affine.D(0).Plus(i*step)), Operands: loop.IVs()}.Create(b, affine.ApplyName)
	}, nil
}

// UnrollAndJam unrolls a loop, but keeps one copy of each loop inside it, which does the work of all.
//
//	for i { A(i); for j { B(i, j) } } => for i step 2 { A(i); A(i+1); for j { B(i, j); B(i+1, j) } }
func UnrollAndJam(rw *payload.Rewriter, op *payload.Op, factor int64, judge legality.Judge) error {
	loop, err := sequential(op)
	if err != nil || factor == 1 {
		return err
	}
	factor, err = checkJam(loop, factor)
	if err != nil || isEmpty(loop) {
		return err
	}
	if err := judge(op, legality.Jamming(loop, factor)); err != nil {
		return err
	}
	shift, err := widenStep(rw, loop, factor, judge)
	if err != nil {
		return err
	}
	j := jam{rw: rw, kind: op.Name(), iv: loop.IVs()[0], usesIV: loop.IVs()[0].IsUsed(), shift: shift}
	if op.Is(scf.ForName) {
		step, _ := scf.For(loop).Stride().ConstantInt()
		j.shift = func(b *payload.Builder, i int64) *payload.Value {
			return b.Value("arith.addi", j.iv, constantLike(b, j.iv, step/factor*i))
		}
	}
	for range factor - 1 {
		j.copies = append(j.copies, payload.Mapping{})
	}
	j.block(loop.Body())
	Promote(rw, op)
	return nil
}

// checkJam returns the factor to use, which for an scf.for is at most the trip count.
func checkJam(loop scf.Loop, factor int64) (int64, error) {
	if loop.NumResults() > 0 {
		return 0, errors.New("the loop carries values from one iteration to the next, so its iterations cannot run side by side")
	}
	for _, inner := range loop.Find(loop.Name()) {
		limits := inner.Operands()[:inner.NumOperands()-inner.NumResults()]
		if slices.ContainsFunc(limits, func(v *payload.Value) bool { return v.IsInside(loop.Op) && v.Constant() == nil }) {
			return 0, payload.Errorf(payload.Loc{}, "the bounds of an inner loop are computed inside the loop, so its copies might differ").
				Note(inner.Loc(), "this is the inner loop")
		}
	}
	count, counted := tripCount(loop)
	switch {
	case loop.Is(affine.ForName) && counted && count < factor:
		return 0, fmt.Errorf("the factor is %d, but the loop has only %d iterations", factor, count)
	case loop.Is(affine.ForName):
	case counted && count == 0:
		return 0, errors.New("the scf.for has no iteration")
	case !counted || loop.Operand(0).Constant() == nil:
		return 0, errors.New("the bounds of the scf.for are not constants")
	case factor < count && count%factor != 0:
		return 0, fmt.Errorf("the factor, %d, does not divide the loop's %d iterations", factor, count)
	default:
		factor = min(factor, count)
	}
	return factor, checkGrowth(loop, factor)
}

// jam copies each run of ops between two inner loops once per iteration, in place, and then goes into those loops.
type jam struct {
	rw     *payload.Rewriter
	kind   string
	iv     *payload.Value
	usesIV bool
	shift  shifter
	// copies has the values of each iteration after the first.
	copies []payload.Mapping
}

func (j jam) block(block *payload.Block) {
	var run []*payload.Op
	for _, op := range append(block.BodyOps(), block.Last()) {
		if !op.Is(j.kind) && op != block.Last() {
			run = append(run, op)
			continue
		}
		b := j.rw.At(payload.Before(op))
		for i, mapping := range j.copies {
			if j.usesIV && (len(run) > 0 || slices.Contains(op.Operands(), j.iv)) {
				mapping[j.iv] = j.shift(b, int64(i+1))
			}
			for _, inner := range run {
				b.Clone(inner, mapping)
			}
		}
		run = nil
		if op.Is(j.kind) {
			j.loop(scf.Loop{Op: op})
		}
	}
}

// loop makes an inner loop carry its values once for each copy.
func (j jam) loop(loop scf.Loop) {
	count := loop.NumResults()
	var inits []*payload.Value
	for _, mapping := range j.copies {
		inits = append(inits, mapping.GetAll(loop.Inits())...)
	}
	if count > 0 {
		loop = loop.Carry(j.rw, inits...)
	}
	for i, mapping := range j.copies {
		mapping.SetAll(loop.IterArgs()[:count], loop.IterArgs()[count*(i+1):])
		mapping.SetAll(loop.Results()[:count], loop.Results()[count*(i+1):])
	}
	j.block(loop.Body())
	for i, mapping := range j.copies {
		for k, v := range loop.Yielded()[:count] {
			loop.SetYielded(j.rw, count*(i+1)+k, mapping.Get(v))
		}
	}
}
