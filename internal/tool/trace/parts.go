package trace

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// A part is a run of rows that is printed as one: a whole op, or the head or the tail of a frame.
type part struct {
	links links
	rows  []*row      // One at least.
	op    *payload.Op // As it stands in its block, though a copy may be shown.
	outer *frame      // The frame that holds op, or nil for the root.
	inner *frame      // Set in a head and a tail.
	top   *namespace  // Nil in the head and the tail of a module of functions.
	ops   []opRecord
	names []string // Those of the values that the ops define, as printed.
}

// A frame is a tall op of one block, in which each op has parts of its own between the frame's head and its tail.
type frame struct {
	block      *payload.Block
	head, tail *part
	indent     string                // That of the ops in it, after the margin.
	parts      map[*payload.Op]*part // The first of each op in it.
	defined    map[string]bool       // The names of the block's arguments and of its ops' results.
	former     map[string]bool       // The names that the snapshot being taken has removed from those.
	touched    map[*payload.Op]bool  // The ops that have entered, left or changed since the last snapshot.
}

// last is the last part of the op whose first part is p.
func (p *part) last() *part {
	if p.inner != nil {
		return p.inner.tail
	}
	return p
}

// holdsFunctions reports whether the ops in f, which may be nil, share no values, and so have a namespace each.
func (f *frame) holdsFunctions() bool { return f != nil && f.head.top == nil }

func isModuleOfFunctions(op *payload.Op) bool {
	if !op.Is("builtin.module") || op.Body() == nil {
		return false
	}
	for inner := range op.Body().Ops() {
		if inner.NumResults() > 0 {
			return false
		}
	}
	return true
}

// moduleFrame is the frame of a module of functions, with nothing in it yet.
func (c *snapshotter) moduleFrame() *frame {
	opening := strings.TrimSuffix(grammar.Text(c.root, grammar.PrintOptions{LocalScope: true, SkipRegions: true, Excerpt: true}), "...}")
	c.printed[c.root] = true
	head := &part{op: c.root, rows: []*row{{op: c.root, text: shorten(opening)}}}
	tail := &part{op: c.root, rows: []*row{{text: "}"}}}
	return c.newFrame(c.root.Body(), head, tail)
}

func (c *snapshotter) newFrame(block *payload.Block, head, tail *part) *frame {
	f := &frame{block: block, head: head, tail: tail, parts: map[*payload.Op]*part{}, defined: map[string]bool{}, former: map[string]bool{}}
	head.inner = f
	tail.inner = f
	for _, arg := range block.Args() {
		f.defined[c.names[arg]] = true
	}
	c.frames[block] = f
	return f
}

// divide appends the parts of an op of outer, given its rows.
func (c *snapshotter) divide(parts []*part, op *payload.Op, rows []*row, outer *frame, top *namespace) []*part {
	first := &part{op: op, rows: rows, outer: outer, top: top}
	shown := c.shown(op)
	if outer != nil {
		outer.parts[op] = first
		for _, result := range shown.Results() {
			outer.defined[c.names[result]] = true
		}
	}
	starts := c.startsOfInnerOps(shown, rows)
	if starts == nil {
		count := 0
		c.walk(op, func(*payload.Op) { count++ })
		first.ops = make([]opRecord, 0, count)
		first.names = make([]string, 0, count)
		c.walk(op, func(inner *payload.Op) { c.enter(first, inner) })
		return append(parts, first)
	}
	first.rows = rows[:starts[0]]
	c.enter(first, shown)
	parts = append(parts, first)
	tail := &part{op: op, rows: rows[starts[len(starts)-1]:], outer: outer, top: top}
	f := c.newFrame(shown.Body(), first, tail)
	text := rows[starts[0]].text
	f.indent = text[len(top.margin):indentOf(text)]
	for inner := range f.block.Ops() {
		if len(starts) > 1 {
			parts = c.divide(parts, inner, rows[starts[0]:starts[1]], f, top)
			starts = starts[1:]
		} else { // A terminator that is not printed.
			c.walk(inner, func(hidden *payload.Op) { c.enter(tail, hidden) })
		}
	}
	return append(parts, tail)
}

// startsOfInnerOps gives the row at which each op in op starts, and that after the last; or nil if op is to be one part.
func (c *snapshotter) startsOfInnerOps(op *payload.Op, rows []*row) []int {
	if len(rows) < c.leastFramed || len(op.Regions()) != 1 || len(op.Region(0).Blocks()) != 1 {
		return nil
	}
	at := 1 + slices.IndexFunc(rows[1:], func(r *row) bool { return r.op != nil })
	starts := []int{at}
	for inner := range op.Body().Ops() {
		if at > 0 && at < len(rows) && rows[at].op == c.shown(inner) {
			at += rows[at].height
			starts = append(starts, at)
		} else if inner.Next() != nil || !inner.Has(payload.Terminator) {
			return nil
		}
	}
	if len(starts) == 1 || at >= len(rows) {
		return nil
	}
	return starts
}

// enter records that a part shows an op, and has the op's blocks tell of changes.
func (c *snapshotter) enter(p *part, op *payload.Op) {
	record := recordOf(op)
	p.ops = append(p.ops, record)
	for _, v := range record.defined {
		if name := c.names[v]; name != "" {
			p.names = append(p.names, name)
			p.top.uses[name]++
		}
	}
	watchBlocks(op, c.watcher)
}

// retire takes a part that is about to leave the text out of the tables.
func (c *snapshotter) retire(p *part) {
	for _, name := range p.names {
		p.top.uses[name]--
	}
	if p.inner != nil {
		delete(c.frames, p.inner.block)
	}
	if p.outer == nil || p.outer.parts[p.op] != p {
		return
	}
	delete(p.outer.parts, p.op)
	for _, v := range p.ops[0].defined {
		if !v.IsArg() {
			delete(p.outer.defined, c.names[v])
			p.outer.former[c.names[v]] = true
		}
	}
}
