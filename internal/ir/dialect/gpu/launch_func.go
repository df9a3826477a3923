package gpu

import (
	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/payload"
)

var sizeType = &payload.Constraint{Name: "index, i32 or i64", Match: func(t *payload.Type) bool {
	return t.IsIndex() || t == payload.I32 || t == payload.I64
}}

// KernelOperands is the operands of a gpu.launch_func that the kernel receives.
const KernelOperands = "kernelOperands"

var launchFuncDef = payload.OpDef{
	Name: LaunchFuncName,
	Doc:  "Runs a kernel of a gpu.module in each thread of each block of a grid.",
	Operands: []payload.Slot{
		dependencies,
		{Name: "gridSizeX", Type: sizeType}, {Name: "gridSizeY", Type: sizeType, SameAs: "gridSizeX"},
		{Name: "gridSizeZ", Type: sizeType, SameAs: "gridSizeX"}, {Name: "blockSizeX", Type: sizeType, SameAs: "gridSizeX"},
		{Name: "blockSizeY", Type: sizeType, SameAs: "gridSizeX"}, {Name: "blockSizeZ", Type: sizeType, SameAs: "gridSizeX"},
		{Name: "clusterSizeX", Type: sizeType, Arity: payload.Optional, SameAs: "gridSizeX"},
		{Name: "clusterSizeY", Type: sizeType, Arity: payload.Optional, SameAs: "gridSizeX"},
		{Name: "clusterSizeZ", Type: sizeType, Arity: payload.Optional, SameAs: "gridSizeX"},
		{Name: SharedBytes, Type: onlyI32, Arity: payload.Optional},
		{Name: KernelOperands, Arity: payload.Variadic},
		{Name: "asyncObject", Arity: payload.Optional},
	},
	Results:       []payload.Slot{tokenResult},
	Attrs:         []payload.AttrSlot{{Name: "kernel", Kind: payload.SymbolRef}},
	Impls:         []any{&grammar.Syntax{Parse: parseLaunchFunc, Print: printLaunchFunc}},
	Verify:        verifyClusters,
	VerifySymbols: verifyLaunched,
}

func parseLaunchFunc(p *grammar.Parser, d *grammar.Draft) {
	parseAsync(p, d)
	if p.Accept("<") {
		d.AddOperands("asyncObject", p.Ref())
		p.Expect(":")
		d.SetTypes("asyncObject", p.Type())
		p.Expect(">")
	}
	d.SetAttr("kernel", p.AttrOf(payload.SymbolRef))
	for _, level := range [...]Level{clusters, Blocks, Threads} {
		if level == clusters && !p.At(level.keyword) {
			continue
		}
		loc := p.Loc()
		p.Expect(level.keyword, "in")
		sizes := p.RefsIn("(")
		if len(sizes) != Axes {
			p.Failf(loc, "'%s' needs %d sizes", level.keyword, Axes)
		}
		for axis, slot := range level.slots {
			d.AddOperands(slot, sizes[axis])
		}
	}
	d.SetTypes("gridSizeX", payload.Index)
	if p.Accept(":") {
		d.SetTypes("gridSizeX", p.Type())
	}
	parseSharedBytes(p, d)
	if p.Accept("args") {
		var types []*payload.Type
		p.List("(", func() {
			d.AddOperands(KernelOperands, p.Ref())
			p.Expect(":")
			types = append(types, p.Type())
		})
		d.SetTypes(KernelOperands, types...)
	}
	p.AttrDict(d)
}

// printLaunchFunc keeps the spaces that MLIR leaves where an optional part is absent.
func printLaunchFunc(p *grammar.Printer, op *payload.Op) {
	p.Print(" ")
	printAsync(p, op)
	if stream := op.Named("asyncObject"); stream != nil {
		p.Print(" <", stream, " : ", stream.Type(), ">")
	}
	p.Print(" ", op.Attr("kernel"))
	for _, level := range levelsOf(op) {
		p.Print(" ", level.keyword, " in (", level.Sizes(op), ")")
	}
	p.Print(" ")
	if t := op.Named("gridSizeX").Type(); !t.IsIndex() {
		p.Print(": ", t)
	}
	printSharedBytes(p, op)
	p.Print(" ")
	separator := "args("
	for _, v := range op.Group(KernelOperands) {
		p.Print(separator, v, " : ", v.Type())
		separator = ", "
	}
	if len(op.Group(KernelOperands)) > 0 {
		p.Print(")")
	}
	p.AttrDict(op, "kernel")
}

func verifyLaunched(op *payload.Op, symbols *payload.Symbols) error {
	module := op.Enclosing("builtin.module")
	if module == nil || !module.HasAttr(ContainerAttr) {
		return op.Errorf("the module around it needs the attribute %s", ContainerAttr)
	}
	kernel := symbols.Resolve(op, op.Attr("kernel"))
	if kernel == nil && isCompiled(module, op.Text("kernel")) {
		return nil
	}
	if kernel == nil || !kernel.Parent().Is(ModuleName) {
		return op.Errorf("no gpu.module holds a kernel named %v", op.Attr("kernel"))
	}
	if !kernel.HasAttr(KernelAttr) {
		return op.Errorf("%v is not marked as a kernel", op.Attr("kernel")).Note(kernel.Loc(), "it is defined here")
	}
	if !kernel.Is(FuncName) { // Lowering has changed its types.
		return nil
	}
	inputs := kernel.Attr("function_type").(*payload.Type).Inputs()
	return fn.MatchTypes(op, "arguments", payload.TypesOf(op.Group(KernelOperands)), op.Attr("kernel").String(), inputs)
}

// isCompiled reports whether a gpu.module has become a gpu.binary. That op is not built in, so its name is among its properties.
func isCompiled(module *payload.Op, name string) bool {
	for op := range module.Body().Ops() {
		properties, _ := op.Properties().(*payload.DictAttr)
		if op.Is("gpu.binary") && (op.SymbolName() == name || properties.Get("sym_name") == payload.StringAttr(name)) {
			return true
		}
	}
	return false
}
