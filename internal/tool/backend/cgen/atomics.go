package cgen

import (
	"fmt"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

// atomicUpdate spells memref.atomic_rmw and memref.generic_atomic_rmw. It computes the new element from the one that
// it saw, and stores it only if that is still there; otherwise it tries again. Bits are compared, so a NaN ends the loop too.
func (f *function) atomicUpdate(op *payload.Op) {
	elem := op.Result(0).Type()
	stored := f.storage(elem)
	buffer := op.Named("memref").Type()
	address := f.let(f.pointerTo(buffer), f.get(op.Named("memref")).buffer.address(f.scalars(op.Group("indices"))))
	seen := f.fresh("seen")
	f.line("%s %s;", stored, seen)
	if f.onDevice() {
		f.line("%s = *%s;", seen, address)
	} else {
		f.line("__atomic_load(%s, &%s, __ATOMIC_RELAXED);", address, seen)
	}
	exchange := func(next string) {
		desired := f.let(stored, toStorage(elem, next))
		if f.onDevice() {
			f.swapOnDevice(buffer, address, seen, desired)
			return
		}
		swap := fmt.Sprintf("__atomic_compare_exchange(%s, &%s, &%s, 1, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)", address, seen, desired)
		f.line("if (%s) break;", swap)
	}
	f.braces("for (;;)", func() {
		old := f.let(f.ctype(elem, 1), fromStorage(elem, seen))
		if body := op.Body(); body != nil {
			f.values[body.Arg(0)] = value{scalar: old}
			f.block(body, func(yield *payload.Op) { exchange(f.scalar(yield.Operand(0))) })
			return
		}
		next := f.scalar(op.Operand(0))
		if combiner := arith.AtomicCombiner(op.Text("kind")); combiner != nil {
			next = f.apply(operationName(combiner.Op), elem, 1, old, next)
		}
		exchange(next)
	})
	f.set(op, value{scalar: f.let(f.ctype(elem, 1), fromStorage(elem, seen))})
}
