package eval

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/cf"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// region runs blocks until one leaves it, and returns the slots of the values that it leaves with.
type region func(frame) (yields []int)

type function struct {
	args []int
	body region
	size int
}

const mostCalls = 1000

func (m *machine) function(op *payload.Op) *function {
	if m.functions[op] == nil {
		if op.Body() == nil {
			m.stop(Unsupported, "@%s has no body to evaluate", op.SymbolName())
		}
		c := &compiler{machine: m, slots: map[*payload.Value]int{}, masks: map[*payload.Op]*payload.Value{}}
		compiled := &function{args: c.slotsOf(op.Body().Args()), body: c.region(op.Region(0))}
		compiled.size = c.size
		m.functions[op] = compiled
	}
	return m.functions[op]
}

func (m *machine) call(op *payload.Op, args []value) (results []value) {
	m.calls++
	if m.calls > mostCalls {
		m.stop(TooLarge, "calls nest more than %d deep", mostCalls)
	}
	callee := m.function(op)
	f := make(frame, callee.size)
	for i, slot := range callee.args {
		f[slot] = args[i]
	}
	m.scoped(op, func() { results = f.values(callee.body(f)) })
	m.calls--
	return results
}

// scoped frees, once body has run, what memref.alloca made in it.
func (m *machine) scoped(op *payload.Op, body func()) {
	base := len(m.stack)
	body()
	for _, s := range m.stack[base:] {
		s.free(op)
	}
	m.stack = m.stack[:base]
}

func (f frame) values(slots []int) []value {
	return lists.Map(slots, func(slot int) value { return f[slot] })
}

func (c *compiler) region(r *payload.Region) region {
	if r.Entry() == nil {
		return func(frame) []int { return nil }
	}
	blocks := map[*payload.Block]*block{}
	exits := map[*block]func(frame) *block{}
	for _, b := range r.Blocks() {
		blocks[b] = c.block(b)
	}
	for _, b := range r.Blocks() {
		if last := b.Last(); len(last.Successors()) > 0 || last.Is("ub.unreachable") {
			exits[blocks[b]] = c.branch(last, blocks)
		}
	}
	entry := blocks[r.Entry()]
	return func(f frame) []int {
		for b := entry; ; b = exits[b](f) {
			b.run(f)
			if len(exits) == 0 || exits[b] == nil {
				return b.yields
			}
		}
	}
}

// branch compiles a terminator that passes its operands to the block that it returns.
func (c *compiler) branch(op *payload.Op, blocks map[*payload.Block]*block) func(frame) *block {
	if op.Dialect() != "cf" {
		return func(frame) *block {
			c.op = op
			if op.Is("ub.unreachable") {
				c.failf("it was reached")
			}
			c.stop(Unsupported, "the evaluator cannot run this op")
			return nil
		}
	}
	edges := cf.Edges(op)
	operands := c.slotsOf(op.Operands())
	var cases []int64
	if op.HasAttr("case_values") {
		cases = op.Ints("case_values")
	}
	args := lists.Map(edges, func(edge cf.Edge) []int { return c.slotsOf(edge.Args) })
	return func(f frame) *block {
		taken := 0
		c.op = op
		if op.Is("cf.cond_br") {
			taken = c.branchTaken(f[operands[0]].lane)
		} else if op.Is("cf.switch") {
			taken = 1 + slices.Index(cases, payload.Int(op.Operand(0).Type(), int64(c.known(f[operands[0]].lane))).Value)
		}
		next := blocks[edges[taken].Block]
		f.assign(next.args, args[taken])
		return next
	}
}

func (c *compiler) callOp(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	out := c.slotsOf(op.Results())
	callee := c.symbols.Resolve(op, op.Attr("callee"))
	return func(f frame) {
		for i, result := range c.call(callee, f.values(in)) {
			f[out[i]] = result
		}
	}
}

func (c *compiler) assert(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	return func(f frame) {
		if c.known(f[in[0]].lane) == 0 {
			c.failf("%s", op.Text("msg"))
		}
	}
}

func (c *compiler) ifElse(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	return c.choice(op, func(f frame) int { return c.branchTaken(f[in[0]].lane) })
}

func (c *compiler) indexSwitch(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	cases := ints(op.Ints("cases")) // The default is region 0, and the cases follow it.
	return c.choice(op, func(f frame) int { return 1 + slices.Index(cases, c.known(f[in[0]].lane)) })
}

func (c *compiler) executeRegion(op *payload.Op) step {
	return c.choice(op, func(frame) int { return 0 })
}

func (c *compiler) allocaScope(op *payload.Op) step {
	body := c.choice(op, func(frame) int { return 0 })
	return func(f frame) { c.scoped(op, func() { body(f) }) }
}

// branchTaken is 0 for the first branch, which a true condition takes, and 1 for the second.
func (m *machine) branchTaken(condition lane) int {
	if m.known(condition) != 0 {
		return 0
	}
	return 1
}

// choice runs one of an op's regions, whose yields are its results.
func (c *compiler) choice(op *payload.Op, choose func(frame) int) step {
	regions := lists.Map(op.Regions(), c.region)
	out := c.slotsOf(op.Results())
	return func(f frame) { f.assign(out, regions[choose(f)](f)) }
}
