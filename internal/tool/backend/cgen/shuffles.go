package cgen

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// emitShuffle handles the vector ops that rearrange lanes, and those that make masks and steps.
func emitShuffle(f *function, op *payload.Op) bool {
	if op.Dialect() != "vector" || op.NumResults() == 0 {
		return false
	}
	result := op.Result(0)
	to := op.Result(0).Type()
	f.newNode(to, nil) // Refuses a vector that is too large.
	operand := func(i int) ([]lane, []int64) { return f.lanesOf(op.Operand(i)), op.Operand(i).Type().Shape() }
	switch op.Name() {
	case "vector.shape_cast":
		f.setLanes(result, f.lanesOf(op.Operand(0)))
	case "vector.broadcast":
		lanes, from := operand(0)
		strides := append(make([]int64, to.Rank()-len(from)), rowMajor(from)...)
		for dim, size := range from {
			strides[to.Rank()-len(from)+dim] *= min(size-1, 1)
		}
		f.setLanes(result, pick(lanes, offsets(to.Shape(), strides, 0)))
	case "vector.transpose":
		lanes, from := operand(0)
		f.setLanes(result, pick(lanes, offsets(to.Shape(), vector.Permute(rowMajor(from), vector.Permutation(op)), 0)))
	case "vector.extract", "vector.insert":
		f.extractOrInsert(op)
	case "vector.extract_strided_slice":
		lanes, from := operand(0)
		f.setLanes(result, pick(lanes, offsets(to.Shape(), rowMajor(from), startOf(op.Ints("offsets"), from))))
	case "vector.insert_strided_slice":
		part, shape := operand(0)
		lanes := slices.Clone(f.lanesOf(op.Operand(1)))
		for i, at := range offsets(shape, rowMajor(to.Shape())[to.Rank()-len(shape):], startOf(op.Ints("offsets"), to.Shape())) {
			lanes[at] = part[i]
		}
		f.setLanes(result, lanes)
	case "vector.shuffle":
		both := slices.Concat(f.lanesOf(op.Operand(0)), f.lanesOf(op.Operand(1)))
		rows := op.Ints("mask")
		var lanes []lane
		for _, row := range rows {
			lanes = append(lanes, both[max(row, 0)*to.NumElements()/to.Dim(0):][:to.NumElements()/to.Dim(0)]...)
		}
		f.setLanes(result, lanes)
	case "vector.interleave":
		var lanes []lane
		for i, even := range f.lanesOf(op.Operand(0)) {
			lanes = append(lanes, even, f.lanesOf(op.Operand(1))[i])
		}
		f.setLanes(result, lanes)
	case "vector.deinterleave":
		for i, half := range op.Results() {
			f.setLanes(half, pick(f.lanesOf(op.Operand(0)), offsets([]int64{to.NumElements()}, []int64{2}, int64(i))))
		}
	case "vector.from_elements":
		var lanes []lane
		for _, element := range op.Operands() {
			lanes = append(lanes, f.lanesOf(element)...)
		}
		f.setLanes(result, lanes)
	case "vector.to_elements":
		for i, element := range op.Results() {
			f.setLanes(element, f.lanesOf(op.Operand(0))[i:i+1])
		}
	case "vector.bitcast":
		f.bitcast(op)
	case "vector.step":
		f.set(op, value{literal: true, lanes: f.newNode(to, func(piece []int) string {
			return f.gather(payload.Index, len(piece), func(i int) string { return fmt.Sprint(piece[i]) })
		}).lanes()})
	case "vector.create_mask":
		f.boxMask(op, f.scalars(op.Operands()))
	case "vector.constant_mask":
		f.boxMask(op, f.mixed(payload.JoinMixed(op.Ints("mask_dim_sizes"), nil)))
	default:
		return false
	}
	return true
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
	f.line("%s %s[%d] ALIGNED;", f.storage(t.Elem()), name, t.NumElements())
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
	f.line("%s %s[%d] ALIGNED;", f.storage(to.Elem()), name, to.NumElements())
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
			all += " & " + f.expand("?($a < $b)", operation{from: payload.I32, to: payload.I1, n: len(piece), args: []string{positions, limit}})
		}
		return all
	})
	f.set(op, value{lanes: n.lanes(), box: bounds})
}
