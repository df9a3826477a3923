package trace

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// A row is one printed line of the payload.
type row struct {
	text    string
	op      *payload.Op // The op that starts here, or nil.
	height  int         // The lines of that op.
	outline string      // That op's entry in the outline, or "".
}

// A part is a run of rows, mostly a function. Snapshots share the parts that a step left alone.
type part struct {
	heading string
	rows    []row
}

// A snapshot is the payload as text, at one moment.
type snapshot struct{ parts []*part }

func textOf(parts []*part) string {
	var text strings.Builder
	for _, p := range parts {
		for _, r := range p.rows {
			text.WriteString(r.text)
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// A snapshotter takes snapshots. It prints only the functions that have changed, with names that last.
type snapshotter struct {
	root      *payload.Op
	last      *snapshot
	printouts map[*payload.Op]*printout
	names     map[*payload.Value]string
	printed   map[*payload.Op]bool // The ops that have ever started a row.
	scratch   []fact
	// transform.alternatives works on copies, each in a block of its own, which are shown in place of their originals.
	copies map[*payload.Op]*payload.Block
	copied map[*node][]*payload.Op
}

// A printout is the latest print of one top-level op, with what it takes to tell a change and to pass names on.
type printout struct {
	part  *part
	facts []fact
	ops   []opRecord
}

// A fact is one thing that the printed form depends on.
type fact struct {
	name string
	what any
}

func newSnapshotter(root *payload.Op) *snapshotter {
	c := &snapshotter{
		root: root, names: map[*payload.Value]string{}, printed: map[*payload.Op]bool{},
		copies: map[*payload.Op]*payload.Block{}, copied: map[*node][]*payload.Op{},
	}
	c.adoptWrittenNames()
	return c
}

func (c *snapshotter) latest() *snapshot {
	if c == nil {
		return nil
	}
	return c.last
}

func (c *snapshotter) showCopies(owner *node, originals, copies []*payload.Op) {
	if len(originals) != len(copies) {
		return
	}
	c.take() // An earlier alternative's changes are dropped first, so that the copies inherit the originals' names.
	for i, original := range originals {
		c.copies[original] = copies[i].Block()
	}
	c.copied[owner] = originals
	c.take()
}

func (c *snapshotter) dropCopies(owner *node) bool {
	if c == nil || c.copied[owner] == nil {
		return false
	}
	for _, original := range c.copied[owner] {
		delete(c.copies, original)
	}
	delete(c.copied, owner)
	return true
}

// shown is the op that stands in op's place: itself, or its copy.
func (c *snapshotter) shown(op *payload.Op) *payload.Op {
	for len(c.copies) > 0 && c.copies[op] != nil && c.copies[op].Last() != nil {
		op = c.copies[op].Last()
	}
	return op
}

// walk visits ops in the order in which they print.
func (c *snapshotter) walk(op *payload.Op, visit func(*payload.Op)) {
	op = c.shown(op)
	visit(op)
	for _, region := range op.Regions() {
		for _, block := range region.Blocks() {
			for inner := block.First(); inner != nil; inner = inner.Next() {
				c.walk(inner, visit)
			}
		}
	}
}

// take returns the last snapshot again if nothing has changed.
func (c *snapshotter) take() *snapshot {
	tops := []*payload.Op{c.root}
	indent := ""
	separable := c.isSeparable()
	if separable {
		tops = slices.Collect(c.root.Body().Ops())
		indent = "  "
	}
	printouts := make(map[*payload.Op]*printout, len(tops))
	var parts []*part
	for _, op := range tops {
		op = c.shown(op)
		printouts[op] = c.printIfChanged(op, indent)
		parts = append(parts, printouts[op].part)
	}
	if separable {
		parts = c.inModule(parts)
	}
	c.printouts = printouts
	if c.last == nil || !slices.Equal(parts, c.last.parts) {
		c.last = &snapshot{parts}
	}
	return c.last
}

// isSeparable reports whether the ops of the module share no values, and so can be printed one by one.
func (c *snapshotter) isSeparable() bool {
	if !c.root.Is("builtin.module") || c.root.Body() == nil {
		return false
	}
	for op := range c.root.Body().Ops() {
		if op.NumResults() > 0 {
			return false
		}
	}
	return true
}

func (c *snapshotter) inModule(parts []*part) []*part {
	opening := row{op: c.root, height: 2}
	opening.text = shorten(strings.TrimSuffix(grammar.Text(c.root, grammar.PrintOptions{LocalScope: true, SkipRegions: true}), "...}"))
	for _, p := range parts {
		opening.height += len(p.rows)
	}
	c.printed[c.root] = true
	first := &part{rows: []row{opening}}
	last := &part{rows: []row{{text: "}"}}}
	if c.last != nil && len(c.last.parts) > 1 {
		last = c.last.parts[len(c.last.parts)-1]
		if c.last.parts[0].rows[0] == opening {
			first = c.last.parts[0]
		}
	}
	return slices.Concat([]*part{first}, parts, []*part{last})
}

func (c *snapshotter) printIfChanged(op *payload.Op, indent string) *printout {
	c.scratch = c.scratch[:0]
	c.walk(op, c.noteFacts)
	previous := c.printouts[op]
	if previous != nil && slices.Equal(previous.facts, c.scratch) {
		return previous
	}
	s := &printout{part: &part{heading: title(op)}, facts: slices.Clone(c.scratch)}
	if previous == nil {
		previous = c.replacedPrintout(op)
	}
	c.walk(op, func(op *payload.Op) { s.ops = append(s.ops, recordOf(op)) })
	c.name(op, previous.ops, s.ops)
	s.part.rows = c.print(op, indent)
	return s
}

// replacedPrintout is the printout of the function that op has replaced, or an empty one.
func (c *snapshotter) replacedPrintout(op *payload.Op) *printout {
	if name := op.SymbolName(); name != "" {
		for other, s := range c.printouts {
			if other.SymbolName() == name {
				return s
			}
		}
	}
	return &printout{}
}

func (c *snapshotter) noteFacts(op *payload.Op) {
	note := func(what any) { c.scratch = append(c.scratch, fact{what: what}) }
	note(op)
	note(op.Block())
	for _, attr := range op.Attrs() {
		c.scratch = append(c.scratch, fact{attr.Name, attr.Value})
	}
	for i := range op.NumOperands() {
		note(op.Operand(i))
	}
	for _, block := range op.Successors() {
		note(block)
	}
	eachDefined(op, func(v *payload.Value) { note(v); note(v.Type()) })
}

func (c *snapshotter) print(top *payload.Op, indent string) []row {
	type span struct {
		op          *payload.Op
		first, last int
	}
	var spans []span
	text := printAnyhow(top, grammar.PrintOptions{
		LocalScope: true,
		ValueName:  func(v *payload.Value) string { return c.names[v] },
		Lines:      func(op *payload.Op, first, last int) { spans = append(spans, span{op, first, last}) },
	})
	var rows []row
	for line := range strings.SplitSeq(text, "\n") {
		rows = append(rows, row{text: indent + shorten(line)})
	}
	for _, s := range spans { // Inner ops come first, so a shared line goes to the outermost.
		rows[s.first-1].op = s.op
		rows[s.first-1].height = s.last - s.first + 1
	}
	for i := len(rows) - 1; i >= 0; i-- {
		r := rows[i]
		if r.op == nil {
			continue
		}
		c.printed[r.op] = true
		rows[i].outline = c.outline(r.op)
		if standIn := c.shown(r.op); standIn != r.op {
			inner := c.print(standIn, r.text[:indentOf(r.text)])
			rows = slices.Replace(rows, i, i+r.height, inner...)
			for j := range i {
				if j+rows[j].height > i {
					rows[j].height += len(inner) - r.height
				}
			}
		}
	}
	return rows
}

// printAnyhow falls back on the generic form, since a step may leave IR that custom syntax cannot express.
func printAnyhow(op *payload.Op, options grammar.PrintOptions) (text string) {
	defer ifInvalid(op, func() {
		options.Generic = true
		text = grammar.Text(op, options)
	})
	return grammar.Text(op, options)
}

// shorten cuts the middle from a huge constant. The checksum keeps a change in it visible.
func shorten(line string) string {
	const longest, kept = 2000, 200
	if len(line) <= longest {
		return line
	}
	cut := line[kept : len(line)-kept]
	return fmt.Sprintf("%s<%d bytes, CRC %08x>%s", line[:kept], len(cut), crc32.ChecksumIEEE([]byte(cut)), line[len(line)-kept:])
}
