package canon

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/payload"
)

var gpuPatterns = []*payload.Pattern{
	{Name: "repeated-barrier", Root: gpu.BarrierName, Rewrite: eraseRepeatedBarrier},
	{Name: "only-id", Root: gpu.LaunchName, Rewrite: foldOnlyIDs},
}

// barrier; barrier => barrier
func eraseRepeatedBarrier(rw *payload.Rewriter, op *payload.Op) error {
	if !op.Next().Is(gpu.BarrierName) {
		return payload.NoMatch("no barrier follows it")
	}
	rw.Erase(op)
	return nil
}

// An id along an axis of size 1 => 0
func foldOnlyIDs(rw *payload.Rewriter, launch *payload.Op) error {
	var zero *payload.Value
	for _, level := range [...]gpu.Level{gpu.Blocks, gpu.Threads} {
		for axis, id := range level.IDs(launch) {
			if !id.IsUsed() || !level.Sizes(launch)[axis].Mixed().Is(1) {
				continue
			}
			if zero == nil {
				zero = rw.At(payload.AtStart(launch.Body())).Index(0)
			}
			rw.ReplaceUses(id, zero)
		}
	}
	if zero == nil {
		return payload.NoMatch("it uses no id along an axis of size 1")
	}
	return nil
}
