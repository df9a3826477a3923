package grammar

import (
	"io"

	"github.com/tinytile/tinytile/payload"
)

const pending = "grammar: not implemented yet"

// ParseOptions adjusts Parse.
type ParseOptions struct {
	// AllowUnregistered accepts, in generic form, ops that no dialect defines.
	AllowUnregistered bool
	// Start and End, unless both are 0, limit reading to that range of bytes.
	Start, End int
}

// Parse reads a module, implicit if need be. It does not verify it. An error is a *payload.Diagnostic.
func Parse(ctx *payload.Context, src *payload.Source, options ParseOptions) (*payload.Op, error) {
	panic(pending)
}

// ParseAttr reads one attribute.
func ParseAttr(text string) (payload.Attr, error) { panic(pending) }

// ParseType reads one type.
func ParseType(text string) (*payload.Type, error) { panic(pending) }

// Decode turns a file's bytes into a source, whichever way it was saved.
func Decode(name string, data []byte) (*payload.Source, error) { panic(pending) }

// PrintOptions adjusts Print.
type PrintOptions struct {
	Generic, LocalScope, DebugInfo, SkipRegions bool
	// Lines is told the first and last line, from 1, of each op that was printed.
	Lines func(op *payload.Op, first, last int)
	// ValueName, unless it returns "", chooses a value's name, without the %.
	ValueName func(*payload.Value) string
}

// Print writes an op, with a final newline only if it is the root.
func Print(w io.Writer, op *payload.Op, options PrintOptions) error { panic(pending) }

// Text is what Print writes.
func Text(op *payload.Op, options PrintOptions) string { panic(pending) }

// Parser is what parse hooks read with. A method that fails does not return.
type Parser struct{}

// Loc is where the next token starts.
func (p *Parser) Loc() payload.Loc { panic(pending) }

// Failf stops reading with an error at loc.
func (p *Parser) Failf(loc payload.Loc, format string, args ...any) { panic(pending) }

// Builder makes ops for regions that the text leaves out; use it through At.
func (p *Parser) Builder() *payload.Builder { panic(pending) }

// At reports whether a keyword or punctuation is next. "%", "@", "^", "#" and `"` test a token's first character.
func (p *Parser) At(token string) bool { panic(pending) }

// Accept consumes a keyword or punctuation, if it is next.
func (p *Parser) Accept(token string) bool { panic(pending) }

// Expect consumes keywords or punctuation.
func (p *Parser) Expect(tokens ...string) { panic(pending) }

// List reads open, items separated by commas (perhaps none), and the matching bracket.
func (p *Parser) List(open string, item func()) { panic(pending) }

// Keyword reads a bare identifier.
func (p *Parser) Keyword() string { panic(pending) }

// AtInt reports whether a number is next.
func (p *Parser) AtInt() bool { panic(pending) }

// Int reads an integer.
func (p *Parser) Int() int64 { panic(pending) }

// Ints reads [1, 2].
func (p *Parser) Ints() []int64 { panic(pending) }

// Attr reads any attribute.
func (p *Parser) Attr() payload.Attr { panic(pending) }

// AttrOf reads an attribute as a format spells one of that kind.
func (p *Parser) AttrOf(kind *payload.AttrKind) payload.Attr { panic(pending) }

// AttrDict reads {name = value, ...} into d, if it is next.
func (p *Parser) AttrDict(d *Draft) { panic(pending) }

// AttrDictWithKeyword reads attributes {name = value, ...} into d, if it is next.
func (p *Parser) AttrDictWithKeyword(d *Draft) { panic(pending) }

// Type reads a type.
func (p *Parser) Type() *payload.Type { panic(pending) }

// Types reads one or more types, separated by commas.
func (p *Parser) Types() []*payload.Type { panic(pending) }

// ArrowTypes reads -> type or -> (types), if an arrow is next.
func (p *Parser) ArrowTypes() []*payload.Type { panic(pending) }

// FunctionType reads (types) -> types.
func (p *Parser) FunctionType() *payload.Type { panic(pending) }

// Ref reads a value's name.
func (p *Parser) Ref() Ref { panic(pending) }

// Refs reads names separated by commas, perhaps none. It leaves a comma that no name follows.
func (p *Parser) Refs() []Ref { panic(pending) }

// RefsIn reads names in brackets: open is "(" or "[".
func (p *Parser) RefsIn(open string) []Ref { panic(pending) }

// IndexList reads [%n, 4] or (%n, 4). static has payload.Dynamic for each name.
func (p *Parser) IndexList(open string) (static []int64, refs []Ref) { panic(pending) }

// AffineRefs collects the values that affine expressions mention, each once.
type AffineRefs struct{ Dims, Symbols []Ref }

// AffineExpr reads an expression such as %i * 2 + symbol(%n).
func (p *Parser) AffineExpr(refs *AffineRefs) *payload.AffineExpr { panic(pending) }

// AffineMap reads such expressions in brackets. refs is the dimensions, then the symbols.
func (p *Parser) AffineMap(open string) (m *payload.AffineMap, refs []Ref) { panic(pending) }

// Argument reads %name, then `: type`, attributes and a location where they follow.
func (p *Parser) Argument() Argument { panic(pending) }

// Assignments reads (%arg = %value, ...). The caller gives the arguments their types.
func (p *Parser) Assignments() (args []Argument, values []Ref) { panic(pending) }

// Region reads {...}. args, if any, are those of its entry block.
// A terminator that the op's RegionSlot names is added afterwards, if it was left out.
func (p *Parser) Region(args ...Argument) *payload.Region { panic(pending) }

// Successor reads ^name.
func (p *Parser) Successor() *payload.Block { panic(pending) }

// ParseFunction is the Parse hook of an op like func.func, with the attributes sym_name,
// function_type, sym_visibility, arg_attrs and res_attrs, and one region.
func ParseFunction(p *Parser, d *Draft) { panic(pending) }

// PrintFunction is the Print hook that goes with ParseFunction.
func PrintFunction(p *Printer, op *payload.Op) { panic(pending) }

// Printer is what print hooks write with. It adds no spaces unless a method says so.
type Printer struct{}

// Print writes each part: a string as it is; an int, int64, *Value, *Block, *Type or other
// attribute; or a []*Value, []*Type or []int64, separated by commas.
func (p *Printer) Print(parts ...any) { panic(pending) }

// Newline starts a line, indented by extra spaces beyond the op.
func (p *Printer) Newline(extra int) { panic(pending) }

// AttrOf writes an attribute as a format spells one of that kind.
func (p *Printer) AttrOf(kind *payload.AttrKind, attr payload.Attr) { panic(pending) }

// AttrDict writes a space and the op's stored attributes, except those named; or nothing.
// operandSegmentSizes is not among them: see SegmentSizes.
func (p *Printer) AttrDict(op *payload.Op, elided ...string) { panic(pending) }

// AttrDictWithKeyword is AttrDict, after the word attributes.
func (p *Printer) AttrDictWithKeyword(op *payload.Op, elided ...string) { panic(pending) }

// SegmentSizes is the operandSegmentSizes of an op whose definition has segments.
func SegmentSizes(op *payload.Op) payload.NamedAttr { panic(pending) }

// FunctionType writes (inputs) -> results.
func (p *Printer) FunctionType(inputs, results []*payload.Type) { panic(pending) }

// ArrowTypes writes " -> type" or " -> (types)"; nothing if there are none.
func (p *Printer) ArrowTypes(types []*payload.Type) { panic(pending) }

// IndexList writes [%n, 4] or (%n, 4).
func (p *Printer) IndexList(open string, list []payload.Mixed) { panic(pending) }

// AffineExpr writes an expression over values, such as %i * 2 + symbol(%n).
func (p *Printer) AffineExpr(e *payload.AffineExpr, dims, symbols []*payload.Value) { panic(pending) }

// AffineMap writes a map's results over its operands, without brackets.
func (p *Printer) AffineMap(m *payload.AffineMap, operands []*payload.Value) { panic(pending) }

// Argument writes %name: type, then attrs unless it is nil or empty.
func (p *Printer) Argument(arg *payload.Value, attrs *payload.DictAttr) { panic(pending) }

// RegionStyle says what Printer.Region leaves out or adds. 0 prints all that there is.
type RegionStyle uint8

// The styles, which combine.
const (
	// HideArgs leaves out the entry block's label and arguments.
	HideArgs RegionStyle = 1 << iota
	// HideTerminator leaves out the entry block's terminator.
	HideTerminator
	// ShowEmptyBlock labels an entry block that has no ops.
	ShowEmptyBlock
)

// Region writes {...}.
func (p *Printer) Region(region *payload.Region, style RegionStyle) { panic(pending) }
