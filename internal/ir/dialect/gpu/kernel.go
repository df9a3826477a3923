package gpu

import (
	"math"
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// workgroupCount says how many of a kernel's own buffers are in workgroup memory. The rest are private.
const workgroupCount = "workgroup_attributions"

// Kernel is a view of a gpu.launch or a gpu.func. The last arguments of its body are its own buffers, called attributions.
type Kernel struct{ *payload.Op }

// Parameters is the arguments of the body that are no attributions: the ids and sizes of a launch, or a function's inputs.
func (k Kernel) Parameters() []*payload.Value { return k.Body().Args()[:k.numParameters()] }

func (k Kernel) numParameters() int {
	if k.Is(FuncName) {
		return len(k.Attr("function_type").(*payload.Type).Inputs())
	}
	if HasClusters(k.Op) {
		return len(launchParameters) * Axes
	}
	return (len(launchParameters) - clusterParameters) * Axes
}

func (k Kernel) numWorkgroup() int {
	count, _ := k.Attr(workgroupCount).(payload.IntAttr)
	return int(count.Value)
}

// Attributions is the kernel's own buffers in the Workgroup or the Private space.
func (k Kernel) Attributions(space Space) []*payload.Value {
	own := k.Body().Args()[k.numParameters():]
	if space == Workgroup {
		return own[:k.numWorkgroup():k.numWorkgroup()]
	}
	return own[k.numWorkgroup():]
}

// Attribute gives the kernel one more buffer, in the Workgroup or the Private space.
func (k Kernel) Attribute(rw *payload.Rewriter, space Space, t *payload.Type) *payload.Value {
	if space == Private {
		return rw.AddArg(k.Body(), t)
	}
	count := k.numWorkgroup()
	rw.SetAttr(k.Op, workgroupCount, payload.Int(payload.I64, int64(count+1)))
	return rw.InsertArg(k.Body(), k.numParameters()+count, t)
}

// NewKernel makes a gpu.func for a launch's body, with a block that has the inputs and the launch's attributions, and no ops.
func NewKernel(b *payload.Builder, name string, inputs []*payload.Type, launch Kernel) Kernel {
	own := launch.Body().Args()[launch.numParameters():]
	attrs := []payload.NamedAttr{
		{Name: "sym_name", Value: payload.StringAttr(name)}, {Name: "function_type", Value: payload.FunctionOf(inputs, nil)},
		{Name: KernelAttr, Value: payload.UnitAttr{}},
		{Name: workgroupCount, Value: payload.Int(payload.I64, int64(launch.numWorkgroup()))},
	}
	for attr, level := range map[string]Level{"known_block_size": Threads, "known_grid_size": Blocks} {
		sizes := level.KnownSizes(launch.Op)
		if sizes != nil && slices.Max(sizes) <= math.MaxInt32 {
			attrs = append(attrs, payload.NamedAttr{Name: attr, Value: payload.DenseInts(payload.I32, sizes)})
		}
	}
	body := payload.NewBlock(slices.Concat(inputs, payload.TypesOf(own))...)
	return Kernel{b.Create(FuncName, payload.Spec{Attrs: attrs, Regions: []*payload.Region{payload.NewRegion(body)}})}
}

func (k Kernel) verify() error {
	if k.Body() == nil || k.numWorkgroup() < 0 || k.Body().NumArgs() < k.numParameters()+k.numWorkgroup() {
		return k.Errorf("it needs a body with %d arguments, and then one for each of its buffers", k.numParameters())
	}
	for _, space := range [...]Space{Workgroup, Private} {
		for _, buffer := range k.Attributions(space) {
			t := buffer.Type()
			if !t.IsMemRef() || !t.IsRanked() {
				return k.Errorf("a %v buffer must be a ranked memref, not %v", space, t)
			}
			named, _ := t.MemorySpace().(payload.DialectAttr)
			if named.Name == "gpu.address_space" && SpaceOf(t) != space {
				return k.Errorf("a %v buffer cannot be in %v", space, named)
			}
		}
	}
	return nil
}

// ParameterFor returns what an operand of a gpu.launch_func becomes in its gpu.func. It is nil for any other use.
func ParameterFor(use *payload.Use, symbols *payload.Symbols) *payload.Value {
	launch := use.Owner()
	if !launch.Is(LaunchFuncName) || launch.Named("asyncObject") != nil {
		return nil
	}
	kernel := symbols.Resolve(launch, launch.Attr("kernel"))
	position := use.Index() - (launch.NumOperands() - len(launch.Group(KernelOperands)))
	if !kernel.Is(FuncName) || position < 0 {
		return nil
	}
	return kernel.Body().Arg(position)
}
