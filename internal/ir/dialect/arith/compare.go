package arith

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// The predicates of arith.cmpi and arith.cmpf.
var (
	IntPredicate = &payload.AttrKind{Name: "an integer predicate", Type: payload.I64,
		Cases: []string{"eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"}}
	FloatPredicate = &payload.AttrKind{Name: "a float predicate", Type: payload.I64,
		Cases: []string{"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"}}
)

// relation tells, for less, equal and greater, whether a predicate holds.
func relation(predicate string) [3]bool {
	if predicate == "ord" || predicate == "true" {
		return [3]bool{true, true, true}
	}
	ends := func(endings ...string) bool { return slices.Contains(endings, predicate[len(predicate)-2:]) }
	return [3]bool{ends("lt", "le", "ne"), ends("eq", "le", "ge"), ends("gt", "ge", "ne")}
}

// CompareInts is the kernel of an integer predicate.
func CompareInts(predicate string) Kernel {
	holds := relation(predicate)
	if predicate[0] == 'u' { // Sign extension keeps the unsigned order.
		return func(a, b, _ Word) (Word, bool) { return BoolWord(holds[cmp.Compare(uint64(a), uint64(b))+1]), true }
	}
	return func(a, b, _ Word) (Word, bool) { return BoolWord(holds[cmp.Compare(a, b)+1]), true }
}

func holdsForNaN(predicate string) bool { return predicate[0] == 'u' || predicate == "true" }

func compareFloats(predicate string) Kernel {
	holds := relation(predicate)
	unordered := holdsForNaN(predicate)
	return func(a, b, _ Word) (Word, bool) {
		if math.IsNaN(a.Float()) || math.IsNaN(b.Float()) {
			return BoolWord(unordered), true
		}
		return BoolWord(holds[cmp.Compare(a.Float(), b.Float())+1]), true
	}
}

// swappedPredicate is the integer predicate that gives the same answer for swapped operands.
func swappedPredicate(predicate string) string {
	if strings.Contains(predicate, "l") {
		return strings.Replace(predicate, "l", "g", 1)
	}
	return strings.Replace(predicate, "g", "l", 1)
}

// InvertedPredicate is the integer predicate that gives the opposite answer.
func InvertedPredicate(predicate string) string {
	opposites := [...]string{"ne", "eq", "sge", "sgt", "sle", "slt", "uge", "ugt", "ule", "ult"}
	return opposites[slices.Index(IntPredicate.Cases, predicate)]
}

func compareOps() []*payload.OpDef {
	define := func(
		name, doc, clause string, constraint *payload.Constraint, kernel func(string) Kernel, attrs ...payload.AttrSlot,
	) *payload.OpDef {
		return &payload.OpDef{
			Name: name, Doc: doc, Attrs: attrs,
			Operands: []payload.Slot{{Name: "lhs", Type: constraint}, {Name: "rhs", Type: constraint, SameAs: "lhs"}},
			Results:  []payload.Slot{{Name: "result", Type: BoolLike, SameAs: "lhs", Derive: BoolsLike}},
			Format:   "$predicate `,` $lhs `,` $rhs" + clause + " attr-dict `:` type($lhs)",
			Traits:   payload.Elementwise, Effects: payload.Pure,
			Impls: []any{&Lanewise{Kernel: func(op *payload.Op, _ int) Kernel { return kernel(op.Text("predicate")) }}},
		}
	}
	ints := define("arith.cmpi", "Compares integers.", "", IntLike, CompareInts, payload.AttrSlot{Name: "predicate", Kind: IntPredicate})
	ints.Fold = simplifyThenFold(simplifyCompareInts)
	ints.FoldInPlace = func(rw *payload.Rewriter, op *payload.Op) bool {
		if !moveConstantRight(rw, op) {
			return false
		}
		rw.SetAttr(op, "predicate", IntPredicate.Case(swappedPredicate(op.Text("predicate"))))
		return true
	}
	floats := define("arith.cmpf", "Compares floats.", FastMathFormat, FloatLike, compareFloats,
		payload.AttrSlot{Name: "predicate", Kind: FloatPredicate}, FastMathSlots[0])
	floats.Fold = foldCompareFloats
	return []*payload.OpDef{ints, floats, &selectDef}
}

func simplifyCompareInts(op *payload.Op, consts []payload.Attr) []payload.Folded {
	lhs := op.Operand(0)
	predicate := op.Text("predicate")
	if lhs == op.Operand(1) {
		return payload.FoldedTo(Splat(op.Result(0).Type(), payload.Bool(relation(predicate)[1])))
	}
	isTrue := predicate == "ne" && payload.IsSplat(consts[1], 0)
	if widened := lhs.DefinedBy("arith.extsi", "arith.extui"); widened != nil && isTrue {
		lhs = widened.Operand(0)
	}
	if lhs.Type().Elem() == payload.I1 && (isTrue || predicate == "eq" && payload.IsSplat(consts[1], 1)) {
		return lhs.Folded()
	}
	return nil
}

func foldCompareFloats(op *payload.Op, consts []payload.Attr) []payload.Folded {
	if op.Result(0).Type().IsShaped() {
		return nil
	}
	for _, attr := range consts {
		if f, ok := attr.(payload.FloatAttr); ok && math.IsNaN(f.Value()) {
			return payload.FoldedTo(payload.Bool(holdsForNaN(op.Text("predicate"))))
		}
	}
	return FoldLanes(op, consts)
}

var selectDef = payload.OpDef{
	Name: "arith.select",
	Doc:  "Chooses one of two values by a condition, as a whole or lane by lane.",
	Operands: []payload.Slot{
		{
			Name: "condition", Type: &payload.Constraint{
				Name: "i1, or a vector or tensor of i1", Match: func(t *payload.Type) bool { return lane(t) == payload.I1 },
			},
		},
		{Name: "true_value", SameAs: "result"}, {Name: "false_value", SameAs: "result"},
	},
	Results: []payload.Slot{{Name: "result"}},
	Traits:  payload.Elementwise,
	Effects: payload.Pure,
	Impls: []any{&trait.Select{First: 1}, &grammar.Syntax{Parse: parseSelect, Print: printSelect},
		&Lanewise{Kernel: func(*payload.Op, int) Kernel {
			return func(condition, a, b Word) (Word, bool) { return condition&a | ^condition&b, true }
		}}},
	Verify: func(op *payload.Op) error {
		condition := op.Operand(0).Type()
		t := op.Result(0).Type()
		if condition != payload.I1 && condition != BoolsLike(t) {
			return op.Errorf("a condition for %v must be i1 or %v, but is %v", t, BoolsLike(t), condition)
		}
		return nil
	},
	Fold: foldSelect,
}

func parseSelect(p *grammar.Parser, d *grammar.Draft) {
	for i, slot := range d.Def().Operands {
		if i > 0 {
			p.Expect(",")
		}
		d.AddOperands(slot.Name, p.Ref())
	}
	p.AttrDict(d)
	p.Expect(":")
	condition := payload.I1
	result := p.Type()
	if p.Accept(",") {
		condition = result
		result = p.Type()
	}
	d.SetTypes("condition", condition)
	d.SetResults(result)
}

func printSelect(p *grammar.Printer, op *payload.Op) {
	p.Print(" ", op.Operands())
	p.AttrDict(op)
	p.Print(" : ")
	if condition := op.Operand(0).Type(); condition.IsShaped() {
		p.Print(condition, ", ")
	}
	p.Print(op.Result(0).Type())
}

func foldSelect(op *payload.Op, consts []payload.Attr) []payload.Folded {
	condition := op.Operand(0)
	a := op.Operand(1)
	b := op.Operand(2)
	switch {
	case a == b, payload.IsSplat(consts[0], 1):
		return a.Folded()
	case payload.IsSplat(consts[0], 0), IsPoison(consts[1]):
		return b.Folded()
	case IsPoison(consts[2]):
		return a.Folded()
	case a.Type() == payload.I1 && payload.IsSplat(consts[1], 1) && payload.IsSplat(consts[2], 0):
		return condition.Folded()
	case IsPoison(consts[0]):
		return nil
	case otherOperand(condition, "arith.cmpi", a) == b && condition.Op().Text("predicate") == "eq":
		return b.Folded()
	case otherOperand(condition, "arith.cmpi", a) == b && condition.Op().Text("predicate") == "ne":
		return a.Folded()
	}
	return FoldLanes(op, consts)
}
