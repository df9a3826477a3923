package builtin

import (
	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/convert/togpu"
)

var launchDef = payload.OpDef{
	Name: "transform.tinytile.launch",
	Doc: "Runs each target, on memrefs, as a kernel, and returns the gpu.launch: an scf.forall with a block for each iteration, any " +
		"other op as one block. The threads of a block share each inner scf.forall, structured op and copy, of any size, with " +
		"barriers between them; they share the terms of a reduction that has few results. The block's buffers go to workgroup " +
		"memory, up to the given bytes, and then to global memory. No mapping is needed. Silenceable if the target is on tensors, " +
		"calls a function, or allocates without a bound.",
	Operands: append(targetOperand[:1:1], paramSlots("threads", "workgroup_bytes")...),
	Results:  oneResult,
	Format:   "$target `threads` $threads `workgroup_bytes` $workgroup_bytes" + signatureFormat,
	Impls:    []any{&transform.Semantics{Consumes: onTarget, WritesPayload: true, DropsLostOps: true, Each: launchKernel}},
}

func launchKernel(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	sizes, err := singleNumbers(s, op.Operands()[1:])
	if err != nil {
		return nil, err
	}
	launch, err := togpu.Launch(s.Rewriter(), target, togpu.LaunchOptions{Threads: sizes[0], WorkgroupBytes: sizes[1]})
	return bind(launch), declined(target, err)
}

var privatizeDef = payload.OpDef{
	Name: "transform.tinytile.privatize_accumulators",
	Doc: "In each target gpu.launch or gpu.func, has every structured op that reduces into at most the given number of elements " +
		"accumulate in private memory, across the loops around it that leave its init alone. Silenceable on any other target.",
	Operands: append(targetOperand[:1:1], paramSlots("most_elements")...),
	Format:   "$target `up_to` $most_elements attr-dict `:` type(operands)",
	Impls:    []any{&transform.Semantics{WritesPayload: true, Each: privatize}},
}

func privatize(s transform.State, op, target *payload.Op) ([]handles.Binding, error) {
	most, err := singleNumbers(s, op.Operands()[1:])
	if err != nil {
		return nil, err
	}
	if !target.Is(gpu.LaunchName, gpu.FuncName) {
		return nil, transform.Silenceable(target, "it takes a gpu.launch or a gpu.func, and not %s", target.Name())
	}
	togpu.PrivatizeAccumulators(s.Rewriter(), target, most[0])
	return nil, nil
}

var prepareKernelsPass = payload.Pass{
	Name: "tinytile-prepare-kernels", Anchor: "builtin.module",
	Doc: "Outlines each gpu.launch, gives every buffer of a kernel a static size in workgroup or private memory, expands reductions " +
		"and subgroup ops to barriers, and leaves the device's memory and queue to the runtime.",
	Options: []payload.PassOption{{
		Name: "shuffles", Kind: payload.BoolOption, Default: "false",
		Doc: "The device can read another lane, so subgroup ops become `gpu.shuffle idx` and need no workgroup memory.",
	}},
	Run: func(rw *payload.Rewriter, op *payload.Op, options payload.PassOptions) error {
		return togpu.Prepare(rw, op, options.Bool("shuffles"))
	},
}
