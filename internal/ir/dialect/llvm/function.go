package llvm

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/types/llvmtype"
	"github.com/tinytile/tinytile/payload"
)

var (
	linkageKind = &payload.AttrKind{Name: "a linkage", Dialect: "llvm.linkage", Cases: []string{
		"external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "appending", "internal", "private",
		"extern_weak", "common",
	}}
	conventionKind = &payload.AttrKind{Name: "a calling convention", Dialect: "llvm.cconv", Cases: []string{
		"ccc", "fastcc", "coldcc", "cc_10", "cc_11", "anyregcc", "preserve_mostcc", "preserve_allcc", "swiftcc", "cxx_fast_tlscc", "tailcc",
		"cfguard_checkcc", "swifttailcc", "x86_stdcallcc", "x86_fastcallcc", "arm_apcscc", "arm_aapcscc", "arm_aapcs_vfpcc",
		"msp430_intrcc", "x86_thiscallcc", "ptx_kernelcc", "ptx_devicecc", "spir_funccc", "spir_kernelcc", "intel_ocl_bicc",
		"x86_64_sysvcc", "win64cc", "x86_vectorcallcc", "hhvmcc", "hhvm_ccc", "x86_intrcc", "avr_intrcc", "avr_signalcc", "avr_builtincc",
		"amdgpu_vscc", "amdgpu_gscc", "amdgpu_pscc", "amdgpu_cscc", "amdgpu_kernelcc", "x86_regcallcc", "amdgpu_hscc", "msp430_builtincc",
		"amdgpu_lscc", "amdgpu_escc", "aarch64_vectorcallcc", "aarch64_sve_vectorcallcc", "wasm_emscripten_invokecc", "amdgpu_gfxcc",
		"m68k_intrcc",
	}}
	signatureKind = &payload.AttrKind{Name: "an !llvm.func type", Match: func(attr payload.Attr) bool {
		t, _ := attr.(*payload.Type)
		_, ok := llvmtype.AsFunction(t)
		return ok
	}}

	nameSlot    = payload.AttrSlot{Name: "sym_name", Kind: payload.SymbolName}
	linkageSlot = payload.AttrSlot{Name: "linkage", Kind: linkageKind,
		Default: payload.DialectAttr{Name: "llvm.linkage", Body: "external"}}
	conventionSlot = payload.AttrSlot{Name: "CConv", Kind: conventionKind, Default: payload.DialectAttr{Name: "llvm.cconv", Body: "ccc"}}
	visibilitySlot = payload.AttrSlot{Name: "visibility_", Default: zero64, Kind: &payload.AttrKind{
		Name: "a visibility", Type: payload.I64, Cases: []string{"default", "hidden", "protected"},
	}}
	unnamedAddrSlot = payload.AttrSlot{Name: "unnamed_addr", Default: zero64, Kind: &payload.AttrKind{
		Name: "a kind of unnamed address", Type: payload.I64, Cases: []string{"none", "local_unnamed_addr", "unnamed_addr"},
	}}
)

// functionKeywords are the enums that stand before a function's name, in order.
var functionKeywords = []string{"linkage", "visibility_", "unnamed_addr", "CConv"}

func funcDef() *payload.OpDef {
	return &payload.OpDef{
		Name: FuncName, Doc: "Defines a function, or declares one if it has no body.",
		Attrs: carried([]payload.AttrSlot{
			nameSlot, {Name: "function_type", Kind: signatureKind}, linkageSlot, visibilitySlot, unnamedAddrSlot, conventionSlot,
			argAttrsSlot, resAttrsSlot,
		}, `sym_visibility dso_local comdat convergent personality garbageCollector passthrough function_entry_count memory_effects section
		alignment vscale_range frame_pointer target_cpu tune_cpu target_features prefer_vector_width no_infs_fp_math no_nans_fp_math
		no_signed_zeros_fp_math denormal_fp_math denormal_fp_math_f32 fp_contract no_inline always_inline inline_hint no_unwind will_return
		optimize_none uwtable_kind`),
		Regions: []payload.RegionSlot{{Name: "body", Blocks: payload.Variadic}},
		Traits:  payload.Isolated | payload.Symbol | payload.AllocationScope,
		Impls:   []any{&grammar.Syntax{Parse: parseFunc, Print: printFunc}},
		Verify:  verifyFunc,
	}
}

// SignatureOf is the type of an llvm.func.
func SignatureOf(function *payload.Op) llvmtype.Function {
	signature, _ := llvmtype.AsFunction(typeAttr(function, "function_type"))
	return signature
}

func verifyFunc(op *payload.Op) error {
	signature := SignatureOf(op)
	for _, t := range append(signature.Results(), signature.Params...) {
		if !llvmtype.IsCompatible(t) {
			return op.Errorf("LLVM has no type %v", t)
		}
	}
	if op.HasAttr("arg_attrs") && len(op.Elems("arg_attrs")) != len(signature.Params) {
		return op.Errorf("'arg_attrs' has %d entries, and needs %d", len(op.Elems("arg_attrs")), len(signature.Params))
	}
	linkage := op.Text("linkage")
	switch {
	case linkage == "common":
		return op.Errorf("a function cannot have common linkage")
	case op.Body() != nil:
		return fn.MatchTypes(op, "block arguments", payload.TypesOf(op.Body().Args()), "its type", signature.Params)
	case linkage != "external" && linkage != "extern_weak":
		return op.Errorf("@%s has no body, so its linkage must be external or extern_weak", op.SymbolName())
	}
	return nil
}

// parameters is what a function or a call says of its arguments, or of its result.
type parameters []grammar.Argument

func (list parameters) types() []*payload.Type {
	types := make([]*payload.Type, len(list))
	for i, parameter := range list {
		types[i] = parameter.Type
	}
	return types
}

func (list parameters) attrs() payload.Attr {
	dicts := make([]*payload.DictAttr, len(list))
	for i, parameter := range list {
		dicts[i] = parameter.Attrs
	}
	return AttrList(dicts)
}

// AttrList is the value of arg_attrs or res_attrs: nil if all the dictionaries are nil or empty.
func AttrList(dicts []*payload.DictAttr) payload.Attr {
	if !slices.ContainsFunc(dicts, func(dict *payload.DictAttr) bool { return len(dict.Entries()) > 0 }) {
		return nil
	}
	list := make([]payload.Attr, len(dicts))
	for i, dict := range dicts {
		list[i] = payload.Dict(dict.Entries()...)
	}
	return payload.Array(list...)
}

// AttrsAt is entry i of arg_attrs or res_attrs, or nil.
func AttrsAt(op *payload.Op, name string, i int) *payload.DictAttr {
	list := op.Elems(name)
	if i >= len(list) {
		return nil
	}
	return list[i].(*payload.DictAttr)
}

func parseParameter(p *grammar.Parser) grammar.Argument {
	parameter := grammar.Argument{Type: p.Type()}
	if p.At("{") {
		parameter.Attrs = p.Attr().(*payload.DictAttr)
	}
	return parameter
}

// parseResult reads what follows an arrow, and stores its attributes.
func parseResult(p *grammar.Parser, d *grammar.Draft) []*payload.Type {
	if !p.At("(") {
		return []*payload.Type{p.Type()}
	}
	var results parameters
	p.List("(", func() { results = append(results, parseParameter(p)) })
	if len(results) > 1 {
		p.Failf(d.Loc(), "%s: there can be at most one result; put several in a struct", d.Def().Name)
	}
	if attrs := results.attrs(); attrs != nil {
		d.SetAttr("res_attrs", attrs)
	}
	return results.types()
}

func printParameter(p *grammar.Printer, t *payload.Type, attrs *payload.DictAttr) {
	p.Print(t)
	if len(attrs.Entries()) > 0 {
		p.Print(" ", attrs)
	}
}

func printResult(p *grammar.Printer, op *payload.Op, t *payload.Type) {
	attrs := AttrsAt(op, "res_attrs", 0)
	if len(attrs.Entries()) == 0 {
		p.Print(" -> ", t)
	} else {
		p.Print(" -> (", t, " ", attrs, ")")
	}
}

func parseFunc(p *grammar.Parser, d *grammar.Draft) {
	for _, name := range functionKeywords {
		acceptCase(p, d, name)
	}
	d.SetAttr("sym_name", p.AttrOf(payload.SymbolName))
	signature := llvmtype.Function{Result: llvmtype.Void()}
	var args parameters
	named := false
	p.List("(", func() {
		named = named || len(args) == 0 && p.At("%")
		switch {
		case signature.Variadic:
			p.Failf(p.Loc(), "'...' must be the last parameter")
		case p.Accept("..."):
			signature.Variadic = true
		case named:
			args = append(args, p.Argument())
		default:
			args = append(args, parseParameter(p))
		}
	})
	signature.Params = args.types()
	if slices.Contains(signature.Params, nil) {
		p.Failf(d.Loc(), "llvm.func: each argument needs ':' and its type")
	}
	if p.Accept("->") {
		signature.Result = append(parseResult(p, d), signature.Result)[0]
	}
	d.SetAttr("function_type", signature.Type())
	d.SetAttr("arg_attrs", args.attrs())
	parseVScaleRange(p, d)
	parseComdat(p, d)
	p.AttrDictWithKeyword(d)
	if !named {
		args = nil
	}
	if p.At("{") {
		d.Regions = append(d.Regions, p.Region(args...))
	}
}

func parseVScaleRange(p *grammar.Parser, d *grammar.Draft) {
	if !p.Accept("vscale_range") {
		return
	}
	p.Expect("(")
	least := payload.Int(payload.I32, p.Int())
	p.Expect(",")
	most := payload.Int(payload.I32, p.Int())
	p.Expect(")")
	d.SetAttr("vscale_range", payload.DialectAttr{Name: "llvm.vscale_range",
		Body: "minRange = " + least.String() + ", maxRange = " + most.String()})
}

func parseComdat(p *grammar.Parser, d *grammar.Draft) {
	if p.Accept("comdat") {
		p.Expect("(")
		d.SetAttr("comdat", p.AttrOf(payload.SymbolRef))
		p.Expect(")")
	}
}

func printComdat(p *grammar.Printer, op *payload.Op) {
	if op.HasAttr("comdat") {
		p.Print(" comdat(", op.Attr("comdat"), ")")
	}
}

func printFunc(p *grammar.Printer, op *payload.Op) {
	printCases(p, op, functionKeywords...)
	signature := SignatureOf(op)
	p.Print(" ", payload.SymbolRefAttr{Name: op.SymbolName()}, "(")
	separator := ""
	for i, t := range signature.Params {
		p.Print(separator)
		separator = ", "
		if op.Body() != nil {
			p.Argument(op.Body().Arg(i), AttrsAt(op, "arg_attrs", i))
		} else {
			printParameter(p, t, AttrsAt(op, "arg_attrs", i))
		}
	}
	if signature.Variadic {
		p.Print(separator, "...")
	}
	p.Print(")")
	if !llvmtype.IsVoid(signature.Result) {
		printResult(p, op, signature.Result)
	}
	if op.HasAttr("vscale_range") {
		p.Print(" vscale_range(",
			strings.NewReplacer("minRange = ", "", "maxRange = ", "", " : i32", "").Replace(op.Text("vscale_range")), ")")
	}
	printComdat(p, op)
	p.AttrDictWithKeyword(op, append([]string{"sym_name", "function_type", "arg_attrs", "res_attrs", "vscale_range", "comdat"},
		functionKeywords...)...)
	if op.Body() != nil {
		p.Print(" ")
		p.Region(op.Region(0), grammar.HideArgs)
	}
}
