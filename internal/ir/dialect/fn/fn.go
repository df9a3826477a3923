// Package fn is the func dialect: functions and calls.
package fn

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// Ops lists the dialect's ops.
func Ops() []*payload.OpDef {
	return []*payload.OpDef{&funcDef, &returnDef, &callDef, &callIndirectDef, &constantDef}
}

// Func is a view of a function.
type Func struct{ *payload.Op }

// OpName is "func.func".
func (Func) OpName() string { return "func.func" }

// Type is the function's type.
func (f Func) Type() *payload.Type { return f.Attr("function_type").(*payload.Type) }

// IsPublic reports whether the function can be called from outside its module.
func (f Func) IsPublic() bool {
	return !f.HasAttr("sym_visibility") || f.Text("sym_visibility") == "public"
}

// ArgAttr is an attribute of an argument, or nil.
func (f Func) ArgAttr(arg int, name string) payload.Attr {
	if dicts := f.Elems("arg_attrs"); arg < len(dicts) {
		return dicts[arg].(*payload.DictAttr).Get(name)
	}
	return nil
}

var functionType = &payload.AttrKind{Name: "a function type", Match: func(attr payload.Attr) bool {
	t, _ := attr.(*payload.Type)
	return t.IsFunction()
}}

// FunctionAttrs declares the attributes of an op that grammar.ParseFunction reads.
var FunctionAttrs = []payload.AttrSlot{
	{Name: "sym_name", Kind: payload.SymbolName},
	{Name: "function_type", Kind: functionType},
	{Name: "sym_visibility", Kind: payload.AnyString, Optional: true},
	{Name: "arg_attrs", Kind: payload.DictList, Optional: true},
	{Name: "res_attrs", Kind: payload.DictList, Optional: true},
	{Name: "no_inline", Kind: payload.Unit},
}

var funcDef = payload.OpDef{
	Name:    "func.func",
	Doc:     "Defines a function, or declares one if it has no body.",
	Attrs:   FunctionAttrs,
	Regions: []payload.RegionSlot{{Name: "body", Blocks: payload.Variadic}},
	Traits:  payload.Isolated | payload.Symbol | payload.AllocationScope,
	Impls:   []any{&grammar.Syntax{Parse: grammar.ParseFunction, Print: grammar.PrintFunction, DefaultDialect: "func"}},
	Verify:  verifyFunction,
}

// verifyFunction checks an op with FunctionAttrs against its type.
func verifyFunction(op *payload.Op) error {
	f := Func{op}
	if err := verifyAttrList(op, "arg_attrs", len(f.Type().Inputs())); err != nil {
		return err
	}
	if err := verifyAttrList(op, "res_attrs", len(f.Type().Results())); err != nil {
		return err
	}
	if op.Body() != nil {
		return MatchTypes(op, "block arguments", payload.TypesOf(op.Body().Args()), "its type", f.Type().Inputs())
	}
	if f.IsPublic() {
		return op.Errorf("@%s has no body, so it cannot be public", op.SymbolName()).Helpf("write `private` before its name")
	}
	return nil
}

func verifyAttrList(op *payload.Op, name string, count int) error {
	if op.HasAttr(name) && len(op.Elems(name)) != count {
		return op.Errorf("'%s' has %d entries, and needs %d", name, len(op.Elems(name)), count)
	}
	for _, dict := range op.Elems(name) {
		for _, entry := range dict.(*payload.DictAttr).Entries() {
			if !strings.Contains(entry.Name, ".") {
				return op.Errorf("attribute '%s' of an argument or result needs a dialect's prefix, as in 'my.%s'", entry.Name, entry.Name)
			}
		}
	}
	return nil
}

// MatchTypes reports where an op's values, named in the plural, differ from the types that owner demands.
func MatchTypes(op *payload.Op, values string, have []*payload.Type, owner string, want []*payload.Type) error {
	if len(have) != len(want) {
		return op.Errorf("the number of %s is %d, but %s needs %d", values, len(have), owner, len(want))
	}
	for i := range have {
		if have[i] != want[i] {
			return op.Errorf("%s %d is %v, but %s needs %v", strings.TrimSuffix(values, "s"), i, have[i], owner, want[i])
		}
	}
	return nil
}

var returnDef = payload.OpDef{
	Name:     "func.return",
	Doc:      "Leaves a function, with its results.",
	Operands: []payload.Slot{{Name: "operands", Arity: payload.Variadic}},
	Format:   "attr-dict ($operands^ `:` type($operands))?",
	Traits:   payload.Terminator,
	Effects:  payload.Pure,
	Parents:  []string{"func.func"},
	Verify: func(op *payload.Op) error {
		f := Func{op.Parent()}
		types := payload.TypesOf(op.Operands())
		if slices.Equal(types, f.Type().Results()) {
			return nil
		}
		err := MatchTypes(op, "operands", types, "@"+f.SymbolName(), f.Type().Results())
		return payload.AsDiagnostic(err, op.Loc()).Note(f.Loc(), "the function is declared here")
	},
}

func resolve(op *payload.Op, attr string, symbols *payload.Symbols) (Func, error) {
	f, ok := payload.As[Func](symbols.Resolve(op, op.Attr(attr)))
	if !ok {
		return f, op.Errorf("there is no function named %v", op.Attr(attr))
	}
	return f, nil
}

func verifyCall(op *payload.Op, args []*payload.Value, callee string, t *payload.Type) error {
	if err := MatchTypes(op, "arguments", payload.TypesOf(args), callee, t.Inputs()); err != nil {
		return err
	}
	return MatchTypes(op, "results", op.ResultTypes(), callee, t.Results())
}

var callDef = payload.OpDef{
	Name:     "func.call",
	Doc:      "Calls a function by name.",
	Operands: []payload.Slot{{Name: "operands", Arity: payload.Variadic}},
	Results:  []payload.Slot{{Name: "results", Arity: payload.Variadic}},
	Attrs: []payload.AttrSlot{
		{Name: "callee", Kind: payload.SymbolRef},
		{Name: "arg_attrs", Kind: payload.DictList, Optional: true},
		{Name: "res_attrs", Kind: payload.DictList, Optional: true},
		{Name: "no_inline", Kind: payload.Unit},
	},
	Format: "$callee `(` $operands `)` attr-dict `:` functional-type($operands, results)",
	VerifySymbols: func(op *payload.Op, symbols *payload.Symbols) error {
		f, err := resolve(op, "callee", symbols)
		if err != nil {
			return err
		}
		return verifyCall(op, op.Operands(), "@"+f.SymbolName(), f.Type())
	},
}

var callIndirectDef = payload.OpDef{
	Name: "func.call_indirect",
	Doc:  "Calls a function that is a value.",
	Operands: []payload.Slot{
		{Name: "callee", Type: &payload.Constraint{Name: "a function", Match: (*payload.Type).IsFunction}},
		{Name: "callee_operands", Arity: payload.Variadic},
	},
	Results: []payload.Slot{{Name: "results", Arity: payload.Variadic}},
	Attrs: []payload.AttrSlot{
		{Name: "arg_attrs", Kind: payload.DictList, Optional: true},
		{Name: "res_attrs", Kind: payload.DictList, Optional: true},
	},
	Format: "$callee `(` $callee_operands `)` attr-dict `:` type($callee)",
	Impls: []any{&grammar.Syntax{Infer: func(_ *grammar.Parser, d *grammar.Draft) {
		d.SetTypes("callee_operands", d.Type("callee").Inputs()...)
		d.SetResults(d.Type("callee").Results()...)
	}}},
	Verify: func(op *payload.Op) error {
		return verifyCall(op, op.Operands()[1:], "the callee", op.Operand(0).Type())
	},
}

var constantDef = payload.OpDef{
	Name:    "func.constant",
	Doc:     "Gives a function as a value.",
	Attrs:   []payload.AttrSlot{{Name: "value", Kind: payload.SymbolRef}},
	Results: []payload.Slot{{Name: "result", Hint: "f"}},
	Format:  "attr-dict $value `:` type(results)",
	Traits:  payload.ConstantLike,
	Effects: payload.Pure,
	Materialize: func(b *payload.Builder, value payload.Attr, t *payload.Type) *payload.Value {
		return b.Create("func.constant",
			payload.Spec{Attrs: []payload.NamedAttr{{Name: "value", Value: value}}, Results: []*payload.Type{t}}).Result(0)
	},
	VerifySymbols: func(op *payload.Op, symbols *payload.Symbols) error {
		f, err := resolve(op, "value", symbols)
		if err != nil {
			return err
		}
		return MatchTypes(op, "results", op.ResultTypes(), "@"+f.SymbolName(), []*payload.Type{f.Type()})
	},
}
