package trace

import (
	"math/rand/v2"
	"slices"
)

// A document is the payload's text as it is now, and the changes that led to it.
// Its parts stand in a treap, so that a part's line number, and the part at a line, take logarithmic time.
type document struct {
	root      *part
	log       []splice // Each is a change to the text that the one before it left.
	forgotten snapshot // The log starts here.
}

// A snapshot is the text at one moment: the number of changes that it has had.
type snapshot int

// links is a part's place in the treap.
type links struct {
	parent, left, right *part
	priority            uint32 // No child's is higher.
	height              int    // The rows of the subtree.
}

func heightOf(p *part) int {
	if p == nil {
		return 0
	}
	return p.links.height
}

func (d *document) height() int      { return heightOf(d.root) }
func (d *document) latest() snapshot { return d.forgotten + snapshot(len(d.log)) }

// forget drops the changes so far, so earlier snapshots can no longer be compared.
func (d *document) forget() {
	d.forgotten = d.latest()
	d.log = nil
}

// changes leads from one snapshot to a later one.
func (d *document) changes(from, to snapshot) []splice {
	if from == to {
		return nil
	}
	return composeAll(d.log[from-d.forgotten : to-d.forgotten])
}

// replace puts news in place of the parts that fill the rows from start to end.
func (d *document) replace(start, end int, news []*part) {
	change := splice{at: start}
	before, rest := split(d.root, start)
	olds, after := split(rest, end-start)
	olds.each(func(p *part) { change.olds = append(change.olds, p.rows...) })
	var middle *part
	for _, p := range news {
		change.news = append(change.news, p.rows...)
		p.links.priority = rand.Uint32()
		middle = join(middle, p.adopt(nil, nil))
	}
	d.root = join(join(before, middle), after)
	d.record(change)
}

// replaceFirstRow changes the first row of a part.
func (d *document) replaceFirstRow(p *part, first *row) {
	d.record(splice{at: p.position(), olds: []*row{p.rows[0]}, news: []*row{first}})
	p.rows[0] = first
}

func (d *document) record(change splice) {
	if !slices.EqualFunc(change.olds, change.news, func(a, b *row) bool { return *a == *b }) {
		d.log = append(d.log, change)
	}
}

// find returns the part that holds a row, and the row's position in it; or nil past the end.
func (d *document) find(position int) (p *part, offset int) {
	for p = d.root; p != nil; {
		offset = position - heightOf(p.links.left)
		switch {
		case offset < 0:
			p = p.links.left
		case offset < len(p.rows):
			return p, offset
		default:
			position = offset - len(p.rows)
			p = p.links.right
		}
	}
	return nil, 0
}

// between lists the parts that fill the rows from start to end.
func (d *document) between(start, end int) (parts []*part) {
	for start < end {
		p, _ := d.find(start)
		parts = append(parts, p)
		start += len(p.rows)
	}
	return parts
}

// position is the number of rows before a part.
func (p *part) position() int {
	position := heightOf(p.links.left)
	for ; p.links.parent != nil; p = p.links.parent {
		if parent := p.links.parent; parent.links.right == p {
			position += heightOf(parent.links.left) + len(parent.rows)
		}
	}
	return position
}

func (p *part) end() int { return p.position() + len(p.rows) }

// each visits a subtree, which may be nil, in order.
func (p *part) each(visit func(*part)) {
	if p != nil {
		p.links.left.each(visit)
		visit(p)
		p.links.right.each(visit)
	}
}

// adopt makes p the root of two subtrees, and returns it.
func (p *part) adopt(left, right *part) *part {
	p.links = links{left: left, right: right, priority: p.links.priority, height: heightOf(left) + len(p.rows) + heightOf(right)}
	if left != nil {
		left.links.parent = p
	}
	if right != nil {
		right.links.parent = p
	}
	return p
}

// split cuts a tree after so many rows, where a part ends.
func split(p *part, rows int) (left, right *part) {
	if p == nil {
		return nil, nil
	}
	if through := heightOf(p.links.left) + len(p.rows); through <= rows {
		left, right = split(p.links.right, rows-through)
		return p.adopt(p.links.left, left), right
	}
	left, right = split(p.links.left, rows)
	return left, p.adopt(right, p.links.right)
}

func join(left, right *part) *part {
	switch {
	case left == nil:
		return right
	case right == nil:
		return left
	case left.links.priority > right.links.priority:
		return left.adopt(left.links.left, join(left.links.right, right))
	}
	return right.adopt(join(left, right.links.left), right.links.right)
}
