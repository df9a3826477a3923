package scf

import (
	"slices"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/payload"
)

var (
	forSyntax           = grammar.Syntax{Parse: parseFor, Print: printFor}
	forallSyntax        = grammar.Syntax{Parse: parseForall, Print: printForall}
	inParallelSyntax    = grammar.Syntax{Parse: parseInParallel, Print: printInParallel}
	parallelSyntax      = grammar.Syntax{Parse: parseParallel, Print: printParallel}
	ifSyntax            = grammar.Syntax{Parse: parseIf, Print: printIf}
	whileSyntax         = grammar.Syntax{Parse: parseWhile, Print: printWhile}
	indexSwitchSyntax   = grammar.Syntax{Parse: parseIndexSwitch, Print: printIndexSwitch}
	executeRegionSyntax = grammar.Syntax{Parse: parseExecuteRegion, Print: printExecuteRegion}
)

func parseFor(p *grammar.Parser, d *grammar.Draft) {
	if p.Accept("unsigned") {
		d.SetAttr("unsignedCmp", payload.UnitAttr{})
	}
	iv := grammar.Argument{Ref: p.Ref(), Type: payload.Index}
	slots := [...]string{"lowerBound", "upperBound", "step"}
	for i, word := range [...]string{"=", "to", "step"} {
		p.Expect(word)
		d.AddOperands(slots[i], p.Ref())
	}
	carried := affine.ParseCarried(p, d, "iter_args", "initArgs")
	if p.Accept(":") {
		iv.Type = p.Type()
	}
	for _, slot := range slots {
		d.SetTypes(slot, iv.Type)
	}
	d.Regions = append(d.Regions, affine.ParseBody(p, append([]grammar.Argument{iv}, carried...)...))
	p.AttrDict(d)
}

func printFor(p *grammar.Printer, op *payload.Op) {
	loop := For{op}
	if loop.IsUnsigned() {
		p.Print(" unsigned")
	}
	p.Print(" ", loop.IV(), " = ", loop.Lower(), " to ", loop.Upper(), " step ", loop.Stride())
	affine.PrintCarried(p, "iter_args", Loop(loop).IterArgs(), Loop(loop).Inits())
	if t := loop.IV().Type(); !t.IsIndex() {
		p.Print("  : ", t)
	}
	affine.PrintBody(p, op.Region(0))
	p.AttrDict(op, "unsignedCmp")
}

func parseForall(p *grammar.Parser, d *grammar.Draft) {
	ivs := affine.ParseIVs(p)
	normal := p.At("in")
	for i, word := range [...]string{"=", "to", "step"} {
		static := slices.Repeat([]int64{int64(i / 2)}, len(ivs))
		refs := []grammar.Ref(nil)
		if normal {
			word = [...]string{"", "in", ""}[i]
		}
		if word != "" {
			p.Expect(word)
			loc := p.Loc()
			static, refs = p.IndexList("(")
			if len(static) != len(ivs) {
				p.Failf(loc, "scf.forall has %d induction variables, but this list has %d entries", len(ivs), len(static))
			}
		}
		d.SetAttr(forallLists[i].static, payload.I64s(static))
		d.AddOperands(forallLists[i].dynamic, refs...)
	}
	region := affine.ParseBody(p, append(ivs, affine.ParseCarried(p, d, "shared_outs", "outputs")...)...)
	if last := region.Entry().Last(); last == nil || !last.Has(payload.Terminator) {
		b := p.Builder().At(payload.AtEnd(region.Entry()))
		b.Loc = d.Loc()
		newInParallel(b)
	}
	d.Regions = append(d.Regions, region)
	p.AttrDict(d)
}

func printForall(p *grammar.Printer, op *payload.Op) {
	loop := Loop{op}
	ranges := loop.Ranges()
	lower, upper, step := splitRanges(ranges)
	p.Print(" (", loop.IVs(), ")")
	list := func(word string, entries []payload.Mixed) {
		p.Print(word)
		p.IndexList("(", entries)
	}
	if slices.ContainsFunc(ranges, func(r Range) bool { return !r.IsNormal() }) {
		list(" = ", lower)
		list(" to ", upper)
		list(" step ", step)
	} else {
		list(" in ", upper)
	}
	affine.PrintCarried(p, "shared_outs", loop.IterArgs(), loop.Inits())
	affine.PrintBody(p, op.Region(0))
	p.AttrDict(op, "staticLowerBound", "staticUpperBound", "staticStep")
}

func parseInParallel(p *grammar.Parser, d *grammar.Draft) {
	d.Regions = append(d.Regions, affine.ParseBody(p))
	p.AttrDict(d)
}

func printInParallel(p *grammar.Printer, op *payload.Op) {
	p.Print(" ")
	p.Region(op.Region(0), grammar.HideArgs)
	p.AttrDict(op)
}

func parseParallel(p *grammar.Parser, d *grammar.Draft) {
	ivs := affine.ParseIVs(p)
	for i, word := range [...]string{"=", "to", "step"} {
		p.Expect(word)
		loc := p.Loc()
		refs := p.RefsIn("(")
		if len(refs) != len(ivs) {
			p.Failf(loc, "scf.parallel has %d induction variables, but this list has %d entries", len(ivs), len(refs))
		}
		d.AddOperands(d.Def().Operands[i].Name, refs...)
	}
	if p.Accept("init") {
		d.AddOperands("initVals", p.RefsIn("(")...)
	}
	types := p.ArrowTypes()
	if given := len(d.Operands("initVals")); given != len(types) {
		p.Failf(d.Loc(), "scf.parallel has %d initial values, but %d result types", given, len(types))
	}
	d.SetTypes("initVals", types...)
	d.SetResults(types...)
	d.Regions = append(d.Regions, affine.ParseBody(p, ivs...))
	p.AttrDict(d)
}

func printParallel(p *grammar.Printer, op *payload.Op) {
	p.Print(" (", op.Body().Args(), ") = (", op.Group("lowerBound"), ") to (", op.Group("upperBound"), ") step (", op.Group("step"), ")")
	if inits := op.Group("initVals"); len(inits) > 0 {
		p.Print(" init (", inits, ")")
	}
	p.ArrowTypes(op.ResultTypes())
	p.Print(" ")
	p.Region(op.Region(0), grammar.HideArgs)
	p.AttrDict(op)
}

func parseIf(p *grammar.Parser, d *grammar.Draft) {
	d.AddOperands("condition", p.Ref())
	affine.ParseBranches(p, d)
}

func printIf(p *grammar.Printer, op *payload.Op) {
	p.Print(" ", op.Operand(0))
	if op.NumResults() > 0 {
		p.Print(" -> (", op.ResultTypes(), ")")
	}
	affine.PrintBranches(p, op)
	p.AttrDict(op)
}

func parseWhile(p *grammar.Parser, d *grammar.Draft) {
	var args []grammar.Argument
	var inits []grammar.Ref
	if p.At("(") {
		args, inits = p.Assignments()
	}
	p.Expect(":")
	loc := p.Loc()
	signature := p.FunctionType()
	if len(signature.Inputs()) != len(inits) {
		p.Failf(loc, "scf.while has %d initial values, but its type has %d inputs", len(inits), len(signature.Inputs()))
	}
	for i, t := range signature.Inputs() {
		args[i].Type = t
	}
	d.AddOperands("inits", inits...)
	d.SetTypes("inits", signature.Inputs()...)
	d.SetResults(signature.Results()...)
	d.Regions = append(d.Regions, p.Region(args...))
	p.Expect("do")
	d.Regions = append(d.Regions, p.Region())
	p.AttrDictWithKeyword(d)
}

func printWhile(p *grammar.Printer, op *payload.Op) {
	if op.NumOperands() > 0 {
		p.Print(" ")
		affine.PrintAssignments(p, op.Body().Args(), op.Operands())
	}
	p.Print(" : ")
	p.FunctionType(payload.TypesOf(op.Operands()), op.ResultTypes())
	p.Print(" ")
	p.Region(op.Region(0), grammar.HideArgs)
	p.Print(" do ")
	p.Region(op.Region(1), 0)
	p.AttrDictWithKeyword(op)
}

func parseIndexSwitch(p *grammar.Parser, d *grammar.Draft) {
	d.AddOperands("arg", p.Ref())
	p.AttrDict(d)
	var types []*payload.Type
	if p.Accept("->") {
		types = p.Types()
	}
	d.SetResults(types...)
	var cases []int64
	d.Regions = append(d.Regions, nil)
	for p.Accept("case") {
		cases = append(cases, p.Int())
		d.Regions = append(d.Regions, affine.ParseBody(p))
	}
	d.SetAttr("cases", payload.I64s(cases))
	p.Expect("default")
	d.Regions[0] = affine.ParseBody(p)
}

func printIndexSwitch(p *grammar.Printer, op *payload.Op) {
	p.Print(" ", op.Operand(0))
	p.AttrDict(op, "cases")
	if op.NumResults() > 0 {
		p.Print(" -> ", op.ResultTypes())
	}
	p.Print(" ")
	for i, n := range op.Ints("cases") {
		p.Newline(0)
		p.Print("case ", n, " ")
		p.Region(op.Region(i+1), grammar.HideArgs)
	}
	p.Newline(0)
	p.Print("default")
	affine.PrintBody(p, op.Region(0))
}

func parseExecuteRegion(p *grammar.Parser, d *grammar.Draft) {
	d.SetResults(p.ArrowTypes()...)
	if p.Accept("no_inline") {
		d.SetAttr("no_inline", payload.UnitAttr{})
	}
	d.Regions = append(d.Regions, p.Region())
	p.AttrDict(d)
}

func printExecuteRegion(p *grammar.Printer, op *payload.Op) {
	p.ArrowTypes(op.ResultTypes())
	if op.Flag("no_inline") {
		p.Print(" no_inline")
	}
	p.Print(" ")
	p.Region(op.Region(0), grammar.HideArgs)
	p.AttrDict(op, "no_inline")
}
