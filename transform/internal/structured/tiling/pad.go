package tiling

import (
	"errors"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
)

// padTiler tiles a tensor.pad, whose loops are the dimensions of its result.
type padTiler struct{}

func (padTiler) extents(b *payload.Builder, op Op) []payload.Mixed {
	sizes, _ := shaped.ResultSizes(b, op.Result(0))
	return sizes
}

func (padTiler) writers(_ *payload.Builder, _ Op, _ int, part payload.Box) (payload.Box, error) {
	return part, nil
}

func (padTiler) readers(*payload.Builder, Op, int, payload.Box) (payload.Box, error) {
	return payload.Box{}, errors.New("the elements that it adds belong to no tile of its source")
}

func (padTiler) tile(b *payload.Builder, op Op, part payload.Box) (Piece, error) {
	return sliceOfPad(b, tensor.PadOp{Op: op.Op}, part, true)
}

// sliceOfPad builds a part of a tensor.pad's result as a pad of a slice of its source. With guard,
// a part that turns out to hold nothing of the source is generated instead.
//
// In each dimension, the part is clipped to the source, and what was clipped off at either end becomes its padding.
//
//	extract_slice(pad(x)) => pad(extract_slice(x))
func sliceOfPad(b *payload.Builder, pad tensor.PadOp, part payload.Box, guard bool) (Piece, error) {
	if pad.ConstantValue() == nil {
		return Piece{}, errors.New("its padding value depends on the position")
	}
	padding := pad.Padding()
	zero := payload.Static(0)
	source := payload.Box{Offsets: append([]payload.Mixed(nil), part.Offsets...), Sizes: append([]payload.Mixed(nil), part.Sizes...)}
	var maybeEmpty *payload.Value
	empty := false
	for dim, low := range padding.Low {
		offset := part.Offsets[dim]
		length := part.Sizes[dim]
		padsLow := !low.Is(0)
		padsHigh := !padding.High[dim].Is(0)
		if !padsLow && !padsHigh {
			continue
		}
		extent := shaped.Dim(b, pad.Source(), dim)
		padding.Low[dim] = zero
		if padsLow {
			padding.Low[dim] = affine.Max(b, zero, affine.Sub(b, low, offset))
			offset = affine.Max(b, affine.Sub(b, offset, low), zero)
		}
		offset = affine.Min(b, offset, extent)
		size := affine.Min(b, affine.Sub(b, extent, offset), affine.Sub(b, length, padding.Low[dim]))
		if padsLow {
			size = affine.Max(b, size, zero)
		}
		empty = empty || size.Is(0)
		if !empty {
			isZero := arith.CmpI(b, "eq", b.IndexValue(size), b.Index(0))
			if maybeEmpty != nil {
				isZero = b.Value("arith.ori", isZero, maybeEmpty)
			}
			maybeEmpty = isZero
		}
		padding.High[dim] = zero
		if padsHigh {
			padding.High[dim] = affine.Sub(b, affine.Sub(b, length, size), padding.Low[dim])
		}
		source.Offsets[dim] = offset
		source.Sizes[dim] = size
	}
	t := tensor.SliceType(pad.Result(0).Type(), part.Sizes)
	piece := Piece{Places: []payload.Box{part}}
	generate := func(b *payload.Builder) []*payload.Value {
		piece.Op = b.Create("tensor.generate", payload.Spec{
			Args: shaped.SizesFor(b, t, part.Sizes), Results: []*payload.Type{t},
			Regions: []*payload.Region{tensor.YieldingRegion(b, t.Rank(), pad.OuterValue(b))},
		})
		return piece.Op.Results()
	}
	padSlice := func(b *payload.Builder) []*payload.Value {
		spec := padding.Spec(tensor.ExtractSlice(b, pad.Source(), sliceOf(source)), nil, b.CloneRegion(pad.Region(0), nil))
		spec.Attrs = append(spec.Attrs, pad.ExtraAttrs()...)
		piece.Op = b.Create(pad.Name(), spec)
		return []*payload.Value{tensor.Cast(b, piece.Op.Result(0), t)}
	}
	switch {
	case empty:
		piece.Values = generate(b)
	case guard && maybeEmpty != nil:
		piece.Values = scf.BuildIf(b, maybeEmpty, generate, padSlice).Results()
	default:
		piece.Values = padSlice(b)
	}
	return piece, nil
}
