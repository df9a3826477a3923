package cgen

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// Work counts what an op does when it runs once: floating-point operations only, or else an element
// for every op. exact is false if that depends on values known only at run time.
func Work(op *payload.Op, onlyFlops bool) (work float64, exact bool) {
	repeats, exact := repetitions(op)
	for _, region := range op.Regions() {
		for _, block := range region.Blocks() {
			for inner := range block.Ops() {
				more, known := Work(inner, onlyFlops)
				work = work + repeats*more
				exact = exact && known
			}
		}
	}
	if len(op.Regions()) > 0 {
		return work, exact || onlyFlops && work == 0
	}
	var largest *payload.Type
	for _, v := range append(op.Operands(), op.Results()...) {
		if t := v.Type(); (!t.IsMemRef() || op.Is("memref.copy")) && (largest == nil || uint64(t.NumElements()) > uint64(largest.NumElements())) {
			largest = t
		}
	}
	if op.Is("func.call") || op.Dialect() == "tosa" || largest == nil || largest.NumElements() == payload.Dynamic {
		return 0, largest == nil && !op.Is("func.call") || onlyFlops && (op.Dialect() == "tensor" || op.Dialect() == "memref")
	}
	elements := float64(largest.NumElements())
	flops := 0.0
	switch {
	case op.Is("vector.contract"):
		elements = 1
		flops = 2
		for _, dim := range vector.ContractionOf(op).Extents() {
			elements *= float64(dim.Size)
		}
	case op.Is("vector.fma", "math.fma", "vector.outerproduct"):
		flops = 2
	case op.Is(linalg.SoftmaxOp):
		flops = 5
	case op.Dialect() == "math", op.Is("arith.addf", "arith.subf", "arith.mulf", "arith.divf", "arith.maximumf", "arith.minimumf",
		"arith.maxnumf", "arith.minnumf", "vector.reduction", "vector.multi_reduction"):
		flops = 1
	}
	if !onlyFlops {
		return elements, true
	}
	if !largest.Elem().IsFloat() {
		return 0, true
	}
	return elements * flops, true
}

// repetitions is how often op runs its regions.
func repetitions(op *payload.Op) (count float64, exact bool) {
	var extents []int64
	if s, ok := linalg.AsStructured(op); ok {
		extents = s.KnownRanges()
	} else if loop, ok := scf.AsLoop(op); ok {
		for _, r := range loop.Ranges() {
			trips, static := r.TripCount()
			extents = append(extents, trips)
			if !static {
				return 1, false
			}
		}
	} else if op.Is("affine.for") {
		trips, static := affine.LoopBounds(op)[0].TripCount()
		extents = append(extents, trips)
		if !static {
			return 1, false
		}
	}
	count = 1
	for _, extent := range extents {
		if extent == payload.Dynamic {
			return 1, false
		}
		count *= float64(extent)
	}
	return count, !op.Is("scf.while", "scf.if", "affine.if", "affine.parallel")
}
