package greedy

import (
	"hash/maphash"
	"slices"
	"sync"

	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// CSE replaces each op in root by an equal one that dominates it, and erases the dead ops that
// it meets. Ops that read memory are merged within a block, if nothing writes between them.
//
// It is value numbering over a scoped hash table: an op is available from where it stands to the end of its region.
// A count of the writes passed so far stamps each entry, so that an equal count means that memory is unchanged.
func CSE(rw *payload.Rewriter, root *payload.Op) (changed bool) {
	c := cse{rw: rw, seed: maphash.MakeSeed(), valueTable: spareTables.Get().(*valueTable)}
	c.regions(root)
	if cap(c.known) <= mostSpareOps {
		clear(c.known[:cap(c.known)])
		spareTables.Put(c.valueTable)
	}
	for _, op := range slices.Backward(c.dead) {
		if !op.IsErased() {
			rw.Erase(op)
		}
	}
	return c.changed || len(c.dead) > 0
}

type cse struct {
	rw   *payload.Rewriter
	seed maphash.Seed
	*valueTable
	isolated  *payload.Op
	writes    int // How many ops that may write were passed.
	dead      []*payload.Op
	dominance payload.Dominance
	changed   bool
}

// A valueTable is empty again after the outermost region, and so can serve the next run.
type valueTable struct {
	known  []available    // A stack of scopes.
	latest map[uint64]int // By hash, how many entries of known there are up to the last that has it.
}

var spareTables = sync.Pool{New: func() any { return &valueTable{latest: map[uint64]int{}} }}

type available struct {
	op, isolated *payload.Op
	writes       int
	hash         uint64
	earlier      int // What cse.latest had for the hash before.
}

func (c *cse) regions(op *payload.Op) {
	outer := c.isolated
	if op.Def().Traits&(payload.Isolated|payload.Unregistered) != 0 {
		c.isolated = op
	}
	for _, region := range op.Regions() {
		mark := len(c.known)
		for _, block := range region.Blocks() {
			for inner := range block.Ops() {
				c.regions(inner)
				c.op(inner)
			}
		}
		for _, known := range slices.Backward(c.known[mark:]) {
			if known.earlier > 0 {
				c.latest[known.hash] = known.earlier
			} else {
				delete(c.latest, known.hash)
			}
		}
		c.known = c.known[:mark]
	}
	c.isolated = outer
}

func (c *cse) op(op *payload.Op) {
	if op.Has(payload.Terminator) {
		return
	}
	access := op.Access()
	switch {
	case access&(payload.Writes|payload.Frees) != 0:
		c.writes++
		return
	case op.IsDead():
		c.dead = append(c.dead, op)
		return
	case access&^payload.Reads != 0 || op.NumResults() == 0:
		return
	}
	hash := c.hash(op)
	latest := c.latest[hash]
	for at := latest; at > 0; at = c.known[at-1].earlier {
		known := c.known[at-1]
		if c.stillHolds(known, op, access) && Equivalent(known.op, op) && c.dominance.OpDominates(known.op, op) {
			c.rw.ReplaceOp(op, known.op)
			c.changed = true
			return
		}
	}
	c.known = append(c.known, available{op, c.isolated, c.writes, hash, latest})
	c.latest[hash] = len(c.known)
}

// stillHolds reports whether an earlier op that equals op would also give the same results.
func (c *cse) stillHolds(known available, op *payload.Op, access payload.Access) bool {
	sameBlock := known.op.Block() == op.Block()
	switch {
	case known.isolated != c.isolated:
		return false
	case access != 0:
		return sameBlock && known.writes == c.writes
	}
	return sameBlock || !trait.Has[trait.ReadsParent](op)
}

// hash does not depend on the order of operands, for the sake of commutative ops.
func (c *cse) hash(op *payload.Op) uint64 {
	hash := maphash.Comparable(c.seed, op.Def()) + maphash.Comparable(c.seed, op.Result(0).Type())
	for i := range op.NumOperands() {
		hash += maphash.Comparable(c.seed, op.Operand(i))
	}
	// Many loops differ only in what their bodies take from outside.
	if len(op.Regions()) > 0 {
		op.Walk(func(inner *payload.Op) {
			for i := range inner.NumOperands() {
				if inner != op && !inner.Operand(i).IsInside(op) {
					hash += maphash.Comparable(c.seed, inner.Operand(i))
				}
			}
		})
	}
	for _, attr := range op.Attrs() {
		hash = hash*31 + maphash.Comparable(c.seed, attr.Value)
	}
	return hash
}

// Equivalent reports whether two ops do the same to the same values. Regions of several blocks never do.
func Equivalent(a, b *payload.Op) bool {
	var pairs payload.Mapping
	if len(a.Regions()) > 0 {
		pairs = payload.Mapping{}
	}
	return equivalent(a, b, pairs)
}

func equivalent(a, b *payload.Op, pairs payload.Mapping) bool {
	if a.Def() != b.Def() || a.NumResults() != b.NumResults() || a.Properties() != b.Properties() ||
		!slices.Equal(a.Attrs(), b.Attrs()) || !sameOperands(a, b, pairs) {
		return false
	}
	for i := range a.NumResults() {
		if a.Result(i).Type() != b.Result(i).Type() {
			return false
		}
		if pairs != nil {
			pairs[a.Result(i)] = b.Result(i)
		}
	}
	return slices.EqualFunc(a.Regions(), b.Regions(), func(x, y *payload.Region) bool {
		return len(x.Blocks()) < 2 &&
			slices.EqualFunc(x.Blocks(), y.Blocks(), func(p, q *payload.Block) bool { return sameBlocks(p, q, pairs) })
	})
}

func sameOperands(a, b *payload.Op, pairs payload.Mapping) bool {
	if a.NumOperands() != b.NumOperands() {
		return false
	}
	if a.Has(payload.Commutative) && a.NumOperands() == 2 &&
		pairs.Get(a.Operand(0)) == b.Operand(1) && pairs.Get(a.Operand(1)) == b.Operand(0) {
		return true
	}
	for i := range a.NumOperands() {
		if pairs.Get(a.Operand(i)) != b.Operand(i) {
			return false
		}
	}
	for slot := range a.Def().Operands {
		_, endA := a.GroupRange(slot)
		if _, endB := b.GroupRange(slot); endA != endB {
			return false
		}
	}
	return true
}

func sameBlocks(a, b *payload.Block, pairs payload.Mapping) bool {
	if !slices.Equal(payload.TypesOf(a.Args()), payload.TypesOf(b.Args())) {
		return false
	}
	pairs.SetAll(a.Args(), b.Args())
	x := a.First()
	y := b.First()
	for x != nil && y != nil && equivalent(x, y, pairs) {
		x = x.Next()
		y = y.Next()
	}
	return x == nil && y == nil
}
