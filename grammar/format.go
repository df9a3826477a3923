package grammar

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// A format is the one description of an op's custom syntax. It is compiled, on first use, into a tree of elements, which
// format_parse.go walks to read an op and format_print.go to print it. Both walk the same tree, so they cannot drift apart.
//
// 	"$lhs `,` $rhs attr-dict `:` type($result)"  =>  operand, literal, operand, attributes, literal, type

type elementKind uint8

const (
	literalElement elementKind = iota
	spaceElement
	operandElement // Also the argument of type(), where it may be a result.
	attrElement
	regionElement
	successorElement
	typeElement
	functionTypeElement
	attrDictElement
	groupElement
	clausesElement
	customElement
)

// Values of element.index that stand for more than one slot.
const (
	every       = -1 // All operands, regions or successors.
	everyResult = -2
)

// element is one piece of a compiled format.
type element struct {
	kind  elementKind
	text  string // A literal, or the name of a slot.
	index int    // Of the slot, as for slotAt; or of the attribute, region or successor.
	arity payload.Arity
	attr  *payload.AttrSlot
	// spaced says that a space is printed first.
	spaced bool
	// qualified keeps an attribute's prefix; silent is a unit attribute that its group's presence spells;
	// anchor decides whether its group is printed; and keyword is that of attr-dict-with-keyword.
	qualified, silent, anchor, keyword bool
	// parts is the arguments of a directive or the contents of a group, and otherwise its alternative.
	// For an oilist, each part is a group.
	parts, otherwise []*element
	directive        *Directive
	args             []string
}

type format struct {
	elements []*element
	// spelled lists the attributes that attr-dict leaves out.
	spelled []string
	// listsAll says that `operands` is used, so that attr-dict must show their division.
	listsAll bool
}

type formatKey struct {
	def    *payload.OpDef
	source string
}

var formats sync.Map

// formatOf compiles a format on first use. A faulty one is a bug in the definition, so it panics.
func formatOf(def *payload.OpDef, source string) *format {
	if f, ok := formats.Load(formatKey{def, source}); ok {
		return f.(*format)
	}
	c := formatCompiler{def: def, source: text(source), format: &format{}}
	c.advance(0)
	c.elements = c.sequence()
	if c.pos < len(source) {
		c.failf("unexpected %q", source[c.pos:])
	}
	(&spacer{wanted: true}).space(c.elements)
	formats.Store(formatKey{def, source}, c.format)
	return c.format
}

// CheckFormats reports a fault in any format of a definition, which would otherwise panic on first use.
func CheckFormats(def *payload.OpDef) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	formatOf(def, def.Format)
	for _, older := range syntaxOf(def).Older {
		formatOf(def, older.Format)
		if older.Def != nil {
			formatOf(older.Def, older.Def.Format)
		}
	}
	return nil
}

type formatCompiler struct {
	*format
	def    *payload.OpDef
	source text
	pos    int
}

func (c *formatCompiler) failf(format string, args ...any) {
	panic("the format of " + c.def.Name + ": " + fmt.Sprintf(format, args...))
}

func (c *formatCompiler) advance(n int) string {
	taken := c.source[c.pos : c.pos+n]
	c.pos = c.source.skipSpace(c.pos + n)
	return string(taken)
}

func (c *formatCompiler) accept(token byte) bool {
	if c.source.at(c.pos) != token {
		return false
	}
	c.advance(1)
	return true
}

func (c *formatCompiler) expect(token byte) {
	if !c.accept(token) {
		c.failf("expected %q before %q", token, c.source[c.pos:])
	}
}

func (c *formatCompiler) word() string {
	end := c.pos
	for inWord(c.source.at(end)) || c.source.at(end) == '-' {
		end++
	}
	return c.advance(end - c.pos)
}

func (c *formatCompiler) delimited(quote byte) string {
	length := strings.IndexByte(string(c.source[c.pos+1:]), quote)
	if length < 0 {
		c.failf("%q is not closed", quote)
	}
	return c.advance(length + 2)[1 : length+1]
}

func (c *formatCompiler) sequence() (elements []*element) {
	for c.pos < len(c.source) && c.source[c.pos] != ')' && c.source[c.pos] != '|' {
		e := c.element()
		e.anchor = c.accept('^')
		elements = append(elements, e)
	}
	return elements
}

func (c *formatCompiler) arguments() (parts []*element) {
	c.expect('(')
	for !c.accept(')') {
		parts = append(parts, c.element())
		c.accept(',')
	}
	return parts
}

func (c *formatCompiler) element() *element {
	switch c.source.at(c.pos) {
	case '`':
		literal := strings.Replace(c.delimited('`'), `\n`, "\n", 1)
		if strings.TrimSpace(literal) == "" {
			return &element{kind: spaceElement, text: literal}
		}
		return &element{kind: literalElement, text: literal}
	case '"':
		return &element{kind: literalElement, text: c.delimited('"')}
	case '(':
		return c.group()
	case '$':
		return c.variable(c.word()[1:])
	}
	switch word := c.word(); word {
	case "attr-dict", "attr-dict-with-keyword":
		return &element{kind: attrDictElement, text: "attr-dict", keyword: word != "attr-dict"}
	case "operands":
		c.listsAll = true
		return &element{kind: operandElement, text: word, index: every, arity: payload.Variadic}
	case "results":
		return &element{kind: operandElement, text: word, index: everyResult, arity: payload.Variadic}
	case "regions":
		return &element{kind: regionElement, text: word, index: every, arity: payload.Variadic}
	case "successors":
		return &element{kind: successorElement, text: word, index: every, arity: payload.Variadic}
	case "type":
		return c.typesOf(typeElement, 1).parts[0]
	case "functional-type":
		return c.typesOf(functionTypeElement, 2)
	case "qualified", "ref":
		e := c.arguments()[0]
		e.qualified = true
		return e
	case "oilist":
		return c.clauses()
	case "custom":
		return c.custom()
	}
	c.failf("unexpected %q", c.source[c.pos:])
	return nil
}

func (c *formatCompiler) typesOf(kind elementKind, count int) *element {
	listsAll := c.listsAll
	e := &element{kind: kind, parts: c.arguments()}
	c.listsAll = listsAll
	if len(e.parts) != count || slices.ContainsFunc(e.parts, func(part *element) bool { return part.kind != operandElement }) {
		c.failf("only operands and results have types")
	}
	for _, part := range e.parts {
		part.kind = typeElement
	}
	return e
}

func (c *formatCompiler) variable(name string) *element {
	if i := slotIndex(c.def, name); i >= 0 {
		return &element{kind: operandElement, text: name, index: i, arity: slotAt(c.def, i).Arity}
	}
	if slot := c.def.AttrSlot(name); slot != nil {
		c.spelled = append(c.spelled, name)
		return &element{kind: attrElement, text: name, attr: slot}
	}
	if i := slices.IndexFunc(c.def.Regions, func(slot payload.RegionSlot) bool { return slot.Name == name }); i >= 0 {
		return &element{kind: regionElement, text: name, index: i, arity: c.def.Regions[i].Arity}
	}
	i := slices.IndexFunc(c.def.Successors, func(slot payload.Slot) bool { return slot.Name == name })
	if i < 0 {
		c.failf("nothing is named $%s", name)
	}
	return &element{kind: successorElement, text: name, index: i, arity: c.def.Successors[i].Arity}
}

func (e *element) isUnitAttr() bool { return e.kind == attrElement && e.attr.Kind == payload.Unit }

func (c *formatCompiler) group() *element {
	c.expect('(')
	e := &element{kind: groupElement, parts: c.sequence()}
	c.expect(')')
	if c.accept(':') {
		c.expect('(')
		e.otherwise = c.sequence()
		c.expect(')')
	}
	c.expect('?')
	anchors := 0
	for i, part := range slices.Concat(e.parts, e.otherwise) {
		if part.anchor {
			part.silent = i > 0 && part.isUnitAttr()
			anchors++
		}
	}
	if anchors != 1 {
		c.failf("an optional group needs exactly one anchor")
	}
	return e
}

func (c *formatCompiler) clauses() *element {
	e := &element{kind: clausesElement}
	for c.expect('('); !c.accept(')'); c.accept('|') {
		parts := c.sequence()
		if len(parts) == 0 || parts[0].kind != literalElement {
			c.failf("each clause of an oilist starts with a literal")
		}
		if len(parts) == 2 {
			parts[1].silent = parts[1].isUnitAttr()
		}
		e.parts = append(e.parts, &element{kind: groupElement, parts: parts})
	}
	return e
}

func (c *formatCompiler) custom() *element {
	c.expect('<')
	e := &element{kind: customElement, text: c.word()}
	c.expect('>')
	e.parts = c.arguments()
	e.args = lists.Map(e.parts, func(part *element) string { return part.text })
	directives := syntaxOf(c.def).Directives
	switch i := slices.IndexFunc(directives, func(d Directive) bool { return d.Name == e.text }); {
	case i >= 0:
		e.directive = &directives[i]
	case e.text == "DynamicIndexList" && len(e.parts) >= 2:
		e.directive = indexListOf(e.parts).directive()
	default:
		c.failf("its Syntax has no directive named %s", e.text)
	}
	return e
}

// spacer decides where spaces are printed. As in MLIR, that depends on the format alone,
// whichever optional parts are present.
type spacer struct{ wanted, afterPunctuation bool }

func (s *spacer) space(elements []*element) {
	for _, e := range elements {
		switch {
		case e.silent:
		case e.kind == literalElement:
			tight := "<>(){}[],"
			if s.afterPunctuation {
				tight = ">)}],"
			}
			e.spaced = s.wanted && (len(e.text) > 1 || !strings.Contains(tight, e.text))
			s.wanted = len(e.text) > 1 || !strings.Contains("<({[", e.text)
			s.afterPunctuation = !startsWord(e.text[0])
		case e.kind == spaceElement:
			s.wanted = false
			s.afterPunctuation = e.text == "" || e.text == "\n" && s.afterPunctuation
		case e.kind == groupElement, e.kind == clausesElement:
			s.space(e.parts)
			s.space(e.otherwise)
		case e.kind == attrDictElement:
			s.afterPunctuation = false
		default:
			e.spaced = s.wanted || !s.afterPunctuation
			s.wanted = true
			s.afterPunctuation = false
		}
	}
}
