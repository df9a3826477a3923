package payload

import "slices"

// Mapping takes values to those that stand for them in a copy.
type Mapping map[*Value]*Value

// Get returns what stands for v, or v itself.
func (m Mapping) Get(v *Value) *Value {
	if mapped, ok := m[v]; ok {
		return mapped
	}
	return v
}

// GetAll applies Get to each value.
func (m Mapping) GetAll(values []*Value) []*Value {
	mapped := make([]*Value, len(values))
	for i, v := range values {
		mapped[i] = m.Get(v)
	}
	return mapped
}

// SetAll pairs the values of two lists.
func (m Mapping) SetAll(from, to []*Value) {
	for i, v := range from {
		m[v] = to[i]
	}
}

// Clone inserts a deep copy of op, whose operands go through the mapping.
// It adds the copy's values to the mapping, which may be nil.
func (b *Builder) Clone(op *Op, mapping Mapping) *Op {
	if mapping == nil && len(op.Regions()) > 0 {
		mapping = Mapping{}
	}
	c := cloner{values: mapping, step: b.rewriter.Step}
	clone := c.op(op)
	c.finish()
	b.place(clone)
	clone.WalkDown(func(created *Op) bool {
		b.rewriter.notifyInserted(created)
		return true
	})
	return clone
}

// CloneRegion returns a deep copy of a region, for a Spec. The mapping is as for Clone.
func (b *Builder) CloneRegion(region *Region, mapping Mapping) *Region {
	if mapping == nil {
		mapping = Mapping{}
	}
	c := cloner{values: mapping, step: b.rewriter.Step}
	clone := c.region(region)
	c.finish()
	for _, block := range clone.blocks {
		block.Walk(b.rewriter.notifyInserted)
	}
	return clone
}

// CloneBody inserts copies of the ops before a block's terminator, with args for its arguments,
// and returns what stands for the terminator's operands. The mapping is as for Clone.
func (b *Builder) CloneBody(block *Block, args []*Value, mapping Mapping) []*Value {
	if mapping == nil {
		mapping = Mapping{}
	}
	mapping.SetAll(block.args[:len(args)], args)
	for _, op := range block.BodyOps() {
		b.Clone(op, mapping)
	}
	return mapping.GetAll(block.last.Operands())
}

type cloner struct {
	values Mapping
	blocks map[*Block]*Block
	step   *Op
	copies []*Op // Their operands are still the original's, and unlinked.
}

func (c *cloner) op(op *Op) *Op {
	clone := &Op{def: op.def, loc: op.loc, step: op.step, attrs: op.attrs, hasGroupEnds: op.hasGroupEnds, groupEnds: op.groupEnds}
	if c.step != nil {
		clone.step = c.step
	}
	clone.allocateOperands(len(op.operands))
	for i := range op.operands {
		clone.operands[i].value = op.Operand(i)
	}
	c.copies = append(c.copies, clone)
	if op.rare != nil {
		clone.rare = &rareFields{segments: op.rare.segments, successors: slices.Clone(op.rare.successors), properties: op.rare.properties}
		for _, region := range op.rare.regions {
			clone.addRegion(c.region(region))
		}
	}
	clone.allocateResults(len(op.results))
	for i := range op.results {
		clone.results[i].typ = op.results[i].typ
		if c.values != nil {
			c.values[&op.results[i]] = &clone.results[i]
		}
	}
	return clone
}

func (c *cloner) region(region *Region) *Region {
	clone := &Region{}
	clone.blocks = clone.inlineBlock[:0]
	for _, block := range region.blocks {
		copied := NewBlock(TypesOf(block.args)...)
		copied.argLocs = slices.Clone(block.argLocs)
		copied.region = clone
		clone.blocks = append(clone.blocks, copied)
		c.values.SetAll(block.args, copied.args)
		if len(region.blocks) > 1 {
			if c.blocks == nil {
				c.blocks = map[*Block]*Block{}
			}
			c.blocks[block] = copied
		}
		for op := block.first; op != nil; op = op.next {
			copied.link(c.op(op), nil)
		}
	}
	return clone
}

// finish links operands last, since a use may come before its definition.
func (c *cloner) finish() {
	for _, op := range c.copies {
		for i := range op.operands {
			op.operands[i].set(c.values.Get(op.Operand(i)))
		}
		for i, successor := range op.Successors() {
			if copied := c.blocks[successor]; copied != nil {
				op.rare.successors[i] = copied
			}
		}
	}
}
