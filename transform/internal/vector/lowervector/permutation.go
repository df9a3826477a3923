package lowervector

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// TransferPermutation moves the permutations and leading broadcasts of transfers into separate ops.
func TransferPermutation() []*payload.Pattern {
	ifPermuted := func(name, root string, build builder) *payload.Pattern {
		return replacing(name, root, func(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
			if (vector.Transfer{Op: op}).PermutationMap().IsMinorIdentity() {
				return nil, notPermuted
			}
			return build(b, op, mask)
		})
	}
	return []*payload.Pattern{
		ifPermuted("read-then-transpose", vector.TransferReadName, readThenTranspose),
		ifPermuted("transpose-then-write", vector.TransferWriteName, transposeThenWrite),
		ifPermuted("read-then-broadcast", vector.TransferReadName, readThenBroadcast),
		ifPermuted("write-along-skipped-dims", vector.TransferWriteName, writeAlongSkippedDims),
	}
}

// minorPlaces gives each vector dimension its place in a transfer that runs along the last
// dimensions of the base, in order; broadcasts fill the gaps. It fails if an axis lies further out.
func minorPlaces(t vector.Transfer) ([]int64, bool) {
	axes := t.Axes()
	first := t.Base().Type().Rank() - len(axes)
	places := make([]int64, len(axes))
	taken := make([]bool, len(axes))
	for i, axis := range axes {
		if axis == vector.Broadcasted {
			continue
		}
		if axis < first {
			return nil, false
		}
		places[i] = int64(axis - first)
		taken[axis-first] = true
	}
	for i, axis := range axes {
		if axis == vector.Broadcasted {
			places[i] = int64(slices.Index(taken, false))
			taken[places[i]] = true
		}
	}
	return places, len(axes) == t.VectorType().Rank()
}

// runsAlongLastDims reports whether each axis is a broadcast or the matching one of the base's last.
func runsAlongLastDims(rank int, axes []int) bool {
	for i, axis := range axes {
		if axis != vector.Broadcasted && axis != rank-len(axes)+i {
			return false
		}
	}
	return len(axes) <= rank
}

// reordered is the window of a transfer whose vector is transposed by order.
func reordered(t vector.Transfer, order []int64) vector.Window {
	w := t.Window()
	w.Map = w.Map.WithResults(lists.Pick(w.Map.Results(), order)...)
	w.InBounds = lists.Pick(w.InBounds, order)
	return w
}

const notPermuted = payload.NoMatch("the transfer is in a vector.mask, or does not permute the base's last dimensions")

func readThenTranspose(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
	read := vector.Transfer{Op: op}
	places, ok := minorPlaces(read)
	if mask != nil || !ok || slices.IsSorted(places) {
		return nil, notPermuted
	}
	order := linalg.InversePermutation(places)
	t := read.VectorType()
	return vector.Transpose(b,
		reordered(read, order).Read(b, vector.TypeOf(lists.Pick(vector.DimsOf(t), order), t.Elem())), places), nil
}

func transposeThenWrite(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
	write := vector.Transfer{Op: op}
	places, ok := minorPlaces(write)
	if mask != nil || !ok || slices.IsSorted(places) {
		return nil, notPermuted
	}
	order := linalg.InversePermutation(places)
	return resultOf(reordered(write, order).Write(b, vector.Transpose(b, write.Vector(), order))), nil
}

func readThenBroadcast(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
	read := vector.Transfer{Op: op}
	axes := read.Axes()
	rank := read.Base().Type().Rank()
	lead := 0
	for lead < len(axes) && axes[lead] == vector.Broadcasted {
		lead++
	}
	if mask != nil || lead == 0 || !runsAlongLastDims(rank, axes[lead:]) {
		return nil, payload.NoMatch("the read does not start with broadcasts that can be split off")
	}
	w := read.Window()
	t := read.VectorType()
	w.Map = vector.MapOfAxes(rank, axes[lead:])
	w.InBounds = w.InBounds[lead:]
	return vector.Broadcast(b, w.Read(b, vector.TypeOf(vector.DimsOf(t)[lead:], t.Elem())), t), nil
}

// writeAlongSkippedDims gives the vector a unit dimension for each inner one of the base that the
// write skips, which leaves a plain permutation.
func writeAlongSkippedDims(b *payload.Builder, op *payload.Op, mask *payload.Value) (*payload.Value, error) {
	write := vector.Transfer{Op: op}
	axes := write.Axes()
	rank := write.Base().Type().Rank()
	if _, ok := minorPlaces(write); ok || mask != nil || len(axes) != write.VectorType().Rank() {
		return nil, payload.NoMatch("the write skips no inner dimension, or is in a vector.mask")
	}
	var skipped []int
	for axis := slices.Min(axes); axis < rank; axis++ {
		if !slices.Contains(axes, axis) {
			skipped = append(skipped, axis)
		}
	}
	w := write.Window()
	v := withLeadingUnits(b, write.Vector(), len(skipped))
	if w.Mask != nil {
		have := slices.Concat(skipped, slices.Sorted(slices.Values(axes)))
		order := lists.Map(slices.Sorted(slices.Values(have)), func(axis int) int64 { return int64(slices.Index(have, axis)) })
		w.Mask = vector.Transpose(b, withLeadingUnits(b, w.Mask, len(skipped)), order)
	}
	w.Map = vector.MapOfAxes(rank, slices.Concat(skipped, axes))
	w.InBounds = append(vector.Repeat(true, len(skipped)), w.InBounds...)
	return resultOf(w.Write(b, v)), nil
}

func withLeadingUnits(b *payload.Builder, v *payload.Value, count int) *payload.Value {
	return vector.Broadcast(b, v, vector.TypeOf(append(vector.Repeat(vector.Unit, count), vector.DimsOf(v.Type())...), v.Type().Elem()))
}
