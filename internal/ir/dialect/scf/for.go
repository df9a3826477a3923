package scf

import (
	"math"

	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// For is a view of scf.for. Loop(f) has what it shares with other loops.
type For struct{ *payload.Op }

// OpName is the op that the view is of.
func (For) OpName() string { return ForName }

// IV is the induction variable.
func (f For) IV() *payload.Value { return f.Body().Arg(0) }

// Lower is the first value of the induction variable.
func (f For) Lower() *payload.Value { return f.Operand(lowerOperand) }

// Upper is the bound that the induction variable stays below.
func (f For) Upper() *payload.Value { return f.Operand(upperOperand) }

// Stride is the loop's step.
func (f For) Stride() *payload.Value { return f.Operand(stepOperand) }

// The positions of the operands that come before the inits.
const (
	lowerOperand = iota
	upperOperand
	stepOperand
)

// SetLower changes the first value of the induction variable.
func (f For) SetLower(rw *payload.Rewriter, v *payload.Value) { rw.SetOperand(f.Op, lowerOperand, v) }

// SetUpper changes the upper bound.
func (f For) SetUpper(rw *payload.Rewriter, v *payload.Value) { rw.SetOperand(f.Op, upperOperand, v) }

// SetStride changes the step.
func (f For) SetStride(rw *payload.Rewriter, v *payload.Value) { rw.SetOperand(f.Op, stepOperand, v) }

// Range is the bounds and the step.
func (f For) Range() Range { return Range{f.Lower().Mixed(), f.Upper().Mixed(), f.Stride().Mixed()} }

// IsUnsigned reports whether the bounds compare as unsigned numbers.
func (f For) IsUnsigned() bool { return f.Flag("unsignedCmp") }

// TripCount is the number of iterations, if that is a constant.
func (f For) TripCount() (int64, bool) {
	if !f.IsUnsigned() || f.Lower() == f.Upper() {
		return f.Range().TripCount()
	}
	lower, lowerKnown := unsignedConstant(f.Lower())
	upper, upperKnown := unsignedConstant(f.Upper())
	step, stepKnown := unsignedConstant(f.Stride())
	if !lowerKnown || !upperKnown || !stepKnown {
		return 0, false
	}
	if upper <= lower || step == 0 {
		return 0, true
	}
	count := int64((upper-lower-1)/step + 1)
	return count, count > 0
}

func unsignedConstant(v *payload.Value) (uint64, bool) {
	n, known := v.ConstantInt()
	return uint64(n) & (math.MaxUint64 >> max(64-v.Type().Width(), 0)), known
}

// NewFor makes a loop that yields its iter_args unchanged. Build its body at Loop(f).InBody().
func NewFor(b *payload.Builder, lower, upper, step *payload.Value, inits ...*payload.Value) For {
	types := payload.TypesOf(inits)
	body := payload.NewBlock(append([]*payload.Type{lower.Type()}, types...)...)
	Yield(b.At(payload.AtEnd(body)), body.Args()[1:]...)
	return For{b.Create(ForName, payload.Spec{
		Operands: [][]*payload.Value{{lower}, {upper}, {step}, inits}, Results: types, Regions: regionsOf(body),
	})}
}

// BodyFunc builds the inside of a loop nest, and returns the values to yield.
type BodyFunc func(b *payload.Builder, ivs, carried []*payload.Value) []*payload.Value

// BuildNest makes one scf.for per range, outermost first, and returns them with the nest's results.
// The bounds are all made before the nest. Without ranges, the body is built in place.
func BuildNest(b *payload.Builder, ranges []Range, inits []*payload.Value, body BodyFunc) ([]For, []*payload.Value) {
	lower, upper, step := splitRanges(ranges)
	from := b.IndexValues(lower)
	to := b.IndexValues(upper)
	by := b.IndexValues(step)
	loops := make([]For, len(ranges))
	ivs := make([]*payload.Value, len(ranges))
	for i := range loops {
		loops[i] = NewFor(b, from[i], to[i], by[i], inits...)
		b = b.At(Loop(loops[i]).InBody())
		ivs[i] = loops[i].IV()
		inits = Loop(loops[i]).IterArgs()
	}
	results := body(b, ivs, inits)
	for i := len(loops) - 1; i >= 0; i-- {
		b.Rewriter().SetOperands(loops[i].Body().Last(), results)
		results = loops[i].Results()
	}
	return loops, results
}

var counter = payload.Constraint{Name: "a signless integer or index", Match: func(t *payload.Type) bool {
	return t.IsIntOrIndex() && t.Signedness() == payload.Signless
}}

var forDef = payload.OpDef{
	Name: ForName,
	Doc: "Runs its body for each value from the lower bound, by the step, below the upper bound. " +
		"Its iter_args carry values from one iteration to the next.",
	Operands: []payload.Slot{
		{Name: "lowerBound", Type: &counter}, {Name: "upperBound", Type: &counter, SameAs: "lowerBound"},
		{Name: "step", Type: &counter, SameAs: "lowerBound"}, {Name: "initArgs", Arity: payload.Variadic},
	},
	Results: anyResults,
	Attrs:   []payload.AttrSlot{{Name: "unsignedCmp", Kind: payload.Unit}},
	Regions: []payload.RegionSlot{{Name: "region", Terminator: YieldName}},
	Traits:  payload.AllocationScope,
	Effects: payload.NestedEffects,
	Impls:   []any{&trait.Counted{Ranges: forRanges}, &trait.SequentialLoop, &forSyntax},
	Verify:  verifyFor,
	// A loop with another step might never end.
	Speculatable: func(op *payload.Op) bool { return For{op}.Range().Step.Is(1) },
}

func forRanges(loop *payload.Op) (lower, upper, step []payload.Mixed) {
	return splitRanges([]Range{For{loop}.Range()})
}

func verifyFor(op *payload.Op) error {
	args := op.Body().Args()
	if len(args) == 0 || args[0].Type() != op.Operand(0).Type() {
		return op.Errorf("the first argument of its body must be the induction variable, of type %v", op.Operand(0).Type())
	}
	if err := verifyFlow(op, "initial values", op.Group("initArgs"), "results", op.Results()); err != nil {
		return err
	}
	if err := verifyFlow(op, "iter_args", args[1:], "results", op.Results()); err != nil {
		return err
	}
	return verifyYield(op.Body().Last(), 0, "results", op.Results())
}
