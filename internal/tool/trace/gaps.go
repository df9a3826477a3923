package trace

import (
	"cmp"
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// A gap is a place in a frame, between two ops that were left alone, where ops have entered, left or changed.
type gap struct {
	frame *frame
	after *part // The part that it follows.
	at    int   // The row at which it starts, before any gap is filled.
	olds  []*part
	ops   []*payload.Op // Those that stand there now.
}

// touch notes a change to op in the nearest frame around it.
func (c *snapshotter) touch(op *payload.Op) {
	for op != nil && op != c.root {
		block := op.Block()
		if original := c.originals[block]; original != nil {
			op = original
		} else if f := c.frames[block]; f != nil {
			if f.touched == nil {
				f.touched = map[*payload.Op]bool{}
				c.touched = append(c.touched, f)
			}
			f.touched[op] = true
			return
		} else {
			op = op.Parent()
		}
	}
	c.rootTouched = c.rootTouched || op == c.root
}

// spreadTouches touches the ops whose text depends on a touched one.
func (c *snapshotter) spreadTouches() {
	for i := 0; i < len(c.touched); i++ { // The list grows meanwhile.
		f := c.touched[i]
		var dependents []*payload.Op
		for op := range f.touched {
			if f.changesWith(op) {
				dependents = append(dependents, f.head.op)
			}
			if op.Has(payload.ConstantLike) && op.NumResults() == 1 && f.parts[op] != nil && f.parts[op].ops[0].constant != op.Result(0).Constant() {
				dependents = append(dependents, op.Result(0).Users()...) // The outline shows a loop's constant bounds.
			}
		}
		for _, op := range dependents {
			c.touch(op)
		}
	}
}

// changesWith reports whether the frame itself must be printed again for a touched op.
func (f *frame) changesWith(op *payload.Op) bool {
	present := op.Block() == f.block
	if f.holdsFunctions() {
		return present && op.NumResults() > 0
	}
	if op.Has(payload.Terminator) { // Whether it is printed is for the frame's op to say.
		return !present || f.parts[op] == nil || op.NumOperands() == 0
	}
	return present && op.Prev() != nil && op.Prev().Has(payload.Terminator)
}

// isReplaced reports whether a frame is to be printed again as a whole, or in one that is.
func (f *frame) isReplaced() bool {
	outer := f.head.outer
	return outer != nil && (outer.touched[f.head.op] || outer.isReplaced())
}

// gaps lists the gaps in the order of the text.
func (c *snapshotter) gaps() (gaps []*gap) {
	for _, f := range c.touched {
		if f.isReplaced() {
			continue
		}
		starts := map[*part]bool{}
		for op := range f.touched {
			if old := f.parts[op]; old != nil {
				if before, _ := c.text.find(old.position() - 1); before == f.head || !f.touched[before.op] {
					starts[before] = true
				}
			}
			if op.Block() == f.block && op.Prev() == nil {
				starts[f.head] = true
			} else if op.Block() == f.block && !f.touched[op.Prev()] {
				starts[f.parts[op.Prev()].last()] = true
			}
		}
		for after := range starts {
			gaps = append(gaps, c.gapAfter(f, after))
		}
	}
	slices.SortFunc(gaps, func(a, b *gap) int { return cmp.Compare(a.at, b.at) })
	return gaps
}

func (c *snapshotter) gapAfter(f *frame, after *part) *gap {
	g := &gap{frame: f, after: after, at: after.end()}
	end := g.at
	for p, _ := c.text.find(end); p != f.tail && f.touched[p.op]; p, _ = c.text.find(end) {
		end = p.last().end()
	}
	g.olds = c.text.between(g.at, end)
	op := f.block.First()
	if after != f.head {
		op = after.op.Next()
	}
	for ; f.touched[op]; op = op.Next() {
		g.ops = append(g.ops, op)
	}
	return g
}
