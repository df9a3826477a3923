package layout

import (
	"errors"
	"math"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/constants"
	"github.com/tinytile/tinytile/transform/internal/structured/elementwise"
	"github.com/tinytile/tinytile/transform/internal/structured/emit"
	"github.com/tinytile/tinytile/transform/internal/structured/fusion"
	"github.com/tinytile/tinytile/transform/internal/structured/named"
	"github.com/tinytile/tinytile/transform/internal/vector/registers"
)

// CanPair reports whether PairProducts applies.
func CanPair(s linalg.Structured) bool { return groupableLoop(s, registers.PairSize) >= 0 }

// PairProducts gives a product of narrow integers the form of a dot-product instruction: inputs of 16 bits, and a last
// loop over two neighbours along the reduction. A sum of integers is the same in any order. If it fails, nothing has changed.
//
//	c[i, j] += ext(a[i, k]) * ext(b[k, j])  =>  c[i, j] += ext(a16[i, k, p]) * ext(b16[k, p, j])
func PairProducts(rw *payload.Rewriter, s linalg.Structured) error {
	loop := groupableLoop(s, registers.PairSize)
	if loop < 0 {
		return errors.New("it must sum products of integers of up to 16 bits in 32, on tensors, along a loop of static extent")
	}
	fillUpGroups(rw, s, loop, registers.PairSize)
	s = group(rw, s, loop, registers.PairSize)
	for input := range s.NumInputs() {
		if s.Arg(input).Type() != payload.I16 {
			s = elementwise.WidenInput(rw, s, input, payload.I16)
		}
	}
	return nil
}

// CanQuad reports whether QuadProducts applies.
func CanQuad(s linalg.Structured) bool {
	return groupableLoop(s, registers.QuadSize) >= 0 && s.Arg(0).Type() == payload.I8 && s.Arg(1).Type() == payload.I8 &&
		s.InitMap(0).IsProjectedPermutation() && s.InitMap(0).NumResults() == len(s.LoopsOfKind(payload.Parallel)) &&
		registers.RolesOf(s).Shared >= 0
}

// QuadProducts gives a product of bytes the form of the instruction that multiplies four unsigned bytes by four signed ones.
// If it fails, nothing has changed.
//
// Where both inputs are of one kind, flipping the top bit of the shared input turns it into the other kind, and moves each
// element by 128. That adds 128 times the sum of the other input to a result, so the init makes up for it. Sums wrap, so this is exact.
//
//	c[i, j] += s(a[i, k]) * s(b[k, j])  =>  c[i, j] += -128 * sum(s(a[i, k])); c[i, j] += s(a[i, k, q]) * u(b[k, q, j] ^ 0x80)
func QuadProducts(rw *payload.Rewriter, s linalg.Structured) error {
	if !CanQuad(s) {
		return errors.New("it must be a product that sums 8-bit integers in 32 bits, on tensors, along a loop of static extent")
	}
	loop := groupableLoop(s, registers.QuadSize)
	fillUpGroups(rw, s, loop, registers.QuadSize)
	if registers.IsUnsigned(s, 0) == registers.IsUnsigned(s, 1) {
		s = flipSign(rw, s, registers.RolesOf(s).Shared)
	}
	group(rw, s, loop, registers.QuadSize)
	return nil
}

// groupableLoop finds the reduction of a product of narrow integers that is best split into groups of a size; or -1.
// It indexes one static dimension of each input by itself. The last that the size divides is best, and else the longest.
func groupableLoop(s linalg.Structured, size int64) int {
	if !s.OnTensors() || !registers.IsNarrowDot(s) {
		return -1
	}
	extents := s.KnownRanges()
	longest := -1
	for _, loop := range slices.Backward(s.LoopsOfKind(payload.Reduction)) {
		switch {
		case !indexesAlone(s, 0, loop) || !indexesAlone(s, 1, loop) || extents[loop] <= size/2:
		case extents[loop]%size == 0:
			return loop
		case longest < 0 || extents[loop] > extents[longest]:
			longest = loop
		}
	}
	return longest
}

func indexesAlone(s linalg.Structured, input, loop int) bool {
	m := s.Maps()[input]
	dim := m.ResultOfDim(loop)
	if dim < 0 || s.Operand(input).Type().Dim(dim) == payload.Dynamic {
		return false
	}
	return !m.WithResults(slices.Delete(slices.Clone(m.Results()), dim, dim+1)...).UsesDim(loop)
}

// fillUpGroups adds zeros to both inputs along a loop, until a size divides it. Their products add nothing.
func fillUpGroups(rw *payload.Rewriter, s linalg.Structured, loop int, size int64) {
	extent := s.KnownRanges()[loop]
	if extent%size == 0 {
		return
	}
	rw.InsertBefore(s.Op)
	for i, input := range slices.Clone(s.Inputs()) {
		dim := s.Maps()[i].ResultOfDim(loop)
		shape := slices.Clone(input.Type().Shape())
		shape[dim] = emit.RoundUp(extent, size)
		if padded, ok := constants.WithZeros(input, shape); ok {
			rw.SetOperand(s.Op, i, rw.Constant(padded))
			continue
		}
		sizes := shaped.Repeated(payload.Dynamic, len(shape))
		sizes[dim] = payload.Static(shape[dim])
		zero := emit.Zero(rw.Builder, input.Type().Elem())
		rw.SetOperand(s.Op, i, emit.PadHigh(rw.Builder, input, input.Type().WithShape(shape), sizes, zero, false))
	}
}

// group splits a loop that a size divides, and makes the loop over a group the last.
func group(rw *payload.Rewriter, s linalg.Structured, loop int, size int64) linalg.Structured {
	rw.InsertBefore(s.Op)
	nest := s.Nest()
	member := payload.DimExpr(len(nest.Loops))
	nest.Loops = append(nest.Loops, payload.Reduction)
	for i, m := range nest.Maps {
		indices := slices.Clone(m.Results())
		dim := m.ResultOfDim(loop)
		if i < len(nest.Inputs) {
			indices = slices.Insert(indices, dim+1, member)
			nest.Inputs[i] = inGroups(rw.Builder, nest.Inputs[i], dim, size)
		}
		nest.Maps[i] = payload.MapOf(len(nest.Loops), 0, indices...)
	}
	return named.Rebuild(rw, s, nest)
}

func inGroups(b *payload.Builder, v *payload.Value, dim int, size int64) *payload.Value {
	t := v.Type()
	counts := slices.Repeat([]int{1}, t.Rank())
	counts[dim]++
	split := []int64{t.Dim(dim) / size, size}
	shape := slices.Replace(slices.Clone(t.Shape()), dim, dim+1, split...)
	sizes := slices.Replace(shaped.Sizes(b, v), dim, dim+1, shaped.Statics(split)...)
	return tensor.ExpandShape(b, v, t.WithShape(shape), shaped.GroupsOfSizes(counts...), sizes)
}

// flipSign has a product read a signed input as unsigned, or the reverse, with the same result.
func flipSign(rw *payload.Rewriter, s linalg.Structured, input int) linalg.Structured {
	unsigned := []bool{registers.IsUnsigned(s, 0), registers.IsUnsigned(s, 1)}
	offset := int64(math.MinInt8)
	if unsigned[input] {
		offset = -offset
	}
	unsigned[input] = !unsigned[input]
	rw.InsertBefore(s.Op)
	nest := s.Nest()
	nest.Inputs[input] = withTopBitFlipped(rw.Builder, s.Operand(input))
	nest.Inits[0] = correctedInit(rw.Builder, s, 1-input, offset)
	product := nest.Build(rw.Builder, func(b *payload.Builder, args []*payload.Value) []*payload.Value {
		x := arith.Cast(b, args[0], payload.I32, unsigned[0])
		y := arith.Cast(b, args[1], payload.I32, unsigned[1])
		return emit.Values(b.Value("arith.addi", args[2], b.Value("arith.muli", x, y)))
	})
	formerInit := s.Init(0).Op()
	rw.ReplaceOp(s.Op, product.Op)
	fusion.EraseUnused(rw, []*payload.Op{formerInit})
	return product
}

func withTopBitFlipped(b *payload.Builder, bytes *payload.Value) *payload.Value {
	rank := bytes.Type().Rank()
	topBit := b.Constant(payload.Int(payload.I8, math.MinInt8))
	nest := linalg.Nest{
		Inputs: emit.Values(bytes), Inits: emit.Values(tensor.Empty(b, shaped.Sizes(b, bytes), payload.I8)),
		Maps: linalg.IdentityMaps(2, rank), Loops: linalg.ParallelLoops(rank),
	}
	return nest.Build(b, func(b *payload.Builder, args []*payload.Value) []*payload.Value {
		return emit.Values(b.Value("arith.xori", args[0], topBit))
	}).Result(0)
}

// correctedInit adds to each element of a product's init a multiple of the sum of what that element reads from an input.
func correctedInit(b *payload.Builder, s linalg.Structured, input int, multiple int64) *payload.Value {
	sums, loops := sumsOf(b, s, input)
	init := s.Init(0)
	rank := init.Type().Rank()
	_, dynamicSizes := payload.SplitMixed(shaped.Sizes(b, init))
	dims := lists.Map(loops, s.InitMap(0).ResultOfDim)
	nest := linalg.Nest{
		Inputs: emit.Values(sums, init), Inits: emit.Values(tensor.EmptyOf(b, init.Type(), dynamicSizes...)), Loops: linalg.ParallelLoops(rank),
		Maps: []*payload.AffineMap{payload.ProjectionMap(rank, dims), payload.IdentityMap(rank), payload.IdentityMap(rank)},
	}
	if fill, ok := linalg.AsStructured(init.Op()); ok && fill.FillValue() != nil && fill.FillValue().Type() == payload.I32 {
		nest.Inputs[1] = fill.FillValue()
		nest.Maps[1] = payload.MapOf(rank, 0)
	}
	factor := b.Constant(payload.Int(payload.I32, multiple))
	return nest.Build(b, func(b *payload.Builder, args []*payload.Value) []*payload.Value {
		return emit.Values(b.Value("arith.addi", args[1], b.Value("arith.muli", args[0], factor)))
	}).Result(0)
}

// sumsOf adds up an input over a product's reductions. It also returns the parallel loops that index the sums.
func sumsOf(b *payload.Builder, s linalg.Structured, input int) (*payload.Value, []int) {
	m := s.Maps()[input]
	parallel := slices.DeleteFunc(s.LoopsOfKind(payload.Parallel), func(loop int) bool { return !m.UsesDim(loop) })
	reductions := s.LoopsOfKind(payload.Reduction)
	loops := slices.Concat(parallel, reductions)
	renumbered := make([]*payload.AffineExpr, s.NumLoops())
	for position, loop := range loops {
		renumbered[loop] = payload.DimExpr(position)
	}
	over := func(some []int) *payload.AffineMap {
		return payload.ProjectionMap(s.NumLoops(), some).Replace(renumbered, nil, len(loops), 0)
	}
	extents := s.Ranges(b)
	emptyOver := func(some []int) *payload.Value { return tensor.Empty(b, lists.Pick(extents, some), payload.I32) }
	zeros := linalg.Fill(b, emit.Zero(b, payload.I32), emptyOver(parallel)).Result(0)
	nest := linalg.Nest{
		Inputs: emit.Values(s.Operand(input)), Inits: emit.Values(zeros), Loops: lists.Pick(s.Loops(), loops),
		Maps: []*payload.AffineMap{m.Replace(renumbered, nil, len(loops), 0)},
	}
	// As in a pooling, an input that is never read gives a window its extents.
	if slices.ContainsFunc(reductions, func(loop int) bool { return m.ResultOfDim(loop) < 0 }) {
		nest.Inputs = append(nest.Inputs, emptyOver(reductions))
		nest.Maps = append(nest.Maps, over(reductions))
	}
	nest.Maps = append(nest.Maps, over(parallel))
	sums := nest.Build(b, func(b *payload.Builder, args []*payload.Value) []*payload.Value {
		element := arith.Cast(b, args[0], payload.I32, registers.IsUnsigned(s, input))
		return emit.Values(b.Value("arith.addi", args[len(args)-1], element))
	})
	return sums.Result(0), parallel
}
