package arith

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"cmp"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

var overflowSlots = []payload.AttrSlot{{
	Name:    "overflowFlags",
	Kind:    &payload.AttrKind{Name: "overflow flags", Dialect: "arith.overflow", Flags: true, Cases: []string{"none", "nsw", "nuw"}},
	Default: payload.DialectAttr{Name: "arith.overflow", Body: "none"},
}}

var exactSlots = []payload.AttrSlot{{Name: "isExact", Kind: payload.Unit}}

const overflowFormat = " (`overflow` `` $overflowFlags^)?"

type integerFlags uint8

const (
	commutes integerFlags = 1 << iota
	overflows
	mayBeExact
	trapsUnsigned // On a divisor of 0.
	trapsSigned   // On a divisor of 0, and perhaps of -1.
)

// IntegerFunc is a binary operation on integers of a width. Its result may need wrapping.
type IntegerFunc func(a, b Word, width int) (Word, bool)

var integerTable = []struct {
	name, doc string
	flags     integerFlags
	compute   IntegerFunc
	simplify  simplifier
}{
	{"arith.addi", "Adds integers.", commutes | overflows, func(a, b Word, _ int) (Word, bool) { return a + b, true }, simplifyAdd},
	{"arith.subi", "Subtracts integers.", overflows, func(a, b Word, _ int) (Word, bool) { return a - b, true }, simplifySub},
	{"arith.muli", "Multiplies integers.", commutes | overflows, func(a, b Word, _ int) (Word, bool) { return a * b, true }, simplifyMul},
	{"arith.divui", "Divides unsigned integers.", mayBeExact | trapsUnsigned,
		func(a, b Word, w int) (Word, bool) { return Word(a.Unsigned(w) / max(b.Unsigned(w), 1)), b != 0 }, simplifyDiv},
	{"arith.divsi", "Divides signed integers, rounding toward zero.", mayBeExact | trapsSigned, divideSigned, simplifyDiv},
	{"arith.ceildivui", "Divides unsigned integers, rounding up.", trapsUnsigned, func(a, b Word, w int) (Word, bool) {
		divisor := max(b.Unsigned(w), 1)
		return Word(a.Unsigned(w)/divisor + min(a.Unsigned(w)%divisor, 1)), b != 0
	}, simplifyDiv},
	{"arith.ceildivsi", "Divides signed integers, rounding up.", trapsSigned, func(a, b Word, w int) (Word, bool) {
		q, ok := divideSigned(a, b, w)
		return q - BoolWord(ok && a%b != 0 && (a < 0) == (b < 0)), ok
	}, simplifyDiv},
	{"arith.floordivsi", "Divides signed integers, rounding down.", trapsSigned, func(a, b Word, w int) (Word, bool) {
		q, ok := divideSigned(a, b, w)
		return q + BoolWord(ok && a%b != 0 && (a < 0) != (b < 0)), ok
	}, simplifyDiv},
	{"arith.remui", "Gives the remainder of an unsigned division.", trapsUnsigned,
		func(a, b Word, w int) (Word, bool) { return Word(a.Unsigned(w) % max(b.Unsigned(w), 1)), b != 0 }, simplifyRem},
	{"arith.remsi", "Gives the remainder of a signed division, with the sign of the dividend.",
		trapsUnsigned, func(a, b Word, _ int) (Word, bool) {
			if b == 0 {
				return 0, false
			}
			return a % b, true
		}, simplifyRem},
	{"arith.andi", "Takes the bitwise and.", commutes, func(a, b Word, _ int) (Word, bool) { return a & b, true }, simplifyAndOr},
	{"arith.ori", "Takes the bitwise or.", commutes, func(a, b Word, _ int) (Word, bool) { return a | b, true }, simplifyAndOr},
	{"arith.xori", "Takes the bitwise exclusive or.", commutes, func(a, b Word, _ int) (Word, bool) { return a ^ b, true }, simplifyXor},
	{"arith.shli", "Shifts left.", overflows,
		func(a, b Word, w int) (Word, bool) { return a << b.Unsigned(w), b.Unsigned(w) < uint64(w) }, simplifyShift},
	{"arith.shrui", "Shifts right, bringing in zeros.", mayBeExact,
		func(a, b Word, w int) (Word, bool) {
			return Word(a.Unsigned(w) >> b.Unsigned(w)), b.Unsigned(w) < uint64(w)
		}, simplifyShift},
	{"arith.shrsi", "Shifts right, bringing in the sign.", mayBeExact,
		func(a, b Word, w int) (Word, bool) { return a >> b.Unsigned(w), b.Unsigned(w) < uint64(w) }, simplifyShift},
	{
		"arith.maxsi", "Gives the larger signed integer.", commutes,
		func(a, b Word, _ int) (Word, bool) { return max(a, b), true }, simplifyExtreme,
	},
	{
		"arith.minsi", "Gives the smaller signed integer.", commutes,
		func(a, b Word, _ int) (Word, bool) { return min(a, b), true }, simplifyExtreme,
	},
	{"arith.maxui", "Gives the larger unsigned integer.", commutes,
		func(a, b Word, _ int) (Word, bool) { return Word(max(uint64(a), uint64(b))), true }, simplifyExtreme},
	{"arith.minui", "Gives the smaller unsigned integer.", commutes,
		func(a, b Word, _ int) (Word, bool) { return Word(min(uint64(a), uint64(b))), true }, simplifyExtreme},
}

// IntegerFuncOf returns what one of the binary integer ops computes, or nil.
func IntegerFuncOf(name string) IntegerFunc {
	for i := range integerTable {
		if integerTable[i].name == name {
			return integerTable[i].compute
		}
	}
	return nil
}

// Lanewise makes f the meaning of an op.
func (f IntegerFunc) Lanewise() *Lanewise {
	return &Lanewise{Kernel: func(op *payload.Op, result int) Kernel { return f.on(op.Result(result).Type().Elem()) }}
}

func (f IntegerFunc) on(t *payload.Type) Kernel {
	width := t.Width()
	return func(a, b, _ Word) (Word, bool) {
		w, ok := f(a, b, width)
		return w.Wrap(width), ok
	}
}

func divideSigned(a, b Word, width int) (Word, bool) {
	if b == 0 || b == -1 && a == -1<<(width-1) {
		return 0, false
	}
	return a / b, true
}

// ArithmeticOf returns the trait of the named binary integer op, or nil if the analyses of indices cannot follow it.
func ArithmeticOf(name string) *trait.Arithmetic {
	names := [...]string{
		trait.Add: "arith.addi", trait.Sub: "arith.subi", trait.Mul: "arith.muli", trait.FloorDiv: "arith.floordivsi",
		trait.CeilDiv: "arith.ceildivsi", trait.Min: "arith.minsi", trait.Max: "arith.maxsi",
	}
	operator := slices.Index(names[:], name)
	if operator < 0 {
		return nil
	}
	return &trait.Arithmetic{Operator: trait.Operator(operator)}
}

func integerOps() []*payload.OpDef {
	defs := make([]*payload.OpDef, len(integerTable))
	for i, row := range integerTable {
		clause := ""
		attrs := []payload.AttrSlot(nil)
		if row.flags&overflows != 0 {
			clause = overflowFormat
			attrs = overflowSlots
		} else if row.flags&mayBeExact != 0 {
			clause = " (`exact` $isExact^)?"
			attrs = exactSlots
		}
		def := Uniform(row.name, row.doc, IntLike, clause, "lhs", "rhs")
		def.Attrs = attrs
		def.Fold = simplifyThenFold(row.simplify)
		def.Impls = []any{row.compute.Lanewise()}
		declareReduction(def)
		if arithmetic := ArithmeticOf(row.name); arithmetic != nil {
			def.Impls = append(def.Impls, arithmetic)
		}
		if row.flags&commutes != 0 {
			def.Traits = def.Traits | payload.Commutative
			def.FoldInPlace = moveConstantRight
		}
		if row.flags&(trapsSigned|trapsUnsigned) != 0 {
			def.Impls = append(def.Impls, &trait.Divides{})
			signed := row.flags&trapsSigned != 0
			def.Speculatable = func(op *payload.Op) bool {
				divisor, ok := SplatWord(op.Operand(1).Constant())
				return ok && divisor != 0 && (!signed || divisor != -1)
			}
		}
		if row.name == "arith.muli" {
			def.Impls = append(def.Impls, &grammar.Syntax{ResultName: scaledName})
		}
		defs[i] = def
	}
	return defs
}

// scaledName names a constant multiple of vscale, as in %c4_vscale.
func scaledName(result *payload.Value) string {
	op := result.Op()
	for i := range min(op.NumOperands(), 2) {
		if n, ok := op.Operand(i).ConstantInt(); ok && op.Operand(op.NumOperands()-1-i).DefinedBy("vector.vscale") != nil {
			return "c" + strconv.FormatInt(n, 10) + "_vscale"
		}
	}
	return ""
}

// extendedOps have a second result, for what does not fit in the first.
func extendedOps() []*payload.OpDef {
	define := func(name, doc, format string, results []payload.Slot, first, second IntegerFunc) *payload.OpDef {
		return &payload.OpDef{
			Name: name, Doc: doc, Format: "$lhs `,` $rhs attr-dict `:` " + format, Results: results,
			Operands: []payload.Slot{
				{Name: "lhs", Type: IntLike, SameAs: results[0].Name}, {Name: "rhs", Type: IntLike, SameAs: results[0].Name},
			},
			Traits: payload.Elementwise | payload.Commutative, Effects: payload.Pure,
			Fold: simplifyThenFold(simplifyExtended), FoldInPlace: moveConstantRight,
			Impls: []any{&Lanewise{Kernel: func(op *payload.Op, result int) Kernel {
				return [...]IntegerFunc{first, second}[result].Lanewise().Kernel(op, 0)
			}}},
		}
	}
	halves := []payload.Slot{{Name: "low", Type: IntLike, Hint: "low"}, {Name: "high", Type: IntLike, SameAs: "low", Hint: "high"}}
	upperHalf := func(high, low uint64, width int) (Word, bool) { return Word(high<<(64-width) | low>>width), true }
	return []*payload.OpDef{
		define("arith.addui_extended", "Adds unsigned integers, and gives the carry too.", "type($sum) `,` type($overflow)",
			[]payload.Slot{
				{Name: "sum", Type: IntLike, Hint: "sum"}, {Name: "overflow", Type: BoolLike, Hint: "overflow"},
			}, IntegerFuncOf("arith.addi"),
			func(a, b Word, w int) (Word, bool) { return BoolWord((a + b).Unsigned(w) < a.Unsigned(w)), true }),
		define("arith.mulsi_extended", "Multiplies signed integers, giving both halves of the product.",
			"type($low)", halves, IntegerFuncOf("arith.muli"),
			func(a, b Word, w int) (Word, bool) {
				high, low := bits.Mul64(uint64(a), uint64(b))
				return upperHalf(high-uint64(a>>63&b)-uint64(b>>63&a), low, w)
			}),
		define("arith.mului_extended", "Multiplies unsigned integers, giving both halves of the product.",
			"type($low)", halves, IntegerFuncOf("arith.muli"),
			func(a, b Word, w int) (Word, bool) {
				high, low := bits.Mul64(a.Unsigned(w), b.Unsigned(w))
				return upperHalf(high, low, w)
			}),
	}
}

// HasFlag reports whether an op's fast-math or overflow flags include one.
func HasFlag(op *payload.Op, attr, flag string) bool {
	return op.Text(attr) == "fast" || strings.Contains(op.Text(attr), flag)
}

const overflowAttr = "overflowFlags"

// PromisesNoWrap reports whether an op has the flag nsw or nuw.
func PromisesNoWrap(op *payload.Op) bool {
	return op.HasAttr(overflowAttr) && (HasFlag(op, overflowAttr, "nsw") || HasFlag(op, overflowAttr, "nuw"))
}

// AllowWrap takes nsw and nuw off an op whose operands will be other numbers than those that the promise was about.
func AllowWrap(rw *payload.Rewriter, op *payload.Op) {
	if PromisesNoWrap(op) {
		rw.SetAttr(op, overflowAttr, overflowSlots[0].Default)
	}
}

// OverflowFlags is the attribute with those of nsw and nuw that hold.
func OverflowFlags(holds func(flag string) bool) payload.NamedAttr {
	flags := slices.DeleteFunc([]string{"nsw", "nuw"}, func(flag string) bool { return !holds(flag) })
	body := cmp.Or(strings.Join(flags, ", "), "none")
	return payload.NamedAttr{Name: overflowAttr, Value: payload.DialectAttr{Name: "arith.overflow", Body: body}}
}
