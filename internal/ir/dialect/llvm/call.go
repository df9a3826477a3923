package llvm

import (
	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/types/llvmtype"
	"github.com/tinytile/tinytile/payload"
)

var (
	tailCallKind = &payload.AttrKind{
		Name: "a kind of tail call", Dialect: "llvm.tailcallkind", Cases: []string{"none", "tail", "musttail", "notail"},
	}
	noTailCall = payload.DialectAttr{Name: "llvm.tailcallkind", Body: "none"}

	// Operand bundles pass values to LLVM itself, in groups with a tag each.
	bundleOperands  = payload.Slot{Name: "op_bundle_operands", Type: anyType, Arity: payload.Variadic}
	bundleSizesSlot = payload.AttrSlot{Name: "op_bundle_sizes", Kind: payload.DenseI32s, Default: payload.DenseArrayAttr{Elem: payload.I32}}
	bundleTagsSlot  = payload.AttrSlot{Name: "op_bundle_tags", Kind: payload.StringList, Optional: true}

	optionalResult = []payload.Slot{{Name: "result", Type: anyType, Arity: payload.Optional}}
)

func functionOps() []*payload.OpDef {
	return []*payload.OpDef{
		funcDef(),
		{
			Name: CallName, Doc: "Calls a function by name, or through the pointer that is its first operand.",
			Operands: []payload.Slot{{Name: "callee_operands", Type: anyType, Arity: payload.Variadic}, bundleOperands},
			Results:  optionalResult,
			Attrs: carried([]payload.AttrSlot{
				{Name: "callee", Kind: payload.SymbolRef, Optional: true}, {Name: "var_callee_type", Kind: signatureKind, Optional: true},
				{Name: "TailCallKind", Kind: tailCallKind, Default: noTailCall},
				conventionSlot, fastMathSlot, bundleSizesSlot, bundleTagsSlot, argAttrsSlot, resAttrsSlot,
			}, "memory_effects convergent no_unwind will_return no_inline always_inline inline_hint"+aliasMetadata),
			Impls:         []any{&grammar.Syntax{Parse: parseCall, Print: printCall}},
			Verify:        verifyCall,
			VerifySymbols: verifyCallee,
		},
		{
			Name: "llvm.call_intrinsic", Doc: "Calls any intrinsic of LLVM by name.",
			Operands: []payload.Slot{{Name: "callee_operands", Type: anyType, Arity: payload.Variadic}, bundleOperands},
			Results:  optionalResult,
			Attrs: []payload.AttrSlot{
				{Name: "intrin", Kind: payload.AnyString}, fastMathSlot, bundleSizesSlot, bundleTagsSlot, argAttrsSlot, resAttrsSlot,
			},
			Verify: verifyBundles,
			Impls: []any{&grammar.Syntax{
				Parse: func(p *grammar.Parser, d *grammar.Draft) {
					d.SetAttr("intrin", p.AttrOf(payload.AnyString))
					d.AddOperands("callee_operands", p.RefsIn("(")...)
					parseCallEnd(p, d, false)
				},
				Print: func(p *grammar.Printer, op *payload.Op) {
					p.Print(" ", op.Attr("intrin"), "(", op.Group("callee_operands"), ")")
					printCallEnd(p, op, 0, "intrin")
				},
			}},
		},
		{
			Name: "llvm.inline_asm", Doc: "Runs assembly code.",
			Operands: []payload.Slot{{Name: "operands", Type: anyType, Arity: payload.Variadic}}, Results: optionalResult,
			Attrs: []payload.AttrSlot{
				{Name: "asm_string", Kind: payload.AnyString}, {Name: "constraints", Kind: payload.AnyString},
				unitSlot("has_side_effects"), unitSlot("is_align_stack"), {Name: "tail_call_kind", Kind: tailCallKind, Default: noTailCall},
				{Name: "asm_dialect", Optional: true,
					Kind: &payload.AttrKind{Name: "a syntax", Type: payload.I64, Cases: []string{"att", "intel"}}},
				{Name: "operand_attrs", Kind: payload.AnyArray, Optional: true},
			},
			Format: "(`has_side_effects` $has_side_effects^)? (`is_align_stack` $is_align_stack^)? (`tail_call_kind` `=` $tail_call_kind^)?" +
				" (`asm_dialect` `=` $asm_dialect^)? (`operand_attrs` `=` $operand_attrs^)? attr-dict $asm_string `,` $constraints" +
				" $operands `:` functional-type($operands, results)",
		},
	}
}

func verifyBundles(op *payload.Op) error {
	sizes := op.Ints("op_bundle_sizes")
	left := int64(len(op.Group("op_bundle_operands")))
	for _, size := range sizes {
		if size < 0 {
			return op.Errorf("the size of a bundle cannot be %d", size)
		}
		left -= size
	}
	if left != 0 || len(sizes) != len(op.Elems("op_bundle_tags")) {
		return op.Errorf("'op_bundle_sizes' must divide the operands of its bundles among their tags")
	}
	return nil
}

func verifyCall(op *payload.Op) error {
	args := op.Group("callee_operands")
	if !op.HasAttr("callee") && (len(args) == 0 || !llvmtype.IsPointer(args[0].Type())) {
		return op.Errorf("it names no function, so its first operand must be a pointer to one")
	}
	return verifyBundles(op)
}

func verifyCallee(op *payload.Op, symbols *payload.Symbols) error {
	if !op.HasAttr("callee") {
		return nil
	}
	callee := symbols.Resolve(op, op.Attr("callee"))
	if callee != nil && callee.Has(payload.Unregistered) { // Such as llvm.mlir.ifunc.
		return nil
	}
	if !callee.Is(FuncName) {
		return op.Errorf("there is no llvm.func named %v", op.Attr("callee"))
	}
	signature := SignatureOf(callee)
	args := payload.TypesOf(op.Group("callee_operands"))
	if signature.Variadic {
		if !op.HasAttr("var_callee_type") {
			return op.Errorf("%v is variadic, so the call needs vararg(%v)", op.Attr("callee"), signature.Type())
		}
		args = args[:min(len(args), len(signature.Params))]
	}
	if err := fn.MatchTypes(op, "arguments", args, "@"+callee.SymbolName(), signature.Params); err != nil {
		return err
	}
	return fn.MatchTypes(op, "results", op.ResultTypes(), "@"+callee.SymbolName(), signature.Results())
}

func parseCall(p *grammar.Parser, d *grammar.Draft) {
	acceptCase(p, d, "CConv")
	acceptCase(p, d, "TailCallKind")
	indirect := p.At("%")
	if indirect {
		d.AddOperands("callee_operands", p.Ref())
	} else {
		d.SetAttr("callee", p.AttrOf(payload.SymbolRef))
	}
	d.AddOperands("callee_operands", p.RefsIn("(")...)
	if p.Accept("vararg") {
		p.Expect("(")
		d.SetAttr("var_callee_type", p.Type())
		p.Expect(")")
	}
	parseCallEnd(p, d, indirect)
}

// parseCallEnd reads the bundles, the attributes and the types.
func parseCallEnd(p *grammar.Parser, d *grammar.Draft, indirect bool) {
	parseBundles(p, d, nil)
	p.AttrDict(d)
	p.Expect(":")
	var types []*payload.Type
	if indirect {
		types = append(types, p.Type())
		p.Expect(",")
	}
	var args parameters
	p.List("(", func() { args = append(args, parseParameter(p)) })
	types = append(types, args.types()...)
	if count := len(d.Operands("callee_operands")); count != len(types) {
		p.Failf(d.Loc(), "%s: the number of values is %d, but that of types is %d", d.Def().Name, count, len(types))
	}
	d.SetTypes("callee_operands", types...)
	if attrs := args.attrs(); attrs != nil {
		d.SetAttr("arg_attrs", attrs)
	}
	p.Expect("->")
	d.SetResults(parseResult(p, d)...)
}

func printCall(p *grammar.Printer, op *payload.Op) {
	printCases(p, op, "CConv", "TailCallKind")
	args := op.Group("callee_operands")
	first := 0
	if op.HasAttr("callee") {
		p.Print(" ", op.Attr("callee"))
	} else {
		p.Print(" ", args[0])
		first = 1
	}
	p.Print("(", args[first:], ")")
	if op.HasAttr("var_callee_type") {
		p.Print(" vararg(", op.Attr("var_callee_type"), ")")
	}
	printCallEnd(p, op, first, "callee", "var_callee_type", "CConv", "TailCallKind")
}

// printCallEnd is the inverse of parseCallEnd. The arguments start at operand first.
func printCallEnd(p *grammar.Printer, op *payload.Op, first int, spelled ...string) {
	if op.HasAttr("op_bundle_tags") {
		p.Print(" ")
		printBundles(p, op, nil)
	}
	p.AttrDict(op, withDefaults(op, append(spelled, "op_bundle_sizes", "op_bundle_tags", "arg_attrs", "res_attrs")...)...)
	p.Print(" : ")
	if first > 0 {
		p.Print(op.Operand(0).Type(), ", ")
	}
	p.Print("(")
	for i, arg := range op.Group("callee_operands")[first:] {
		if i > 0 {
			p.Print(", ")
		}
		printParameter(p, arg.Type(), AttrsAt(op, "arg_attrs", i))
	}
	p.Print(")")
	if op.NumResults() == 0 {
		p.Print(" -> ()")
	} else {
		printResult(p, op, op.Result(0).Type())
	}
}

func parseBundles(p *grammar.Parser, d *grammar.Draft, _ []string) {
	if !p.At("[") {
		return
	}
	var tags []payload.Attr
	var sizes []int64
	p.List("[", func() {
		tags = append(tags, p.AttrOf(payload.AnyString))
		p.Expect("(")
		size := 0
		if p.At("%") {
			refs := p.Refs()
			size = len(refs)
			d.AddOperands("op_bundle_operands", refs...)
			p.Expect(":")
			d.SetTypes("op_bundle_operands", append(d.Types("op_bundle_operands"), p.Types()...)...)
		}
		p.Expect(")")
		sizes = append(sizes, int64(size))
	})
	if len(tags) > 0 {
		d.SetAttr("op_bundle_tags", payload.Array(tags...))
		d.SetAttr("op_bundle_sizes", payload.DenseInts(payload.I32, sizes))
	}
}

func printBundles(p *grammar.Printer, op *payload.Op, _ []string) {
	values := op.Group("op_bundle_operands")
	p.Print("[")
	for i, size := range op.Ints("op_bundle_sizes") {
		if i > 0 {
			p.Print(", ")
		}
		p.Print(op.Elems("op_bundle_tags")[i], "(")
		if size > 0 {
			p.Print(values[:size], " : ", payload.TypesOf(values[:size]))
		}
		p.Print(")")
		values = values[size:]
	}
	p.Print("]")
}
