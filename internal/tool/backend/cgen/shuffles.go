package cgen

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

func (f *function) shapeCast(op *payload.Op) {
	f.setLanes(op.Result(0), f.lanesOf(op.Operand(0)))
}

func (f *function) broadcast(op *payload.Op) {
	to := op.Result(0).Type()
	lanes := f.lanesOf(op.Operand(0))
	from := op.Operand(0).Type().Shape()
	strides := append(make([]int64, to.Rank()-len(from)), rowMajor(from)...)
	for dim, size := range from {
		if size == 1 { // It is stretched.
			strides[to.Rank()-len(from)+dim] = 0
		}
	}
	f.setLanes(op.Result(0), lists.Pick(lanes, offsets(to.Shape(), strides, 0)))
}

func (f *function) transposeVector(op *payload.Op) {
	to := op.Result(0).Type()
	lanes := f.lanesOf(op.Operand(0))
	from := op.Operand(0).Type().Shape()
	f.setLanes(op.Result(0), lists.Pick(lanes, offsets(to.Shape(), lists.Pick(rowMajor(from), vector.Permutation(op)), 0)))
}

func (f *function) extractStrided(op *payload.Op) {
	to := op.Result(0).Type()
	lanes := f.lanesOf(op.Operand(0))
	from := op.Operand(0).Type().Shape()
	f.setLanes(op.Result(0), lists.Pick(lanes, offsets(to.Shape(), rowMajor(from), startOf(op.Ints("offsets"), from))))
}

func (f *function) insertStrided(op *payload.Op) {
	to := op.Result(0).Type()
	part := f.lanesOf(op.Operand(0))
	shape := op.Operand(0).Type().Shape()
	lanes := slices.Clone(f.lanesOf(op.Operand(1)))
	strides := rowMajor(to.Shape())[to.Rank()-len(shape):]
	for i, at := range offsets(shape, strides, startOf(op.Ints("offsets"), to.Shape())) {
		lanes[at] = part[i]
	}
	f.setLanes(op.Result(0), lanes)
}

func (f *function) shuffleRows(op *payload.Op) {
	to := op.Result(0).Type()
	both := slices.Concat(f.lanesOf(op.Operand(0)), f.lanesOf(op.Operand(1)))
	rows := op.Ints("mask")
	var lanes []lane
	rowLength := to.NumElements() / to.Dim(0)
	for _, row := range rows {
		start := max(row, 0) * rowLength // Row -1 is poison, which may be anything.
		lanes = append(lanes, both[start:start+rowLength]...)
	}
	f.setLanes(op.Result(0), lanes)
}

func (f *function) interleave(op *payload.Op) {
	var lanes []lane
	for i, even := range f.lanesOf(op.Operand(0)) {
		lanes = append(lanes, even, f.lanesOf(op.Operand(1))[i])
	}
	f.setLanes(op.Result(0), lanes)
}

func (f *function) deinterleave(op *payload.Op) {
	to := op.Result(0).Type()
	for i, half := range op.Results() {
		f.setLanes(half, lists.Pick(f.lanesOf(op.Operand(0)), offsets([]int64{to.NumElements()}, []int64{2}, int64(i))))
	}
}

func (f *function) fromElements(op *payload.Op) {
	var lanes []lane
	for _, element := range op.Operands() {
		lanes = append(lanes, f.lanesOf(element)...)
	}
	f.setLanes(op.Result(0), lanes)
}

func (f *function) toElements(op *payload.Op) {
	for i, element := range op.Results() {
		f.setLanes(element, f.lanesOf(op.Operand(0))[i:i+1])
	}
}

func (f *function) laneNumbers(op *payload.Op) {
	to := op.Result(0).Type()
	f.set(op, value{literal: true, lanes: f.newNode(to, func(piece []int) string {
		return f.gather(payload.Index, len(piece), func(i int) string { return fmt.Sprint(piece[i]) })
	}).lanes()})
}

func (f *function) createMask(op *payload.Op) {
	f.boxMask(op, f.scalars(op.Operands()))
}

func (f *function) constantMask(op *payload.Op) {
	f.boxMask(op, f.mixed(payload.JoinMixed(op.Ints("mask_dim_sizes"), nil)))
}

func startOf(position, shape []int64) (start int64) {
	for dim, stride := range rowMajor(shape)[:len(position)] {
		start += max(position[dim], 0) * stride // Position -1 gives poison, which may be anything.
	}
	return start
}

func (f *function) extractOrInsert(op *payload.Op) {
	whole := op.Operand(0)
	part := op.Result(0)
	if op.Is("vector.insert") {
		whole = op.Operand(1)
		part = op.Operand(0)
	}
	count := part.Type().NumElements()
	if position, static := vector.StaticPosition(op); static {
		lanes := f.lanesOf(whole)
		start := startOf(position, whole.Type().Shape())
		if op.Is("vector.extract") {
			f.setLanes(part, lanes[start:start+count])
		} else {
			f.setLanes(op.Result(0), slices.Concat(lanes[:start], f.lanesOf(part), lanes[start+count:]))
		}
		return
	}
	spilled := f.spill(whole)
	position := f.mixed(vector.Position(op))
	inner := f.window(spilled, append(position, slices.Repeat([]string{"0"}, part.Type().Rank())...), part.Type(), nil)
	if op.Is("vector.extract") {
		f.setLanes(part, f.read(inner))
		return
	}
	f.write(inner, f.lanesOf(part))
	f.setLanes(op.Result(0), f.read(f.window(spilled, nil, whole.Type(), nil)))
}

// spill stores a vector in an array, for what registers cannot do.
func (f *function) spill(v *payload.Value) *buffer {
	name := f.fresh("m")
	t := v.Type()
	f.line("%s %s[%d] ALIGNED(%d);", f.storage(t.Elem()), name, t.NumElements(), cacheLine)
	spilled := f.bufferOf(payload.MemRefOf(t.Shape(), t.Elem()), name, nil)
	f.write(f.window(spilled, nil, t, nil), f.lanesOf(v))
	return spilled
}

func (f *function) bitcast(op *payload.Op) {
	from := op.Operand(0).Type().Elem()
	to := op.Result(0).Type()
	if !slices.Contains([]int{8, 16, 32, 64}, from.Width()) || !slices.Contains([]int{8, 16, 32, 64}, to.Elem().Width()) {
		f.failf("the C back end casts only between elements of 8, 16, 32 or 64 bits")
	}
	spilled := f.spill(op.Operand(0))
	name := f.fresh("m")
	f.line("%s %s[%d] ALIGNED(%d);", f.storage(to.Elem()), name, to.NumElements(), cacheLine)
	f.line("memcpy(%[1]s, %[2]s, sizeof %[1]s);", name, spilled.base)
	f.setLanes(op.Result(0), f.read(f.window(f.bufferOf(payload.MemRefOf(to.Shape(), to.Elem()), name, nil), nil, to, nil)))
}

func (f *function) boxMask(op *payload.Op, bounds []string) {
	t := op.Result(0).Type()
	shape := t.Shape()
	if t.Rank() == 0 {
		shape = []int64{1}
	}
	n := f.lazy(t, func(piece []int) string {
		all := f.splat(payload.I1, len(piece), "-1")
		for dim, bound := range bounds {
			positions := f.gather(payload.I32, len(piece), func(i int) string { return number(coordinates(piece[i], shape)[dim]) })
			limit := f.splat(payload.I32, len(piece), fmt.Sprintf("(i32)tt_max(tt_min(%s, %d), 0)", bound, shape[dim]))
			all += " & " + f.expand("?($a < $b)",
				operation{from: payload.I32, to: payload.I1, n: len(piece), args: []string{positions, limit}})
		}
		return all
	})
	f.set(op, value{lanes: n.lanes(), box: bounds})
}
