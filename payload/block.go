package payload

import (
	"iter"
	"math"
	"slices"
)

// Region is a list of blocks that belongs to an op.
type Region struct {
	parent *Op
	blocks []*Block
	// inlineBlock holds the only block of a new region. It is written once, since Blocks hands out the slice.
	inlineBlock [1]*Block
}

// NewRegion returns a region that holds the blocks, for a Spec. They leave their former regions.
func NewRegion(blocks ...*Block) *Region {
	region := &Region{}
	if len(blocks) != 1 {
		region.adopt(0, slices.Clone(blocks))
		return region
	}
	region.inlineBlock[0] = blocks[0]
	region.blocks = region.inlineBlock[:]
	region.Entry().leaveRegion()
	region.Entry().region = region
	return region
}

func (r *Region) adopt(position int, blocks []*Block) {
	// Each former region is filtered once, so that moving a whole body takes linear time.
	var former []*Region
	for _, block := range blocks {
		block.tellWatcher(block.Parent())
		if block.region != nil && (len(former) == 0 || former[len(former)-1] != block.region) {
			former = append(former, block.region)
		}
		block.region = nil
	}
	for _, region := range former {
		region.blocks = slices.DeleteFunc(slices.Clone(region.blocks), func(block *Block) bool { return block.region == nil })
	}
	for _, block := range blocks {
		block.region = r
	}
	r.blocks = slices.Insert(slices.Clip(r.blocks), min(position, len(r.blocks)), blocks...)
}

// Parent is the op that has the region, or nil.
func (r *Region) Parent() *Op { return r.parent }

// Index is the region's position in its op.
func (r *Region) Index() int { return slices.Index(r.parent.Regions(), r) }

// Blocks is the blocks in order. The slice must not be written to, and later changes do not show in it.
func (r *Region) Blocks() []*Block { return r.blocks }

// Entry is the first block, or nil.
func (r *Region) Entry() *Block {
	if len(r.blocks) == 0 {
		return nil
	}
	return r.blocks[0]
}

// Block is a list of ops, with arguments.
type Block struct {
	first, last *Op
	region      *Region
	args        []*Value
	argLocs     []Loc // Nil until one is set.
	ordered     bool
	watcher     func(*Op)
}

// NewBlock returns an empty block that is in no region.
func NewBlock(argTypes ...*Type) *Block {
	block := &Block{args: make([]*Value, len(argTypes))}
	values := make([]Value, len(argTypes))
	for i, t := range argTypes {
		values[i] = Value{typ: t, block: block, index: int32(i)}
		block.args[i] = &values[i]
	}
	return block
}

// Region is the region that holds the block, or nil.
func (b *Block) Region() *Region { return b.region }

// Parent is the op that holds the block; nil if there is none, or b is nil.
func (b *Block) Parent() *Op {
	if b == nil || b.region == nil {
		return nil
	}
	return b.region.parent
}

// NumArgs is the number of arguments.
func (b *Block) NumArgs() int { return len(b.args) }

// Arg returns an argument by position.
func (b *Block) Arg(i int) *Value { return b.args[i] }

// Args returns the arguments in a new slice.
func (b *Block) Args() []*Value { return slices.Clone(b.args) }

// First is the first op, or nil.
func (b *Block) First() *Op { return b.first }

// Last is the last op, which is the terminator where one is needed; or nil.
func (b *Block) Last() *Op { return b.last }

// Ops yields the ops in order. The loop may erase or move the current op.
func (b *Block) Ops() iter.Seq[*Op] {
	return func(yield func(*Op) bool) {
		for op := b.first; op != nil; {
			next := op.next
			if !op.erased && !yield(op) {
				return
			}
			op = next
		}
	}
}

// BodyOps returns, in a new slice, the ops before the terminator.
func (b *Block) BodyOps() []*Op {
	var ops []*Op
	for op := b.first; op != nil && !op.Has(Terminator); op = op.next {
		ops = append(ops, op)
	}
	return ops
}

// Walk visits every op in the block, at any depth, in post-order.
func (b *Block) Walk(visit func(*Op)) {
	for op := range b.Ops() {
		op.Walk(visit)
	}
}

// AncestorOf returns the op of this block that is op or contains it, or nil.
func (b *Block) AncestorOf(op *Op) *Op {
	for op != nil && op.block != b {
		op = op.Parent()
	}
	return op
}

func (b *Block) leaveRegion() {
	if r := b.region; r != nil {
		b.tellWatcher(r.parent)
		r.blocks = slices.DeleteFunc(slices.Clone(r.blocks), func(other *Block) bool { return other == b })
		b.region = nil
	}
}

const orderGap = 1 << 10

func (b *Block) renumber() {
	count := 1
	for op := b.first; op != nil; op = op.next {
		count++
	}
	gap := int32(min(orderGap, math.MaxInt32/2/count))
	order := int32(0)
	for op := b.first; op != nil; op = op.next {
		order += gap
		op.order = order
	}
	b.ordered = true
}

// link inserts op before next, or at the end if that is nil.
func (b *Block) link(op, next *Op) {
	prev := b.last
	if next != nil {
		prev = next.prev
		next.prev = op
	} else {
		b.last = op
	}
	if prev != nil {
		prev.next = op
	} else {
		b.first = op
	}
	op.block = b
	op.prev = prev
	op.next = next
	if b.ordered {
		b.ordered = numberAround(op)
	}
	b.tellWatcher(op)
}

// numberAround numbers a new op. Where there is no room it spreads out a growing
// neighbourhood, so that many insertions at one place do not renumber a long block each time.
func numberAround(op *Op) bool {
	first := op
	last := op
	count := int64(1)
	for {
		low := int64(-orderGap)
		high := int64(math.MaxInt32)
		if first.prev != nil {
			low = int64(first.prev.order)
		} else if last.next != nil {
			low = max(int64(last.next.order)-orderGap*(count+1), math.MinInt32)
		}
		if last.next != nil {
			high = int64(last.next.order)
		}
		if gap := min((high-low)/(count+1), orderGap); gap >= min(count, orderGap/4) {
			for at := first; at != last.next; at = at.next {
				low += gap
				at.order = int32(low)
			}
			return true
		}
		if first.prev == nil && last.next == nil {
			return false
		}
		for range count {
			if first.prev != nil {
				first = first.prev
				count++
			}
			if last.next != nil {
				last = last.next
				count++
			}
		}
	}
}

// unlink leaves op.next alone, so that a walk that already holds op can go on.
func (b *Block) unlink(op *Op) {
	b.tellWatcher(op)
	if op.prev != nil {
		op.prev.next = op.next
	} else {
		b.first = op.next
	}
	if op.next != nil {
		op.next.prev = op.prev
	} else {
		b.last = op.prev
	}
	op.block = nil
	op.prev = nil
}
