package togpu

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/structured/toloops"
)

// Prepare makes the decisions about kernels that an emitter only spells. Afterwards:
//
//   - every kernel is a gpu.func, whose memref arguments are all in global memory;
//   - its other buffers have static sizes, and are its attributions or, in private memory, memref.alloca;
//   - threads work together only through barriers and, with shuffles, by reading one lane;
//   - the host manages no device memory and no tokens: the runtime moves buffers, and runs kernels in order.
func Prepare(rw *payload.Rewriter, module *payload.Op, shuffles bool) error {
	if err := dropDeviceManagement(rw, module); err != nil {
		return err
	}
	for _, launch := range module.Find(gpu.LaunchName) {
		gatherOperands(rw, launch)
	}
	if err := Outline(rw, module); err != nil {
		return err
	}
	var symbols payload.Symbols
	launches := map[*payload.Op][]*payload.Op{}
	for _, launch := range module.Find(gpu.LaunchFuncName) {
		kernel := symbols.Resolve(launch, launch.Attr("kernel"))
		if !kernel.Is(gpu.FuncName) {
			return launch.Errorf("%v is compiled already, and no gpu.func", launch.Attr("kernel"))
		}
		launches[kernel] = append(launches[kernel], launch)
	}
	for _, holder := range module.Find(gpu.ModuleName) {
		for _, function := range holder.Find(gpu.FuncName, "func.func") {
			if err := prepareFunction(rw, function, launches[function], shuffles); err != nil {
				return err
			}
		}
	}
	if module.HasAttr(gpu.ContainerAttr) {
		announceHostAccesses(rw, module)
	}
	return nil
}

func dropDeviceManagement(rw *payload.Rewriter, module *payload.Op) error {
	for _, op := range module.Find(gpu.LaunchName, gpu.LaunchFuncName, "gpu.alloc", "gpu.dealloc", "gpu.memcpy", "gpu.memset", "gpu.wait") {
		rw.SetGroup(op, "asyncDependencies")
	}
	for _, op := range module.Find("gpu.alloc", "gpu.dealloc", "gpu.memcpy", "gpu.memset", "gpu.wait") {
		if gpu.Token(op) != nil && gpu.Token(op).IsUsed() {
			return op.Errorf("its token is passed on, and only gpu ops can wait for one")
		}
		rw.InsertBefore(op)
		switch op.Name() {
		case "gpu.alloc":
			rw.ReplaceUses(op.Result(0), memref.Alloc(rw.Builder, op.Result(0).Type(), op.Group("dynamicSizes")...))
		case "gpu.dealloc":
			memref.Dealloc(rw.Builder, op.Named("memref"))
		case "gpu.memcpy":
			memref.Copy(rw.Builder, op.Named("src"), op.Named("dst"))
		case "gpu.memset":
			if _, err := toloops.ToLoops(rw, linalg.Fill(rw.Builder, op.Named("value"), op.Named("dst")), toloops.ForLoops); err != nil {
				return err
			}
		}
		rw.Erase(op)
	}
	for _, op := range module.Find("gpu.host_register", "gpu.host_unregister") {
		unranked := op.Operand(0)
		rw.Erase(op)
		eraseIfDead(rw, unranked)
	}
	return nil
}

func eraseIfDead(rw *payload.Rewriter, v *payload.Value) {
	if v.Op() != nil && !v.Op().IsErased() && v.Op().IsDead() {
		rw.Erase(v.Op())
	}
}

// gatherOperands moves constants, and the views of memory that the host does not have, into a launch; and globals out of it.
func gatherOperands(rw *payload.Rewriter, launch *payload.Op) {
	sink(rw, launch, func(v *payload.Value) bool {
		return v.Constant() != nil || gpu.SpaceOf(v.Type()) != gpu.Global && (trait.Has[trait.View](v.Op()) || memref.IsAllocation(v))
	})
	for _, get := range launch.Find("memref.get_global") {
		if gpu.SpaceOf(get.Result(0).Type()) == gpu.Global {
			rw.Move(get, payload.Before(launch))
		}
	}
}

func prepareFunction(rw *payload.Rewriter, function *payload.Op, launches []*payload.Op, shuffles bool) error {
	if function.Body() == nil {
		return nil
	}
	if len(launches) > 0 {
		if err := adoptArguments(rw, gpu.Kernel{Op: function}, launches); err != nil {
			return err
		}
		if err := adoptWorkgroupBuffers(rw, gpu.Kernel{Op: function}, launches); err != nil {
			return err
		}
	}
	for _, allocation := range function.Find("memref.alloc", "memref.alloca") {
		space := gpu.SpaceOf(allocation.Result(0).Type())
		switch {
		case boundedShape(allocation) == nil:
			return allocation.Errorf("a buffer in a kernel needs a static bound on its size, and the default layout").
				Helpf("tile the op that it serves, or allocate it before the launch")
		case space != gpu.Workgroup:
			rw.InsertBefore(allocation)
			moveTo(rw, allocation, memref.Alloca(rw.At(payload.AtStart(function.Body())), roomFor(allocation, gpu.Private)))
		case function.HasAttr(gpu.KernelAttr):
			moveTo(rw, allocation, gpu.Kernel{Op: function}.Attribute(rw, space, roomFor(allocation, space)))
		default:
			return allocation.Errorf("only a kernel can have workgroup memory, and not a function that one calls")
		}
	}
	return expander{rw, function, shuffles}.run()
}

// adoptArguments turns each argument in workgroup or private memory, which the host cannot pass, into an attribution.
func adoptArguments(rw *payload.Rewriter, kernel gpu.Kernel, launches []*payload.Op) error {
	for i, parameter := range slices.Backward(slices.Clone(kernel.Parameters())) {
		t := parameter.Type()
		if gpu.SpaceOf(t) == gpu.Global {
			continue
		}
		for _, launch := range launches {
			operands := launch.Group(gpu.KernelOperands)
			if !t.IsStatic() || t.Layout() != nil || !memref.IsAllocation(alias.Base(operands[i])) {
				return launch.Errorf("argument %d is in %v memory, so it must be a whole allocation of static shape", i, gpu.SpaceOf(t))
			}
			rw.SetGroup(launch, gpu.KernelOperands, slices.Delete(operands, i, i+1)...)
		}
		rw.ReplaceUses(parameter, kernel.Attribute(rw, gpu.SpaceOf(t), t))
		inputs := slices.Delete(payload.TypesOf(kernel.Parameters()), i, i+1)
		rw.EraseArg(kernel.Body(), i)
		rw.SetAttr(kernel.Op, "function_type", payload.FunctionOf(inputs, nil))
		rw.SetAttr(kernel.Op, "arg_attrs", nil)
	}
	return nil
}

// adoptWorkgroupBuffers turns the workgroup globals that a kernel uses, and its dynamic workgroup memory, into attributions.
func adoptWorkgroupBuffers(rw *payload.Rewriter, kernel gpu.Kernel, launches []*payload.Op) error {
	adopted := map[payload.Attr]*payload.Value{}
	for _, op := range kernel.Find("memref.get_global", "gpu.dynamic_shared_memory") {
		t := op.Result(0).Type()
		if gpu.SpaceOf(t) != gpu.Workgroup {
			return op.Errorf("a kernel cannot reach a global of its gpu.module; pass the buffer as an argument")
		}
		if !t.IsStatic() {
			bytes, known := mostSharedBytes(launches)
			if !known {
				return op.Errorf("each launch must give a constant dynamic_shared_memory_size")
			}
			t = t.WithShape([]int64{bytes})
		}
		name := trait.GlobalOf(op.Result(0))
		if adopted[name] == nil {
			adopted[name] = kernel.Attribute(rw, gpu.Workgroup, t)
		}
		rw.InsertBefore(op)
		rw.Replace(op, memref.Cast(rw.Builder, adopted[name], op.Result(0).Type()))
	}
	return nil
}

func mostSharedBytes(launches []*payload.Op) (most int64, known bool) {
	for _, launch := range launches {
		if launch.Named(gpu.SharedBytes) == nil {
			return 0, false
		}
		bytes, known := launch.Named(gpu.SharedBytes).ConstantInt()
		if !known {
			return 0, false
		}
		most = max(most, bytes)
	}
	return most, true
}
