package bounds

import (
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// Operate returns the form of what an op with the Arithmetic trait computes.
func (s *Solver) Operate(operator trait.Operator, a, b Form) Form {
	switch operator {
	case trait.Add:
		return a.Plus(b)
	case trait.Sub:
		return a.Minus(b)
	case trait.Mul:
		return s.Combine(payload.AffineMul, a, b)
	case trait.FloorDiv:
		return s.Combine(payload.AffineFloorDiv, a, b)
	case trait.CeilDiv:
		return s.Combine(payload.AffineCeilDiv, a, b)
	case trait.Min:
		return s.Min(a, b)
	case trait.Max:
		return s.Max(a, b)
	}
	return s.Unknown()
}
