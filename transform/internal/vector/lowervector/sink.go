package lowervector

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// Sink moves broadcasts and transposes below elementwise ops, and extracts above them.
func Sink() []*payload.Pattern {
	return []*payload.Pattern{
		{Name: "sink-transposes", Rewrite: sinkTransposes},
		{Name: "sink-broadcasts", Rewrite: sinkBroadcasts},
		{Name: "extract-before-elementwise", Root: vector.ExtractName, Rewrite: extractBeforeElementwise},
	}
}

// SinkIntoMemory narrows loads of which one part is used, and stores of one broadcast element.
func SinkIntoMemory() []*payload.Pattern {
	return []*payload.Pattern{
		{Name: "load-only-what-is-extracted", Root: vector.ExtractName, Rewrite: narrowLoad},
		replacing("store-before-broadcast", vector.StoreName, storeBeforeBroadcast),
	}
}

func sinkTransposes(rw *payload.Rewriter, op *payload.Op) error {
	const mixed = payload.NoMatch("the operands are not all constants or equal transposes")
	if !isLanewise(op) {
		return mixed
	}
	var last *payload.Op
	for _, operand := range op.Operands() {
		transpose := operand.DefinedBy(vector.TransposeName)
		switch {
		case transpose != nil && (last == nil || last.Attr("permutation") == transpose.Attr("permutation")):
			last = transpose
		case operand.Constant() == nil || !operand.Type().IsVector():
			return mixed
		}
	}
	if last == nil {
		return mixed
	}
	order := vector.Permutation(last)
	operands := lists.Map(op.Operands(), func(v *payload.Value) *payload.Value {
		if v.Constant() != nil {
			return vector.Transpose(rw.Builder, v, linalg.InversePermutation(order))
		}
		return v.Op().Operand(0)
	})
	result := remake(rw.Builder, op, operands, last.Operand(0).Type().WithElem(op.Result(0).Type().Elem()))
	rw.Replace(op, vector.Transpose(rw.Builder, result, order))
	return nil
}

func sinkBroadcasts(rw *payload.Rewriter, op *payload.Op) error {
	const mixed = payload.NoMatch("the operands are not all splat constants or broadcasts from one shape")
	if !isLanewise(op) || op.Is(vector.FMAName) {
		return mixed
	}
	var narrow *payload.Type
	for _, operand := range op.Operands() {
		if splat, ok := operand.Constant().(payload.DenseAttr); ok && splat.IsSplat() {
			continue
		}
		broadcast := operand.DefinedBy(vector.BroadcastName)
		if broadcast == nil {
			return mixed
		}
		t := broadcast.Operand(0).Type().WithElem(op.Result(0).Type().Elem())
		if narrow != nil && narrow != t {
			return mixed
		}
		narrow = t
	}
	if narrow == nil {
		return mixed
	}
	operands := lists.Map(op.Operands(), func(v *payload.Value) *payload.Value {
		if splat, ok := v.Constant().(payload.DenseAttr); ok {
			return rw.Constant(arith.Splat(narrow.WithElem(v.Type().Elem()), splat.At(0)))
		}
		return v.Op().Operand(0)
	})
	rw.Replace(op, vector.Broadcast(rw.Builder, remake(rw.Builder, op, operands, narrow), op.Result(0).Type()))
	return nil
}

func extractBeforeElementwise(rw *payload.Rewriter, op *payload.Op) error {
	producer := op.Operand(0).Op()
	t := op.Result(0).Type()
	position, static := vector.StaticPosition(op)
	if !static || !isLanewise(producer) || producer.Is(vector.FMAName) || op.Operand(0).OnlyUse() == nil ||
		len(slices.Compact(payload.TypesOf(producer.Operands()))) > 1 || t != vector.DropLeading(op.Operand(0).Type(), len(position)) {
		return payload.NoMatch("it is not the only use of an elementwise op on operands of one type")
	}
	rw.InsertBefore(producer)
	parts := lists.Map(producer.Operands(), func(v *payload.Value) *payload.Value { return vector.Extract(rw.Builder, v, position...) })
	rw.Replace(op, remake(rw.Builder, producer, parts, t))
	rw.Erase(producer)
	return nil
}

func narrowLoad(rw *payload.Rewriter, op *payload.Op) error {
	load := op.Operand(0).DefinedBy(vector.LoadName)
	whole := op.Operand(0).Type()
	t := op.Result(0).Type()
	if load == nil || op.Operand(0).OnlyUse() == nil || whole.IsScalable() ||
		load.Operand(0).Type().Elem().IsVector() || t.Elem().Width()%8 != 0 {
		return payload.NoMatch("it is not the only use of a load of whole bytes")
	}
	var dominance payload.Dominance
	if slices.ContainsFunc(op.Group("dynamic_position"), func(v *payload.Value) bool { return !dominance.Dominates(v, load) }) {
		return payload.NoMatch("the position is computed after the load")
	}
	rw.InsertBefore(load)
	indices := load.Group("indices")
	for i, offset := range vector.Position(op) {
		index := &indices[len(indices)-whole.Rank()+i]
		if !offset.Is(0) {
			*index = rw.Value("arith.addi", *index, rw.IndexValue(offset))
		}
	}
	if t.IsVector() {
		rw.Replace(op, vector.Load(rw.Builder, t, load.Operand(0), indices))
	} else {
		rw.Replace(op, memref.Load(rw.Builder, load.Operand(0), indices...))
	}
	rw.Erase(load)
	return nil
}

func storeBeforeBroadcast(b *payload.Builder, op *payload.Op, _ *payload.Value) (*payload.Value, error) {
	stored := op.Operand(0)
	base := op.Operand(1)
	broadcast := stored.DefinedBy(vector.BroadcastName)
	switch {
	case broadcast == nil || stored.OnlyUse() == nil ||
		len(vector.WithoutUnits(vector.DimsOf(stored.Type()))) > 0 || base.Type().Elem().IsVector():
		return nil, payload.NoMatch("it is not the only use of a broadcast to one lane")
	case broadcast.Operand(0).Type().IsVector():
		return resultOf(vector.Store(b, broadcast.Operand(0), base, op.Group("indices"))), nil
	}
	return resultOf(memref.Store(b, broadcast.Operand(0), base, op.Group("indices")...)), nil
}
