package raise

import (
	"cmp"
	"math"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

type expr = payload.AffineExpr

var zero, one = payload.ConstExpr(0), payload.ConstExpr(1)

// parameter is a number that the nest does not change: a value, or the affine.min or affine.max of some expressions.
type parameter struct {
	value    *payload.Value
	extremum string
	of       []*expr
}

func (n *nest) symbol(p parameter) *expr {
	i := slices.IndexFunc(n.parameters, func(q parameter) bool {
		return p.value == q.value && p.extremum == q.extremum && slices.Equal(p.of, q.of)
	})
	if i < 0 {
		i = len(n.parameters)
		n.parameters = append(n.parameters, p)
	}
	return payload.SymbolExpr(i)
}

// extremum is the least or greatest of a list; nil if there is a choice that depends on a counter.
func (n *nest) extremum(name string, list ...*expr) *expr {
	if len(list) == 1 {
		return list[0]
	}
	if slices.ContainsFunc(list, func(e *expr) bool { return !e.IsSymbolic() }) {
		return nil
	}
	for _, e := range list {
		beats := func(other *expr) bool {
			return name == affine.MinName && !n.provesAtMost(e, other) || name == affine.MaxName && !n.provesAtMost(other, e)
		}
		if !slices.ContainsFunc(list, beats) {
			return e
		}
	}
	return n.symbol(parameter{extremum: name, of: list})
}

func (n *nest) nonNegative(e *expr) *expr { return n.extremum(affine.MaxName, e, zero) }

// index expresses an integer, read as signed, as a linear function of the counters; or returns nil.
func (n *nest) index(v *payload.Value) *expr {
	e, known := n.indices[v]
	if known {
		return e
	}
	if number, ok := v.ConstantInt(); ok {
		e = payload.ConstExpr(number)
	} else if v.Op() != nil && !n.precedes(v) {
		e = n.computedIndex(v.Op())
	}
	if e == nil && n.isInvariant(v) && v.Type().Width() <= 64 {
		e = n.symbol(parameter{value: v})
	}
	n.indices[v] = e
	return e
}

func (n *nest) computedIndex(op *payload.Op) *expr {
	var e *expr
	switch op.Name() {
	case affine.ApplyName:
		return n.results(affine.AppliedBy(op))[0]
	case "arith.index_cast", "arith.extsi", "index.casts":
		e = n.index(op.Operand(0))
		if op.Operand(0).Type().Width() <= op.Result(0).Type().Width() {
			return e
		}
	case "arith.addi", "index.add":
		e = combined(payload.AffineAdd, n.index(op.Operand(0)), n.index(op.Operand(1)))
	case "arith.subi", "index.sub":
		e = combined(payload.AffineAdd, n.index(op.Operand(0)), combined(payload.AffineMul, n.index(op.Operand(1)), payload.ConstExpr(-1)))
	case "arith.muli", "index.mul":
		e = combined(payload.AffineMul, n.index(op.Operand(0)), n.index(op.Operand(1)))
	}
	if e == nil || n.mayWrap(op, e) {
		return nil
	}
	return e
}

// mayWrap reports whether an op's result may be too narrow for the exact value e.
func (n *nest) mayWrap(op *payload.Op, e *expr) bool {
	width := op.Result(0).Type().Width()
	if width >= 64 || op.HasAttr("overflowFlags") && arith.HasFlag(op, "overflowFlags", "nsw") {
		return false
	}
	limit := payload.ConstExpr(1<<(width-1) - 1)
	return !n.provesAtMost(e, limit) || !n.provesAtMost(limit.Times(-1), e)
}

// combined applies an operator, if that keeps the expression linear in the counters.
func combined(kind payload.AffineKind, x, y *expr) *expr {
	switch {
	case x == nil || y == nil:
		return nil
	case kind == payload.AffineAdd, x.IsSymbolic() && y.IsSymbolic(), kind == payload.AffineMul && y.IsSymbolic():
		return affine.Simplify(x.Combine(kind, y))
	case kind == payload.AffineMul && x.IsSymbolic():
		return affine.Simplify(y.Mul(x))
	case !y.IsSymbolic():
		return nil
	}
	if e := affine.Simplify(x.Combine(kind, y)); isLinear(e) { // As in (2 * i) floordiv 2.
		return e
	}
	return nil
}

func isLinear(e *expr) bool {
	if e.LHS() == nil || e.IsSymbolic() {
		return true
	}
	return (e.Kind() == payload.AffineAdd || e.Kind() == payload.AffineMul) && isLinear(e.LHS()) && isLinear(e.RHS())
}

// results is index for each result of a map.
func (n *nest) results(a affine.Applied) []*expr {
	var convert func(e *expr) *expr
	convert = func(e *expr) *expr {
		if v := a.Operand(e); v != nil {
			return n.index(v)
		}
		if e.LHS() == nil {
			return e
		}
		return combined(e.Kind(), convert(e.LHS()), convert(e.RHS()))
	}
	list := make([]*expr, a.Map.NumResults())
	for i, e := range a.Map.Results() {
		list[i] = convert(e)
	}
	return list
}

// substituted replaces the counter of each loop.
func (n *nest) substituted(e *expr, counter func(*loop) *expr) *expr {
	dims := make([]*expr, len(n.loops))
	symbols := make([]*expr, len(n.parameters))
	for i, l := range n.loops {
		dims[i] = counter(l)
	}
	for i := range symbols {
		symbols[i] = payload.SymbolExpr(i)
	}
	return affine.Simplify(e.Replace(dims, symbols))
}

// term is a multiple of a loop's counter.
type term struct {
	loop   *loop
	factor *expr
}

// terms splits a linear expression into its value at the first iteration and its terms, the largest factor first.
func (n *nest) terms(e *expr) (first *expr, terms []term) {
	first = n.substituted(e, func(*loop) *expr { return zero })
	for dim, l := range n.loops {
		if factor, _ := affine.Coefficient(e, dim); factor != zero {
			terms = append(terms, term{l, factor})
		}
	}
	slices.SortStableFunc(terms, func(a, b term) int { return cmp.Compare(magnitude(b.factor), magnitude(a.factor)) })
	return first, terms
}

// magnitude ranks factors: constants by value, and above them the others by their number of parts.
func magnitude(factor *expr) int64 {
	size, known := factor.Const()
	if !known {
		size = math.MaxInt64 / 2
		factor.Walk(func(*expr) { size++ })
	}
	return size
}

// radices reads terms as the digits of one number, as in i*n + j with j < n, and returns the base of each
// digit. It returns nil unless each is shown to stay below its base, so that the sum tells the counters.
func (n *nest) radices(terms []term) []*expr {
	if len(terms) == 0 || !n.provesAtMost(one, terms[len(terms)-1].factor) {
		return nil
	}
	bases := []*expr{terms[0].loop.size}
	for i, inner := range terms[1:] {
		above, aboveKnown := terms[i].factor.Const()
		below, belowKnown := inner.factor.Const()
		switch {
		case n.provesEqual(terms[i].factor, inner.factor.Mul(inner.loop.count)):
			bases = append(bases, inner.loop.size)
		case aboveKnown && belowKnown && above%below == 0 && n.provesAtMost(inner.loop.count, payload.ConstExpr(above/below)):
			bases = append(bases, payload.ConstExpr(above/below))
		default:
			return nil
		}
	}
	return bases
}

// prover answers questions about the expressions of a nest.
type prover struct {
	bounds.Solver
	symbols []bounds.Form
}

func (n *nest) prover() *prover {
	p := &prover{}
	for _, param := range n.parameters {
		forms := make([]bounds.Form, len(param.of))
		for i, e := range param.of {
			forms[i] = p.form(e, nil)
		}
		switch param.extremum {
		case affine.MinName:
			p.symbols = append(p.symbols, p.Min(forms...))
		case affine.MaxName:
			p.symbols = append(p.symbols, p.Max(forms...))
		default:
			p.symbols = append(p.symbols, p.Value(param.value))
		}
	}
	for _, step := range n.steps {
		p.AssumeAtMost(bounds.Const(1), p.form(step, nil))
	}
	return p
}

// iteration gives the loops' counters, by their expressions.
type iteration map[*expr]bounds.Form

// anyIteration adds a counter, of which only the range is known, for each loop that has none.
func (p *prover) anyIteration(at iteration, loops []*loop) iteration {
	for _, l := range loops {
		if _, ok := at[l.counter]; !ok {
			last := p.form(l.count.Plus(-1), nil)
			at[l.counter] = p.Unknown()
			p.AssumeAtMost(bounds.Const(0), at[l.counter])
			p.AssumeAtMost(at[l.counter], last)
		}
	}
	return at
}

func (p *prover) form(e *expr, at iteration) bounds.Form {
	return p.Expr(e, func(leaf *expr) bounds.Form {
		if i, ok := leaf.Symbol(); ok {
			return p.symbols[i]
		}
		return at[leaf]
	})
}

// provesAtMost reports whether a <= b is shown, at every iteration.
func (n *nest) provesAtMost(a, b *expr) bool {
	if gap, known := b.Sub(a).Const(); known {
		return gap >= 0
	}
	p := n.prover()
	at := p.anyIteration(iteration{}, n.loops)
	return p.AtMost(p.form(a, at), p.form(b, at))
}

func (n *nest) provesEqual(a, b *expr) bool {
	return a == b || n.provesAtMost(a, b) && n.provesAtMost(b, a)
}
