package llvm

import (
	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/types/llvmtype"
	"github.com/tinytile/tinytile/payload"
)

func globalOps() []*payload.OpDef {
	return []*payload.OpDef{
		{
			Name: GlobalName, Doc: "Defines a global variable, with a value or a region that computes one; or declares one.",
			Attrs: carried([]payload.AttrSlot{
				nameSlot, {Name: "global_type", Kind: payload.AnyType}, linkageSlot, visibilitySlot, unnamedAddrSlot, alignmentSlot,
				unitSlot("constant"), unitSlot("thread_local_"), {Name: "addr_space", Kind: payload.Int32, Default: zero32},
			}, "value dso_local externally_initialized section comdat dbg_exprs target_specific_attrs"),
			Regions: []payload.RegionSlot{{Name: "initializer", Blocks: payload.Optional, Terminator: ReturnName}},
			Traits:  payload.Isolated | payload.Symbol,
			Impls:   []any{&grammar.Syntax{Parse: parseGlobal, Print: printGlobal}},
			Verify:  verifyGlobal,
		},
		{
			Name: AddressOfName, Doc: "Gives the address of a global variable or a function.", Effects: payload.Pure,
			Attrs: []payload.AttrSlot{{Name: "global_name", Kind: payload.SymbolRef}}, Results: result(pointer),
			Format:        "$global_name attr-dict `:` type($res)",
			VerifySymbols: verifyAddressOf,
		},
	}
}

func verifyAddressOf(op *payload.Op, symbols *payload.Symbols) error {
	target := symbols.Resolve(op, op.Attr("global_name"))
	if target == nil || target.Dialect() != "llvm" {
		return op.Errorf("there is no llvm.mlir.global or llvm.func named %v", op.Attr("global_name"))
	}
	if target.Is(GlobalName) && target.Int("addr_space") != llvmtype.AddressSpace(op.Result(0).Type()) {
		return op.Errorf("%v is in address space %d, and the pointer is not", op.Attr("global_name"), target.Int("addr_space"))
	}
	return nil
}

// typeOfString is the type of a global whose value is a string, or else nil.
func typeOfString(value payload.Attr) *payload.Type {
	text, ok := value.(payload.StringAttr)
	if !ok {
		return nil
	}
	return llvmtype.ArrayOf(int64(len(text)), payload.I8)
}

func verifyGlobal(op *payload.Op) error {
	t := typeAttr(op, "global_type")
	text := typeOfString(op.Attr("value"))
	alignment := op.Int("alignment")
	switch body := op.Body(); {
	case !storable.Allows(t):
		return op.Errorf("LLVM cannot store %v", t)
	case text != nil && text != t:
		return op.Errorf("its string needs the type %v, not %v", text, t)
	case alignment&(alignment-1) != 0:
		return op.Errorf("its alignment is %d, which is not a power of 2", alignment)
	case body != nil && op.HasAttr("value"):
		return op.Errorf("it has both a value and a region that computes one")
	case body != nil && (body.Last().NumOperands() != 1 || body.Last().Operand(0).Type() != t):
		return op.Errorf("its region must return a value of type %v", t)
	}
	return nil
}

func parseGlobal(p *grammar.Parser, d *grammar.Draft) {
	acceptCase(p, d, "linkage")
	acceptCase(p, d, "visibility_")
	if p.Accept("thread_local") {
		d.SetAttr("thread_local_", payload.UnitAttr{})
	}
	acceptCase(p, d, "unnamed_addr")
	if p.Accept("constant") {
		d.SetAttr("constant", payload.UnitAttr{})
	}
	d.SetAttr("sym_name", p.AttrOf(payload.SymbolName))
	p.Expect("(")
	if !p.At(")") {
		d.SetAttr("value", p.Attr())
	}
	p.Expect(")")
	parseComdat(p, d)
	p.AttrDict(d)
	t := typeOfString(d.Attr("value"))
	if t == nil || p.At(":") {
		p.Expect(":")
		t = p.Type()
	}
	d.SetAttr("global_type", t)
	if p.At("{") {
		d.Regions = append(d.Regions, p.Region())
	}
}

func printGlobal(p *grammar.Printer, op *payload.Op) {
	p.Print(" ", op.Text("linkage"))
	printCases(p, op, "visibility_")
	if op.Flag("thread_local_") {
		p.Print(" thread_local")
	}
	printCases(p, op, "unnamed_addr")
	if op.Flag("constant") {
		p.Print(" constant")
	}
	p.Print(" ", payload.SymbolRefAttr{Name: op.SymbolName()}, "(")
	if op.HasAttr("value") {
		p.Print(op.Attr("value"))
	}
	p.Print(")")
	printComdat(p, op)
	p.AttrDict(op, "sym_name", "global_type", "value", "linkage", "visibility_", "thread_local_", "unnamed_addr", "constant", "comdat")
	if typeOfString(op.Attr("value")) != nil {
		return
	}
	p.Print(" : ", op.Attr("global_type"))
	if op.Body() != nil {
		p.Print(" ")
		p.Region(op.Region(0), grammar.HideArgs)
	}
}
