package arith

import (
	"math"

	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// combiners is every op that can reduce. As in MLIR, the neutral element of addf is +0, and that of maxnumf and minnumf a NaN.
var combiners = [...]trait.Combiner{
	{Op: "arith.addf", Kind: "add", Atomic: "addf", Float: true, Neutral: Zero},
	{Op: "arith.mulf", Kind: "mul", Atomic: "mulf", Float: true, ZeroAbsorbs: true, Neutral: One},
	{Op: "arith.maximumf", Kind: "maximumf", Atomic: "maximumf", Float: true, Extremum: true, Neutral: negativeInfinity},
	{Op: "arith.minimumf", Kind: "minimumf", Atomic: "minimumf", Float: true, Extremum: true, Neutral: positiveInfinity},
	{Op: "arith.maxnumf", Kind: "maxnumf", Atomic: "maxnumf", Float: true, Extremum: true, Neutral: negativeNaN},
	{Op: "arith.minnumf", Kind: "minnumf", Atomic: "minnumf", Float: true, Extremum: true, Neutral: positiveNaN},
	{Op: "arith.addi", Kind: "add", Atomic: "addi", Neutral: Zero},
	{Op: "arith.muli", Kind: "mul", Atomic: "muli", ZeroAbsorbs: true, Neutral: One},
	{Op: "arith.andi", Kind: "and", Atomic: "andi", ZeroAbsorbs: true, Neutral: allOnes},
	{Op: "arith.ori", Kind: "or", Atomic: "ori", Neutral: Zero},
	{Op: "arith.xori", Kind: "xor", Atomic: "xori", Neutral: Zero},
	{Op: "arith.maxsi", Kind: "maxsi", Atomic: "maxs", Extremum: true, Neutral: leastSigned},
	{Op: "arith.minsi", Kind: "minsi", Atomic: "mins", Extremum: true, Neutral: greatestSigned},
	{Op: "arith.maxui", Kind: "maxui", Atomic: "maxu", Extremum: true, Neutral: Zero},
	{Op: "arith.minui", Kind: "minui", Atomic: "minu", Extremum: true, Neutral: allOnes},
}

// AtomicKinds is the keywords of memref.atomic_rmw and affine.parallel, in the order of their numbers.
var AtomicKinds = [...]string{
	"addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu",
	"minimumf", "minnumf", "mins", "minu", "mulf", "muli", "ori", "xori",
}

const signBit Word = math.MinInt64

func negativeInfinity(t *payload.Type) payload.Attr { return payload.Float(t, math.Inf(-1)) }
func positiveInfinity(t *payload.Type) payload.Attr { return payload.Float(t, math.Inf(1)) }
func negativeNaN(t *payload.Type) payload.Attr      { return (quietNaN | signBit).Attr(t) }
func positiveNaN(t *payload.Type) payload.Attr      { return quietNaN.Attr(t) }
func allOnes(t *payload.Type) payload.Attr          { return Number(t, -1) }

func leastSigned(t *payload.Type) payload.Attr {
	if !FitsWord(t) {
		return nil
	}
	return Number(t, -1<<(t.Width()-1))
}

func greatestSigned(t *payload.Type) payload.Attr {
	if !FitsWord(t) {
		return nil
	}
	return Number(t, 1<<(t.Width()-1)-1)
}

func findCombiner(matches func(*trait.Combiner) bool) *trait.Combiner {
	for i := range combiners {
		if matches(&combiners[i]) {
			return &combiners[i]
		}
	}
	return nil
}

// CombinerNamed returns the combiner that is the named op, or nil.
func CombinerNamed(name string) *trait.Combiner {
	return findCombiner(func(c *trait.Combiner) bool { return c.Op == name })
}

// CombinerOfKind returns the combiner that a #vector.kind stands for on an element type, or nil.
func CombinerOfKind(kind string, elem *payload.Type) *trait.Combiner {
	if !elem.IsFloat() && !elem.IsIntOrIndex() {
		return nil
	}
	return findCombiner(func(c *trait.Combiner) bool { return c.Kind == kind && c.Float == elem.IsFloat() })
}

// AtomicCombiner returns the combiner that one of AtomicKinds stands for. It is nil for "assign".
func AtomicCombiner(keyword string) *trait.Combiner {
	return findCombiner(func(c *trait.Combiner) bool { return c.Atomic == keyword })
}

// declareReduction gives a binary op the trait that says how it reduces, if it does.
func declareReduction(def *payload.OpDef) {
	switch combiner := CombinerNamed(def.Name); {
	case combiner != nil:
		def.Impls = append(def.Impls, combiner)
	case def.Name == "arith.subf":
		def.Impls = append(def.Impls, &trait.Accumulates{Operand: 0, Like: "arith.addf"})
	case def.Name == "arith.subi":
		def.Impls = append(def.Impls, &trait.Accumulates{Operand: 0, Like: "arith.addi"})
	}
}

// IsCombiner reports whether the named op can combine the elements of a reduction in any order.
func IsCombiner(name string) bool { return CombinerNamed(name) != nil }

// Neutral returns the constant of type t that the named op leaves its other operand alone with,
// or nil if the op is no combiner for that type.
func Neutral(name string, t *payload.Type) payload.Attr {
	combiner := CombinerNamed(name)
	if combiner == nil || combiner.Float != t.Elem().IsFloat() {
		return nil
	}
	return Splat(t, combiner.Neutral(t.Elem()))
}

// NeutralFor is the neutral element of a combiner. It is finite if the combiner assumes that its operands are.
func NeutralFor(combiner *payload.Op) payload.Attr {
	neutral := Neutral(combiner.Name(), combiner.Result(0).Type())
	if number, ok := neutral.(payload.FloatAttr); ok && math.IsInf(number.Value(), 0) && HasFlag(combiner, "fastmath", "ninf") {
		number.Bits-- // The finite number next to an infinity.
		return number
	}
	return neutral
}
