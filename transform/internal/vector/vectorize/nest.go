package vectorize

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// nest vectorizes a structured op: each loop becomes one dimension of the vectors.
type nest struct {
	linalg.Structured
	options Options
	sizes   []vector.Dim
	extents []int64

	b      *payload.Builder
	values payload.Mapping
	masks  map[*payload.AffineMap]*payload.Value
	bounds []*payload.Value
}

func (n *nest) verdict() legality.Verdict {
	var verdict legality.Verdict
	for loop, size := range n.sizes {
		if operand, dim, ok := n.DimOfLoop(loop); ok {
			verdict = verdict.And(fits(n.Operand(operand), dim, size, n.options.AssumeSizesMatch))
		}
	}
	if !n.OnBuffers() {
		return verdict
	}
	maps := n.Maps()
	for i, input := range n.Inputs() {
		for j, init := range n.Inits() {
			if input.Type().IsMemRef() && n.Reads(i) && (input != init || maps[i] != n.InitMap(j)) && legality.MayOverlap(input, init) {
				verdict = verdict.And(legality.Doubt("input %d may overlap output %d, and vectors are read whole before any is written", i, j))
			}
		}
	}
	return verdict
}

func (n *nest) allLoops() []int {
	loops, _ := payload.IdentityMap(len(n.sizes)).Projection()
	return loops
}

func (n *nest) typeOver(loops []int, elem *payload.Type) *payload.Type {
	return vector.TypeOf(vector.Permute(n.sizes, loops), elem)
}

func (n *nest) needsMask(loop int) bool {
	if n.extents[loop] == payload.Dynamic {
		return !n.options.AssumeSizesMatch
	}
	return n.sizes[loop] != vector.Dim{Size: n.extents[loop]}
}

// mask sets the lanes that are inside some loops. It is nil if all are.
func (n *nest) mask(loops []int) *payload.Value {
	if !slices.ContainsFunc(loops, n.needsMask) {
		return nil
	}
	if n.masks == nil {
		n.masks = map[*payload.AffineMap]*payload.Value{}
		for loop, extent := range n.extents {
			n.bounds = append(n.bounds, n.bound(loop, extent))
		}
	}
	key := payload.ProjectionMap(len(n.sizes), loops)
	if n.masks[key] == nil {
		n.masks[key] = vector.CreateMask(n.b, n.typeOver(loops, payload.I1), vector.Permute(n.bounds, loops))
	}
	return n.masks[key]
}

func (n *nest) bound(loop int, extent int64) *payload.Value {
	if extent != payload.Dynamic {
		return n.b.Index(extent)
	}
	operand, dim, _ := n.DimOfLoop(loop)
	name := "tensor.dim"
	if n.Operand(operand).Type().IsMemRef() {
		name = "memref.dim"
	}
	return n.b.Value(name, n.Operand(operand), n.b.Index(int64(dim)))
}

// window is the place of an operand, for a vector that runs over some loops, and the mask that it needs.
func (n *nest) window(operand int, m *payload.AffineMap, loops []int, zero *payload.Value) (vector.Window, *payload.Value) {
	base := n.Operand(operand)
	indexing, _ := indexingLoops(m)
	mask := n.mask(indexing)
	axes := make([]int, len(loops))
	inBounds := make([]bool, len(loops))
	for i, loop := range loops {
		axes[i] = m.ResultOfDim(loop)
		inBounds[i] = mask != nil || n.options.AssumeSizesMatch && axes[i] != vector.Broadcasted && base.Type().Dim(axes[i]) == payload.Dynamic
	}
	rank := base.Type().Rank()
	return vector.Window{Base: base, Indices: vector.Repeat(zero, rank), Map: vector.MapOfAxes(rank, axes), InBounds: inBounds}, mask
}

// loopsOf lists the loops that an operand's vector runs over: all for an input, and for an init those that index it.
func (n *nest) loopsOf(operand int, m *payload.AffineMap) []int {
	return slices.DeleteFunc(n.allLoops(), func(loop int) bool { return operand >= n.NumInputs() && !m.UsesDim(loop) })
}

func (n *nest) build(b *payload.Builder) []*payload.Value {
	n.b = b
	n.values = payload.Mapping{}
	expandApplies(b.Rewriter(), n.Body())
	zero := b.Index(0)
	maps := n.Maps()
	for operand, m := range maps {
		if v := n.Operand(operand); !linalg.IsIndexed(v.Type()) {
			n.values[n.Arg(operand)] = v
		} else {
			loops := n.loopsOf(operand, m)
			w, mask := n.window(operand, m, loops, zero)
			v = vector.MaskedValue(b, w.Read(b, n.typeOver(loops, v.Type().Elem())), mask)
			if len(loops) == 0 {
				v = vector.Extract(b, v)
			}
			n.values[n.Arg(operand)] = v
		}
	}
	n.buildBody()
	var results []*payload.Value
	for i := range n.NumInits() {
		operand := n.NumInputs() + i
		loops := n.loopsOf(operand, maps[operand])
		w, mask := n.window(operand, maps[operand], loops, zero)
		results = append(results, vector.Masked(b, w.Write(b, n.spread(n.Yielded(i), vector.Permute(n.sizes, loops))), mask, nil).Results()...)
	}
	return results
}

func expandApplies(rw *payload.Rewriter, body *payload.Block) {
	for op := range body.Ops() {
		if op.Is(affine.ApplyName) {
			rw.Replace(op, affine.AppliedBy(op).Expand(rw.At(payload.Before(op)))...)
		}
	}
}

// spread is what stands for a value of the body, broadcast to some dimensions.
func (n *nest) spread(scalar *payload.Value, dims []vector.Dim) *payload.Value {
	return vector.ConvertOrFold(n.b, vector.BroadcastOp, n.values.Get(scalar), vector.TypeOf(dims, scalar.Type()))
}

func (n *nest) buildBody() {
	reductions := map[*payload.Op]int{}
	for i := range n.NumInits() {
		if !n.InitMap(i).IsPermutation() {
			combiner, _ := n.Combiner(i)
			reductions[combiner] = i
		}
	}
	for _, op := range n.Body().BodyOps() {
		switch init, reduces := reductions[op]; {
		case reduces:
			n.values[op.Result(0)] = n.reduction(init)
		case op.Is(linalg.IndexOp):
			n.values[op.Result(0)] = n.index(int(op.Int("dim")))
		case op.Is("tensor.extract"):
			n.values[op.Result(0)] = n.extract(op)
		default:
			n.values.SetAll(op.Results(), n.elementwise(op).Results())
		}
	}
}

func (n *nest) reduction(init int) *payload.Value {
	kind, _ := combiningKind(n.Structured, init)
	_, term := n.Combiner(init)
	reduced := make([]bool, len(n.sizes))
	m := n.InitMap(init)
	for loop := range reduced {
		reduced[loop] = !m.UsesDim(loop)
	}
	terms := n.spread(term, n.sizes)
	mask := n.mask(n.allLoops())
	return vector.MaskedValue(n.b, vector.MultiReduce(n.b, kind, terms, n.values[n.Arg(n.NumInputs()+init)], reduced), mask)
}

// index counts along one dimension. For the last, it stays of rank 1, since a broadcast widens that.
func (n *nest) index(loop int) *payload.Value {
	step := vector.Step(n.b, n.sizes[loop])
	last := len(n.sizes) - 1
	if loop == last {
		return step
	}
	swap := vector.Iota(0, len(n.sizes))
	swap[loop], swap[last] = swap[last], swap[loop]
	return vector.Transpose(n.b, vector.Broadcast(n.b, step, vector.TypeOf(vector.Permute(n.sizes, swap), payload.Index)), swap)
}

// elementwise repeats an op on the widest shape among its operands; on scalars, if they all are.
func (n *nest) elementwise(op *payload.Op) *payload.Op {
	operands := n.values.GetAll(op.Operands())
	results := op.ResultTypes()
	var dims []vector.Dim
	for _, operand := range operands {
		if operand.Type().Rank() > len(dims) {
			dims = vector.DimsOf(operand.Type())
		}
	}
	var mask *payload.Value
	if op.NumOperands() == 2 && op.Operand(1).Type().IsIntOrIndex() && !op.IsSpeculatable() {
		mask = n.mask(n.allLoops())
	}
	if mask != nil {
		dims = n.sizes
	}
	if dims != nil {
		for i, operand := range op.Operands() {
			operands[i] = n.spread(operand, dims)
		}
		for i, t := range results {
			results[i] = vector.TypeOf(dims, t)
		}
	}
	if mask != nil { // The lanes that are masked off hold anything, and must not divide by zero.
		operands[1] = arith.Select(n.b, mask, operands[1], n.b.Constant(arith.One(operands[1].Type())))
	}
	return n.b.CreateFrom(op.Def(), payload.Spec{Args: operands, Results: results, Attrs: op.Attrs()})
}

// buildContraction reads each operand in its own shape, and contracts them.
func (n *nest) buildContraction(b *payload.Builder) []*payload.Value {
	n.b = b
	kind, _ := combiningKind(n.Structured, 0)
	c := vector.Contraction{Maps: [3]*payload.AffineMap(n.Maps()), Loops: n.Loops(), Kind: kind}
	for i, m := range c.Maps {
		loops, _ := m.Projection()
		c.Operands[i] = byMask.read(b, n.Operand(i), vector.Permute(n.sizes, loops), vector.Zero(b, n.Operand(i).Type().Elem()))
	}
	// vector.contract widens by itself, but only two inputs of one type, and only as signed numbers.
	lhs := c.Operands[0].Type().Elem()
	acc := c.Operands[2].Type().Elem()
	unsigned := n.Attr("cast") == linalg.UnsignedCast
	if cast := arith.CastName(lhs, acc, unsigned); lhs != c.Operands[1].Type().Elem() || cast != "arith.extsi" && cast != "arith.extf" {
		c.Operands[0], c.Operands[1] = arith.Cast(b, c.Operands[0], acc, unsigned), arith.Cast(b, c.Operands[1], acc, unsigned)
	}
	whole := c.Operands[2].Type()
	mask := n.mask(n.allLoops())
	if whole.Rank() == 0 {
		c.Operands[2] = vector.Extract(b, c.Operands[2])
	}
	return byMask.write(b, vector.ConvertOrFold(b, vector.BroadcastOp, vector.MaskedValue(b, c.Build(b), mask), whole), n.Init(0))
}
