package pack

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// RelayoutOfEmpty is the pattern pack(empty) => dest, and likewise for an unpack.
func RelayoutOfEmpty(singleUseOnly bool) *payload.Pattern {
	rewrite := func(rw *payload.Rewriter, op *payload.Op) error {
		r := linalg.Relayout{Op: op}
		if r.Source().DefinedBy("tensor.empty") == nil || r.Padding() != nil || singleUseOnly && r.Source().OnlyUse() == nil {
			return payload.NoMatch("its source is not empty, or it pads")
		}
		rw.Replace(op, r.Dest())
		return nil
	}
	return &payload.Pattern{Name: "relayout-of-empty", Roots: []string{linalg.PackName, linalg.UnpackName}, Rewrite: rewrite}
}

// FoldIntoRelayouts merge pads, slices and transposes into the packs and unpacks beside them.
var FoldIntoRelayouts = []*payload.Pattern{
	{Name: "slice-into-unpack", Root: "tensor.extract_slice", Rewrite: sliceIntoUnpack},
	{Name: "pad-into-pack", Root: linalg.PackName, Rewrite: padIntoPack},
	{Name: "transpose-into-earlier-relayout", Roots: []string{linalg.TransposeName, linalg.GenericName}, Rewrite: transposeIntoEarlier},
	{Name: "transpose-into-later-relayout", Roots: []string{linalg.PackName, linalg.UnpackName}, Rewrite: transposeIntoLater},
}

func sliceIntoUnpack(rw *payload.Rewriter, op *payload.Op) error {
	unpack, ok := linalg.AsUnpack(op.Operand(0).Op())
	if !ok || !unpack.CanAbsorb(op) {
		return payload.NoMatch("it does not drop only the padding of an unpack")
	}
	rw.Replace(op, unpack.Packing().Unpack(rw.Builder, unpack.Source(), tensor.EmptyOf(rw.Builder, op.Result(0).Type())).Result(0))
	return nil
}

func padIntoPack(rw *payload.Rewriter, op *payload.Op) error {
	pack := linalg.Relayout{Op: op}
	pad, ok := payload.As[tensor.PadOp](pack.Source().Op())
	if !ok || pad.NoFold() || !shaped.AllAre(pad.Low(), 0) || pad.ConstantValue() == nil ||
		pack.Padding() != nil && pack.Padding() != pad.ConstantValue() {
		return payload.NoMatch("its source is not a pad at the end with the pack's own value")
	}
	p := pack.Packing()
	packed := pack.Dest().Type().Shape()
	needed := p.Shape(pad.Source().Type().Shape())
	for outer, dim := range p.OuterOrder(len(pad.High())) {
		if !pad.High()[dim].Is(0) && (needed[outer] == payload.Dynamic || needed[outer] != packed[outer]) {
			return payload.NoMatch("the pad may add whole tiles")
		}
	}
	rw.ReplaceOp(op, p.Pack(rw.Builder, pad.Source(), pack.Dest(), pad.OuterValue(rw.Builder)).Op)
	return nil
}

// permutationOf returns the permutation of an op, which may be nil, that only transposes a tensor.
func permutationOf(op *payload.Op) ([]int64, bool) {
	s, ok := linalg.AsStructured(op)
	if !ok || !s.OnTensors() || !s.Forwards() || !s.IsAllParallel() || !s.Maps()[0].IsPermutation() || !s.InitMap(0).IsPermutation() {
		return nil, false
	}
	loops, _ := s.InitMap(0).Projection()
	permutation := make([]int64, len(loops))
	for dim, loop := range loops {
		permutation[dim] = int64(s.Maps()[0].ResultOfDim(loop))
	}
	return permutation, true
}

// permutePacked returns the packing whose packed tensor is a transpose of p's, if that keeps the tiles innermost.
func permutePacked(p linalg.Packing, permutation []int64) (linalg.Packing, bool) {
	rank := len(permutation) - len(p.Dims)
	if !linalg.IsPermutation(permutation[:rank], rank) {
		return p, false
	}
	inner := linalg.WithoutDims(permutation, permutation[:rank])
	return linalg.Packing{Dims: lists.Pick(p.Dims, inner), Tiles: lists.Pick(p.Tiles, inner),
		Outer: lists.Pick(p.OuterOrder(rank), permutation[:rank])}, true
}

// permutePlain returns the packing whose plain tensor is a transpose of p's.
func permutePlain(p linalg.Packing, permutation []int64) (linalg.Packing, bool) {
	moved := linalg.InversePermutation(permutation)
	return linalg.Packing{
		Dims: lists.Pick(moved, p.Dims), Tiles: p.Tiles, Outer: lists.Pick(moved, p.OuterOrder(len(moved))),
	}, true
}

func transposeIntoEarlier(rw *payload.Rewriter, op *payload.Op) error {
	permutation, ok := permutationOf(op)
	if !ok || op.Operand(0).DefinedBy(linalg.PackName, linalg.UnpackName) == nil {
		return payload.NoMatch("it does not transpose a pack or unpack")
	}
	r := linalg.Relayout{Op: op.Operand(0).Op()}
	permute := permutePlain
	if r.Is(linalg.PackName) {
		permute = permutePacked
	}
	p, ok := permute(r.Packing(), permutation)
	if !ok {
		return payload.NoMatch("it mixes tiles with outer dimensions")
	}
	dest := tensor.Empty(rw.Builder, lists.Pick(shaped.Sizes(rw.Builder, r.Dest()), permutation), r.Dest().Type().Elem())
	rw.Replace(op, tensor.Cast(rw.Builder, r.Like(rw.Builder, p, r.Source(), dest).Result(0), op.Result(0).Type()))
	return nil
}

func transposeIntoLater(rw *payload.Rewriter, op *payload.Op) error {
	r := linalg.Relayout{Op: op}
	permute := permutePacked
	permutation, ok := permutationOf(r.Source().Op())
	if !ok {
		return payload.NoMatch("its source is not a transpose")
	}
	if r.Is(linalg.PackName) {
		permute = permutePlain
	}
	p, ok := permute(r.Packing(), linalg.InversePermutation(permutation))
	if !ok {
		return payload.NoMatch("the transpose mixes tiles with outer dimensions")
	}
	rw.ReplaceOp(op, r.Like(rw.Builder, p, r.Source().Op().Operand(0), payload.EmptyLike(rw.Builder, r.Dest())).Op)
	return nil
}
