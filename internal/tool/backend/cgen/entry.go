package cgen

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// entry emits a function that takes its arguments and results as contiguous data, through the call.
func (u *unit) entry(k Kernel) string {
	f := u.newFunction(k.Function)
	body := k.Function.Body()
	results := k.Function.Attr("function_type").(*payload.Type).Results()
	f.placed = map[*payload.Op]allocator{}
	filled := make([]bool, len(results)) // Whether a result is computed in its own buffer.
	homes := map[*payload.Value]allocator{}
	for i := 0; i < len(results) && len(k.Function.Region(0).Blocks()) == 1; i++ {
		whole := wholeOf(body.Last().Operand(i))
		inPlace := whole.IsArg() && k.isReadOnly(whole) && mayBeWritten(whole)
		if homes[whole] == nil && (inPlace || whole.DefinedBy("memref.alloc") != nil) && whole.Type().IsMemRef() && whole.Type().Layout() == nil {
			filled[i], homes[whole] = true, func(sizes []string) string { return f.resultRoom(body.NumArgs()+i, sizes, results[i]) }
			f.placed[whole.Op()] = homes[whole]
		}
	}
	var copyBack []func()
	sizes := 0
	nextSize := func() string { sizes++; return f.let("i64", fmt.Sprintf("call->sizes[%d]", sizes-1)) }
	for i, arg := range body.Args() {
		t := arg.Type()
		given := f.contiguous(f.let(f.storage(t.Elem().Elem())+"*", fmt.Sprintf("call->data[%d]", i)), sizesOf(t, nextSize), t.Elem())
		if !t.IsMemRef() {
			f.setLanes(arg, f.read(f.window(given, nil, t, nil)))
			continue
		}
		used := f.argument(arg, given, k.isReadOnly(arg), homes[arg])
		f.values[arg] = (value{buffer: used})
		if used.base != given.base && !k.isReadOnly(arg) && mayBeWritten(arg) {
			copyBack = append(copyBack, func() { f.copy(used, given) })
		}
	}
	f.region(k.Function.Region(0), func(ret *payload.Op) {
		for _, copyOne := range copyBack {
			copyOne()
		}
		reported := 0
		for i, v := range ret.Operands() {
			shape := sizesOf(v.Type(), func() string { return "" })
			for dim := range shape {
				if shape[dim] == "" {
					shape[dim] = f.get(v).buffer.sizes[dim]
					f.line("if (call->result_sizes) call->result_sizes[%d] = %s;", reported, shape[dim])
					reported++
				}
			}
			if !filled[i] {
				f.storeResult(v, f.contiguous(f.let(f.storage(v.Type().Elem().Elem())+"*", f.resultRoom(body.NumArgs()+i, shape, v.Type())), shape, v.Type().Elem()))
			}
		}
	})
	name := u.fresh("kernel")
	f.finish(fmt.Sprintf("static void %s(tt_call* call)", name))
	return name
}

func (k Kernel) isReadOnly(arg *payload.Value) bool {
	return arg.Index() < len(k.ReadOnly) && k.ReadOnly[arg.Index()]
}

// wholeOf looks through the views that show all of a buffer, in the same order.
func wholeOf(v *payload.Value) *payload.Value {
	for v.DefinedBy("memref.cast", "memref.collapse_shape", "memref.expand_shape") != nil {
		v = v.Op().Operand(0)
	}
	return v
}

func sizesOf(t *payload.Type, dynamic func() string) []string {
	sizes := make([]string, t.Rank())
	for dim, size := range t.Shape() {
		sizes[dim] = number(size)
		if size == payload.Dynamic {
			sizes[dim] = dynamic()
		}
	}
	return sizes
}

func (f *function) resultRoom(position int, sizes []string, t *payload.Type) string {
	return fmt.Sprintf("tt_result(call, %d, %s * sizeof(%s))", position, times(product(sizes), number(t.Elem().NumElements())), f.storage(t.Elem().Elem()))
}

// argument returns the buffer that the kernel works on: the given one, or a copy of it
// if the kernel needs another layout, or would write to what must stay as it is.
func (f *function) argument(arg *payload.Value, given *buffer, readOnly bool, home allocator) *buffer {
	used := f.bufferOf(arg.Type(), given.base, given.part)
	fits := used.offset == "0" && slices.Equal(used.strides, given.strides)
	if fits && (!readOnly || !mayBeWritten(arg)) {
		return used
	}
	for dim := len(used.sizes) - 2; dim >= 0 && !fits; dim-- { // An open stride must clear the static ones inside it.
		if strides, _, _ := arg.Type().Strides(); strides[dim] == payload.Dynamic {
			used.strides[dim] = f.index(times(used.sizes[dim+1], used.strides[dim+1]))
		}
	}
	scalar := f.storage(arg.Type().Elem().Elem())
	room := fmt.Sprintf("tt_keep(call, %s * sizeof(%s))", used.extent(), scalar)
	if home != nil {
		room = home(given.sizes)
	}
	used.base = f.let(scalar+"*", room)
	f.copy(given, used)
	return used
}

func (f *function) storeResult(v *payload.Value, to *buffer) {
	if v.Type().IsMemRef() {
		f.copy(f.get(v).buffer, to)
	} else {
		f.write(f.window(to, nil, v.Type(), nil), f.lanesOf(v))
	}
}
