package solver

import (
	"encoding/binary"
	"math/big"
	"slices"

	"github.com/tinytile/tinytile/internal/support/lists"
)

// node is a term in normal form. Equal nodes are one, so that a problem that is left once some variables
// have values is recognized when other values lead to it too.
//
// A sum is flat, with like terms merged and its constant last. A product is flat, with its constant first.
// A comparison has a sum without common factor on the left, and a constant on the right.
type node struct {
	id    int
	op    operator
	args  []*node
	value *big.Int
	vars  []int    // Ascending.
	whole interval // Over all values of the variables.
	now   interval // Over the box that was last judged.
}

// pool makes the nodes of one problem.
type pool struct {
	vars  []*Var
	nodes map[string]*node
	key   []byte
}

func byID(a, b *node) int { return a.id - b.id }

func (p *pool) intern(create func() *node) *node {
	if n := p.nodes[string(p.key)]; n != nil {
		return n
	}
	key := string(p.key)
	n := create()
	if n.id == 0 {
		n.id = len(p.nodes) + 1
		n.now = n.whole
	}
	p.nodes[key] = n
	return n
}

func (p *pool) constant(value *big.Int) *node {
	p.key = append(p.key[:0], byte(opConst), 0)
	if value.IsInt64() {
		p.key = binary.AppendVarint(p.key, value.Int64())
	} else {
		p.key = value.Append(p.key[:1], 16)
	}
	return p.intern(func() *node { return &node{op: opConst, value: value, whole: around(value)} })
}

func (p *pool) variable(index int) *node {
	v := p.vars[index]
	if v.Len() == 1 {
		return p.constant(big.NewInt(v.At(0)))
	}
	p.key = binary.AppendVarint(append(p.key[:0], byte(opVar)), int64(index))
	return p.intern(func() *node {
		return &node{op: opVar, vars: []int{index}, whole: between(float64(v.At(0)), float64(v.At(v.Len()-1)))}
	})
}

// raw returns the node as it is given, or the constant that its bounds show it to be.
func (p *pool) raw(op operator, args ...*node) *node {
	p.key = append(p.key[:0], byte(op))
	for _, arg := range args {
		p.key = binary.AppendUvarint(p.key, uint64(arg.id))
	}
	return p.intern(func() *node {
		n := &node{op: op, args: args, vars: varsIn(args)}
		n.whole = n.bound(func(arg *node) interval { return arg.whole })
		if n.whole.lo == n.whole.hi {
			return p.constant(big.NewInt(int64(n.whole.lo)))
		}
		return n
	})
}

func varsIn(nodes []*node) (vars []int) {
	for _, n := range nodes {
		vars = append(vars, n.vars...)
	}
	slices.Sort(vars)
	return slices.Compact(vars)
}

func (p *pool) convert(terms []*Term) []*node {
	nodes := map[*Term]*node{}
	of := func(t *Term) *node { return nodes[t] }
	walk(terms, func(t *Term) {
		switch t.op {
		case opConst:
			nodes[t] = p.constant(t.value)
		case opVar:
			nodes[t] = p.variable(slices.Index(p.vars, t.variable))
		default:
			nodes[t] = p.make(t.op, lists.Map(t.args, of))
		}
	})
	return lists.Map(terms, of)
}

// substitute gives a variable a value.
func (p *pool) substitute(nodes []*node, variable int, value int64) []*node {
	done := map[*node]*node{}
	var replace func(*node) *node
	replace = func(n *node) *node {
		switch {
		case !slices.Contains(n.vars, variable):
			return n
		case n.op == opVar:
			return p.constant(big.NewInt(value))
		case done[n] == nil:
			done[n] = p.make(n.op, lists.Map(n.args, replace))
		}
		return done[n]
	}
	return lists.Map(nodes, replace)
}

func (p *pool) make(op operator, args []*node) *node {
	if !slices.ContainsFunc(args, func(arg *node) bool { return arg.value == nil }) {
		return p.constant(op.apply(lists.Map(args, func(arg *node) *big.Int { return arg.value })))
	}
	switch op {
	case opAdd:
		sum := linear{constant: new(big.Int)}
		for _, arg := range args {
			sum.add(p, arg, big.NewInt(1))
		}
		return p.sum(sum)
	case opSub:
		return p.sum(p.difference(args[0], args[1]))
	case opMul:
		return p.product(args)
	case opLe, opLt, opEq:
		return p.compare(op, p.difference(args[0], args[1]))
	case opAnd, opOr:
		return p.connect(op, args)
	case opIte:
		if args[0].value != nil {
			return args[2-args[0].value.Sign()]
		}
	}
	return p.raw(op, args...)
}

// linear is a constant plus multiples of nodes that are neither sums nor multiples.
type linear struct {
	constant *big.Int
	atoms    []*node // In the order of their ids.
	factors  []*big.Int
}

func (l *linear) add(p *pool, n *node, factor *big.Int) {
	switch {
	case n.op == opConst:
		l.constant.Add(l.constant, new(big.Int).Mul(factor, n.value))
	case n.op == opAdd:
		for _, arg := range n.args {
			l.add(p, arg, factor)
		}
	case n.op == opMul && n.args[0].op == opConst:
		l.add(p, p.joined(opMul, n.args[1:]), new(big.Int).Mul(factor, n.args[0].value))
	default:
		i, found := slices.BinarySearchFunc(l.atoms, n, byID)
		if !found {
			l.atoms = slices.Insert(l.atoms, i, n)
			l.factors = slices.Insert(l.factors, i, new(big.Int))
		}
		if l.factors[i].Add(l.factors[i], factor).Sign() == 0 {
			l.atoms = slices.Delete(l.atoms, i, i+1)
			l.factors = slices.Delete(l.factors, i, i+1)
		}
	}
}

func (p *pool) joined(op operator, args []*node) *node {
	if len(args) == 1 {
		return args[0]
	}
	return p.raw(op, args...)
}

func (p *pool) difference(a, b *node) linear {
	l := linear{constant: new(big.Int)}
	l.add(p, a, big.NewInt(1))
	l.add(p, b, big.NewInt(-1))
	return l
}

func (p *pool) sum(l linear) *node {
	var args []*node
	for i, atom := range l.atoms {
		switch factor := l.factors[i]; {
		case factor.IsInt64() && factor.Int64() == 1:
			args = append(args, atom)
		case atom.op == opMul:
			args = append(args, p.raw(opMul, append([]*node{p.constant(factor)}, atom.args...)...))
		default:
			args = append(args, p.raw(opMul, p.constant(factor), atom))
		}
	}
	if l.constant.Sign() != 0 || args == nil {
		args = append(args, p.constant(l.constant))
	}
	return p.joined(opAdd, args)
}

func (p *pool) product(args []*node) *node {
	factor := big.NewInt(1)
	var atoms []*node
	for args = slices.Clone(args); len(args) > 0; args = args[1:] {
		switch arg := args[0]; arg.op {
		case opConst:
			factor.Mul(factor, arg.value)
		case opMul:
			args = append(args, arg.args...)
		default:
			atoms = append(atoms, arg)
		}
	}
	slices.SortFunc(atoms, byID)
	l := linear{constant: new(big.Int)}
	l.add(p, p.joined(opMul, atoms), factor)
	return p.sum(l)
}

// compare returns l <= 0, l < 0 or l = 0.
func (p *pool) compare(op operator, l linear) *node {
	limit := new(big.Int).Neg(l.constant)
	if op == opLt {
		op = opLe
		limit = limit.Sub(limit, big.NewInt(1))
	}
	if len(l.atoms) == 0 {
		return p.constant(op.apply([]*big.Int{new(big.Int), limit}))
	}
	common := new(big.Int)
	rest := new(big.Int)
	for _, factor := range l.factors {
		common.GCD(nil, nil, common, factor)
	}
	for _, factor := range l.factors {
		factor.Quo(factor, common)
	}
	limit.DivMod(limit, common, rest)
	if op == opEq && rest.Sign() != 0 {
		return p.constant(truth(false))
	}
	l.constant = new(big.Int)
	return p.raw(op, p.sum(l), p.constant(limit))
}

func (p *pool) connect(op operator, args []*node) *node {
	var kept []*node
	for _, arg := range args {
		switch {
		case arg.op == op:
			kept = append(kept, arg.args...)
		case arg.value == nil:
			kept = append(kept, arg)
		case (arg.value.Sign() != 0) == (op == opOr):
			return arg
		}
	}
	slices.SortFunc(kept, byID)
	return p.joined(op, slices.Compact(kept))
}
