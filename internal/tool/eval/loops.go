package eval

import (
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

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
