package scf

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// Range is the values from Lower, by Step, that are below Upper.
type Range struct{ Lower, Upper, Step payload.Mixed }

// Upto is the range from 0 to upper, by 1.
func Upto(upper payload.Mixed) Range { return Range{payload.Static(0), upper, payload.Static(1)} }

// IsNormal reports whether the range starts at 0 and goes by 1.
func (r Range) IsNormal() bool { return r.Lower.Is(0) && r.Step.Is(1) }

// Equal reports whether two ranges have the same bounds and step.
func (r Range) Equal(other Range) bool {
	return r.Lower.Equal(other.Lower) && r.Upper.Equal(other.Upper) && r.Step.Equal(other.Step)
}

// TripCount is the number of values in the range, if that is a constant.
func (r Range) TripCount() (int64, bool) {
	if r.Lower.Equal(r.Upper) {
		return 0, true
	}
	step, stepKnown := r.Step.Known()
	span, spanKnown := r.span()
	switch {
	case spanKnown && span <= 0, stepKnown && step == 0: // MLIR, too, takes a step of 0 to mean no iterations.
		return 0, true
	case !spanKnown || !stepKnown || step <= 0:
		return 0, false
	}
	return (span-1)/step + 1, true
}

// span is Upper - Lower, where both are constants or one is the other plus a constant.
func (r Range) span() (int64, bool) {
	lower, lowerKnown := r.Lower.Known()
	if upper, upperKnown := r.Upper.Known(); lowerKnown && upperKnown {
		if upper <= lower {
			return 0, true
		}
		return upper - lower, upper-lower > 0
	}
	sum := r.Upper.Value.DefinedBy("arith.addi")
	if sum == nil || sum.Text("overflowFlags") != "nsw" {
		return 0, false
	}
	for i := range 2 {
		if sum.Operand(i) == r.Lower.Value {
			return sum.Operand(1 - i).ConstantInt()
		}
	}
	return 0, false
}

// Loop is a view of any op with the Counted trait, such as scf.for, scf.forall or affine.parallel.
type Loop struct{ *payload.Op }

// AsLoop is the checked cast from an op, which may be nil.
func AsLoop(op *payload.Op) (Loop, bool) {
	return Loop{op}, trait.Has[trait.Counted](op)
}

// LoopOfIV returns the loop that has v as an induction variable.
func LoopOfIV(v *payload.Value) (Loop, bool) {
	loop, ok := AsLoop(v.Owner())
	return loop, ok && v.IsArg() && v.Index() < loop.Rank()
}

// IsParallel reports whether the iterations may run in any order.
func (l Loop) IsParallel() bool { return trait.RunsAs(l.Op, trait.InParallel) }

func (l Loop) numCarried() int {
	if l.IsParallel() && !trait.PassesDestinations(l.Op) {
		return 0 // Its results are reductions.
	}
	return l.NumResults()
}

// Rank is the number of induction variables.
func (l Loop) Rank() int { return l.Body().NumArgs() - l.numCarried() }

// IVs is the induction variables.
func (l Loop) IVs() []*payload.Value { return l.Body().Args()[:l.Rank()] }

// IterArgs is the block arguments that carry values: iter_args or shared_outs.
func (l Loop) IterArgs() []*payload.Value { return l.Body().Args()[l.Rank():] }

// IterArg is the block argument of result i.
func (l Loop) IterArg(i int) *payload.Value { return l.Body().Arg(l.Rank() + i) }

// Inits is the first value of each of IterArgs.
func (l Loop) Inits() []*payload.Value { return l.Operands()[l.NumOperands()-l.numCarried():] }

// InitUse is the operand that gives result i its first value.
func (l Loop) InitUse(i int) *payload.Use { return l.Use(l.NumOperands() - l.numCarried() + i) }

// CarriedBy returns the number of the result that a block argument or a result of the loop
// belongs to, or -1 if the loop does not carry v.
func (l Loop) CarriedBy(v *payload.Value) int {
	switch {
	case v.Owner() != l.Op || l.numCarried() == 0:
		return -1
	case v.IsArg():
		return max(v.Index()-l.Rank(), -1)
	}
	return v.Index()
}

// CarriedFrom returns the number of the result that an operand of the loop starts, or -1.
func (l Loop) CarriedFrom(use *payload.Use) int {
	return max(use.Index()-l.NumOperands()+l.numCarried(), -1)
}

// Yielded is the values that a sequential loop passes to its next iteration.
func (l Loop) Yielded() []*payload.Value { return l.Body().Last().Operands() }

// Ranges is the range of each induction variable. It is nil for an affine loop whose bounds
// are neither constants nor plain values.
func (l Loop) Ranges() []Range {
	lower, upper, step := trait.Of[trait.Counted](l.Op).Ranges(l.Op)
	if len(lower) != l.Rank() {
		return nil
	}
	ranges := make([]Range, len(lower))
	for i := range ranges {
		ranges[i] = Range{lower[i], upper[i], step[i]}
	}
	return ranges
}

func splitRanges(ranges []Range) (lower, upper, step []payload.Mixed) {
	for _, r := range ranges {
		lower = append(lower, r.Lower)
		upper = append(upper, r.Upper)
		step = append(step, r.Step)
	}
	return lower, upper, step
}

// InBody is the place before the terminator.
func (l Loop) InBody() payload.Point { return payload.Before(l.Body().Last()) }

// Carry replaces an scf.for, scf.forall or affine.for by one that also carries the inits, as its
// last results. The body and its arguments move to the new loop. A sequential loop yields the new
// arguments unchanged, until SetYielded says otherwise.
func (l Loop) Carry(rw *payload.Rewriter, inits ...*payload.Value) Loop {
	body := l.Body()
	spec := l.Spec()
	last := len(spec.Operands) - 1
	spec.Operands[last] = append(spec.Operands[last], inits...)
	spec.Results = append(spec.Results, payload.TypesOf(inits)...)
	yielded := l.Yielded()
	for _, init := range inits {
		yielded = append(yielded, rw.AddArg(body, init.Type()))
	}
	if !l.IsParallel() {
		rw.SetOperands(body.Last(), yielded)
	}
	grown := l.rebuilt(rw, spec)
	rw.Replace(l.Op, grown.Results()[:l.NumResults()]...)
	return grown
}

func (l Loop) rebuilt(rw *payload.Rewriter, spec payload.Spec) Loop {
	spec.Regions = []*payload.Region{rw.TakeRegion(l.Region(0))}
	b := rw.At(payload.Before(l.Op))
	b.Loc = l.Loc()
	return Loop{b.CreateFrom(l.Def(), spec)}
}

// SetYielded changes what a sequential loop yields for result i.
func (l Loop) SetYielded(rw *payload.Rewriter, i int, v *payload.Value) {
	rw.SetOperand(l.Body().Last(), i, v)
}

// Drop replaces an scf.for, scf.forall or affine.for by one without the marked results. Their
// block arguments and results become their inits. A forall must no longer write to them.
func (l Loop) Drop(rw *payload.Rewriter, dropped []bool) Loop {
	body := l.Body()
	spec := l.Spec()
	rank := l.Rank()
	inits := l.Inits()
	last := len(spec.Operands) - 1
	yielded := l.Body().Last()
	for i, drop := range slices.Backward(dropped) {
		if !drop {
			continue
		}
		if !l.IsParallel() {
			rw.SetOperands(yielded, slices.Delete(yielded.Operands(), i, i+1))
		}
		rw.ReplaceUses(body.Arg(rank+i), inits[i])
		rw.EraseArg(body, rank+i)
		spec.Operands[last] = slices.Delete(spec.Operands[last], i, i+1)
		spec.Results = slices.Delete(spec.Results, i, i+1)
	}
	smaller := l.rebuilt(rw, spec)
	results := smaller.Results()
	for i, drop := range dropped {
		if !drop {
			inits[i] = results[0]
			results = results[1:]
		}
	}
	rw.Replace(l.Op, inits...)
	return smaller
}
