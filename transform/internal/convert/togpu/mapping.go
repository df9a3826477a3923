// Package togpu turns parallel loops into GPU kernels, and prepares kernels for a back end.
//
// A function here that returns an error has changed nothing, unless it is a whole pass.
package togpu

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// limits are the most blocks or threads that MLIR allows a launch: along each axis, and in all.
type limits struct {
	what  string
	axes  [gpu.Axes]int64
	total int64
}

// MostThreads is the size of the largest block.
const MostThreads = 1024

var (
	gridLimits  = limits{"blocks", [gpu.Axes]int64{1<<31 - 1, 65535, 65535}, 1<<31 - 1}
	blockLimits = limits{"threads", [gpu.Axes]int64{MostThreads, MostThreads, 64}, MostThreads}
)

func (l limits) check(sizes []int64) error {
	if len(sizes) != gpu.Axes || slices.Min(sizes) < 1 {
		return fmt.Errorf("a launch needs %d positive numbers of %s, not %v", gpu.Axes, l.what, sizes)
	}
	for axis, size := range sizes {
		if size > l.axes[axis] {
			return fmt.Errorf("%v %s are too many: a launch may have %v along x, y and z", sizes, l.what, l.axes)
		}
	}
	if shaped.Product(sizes) > l.total {
		return fmt.Errorf("%v %s are %d in all, and a launch may have %d", sizes, l.what, shaped.Product(sizes), l.total)
	}
	return nil
}

const warpsInGroup = 4

// mapped is an scf.forall whose mapping has been checked.
type mapped struct {
	scf.Loop
	gpu.Mapping
	// sizes has the iterations along each dimension of the mapping, with 1 for those that no loop takes.
	sizes    []int64
	warpSize int64
}

func mappedLoop(forall *payload.Op, warpSize int64) (mapped, error) {
	mapping, err := gpu.MappingOf(forall)
	m := mapped{Loop: scf.Loop{Op: forall}, Mapping: mapping, warpSize: warpSize}
	if err != nil {
		return m, err
	}
	if forall.NumResults() > 0 {
		return m, errors.New("the scf.forall has shared outputs; bufferize first")
	}
	m.sizes = slices.Repeat([]int64{1}, max(slices.Max(m.Dims)+1, gpu.Axes))
	for i, r := range m.Ranges() {
		trips, static := r.Upper.Known()
		if !r.IsNormal() || !static {
			return m, fmt.Errorf("loop %d of the scf.forall must count from 0, by 1, to a constant", i)
		}
		m.sizes[m.Dims[i]] = trips
	}
	return m, nil
}

// scale is how many threads make one unit.
func (m mapped) scale() int64 {
	switch m.Unit {
	case gpu.Warpgroup:
		return warpsInGroup * m.warpSize
	case gpu.Warp:
		return m.warpSize
	}
	return 1
}

// fits checks that a grid or a block has a unit for each iteration.
func (m mapped) fits(available []int64) error {
	units := shaped.Product(available) / m.scale()
	switch {
	case m.Unit == gpu.Lane:
		units = min(units, m.warpSize)
	case !m.Linear && available[0]%m.scale() != 0:
		return fmt.Errorf("the %d threads along x are no whole number of #%s, of %d each", available[0], m.Unit, m.scale())
	}
	if m.Mask != 0 {
		if units > 64 {
			return fmt.Errorf("a mask has 64 bits, and there are %d of #%s", units, m.Unit)
		}
		units = int64(bits.OnesCount64(m.Mask << (64 - units)))
	}
	if shaped.Product(m.sizes) > units {
		return fmt.Errorf("the scf.forall has %d iterations, and %v gives only %d of #%s",
			shaped.Product(m.sizes), available, units, m.Unit)
	}
	for axis, needed := range m.needed() {
		if !m.Linear && needed > available[axis] {
			return fmt.Errorf("the scf.forall needs %v along x, y and z, and the launch has only %v", m.needed(), available)
		}
	}
	return nil
}

// needed is the blocks or threads along each axis that the iterations take.
func (m mapped) needed() []int64 {
	if len(m.sizes) > gpu.Axes {
		return []int64{shaped.Product(m.sizes) * m.scale(), 1, 1}
	}
	return []int64{m.sizes[0] * m.scale(), m.sizes[1], m.sizes[2]}
}

// distribute replaces the loop by its body, run by the unit that its ids name. Units beyond the last iteration skip it.
//
//	forall (%i) in (7) { body(%i) }  =>  if (thread_id x < 7) { body(thread_id x) }
func (m mapped) distribute(rw *payload.Rewriter, level gpu.Level, available []int64) {
	rw.InsertBefore(m.Op)
	b := rw.At(rw.Point())
	ids := payload.MixedValues(gpu.IDs(b, level.IDName()))
	place := m.alongAxes
	if m.Linear {
		place = m.inSequence
	}
	position, conditions := place(b, ids, available)
	ivs := b.IndexValues(lists.Pick(position, m.Dims))
	at := b.Point()
	if len(conditions) > 0 {
		active := conditions[0]
		for _, condition := range conditions[1:] {
			active = b.Value("arith.andi", active, condition)
		}
		at = payload.AtStart(when(b, active, func(*payload.Builder) {}).Then())
	}
	m.MoveBody(rw, at, ivs, nil)
	rw.Erase(m.Op)
}

func (m mapped) alongAxes(b *payload.Builder, ids []payload.Mixed, available []int64) ([]payload.Mixed, []*payload.Value) {
	position := slices.Clone(ids)
	if m.scale() > 1 {
		position[0] = affine.FloorDiv(b, ids[0], payload.Static(m.scale()))
	}
	var conditions []*payload.Value
	for axis, needed := range m.needed() {
		if needed < available[axis] {
			conditions = append(conditions, below(b, ids[axis], payload.Static(needed)))
		}
	}
	return position, conditions
}

func (m mapped) inSequence(b *payload.Builder, ids []payload.Mixed, available []int64) ([]payload.Mixed, []*payload.Value) {
	id := linearize(b, ids, shaped.Statics(available))
	count := shaped.Product(available)
	if m.Unit == gpu.Lane {
		id = affine.Mod(b, id, payload.Static(m.warpSize))
		count = m.warpSize
	}
	unit := affine.FloorDiv(b, id, payload.Static(m.scale()))
	iterations := shaped.Product(m.sizes)
	var conditions []*payload.Value
	switch {
	case m.Mask != 0:
		var takesPart *payload.Value
		unit, takesPart = rankInMask(b, unit, m.Mask)
		conditions = append(conditions, takesPart)
		if iterations < int64(bits.OnesCount64(m.Mask)) {
			conditions = append(conditions, below(b, unit, payload.Static(iterations)))
		}
	case iterations*m.scale() < count:
		conditions = append(conditions, below(b, id, payload.Static(iterations*m.scale())))
	}
	slowestFirst := shaped.Statics(m.sizes[:slices.Max(m.Dims)+1])
	slices.Reverse(slowestFirst)
	position := delinearize(b, unit, slowestFirst)
	slices.Reverse(position)
	return position, conditions
}

// rankInMask counts the units before this one that the mask has, and tests whether it has this one.
func rankInMask(b *payload.Builder, unit payload.Mixed, mask uint64) (rank payload.Mixed, takesPart *payload.Value) {
	word := func(n int64) *payload.Value { return b.Constant(payload.Int(payload.I64, n)) }
	all := word(int64(mask))
	one := word(1)
	bit := b.Value("arith.shli", one, arith.Convert(b, "arith.index_castui", b.IndexValue(unit), payload.I64))
	earlier := b.Value("math.ctpop", b.Value("arith.andi", all, b.Value("arith.subi", bit, one)))
	rank = arith.Convert(b, "arith.index_castui", earlier, payload.Index).Mixed()
	return rank, arith.CmpI(b, "ne", b.Value("arith.andi", all, bit), word(0))
}

// MapToBlocks distributes the one outermost scf.forall in target over a grid, and returns the launch: a new one
// around the loop if generate is set, and else target. An empty grid takes its sizes from the loop.
func MapToBlocks(rw *payload.Rewriter, target *payload.Op, grid []int64, generate bool, judge legality.Judge) (*payload.Op, error) {
	forall, err := soleOutermostLoop(target)
	if err != nil {
		return nil, err
	}
	switch {
	case !generate && !target.Is(gpu.LaunchName):
		return nil, fmt.Errorf("the target is %s, and not a gpu.launch; add generate_gpu_launch to make one", target.Name())
	case generate && gpu.KernelAround(forall) != nil:
		return nil, errors.New("the scf.forall is in a kernel already; leave out generate_gpu_launch")
	}
	loop, err := mappedLoop(forall, gpu.WarpSize)
	if err != nil {
		return nil, err
	}
	if loop.Unit != gpu.Block {
		return nil, fmt.Errorf("the outermost scf.forall is mapped to #%s, and must be to #%s", loop.Unit, gpu.Block)
	}
	if len(grid) == 0 {
		grid = loop.needed()
	}
	if err := gridLimits.check(grid); err != nil {
		return nil, err
	}
	if err := loop.fits(grid); err != nil {
		return nil, err
	}
	launch := target
	if generate {
		launch = wrapInLaunch(rw, forall)
	} else if err := judge(launch, repeatedByBlocks(launch, grid)); err != nil {
		return nil, err
	}
	loop.distribute(rw, gpu.Blocks, grid)
	setSizes(rw, launch, gpu.Blocks, grid)
	return launch, nil
}

func soleOutermostLoop(target *payload.Op) (*payload.Op, error) {
	loops := slices.DeleteFunc(target.Find(scf.ForallName), func(loop *payload.Op) bool { return loop.Enclosing(scf.ForallName) != nil })
	if len(loops) != 1 {
		failure := payload.Errorf(payload.Loc{}, "the target must hold one outermost scf.forall, and holds %d", len(loops))
		return nil, failure.Helpf("to launch several loops, match them, and give this step each in a transform.foreach")
	}
	return loops[0], nil
}

func wrapInLaunch(rw *payload.Rewriter, op *payload.Op) *payload.Op {
	rw.InsertBefore(op)
	launch := gpu.NewLaunch(rw.Builder)
	rw.Move(op, payload.AtStart(launch.Body()))
	return launch
}

func resize(rw *payload.Rewriter, launch *payload.Op, level gpu.Level, sizes []payload.Mixed) {
	rw.InsertBefore(launch)
	level.SetSizes(rw, launch, rw.IndexValues(sizes))
}

// setSizes resizes a level, and replaces its ids along each axis of size 1 by 0.
func setSizes(rw *payload.Rewriter, launch *payload.Op, level gpu.Level, sizes []int64) {
	resize(rw, launch, level, shaped.Statics(sizes))
	zero := rw.At(payload.AtStart(launch.Body())).Index(0)
	for _, id := range launch.Find(level.IDName()) {
		if sizes[gpu.AxisOf(id)] == 1 {
			rw.ReplaceUses(id.Result(0), zero)
		}
	}
}

// ThreadOptions says how MapToThreads distributes loops.
type ThreadOptions struct {
	// Block is the threads along each axis.
	Block    []int64
	WarpSize int64
	// Synchronize puts a barrier after each loop.
	Synchronize bool
}

// MapToThreads distributes every scf.forall in a launch over the threads of a block, and gives the launch that many.
func MapToThreads(rw *payload.Rewriter, launch *payload.Op, o ThreadOptions, judge legality.Judge) error {
	if !launch.Is(gpu.LaunchName) {
		return fmt.Errorf("the target is %s, and must be a gpu.launch, which transform.gpu.map_forall_to_blocks gives", launch.Name())
	}
	if err := blockLimits.check(o.Block); err != nil {
		return err
	}
	var loops []mapped
	for _, forall := range launch.Find(scf.ForallName) {
		loop, err := mappedLoop(forall, o.WarpSize)
		if err == nil && loop.Unit == gpu.Block {
			err = errors.New("an scf.forall is still mapped to blocks; apply transform.gpu.map_forall_to_blocks first")
		}
		if err == nil {
			err = loop.fits(o.Block)
		}
		if err != nil {
			return payload.Errorf(payload.Loc{}, "%v", err).Note(forall.Loc(), "the loop comes from here")
		}
		loops = append(loops, loop)
	}
	if err := judge(launch, repeatedByThreads(launch, o).And(nestingOf(loops, o))); err != nil {
		return err
	}
	for _, loop := range loops {
		if o.Synchronize {
			rw.InsertAfter(loop.Op)
			gpu.Barrier(rw.Builder)
		}
		loop.distribute(rw, gpu.Threads, o.Block)
	}
	setSizes(rw, launch, gpu.Threads, o.Block)
	return nil
}
