package formula

import (
	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// A stack overflow could not be reported, so a formula has at most this many numbers, operands and parentheses.
const mostTerms = 1000

// Parse reads a formula, and returns the operands that it names.
func Parse(p *grammar.Parser) (payload.Attr, []grammar.Ref) {
	r := reader{Parser: p}
	formula := r.binary(0)
	return formula, r.operands
}

// Print writes the formula of an op.
func Print(p *grammar.Printer, op *payload.Op) { write(p, op.Attr(AttrName), op.Operands(), 0) }

type reader struct {
	*grammar.Parser
	operands []grammar.Ref
	terms    int
}

// binary reads a chain of the operators of one level, which associate to the left.
func (r *reader) binary(level int) payload.Attr {
	if level == len(levels) {
		return r.term()
	}
	left := r.binary(level + 1)
	for operator := r.operator(level); operator != ""; operator = r.operator(level) {
		left = node(operator, left, r.binary(level+1))
	}
	return left
}

func (r *reader) operator(level int) string {
	for _, operator := range levels[level] {
		if r.Accept(operator) {
			return operator
		}
	}
	return ""
}

func (r *reader) term() payload.Attr {
	r.terms++
	switch {
	case r.terms > mostTerms:
		r.Failf(r.Loc(), "a formula may have at most %d terms", mostTerms)
	case r.AtInt():
		return payload.Int(payload.I64, r.Int())
	case r.At("%"):
		r.operands = append(r.operands, r.Ref())
		return node(operandTag, payload.Int(payload.I64, int64(len(r.operands)-1)))
	case r.Accept("("):
		inner := r.binary(0)
		r.Expect(")")
		return inner
	}
	for _, f := range functions {
		loc := r.Loc()
		if !r.Accept(f.name) {
			continue
		}
		var args []payload.Attr
		r.List("(", func() { args = append(args, r.binary(0)) })
		if len(args) != f.arity {
			r.Failf(loc, "%s takes %d arguments, but is given %d", f.name, f.arity, len(args))
		}
		return node(f.name, args...)
	}
	r.Failf(r.Loc(), "expected a number, a parameter, '(', or one of min, max, select and not")
	return nil
}

// write puts a formula in parentheses if it binds less than the operators of a level.
func write(p *grammar.Printer, formula payload.Attr, operands []*payload.Value, level int) {
	name, args := split(formula)
	switch own := levelOf(name); {
	case name == "":
		p.UntypedAttr(formula)
	case name == operandTag:
		p.Print(operands[args[0].(payload.IntAttr).Value])
	case own < 0:
		separator := name + "("
		for _, arg := range args {
			p.Print(separator)
			write(p, arg, operands, 0)
			separator = ", "
		}
		p.Print(")")
	case own < level:
		p.Print("(")
		write(p, formula, operands, 0)
		p.Print(")")
	default:
		write(p, args[0], operands, own)
		p.Print(" ", name, " ")
		write(p, args[1], operands, own+1)
	}
}
