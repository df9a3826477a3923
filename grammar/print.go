package grammar

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// PrintOptions adjusts Print.
type PrintOptions struct {
	// Generic uses no custom syntax, so it can print IR that does not verify. LocalScope uses no
	// aliases, and numbers values from the nearest isolated op. DebugInfo adds locations.
	Generic, LocalScope, DebugInfo, SkipRegions bool
	// Lines is told the first and last line, from 1, of each op that was printed.
	Lines func(op *payload.Op, first, last int)
	// ValueName, unless it returns "", chooses a value's name, without the %.
	ValueName func(*payload.Value) string
	// Excerpt writes the op as it stands in its parent's text, and reads nothing around it: ValueName must name the values from there.
	Excerpt bool
}

// Print writes an op. Only one without a parent, and not in LocalScope, is written as a
// file: with aliases, resources and a final newline.
func Print(w io.Writer, op *payload.Op, options PrintOptions) error {
	for _, part := range render(op, options) {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// Text is what Print writes.
func Text(op *payload.Op, options PrintOptions) string {
	return string(bytes.Join(render(op, options), nil))
}

// Printer is what print hooks write with. It adds no spaces unless a method says so.
type Printer struct {
	options PrintOptions
	// full holds the finished pieces of the output, so that a long one is never copied.
	full     [][]byte
	out      []byte
	indent   int
	line     int
	dialect  string // The prefix that ops leave out.
	names    *namer
	aliases  aliasTable
	speller  payload.Speller
	formats  map[*payload.OpDef]*format
	spans    []lineSpan
	pieces   int  // How many were allocated.
	isHelper bool // It prints stretches of a long block, beside others.
}

type lineSpan struct {
	op          *payload.Op
	first, last int
}

// Each piece of the output has twice the room of the last, up to a limit.
const (
	usualOpSize    = 512
	firstPieceSize = 2 << 10
	pieceSize      = 128 << 10
)

// endPiece goes on in the room that is left.
func (p *Printer) endPiece() {
	if len(p.out) > 0 {
		p.full = append(p.full, p.out)
		p.out = p.out[len(p.out):]
	}
}

func render(op *payload.Op, options PrintOptions) [][]byte {
	p := &Printer{options: options, names: nameValues(op, options), formats: map[*payload.OpDef]*format{}}
	p.speller.Alias = p.spelling
	t := &p.aliases
	t.enabled = op.Parent() == nil && !options.LocalScope
	t.needsSurvey = t.enabled && (options.Generic || options.DebugInfo)
	t.byAttr = map[payload.Attr]*alias{}
	t.counts = map[string]int{}
	var header []byte
	pass := func() {
		t.distinct = map[payload.DistinctAttr]int64{}
		t.isListed = map[*payload.Resource]bool{}
		t.resources = nil
		p.full = nil
		p.out = nil
		p.line = 1
		p.dialect = "builtin"
		if options.Excerpt && op.Parent() != nil {
			p.dialect = syntaxOf(op.Parent().Def()).DefaultDialect
		}
		p.spans = nil
		header = p.appendAliases(nil, false)
		p.op(op)
	}
	if !t.needsSurvey {
		pass()
	}
	if t.needsSurvey {
		t.byAttr = map[payload.Attr]*alias{}
		t.list = nil
		t.surveying = true
		pass()
		t.settle()
		pass()
	} else {
		t.settle()
		header = p.appendAliases(nil, false)
	}
	if t.enabled {
		p.out = t.appendResources(p.appendAliases(append(p.out, '\n'), true))
	}
	shift := bytes.Count(header, []byte{'\n'})
	for _, span := range p.spans {
		options.Lines(span.op, span.first+shift, span.last+shift)
	}
	return append(append([][]byte{header}, p.full...), p.out)
}

func (p *Printer) op(op *payload.Op) {
	if cap(p.out)-len(p.out) < usualOpSize {
		p.endPiece()
		p.out = make([]byte, 0, min(firstPieceSize<<min(p.pieces, 8), pieceSize))
		p.pieces++
	}
	location := ""
	if p.options.DebugInfo {
		location = p.opLocation(op)
	}
	p.out = p.names.appendResults(p.out, op)
	p.InlineOp(op)
	p.write(location)
}

// InlineOp writes an op on the current line, without its result names or location.
func (p *Printer) InlineOp(op *payload.Op) { p.names.within(op, p.form) }

func (p *Printer) form(op *payload.Op) {
	first := p.line
	if syntax := syntaxOf(op.Def()); p.options.Generic || syntax.Print == nil && op.Def().Format == "" {
		p.genericForm(op)
	} else if isParameterized(op) {
		p.formWithHoles(op, syntax)
	} else {
		p.customForm(op, syntax)
	}
	if p.options.Lines != nil {
		p.spans = append(p.spans, lineSpan{op, first, p.line})
	}
}

func (p *Printer) opLocation(op *payload.Op) string {
	p.aliases.deferring = true
	spelled := string(p.speller.Append(nil, locationOf(op.Loc())))
	p.aliases.deferring = false
	if spelled[0] == '#' {
		return " loc(" + spelled + ")"
	}
	return " " + spelled
}

func (p *Printer) customForm(op *payload.Op, syntax *Syntax) {
	def := op.Def()
	if dialect, short, _ := strings.Cut(def.Name, "."); dialect == p.dialect && !strings.Contains(short, ".") {
		p.write(short)
	} else {
		p.write(def.Name)
	}
	if syntax.Print != nil {
		syntax.Print(p, op)
		return
	}
	f := p.formats[def]
	if f == nil {
		f = formatOf(def, def.Format)
		p.formats[def] = f
	}
	p.writeElements(f, f.elements, op)
}

func (p *Printer) genericForm(op *payload.Op) {
	p.Print(payload.StringAttr(op.Name()), "(", op.Operands(), ")")
	if len(op.Successors()) > 0 {
		p.write("[")
		for i, block := range op.Successors() {
			p.comma(i)
			p.Print(block)
		}
		p.write("]")
	}
	inherent := slices.DeleteFunc(slices.Clone(op.Attrs()), func(attr payload.NamedAttr) bool { return op.Def().AttrSlot(attr.Name) == nil })
	inherent = withSegmentSizes(op, inherent)
	// MLIR numbers aliases as if an op were written as its regions, its types and then all its attributes.
	p.aliases.frozen = true
	if op.Properties() != nil {
		p.Print(" <", op.Properties(), ">")
	} else if len(inherent) > 0 {
		p.out = append(p.speller.AppendEntries(append(p.out, " <{"...), inherent), "}>"...)
	}
	p.aliases.frozen = false
	if len(op.Regions()) > 0 {
		p.write(" (")
		for i, region := range op.Regions() {
			p.comma(i)
			p.Region(region, showEmptyBlock)
		}
		p.write(")")
	}
	extra := op.ExtraAttrs()
	if hook := syntaxOf(op.Def()).GenericAttrs; hook != nil {
		extra = payload.Dict(append(extra, hook(op)...)...).Entries()
	}
	p.aliases.frozen = true
	p.entries(false, extra)
	p.aliases.frozen = false
	p.write(" : ")
	p.FunctionType(lists.Map(op.Operands(), typeOrNil), op.ResultTypes())
	if p.aliases.surveying {
		p.entries(false, payload.Dict(append(inherent, extra...)...).Entries())
	}
}

func typeOrNil(v *payload.Value) *payload.Type {
	if v == nil {
		return nil
	}
	return v.Type()
}

// segmentSizesOf is the operandSegmentSizes of an op whose definition has segments.
func segmentSizesOf(op *payload.Op) payload.NamedAttr {
	sizes := lists.Map(op.Groups(), func(group []*payload.Value) int64 { return int64(len(group)) })
	return payload.NamedAttr{Name: segmentSizes, Value: payload.DenseInts(payload.I32, sizes)}
}

func withSegmentSizes(op *payload.Op, sorted []payload.NamedAttr) []payload.NamedAttr {
	if !op.Def().HasSegments() {
		return sorted
	}
	i, _ := slices.BinarySearchFunc(sorted, segmentSizes,
		func(attr payload.NamedAttr, name string) int { return strings.Compare(attr.Name, name) })
	return slices.Insert(sorted, i, segmentSizesOf(op))
}

// RegionStyle says what Printer.Region leaves out or adds. 0 prints all that there is.
type RegionStyle uint8

// The styles, which combine.
const (
	// HideArgs leaves out the entry block's label and arguments.
	HideArgs RegionStyle = 1 << iota
	// HideTerminator leaves out the entry block's terminator.
	HideTerminator
	// showEmptyBlock labels an entry block that has no ops.
	showEmptyBlock
)

// Region writes {...}.
func (p *Printer) Region(region *payload.Region, style RegionStyle) {
	if p.options.SkipRegions {
		p.write("{...}")
		return
	}
	outer := p.dialect
	p.dialect = syntaxOf(region.Parent().Def()).DefaultDialect
	p.write("{")
	predecessors := p.predecessors(region)
	for i, block := range region.Blocks() {
		if i > 0 || style&HideArgs == 0 && block.NumArgs() > 0 || style&showEmptyBlock != 0 && block.First() == nil {
			p.blockHeader(block, i, predecessors[block])
		}
		p.indent += 2
		var end *payload.Op
		if i == 0 && style&HideTerminator != 0 && block.Last() != nil && block.Last().Has(payload.Terminator) {
			end = block.Last()
		}
		p.blockOps(block.First(), end)
		p.indent -= 2
	}
	p.Newline(0)
	p.write("}")
	p.dialect = outer
}

// ops writes those from first up to end, each on a new line.
func (p *Printer) ops(first, end *payload.Op) {
	for op := first; op != end; op = op.Next() {
		p.Newline(0)
		p.op(op)
	}
}

func (p *Printer) predecessors(region *payload.Region) map[*payload.Block][]*payload.Block {
	if len(region.Blocks()) < 2 {
		return nil
	}
	predecessors := map[*payload.Block][]*payload.Block{}
	for _, block := range region.Blocks() {
		if block.Last() != nil {
			for _, successor := range block.Last().Successors() {
				predecessors[successor] = append(predecessors[successor], block)
			}
		}
	}
	return predecessors
}

func (p *Printer) blockHeader(block *payload.Block, position int, predecessors []*payload.Block) {
	p.Newline(0)
	p.Print(block)
	if block.NumArgs() > 0 {
		p.write("(")
		for i := range block.NumArgs() {
			p.comma(i)
			p.Argument(block.Arg(i), nil)
		}
		p.write(")")
	}
	p.write(":")
	switch {
	case len(predecessors) > 1:
		p.Print("  // ", len(predecessors), " preds: ")
	case len(predecessors) == 1:
		p.write("  // pred: ")
	case position > 0:
		p.write("  // no predecessors")
	}
	for i, predecessor := range predecessors {
		p.comma(i)
		p.Print(predecessor)
	}
}
