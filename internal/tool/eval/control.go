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

// span is the values from first, by step, of a loop with that many trips.
type span struct{ first, step, trips int }

func (m *machine) span(lower, upper, step int) span {
	if step <= 0 {
		m.failf("its step is %d, and must be positive", step)
	}
	if upper <= lower {
		return span{}
	}
	return span{lower, step, int(uint(upper-lower-1)/uint(step)) + 1}
}

// loop compiles a sequential loop whose body takes the induction variable and then what it carries.
func (c *compiler) loop(op *payload.Op, inits []*payload.Value, bounds func(frame) span) step {
	body := c.block(op.Body())
	in := c.slotsOf(inits)
	out := c.slotsOf(op.Results())
	iv := body.args[0]
	carried := body.args[1:]
	width := op.Body().Arg(0).Type().Width()
	return func(f frame) {
		s := bounds(f)
		c.afford(float64(s.trips))
		f.assign(carried, in)
		for trip := range s.trips {
			f[iv].lane = lane{word: indexLane(s.first + trip*s.step).word.Wrap(width)}
			body.run(f)
			f.assign(carried, body.yields)
		}
		f.assign(out, carried)
	}
}

func (c *compiler) scfFor(op *payload.Op) step {
	bounds := c.indexValues(op.Operands()[:3])
	unsigned := op.Flag("unsignedCmp")
	width := op.Operand(0).Type().Width()
	return c.loop(op, op.Group("initArgs"), func(f frame) span {
		b := bounds(f)
		if unsigned {
			b = lists.Map(b, func(n int) int { return int(indexLane(n).word.Unsigned(width)) })
		}
		return c.span(b[0], b[1], b[2])
	})
}

func (c *compiler) while(op *payload.Op) step {
	before := c.block(op.Region(0).Entry())
	after := c.block(op.Region(1).Entry())
	in := c.slotsOf(op.Operands())
	out := c.slotsOf(op.Results())
	return func(f frame) {
		f.assign(before.args, in)
		for {
			before.run(f)
			if c.known(f[before.yields[0]].lane) == 0 {
				break
			}
			f.assign(after.args, before.yields[1:])
			after.run(f)
			f.assign(before.args, after.yields)
		}
		f.assign(out, before.yields[1:])
	}
}

// eachIteration runs the body of a parallel loop for every point of the spans, and then finish.
func (m *machine) eachIteration(op *payload.Op, f frame, body *block, spans []span, finish func()) {
	m.inParallel(op, lists.Map(spans, func(s span) int { return s.trips }), func(index []int) {
		for dim, s := range spans {
			f[body.args[dim]].lane = indexLane(s.first + index[dim]*s.step)
		}
		m.scoped(op, func() { body.run(f) })
		finish()
	})
}

func (c *compiler) spans(lower, upper, steps indexList) func(frame) []span {
	return func(f frame) []span {
		from := lower(f)
		to := upper(f)
		by := steps(f)
		spans := make([]span, len(from))
		for dim := range spans {
			spans[dim] = c.span(from[dim], to[dim], by[dim])
		}
		return spans
	}
}

// forall gives every iteration the initial outputs, and gathers their writes in copies.
func (c *compiler) forall(op *payload.Op) step {
	spans := c.spans(c.mixed(op.MixedList("staticLowerBound", "dynamicLowerBound")),
		c.mixed(op.MixedList("staticUpperBound", "dynamicUpperBound")), c.mixed(op.MixedList("staticStep", "dynamicStep")))
	body := c.block(op.Body())
	inits := c.slotsOf(op.Group("outputs"))
	out := c.slotsOf(op.Results())
	rank := len(body.args) - len(inits)
	var writes []func(f frame, results []*grid)
	for write := range op.Body().Last().Body().Ops() {
		if !write.Is("tensor.parallel_insert_slice") {
			c.raise(Unsupported, write.Errorf("the evaluator cannot run this op"))
		}
		source := c.slot(write.Operand(0))
		slice := c.slice(write)
		output := write.Operand(1).Index() - rank
		writes = append(writes, func(f frame, results []*grid) {
			c.op = write
			part := slice(f, results[output])
			c.sameShape(part, f[source].grid)
			c.overwrite(part, f[source].grid)
			c.op = op
		})
	}
	return func(f frame) {
		f.assign(body.args[rank:], inits)
		results := lists.Map(inits, func(slot int) *grid { return c.memory(c.snapshot(f[slot].grid)) })
		c.eachIteration(op, f, body, spans(f), func() {
			for _, write := range writes {
				write(f, results)
			}
		})
		for i, result := range results {
			result.madeBy = nil
			result.touches = nil
			f[out[i]] = value{grid: result}
		}
	}
}

func (c *compiler) parallelFor(op *payload.Op) step {
	spans := c.spans(c.indexValues(op.Group("lowerBound")), c.indexValues(op.Group("upperBound")), c.indexValues(op.Group("step")))
	body := c.block(op.Body())
	inits := c.slotsOf(op.Group("initVals"))
	out := c.slotsOf(op.Results())
	combiners := lists.Map(op.Body().Last().Regions(), func(r *payload.Region) *block { return c.block(r.Entry()) })
	return func(f frame) {
		f.assign(out, inits)
		c.eachIteration(op, f, body, spans(f), func() {
			for i, combiner := range combiners {
				f.assign(combiner.args, []int{out[i], body.yields[i]})
				combiner.run(f)
				f[out[i]] = f[combiner.yields[0]]
			}
		})
	}
}
