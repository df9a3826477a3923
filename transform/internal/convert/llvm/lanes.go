package llvm

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/llvm"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/types/llvmtype"
	"github.com/tinytile/tinytile/payload"
)

// Every op that only rearranges lanes is converted in one way. It says where each lane of its result comes from, and each row
// of the result is then shuffled together from the rows that it draws on: those are merged two at a time, each shuffle putting
// lanes in their final places, so k rows take about k - 1 shuffles. A row that is one of the operands' is used as it is.

// A lane is an element of an operand, counted in row-major order. One without a vector is poison.
type lane struct {
	vector value
	number int64
}

// A laneMap gives the source of the lane at each position in an op's result.
type laneMap func(position []int64) lane

// rearranging is the rule of such an op with one result.
func rearranging(lanesOf func(op *payload.Op) laneMap) rule {
	return func(c *converter, op *payload.Op) error {
		result, err := c.rearrange(op.Result(0).Type(), lanesOf(op))
		if err != nil {
			return err
		}
		return c.replace(op, result)
	}
}

// A draw is the lanes that one row of the result takes from one row of an operand.
type draw struct {
	from lane // The first lane of that row.
	// mask has, for each lane of the result's row, a lane of that row or llvm.PoisonLane.
	mask []int64
	row  value
}

func rowLength(t *payload.Type) int64 {
	if t.Rank() == 0 {
		return 1
	}
	return t.Dim(t.Rank() - 1)
}

func drawsOf(t *payload.Type, row []int64, source laneMap) []*draw {
	var draws []*draw
	known := map[lane]*draw{}
	position := append(slices.Clone(row), 0)
	for i := range rowLength(t) {
		position[len(row)] = i
		from := source(position[:t.Rank()])
		if from.vector == nil {
			continue
		}
		inRow := from.number % rowLength(from.vector.Type())
		from.number -= inRow
		if known[from] == nil {
			known[from] = &draw{from: from, mask: vector.Repeat[int64](llvm.PoisonLane, int(rowLength(t)))}
			draws = append(draws, known[from])
		}
		known[from].mask[i] = inRow
	}
	return draws
}

// isInPlace reports whether a mask moves no lane.
func isInPlace(mask []int64) bool {
	for i, from := range mask {
		if from != llvm.PoisonLane && from != int64(i) {
			return false
		}
	}
	return true
}

func (c *converter) rearrange(t *payload.Type, source laneMap) (value, error) {
	rowType := c.rowType(t)
	var plan [][]*draw
	isPossible := true
	eachRow(t, func(position []int64) {
		draws := drawsOf(t, position, source)
		for _, d := range draws {
			from := d.from.vector.Type()
			isWhole := len(draws) == 1 && c.rowType(from) == rowType && isInPlace(d.mask)
			isPossible = isPossible && (isWhole || !t.IsScalable() && !from.IsScalable())
		}
		plan = append(plan, draws)
	})
	if !isPossible {
		return nil, refuse("it moves lanes within scalable vectors")
	}
	rows := map[lane]value{}
	return c.fromRows(t, func([]int64) value {
		draws := plan[0]
		plan = plan[1:]
		for _, d := range draws {
			if rows[d.from] == nil {
				from := d.from.vector.Type()
				rows[d.from] = c.row(d.from.vector, vector.Delinearize(d.from.number/rowLength(from), leadingShape(from)))
			}
			d.row = rows[d.from]
		}
		return c.merge(rowType, draws)
	}), nil
}

// merge builds one row of a type.
func (c *converter) merge(t *payload.Type, draws []*draw) value {
	if len(draws) == 0 {
		return c.b.Poison(t)
	}
	return c.placed(t, c.mergeAll(t, draws)).row
}

func (c *converter) mergeAll(t *payload.Type, draws []*draw) *draw {
	if len(draws) == 1 {
		return draws[0]
	}
	first := c.mergeAll(t, draws[:len(draws)/2])
	second := c.mergeAll(t, draws[len(draws)/2:])
	if first.row.Type() != second.row.Type() {
		first = c.placed(t, first)
		second = c.placed(t, second)
	}
	mask := slices.Clone(first.mask)
	for i, from := range second.mask {
		if from != llvm.PoisonLane {
			mask[i] = first.row.Type().Dim(0) + from
		}
	}
	return settled(c.b.Shuffle(first.row, second.row, mask), mask)
}

// placed moves the lanes of a draw to their places in a row of type t.
func (c *converter) placed(t *payload.Type, d *draw) *draw {
	if d.row.Type() == t && isInPlace(d.mask) {
		return d
	}
	return settled(c.b.Shuffle(d.row, d.row, d.mask), d.mask)
}

// settled is the draw on the result of a shuffle with a mask.
func settled(row value, mask []int64) *draw {
	inPlace := slices.Clone(mask)
	for i, from := range inPlace {
		if from != llvm.PoisonLane {
			inPlace[i] = int64(i)
		}
	}
	return &draw{row: row, mask: inPlace}
}

func laneAt(v value, position []int64) lane {
	return lane{v, vector.Linearize(position, v.Type().Shape())}
}

func sameLanes(op *payload.Op) laneMap {
	return func(position []int64) lane {
		return lane{op.Operand(0), vector.Linearize(position, op.Result(0).Type().Shape())}
	}
}

func transposeLanes(op *payload.Op) laneMap {
	order := vector.Permutation(op)
	from := make([]int64, len(order))
	return func(position []int64) lane {
		for dim, source := range order {
			from[source] = position[dim]
		}
		return laneAt(op.Operand(0), from)
	}
}

func shuffleLanes(op *payload.Op) laneMap {
	mask := op.Ints("mask")
	inFirst := int64(1)
	if first := op.Operand(0).Type(); first.Rank() > 0 {
		inFirst = first.Dim(0)
	}
	return func(position []int64) lane {
		source := op.Operand(0)
		from := append([]int64{mask[position[0]]}, position[1:]...)
		if from[0] == vector.PoisonIndex {
			return lane{}
		}
		if from[0] >= inFirst {
			source = op.Operand(1)
			from[0] -= inFirst
		}
		return laneAt(source, from[:source.Type().Rank()])
	}
}

func extractSliceLanes(op *payload.Op) laneMap {
	offsets := op.Ints("offsets")
	return func(position []int64) lane {
		from := slices.Clone(position)
		for dim, offset := range offsets {
			from[dim] += offset
		}
		return laneAt(op.Operand(0), from)
	}
}

func insertSliceLanes(op *payload.Op) laneMap {
	part := op.Operand(0)
	offsets := op.Ints("offsets")
	missing := len(offsets) - part.Type().Rank()
	sizes := append(vector.Repeat[int64](1, missing), part.Type().Shape()...)
	from := make([]int64, len(offsets))
	return func(position []int64) lane {
		for dim, offset := range offsets {
			from[dim] = position[dim] - offset
			if from[dim] < 0 || from[dim] >= sizes[dim] {
				return laneAt(op.Operand(1), position)
			}
		}
		return laneAt(part, from[missing:])
	}
}

func (c *converter) interleave(op *payload.Op) error {
	if op.Result(0).Type().IsScalable() {
		return c.mapRows(op, func(c *converter, _ *payload.Op, t *payload.Type, x []value) value {
			return c.b.Typed(llvm.Intrinsic+"vector.interleave2", t, x)
		})
	}
	return c.mapRows(op, func(c *converter, _ *payload.Op, _ *payload.Type, x []value) value {
		return c.b.Shuffle(x[0], x[1], vector.InterleavedRows(x[0].Type().Dim(0)))
	})
}

func (c *converter) deinterleave(op *payload.Op) error {
	half := c.rowType(op.Result(0).Type())
	return c.mapRowsToPair(op, func(x []value) (even, odd value) {
		if half.IsScalable() {
			both := c.b.Typed(llvm.Intrinsic+"vector.deinterleave2", llvmtype.StructOf(half, half), x)
			return c.b.Member(both, 0), c.b.Member(both, 1)
		}
		everyOther := func(first int64) value {
			mask := make([]int64, half.Dim(0))
			for i := range mask {
				mask[i] = first + 2*int64(i)
			}
			return c.b.Shuffle(x[0], x[0], mask)
		}
		return everyOther(0), everyOther(1)
	})
}

func (c *converter) broadcast(op *payload.Op) error {
	source := op.Operand(0)
	from := source.Type()
	t := op.Result(0).Type()
	rowType := c.rowType(t)
	leading := leadingShape(from)
	rows := map[int64]value{}
	return c.replace(op, c.fromRows(t, func(position []int64) value {
		position = slices.Clone(position[len(position)-len(leading):])
		for dim, size := range leading {
			position[dim] %= size // A dimension of size 1 is repeated.
		}
		key := vector.Linearize(position, leading)
		if rows[key] == nil {
			rows[key] = c.stretched(c.row(source, position), rowType)
		}
		return rows[key]
	}))
}

// stretched repeats a scalar, or a row of one lane, to fill a row of type t.
func (c *converter) stretched(v value, t *payload.Type) value {
	switch {
	case v.Type() == t:
		return v
	case v.Type().IsVector():
		v = c.laneOf(v, payload.Static(0))
	}
	return c.b.Splat(v, t)
}
