package scf

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// Forall is a view of scf.forall. Loop(f) has what it shares with other loops.
type Forall struct{ *payload.Op }

// OpName is the op that the view is of.
func (Forall) OpName() string { return ForallName }

// Writes is the block of the terminator, which holds the tensor.parallel_insert_slice ops.
func (f Forall) Writes() *payload.Block { return f.Body().Last().Body() }

// WritesTo returns, in order, the ops that write to the shared output of result i.
func (f Forall) WritesTo(i int) []*payload.Op {
	var writes []*payload.Op
	for write := range f.Writes().Ops() {
		if write.NumOperands() > 1 && write.Operand(1) == Loop(f).IterArg(i) {
			writes = append(writes, write)
		}
	}
	return writes
}

var forallLists = [...]struct{ static, dynamic string }{
	{"staticLowerBound", "dynamicLowerBound"}, {"staticUpperBound", "dynamicUpperBound"}, {"staticStep", "dynamicStep"},
}

// forallSpec describes an scf.forall, except for its region. The mapping may be nil.
func forallSpec(ranges []Range, outputs []*payload.Value, mapping payload.Attr) payload.Spec {
	spec := payload.Spec{Results: payload.TypesOf(outputs), Attrs: []payload.NamedAttr{{Name: "mapping", Value: mapping}}}
	lower, upper, step := splitRanges(ranges)
	for i, list := range [...][]payload.Mixed{lower, upper, step} {
		static, dynamic := payload.SplitMixed(list)
		spec.Operands = append(spec.Operands, dynamic)
		spec.Attrs = append(spec.Attrs, payload.NamedAttr{Name: forallLists[i].static, Value: payload.I64s(static)})
	}
	spec.Operands = append(spec.Operands, outputs)
	return spec
}

// NewForall makes a loop with an empty body and an empty terminator. The mapping may be nil.
func NewForall(b *payload.Builder, ranges []Range, outputs []*payload.Value, mapping payload.Attr) Forall {
	spec := forallSpec(ranges, outputs, mapping)
	body := payload.NewBlock(append(shaped.IndexTypes(len(ranges)), spec.Results...)...)
	newInParallel(b.At(payload.AtEnd(body)))
	spec.Regions = regionsOf(body)
	return Forall{b.Create(ForallName, spec)}
}

func newInParallel(b *payload.Builder) {
	b.Create(InParallelName, payload.Spec{Regions: regionsOf(payload.NewBlock())})
}

var forallDef = payload.OpDef{
	Name: ForallName,
	Doc:  "Runs its body once for each point of a grid, in any order or at once. Each iteration writes its own part of the shared outputs.",
	Operands: []payload.Slot{
		{Name: "dynamicLowerBound", Type: payload.IndexOnly, Arity: payload.Variadic},
		{Name: "dynamicUpperBound", Type: payload.IndexOnly, Arity: payload.Variadic},
		{Name: "dynamicStep", Type: payload.IndexOnly, Arity: payload.Variadic},
		{Name: "outputs", Type: payload.RankedTensor, Arity: payload.Variadic},
	},
	Results: anyResults,
	Attrs: []payload.AttrSlot{
		{Name: "staticLowerBound", Kind: payload.DenseI64s}, {Name: "staticUpperBound", Kind: payload.DenseI64s},
		{Name: "staticStep", Kind: payload.DenseI64s}, {Name: "mapping", Kind: &Mapping, Optional: true},
	},
	Regions: []payload.RegionSlot{{Name: "region", Terminator: InParallelName}},
	Traits:  payload.AllocationScope,
	Effects: payload.NestedEffects,
	Impls: []any{
		&trait.Counted{Ranges: forallRanges}, &trait.ParallelLoop, &forallSyntax, &trait.DestinationPassing{Inits: "outputs"},
	},
	Verify:       verifyForall,
	Speculatable: never,
}

func forallRanges(loop *payload.Op) (lower, upper, step []payload.Mixed) {
	lower = loop.MixedList("staticLowerBound", "dynamicLowerBound")
	upper = loop.MixedList("staticUpperBound", "dynamicUpperBound")
	step = loop.MixedList("staticStep", "dynamicStep")
	return lower, upper, step
}

func never(*payload.Op) bool { return false }

// Mapping is the kind of attribute that ties the loops of a forall to processors.
var Mapping = payload.AttrKind{Name: "an array of processors, such as [#gpu.thread<x>]", Match: func(attr payload.Attr) bool {
	array, ok := attr.(*payload.ArrayAttr)
	return ok && !slices.ContainsFunc(array.Elems(), func(elem payload.Attr) bool {
		_, isProcessor := elem.(payload.DialectAttr)
		return !isProcessor
	})
}}

// NumMapped counts the loops that a mapping, which may be nil, speaks of. A mask is not one.
func NumMapped(mapping payload.Attr) int {
	array, _ := mapping.(*payload.ArrayAttr)
	count := 0
	for _, elem := range array.Elems() {
		if processor, _ := elem.(payload.DialectAttr); !strings.HasSuffix(processor.Name, ".mask") {
			count++
		}
	}
	return count
}

func verifyForall(op *payload.Op) error {
	rank := len(op.Ints("staticLowerBound"))
	for _, list := range forallLists {
		if count := len(op.Ints(list.static)); count != rank {
			return op.Errorf("it has %d lower bounds, but '%s' has %d entries", rank, list.static, count)
		}
		if err := shaped.VerifyMixedList(op, list.static, list.dynamic); err != nil {
			return err
		}
	}
	if err := verifyFlow(op, "shared outputs", op.Group("outputs"), "results", op.Results()); err != nil {
		return err
	}
	if err := verifyIVs(op, rank, op.NumResults()); err != nil {
		return err
	}
	entries := len(op.Elems("mapping"))
	mapped := NumMapped(op.Attr("mapping"))
	if entries > 0 && mapped != rank {
		return op.Errorf("its mapping has %d processors for %d loops", mapped, rank)
	} else if entries > mapped+1 {
		return op.Errorf("its mapping has %d masks, and may have one", entries-mapped)
	}
	for write := range (Forall{op}).Writes().Ops() {
		if write.Is("tensor.parallel_insert_slice") && (!write.Operand(1).IsArg() || (Loop{op}).CarriedBy(write.Operand(1)) < 0) {
			return write.Errorf("its destination must be one of the loop's shared_outs")
		}
	}
	return verifyFlow(op, "shared_outs arguments", op.Body().Args()[rank:], "results", op.Results())
}

func verifyIVs(op *payload.Op, rank, carried int) error {
	args := op.Body().Args()
	if len(args) != rank+carried {
		return op.Errorf("its body has %d arguments, and needs %d", len(args), rank+carried)
	}
	for i, iv := range args[:rank] {
		if !iv.Type().IsIndex() {
			return op.Errorf("induction variable %d is %v, and must be index", i, iv.Type())
		}
	}
	return nil
}

var inParallelDef = payload.OpDef{
	Name:    InParallelName,
	Doc:     "Ends the body of an scf.forall, and holds the ops that write to its shared outputs.",
	Regions: []payload.RegionSlot{{Name: "region"}},
	Traits:  payload.Terminator | payload.NoTerminator | payload.GraphRegions,
	Effects: payload.Pure,
	Parents: []string{ForallName},
	Impls:   []any{&inParallelSyntax},
	Verify: func(op *payload.Op) error {
		for write := range op.Body().Ops() {
			if !write.Is("tensor.parallel_insert_slice") && !write.Has(payload.Unregistered) {
				return op.Errorf("it holds %s, and may hold only tensor.parallel_insert_slice", write.Name()).
					Note(write.Loc(), "it is here")
			}
		}
		return nil
	},
}
