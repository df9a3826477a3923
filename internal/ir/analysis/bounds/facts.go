package bounds

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/internal/support/linear"
	"github.com/tinytile/tinytile/payload"
)

// subject is one size of a shaped value or, where dim is -1, an index value.
type subject struct {
	value *payload.Value
	dim   int
}

// Index returns the form of an index.
func (s *Solver) Index(m payload.Mixed) Form {
	if n, ok := m.Known(); ok {
		return Const(n)
	}
	return s.formOf(subject{m.Value, -1})
}

// Value returns the form of an index value.
func (s *Solver) Value(v *payload.Value) Form { return s.Index(v.Mixed()) }

// Dim returns the form of one size of a ranked value.
func (s *Solver) Dim(v *payload.Value, dim int) Form {
	if t := v.Type(); t.IsRanked() && t.Dim(dim) != payload.Dynamic {
		return Const(t.Dim(dim))
	}
	return s.formOf(subject{v, dim})
}

// Unknown returns an unknown of which nothing is known yet.
func (s *Solver) Unknown() Form { return s.fresh(unknown{}) }

// Assign makes a form stand for an index value, in place of what its definition says.
func (s *Solver) Assign(v *payload.Value, f Form) {
	if s.forms == nil {
		s.forms = map[subject]Form{}
	}
	s.forms[subject{v, -1}] = f
}

// NextIteration makes later questions about the values in a loop refer to another of its iterations.
func (s *Solver) NextIteration(loop *payload.Op) {
	maps.DeleteFunc(s.forms, func(of subject, _ Form) bool { return of.value.IsInside(loop) })
}

func (s *Solver) formOf(of subject) Form {
	f, known := s.forms[of]
	if known {
		return f
	}
	if s.forms == nil {
		s.forms = map[subject]Form{}
	}
	s.forms[of] = linear.Overflow() // Counts against the limit, and ends any cycle.
	switch {
	case len(s.forms) > maxSubjects || s.Opaque != nil && s.Opaque(of.value):
	case of.dim >= 0:
		f, known = s.definedSize(of.value, of.dim)
	case of.value.IsArg():
		f, known = s.inductionVar(of.value)
	case of.value.Type().IsIndex():
		f, known = s.definedIndex(of.value)
	}
	if !known {
		f = s.Unknown()
	}
	if of.dim >= 0 && !known {
		s.AssumeAtMost(Const(0), f)
	}
	s.forms[of] = f
	return f
}

// Results returns the form of each result of a map.
func (s *Solver) Results(a affine.Applied) []Form {
	forms := make([]Form, a.Map.NumResults())
	for i, e := range a.Map.Results() {
		forms[i] = s.Expr(e, func(leaf *payload.AffineExpr) Form { return s.Value(a.Operand(leaf)) })
	}
	return forms
}

// Expr returns the form of an expression, given those of its dimensions and symbols.
func (s *Solver) Expr(e *payload.AffineExpr, leaf func(*payload.AffineExpr) Form) Form {
	if n, ok := e.Const(); ok {
		return Const(n)
	}
	if e.LHS() == nil {
		return leaf(e)
	}
	return s.Combine(e.Kind(), s.Expr(e.LHS(), leaf), s.Expr(e.RHS(), leaf))
}

// Combine returns the form of a binary operator.
func (s *Solver) Combine(kind payload.AffineKind, a, b Form) Form {
	n, constant := b.Known()
	switch m, scaled := a.Known(); {
	case kind == payload.AffineAdd:
		return a.Plus(b)
	case kind == payload.AffineMul && constant:
		return a.Times(n)
	case kind == payload.AffineMul && scaled:
		return b.Times(m)
	case !constant || n <= 0:
		return s.nonlinear(kind, a, b)
	case kind == payload.AffineMod:
		return a.PlusTimes(s.Combine(payload.AffineFloorDiv, a, b), -n)
	case kind == payload.AffineCeilDiv:
		a = a.Plus(Const(n - 1))
	}
	common := a.CommonFactor(n)
	a = a.Divided(common)
	n = n / common
	if n == 1 {
		return a
	}
	return s.derive("floordiv", []Form{a, Const(n)}, func(quotient Form) {
		s.AssumeAtMost(quotient.Times(n), a)
		s.AssumeAtMost(a, quotient.Times(n).Plus(Const(n-1)))
	})
}

func (s *Solver) nonlinear(kind payload.AffineKind, a, b Form) Form {
	if kind == payload.AffineMul && !a.Overflowed() && !b.Overflowed() {
		// Products that differ only in order or by a constant factor share one unknown.
		if common := a.Divisor(); common > 1 {
			return s.nonlinear(kind, a.Divided(common), b).Times(common)
		}
		if b.Divisor() > 1 || a.Terms()[0].Unknown > b.Terms()[0].Unknown {
			return s.nonlinear(kind, b.Divided(b.Divisor()), a).Times(b.Divisor())
		}
	}
	return s.derive(string(rune('0'+kind)), []Form{a, b}, func(self Form) {
		if kind == payload.AffineMod {
			s.AssumeAtMost(self, b.Minus(Const(1)))
		}
		if kind == payload.AffineMod || s.AtMost(Const(0), a) && s.AtMost(Const(0), b) {
			s.AssumeAtMost(Const(0), self)
		}
	})
}

// Min returns the least of the forms.
func (s *Solver) Min(forms ...Form) Form { return s.choice(affine.MinName, forms...) }

// Max returns the greatest of the forms.
func (s *Solver) Max(forms ...Form) Form { return s.choice(affine.MaxName, forms...) }

// choice is an unknown that equals one of the forms: the least, the greatest, or any.
func (s *Solver) choice(operator string, forms ...Form) Form {
	if len(forms) == 1 {
		return forms[0]
	}
	if s.fullTiles && operator == affine.MinName {
		if known := slices.DeleteFunc(slices.Clone(forms), func(f Form) bool { return len(f.Terms()) > 0 }); len(known) > 0 {
			return slices.MinFunc(known, func(a, b Form) int { return cmp.Compare(a.Constant(), b.Constant()) })
		}
	}
	forms = slices.Clone(forms)
	slices.SortFunc(forms, func(a, b Form) int { return bytes.Compare(a.AppendKey(nil), b.AppendKey(nil)) })
	return s.derive(operator, forms, func(self Form) {
		s.unknowns[self.Terms()[0].Unknown].oneOf = forms
		for _, f := range forms {
			switch operator {
			case affine.MinName:
				s.AssumeAtMost(self, f)
			case affine.MaxName:
				s.AssumeAtMost(f, self)
			}
		}
	})
}

func (s *Solver) definedIndex(v *payload.Value) (Form, bool) {
	op := v.Op()
	if arithmetic := trait.Of[trait.Arithmetic](op); arithmetic != nil {
		return s.Operate(arithmetic.Operator, s.Value(op.Operand(0)), s.Value(op.Operand(1))), true
	}
	if trait.Has[trait.GivesDim](op) {
		return s.queriedDim(op)
	}
	switch op.Name() { // Each of these is a formula of its own, which no other op shares.
	case affine.ApplyName, affine.MinName, affine.MaxName:
		return s.choice(op.Name(), s.Results(affine.AppliedBy(op))...), true
	case affine.LinearizeName:
		return s.linearized(op)
	case affine.DelinearizeName:
		return s.digit(op, v.Index()), true
	case "vector.vscale":
		return s.derive(op.Name(), nil, func(self Form) { s.AssumeAtMost(Const(1), self) }), true
	}
	return s.branches(v, s.Value)
}

func (s *Solver) linearized(op *payload.Op) (Form, bool) {
	digits := op.Group("multi_index")
	if len(digits) == 0 {
		return Const(0), true
	}
	total := s.Value(digits[0])
	for i, bound := range affine.InnerBasis(op) {
		total = s.Combine(payload.AffineMul, total, s.Index(bound)).Plus(s.Value(digits[i+1]))
	}
	return total, true
}

func (s *Solver) digit(op *payload.Op, position int) Form {
	f := s.Value(op.Operand(0))
	basis := affine.InnerBasis(op)
	for _, bound := range slices.Backward(basis[position:]) {
		f = s.Combine(payload.AffineFloorDiv, f, s.Index(bound))
	}
	if position > 0 {
		return s.Combine(payload.AffineMod, f, s.Index(basis[position-1]))
	}
	if all := affine.Basis(op); len(all) > len(basis) {
		s.AssumeAtMost(f, s.Index(all[0]).Minus(Const(1)))
	}
	return f
}

func (s *Solver) definedSize(v *payload.Value, dim int) (Form, bool) {
	if source := SameShapeAs(v); source != nil {
		return s.Dim(source, dim), true
	}
	op := v.Op()
	if op == nil || !v.Type().IsRanked() {
		return Form{}, false
	}
	if shapes := trait.Of[trait.ResultShapes](op); shapes != nil {
		return s.size(shapes.Size(v, dim)), true
	}
	return s.branches(v, func(branch *payload.Value) Form { return s.Dim(branch, dim) })
}

// SameShapeAs returns an earlier ranked value that always has v's shape, or nil: the init that v
// updates, the source of a cast, or the first value of what a loop carries without reshaping it.
func SameShapeAs(v *payload.Value) *payload.Value {
	if init := trait.TiedInit(v); init != nil {
		return init.Value()
	}
	if op := v.Op(); trait.Has[trait.KeepsShape](op) && op.Operand(0).Type().IsRanked() {
		return op.Operand(0)
	}
	if mask := v.DefinedBy(vector.MaskName); mask != nil {
		return SameShapeAs(mask.Body().Last().Operand(v.Index()))
	}
	loop, ok := scf.AsLoop(v.Owner())
	if !ok || loop.CarriedBy(v) < 0 {
		return nil
	}
	i := loop.CarriedBy(v)
	if !loop.IsParallel() {
		for yielded := loop.Body().Last().Operand(i); yielded != loop.IterArg(i); yielded = SameShapeAs(yielded) {
			if yielded == nil || yielded.IsArg() || !yielded.IsInside(loop.Op) {
				return nil
			}
		}
	}
	return loop.InitUse(i).Value()
}
