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

// run returns the dimension along which a piece is consecutive in memory, or may be at run time; or -1.
func (w window) run(piece []int) int {
	if len(piece) < 2 || !isPlain(w.t.Elem()) || w.mask != nil {
		return -1
	}
	for dim, step := range rowMajor(w.t.Shape()) {
		stride, static := known(w.strides[dim])
		fits := (!static || stride == 1) && coordinates(piece[0], w.t.Shape())[dim]+int64(len(piece)) <= w.t.Dim(dim)
		for i := 1; fits && i < len(piece); i++ {
			fits = piece[i] == piece[0]+i*int(step)
		}
		if fits {
			return dim
		}
	}
	return -1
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

// partial names the helper that loads or stores the first lanes of a register.
func (f *function) partial(verb string, elem *payload.Type, n int) string {
	t := f.ctype(elem, n)
	return f.once(verb+"_"+t, func() string {
		define := func(how string) string {
			return fmt.Sprintf("TT_%s_%s(%s_%s, %[4]s, %s, %d)", how, strings.ToUpper(verb), verb, t, f.ctype(elem, 1), n)
		}
		if f.bits(elem) == 32 && n >= 4 && n <= 16 { // x86 has masked moves for these.
			f.sized('f', 32, n)
			f.sized('i', 32, n)
			return fmt.Sprintf("#ifdef TT_MASKS_%d\n%s\n#else\n%s\n#endif", n, define("MASKED"), define("PARTIAL"))
		}
		return define("PARTIAL")
	})
}

// read returns lanes that are loaded here. Those of a broadcast dimension are one lane, repeated.
func (f *function) read(w window) []lane {
	elem := w.t.Elem()
	load := func(index int) string {
		loaded := fromStorage(elem, "*"+w.address(index))
		if conditions := f.allowed(w, index, -1); conditions != nil {
			return fmt.Sprintf("(%s ? %s : %s)", strings.Join(conditions, " && "), loaded, f.fetch(w.padding[index:index+1]))
		}
		return loaded
	}
	n := f.lazy(w.t, func(piece []int) string {
		dim := w.run(piece)
		if dim < 0 {
			return f.gather(elem, len(piece), func(i int) string { return load(piece[i]) })
		}
		if count := f.count(w, piece, dim); count != "" {
			helper := f.partial("load", elem, len(piece))
			return fmt.Sprintf("%s(%s, %s, %s, %s)", helper, w.address(piece[0]), w.strides[dim], count, f.fetch(lists.Pick(w.padding, piece)))
		}
		return fmt.Sprintf("*(%s_mem*)%s", f.ctype(elem, len(piece)), w.address(piece[0]))
	})
	n.rereads = true
	n.suits = func(piece []int) bool { return w.run(piece) >= 0 }
	strides := rowMajor(w.t.Shape())
	for dim := range strides {
		if w.strides[dim] == "0" && w.limits[dim] == "" && w.mask == nil {
			strides[dim] = 0
		}
	}
	return lists.Pick(n.lanes(), offsets(w.t.Shape(), strides, 0))
}

func (f *function) write(w window, lanes []lane) {
	elem := w.t.Elem()
	along := -1
	for dim, stride := range w.strides {
		if stride == "1" && w.t.Dim(dim) > 1 {
			along = dim
		}
	}
	for _, piece := range f.pieces(w.t, along) {
		n := len(piece)
		dim := w.run(piece)
		stored := f.let(f.ctype(elem, n), f.fetch(lists.Pick(lanes, piece)))
		if dim < 0 {
			for i, index := range piece {
				f.when(f.allowed(w, index, -1), "*%s = %s;", w.address(index), toStorage(elem, laneOf(stored, n, i)))
			}
		} else if count := f.count(w, piece, dim); count != "" {
			f.line("%s(%s, %s, %s, %s);", f.partial("store", elem, n), w.address(piece[0]), w.strides[dim], count, stored)
		} else {
			f.line("*(%s_mem*)%s = %s;", f.ctype(elem, n), w.address(piece[0]), stored)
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

// indirect emits the ops whose lanes each have an address of their own.
func (f *function) indirect(op *payload.Op) {
	groups := op.Groups()
	mask := f.lanesOf(op.Named("mask"))
	b := f.get(groups[0][0]).buffer
	data := op.Operand(op.NumOperands() - 1)
	elem := data.Type().Elem()
	start := f.index(b.position(f.scalars(groups[1])))
	cursor := f.let("i64", "0")
	_, outer := vector.Masking(op)
	var loaded []lane
	for i, given := range f.lanesOf(data) {
		conditions := []string{f.fetch(mask[i : i+1])}
		step := cursor + "++"
		if outer != nil {
			conditions = append(conditions, f.fetch(f.lanesOf(outer)[i:i+1]))
		}
		if op.Is("vector.gather", "vector.scatter") {
			step = f.fetch(f.lanesOf(groups[2][0])[i : i+1])
		}
		held := f.let(f.ctype(elem, 1), f.fetch([]lane{given}))
		element := b.base + "[" + b.flat(plus(start, step)) + "]"
		if op.NumResults() == 0 {
			f.when(conditions, "%s = %s;", element, toStorage(elem, held))
			continue
		}
		f.when(conditions, "%s = %s;", held, fromStorage(elem, element))
		n := f.newNode(elem, nil)
		n.hold([]int{0}, held)
		loaded = append(loaded, lane{n, 0})
	}
	if op.NumResults() > 0 {
		f.setLanes(op.Result(0), loaded)
	}
}
