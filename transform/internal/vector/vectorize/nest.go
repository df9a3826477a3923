package vectorize

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// nest vectorizes a structured op whole: each loop becomes one dimension of the vectors. Each input is read into a
// vector over all the loops, Body computes on those, and the op that updates an accumulator becomes a reduction.
//
//	generic out[i] += a[i, k] * b[k]  =>  write(multi_reduction<add> [1] (read(a) * broadcast(read(b)), read(out)))
type nest struct {
	linalg.Structured
	options Options
	sizes   []vector.Dim
	extents []int64

	b      *payload.Builder
	body   Body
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
			inPlace := maps[i] == n.InitMap(j) && alias.SameView(input, init)
			if input.Type().IsMemRef() && n.Reads(i) && !inPlace && alias.MayOverlap(input, init) {
				verdict = verdict.And(legality.Doubt("input %d may overlap output %d, and vectors are read whole before any is written",
					i, j))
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
	return vector.TypeOf(lists.Pick(n.sizes, loops), elem)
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
		n.masks[key] = vector.CreateMask(n.b, n.typeOver(loops, payload.I1), lists.Pick(n.bounds, loops))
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
		isDynamic := axes[i] != vector.Broadcasted && base.Type().Dim(axes[i]) == payload.Dynamic
		inBounds[i] = mask != nil || n.options.AssumeSizesMatch && isDynamic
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
	n.body = Body{Op: n.Structured, Loops: n.allLoops(), Sizes: n.sizes, Mask: n.mask, Values: payload.Mapping{}}
	zero := b.Index(0)
	maps := n.Maps()
	for operand, m := range maps {
		if v := n.Operand(operand); !linalg.IsIndexed(v.Type()) {
			n.body.Values[n.Arg(operand)] = v
		} else {
			loops := n.loopsOf(operand, m)
			w, mask := n.window(operand, m, loops, zero)
			v = vector.MaskedValue(b, w.Read(b, n.typeOver(loops, v.Type().Elem())), mask)
			if len(loops) == 0 {
				v = vector.Extract(b, v)
			}
			n.body.Values[n.Arg(operand)] = v
		}
	}
	n.buildBody()
	var results []*payload.Value
	for i := range n.NumInits() {
		operand := n.NumInputs() + i
		loops := n.loopsOf(operand, maps[operand])
		w, mask := n.window(operand, maps[operand], loops, zero)
		write := w.Write(b, n.body.spread(n.Yielded(i), lists.Pick(n.sizes, loops)))
		results = append(results, vector.Masked(b, write, mask, nil).Results()...)
	}
	return results
}

func (n *nest) buildBody() {
	n.body.custom = map[*payload.Op]func() *payload.Value{}
	for init := range n.NumInits() {
		if !n.InitMap(init).IsPermutation() {
			combiner, _ := n.Combiner(init)
			n.body.custom[combiner] = func() *payload.Value { return n.reduction(init) }
		}
	}
	n.body.Build(n.b)
}

func (n *nest) reduction(init int) *payload.Value {
	kind, _ := combiningKind(n.Structured, init)
	_, term := n.Combiner(init)
	reduced := make([]bool, len(n.sizes))
	m := n.InitMap(init)
	for loop := range reduced {
		reduced[loop] = !m.UsesDim(loop)
	}
	terms := n.body.spread(term, n.sizes)
	mask := n.mask(n.allLoops())
	return vector.MaskedValue(n.b, vector.MultiReduce(n.b, kind, terms, n.body.Values[n.Arg(n.NumInputs()+init)], reduced), mask)
}

// buildContraction reads each operand in its own shape, and contracts them.
func (n *nest) buildContraction(b *payload.Builder) []*payload.Value {
	n.b = b
	kind, _ := combiningKind(n.Structured, 0)
	c := vector.Contraction{Maps: [3]*payload.AffineMap(n.Maps()), Loops: n.Loops(), Kind: kind}
	for i, m := range c.Maps {
		loops, _ := m.Projection()
		c.Operands[i] = byMask.read(b, n.Operand(i), lists.Pick(n.sizes, loops), vector.Zero(b, n.Operand(i).Type().Elem()))
	}
	// vector.contract widens by itself, but only two inputs of one type, and only as signed numbers.
	lhs := c.Operands[0].Type().Elem()
	acc := c.Operands[2].Type().Elem()
	unsigned := n.Attr("cast") == linalg.UnsignedCast
	cast := arith.CastName(lhs, acc, unsigned)
	if lhs != c.Operands[1].Type().Elem() || cast != "arith.extsi" && cast != "arith.extf" {
		c.Operands[0] = arith.Cast(b, c.Operands[0], acc, unsigned)
		c.Operands[1] = arith.Cast(b, c.Operands[1], acc, unsigned)
	}
	whole := c.Operands[2].Type()
	mask := n.mask(n.allLoops())
	if whole.Rank() == 0 {
		c.Operands[2] = vector.Extract(b, c.Operands[2])
	}
	return byMask.write(b, vector.ConvertOrFold(b, vector.BroadcastName, vector.MaskedValue(b, c.Build(b), mask), whole), n.Init(0))
}
