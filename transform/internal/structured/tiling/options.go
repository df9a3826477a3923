package tiling

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// LoopForm is the kind of loop that runs over the tiles.
type LoopForm uint8

// The forms.
const (
	// ForNest is one scf.for per tiled loop.
	ForNest LoopForm = iota
	// Forall is an scf.forall that counts tiles.
	Forall
	// StridedForall is an scf.forall that steps by the tile sizes.
	StridedForall
)

// Options says how to tile. Lists may stop short of the op's loops, and 0 leaves a loop whole.
type Options struct {
	// Sizes is the tile size of each loop.
	Sizes []payload.Mixed
	// Threads, in place of Sizes and for a forall, is the number of tiles of each loop.
	Threads []payload.Mixed
	// Interchange lists the op's loops in the order of the new ones.
	Interchange []int64
	Form        LoopForm
	// Mapping is the attribute of that name for a forall, or nil.
	Mapping payload.Attr
	// Judge hears whether the tiling is safe, before anything changes.
	Judge legality.Judge
}

// CheckSizes checks a list of sizes for the loops of an op, and extends it with zeros to one per loop.
// what is a noun for one entry.
func CheckSizes(what string, sizes []payload.Mixed, op *payload.Op, loops int) ([]payload.Mixed, error) {
	if len(sizes) > loops && !shaped.AllAre(sizes[loops:], 0) {
		return nil, TooManySizes(what, len(sizes), op, loops)
	}
	var dominance payload.Dominance
	for i, size := range sizes {
		switch n, known := size.Known(); {
		case known && n < 0:
			return nil, fmt.Errorf("the %s at position %d is %d; it must be positive, or 0 to leave the loop whole", what, i, n)
		case !known && !dominance.Dominates(size.Value, op):
			return nil, payload.Errorf(payload.Loc{}, "%s %d is a value that is not yet defined where %s runs", what, i, op.Name()).
				Note(size.Value.Loc(), "it is defined here")
		}
	}
	return append(shaped.Folded(sizes), shaped.Repeated(0, loops)...)[:loops], nil
}

// TooManySizes is the error for a list that is longer than an op has loops.
func TooManySizes(what string, count int, op *payload.Op, loops int) error {
	return fmt.Errorf("the list of %ss has %d entries, but %s has %d loops", what, count, op.Name(), loops)
}

// CheckPermutation checks that a list holds each number below its length once.
func CheckPermutation(what string, order []int64) error {
	for i, position := range order {
		if position < 0 || position >= int64(len(order)) {
			return fmt.Errorf("%s %v is not a permutation: it has %d, and its entries must be from 0 to %d",
				what, order, position, len(order)-1)
		}
		if slices.Contains(order[:i], position) {
			return fmt.Errorf("%s %v is not a permutation: it has %d twice", what, order, position)
		}
	}
	return nil
}

// completed extends the start of a permutation, leaving the other positions in place.
func completed(order []int64, length int) []int64 {
	for order = slices.Clip(order); len(order) < length; {
		order = append(order, int64(len(order)))
	}
	return order
}

// plan is checked options.
type plan struct {
	Options
	// amounts is Sizes or Threads, with one entry per loop.
	amounts []payload.Mixed
	// tiled is the loops that get a new loop, outermost first.
	tiled []int
}

func (o Options) plan(op Op) (p plan, err error) {
	if len(op.Kinds) == 0 && o.Form != ForNest { // As in MLIR, so that one step can serve every op of a function.
		return p, nil
	}
	p.Options = o
	if len(o.Threads) > 0 {
		p.amounts, err = CheckSizes("thread count", o.Threads, op.Op, len(op.Kinds))
	} else {
		p.amounts, err = CheckSizes("tile size", o.Sizes, op.Op, len(op.Kinds))
	}
	if err != nil {
		return p, err
	}
	if len(o.Interchange) > len(op.Kinds) {
		return p, fmt.Errorf("the interchange has %d entries, but %s has %d loops", len(o.Interchange), op.Name(), len(op.Kinds))
	}
	if err := CheckPermutation("the interchange", o.Interchange); err != nil {
		return p, err
	}
	for _, loop := range completed(o.Interchange, len(op.Kinds)) {
		if !p.amounts[loop].Is(0) {
			p.tiled = append(p.tiled, int(loop))
		}
	}
	if mapped := scf.NumMapped(o.Mapping); mapped > 0 && mapped != len(p.tiled) {
		return p, fmt.Errorf("the mapping names %d processors, but the forall has %d loops", mapped, len(p.tiled))
	}
	if len(p.tiled) == 0 && o.Form != ForNest {
		return p, errors.New("every size is 0, so there is no loop to make a forall of")
	}
	return p, nil
}

// tiles describes the plan to package legality.
func (p plan) tiles(op Op, extents []payload.Mixed) legality.Tiles {
	t := legality.Tiles{Op: op.Op, Kinds: op.Kinds, Maps: op.Maps(), Extents: shaped.ShapeOf(extents)}
	for _, loop := range p.tiled {
		amount, known := p.amounts[loop].Known()
		extent := t.Extents[loop]
		byThreads := len(p.Threads) > 0
		single := extent == 1 || known && extent != payload.Dynamic && amount >= extent
		if byThreads { // A thread without iterations still writes back what it did not update.
			single = known && amount == 1
		}
		if !single {
			t.Cuts = append(t.Cuts, legality.Cut{Loop: loop, Unit: !byThreads && known && amount == 1})
		}
	}
	return t
}

func (p plan) judge(op Op, extents []payload.Mixed) error {
	if p.Form == ForNest {
		return p.Judge(op.Op, p.tiles(op, extents).InSequence())
	}
	return p.Judge(op.Op, p.tiles(op, extents).InParallel())
}
