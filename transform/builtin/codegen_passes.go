package builtin

import (
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/convert/approximate"
	"github.com/tinytile/tinytile/transform/internal/loop/threads"
	"github.com/tinytile/tinytile/transform/internal/memory/bufferize"
	"github.com/tinytile/tinytile/transform/internal/memory/placement"
)

// codegenPasses make the decisions that every back end needs, so that an emitter only spells.
var codegenPasses = []*payload.Pass{
	{
		Name: "tinytile-share-loops", Anchor: "builtin.module",
		Doc: "Chooses the parallel loops that threads share: the outermost ones without results that may have enough work. " +
			"Each becomes an scf.forall of one dimension, marked `tinytile.threads`, that only calls its outlined body.",
		Options: []payload.PassOption{{
			Name: "least-work", Kind: payload.IntOption, Default: "1048576",
			Doc: "Leave a loop that is known to compute fewer elements, since starting a thread takes tens of microseconds.",
		}},
		Run: func(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
			threads.Share(rw, op, options.Int("least-work"))
			return nil
		},
	},
	{
		Name: "tinytile-restrict-tensors",
		Doc: "Marks each bufferization.to_tensor `restrict`, as bufferization needs, by giving it a copy of its buffer. " +
			"One that is returned at once needs no copy.",
		Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
			bufferize.RestrictTensors(rw, op)
			return nil
		},
	},
	{
		Name: "tinytile-place-buffers",
		Doc: "Puts each buffer on the stack or the heap, and frees it where it dies. " +
			"Afterwards every memref.alloca has a static size and stays in its block. No signature changes, and nothing is copied.",
		Options: []payload.PassOption{
			{Name: "max-buffer-bytes", Kind: payload.IntOption, Default: "32768", Doc: "The largest buffer to put on the stack."},
			{Name: "max-frame-bytes", Kind: payload.IntOption, Default: "131072", Doc: "The most that one function puts there."},
		},
		Run: func(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
			placement.Place(rw, op, placement.Limits{Buffer: options.Int("max-buffer-bytes"), Frame: options.Int("max-frame-bytes")})
			return nil
		},
	},
	{
		Name: "tinytile-expand-math", Anchor: "builtin.module",
		Doc: "Replaces math.exp and math.tanh on vectors of f32, f16 and bf16 by calls of private functions that do plain arithmetic. " +
			"On f32 they stay within 2 units in the last place, and treat infinities and NaN as the C library does.",
		Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
			approximate.Expand(rw, op)
			return nil
		},
	},
}
