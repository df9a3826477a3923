package trait

import "github.com/tinytile/tinytile/payload"

// Combiner is the trait of a binary op that can reduce values in any order, up to rounding.
// The arith dialect has the table of them all, and finds a row by each of its names.
type Combiner struct {
	// Op is the name of the op.
	Op string
	// Kind is its keyword in #vector.kind.
	Kind string
	// Atomic is its keyword in memref.atomic_rmw and affine.parallel.
	Atomic string
	// Float is set if it combines floats, and else it combines integers and indices.
	Float bool
	// Extremum is set for a minimum or a maximum.
	Extremum bool
	// ZeroAbsorbs is set if a zero operand makes the result zero, where the other is finite.
	ZeroAbsorbs bool
	// Neutral gives the scalar that leaves the other operand alone, or nil if the type has none that can be written.
	Neutral func(elem *payload.Type) payload.Attr
}

// OpName is Op, or "" for a nil combiner.
func (c *Combiner) OpName() string {
	if c == nil {
		return ""
	}
	return c.Op
}

// Accumulates is the trait of an op that is no combiner, but acts as one on one operand: x - y adds -y to x.
type Accumulates struct {
	Operand int
	// Like is the name of the combiner.
	Like string
}

// CombinerName names the combiner that an op applies to one of its operands, or is "".
func CombinerName(use *payload.Use) string {
	if combiner := Of[Combiner](use.Owner()); combiner != nil {
		return combiner.Op
	}
	if accumulates := Of[Accumulates](use.Owner()); accumulates != nil && accumulates.Operand == use.Index() {
		return accumulates.Like
	}
	return ""
}
