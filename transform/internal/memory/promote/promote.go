// Package promote copies the operands of a structured op into buffers of their own.
//
// A function here that returns an error has changed nothing.
package promote

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/structured/emit"
)

// Options says how Promote moves operands to buffers of their own.
type Options struct {
	// Operands lists those to promote; empty means all. Only subviews are promoted.
	Operands []int64
	// FullTiles marks the operands for which the op gets the whole buffer, padded with zeros.
	// FullByDefault decides for those that it leaves out.
	FullTiles     []bool
	FullByDefault bool
	// ExactSizes gives a buffer the sizes of its subview, in place of their static bounds.
	ExactSizes  bool
	OnStack     bool
	Alignment   int64
	MemorySpace payload.Attr
	// Space, unless it is Global, uses buffers of static shape in that memory of a GPU, made at the start of the function.
	Space gpu.Space
}

func (o Options) isFull(operand int) bool {
	if operand < len(o.FullTiles) {
		return o.FullTiles[operand]
	}
	return o.FullByDefault
}

// Promote has an op on memrefs work on contiguous copies of its subviews, in place, and copies the inits back.
func Promote(rw *payload.Rewriter, s linalg.Structured, o Options, judge legality.Judge) error {
	var promoted []int
	for i, operand := range s.Operands() {
		if operand.DefinedBy("memref.subview") != nil && (len(o.Operands) == 0 || slices.Contains(o.Operands, int64(i))) {
			if !emit.HasZero(operand.Type().Elem()) {
				return fmt.Errorf("the size of %v, the element type of operand %d, is not known", operand.Type().Elem(), i)
			}
			for dim := range operand.Type().Rank() {
				_, bounded := bounds.UpperDim(operand, dim)
				if o.Space != gpu.Global && (!bounded || o.ExactSizes || functionAround(s.Op) == nil) {
					return fmt.Errorf("%v memory needs a function, and a static bound for dimension %d of operand %d", o.Space, dim, i)
				}
			}
			promoted = append(promoted, i)
		}
	}
	if len(promoted) == 0 {
		return errors.New("none of the operands to promote is a memref.subview; bufferize and tile first")
	}
	if err := judge(s.Op, o.judge(s, promoted)); err != nil {
		return err
	}
	rw.InsertBefore(s.Op)
	views := s.Operands()
	parts := s.Operands()
	var buffers []*payload.Value
	for _, i := range promoted {
		sizes := shaped.Sizes(rw.Builder, views[i])
		buffer, whole := o.allocate(rw.Builder, views[i].Type().Elem(), o.room(sizes))
		buffers = append(buffers, buffer)
		parts[i] = memref.SubView(rw.Builder, whole, shaped.Whole(payload.MixedValues(rw.IndexValues(sizes))))
		rw.SetOperand(s.Op, i, parts[i])
		if o.isFull(i) {
			linalg.Fill(rw.Builder, emit.Zero(rw.Builder, whole.Type().Elem()), whole)
			rw.SetOperand(s.Op, i, whole)
		}
		// The operands of these ops must agree on which sizes are static.
		if s.Is(linalg.TransposeName, linalg.BroadcastName, linalg.ReduceName, linalg.MapName) {
			rw.SetOperand(s.Op, i, memref.Cast(rw.Builder, s.Operand(i), s.Operand(i).Type().WithShape(views[i].Type().Shape())))
		}
	}
	after := rw.At(payload.After(s.Op))
	for _, i := range promoted {
		// MLIR spares the copy only for a generic op, and tests count the copies.
		if i < s.NumInputs() || !s.Is(linalg.GenericName) || s.Reads(i) || !s.Maps()[i].IsPermutation() {
			o.copy(rw.Builder, views[i], parts[i])
		}
		if i >= s.NumInputs() {
			o.copy(after, parts[i], views[i])
		}
	}
	for _, buffer := range buffers {
		if !o.OnStack && o.Space == gpu.Global {
			memref.Dealloc(after, buffer)
		}
	}
	return nil
}

func (o Options) judge(s linalg.Structured, promoted []int) legality.Verdict {
	var verdict legality.Verdict
	maps := s.Maps()
	grown := make([]bool, s.NumLoops())
	zeros := make([]payload.Attr, s.NumOperands())
	for _, i := range promoted {
		operand := s.Operand(i)
		for j := s.NumInputs(); j < s.NumOperands(); j++ {
			inPlace := maps[i] == maps[j] && s.IsAllParallel() && alias.SameView(operand, s.Operand(j))
			if i != j && !inPlace && alias.MayOverlap(operand, s.Operand(j)) {
				verdict = verdict.And(legality.Doubt("operand %d may overlap operand %d, whose writes its copy would miss", i, j))
			}
		}
		if !o.isFull(i) || o.ExactSizes {
			continue
		}
		zeros[i] = arith.ScalarZero(operand.Type().Elem())
		for dim, index := range maps[i].Results() {
			if loop, ok := index.Dim(); ok && operand.Type().Dim(dim) == payload.Dynamic {
				most, bounded := bounds.RoomForDim(operand, dim)
				var solver bounds.Solver
				grown[loop] = grown[loop] || bounded && !solver.AtMost(bounds.Const(most), solver.Dim(operand, dim))
			}
		}
	}
	for i, m := range maps {
		if zeros[i] == nil && slices.ContainsFunc(m.Results(), func(index *payload.AffineExpr) bool { return emit.UsesAny(index, grown) }) {
			verdict = verdict.And(legality.Doubt("in a partial tile, operand %d is smaller than the full-tile buffers beside it", i))
		}
	}
	return verdict.And(legality.Padding(s, grown, zeros))
}

// room is the sizes of the buffer for a tile.
func (o Options) room(sizes []payload.Mixed) []payload.Mixed {
	room := shaped.Folded(sizes)
	for dim, size := range room {
		if most, bounded := bounds.Room(size); bounded && !o.ExactSizes {
			room[dim] = payload.Static(most)
		}
	}
	return room
}

// allocate makes a buffer of bytes, and a view of it with the given sizes and element type.
func (o Options) allocate(b *payload.Builder, elem *payload.Type, room []payload.Mixed) (buffer, whole *payload.Value) {
	if o.Space != gpu.Global {
		entry := b.At(payload.AtStart(functionAround(b.Point().Next()).Body()))
		allocate := memref.Alloc
		if o.Space == gpu.Private {
			allocate = memref.Alloca
		}
		buffer = allocate(entry, payload.MemRefOf(shaped.ShapeOf(room), elem).WithMemorySpace(o.Space.Attr()))
		return buffer, buffer
	}
	bytes := payload.Static(1)
	for _, factor := range append(slices.Clip(room), payload.Static(int64(payload.ElemBytes(elem.Elem()))*elem.NumElements())) {
		if bytes.Value == nil && factor.Value == nil {
			bytes.Const *= factor.Const
		} else {
			bytes = b.CreateOrFold("arith.muli", payload.Spec{Args: b.IndexValues([]payload.Mixed{bytes, factor})}).Mixed()
		}
	}
	shape, dynamic := payload.SplitMixed([]payload.Mixed{bytes})
	name := "memref.alloc"
	if o.OnStack {
		name = "memref.alloca"
	}
	buffer = b.Create(name,
		memref.AllocSpec(payload.MemRefOf(shape, payload.I8).WithMemorySpace(o.MemorySpace), dynamic, o.Alignment)).Result(0)
	t := payload.MemRefOf(slices.Repeat([]int64{payload.Dynamic}, len(room)), elem).WithMemorySpace(o.MemorySpace)
	return buffer, b.Create("memref.view",
		payload.Spec{Args: append(emit.Values(buffer, b.Index(0)), b.IndexValues(room)...), Results: []*payload.Type{t}}).Result(0)
}

func (o Options) copy(b *payload.Builder, from, to *payload.Value) {
	switch o.Space {
	case gpu.Workgroup: // Other threads may still read what it overwrites, and will read what it writes.
		gpu.Barrier(b)
		memref.Copy(b, from, to)
		gpu.Barrier(b)
	case gpu.Private:
		memref.Copy(b, from, to)
	default:
		linalg.Copy(b, from, to)
	}
}

func functionAround(op *payload.Op) *payload.Op { return op.Enclosing("func.func", gpu.FuncName) }
