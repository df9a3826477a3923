package gpu

import (
	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

var functionOps = []*payload.OpDef{&moduleDef, &funcDef, &returnDef}

// KernelAttr marks a function that gpu.launch_func may run.
const KernelAttr = "gpu.kernel"

var moduleDef = payload.OpDef{
	Name: ModuleName,
	Doc:  "Holds the code that is compiled for a device.",
	Attrs: []payload.AttrSlot{
		{Name: "sym_name", Kind: payload.SymbolName}, {Name: "targets", Kind: payload.AnyArray, Optional: true},
		{Name: "offloadingHandler", Optional: true},
	},
	Regions: []payload.RegionSlot{{Name: "bodyRegion"}},
	Traits:  payload.Isolated | payload.NoTerminator | payload.GraphRegions | payload.SymbolTable | payload.Symbol,
	Impls:   []any{&grammar.Syntax{Parse: parseModule, Print: printModule}},
}

func parseModule(p *grammar.Parser, d *grammar.Draft) {
	d.SetAttr("sym_name", p.AttrOf(payload.SymbolName))
	if p.Accept("<") {
		d.SetAttr("offloadingHandler", p.Attr())
		p.Expect(">")
	}
	if p.At("[") {
		d.SetAttr("targets", p.Attr())
	}
	p.AttrDictWithKeyword(d)
	body := p.Region()
	if body.Entry() == nil {
		body = payload.NewRegion(payload.NewBlock())
	}
	d.Regions = append(d.Regions, body)
}

func printModule(p *grammar.Printer, op *payload.Op) {
	p.Print(" ", payload.SymbolRefAttr{Name: op.SymbolName()})
	if op.HasAttr("offloadingHandler") {
		p.Print("<", op.Attr("offloadingHandler"), ">")
	}
	if op.HasAttr("targets") {
		p.Print(" ", op.Attr("targets"))
	}
	p.AttrDictWithKeyword(op, "sym_name", "offloadingHandler", "targets")
	p.Print(" ")
	p.Region(op.Region(0), 0)
}

var threeSizes = &payload.AttrKind{Name: "an array<i32> of 3 sizes", Elem: payload.I32, Match: func(attr payload.Attr) bool {
	return len(payload.IntsOf(attr)) == Axes
}}

// As in MLIR, the name is no declared attribute, which shows in generic form.
var funcDef = payload.OpDef{
	Name: FuncName,
	Doc:  "Defines a function on a device: a kernel, or one that kernels call. It may have buffers of its own, as gpu.launch may.",
	Attrs: []payload.AttrSlot{
		{Name: "function_type", Kind: payload.AnyType},
		{Name: "arg_attrs", Kind: payload.DictList, Optional: true}, {Name: "res_attrs", Kind: payload.DictList, Optional: true},
		{Name: "workgroup_attrib_attrs", Kind: payload.DictList, Optional: true},
		{Name: "private_attrib_attrs", Kind: payload.DictList, Optional: true},
		{Name: "known_block_size", Kind: threeSizes, Optional: true}, {Name: "known_grid_size", Kind: threeSizes, Optional: true},
		{Name: "known_cluster_size", Kind: threeSizes, Optional: true},
	},
	Regions: []payload.RegionSlot{{Name: "body", Blocks: payload.Variadic}},
	Traits:  payload.Isolated | payload.Symbol | payload.AllocationScope,
	Parents: []string{ModuleName},
	Impls:   []any{&grammar.Syntax{Parse: parseFunc, Print: printFunc}},
	Verify:  verifyFunc,
}

func parseFunc(p *grammar.Parser, d *grammar.Draft) {
	d.SetAttr("sym_name", p.AttrOf(payload.SymbolName))
	args := parseArguments(p)
	inputs := lists.Map(args, func(arg grammar.Argument) *payload.Type { return arg.Type })
	d.SetAttr("function_type", payload.FunctionOf(inputs, p.ArrowTypes()))
	storeArgumentAttrs(d, "arg_attrs", args)
	args = append(args, parseAttributions(p, d)...)
	if p.Accept("kernel") {
		d.SetAttr(KernelAttr, payload.UnitAttr{})
	}
	p.AttrDictWithKeyword(d)
	d.Regions = append(d.Regions, p.Region(args...))
}

func printFunc(p *grammar.Printer, op *payload.Op) {
	p.Print(" ", payload.SymbolRefAttr{Name: op.SymbolName()}, "(")
	for i, arg := range (Kernel{op}).Parameters() {
		if i > 0 {
			p.Print(", ")
		}
		p.Argument(arg, argumentAttrs(op, "arg_attrs", i))
	}
	p.Print(")")
	p.ArrowTypes(op.Attr("function_type").(*payload.Type).Results())
	printAttributions(p, Kernel{op})
	if op.HasAttr(KernelAttr) {
		p.Print(" kernel")
	}
	p.AttrDictWithKeyword(op, "sym_name", "function_type", "arg_attrs", KernelAttr,
		workgroupCount, attributionAttrs(Workgroup), attributionAttrs(Private))
	p.Print(" ")
	p.Region(op.Region(0), grammar.HideArgs)
}

func verifyFunc(op *payload.Op) error {
	t := op.Attr("function_type").(*payload.Type)
	if !t.IsFunction() || op.SymbolName() == "" {
		return op.Errorf("it needs a name, and the type of a function")
	}
	if op.HasAttr(KernelAttr) && len(t.Results()) > 0 {
		return op.Errorf("a kernel cannot have results")
	}
	if err := (Kernel{op}).verify(); err != nil {
		return err
	}
	return fn.MatchTypes(op, "block arguments", payload.TypesOf(Kernel{op}.Parameters()), "its type", t.Inputs())
}

var returnDef = payload.OpDef{
	Name:     ReturnName,
	Doc:      "Leaves a gpu.func, with its results.",
	Operands: []payload.Slot{{Name: "operands", Arity: payload.Variadic}},
	Format:   "attr-dict ($operands^ `:` type($operands))?",
	Traits:   payload.Terminator,
	Effects:  payload.Pure,
	Parents:  []string{FuncName},
	Verify: func(op *payload.Op) error {
		t, _ := op.Parent().Attr("function_type").(*payload.Type)
		if !t.IsFunction() {
			return nil // The function's own error says so.
		}
		return fn.MatchTypes(op, "operands", payload.TypesOf(op.Operands()), "@"+op.Parent().SymbolName(), t.Results())
	},
}
