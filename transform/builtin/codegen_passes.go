package builtin

import (
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/convert/approximate"
	"github.com/tinytile/tinytile/transform/internal/loop/layers"
	"github.com/tinytile/tinytile/transform/internal/loop/threads"
	"github.com/tinytile/tinytile/transform/internal/memory/bufferize"
	"github.com/tinytile/tinytile/transform/internal/memory/placement"
)

// codegenPasses make the decisions that every back end needs, so that an emitter only spells.
var codegenPasses = []*payload.Pass{
	{
		Name: "tinytile-outline-layers", Anchor: "builtin.module",
		Doc: "Moves each outermost loop without results into a private function, marked `tinytile.layer`, that can be compiled by itself.",
		Options: []payload.PassOption{
			{Name: "least-layers", Kind: payload.IntOption, Default: "4", Doc: "Leave a function that has fewer such loops."},
			{
				Name: "deep", Kind: payload.IntOption, Default: "48",
				Doc: "With so many outermost loops in the module, leave no function, and also move each run of ops whose results only the run uses.",
			},
			{Name: "merge", Kind: payload.BoolOption, Default: "true", Doc: "Let equal loops share one function."},
		},
		Run: func(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
			layers.Outline(rw, op, layers.Options{
				Least: options.Int("least-layers"), Deep: options.Int("deep"), Merge: options.Bool("merge"),
			})
			return nil
		},
	},
	{
		Name: "tinytile-share-workspace",
		Doc: "Makes the static buffers that a function's body allocates and frees views of one allocation, " +
			"in which those that are never needed at once overlap. Frees each dynamic one after its last use.",
		Run: func(rw *payload.Rewriter, op *payload.Op, _ payload.PassOptions) error {
			placement.ShareWorkspace(rw, op)
			return nil
		},
	},
	{
		Name: "tinytile-share-loops", Anchor: "builtin.module",
		Doc: "Chooses the parallel loops that threads share: the outermost ones without results that may have enough work. " +
			"Each becomes an scf.forall of one dimension, marked `tinytile.threads`, that only calls its outlined body.",
		Options: []payload.PassOption{{
			Name: "least-work", Kind: payload.IntOption, Default: "1048576",
			Doc: "Share no loop if all together are known to compute fewer elements, since starting a thread takes tens of microseconds.",
		}, {
			Name: "least-loop-work", Kind: payload.IntOption, Default: "131072",
			Doc: "Leave a loop that is known to compute fewer, and fewer than `least-work`.",
		}},
		Run: func(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
			threads.Share(rw, op, threads.Limits{Start: options.Int("least-work"), Loop: options.Int("least-loop-work")})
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
			{Name: "max-frame-bytes", Kind: payload.IntOption, Default: "131072", Doc: "The most for a function and a layer that it calls."},
		},
		Run: func(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
			placement.Place(rw, op, placement.Limits{Buffer: options.Int("max-buffer-bytes"), Frame: options.Int("max-frame-bytes")})
			return nil
		},
	},
	{
		Name: "tinytile-expand-math", Anchor: "builtin.module",
		Doc: "Replaces exponentials, logarithms, powers, erf, erfc, sin, cos, tan, tanh, rsqrt and round on vectors of f32 or narrower floats " +
			"by plain arithmetic, mostly in private functions. Infinities and NaN are treated as in the C library.",
		Options: []payload.PassOption{{
			Name: "inline", Kind: payload.BoolOption, Default: "false", Doc: "Put the arithmetic in place of each op, and make no functions.",
		}},
		Run: func(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
			approximate.Expand(rw, op, options.Bool("inline"))
			return nil
		},
	},
}
