package solver

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/tinytile/tinytile/internal/support/lists"
)

// Constraints are decided by interval arithmetic. Bounds on each variable give bounds on each term, and so on the
// constraint's truth: if those are equal, every point of the box agrees, and none needs to be visited. Otherwise the box
// is halved. Intervals may be too wide, never too narrow, and a single point is evaluated exactly, so counts are exact.

// judge tells whether a constraint holds throughout a box: a span for each of its variables.
type judge struct {
	vars  []*Var
	steps []*node // The parts of the constraint, arguments first.
}

func newJudge(vars []*Var, constraint *node) *judge {
	j := &judge{vars: vars}
	seen := map[*node]bool{}
	var visit func(*node)
	visit = func(n *node) {
		if n.op != opConst && !seen[n] {
			seen[n] = true
			for _, arg := range n.args {
				visit(arg)
			}
			j.steps = append(j.steps, n)
		}
	}
	visit(constraint)
	return j
}

func spanOf(box []span, variable int) span {
	i := 0
	for box[i].variable != variable {
		i++
	}
	return box[i]
}

// over returns the bounds of the constraint's truth. On a single point they are equal.
func (j *judge) over(box []span) interval {
	for _, n := range j.steps {
		if n.op == opVar {
			s := spanOf(box, n.vars[0])
			n.now = between(float64(j.vars[s.variable].At(s.first)), float64(j.vars[s.variable].At(s.last)))
		} else {
			n.now = n.bound(func(arg *node) interval { return arg.now })
		}
	}
	truth := j.steps[len(j.steps)-1].now
	if truth.lo == truth.hi || slices.ContainsFunc(box, func(s span) bool { return s.len() > 1 }) {
		return truth
	}
	return around(j.exactly(box))
}

// exactly evaluates at a point whose numbers are too large for intervals to decide.
func (j *judge) exactly(point []span) (last *big.Int) {
	values := map[*node]*big.Int{}
	for _, n := range j.steps {
		if n.op == opVar {
			last = big.NewInt(j.vars[n.vars[0]].At(spanOf(point, n.vars[0]).first))
		} else {
			last = n.op.apply(lists.Map(n.args, func(arg *node) *big.Int {
				if arg.op == opConst {
					return arg.value
				}
				return values[arg]
			}))
		}
		values[n] = last
	}
	return last
}

func (s span) halves() (span, span) {
	middle := s.first + (s.last-s.first)/2
	return span{s.variable, s.first, middle}, span{s.variable, middle + 1, s.last}
}

// plane is the solutions of a constraint on one or two variables. It halves boxes until bounds decide them,
// so that its work grows with the boundary of the solutions and not with their number.
type plane struct {
	judge *judge
	whole box
	// first is the side to cut down to single values before the other, or -1 to cut the longer one.
	first  int
	total  int64
	judged int
	// counts remembers, once assignments are being picked, the boxes that took long to count.
	counts map[box]int64
}

// box has a second side of one position, and no variable, for a constraint on one variable.
type box [2]span

func newPlane(ctx context.Context, j *judge, sides []span) *plane {
	p := &plane{judge: j, whole: box{1: {variable: -1}}, first: -1}
	copy(p.whole[:], sides)
	const fewValues = 32
	for i, side := range sides {
		// Bounds say little of a division until the divisor is known, or of a switch until it is set.
		divides := slices.ContainsFunc(j.steps, func(n *node) bool {
			return (n.op == opDiv || n.op == opMod) && slices.Contains(n.args[1].vars, side.variable)
		})
		if (divides || side.len() <= fewValues) && (p.first < 0 || side.len() < sides[p.first].len()) {
			p.first = i
		}
	}
	p.total = p.countIn(ctx, p.whole)
	return p
}

func (p *plane) cut(b box) (low, high box) {
	side := 0
	if p.first >= 0 && b[p.first].len() > 1 {
		side = p.first
	} else if b[1].len() > b[0].len() {
		side = 1
	}
	low = b
	high = b
	low[side], high[side] = b[side].halves()
	return low, high
}

func (p *plane) countIn(ctx context.Context, b box) int64 {
	if n, known := p.counts[b]; known {
		return n
	}
	p.judged++
	if truth := p.judge.over(b[:]); truth.lo == truth.hi {
		return int64(truth.lo) * b[0].len() * b[1].len()
	}
	const worthRemembering, worthInterrupting = 16, 1 << 12
	if b[0].len()*b[1].len() > worthInterrupting && ctx.Err() != nil {
		return 0
	}
	before := p.judged
	low, high := p.cut(b)
	n := p.countIn(ctx, low) + p.countIn(ctx, high)
	if p.counts != nil && p.judged-before > worthRemembering {
		p.counts[b] = n
	}
	return n
}

func (p *plane) count() *big.Int { return big.NewInt(p.total) }

func (p *plane) pick(number *big.Int, positions []int64) {
	if p.counts == nil {
		p.counts = map[box]int64{}
	}
	b := p.whole
	n := number.Int64()
	for inside := p.total; inside < b[0].len()*b[1].len(); {
		low, high := p.cut(b)
		if below := p.countIn(context.Background(), low); n < below {
			b = low
			inside = below
		} else {
			b = high
			inside -= below
			n -= below
		}
	}
	positions[b[0].variable] = b[0].first + n/b[1].len()
	if b[1].variable >= 0 {
		positions[b[1].variable] = b[1].first + n%b[1].len()
	}
}

// ErrUndecided says that the search for values of hidden variables was given up.
var ErrUndecided = errors.New("no values were found for the free variables, nor shown not to exist; assert bounds on them")

// find narrows a box to a point that satisfies the constraint, trying small and positive values first.
func (j *judge) find(box []span) (found bool, err error) {
	stepsLeft := 1 << 22
	var search func() bool
	search = func() bool {
		stepsLeft--
		if stepsLeft < 0 || j.over(box).hi == 0 {
			return false
		}
		side := 0
		for i := range box {
			if box[i].len() > box[side].len() {
				side = i
			}
		}
		whole := box[side]
		if whole.len() == 1 {
			return true
		}
		near, far := whole.halves()
		if j.vars[whole.variable].At(far.first) <= 0 {
			near, far = far, near
		}
		for _, box[side] = range []span{near, far} {
			if search() {
				return true
			}
		}
		box[side] = whole
		return false
	}
	found = search()
	if stepsLeft < 0 {
		return false, ErrUndecided
	}
	return found, nil
}
