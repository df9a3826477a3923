package vectorize

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

const extractOp = "tensor.extract"

// progress is how an index changes from one lane to the next. The sum of two values has the sum of their progress.
type progress uint8

const (
	constant progress = iota
	consecutive
	irregular
)

// extract vectorizes a tensor.extract in the body: as a read if the lanes are equal or adjacent
// elements, and otherwise as a gather.
func (v *Body) extract(op *payload.Op) *payload.Value {
	b := v.b
	source := op.Operand(0)
	indices := op.Operands()[1:]
	t := vector.TypeOf(v.Sizes, source.Type().Elem())
	how := v.accessOf(source.Type(), indices)
	switch {
	case v.isTile() && how == consecutive:
		return v.readRows(source, indices, t)
	case v.isTile() && len(indices) > 0, how == irregular: // A tile may have no lane in use, so even one element needs the mask.
		return v.gather(source, indices, t)
	case v.isTile():
		return tensor.Extract(b, source)
	}
	rank := len(indices)
	w := vector.Window{Base: source, InBounds: vector.Repeat(true, t.Rank())}
	axes := vector.Repeat(vector.Broadcasted, t.Rank())
	for _, index := range indices {
		w.Indices = append(w.Indices, v.firstLane(v.Values.Get(index)))
	}
	var mask *payload.Value
	if how == consecutive {
		along := min(rank, t.Rank())
		for i := range along {
			axes[t.Rank()-along+i] = rank - along + i
		}
		mask = v.Mask(v.Loops[t.Rank()-along:])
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

// isTile reports whether the vectors cover a part of the op. Then progress is along their last dimension alone,
// since each row can be read by itself. For a whole op, as in MLIR, it is along the only dimension that is not 1.
func (v *Body) isTile() bool { return v.Offsets != nil }

// readRows reads each row of a tile from its own place, as a look-up in a table of embeddings needs.
func (v *Body) readRows(source *payload.Value, indices []*payload.Value, t *payload.Type) *payload.Value {
	b := v.b
	var starts []*payload.Value
	for _, index := range indices {
		starts = append(starts, v.spread(index, v.Sizes))
	}
	rank := len(indices)
	var read func(starts []*payload.Value, mask *payload.Value, t *payload.Type) *payload.Value
	read = func(starts []*payload.Value, mask *payload.Value, t *payload.Type) *payload.Value {
		if t.Rank() == 1 {
			w := vector.Window{
				Base: source, Indices: v.elementsAt(starts, 0), Map: vector.MapOfAxes(rank, []int{rank - 1}), InBounds: []bool{true},
			}
			return vector.MaskedValue(b, w.Read(b, t), mask)
		}
		rows := vector.Zero(b, t)
		for row := range t.Dim(0) {
			var rowMask *payload.Value
			if mask != nil {
				rowMask = vector.Extract(b, mask, row)
			}
			rows = vector.Insert(b, read(v.elementsAt(starts, row), rowMask, vector.DropLeading(t, 1)), rows, row)
		}
		return rows
	}
	return read(starts, v.Mask(v.Loops), t)
}

func (v *Body) elementsAt(vectors []*payload.Value, position int64) []*payload.Value {
	elements := make([]*payload.Value, len(vectors))
	for i, whole := range vectors {
		elements[i] = vector.Extract(v.b, whole, position)
	}
	return elements
}

func (v *Body) firstLane(lanes *payload.Value) *payload.Value {
	t := lanes.Type()
	if !t.IsVector() {
		return lanes
	}
	if row := vector.DropLeading(t, t.Rank()-1); row.NumElements() == t.NumElements() {
		lanes = vector.ShapeCast(v.b, lanes, row)
	}
	return vector.Extract(v.b, lanes, make([]int64, lanes.Type().Rank())...)
}

func (v *Body) accessOf(source *payload.Type, indices []*payload.Value) progress {
	if len(indices) == 0 || len(v.Sizes) == 0 {
		return constant
	}
	if !v.isTile() && len(vector.WithoutUnits(v.Sizes)) != 1 {
		return irregular
	}
	known := v.progressInBody()
	last := len(indices) - 1
	for i, index := range indices[:last] {
		if source.Dim(i) != 1 && known[index] != constant {
			return irregular
		}
	}
	return known[indices[last]]
}

// progressInBody classifies each value of the body. Those from outside are left out, and so constant.
func (v *Body) progressInBody() map[*payload.Value]progress {
	known := map[*payload.Value]progress{}
	lanes := v.Loops[len(v.Loops)-1]
	for i, arg := range v.Op.Body().Args() {
		if !v.isTile() || i >= v.Op.NumInputs() || v.Op.Maps()[i].UsesDim(lanes) {
			known[arg] = irregular
		}
	}
	for _, op := range v.Op.Body().BodyOps() {
		how := constant
		for _, operand := range op.Operands() {
			how = min(how+known[operand], irregular)
		}
		switch {
		case op.Is(linalg.IndexOp):
			how = v.progressOfLoop(int(op.Int("dim")))
		case how != constant && !op.Is("arith.addi"):
			how = irregular
		}
		for _, result := range op.Results() {
			known[result] = how
		}
	}
	return known
}

func (v *Body) progressOfLoop(loop int) progress {
	last := len(v.Loops) - 1
	switch isLast := loop == v.Loops[last]; {
	case v.isTile() && !isLast, v.Op.StaticRanges()[loop] == 1:
		return constant
	case isLast && v.Sizes[last] != vector.Unit:
		return consecutive
	}
	return irregular
}

// gather reads each lane at its own row-major distance from the first element.
func (v *Body) gather(source *payload.Value, indices []*payload.Value, t *payload.Type) *payload.Value {
	b := v.b
	offsets := v.spread(indices[0], v.Sizes)
	for dim, index := range indices[1:] {
		size := b.Value("tensor.dim", source, b.Index(int64(dim+1)))
		offsets = b.Value("arith.muli", offsets, v.spread(size, v.Sizes))
		offsets = b.Value("arith.addi", v.spread(index, v.Sizes), offsets)
	}
	all := b.Constant(arith.One(vector.MaskType(t)))
	mask := v.Mask(v.Loops)
	gather := b.Create(vector.GatherOp, payload.Spec{
		Operands: [][]*payload.Value{{source}, origin(b, source).Indices, {offsets}, {all}, {vector.Zero(b, t)}},
		Results:  []*payload.Type{t},
	})
	return vector.Masked(b, gather, mask, nil).Result(0)
}
