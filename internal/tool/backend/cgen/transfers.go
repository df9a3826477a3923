package cgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// window lays a vector over memory.
type window struct {
	t       *payload.Type
	origin  string   // A pointer to lane 0.
	strides []string // For each dimension of the vector; "0" for a broadcast.
	limits  []string // For each, how many positions may be touched; "" for all.
	mask    []lane   // For each lane, if it has one beyond the limits.
	padding []lane   // For each lane, what a read gives where it may not touch.
}

// window places a vector at indices, by default 0, along the given axes, by default the last ones.
func (f *function) window(b *buffer, indices []string, t *payload.Type, axes []int) window {
	w := window{t: t, origin: b.address(indices), limits: make([]string, t.Rank())}
	if !f.onDevice() { // There a pointer's type would have to name its memory.
		w.origin = f.let(f.storage(t.Elem())+"*", w.origin)
	}
	for dim := range t.Rank() {
		axis := len(b.strides) - t.Rank() + dim
		if axes != nil {
			axis = axes[dim]
		}
		w.strides = append(w.strides, "0")
		if axis >= 0 {
			w.strides[dim] = b.strides[axis]
		}
	}
	if b.inner.IsVector() && t == b.inner { // One element of a memref of vectors.
		w.strides = f.mixed(payload.JoinMixed(rowMajor(t.Shape()), nil))
	} else if b.inner.IsVector() {
		f.failf("the C back end accesses a memref of vectors only by whole elements")
	}
	return w
}

func (f *function) limit(w *window, dim int, bound string) {
	if n, ok := known(bound); ok && n >= w.t.Dim(dim) {
		return
	}
	if w.limits[dim] != "" {
		bound = fmt.Sprintf("tt_min(%s, %s)", w.limits[dim], bound)
	}
	w.limits[dim] = f.index(bound)
}

func (w window) address(index int) string {
	offset := "0"
	for dim, position := range coordinates(index, w.t.Shape()) {
		offset = plus(offset, times(number(position), w.strides[dim]))
	}
	return plus(w.origin, offset)
}

// allowed lists the conditions under which a lane may be touched, leaving out the limit of one dimension.
func (f *function) allowed(w window, index, except int) (conditions []string) {
	for dim, position := range coordinates(index, w.t.Shape()) {
		if w.limits[dim] != "" && dim != except {
			conditions = append(conditions, fmt.Sprintf("%d < %s", position, w.limits[dim]))
		}
	}
	if w.mask != nil {
		conditions = append(conditions, f.fetch(w.mask[index:index+1]))
	}
	return conditions
}

// line returns the dimension along which a piece runs, if its lanes have no masks of their own; or -1.
func (w window) line(piece []int) int {
	if len(piece) < 2 || w.t.Elem() == payload.I1 || w.mask != nil {
		return -1
	}
	for dim, step := range rowMajor(w.t.Shape()) {
		fits := coordinates(piece[0], w.t.Shape())[dim]+int64(len(piece)) <= w.t.Dim(dim)
		for i := 1; fits && i < len(piece); i++ {
			fits = piece[i] == piece[0]+i*int(step)
		}
		if fits {
			return dim
		}
	}
	return -1
}

// run returns the dimension along which a piece is consecutive in memory, or may be at run time; or -1.
func (w window) run(piece []int) int {
	dim := w.line(piece)
	if dim < 0 {
		return -1
	}
	if stride, static := known(w.strides[dim]); static && stride != 1 {
		return -1
	}
	return dim
}

// count is how many lanes of a run may be touched; "" if all may, with a stride of 1.
func (f *function) count(w window, piece []int, dim int) string {
	count := number(int64(len(piece)))
	others := f.allowed(w, piece[0], dim)
	if w.limits[dim] != "" {
		count = plus(w.limits[dim], number(-coordinates(piece[0], w.t.Shape())[dim]))
	} else if len(others) == 0 && w.strides[dim] == "1" {
		return ""
	}
	if len(others) > 0 {
		return fmt.Sprintf("%s ? %s : 0", strings.Join(others, " && "), count)
	}
	return count
}

// read returns lanes that are loaded here. Those of a broadcast dimension are one lane, repeated.
func (f *function) read(w window) []lane {
	elem := w.t.Elem()
	var n *node
	n = f.lazy(w.t, func(piece []int) string {
		if column := f.loadColumn(w, n, piece); column != "" {
			return column
		}
		if stored := f.loadWhole(w, piece); stored != "" {
			return f.decoded(stored, elem, len(piece))
		}
		return f.gather(elem, len(piece), func(i int) string { return f.loadLane(w, piece[i]) })
	})
	n.rereads = true
	n.suits = func(piece []int) bool {
		words, _ := f.wordRun(w, piece)
		return w.run(piece) >= 0 || w.isConsecutive(piece) || f.period(w, piece) > 0 || words > 0 || f.isGuardedRepeat(w, piece)
	}
	strides := rowMajor(w.t.Shape())
	for dim := range strides {
		if w.strides[dim] == "0" && w.limits[dim] == "" && w.mask == nil {
			strides[dim] = 0
		}
	}
	return lists.Pick(n.lanes(), offsets(w.t.Shape(), strides, 0))
}

func (f *function) loadLane(w window, index int) string {
	loaded := fromStorage(w.t.Elem(), "*"+w.address(index))
	if conditions := f.allowed(w, index, -1); conditions != nil {
		return fmt.Sprintf("(%s ? %s : %s)", strings.Join(conditions, " && "), loaded, f.fetch(w.padding[index:index+1]))
	}
	return loaded
}

// loadWhole returns a piece as it is stored, or "" if that takes a load for each lane.
func (f *function) loadWhole(w window, piece []int) string {
	n := len(piece)
	stored := asStored(w.t.Elem())
	dim := w.run(piece)
	if words := f.loadWords(w, piece); words != "" {
		return words
	}
	if f.isGuardedRepeat(w, piece) {
		return f.loadGuardedRepeat(w, piece)
	}
	if dim < 0 {
		return f.loadNearby(w, piece)
	}
	count := f.count(w, piece, dim)
	if count == "" {
		return fmt.Sprintf("*(%s_mem*)%s", f.ctype(stored, n), w.address(piece[0]))
	}
	padding := f.encoded(f.fetch(lists.Pick(w.padding, piece)), w.t.Elem(), n)
	return fmt.Sprintf("%s((void*)%s, %s, %s, %s)", f.partial("load", stored, n), w.address(piece[0]), w.strides[dim], count, padding)
}

func (f *function) write(w window, lanes []lane) {
	elem := w.t.Elem()
	along := -1
	for dim, stride := range w.strides {
		if stride == "1" && w.t.Dim(dim) > 1 {
			along = dim
		}
	}
	pieces := f.pieces(w.t, along)
	// Short rows that follow each other in memory fill registers together.
	whole := upTo(len(lanes))
	words, _ := f.wordRun(w, whole)
	if f.bits(elem)*len(pieces[0]) < 8*xmm && (w.isConsecutive(whole) || words > 0) {
		pieces = f.cut(whole, elem)
	}
	for _, piece := range pieces {
		f.writePiece(w, piece, f.let(f.ctype(elem, len(piece)), f.fetchPairs(lists.Pick(lanes, piece))))
	}
}

func (f *function) writePiece(w window, piece []int, held string) {
	elem := w.t.Elem()
	n := len(piece)
	dim := w.run(piece)
	words, count := f.wordRun(w, piece)
	switch {
	case words > 0:
		helper := f.partial("store", payload.I32, words)
		f.line("%s((void*)%s, 1, %s, (%s)(%s));", helper, w.address(piece[0]), count, f.ctype(payload.I32, words), f.encoded(held, elem, n))
	case w.isConsecutive(piece) || dim >= 0 && f.count(w, piece, dim) == "":
		f.line("*(%s_mem*)%s = %s;", f.ctype(asStored(elem), n), w.address(piece[0]), f.encoded(held, elem, n))
	case dim >= 0:
		helper := f.partial("store", asStored(elem), n)
		f.line("%s((void*)%s, %s, %s, %s);", helper, w.address(piece[0]), w.strides[dim], f.count(w, piece, dim), f.encoded(held, elem, n))
	default:
		for i, index := range piece {
			f.when(f.allowed(w, index, -1), "*%s = %s;", w.address(index), toStorage(elem, laneOf(held, n, i)))
		}
	}
}

func (f *function) when(conditions []string, format string, args ...any) {
	if len(conditions) > 0 {
		format = "if (%s) " + format
		args = append([]any{strings.Join(conditions, " && ")}, args...)
	}
	f.line(format, args...)
}

// maskOf is an op's own mask, or that of the vector.mask around it; or nil.
func maskOf(op *payload.Op, own *payload.Value) *payload.Value {
	if _, outer := vector.Masking(op); outer != nil {
		return outer
	}
	return own
}

// applyMask restricts a window. maskDims has the mask's dimension for each of the vector's, or -1.
func (f *function) applyMask(w *window, mask *payload.Value, maskDims []int) {
	if mask == nil {
		return
	}
	held := f.get(mask)
	steps := make([]int64, len(maskDims))
	isBox := held.box != nil && slices.ContainsFunc(maskDims, func(dim int) bool { return dim >= 0 })
	for dim, maskDim := range maskDims {
		if maskDim >= 0 && isBox {
			f.limit(w, dim, held.box[maskDim])
		} else if maskDim >= 0 {
			steps[dim] = rowMajor(mask.Type().Shape())[maskDim]
		}
	}
	if !isBox {
		w.mask = lists.Pick(held.lanes, offsets(w.t.Shape(), steps, 0))
	}
}

func (f *function) transferWindow(t vector.Transfer) window {
	b := f.get(t.Base()).buffer
	indices := f.scalars(t.Indices())
	axes := t.Axes()
	w := f.window(b, indices, t.VectorType(), axes)
	maskDims := make([]int, len(axes))
	for dim, axis := range axes {
		maskDims[dim] = -1
		if axis < 0 {
			continue
		}
		maskDims[dim] = len(slices.DeleteFunc(slices.Clone(axes), func(other int) bool { return other < 0 || other >= axis }))
		if !t.InBounds()[dim] && !mayReadOn(t, dim, axis) {
			f.limit(&w, dim, plus(b.sizes[axis], times("-1", indices[axis])))
		}
	}
	f.applyMask(&w, maskOf(t.Op, t.Mask()), maskDims)
	return w
}

// mayReadOn reports whether a read needs no mask at the end of a subview: what it gives there is
// poison, and the memory belongs to the larger buffer. This is how a partial packed tile is read.
func mayReadOn(t vector.Transfer, dim, axis int) bool {
	corner := t.Base().DefinedBy("memref.subview")
	if corner == nil || !t.IsRead() || t.Padding().DefinedBy("ub.poison") == nil {
		return false
	}
	whole := corner.Operand(0).Type()
	slice := shaped.SliceOf(corner)
	start, static := t.Indices()[axis].ConstantInt()
	return static && whole.Rank() == t.Base().Type().Rank() && slice.Offsets[axis].Is(0) && slice.HasUnitStrides() &&
		start+t.VectorType().Dim(dim) <= whole.Dim(axis)
}

// plainWindow places a vector along the last dimensions of an op's base.
func (f *function) plainWindow(op *payload.Op, t *payload.Type, mask *payload.Value) window {
	w := f.window(f.get(op.Named("base")).buffer, f.scalars(op.Group("indices")), t, nil)
	f.applyMask(&w, mask, upTo(t.Rank()))
	return w
}

func (f *function) transferRead(op *payload.Op) {
	t := vector.Transfer{Op: op}
	w := f.transferWindow(t)
	w.padding = slices.Repeat(f.lanesOf(t.Padding()), f.newNode(w.t, nil).size)
	f.setLanes(op.Result(0), f.read(w))
}

func (f *function) transferWrite(op *payload.Op) {
	f.write(f.transferWindow(vector.Transfer{Op: op}), f.lanesOf(op.Operand(0)))
}

func (f *function) vectorLoad(op *payload.Op) {
	f.setLanes(op.Result(0), f.read(f.plainWindow(op, op.Result(0).Type(), nil)))
}

func (f *function) vectorStore(op *payload.Op) {
	f.write(f.plainWindow(op, op.Named("valueToStore").Type(), nil), f.lanesOf(op.Named("valueToStore")))
}

func (f *function) maskedLoad(op *payload.Op) {
	w := f.plainWindow(op, op.Result(0).Type(), op.Named("mask"))
	w.padding = f.lanesOf(op.Named("pass_thru"))
	f.setLanes(op.Result(0), f.read(w))
}

func (f *function) maskedStore(op *payload.Op) {
	f.write(f.plainWindow(op, op.Named("valueToStore").Type(), op.Named("mask")), f.lanesOf(op.Named("valueToStore")))
}
