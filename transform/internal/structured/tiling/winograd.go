package tiling

import (
	"errors"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// winogradTiler tiles the three Winograd transforms. The loops are the dimensions of the filter, or
// else of the transformed image. Those within one window are computed together.
type winogradTiler struct {
	domain int    // The operand whose dimensions are the loops.
	window [2]int // The loops within a window.
}

func winogradOf(op *payload.Op) ([]payload.LoopKind, tiler) {
	w := winogradTiler{window: [2]int{0, 1}}
	if op.Is(linalg.WinogradFilterName) {
		w.window = [2]int{1, 2}
	} else if op.Is(linalg.WinogradInputName) {
		w.domain = 1
	}
	return make([]payload.LoopKind, op.Operand(w.domain).Type().Rank()), w
}

func (w winogradTiler) extents(b *payload.Builder, op Op) []payload.Mixed {
	return shaped.Sizes(b, op.operands[w.domain])
}

func (w winogradTiler) writers(_ *payload.Builder, _ Op, _ int, part payload.Box) (payload.Box, error) {
	if w.domain != 1 {
		return payload.Box{}, errors.New("its loops are not the dimensions of its result")
	}
	return part, nil
}

func (w winogradTiler) readers(_ *payload.Builder, _ Op, operand int, part payload.Box) (payload.Box, error) {
	if w.domain != 0 || operand != 0 {
		return payload.Box{}, errors.New("its loops are not the dimensions of that operand")
	}
	return part, nil
}

func (w winogradTiler) tile(b *payload.Builder, op Op, iterations payload.Box) (Piece, error) {
	for _, loop := range w.window {
		if !spansDim(iterations, op.operands[w.domain], loop) {
			return Piece{}, errors.New("a window is transformed as a whole, so the loops within it cannot be tiled")
		}
	}
	parts := []payload.Box{iterations, iterations}
	if op.Is(linalg.WinogradFilterName) {
		parts[1] = payload.Box{Offsets: shaped.Repeated(0, 4), Sizes: shaped.Sizes(b, op.operands[1])}
		for dim, loop := range []int{3, 0} {
			parts[1].Offsets[2+dim] = iterations.Offsets[loop]
			parts[1].Sizes[2+dim] = iterations.Sizes[loop]
		}
	} else {
		parts[1-w.domain] = imagePart(b, op, iterations)
	}
	operands := slices.Clone(op.operands)
	for i, part := range parts {
		var err error
		operands[i], err = extract(b, operands[i], part)
		if err != nil {
			return Piece{}, err
		}
	}
	tiled := copyOp(b, op.Op, operands, []*payload.Type{operands[1].Type()})
	return Piece{tiled, tiled.Results(), parts[1:]}, nil
}

// imagePart is the part of the NHWC image that some windows cover. Those of the input overlap.
func imagePart(b *payload.Builder, op Op, windows payload.Box) payload.Box {
	order := []int{4, 2, 3, 5}
	part := payload.Box{Offsets: lists.Pick(windows.Offsets, order), Sizes: lists.Pick(windows.Sizes, order)}
	m, overlap := linalg.WinogradSizes(op.Attr("fmr"))
	overlap--
	if op.Is(linalg.WinogradOutputName) {
		overlap = 0
	}
	for dim := 1; dim <= 2; dim++ {
		stride := m
		if windows.Sizes[dim-1].Is(1) {
			stride = 1
		}
		part.Offsets[dim] = affine.ApplyValue(b, affine.D(0).Times(stride), part.Offsets[dim]).Mixed()
	}
	for dim := 1; dim <= 2; dim++ {
		if !windows.Sizes[dim-1].Is(1) {
			part.Sizes[dim] = affine.ApplyValue(b, affine.D(0).Times(m).Plus(overlap), part.Sizes[dim]).Mixed()
		}
	}
	return part
}
