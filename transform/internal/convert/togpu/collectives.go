package togpu

import (
	"math/bits"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
)

// expander rewrites the ops of a device function to the few that every device has: ids along an axis, and barriers.
// With shuffles, it also leaves the reading of one lane.
type expander struct {
	rw       *payload.Rewriter
	function *payload.Op
	shuffles bool
}

var warpSize = payload.Static(gpu.WarpSize)

func (e expander) run() error {
	uniformity := variationIn(e.function, gpu.Threads)
	for _, op := range e.function.Find(gpu.AllReduceName, gpu.SubgroupReduceName, gpu.ShuffleName) {
		switch {
		case e.shuffles && !op.Is(gpu.AllReduceName):
		case !e.function.HasAttr(gpu.KernelAttr):
			return op.Errorf("it needs workgroup memory, which only a kernel has, and not a function that one calls")
		case op.Is(gpu.AllReduceName) && len(op.Region(0).Blocks()) > 1:
			return op.Errorf("its body must be one block")
		case !op.Is(gpu.AllReduceName) && !uniformity.allReach(op):
			return op.Errorf("this target exchanges values through workgroup memory, so all threads of the block must reach the op").
				Helpf("move it out of the branches and loops that depend on the thread")
		}
	}
	for _, op := range e.function.Find(gpu.AllReduceName, gpu.SubgroupReduceName, gpu.ShuffleName,
		gpu.GlobalIDName, gpu.LaneIDName, gpu.SubgroupIDName, gpu.SubgroupSizeName, gpu.NumSubgroupsName) {
		e.rw.InsertBefore(op)
		e.rw.Replace(op, e.expand(e.rw.At(e.rw.Point()), op)...)
	}
	return nil
}

func (e expander) expand(b *payload.Builder, op *payload.Op) []*payload.Value {
	var index payload.Mixed
	switch op.Name() {
	case gpu.AllReduceName:
		return []*payload.Value{e.allReduce(b, op)}
	case gpu.SubgroupReduceName:
		return []*payload.Value{e.subgroupReduce(b, op)}
	case gpu.ShuffleName:
		return e.shuffle(b, op)
	case gpu.GlobalIDName:
		id := func(name string) payload.Mixed { return gpu.ID(b, name, gpu.AxisOf(op)).Mixed() }
		index = affine.Add(b, affine.Mul(b, id(gpu.BlockIDName), id(gpu.BlockDimName)), id(gpu.ThreadIDName))
	case gpu.LaneIDName:
		index = affine.Mod(b, e.thread(b), warpSize)
	case gpu.SubgroupIDName:
		index = affine.FloorDiv(b, e.thread(b), warpSize)
	case gpu.NumSubgroupsName:
		index = affine.CeilDiv(b, e.threads(b), warpSize)
	default:
		index = warpSize
	}
	return []*payload.Value{b.IndexValue(index)}
}

func (e expander) block(b *payload.Builder) []payload.Mixed {
	if known := payload.IntsOf(e.function.Attr("known_block_size")); known != nil {
		return shaped.Statics(known)
	}
	return payload.MixedValues(gpu.IDs(b, gpu.BlockDimName))
}

func (e expander) threads(b *payload.Builder) payload.Mixed { return product(b, e.block(b)) }

func (e expander) thread(b *payload.Builder) payload.Mixed {
	return linearize(b, payload.MixedValues(gpu.IDs(b, gpu.ThreadIDName)), e.block(b))
}

// publish stores each thread's value in a new workgroup buffer, for all to read.
func (e expander) publish(b *payload.Builder, value *payload.Value) *payload.Value {
	slots, known := e.threads(b).Known()
	if !known {
		slots = MostThreads
	}
	t := payload.MemRefOf([]int64{slots}, value.Type()).WithMemorySpace(gpu.Workgroup.Attr())
	buffer := gpu.Kernel{Op: e.function}.Attribute(e.rw, gpu.Workgroup, t)
	memref.Store(b, value, buffer, b.IndexValue(e.thread(b)))
	gpu.Barrier(b)
	return buffer
}

// allReduce halves the values in workgroup memory until one is left.
func (e expander) allReduce(b *payload.Builder, op *payload.Op) *payload.Value {
	buffer := e.publish(b, op.Operand(0))
	own := e.thread(b)
	threads := e.threads(b)
	levels := int64(bits.Len64(uint64(max(buffer.Type().Dim(0), 1) - 1)))
	tree := []scf.Range{scf.Upto(payload.Static(levels))}
	scf.BuildNest(b, tree, nil, func(b *payload.Builder, level, _ []*payload.Value) []*payload.Value {
		distance := b.Value("arith.shrui", b.Index(1<<levels/2), level[0]).Mixed()
		other := affine.Add(b, own, distance)
		when(b, b.Value("arith.andi", below(b, own, distance), below(b, other, threads)), func(b *payload.Builder) {
			pair := []*payload.Value{memref.Load(b, buffer, b.IndexValue(own)), memref.Load(b, buffer, b.IndexValue(other))}
			memref.Store(b, combine(b, op, pair), buffer, b.IndexValue(own))
		})
		gpu.Barrier(b)
		return nil
	})
	total := memref.Load(b, buffer, b.Index(0))
	gpu.Barrier(b)
	return total
}

func combine(b *payload.Builder, reduction *payload.Op, pair []*payload.Value) *payload.Value {
	if gpu.CombinerOf(reduction) == "" {
		return b.CloneBody(reduction.Body(), pair, nil)[0]
	}
	return b.Value(gpu.CombinerOf(reduction), pair...)
}

// readLane gives the value of one of the first width lanes, or the thread's own if there is no such lane; and which it is.
func (e expander) readLane(b *payload.Builder, value *payload.Value, lane, width payload.Mixed) (found, valid *payload.Value) {
	thread := e.thread(b)
	own := affine.Mod(b, thread, warpSize)
	first := affine.Sub(b, thread, own)
	width = affine.Min(b, width, affine.Sub(b, e.threads(b), first), warpSize)
	valid = below(b, lane, width)
	source := arith.Select(b, valid, b.IndexValue(lane), b.IndexValue(own))
	if e.shuffles {
		asI32 := func(v *payload.Value) *payload.Value { return arith.Convert(b, "arith.index_cast", v, payload.I32) }
		return gpu.ReadLane(b, value, asI32(source), asI32(b.IndexValue(width))), valid
	}
	found = memref.Load(b, e.publish(b, value), b.IndexValue(affine.Add(b, first, source.Mixed())))
	gpu.Barrier(b)
	return found, valid
}

func (e expander) shuffle(b *payload.Builder, op *payload.Op) []*payload.Value {
	asIndex := func(name string) *payload.Value {
		return arith.Convert(b, "arith.index_cast", op.Named(name), payload.Index)
	}
	lane := asIndex("offset")
	relative := map[string]string{"xor": "arith.xori", "up": "arith.subi", "down": "arith.addi"}[gpu.Keyword(op, "mode")]
	if relative != "" {
		lane = b.Value(relative, b.IndexValue(affine.Mod(b, e.thread(b), warpSize)), lane)
	}
	found, valid := e.readLane(b, op.Operand(0), lane.Mixed(), asIndex("width").Mixed())
	return []*payload.Value{found, valid}
}

// subgroupReduce exchanges in a butterfly. If the subgroup is not full, only the first lane of a cluster hears from
// all the others, so the rest take its result.
func (e expander) subgroupReduce(b *payload.Builder, op *payload.Op) *payload.Value {
	stride := op.Int("cluster_stride")
	span := int64(gpu.WarpSize)
	if op.HasAttr("cluster_size") {
		span = min(span, op.Int("cluster_size")*stride)
	}
	lane := b.IndexValue(affine.Mod(b, e.thread(b), warpSize))
	value := op.Operand(0)
	for distance := stride; distance < span; distance *= 2 {
		other, valid := e.readLane(b, value, b.Value("arith.xori", lane, b.Index(distance)).Mixed(), warpSize)
		value = arith.Select(b, valid, combine(b, op, []*payload.Value{value, other}), value)
	}
	if threads, known := e.threads(b).Known(); !known || threads%gpu.WarpSize != 0 {
		value, _ = e.readLane(b, value, b.Value("arith.andi", lane, b.Index(^max(span-stride, 0))).Mixed(), warpSize)
	}
	return value
}
