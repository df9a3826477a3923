package eval

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// lane is one number, or the lack of one.
type lane struct {
	word arith.Word
	// undefined is 0, or the position in machine.origins of the op that left this lane without a value.
	undefined int32
}

func indexLane(n int) lane { return lane{word: arith.Word(n)} }

// value is a scalar, or an array if that is not nil.
type value struct {
	lane
	*grid
}

// grid is a tensor, vector or memref. The dimensions of elements that are vectors follow its own.
// A tensor or vector fills its storage in row-major order, and is never changed.
type grid struct {
	*storage
	offset         int
	shape, strides []int
	// argument is 0, or one more than the position of the kernel's argument that has this shape.
	argument int
}

// storage is the lanes of an array. Updating a tensor hands its lanes to the new version and keeps
// only what was overwritten, so that a loop of insertions takes time for its slices, not for the whole.
type storage struct {
	lanes []lane
	// newer is the version that took the lanes, and undo turns them back.
	newer *storage
	undo  []change
	// logged counts the changes on the way to this version. It bounds what old versions keep alive.
	logged int

	// The rest is for memory.
	madeBy, freedBy *payload.Op
	address         int       // 0 until it is asked for.
	born            int       // The iteration count when it was made.
	touches         [][]touch // For each running parallel loop, outermost first.
	views           map[typedView]*storage
	space           gpu.Space
	history         []history // For each lane, once a thread has come.
}

type change struct {
	position int
	old      lane
}

// current returns the lanes. An old version of a tensor first gets its own again.
func (s *storage) current() []lane {
	if s.newer != nil {
		s.restore()
	}
	return s.lanes
}

func (s *storage) restore() {
	var chain []*storage
	newest := s
	for ; newest.newer != nil; newest = newest.newer {
		chain = append(chain, newest)
	}
	lanes := slices.Clone(newest.lanes)
	for _, version := range slices.Backward(chain) {
		for _, c := range slices.Backward(version.undo) {
			lanes[c.position] = c.old
		}
	}
	*s = storage{lanes: lanes}
}

func product(sizes []int) int {
	n := 1
	for _, size := range sizes {
		n *= size
	}
	return n
}

func rowMajor(shape []int) []int {
	strides := make([]int, len(shape))
	stride := 1
	for i, size := range slices.Backward(shape) {
		strides[i] = stride
		stride *= size
	}
	return strides
}

// mostLanes bounds one array, at 16 bytes a lane.
const mostLanes = 1 << 27

// allocate returns a row-major array, every lane of which is fill.
func (m *machine) allocate(shape []int, fill lane) *grid {
	count := 1
	for _, size := range shape {
		if size < 0 {
			m.failf("the shape %v has a negative size", shape)
		}
		count = min(count, mostLanes+1) * min(size, mostLanes+1)
		if count == 0 {
			break
		}
	}
	if count > mostLanes {
		m.stop(TooLarge, "an array of shape %v is beyond the evaluator's %d elements", shape, mostLanes)
	}
	m.spend(count)
	lanes := make([]lane, count)
	if fill != (lane{}) {
		for i := range lanes {
			lanes[i] = fill
		}
	}
	return &grid{storage: &storage{lanes: lanes, born: m.iterations}, shape: shape, strides: rowMajor(shape)}
}

// generate returns a row-major array of what at gives for each index.
func (m *machine) generate(shape []int, at func(index []int) lane) *grid {
	out := m.allocate(shape, lane{})
	i := 0
	eachIndex(shape, func(index []int) {
		out.lanes[i] = at(index)
		i++
	})
	return out
}

// eachIndex visits every index of a shape, in row-major order. visit must not keep or change it.
func eachIndex(shape []int, visit func(index []int)) {
	if slices.Contains(shape, 0) {
		return
	}
	for index := make([]int, len(shape)); ; {
		visit(index)
		dim := len(shape) - 1
		for ; dim >= 0 && index[dim]+1 == shape[dim]; dim-- {
			index[dim] = 0
		}
		if dim < 0 {
			return
		}
		index[dim]++
	}
}

// position is where an index, which may leave out the last dimensions, lies in the storage.
func (g *grid) position(index []int) int {
	position := g.offset
	for dim, i := range index {
		position += i * g.strides[dim]
	}
	return position
}

// at reads a tensor or vector at an index that is known to be inside it.
func (g *grid) at(index []int) lane { return g.current()[g.position(index)] }

// reshaped gives the lanes of a tensor or vector another shape of the same size.
func (g *grid) reshaped(shape []int) *grid {
	return &grid{storage: g.storage, shape: shape, strides: rowMajor(shape)}
}

// locate is position, for an index that has to be checked.
func (m *machine) locate(g *grid, index []int) int {
	for dim, i := range index {
		if i < 0 || i >= g.shape[dim] {
			m.demand(g, dim, i+1)
			m.failf("index %v is out of bounds for shape %v", slices.Clone(index), g.shape)
		}
	}
	return g.position(index)
}

// window is the part of an array that a slice selects, in the same storage.
func (m *machine) window(g *grid, offsets, sizes, steps []int) *grid {
	part := &grid{storage: g.storage, offset: g.position(offsets), shape: slices.Clone(g.shape), strides: slices.Clone(g.strides)}
	if m.options.Lenient && slices.ContainsFunc(sizes, func(size int) bool { return size < 0 }) {
		sizes = lists.Map(sizes, func(size int) int { return max(size, 0) })
	}
	for dim, size := range sizes {
		first := offsets[dim]
		last := offsets[dim] + (size-1)*steps[dim]
		if size < 0 || !slices.Contains(sizes, 0) && (min(first, last) < 0 || max(first, last) >= g.shape[dim]) {
			m.demand(g, dim, max(first, last)+1)
			m.failf("the slice at %v with sizes %v and strides %v is out of bounds for shape %v", offsets, sizes, steps, g.shape)
		}
		part.shape[dim] = size
		part.strides[dim] = g.strides[dim] * steps[dim]
	}
	return part
}

// below is the array that is left once the first dimensions are fixed.
func (m *machine) below(g *grid, index []int) *grid {
	return &grid{storage: g.storage, offset: m.locate(g, index), shape: g.shape[len(index):], strides: g.strides[len(index):]}
}

// snapshot copies any array into a new row-major one.
func (m *machine) snapshot(g *grid) *grid {
	out := m.generate(g.shape, func(index []int) lane { return m.load(g.storage, g.position(index)) })
	out.argument = g.argument
	return out
}

// overwrite stores the lanes of a tensor or vector, in row-major order, into a part of memory.
func (m *machine) overwrite(part, source *grid) {
	lanes := source.current()
	i := 0
	m.spend(len(lanes))
	eachIndex(part.shape, func(index []int) {
		m.store(part.storage, part.position(index), lanes[i])
		i++
	})
}

// updated returns the version of a tensor or vector that has the lanes that edit sets.
func (m *machine) updated(g *grid, edit func(set func(position int, l lane))) *grid {
	old := g.storage
	next := &storage{lanes: g.current(), logged: g.logged}
	// Lanes are set only at the end, since edit may read this very version.
	var changes []change
	edit(func(position int, l lane) { changes = append(changes, change{position, l}) })
	m.spend(len(changes))
	const logOverhead = 8 // What a version costs beyond its changes, in lanes.
	next.logged += len(changes) + logOverhead
	if next.logged > len(next.lanes) {
		next.lanes = slices.Clone(next.lanes)
		next.logged = 0
	} else {
		old.lanes = nil
		old.newer = next
		old.undo = changes
	}
	for i, c := range changes {
		changes[i].old, next.lanes[c.position] = next.lanes[c.position], c.old
	}
	return &grid{storage: next, shape: g.shape, strides: g.strides, argument: g.argument}
}

// inserted is the version of dest in which part, a window of it, holds the lanes of source.
func (m *machine) inserted(dest, part *grid, source []lane) *grid {
	return m.updated(dest, func(set func(int, lane)) {
		i := 0
		eachIndex(part.shape, func(index []int) {
			set(part.position(index), source[i])
			i++
		})
	})
}

// lanesOf is a scalar as one lane, or those of a tensor or vector.
func lanesOf(v value) []lane {
	if v.grid == nil {
		return []lane{v.lane}
	}
	return v.current()
}
