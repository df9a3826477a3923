// Package smt is the integer and Boolean ops of the smt dialect, and their meaning as terms of the solver.
package smt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// IsBool reports whether t is !smt.bool.
func IsBool(t *payload.Type) bool { return t == boolType() }

func boolType() *payload.Type { return payload.DialectType("smt.bool", "") }
func intType() *payload.Type  { return payload.DialectType("smt.int", "") }

// Sort is the types that the ops work on.
var Sort = &payload.Constraint{Name: "!smt.int or !smt.bool", Match: func(t *payload.Type) bool { return t == intType() || IsBool(t) }}

var (
	intSort  = &payload.Constraint{Name: "!smt.int", Match: func(t *payload.Type) bool { return t == intType() }}
	boolSort = &payload.Constraint{Name: "!smt.bool", Match: IsBool}

	intResult  = []payload.Slot{{Name: "result", Type: intSort}}
	boolResult = []payload.Slot{{Name: "result", Type: boolSort}}
	oneInt     = []payload.Slot{{Name: "input", Type: intSort}}
	oneBool    = []payload.Slot{{Name: "input", Type: boolSort}}
	twoInts    = []payload.Slot{{Name: "lhs", Type: intSort}, {Name: "rhs", Type: intSort}}
	twoBools   = []payload.Slot{{Name: "lhs", Type: boolSort}, {Name: "rhs", Type: boolSort}}
	manyInts   = []payload.Slot{{Name: "inputs", Type: intSort, Arity: payload.Variadic}}
	manyBools  = []payload.Slot{{Name: "inputs", Type: boolSort, Arity: payload.Variadic}}
	manyAlike  = []payload.Slot{{Name: "inputs", Type: Sort, Arity: payload.Variadic}}

	implied  = []any{&grammar.Syntax{Infer: inferSorts}}
	equality = []any{&grammar.Syntax{Parse: parseEquality, Print: printEquality}}
)

const (
	unary    = "$input attr-dict"
	binary   = "$lhs `,` $rhs attr-dict"
	variadic = "$inputs attr-dict"
)

// Ops returns the dialect's definitions.
func Ops() []*payload.OpDef { return ops }

var ops = []*payload.OpDef{
	{
		Name: "smt.int.constant", Doc: "An integer of any size.", Results: intResult, Effects: payload.Pure,
		Attrs: []payload.AttrSlot{{Name: "value", Kind: &payload.AttrKind{Name: "an integer", Match: isInteger}}},
		Impls: []any{&grammar.Syntax{
			Parse: parseIntConstant,
			Print: func(p *grammar.Printer, op *payload.Op) {
				p.Print(" ", constantOf(op).String())
				p.AttrDict(op, "value")
			},
			ResultName: func(result *payload.Value) string { return "c" + constantOf(result.Op()).String() },
		}},
	},
	{
		Name: "smt.constant", Doc: "True or false.", Results: boolResult, Effects: payload.Pure,
		Attrs: []payload.AttrSlot{{Name: "value", Kind: payload.Boolean}}, Format: "$value attr-dict",
		Impls: []any{
			&grammar.Syntax{
				Infer: inferSorts, ResultName: func(result *payload.Value) string { return result.Op().Attr("value").String() },
			},
		},
	},
	{
		Name:    "smt.declare_fun",
		Doc:     "A free variable. A constraint holds if some value of it, of at most 32 bits, satisfies the assertions.",
		Results: []payload.Slot{{Name: "result", Type: Sort}},
		Attrs:   []payload.AttrSlot{{Name: "namePrefix", Kind: payload.AnyString, Optional: true}},
		Format:  "($namePrefix^)? attr-dict `:` qualified(type($result))",
		Impls:   []any{&grammar.Syntax{ResultName: variableName}},
	},
	{Name: "smt.int.add", Doc: "The sum.", Operands: manyInts, Results: intResult, Format: variadic, Effects: payload.Pure, Impls: implied},
	{
		Name: "smt.int.mul", Doc: "The product.", Operands: manyInts,
		Results: intResult, Format: variadic, Effects: payload.Pure, Impls: implied,
	},
	{
		Name: "smt.int.sub", Doc: "The difference.", Operands: twoInts,
		Results: intResult, Format: binary, Effects: payload.Pure, Impls: implied,
	},
	{
		Name: "smt.int.div", Doc: "Euclidean division. An assertion that depends on a division by zero does not hold.",
		Operands: twoInts, Results: intResult, Format: binary, Effects: payload.Pure, Impls: implied,
	},
	{
		Name: "smt.int.mod", Doc: "The remainder of smt.int.div, which is never negative.",
		Operands: twoInts, Results: intResult, Format: binary, Effects: payload.Pure, Impls: implied,
	},
	{
		Name: "smt.int.abs", Doc: "The magnitude.", Operands: oneInt,
		Results: intResult, Format: unary, Effects: payload.Pure, Impls: implied,
	},
	{
		Name: "smt.int.cmp", Doc: "Compares two integers.", Operands: twoInts,
		Results: boolResult, Format: "$pred " + binary, Effects: payload.Pure, Impls: implied,
		Attrs: []payload.AttrSlot{
			{Name: "pred", Kind: &payload.AttrKind{Name: "a comparison", Type: payload.I64, Cases: []string{"lt", "le", "gt", "ge"}}},
		},
	},
	{
		Name: "smt.eq", Doc: "Whether all are equal.", Operands: manyAlike,
		Results: boolResult, Effects: payload.Pure, Verify: verifyEquality, Impls: equality,
	},
	{
		Name: "smt.distinct", Doc: "Whether no two are equal.", Operands: manyAlike,
		Results: boolResult, Effects: payload.Pure, Verify: verifyEquality, Impls: equality,
	},
	{Name: "smt.not", Doc: "The negation.", Operands: oneBool, Results: boolResult, Format: unary, Effects: payload.Pure, Impls: implied},
	{
		Name: "smt.and", Doc: "Whether all hold.", Operands: manyBools,
		Results: boolResult, Format: variadic, Effects: payload.Pure, Impls: implied,
	},
	{
		Name: "smt.or", Doc: "Whether any holds.", Operands: manyBools,
		Results: boolResult, Format: variadic, Effects: payload.Pure, Impls: implied,
	},
	{
		Name: "smt.xor", Doc: "Whether an odd number hold.", Operands: manyBools,
		Results: boolResult, Format: variadic, Effects: payload.Pure, Impls: implied,
	},
	{
		Name: "smt.implies", Doc: "Whether the second holds, or the first does not.", Operands: twoBools,
		Results: boolResult, Format: binary, Effects: payload.Pure, Impls: implied,
	},
	{
		Name: "smt.ite", Doc: "One of two values, by a condition.", Effects: payload.Pure, Impls: implied,
		Operands: []payload.Slot{
			{Name: "cond", Type: boolSort}, {Name: "thenValue", SameAs: "result"}, {Name: "elseValue", SameAs: "result"},
		},
		Results: []payload.Slot{{Name: "result", Type: Sort}},
		Format:  "$cond `,` $thenValue `,` $elseValue attr-dict `:` qualified(type($result))",
	},
	{Name: "smt.assert", Doc: "States what must hold.", Operands: oneBool, Format: unary, Impls: implied},
	{
		Name: "smt.yield", Doc: "Ends a constraint, and gives the parameters that it computes.",
		Traits: payload.Terminator, Effects: payload.Pure,
		Operands: []payload.Slot{{Name: "values", Arity: payload.Variadic}},
		Format:   "($values^ `:` qualified(type($values)))? attr-dict",
	},
}

// inferSorts supplies the types that have only one possibility.
func inferSorts(_ *grammar.Parser, d *grammar.Draft) {
	sorts := map[*payload.Constraint]*payload.Type{intSort: intType(), boolSort: boolType()}
	for _, slot := range d.Def().Operands {
		if t := sorts[slot.Type]; t != nil {
			d.SetTypes(slot.Name, repeated(t, len(d.Operands(slot.Name)))...)
		}
	}
	for _, slot := range d.Def().Results {
		if t := sorts[slot.Type]; t != nil {
			d.SetTypes(slot.Name, t)
		}
	}
}

func repeated(t *payload.Type, count int) []*payload.Type {
	return slices.Repeat([]*payload.Type{t}, count)
}

func parseEquality(p *grammar.Parser, d *grammar.Draft) {
	refs := p.Refs()
	p.AttrDict(d)
	p.Expect(":")
	d.AddOperands("inputs", refs...)
	d.SetTypes("inputs", repeated(p.Type(), len(refs))...)
	d.SetResults(boolType())
}

func printEquality(p *grammar.Printer, op *payload.Op) {
	p.Print(" ", op.Operands())
	p.AttrDict(op)
	p.Print(" : ", op.Operand(0).Type())
}

func verifyEquality(op *payload.Op) error {
	if op.NumOperands() < 2 {
		return op.Errorf("it needs at least two operands")
	}
	if types := payload.TypesOf(op.Operands()); !slices.Equal(types, repeated(types[0], len(types))) {
		return op.Errorf("its operands must have one type, but have %v", types)
	}
	return nil
}

func variableName(result *payload.Value) string {
	var name strings.Builder
	for i, c := range []byte(result.Op().Text("namePrefix")) {
		switch isDigit := c >= '0' && c <= '9'; {
		case isDigit && i == 0:
			name.WriteString("_" + string(c))
		case isDigit || c|0x20 >= 'a' && c|0x20 <= 'z' || strings.IndexByte("$._-", c) >= 0:
			name.WriteByte(c)
		case c == ' ':
			name.WriteByte('_')
		default:
			fmt.Fprintf(&name, "%X", c)
		}
	}
	return name.String()
}
