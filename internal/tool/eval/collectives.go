package eval

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/payload"
)

// meeting is an op at which threads wait for each other.
type meeting struct {
	op *payload.Op
	// ofSubgroup is set if only the lanes of one subgroup meet, and else the whole block does.
	ofSubgroup bool
	// exchange gives results to the threads that have come. It may be nil.
	exchange func(present []*thread)
}

func (c *compiler) waiting(at *meeting) step {
	return func(f frame) {
		t := c.running()
		t.frame = f
		if !t.suspend(at) {
			panic(abandoned{})
		}
	}
}

// meet is called once no thread of a block can go on alone. It holds their meetings, and returns those that may go on.
func (l *launch) meet(threads []*thread) (ready []*thread) {
	for subgroup := range slices.Chunk(threads, gpu.WarpSize) {
		if at := earliestMeeting(subgroup); at != nil {
			present := slices.DeleteFunc(slices.Clone(subgroup), func(t *thread) bool { return t.waitsAt != at })
			l.hold(at, present)
			ready = append(ready, present...)
		}
	}
	if len(ready) > 0 {
		return ready
	}
	waiting := slices.IndexFunc(threads, func(t *thread) bool { return t.waitsAt != nil })
	if waiting < 0 {
		l.endEpoch()
		return nil
	}
	at := threads[waiting].waitsAt
	for _, t := range threads {
		if t.waitsAt != at {
			l.diverge(threads[waiting], t)
		}
	}
	l.hold(at, threads)
	return threads
}

// earliestMeeting is the first in the program among those of a subgroup, so that lanes which have branched join again.
func earliestMeeting(subgroup []*thread) (earliest *meeting) {
	for _, t := range subgroup {
		at := t.waitsAt
		if at != nil && at.ofSubgroup && at != earliest && (earliest == nil || comesBefore(at.op, earliest.op)) {
			earliest = at
		}
	}
	return earliest
}

func comesBefore(a, b *payload.Op) bool {
	for ; a.Block() != nil; a = a.Parent() {
		if other := a.Block().AncestorOf(b); other != nil {
			return a.Before(other)
		}
	}
	return false
}

func (l *launch) hold(at *meeting, present []*thread) {
	if at.op.Is(gpu.BarrierName) {
		l.endEpoch()
		return
	}
	outer := l.machine.op
	l.machine.op = at.op
	at.exchange(present)
	l.machine.op = outer
}

func (l *launch) diverge(waiting, absent *thread) {
	d := waiting.waitsAt.op.Errorf("not all threads of the block reach it: %v waits here, and %v never comes", waiting, absent)
	if absent.waitsAt != nil {
		d.Note(absent.waitsAt.op.Loc(), "that thread waits at this %s", absent.waitsAt.op.Name())
	}
	l.raise(Fault, d.Helpf("move it out of the branches and loops that depend on the thread"))
}

// barrier does nothing before its loop is mapped to a launch, since the ops around it then run in order.
func (c *compiler) barrier(op *payload.Op) step {
	wait := c.waiting(&meeting{op: op})
	return func(f frame) {
		if c.thread != nil {
			wait(f)
		}
	}
}

func (c *compiler) shuffleLanes(op *payload.Op) step {
	in := c.slotsOf(op.Operands())
	out := c.slotsOf(op.Results())
	source := map[string]func(own, offset int) int{
		"xor":  func(own, offset int) int { return own ^ offset },
		"up":   func(own, offset int) int { return own - offset },
		"down": func(own, offset int) int { return own + offset },
		"idx":  func(_, offset int) int { return offset },
	}[gpu.Keyword(op, "mode")]
	return c.waiting(&meeting{op: op, ofSubgroup: true, exchange: func(present []*thread) {
		var lanes [gpu.WarpSize]*thread
		for _, t := range present {
			lanes[laneID(t)] = t
		}
		for _, t := range present {
			width := min(c.known(t.frame[in[2]].lane), gpu.WarpSize, product(t.block)-subgroupID(t)*gpu.WarpSize)
			if missing := slices.Index(lanes[:max(width, 0)], nil); missing >= 0 {
				c.failf("the first %d lanes must all reach it, and lane %d in the subgroup of %v does not", width, missing, t)
			}
			from := source(laneID(t), c.known(t.frame[in[1]].lane))
			t.frame[out[0]] = t.frame[in[0]]
			t.frame[out[1]].lane = indexLane(0)
			if from >= 0 && from < width {
				t.frame[out[0]] = lanes[from].frame[in[0]]
				t.frame[out[1]].lane = indexLane(-1)
			}
		}
	}})
}

// reduceThreads compiles gpu.all_reduce and gpu.subgroup_reduce.
func (c *compiler) reduceThreads(op *payload.Op) step {
	in := c.slot(op.Operand(0))
	out := c.slot(op.Result(0))
	combine := c.pairwise(op)
	clusterOf := func(*thread) int { return 0 }
	if op.HasAttr("cluster_size") {
		members := int((op.Int("cluster_size") - 1) * op.Int("cluster_stride"))
		clusterOf = func(t *thread) int { return laneID(t) &^ members }
	}
	return c.waiting(&meeting{op: op, ofSubgroup: op.Is(gpu.SubgroupReduceName), exchange: func(present []*thread) {
		totals := map[int]value{}
		for _, t := range present {
			total, begun := totals[clusterOf(t)]
			if begun {
				totals[clusterOf(t)] = combine(t.frame, total, t.frame[in])
			} else {
				totals[clusterOf(t)] = t.frame[in]
			}
		}
		for _, t := range present {
			t.frame[out] = totals[clusterOf(t)]
		}
	}})
}

// pairwise compiles how a reduction combines two values.
func (c *compiler) pairwise(op *payload.Op) func(f frame, a, b value) value {
	if gpu.CombinerOf(op) == "" {
		args := c.slotsOf(op.Body().Args())
		body := c.region(op.Region(0))
		return func(f frame, a, b value) value {
			f[args[0]] = a
			f[args[1]] = b
			return f[body(f)[0]]
		}
	}
	combine := c.combiner(gpu.CombinerOf(op), op.Operand(0).Type().Elem())
	return func(_ frame, a, b value) value {
		if a.grid == nil {
			return value{lane: combine(a.lane, b.lane)}
		}
		return value{grid: c.generate(a.shape, func(index []int) lane { return combine(a.at(index), b.at(index)) })}
	}
}
