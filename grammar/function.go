package grammar

import (
	"slices"

	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// ParseFunction is the Parse hook of an op like func.func, with the attributes sym_name,
// function_type, sym_visibility, arg_attrs and res_attrs, and one region.
func ParseFunction(p *Parser, d *Draft) {
	if p.At("public") || p.At("private") || p.At("nested") {
		d.SetAttr("sym_visibility", payload.StringAttr(p.Keyword()))
	}
	d.SetAttr("sym_name", payload.StringAttr(p.symbolName()))
	var args, results []Argument
	named := false
	p.List("(", func() {
		named = named || len(args) == 0 && p.At("%")
		if named {
			args = append(args, p.typedArgument())
		} else {
			args = append(args, p.unnamedArgument())
		}
	})
	if p.Accept("->") {
		if p.At("(") {
			p.List("(", func() { results = append(results, p.unnamedArgument()) })
		} else {
			results = []Argument{{Type: p.Type()}}
		}
	}
	typeOf := func(arg Argument) *payload.Type { return arg.Type }
	d.SetAttr("function_type", payload.FunctionOf(lists.Map(args, typeOf), lists.Map(results, typeOf)))
	d.SetAttr("arg_attrs", attrsOf(args))
	d.SetAttr("res_attrs", attrsOf(results))
	p.AttrDictWithKeyword(d)
	if !p.At("{") {
		return
	}
	if !named {
		args = nil
	}
	start := p.pos
	d.Regions = append(d.Regions, p.Region(args...))
	if d.Regions[0].Entry() == nil {
		p.failAt(start, "the body of a function cannot be empty; leave out the braces to declare one")
	}
}

func (p *Parser) unnamedArgument() Argument {
	arg := Argument{Type: p.Type()}
	if p.At("{") {
		arg.Attrs = p.Attr().(*payload.DictAttr)
	}
	p.trailingLoc()
	return arg
}

// attrsOf is an array with each argument's attributes, or nil if none has any.
func attrsOf(args []Argument) payload.Attr {
	if !slices.ContainsFunc(args, func(arg Argument) bool { return len(arg.Attrs.Entries()) > 0 }) {
		return nil
	}
	return payload.ArrayOf(lists.Map(args, func(arg Argument) *payload.DictAttr { return payload.Dict(arg.Attrs.Entries()...) }))
}

// PrintFunction is the Print hook that goes with ParseFunction.
func PrintFunction(p *Printer, op *payload.Op) {
	if op.HasAttr("sym_visibility") {
		p.Print(" ", op.Text("sym_visibility"))
	}
	attrs := func(name string, i int) *payload.DictAttr {
		if list := op.Elems(name); i < len(list) {
			return list[i].(*payload.DictAttr)
		}
		return nil
	}
	t := op.Attr("function_type").(*payload.Type)
	p.Print(" ", payload.SymbolRefAttr{Name: op.SymbolName()}, "(")
	for i, input := range t.Inputs() {
		p.comma(i)
		if op.Body() != nil {
			p.Argument(op.Body().Arg(i), attrs("arg_attrs", i))
		} else {
			p.attr(input)
			p.entries(false, attrs("arg_attrs", i).Entries())
		}
	}
	p.write(")")
	if results := t.Results(); len(results) > 1 || len(results) == 1 && len(attrs("res_attrs", 0).Entries()) > 0 {
		p.write(" -> (")
		for i, result := range results {
			p.comma(i)
			p.attr(result)
			p.entries(false, attrs("res_attrs", i).Entries())
		}
		p.write(")")
	} else {
		p.ArrowTypes(results)
	}
	p.AttrDictWithKeyword(op, "sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs")
	if op.Body() != nil {
		p.write(" ")
		p.Region(op.Region(0), HideArgs)
	}
}
