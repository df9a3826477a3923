package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/payload"
)

// unwrittenBuffer allocates memory of a space that comes from op. No lane of it has a value.
func (m *machine) unwrittenBuffer(op *payload.Op, space gpu.Space, shape []int) *grid {
	origin, known := m.unwrittenBy[op]
	if !known {
		origin = m.undefinedBy(op)
		if m.unwrittenBy == nil {
			m.unwrittenBy = map[*payload.Op]lane{}
		}
		m.unwrittenBy[op] = origin
	}
	g := m.allocate(shape, origin)
	g.madeBy = op
	g.space = space
	return g
}

// inWorkgroup returns the running block's buffer for a key, which its first thread to ask makes.
func (l *launch) inWorkgroup(key any, build func() *grid) *grid {
	if l.workgroup[key] == nil {
		l.workgroup[key] = build()
	}
	return l.workgroup[key]
}

// replicas gives a thread the values from the host. Each block and thread has its own copy of workgroup and private memory.
func (t *thread) replicas(given []value) []value {
	values := slices.Clone(given)
	private := map[*storage]*grid{}
	for i, v := range given {
		if v.grid == nil || v.space == gpu.Global {
			continue
		}
		fresh := func() *grid { return t.unwrittenBuffer(v.madeBy, v.space, []int{len(v.lanes)}) }
		replica := *v.grid
		if v.space == gpu.Workgroup {
			replica.storage = t.inWorkgroup(v.storage, fresh).storage
		} else {
			if private[v.storage] == nil {
				private[v.storage] = fresh()
			}
			replica.storage = private[v.storage].storage
		}
		values[i].grid = &replica
	}
	return values
}

// attributions compiles the making of a kernel's own buffers.
func (c *compiler) attributions(kernel gpu.Kernel) func(*thread) []value {
	return func(t *thread) (buffers []value) {
		for _, space := range [...]gpu.Space{gpu.Workgroup, gpu.Private} {
			for _, arg := range kernel.Attributions(space) {
				if !arg.Type().IsStatic() || arg.Type().Layout() != nil {
					c.stop(Unsupported, "its buffer of type %v needs a static shape, and the default layout", arg.Type())
				}
				fresh := func() *grid {
					return c.unwrittenBuffer(kernel.Op, space, ints(slices.Concat(arg.Type().Shape(), arg.Type().Elem().Shape())))
				}
				if space == gpu.Workgroup {
					buffers = append(buffers, value{grid: t.inWorkgroup(arg, fresh)})
				} else {
					buffers = append(buffers, value{grid: fresh()})
				}
			}
		}
		return buffers
	}
}

// allocation is one run of an op, the same for all threads of a block.
type allocation struct {
	op   *payload.Op
	turn int
}

// allocInSpace is alloc, except that the threads of a block get one and the same buffer of workgroup memory.
func (c *compiler) allocInSpace(op *payload.Op) step {
	allocate := c.alloc(op)
	space := gpu.SpaceOf(op.Result(0).Type())
	if space == gpu.Global {
		return allocate
	}
	result := c.slot(op.Result(0))
	return c.gives(op, func(f frame) *grid {
		fresh := func() *grid {
			allocate(f)
			f[result].space = space
			return f[result].grid
		}
		t := c.thread
		if t == nil || space == gpu.Private {
			return fresh()
		}
		if t.allocations == nil {
			t.allocations = map[*payload.Op]int{}
		}
		t.allocations[op]++
		stack := c.stack // The buffer lives as long as the block, and not as the scope of the thread that made it.
		defer func() { c.stack = stack }()
		return t.inWorkgroup(allocation{op, t.allocations[op]}, fresh)
	})
}

func (c *compiler) deallocInSpace(op *payload.Op) step {
	buffer := c.slot(op.Named("memref"))
	return func(f frame) {
		if c.thread == nil || f[buffer].space != gpu.Workgroup {
			c.deallocate(f[buffer].grid)
		}
	}
}

func (c *compiler) globalInSpace(op *payload.Op) step {
	onHost := c.getGlobal(op)
	t := op.Result(0).Type()
	if gpu.SpaceOf(t) != gpu.Workgroup {
		return onHost
	}
	result := c.slot(op.Result(0))
	global := c.symbols.Resolve(op, op.Attr("name"))
	return func(f frame) {
		if c.thread == nil {
			onHost(f)
			return
		}
		f[result].grid = c.thread.inWorkgroup(global, func() *grid { return c.unwrittenBuffer(global, gpu.Workgroup, ints(t.Shape())) })
	}
}

func (c *compiler) dynamicSharedMemory(op *payload.Op) step {
	return c.gives(op, func(frame) *grid {
		t := c.running()
		return t.inWorkgroup(t.launch, func() *grid { return c.unwrittenBuffer(op, gpu.Workgroup, []int{t.sharedBytes}) })
	})
}

func (c *compiler) memcpy(op *payload.Op) step {
	from := c.slot(op.Named("src"))
	to := c.slot(op.Named("dst"))
	return func(f frame) {
		c.sameShape(f[from].grid, f[to].grid)
		c.overwrite(f[to].grid, c.snapshot(f[from].grid))
	}
}

func (c *compiler) memset(op *payload.Op) step {
	fill := c.slot(op.Named("value"))
	to := c.slot(op.Named("dst"))
	return func(f frame) { c.overwrite(f[to].grid, c.broadcast(f[fill], f[to].shape)) }
}

// nothing is the rule of an op that orders or registers what the evaluator does in order, and in one memory, anyway.
func (c *compiler) nothing(*payload.Op) step { return func(frame) {} }

func (c *compiler) printf(op *payload.Op) step {
	return func(f frame) {
		text, err := gpu.Printed(op, func(flags, verb string, v *payload.Value) string {
			return formatNumber(flags, verb, f[c.slot(v)].lane, v.Type())
		}, "%")
		if err != nil {
			c.failf("%v", err)
		}
		if c.options.Output == nil {
			return
		}
		if _, err := fmt.Fprint(c.options.Output, text); err != nil {
			panic(abort{err})
		}
	}
}

// formatNumber applies one conversion of C's printf.
func formatNumber(flags, verb string, number lane, t *payload.Type) string {
	switch {
	case t.IsFloat() && !strings.Contains(flags, "."):
		return fmt.Sprintf("%"+flags+".6"+verb, number.word.Float())
	case t.IsFloat():
		return fmt.Sprintf("%"+flags+verb, number.word.Float())
	case verb == "d" || verb == "i":
		return fmt.Sprintf("%"+flags+"d", int64(number.word))
	}
	return fmt.Sprintf("%"+flags+strings.Replace(verb, "u", "d", 1), number.word.Unsigned(t.Width()))
}
