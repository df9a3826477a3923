package vectorize

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// progress is how an index changes from lane to lane, in a vector with one long dimension.
type progress uint8

const (
	constant progress = iota
	consecutive
	irregular
)

// extract vectorizes a tensor.extract in the body: as a read if the lanes are equal or adjacent
// elements, and otherwise as a gather.
func (n *nest) extract(op *payload.Op) *payload.Value {
	b := n.b
	source := op.Operand(0)
	indices := op.Operands()[1:]
	t := vector.TypeOf(n.sizes, source.Type().Elem())
	how := n.accessOf(source.Type(), indices)
	if how == irregular {
		return n.gather(source, indices, t)
	}
	rank := len(indices)
	w := vector.Window{Base: source, InBounds: vector.Repeat(true, t.Rank())}
	axes := vector.Repeat(vector.Broadcasted, t.Rank())
	for _, index := range indices {
		w.Indices = append(w.Indices, n.firstLane(n.values.Get(index)))
	}
	var mask *payload.Value
	if how == consecutive {
		along := min(rank, t.Rank())
		for i := range along {
			axes[t.Rank()-along+i] = rank - along + i
		}
		mask = n.mask(n.allLoops()[t.Rank()-along:])
	} else if t.Rank() > 0 {
		mask = vector.ConstantMask(b, payload.VectorOf([]int64{1}, payload.I1), []int64{1})
	}
	w.Map = vector.MapOfAxes(rank, axes)
	read := vector.MaskedValue(b, w.Read(b, t), mask)
	if t.Rank() == 0 {
		return vector.Extract(b, read)
	}
	return read
}

func (n *nest) firstLane(v *payload.Value) *payload.Value {
	t := v.Type()
	if !t.IsVector() {
		return v
	}
	if row := vector.DropLeading(t, t.Rank()-1); row.NumElements() == t.NumElements() {
		v = vector.ShapeCast(n.b, v, row)
	}
	return vector.Extract(n.b, v, make([]int64, v.Type().Rank())...)
}

func (n *nest) accessOf(source *payload.Type, indices []*payload.Value) progress {
	if len(indices) == 0 || len(n.sizes) == 0 {
		return constant
	}
	if len(vector.WithoutUnits(n.sizes)) != 1 {
		return irregular
	}
	known := n.progressInBody()
	last := len(indices) - 1
	for i, index := range indices[:last] {
		if source.Dim(i) != 1 && known[index] != constant {
			return irregular
		}
	}
	return known[indices[last]]
}

// progressInBody classifies each value of the body. Those from outside are left out, and so constant.
func (n *nest) progressInBody() map[*payload.Value]progress {
	known := map[*payload.Value]progress{}
	for _, arg := range n.Body().Args() {
		known[arg] = irregular
	}
	for _, op := range n.Body().BodyOps() {
		how := constant
		for _, operand := range op.Operands() {
			how = min(how+known[operand], irregular)
		}
		switch loop := int(op.Int("dim")); {
		case op.Is(linalg.IndexOp) && n.extents[loop] == 1:
		case op.Is(linalg.IndexOp) && loop == len(n.sizes)-1 && n.sizes[loop] != vector.Unit:
			how = consecutive
		case op.Is(linalg.IndexOp), how != constant && !op.Is("arith.addi"):
			how = irregular
		}
		for _, result := range op.Results() {
			known[result] = how
		}
	}
	return known
}

func (n *nest) gather(source *payload.Value, indices []*payload.Value, t *payload.Type) *payload.Value {
	b := n.b
	offsets := n.spread(indices[0], n.sizes)
	for dim, index := range indices[1:] {
		size := b.Value("tensor.dim", source, b.Index(int64(dim+1)))
		offsets = b.Value("arith.muli", offsets, n.spread(size, n.sizes))
		offsets = b.Value("arith.addi", n.spread(index, n.sizes), offsets)
	}
	all := b.Constant(arith.One(vector.MaskType(t)))
	mask := n.mask(n.allLoops())
	gather := b.Create(vector.GatherOp, payload.Spec{
		Operands: [][]*payload.Value{{source}, origin(b, source).Indices, {offsets}, {all}, {vector.Zero(b, t)}}, Results: []*payload.Type{t},
	})
	return vector.Masked(b, gather, mask, nil).Result(0)
}
