package pack

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/canon/tensorfold"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/structured/emit"
	"github.com/tinytile/tinytile/transform/internal/structured/named"
	"github.com/tinytile/tinytile/transform/internal/structured/pad"
)

// OperandPacking says what PackOperand copies, and where.
type OperandPacking struct {
	Operand int
	// At is the enclosing op in whose body the copy is made.
	At *payload.Op
	// Order is the operand's dimension for each one of a packed tile. If it is empty, the dimensions
	// that reductions index come first, as a kernel of outer products reads them.
	Order []int64
	// NoPadding leaves partial tiles partial.
	NoPadding bool
}

// PackedOperand is what PackOperand made.
type PackedOperand struct {
	Op linalg.Structured
	// Copy moves one tile, inside Loops, which are outermost first.
	Copy  *payload.Op
	Loops []*payload.Op
}

// PackOperand copies all the tiles that an input goes through, inside an enclosing op, to one buffer, and has
// the op read them there. The buffer has a dimension for each loop that the tile depends on, then the tile's own.
//
// Each tile is then contiguous, and the tiles lie in the order of their use.
//
//	for i, k { op(b[tile k]) } => for k { packed[k] = b[tile k] }; for i, k { op(packed[k]) }
func PackOperand(rw *payload.Rewriter, s linalg.Structured, o OperandPacking, judge legality.Judge) (PackedOperand, error) {
	outer, err := o.check(s, judge)
	if err != nil {
		return PackedOperand{}, err
	}
	if err := rw.Try(func() error {
		_, _, err := planTiles(rw, s, o.Operand, outer)
		return err
	}); err != nil {
		return PackedOperand{}, fmt.Errorf("operand %d cannot be copied ahead of the loops: %w", o.Operand, err)
	}
	var tidy []*payload.Op
	defer rw.Listen(&payload.Listener{Inserted: func(op *payload.Op) {
		if op.Is("tensor.dim") {
			tidy = append(tidy, op)
		}
	}})()
	if !o.NoPadding {
		isOuter := outer == s.Op
		s = padPartialTiles(rw, s, o.Operand)
		if isOuter {
			outer = s.Op
		}
	}
	order := o.Order
	original := s.Operand(o.Operand)
	if len(order) == 0 {
		order = reductionsFirst(s, o.Operand)
	}
	n, tile, err := planTiles(rw, s, o.Operand, outer)
	if err != nil {
		return PackedOperand{}, err
	}
	made := PackedOperand{Op: s}
	sizes := n.begin(rw)
	for _, dim := range order {
		sizes = append(sizes, n.copyOf(tile.room[dim]))
	}
	buffer := emit.Scratch(rw.Builder, original.Type(), sizes)
	if empty := buffer.DefinedBy("tensor.empty"); empty != nil && !shaped.Equal(tile.sizes, tile.room) {
		// A tensor.empty would be folded down to the partial tile, and lose its static strides.
		buffer = rw.ReplaceWithNew(empty, "bufferization.alloc_tensor",
			payload.Spec{Operands: empty.Groups(), Results: empty.ResultTypes()}).Result(0)
	}
	buffer, made.Loops = n.fill(rw.Builder, buffer, nil,
		func(b *payload.Builder, buffer *payload.Value, iteration []payload.Mixed) *payload.Value {
			buffer, made.Copy = tile.write(b, n, buffer, iteration, order)
			return buffer
		})
	if buffer.Type().IsMemRef() {
		memref.Dealloc(rw.At(payload.After(outer)), buffer)
	}
	rw.InsertBefore(s.Op)
	rw.SetOperand(s.Op, o.Operand, readTile(rw.Builder, buffer, n.iteration(rw.Builder), lists.Pick(tile.sizes, order)))
	eraseIfDead(rw, original.Op())
	made.Op = named.PermuteOperand(rw, s, o.Operand, order)
	// The size of a pad would keep that pad alive once it is merged with the next.
	tidy = slices.DeleteFunc(tidy, (*payload.Op).IsErased)
	_, err = greedy.ApplyTo(rw, tidy, greedy.NewSet(tensorfold.ResolveDims()), greedy.Config{Only: true})
	return made, err
}

// check returns the op before which the copy goes.
func (o OperandPacking) check(s linalg.Structured, judge legality.Judge) (*payload.Op, error) {
	if o.Operand < 0 || o.Operand >= s.NumInputs() || !linalg.IsIndexed(s.Operand(o.Operand).Type()) {
		return nil, fmt.Errorf("operand %d is not a tensor or memref among the %d inputs of %s", o.Operand, s.NumInputs(), s.Name())
	}
	operand := s.Operand(o.Operand)
	if len(o.Order) > 0 && !linalg.IsPermutation(o.Order, operand.Type().Rank()) {
		return nil, fmt.Errorf("inner_perm is %v, and must be a permutation of the %d dimensions of %v",
			o.Order, operand.Type().Rank(), operand.Type())
	}
	outer := s.Op
	for outer.Parent() != o.At {
		outer = outer.Parent()
		if outer == nil {
			return nil, fmt.Errorf("the %s to pack at does not enclose the %s", o.At.Name(), s.Name())
		}
		if _, isLoop := scf.AsLoop(outer); !isLoop {
			return nil, fmt.Errorf("the copy cannot be moved out of the %s that lies between", outer.Name())
		}
	}
	if !operand.Type().IsMemRef() {
		return outer, nil
	}
	verdict := legality.ReadingAhead(outer, s.Op, operand)
	verdict.Reason = fmt.Sprintf("the copy of operand %d would be stale: %s", o.Operand, verdict.Reason)
	return outer, judge(s.Op, verdict)
}

// padPartialTiles pads the parallel loops over which an operand's tile may be partial, if zeros do no harm there.
// Reductions are not padded, since a shorter one runs no slower.
func padPartialTiles(rw *payload.Rewriter, s linalg.Structured, operand int) linalg.Structured {
	o := pad.Options{CopyBack: pad.CopyNone}
	for _, loop := range s.LoopsOfKind(payload.Parallel) {
		if dim := s.Maps()[operand].ResultOfDim(loop); dim >= 0 && s.Operand(operand).Type().Dim(dim) == payload.Dynamic {
			if _, bounded := bounds.UpperDim(s.Operand(operand), dim); bounded {
				o.Loops = append(o.Loops, int64(loop))
				o.Multiples = append(o.Multiples, 1)
			}
		}
	}
	if len(o.Loops) == 0 {
		return s
	}
	padded, err := pad.Pad(rw, s, o, func(_ *payload.Op, verdict legality.Verdict) error {
		if !verdict.IsSafe() {
			return errors.New(verdict.Reason)
		}
		return nil
	})
	if err != nil {
		return s
	}
	return padded.Op
}

func reductionsFirst(s linalg.Structured, operand int) []int64 {
	m := s.Maps()[operand]
	kinds := s.Loops()
	order := lists.Iota(0, m.NumResults())
	if loops, ok := m.Projection(); ok {
		slices.SortStableFunc(order, func(a, b int64) int {
			return cmp.Or(cmp.Compare(kinds[loops[b]], kinds[loops[a]]), cmp.Compare(loops[a], loops[b]))
		})
	}
	return order
}

// packedTile is what one iteration copies.
type packedTile struct {
	source  *payload.Value
	padding *payload.Value // What the rest of the tile holds, or nil if source fills it.
	// sizes is the tile's, and room is the most that they reach.
	sizes, room []payload.Mixed
}

func planTiles(rw *payload.Rewriter, s linalg.Structured, operand int, outer *payload.Op) (*packingNest, packedTile, error) {
	rw.InsertBefore(s.Op)
	n := newPackingNest(rw.Context(), outer)
	tile := packedTile{source: s.Operand(operand)}
	for dim := range tile.source.Type().Rank() {
		size := sizeOf(rw.Builder, tile.source, dim)
		if err := n.need(size.Value); err != nil {
			return nil, tile, err
		}
		room := size
		if most, bounded := bounds.Upper(size); bounded {
			room = payload.Static(max(most, 0))
		} else if !n.isInvariant(size) {
			return nil, tile, fmt.Errorf("the size of its dimension %d varies and has no static bound", dim)
		}
		tile.sizes = append(tile.sizes, size)
		tile.room = append(tile.room, room)
	}
	if pad, ok := payload.As[tensor.PadOp](tile.source.Op()); ok && shaped.AllAre(pad.Low(), 0) && pad.ConstantValue() != nil {
		tile.source = pad.Source()
		if !shaped.AllAre(pad.High(), 0) {
			tile.padding = pad.OuterValue(rw.Builder)
		}
	}
	return n, tile, cmp.Or(n.need(tile.source), n.need(tile.padding))
}

// sizeOf is one size of v, if possible in terms of what v is made from.
func sizeOf(b *payload.Builder, v *payload.Value, dim int) payload.Mixed {
	if v.DefinedBy(tensor.PadName) != nil {
		return shaped.ResultDim(b, v, dim)
	}
	return shaped.Dim(b, v, dim)
}

func (t packedTile) write(
	b *payload.Builder, n *packingNest, buffer *payload.Value, iteration []payload.Mixed, order []int64,
) (*payload.Value, *payload.Op) {
	if t.padding != nil {
		sizes := lists.Pick(t.sizes, order)
		for i, size := range sizes {
			sizes[i] = n.copyOf(size)
		}
		buffer = storeTile(b, emit.Written(linalg.Fill(b, n.copies.Get(t.padding), readTile(b, buffer, iteration, sizes))),
			buffer, iteration, sizes)
	}
	source := n.copies.Get(t.source)
	sizes := lists.Pick(shaped.Sizes(b, source), order)
	var copied linalg.Structured
	dest := readTile(b, buffer, iteration, sizes)
	if slices.IsSorted(order) {
		copied = linalg.Copy(b, source, dest)
	} else {
		copied = linalg.Transpose(b, source, dest, order)
	}
	return storeTile(b, emit.Written(copied), buffer, iteration, sizes), copied.Op
}
