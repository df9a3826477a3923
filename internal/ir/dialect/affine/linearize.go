package affine

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// Basis is the bounds of an affine.linearize_index or affine.delinearize_index, as written.
func Basis(op *payload.Op) []payload.Mixed { return op.MixedList("static_basis", "dynamic_basis") }

// NumDigits is the number of indices that such an op joins or makes.
func NumDigits(op *payload.Op) int {
	if op.Is(DelinearizeName) {
		return op.NumResults()
	}
	return len(op.Group("multi_index"))
}

// InnerBasis is the bounds of all indices but the outermost.
func InnerBasis(op *payload.Op) []payload.Mixed {
	basis := Basis(op)
	return basis[min(len(basis)+1-NumDigits(op), len(basis)):]
}

var (
	dynamicBasis = payload.Slot{Name: "dynamic_basis", Type: payload.IndexOnly, Arity: payload.Variadic}
	staticBasis  = payload.AttrSlot{Name: "static_basis", Kind: payload.DenseI64s}
	unitOrBool   = payload.AttrKind{Name: "a unit attribute, true or false", Match: func(attr payload.Attr) bool {
		return payload.Unit.Allows(attr) || payload.Boolean.Allows(attr)
	}}
)

var linearizeDef = payload.OpDef{
	Name:        LinearizeName,
	Doc:         "Joins indices into one, in row-major order of a basis. With `disjoint`, each is within its bound.",
	Operands:    []payload.Slot{{Name: "multi_index", Type: payload.IndexOnly, Arity: payload.Variadic}, dynamicBasis},
	Results:     []payload.Slot{{Name: "linear_index", Type: payload.IndexOnly}},
	Attrs:       []payload.AttrSlot{staticBasis, {Name: "disjoint", Kind: &unitOrBool, Default: payload.IntAttr{Type: payload.I1}}},
	Effects:     payload.Pure,
	Impls:       []any{&linearizeSyntax},
	Verify:      verifyBasis,
	Fold:        foldLinearize,
	FoldInPlace: foldBasis,
}

var delinearizeDef = payload.OpDef{
	Name:        DelinearizeName,
	Doc:         "Splits an index into several, in row-major order of a basis.",
	Operands:    []payload.Slot{{Name: "linear_index", Type: payload.IndexOnly}, dynamicBasis},
	Results:     []payload.Slot{{Name: "multi_index", Type: payload.IndexOnly, Arity: payload.Variadic}},
	Attrs:       []payload.AttrSlot{staticBasis},
	Effects:     payload.Pure,
	Format:      delinearizeFormat,
	Verify:      verifyBasis,
	Fold:        foldDelinearize,
	FoldInPlace: foldBasis,
}

func verifyBasis(op *payload.Op) error {
	static := op.Ints("static_basis")
	digits := NumDigits(op)
	open := 0
	if digits != len(static) && digits != len(static)+1 {
		return op.Errorf("its basis has %d entries for %d indices, and needs as many or one fewer", len(static), digits)
	}
	for _, bound := range static {
		if bound == payload.Dynamic {
			open++
		} else if bound <= 0 && op.Is(DelinearizeName) {
			return op.Errorf("its basis includes %d, and must be positive", bound)
		}
	}
	if given := len(op.Group("dynamic_basis")); given != open {
		return op.Errorf("its basis has %d dynamic entries, but %d values", open, given)
	}
	return nil
}

func foldBasis(rw *payload.Rewriter, op *payload.Op) bool {
	basis := Basis(op)
	changed := false
	for i, bound := range basis {
		if n, ok := bound.Value.ConstantInt(); ok && n > 0 {
			basis[i] = payload.Static(n)
			changed = true
		}
	}
	if changed {
		static, dynamic := payload.SplitMixed(basis)
		rw.SetGroup(op, "dynamic_basis", dynamic...)
		rw.SetAttr(op, "static_basis", payload.I64s(static))
	}
	return changed
}

func foldLinearize(op *payload.Op, _ []payload.Attr) []payload.Folded {
	digits := op.Group("multi_index")
	basis := InnerBasis(op)
	total := int64(0)
	if len(digits) == 1 {
		return digits[0].Folded()
	}
	for i, digit := range digits {
		n, known := digit.ConstantInt()
		if i > 0 {
			total = total * basis[i-1].Const
			known = known && basis[i-1].Value == nil
		}
		total += n
		if !known {
			return nil
		}
	}
	return payload.FoldedTo(payload.Int(payload.Index, total))
}

func foldDelinearize(op *payload.Op, _ []payload.Attr) []payload.Folded {
	if op.NumResults() == 1 {
		return op.Operand(0).Folded()
	}
	n, known := op.Operand(0).ConstantInt()
	if !known || op.NumOperands() > 1 || op.NumResults() == 0 {
		return nil
	}
	digits := make([]payload.Folded, op.NumResults())
	for i, bound := range slices.Backward(InnerBasis(op)) {
		digit := (n%bound.Const + bound.Const) % bound.Const
		digits[i+1].Attr = payload.Int(payload.Index, digit)
		n = (n - digit) / bound.Const
	}
	digits[0].Attr = payload.Int(payload.Index, n)
	return digits
}
