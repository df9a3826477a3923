// Package bounds proves facts about index values and the sizes of tensors and memrefs.
//
// A value becomes a linear form over unknowns, each of which has bounds in terms of older
// unknowns. The least value of a form is found by replacing the newest unknown by its bounds.
package bounds

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/payload"
)

type unknown struct {
	// atLeast and atMost all hold; oneOf lists every form that the unknown may equal.
	atLeast, atMost []fraction
	oneOf           []Form
}

type fraction struct {
	over Form
	by   int64
}

type term struct {
	unknown int
	factor  int64
}

// Form is a linear combination of one solver's unknowns, plus a constant.
type Form struct {
	terms    []term // Oldest unknown first.
	constant int64
	overflow bool
}

// Const is the form n.
func Const(n int64) Form { return Form{constant: n} }

// Plus returns f + g.
func (f Form) Plus(g Form) Form { return f.plusTimes(g, 1) }

// Minus returns f - g.
func (f Form) Minus(g Form) Form { return f.plusTimes(g, -1) }

// Times returns f * n.
func (f Form) Times(n int64) Form { return Form{}.plusTimes(f, n) }

// Known returns the value of a form without unknowns.
func (f Form) Known() (int64, bool) { return f.constant, len(f.terms) == 0 && !f.overflow }

func (f Form) plusTimes(g Form, n int64) Form {
	sum := Form{terms: make([]term, 0, len(f.terms)+len(g.terms)), overflow: f.overflow || g.overflow}
	mulAdd := func(a, b int64) int64 {
		sum.overflow = sum.overflow || math.Abs(float64(a))+math.Abs(float64(b)*float64(n)) > 1<<62
		return a + b*n
	}
	sum.constant = mulAdd(f.constant, g.constant)
	for a, b := f.terms, g.terms; len(a)+len(b) > 0; {
		var next term
		if len(a) > 0 && (len(b) == 0 || a[0].unknown <= b[0].unknown) {
			next = a[0]
			a = a[1:]
		}
		if len(b) > 0 && (next.factor == 0 || next.unknown == b[0].unknown) {
			next = term{b[0].unknown, mulAdd(next.factor, b[0].factor)}
			b = b[1:]
		}
		if next.factor != 0 {
			sum.terms = append(sum.terms, next)
		}
	}
	return sum
}

// divided returns f / n rounded down, where n divides every factor.
func (f Form) divided(n int64) Form {
	quotient := Form{slices.Clone(f.terms), floorDiv(f.constant, n), f.overflow}
	for i := range quotient.terms {
		quotient.terms[i].factor /= n
	}
	return quotient
}

// content is the greatest common divisor of n and the factors.
func (f Form) content(n int64) int64 {
	for _, t := range f.terms {
		n = affine.GCD(n, t.factor)
	}
	return n
}

func (f Form) newest() (term, Form) {
	last := len(f.terms) - 1
	return f.terms[last], Form{f.terms[:last], f.constant, f.overflow}
}

func (f Form) appendKey(key []byte) []byte {
	key = binary.AppendVarint(binary.AppendVarint(key, int64(len(f.terms))), f.constant)
	for _, t := range f.terms {
		key = binary.AppendVarint(binary.AppendVarint(key, int64(t.unknown)), t.factor)
	}
	return key
}

func floorDiv(a, b int64) int64 { return (a - (a%b+b)%b) / b }

// Solver answers questions about IR that does not change meanwhile. The zero value is ready to use.
type Solver struct {
	// Opaque, if set, picks the values whose definitions are not looked at.
	Opaque func(*payload.Value) bool

	// fullTiles takes a minimum with a constant to be that constant.
	fullTiles bool

	unknowns []unknown
	forms    map[subject]Form
	derived  map[string]Form
	steps    int
}

// Every question costs at most this much, so that asking one per op stays linear.
const (
	maxSubjects = 400
	maxSteps    = 2000
)

func (s *Solver) fresh(u unknown) Form {
	s.unknowns = append(s.unknowns, u)
	return Form{terms: []term{{len(s.unknowns) - 1, 1}}}
}

// derive returns the one unknown for an operator on some forms. define states its bounds.
func (s *Solver) derive(operator string, parts []Form, define func(self Form)) Form {
	key := []byte(operator)
	for _, part := range parts {
		if part.overflow {
			return part
		}
		key = part.appendKey(key)
	}
	self, seen := s.derived[string(key)]
	if !seen {
		if s.derived == nil {
			s.derived = map[string]Form{}
		}
		self = s.fresh(unknown{})
		s.derived[string(key)] = self
		define(self)
	}
	return self
}

// AssumeAtMost adds the fact a <= b.
func (s *Solver) AssumeAtMost(a, b Form) {
	slack := b.Minus(a)
	if slack.overflow || len(slack.terms) == 0 {
		return
	}
	t, rest := slack.divided(slack.content(0)).newest()
	u := &s.unknowns[t.unknown]
	if t.factor > 0 {
		u.atLeast = append(u.atLeast, fraction{rest.Times(-1), t.factor})
	} else {
		u.atMost = append(u.atMost, fraction{rest, -t.factor})
	}
}

// Least returns a constant that f is never below.
func (s *Solver) Least(f Form) (int64, bool) {
	s.steps = 0
	return s.least(f)
}

// Greatest returns a constant that f is never above.
func (s *Solver) Greatest(f Form) (int64, bool) {
	n, ok := s.Least(f.Times(-1))
	return -n, ok
}

// AtMost reports whether a <= b is proved.
func (s *Solver) AtMost(a, b Form) bool {
	n, ok := s.Least(b.Minus(a))
	return ok && n >= 0
}

// Equal reports whether a == b is proved.
func (s *Solver) Equal(a, b Form) bool { return s.AtMost(a, b) && s.AtMost(b, a) }

// Divisor is the greatest number known to divide f; 0 if f is 0.
func (f Form) Divisor() int64 {
	if f.overflow {
		return 1
	}
	return affine.GCD(f.content(0), f.constant)
}

func (s *Solver) least(f Form) (int64, bool) {
	s.steps++
	if len(f.terms) == 0 || f.overflow || s.steps > maxSteps {
		return f.Known()
	}
	if common := f.content(0); common > 1 { // The unknowns are integers, so their bounds can be rounded.
		n, ok := s.least(Form{terms: f.terms}.divided(common))
		if !ok {
			return 0, false
		}
		return Const(f.constant).plusTimes(Const(n), common).Known()
	}
	t, rest := f.newest()
	u := s.unknowns[t.unknown]
	candidates := u.atLeast
	if t.factor < 0 {
		candidates = u.atMost
	}
	best, found := s.leastOfAll(rest, t.factor, u.oneOf)
	for _, bound := range candidates {
		if n, ok := s.least(rest.Times(bound.by).plusTimes(bound.over, t.factor)); ok && (!found || -floorDiv(-n, bound.by) > best) {
			best = -floorDiv(-n, bound.by)
			found = true
		}
	}
	return best, found
}

func (s *Solver) leastOfAll(rest Form, factor int64, cases []Form) (int64, bool) {
	worst := int64(math.MaxInt64)
	for _, value := range cases {
		n, ok := s.least(rest.plusTimes(value, factor))
		if !ok {
			return 0, false
		}
		worst = min(worst, n)
	}
	return worst, len(cases) > 0
}

// Upper returns a constant that an index never exceeds.
func Upper(m payload.Mixed) (int64, bool) {
	var s Solver
	return s.Greatest(s.Index(m))
}

// Lower returns a constant that an index is never below.
func Lower(m payload.Mixed) (int64, bool) {
	var s Solver
	return s.Least(s.Index(m))
}

// UpperDim returns a constant that one size of a ranked value never exceeds.
func UpperDim(v *payload.Value, dim int) (int64, bool) {
	var s Solver
	return s.Greatest(s.Dim(v, dim))
}

// Room is Upper, but never less than a full tile, even where the loop is too short to have one.
func Room(m payload.Mixed) (int64, bool) {
	return room(func(s *Solver) Form { return s.Index(m) })
}

// RoomForDim applies Room to one size of a ranked value.
func RoomForDim(v *payload.Value, dim int) (int64, bool) {
	return room(func(s *Solver) Form { return s.Dim(v, dim) })
}

func room(size func(*Solver) Form) (int64, bool) {
	exact := Solver{}
	nominal := Solver{fullTiles: true}
	most, bounded := exact.Greatest(size(&exact))
	if full, ok := size(&nominal).Known(); ok {
		most = max(most, full)
	}
	return most, bounded
}

// AtMost reports whether a <= b is proved.
func AtMost(a, b payload.Mixed) bool {
	var s Solver
	return s.AtMost(s.Index(a), s.Index(b))
}

// Equal reports whether a == b is proved.
func Equal(a, b payload.Mixed) bool {
	var s Solver
	return a.Equal(b) || s.Equal(s.Index(a), s.Index(b))
}

// EqualDims reports whether two sizes are proved equal.
func EqualDims(a *payload.Value, dimA int, b *payload.Value, dimB int) bool {
	var s Solver
	return s.Equal(s.Dim(a, dimA), s.Dim(b, dimB))
}

// IsDim reports whether an index is proved to equal one size of a ranked value.
func IsDim(m payload.Mixed, v *payload.Value, dim int) bool {
	var s Solver
	return s.Equal(s.Index(m), s.Dim(v, dim))
}
