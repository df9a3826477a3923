package cgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// reduction is the common form of contractions, outer products and reductions:
// over a space of points, the product of the factors is combined into the result.
type reduction struct {
	extents []int64
	kept    []int // The dimensions of the space that the result has, in its order.
	factors []factor
	acc     *payload.Value // May be nil.
	combine string
}

type factor struct {
	lanes []lane
	elem  *payload.Type
	dims  []int // The dimension of the space for each of its own.
}

func (f *function) factor(v *payload.Value, dims []int) factor {
	return factor{lanes: f.lanesOf(v), elem: v.Type().Elem(), dims: dims}
}

func (f *function) contract(op *payload.Op) {
	dimsOf := func(operand int) []int {
		dims, _ := op.Elems("indexing_maps")[operand].(*payload.AffineMap).Projection()
		return dims
	}
	r := reduction{kept: dimsOf(2), acc: op.Operand(2)}
	r.factors = []factor{f.factor(op.Operand(0), dimsOf(0)), f.factor(op.Operand(1), dimsOf(1))}
	for _, dim := range vector.ContractionOf(op).Extents() {
		r.extents = append(r.extents, dim.Size)
	}
	f.reduce(op, r)
}

func (f *function) outerProduct(op *payload.Op) {
	t := op.Result(0).Type()
	dims := upTo(t.Rank())
	factors := []factor{f.factor(op.Operand(0), dims[:1]), f.factor(op.Operand(1), dims[1:])}
	f.reduce(op, reduction{extents: t.Shape(), kept: dims, factors: factors, acc: op.Named("acc")})
}

// reduceVector emits a vector.reduction, which keeps no dimension, or a vector.multi_reduction.
func (f *function) reduceVector(op *payload.Op) {
	t := op.Operand(0).Type()
	r := reduction{extents: t.Shape(), factors: []factor{f.factor(op.Operand(0), upTo(t.Rank()))}, acc: op.Named("acc")}
	if op.Is("vector.multi_reduction") {
		r.kept = slices.DeleteFunc(upTo(t.Rank()), func(dim int) bool { return vector.ReducedDims(op)[dim] })
	}
	f.reduce(op, r)
}

// reducer emits one reduction. A point is a lane of the result and a step through the reduced dimensions.
type reducer struct {
	*function
	reduction
	elem      *payload.Type
	reduced   []int
	mask      *factor
	box       []string
	stepShape []int64
}

func (f *function) reduce(op *payload.Op, form reduction) {
	t := op.Result(0).Type()
	r := reducer{function: f, reduction: form, elem: t.Elem()}
	r.combine = vector.KindOf(op).OpName(t.Elem())
	for dim, extent := range r.extents {
		if !slices.Contains(r.kept, dim) {
			r.reduced = append(r.reduced, dim)
			r.stepShape = append(r.stepShape, extent)
		}
	}
	if mask := maskOf(op, nil); mask != nil {
		r.mask = &factor{lanes: f.lanesOf(mask), elem: payload.I1, dims: upTo(len(r.extents))}
		r.box = f.get(mask).box
	}
	steps := upTo(int(shaped.Product(r.stepShape)))
	result := f.newNode(t, nil)
	pieces := f.pieces(t, -1)
	across := f.cut(steps, r.elem)
	// Registers run along the result, unless that is a scalar or its operands would have to be gathered.
	suitsResult := r.suits(pieces[0], steps[:1]) || r.hasCheapGroups(pieces[0], steps)
	if len(across[0]) > 1 && (len(pieces[0]) == 1 || !suitsResult && r.suits([]int{0}, across[0])) {
		for index := range result.size {
			result.hold([]int{index}, r.horizontal(index, across))
		}
	} else {
		for i, name := range r.vertical(pieces, steps) {
			result.hold(pieces[i], name)
		}
	}
	f.setLanes(op.Result(0), result.lanes())
}

// lanesAt returns a factor's lanes at the points made of each result lane and each step.
func (r reducer) lanesAt(of factor, results, steps []int) (lanes []lane) {
	point := make([]int64, len(r.extents))
	shape := lists.Pick(r.extents, of.dims)
	for _, result := range results {
		for i, position := range coordinates(result, lists.Pick(r.extents, r.kept)) {
			point[r.kept[i]] = position
		}
		for _, step := range steps {
			for i, position := range coordinates(step, r.stepShape) {
				point[r.reduced[i]] = position
			}
			lanes = append(lanes, of.lanes[startOf(lists.Pick(point, of.dims), shape)])
		}
	}
	return lanes
}

func (r reducer) suits(results, steps []int) bool {
	return !slices.ContainsFunc(r.factors, func(of factor) bool { return !isCheap(r.lanesAt(of, results, steps)) })
}

// term is the product of the factors, widened to the result's type.
func (r reducer) term(results, steps []int) string {
	n := len(results) * len(steps)
	var terms []string
	for _, of := range r.factors {
		fetched := r.fetch(r.lanesAt(of, results, steps))
		terms = append(terms, r.let(r.ctype(r.elem, n), r.converted(fetched, 'i', operation{from: of.elem, to: r.elem, n: n})))
	}
	switch {
	case len(terms) == 1:
		return terms[0]
	case r.elem.IsFloat():
		return r.apply("mulf", r.elem, n, terms...)
	}
	return r.apply("muli", r.elem, n, terms...)
}

func (r reducer) combined(n int, a, b string) string {
	if a == "" {
		return b
	}
	return r.apply(strings.TrimPrefix(r.combine, "arith."), r.elem, n, a, b)
}

func (r reducer) start(piece []int) string {
	switch {
	case r.acc != nil:
		return r.let(r.ctype(r.elem, len(piece)), r.fetch(lists.Pick(r.lanesOf(r.acc), piece)))
	case r.mask != nil:
		return r.neutral(len(piece))
	}
	return ""
}

func (r reducer) neutral(n int) string {
	return r.let(r.ctype(r.elem, n), r.splat(r.elem, n, r.literal(arith.Neutral(r.combine, r.elem))))
}

// vertical keeps each piece of the result in a register, and goes through the steps in order.
func (r reducer) vertical(pieces [][]int, steps []int) []string {
	totals := make([]string, len(pieces))
	for i, piece := range pieces {
		totals[i] = r.start(piece)
	}
	stride := 1
	if _, _, ok := r.byteFactors(pieces[0], steps[:min(len(steps), quadSteps)]); ok {
		stride = quadSteps
	} else if r.isDot(pieces[0], steps[:min(len(steps), pairSteps)]) {
		stride = pairSteps
	}
	for some := range slices.Chunk(steps, stride) {
		for i, piece := range pieces {
			totals[i] = r.advanced(totals[i], piece, some)
		}
	}
	return totals
}

// advanced takes a few steps for a piece of the result, as many at once as an instruction can.
func (r reducer) advanced(total string, piece, steps []int) string {
	if next := r.quad(total, piece, steps); next != "" {
		return next
	}
	for pair := range slices.Chunk(steps, pairSteps) {
		if r.isDot(piece, pair) {
			total = r.dot(total, piece, pair)
			continue
		}
		for _, step := range pair {
			next := r.combined(len(piece), total, r.term(piece, []int{step}))
			total = r.masked(piece, step, next, total)
		}
	}
	return total
}

// masked keeps the old total where a step is masked off. A box needs no test of the kept dimensions,
// since the lanes of the result outside it are undefined.
func (r reducer) masked(piece []int, step int, next, old string) string {
	t := r.ctype(r.elem, len(piece))
	if r.mask != nil && r.box == nil {
		return r.let(t, r.choose(r.elem, len(piece), r.fetch(r.lanesAt(*r.mask, piece, []int{step})), next, old))
	}
	for i, position := range coordinates(step, r.stepShape) {
		if r.box == nil {
			break
		}
		if bound, static := known(r.box[r.reduced[i]]); !static || position >= bound {
			next = r.let(t, fmt.Sprintf("%d < %s ? %s : %s", position, r.box[r.reduced[i]], next, old))
		}
	}
	return next
}

// horizontal computes one lane of the result with registers that run along the steps.
func (r reducer) horizontal(index int, across [][]int) string {
	total := ""
	n := len(across[0])
	for ; len(across) > 1 && len(across[1]) == n; across = across[2:] {
		both := slices.Concat(across[0], across[1])
		if !r.isDot([]int{index}, both) {
			break
		}
		total = r.dot(total, []int{index}, both)
	}
	for _, steps := range across {
		total = r.halved(total, n, len(steps))
		n = len(steps)
		term := r.term([]int{index}, steps)
		if r.mask != nil {
			term = r.let(r.ctype(r.elem, n), r.choose(r.elem, n, r.fetch(r.lanesAt(*r.mask, []int{index}, steps)), term, r.neutral(n)))
		}
		total = r.combined(n, total, term)
	}
	return r.combined(1, r.start([]int{index}), r.halved(total, n, 1))
}

// halved combines the two halves of a register until it has the wanted number of lanes.
func (r reducer) halved(total string, n, want int) string {
	for ; n > want; n /= 2 {
		half := func(first int) string {
			if n == 2 {
				return laneOf(total, n, first)
			}
			return r.let(r.ctype(r.elem, n/2), fmt.Sprintf("__builtin_shufflevector(%[1]s, %[1]s, %s)", total, countFrom(first, n/2)))
		}
		total = r.combined(n/2, half(0), half(n/2))
	}
	return total
}

func (f *function) scan(op *payload.Op) {
	t := op.Operand(0).Type()
	dim := int(op.Int("reduction_dim"))
	source := f.lanesOf(op.Operand(0))
	initial := f.lanesOf(op.Operand(1))
	running := f.newNode(t, nil)
	last := f.newNode(op.Result(1).Type(), nil)
	r := reducer{function: f, elem: t.Elem(), reduction: reduction{combine: vector.KindOf(op).OpName(t.Elem())}}
	strides := rowMajor(t.Shape())
	others := func(list []int64) []int64 { return slices.Delete(slices.Clone(list), dim, dim+1) }
	for row, start := range offsets(others(t.Shape()), others(strides), 0) {
		total := ""
		for i := range int(t.Dim(dim)) {
			index := start + i*int(strides[dim])
			switch {
			case op.Flag("inclusive"):
				total = r.combined(1, total, f.fetch(source[index:index+1]))
			case i == 0:
				total = f.fetch(initial[row : row+1])
			default:
				total = r.combined(1, total, f.fetch(source[index-int(strides[dim]):][:1]))
			}
			running.hold([]int{index}, total)
		}
		last.hold([]int{row}, total)
	}
	f.setLanes(op.Result(0), running.lanes())
	f.setLanes(op.Result(1), last.lanes())
}
