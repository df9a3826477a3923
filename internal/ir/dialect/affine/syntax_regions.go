package affine

import (
	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// The exported functions here are the pieces of syntax that affine and scf share.

// ParseIVs reads (%i, %j).
func ParseIVs(p *grammar.Parser) []grammar.Argument {
	var ivs []grammar.Argument
	for _, ref := range p.RefsIn("(") {
		ivs = append(ivs, grammar.Argument{Ref: ref, Type: payload.Index})
	}
	return ivs
}

// ParseCarried reads `keyword(%arg = %init, ...) -> types`, if it is next, into a slot and the results.
func ParseCarried(p *grammar.Parser, d *grammar.Draft, keyword, slot string) []grammar.Argument {
	if !p.Accept(keyword) {
		d.SetResults()
		return nil
	}
	args, inits := p.Assignments()
	types := p.ArrowTypes()
	if len(types) != len(args) {
		p.Failf(d.Loc(), "%s has %d %s, but %d result types", d.Def().Name, len(args), keyword, len(types))
	}
	for i, t := range types {
		args[i].Type = t
	}
	d.AddOperands(slot, inits...)
	d.SetTypes(slot, types...)
	d.SetResults(types...)
	return args
}

// PrintAssignments writes (%arg = %init, ...).
func PrintAssignments(p *grammar.Printer, args, inits []*payload.Value) {
	p.Print("(")
	for i, arg := range args {
		if i > 0 {
			p.Print(", ")
		}
		p.Print(arg, " = ", inits[i])
	}
	p.Print(")")
}

// PrintCarried writes what ParseCarried reads.
func PrintCarried(p *grammar.Printer, keyword string, args, inits []*payload.Value) {
	if len(args) > 0 {
		p.Print(" ", keyword)
		PrintAssignments(p, args, inits)
		p.Print(" -> (", payload.TypesOf(inits), ")")
	}
}

// ParseBody reads a region that has a block even if nothing is written in it.
func ParseBody(p *grammar.Parser, args ...grammar.Argument) *payload.Region {
	if region := p.Region(args...); region.Entry() != nil {
		return region
	}
	return payload.NewRegion(payload.NewBlock())
}

// PrintBody writes a space and a region, with its terminator only if the op has results.
func PrintBody(p *grammar.Printer, region *payload.Region) {
	style := grammar.HideArgs
	if region.Parent().NumResults() == 0 {
		style |= grammar.HideTerminator
	}
	p.Print(" ")
	p.Region(region, style)
}

// ParseBranches reads what follows the condition of an if.
func ParseBranches(p *grammar.Parser, d *grammar.Draft) {
	d.SetResults(p.ArrowTypes()...)
	d.Regions = append(d.Regions, ParseBody(p), payload.NewRegion())
	if p.Accept("else") {
		d.Regions[1] = ParseBody(p)
	}
	p.AttrDict(d)
}

// PrintBranches writes the regions of an if.
func PrintBranches(p *grammar.Printer, op *payload.Op) {
	PrintBody(p, op.Region(0))
	if op.Region(1).Entry() != nil {
		p.Print(" else")
		PrintBody(p, op.Region(1))
	}
}

var (
	forSyntax      = grammar.Syntax{Parse: parseFor, Print: printFor}
	ifSyntax       = grammar.Syntax{Parse: parseIf, Print: printIf}
	parallelSyntax = grammar.Syntax{Parse: parseParallel, Print: printParallel}
)

func parseFor(p *grammar.Parser, d *grammar.Draft) {
	iv := p.Argument()
	iv.Type = payload.Index
	p.Expect("=")
	parseBound(p, d, "lowerBound", "max")
	p.Expect("to")
	parseBound(p, d, "upperBound", "min")
	step := int64(1)
	if p.Accept("step") {
		step = p.Int()
	}
	d.SetAttr("step", payload.Int(payload.Index, step))
	args := append([]grammar.Argument{iv}, ParseCarried(p, d, "iter_args", "inits")...)
	d.Regions = append(d.Regions, ParseBody(p, args...))
	p.AttrDict(d)
}

func parseBound(p *grammar.Parser, d *grammar.Draft, name, extremum string) {
	marked := p.Accept(extremum)
	loc := p.Loc()
	switch {
	case p.At("%"):
		d.AddOperands(name+"Operands", p.Ref())
		d.SetAttr(name+"Map", payload.MapOf(0, 1, S(0)))
	case p.AtInt():
		d.SetAttr(name+"Map", ConstantBound(p.Int()).Map)
	default:
		if m := parseApplied(p, d, name+"Map", name+"Operands"); m.NumResults() > 1 && !marked {
			p.Failf(loc, "a bound with %d results needs the word '%s' before it", m.NumResults(), extremum)
		}
	}
}

func printFor(p *grammar.Printer, op *payload.Op) {
	bounds := LoopBounds(op)[0]
	p.Print(" ", op.Body().Arg(0))
	p.ArgumentLoc(op.Body().Arg(0))
	p.Print(" = ")
	printBound(p, bounds.Lower, "max ")
	p.Print(" to ")
	printBound(p, bounds.Upper, "min ")
	if bounds.Step != 1 {
		p.Print(" step ", bounds.Step)
	}
	PrintCarried(p, "iter_args", op.Body().Args()[1:], op.Group("inits"))
	PrintBody(p, op.Region(0))
	p.AttrDict(op, "lowerBoundMap", "upperBoundMap", "step")
}

func printBound(p *grammar.Printer, bound Applied, extremum string) {
	if bound.Map.NumResults() != 1 {
		p.Print(extremum)
	} else if n, ok := bound.Map.Result(0).Const(); ok && len(bound.Operands) == 0 {
		p.Print(n)
		return
	} else if bound.Map == payload.MapOf(0, 1, S(0)) {
		p.Print(bound.Operands[0])
		return
	}
	p.Print(bound.Map)
	printInputs(p, bound)
}

func parseIf(p *grammar.Parser, d *grammar.Draft) {
	loc := p.Loc()
	set, ok := p.Attr().(*payload.IntegerSet)
	if !ok {
		p.Failf(loc, "expected an integer set, such as affine_set<(d0) : (d0 >= 0)>")
	}
	d.SetAttr("condition", set)
	d.AddOperands("operands", parseInputs(p, d, set.Constraints())...)
	d.SetTypes("operands", payload.Index)
	ParseBranches(p, d)
}

func printIf(p *grammar.Printer, op *payload.Op) {
	condition, _ := Condition(op)
	p.Print(" ", op.Attr("condition"))
	printInputs(p, condition)
	p.ArrowTypes(op.ResultTypes())
	PrintBranches(p, op)
	p.AttrDict(op, "condition")
}

func parseParallel(p *grammar.Parser, d *grammar.Draft) {
	ivs := ParseIVs(p)
	p.Expect("=")
	parseGroups(p, d, "lowerBounds", "max")
	p.Expect("to")
	parseGroups(p, d, "upperBounds", "min")
	var steps []int64
	if p.Accept("step") {
		p.List("(", func() { steps = append(steps, p.Int()) })
	} else {
		for range ivs {
			steps = append(steps, 1)
		}
	}
	var reductions []payload.Attr
	if p.Accept("reduce") {
		p.List("(", func() {
			loc := p.Loc()
			name, _ := p.Attr().(payload.StringAttr)
			reductions = append(reductions, Reduction.Case(string(name)))
			if !Reduction.Allows(Reduction.Case(string(name))) {
				p.Failf(loc, "expected a kind of reduction in quotes, one of %v", Reduction.Cases)
			}
		})
	}
	d.SetAttr("steps", payload.IntArray(steps))
	d.SetAttr("reductions", payload.Array(reductions...))
	d.SetResults(p.ArrowTypes()...)
	d.Regions = append(d.Regions, ParseBody(p, ivs...))
	p.AttrDict(d)
}

func parseGroups(p *grammar.Parser, d *grammar.Draft, name, extremum string) {
	var refs grammar.AffineRefs
	var results []*payload.AffineExpr
	var sizes []payload.Attr
	expr := func() { results = append(results, p.AffineExpr(&refs)) }
	p.List("(", func() {
		before := len(results)
		if p.Accept(extremum) {
			p.List("(", expr)
		} else {
			expr()
		}
		sizes = append(sizes, payload.Int(payload.I32, int64(len(results)-before)))
	})
	d.AddOperands("mapOperands", append(refs.Dims, refs.Symbols...)...)
	d.SetAttr(name+"Map", payload.MapOf(len(refs.Dims), len(refs.Symbols), results...))
	d.SetAttr(name+"Groups", payload.Dense(payload.TensorOf([]int64{int64(len(sizes))}, payload.I32), sizes...))
}

func printParallel(p *grammar.Printer, op *payload.Op) {
	all := LoopBounds(op)
	unitSteps := true
	p.Print(" (", op.Body().Args())
	for side, extremum := range [...]string{"max(", "min("} {
		p.Print([...]string{") = (", ") to ("}[side])
		for i, bounds := range all {
			unitSteps = unitSteps && bounds.Step == 1
			if i > 0 {
				p.Print(", ")
			}
			if bound := [...]Applied{bounds.Lower, bounds.Upper}[side]; bound.Map.NumResults() == 1 {
				p.AffineMap(bound.Map, bound.Operands)
			} else {
				p.Print(extremum)
				p.AffineMap(bound.Map, bound.Operands)
				p.Print(")")
			}
		}
	}
	p.Print(")")
	if !unitSteps {
		p.Print(" step (", op.Ints("steps"), ")")
	}
	if op.NumResults() > 0 {
		separator := " reduce ("
		for _, kind := range op.Elems("reductions") {
			p.Print(separator, payload.StringAttr(Reduction.Keyword(kind)))
			separator = ", "
		}
		p.Print(") -> (", op.ResultTypes(), ")")
	}
	PrintBody(p, op.Region(0))
	p.AttrDict(op, "reductions", "steps", "lowerBoundsMap", "lowerBoundsGroups", "upperBoundsMap", "upperBoundsGroups")
}
