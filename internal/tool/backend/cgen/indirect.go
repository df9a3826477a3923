package cgen

import (
	"fmt"

	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// indirect emits the ops whose lanes each have an address of their own.
func (f *function) indirect(op *payload.Op) {
	groups := op.Groups()
	mask := f.lanesOf(op.Named("mask"))
	b := f.get(groups[0][0]).buffer
	data := op.Operand(op.NumOperands() - 1)
	elem := data.Type().Elem()
	start := f.index(b.position(f.scalars(groups[1])))
	_, outer := vector.Masking(op)
	if op.Is("vector.gather") && outer == nil && !f.onDevice() {
		f.gatherOp(op, b, start)
		return
	}
	cursor := f.let("i64", "0")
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

// gatherOp loads lanes where they are asked for, without a branch: one that is masked off reads a stand-in instead.
func (f *function) gatherOp(op *payload.Op, from *buffer, start string) {
	t := op.Result(0).Type()
	elem := t.Elem()
	steps := f.lanesOf(op.Groups()[2][0])
	mask := f.lanesOf(op.Named("mask"))
	passed := f.lanesOf(op.Named("pass_thru"))
	isMasked := !f.isAllTrue(op.Named("mask"))
	gathered := f.lazy(t, func(piece []int) string {
		n := len(piece)
		offsets := f.lanesAsScalars(lists.Pick(steps, piece))
		element := func(i int) string { return from.base + "[" + from.flat(plus(start, offsets[i])) + "]" }
		if !isMasked {
			return f.gather(elem, n, func(i int) string { return fromStorage(elem, element(i)) })
		}
		on := f.let(f.ctype(payload.I1, n), f.fetch(lists.Pick(mask, piece)))
		standIn := f.let(f.storage(elem), "0")
		loaded := f.gather(elem, n, func(i int) string {
			return fromStorage(elem, fmt.Sprintf("*(%s ? &%s : &%s)", laneOf(on, n, i), element(i), standIn))
		})
		return f.choose(elem, n, on, loaded, f.fetch(lists.Pick(passed, piece)))
	})
	f.setLanes(op.Result(0), gathered.lanes())
}

// lanesAsScalars computes lanes a register at a time, and returns an expression for each.
func (f *function) lanesAsScalars(lanes []lane) (scalars []string) {
	elem := lanes[0].node.elem
	for _, piece := range f.cut(upTo(len(lanes)), elem) {
		held := f.let(f.ctype(elem, len(piece)), f.fetch(lists.Pick(lanes, piece)))
		for i := range piece {
			scalars = append(scalars, laneOf(held, len(piece), i))
		}
	}
	return scalars
}

func (f *function) isAllTrue(mask *payload.Value) bool {
	if on, ok := splatOf(mask).(payload.IntAttr); ok {
		return on.Value != 0
	}
	box := f.get(mask).box
	for dim, size := range mask.Type().Shape() {
		if box == nil || box[dim] != number(size) {
			return false
		}
	}
	return mask.Type().Rank() > 0
}
