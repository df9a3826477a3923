package gpu

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// The dialect's enums are written #gpu<dim x>, so each case of their kinds starts with the enum's name.

// Keyword returns the case of an enum attribute, such as "x", or "" if the op has none.
func Keyword(op *payload.Op, attr string) string { return withoutEnum(op.Text(attr)) }

func withoutEnum(text string) string {
	_, keyword, _ := strings.Cut(text, " ")
	return keyword
}

var directives = grammar.Syntax{Directives: []grammar.Directive{keywordDirective, asyncDirective}}

var keywordDirective = grammar.Directive{
	Name: "Keyword",
	Parse: func(p *grammar.Parser, d *grammar.Draft, args []string) {
		slot := d.Def().AttrSlot(args[0])
		if slot.Optional && p.At("%") {
			return
		}
		loc := p.Loc()
		keywords := lists.Map(slot.Kind.Cases, withoutEnum)
		keyword := p.Keyword()
		if !slices.Contains(keywords, keyword) {
			p.Failf(loc, "expected one of %s, but found '%s'", strings.Join(keywords, ", "), keyword)
		}
		d.SetAttr(slot.Name, slot.Kind.Case(slot.Kind.Cases[slices.Index(keywords, keyword)]))
	},
	Print: func(p *grammar.Printer, op *payload.Op, args []string) {
		if op.HasAttr(args[0]) {
			p.Print(" ", Keyword(op, args[0]))
		}
	},
}

func tokenType() *payload.Type { return payload.DialectType("gpu.async.token", "") }

var (
	token        = &payload.Constraint{Name: "a !gpu.async.token", Match: func(t *payload.Type) bool { return t == tokenType() }}
	dependencies = payload.Slot{Name: "asyncDependencies", Type: token, Arity: payload.Variadic}
	tokenResult  = payload.Slot{Name: "asyncToken", Type: token, Arity: payload.Optional}
)

// asyncFormat is `async [%token, ...]`, either part of which may be left out.
const asyncFormat = "custom<Async>(type($asyncToken), $asyncDependencies) "

var asyncDirective = grammar.Directive{
	Name:  "Async",
	Parse: func(p *grammar.Parser, d *grammar.Draft, _ []string) { parseAsync(p, d) },
	Print: func(p *grammar.Printer, op *payload.Op, _ []string) { printAsync(p, op) },
}

func parseAsync(p *grammar.Parser, d *grammar.Draft) {
	if p.Accept("async") {
		d.SetTypes(tokenResult.Name, tokenType())
	}
	if p.At("[") {
		d.AddOperands(dependencies.Name, p.RefsIn("[")...)
		d.SetTypes(dependencies.Name, tokenType())
	}
}

// Token returns the token that an asynchronous op gives, or nil.
func Token(op *payload.Op) *payload.Value {
	if op.NumResults() == 0 || op.Result(op.NumResults()-1).Type() != tokenType() {
		return nil
	}
	return op.Result(op.NumResults() - 1)
}

func printAsync(p *grammar.Printer, op *payload.Op) {
	separator := ""
	if Token(op) != nil {
		p.Print("async")
		separator = " "
	}
	awaited := op.Group(dependencies.Name)
	if len(awaited) > 0 {
		p.Print(separator, "[", awaited, "]")
	}
}

func parseArguments(p *grammar.Parser) (args []grammar.Argument) {
	p.List("(", func() {
		loc := p.Loc()
		args = append(args, p.Argument())
		if args[len(args)-1].Type == nil {
			p.Failf(loc, "this argument needs a type")
		}
	})
	return args
}

// storeArgumentAttrs keeps the arguments' attributes under a name, if any has some.
func storeArgumentAttrs(d *grammar.Draft, name string, args []grammar.Argument) {
	hasAttrs := func(arg grammar.Argument) bool { return len(arg.Attrs.Entries()) > 0 }
	dictOf := func(arg grammar.Argument) *payload.DictAttr { return payload.Dict(arg.Attrs.Entries()...) }
	if slices.ContainsFunc(args, hasAttrs) {
		d.SetAttr(name, payload.ArrayOf(lists.Map(args, dictOf)))
	}
}

// argumentAttrs returns one entry of what storeArgumentAttrs kept, or nil.
func argumentAttrs(op *payload.Op, name string, position int) *payload.DictAttr {
	list, _ := op.Attr(name).(*payload.ArrayAttr)
	if position >= len(list.Elems()) {
		return nil
	}
	dict, _ := list.Elems()[position].(*payload.DictAttr)
	return dict
}

func attributionAttrs(space Space) string { return space.String() + "_attrib_attrs" }

// parseAttributions reads `workgroup(%a : type) private(%b : type)`, and returns the buffers in that order.
func parseAttributions(p *grammar.Parser, d *grammar.Draft) (all []grammar.Argument) {
	for _, space := range [...]Space{Workgroup, Private} {
		var args []grammar.Argument
		if p.Accept(space.String()) {
			args = parseArguments(p)
		}
		storeArgumentAttrs(d, attributionAttrs(space), args)
		if space == Workgroup {
			d.SetAttr(workgroupCount, payload.Int(payload.I64, int64(len(args))))
		}
		all = append(all, args...)
	}
	return all
}

func printAttributions(p *grammar.Printer, k Kernel) {
	for _, space := range [...]Space{Workgroup, Private} {
		buffers := k.Attributions(space)
		separator := " " + space.String() + "("
		for i, buffer := range buffers {
			p.Print(separator, buffer, " : ", buffer.Type())
			attrs := argumentAttrs(k.Op, attributionAttrs(space), i)
			if len(attrs.Entries()) > 0 {
				p.Print(" ", attrs)
			}
			separator = ", "
		}
		if len(buffers) > 0 {
			p.Print(")")
		}
	}
}
