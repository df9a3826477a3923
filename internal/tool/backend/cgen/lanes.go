package cgen

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/payload"
)

// A vector is a row-major list of lanes, so an op that only rearranges them emits nothing.
// Code is written on demand: a consumer asks for a piece, some lanes that fit one register, and the
// node behind them computes just that. A scalar that is broadcast thus stays one load, next to its use.

// Every lane may become a line of C.
const mostLanes = 1 << 17

type lane struct {
	node  *node
	index int
}

// node is an op that gives lanes their values.
type node struct {
	elem *payload.Type
	size int
	// compute returns the expression for a piece. It is nil if the node is held in registers.
	compute func(piece []int) string
	// suits reports whether compute needs no lane-by-lane work for a piece. Nil means always.
	suits func(piece []int) bool
	// at is where computed pieces are defined; nil for expressions that need no definition.
	at *place
	// rereads is set if computing again is cheaper than shuffling.
	rereads bool
	// factors are the operands, if the node is a product of integers, and extends is set if it is an extension.
	factors [][]lane
	extends *extension

	pieces map[string]string
	held   map[int]register
}

// register is a lane of a C variable.
type register struct {
	name        string
	width, lane int
}

func (f *function) checkLanes(t *payload.Type) {
	if t.NumElements() > mostLanes {
		refusal := f.op.Errorf("%v is too large to keep in variables; the limit is %d elements", t, mostLanes)
		panic(unsupported{refusal.Helpf("tile the op before it is vectorized")})
	}
}

func (f *function) newNode(t *payload.Type, compute func([]int) string) *node {
	f.checkLanes(t)
	return &node{elem: t.Elem(), size: int(t.NumElements()), compute: compute, pieces: map[string]string{}, held: map[int]register{}}
}

// lazy returns a node whose pieces are defined once they are asked for, at the end of the current place. That ends only
// where memory changes or a scope begins. So a piece stands next to its first use, and few registers are live at once,
// which GCC, that keeps the order it is given, relies on.
func (f *function) lazy(t *payload.Type, compute func([]int) string) *node {
	n := f.newNode(t, compute)
	n.at = f.out
	return n
}

func (n *node) lanes() []lane {
	list := make([]lane, n.size)
	for i := range list {
		list[i] = lane{n, i}
	}
	return list
}

func (n *node) hold(piece []int, name string) {
	n.pieces[fmt.Sprint(piece)] = name
	for i, index := range piece {
		if _, ok := n.held[index]; !ok {
			n.held[index] = register{name, len(piece), i}
		}
	}
}

// lanesOf returns a vector's lanes, or a scalar as one lane.
func (f *function) lanesOf(v *payload.Value) []lane {
	held := f.get(v)
	if v.Type().IsVector() {
		return held.lanes
	}
	n := f.newNode(v.Type(), nil)
	n.hold([]int{0}, held.scalar)
	return n.lanes()
}

// setLanes gives a result, vector or scalar, its lanes.
func (f *function) setLanes(result *payload.Value, lanes []lane) {
	if result.Type().IsVector() {
		f.values[result] = value{lanes: lanes}
	} else {
		f.values[result] = value{scalar: f.let(f.ctype(result.Type(), 1), f.fetch(lanes))}
	}
}

// indicesIn returns the lanes' indices if they are all of one node, and whether they are all the same lane.
func indicesIn(lanes []lane) (piece []int, uniform bool) {
	piece = make([]int, len(lanes))
	uniform = true
	for i, l := range lanes {
		if l.node != lanes[0].node {
			return nil, false
		}
		piece[i] = l.index
		uniform = uniform && l == lanes[0]
	}
	return piece, uniform
}

// fetch returns an expression for lanes, whose number is a power of two.
func (f *function) fetch(lanes []lane) string {
	n := lanes[0].node
	piece, uniform := indicesIn(lanes)
	switch {
	case uniform && len(lanes) > 1:
		return f.splat(n.elem, len(lanes), f.fetch(lanes[:1]))
	case piece == nil:
		return f.joinHalves(lanes)
	case n.at == nil && n.compute != nil:
		return n.compute(piece)
	}
	if name, ok := n.pieces[fmt.Sprint(piece)]; ok {
		return name
	}
	if !n.rereads && !slices.ContainsFunc(piece, func(index int) bool { return n.held[index].name == "" }) {
		if column := f.shuffleColumn(n, piece); column != "" {
			return column
		}
		return f.shuffle(lanes)
	}
	here := f.out
	f.out = n.at
	name := f.let(f.ctype(n.elem, len(piece)), n.compute(piece))
	f.out = here
	n.hold(piece, name)
	return name
}

// shuffle takes lanes from the registers that already hold them.
func (f *function) shuffle(lanes []lane) string {
	held := lanes[0].node.held
	first := held[lanes[0].index]
	second := held[lanes[len(lanes)-1].index]
	if len(lanes) == 1 {
		return laneOf(first.name, first.width, first.lane)
	}
	order := make([]string, len(lanes))
	for i, l := range lanes {
		switch r := held[l.index]; {
		case r.width == 1 || r.width != first.width:
			return f.joinHalves(lanes)
		case r.name == first.name:
			order[i] = strconv.Itoa(r.lane)
		case r.name == second.name:
			order[i] = strconv.Itoa(r.width + r.lane)
		default:
			return f.joinHalves(lanes)
		}
	}
	return fmt.Sprintf("__builtin_shufflevector(%s, %s, %s)", first.name, second.name, strings.Join(order, ", "))
}

func (f *function) joinHalves(lanes []lane) string {
	half := len(lanes) / 2
	if half == 1 || lanes[0].node != lanes[1].node {
		return f.gather(lanes[0].node.elem, len(lanes), func(i int) string { return f.fetch(lanes[i : i+1]) })
	}
	return fmt.Sprintf("__builtin_shufflevector(%s, %s, %s)", f.fetch(lanes[:half]), f.fetch(lanes[half:]), countFrom(0, len(lanes)))
}

func countFrom(first, count int) string {
	items := make([]string, count)
	for i := range items {
		items[i] = strconv.Itoa(first + i)
	}
	return strings.Join(items, ", ")
}

// isCheap reports whether lanes can be fetched without lane-by-lane work.
func isCheap(lanes []lane) bool {
	piece, uniform := indicesIn(lanes)
	switch n := lanes[0].node; {
	case uniform || piece == nil:
		return uniform
	case n.compute == nil:
		return n.held[piece[0]].name == n.held[piece[len(piece)-1]].name
	default:
		return n.suits == nil || n.suits(piece)
	}
}

// pieces cuts a vector into registers that run along one dimension; for -1, the last that is not 1.
// A row that does not fill them ends in narrower ones, so that no lane is ever junk.
func (f *function) pieces(t *payload.Type, along int) [][]int {
	shape := t.Shape()
	for dim := len(shape) - 1; along < 0 && dim >= 0; dim-- {
		if shape[dim] > 1 {
			along = dim
		}
	}
	if along < 0 {
		return [][]int{{0}}
	}
	var all [][]int
	length := int(shape[along])
	step := int(rowMajor(shape)[along])
	for start := range f.newNode(t, nil).size {
		if start/step%length != 0 {
			continue
		}
		row := make([]int, length)
		for i := range row {
			row[i] = start + i*step
		}
		all = append(all, f.cut(row, t.Elem())...)
	}
	return all
}

func (f *function) cut(row []int, elem *payload.Type) (pieces [][]int) {
	for len(row) > 0 {
		perRegister := max(int(f.options.Target.VectorBytes)*8/f.bits(elem), 1)
		powerOfTwo := 1 << (bits.Len(uint(len(row))) - 1)
		width := min(perRegister, powerOfTwo)
		pieces = append(pieces, row[:width])
		row = row[width:]
	}
	return pieces
}

// upTo lists 0 to n-1.
func upTo(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}

func rowMajor(shape []int64) []int64 {
	strides := make([]int64, len(shape))
	stride := int64(1)
	for dim := len(shape) - 1; dim >= 0; dim-- {
		strides[dim] = stride
		stride *= shape[dim]
	}
	return strides
}

func coordinates(index int, shape []int64) []int64 {
	at := make([]int64, len(shape))
	rest := int64(index)
	for dim := len(shape) - 1; dim >= 0; dim-- {
		at[dim] = rest % shape[dim]
		rest /= shape[dim]
	}
	return at
}

// offsets lists, for each point of a shape in row-major order, start plus its coordinates times the strides.
func offsets(shape, strides []int64, start int64) []int {
	list := []int{int(start)}
	for dim, size := range shape {
		longer := make([]int, 0, len(list)*int(size))
		for _, outer := range list {
			for i := range size {
				longer = append(longer, outer+int(i*strides[dim]))
			}
		}
		list = longer
	}
	return list
}
