package bufferization

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/payload"
)

// CastOrCopy gives a buffer another type: by a cast where that cannot fail, and otherwise by
// copying it to a new buffer, which has a given alignment. It is nil if neither is possible.
func CastOrCopy(b *payload.Builder, buffer *payload.Value, t *payload.Type, alignment int64) *payload.Value {
	from := buffer.Type()
	switch {
	case from == t:
		return buffer
	case !t.IsRanked() && memref.CanCast(from, t), memref.CanCast(from, t) && memref.CastOnlyForgets(from, t.WithShape(from.Shape())):
		return memref.Cast(b, buffer, t)
	case !from.IsRanked() || !t.IsRanked() || from.Elem() != t.Elem() || from.Rank() != t.Rank():
		return nil
	}
	var sizes []*payload.Value
	for dim, size := range t.Shape() {
		if size == payload.Dynamic {
			sizes = append(sizes, b.Value("memref.dim", buffer, b.Index(int64(dim))))
		}
	}
	allocated := t
	if plain := t.WithLayout(nil); memref.CanCast(plain, t) && memref.LayoutSymbols(t) > 0 {
		allocated = plain
	}
	if memref.LayoutSymbols(allocated) > 0 {
		return nil
	}
	copied := b.Create("memref.alloc", memref.AllocSpec(allocated, sizes, alignment)).Result(0)
	memref.Copy(b, buffer, copied)
	return memref.Cast(b, copied, t)
}

// DefaultAlignment is the alignment, in bytes, of the buffers that bufferization allocates.
const DefaultAlignment = 64
