package tosa

import (
	"slices"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

var enumSyntax = grammar.Syntax{Parse: parseWithEnums, Print: printWithEnums}

func isEnum(slot *payload.AttrSlot) bool {
	return slot != nil && slot.Kind != nil && slot.Kind.Cases != nil
}

// withSyntax gives a definition the dialect's one syntax. That needs hooks where there is an enum,
// since it is a bare word among the attributes.
func withSyntax(def *payload.OpDef) *payload.OpDef {
	if slices.ContainsFunc(def.Attrs, func(slot payload.AttrSlot) bool { return isEnum(&slot) }) {
		def.Impls = append(def.Impls, &enumSyntax)
	} else {
		def.Format = plainFormat
	}
	return def
}

func parseWithEnums(p *grammar.Parser, d *grammar.Draft) {
	refs := p.Refs()
	if p.At("{") {
		p.List("{", func() { parseEntry(p, d) })
	}
	p.Expect(":")
	t := p.FunctionType()
	slots := d.Def().Operands
	if len(refs) != len(slots) || len(t.Inputs()) != len(slots) {
		p.Failf(d.Loc(), "%s takes %d operands, but has %d, with %d types", d.Def().Name, len(slots), len(refs), len(t.Inputs()))
	}
	for i, slot := range slots {
		d.AddOperands(slot.Name, refs[i])
		d.SetTypes(slot.Name, t.Inputs()[i])
	}
	d.SetResults(t.Results()...)
}

func parseEntry(p *grammar.Parser, d *grammar.Draft) {
	var name string
	loc := p.Loc()
	if p.At(`"`) {
		name = string(p.AttrOf(payload.AnyString).(payload.StringAttr))
	} else {
		name = p.Keyword()
	}
	switch slot := d.Def().AttrSlot(name); {
	case d.Attr(name) != nil:
		p.Failf(loc, "the attribute %q is given twice", name)
	case !p.Accept("="):
		d.SetAttr(name, payload.UnitAttr{})
	case isEnum(slot) && !p.At("#") && !p.At(`"`):
		d.SetAttr(name, payload.DialectAttr{Name: slot.Kind.Dialect, Body: p.Keyword()})
	default:
		d.SetAttr(name, p.Attr())
	}
}

func printWithEnums(p *grammar.Printer, op *payload.Op) {
	p.Print(" ", op.Operands())
	separator := " {"
	for _, attr := range op.Attrs() {
		switch slot := op.Def().AttrSlot(attr.Name); {
		case isEnum(slot) && attr.Value == slot.Default:
			continue
		case isEnum(slot):
			p.Print(separator, attr.Name, " = ", op.Text(attr.Name))
		default:
			p.Print(separator, string(new(payload.Speller).AppendEntries(nil, []payload.NamedAttr{attr})))
		}
		separator = ", "
	}
	if separator == ", " {
		p.Print("}")
	}
	p.Print(" : ")
	p.FunctionType(payload.TypesOf(op.Operands()), op.ResultTypes())
}
