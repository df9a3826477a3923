package llvm

import (
	"math"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/types/llvmtype"
	"github.com/tinytile/tinytile/payload"
)

var (
	orderingKind = &payload.AttrKind{Name: "an atomic ordering", Type: payload.I64, Cases: []string{
		"not_atomic", "unordered", "monotonic", "", "acquire", "release", "acq_rel", "seq_cst",
	}}
	updateKind = &payload.AttrKind{Name: "a kind of atomic update", Type: payload.I64, Cases: []string{
		"xchg", "add", "sub", "_and", "nand", "_or", "_xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax", "fmin",
		"uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum",
	}}
	scopeSlot    = payload.AttrSlot{Name: "syncscope", Kind: payload.AnyString, Optional: true}
	elemTypeSlot = payload.AttrSlot{Name: "elem_type", Kind: payload.AnyType}
)

const (
	volatileFormat = "(`volatile` $volatile_^)? "
	scopeFormat    = " (`syncscope` `(` $syncscope^ `)`)? "
	atomicFormat   = " (`atomic`" + scopeFormat + "$ordering^)? "
)

func accessSlots(own ...payload.AttrSlot) []payload.AttrSlot {
	return carried(append(own, alignmentSlot, scopeSlot, unitSlot("volatile_")), aliasMetadata)
}

var plainAccessSlots = slices.Clip(accessSlots(
	payload.AttrSlot{Name: "ordering", Kind: orderingKind, Default: zero64}, unitSlot("nontemporal"), unitSlot("invariantGroup")))

// refuseOrderings fails if an attribute is one of the orderings.
func refuseOrderings(op *payload.Op, attr string, orderings ...string) error {
	if slices.Contains(orderings, op.Text(attr)) {
		return op.Errorf("its ordering cannot be %s", op.Text(attr))
	}
	return nil
}

func verifyAccess(forbidden ...string) func(*payload.Op) error {
	return func(op *payload.Op) error {
		if op.Int("ordering") != 0 && !op.HasAttr("alignment") {
			return op.Errorf("an atomic access needs an alignment")
		}
		return refuseOrderings(op, "ordering", forbidden...)
	}
}

func verifyUpdate(op *payload.Op) error {
	kind := op.Text("bin_op")
	t := op.Result(0).Type()
	wantsFloat := strings.HasPrefix(kind, "f")
	if kind != "xchg" && (wantsFloat && !floats.Allows(t) || !wantsFloat && !integer.Allows(t)) {
		return op.Errorf("%s cannot update a value of type %v", kind, t)
	}
	return refuseOrderings(op, "ordering", "not_atomic", "unordered")
}

func memoryOps() []*payload.OpDef {
	return []*payload.OpDef{
		{
			Name: "llvm.alloca", Doc: "Allocates room for some values on the stack, until the function returns.",
			Operands: []payload.Slot{{Name: "arraySize", Type: integer}}, Results: result(pointer),
			Attrs:  []payload.AttrSlot{alignmentSlot, elemTypeSlot, unitSlot("inalloca")},
			Format: "(`inalloca` $inalloca^)? $arraySize `x` $elem_type attr-dict `:` functional-type(operands, results)",
		},
		{
			Name: "llvm.getelementptr", Doc: "Computes the address of an element or member.", Effects: payload.Pure,
			Operands: []payload.Slot{{Name: "base", Type: pointers}, {Name: "dynamicIndices", Type: integers, Arity: payload.Variadic}},
			Results:  result(pointers),
			Attrs: []payload.AttrSlot{
				{Name: "rawConstantIndices", Kind: payload.DenseI32s}, elemTypeSlot,
				{Name: "noWrapFlags", Kind: payload.Int32, Default: zero32},
			},
			Format: "(custom<NoWrap>($noWrapFlags)^)? $base `[` custom<Indices>($dynamicIndices, $rawConstantIndices) `]` attr-dict" +
				" `:` functional-type(operands, results) `,` $elem_type",
			Verify: verifyAddress,
			Impls: directives(
				grammar.Directive{Name: "NoWrap", Parse: parseNoWrap, Print: printNoWrap},
				grammar.Directive{Name: "Indices", Parse: parseIndices, Print: printIndices}),
		},
		{
			Name: "llvm.load", Doc: "Reads memory.",
			Operands: []payload.Slot{{Name: "addr", Type: pointer}}, Results: result(storable),
			Attrs: append(plainAccessSlots, unitSlot("invariant"),
				payload.AttrSlot{Name: "dereferenceable", Optional: true,
					Kind: &payload.AttrKind{Name: "a size", Dialect: "llvm.dereferenceable"}}),
			Format: volatileFormat + "$addr" + atomicFormat + "(`invariant` $invariant^)? (`invariant_group` $invariantGroup^)?" +
				" (`dereferenceable` `` $dereferenceable^)? attr-dict `:` type($addr) `->` type($res)",
			Verify: verifyAccess("release", "acq_rel"),
		},
		{
			Name: "llvm.store", Doc: "Writes memory.",
			Operands: []payload.Slot{{Name: "value", Type: storable}, {Name: "addr", Type: pointer}}, Attrs: plainAccessSlots,
			Format: volatileFormat + "$value `,` $addr" + atomicFormat +
				"(`invariant_group` $invariantGroup^)? attr-dict `:` type($value) `,` type($addr)",
			Verify: verifyAccess("acquire", "acq_rel"),
		},
		{
			Name: "llvm.atomicrmw", Doc: "Updates memory in one step, and gives what it held.",
			Operands: []payload.Slot{{Name: "ptr", Type: pointer}, {Name: "val", SameAs: "res"}}, Results: result(storable),
			Attrs:  accessSlots(payload.AttrSlot{Name: "bin_op", Kind: updateKind}, payload.AttrSlot{Name: "ordering", Kind: orderingKind}),
			Format: volatileFormat + "$bin_op $ptr `,` $val" + scopeFormat + "$ordering attr-dict `:` type($ptr) `,` type($val)",
			Verify: verifyUpdate,
		},
		{
			Name: "llvm.cmpxchg", Doc: "Replaces a value in memory if it equals another, and gives what it held and whether it did.",
			Operands: []payload.Slot{
				{Name: "ptr", Type: pointer}, {Name: "cmp", SameAs: "val"},
				{Name: "val", Type: &payload.Constraint{Name: "an integer or a pointer", Match: func(t *payload.Type) bool {
					return llvmtype.IsInteger(t) || llvmtype.IsPointer(t)
				}}},
			},
			Results: []payload.Slot{{Name: "res", SameAs: "val", Derive: withFlag}},
			Attrs: accessSlots(unitSlot("weak"),
				payload.AttrSlot{Name: "success_ordering", Kind: orderingKind}, payload.AttrSlot{Name: "failure_ordering", Kind: orderingKind}),
			Format: "(`weak` $weak^)? " + volatileFormat + "$ptr `,` $cmp `,` $val" + scopeFormat +
				"$success_ordering $failure_ordering attr-dict `:` type($ptr) `,` type($val)",
			Verify: func(op *payload.Op) error {
				if err := refuseOrderings(op, "success_ordering", "not_atomic", "unordered"); err != nil {
					return err
				}
				return refuseOrderings(op, "failure_ordering", "not_atomic", "unordered", "release", "acq_rel")
			},
		},
		{
			Name: "llvm.fence", Doc: "Orders the accesses to memory around it.",
			Attrs:  []payload.AttrSlot{{Name: "ordering", Kind: orderingKind}, scopeSlot},
			Format: scopeFormat + "$ordering attr-dict",
			Verify: func(op *payload.Op) error {
				return refuseOrderings(op, "ordering", "not_atomic", "unordered", "monotonic")
			},
		},
		{
			Name: "llvm.va_arg", Doc: "Reads the next variadic argument.",
			Operands: []payload.Slot{{Name: "arg", Type: pointer}}, Results: result(anyType),
			Format: "$arg attr-dict `:` functional-type($arg, $res)",
		},
	}
}

// withFlag is the struct of a value and one bit for each of its lanes.
func withFlag(t *payload.Type) *payload.Type { return llvmtype.StructOf(t, bitsLike(t)) }

// dynamicIndex stands, among the constant indices of an address, for the next operand.
const dynamicIndex = math.MinInt32

// noWrapFlags lists the keywords in the order in which they print. The bits of inbounds include that of nusw.
var noWrapFlags = []struct {
	keyword string
	bits    int64
}{{"inbounds", 3}, {"nusw", 2}, {"nuw", 4}}

func parseNoWrap(p *grammar.Parser, d *grammar.Draft, args []string) {
	mask := int64(0)
	for more := !p.At("%"); more; more = p.Accept("|") {
		loc := p.Loc()
		keyword := p.Keyword()
		known := keyword == "none"
		for _, flag := range noWrapFlags {
			if flag.keyword == keyword {
				mask |= flag.bits
				known = true
			}
		}
		if !known {
			p.Failf(loc, "'%s' is not one of inbounds, nusw, nuw", keyword)
		}
	}
	d.SetAttr(args[0], payload.Int(payload.I32, mask))
}

func printNoWrap(p *grammar.Printer, op *payload.Op, args []string) {
	var set []string
	mask := op.Int(args[0])
	for _, flag := range noWrapFlags {
		if mask&flag.bits == flag.bits {
			set = append(set, flag.keyword)
			mask &^= flag.bits
		}
	}
	p.Print(strings.Join(set, "|"))
}

func parseIndices(p *grammar.Parser, d *grammar.Draft, args []string) {
	var indices []int64
	for more := !p.At("]"); more; more = p.Accept(",") {
		if p.At("%") {
			d.AddOperands(args[0], p.Ref())
			indices = append(indices, dynamicIndex)
			continue
		}
		loc := p.Loc()
		index := p.Int()
		if !IsInlineIndex(index) {
			p.Failf(loc, "this index is too large to be written in place; pass it as a value")
		}
		indices = append(indices, index)
	}
	d.SetAttr(args[1], payload.DenseInts(payload.I32, indices))
}

// IsInlineIndex reports whether llvm.getelementptr can hold an index as an attribute. Upstream keeps it in 29 bits.
func IsInlineIndex(index int64) bool {
	const limit = 1 << 28
	return index >= -limit && index < limit
}

func printIndices(p *grammar.Printer, op *payload.Op, args []string) {
	next := 1
	for i, index := range op.Ints(args[1]) {
		if i > 0 {
			p.Print(", ")
		}
		if index == dynamicIndex {
			p.Print(op.Operand(next))
			next++
		} else {
			p.Print(index)
		}
	}
}

func verifyAddress(op *payload.Op) error {
	t := typeAttr(op, "elem_type")
	dynamic := 0
	for i, index := range op.Ints("rawConstantIndices") {
		if index == dynamicIndex {
			dynamic++
		}
		if i == 0 { // It steps over whole elements.
			continue
		}
		array, isArray := llvmtype.AsArray(t)
		switch member := llvmtype.Member(t, index); {
		case isArray:
			t = array.Elem
		case t.IsVector():
			t = t.Elem()
		case member == nil:
			return op.Errorf("index %d must be a constant that names a member of %v", i, t)
		default:
			t = member
		}
	}
	if dynamic != op.NumOperands()-1 {
		return op.Errorf("'rawConstantIndices' asks for %d dynamic indices, and there are %d", dynamic, op.NumOperands()-1)
	}
	return nil
}
