package trace

import "github.com/tinytile/tinytile/payload"

// showCopies shows the copies that an alternative works on, until dropCopies.
func (c *snapshotter) showCopies(owner *node, originals, copies []*payload.Op) {
	if len(originals) != len(copies) {
		return
	}
	c.take() // An earlier alternative's changes are dropped first, so that the copies inherit the originals' names.
	for i, original := range originals {
		block := copies[i].Block()
		c.copies[original] = block
		c.originals[block] = original
		block.Watch(c.watcher)
		c.touch(original)
	}
	c.copied[owner] = originals
	c.take()
}

func (c *snapshotter) dropCopies(owner *node) bool {
	if c == nil || c.copied[owner] == nil {
		return false
	}
	for _, original := range c.copied[owner] {
		delete(c.originals, c.copies[original])
		delete(c.copies, original)
		c.touch(original)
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
