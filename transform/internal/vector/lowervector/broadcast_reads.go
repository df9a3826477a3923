package lowervector

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
)

// BroadcastReads has a read that repeats one element along its last dimension read that element once.
// TransfersToLoops would load it again for each lane, in a loop that LLVM undoes only for short vectors.
//
//	read(m[i, j], (d0, d1) -> (d0, 0)): 6x64  =>  broadcast(read(m[i, j], (d0, d1) -> (d0, 0)): 6x1)
func BroadcastReads() []*payload.Pattern {
	return []*payload.Pattern{replacing("read-once-then-stretch", vector.TransferReadName, readOnceThenStretch)}
}

func readOnceThenStretch(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
	read := vector.Transfer{Op: op}
	t := read.VectorType()
	axes := read.Axes()
	dims := slices.Clone(vector.DimsOf(t))
	last := len(dims) - 1
	if mask != nil || last < 0 || len(axes) != len(dims) || axes[last] != vector.Broadcasted || dims[last] == vector.Unit {
		return nil, payload.NoMatch("the read does not repeat an element along its last dimension")
	}
	dims[last] = vector.Unit
	return vector.Broadcast(b, read.Window().Read(b, vector.TypeOf(dims, t.Elem())), t), nil
}
