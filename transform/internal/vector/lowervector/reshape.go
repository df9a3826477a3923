package lowervector

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/ub"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/linear"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// Broadcast lowers vector.broadcast to broadcasts of scalars, and inserts.
func Broadcast() []*payload.Pattern {
	return []*payload.Pattern{unrolling("lower-broadcast", vector.BroadcastName, lowerBroadcast)}
}

// ShapeCast lowers vector.shape_cast to moves of the longest runs that both shapes share.
func ShapeCast() []*payload.Pattern {
	return []*payload.Pattern{unrolling("lower-shape-cast", vector.ShapeCastName, lowerShapeCast)}
}

// BitCast lowers vector.bitcast to rank 1.
func BitCast() []*payload.Pattern { return []*payload.Pattern{byRows(vector.BitCastName, ub.Poison)} }

// Interleave lowers vector.interleave and vector.deinterleave to rank 1.
func Interleave() []*payload.Pattern {
	return []*payload.Pattern{byRows(vector.InterleaveName, vector.Zero), byRows(vector.DeinterleaveName, vector.Zero)}
}

// InterleaveToShuffle turns a vector.interleave of fixed rows into a shuffle.
func InterleaveToShuffle() []*payload.Pattern {
	return []*payload.Pattern{unrolling("interleave-to-shuffle", vector.InterleaveName,
		func(b *payload.Builder, op *payload.Op, _ *payload.Value) (*payload.Value, error) {
			t := op.Operand(0).Type()
			if t.Rank() > 1 || t.IsScalable() {
				return nil, payload.NoMatch("the operands are not fixed rows")
			}
			return vector.Shuffle(b, op.Operand(0), op.Operand(1), vector.InterleavedRows(t.NumElements())), nil
		})}
}

// Gather lowers vector.gather to rank 1.
func Gather() []*payload.Pattern {
	return []*payload.Pattern{unrolling("unroll-gather", vector.GatherName,
		func(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
			t := op.Result(0).Type()
			if mask != nil || unrollableDepth(t) == 0 {
				return nil, notUnrollable
			}
			return fillRows(b, ub.Poison(b, t), 1, func(i ...int64) *payload.Value {
				operands := op.Operands()
				for lanewise := len(operands) - 3; lanewise < len(operands); lanewise++ {
					operands[lanewise] = row(b, operands[lanewise], i...)
				}
				return remake(b, op, operands, vector.DropLeading(t, 1))
			}), nil
		})}
}

// FromElements lowers vector.from_elements to rank 1.
func FromElements() []*payload.Pattern {
	return []*payload.Pattern{replacing("unroll-from-elements", vector.FromElementsName,
		func(b *payload.Builder, op *payload.Op, _ *payload.Value) (*payload.Value, error) {
			t := op.Result(0).Type()
			elements := op.Operands()
			if unrollableDepth(t) == 0 {
				return nil, notUnrollable
			}
			part := vector.DropLeading(t, 1)
			return fillRows(b, ub.Poison(b, t), 1, func(i ...int64) *payload.Value {
				return vector.FromElements(b, part, elements[i[0]*part.NumElements():][:part.NumElements()])
			}), nil
		})}
}

// ToElements lowers vector.to_elements to rank 1.
func ToElements() []*payload.Pattern {
	rewrite := func(rw *payload.Rewriter, op *payload.Op) error {
		source := op.Operand(0)
		if unrollableDepth(source.Type()) == 0 {
			return notUnrollable
		}
		var elements []*payload.Value
		for i := range source.Type().Dim(0) {
			elements = append(elements, vector.ToElements(rw.Builder, row(rw.Builder, source, i))...)
		}
		rw.Replace(op, elements...)
		return nil
	}
	return []*payload.Pattern{{Name: "unroll-to-elements", Root: vector.ToElementsName, Rewrite: rewrite}}
}

// Steps turns each vector.step of fixed size into a constant.
func Steps() []*payload.Pattern {
	return []*payload.Pattern{replacing("step-to-constant", vector.StepName,
		func(b *payload.Builder, op *payload.Op, _ *payload.Value) (*payload.Value, error) {
			t := op.Result(0).Type()
			if t.IsScalable() || t.NumElements() > MostUnrolledLanes {
				return nil, payload.NoMatch("the number of lanes is unknown, or too large for a constant")
			}
			return laneNumbers(b, t), nil
		})}
}

// laneNumbers builds the constant 0, 1, 2 and so on.
func laneNumbers(b *payload.Builder, t *payload.Type) *payload.Value {
	return b.Constant(payload.Dense(t, lists.Map(lists.Iota(0, t.NumElements()), func(i int64) payload.Attr {
		return payload.Int(t.Elem(), i)
	})...))
}

const notUnrollable = payload.NoMatch("the vector has no leading dimension that can be unrolled")

// byRows repeats an op that treats each innermost row alike, once per row.
func byRows(name string, blank func(*payload.Builder, *payload.Type) *payload.Value) *payload.Pattern {
	return &payload.Pattern{Name: "unroll-" + name, Root: name, Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
		b := rw.Builder
		t := op.Result(0).Type()
		depth := unrollableDepth(t)
		if depth == 0 {
			return notUnrollable
		}
		if err := checkUnrollable(op); err != nil {
			return err
		}
		results := vector.Repeat(blank(b, t), op.NumResults())
		for n := range shaped.Product(t.Shape()[:depth]) {
			position := vector.Delinearize(n, t.Shape()[:depth])
			operands := lists.Map(op.Operands(), func(v *payload.Value) *payload.Value { return row(b, v, position...) })
			part := b.Create(name, payload.Spec{Args: operands, Results: vector.Repeat(vector.DropLeading(t, depth), len(results))})
			for i := range results {
				results[i] = vector.Insert(b, part.Result(i), results[i], position...)
			}
		}
		rw.Replace(op, results...)
		return nil
	}}
}

func lowerBroadcast(b *payload.Builder, op *payload.Op, _ *payload.Value) (*payload.Value, error) {
	source := op.Operand(0)
	t := op.Result(0).Type()
	from := source.Type()
	switch {
	case !from.IsVector() || from == t:
		return nil, payload.NoMatch("a broadcast of a scalar is as low as it gets")
	case t.Rank() == 1 && !from.IsScalable():
		return vector.Broadcast(b, row(b, source, make([]int64, from.Rank())...), t), nil
	case unrollableDepth(t) == 0:
		return nil, notUnrollable
	}
	part := vector.DropLeading(t, 1)
	var repeated *payload.Value
	if from.Rank() < t.Rank() {
		repeated = vector.Broadcast(b, source, part)
	}
	return fillRows(b, ub.Poison(b, t), 1, func(i ...int64) *payload.Value {
		if repeated == nil || from.Rank() == t.Rank() && from.Dim(0) > 1 {
			repeated = vector.Broadcast(b, row(b, source, i...), part)
		}
		return repeated
	}), nil
}

func lowerShapeCast(b *payload.Builder, op *payload.Op, _ *payload.Value) (*payload.Value, error) {
	source := op.Operand(0)
	t := op.Result(0).Type()
	from := source.Type().Shape()
	to := t.Shape()
	if t.IsScalable() {
		return lowerScalableShapeCast(b, source, t)
	}
	for len(from) > 0 && len(to) > 0 && from[len(from)-1] == to[len(to)-1] {
		from = from[:len(from)-1]
		to = to[:len(to)-1]
	}
	if len(from) == 0 || len(to) == 0 || linear.GCD(from[len(from)-1], to[len(to)-1]) == 1 {
		return fillRows(b, ub.Poison(b, t), len(to), func(position ...int64) *payload.Value {
			return row(b, source, vector.Delinearize(vector.Linearize(position, to), from)...)
		}), nil
	}
	shared := t.Shape()[len(to):]
	at := func(offset int64) []int64 { return append([]int64{offset}, make([]int64, len(shared))...) }
	blank := ub.Poison(b, vector.DropLeading(t, len(to)-1))
	run := linear.GCD(from[len(from)-1], to[len(to)-1])
	return moveRuns(b, source, ub.Poison(b, t), from, to, run, func(sourceRow, resultRow *payload.Value, take, put int64) *payload.Value {
		if put == 0 {
			resultRow = blank
		}
		return vector.InsertSlice(b, vector.ExtractSlice(b, sourceRow, at(take), append([]int64{run}, shared...)), resultRow, at(put))
	}), nil
}

// moveRuns copies source to result in runs along the last of their leading dimensions, from and to.
// move puts the run at offset take of a source row into a result row, at offset put.
func moveRuns(b *payload.Builder, source, result *payload.Value, from, to []int64, run int64,
	move func(sourceRow, resultRow *payload.Value, take, put int64) *payload.Value) *payload.Value {
	var sourceRow, resultRow *payload.Value
	for n := int64(0); n < shaped.Product(to); n += run {
		taken := vector.Delinearize(n, from)
		placed := vector.Delinearize(n, to)
		take := taken[len(from)-1]
		put := placed[len(to)-1]
		if take == 0 {
			sourceRow = row(b, source, taken[:len(from)-1]...)
		}
		if put == 0 {
			resultRow = row(b, result, placed[:len(to)-1]...)
		}
		resultRow = move(sourceRow, resultRow, take, put)
		if put+run == to[len(to)-1] {
			result = vector.Insert(b, resultRow, result, placed[:len(to)-1]...)
		}
	}
	return result
}

func lowerScalableShapeCast(b *payload.Builder, source *payload.Value, t *payload.Type) (*payload.Value, error) {
	from := source.Type().Shape()
	to := t.Shape()
	have := from[len(from)-1]
	want := to[len(to)-1]
	run := min(have, want)
	if unrollableDepth(source.Type()) != len(from)-1 || unrollableDepth(t) != len(to)-1 || max(have, want)%run != 0 {
		return nil, payload.NoMatch("the scalable dimensions are not last, with one a multiple of the other")
	}
	at := func(name string, offset int64, result *payload.Type, args ...*payload.Value) *payload.Value {
		position := payload.NamedAttr{Name: "pos", Value: payload.Int(payload.I64, offset)}
		return b.Create(name, payload.Spec{Args: args, Results: []*payload.Type{result}, Attrs: []payload.NamedAttr{position}}).Result(0)
	}
	return moveRuns(b, source, ub.Poison(b, t), from, to, run, func(part, resultRow *payload.Value, take, put int64) *payload.Value {
		if run < have {
			part = at(vector.ScalableExtractName, take, vector.WithDim(part.Type(), 0, run), part)
		}
		if run < want {
			part = at(vector.ScalableInsertName, put, resultRow.Type(), part, resultRow)
		}
		return part
	}), nil
}
