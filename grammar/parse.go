package grammar

import (
	"strings"

	"github.com/tinytile/tinytile/grammar/internal/closed"
	"github.com/tinytile/tinytile/payload"
)

// ParseOptions adjusts Parse.
type ParseOptions struct {
	// AllowUnregistered accepts, in generic form, the ops of dialects that MLIR does not have.
	AllowUnregistered bool
	// Start and End, unless both are 0, limit reading to that range of bytes.
	Start, End int
}

// Parser is what parse hooks read with. A method that fails does not return.
type Parser struct {
	source *payload.Source
	text   text
	pos    int // Where the next token starts.
	end    int // Where the last token ended.

	generated *closed.Closed
	tokens    tokenStream
	types     map[text]*payload.Type
	attrs     map[text]payload.Attr
	aliases   map[string]payload.Attr
	distinct  map[int64]payload.Attr
	resources map[string]*payload.Resource

	context  *payload.Context
	options  ParseOptions
	rewriter *payload.Rewriter
	readers  map[opKey]*opReader
	dialect  string // The prefix that ops may leave out.
	values   valueTable
	regions  []regionScope
	drafts   []*Draft // One for each depth, reused.
	// begun counts the regions that were opened, and bare holds those that were written as {}.
	begun    int
	bare     map[*payload.Region]bool
	operands []*payload.Value
	groups   [][]*payload.Value
	deferred []func() // What must wait for the end of the text.

	survey *survey // Nil unless reading goes on after errors.
}

func newParser(ctx *payload.Context, src *payload.Source, options ParseOptions) *Parser {
	p := &Parser{
		source: src, text: text(src.Text()), context: ctx, options: options, rewriter: payload.NewRewriter(ctx), dialect: "builtin",
		types: map[text]*payload.Type{}, attrs: map[text]payload.Attr{}, aliases: map[string]payload.Attr{},
		distinct: map[int64]payload.Attr{}, resources: map[string]*payload.Resource{},
		readers: map[opKey]*opReader{}, bare: map[*payload.Region]bool{},
		values: valueTable{defined: map[string]definition{}, forward: map[valueKey]forwardUse{}},
	}
	if options.Start != 0 || options.End != 0 {
		p.text = p.text[:options.End]
	}
	p.pos = p.text.skipSpace(options.Start)
	return p
}

// Parse reads a module, implicit if need be. It does not verify it. An error is a *payload.Diagnostic.
func Parse(ctx *payload.Context, src *payload.Source, options ParseOptions) (*payload.Op, error) {
	p := newParser(ctx, src, options)
	var module *payload.Op
	if d := attempt(func() { module = p.file() }); d != nil {
		return nil, d
	}
	return module, nil
}

// ParseAttr reads one attribute.
func ParseAttr(text string) (payload.Attr, error) { return parseAlone(text, (*Parser).Attr) }

// ParseType reads one type.
func ParseType(text string) (*payload.Type, error) { return parseAlone(text, (*Parser).Type) }

func parseAlone[T any](spelling string, read func(*Parser) T) (T, error) {
	p := newParser(nil, payload.NewSource("<text>", spelling), ParseOptions{})
	var value, none T
	if d := attempt(func() {
		value = read(p)
		if p.pos < len(p.text) {
			p.expected("nothing more")
		}
	}); d != nil {
		return none, d
	}
	return value, nil
}

// Builder makes ops for regions that the text leaves out; use it through At.
// Its location is that of the op being read.
func (p *Parser) Builder() *payload.Builder {
	p.rewriter.Loc = p.drafts[len(p.regions)-1].loc
	return p.rewriter.Builder
}

func (p *Parser) file() *payload.Op {
	top := payload.NewBlock()
	p.openRegion()
	for p.pos < len(p.text) {
		if p.survey != nil {
			p.recovering(top, p.topLevel)
		} else {
			p.topLevel(top)
		}
	}
	p.closeRegion()
	p.checkAllDefined()
	module := top.First()
	if module == top.Last() && module.Is("builtin.module") {
		p.rewriter.Move(module, payload.Point{})
	} else {
		def := p.context.Def("builtin.module")
		if def == nil {
			p.failAt(p.options.Start, "the context does not define builtin.module")
		}
		p.rewriter.Loc = p.source.At(p.options.Start).WithAttr(payload.LocationAttr{Kind: payload.LocationFile, Name: p.source.Name()})
		module = p.rewriter.At(payload.Point{}).CreateFrom(def, payload.Spec{Regions: []*payload.Region{payload.NewRegion(top)}})
	}
	for _, finish := range p.deferred {
		p.tolerating(finish)
	}
	return module
}

func (p *Parser) topLevel(top *payload.Block) {
	switch {
	case p.At("#"), p.At("!"):
		p.aliasDefinition()
	case p.At("{-#"):
		p.metadata()
	default:
		p.op(top)
	}
}

func (p *Parser) aliasDefinition() {
	start := p.pos
	name := p.take(p.text.suffixEnd(start + 1))
	switch {
	case len(name) == 1 || strings.Contains(name, "."):
		p.failAt(start, "'%s' cannot be an alias, which needs a name without a dot", name)
	case p.aliases[name] != nil:
		p.failAt(start, "%s is defined twice", name)
	}
	p.Expect("=")
	if name[0] == '!' {
		p.aliases[name] = p.Type()
	} else {
		p.aliases[name] = p.Attr()
	}
}
