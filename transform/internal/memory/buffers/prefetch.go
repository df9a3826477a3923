package buffers

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

const (
	cacheLineBytes = 64
	// keepInL1 is the locality hint that asks for the nearest cache.
	keepInL1 = 3
)

// PrefetchNextBlock has the second pass over a block of memory fetch the block of the loop's next
// iteration, so that the first pass does not wait for it. It leaves blocks of more than mostBytes alone.
func PrefetchNextBlock(rw *payload.Rewriter, loop scf.Loop, mostBytes int64) {
	if loop.Rank() == 0 {
		return
	}
	iv := loop.IVs()[loop.Rank()-1]
	for _, block := range loop.Body().BodyOps() {
		if !block.Is("memref.subview") || block.Operand(0).IsInside(loop.Op) ||
			block.Operand(0).Type().Rank() != block.Result(0).Type().Rank() {
			continue
		}
		slice := shaped.SliceOf(block)
		moving := slices.IndexFunc(slice.Offsets, func(offset payload.Mixed) bool {
			apply := offset.Value.DefinedBy(affine.ApplyName)
			return offset.Value == iv || apply != nil && slices.Contains(apply.Operands(), iv)
		})
		read, found := secondPass(block)
		if moving >= 0 && found && slice.HasUnitStrides() && fits(block.Result(0), mostBytes) {
			rw.InsertBefore(read.Op)
			prefetch(rw.Builder, read, moving, slice.Sizes[moving])
		}
	}
}

func fits(block *payload.Value, mostBytes int64) bool {
	bytes := float64(block.Type().Elem().Width()) / 8
	for dim := range block.Type().Rank() {
		most, bounded := bounds.UpperDim(block, dim)
		bytes *= float64(most)
		if !bounded {
			return false
		}
	}
	return bytes <= float64(mostBytes)
}

// secondPass finds the first read in a loop that stores what it computes from a block, after a reduction has read it.
func secondPass(block *payload.Op) (read vector.Transfer, found bool) {
	reduced := false
	for _, op := range block.Block().Parent().Find(vector.TransferReadName) {
		read = vector.Transfer{Op: op}
		if read.Base() != block.Result(0) || !op.Parent().Is("scf.for") || !read.PermutationMap().IsMinorIdentity() {
			continue
		}
		if op.Parent().NumResults() > 0 {
			reduced = true
		} else if reduced {
			return read, read.VectorType().Rank() > 0 && !read.VectorType().IsScalable()
		}
	}
	return read, false
}

// prefetch asks for each cache line of a read, moved along one dimension.
func prefetch(b *payload.Builder, read vector.Transfer, dim int, distance payload.Mixed) {
	var start []payload.Mixed
	for _, index := range read.Indices() {
		start = append(start, index.Mixed())
	}
	start[dim] = affine.Add(b, start[dim], distance)
	points := [][]payload.Mixed{start}
	shape := read.VectorType().Shape()
	for i, axis := range read.Axes() {
		step := int64(1)
		if i == len(shape)-1 {
			step = max(cacheLineBytes*8/int64(max(read.VectorType().Elem().Width(), 8)), 1)
		}
		for _, point := range points {
			for offset := step; offset < shape[i]; offset += step {
				moved := slices.Clone(point)
				moved[axis] = affine.Add(b, point[axis], payload.Static(offset))
				points = append(points, moved)
			}
		}
	}
	for _, point := range points {
		b.Create("memref.prefetch", payload.Spec{
			Operands: [][]*payload.Value{{read.Base()}, b.IndexValues(point)},
			Attrs: []payload.NamedAttr{
				{Name: "isDataCache", Value: payload.Bool(true)}, {Name: "isWrite", Value: payload.Bool(false)},
				{Name: "localityHint", Value: payload.Int(payload.I32, keepInL1)},
			},
		})
	}
}
