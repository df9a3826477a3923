package payload

import "slices"

// Dominance answers whether one thing always runs before another. The zero value is ready to use.
// It stays right while ops move, but not once branches between blocks change.
type Dominance struct {
	trees map[*Region]*dominatorTree
}

// Dominates reports whether v may be used by op.
func (d *Dominance) Dominates(v *Value, op *Op) bool {
	if v.op != nil {
		return d.OpDominates(v.op, op)
	}
	op = ancestorIn(v.block, op)
	return op != nil && d.BlockDominates(v.block, op.block)
}

// OpDominates reports whether a has finished whenever b starts.
func (d *Dominance) OpDominates(a, b *Op) bool {
	if a.block == nil {
		return false
	}
	switch outer := ancestorIn(a.block, b); {
	case outer == nil:
		return false
	case outer.block != a.block:
		return d.BlockDominates(a.block, outer.block)
	case a.block.isGraph():
		return true
	default:
		return a.Before(outer)
	}
}

// ancestorIn returns op, or the op around it, that is in the same region as block.
func ancestorIn(block *Block, op *Op) *Op {
	for op != nil && op.block != block && (op.block == nil || block.region == nil || op.block.region != block.region) {
		op = op.Parent()
	}
	return op
}

func (b *Block) isGraph() bool {
	parent := b.Parent()
	return parent != nil && parent.def.Traits&(GraphRegions|Unregistered) != 0 && len(b.region.blocks) == 1
}

// BlockDominates reports whether every path to b passes through a, both being of one region.
func (d *Dominance) BlockDominates(a, b *Block) bool {
	if a == b {
		return true
	}
	tree := d.tree(a.region)
	ancestor, reachable := tree.position[a]
	at, needed := tree.position[b]
	return !needed || reachable && tree.first[ancestor] <= tree.first[at] && tree.first[at] < tree.first[ancestor]+tree.size[ancestor]
}

// IsReachable reports whether a path leads to the block from its region's entry.
func (d *Dominance) IsReachable(b *Block) bool {
	if b.region == nil || b == b.region.blocks[0] {
		return true
	}
	_, ok := d.tree(b.region).position[b]
	return ok
}

// dominatorTree numbers the reachable blocks in reverse post-order.
type dominatorTree struct {
	position map[*Block]int
	parent   []int
	// In a pre-order of the tree, the blocks that one dominates are the size that start at its first.
	first, size []int
}

func (d *Dominance) tree(region *Region) *dominatorTree {
	if d.trees[region] == nil {
		if d.trees == nil {
			d.trees = map[*Region]*dominatorTree{}
		}
		d.trees[region] = newDominatorTree(region)
	}
	return d.trees[region]
}

// newDominatorTree is the iterative algorithm of Cooper, Harvey and Kennedy.
func newDominatorTree(region *Region) *dominatorTree {
	order := postOrder(region)
	slices.Reverse(order)
	tree := &dominatorTree{position: make(map[*Block]int, len(order)), parent: slices.Repeat([]int{-1}, len(order))}
	for i, block := range order {
		tree.position[block] = i
	}
	predecessors := make([][]int, len(order))
	for i, block := range order {
		for _, next := range block.successors() {
			at := tree.position[next]
			predecessors[at] = append(predecessors[at], i)
		}
	}
	tree.parent[0] = 0
	for changed := true; changed; {
		changed = false
		for i := 1; i < len(order); i++ {
			common := -1
			for _, at := range predecessors[i] {
				if tree.parent[at] >= 0 {
					common = tree.meet(common, at)
				}
			}
			changed = changed || tree.parent[i] != common
			tree.parent[i] = common
		}
	}
	tree.numberSubtrees()
	return tree
}

func (b *Block) successors() []*Block {
	if b.last == nil {
		return nil
	}
	return b.last.Successors()
}

// postOrder lists the reachable blocks. It keeps its own stack, since a path is as long as the function.
func postOrder(region *Region) []*Block {
	type visit struct {
		block *Block
		rest  []*Block // Its successors that have not been looked at.
	}
	entry := region.blocks[0]
	order := make([]*Block, 0, len(region.blocks))
	seen := make(map[*Block]bool, len(region.blocks))
	seen[entry] = true
	for path := []visit{{entry, entry.successors()}}; len(path) > 0; {
		top := &path[len(path)-1]
		if len(top.rest) == 0 {
			order = append(order, top.block)
			path = path[:len(path)-1]
			continue
		}
		next := top.rest[0]
		top.rest = top.rest[1:]
		if !seen[next] {
			seen[next] = true
			path = append(path, visit{next, next.successors()})
		}
	}
	return order
}

// numberSubtrees needs no recursion, since a parent comes before its children.
func (t *dominatorTree) numberSubtrees() {
	t.size = slices.Repeat([]int{1}, len(t.parent))
	for i := len(t.parent) - 1; i > 0; i-- {
		t.size[t.parent[i]] += t.size[i]
	}
	t.first = make([]int, len(t.parent))
	taken := make([]int, len(t.parent))
	for i := 1; i < len(t.parent); i++ {
		parent := t.parent[i]
		t.first[i] = t.first[parent] + 1 + taken[parent]
		taken[parent] += t.size[i]
	}
}

func (t *dominatorTree) meet(a, b int) int {
	for a >= 0 && a != b {
		if a > b {
			a = t.parent[a]
		} else {
			b = t.parent[b]
		}
	}
	return b
}
