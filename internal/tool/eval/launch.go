package eval

import (
	"fmt"
	"iter"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
)

// A launch runs its blocks one after another. In a block, each thread is a coroutine that runs until it has to wait for
// others; once all wait at one barrier, they all go on. That is only one of the orders that a device may choose, so
// races.go checks that no other would have given another result.

// launch is a running kernel.
type launch struct {
	*machine
	op          *payload.Op
	grid, block []int
	sharedBytes int
	// born is the iteration count at its start. What is allocated later belongs to one thread.
	born int
	// The epochs at which the launch and the running block began.
	firstEpoch, blockEpoch int32
	blockID                []int
	// workgroup has the running block's memory: by the storage that it stands for, or by the allocation that makes it.
	workgroup map[any]*grid
	unwritten *payload.Diagnostic
}

// thread is one run of a kernel's body.
type thread struct {
	*launch
	// number counts the threads of the whole launch.
	number int32
	id     []int
	// allocations counts how often it has run each op that allocates workgroup memory.
	allocations map[*payload.Op]int

	// waitsAt is where it is suspended, or nil once it has ended.
	waitsAt *meeting
	frame   frame
	suspend func(*meeting) bool
	resume  func() (*meeting, bool)
	context threadContext
}

// threadContext is the part of the machine that each thread has for itself.
type threadContext struct {
	op       *payload.Op
	parallel []parallelLoop
	calls    int
	stack    []*storage
	thread   *thread
}

func (m *machine) switchTo(next threadContext) (previous threadContext) {
	previous = threadContext{m.op, m.parallel, m.calls, m.stack, m.thread}
	m.op = next.op
	m.parallel = next.parallel
	m.calls = next.calls
	m.stack = next.stack
	m.thread = next.thread
	return previous
}

// mostThreads is the largest block of any GPU.
const mostThreads = 1024

// launchOp compiles the body as a function of its own, so that a thread's frame has only the kernel's values.
func (c *compiler) launchOp(op *payload.Op) step {
	captured := scf.Captured(op)
	inner := &compiler{machine: c.machine, slots: map[*payload.Value]int{}, masks: map[*payload.Op]*payload.Value{}}
	body := &function{args: inner.slotsOf(slices.Concat(captured, op.Body().Args())), body: inner.region(op.Region(0))}
	body.size = inner.size
	return c.launching(op, gpu.Kernel{Op: op}, captured, func() *function { return body })
}

func (c *compiler) launchFunc(op *payload.Op) step {
	kernel := c.symbols.Resolve(op, op.Attr("kernel"))
	if !kernel.Is(gpu.FuncName) {
		return c.unsupported(op)
	}
	return c.launching(op, gpu.Kernel{Op: kernel}, op.Group(gpu.KernelOperands), func() *function { return c.function(kernel) })
}

func (c *compiler) launching(op *payload.Op, kernel gpu.Kernel, operands []*payload.Value, compiled func() *function) step {
	if gpu.HasClusters(op) {
		return func(frame) { c.stop(Unsupported, "the evaluator has no clusters of blocks") }
	}
	grid := c.indexValues(gpu.Blocks.Sizes(op))
	block := c.indexValues(gpu.Threads.Sizes(op))
	sharedBytes := c.indexValues(op.Group(gpu.SharedBytes))
	in := c.slotsOf(operands)
	ownBuffers := c.attributions(kernel)
	return func(f frame) {
		l := c.newLaunch(op, slices.Clone(grid(f)), slices.Clone(block(f)))
		for _, bytes := range sharedBytes(f) {
			l.sharedBytes = bytes
		}
		body := compiled()
		given := f.values(in)
		l.run(func(t *thread) {
			args := t.replicas(given)
			if kernel.Is(gpu.LaunchName) {
				for _, parameter := range kernel.Parameters() {
					name, axis := gpu.ParameterOf(parameter)
					args = append(args, value{lane: indexLane(t.along(name)[axis])})
				}
			}
			own := make(frame, body.size)
			for i, v := range append(args, ownBuffers(t)...) {
				own[body.args[i]] = v
			}
			body.body(own)
		})
	}
}

func (m *machine) newLaunch(op *payload.Op, grid, block []int) *launch {
	if m.thread != nil {
		m.stop(Unsupported, "a kernel cannot launch another")
	}
	if slices.Min(grid) < 0 || slices.Min(block) < 1 || slices.Max(block) > mostThreads || product(block) > mostThreads {
		m.failf("no GPU runs %v blocks of %v threads: a block has from 1 to %d", grid, block, mostThreads)
	}
	threads := float64(grid[0]) * float64(grid[1]) * float64(grid[2]) * float64(product(block))
	m.afford(threads)
	if threads >= 1<<31 {
		m.stop(TooLarge, "%g threads are more than the evaluator can tell apart", threads)
	}
	m.iterations++
	return &launch{machine: m, op: op, grid: grid, block: block, born: m.iterations, firstEpoch: m.epoch + 1}
}

// position turns a number into x, y and z, of which x varies fastest.
func position(number int, sizes []int) []int {
	return []int{number % sizes[0], number / sizes[0] % sizes[1], number / sizes[0] / sizes[1]}
}

func (l *launch) run(body func(*thread)) {
	for block := range product(l.grid) {
		l.epoch++
		l.blockEpoch = l.epoch
		l.blockID = position(block, l.grid)
		l.workgroup = map[any]*grid{}
		l.runBlock(block, body)
	}
}

// abandoned unwinds a thread whose block has stopped at a fault.
type abandoned struct{}

func (l *launch) runBlock(block int, body func(*thread)) {
	threads := make([]*thread, product(l.block))
	for i := range threads {
		t := &thread{launch: l, number: int32(block*len(threads) + i), id: position(i, l.block)}
		t.context = threadContext{op: l.op, parallel: slices.Clip(l.parallel), calls: l.calls, thread: t}
		resume, stop := iter.Pull(func(suspend func(*meeting) bool) {
			defer func() {
				if cause := recover(); cause != nil && cause != (abandoned{}) {
					panic(cause)
				}
			}()
			t.suspend = suspend
			body(t)
		})
		defer stop()
		t.resume = resume
		threads[i] = t
	}
	for ready := threads; len(ready) > 0; ready = l.meet(threads) {
		for _, t := range ready {
			host := l.switchTo(t.context)
			t.waitsAt, _ = t.resume()
			t.context = l.switchTo(host)
		}
	}
}

func (t *thread) String() string { return t.describe(t.number) }

// describe names a thread by its number.
func (l *launch) describe(number int32) string {
	threads := product(l.block)
	return fmt.Sprintf("thread %v of block %v", position(int(number)%threads, l.block), position(int(number)/threads, l.grid))
}

// inBlock is the thread's number in its block.
func (t *thread) inBlock() int { return int(t.number) % product(t.block) }

// along gives what the op of that name does, for each axis.
func (t *thread) along(name string) []int {
	switch name {
	case gpu.ThreadIDName:
		return t.id
	case gpu.BlockIDName:
		return t.blockID
	case gpu.BlockDimName:
		return t.block
	}
	return t.grid
}

// running returns the thread that runs an op which means nothing on the host.
func (m *machine) running() *thread {
	if m.thread == nil {
		m.failf("it runs outside a kernel")
	}
	return m.thread
}

// threadIndex is the rule of an op that gives a number about its thread.
func threadIndex(compute func(t *thread) int) rule {
	return func(c *compiler, op *payload.Op) step {
		return c.givesIndex(op, func(frame) int { return compute(c.running()) })
	}
}

func (c *compiler) idAlongAxis(op *payload.Op) step {
	axis := gpu.AxisOf(op)
	if op.Is(gpu.GlobalIDName) {
		return threadIndex(func(t *thread) int { return t.blockID[axis]*t.block[axis] + t.id[axis] })(c, op)
	}
	return threadIndex(func(t *thread) int { return t.along(op.Name())[axis] })(c, op)
}

func laneID(t *thread) int       { return t.inBlock() % gpu.WarpSize }
func subgroupID(t *thread) int   { return t.inBlock() / gpu.WarpSize }
func subgroupSize(*thread) int   { return gpu.WarpSize }
func numSubgroups(t *thread) int { return (product(t.block) + gpu.WarpSize - 1) / gpu.WarpSize }
