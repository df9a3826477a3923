package lowervector

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// Transfers turns contiguous, in-bounds transfers on memrefs, up to a rank, into loads and stores.
func Transfers(maxRank int64) []*payload.Pattern {
	lower := func(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
		t := vector.Transfer{Op: op}
		base := t.Base().Type()
		rank := t.VectorType().Rank()
		switch {
		case mask != nil || int64(rank) > maxRank || t.Mask() != nil && rank != 1:
			return nil, payload.NoMatch("the rank is too high, or the transfer is in a vector.mask")
		case t.MayOverrun() || !vector.HasUnitInnerStride(base) || !runsAlongLastDims(base.Rank(), t.Axes()):
			return nil, payload.NoMatch("it is no contiguous, in-bounds access to a memref")
		case base.Elem() != t.VectorType().Elem() && base.Elem() != storedType(t):
			return nil, payload.NoMatch("the vector and the memref differ in element type")
		case t.IsRead():
			return vector.Broadcast(b, loadOf(b, t), t.VectorType()), nil
		case t.Mask() != nil:
			return resultOf(b.Create(vector.MaskedStoreName,
				payload.Spec{Operands: [][]*payload.Value{{t.Base()}, t.Indices(), {t.Mask()}, {t.Vector()}}})), nil
		}
		return resultOf(vector.Store(b, t.Vector(), t.Base(), t.Indices())), nil
	}
	return []*payload.Pattern{
		replacing("read-to-load", vector.TransferReadName, lower), replacing("write-to-store", vector.TransferWriteName, lower),
	}
}

// storedType is a transfer's vector with one lane in each dimension that is broadcast.
func storedType(t vector.Transfer) *payload.Type {
	dims := vector.DimsOf(t.VectorType())
	for i, axis := range t.Axes() {
		if axis == vector.Broadcasted {
			dims[i] = vector.Unit
		}
	}
	return vector.TypeOf(dims, t.VectorType().Elem())
}

func loadOf(b *payload.Builder, read vector.Transfer) *payload.Value {
	t := storedType(read)
	if read.Mask() == nil {
		return vector.Load(b, t, read.Base(), read.Indices())
	}
	operands := [][]*payload.Value{{read.Base()}, read.Indices(), {read.Mask()}, {vector.Broadcast(b, read.Padding(), t)}}
	return b.Create(vector.MaskedLoadName, payload.Spec{Operands: operands, Results: []*payload.Type{t}}).Result(0)
}
