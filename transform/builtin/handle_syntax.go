package builtin

import (
	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

var (
	replicateSyntax = grammar.Syntax{Infer: func(_ *grammar.Parser, d *grammar.Draft) { d.SetResults(d.Types("handles")...) }}

	compareParamsSyntax = grammar.Syntax{Older: []grammar.Spelling{{Name: "transform.param.cmpi"}}}

	// semiFunctionSyntax serves a format with custom<SemiFunctionType>(type($operand), type($results)).
	semiFunctionSyntax = grammar.Syntax{Directives: []grammar.Directive{semiFunctionType}}
	positionsSyntax    = grammar.Syntax{Directives: []grammar.Directive{semiFunctionType, positionList}}
)

// semiFunctionType is an operand's type alone where there are no results, and else (type) -> results.
var semiFunctionType = grammar.Directive{
	Name: "SemiFunctionType",
	Parse: func(p *grammar.Parser, d *grammar.Draft, args []string) {
		if !p.Accept("(") {
			d.SetTypes(args[0], p.Type())
			return
		}
		d.SetTypes(args[0], p.Type())
		p.Expect(")")
		d.SetTypes(args[1], p.ArrowTypes()...)
	},
	Print: func(p *grammar.Printer, op *payload.Op, args []string) {
		if op.NumResults() == 0 {
			p.Print(op.Named(args[0]).Type())
			return
		}
		p.FunctionType([]*payload.Type{op.Named(args[0]).Type()}, op.ResultTypes())
	},
}

// positionList is `all`, a list of integers, or `except(` such a list `)`.
var positionList = grammar.Directive{
	Name: "Positions",
	Parse: func(p *grammar.Parser, d *grammar.Draft, args []string) {
		var list []int64
		switch {
		case p.Accept("all"):
			d.SetAttr("is_all", payload.UnitAttr{})
		case p.Accept("except"):
			d.SetAttr("is_inverted", payload.UnitAttr{})
			p.List("(", func() { list = append(list, p.Int()) })
		default:
			for more := true; more; more = p.Accept(",") {
				list = append(list, p.Int())
			}
		}
		d.SetAttr(args[0], payload.I64s(list))
	},
	Print: func(p *grammar.Printer, op *payload.Op, args []string) {
		switch {
		case op.Flag("is_all"):
			p.Print("all")
		case op.Flag("is_inverted"):
			p.Print("except(", op.Ints(args[0]), ")")
		default:
			p.Print(op.Ints(args[0]))
		}
	},
}
