package eval

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// frame holds the values of one call, each in its slot.
type frame []value

// step runs one op.
type step func(frame)

// compiler turns the ops of one function into steps.
type compiler struct {
	*machine
	slots map[*payload.Value]int
	size  int
	// indices holds the slots of the loop indices of the structured op that is being compiled.
	indices []int
	// masks gives the mask of an op that stands in a vector.mask.
	masks map[*payload.Op]*payload.Value
}

// block is compiled ops, and the slots that are its arguments and its terminator's operands.
type block struct {
	*machine
	args, yields []int
	ops          []*payload.Op
	steps        []step
}

func (c *compiler) newSlot() int {
	c.size++
	return c.size - 1
}

func (c *compiler) slot(v *payload.Value) int {
	slot, ok := c.slots[v]
	if !ok {
		if elem := v.Type().Elem().Elem(); !arith.FitsWord(elem) {
			c.raise(Unsupported, payload.Errorf(v.Loc(), "the evaluator has integers and floats of up to 64 bits, but not %v", elem))
		}
		slot = c.newSlot()
		c.slots[v] = slot
	}
	return slot
}

func ints(list []int64) []int { return lists.Map(list, func(n int64) int { return int(n) }) }

func (c *compiler) slotsOf(values []*payload.Value) []int { return lists.Map(values, c.slot) }

func (c *compiler) block(b *payload.Block) *block {
	outer := c.op
	compiled := &block{machine: c.machine, args: c.slotsOf(b.Args()), yields: c.slotsOf(b.Last().Operands())}
	for _, op := range b.BodyOps() {
		c.op = op
		compiled.ops = append(compiled.ops, op)
		compiled.steps = append(compiled.steps, c.step(op))
	}
	c.op = outer
	return compiled
}

func (b *block) run(f frame) {
	m := b.machine
	outer := m.op
	m.spend(len(b.steps) + 1)
	for i, s := range b.steps {
		m.op = b.ops[i]
		s(f)
	}
	m.op = outer
}

func (c *compiler) step(op *payload.Op) step {
	if compile := c.rules.find(op.Def()); compile != nil {
		return compile(c, op)
	}
	return c.unsupported(op)
}

// unsupported is an error only if it is reached.
func (c *compiler) unsupported(*payload.Op) step {
	return func(frame) { c.stop(Unsupported, "the evaluator cannot run this op") }
}

// gives makes the step of an op whose only result is an array.
func (c *compiler) gives(op *payload.Op, compute func(frame) *grid) step {
	result := c.slot(op.Result(0))
	return func(f frame) { f[result] = value{grid: compute(f)} }
}

// givesValue makes the step of an op with one result.
func (c *compiler) givesValue(op *payload.Op, compute func(frame) value) step {
	result := c.slot(op.Result(0))
	return func(f frame) { f[result] = compute(f) }
}

// givesIndex makes the step of an op whose only result is an index.
func (c *compiler) givesIndex(op *payload.Op, compute func(frame) int) step {
	result := c.slot(op.Result(0))
	return func(f frame) { f[result] = value{lane: indexLane(compute(f))} }
}

// from makes the step of an op whose only result is an array that comes from its first operand.
func (c *compiler) from(op *payload.Op, compute func(f frame, source *grid) *grid) step {
	source := c.slot(op.Operand(0))
	return c.gives(op, func(f frame) *grid { return compute(f, f[source].grid) })
}

// forwards makes the step of an op whose results are its operands.
func (c *compiler) forwards(op *payload.Op) step {
	results := c.slotsOf(op.Results())
	operands := c.slotsOf(op.Operands())
	return func(f frame) { f.assign(results, operands) }
}

// assign copies slots all at once, since a loop may yield its arguments in another order.
func (f frame) assign(to, from []int) {
	var few [4]value
	held := few[:0]
	for _, slot := range from {
		held = append(held, f[slot])
	}
	for i, slot := range to {
		f[slot] = held[i]
	}
}

// indexList reads a list of indices. What it returns is overwritten by its next call.
type indexList func(frame) []int

func (c *compiler) mixed(list []payload.Mixed) indexList {
	out := make([]int, len(list))
	slots := make([]int, len(list))
	for i, entry := range list {
		out[i] = int(entry.Const)
		slots[i] = -1
		if entry.Value != nil {
			slots[i] = c.slot(entry.Value)
		}
	}
	m := c.machine
	return func(f frame) []int {
		for i, slot := range slots {
			if slot >= 0 {
				out[i] = m.known(f[slot].lane)
			}
		}
		return out
	}
}

func (c *compiler) indexValues(values []*payload.Value) indexList {
	return c.mixed(payload.MixedValues(values))
}

// shape reads the sizes of a type whose dynamic ones are given, into a new slice.
func (c *compiler) shape(t *payload.Type, dynamic []*payload.Value) indexList {
	sizes := c.mixed(payload.JoinMixed(slices.Concat(t.Shape(), t.Elem().Shape()), dynamic))
	return func(f frame) []int { return slices.Clone(sizes(f)) }
}

// slice reads the part of an array that an op's offsets, sizes and strides select.
func (c *compiler) slice(op *payload.Op) func(f frame, g *grid) *grid {
	offsets := c.mixed(op.MixedList("static_offsets", "offsets"))
	sizes := c.mixed(op.MixedList("static_sizes", "sizes"))
	steps := c.mixed(op.MixedList("static_strides", "strides"))
	small := op.Operand(0).Type()
	if op.Is("tensor.extract_slice", "memref.subview") {
		small = op.Result(0).Type()
	}
	var dropped []int
	for dim, size := range op.Ints("static_sizes") {
		kept := dim - len(dropped)
		if size == 1 && len(dropped) < len(op.Ints("static_sizes"))-small.Rank() && (kept == small.Rank() || small.Dim(kept) != 1) {
			dropped = append(dropped, dim)
		}
	}
	return func(f frame, g *grid) *grid {
		part := c.window(g, offsets(f), sizes(f), steps(f))
		for _, dim := range slices.Backward(dropped) {
			part.shape = slices.Delete(part.shape, dim, dim+1)
			part.strides = slices.Delete(part.strides, dim, dim+1)
		}
		return part
	}
}
