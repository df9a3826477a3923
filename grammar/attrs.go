package grammar

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar/internal/closed"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// Attr reads any attribute.
func (p *Parser) Attr() payload.Attr {
	return cached(p, p.attrs, func() payload.Attr { return p.buildAttr(p.rules().Attribute()) })
}

// AttrOf reads an attribute as a format spells one of that kind.
func (p *Parser) AttrOf(kind *payload.AttrKind) payload.Attr {
	start := p.pos
	attr := p.readAttrOf(kind)
	switch {
	case kind.Allows(attr):
	case kind.Cases != nil:
		p.failCase(start, kind, kind.Keyword(attr))
	default:
		p.failAt(start, "expected %s, but found %v", kind.Name, attr)
	}
	return attr
}

func (p *Parser) failCase(offset int, kind *payload.AttrKind, found string) {
	cases := slices.DeleteFunc(slices.Clone(kind.Cases), func(keyword string) bool { return keyword == "" })
	fail(suggest(payload.Errorf(p.source.At(offset), "'%s' is not one of %s", found, strings.Join(cases, ", ")), found, cases))
}

func (p *Parser) readAttrOf(kind *payload.AttrKind) payload.Attr {
	switch start := p.pos; {
	case kind == nil:
	case kind.Dialect != "" && (p.At("<") || p.At("#"+kind.Dialect+"<")):
		open := start + strings.IndexByte(string(p.text[start:]), '<')
		end := p.text.bracketsEnd(open)
		if end < 0 {
			p.failAt(open, "this '<' is never closed")
		}
		name, body := p.dialectParts("#" + kind.Dialect + p.take(end)[open-start:])
		return payload.DialectAttr{Name: name, Body: body}
	case p.At("#"):
	case kind.Cases != nil:
		keyword := p.name()
		if !slices.Contains(kind.Cases, keyword) {
			p.failCase(start, kind, keyword)
		}
		return kind.Case(keyword)
	case kind.Type != nil:
		return p.number(p.literal(), kind.Type)
	case kind.Elem != nil && !p.At("array"):
		var elems []payload.Attr
		p.List("[", func() { elems = append(elems, p.number(p.literal(), kind.Elem)) })
		return payload.DenseArray(kind.Elem, elems...)
	case kind == payload.SymbolName:
		return payload.StringAttr(p.symbolName())
	case p.At(`"`):
		return payload.StringAttr(p.quoted())
	}
	return p.Attr()
}

// atAttr reports whether an attribute of a kind is next.
func (p *Parser) atAttr(kind *payload.AttrKind) bool {
	switch word := p.peekWord(); {
	case p.At("#"):
		return true
	case kind == nil:
	case kind.Dialect != "":
		return p.At("<")
	case kind.Cases != nil:
		return p.At(`"`) || word != "" && slices.Contains(kind.Cases, word)
	case kind.Type != nil:
		return p.AtInt() || kind.Type == payload.I1 && (word == "true" || word == "false")
	case kind.Elem != nil:
		return p.At("[") || word == "array"
	case kind == payload.SymbolName || kind == payload.SymbolRef:
		return p.At("@")
	case kind == payload.AnyString:
		return p.At(`"`)
	case p.At("{"):
		return kind.Allows(payload.Dict())
	case p.At("("):
		return kind.Allows(payload.FunctionOf(nil, nil))
	}
	opens, _ := opener(text(p.peekWord()))
	return strings.IndexByte(`[{"@`, p.peek()) >= 0 || p.AtInt() || p.atType() || wordAttr(p.peekWord()) != nil || opens != 0
}

// AttrDict reads {name = value, ...} into d, if it is next.
func (p *Parser) AttrDict(d *Draft) {
	if !p.At("{") {
		return
	}
	start := p.pos
	before := d.attrs
	var entries []payload.NamedAttr
	if p.atParameters(d) {
		entries = p.dictWithHoles(d)
	} else {
		entries = p.Attr().(*payload.DictAttr).Entries()
	}
	for _, entry := range entries {
		if slices.ContainsFunc(before, func(attr payload.NamedAttr) bool { return attr.Name == entry.Name }) {
			p.failAt(start, "attribute '%s' is given twice", entry.Name)
		}
		d.attrs = append(d.attrs, entry)
	}
}

// AttrDictWithKeyword reads attributes {name = value, ...} into d, if it is next.
func (p *Parser) AttrDictWithKeyword(d *Draft) {
	if p.Accept("attributes") {
		if !p.At("{") {
			p.expected("'{'")
		}
		p.AttrDict(d)
	}
}

func wordAttr(word string) payload.Attr {
	switch word {
	case "true", "false":
		return payload.Bool(word == "true")
	case "unit":
		return payload.UnitAttr{}
	}
	return nil
}

func (p *Parser) buildAttr(node closed.IAttributeContext) payload.Attr {
	if asType := node.GetAsType(); asType != nil {
		if attr := wordAttr(asType.GetStart().GetText()); attr != nil {
			return attr
		}
		if first := asType.GetStart(); first.GetTokenType() == closed.ClosedWORD && scalarType(first.GetText()) == nil {
			p.failAt(first.GetStart(), "expected an attribute, but found '%s'", first.GetText())
		}
		return p.buildType(asType)
	}
	var t *payload.Type
	if node.GetOf() != nil {
		t = p.buildType(node.GetOf())
	}
	if node.GetValue() != nil {
		return p.number(buildLiteral(node.GetValue()), t)
	}
	switch head := node.GetHead(); head.GetTokenType() {
	case closed.ClosedSTRING:
		s := payload.StringAttr(p.unquote(head.GetText(), head.GetStart()))
		if t == nil || t == payload.None {
			return s
		}
		return payload.TextAttr{Text: s.String(), Type: t}
	case closed.ClosedATTR_ALIAS:
		return p.alias(head)
	case closed.ClosedATTR_NAME:
		name, body := p.dialectParts(head.GetText())
		return payload.DialectAttr{Name: name, Body: body, Type: t}
	case closed.ClosedELEMENTS:
		return p.elements(head.GetStart(), t)
	case closed.ClosedRESOURCE:
		if !t.IsShaped() {
			p.failAt(head.GetStart(), "the type of a dense_resource must be shaped, and %v is not", t)
		}
		return payload.ResourceAttr{Resource: p.resource(p.buildName(node.GetKey())), Type: t}
	case closed.ClosedSYMBOL:
		return p.buildSymbolRef(node)
	case closed.ClosedLSQUARE:
		return payload.Array(lists.Map(node.GetMembers(), p.buildAttr)...)
	case closed.ClosedLBRACE:
		return p.buildDict(node.GetEntries())
	case closed.ClosedARRAY:
		return p.buildDenseArray(node, t)
	case closed.ClosedSTRIDED:
		return p.buildStrided(node)
	case closed.ClosedDISTINCT:
		return p.buildDistinct(node)
	case closed.ClosedLOC:
		return p.buildLocation(node.GetPlace())
	}
	return p.buildAffine(node)
}

func (p *Parser) buildName(node closed.INameContext) string {
	return p.unquote(node.GetWord().GetText(), node.GetWord().GetStart())
}

func (p *Parser) buildSymbolRef(node closed.IAttributeContext) payload.Attr {
	ref := payload.SymbolRefAttr{Name: p.unquote(node.GetHead().GetText()[1:], node.GetHead().GetStart()+1)}
	var nested []payload.Attr
	for _, name := range node.GetNested() {
		nested = append(nested, payload.StringAttr(p.unquote(name.GetText()[1:], name.GetStart()+1)))
	}
	if nested != nil {
		ref.Nested = payload.Array(nested...)
	}
	return ref
}

func (p *Parser) buildDict(nodes []closed.IEntryContext) payload.Attr {
	entries := make([]payload.NamedAttr, len(nodes))
	seen := map[string]bool{}
	for i, node := range nodes {
		name := p.buildName(node.GetKey())
		if name == "" {
			p.failAt(node.GetStart().GetStart(), "an attribute's name cannot be empty")
		}
		if seen[name] {
			p.failAt(node.GetStart().GetStart(), "attribute '%s' is given twice", name)
		}
		seen[name] = true
		entries[i] = payload.NamedAttr{Name: name, Value: payload.UnitAttr{}}
		if node.GetValue() != nil {
			entries[i].Value = p.buildAttr(node.GetValue())
		}
	}
	return payload.Dict(entries...)
}

func (p *Parser) buildDenseArray(node closed.IAttributeContext, elem *payload.Type) payload.Attr {
	if !elem.IsInt() && !elem.IsFloat() || elem.Width() == 0 || elem.Width() != 1 && elem.Width()%8 != 0 {
		p.failAt(node.GetStart().GetStart(), "an array holds i1, or integers or floats of whole bytes, not %v", elem)
	}
	return payload.DenseArray(elem, lists.Map(node.GetScalars(), func(scalar closed.IScalarContext) payload.Attr {
		if word := scalar.GetWord(); word != nil {
			return p.number(literal{digits: word.GetText(), offset: word.GetStart()}, elem)
		}
		return p.number(buildLiteral(scalar.GetValue()), elem)
	})...)
}

func (p *Parser) buildStrided(node closed.IAttributeContext) payload.Attr {
	size := func(node closed.ISizeContext) int64 {
		if node.GetValue() == nil {
			return payload.Dynamic
		}
		return p.integer(buildLiteral(node.GetValue()), payload.Index).Value
	}
	offset := int64(0)
	if label := node.GetLabel(); label != nil {
		if label.GetText() != "offset" {
			p.failAt(label.GetStart(), "expected 'offset', but found '%s'", label.GetText())
		}
		offset = size(node.GetOffset())
	}
	return payload.Strided(lists.Map(node.GetSizes(), size), offset)
}

func (p *Parser) buildDistinct(node closed.IAttributeContext) payload.Attr {
	attr := payload.DistinctAttr{ID: p.natural(node.GetLabel()), Of: payload.UnitAttr{}}
	for _, member := range node.GetMembers() {
		attr.Of = p.buildAttr(member)
	}
	if first := p.distinct[attr.ID]; first != nil && first != attr.Of {
		p.failAt(node.GetStart().GetStart(), "distinct[%d] already stands for %v", attr.ID, first)
	}
	p.distinct[attr.ID] = attr.Of
	return attr
}
