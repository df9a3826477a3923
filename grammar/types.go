package grammar

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/antlr4-go/antlr/v4"

	"github.com/tinytile/tinytile/grammar/internal/closed"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/payload"
)

const widestInteger = 1<<24 - 1

// Type reads a type.
func (p *Parser) Type() *payload.Type {
	word := p.peekWord()
	if t := scalarType(word); t != nil {
		p.take(p.pos + len(word))
		return t
	}
	return cached(p, p.types, func() *payload.Type { return p.buildType(p.rules().AnyType()) })
}

// Types reads one or more types, separated by commas.
func (p *Parser) Types() []*payload.Type { return p.appendTypes(nil) }

func (p *Parser) appendTypes(types []*payload.Type) []*payload.Type {
	for types = append(types, p.Type()); p.Accept(","); {
		types = append(types, p.Type())
	}
	return types
}

// ArrowTypes reads -> type or -> (types), if an arrow is next.
func (p *Parser) ArrowTypes() (types []*payload.Type) {
	if !p.Accept("->") {
		return nil
	}
	if !p.At("(") {
		return []*payload.Type{p.Type()}
	}
	p.List("(", func() { types = append(types, p.Type()) })
	return types
}

// FunctionType reads (types) -> types.
func (p *Parser) FunctionType() *payload.Type {
	if !p.At("(") {
		p.expected("a function type, such as (i32) -> i32")
	}
	return p.Type()
}

func (p *Parser) atType() bool {
	switch word := p.peekWord(); word {
	case "tensor", "memref", "vector", "complex", "tuple":
		return true
	default:
		return p.At("(") || p.At("!") || scalarType(word) != nil
	}
}

// scalarType is the type that a word names, or nil.
func scalarType(word string) *payload.Type {
	switch word {
	case "":
		return nil
	case "index":
		return payload.Index
	case "none":
		return payload.None
	}
	sign := payload.Signless
	switch word[0] {
	case 'f', 'b', 't':
		if len(word) > 2 && (isDigit(word[1]) || word[1] == 'f') {
			return payload.FloatType(word)
		}
	case 's':
		sign = payload.Signed
		word = word[1:]
	case 'u':
		sign = payload.Unsigned
		word = word[1:]
	}
	if len(word) < 2 || word[0] != 'i' || !isDigit(word[1]) {
		return nil
	}
	if width, err := strconv.Atoi(word[1:]); err == nil && width <= widestInteger {
		return payload.IntTypeOf(width, sign)
	}
	return nil
}

func (p *Parser) buildType(node closed.IAnyTypeContext) *payload.Type {
	function := node.GetFunction()
	if function == nil {
		return p.buildPlainType(node.GetPlain())
	}
	inputs := lists.Map(function.GetInputs().GetMembers(), p.buildType)
	if function.GetResult() != nil {
		return payload.FunctionOf(inputs, []*payload.Type{p.buildPlainType(function.GetResult())})
	}
	return payload.FunctionOf(inputs, lists.Map(function.GetResults().GetMembers(), p.buildType))
}

func (p *Parser) buildPlainType(node closed.IPlainTypeContext) *payload.Type {
	head := node.GetHead()
	members := lists.Map(node.GetMembers(), p.buildType)
	switch head.GetTokenType() {
	case closed.ClosedSHAPE:
		return p.buildShaped(head, members[0], lists.Map(node.GetExtras(), p.buildAttr))
	case closed.ClosedTUPLE:
		return payload.TupleOf(members...)
	case closed.ClosedCOMPLEX:
		if !members[0].IsInt() && !members[0].IsFloat() {
			p.failAt(head.GetStart(), "the parts of a complex number are integers or floats, not %v", members[0])
		}
		return payload.ComplexOf(members[0])
	case closed.ClosedTYPE_NAME:
		if !strings.ContainsAny(head.GetText(), ".<") {
			return p.alias(head).(*payload.Type)
		}
		if t := p.buildLLVMType(head); t != nil {
			return t
		}
		return payload.DialectType(p.dialectParts(head.GetText()))
	}
	t := scalarType(head.GetText())
	if t == nil {
		p.failAt(head.GetStart(), "expected a type, but found '%s'", head.GetText())
	}
	return t
}

func (p *Parser) alias(name antlr.Token) payload.Attr {
	attr := p.aliases[name.GetText()]
	if attr == nil {
		d := payload.Errorf(p.source.At(name.GetStart()), "%s is not defined before this use", name.GetText())
		fail(suggest(d, name.GetText(), slices.Collect(maps.Keys(p.aliases))))
	}
	return attr
}

// suggest adds the candidate that a word may be a misspelling of.
func suggest(d *payload.Diagnostic, word string, candidates []string) *payload.Diagnostic {
	if nearest := spell.Nearest(word, candidates); nearest != "" {
		d.Message += "; did you mean " + nearest + "?"
	}
	return d
}

func isDialectType(t *payload.Type) bool {
	name, _ := t.Dialect()
	return name != ""
}

func (p *Parser) buildShaped(head antlr.Token, elem *payload.Type, extras []payload.Attr) *payload.Type {
	at := head.GetStart()
	kind := head.GetText()[:len("tensor")]
	shape, scalable, unranked := p.buildShape(head)
	nests := elem.IsComplex() || elem.IsVector() || kind == "memref" && elem.IsMemRef()
	if elem.Width() == 0 && !elem.IsInt() && !isDialectType(elem) && (kind == "vector" || !nests) {
		p.failAt(at, "a %s cannot have elements of type %v", kind, elem)
	}
	if kind != "vector" && slices.Contains(scalable, true) {
		p.failAt(at, "only a vector can have a scalable dimension")
	}
	switch {
	case kind == "memref" && unranked:
		return p.placeMemRef(at, payload.UnrankedMemRefOf(elem), extras)
	case kind == "memref":
		return p.placeMemRef(at, payload.MemRefOf(shape, elem), extras)
	case len(extras) > 1, len(extras) == 1 && (kind == "vector" || unranked):
		p.failAt(at, "%v cannot follow the element type of this %s", extras[len(extras)-1], kind)
	case kind == "vector":
		if unranked || slices.ContainsFunc(shape, func(size int64) bool { return size <= 0 }) {
			p.failAt(at, "the sizes of a vector must be positive constants")
		}
		return payload.ScalableVectorOf(shape, scalable, elem)
	case unranked:
		return payload.UnrankedTensorOf(elem)
	case len(extras) == 1:
		return payload.TensorOf(shape, elem).WithEncoding(extras[0])
	}
	return payload.TensorOf(shape, elem)
}

func (p *Parser) buildShape(head antlr.Token) (shape []int64, scalable []bool, unranked bool) {
	p.text.dimensions(p.text.skipSpace(p.text.wordEnd(head.GetStart()))+1, func(at int, isScalable bool) {
		size := payload.Dynamic
		if unranked || p.text[at] == '*' && len(shape) > 0 {
			p.failAt(at, "'*' stands for the whole shape, so no other size can be beside it")
		}
		unranked = p.text[at] == '*'
		if isDigit(p.text[at]) {
			var err error
			if size, err = strconv.ParseInt(string(p.text[at:p.text.digitsEnd(at)]), 10, 64); err != nil {
				p.failAt(at, "this size does not fit in 63 bits")
			}
		}
		shape = append(shape, size)
		scalable = append(scalable, isScalable)
	})
	return shape, scalable, unranked
}

// placeMemRef adds a layout, a memory space, or both.
func (p *Parser) placeMemRef(at int, t *payload.Type, extras []payload.Attr) *payload.Type {
	for i, extra := range extras {
		rank := -1
		switch extra := extra.(type) {
		case *payload.AffineMap:
			rank = extra.NumDims()
		case *payload.StridedLayout:
			rank = len(extra.Strides())
		case payload.IntAttr, payload.StringAttr, *payload.DictAttr, payload.DialectAttr:
		default:
			p.failAt(at, "%v is neither a layout nor a memory space", extra)
		}
		switch {
		case rank >= 0 && i > 0, rank < 0 && i < len(extras)-1:
			p.failAt(at, "a memref takes at most one layout and then one memory space")
		case rank < 0:
			t = t.WithMemorySpace(extra)
		case !t.IsRanked():
			p.failAt(at, "an unranked memref cannot have a layout")
		case rank != t.Rank():
			p.failAt(at, "the layout has %s, but the memref has %d", spell.Counted(rank, "dimension"), t.Rank())
		default:
			t = t.WithLayout(extra)
		}
	}
	return t
}
