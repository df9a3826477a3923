package vectorize

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// Body runs many iterations of a structured op's scalar body at once, one in each lane of a vector.
//
// Each op is repeated on vectors, and what is the same in all lanes stays a scalar until it meets one. Lanes beyond
// the end of a loop hold anything. That is harmless where an op cannot trap, and the two kinds that can are guarded:
// a division gets the divisor 1 in those lanes, and a tensor.extract does not read them.
//
//	%i = linalg.index 0                  %i = vector.step + offset
//	%w = tensor.extract %table[%x]  =>   %w = vector.gather %table[0] [%x], masked
//	%y = arith.mulf %w, %scale           %y = arith.mulf %w, broadcast(%scale)
//
// The caller reads the operands, and writes or reduces what is yielded.
type Body struct {
	Op linalg.Structured
	// Loops has the loop along each dimension of the vectors, and Sizes the lanes of each.
	Loops []int
	Sizes []vector.Dim
	// Offsets has the iteration of each of the op's loops that the first lane runs. It is nil if the vectors cover the whole op.
	Offsets []payload.Mixed
	// Mask builds the mask over some of Loops that sets the lanes inside them. It returns nil if all are.
	Mask func(loops []int) *payload.Value
	// Values has what stands for each value of the body. The caller enters the block arguments.
	Values payload.Mapping

	// custom builds, in place of an op, the value that stands for its result.
	custom map[*payload.Op]func() *payload.Value
	b      *payload.Builder
}

// CheckBody says why Body cannot vectorize an op's body, or returns nil. Of the options, it reads NDExtract.
func CheckBody(s linalg.Structured, o Options) *Refusal {
	for op := range s.Body().Ops() {
		operands := op.Operands()
		isExtract := op.Is(extractOp)
		switch {
		case isExtract && operands[0].Type().Rank() != 1 && !o.NDExtract:
			return refuse("the body has a tensor.extract from %v, and by default only those from rank 1 are vectorized",
				operands[0].Type()).
				try("add {vectorize_nd_extract}")
		case isExtract:
			operands = operands[1:]
		case !linalg.IsArithmetic(op) && !op.Is(linalg.YieldName):
			return refuse("the body has %s, on line %d, which does not work lane by lane", op.Name(), op.Loc().Line())
		}
		for _, v := range slices.Concat(operands, op.Results()) {
			if !isLaneType(v.Type()) {
				return refuse("%s in the body works on %v, which a vector cannot hold", op.Name(), v.Type())
			}
		}
	}
	return nil
}

// IsSafeOnSpareLanes reports whether an op that CheckBody accepts does no harm in the lanes that are masked off.
func IsSafeOnSpareLanes(op *payload.Op) bool {
	return op.IsSpeculatable() || op.Is(extractOp, affine.ApplyName) || isDivision(op) && op.Access() == 0
}

// isDivision recognizes an integer division or remainder that may trap, also among the ops of an extension.
func isDivision(op *payload.Op) bool {
	return op.NumOperands() == 2 && op.Operand(1).Type().IsIntOrIndex() && !op.IsSpeculatable()
}

// Build emits the body, which CheckBody must have accepted. It expands each affine.apply in the op itself.
func (v *Body) Build(b *payload.Builder) {
	v.b = b
	expandApplies(b.Rewriter(), v.Op.Body())
	for _, op := range v.Op.Body().BodyOps() {
		switch {
		case v.custom[op] != nil:
			v.Values[op.Result(0)] = v.custom[op]()
		case op.Is(linalg.IndexName):
			v.Values[op.Result(0)] = v.index(int(op.Int("dim")))
		case op.Is(extractOp):
			v.Values[op.Result(0)] = v.extract(op)
		default:
			v.Values.SetAll(op.Results(), v.elementwise(op).Results())
		}
	}
}

// Yielded is what the body yields for an init, in every lane. It is a scalar if there are no Loops.
func (v *Body) Yielded(init int) *payload.Value {
	if len(v.Sizes) == 0 {
		return v.Values.Get(v.Op.Yielded(init))
	}
	return v.spread(v.Op.Yielded(init), v.Sizes)
}

func expandApplies(rw *payload.Rewriter, body *payload.Block) {
	for op := range body.Ops() {
		if op.Is(affine.ApplyName) {
			rw.Replace(op, affine.AppliedBy(op).Expand(rw.At(payload.Before(op)))...)
		}
	}
}

// spread is what stands for a value of the body, broadcast to some dimensions.
func (v *Body) spread(scalar *payload.Value, dims []vector.Dim) *payload.Value {
	return vector.ConvertOrFold(v.b, vector.BroadcastName, v.Values.Get(scalar), vector.TypeOf(dims, scalar.Type()))
}

// index is a loop's induction variable, in each lane.
func (v *Body) index(loop int) *payload.Value {
	if v.Offsets == nil {
		return v.steps(loop)
	}
	offset := v.b.IndexValue(v.Offsets[loop])
	dim := slices.Index(v.Loops, loop)
	if dim < 0 {
		return offset
	}
	steps := v.steps(dim)
	return v.b.Value("arith.addi", vector.Broadcast(v.b, offset, steps.Type()), steps)
}

// steps counts along one dimension. For the last, it stays of rank 1, since a broadcast widens that.
func (v *Body) steps(dim int) *payload.Value {
	step := vector.Step(v.b, v.Sizes[dim])
	last := len(v.Sizes) - 1
	if dim == last {
		return step
	}
	swap := lists.Iota(0, len(v.Sizes))
	swap[dim], swap[last] = swap[last], swap[dim]
	swapped := vector.TypeOf(lists.Pick(v.Sizes, swap), payload.Index)
	return vector.Transpose(v.b, vector.Broadcast(v.b, step, swapped), swap)
}

// elementwise repeats an op on the widest shape among its operands; on scalars, if they all are.
func (v *Body) elementwise(op *payload.Op) *payload.Op {
	operands := v.Values.GetAll(op.Operands())
	results := op.ResultTypes()
	var dims []vector.Dim
	for _, operand := range operands {
		if operand.Type().Rank() > len(dims) {
			dims = vector.DimsOf(operand.Type())
		}
	}
	var mask *payload.Value
	if isDivision(op) {
		mask = v.Mask(v.Loops)
	}
	if mask != nil {
		dims = v.Sizes
	}
	if dims != nil {
		for i, operand := range op.Operands() {
			operands[i] = v.spread(operand, dims)
		}
		for i, t := range results {
			results[i] = vector.TypeOf(dims, t)
		}
	}
	if mask != nil { // The lanes that are masked off hold anything, and must not divide by zero.
		operands[1] = arith.Select(v.b, mask, operands[1], v.b.Constant(arith.One(operands[1].Type())))
	}
	return v.b.CreateFrom(op.Def(), payload.Spec{Args: operands, Results: results, Attrs: op.Attrs()})
}
