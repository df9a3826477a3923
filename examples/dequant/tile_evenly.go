package main

import (
	"fmt"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

var tileEvenlyDef = payload.OpDef{
	Name:     "transform.tutorial.tile_evenly",
	Doc:      "Tiles the first dimension of each dequant. Silenceable if the size does not divide it.",
	Operands: []payload.Slot{{Name: "target", Type: transform.OpHandle}},
	Attrs:    []payload.AttrSlot{{Name: "size", Kind: payload.PositiveInt}},
	Results:  []payload.Slot{{Name: "tiled", Type: transform.OpHandle}},
	Format:   "$target `by` $size attr-dict `:` functional-type(operands, results)",
	Impls:    []any{&transform.Semantics{Consumes: []string{"target"}, WritesPayload: true, Each: tileEvenly}},
}

func tileEvenly(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	d, ok := payload.As[Dequant](target)
	if !ok || d.Input().Type().Rank() == 0 || d.Input().Type().Dim(0) == payload.Dynamic {
		return nil, transform.Silenceable(target, "%s is not a dequant whose first size is static", target.Name())
	}
	size := op.Int("size")
	extent := d.Input().Type().Dim(0)
	if extent%size != 0 {
		return nil, transform.Silenceable(target, "tile size %d does not divide loop 0, of extent %d", size, extent)
	}
	tiled, err := transform.Tile(s, target, transform.TileOptions{Sizes: []int64{size}})
	if err != nil {
		return nil, fmt.Errorf("tiling %s: %w", target.Name(), err)
	}
	return []handles.Binding{handles.Ops(tiled.Op)}, nil
}
