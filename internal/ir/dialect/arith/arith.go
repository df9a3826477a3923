// Package arith is the dialect of integer and floating-point arithmetic.
package arith

import (
	"slices"
	"strconv"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// Ops lists the dialect's ops.
func Ops() []*payload.OpDef {
	return slices.Concat([]*payload.OpDef{&constantDef}, integerOps(), extendedOps(), floatOps(), castOps(), compareOps())
}

func isSignless(t *payload.Type) bool { return t.IsInt() && t.Signedness() == payload.Signless }

// lane is the element type of a vector or tensor, and any other type itself.
func lane(t *payload.Type) *payload.Type {
	if t.IsMemRef() {
		return t
	}
	return t.Elem()
}

// Constraints on scalars, and on vectors and tensors of them.
var (
	IntLike = &payload.Constraint{Name: "a signless integer or index, or a vector or tensor of them",
		Match: func(t *payload.Type) bool { return isSignless(lane(t)) || lane(t).IsIndex() }}
	FloatLike = &payload.Constraint{Name: "a float, or a vector or tensor of floats",
		Match: func(t *payload.Type) bool { return lane(t).IsFloat() }}
	BoolLike = &payload.Constraint{Name: "i1, or a vector or tensor of i1",
		Match: func(t *payload.Type) bool { return lane(t) == payload.I1 }}
)

// FastMathKind is #arith.fastmath<...>.
var FastMathKind = &payload.AttrKind{Name: "fast-math flags", Dialect: "arith.fastmath", Flags: true,
	Cases: []string{"none", "reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "fast"}}

// FastMathFormat is the clause that spells an attribute named fastmath.
const FastMathFormat = " (`fastmath` `` $fastmath^)? "

// FastMathSlots declares that attribute.
var FastMathSlots = []payload.AttrSlot{
	{Name: "fastmath", Kind: FastMathKind, Default: payload.DialectAttr{Name: "arith.fastmath", Body: "none"}},
}

// BoolsLike is i1 in the shape of t.
func BoolsLike(t *payload.Type) *payload.Type { return t.WithElem(payload.I1) }

// Uniform defines an elementwise op whose operands and result all have one type.
// clause is any part of the format that follows the operands.
func Uniform(name, doc string, constraint *payload.Constraint, clause string, operands ...string) *payload.OpDef {
	def := &payload.OpDef{Name: name, Doc: doc, Traits: payload.Elementwise, Effects: payload.Pure,
		Operands: make([]payload.Slot, len(operands)), Results: []payload.Slot{{Name: "result", Type: constraint}}}
	separator := "$"
	for i, operand := range operands {
		def.Operands[i] = payload.Slot{Name: operand, Type: constraint, SameAs: "result"}
		def.Format += separator + operand
		separator = " `,` $"
	}
	def.Format += clause + " attr-dict `:` type($result)"
	return def
}

// moveConstantRight is the FoldInPlace hook of a commutative op.
func moveConstantRight(rw *payload.Rewriter, op *payload.Op) bool {
	lhs := op.Operand(0)
	rhs := op.Operand(1)
	if lhs.Constant() == nil || rhs.Constant() != nil {
		return false
	}
	rw.SetOperand(op, 0, rhs)
	rw.SetOperand(op, 1, lhs)
	return true
}

// simplifier returns what an op equals whatever its unknown operands are, or nil.
type simplifier = func(op *payload.Op, consts []payload.Attr) []payload.Folded

func simplifyThenFold(simplify simplifier) simplifier {
	if simplify == nil {
		return FoldLanes
	}
	return func(op *payload.Op, consts []payload.Attr) []payload.Folded {
		if folded := simplify(op, consts); folded != nil {
			return folded
		}
		return FoldLanes(op, consts)
	}
}

var constantDef = payload.OpDef{
	Name:    "arith.constant",
	Doc:     "Gives a constant number, vector or tensor.",
	Attrs:   []payload.AttrSlot{{Name: "value"}},
	Results: []payload.Slot{{Name: "result", SameAs: "value"}},
	Format:  "attr-dict $value",
	Traits:  payload.ConstantLike,
	Effects: payload.Pure,
	Impls:   []any{&grammar.Syntax{ResultName: constantName}},
	Verify:  verifyConstant,
}

func constantName(result *payload.Value) string {
	n, ok := result.Op().Attr("value").(payload.IntAttr)
	switch {
	case !ok:
		return "cst"
	case n.Type == payload.I1:
		return n.String()
	}
	digits := n.Wide
	if digits == "" {
		digits = strconv.FormatInt(n.Value, 10)
	}
	if n.Type.IsIndex() {
		return "c" + digits
	}
	return "c" + digits + "_" + n.Type.String()
}

func verifyConstant(op *payload.Op) error {
	value := op.Attr("value")
	t := op.Result(0).Type()
	switch value := value.(type) {
	case payload.IntAttr:
		if value.Type.Signedness() != payload.Signless {
			return op.Errorf("an integer constant must be signless, and %v is not", t)
		}
		return nil
	case payload.FloatAttr:
		return nil
	case payload.DenseAttr:
		if t.IsScalable() && !value.IsSplat() {
			return op.Errorf("the length of %v is not known, so all its elements must be equal", t)
		}
	}
	if !payload.TypeOfAttr(value).IsShaped() {
		return op.Errorf("its value must be a number or the elements of a vector or tensor, but is %v", value)
	}
	return nil
}
