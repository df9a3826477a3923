package grammar

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tinytile/tinytile/payload"
)

func (p *Printer) write(s string)         { p.out = append(p.out, s...) }
func (p *Printer) number(n int64)         { p.out = strconv.AppendInt(p.out, n, 10) }
func (p *Printer) attr(attr payload.Attr) { p.out = p.speller.Append(p.out, attr) }

func (p *Printer) comma(position int) {
	if position > 0 {
		p.write(", ")
	}
}

// Print writes each part: a string as it is; an int, int64, *Value, *Block, *Type or other
// attribute; or a []*Value, []*Type or []int64, separated by commas.
func (p *Printer) Print(parts ...any) {
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			p.write(part)
		case *payload.Value:
			p.out = p.names.appendValue(p.out, part)
		case *payload.Type:
			p.attr(part)
		case int:
			p.number(int64(part))
		case int64:
			p.number(part)
		case *payload.Block:
			p.write("^bb")
			p.number(int64(p.names.blocks[part]))
		case []*payload.Value:
			for i, v := range part {
				p.comma(i)
				p.out = p.names.appendValue(p.out, v)
			}
		case []*payload.Type:
			p.types(part)
		case []int64:
			for i, n := range part {
				p.comma(i)
				p.number(n)
			}
		case payload.Attr:
			p.attr(part)
		default:
			panic(fmt.Sprintf("a print hook cannot write a %T", part))
		}
	}
}

func (p *Printer) types(types []*payload.Type) {
	for i, t := range types {
		p.comma(i)
		p.attr(t)
	}
}

// Newline starts a line, indented by extra spaces beyond the op.
func (p *Printer) Newline(extra int) {
	const spaces = "                                                                "
	p.out = append(p.out, '\n')
	p.line++
	for n := p.indent + extra; n > 0; n -= len(spaces) {
		p.write(spaces[:min(n, len(spaces))])
	}
}

// Indent moves the lines that follow by some spaces. The hook must move them back.
func (p *Printer) Indent(spaces int) { p.indent += spaces }

// AttrOf writes an attribute as a format spells one of that kind.
func (p *Printer) AttrOf(kind *payload.AttrKind, attr payload.Attr) {
	switch {
	case kind == nil || !kind.Allows(attr):
		p.attr(attr)
	case kind.Dialect != "":
		p.Print("<", kind.Keyword(attr), ">")
	case kind.Cases != nil:
		p.out = payload.AppendName(p.out, kind.Keyword(attr))
	case kind.Type != nil:
		p.out = p.speller.AppendUntyped(p.out, attr)
	case kind.Elem != nil:
		p.write("[")
		array := attr.(payload.DenseArrayAttr)
		for i := range array.Len() {
			p.comma(i)
			p.out = p.speller.AppendUntyped(p.out, array.At(i))
		}
		p.write("]")
	case kind == payload.SymbolName:
		p.attr(payload.SymbolRefAttr{Name: string(attr.(payload.StringAttr))})
	default:
		p.attr(attr)
	}
}

// UntypedAttr writes a number or elements without the type that would follow. Parser.UntypedAttr reads it.
func (p *Printer) UntypedAttr(attr payload.Attr) {
	if resource, ok := attr.(payload.ResourceAttr); ok {
		p.aliases.noteResource(resource.Resource)
	}
	p.out = p.speller.AppendUntyped(p.out, attr)
}

// AttrDict writes a space and the op's stored attributes, except those named; or nothing.
// operandSegmentSizes is not among them.
func (p *Printer) AttrDict(op *payload.Op, elided ...string) {
	p.entries(false, without(op.Attrs(), elided))
}

// AttrDictWithKeyword is AttrDict, after the word attributes.
func (p *Printer) AttrDictWithKeyword(op *payload.Op, elided ...string) {
	p.entries(true, without(op.Attrs(), elided))
}

func without(attrs []payload.NamedAttr, names []string) (kept []payload.NamedAttr) {
	for _, attr := range attrs {
		if !slices.Contains(names, attr.Name) {
			kept = append(kept, attr)
		}
	}
	return kept
}

func (p *Printer) entries(keyword bool, attrs []payload.NamedAttr) {
	if len(attrs) == 0 {
		return
	}
	if keyword {
		p.write(" attributes")
	}
	p.out = append(p.speller.AppendEntries(append(p.out, " {"...), attrs), '}')
}

// FunctionType writes (inputs) -> results.
func (p *Printer) FunctionType(inputs, results []*payload.Type) {
	p.write("(")
	p.types(inputs)
	p.write(")")
	if len(results) == 0 {
		p.write(" -> ()")
	}
	p.ArrowTypes(results)
}

// ArrowTypes writes " -> type" or " -> (types)"; nothing if there are none.
func (p *Printer) ArrowTypes(types []*payload.Type) {
	if len(types) == 1 && !types[0].IsFunction() {
		p.write(" -> ")
		p.attr(types[0])
	} else if len(types) > 0 {
		p.write(" -> (")
		p.types(types)
		p.write(")")
	}
}

// Argument writes %name: type, then attrs unless it is nil or empty.
func (p *Printer) Argument(arg *payload.Value, attrs *payload.DictAttr) {
	p.Print(arg, ": ", arg.Type())
	p.aliases.frozen = true // As in MLIR, these use an alias only if something else does.
	p.entries(false, attrs.Entries())
	p.aliases.frozen = false
	p.ArgumentLoc(arg)
}

// ArgumentLoc writes a space and an argument's location, if locations are being printed.
func (p *Printer) ArgumentLoc(arg *payload.Value) {
	if p.options.DebugInfo {
		location := locationOf(arg.Loc())
		p.spelling(location) // It gets an alias, though it is written out.
		p.out = p.speller.AppendFull(append(p.out, ' '), location)
	}
}
