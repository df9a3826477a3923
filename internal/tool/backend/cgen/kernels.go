package cgen

import (
	"fmt"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/internal/ir/target"
	"github.com/tinytile/tinytile/payload"
)

// Spelling is what sets one language for kernels apart. All else is the C of the host, with one lane to a variable.
// Its headers define TT_GLOBAL and TT_WORKGROUP, which qualify pointers, and TT_COMPARE_AND_SWAP_32 and _64.
type Spelling struct {
	// Kernel starts a definition. Sized follows it where the block is known, and takes x, y, z and their product.
	Kernel, Sized string
	// Shared declares an array in workgroup memory.
	Shared string
	// IDs gives, by the name of the op, an expression that takes the axis as a number and as a letter.
	IDs     map[string]string
	Barrier string
	// ReadLane takes a value, the lane to read, and how many lanes take part. It is empty where no lane can read another.
	ReadLane string
}

// KernelName is the name of the kernel at a position in KernelsOf.
func KernelName(position int) string { return fmt.Sprint("tt_kernel_", position) }

// KernelsOf lists the kernels of a module that tinytile-prepare-kernels has left.
func KernelsOf(module *payload.Op) (kernels []*payload.Op) {
	for holder := range module.Body().Ops() {
		if !holder.Is(gpu.ModuleName) {
			continue
		}
		for function := range holder.Body().Ops() {
			if function.HasAttr(gpu.KernelAttr) {
				kernels = append(kernels, function)
			}
		}
	}
	return kernels
}

// DeviceCode returns the definitions of a module's kernels, and of what they call. It relies on ScalarRuntime.
func DeviceCode(module *payload.Op, spelling Spelling) (text string, err error) {
	_, err = generate(Options{Target: target.Target{Name: deviceSide}}, func(u *unit) string {
		spelling.addRules(u.rules)
		for position, kernel := range KernelsOf(module) {
			u.newFunction(kernel).kernel(gpu.Kernel{Op: kernel}, KernelName(position), spelling)
		}
		text = strings.ReplaceAll(u.prelude.String()+u.bodies.String(), "static void ", "HELPER void ") // CUDA marks each function.
		return ""
	})
	return text, err
}

// ScalarRuntime is the part of the runtime that kernels share with the host.
func ScalarRuntime() string {
	_, rest, _ := strings.Cut(baseText, "// Kernels share what follows.\n")
	shared, _, _ := strings.Cut(rest, "// Kernels share no more.\n")
	return shared
}

// deviceSide names the target of kernels, which has no vector registers.
const deviceSide = "device"

func (u *unit) onDevice() bool { return u.options.Target.Name == deviceSide }

// qualifier says, on a device, which memory a memref's pointers are to.
func (u *unit) qualifier(t *payload.Type) string {
	if !u.onDevice() {
		return ""
	}
	return [...]string{gpu.Global: "TT_GLOBAL ", gpu.Workgroup: "TT_WORKGROUP ", gpu.Private: ""}[gpu.SpaceOf(t)]
}

// pointerTo is the C type of a memref's base.
func (f *function) pointerTo(t *payload.Type) string {
	return f.qualifier(t) + f.storage(t.Elem().Elem()) + "*"
}

// kernel takes the flag that a failed assertion sets, and then what launchKernel passes. A buffer comes as the device's
// allocation and the bytes to skip in it, since OpenCL can pass no pointer into the middle of one.
func (f *function) kernel(k gpu.Kernel, name string, spelling Spelling) {
	parameters := []string{"tt_call* call"}
	for _, arg := range k.Parameters() {
		held, variables := f.variables(arg.Type(), "a")
		f.values[arg] = held
		if arg.Type().IsMemRef() {
			base := variables[0].name
			variables = variables[1:]
			parameters = append(parameters, fmt.Sprintf("TT_GLOBAL char* %s_memory, i64 %[1]s_skip", base))
			f.line("%s %s = (%[1]s)(%[2]s_memory + %[2]s_skip);", f.pointerTo(arg.Type()), base)
		}
		for _, v := range variables {
			parameters = append(parameters, v.ctype+" "+v.name)
		}
	}
	f.attributions(k.Attributions(gpu.Workgroup), spelling.Shared+" ")
	f.attributions(k.Attributions(gpu.Private), "")
	f.region(k.Region(0), func(*payload.Op) {})
	head := spelling.Kernel
	if block := k.Ints("known_block_size"); block != nil {
		head += " " + fmt.Sprintf(spelling.Sized, block[0], block[1], block[2], block[0]*block[1]*block[2])
	}
	f.finish(fmt.Sprintf("%s %s(%s)", head, name, strings.Join(parameters, ", ")))
}

// widestAccess is the alignment, in bytes, that lets a device merge the accesses to neighbouring elements.
const widestAccess = 16

func (f *function) attributions(buffers []*payload.Value, storageClass string) {
	for _, v := range buffers {
		t := v.Type()
		if !t.IsStatic() || t.Layout() != nil {
			f.failf("its buffer of type %v needs a static shape, and the default layout", t)
		}
		name := f.fresh("m")
		count := max(t.NumElements()*t.Elem().NumElements(), 1)
		f.line("%s%s %s[%d] ALIGNED(%d);", storageClass, f.storage(t.Elem().Elem()), name, count, widestAccess)
		f.values[v] = value{buffer: f.bufferOf(t, name, nil)}
	}
}

func (s Spelling) addRules(rules ruleTable) {
	for name, format := range s.IDs {
		rules[name] = func(f *function, op *payload.Op) {
			f.setIndex(op, "(i64)"+fmt.Sprintf(format, gpu.AxisOf(op), gpu.Keyword(op, "dimension")))
		}
	}
	rules[gpu.BarrierName] = func(f *function, _ *payload.Op) { f.line("%s;", s.Barrier) }
	rules[gpu.ShuffleName] = s.readLane
	rules["func.call"] = func(f *function, op *payload.Op) {
		if f.symbols.Resolve(op, op.Attr("callee")).Body() == nil {
			f.failf("a kernel cannot call a function of the host")
		}
		f.call(op)
	}
	for _, hint := range [...]string{"memref.prefetch", "affine.prefetch"} {
		rules[hint] = func(*function, *payload.Op) {}
	}
	for _, onlyOnHost := range [...]string{"memref.get_global", gpu.LaunchFuncName, "gpu.wait"} {
		rules[onlyOnHost] = func(f *function, _ *payload.Op) { f.failf("a kernel cannot run this op") }
	}
}

func (s Spelling) readLane(f *function, op *payload.Op) {
	if s.ReadLane == "" || gpu.Keyword(op, "mode") != "idx" || op.Result(1).IsUsed() {
		f.failf("tinytile-prepare-kernels must expand this op first")
	}
	lanes := f.lanesOf(op.Operand(0))
	elem := op.Operand(0).Type().Elem()
	read := f.newNode(op.Operand(0).Type(), nil)
	for i := range lanes { // Each is read here and now, since all threads must do it together.
		exchange := fmt.Sprintf(s.ReadLane, f.fetch(lanes[i:i+1]), f.scalar(op.Operand(1)), f.scalar(op.Operand(2)))
		read.hold([]int{i}, f.let(f.ctype(elem, 1), exchange))
	}
	f.setLanes(op.Result(0), read.lanes())
}

// printf gives each conversion the length of its operand, whatever the format says.
func (f *function) printf(op *payload.Op) {
	var args []string
	format, err := gpu.Printed(op, func(flags, verb string, v *payload.Value) string {
		switch {
		case v.Type().IsFloat():
			args = append(args, f.scalar(v))
			return "%" + flags + verb
		case verb == "c":
			args = append(args, "(int)"+f.scalar(v))
			return "%" + flags + verb
		case verb == "d" || verb == "i":
			args = append(args, "(long)"+f.scalar(v))
		default:
			args = append(args, "(unsigned long)"+f.zeroExtended(f.scalar(v), v.Type(), 1))
		}
		return "%" + flags + "l" + verb
	}, "%%")
	if err != nil {
		f.failf("%v", err)
	}
	f.line("printf(%s);", strings.Join(append([]string{quoted(format)}, args...), ", "))
}

// swapOnDevice stores desired at an address of a memref if seen is still there, and leaves the loop; or else updates seen.
func (f *function) swapOnDevice(t *payload.Type, address, seen, desired string) {
	bits := 8 * payload.ElemBytes(t.Elem())
	if bits != 32 && bits != 64 || gpu.SpaceOf(t) == gpu.Private {
		f.failf("a device updates atomically only 32 or 64 bits, in global or workgroup memory")
	}
	word := f.sized('u', bits, 1)
	stored := f.storage(t.Elem())
	expected := f.let(word, fmt.Sprintf("TT_BITCAST(%s, %s, %s)", stored, word, seen))
	found := f.let(word, fmt.Sprintf("TT_COMPARE_AND_SWAP_%d((%s%s*)%s, %s, TT_BITCAST(%s, %[3]s, %[7]s))",
		bits, f.qualifier(t), word, address, expected, stored, desired))
	f.line("if (%s == %s) break;", found, expected)
	f.line("%s = TT_BITCAST(%s, %s, %s);", seen, word, stored, found)
}
