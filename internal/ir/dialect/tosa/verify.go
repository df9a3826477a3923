package tosa

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

func isTensor(t *payload.Type) bool {
	return t.IsTensor() && !slices.Contains(t.Shape(), 0) && !t.Elem().IsIndex() && !t.Elem().IsShaped() && !t.Elem().IsComplex()
}

var (
	scalarOnly = payload.Constraint{Name: "a tensor of one number", Match: func(t *payload.Type) bool {
		return isTensor(t) && (!t.IsRanked() || t.Rank() == 1 && t.Dim(0) == 1)
	}}
	shapeOnly = payload.Constraint{Name: "a !tosa.shape", Match: func(t *payload.Type) bool {
		name, _ := t.Dialect()
		return name == "tosa.shape"
	}}
)

func operandKinds() map[string]*payload.Constraint {
	tensor := &payload.Constraint{Name: "a tensor of numbers that is not empty", Match: isTensor}
	kinds := map[string]*payload.Constraint{
		"": tensor, "list": tensor, "scalar": &scalarOnly, "shape": &shapeOnly,
		"bool": {Name: "a tensor of i1", Match: func(t *payload.Type) bool { return isTensor(t) && t.Elem() == payload.I1 }},
	}
	for rank := 1; rank <= 5; rank++ {
		kinds[strconv.Itoa(rank)] = &payload.Constraint{Name: "a tensor of rank " + strconv.Itoa(rank), Match: func(t *payload.Type) bool {
			return isTensor(t) && (!t.IsRanked() || t.Rank() == rank)
		}}
	}
	return kinds
}

// verifyConst lets integers stand for the elements of a quantized type.
func verifyConst(op *payload.Op) error {
	given := payload.TypeOfAttr(op.Attr("values"))
	t := op.Result(0).Type()
	if given != t && (!hasOpaqueElems(op) || given.WithElem(t.Elem()) != t) {
		return op.Errorf("its values are of %v, not %v", given, t)
	}
	return nil
}

func verifyConstShape(op *payload.Op) error {
	t := payload.TypeOfAttr(op.Attr("values"))
	if !t.Elem().IsIndex() || t.Rank() != 1 || op.Result(0).Type() != shapeType(int(t.Dim(0))) {
		return op.Errorf("%v takes a list of as many indices, not %v", op.Result(0).Type(), t)
	}
	return nil
}

func (o *operator) verify(op *payload.Op) error {
	if op.NumOperands() == 0 {
		return op.Errorf("it needs at least one operand")
	}
	if o.elems != nil && !hasOpaqueElems(op) {
		if err := o.elems(op); err != nil {
			return op.Errorf("%v", err)
		}
	}
	if !HasRankedOperands(op) {
		return nil
	}
	shape, err := o.shape(op)
	if err != nil {
		return op.Errorf("%v", err)
	}
	t := op.Result(0).Type()
	if implied := payload.TensorOf(shape, t.Elem()); !payload.CompatibleShapes(implied, t) {
		return op.Errorf("its operands give %v, not %v", implied, t)
	}
	return nil
}

// hasOpaqueElems reports whether some elements are of another dialect's type, such as !quant.uniform.
func hasOpaqueElems(op *payload.Op) bool {
	return slices.ContainsFunc(append(op.Operands(), op.Result(0)), func(v *payload.Value) bool {
		return v.Type().IsTensor() && !elem(v).IsInt() && !elem(v).IsFloat()
	})
}

// HasRankedOperands reports whether the rank of every tensor operand is known.
func HasRankedOperands(op *payload.Op) bool {
	return !slices.ContainsFunc(op.Operands(), func(v *payload.Value) bool { return v.Type().IsTensor() && !v.Type().IsRanked() })
}

// elemRule checks the element types of an op.
type elemRule func(op *payload.Op) error

func elem(v *payload.Value) *payload.Type { return v.Type().Elem() }

// alike checks that the tensors among some values have one element type.
func alike(values ...*payload.Value) error {
	for _, v := range values {
		if v.Type().IsTensor() && elem(v) != elem(values[0]) {
			return fmt.Errorf("%v and %v must have the same element type", values[0].Type(), v.Type())
		}
	}
	return nil
}

func firstError(errs ...error) error {
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return errs[i]
	}
	return nil
}

func require(holds bool, format string, args ...any) error {
	if holds {
		return nil
	}
	return fmt.Errorf(format, args...)
}

func sameElems(op *payload.Op) error { return alike(append(op.Operands(), op.Result(0))...) }

func selectedElems(op *payload.Op) error { return alike(op.Operand(1), op.Operand(2), op.Result(0)) }

func comparedElems(op *payload.Op) error {
	return firstError(alike(op.Operands()...), require(elem(op.Result(0)) == payload.I1, "it gives i1, not %v", elem(op.Result(0))))
}

func integerResult(op *payload.Op) error {
	return require(elem(op.Result(0)).IsInt(), "it gives integers, not %v", elem(op.Result(0)))
}

func gatheredElems(op *payload.Op) error {
	return firstError(alike(op.Operand(0), op.Result(0)),
		require(elem(op.Operand(1)).IsInt(), "the indices must be integers, not %v", elem(op.Operand(1))))
}

// zeroPoint checks the zero point of some data.
func zeroPoint(data, point *payload.Value) error {
	return firstError(alike(data, point),
		require(elem(data).IsInt() || Splat(point) == nil || IsZero(point), "the zero point of floats must be 0, not %v", Splat(point)))
}

func negatedElems(op *payload.Op) error {
	return firstError(sameElems(op), zeroPoint(op.Operand(0), op.Operand(1)), zeroPoint(op.Result(0), op.Operand(2)))
}

func averagedElems(op *payload.Op) error {
	return firstError(negatedElems(op), widens(elem(op.Operand(0)), op.Attr("acc_type").(*payload.Type)))
}

func widens(from, to *payload.Type) error {
	return require(from.IsFloat() && to.IsFloat() || from.IsInt() && to.IsInt() && from.Width() <= to.Width(),
		"%v cannot be accumulated in %v", from, to)
}

func multipliedElems(op *payload.Op) error {
	from := elem(op.Operand(0))
	shift := op.Operand(2)
	if from.IsFloat() {
		return firstError(alike(op.Operand(0), op.Operand(1), op.Result(0)),
			require(Splat(shift) == nil || IsZero(shift), "a product of floats cannot be shifted"))
	}
	return firstError(alike(op.Operand(0), op.Operand(1)), widens(from, elem(op.Result(0))),
		require(elem(shift) == payload.I8, "the shift must be an i8"))
}

func productElems(op *payload.Op) error {
	x := op.Operand(0)
	y := op.Operand(1)
	last := op.NumOperands() - 1
	sum := elem(op.Result(0))
	if t, ok := op.Attr("acc_type").(*payload.Type); ok && op.Named("bias") != nil {
		if err := firstError(alike(op.Named("bias"), op.Result(0)), widens(elem(x), sum)); err != nil {
			return err
		}
		sum = t
	}
	return firstError(widens(elem(x), sum), widens(elem(y), sum), zeroPoint(x, op.Operand(last-1)), zeroPoint(y, op.Operand(last)))
}

func rescaledElems(op *payload.Op) error {
	for _, v := range append(op.Operands(), op.Result(0)) {
		if !elem(v).IsInt() {
			return fmt.Errorf("it works on integers, not on %v", v.Type())
		}
	}
	multiplier := payload.I16
	if op.Flag("scale32") {
		multiplier = payload.I32
	}
	return require(elem(op.Operand(1)) == multiplier, "with scale32 = %v the multiplier is an %v, not %v",
		op.Flag("scale32"), multiplier, elem(op.Operand(1)))
}

func clampedElems(op *payload.Op) error {
	t := elem(op.Operand(0))
	least := op.Attr("min_val")
	greatest := op.Attr("max_val")
	if payload.TypeOfAttr(least) != t || payload.TypeOfAttr(greatest) != t {
		return fmt.Errorf("min_val and max_val must be of the element type, %v", t)
	}
	return firstError(sameElems(op), require(AtMost(least, greatest), "the range from %v to %v is empty", least, greatest))
}

// AtMost compares two numbers of one type.
func AtMost(x, y payload.Attr) bool {
	a := arith.WordOf(x)
	b := arith.WordOf(y)
	switch t := payload.TypeOfAttr(x); {
	case t.IsFloat():
		return a.Float() <= b.Float()
	case t.Signedness() == payload.Unsigned:
		return a.Unsigned(t.Width()) <= b.Unsigned(t.Width())
	}
	return a <= b
}
