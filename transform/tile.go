package transform

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/structured/tiling"
)

// TileOptions says how Tile divides an op.
type TileOptions struct {
	// Sizes is the tile size of each loop. A loop with 0, or with no entry, is left whole.
	Sizes []int64
	// Parallel makes one scf.forall, in place of an scf.for per loop.
	Parallel bool
}

// Tiled is what Tile makes.
type Tiled struct {
	// Op computes one tile.
	Op *payload.Op
	// Loops is outermost first.
	Loops []*payload.Op
}

// Tile replaces a structured op, or one with the payload.Tiling capability, by loops over its tiles.
// If it fails, the payload is unchanged. The failure is silenceable if State.Unsafe made it.
func Tile(s State, target *payload.Op, options TileOptions) (Tiled, error) {
	plan := tiling.Options{Sizes: shaped.Statics(options.Sizes), Judge: legality.JudgedBy(s)}
	if options.Parallel {
		plan.Form = tiling.Forall
	}
	nest, err := tiling.Tile(s.Rewriter(), target, plan)
	if err != nil {
		return Tiled{}, err
	}
	return Tiled{nest.Op, nest.LoopOps()}, nil
}
