package random

import (
	"fmt"
	"slices"
	"strings"
)

// chainWriter draws a chain of ops on tensors, each of which reads the one before.
type chainWriter struct {
	functionWriter
	elem    string
	dynamic bool
}

type tensor struct {
	name  string
	shape []int
	typ   string
}

func (t tensor) String() string { return t.name + " : " + t.typ }

func newChain(d drawer, elem string) *chainWriter {
	w := &chainWriter{functionWriter: functionWriter{drawer: d}, elem: elem, dynamic: d.oneIn(4)}
	for name, value := range []string{"0", "1"} {
		if elem != "i32" {
			value += ".0"
		}
		w.line("%%number%d = arith.constant %s : %s", name, value, elem)
	}
	return w
}

func (w *chainWriter) size() int {
	return pick(w.drawer, []int{1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 8, 0})
}

func (w *chainWriter) sizes(rank int) (shape []int) {
	for range rank {
		shape = append(shape, w.size())
	}
	return shape
}

func (w *chainWriter) typeOf(shape []int) string {
	t := "tensor<"
	for _, size := range shape {
		if w.dynamic {
			t += "?x"
		} else {
			t += fmt.Sprint(size, "x")
		}
	}
	return t + w.elem + ">"
}

func (w *chainWriter) input(shape ...int) tensor {
	t := w.typeOf(shape)
	return tensor{w.param(t, shape...), shape, t}
}

// init is an argument, or a tensor that is filled.
func (w *chainWriter) init(shape ...int) tensor {
	if w.dynamic || w.oneIn(2) {
		return w.input(shape...)
	}
	t := w.typeOf(shape)
	empty := w.define("tensor.empty() : %s", t)
	return tensor{w.define("linalg.fill ins(%%number%d : %s) outs(%s : %s) -> %[4]s", w.IntN(2), w.elem, empty, t), shape, t}
}

// into writes an op whose result takes the place of an init.
func (w *chainWriter) into(init tensor, format string, args ...any) tensor {
	init.name = w.define(format, args...)
	return init
}

func genericChain(d drawer) kernel {
	w := newChain(d, d.oneOf("i32", "f32"))
	value := w.input(w.sizes(w.number(1, 3))...)
	for range w.number(1, 3) {
		value = w.generic(value)
	}
	return w.finish(value.name, value.typ)
}

// subscript is an expression over loops, with the size that it needs.
func (w *chainWriter) subscript(extents []int) (string, int) {
	i := w.IntN(len(extents))
	j := w.IntN(len(extents))
	switch kind := w.IntN(12); {
	case kind == 0:
		return fmt.Sprintf("d%d + d%d", i, j), max(extents[i]+extents[j]-1, 0)
	case kind == 1:
		return fmt.Sprintf("d%d * 2 + 1", i), 2 * extents[i]
	case kind == 2:
		return fmt.Sprintf("d%d floordiv 2", i), (extents[i] + 1) / 2
	case kind == 3:
		return fmt.Sprintf("d%d mod 3", i), 3
	case kind == 4 && !w.dynamic && extents[i] > 0:
		return fmt.Sprintf("%d - d%d", extents[i]-1, i), extents[i]
	}
	return fmt.Sprint("d", i), extents[i]
}

func (w *chainWriter) generic(source tensor) tensor {
	loops := make([]string, len(source.shape))
	for i := range loops {
		loops[i] = fmt.Sprint("d", i)
	}
	var sideMap, outMap []string
	var sideShape, outShape []int
	for range w.number(0, 2) {
		subscript, size := w.subscript(source.shape)
		sideMap = append(sideMap, subscript)
		sideShape = append(sideShape, size)
	}
	kinds := slices.Repeat([]string{`"reduction"`}, len(loops))
	for _, loop := range w.Perm(len(loops))[:w.number(max(len(loops)-2, 1), len(loops))] {
		outMap = append(outMap, loops[loop])
		outShape = append(outShape, source.shape[loop])
		kinds[loop] = `"parallel"`
	}
	side := w.input(sideShape...)
	out := w.init(outShape...)
	var maps []string
	for _, results := range [][]string{loops, sideMap, outMap} {
		maps = append(maps, fmt.Sprintf("affine_map<(%s) -> (%s)>", strings.Join(loops, ", "), strings.Join(results, ", ")))
	}
	return w.into(out, "linalg.generic {indexing_maps = [%s], iterator_types = [%s]} ins(%s, %s : %s, %s) outs(%v) {\n%s\n} -> %s",
		strings.Join(maps, ", "), strings.Join(kinds, ", "), source.name, side.name, source.typ, side.typ, out,
		w.scalarBody(len(loops)), out.typ)
}

// scalarBody combines %x with a second number, which may be infinite where %x is a padding of 0.
func (w *chainWriter) scalarBody(loops int) string {
	index := fmt.Sprintf("%%i = linalg.index %d : index\n%%m = arith.index_cast %%i : index to i32\n", w.IntN(loops))
	second := w.oneOf("", "", index+"%n = arith.addi %m, %m : T")
	term := w.oneOf("addi", "muli", "subi")
	combine := w.oneOf("addi", "maxsi", "subi")
	if w.elem == "f32" {
		second = w.oneOf("", "", "", index+"%n = arith.sitofp %m : i32 to T", "%n = arith.divf %y, %x : T",
			"%size = math.absf %x : T\n%n = math.log %size : T")
		term = w.oneOf("addf", "mulf", "mulf", "subf")
		combine = w.oneOf("addf", "addf", "maximumf", "subf")
	}
	operand := "%n"
	if second == "" {
		operand = "%y"
	}
	body := fmt.Sprintf("^bb0(%%x: T, %%y: T, %%acc: T):\n%s\n"+
		"%%t = arith.%s %%x, %s : T\n%%s = arith.%s %%acc, %%t : T\nlinalg.yield %%s : T",
		second, term, operand, combine)
	return strings.ReplaceAll(body, "T", w.elem)
}

// namedChain passes a matrix through named ops and changes of layout, and may end in one of a higher rank.
func namedChain(d drawer) kernel {
	w := newChain(d, "f32")
	value := w.input(w.sizes(2)...)
	links := []func(tensor) tensor{w.matmul, w.matmul, w.pointwise, w.transpose, w.attention, w.padded, w.repacked, w.rowSums}
	for range w.number(0, 2) {
		value = pick(d, links)(value)
	}
	value = pick(d, append(links, w.packed, w.convolution, w.batchProduct))(value)
	return w.finish(value.name, value.typ)
}

func (w *chainWriter) binary(name string, x, y, out tensor) tensor {
	return w.into(out, "linalg.%s ins(%s, %s : %s, %s) outs(%v) -> %s", name, x.name, y.name, x.typ, y.typ, out, out.typ)
}

func (w *chainWriter) matmul(x tensor) tensor {
	columns := w.size()
	return w.binary("matmul", x, w.input(x.shape[1], columns), w.init(x.shape[0], columns))
}

func (w *chainWriter) pointwise(x tensor) tensor {
	return w.binary(w.oneOf("add", "mul", "max"), x, w.input(x.shape...), pick(w.drawer, []tensor{x, w.init(x.shape...)}))
}

func (w *chainWriter) transpose(x tensor) tensor {
	out := w.init(x.shape[1], x.shape[0])
	return w.into(out, "linalg.transpose ins(%v) outs(%v) permutation = [1, 0]", x, out)
}

func (w *chainWriter) attention(x tensor) tensor {
	return w.matmul(w.into(x, "linalg.softmax dimension(1) ins(%v) outs(%[1]v) -> %s", x, x.typ))
}

func (w *chainWriter) rowSums(x tensor) tensor {
	sums := w.init(x.shape[0])
	sums = w.into(sums, "linalg.reduce { arith.%s } ins(%v) outs(%v) dimensions = [1]", w.oneOf("addf", "maximumf"), x, sums)
	return w.into(x, "linalg.broadcast ins(%v) outs(%v) dimensions = [1]", sums, x)
}

func (w *chainWriter) padded(x tensor) tensor {
	low := []int{w.IntN(3), w.IntN(2)}
	high := []int{w.IntN(2), w.IntN(3)}
	shape := []int{low[0] + x.shape[0] + high[0], low[1] + x.shape[1] + high[1]}
	out := tensor{shape: shape, typ: w.typeOf(shape)}
	return w.into(out, "tensor.pad %s low%s high%s {\n^bb0(%%i: index, %%j: index):\ntensor.yield %%number1 : f32\n} : %s to %s",
		x.name, list(low), list(high), x.typ, out.typ)
}

// pack returns the packed tensor, and the clauses that say how it is laid out.
func (w *chainWriter) pack(x tensor) (tensor, string) {
	dim := w.IntN(2)
	tile := w.number(2, 4)
	shape := slices.Clone(x.shape)
	shape[dim] = (shape[dim] + tile - 1) / tile
	layout := fmt.Sprintf("inner_dims_pos = [%d] inner_tiles = [%d]", dim, tile)
	if w.oneIn(2) {
		slices.Reverse(shape)
		layout = "outer_dims_perm = [1, 0] " + layout
	}
	padding := ""
	if x.shape[dim]%tile != 0 || w.oneIn(2) {
		padding = "padding_value(%number1 : f32)"
	}
	t := strings.Replace(w.typeOf(shape), "f32", fmt.Sprintf("%dxf32", tile), 1)
	shape = append(shape, tile)
	out := tensor{w.param(t, shape...), shape, t}
	return w.into(out, "linalg.pack %s %s %s into %s : %s -> %s", x.name, padding, layout, out.name, x.typ, t), layout
}

func (w *chainWriter) packed(x tensor) tensor {
	packed, _ := w.pack(w.pointwise(x))
	return packed
}

func (w *chainWriter) repacked(x tensor) tensor {
	packed, layout := w.pack(x)
	out := w.init(x.shape...)
	return w.into(out, "linalg.unpack %s %s into %s : %s -> %s", packed.name, layout, out.name, packed.typ, out.typ)
}

func (w *chainWriter) spread(x tensor, dims string, shape ...int) tensor {
	out := w.init(shape...)
	return w.into(out, "linalg.broadcast ins(%v) outs(%v) dimensions = %s", x, out, dims)
}

func (w *chainWriter) convolution(x tensor) tensor {
	if slices.Min(x.shape) < 3 {
		return w.pointwise(x)
	}
	image := w.spread(x, "[0, 3]", 1, x.shape[0], x.shape[1], 2)
	return w.binary("conv_2d_nhwc_fhwc", image, w.input(2, 3, 3, 2), w.init(1, x.shape[0]-2, x.shape[1]-2, 2))
}

func (w *chainWriter) batchProduct(x tensor) tensor {
	left := w.spread(x, "[0]", 2, x.shape[0], x.shape[1])
	return w.binary("batch_matmul", left, w.input(2, x.shape[1], 3), w.init(2, x.shape[0], 3))
}

// integerChain is arithmetic by constants near the ends of a narrow type, with promises not to overflow.
func integerChain(d drawer) kernel {
	w := &functionWriter{drawer: d}
	const t = "tensor<16xi8>"
	x := w.param(t, 16)
	w.line("%%r = linalg.map ins(%s : %s) outs(%[1]s : %[2]s) (%%x: i8, %%old: i8) {", x, t)
	flags := func() string { return d.oneOf("", "overflow<nsw>", "overflow<nuw>", "overflow<nsw, nuw>") }
	value := "%x"
	for range d.number(2, 4) {
		if d.oneIn(5) {
			wide := w.define("arith.%s %s : i8 to i32", d.oneOf("extsi", "extui"), value)
			wide = w.define("arith.addi %s, %s : i32", wide, w.define("arith.constant %s : i32", d.oneOf("0", "256", "65536")))
			value = w.define("arith.trunci %s %s : i16 to i8", w.define("arith.trunci %s %s : i32 to i16", wide, flags()), flags())
			continue
		}
		operands := []string{value, w.define("arith.constant %d : i8", pick(d, []int{-128, -100, -3, -1, 1, 2, 5, 64, 100, 127}))}
		if d.oneIn(3) {
			slices.Reverse(operands)
		}
		value = w.define("arith.%s %s %s : i8", d.oneOf("addi", "subi", "muli"), strings.Join(operands, ", "), flags())
	}
	w.line("linalg.yield %s : i8\n}", value)
	return w.finish("%r", t)
}
