// Package builtin is the dialect of modules.
package builtin

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// Ops lists the dialect's ops.
func Ops() []*payload.OpDef { return []*payload.OpDef{&moduleDef, &castDef} }

var moduleDef = payload.OpDef{
	Name: "builtin.module",
	Doc:  "Holds functions, globals, named sequences and other modules.",
	Attrs: []payload.AttrSlot{
		{Name: "sym_name", Kind: payload.SymbolName, Optional: true},
		{Name: "sym_visibility", Kind: payload.AnyString, Optional: true},
	},
	Regions: []payload.RegionSlot{{Name: "bodyRegion"}},
	Format:  "($sym_name^)? attr-dict-with-keyword $bodyRegion",
	Traits:  payload.Isolated | payload.NoTerminator | payload.GraphRegions | payload.SymbolTable | payload.Symbol,
	Impls:   []any{&grammar.Syntax{DefaultDialect: "builtin"}},
	Verify: func(op *payload.Op) error {
		if op.Body().NumArgs() > 0 {
			return op.Errorf("its body takes no arguments, and has %d", op.Body().NumArgs())
		}
		for _, attr := range op.ExtraAttrs() {
			if !strings.Contains(attr.Name, ".") {
				return op.Errorf("attribute '%s' needs a dialect's prefix, as in 'my.%s'", attr.Name, attr.Name)
			}
		}
		return nil
	},
}

const castName = "builtin.unrealized_conversion_cast"

var castDef = payload.OpDef{
	Name:     castName,
	Doc:      "Stands for a conversion between types that a later step is to remove.",
	Operands: []payload.Slot{{Name: "inputs", Arity: payload.Variadic}},
	Results:  []payload.Slot{{Name: "outputs", Arity: payload.Variadic}},
	Format:   "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
	Effects:  payload.Pure,
	Verify: func(op *payload.Op) error {
		if op.NumResults() == 0 {
			return op.Errorf("it needs at least one result")
		}
		return nil
	},
	Fold: foldCast,
}

// foldCast removes a cast that changes nothing, or that undoes the one before it.
func foldCast(op *payload.Op, _ []payload.Attr) []payload.Folded {
	values := op.Operands()
	if len(values) > 0 && !slices.Equal(payload.TypesOf(values), op.ResultTypes()) {
		if inner := values[0].DefinedBy(castName); inner != nil && slices.Equal(inner.Results(), values) {
			values = inner.Operands()
		}
	}
	if !slices.Equal(payload.TypesOf(values), op.ResultTypes()) {
		return nil
	}
	folded := make([]payload.Folded, len(values))
	for i, v := range values {
		folded[i].Value = v
	}
	return folded
}
