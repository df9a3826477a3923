// Package cost counts the work that an op does when it runs once.
//
// An op without regions does a fixed amount for each element of its largest value. An op with regions does what they
// do, as often as it runs them: a loop by its trip count, a structured op by its iterations. Of the branches of a
// conditional only one runs, so it counts as its dearest branch, and is exact only if all branches cost the same.
package cost

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// Count is an amount of work. It is not Exact if it depends on values that are known only at run time.
type Count struct {
	Amount float64
	Exact  bool
}

// Flops counts floating-point operations.
func Flops(op *payload.Op) Count { return total(op, flopsOf) }

// Elements counts the elements that ops of any kind compute or move.
func Elements(op *payload.Op) Count { return total(op, elementsOf) }

func total(op *payload.Op, ofLeaf func(*payload.Op) Count) Count {
	if len(op.Regions()) == 0 {
		return ofLeaf(op)
	}
	isConditional := trait.RunsAs(op, trait.OneOf)
	once := Count{Exact: true}
	for i, region := range op.Regions() {
		part := regionTotal(region, ofLeaf)
		once.Exact = once.Exact && part.Exact
		if isConditional {
			once.Exact = once.Exact && (i == 0 || part.Amount == once.Amount)
			once.Amount = max(once.Amount, part.Amount)
		} else {
			once.Amount += part.Amount
		}
	}
	runs := Repetitions(op)
	return Count{Amount: runs.Amount * once.Amount, Exact: once.Exact && (runs.Exact || once.Amount == 0)}
}

func regionTotal(region *payload.Region, ofLeaf func(*payload.Op) Count) Count {
	sum := Count{Exact: true}
	for _, block := range region.Blocks() {
		for op := range block.Ops() {
			part := total(op, ofLeaf)
			sum.Amount += part.Amount
			sum.Exact = sum.Exact && part.Exact
		}
	}
	if len(region.Blocks()) > 1 && sum.Amount > 0 { // Branches may skip a block, or repeat it.
		sum.Exact = false
	}
	return sum
}

// Repetitions is how often op runs its regions.
func Repetitions(op *payload.Op) Count {
	unknown := Count{Amount: 1}
	var extents []int64
	if structured, ok := linalg.AsStructured(op); ok {
		extents = structured.KnownRanges()
	} else if loop, ok := scf.AsLoop(op); ok {
		for _, r := range loop.Ranges() {
			extents = append(extents, orDynamic(r.TripCount()))
		}
	} else if op.Is(affine.ForName) {
		extents = []int64{orDynamic(affine.LoopBounds(op)[0].TripCount())}
	} else if trait.IsLoop(op) {
		return unknown
	}
	if slices.Contains(extents, payload.Dynamic) {
		return unknown
	}
	runs := Count{Amount: 1, Exact: true}
	for _, extent := range extents {
		runs.Amount *= float64(extent)
	}
	return runs
}

func orDynamic(trips int64, static bool) int64 {
	if !static {
		return payload.Dynamic
	}
	return trips
}

func elementsOf(op *payload.Op) Count {
	largest := largestType(op)
	switch {
	case op.HasAttr("callee") || op.Dialect() == "tosa": // Their types do not show what they do.
		return Count{}
	case largest == nil:
		return Count{Exact: true}
	case largest.NumElements() == payload.Dynamic:
		return Count{}
	case op.Is("vector.contract"):
		points := 1.0
		for _, dim := range vector.ContractionOf(op).Extents() {
			points *= float64(dim.Size)
		}
		return Count{Amount: points, Exact: true}
	}
	return Count{Amount: float64(largest.NumElements()), Exact: true}
}

// largestType is that of the operand or result with most elements, or nil. Only a copy goes through all of a memref.
func largestType(op *payload.Op) *payload.Type {
	var largest *payload.Type
	for _, v := range append(op.Operands(), op.Results()...) {
		t := v.Type()
		switch {
		case t.IsMemRef() && !op.Is("memref.copy"):
		case t.NumElements() == payload.Dynamic:
			return t
		case largest == nil || t.NumElements() > largest.NumElements():
			largest = t
		}
	}
	return largest
}

func flopsOf(op *payload.Op) Count {
	if op.HasAttr("callee") || op.Dialect() == "tosa" {
		return Count{}
	}
	each := flopsPerElement(op)
	if each == 0 || !largestType(op).Elem().IsFloat() {
		return Count{Exact: true}
	}
	count := elementsOf(op)
	count.Amount *= each
	return count
}

func flopsPerElement(op *payload.Op) float64 {
	const (
		multiplyAdd = 2
		softmax     = 5 // A maximum, a difference, an exponential, a sum and a quotient.
	)
	switch {
	case op.Is("vector.contract", "vector.fma", "math.fma", "vector.outerproduct"):
		return multiplyAdd
	case op.Is(linalg.SoftmaxName) && largestType(op) != nil:
		return softmax
	case trait.Has[trait.Combiner](op), trait.Has[trait.Accumulates](op), op.Dialect() == "math",
		op.Is("arith.divf", "vector.reduction", "vector.multi_reduction"):
		return 1
	}
	return 0
}
