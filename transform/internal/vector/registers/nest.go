package registers

import (
	"math/bits"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/support/linear"
	"github.com/tinytile/tinytile/payload"
)

// span is the part of a loop that one vector covers.
type span struct {
	offset  payload.Mixed
	width   int64
	partial bool // It may reach past the loop's end.
}

func offsetsOf(at []span) []payload.Mixed {
	offsets := make([]payload.Mixed, len(at))
	for loop, part := range at {
		offsets[loop] = part.offset
	}
	return offsets
}

// A step builds the code for one vector of a nest, and returns the new carried values.
type step func(b *payload.Builder, at []span, carried []*payload.Value) []*payload.Value

// nest builds each of the loops as a run of full vectors, then a partial one.
//
//	for i in 0..37, in vectors of 16  =>  for i in 0..32 step 16 { 16 lanes }; 8 lanes at 32, of which 5 are in use
func (k *kernel) nest(b *payload.Builder, loops []int, at []span, carried []*payload.Value, inner step) []*payload.Value {
	if len(loops) == 0 {
		return inner(b, at, carried)
	}
	loop := loops[0]
	size := int64(1)
	if slices.Contains(k.vectorLoops, loop) {
		size = k.sizes[loop]
		if k.kinds[loop] == payload.Reduction { // Its accumulator has one width throughout.
			size = k.widthFor(loop, min(size, k.Extents[loop]))
		}
	}
	once := func(b *payload.Builder, part span, carried []*payload.Value) []*payload.Value {
		at := slices.Clone(at)
		at[loop] = part
		return k.nest(b, loops[1:], at, carried, inner)
	}
	repeat := func(from, to payload.Mixed, size int64, partial bool) {
		_, carried = scf.BuildNest(b, []scf.Range{{Lower: from, Upper: to, Step: payload.Static(size)}}, carried,
			func(b *payload.Builder, ivs, carried []*payload.Value) []*payload.Value {
				return once(b, span{ivs[0].Mixed(), size, partial}, carried)
			})
	}
	zero := payload.Static(0)
	end := k.ranges[loop]
	extent, static := end.Known()
	// A partial tile tests each row at every access, which only pays where the rows share an input.
	singly := loop == k.Rows && k.Shared < 0
	switch {
	case !static && size == 1:
		repeat(zero, end, 1, false)
	case !static && k.Extents[loop] <= size && !singly:
		carried = once(b, span{zero, k.widthFor(loop, k.Extents[loop]), true}, carried)
	case !static:
		full := affine.Apply(b, affine.D(0).FloorDiv(payload.ConstExpr(size)).Times(size), end)
		repeat(zero, full, size, false)
		if singly {
			repeat(full, end, 1, false)
		} else {
			repeat(full, end, size, true)
		}
	case extent/size == 1:
		carried = once(b, span{zero, size, false}, carried)
	case extent/size > 1:
		repeat(zero, payload.Static(extent/size*size), size, false)
	}
	if rest := extent % size; static && rest > 0 {
		width := k.widthFor(loop, rest)
		if k.kinds[loop] == payload.Reduction {
			width = size
		}
		carried = once(b, span{payload.Static(extent - rest), width, width > rest}, carried)
	}
	return carried
}

// widthFor rounds up a count of lanes, since one partial register beats several small ones.
func (k *kernel) widthFor(loop int, count int64) int64 {
	const unit = 8 // A small count becomes a power of two, and a larger one a multiple of this.
	switch {
	case loop != k.vectorLoops[len(k.vectorLoops)-1]:
		return count
	case count < unit:
		return min(1<<bits.Len64(uint64(count-1)), k.sizes[loop])
	}
	return min(linear.CeilDiv(count, unit)*unit, k.sizes[loop])
}
