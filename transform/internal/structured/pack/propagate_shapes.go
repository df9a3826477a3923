package pack

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// packedPadding is a pad's amounts on the packed tensor, if it is constant and leaves the tiled dimensions alone.
func packedPadding(pad tensor.PadOp, p linalg.Packing) (tensor.Padding, bool) {
	plain := pad.Padding()
	order := p.OuterOrder(len(plain.Low))
	none := shaped.Repeated(0, len(p.Dims))
	packed := tensor.Padding{
		Low: append(lists.Pick(plain.Low, order), none...), High: append(lists.Pick(plain.High, order), none...),
		NoFold: plain.NoFold,
	}
	isPadded := func(dim int64) bool { return !plain.Low[dim].Is(0) || !plain.High[dim].Is(0) }
	return packed, pad.ConstantValue() != nil && !slices.ContainsFunc(p.Dims, isPadded)
}

// pack(pad(x)) => pad(pack(x))
func packBeforePad(rw *payload.Rewriter, op *payload.Op) error {
	pack := linalg.Relayout{Op: op}
	pad, ok := payload.As[tensor.PadOp](pack.Source().Op())
	if !ok || pack.Padding() != nil {
		return payload.NoMatch("it pads, or its source is not a pad")
	}
	p := pack.Packing()
	padding, ok := packedPadding(pad, p)
	if !ok || slices.ContainsFunc(p.Tiles, func(tile payload.Mixed) bool { return tile.Value != nil }) {
		return payload.NoMatch("the pad adds to a tiled dimension, or the tiles are dynamic")
	}
	b := rw.At(payload.Before(pad.Op))
	packed := p.Pack(b, pad.Source(), packedEmpty(b, p, pad.Source()), nil).Result(0)
	padded := tensor.Pad(b, packed, nil, padding, pad.OuterValue(b))
	rw.Replace(op, tensor.Cast(rw.Builder, padded, op.Result(0).Type()))
	if plain := pad.Result(0); plain.IsUsed() {
		sizes, _ := shaped.ResultSizes(b, plain)
		dest := tensor.EmptyOf(b, plain.Type(), shaped.SizesFor(b, plain.Type(), sizes)...)
		rw.Replace(pad.Op, p.Unpack(b, padded, dest).Result(0))
	}
	return nil
}

// pad(unpack(x)) => unpack(pad(x))
func unpackAfterPad(rw *payload.Rewriter, op *payload.Op) error {
	pad := tensor.PadOp{Op: op}
	unpack, ok := linalg.AsUnpack(pad.Source().Op())
	if !ok {
		return payload.NoMatch("its source is not an unpack")
	}
	padding, ok := packedPadding(pad, unpack.Packing())
	if !ok {
		return payload.NoMatch("it adds to a tiled dimension, or not a constant")
	}
	b := rw.Builder
	t := op.Result(0).Type()
	padded := tensor.Pad(b, unpack.Source(), nil, padding, pad.OuterValue(b))
	sizes, _ := shaped.ResultSizes(b, op.Result(0))
	rw.Replace(op, unpack.Packing().Unpack(b, padded, tensor.EmptyOf(b, t, shaped.SizesFor(b, t, sizes)...)).Result(0))
	return nil
}

// expandedPacking carries the packing of a collapsed tensor over to the expanded one, and gives the groups that relate the two
// packed tensors. Each tile must lie within the innermost dimension of its group that is not 1.
func expandedPacking(p linalg.Packing, groups shaped.Reassociation, expanded []int64) (linalg.Packing, shaped.Reassociation, bool) {
	wide := linalg.Packing{Tiles: p.Tiles}
	for _, dim := range p.Dims {
		group := groups[dim]
		last := len(group) - 1
		for last > 0 && expanded[group[last]] == 1 {
			last--
		}
		if expanded[group[last]] == 1 {
			last = len(group) - 1
		}
		wide.Dims = append(wide.Dims, group[last])
	}
	if len(p.Outer) > 0 {
		groups = lists.Pick(groups, p.Outer)
		wide.Outer = slices.Concat(groups...)
	}
	sizes := lists.Map(groups, func(group []int64) int { return len(group) })
	isStatic := !slices.ContainsFunc(p.Tiles, func(tile payload.Mixed) bool { return tile.Value != nil })
	packed := shaped.GroupsOfSizes(append(sizes, slices.Repeat([]int{1}, len(p.Dims))...)...)
	return wide, packed, isStatic && len(groups) > 0 && wide.Divides(expanded)
}

// pack(collapse(x)) => collapse(pack(x))
func packBeforeCollapse(rw *payload.Rewriter, op *payload.Op) error {
	pack := linalg.Relayout{Op: op}
	collapse := pack.Source().DefinedBy("tensor.collapse_shape")
	if collapse == nil || pack.Source().OnlyUse() == nil || pack.Padding() != nil {
		return payload.NoMatch("it pads, or is not the only user of a collapse")
	}
	source := collapse.Operand(0)
	wide, groups, ok := expandedPacking(pack.Packing(), shaped.ReassociationOf(collapse), source.Type().Shape())
	if !ok {
		return payload.NoMatch("a tile spans several of the merged dimensions")
	}
	b := rw.Builder
	packed := wide.Pack(b, source, packedEmpty(b, wide, source), nil).Result(0)
	rw.Replace(op, tensor.Cast(b, tensor.CollapseShape(b, packed, groups), op.Result(0).Type()))
	return nil
}

// expand(unpack(x)) => unpack(expand(x))
func unpackAfterExpand(rw *payload.Rewriter, op *payload.Op) error {
	unpack := linalg.Relayout{Op: op}
	use := op.Result(0).OnlyUse()
	if use == nil || !use.Owner().Is("tensor.expand_shape") {
		return payload.NoMatch("its only user is not an expansion")
	}
	expand := use.Owner()
	t := expand.Result(0).Type()
	wide, groups, ok := expandedPacking(unpack.Packing(), shaped.ReassociationOf(expand), t.Shape())
	if !ok {
		return payload.NoMatch("a tile spans several of the new dimensions")
	}
	b := rw.At(payload.Before(expand))
	sizes := shaped.OutputShape(expand)
	packedType := t.WithShape(wide.Shape(t.Shape()))
	source := tensor.Cast(b, unpack.Source(), tensor.CollapsedType(packedType, groups))
	packed := tensor.ExpandShape(b, source, packedType, groups, wide.Sizes(b, sizes))
	rw.Replace(expand, wide.Unpack(b, packed, tensor.EmptyOf(b, t, shaped.SizesFor(b, t, sizes)...)).Result(0))
	return nil
}

// pack(expand(x)) => expand(pack(x))
func packBeforeExpand(rw *payload.Rewriter, op *payload.Op) error {
	pack := linalg.Relayout{Op: op}
	expand := pack.Source().DefinedBy("tensor.expand_shape")
	p := pack.Packing()
	if expand == nil || pack.Source().OnlyUse() == nil || !p.KeepsOuterOrder() {
		return payload.NoMatch("it transposes, or is not the only user of an expansion")
	}
	groups := shaped.ReassociationOf(expand)
	expanded := pack.Source().Type().Shape()
	narrow := linalg.Packing{Tiles: p.Tiles}
	for i, dim := range p.Dims {
		group := slices.IndexFunc(groups, func(group []int64) bool { return group[len(group)-1] == dim })
		one := linalg.Packing{Dims: p.Dims[i : i+1], Tiles: p.Tiles[i : i+1]}
		if group < 0 || p.Tiles[i].Value != nil || len(groups[group]) > 1 && !one.Divides(expanded) {
			return payload.NoMatch("a tile is not a run of elements of the source")
		}
		narrow.Dims = append(narrow.Dims, int64(group))
	}
	b := rw.Builder
	source := expand.Operand(0)
	t := op.Result(0).Type()
	sizes := lists.Map(groups, func(group []int64) int { return len(group) })
	groups = shaped.GroupsOfSizes(append(sizes, slices.Repeat([]int{1}, len(p.Dims))...)...)
	packed := narrow.Pack(b, source, packedEmpty(b, narrow, source), pack.Padding()).Result(0)
	packed = tensor.Cast(b, packed, tensor.CollapsedType(t, groups))
	rw.Replace(op, tensor.ExpandShape(b, packed, t, groups, shaped.Sizes(b, pack.Dest())))
	return nil
}
