package cgen

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// entry emits a function that takes its arguments and results as contiguous data, through the call.
//
// A result that is a whole allocation is computed in the caller's room for it, and so is one that updates a tensor
// argument, which has to be copied anyway. Any other result is copied there at the end.
func (u *unit) entry(k Kernel) string {
	f := u.newFunction(k.Function)
	rooms, inPlace := f.resultRooms(k)
	copyBack := f.receiveArguments(k, rooms)
	f.region(k.Function.Region(0), func(exit *payload.Op) {
		for _, pair := range copyBack {
			f.copy(pair.used, pair.given)
		}
		f.deliverResults(exit, inPlace)
	})
	name := u.fresh("kernel")
	f.finish(fmt.Sprintf("static void %s(tt_call* call)", name))
	return name
}

// resultRooms finds the buffers that can live in the room for a result, and says which results are then in place.
func (f *function) resultRooms(k Kernel) (rooms map[*payload.Value]allocator, inPlace map[int]bool) {
	rooms = map[*payload.Value]allocator{}
	inPlace = map[int]bool{}
	f.placed = map[*payload.Op]allocator{}
	if len(k.Function.Region(0).Blocks()) > 1 {
		return rooms, inPlace
	}
	body := k.Function.Body()
	for i, result := range body.Last().Operands() {
		whole := wholeOf(result)
		if rooms[whole] != nil || !whole.Type().IsMemRef() || whole.Type().Layout() != nil {
			continue
		}
		alloc := whole.DefinedBy("memref.alloc")
		if alloc != nil && !f.reliesOnAlignment(alloc) || whole.IsArg() && k.isReadOnly(whole) && f.mayBeWritten(whole) {
			inPlace[i] = true
			rooms[whole] = func(sizes []string) string { return f.resultRoom(body.NumArgs()+i, sizes, result.Type()) }
			f.placed[whole.Op()] = rooms[whole]
		}
	}
	return rooms, inPlace
}

// workingCopy is a buffer that the kernel uses in place of the one that it was given.
type workingCopy struct{ used, given *buffer }

// receiveArguments gives the arguments their values, and returns the copies whose changes the caller must see.
func (f *function) receiveArguments(k Kernel, rooms map[*payload.Value]allocator) (copyBack []workingCopy) {
	numSizes := 0
	nextSize := func(int) string {
		size := f.let("i64", fmt.Sprintf("call->sizes[%d]", numSizes))
		numSizes++
		return size
	}
	for i, arg := range k.Function.Body().Args() {
		t := arg.Type()
		data := f.let(f.storage(t.Elem().Elem())+"*", fmt.Sprintf("call->data[%d]", i))
		given := f.contiguous(data, sizesOf(t, nextSize), t.Elem())
		if !t.IsMemRef() {
			f.setLanes(arg, f.read(f.window(given, nil, t, nil)))
			continue
		}
		used := f.argument(arg, given, k.isReadOnly(arg), rooms[arg])
		f.values[arg] = value{buffer: used}
		if used.base != given.base && !k.isReadOnly(arg) && f.mayBeWritten(arg) {
			copyBack = append(copyBack, workingCopy{used, given})
		}
	}
	return copyBack
}

// deliverResults reports the dynamic sizes of what a func.return returns, and stores what is not in place.
func (f *function) deliverResults(exit *payload.Op, inPlace map[int]bool) {
	numArgs := exit.Parent().Body().NumArgs()
	reported := 0
	for i, v := range exit.Operands() {
		t := v.Type()
		shape := sizesOf(t, func(dim int) string {
			size := f.get(v).buffer.sizes[dim]
			f.line("if (call->result_sizes) call->result_sizes[%d] = %s;", reported, size)
			reported++
			return size
		})
		if !inPlace[i] {
			room := f.let(f.storage(t.Elem().Elem())+"*", f.resultRoom(numArgs+i, shape, t))
			f.storeResult(v, f.contiguous(room, shape, t.Elem()))
		}
	}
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

func sizesOf(t *payload.Type, dynamic func(dim int) string) []string {
	sizes := make([]string, t.Rank())
	for dim, size := range t.Shape() {
		sizes[dim] = number(size)
		if size == payload.Dynamic {
			sizes[dim] = dynamic(dim)
		}
	}
	return sizes
}

func (f *function) resultRoom(position int, sizes []string, t *payload.Type) string {
	count := times(product(sizes), number(t.Elem().NumElements()))
	return fmt.Sprintf("tt_result(call, %d, %s * sizeof(%s))", position, count, f.storage(t.Elem().Elem()))
}

// argument returns the buffer that the kernel works on: the given one, or a copy of it
// if the kernel needs another layout, or would write to what must stay as it is.
func (f *function) argument(arg *payload.Value, given *buffer, readOnly bool, resultRoom allocator) *buffer {
	used := f.bufferOf(arg.Type(), given.base, given.part)
	fits := used.offset == "0" && slices.Equal(used.strides, given.strides)
	if fits && (!readOnly || !f.mayBeWritten(arg)) {
		return used
	}
	for dim := len(used.sizes) - 2; dim >= 0 && !fits; dim-- { // An open stride must clear the static ones inside it.
		if strides, _, _ := arg.Type().Strides(); strides[dim] == payload.Dynamic {
			used.strides[dim] = f.index(times(used.sizes[dim+1], used.strides[dim+1]))
		}
	}
	scalar := f.storage(arg.Type().Elem().Elem())
	room := fmt.Sprintf("tt_keep(call, %s * sizeof(%s), %d)", used.extent(), scalar, cacheLine)
	if resultRoom != nil {
		room = resultRoom(given.sizes)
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
