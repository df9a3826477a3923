package solver

import (
	"math/big"
	"sort"
)

// set is numbered assignments to some of the variables.
type set interface {
	count() *big.Int
	// pick stores the position of each variable's value in one assignment. It may change number.
	pick(number *big.Int, positions []int64)
}

// span is one variable at any of a run of positions.
type span struct {
	variable    int
	first, last int64
}

func (s span) len() int64      { return s.last - s.first + 1 }
func (s span) count() *big.Int { return big.NewInt(s.len()) }

func (s span) pick(number *big.Int, positions []int64) {
	positions[s.variable] = s.first + number.Int64()
}

// product combines sets over different variables. The last one changes fastest.
type product struct {
	factors []set
	total   *big.Int
}

func productOf(factors ...set) set {
	if len(factors) == 1 {
		return factors[0]
	}
	total := big.NewInt(1)
	for _, factor := range factors {
		total.Mul(total, factor.count())
	}
	return &product{factors, total}
}

func (p *product) count() *big.Int { return p.total }

func (p *product) pick(number *big.Int, positions []int64) {
	digit := new(big.Int)
	for i := len(p.factors) - 1; i >= 0; i-- {
		number.QuoRem(number, p.factors[i].count(), digit)
		p.factors[i].pick(digit, positions)
	}
}

// union joins disjoint sets over the same variables. The zero value is empty.
type union struct {
	members []set
	ends    []*big.Int // The count up to and including each member.
}

func (u *union) add(member set) {
	if n := member.count(); n.Sign() > 0 {
		u.ends = append(u.ends, new(big.Int).Add(u.count(), n))
		u.members = append(u.members, member)
	}
}

func (u *union) count() *big.Int {
	if len(u.ends) == 0 {
		return new(big.Int)
	}
	return u.ends[len(u.ends)-1]
}

func (u *union) pick(number *big.Int, positions []int64) {
	i := sort.Search(len(u.ends), func(i int) bool { return u.ends[i].Cmp(number) > 0 })
	if i > 0 {
		number.Sub(number, u.ends[i-1])
	}
	u.members[i].pick(number, positions)
}

// groups partitions items so that any two that share a variable are together, in the order of their first variables.
func groups[T any](items []T, varsOf func(T) []int, numVars int) [][]T {
	leader := make([]int, numVars)
	for i := range leader {
		leader[i] = i
	}
	find := func(v int) int {
		for leader[v] != v {
			leader[v] = leader[leader[v]]
			v = leader[v]
		}
		return v
	}
	for _, item := range items {
		vars := varsOf(item)
		for _, v := range vars[1:] {
			a := find(vars[0])
			b := find(v)
			leader[max(a, b)] = min(a, b)
		}
	}
	byLeader := make([][]T, numVars)
	for _, item := range items {
		v := find(varsOf(item)[0])
		byLeader[v] = append(byLeader[v], item)
	}
	kept := byLeader[:0]
	for _, group := range byLeader {
		if group != nil {
			kept = append(kept, group)
		}
	}
	return kept
}
