package vectorize

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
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
	if v.isTile() {
		return v.extractInTile(source, indices, t)
	}
	how := v.accessOf(source.Type(), indices)
	if how == irregular {
		return v.gather(source, v.rowMajor(source, indices))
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

// extractInTile never lets a gather cross from one row of the source to the next, since the source may become
// a buffer with gaps between its rows. Every read is masked, as a tile may have no lane in use.
func (v *Body) extractInTile(source *payload.Value, indices []*payload.Value, t *payload.Type) *payload.Value {
	rank := len(indices)
	if rank == 0 {
		return tensor.Extract(v.b, source)
	}
	known := v.progressInBody()
	isConsecutive := known[indices[rank-1]] == consecutive
	switch {
	case !staysInRow(source.Type(), indices, known):
		return v.gather(tensor.CollapseShape(v.b, source, shaped.GroupsOfSizes(rank)), v.rowMajor(source, indices))
	case rank == 1 && !isConsecutive:
		return v.gather(source, v.rowMajor(source, indices))
	}
	var spread []*payload.Value
	for _, index := range indices {
		spread = append(spread, v.spread(index, v.Sizes))
	}
	return v.readRows(source, spread, v.Mask(v.Loops), t, isConsecutive)
}

// readRows reads each row of a vector from one row of the source, as a look-up in a table of embeddings needs.
// The indices and the mask have the vector's shape.
func (v *Body) readRows(
	source *payload.Value, indices []*payload.Value, mask *payload.Value, t *payload.Type, isConsecutive bool,
) *payload.Value {
	b := v.b
	if t.Rank() > 1 {
		rows := vector.Zero(b, t)
		for i := range t.Dim(0) {
			var rowMask *payload.Value
			if mask != nil {
				rowMask = vector.Extract(b, mask, i)
			}
			row := v.readRows(source, v.elementsAt(indices, i), rowMask, vector.DropLeading(t, 1), isConsecutive)
			rows = vector.Insert(b, row, rows, i)
		}
		return rows
	}
	last := len(indices) - 1
	start := v.elementsAt(indices, 0)
	if isConsecutive {
		w := vector.Window{Base: source, Indices: start, Map: vector.MapOfAxes(len(indices), []int{last}), InBounds: []bool{true}}
		return vector.MaskedValue(b, w.Read(b, t), mask)
	}
	start[last] = b.Index(0)
	if mask == nil {
		mask = b.Constant(arith.One(vector.MaskType(t)))
	}
	return buildGather(b, source, start, indices[last], mask, t).Result(0)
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
	known := v.progressInBody()
	if len(vector.WithoutUnits(v.Sizes)) != 1 || !staysInRow(source, indices, known) {
		return irregular
	}
	return known[indices[len(indices)-1]]
}

// staysInRow reports whether only the last index changes from one lane to the next.
func staysInRow(source *payload.Type, indices []*payload.Value, known map[*payload.Value]progress) bool {
	for i, index := range indices[:len(indices)-1] {
		if source.Dim(i) != 1 && known[index] != constant {
			return false
		}
	}
	return true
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
		case op.Is(linalg.IndexName):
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

// rowMajor is the distance of each lane's element from the first element of the source.
func (v *Body) rowMajor(source *payload.Value, indices []*payload.Value) *payload.Value {
	b := v.b
	distances := v.spread(indices[0], v.Sizes)
	for dim, index := range indices[1:] {
		size := b.Value("tensor.dim", source, b.Index(int64(dim+1)))
		distances = b.Value("arith.muli", distances, v.spread(size, v.Sizes))
		distances = b.Value("arith.addi", v.spread(index, v.Sizes), distances)
	}
	return distances
}

// gather reads each lane at its own distance from the first element.
func (v *Body) gather(source, distances *payload.Value) *payload.Value {
	b := v.b
	t := vector.TypeOf(v.Sizes, source.Type().Elem())
	all := b.Constant(arith.One(vector.MaskType(t)))
	mask := v.Mask(v.Loops)
	return vector.Masked(b, buildGather(b, source, origin(b, source).Indices, distances, all, t), mask, nil).Result(0)
}

func buildGather(
	b *payload.Builder, source *payload.Value, start []*payload.Value, distances, mask *payload.Value, t *payload.Type,
) *payload.Op {
	return b.Create(vector.GatherName, payload.Spec{
		Operands: [][]*payload.Value{{source}, start, {distances}, {mask}, {vector.Zero(b, t)}},
		Results:  []*payload.Type{t},
	})
}
