package solver

import (
	"math"
	"math/big"
)

// interval bounds an integer. Floats are exact below exactBelow, and are rounded outwards from there on,
// so that no product overflows.
type interval struct{ lo, hi float64 }

const exactBelow = 1 << 53

func between(lo, hi float64) interval {
	if math.Abs(lo) >= exactBelow {
		lo = math.Nextafter(lo, math.Inf(-1))
	}
	if math.Abs(hi) >= exactBelow {
		hi = math.Nextafter(hi, math.Inf(1))
	}
	return interval{lo, hi}
}

func around(n *big.Int) interval {
	x, _ := n.Float64()
	return between(x, x)
}

func (a interval) isExact() bool      { return a.lo > -exactBelow && a.hi < exactBelow }
func (a interval) magnitude() float64 { return max(-a.lo, a.hi) }

// verdict is the interval of a Boolean.
func verdict(always, never bool) interval {
	switch {
	case always:
		return interval{1, 1}
	case never:
		return interval{0, 0}
	}
	return interval{0, 1}
}

func (a interval) times(b interval) interval {
	if math.IsInf(a.magnitude(), 0) || math.IsInf(b.magnitude(), 0) {
		return interval{math.Inf(-1), math.Inf(1)}
	}
	if a.lo >= 0 && b.lo >= 0 {
		return between(a.lo*b.lo, a.hi*b.hi)
	}
	w := a.lo * b.lo
	x := a.lo * b.hi
	y := a.hi * b.lo
	z := a.hi * b.hi
	return between(min(w, x, y, z), max(w, x, y, z))
}

func (a interval) abs() interval { return interval{max(a.lo, -a.hi, 0), a.magnitude()} }

func floorDiv(a, b float64) float64 {
	q := int64(a) / int64(b)
	if int64(a)%int64(b) < 0 {
		q--
	}
	return float64(q)
}

func (a interval) div(b interval) interval {
	switch {
	case !a.isExact() || !b.isExact() || b.lo <= 0 && b.hi >= 0:
		return interval{-a.magnitude(), a.magnitude()}
	case b.hi < 0:
		q := a.div(b.abs())
		return interval{-q.hi, -q.lo}
	case a.lo >= 0:
		return interval{floorDiv(a.lo, b.hi), floorDiv(a.hi, b.lo)}
	}
	return interval{floorDiv(a.lo, b.lo), max(floorDiv(a.hi, b.lo), floorDiv(a.hi, b.hi))}
}

func (a interval) mod(b interval) interval {
	b = b.abs()
	if !b.isExact() {
		return interval{0, b.hi}
	}
	rest := interval{0, max(b.hi-1, 0)}
	if q := a.div(b); q.lo == q.hi && b.lo > 0 {
		taken := q.times(b)
		left := between(a.lo-taken.hi, a.hi-taken.lo)
		return interval{max(left.lo, 0), min(left.hi, rest.hi)}
	}
	return rest
}

// bound applies an operator of the normal form to the bounds that its arguments have.
func (n *node) bound(of func(*node) interval) interval {
	a := of(n.args[0])
	switch n.op {
	case opAbs:
		return a.abs()
	case opNot:
		return interval{1 - a.hi, 1 - a.lo}
	case opIte:
		then := of(n.args[1])
		otherwise := of(n.args[2])
		switch {
		case a.lo == 1:
			return then
		case a.hi == 0:
			return otherwise
		}
		return interval{min(then.lo, otherwise.lo), max(then.hi, otherwise.hi)}
	}
	for _, arg := range n.args[1:] {
		b := of(arg)
		switch n.op {
		case opAdd:
			a = between(a.lo+b.lo, a.hi+b.hi)
		case opMul:
			a = a.times(b)
		case opDiv:
			a = a.div(b)
		case opMod:
			a = a.mod(b)
		case opLe:
			a = verdict(a.hi <= b.lo, a.lo > b.hi)
		case opEq:
			a = verdict(a.lo == a.hi && a == b, a.lo > b.hi || b.lo > a.hi)
		case opAnd:
			a = interval{min(a.lo, b.lo), min(a.hi, b.hi)}
		case opOr:
			a = interval{max(a.lo, b.lo), max(a.hi, b.hi)}
		}
	}
	return a
}
