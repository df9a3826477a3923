package gpu

import (
	"math/bits"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

// These ops declare no effects, so that nothing moves, merges or erases them: every thread has to reach the same ones.
var collectiveOps = []*payload.OpDef{
	{
		Name: BarrierName, Format: "attr-dict",
		Doc: "Waits for all threads of the block. What they wrote before it is visible to all of them after it.",
	},
	{
		Name: ShuffleName,
		Doc: "Gives the value of another lane of the subgroup, and whether that lane is among the first `width`. " +
			"The lane is `offset` (idx), or the thread's own xor, minus (up) or plus (down) `offset`.",
		Operands: []payload.Slot{{Name: "value", Type: numbers}, {Name: "offset", Type: onlyI32}, {Name: "width", Type: onlyI32}},
		Results:  []payload.Slot{{Name: "shuffleResult", SameAs: "value"}, {Name: "valid", Type: payload.BoolOnly}},
		Attrs:    []payload.AttrSlot{{Name: "mode", Kind: shuffleMode}},
		Format:   "custom<Keyword>($mode) $value `,` $offset `,` $width attr-dict `:` type($value)",
		Impls:    []any{&directives, &PerThread{}},
	},
	{
		Name:     AllReduceName,
		Doc:      "Combines one value from each thread of the block, by a named operation or by its body, and gives each the result.",
		Operands: []payload.Slot{{Name: "value", Type: numbers}},
		Results:  []payload.Slot{{Name: "result", SameAs: "value"}},
		Attrs:    []payload.AttrSlot{{Name: "op", Kind: reductionKind, Optional: true}, {Name: "uniform", Kind: payload.Unit}},
		Regions:  []payload.RegionSlot{{Name: "body", Blocks: payload.Variadic}},
		Format:   "custom<Keyword>($op) $value (`uniform` $uniform^)? $body attr-dict `:` functional-type(operands, results)",
		Traits:   payload.Isolated,
		Impls:    []any{&directives},
		Verify:   verifyAllReduce,
	},
	{
		Name: SubgroupReduceName,
		Doc: "Combines one value from each lane of the subgroup, and gives each the result. " +
			"With a cluster, each `size` lanes that are `stride` apart combine on their own.",
		Operands: []payload.Slot{{Name: "value", Type: numbers}},
		Results:  []payload.Slot{{Name: "result", SameAs: "value"}},
		Attrs: []payload.AttrSlot{
			{Name: "op", Kind: reductionKind}, {Name: "uniform", Kind: payload.Unit},
			{Name: "cluster_size", Kind: powerOfTwo, Optional: true},
			{Name: "cluster_stride", Kind: powerOfTwo, Default: payload.IntAttr{Type: payload.I32, Value: 1}},
		},
		Format: "custom<Keyword>($op) $value (`uniform` $uniform^)? " +
			"(`cluster` `(` `size` `=` $cluster_size^ (`,` `stride` `=` $cluster_stride^)? `)`)? " +
			"attr-dict `:` functional-type(operands, results)",
		Impls:  []any{&directives, &PerThread{}},
		Verify: verifySubgroupReduce,
	},
	{
		Name: "gpu.yield", Doc: "Ends the body of a gpu.all_reduce, with the combined value.",
		Operands: []payload.Slot{{Name: "values", Arity: payload.Variadic}},
		Format:   "attr-dict ($values^ `:` type($values))?",
		Traits:   payload.Terminator, Effects: payload.Pure,
	},
}

var (
	numbers = &payload.Constraint{Name: "an integer, a float, or a vector of them", Match: func(t *payload.Type) bool {
		return (t.IsVector() || !t.IsShaped()) && (t.Elem().IsInt() || t.Elem().IsFloat())
	}}
	powerOfTwo = &payload.AttrKind{Name: "an i32 that is a power of 2", Type: payload.I32, Match: func(attr payload.Attr) bool {
		return bits.OnesCount64(uint64(attr.(payload.IntAttr).Value)) == 1
	}}
	shuffleMode = &payload.AttrKind{Name: "a shuffle mode", Dialect: "gpu", Cases: []string{
		"shuffle_mode xor", "shuffle_mode up", "shuffle_mode down", "shuffle_mode idx",
	}}
	reductionKind = &payload.AttrKind{Name: "a reduction", Dialect: "gpu", Cases: []string{
		"all_reduce_op add", "all_reduce_op mul", "all_reduce_op minui", "all_reduce_op minsi", "all_reduce_op minnumf",
		"all_reduce_op maxui", "all_reduce_op maxsi", "all_reduce_op maxnumf", "all_reduce_op and", "all_reduce_op or",
		"all_reduce_op xor", "all_reduce_op minimumf", "all_reduce_op maximumf",
	}}
)

// Barrier makes a gpu.barrier.
func Barrier(b *payload.Builder) { b.Create(BarrierName, payload.Spec{}) }

// ReadLane makes a gpu.shuffle that gives the value of one of the subgroup's first width lanes.
func ReadLane(b *payload.Builder, value, lane, width *payload.Value) *payload.Value {
	return b.Create(ShuffleName, payload.Spec{
		Args:  []*payload.Value{value, lane, width},
		Attrs: []payload.NamedAttr{{Name: "mode", Value: shuffleMode.Case("shuffle_mode idx")}},
	}).Result(0)
}

// AllReduce makes a gpu.all_reduce that all threads reach. kind is a keyword of #vector.kind.
func AllReduce(b *payload.Builder, kind string, value *payload.Value) *payload.Value {
	attrs := []payload.NamedAttr{
		{Name: "op", Value: reductionKind.Case("all_reduce_op " + kind)}, {Name: "uniform", Value: payload.UnitAttr{}},
	}
	return b.Create(AllReduceName, payload.Spec{Args: []*payload.Value{value}, Attrs: attrs}).Result(0)
}

// CombinerOf names the arith op by which a reduction combines, or is "" if its body does that.
func CombinerOf(reduction *payload.Op) string {
	return arith.CombinerOfKind(Keyword(reduction, "op"), reduction.Operand(0).Type().Elem()).OpName()
}

func verifyCombiner(op *payload.Op) error {
	if CombinerOf(op) == "" {
		return op.Errorf("'%s' cannot combine values of type %v", Keyword(op, "op"), op.Operand(0).Type())
	}
	return nil
}

func verifySubgroupReduce(op *payload.Op) error {
	if !op.HasAttr("cluster_size") && op.Int("cluster_stride") != 1 {
		return op.Errorf("a cluster's stride needs its size")
	}
	return verifyCombiner(op)
}

func verifyAllReduce(op *payload.Op) error {
	t := op.Operand(0).Type()
	switch {
	case t.IsVector():
		return op.Errorf("it combines scalars, not %v", t)
	case op.HasAttr("op") == (op.Body() != nil):
		return op.Errorf("it needs either a named operation or a body")
	case op.Body() == nil:
		return verifyCombiner(op)
	case !slices.Equal(payload.TypesOf(op.Body().Args()), []*payload.Type{t, t}):
		return op.Errorf("its body must take two values of type %v", t)
	}
	for _, block := range op.Region(0).Blocks() {
		last := block.Last()
		if len(last.Successors()) == 0 && (!last.Is("gpu.yield") || !slices.Equal(payload.TypesOf(last.Operands()), op.ResultTypes())) {
			return last.Errorf("the body must end in a gpu.yield of one %v", t)
		}
	}
	return nil
}
