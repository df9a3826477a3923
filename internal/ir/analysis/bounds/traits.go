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

func (s *Solver) queriedDim(op *payload.Op) (Form, bool) {
	source := op.Operand(0)
	dim, known := op.Operand(1).ConstantInt()
	if !known || dim < 0 || dim >= int64(source.Type().Rank()) {
		return Form{}, false
	}
	return s.Dim(source, int(dim)), true
}

// size returns the form of what the ResultShapes trait says.
func (s *Solver) size(size trait.Size) Form {
	termForm := func(term trait.Term) Form {
		if term.Of != nil {
			return s.Dim(term.Of, term.Dim)
		}
		return s.Index(term.Index)
	}
	if size.Expr == nil {
		return termForm(size.Terms[0])
	}
	return s.Expr(size.Expr, func(symbol *payload.AffineExpr) Form {
		position, _ := symbol.Symbol()
		return termForm(size.Terms[position])
	})
}

// branches describes a result that is one of several values, as that of a select or a conditional is.
func (s *Solver) branches(v *payload.Value, of func(*payload.Value) Form) (Form, bool) {
	if trait.IsLoop(v.Op()) {
		return Form{}, false // Its result depends on itself, in an earlier iteration.
	}
	var forms []Form
	for _, sender := range trait.Senders(v) {
		forms = append(forms, of(sender))
	}
	if len(forms) == 0 {
		return Form{}, false
	}
	return s.choice("any", forms...), true
}
