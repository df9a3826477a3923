package grammar

import (
	"slices"

	"github.com/antlr4-go/antlr/v4"

	"github.com/tinytile/tinytile/grammar/internal/closed"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// affineBuilder builds expressions over named inputs or, if refs is set, over values.
type affineBuilder struct {
	*Parser
	inputs map[string]*payload.AffineExpr
	refs   *AffineRefs
}

func (p *Parser) buildAffine(node closed.IAttributeContext) payload.Attr {
	b := affineBuilder{Parser: p, inputs: map[string]*payload.AffineExpr{}}
	declare := func(names []closed.INameContext, input func(int) *payload.AffineExpr) int {
		for i, name := range lists.Map(names, closed.INameContext.GetWord) {
			if b.inputs[name.GetText()] != nil {
				p.failAt(name.GetStart(), "'%s' is declared twice", name.GetText())
			}
			b.inputs[name.GetText()] = input(i)
		}
		return len(names)
	}
	dims := declare(node.GetInputs().GetDims(), payload.DimExpr)
	symbols := declare(node.GetInputs().GetSymbols(), payload.SymbolExpr)
	if node.GetHead().GetTokenType() == closed.ClosedAFFINE_MAP {
		return payload.MapOf(dims, symbols, lists.Map(node.GetResults(), b.sum)...)
	}
	if len(node.GetTests()) == 0 {
		return payload.SetOf(payload.MapOf(dims, symbols, payload.ConstExpr(0)), []bool{true})
	}
	var equalities []bool
	constraints := lists.Map(node.GetTests(), func(test closed.IConstraintContext) *payload.AffineExpr {
		left := b.sum(test.GetLeft())
		right := b.sum(test.GetRight())
		relation := test.GetRelation().GetText()
		equalities = append(equalities, relation == "=")
		if relation == "<" {
			return right.Sub(left)
		}
		return left.Sub(right)
	})
	return payload.SetOf(payload.MapOf(dims, symbols, constraints...), equalities)
}

// mostTerms bounds a chain of operators, each of which nests the expression once more.
const mostTerms = 100 * mostNesting

func (b affineBuilder) checkLength(operators []antlr.Token) {
	if len(operators) > mostTerms {
		b.failAt(operators[0].GetStart(), "this expression has more than %d terms", mostTerms)
	}
}

func (b affineBuilder) sum(node closed.ISumContext) *payload.AffineExpr {
	b.checkLength(node.GetOperators())
	e := b.product(node.GetTerms()[0])
	for i, operator := range node.GetOperators() {
		term := b.product(node.GetTerms()[i+1])
		if operator.GetText() == "+" {
			e = e.Add(term)
		} else {
			e = e.Sub(term)
		}
	}
	return e
}

func (b affineBuilder) product(node closed.IProductContext) *payload.AffineExpr {
	b.checkLength(node.GetOperators())
	e := b.factor(node.GetFactors()[0])
	for i, operator := range node.GetOperators() {
		factor := b.factor(node.GetFactors()[i+1])
		kind := payload.AffineMul + payload.AffineKind(slices.Index([]string{"*", "mod", "floordiv", "ceildiv"}, operator.GetText()))
		switch {
		case factor.IsSymbolic():
		case kind != payload.AffineMul:
			b.failAt(operator.GetStart(), "this is not affine: the right side of %s depends on a dimension", operator.GetText())
		case !e.IsSymbolic():
			b.failAt(operator.GetStart(), "this is not affine: both factors depend on a dimension")
		}
		e = e.Combine(kind, factor)
	}
	return e
}

func (b affineBuilder) factor(node closed.IFactorContext) *payload.AffineExpr {
	var e *payload.AffineExpr
	switch leaf := node.GetLeaf(); {
	case node.GetInner() != nil:
		e = b.sum(node.GetInner())
	case leaf == nil:
		e = b.value(node.GetSymbol(), true)
	case leaf.GetTokenType() == closed.ClosedVALUE:
		e = b.value(leaf, false)
	case leaf.GetTokenType() == closed.ClosedINTEGER:
		e = payload.ConstExpr(b.natural(leaf))
	default:
		e = b.inputs[leaf.GetText()]
		if e == nil {
			b.failAt(leaf.GetStart(), "'%s' is not a declared dimension or symbol", leaf.GetText())
		}
	}
	for range node.GetSigns() {
		e = e.Times(-1)
	}
	return e
}

func (b affineBuilder) value(name antlr.Token, isSymbol bool) *payload.AffineExpr {
	if b.refs == nil {
		b.failAt(name.GetStart(), "an affine map or set cannot use the value %s; pass it as an operand", name.GetText())
	}
	return b.refs.input(b.refAt(name.GetStart()), isSymbol)
}

// AffineRefs collects the values that affine expressions mention, each once.
type AffineRefs struct{ Dims, Symbols []Ref }

// input gives a value the role that it had when it was first mentioned.
func (r *AffineRefs) input(ref Ref, isSymbol bool) *payload.AffineExpr {
	same := func(other Ref) bool { return other.valueKey == ref.valueKey }
	if i := slices.IndexFunc(r.Dims, same); i >= 0 {
		return payload.DimExpr(i)
	}
	if i := slices.IndexFunc(r.Symbols, same); i >= 0 {
		return payload.SymbolExpr(i)
	}
	if isSymbol {
		r.Symbols = append(r.Symbols, ref)
		return payload.SymbolExpr(len(r.Symbols) - 1)
	}
	r.Dims = append(r.Dims, ref)
	return payload.DimExpr(len(r.Dims) - 1)
}

// AffineExpr reads an expression such as %i * 2 + symbol(%n).
func (p *Parser) AffineExpr(refs *AffineRefs) *payload.AffineExpr {
	if p.At("%") {
		if next := p.text.at(p.text.refEnd(p.pos)); next == ',' || next == ']' {
			return refs.input(p.Ref(), false)
		}
	}
	return affineBuilder{Parser: p, refs: refs}.sum(p.rules().Sum())
}

// AffineMap reads such expressions in brackets. refs is the dimensions, then the symbols.
func (p *Parser) AffineMap(open string) (m *payload.AffineMap, refs []Ref) {
	var inputs AffineRefs
	var results []*payload.AffineExpr
	p.List(open, func() { results = append(results, p.AffineExpr(&inputs)) })
	return payload.MapOf(len(inputs.Dims), len(inputs.Symbols), results...), append(inputs.Dims, inputs.Symbols...)
}

// AffineExpr writes an expression over values, such as %i * 2 + symbol(%n).
func (p *Printer) AffineExpr(e *payload.AffineExpr, dims, symbols []*payload.Value) {
	p.out = e.Append(p.out, func(out []byte, leaf *payload.AffineExpr) []byte {
		position, isDim := leaf.Dim()
		if isDim {
			return p.names.appendValue(out, dims[position])
		}
		return append(p.names.appendValue(append(out, "symbol("...), symbols[position]), ')')
	})
}

// AffineMap writes a map's results over its operands, without brackets.
func (p *Printer) AffineMap(m *payload.AffineMap, operands []*payload.Value) {
	for i, result := range m.Results() {
		p.comma(i)
		p.AffineExpr(result, operands[:m.NumDims()], operands[m.NumDims():])
	}
}
