package affine

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// Bounds says that a loop runs from the greatest result of Lower, by Step, to below the least of Upper.
type Bounds struct {
	Lower, Upper Applied
	Step         int64
}

// ConstantBound is the bound n.
func ConstantBound(n int64) Applied { return Applied{Map: payload.MapOf(0, 0, payload.ConstExpr(n))} }

// LoopBounds returns the bounds of each induction variable of an affine.for or affine.parallel.
func LoopBounds(op *payload.Op) []Bounds {
	if op.Is(ForName) {
		return []Bounds{{
			Applied{op.Map("lowerBoundMap"), op.Group("lowerBoundOperands")},
			Applied{op.Map("upperBoundMap"), op.Group("upperBoundOperands")}, op.Int("step"),
		}}
	}
	lower, upper := parallelBounds(op)
	lowers := lower.grouped(op.Ints("lowerBoundsGroups"))
	uppers := upper.grouped(op.Ints("upperBoundsGroups"))
	bounds := make([]Bounds, len(lowers))
	for i, step := range op.Ints("steps") {
		bounds[i] = Bounds{lowers[i], uppers[i], step}
	}
	return bounds
}

func plainRanges(loop *payload.Op) (lower, upper, step []payload.Mixed) {
	for _, bounds := range LoopBounds(loop) {
		from, plainFrom := bounds.Lower.Folded(MaxName)
		to, plainTo := bounds.Upper.Folded(MinName)
		if !plainFrom || !plainTo {
			return nil, nil, nil
		}
		lower = append(lower, from)
		upper = append(upper, to)
		step = append(step, payload.Static(bounds.Step))
	}
	return lower, upper, step
}

func parallelBounds(op *payload.Op) (lower, upper Applied) {
	operands := op.Operands()
	split := min(op.Map("lowerBoundsMap").NumInputs(), op.NumOperands())
	return Applied{op.Map("lowerBoundsMap"), operands[:split]}, Applied{op.Map("upperBoundsMap"), operands[split:]}
}

func (a Applied) grouped(sizes []int64) []Applied {
	groups := make([]Applied, len(sizes))
	results := a.Map.Results()
	for i, size := range sizes {
		groups[i] = Applied{a.Map.WithResults(results[:size]...), a.Operands}
		results = results[size:]
	}
	return groups
}

// TripCount is the number of iterations, if that is a constant.
func (b Bounds) TripCount() (int64, bool) {
	var in Inputs
	lower := in.Import(b.Lower)
	upper := in.Import(b.Upper)
	if len(lower) != 1 {
		return 0, false
	}
	for i := range upper {
		upper[i] = upper[i].Sub(lower[0]).CeilDiv(payload.ConstExpr(b.Step))
	}
	count, known := in.Applied(upper...).Composed().Folded(MinName)
	return max(count.Const, 0), known && count.Value == nil
}

// ForSpec describes an affine.for, except for its region.
func (b Bounds) ForSpec(inits []*payload.Value) payload.Spec {
	return payload.Spec{
		Operands: [][]*payload.Value{b.Lower.Operands, b.Upper.Operands, inits},
		Results:  payload.TypesOf(inits),
		Attrs: []payload.NamedAttr{
			{Name: "lowerBoundMap", Value: b.Lower.Map}, {Name: "upperBoundMap", Value: b.Upper.Map},
			{Name: "step", Value: payload.Int(payload.Index, b.Step)},
		},
	}
}

// NewFor makes an affine.for that yields its iter_args unchanged.
func NewFor(b *payload.Builder, bounds Bounds, inits ...*payload.Value) *payload.Op {
	spec := bounds.ForSpec(inits)
	body := payload.NewBlock(append([]*payload.Type{payload.Index}, spec.Results...)...)
	b.At(payload.AtEnd(body)).Create(YieldName, payload.Spec{Args: body.Args()[1:]})
	spec.Regions = []*payload.Region{payload.NewRegion(body)}
	return b.Create(ForName, spec)
}

// SetBounds changes the bounds of an affine.for.
func SetBounds(rw *payload.Rewriter, loop *payload.Op, bounds Bounds) {
	spec := bounds.ForSpec(loop.Group("inits"))
	rw.SetOperands(loop, spec.Operands...)
	for _, attr := range spec.Attrs {
		rw.SetAttr(loop, attr.Name, attr.Value)
	}
}

var anyResults = []payload.Slot{{Name: "results", Arity: payload.Variadic}}

var forDef = payload.OpDef{
	Name: ForName,
	Doc:  "Runs its body for each value of a range whose bounds are affine maps and whose step is a constant.",
	Operands: []payload.Slot{
		{Name: "lowerBoundOperands", Type: payload.IndexOnly, Arity: payload.Variadic},
		{Name: "upperBoundOperands", Type: payload.IndexOnly, Arity: payload.Variadic},
		{Name: "inits", Arity: payload.Variadic},
	},
	Results: anyResults,
	Attrs: []payload.AttrSlot{
		{Name: "lowerBoundMap", Kind: payload.AnyMap},
		{Name: "upperBoundMap", Kind: payload.AnyMap}, {Name: "step", Kind: payload.IndexInt},
	},
	Regions:      []payload.RegionSlot{{Name: "region", Terminator: YieldName}},
	Traits:       payload.AllocationScope,
	Effects:      payload.NestedEffects,
	Impls:        []any{&trait.Counted{Ranges: plainRanges}, &trait.SequentialLoop, &forSyntax},
	Verify:       verifyFor,
	Fold:         foldIdleLoop,
	FoldInPlace:  foldBounds,
	Speculatable: func(op *payload.Op) bool { return op.Int("step") == 1 },
}

func verifyFor(op *payload.Op) error {
	bounds := LoopBounds(op)[0]
	args := op.Body().Args()
	switch {
	case len(args) == 0 || !args[0].Type().IsIndex():
		return op.Errorf("the first argument of its body must be the induction variable, of type index")
	case bounds.Step <= 0:
		return op.Errorf("its step is %d, and must be positive", bounds.Step)
	case bounds.Lower.Map.NumResults() == 0 || bounds.Upper.Map.NumResults() == 0:
		return op.Errorf("each of its bounds needs at least one result")
	case !slices.Equal(payload.TypesOf(op.Group("inits")), op.ResultTypes()) || !slices.Equal(payload.TypesOf(args[1:]), op.ResultTypes()):
		return op.Errorf("its %d initial values, %d iter_args and %d results must agree in number and type",
			len(op.Group("inits")), len(args)-1, op.NumResults())
	}
	if err := verifyInputs(op, "lower bound", bounds.Lower); err != nil {
		return err
	}
	return verifyInputs(op, "upper bound", bounds.Upper)
}

// canonicalBound composes a bound, and drops the results that cannot decide it.
func canonicalBound(a Applied, extremum string) Applied {
	a = a.Composed().Deduplicated()
	isConstant := func(e *payload.AffineExpr) bool { return e.Kind() == payload.AffineConst }
	constants := slices.DeleteFunc(slices.Clone(a.Map.Results()), func(e *payload.AffineExpr) bool { return !isConstant(e) })
	decisive, _ := Applied{Map: payload.MapOf(0, 0, constants...)}.Folded(extremum)
	a.Map = a.Map.WithResults(slices.DeleteFunc(slices.Clone(a.Map.Results()), func(e *payload.AffineExpr) bool {
		return isConstant(e) && e != payload.ConstExpr(decisive.Const)
	})...)
	return a
}

// Deduplicated drops the results that repeat an earlier one.
func (a Applied) Deduplicated() Applied {
	var results []*payload.AffineExpr
	for _, e := range a.Map.Results() {
		if !slices.Contains(results, e) {
			results = append(results, e)
		}
	}
	return Applied{a.Map.WithResults(results...), a.Operands}
}

func foldBounds(rw *payload.Rewriter, op *payload.Op) bool {
	old := LoopBounds(op)[0]
	bounds := Bounds{canonicalBound(old.Lower, MaxName), canonicalBound(old.Upper, MinName), old.Step}
	if bounds.Lower.Equal(old.Lower) && bounds.Upper.Equal(old.Upper) {
		return false
	}
	SetBounds(rw, op, bounds)
	return true
}

// foldIdleLoop gives the results of a loop that never runs, or that only yields.
func foldIdleLoop(op *payload.Op, _ []payload.Attr) []payload.Folded {
	count, known := LoopBounds(op)[0].TripCount()
	values := op.Group("inits")
	body := op.Body()
	if (!known || count > 0) && body.First() != body.Last() {
		return nil
	}
	var folded []payload.Folded
	for i, v := range body.Last().Operands() {
		switch {
		case known && count == 0, v == body.Arg(i+1):
			v = values[i]
		case !known, v == body.Arg(0), v.IsInside(op) && count > 1:
			return nil
		case v.IsInside(op):
			v = values[v.Index()-1]
		}
		folded = append(folded, payload.Folded{Value: v})
	}
	return folded
}

var yieldDef = payload.OpDef{
	Name:     YieldName,
	Doc:      "Ends a region of an affine loop or conditional, and passes values on.",
	Operands: []payload.Slot{{Name: "operands", Arity: payload.Variadic}},
	Format:   "attr-dict ($operands^ `:` type($operands))?",
	Traits:   payload.Terminator,
	Effects:  payload.Pure,
	Parents:  []string{ForName, IfName, ParallelName},
	Verify: func(op *payload.Op) error {
		got := payload.TypesOf(op.Operands())
		want := op.Parent().ResultTypes()
		if !slices.Equal(got, want) {
			return op.Errorf("it yields %v, but the results of %s are %v", got, op.Parent().Name(), want).
				Note(op.Parent().Loc(), "that op is here")
		}
		return nil
	},
}
