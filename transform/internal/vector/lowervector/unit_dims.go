package lowervector

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// DropUnitDims makes elementwise ops, transposes and loops work without unit dimensions, between shape casts.
func DropUnitDims() []*payload.Pattern {
	return []*payload.Pattern{
		replacing("squeeze-elementwise", "", squeezeElementwise),
		{Name: "squeeze-loop", Root: scf.ForName, Rewrite: squeezeLoop},
		replacing("squeeze-transpose", vector.TransposeName, squeezeTranspose),
	}
}

// DropUnitDimsOfMemRefs makes a transfer at the origin of a memref go through a view without unit dimensions.
func DropUnitDimsOfMemRefs() []*payload.Pattern {
	return []*payload.Pattern{
		replacing("squeeze-base", vector.TransferReadName, squeezeBase), replacing("squeeze-base", vector.TransferWriteName, squeezeBase),
	}
}

// DropInnerUnitDims makes a transfer go through a view without the trailing unit dimensions of its memref.
func DropInnerUnitDims() []*payload.Pattern {
	return []*payload.Pattern{
		replacing("drop-inner-unit-dims", vector.TransferReadName, dropInnerUnits),
		replacing("drop-inner-unit-dims", vector.TransferWriteName, dropInnerUnits),
	}
}

const noUnits = payload.NoMatch("there is no unit dimension that can be dropped")

// squeezed is a type's dimensions without the unit ones; of only such, one stays.
func squeezed(t *payload.Type) []vector.Dim {
	if dims := vector.WithoutUnits(vector.DimsOf(t)); len(dims) > 0 {
		return dims
	}
	return []vector.Dim{vector.Unit}
}

func canSqueeze(t *payload.Type) bool { return t.IsVector() && len(squeezed(t)) < t.Rank() }

func squeezeElementwise(b *payload.Builder, op *payload.Op, _ *payload.Value) (*payload.Value, error) {
	if !isLanewise(op) || !canSqueeze(op.Operand(0).Type()) {
		return nil, noUnits
	}
	t := op.Result(0).Type()
	operands := lists.Map(op.Operands(), func(v *payload.Value) *payload.Value { return reshaped(b, v, squeezed(t)) })
	return vector.ShapeCast(b, remake(b, op, operands, vector.TypeOf(squeezed(t), t.Elem())), t), nil
}

func squeezeTranspose(b *payload.Builder, op *payload.Op, _ *payload.Value) (*payload.Value, error) {
	source := op.Operand(0)
	if !canSqueeze(source.Type()) {
		return nil, noUnits
	}
	dims := vector.DimsOf(source.Type())
	var order []int64
	for _, from := range vector.Permutation(op) {
		if dims[from] != vector.Unit {
			order = append(order, int64(len(vector.WithoutUnits(dims[:from]))))
		}
	}
	return vector.ShapeCast(b, vector.InOrder(b, reshaped(b, source, squeezed(source.Type())), order), op.Result(0).Type()), nil
}

func squeezeLoop(rw *payload.Rewriter, op *payload.Op) error {
	loop := scf.Loop{Op: op}
	i := slices.IndexFunc(op.ResultTypes(), canSqueeze)
	if i < 0 {
		return noUnits
	}
	t := op.Result(i).Type()
	start := reshaped(rw.Builder, loop.Inits()[i], squeezed(t))
	rw.SetOperand(op, loop.InitUse(i).Index(), start)
	for _, v := range []*payload.Value{loop.IterArg(i), op.Result(i)} {
		rw.SetType(v, start.Type())
		restored := vector.ShapeCast(rw.At(payload.AfterValue(v)), v, t)
		rw.ReplaceUsesIf(v, restored, func(use *payload.Use) bool { return use.Owner() != restored.Op() })
	}
	loop.SetYielded(rw, i, vector.ShapeCast(rw.At(loop.InBody()), loop.Yielded()[i], start.Type()))
	return nil
}

// reshapedTransfer does what t does, through a window that takes a vector of other dimensions.
func reshapedTransfer(b *payload.Builder, t vector.Transfer, w vector.Window, dims []vector.Dim, mask *payload.Value) *payload.Value {
	w.Map = payload.MinorIdentityMap(w.Base.Type().Rank(), len(dims))
	mask = reshaped(b, mask, dims)
	if t.IsRead() {
		return vector.ShapeCast(b, vector.MaskedValue(b, w.Read(b, vector.TypeOf(dims, t.VectorType().Elem())), mask), t.VectorType())
	}
	return resultOf(vector.Masked(b, w.Write(b, reshaped(b, t.Vector(), dims)), mask, nil))
}

func isPlainMemRefTransfer(t vector.Transfer) bool {
	return memref.IsStrided(t.Base().Type()) && t.PermutationMap().IsMinorIdentity() && t.Base().Type().Elem() == t.VectorType().Elem()
}

func squeezeBase(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
	t := vector.Transfer{Op: op}
	w := t.Window()
	base := t.Base().Type()
	dropped := lists.Map(base.Shape(), func(size int64) bool { return size == 1 })
	all := vector.DimsOf(t.VectorType())
	shape := shaped.Kept(base.Shape(), dropped)
	dims := vector.WithoutUnits(all)
	if !isPlainMemRefTransfer(t) || t.MayOverrun() || len(shape) == base.Rank() || len(shape) != len(dims) ||
		len(dims) == 0 && t.HasAnyMask() || !shaped.AllAre(payload.MixedValues(w.Indices), 0) {
		return nil, noUnits
	}
	if w.Mask != nil {
		made := w.Mask.DefinedBy(vector.CreateMaskName)
		isUnit := lists.Map(all, func(dim vector.Dim) bool { return dim == vector.Unit })
		if made == nil || len(dims) == len(all) ||
			!shaped.AllAre(payload.MixedValues(shaped.Kept(made.Operands(), lists.Map(isUnit, func(unit bool) bool { return !unit }))), 1) {
			return nil, payload.NoMatch("the mask has no unit dimension that it is known to set")
		}
		w.Mask = vector.CreateMask(b, vector.TypeOf(dims, payload.I1), shaped.Kept(made.Operands(), isUnit))
	}
	whole := shaped.Whole(shaped.Sizes(b, w.Base))
	w.Base = memref.SubViewAs(b, w.Base, whole, simplestLayout(memref.WithoutDims(memref.SubViewType(base, whole), dropped)))
	w.Indices = vector.Repeat(b.Index(0), len(dims))
	w.InBounds = vector.Repeat(true, len(dims))
	return reshapedTransfer(b, t, w, dims, mask), nil
}

// simplestLayout spells a layout as MLIR does here: strided<[1]> stays, any other that says no more
// than the identity goes, and the rest become maps.
func simplestLayout(t *payload.Type) *payload.Type {
	strides, offset, _ := t.Strides()
	if offset == 0 && slices.Equal(strides, []int64{1}) {
		return t
	}
	plain, _, _ := t.WithLayout(nil).Strides()
	if offset == 0 && slices.Equal(strides, plain) && !slices.Contains(strides, payload.Dynamic) {
		return t.WithLayout(nil)
	}
	symbols := 0
	term := func(n int64) *payload.AffineExpr {
		if n != payload.Dynamic {
			return payload.ConstExpr(n)
		}
		symbols++
		return affine.S(symbols - 1)
	}
	address := term(offset)
	for dim, stride := range strides {
		address = address.Add(affine.D(dim).Mul(term(stride)))
	}
	return t.WithLayout(payload.MapOf(t.Rank(), symbols, affine.Simplify(address)))
}

func dropInnerUnits(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
	t := vector.Transfer{Op: op}
	w := t.Window()
	base := t.Base().Type()
	dims := vector.DimsOf(t.VectorType())
	if mask != nil || w.Mask != nil || len(dims) <= 1 || !isPlainMemRefTransfer(t) {
		return nil, noUnits
	}
	strides, _, _ := base.Strides()
	rank := base.Rank()
	dropped := make([]bool, base.Rank())
	for len(dims) > 0 && dims[len(dims)-1] == vector.Unit && base.Dim(rank-1) == 1 && strides[rank-1] == 1 {
		dims = dims[:len(dims)-1]
		rank--
		dropped[rank] = true
	}
	if rank == base.Rank() || slices.Contains(w.InBounds[len(dims):], false) {
		return nil, noUnits
	}
	whole := shaped.Whole(shaped.Sizes(b, w.Base))
	w.Base = memref.SubViewAs(b, w.Base, whole, memref.WithoutDims(memref.SubViewType(base, whole), dropped))
	w.Indices = w.Indices[:rank]
	w.InBounds = w.InBounds[:len(dims)]
	return reshapedTransfer(b, t, w, dims, nil), nil
}
