package affine

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

// Expand computes each result of the map with arith ops. Divisors are taken to be positive.
func (a Applied) Expand(b *payload.Builder) []*payload.Value {
	values := make([]*payload.Value, a.Map.NumResults())
	for i, e := range a.Map.Results() {
		values[i] = a.expand(b, e)
	}
	return values
}

func (a Applied) expand(b *payload.Builder, e *payload.AffineExpr) *payload.Value {
	if n, ok := e.Const(); ok {
		return b.Index(n)
	}
	if operand := a.Operand(e); operand != nil {
		return operand
	}
	x := a.expand(b, e.LHS())
	y := a.expand(b, e.RHS())
	switch e.Kind() {
	case payload.AffineAdd:
		return b.Value("arith.addi", x, y)
	case payload.AffineMul:
		noWrap := payload.NamedAttr{Name: "overflowFlags", Value: payload.DialectAttr{Name: "arith.overflow", Body: "nsw"}}
		return b.Create("arith.muli", payload.Spec{Args: []*payload.Value{x, y}, Attrs: []payload.NamedAttr{noWrap}}).Result(0)
	case payload.AffineMod:
		remainder := b.Value("arith.remsi", x, y)
		return arith.Select(b, arith.CmpI(b, "slt", remainder, b.Index(0)), b.Value("arith.addi", remainder, y), remainder)
	case payload.AffineFloorDiv: // x < 0 ? -1 - (-1 - x) / y : x / y
		negative := arith.CmpI(b, "slt", x, b.Index(0))
		minusOne := b.Index(-1)
		quotient := b.Value("arith.divsi", arith.Select(b, negative, b.Value("arith.subi", minusOne, x), x), y)
		return arith.Select(b, negative, b.Value("arith.subi", minusOne, quotient), quotient)
	default: // x <= 0 ? -(-x / y) : (x - 1) / y + 1
		zero := b.Index(0)
		one := b.Index(1)
		low := arith.CmpI(b, "sle", x, zero)
		quotient := b.Value("arith.divsi", arith.Select(b, low, b.Value("arith.subi", zero, x), b.Value("arith.subi", x, one)), y)
		return arith.Select(b, low, b.Value("arith.subi", zero, quotient), b.Value("arith.addi", quotient, one))
	}
}
