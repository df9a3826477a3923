// Package mlprogram has the one op of the ml_program dialect that exported models carry without using it.
package mlprogram

import (
	"cmp"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// Ops lists the dialect's ops.
func Ops() []*payload.OpDef { return []*payload.OpDef{&globalDef} }

var globalDef = payload.OpDef{
	Name: "ml_program.global",
	Doc:  "Declares a value that a model keeps between calls. The ops that read and write one are not built in.",
	Attrs: []payload.AttrSlot{
		{Name: "sym_name", Kind: payload.SymbolName},
		{Name: "type", Kind: payload.AnyType},
		{Name: "is_mutable", Kind: payload.Unit},
		{Name: "value", Optional: true},
		{Name: "sym_visibility", Kind: payload.AnyString, Optional: true},
	},
	Traits: payload.Symbol,
	Format: "custom<Visibility>($sym_visibility) (`mutable` $is_mutable^)? $sym_name `` custom<ValueAndType>($type, $value) attr-dict",
	Impls: []any{&grammar.Syntax{Directives: []grammar.Directive{
		{Name: "Visibility", Parse: parseVisibility, Print: printVisibility},
		{Name: "ValueAndType", Parse: parseValueAndType, Print: printValueAndType},
	}}},
	Verify: func(op *payload.Op) error {
		if !op.Flag("is_mutable") && !op.HasAttr("value") {
			return op.Errorf("it needs a value, since it is not mutable")
		}
		return nil
	},
}

func parseVisibility(p *grammar.Parser, d *grammar.Draft, _ []string) {
	for _, visibility := range [...]string{"public", "private", "nested"} {
		if p.Accept(visibility) {
			d.SetAttr("sym_visibility", payload.StringAttr(visibility))
			return
		}
	}
	p.Failf(p.Loc(), "expected 'public', 'private' or 'nested'")
}

func printVisibility(p *grammar.Printer, op *payload.Op, _ []string) {
	p.Print(cmp.Or(op.Text("sym_visibility"), "public"))
}

func parseValueAndType(p *grammar.Parser, d *grammar.Draft, _ []string) {
	if p.Accept("(") {
		d.SetAttr("value", p.Attr())
		p.Expect(")")
	}
	p.Expect(":")
	d.SetAttr("type", p.Type())
}

func printValueAndType(p *grammar.Printer, op *payload.Op, _ []string) {
	if op.HasAttr("value") {
		p.Print("(", op.Attr("value"), ")")
	}
	p.Print(" : ", op.Attr("type"))
}
