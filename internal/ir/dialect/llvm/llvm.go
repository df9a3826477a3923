// Package llvm is the dialect that mirrors LLVM IR: its instructions, and the intrinsics that the conversions emit or that
// people write by hand. Its other ops are carried along in generic form. The types are in package llvmtype.
package llvm

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/types/llvmtype"
	"github.com/tinytile/tinytile/payload"
)

// Ops lists the dialect's ops.
func Ops() []*payload.OpDef {
	return slices.Concat(arithmeticOps(), castOps(), constantOps(), aggregateOps(), memoryOps(), controlOps(), functionOps(),
		globalOps(), mathIntrinsics(), vectorIntrinsics(), otherIntrinsics())
}

// lanesOf is the constraint of a scalar, or of a vector of such scalars.
func lanesOf(name string, scalar func(*payload.Type) bool) *payload.Constraint {
	return &payload.Constraint{Name: name + ", or a 1-D vector of them", Match: func(t *payload.Type) bool {
		return scalar(t) || t.IsVector() && t.Rank() == 1 && scalar(t.Elem())
	}}
}

func isBit(t *payload.Type) bool    { return t == payload.I1 }
func isVector(t *payload.Type) bool { return t.IsVector() && llvmtype.IsCompatible(t) }

var (
	anyType   = &payload.Constraint{Name: "a type that LLVM has", Match: llvmtype.IsCompatible}
	integer   = &payload.Constraint{Name: "a signless integer", Match: llvmtype.IsInteger}
	pointer   = &payload.Constraint{Name: "a pointer", Match: llvmtype.IsPointer}
	aggregate = &payload.Constraint{Name: "an array or a struct", Match: llvmtype.IsAggregate}
	vector    = &payload.Constraint{Name: "a 1-D vector of integers, floats or pointers", Match: isVector}
	storable  = &payload.Constraint{Name: "a type that LLVM can store", Match: func(t *payload.Type) bool {
		return llvmtype.IsCompatible(t) && llvmtype.IsSized(t)
	}}

	integers = lanesOf("a signless integer", llvmtype.IsInteger)
	floats   = lanesOf("a float that LLVM has", llvmtype.IsFloat)
	pointers = lanesOf("a pointer", llvmtype.IsPointer)
	bits     = lanesOf("i1", isBit)
)

func bitsLike(t *payload.Type) *payload.Type { return t.WithElem(payload.I1) }

var (
	zero32 = payload.IntAttr{Type: payload.I32}
	zero64 = payload.IntAttr{Type: payload.I64}

	// fastMathFlags is in the order in which they print.
	fastMathFlags = []string{"nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc", "fast", "none"}
	fastMathKind  = &payload.AttrKind{Name: "fast-math flags", Dialect: "llvm.fastmath", Flags: true, Cases: fastMathFlags}
	fastMathSlot  = payload.AttrSlot{
		Name: "fastmathFlags", Kind: fastMathKind, Default: payload.DialectAttr{Name: "llvm.fastmath", Body: "none"},
	}
	fastMathSlots = []payload.AttrSlot{fastMathSlot}

	alignmentSlot = payload.AttrSlot{Name: "alignment", Kind: payload.Int64, Optional: true}
	argAttrsSlot  = payload.AttrSlot{Name: "arg_attrs", Kind: payload.DictList, Optional: true}
	resAttrsSlot  = payload.AttrSlot{Name: "res_attrs", Kind: payload.DictList, Optional: true}
)

// FastMath is the attribute for flags that are separated by commas, in any order.
func FastMath(flags string) payload.NamedAttr {
	given := strings.Split(flags, ",")
	ordered := slices.DeleteFunc(slices.Clone(fastMathFlags), func(flag string) bool { return !slices.Contains(given, flag) })
	return payload.NamedAttr{Name: fastMathSlot.Name, Value: fastMathKind.Case(strings.Join(ordered, ", "))}
}

func unitSlot(name string) payload.AttrSlot { return payload.AttrSlot{Name: name, Kind: payload.Unit} }

// carried appends attributes that only LLVM reads, given as one string of names.
func carried(slots []payload.AttrSlot, names string) []payload.AttrSlot {
	for name := range strings.FieldsSeq(names) {
		slots = append(slots, payload.AttrSlot{Name: name, Optional: true})
	}
	return slots
}

const aliasMetadata = " access_groups alias_scopes noalias_scopes tbaa "

func result(constraint *payload.Constraint) []payload.Slot {
	return []payload.Slot{{Name: "res", Type: constraint}}
}

func directives(list ...grammar.Directive) []any { return []any{&grammar.Syntax{Directives: list}} }

// acceptCase reads the keyword of an enum into an attribute, if one is next.
func acceptCase(p *grammar.Parser, d *grammar.Draft, name string) {
	kind := d.Def().AttrSlot(name).Kind
	for _, keyword := range kind.Cases {
		if keyword != "" && keyword != "default" && keyword != "none" && p.Accept(keyword) {
			d.SetAttr(name, kind.Case(keyword))
			return
		}
	}
}

// printCases writes the keyword of each enum that does not have its default.
func printCases(p *grammar.Printer, op *payload.Op, names ...string) {
	for _, name := range names {
		if op.Attr(name) != op.Def().AttrSlot(name).Default {
			p.Print(" ", op.Text(name))
		}
	}
}

// withDefaults adds, to the names of attributes that are spelled elsewhere, those that have their default.
func withDefaults(op *payload.Op, spelled ...string) []string {
	for _, attr := range op.Attrs() {
		slot := op.Def().AttrSlot(attr.Name)
		if slot != nil && slot.Default == attr.Value {
			spelled = append(spelled, attr.Name)
		}
	}
	return spelled
}

func typeAttr(op *payload.Op, name string) *payload.Type {
	t, _ := op.Attr(name).(*payload.Type)
	return t
}

// sameLanes reports whether two types are both scalars, or vectors of one length.
func sameLanes(a, b *payload.Type) bool { return bitsLike(a) == bitsLike(b) }
