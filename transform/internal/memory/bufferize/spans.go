package bufferize

import (
	"math"

	"github.com/tinytile/tinytile/payload"
)

// span is a range of positions in the text order of a unit. An op's span includes its regions.
type span struct{ start, end int32 }

func (s span) union(other span) span { return span{min(s.start, other.start), max(s.end, other.end)} }

// access is a read or write of a buffer, over the span in which it can collide with another.
type access struct {
	span
	use *payload.Use
}

// accessTree is a set of accesses that finds those overlapping a span in logarithmic time, which
// is what keeps the analysis near linear. It is a treap ordered by start. Nil is the empty set.
type accessTree struct {
	access
	left, right *accessTree
	priority    uint32
	reach       int32 // The greatest end in the tree.
}

func (t *accessTree) refresh() *accessTree {
	t.reach = t.end
	for _, child := range [...]*accessTree{t.left, t.right} {
		if child != nil {
			t.reach = max(t.reach, child.reach)
		}
	}
	return t
}

// with returns the tree with one more access. serial must differ between calls.
func (t *accessTree) with(added access, serial uint32) *accessTree {
	return t.insert(&accessTree{access: added, priority: scramble(serial), reach: added.end})
}

// scramble hashes a serial number, so that priorities look random and are the same in every run.
func scramble(n uint32) uint32 {
	const multiplier = 0x45d9f3b // An odd number that mixes bits well.
	n = (n ^ n>>16) * multiplier
	n = (n ^ n>>16) * multiplier
	return n ^ n>>16
}

func (t *accessTree) insert(node *accessTree) *accessTree {
	if t == nil {
		return node
	}
	if node.start < t.start {
		t.left = t.left.insert(node)
		if t.left.priority > t.priority {
			return t.rotateRight()
		}
	} else {
		t.right = t.right.insert(node)
		if t.right.priority > t.priority {
			return t.rotateLeft()
		}
	}
	return t.refresh()
}

func (t *accessTree) rotateRight() *accessTree {
	top := t.left
	t.left = top.right
	top.right = t.refresh()
	return top.refresh()
}

func (t *accessTree) rotateLeft() *accessTree {
	top := t.right
	t.right = top.left
	top.left = t.refresh()
	return top.refresh()
}

// absorb moves the nodes of another tree, which should be the smaller, into t.
func (t *accessTree) absorb(other *accessTree) *accessTree {
	if other == nil {
		return t
	}
	left := other.left
	right := other.right
	other.left = nil
	other.right = nil
	return t.insert(other.refresh()).absorb(left).absorb(right)
}

// anyIn reports whether a test holds for an access that overlaps a span.
func (t *accessTree) anyIn(s span, test func(access) bool) bool {
	if t == nil || t.reach < s.start {
		return false
	}
	return t.left.anyIn(s, test) || t.start <= s.end && (t.end >= s.start && test(t.access) || t.right.anyIn(s, test))
}

func (t *accessTree) any(test func(access) bool) bool { return t.anyIn(span{0, math.MaxInt32}, test) }
