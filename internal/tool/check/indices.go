package check

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/payload"
)

// KeepIndicesInRange draws again those integers of a kernel's random arguments that would index something out of
// bounds. The first few arguments were given by the user, and stay.
//
// The integers of each argument are followed forward, through casts, copies, views and the bodies of structured ops,
// to the accesses that they index. The smallest dimension that they reach is their limit. If they are added to or
// scaled on the way, only 0 and 1 are sure to be safe. An op that clamps them ends the search.
func KeepIndicesInRange(kernel *payload.Op, args []*array.Array, given int) {
	for i, arg := range kernel.Body().Args() {
		elem := args[i].Elem
		if i < given || elem.IsFloat() || elem == payload.I1 {
			continue
		}
		search := indexSearch{kernel: kernel, args: args, limit: math.MaxInt64, seen: map[reached]bool{}}
		search.follow(arg, false)
		if search.limit == math.MaxInt64 {
			continue
		}
		limit := max(min(search.limit, math.MaxInt64>>(64-elem.Width())), 1)
		random := rand.New(rand.NewPCG(uint64(i), uint64(limit)))
		for j := range args[i].Len() {
			if n := args[i].Int(j); n < 0 || n >= limit {
				args[i].SetInt(j, random.Int64N(limit))
			}
		}
	}
}

// reached is a value that holds an argument's integers or, if computed is set, sums or multiples of them.
type reached struct {
	value    *payload.Value
	computed bool
}

type indexSearch struct {
	kernel  *payload.Op
	args    []*array.Array
	symbols payload.Symbols
	seen    map[reached]bool
	limit   int64
}

func (s *indexSearch) follow(v *payload.Value, computed bool) {
	if v == nil || s.seen[reached{v, computed}] || !v.Type().Elem().IsIntOrIndex() || v.Type().Elem() == payload.I1 {
		return
	}
	s.seen[reached{v, computed}] = true
	for use := range v.Uses() {
		if extent, isIndex := s.indexedExtent(use); isIndex {
			if computed {
				extent = min(extent, 2)
			}
			s.limit = min(s.limit, extent)
			continue
		}
		op := use.Owner()
		arithmetic := trait.Of[trait.Arithmetic](op)
		if arithmetic != nil && arithmetic.IsPolynomial() || op.Is("affine.apply") {
			s.follow(op.Result(0), true)
			continue
		}
		for _, receiver := range s.receivers(use) {
			s.follow(receiver, computed)
		}
	}
}

// receivers lists the values that may hold the very numbers of a use.
func (s *indexSearch) receivers(use *payload.Use) []*payload.Value {
	op := use.Owner()
	if structured, ok := linalg.AsStructured(op); ok {
		if use.Index() < op.Body().NumArgs() {
			return []*payload.Value{structured.Arg(use.Index())}
		}
		return nil
	}
	if structured, ok := linalg.AsStructured(op.Parent()); ok && op.Has(payload.Terminator) {
		return append(structured.Results(), structured.Init(use.Index()))
	}
	if op.Is("func.call") {
		if body := s.symbols.Resolve(op, op.Attr("callee")).Body(); body != nil {
			return []*payload.Value{body.Arg(use.Index())}
		}
		return nil
	}
	moves := use.Value().Type().IsShaped() && !op.Has(payload.Elementwise) && !trait.Has[trait.GivesDim](op)
	converts := op.Is("arith.index_cast", "arith.index_castui", "arith.extsi", "arith.extui", "arith.trunci", "index.casts",
		"index.castu", "arith.select", "vector.broadcast", "tosa.cast")
	if moves || converts {
		return op.Results()
	}
	return nil
}

// indexedExtent reports whether a use is an index of an access, and how many values it may have there.
func (s *indexSearch) indexedExtent(use *payload.Use) (extent int64, isIndex bool) {
	op := use.Owner()
	slots := op.Def().Operands
	slot := slices.IndexFunc(slots, func(slot payload.Slot) bool {
		return (slot.Name == "indices" || slot.Name == "offsets") && slices.Contains(op.Group(slot.Name), use.Value())
	})
	if slot < 1 || op.Dialect() == "affine" {
		return 0, false
	}
	start, end := op.GroupRange(slot)
	if use.Index() < start || use.Index() >= end {
		return 0, false
	}
	shape := s.shapeOf(indexedOperand(op, start))
	switch {
	case len(shape) == 0:
		return 0, false
	case op.Is("tosa.gather"):
		return shape[1], true
	case op.Is("tensor.gather", "tensor.scatter"):
		return leastIndexedDim(op, shape), true
	case use.Value().Type().IsShaped(): // Distances from a starting element.
		return shape[len(shape)-1], true
	case op.HasAttr("static_offsets") && op.HasAttr("static_sizes"):
		return sliceRoom(shaped.SliceOf(op), use.Value(), shape), true
	}
	return shape[min(use.Index()-start, len(shape)-1)], true
}

// indexedOperand is the last tensor or memref before an op's indices.
func indexedOperand(op *payload.Op, indices int) *payload.Value {
	for _, operand := range slices.Backward(op.Operands()[:indices]) {
		if operand.Type().IsTensor() || operand.Type().IsMemRef() {
			return operand
		}
	}
	return nil
}

// shapeOf gives a dynamic dimension its size in the arguments, and 1 if it is not an argument's.
func (s *indexSearch) shapeOf(v *payload.Value) []int64 {
	if v == nil {
		return nil
	}
	if v.IsArg() && v.Block() == s.kernel.Body() {
		return s.args[v.Index()].Shape
	}
	shape := slices.Clone(v.Type().Shape())
	for dim := range shape {
		shape[dim] = max(shape[dim], 1)
	}
	return shape
}

func leastIndexedDim(op *payload.Op, shape []int64) int64 {
	name := "gather_dims"
	if op.Is("tensor.scatter") {
		name = "scatter_dims"
	}
	least := int64(math.MaxInt64)
	for _, dim := range op.Ints(name) {
		least = min(least, shape[dim])
	}
	return least
}

// sliceRoom is the number of values that an offset may take, with the slice staying inside the shape.
func sliceRoom(slice shaped.Slice, offset *payload.Value, shape []int64) int64 {
	room := int64(math.MaxInt64)
	for dim, m := range slice.Offsets[:min(len(slice.Offsets), len(shape), len(slice.Sizes))] {
		size, sizeKnown := slice.Sizes[dim].Known()
		stride, strideKnown := slice.Strides[dim].Known()
		switch {
		case m.Value != offset:
		case sizeKnown && strideKnown:
			room = min(room, shape[dim]-(size-1)*stride)
		default:
			room = min(room, shape[dim])
		}
	}
	return room
}
