package vector

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// origin is another place that holds what a vector.extract gives. The zero value is none.
type origin struct {
	source   *payload.Value
	position []payload.Mixed
}

func originAt(source *payload.Value, position []int64) origin {
	return origin{source, shaped.Statics(position)}
}

func foldExtract(op *payload.Op, consts []payload.Attr) []payload.Folded {
	source := op.Operand(0)
	t := op.Result(0).Type()
	position, static := StaticPosition(op)
	if len(position) == 0 && source.Type() == t {
		return source.Folded()
	}
	if slices.Contains(position, PoisonIndex) {
		return foldedToPoison()
	}
	if folded := foldUniform(op, consts[0]); folded != nil {
		return folded
	}
	if dense, ok := consts[0].(payload.DenseAttr); ok && static && !source.Type().IsScalable() {
		start := Linearize(position, source.Type().Shape())
		if !t.IsVector() {
			return payload.FoldedTo(dense.At(int(start)))
		}
		return payload.FoldedTo(denseOf(t, func(lane int64) payload.Attr { return dense.At(int(start + lane)) }))
	}
	if found := traceExtract(op); found.source != nil && found.source.Type() == t {
		return found.source.Folded()
	}
	return nil
}

func retargetExtract(rw *payload.Rewriter, op *payload.Op) bool {
	changed := foldPosition(rw, op, op.Operand(0).Type())
	found := traceExtract(op)
	if found.source == nil || found.source.Type() == op.Result(0).Type() { // The latter is for foldExtract.
		return changed
	}
	rw.SetOperand(op, 0, found.source)
	setPosition(rw, op, found.position)
	return true
}

// traceExtract looks one step, or one chain of inserts, up from a vector.extract.
func traceExtract(op *payload.Op) origin {
	producer := op.Operand(0).Op()
	if !producer.Is(InsertName, TransposeName, BroadcastName, ExtractName, ShapeCastName,
		ShuffleName, ExtractStridedSliceName, InsertStridedSliceName, FromElementsName) {
		return origin{}
	}
	position, static := StaticPosition(op)
	t := op.Result(0).Type()
	if slices.Contains(position, PoisonIndex) || t.Rank() != producer.Result(0).Type().Rank()-len(position) {
		return origin{}
	}
	if IsBroadcastLike(producer) {
		if found := throughBroadcast(producer.Operand(0), Position(op), t); found.source != nil {
			return found
		}
	}
	if !static {
		return origin{}
	}
	switch producer.Name() {
	case ExtractName:
		if outer, static := StaticPosition(producer); static && len(outer)+len(position)+t.Rank() == producer.Operand(0).Type().Rank() {
			return originAt(producer.Operand(0), append(outer, position...))
		}
	case InsertName, TransposeName:
		return throughInserts(op.Operand(0), position)
	case ShuffleName:
		return throughShuffle(producer, position)
	case ShapeCastName:
		return throughShapeCast(producer, position, t)
	case ExtractStridedSliceName:
		return throughSlice(producer, position)
	case InsertStridedSliceName:
		return throughSliceInserts(producer, position)
	case FromElementsName:
		if !t.IsVector() {
			return origin{source: producer.Operand(int(Linearize(position, op.Operand(0).Type().Shape())))}
		}
	}
	return origin{}
}

// IsBroadcastLike reports whether op, which may be nil, is a broadcast or a shape cast that only adds leading dimensions.
func IsBroadcastLike(op *payload.Op) bool {
	return op.Is(BroadcastName) || op.Is(ShapeCastName) && endsWith(op.Result(0).Type(), op.Operand(0).Type())
}

// endsWith reports whether the last dimensions of t are those of tail.
func endsWith(t, tail *payload.Type) bool {
	return t.Rank() >= tail.Rank() && slices.Equal(DimsOf(t)[t.Rank()-tail.Rank():], DimsOf(tail))
}

func throughBroadcast(input *payload.Value, position []payload.Mixed, t *payload.Type) origin {
	if !endsWith(input.Type(), t) {
		return origin{}
	}
	position = position[len(position)-(input.Type().Rank()-t.Rank()):]
	for i := range position {
		if input.Type().Dim(i) == 1 {
			position[i] = payload.Static(0)
		}
	}
	return origin{input, position}
}

// throughInserts follows transposes, and inserts elsewhere, up to the value that supplies the position.
func throughInserts(start *payload.Value, position []int64) origin {
	// Each dimension that is taken whole is marked by a negative number, so that its order can be checked.
	whole := lists.Iota(-(start.Type().Rank() - len(position)), 0)
	full := slices.Concat(position, whole)
	v := start
	at := func(source *payload.Value, full []int64) origin {
		if lead := len(full) - len(whole); source != start && lead >= 0 && slices.Equal(full[lead:], whole) {
			return originAt(source, full[:lead])
		}
		return origin{}
	}
	for v.DefinedBy(InsertName, TransposeName) != nil {
		op := v.Op()
		if op.Is(TransposeName) {
			full = lists.Pick(full, linalg.InversePermutation(Permutation(op)))
			v = op.Operand(0)
			continue
		}
		inserted, static := StaticPosition(op)
		if !static || slices.Contains(inserted, PoisonIndex) {
			return origin{}
		}
		if slices.Equal(inserted, full[:len(inserted)]) {
			return at(op.Operand(0), full[len(inserted):])
		}
		if slices.EqualFunc(inserted, full[:len(inserted)], func(a, b int64) bool { return b < 0 || a == b }) {
			return origin{}
		}
		v = op.Operand(1)
	}
	return at(v, full)
}

func throughShuffle(shuffle *payload.Op, position []int64) origin {
	if len(position) != 1 || shuffle.Operand(0).Type().Rank() != 1 {
		return origin{}
	}
	row := shuffle.Ints("mask")[position[0]]
	size := shuffle.Operand(0).Type().Dim(0)
	if row < size {
		return originAt(shuffle.Operand(0), []int64{row})
	}
	return originAt(shuffle.Operand(1), []int64{row - size})
}

func throughShapeCast(cast *payload.Op, position []int64, t *payload.Type) origin {
	from := cast.Operand(0).Type()
	to := cast.Result(0).Type()
	if !endsWith(from, t) {
		return origin{}
	}
	n := Linearize(position, to.Shape()[:len(position)])
	return originAt(cast.Operand(0), Delinearize(n, from.Shape()[:from.Rank()-t.Rank()]))
}

func throughSlice(slice *payload.Op, position []int64) origin {
	from := slice.Operand(0).Type()
	to := slice.Result(0).Type()
	if !slices.Equal(from.Shape()[len(position):], to.Shape()[len(position):]) {
		return origin{}
	}
	return originAt(slice.Operand(0), shifted(position, slice.Ints("offsets"), 1))
}

// shifted adds a multiple of the offsets, as far as there are any, to a position.
func shifted(position, offsets []int64, factor int64) []int64 {
	sum := slices.Clone(position)
	for i := range min(len(sum), len(offsets)) {
		sum[i] += factor * offsets[i]
	}
	return sum
}

func throughSliceInserts(insert *payload.Op, position []int64) origin {
	shape := insert.Result(0).Type().Shape()
	wanted := box{
		slices.Concat(position, make([]int64, len(shape)-len(position))),
		slices.Concat(Repeat[int64](1, len(position)), shape[len(position):]),
	}
	insert = lastInsertOver(insert, wanted)
	if insert == nil {
		return origin{}
	}
	added := len(shape) - insert.Operand(0).Type().Rank()
	if added > len(position) {
		return origin{}
	}
	return originAt(insert.Operand(0), shifted(position, insert.Ints("offsets"), -1)[added:])
}
