package random

import (
	"fmt"
	"slices"
	"strings"
)

// The induction variables stay below reach, and so a subscript of one and a small offset fits in side elements.
// A buffer of only short elements is in bounds just where the loops see to it.
const (
	reach = 8
	side  = 12
	short = 5
)

// nestWriter draws loops whose bounds may depend on outer loops, and may be reversed.
type nestWriter struct {
	functionWriter
	isAffine bool
	ivs      []string
}

// begin defines %zero, and %unknown: a bound of which no analysis knows anything, and which is often negative.
func (w *nestWriter) begin() {
	w.line("%%zero = arith.constant 0 : i32")
	w.line("%%unknown = arith.index_cast %s : i32 to index", w.param("i32"))
}

func (w *nestWriter) constant(n int) string { return w.define("arith.constant %d : index", n) }

// expr is an affine expression of d0, the induction variable that it returns; or a constant.
func (w *nestWriter) expr(constant bool, least, most int) (text, iv string) {
	if constant || len(w.ivs) == 0 {
		return fmt.Sprint(w.number(least, most)), ""
	}
	return w.oneOf("d0", "d0", "d0 + 1", "d0 + 2", "d0 - 1", "d0 floordiv 2", "7 - d0"), pick(w.drawer, w.ivs)
}

// bound spells an expression as a bound of the kind of loop that is being drawn. limit keeps it within reach.
func (w *nestWriter) bound(text, iv, extremum string, limit int) string {
	exceeds := strings.Contains(text, "+") && extremum == "min" || strings.Contains(text, "- 1") && extremum == "max"
	switch {
	case iv == "" && w.isAffine:
		return text
	case iv == "":
		return w.define("arith.constant %s : index", text)
	case exceeds && w.isAffine:
		return fmt.Sprintf("%s affine_map<(d0) -> (%s, %d)>(%s)", extremum, text, limit, iv)
	case exceeds:
		return w.define("affine.%s affine_map<(d0) -> (%s, %d)>(%s)", extremum, text, limit, iv)
	case w.isAffine:
		return fmt.Sprintf("affine_map<(d0) -> (%s)>(%s)", text, iv)
	}
	return w.define("affine.apply affine_map<(d0) -> (%s)>(%s)", text, iv)
}

// limits draws what stands after the `=` of a loop.
func (w *nestWriter) limits() string {
	text, iv := w.expr(!w.oneIn(4), 0, pick(w.drawer, []int{0, 0, 4}))
	lower := w.bound(text, iv, "max", 0)
	text, iv = w.expr(!w.oneIn(3), 2, reach)
	upper := w.bound(text, iv, "min", reach)
	if w.oneIn(8) {
		upper = "%unknown"
	}
	step := pick(w.drawer, []int{1, 1, 1, 2, 3})
	if w.isAffine {
		return fmt.Sprintf("%s to %s step %d", lower, upper, step)
	}
	return fmt.Sprintf("%s to %s step %s", lower, upper, w.constant(step))
}

func (w *nestWriter) dialect() string {
	if w.isAffine {
		return "affine"
	}
	return "scf"
}

// inside draws the body of a loop.
func (w *nestWriter) inside(iv string, body func()) {
	w.ivs = append(w.ivs, iv)
	body()
	w.ivs = w.ivs[:len(w.ivs)-1]
	w.line("}")
}

// index is an induction variable plus a little, or a constant.
func (w *nestWriter) index() string {
	if len(w.ivs) == 0 || w.oneIn(6) {
		return w.constant(w.IntN(3))
	}
	if w.oneIn(3) {
		return w.define("affine.apply affine_map<(d0) -> (d0 + 1)>(%s)", pick(w.drawer, w.ivs))
	}
	return pick(w.drawer, w.ivs)
}

// update mixes two integers so that the order of updates shows.
func (w *nestWriter) update(old, term, t string) string {
	return w.define("arith.subi %s, %s : %s", term, w.define("arith.addi %s, %[1]s : %s", old, t), t)
}

// row is a memref of one dimension.
type row struct{ name, typ string }

const strided = "memref<%sxi32, strided<[?], offset: ?>>"

type memrefWriter struct {
	nestWriter
	grid string
	rows []row
}

func memrefLoops(d drawer) kernel {
	w := &memrefWriter{nestWriter: nestWriter{functionWriter: functionWriter{drawer: d}, isAffine: d.oneIn(2)}}
	w.grid = w.param(fmt.Sprintf("memref<%dx%[1]dxi32>", side), side, side)
	for _, t := range []string{fmt.Sprintf("memref<%dxi32>", side), "memref<?xi32>"} {
		w.rows = append(w.rows, row{w.param(t, side), t})
	}
	if d.oneIn(4) {
		t := fmt.Sprintf("memref<%dxi32>", short)
		w.rows = append(w.rows, row{w.param(t, short), t})
	}
	w.begin()
	w.line("%%stage = memref.alloc() : memref<3xi32>")
	for range d.IntN(3) {
		w.rows = append(w.rows, w.view())
	}
	limits := w.limits()
	for range d.number(1, 2) { // Siblings have the same bounds.
		w.loop(limits, d.number(0, 2))
	}
	return w.finish("", "")
}

// view is a row or a column of the grid.
func (w *memrefWriter) view() row {
	at := w.index()
	place := fmt.Sprintf("[%s, %d] [1, %d]", at, w.IntN(2), side-1)
	stride := 1
	if w.oneIn(3) {
		place = fmt.Sprintf("[%d, %s] [%d, 1]", w.IntN(2), at, side-1)
		stride = side
	}
	t := fmt.Sprintf("memref<%dxi32, strided<[%d], offset: ?>>", side-1, stride)
	return row{w.define("memref.subview %s%s [1, 1] : memref<%dx%[3]dxi32> to %s", w.grid, place, side, t), t}
}

func (w *memrefWriter) loop(limits string, depth int) {
	iv := w.name()
	w.line("%s.for %s = %s {", w.dialect(), iv, limits)
	w.inside(iv, func() {
		if w.oneIn(6) {
			defer w.localRow()()
		}
		if depth == 0 || w.oneIn(4) {
			w.statement()
		}
		if depth > 0 {
			w.loop(w.limits(), depth-1)
		}
		if w.oneIn(4) {
			w.statement()
		}
	})
}

// localRow allocates a row for the rest of an iteration. The function that it returns ends that.
func (w *memrefWriter) localRow() (end func()) {
	outer := w.rows
	source := w.rows[0]
	local := row{w.define("memref.%s() : %s", w.oneOf("alloc", "alloca"), source.typ), source.typ}
	w.line("memref.copy %s, %s : %s to %[3]s", source.name, local.name, source.typ)
	w.rows = append(slices.Clone(outer), local, local)
	return func() { w.rows = outer }
}

func (w *memrefWriter) row() row {
	if w.oneIn(4) {
		return w.view()
	}
	return pick(w.drawer, w.rows)
}

// element spells one element, for a load or a store.
func (w *memrefWriter) element() string {
	if w.oneIn(2) {
		return fmt.Sprintf("%s[%s, %s] : memref<%dx%[4]dxi32>", w.grid, w.index(), w.index(), side)
	}
	r := w.row()
	return fmt.Sprintf("%s[%s] : %s", r.name, w.index(), r.typ)
}

// part is three elements of a row.
func (w *memrefWriter) part() row {
	r := w.row()
	whole := fmt.Sprintf(strided, "?")
	t := fmt.Sprintf(strided, "3")
	cast := w.define("memref.cast %s : %s to %s", r.name, r.typ, whole)
	return row{w.define("memref.subview %s[%s] [3] [1] : %s to %s", cast, w.index(), whole, t), t}
}

func (w *memrefWriter) statement() {
	pick(w.drawer, []func(){w.scalar, w.scalar, w.scalar, w.throughLocal, w.transfer, w.transfer, w.staged, w.structured})()
}

func (w *memrefWriter) access() string {
	if w.isAffine {
		return "affine"
	}
	return "memref"
}

func (w *memrefWriter) scalar() {
	to := w.element()
	term := w.define("%s.load %s", w.access(), w.element())
	w.line("%s.store %s, %s", w.access(), w.update(w.define("%s.load %s", w.access(), to), term, "i32"), to)
}

func (w *memrefWriter) throughLocal() {
	kind := w.oneOf("alloc", "alloca")
	local := w.define("memref.%s() : memref<i32>", kind)
	x := w.define("memref.load %s", w.element())
	w.line("memref.store %s, %s[] : memref<i32>", w.update(x, "%zero", "i32"), local)
	w.line("memref.store %s, %s", w.define("memref.load %s[] : memref<i32>", local), w.element())
	if kind == "alloc" && w.oneIn(2) {
		w.line("memref.dealloc %s : memref<i32>", local)
	}
}

// transfer updates some lanes. Unless it promises to be in bounds, it may even start past the end.
func (w *memrefWriter) transfer() {
	const t = "vector<3xi32>"
	place := func() (at, types string) {
		r := w.row()
		index := w.index()
		if w.oneIn(2) {
			return fmt.Sprintf("%s[%s]", r.name, index), "{in_bounds = [true]} : T" + r.typ
		}
		return fmt.Sprintf("%s[%s]", r.name, w.define("affine.apply affine_map<(d0) -> (d0 * 2)>(%s)", index)), ": T" + r.typ
	}
	read := func(at, types string) string {
		return w.define("vector.transfer_read %s, %%zero %s, %s", at, strings.Replace(types, "T", "", 1), t)
	}
	at, types := place()
	updated := w.update(read(at, types), read(place()), t)
	w.line("vector.transfer_write %s, %s %s", updated, at, strings.Replace(types, "T", t+", ", 1))
}

func (w *memrefWriter) staged() {
	from := w.part()
	to := w.part()
	w.line("memref.copy %s, %%stage : %s to memref<3xi32>", from.name, from.typ)
	w.line("linalg.sub ins(%%stage, %s : memref<3xi32>, %s) outs(%[1]s : %[2]s)", to.name, to.typ)
}

// structured reads a part that other iterations may write, and writes one of another buffer.
func (w *memrefWriter) structured() {
	from := w.view()
	to := w.rows[0]
	t := fmt.Sprintf("memref<%dxi32, strided<[1]>>", side-1)
	into := w.define("memref.subview %s[0] [%d] [1] : %s to %s", to.name, side-1, to.typ, t)
	w.line("linalg.sub ins(%s, %s : %s, %s) outs(%[2]s : %[4]s)", from.name, into, from.typ, t)
}

type tensorWriter struct {
	nestWriter
	source, typ string
}

// tensorLoops carries one tensor through a nest, which updates parts of it.
func tensorLoops(d drawer) kernel {
	w := &tensorWriter{nestWriter: nestWriter{functionWriter: functionWriter{drawer: d}, isAffine: d.oneIn(3)}}
	size := pick(d, []int{side, side, side, side, reach})
	w.typ = fmt.Sprintf("tensor<%sxi32>", d.oneOf(fmt.Sprint(size), "?"))
	w.source = w.param(w.typ, size)
	w.begin()
	return w.finish(w.loop(w.param(w.typ, size), d.number(0, 2)), w.typ)
}

func (w *tensorWriter) loop(init string, depth int) string {
	iv := w.name()
	carried := w.name()
	result := w.define("%s.for %s = %s iter_args(%s = %s) -> (%s) {", w.dialect(), iv, w.limits(), carried, init, w.typ)
	w.inside(iv, func() {
		if depth == 0 || w.oneIn(4) {
			carried = pick(w.drawer, []func(string) string{w.slice, w.slice, w.transfer, w.element})(carried)
		}
		if depth > 0 {
			carried = w.loop(carried, depth-1)
		}
		w.line("%s.yield %s : %s", w.dialect(), carried, w.typ)
	})
	return result
}

func (w *tensorWriter) slice(carried string) string {
	const t = "tensor<3xi32>"
	at := w.index()
	old := w.define("tensor.extract_slice %s[%s] [3] [1] : %s to %s", carried, at, w.typ, t)
	term := w.define("tensor.extract_slice %s[%s] [2] [1] : %s to tensor<2xi32>", w.oneOf(w.source, w.source, carried), w.index(), w.typ)
	term = w.define("tensor.pad %s low[0] high[1] {\n^bb0(%%i: index):\ntensor.yield %%zero : i32\n} : tensor<2xi32> to %s", term, t)
	updated := w.define("linalg.sub ins(%s, %s : %s, %[3]s) outs(%[2]s : %[3]s) -> %[3]s", term, old, t)
	return w.define("tensor.insert_slice %s into %s[%s] [3] [1] : %s into %s", updated, carried, at, t, w.typ)
}

func (w *tensorWriter) transfer(carried string) string {
	const t = "vector<3xi32>"
	at := w.index()
	promise := w.oneOf("", "{in_bounds = [true]}")
	old := w.define("vector.transfer_read %s[%s], %%zero %s : %s, %s", carried, at, promise, w.typ, t)
	term := w.define("vector.transfer_read %s[%s], %%zero %s : %s, %s", w.source, w.index(), promise, w.typ, t)
	return w.define("vector.transfer_write %s, %s[%s] %s : %s, %s", w.update(old, term, t), carried, at, promise, t, w.typ)
}

func (w *tensorWriter) element(carried string) string {
	old := w.define("tensor.extract %s[%s] : %s", carried, w.index(), w.typ)
	term := w.define("tensor.extract %s[%s] : %s", w.source, w.index(), w.typ)
	return w.define("tensor.insert %s into %s[%s] : %s", w.update(old, term, "i32"), carried, w.index(), w.typ)
}
