package trace

import (
	"maps"
	"slices"
	"sync"

	"github.com/tinytile/tinytile/payload"
)

// A snapshot costs as much as what changed since the last one. The text is held in parts, mostly one to each op of
// a long function. Every block of the payload tells the snapshotter which of its ops were touched, and only the parts
// of those are named and printed again. A short function is one part.

// leastFramedRows is the height from which an op is held in several parts.
const leastFramedRows = 128

// functionMargin is the indentation of the ops in a module of functions.
const functionMargin = "  "

// A snapshotter keeps the payload's text, with names that last.
type snapshotter struct {
	root        *payload.Op
	text        document
	leastFramed int
	frames      map[*payload.Block]*frame
	names       map[*payload.Value]string
	printed     map[*payload.Op]bool // The ops that have ever started a row.

	watcher     func(*payload.Op)
	touched     []*frame // Those with a touched op.
	rootTouched bool
	renamed     []*payload.Value // Those that lost their name, which their users may still show.

	// transform.alternatives works on copies, each in a block of its own, which are shown in place of their originals.
	copies    map[*payload.Op]*payload.Block
	originals map[*payload.Block]*payload.Op
	copied    map[*node][]*payload.Op
}

func newSnapshotter(root *payload.Op, leastFramed int) *snapshotter {
	c := &snapshotter{
		root: root, leastFramed: leastFramed, rootTouched: true,
		frames: map[*payload.Block]*frame{}, names: map[*payload.Value]string{}, printed: map[*payload.Op]bool{},
		copies: map[*payload.Op]*payload.Block{}, originals: map[*payload.Block]*payload.Op{}, copied: map[*node][]*payload.Op{},
	}
	var lock sync.Mutex
	c.watcher = func(op *payload.Op) {
		lock.Lock()
		defer lock.Unlock()
		c.touch(op)
	}
	c.adoptWrittenNames()
	c.take()
	return c
}

// stopWatching lets the payload go on without the snapshotter.
func (c *snapshotter) stopWatching() {
	c.root.Walk(func(op *payload.Op) { watchBlocks(op, nil) })
}

func watchBlocks(op *payload.Op, watcher func(*payload.Op)) {
	for _, region := range op.Regions() {
		for _, block := range region.Blocks() {
			block.Watch(watcher)
		}
	}
}

func (c *snapshotter) latest() snapshot {
	if c == nil {
		return 0
	}
	return c.text.latest()
}

// take brings the text up to date.
func (c *snapshotter) take() {
	for c.rootTouched || len(c.touched) > 0 {
		c.spreadTouches()
		if c.rootTouched {
			c.printRoot()
		} else {
			c.fill(c.gaps())
		}
		for _, f := range c.touched {
			f.touched = nil
		}
		c.touched = nil
		c.rootTouched = false
		for _, v := range c.renamed {
			for use := range v.Uses() {
				c.touch(use.Owner())
			}
		}
		c.renamed = nil
	}
}

func (c *snapshotter) printRoot() {
	olds := c.text.between(0, c.text.height())
	clear(c.frames)
	var parts []*part
	if isModuleOfFunctions(c.root) {
		f := c.moduleFrame()
		watchBlocks(c.root, c.watcher)
		parts = append(parts, f.head)
		formers := formerFunctionsIn(olds)
		for op := range f.block.Ops() {
			parts = c.printFunction(parts, op, f, formers.of(c.shown(op)))
		}
		parts = append(parts, f.tail)
		for _, p := range parts {
			f.head.rows[0].height += len(p.rows)
		}
	} else {
		parts = c.printFunction(nil, c.root, nil, appendRecordsIn(nil, olds))
	}
	c.text.replace(0, c.text.height(), parts)
}

// fill prints the ops in each gap, in place of the parts that are there.
func (c *snapshotter) fill(gaps []*gap) {
	var functions []*part
	for _, g := range gaps {
		g.frame.former = map[string]bool{}
	}
	for _, g := range gaps {
		for _, p := range g.olds {
			c.retire(p)
		}
		if g.frame.holdsFunctions() {
			functions = append(functions, g.olds...)
		}
	}
	formers := formerFunctionsIn(functions)
	for rest := gaps; len(rest) > 0; {
		top := rest[0].frame.head.top
		count := 1
		for count < len(rest) && rest[count].frame.head.top == top {
			count++
		}
		if top == nil {
			c.fillWithFunctions(rest[:count], formers)
		} else {
			c.fillInFunction(rest[:count])
		}
		rest = rest[count:]
	}
	for _, g := range gaps {
		c.updateHeights(g.frame)
		c.forgetErased(g.olds)
	}
}

// forgetErased lets the ops that are gone be collected, once their names have been handed on.
func (c *snapshotter) forgetErased(parts []*part) {
	for _, p := range parts {
		for _, s := range p.ops {
			if !s.op.IsErased() {
				continue
			}
			delete(c.printed, s.op)
			for _, v := range s.defined {
				if owner := v.Owner(); owner == nil || owner.IsErased() { // A block may have moved to another op.
					delete(c.names, v)
				}
			}
		}
	}
}

func (c *snapshotter) fillWithFunctions(gaps []*gap, formers formerFunctions) {
	for _, g := range gaps {
		var parts []*part
		for _, op := range g.ops {
			parts = c.printFunction(parts, op, g.frame, formers.of(c.shown(op)))
		}
		c.replace(g, parts)
	}
}

// printFunction appends the parts of an op that has a namespace of its own. before is what stood in its place.
func (c *snapshotter) printFunction(parts []*part, op *payload.Op, outer *frame, before []opRecord) []*part {
	shown := c.shown(op)
	top := newNamespace(shown, "")
	if outer != nil {
		top.margin = functionMargin
	}
	n := c.newNamer(top, before, c.appendRecords(make([]opRecord, 0, len(before)), op))
	renamed := c.renamed
	n.nameRegions(shown)
	c.renamed = renamed // All their users are about to be printed.
	parts = c.divide(parts, op, c.print(shown, top.margin, ""), outer, top)
	n.releaseUnused()
	return parts
}

// fillInFunction fills all the gaps of one namespace. They are named together, since a value may move from one to another.
func (c *snapshotter) fillInFunction(gaps []*gap) {
	size := len(gaps)
	for _, g := range gaps {
		size += countRecords(g.olds)
	}
	before := make([]opRecord, 0, size)
	now := make([]opRecord, 0, size)
	opsIn := map[*frame][]*payload.Op{}
	for _, g := range gaps {
		landmark := opRecord{op: g.after.op} // It keeps the ops of different gaps from being paired.
		before = appendRecordsIn(append(before, landmark), g.olds)
		now = append(now, landmark)
		for _, op := range g.ops {
			now = c.appendRecords(now, op)
		}
		opsIn[g.frame] = append(opsIn[g.frame], g.ops...)
	}
	top := gaps[0].frame.head.top
	n := c.newNamer(top, before, now)
	outerFirst := slices.SortedFunc(maps.Keys(opsIn), func(a, b *frame) int { return a.head.position() - b.head.position() })
	for _, f := range outerFirst {
		n.nameInFrame(f, opsIn[f])
	}
	for _, g := range gaps {
		n.frame = g.frame
		var parts []*part
		for _, op := range g.ops {
			shown := c.shown(op)
			n.nameRegions(shown)
			parts = c.divide(parts, op, c.print(shown, top.margin, g.frame.indent), g.frame, top)
		}
		c.replace(g, parts)
	}
	n.releaseUnused()
}

func (c *snapshotter) replace(g *gap, parts []*part) {
	start := g.after.end()
	end := start
	for _, p := range g.olds {
		end += len(p.rows)
	}
	c.text.replace(start, end, parts)
}

// updateHeights corrects the first row of a frame, and of those around it.
func (c *snapshotter) updateHeights(f *frame) {
	for ; f != nil; f = f.head.outer {
		first := *f.head.rows[0]
		first.height = f.tail.end() - f.head.position()
		c.text.replaceFirstRow(f.head, &first)
	}
}
