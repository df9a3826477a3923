package legality

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// Cut is one loop of an op that tiling divides into more than one tile.
type Cut struct {
	Loop int
	// Unit is set if each tile has a single iteration.
	Unit bool
}

// Tiles is a plan to run an op's iterations tile by tile.
type Tiles struct {
	Op    *payload.Op
	Kinds []payload.LoopKind
	// Maps indexes each operand. It is nil for an op that has no such maps.
	Maps []*payload.AffineMap
	// Extents has payload.Dynamic where one is not known.
	Extents []int64
	// Cuts is in the order of the new loops, outermost first.
	Cuts []Cut
}

// InSequence judges running the tiles one after another.
func (t Tiles) InSequence() Verdict {
	for _, cut := range t.Cuts {
		if resumes := t.resumesReduction(cut.Loop); !resumes.IsSafe() {
			return resumes
		}
	}
	verdict := t.overlappingOperands()
	if moved := t.reorderedReduction(); moved >= 0 {
		if order := AccumulatesInAnyOrder(t.Op); !order.IsSafe() {
			order.Reason = "the tiles change the order of the reduction loops, and " + order.Reason
			verdict = verdict.And(order)
		}
	}
	return verdict
}

// resumesReduction judges the claim that a tile of a loop goes on where the one before it stopped.
// A structured op does so by its body. Any other must update an init, as a whole, in each tile of a reduction.
func (t Tiles) resumesReduction(loop int) Verdict {
	if t.Kinds[loop] != payload.Reduction || t.Maps == nil || linalg.IsStructured(t.Op) {
		return Verdict{}
	}
	if t.Op.Is(linalg.SoftmaxName) {
		return Unsafe("loop %d is the axis of the softmax, so each tile would be normalized on its own", loop)
	}
	for i, result := range t.Op.Results() {
		if t.Maps[t.Op.NumOperands()+i].UsesDim(loop) {
			return Unsafe("loop %d of %s is a reduction that indexes result %d, so each tile would be reduced on its own",
				loop, t.Op.Name(), i)
		}
		if trait.TiedInit(result) == nil {
			return Unsafe("loop %d of %s is a reduction, and no init is tied to result %d, so each tile would start afresh; "+
				"give the loop size 0, or the op a payload.DestinationPassing", loop, t.Op.Name(), i)
		}
	}
	return Verdict{}
}

// reorderedReduction returns a reduction loop that the tiles move outside an earlier one, or -1.
func (t Tiles) reorderedReduction() int {
	var inner []int
	for loop, kind := range t.Kinds {
		if kind == payload.Reduction && t.Extents[loop] != 1 {
			inner = append(inner, loop)
		}
	}
	for _, cut := range t.Cuts {
		if at := slices.Index(inner, cut.Loop); at > 0 {
			return cut.Loop
		} else if at == 0 && cut.Unit {
			inner = inner[1:]
		}
	}
	return -1
}

// overlappingOperands looks for a buffer that is written at one iteration and read at another.
func (t Tiles) overlappingOperands() Verdict {
	start, end, _ := trait.InitRange(t.Op)
	for out := start; out < end && t.Maps != nil && len(t.Cuts) > 0; out++ {
		for in, v := range t.Op.Operands() {
			same := t.Maps[in] == t.Maps[out] && alias.SameView(v, t.Op.Operand(out))
			if !same && v.Type().IsMemRef() && alias.MayOverlap(v, t.Op.Operand(out)) {
				return Doubt("operand %d may share memory with operand %d, which is written, so the order of the iterations may matter",
					in, out)
			}
		}
	}
	return Verdict{}
}

// InParallel judges running the tiles at once.
func (t Tiles) InParallel() Verdict {
	verdict := t.InSequence()
	start, end, _ := trait.InitRange(t.Op)
	for _, cut := range t.Cuts {
		if t.Kinds[cut.Loop] == payload.Reduction {
			return verdict.And(Unsafe("loop %d is a reduction, so its tiles would race to update the same elements; "+
				"give it size 0, or use tile_reduction_using_forall", cut.Loop))
		}
		for out := start; out < end && t.Maps != nil; out++ {
			switch m := t.Maps[out]; {
			case !m.UsesDim(cut.Loop):
				return verdict.And(Unsafe("operand %d is not indexed by loop %d, so its tiles would race to write the same elements",
					out, cut.Loop))
			case !slices.ContainsFunc(m.Results(), func(e *payload.AffineExpr) bool { return isStrideOf(e, cut.Loop) }):
				verdict = verdict.And(Doubt("the tiles of loop %d may write overlapping parts of operand %d", cut.Loop, out))
			}
		}
	}
	return verdict
}

// isStrideOf reports whether e is a multiple of a loop's index.
func isStrideOf(e *payload.AffineExpr, loop int) bool {
	sum, ok := affine.Flatten(e)
	return ok && len(sum.Terms()) == 1 && sum.Constant() == 0 && sum.Atom(sum.Terms()[0]) == payload.DimExpr(loop)
}

// AccumulatesInAnyOrder judges reordering the updates that a structured op makes to one element.
func AccumulatesInAnyOrder(op *payload.Op) Verdict {
	body := op.Body()
	start, end, _ := trait.InitRange(op)
	if body == nil || body.NumArgs() != end {
		return Verdict{} // An op without a body vouches for its reductions by declaring them.
	}
	var verdict Verdict
	for i, accumulator := range body.Args()[start:end] {
		verdict = verdict.And(updateCommutes(accumulator, body.Last().Use(i)))
	}
	return verdict
}

// updateCommutes judges reordering the runs of a block that passes on a new value of an accumulator.
func updateCommutes(accumulator *payload.Value, yielded *payload.Use) Verdict {
	family := ""
	for v := accumulator; v.IsUsed() && v.OnlyUse() != yielded; {
		use := v.OnlyUse()
		if use == nil || combinerFamily(use) == "" {
			return Doubt("the accumulator is not updated by a plain sum, product, minimum, maximum or bitwise op")
		}
		if arith.PromisesNoWrap(use.Owner()) {
			return Doubt("%s promises not to overflow, which may hold in one order only", use.Owner().Name())
		}
		next := combinerFamily(use)
		if family != "" && next != family {
			return Unsafe("the accumulator goes through both %s and %s, so the order of its updates matters", family, next)
		}
		family = next
		v = use.Owner().Result(0)
	}
	return Verdict{}
}

// combinerFamily names the commutative op that a use amounts to, or is "".
func combinerFamily(use *payload.Use) string {
	if op := use.Owner(); op.Is("complex.add", "complex.mul") {
		return op.Name() // Their dialect is not built in, so they declare nothing.
	}
	return trait.CombinerName(use)
}
