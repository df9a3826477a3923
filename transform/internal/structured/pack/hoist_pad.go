package pack

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/analysis/speculation"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/emit"
)

// EnclosingFor is the outermost of up to count scf.for loops that are nested directly around op, or nil.
func EnclosingFor(op *payload.Op, count int64) *payload.Op {
	var loop *payload.Op
	for parent := op.Parent(); count > 0 && parent.Is("scf.for"); parent = parent.Parent() {
		loop = parent
		count--
	}
	return loop
}

// PackedPads is a buffer with the result of a pad for every iteration of the loops around it.
type PackedPads struct {
	Buffer *payload.Value
	// Loops fills the buffer, outermost first. Pad is the copy of the pad in them.
	Loops []*payload.Op
	Pad   *payload.Op

	nest *packingNest
}

func checkHoisting(pad tensor.PadOp, permutation []int64) error {
	switch t := pad.Result(0).Type(); {
	case pad.Source().DefinedBy("tensor.extract_slice") == nil:
		return errors.New("the pad's source is not a tensor.extract_slice, so there is no tile to pack")
	case pad.ConstantValue().Constant() == nil:
		return errors.New("the padding value is not a constant")
	case !t.IsStatic():
		return fmt.Errorf("the padded tile is %v, and must have a static shape", t)
	case len(permutation) > 0 && !linalg.IsPermutation(permutation, t.Rank()):
		return fmt.Errorf("%v is not a permutation of the %d dimensions of the padded tile", permutation, t.Rank())
	}
	return nil
}

// PackPads builds, before an enclosing loop, the loops that store every result of a pad, transposed
// unless permutation is empty. The pad and its users stay as they are.
func PackPads(rw *payload.Rewriter, pad tensor.PadOp, loop *payload.Op, permutation []int64) (PackedPads, error) {
	if err := checkHoisting(pad, permutation); err != nil {
		return PackedPads{}, err
	}
	if pad.Source().Op().Operand(0).IsInside(loop) {
		return PackedPads{}, errors.New("the tensor that is sliced and padded changes inside the loops")
	}
	for between := pad.Parent(); loop.Contains(between); between = between.Parent() {
		if _, isLoop := scf.AsLoop(between); !isLoop {
			return PackedPads{}, fmt.Errorf("the pad cannot be moved out of the %s that lies between", between.Name())
		}
	}
	n := newPackingNest(rw.Context(), loop)
	if err := n.need(pad.Result(0)); err != nil {
		return PackedPads{}, fmt.Errorf("the pad cannot be hoisted: %w", err)
	}
	trips := n.begin(rw)
	t := pad.Result(0).Type()
	sizes := hoistedSizes(pad, permutation)
	var buffer *payload.Value
	if len(trips) == 0 && len(permutation) == 0 {
		buffer = n.copies[pad.Result(0)]
	} else {
		buffer = tensor.Empty(rw.Builder, append(payload.MixedValues(rw.IndexValues(trips)), sizes...), t.Elem())
	}
	buffer, loops := n.fill(rw.Builder, buffer, nil,
		func(b *payload.Builder, buffer *payload.Value, iteration []payload.Mixed) *payload.Value {
			tile := n.copies[pad.Result(0)]
			if len(permutation) > 0 {
				tile = linalg.Transpose(b, tile, readTile(b, buffer, iteration, sizes), permutation).Result(0)
			}
			return storeTile(b, tile, buffer, iteration, sizes)
		})
	return PackedPads{buffer, loops, n.copies[pad.Result(0)].Op(), n}, nil
}

func hoistedSizes(pad tensor.PadOp, permutation []int64) []payload.Mixed {
	sizes := shaped.Statics(pad.Result(0).Type().Shape())
	if len(permutation) == 0 {
		return sizes
	}
	return lists.Pick(sizes, permutation)
}

// HoistPad replaces a pad by a slice of what PackPads builds, and returns the hoisted pad.
// The pad of a tile that the loop updates is instead carried through the loop.
//
// The pad is computed once for each iteration of just those loops that it depends on, and the others reuse it.
//
//	for i, j { use(pad(x[j])) } => for j { all[j] = pad(x[j]) }; for i, j { use(all[j]) }
func HoistPad(rw *payload.Rewriter, pad tensor.PadOp, loop *payload.Op, permutation []int64) (*payload.Op, error) {
	if err := checkHoisting(pad, permutation); err != nil {
		return nil, err
	}
	if tile, ok := matchCarriedTile(rw.Context(), pad, loop); ok && len(permutation) == 0 {
		return tile.hoist(rw), nil
	}
	packed, err := PackPads(rw, pad, loop, permutation)
	if err != nil {
		return nil, err
	}
	rw.InsertBefore(pad.Op)
	tile := readTile(rw.Builder, packed.Buffer, packed.nest.iteration(rw.Builder), hoistedSizes(pad, permutation))
	if len(permutation) > 0 {
		tile = emit.Transposed(rw.Builder, tile, linalg.InversePermutation(permutation)).Result(0)
	}
	rw.Replace(pad.Op, tile)
	return packed.Pad, nil
}

// carriedTile is `yield insert_slice(extract_slice(ops(outs: pad(extract_slice(arg)))), arg)`, on
// the same slice in every iteration.
type carriedTile struct {
	loop                    scf.Loop
	position                int
	extract, unpad, restore *payload.Op
	pad                     tensor.PadOp
	invariant               *packingNest
}

func matchCarriedTile(context *payload.Context, pad tensor.PadOp, loop *payload.Op) (t carriedTile, ok bool) {
	t = carriedTile{loop: scf.Loop{Op: loop}, pad: pad, extract: pad.Source().Op(), invariant: newPackingNest(context, loop)}
	carried := t.extract.Operand(0)
	t.position = t.loop.CarriedBy(carried)
	if t.position < 0 || pad.Parent() != loop || pad.Source().OnlyUse() == nil || len(carried.Users()) != 2 {
		return t, false
	}
	t.restore = t.loop.Yielded()[t.position].DefinedBy("tensor.insert_slice")
	if t.restore == nil || t.restore.Operand(1) != carried || t.restore.Result(0).OnlyUse() == nil ||
		!alias.SameSlice(shaped.SliceOf(t.restore), shaped.SliceOf(t.extract)) {
		return t, false
	}
	t.unpad = t.restore.Operand(0).DefinedBy("tensor.extract_slice")
	if t.unpad == nil || (tensor.ExtractSliceOp{Op: t.extract}).IsRankReducing() ||
		!alias.SameSlice(shaped.SliceOf(t.unpad), shaped.UnitSlice(pad.Low(), shaped.SliceOf(t.extract).Sizes)) {
		return t, false
	}
	// The padding goes stale, which is harmless as long as each element is updated only from itself.
	for v := t.unpad.Operand(0); v != pad.Result(0); v = trait.TiedInit(v).Value() {
		if !linalg.IsStructured(v.Op()) || trait.TiedInit(v).Value().OnlyUse() == nil || v.OnlyUse() == nil {
			return t, false
		}
	}
	for _, index := range slices.Concat(t.extract.Operands()[1:], pad.Operands()[1:], emit.Values(pad.ConstantValue())) {
		if !index.IsInside(pad.Op) && t.invariant.need(index) != nil {
			return t, false
		}
	}
	return t, len(t.invariant.levels) == 0 && !speculation.NeedsIteration(context, t.extract, loop)
}

func (t carriedTile) hoist(rw *payload.Rewriter) *payload.Op {
	t.invariant.begin(rw)
	copies := t.invariant.copies
	whole := t.loop.Inits()[t.position]
	copies[t.extract.Operand(0)] = whole
	extract := rw.Clone(t.extract, copies)
	pad := tensor.PadOp{Op: rw.Clone(t.pad.Op, copies)}
	arg := t.loop.IterArg(t.position)
	result := t.loop.Result(t.position)
	t.loop.SetYielded(rw, t.position, t.unpad.Operand(0))
	rw.Erase(t.restore)
	rw.Replace(t.pad.Op, arg)
	rw.Erase(t.extract)
	eraseIfDead(rw, t.unpad)
	rw.SetOperand(t.loop.Op, t.loop.InitUse(t.position).Index(), pad.Result(0))
	rw.SetType(arg, pad.Result(0).Type())
	rw.SetType(result, pad.Result(0).Type())
	rw.InsertAfter(t.loop.Op)
	slice := shaped.SliceOf(extract)
	tile := tensor.ExtractSliceAs(rw.Builder, result, shaped.UnitSlice(pad.Low(), slice.Sizes), pad.Source().Type())
	rw.ReplaceUsesIf(result, tensor.InsertSlice(rw.Builder, tile, whole, slice), func(use *payload.Use) bool {
		return use.Owner() != tile.Op()
	})
	return pad.Op
}
