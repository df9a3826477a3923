package llvm

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/types/llvmtype"
	"github.com/tinytile/tinytile/payload"
)

// flags is what may qualify an instruction: its attributes, and their syntax before and after the operands.
type flags struct {
	attrs         []payload.AttrSlot
	before, after string
	impls         []any
}

func keywordFlag(keyword, attr string) flags {
	return flags{attrs: []payload.AttrSlot{unitSlot(attr)}, before: "(`" + keyword + "` $" + attr + "^)? "}
}

// overflowBits names the bits of overflowFlags, lowest first.
var overflowBits = []string{"nsw", "nuw"}

var (
	fastMath = flags{attrs: fastMathSlots}
	overflow = flags{
		attrs: []payload.AttrSlot{{Name: "overflowFlags", Kind: payload.Int32, Default: zero32}},
		after: " (custom<Overflow>($overflowFlags)^)?",
		impls: directives(grammar.Directive{Name: "Overflow", Parse: parseOverflow, Print: printOverflow}),
	}
)

// Overflow is the attribute for a list of flags, such as "nsw, nuw".
func Overflow(list string) payload.NamedAttr {
	mask := int64(0)
	for bit, name := range overflowBits {
		if strings.Contains(list, name) {
			mask |= 1 << bit
		}
	}
	return payload.NamedAttr{Name: "overflowFlags", Value: payload.Int(payload.I32, mask)}
}

func parseOverflow(p *grammar.Parser, d *grammar.Draft, args []string) {
	if !p.Accept("overflow") {
		return
	}
	list := ""
	p.List("<", func() {
		loc := p.Loc()
		flag := p.Keyword()
		if flag != "none" && !slices.Contains(overflowBits, flag) {
			p.Failf(loc, "'%s' is not one of none, nsw, nuw", flag)
		}
		list += flag + ","
	})
	d.SetAttr(args[0], Overflow(list).Value)
}

func printOverflow(p *grammar.Printer, op *payload.Op, args []string) {
	var set []string
	for bit, name := range overflowBits {
		if op.Int(args[0])>>bit&1 != 0 {
			set = append(set, name)
		}
	}
	p.Print("overflow<", strings.Join(set, ", "), ">")
}

func binary(name, doc string, constraint *payload.Constraint, f flags) *payload.OpDef {
	return &payload.OpDef{
		Name: "llvm." + name, Doc: doc, Attrs: f.attrs, Impls: f.impls, Effects: payload.Pure,
		Operands: []payload.Slot{{Name: "lhs", SameAs: "res"}, {Name: "rhs", SameAs: "res"}}, Results: result(constraint),
		Format: f.before + "$lhs `,` $rhs" + f.after + " attr-dict `:` type($res)",
	}
}

// division may trap, so it must not run where it would not have run.
func division(name, doc string, f flags) *payload.OpDef {
	def := binary(name, doc, integers, f)
	def.Speculatable = func(op *payload.Op) bool {
		divisor, known := op.Operand(1).ConstantInt()
		return known && divisor > 0
	}
	return def
}

var (
	integerPredicate = &payload.AttrKind{Name: "a predicate", Type: payload.I64, Cases: []string{
		"eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge",
	}}
	floatPredicate = &payload.AttrKind{Name: "a predicate", Type: payload.I64, Cases: []string{
		"_false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "_true",
	}}
)

func comparison(name, doc string, constraint *payload.Constraint, attrs ...payload.AttrSlot) *payload.OpDef {
	return &payload.OpDef{
		Name: name, Doc: doc, Attrs: attrs, Effects: payload.Pure,
		Operands: []payload.Slot{{Name: "lhs", Type: constraint}, {Name: "rhs", SameAs: "lhs"}},
		Results:  []payload.Slot{{Name: "res", SameAs: "lhs", Derive: bitsLike}},
		Format:   "custom<Predicate>($predicate) $lhs `,` $rhs attr-dict `:` type($lhs)",
		Impls: directives(grammar.Directive{
			Name:  "Predicate",
			Parse: func(p *grammar.Parser, d *grammar.Draft, args []string) { d.SetAttr(args[0], p.AttrOf(attrs[0].Kind)) },
			Print: func(p *grammar.Printer, op *payload.Op, args []string) { p.Print(payload.StringAttr(op.Text(args[0]))) },
		}),
	}
}

func arithmeticOps() []*payload.OpDef {
	exact := keywordFlag("exact", "isExact")
	comparable := lanesOf("an integer or a pointer", func(t *payload.Type) bool { return llvmtype.IsInteger(t) || llvmtype.IsPointer(t) })
	return []*payload.OpDef{
		binary("add", "Adds integers.", integers, overflow),
		binary("sub", "Subtracts integers.", integers, overflow),
		binary("mul", "Multiplies integers.", integers, overflow),
		division("sdiv", "Divides signed integers, rounding toward zero.", exact),
		division("udiv", "Divides unsigned integers.", exact),
		division("srem", "The remainder of llvm.sdiv.", flags{}),
		division("urem", "The remainder of llvm.udiv.", flags{}),
		binary("and", "Bitwise and.", integers, flags{}),
		binary("or", "Bitwise or.", integers, keywordFlag("disjoint", "isDisjoint")),
		binary("xor", "Bitwise exclusive or.", integers, flags{}),
		binary("shl", "Shifts left.", integers, overflow),
		binary("lshr", "Shifts right, filling with zeros.", integers, exact),
		binary("ashr", "Shifts right, keeping the sign.", integers, exact),
		binary("fadd", "Adds floats.", floats, fastMath),
		binary("fsub", "Subtracts floats.", floats, fastMath),
		binary("fmul", "Multiplies floats.", floats, fastMath),
		binary("fdiv", "Divides floats.", floats, fastMath),
		binary("frem", "The remainder of a division of floats, with the sign of the dividend.", floats, fastMath),
		comparison("llvm.icmp", "Compares integers or pointers.", comparable, payload.AttrSlot{Name: "predicate", Kind: integerPredicate}),
		comparison("llvm.fcmp", "Compares floats.", floats, payload.AttrSlot{Name: "predicate", Kind: floatPredicate}, fastMathSlot),
		{
			Name: "llvm.fneg", Doc: "Negates a float.", Attrs: fastMathSlots, Effects: payload.Pure,
			Operands: []payload.Slot{{Name: "operand", SameAs: "res"}}, Results: result(floats),
			Format: "$operand attr-dict `:` type($res)",
		},
		{
			Name: "llvm.freeze", Doc: "Turns poison into some fixed value.", Effects: payload.Pure,
			Operands: []payload.Slot{{Name: "val", SameAs: "res"}}, Results: result(anyType),
			Format: "$val attr-dict `:` type($val)",
		},
		{
			Name: "llvm.select", Doc: "Chooses one of two values, whole or lane by lane.", Attrs: fastMathSlots, Effects: payload.Pure,
			Operands: []payload.Slot{{Name: "condition", Type: bits}, {Name: "trueValue", SameAs: "res"},
				{Name: "falseValue", SameAs: "res"}},
			Results: result(anyType),
			Format:  "$condition `,` $trueValue `,` $falseValue attr-dict `:` type($condition) `,` type($res)",
			Verify: func(op *payload.Op) error {
				if op.Operand(0).Type().IsVector() {
					return verifyLanes(op)
				}
				return nil
			},
		},
	}
}

// verifyLanes checks that the first operand and the result have the same number of lanes.
func verifyLanes(op *payload.Op) error {
	if !sameLanes(op.Operand(0).Type(), op.Result(0).Type()) {
		return op.Errorf("%v and %v must have the same number of lanes", op.Operand(0).Type(), op.Result(0).Type())
	}
	return nil
}

// widthChange is the verifier of a cast whose result is wider, for a sign of 1, or narrower, for -1.
func widthChange(sign int, word string) func(*payload.Op) error {
	return func(op *payload.Op) error {
		from := op.Operand(0).Type()
		to := op.Result(0).Type()
		if (to.Elem().Width()-from.Elem().Width())*sign <= 0 {
			return op.Errorf("%v must be %s than %v", to, word, from)
		}
		return verifyLanes(op)
	}
}

func verifyBitcast(op *payload.Op) error {
	from := op.Operand(0).Type()
	to := op.Result(0).Type()
	size := func(t *payload.Type) int64 { return t.NumElements() * int64(t.Elem().Width()) }
	switch {
	case llvmtype.IsPointer(from.Elem()) || llvmtype.IsPointer(to.Elem()):
		if from != to {
			return op.Errorf("it cannot turn %v into %v", from, to).Helpf("use llvm.ptrtoint, llvm.inttoptr or llvm.addrspacecast")
		}
	case size(from) != size(to) || from.IsScalable() != to.IsScalable():
		return op.Errorf("%v and %v differ in size", from, to)
	}
	return nil
}

func castOps() []*payload.OpDef {
	cast := func(name, doc string, from, to *payload.Constraint, f flags, verify func(*payload.Op) error) *payload.OpDef {
		return &payload.OpDef{
			Name: "llvm." + name, Doc: doc, Attrs: f.attrs, Impls: f.impls, Effects: payload.Pure, Verify: verify,
			Operands: []payload.Slot{{Name: "arg", Type: from}}, Results: result(to),
			Format: f.before + "$arg" + f.after + " attr-dict `:` type($arg) `to` type($res)",
		}
	}
	nonNegative := keywordFlag("nneg", "nonNeg")
	wider := widthChange(1, "wider")
	narrower := widthChange(-1, "narrower")
	plain := &payload.Constraint{Name: "a scalar or a vector", Match: func(t *payload.Type) bool {
		return llvmtype.IsCompatible(t) && !llvmtype.IsAggregate(t)
	}}
	return []*payload.OpDef{
		cast("bitcast", "Reads the same bits as another type.", plain, plain, flags{}, verifyBitcast),
		cast("addrspacecast", "Moves a pointer to another address space.", pointers, pointers, flags{}, verifyLanes),
		cast("inttoptr", "Turns an address into a pointer.", integers, pointers, flags{}, verifyLanes),
		cast("ptrtoint", "Gives the address in a pointer.", pointers, integers, flags{}, verifyLanes),
		cast("sext", "Widens a signed integer.", integers, integers, flags{}, wider),
		cast("zext", "Widens an unsigned integer.", integers, integers, nonNegative, wider),
		cast("trunc", "Keeps the low bits of an integer.", integers, integers, overflow, narrower),
		cast("sitofp", "Converts a signed integer to a float.", integers, floats, flags{}, verifyLanes),
		cast("uitofp", "Converts an unsigned integer to a float.", integers, floats, nonNegative, verifyLanes),
		cast("fptosi", "Converts a float to a signed integer.", floats, integers, flags{}, verifyLanes),
		cast("fptoui", "Converts a float to an unsigned integer.", floats, integers, flags{}, verifyLanes),
		cast("fpext", "Widens a float.", floats, floats, flags{}, wider),
		cast("fptrunc", "Rounds a float to a narrower type.", floats, floats, flags{}, narrower),
	}
}
