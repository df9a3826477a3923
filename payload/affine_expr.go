package payload

import "math"

// AffineKind is the operator at the root of an affine expression.
type AffineKind uint8

// The binary operators, then the leaves.
const (
	AffineAdd AffineKind = iota
	AffineMul
	AffineMod
	AffineFloorDiv
	AffineCeilDiv
	AffineConst
	AffineDim
	AffineSymbol
)

// AffineExpr is an expression over dimensions, symbols and constants. The methods that combine
// expressions make the local simplifications that MLIR's reader makes, and no others.
type AffineExpr struct {
	affineNode
	hasDim bool
}

type affineNode struct {
	kind     AffineKind
	value    int64 // A constant, or the position of a dimension or symbol.
	lhs, rhs *AffineExpr
}

var affineExprs internTable[AffineExpr]

func internExpr(n affineNode) *AffineExpr {
	hash := mix(uint64(n.kind)<<32, uint64(n.value))
	if n.lhs != nil {
		hash = mixValue(hash, [2]*AffineExpr{n.lhs, n.rhs})
	}
	return affineExprs.get(hash, func(e *AffineExpr) bool { return e.affineNode == n }, func() *AffineExpr {
		return &AffineExpr{n, n.kind == AffineDim || n.lhs != nil && (n.lhs.hasDim || n.rhs.hasDim)}
	})
}

// ConstExpr returns a constant.
func ConstExpr(v int64) *AffineExpr { return internExpr(affineNode{kind: AffineConst, value: v}) }

// DimExpr returns dimension i.
func DimExpr(i int) *AffineExpr { return internExpr(affineNode{kind: AffineDim, value: int64(i)}) }

// SymbolExpr returns symbol i.
func SymbolExpr(i int) *AffineExpr {
	return internExpr(affineNode{kind: AffineSymbol, value: int64(i)})
}

// Kind is the operator at the root.
func (e *AffineExpr) Kind() AffineKind { return e.kind }

// LHS is the left operand of a binary operator, and otherwise nil.
func (e *AffineExpr) LHS() *AffineExpr { return e.lhs }

// RHS is the right operand of a binary operator, and otherwise nil.
func (e *AffineExpr) RHS() *AffineExpr { return e.rhs }

// Const returns the value of a constant.
func (e *AffineExpr) Const() (int64, bool) { return e.value, e.kind == AffineConst }

// Dim returns the position of a dimension.
func (e *AffineExpr) Dim() (int, bool) { return int(e.value), e.kind == AffineDim }

// Symbol returns the position of a symbol.
func (e *AffineExpr) Symbol() (int, bool) { return int(e.value), e.kind == AffineSymbol }

// IsSymbolic reports whether no dimension occurs in e.
func (e *AffineExpr) IsSymbolic() bool { return !e.hasDim }

// Uses reports whether part occurs in e.
func (e *AffineExpr) Uses(part *AffineExpr) bool {
	return e == part || e.lhs != nil && (e.lhs.Uses(part) || e.rhs.Uses(part))
}

// Walk visits every subexpression, operands first.
func (e *AffineExpr) Walk(visit func(*AffineExpr)) {
	if e.lhs != nil {
		e.lhs.Walk(visit)
		e.rhs.Walk(visit)
	}
	visit(e)
}

// Replace substitutes dimensions and symbols by position. Those with no entry, or a nil one, stay.
func (e *AffineExpr) Replace(dims, symbols []*AffineExpr) *AffineExpr {
	var table []*AffineExpr
	switch e.kind {
	case AffineConst:
		return e
	case AffineDim:
		table = dims
	case AffineSymbol:
		table = symbols
	default:
		lhs := e.lhs.Replace(dims, symbols)
		rhs := e.rhs.Replace(dims, symbols)
		if lhs == e.lhs && rhs == e.rhs {
			return e
		}
		return lhs.Combine(e.kind, rhs)
	}
	if int(e.value) < len(table) && table[e.value] != nil {
		return table[e.value]
	}
	return e
}

// Eval computes e. It reports false on overflow, and on a divisor that the operator does not allow.
func (e *AffineExpr) Eval(dims, symbols []int64) (int64, bool) {
	switch e.kind {
	case AffineConst:
		return e.value, true
	case AffineDim:
		return dims[e.value], true
	case AffineSymbol:
		return symbols[e.value], true
	}
	a, okA := e.lhs.Eval(dims, symbols)
	b, okB := e.rhs.Eval(dims, symbols)
	v, ok := e.kind.apply(a, b)
	return v, ok && okA && okB
}

func (k AffineKind) apply(a, b int64) (int64, bool) {
	switch k {
	case AffineAdd:
		return a + b, (a+b > a) == (b > 0)
	case AffineMul:
		return a * b, a == 0 || a*b/a == b && (a != -1 || b != math.MinInt64)
	case AffineMod:
		if b < 1 {
			return 0, false
		}
		a %= b
		if a < 0 {
			a += b
		}
		return a, true
	}
	if b == 0 || b == -1 && a == math.MinInt64 {
		return 0, false
	}
	quotient := a / b
	inexact := a%b != 0
	negative := (a < 0) != (b < 0)
	if inexact && negative && k == AffineFloorDiv {
		quotient--
	} else if inexact && !negative && k == AffineCeilDiv {
		quotient++
	}
	return quotient, true
}

// Divisor is the largest number known to divide e; 0 if e is 0.
func (e *AffineExpr) Divisor() int64 {
	switch e.kind {
	case AffineConst:
		return max(e.value, -e.value)
	case AffineMul:
		return e.lhs.Divisor() * e.rhs.Divisor()
	case AffineAdd, AffineMod:
		a := e.lhs.Divisor()
		b := e.rhs.Divisor()
		for b != 0 {
			a, b = b, a%b
		}
		return a
	case AffineFloorDiv, AffineCeilDiv:
		if c, ok := e.rhs.Const(); ok && c != 0 && e.lhs.Divisor()%c == 0 {
			return e.lhs.Divisor() / max(c, -c)
		}
	}
	return 1
}

// Add returns e + f.
func (e *AffineExpr) Add(f *AffineExpr) *AffineExpr { return e.Combine(AffineAdd, f) }

// Sub returns e - f.
func (e *AffineExpr) Sub(f *AffineExpr) *AffineExpr { return e.Add(f.Times(-1)) }

// Mul returns e * f.
func (e *AffineExpr) Mul(f *AffineExpr) *AffineExpr { return e.Combine(AffineMul, f) }

// Mod returns e mod f.
func (e *AffineExpr) Mod(f *AffineExpr) *AffineExpr { return e.Combine(AffineMod, f) }

// FloorDiv returns e floordiv f.
func (e *AffineExpr) FloorDiv(f *AffineExpr) *AffineExpr { return e.Combine(AffineFloorDiv, f) }

// CeilDiv returns e ceildiv f.
func (e *AffineExpr) CeilDiv(f *AffineExpr) *AffineExpr { return e.Combine(AffineCeilDiv, f) }

// Plus returns e + c.
func (e *AffineExpr) Plus(c int64) *AffineExpr { return e.Add(ConstExpr(c)) }

// Times returns e * c.
func (e *AffineExpr) Times(c int64) *AffineExpr { return e.Mul(ConstExpr(c)) }

// Combine applies a binary operator to e and f.
func (e *AffineExpr) Combine(kind AffineKind, f *AffineExpr) *AffineExpr {
	var simpler *AffineExpr
	switch {
	case e.kind == AffineConst && f.kind == AffineConst:
		if v, ok := kind.apply(e.value, f.value); ok {
			simpler = ConstExpr(v)
		}
	case kind == AffineAdd:
		simpler = simplerSum(e, f)
	case kind == AffineMul:
		simpler = simplerProduct(e, f)
	case f.kind == AffineConst && kind == AffineMod && f.value > 0:
		simpler = simplerRemainder(e, f)
	case f.kind == AffineConst && kind != AffineMod && f.value != 0:
		simpler = simplerQuotient(kind, e, f)
	}
	if simpler != nil {
		return simpler
	}
	if kind <= AffineMul && comesAfter(e, f) {
		e, f = f, e
	}
	return internExpr(affineNode{kind: kind, lhs: e, rhs: f})
}

// comesAfter orders the leaves of a sum or product: dimensions by position, then symbols.
func comesAfter(e, f *AffineExpr) bool {
	if e.kind < AffineDim || f.kind < AffineDim {
		return false
	}
	return e.kind > f.kind || e.kind == f.kind && e.value > f.value
}

// byConst matches `rest kind c`.
func (e *AffineExpr) byConst(kind AffineKind) (rest *AffineExpr, c int64, ok bool) {
	if e.kind != kind || e.rhs.kind != AffineConst {
		return e, 1, false
	}
	return e.lhs, e.rhs.value, true
}

func belongsRight(e, f *AffineExpr) bool { return e.kind == AffineConst || !e.hasDim && f.hasDim }

func simplerSum(e, f *AffineExpr) *AffineExpr {
	if belongsRight(e, f) {
		return f.Add(e)
	}
	if f.kind == AffineConst && f.value == 0 {
		return e
	}
	rest, addend, hasAddend := e.byConst(AffineAdd)
	if hasAddend && f.kind == AffineConst { // (x + a) + b => x + (a + b)
		return rest.Plus(addend + f.value)
	}
	x, a, _ := e.byConst(AffineMul)
	y, b, scaled := f.byConst(AffineMul)
	if x == y { // x*a + x*b => x * (a + b)
		return x.Times(a + b)
	}
	if hasAddend { // (x + a) + y => (x + y) + a
		return rest.Add(f).Plus(addend)
	}
	if !scaled {
		return nil
	}
	// x - (x floordiv q) * q => x mod q
	if b == -1 && y.kind == AffineMul && y.lhs.kind == AffineFloorDiv && y.lhs.lhs == e && y.lhs.rhs == y.rhs {
		return e.Mod(y.rhs)
	}
	if dividend, q, ok := y.byConst(AffineFloorDiv); ok && dividend == e && q == -b && q > 0 {
		return e.Mod(y.rhs)
	}
	return nil
}

func simplerProduct(e, f *AffineExpr) *AffineExpr {
	switch rest, factor, scaled := e.byConst(AffineMul); {
	case e.hasDim && f.hasDim:
		return nil
	case belongsRight(e, f):
		return f.Mul(e)
	case f.kind == AffineConst && f.value == 1:
		return e
	case f.kind == AffineConst && f.value == 0:
		return f
	case scaled && f.kind == AffineConst: // (x * a) * b => x * (a * b)
		return rest.Times(factor * f.value)
	case scaled: // (x * a) * y => (x * y) * a
		return rest.Mul(f).Times(factor)
	}
	return nil
}

func simplerQuotient(kind AffineKind, e, divisor *AffineExpr) *AffineExpr {
	c := divisor.value
	if c == 1 {
		return e
	}
	if rest, factor, ok := e.byConst(AffineMul); ok && factor%c == 0 {
		return rest.Times(factor / c)
	}
	if kind == AffineFloorDiv && e.kind == AffineAdd && (e.lhs.Divisor()%c == 0 || e.rhs.Divisor()%c == 0) {
		return e.lhs.FloorDiv(divisor).Add(e.rhs.FloorDiv(divisor))
	}
	return nil
}

func simplerRemainder(e, divisor *AffineExpr) *AffineExpr {
	c := divisor.value
	switch rest, inner, nested := e.byConst(AffineMod); {
	case e.Divisor()%c == 0:
		return ConstExpr(0)
	case e.kind == AffineAdd && e.lhs.Divisor()%c == 0:
		return e.rhs.Mod(divisor)
	case e.kind == AffineAdd && e.rhs.Divisor()%c == 0:
		return e.lhs.Mod(divisor)
	case nested && inner > 0 && inner%c == 0:
		return rest.Mod(divisor)
	}
	return nil
}
