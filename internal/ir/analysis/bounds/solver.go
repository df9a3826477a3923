// Package bounds proves facts about index values and the sizes of tensors and memrefs.
//
// A value becomes a linear form over unknowns, each of which has bounds in terms of older
// unknowns. The least value of a form is found by replacing the newest unknown by its bounds.
package bounds

import (
	"math"

	"github.com/tinytile/tinytile/internal/support/linear"
	"github.com/tinytile/tinytile/payload"
)

type unknown struct {
	// atLeast and atMost all hold; oneOf lists every form that the unknown may equal.
	atLeast, atMost []fraction
	oneOf           []Form
}

// fraction is over / by, where by is positive.
type fraction struct {
	over Form
	by   int64
}

// Form is a linear combination of one solver's unknowns, which are numbered from the oldest, plus a constant.
type Form = linear.Form

// Const is the form n.
func Const(n int64) Form { return linear.Const(n) }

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
	return linear.Unknown(len(s.unknowns) - 1)
}

// derive returns the one unknown for an operator on some forms. define states its bounds.
func (s *Solver) derive(operator string, parts []Form, define func(self Form)) Form {
	key := []byte(operator)
	for _, part := range parts {
		if part.Overflowed() {
			return part
		}
		key = part.AppendKey(key)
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
	if slack.Overflowed() || len(slack.Terms()) == 0 {
		return
	}
	t, rest := slack.Divided(slack.CommonFactor(0)).SplitLast()
	u := &s.unknowns[t.Unknown]
	if t.Factor > 0 {
		u.atLeast = append(u.atLeast, fraction{rest.Times(-1), t.Factor})
	} else {
		u.atMost = append(u.atMost, fraction{rest, -t.Factor})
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

// least eliminates the newest unknown, as Fourier and Motzkin do. Each bound of that unknown is in terms of older
// ones, so the recursion ends; and each gives a bound of f that holds, so the greatest of them is taken.
func (s *Solver) least(f Form) (int64, bool) {
	s.steps++
	if len(f.Terms()) == 0 || f.Overflowed() || s.steps > maxSteps {
		return f.Known()
	}
	if common := f.CommonFactor(0); common > 1 { // The unknowns are integers, so their bounds can be rounded.
		constant := Const(f.Constant())
		n, ok := s.least(f.Minus(constant).Divided(common))
		if !ok {
			return 0, false
		}
		return constant.PlusTimes(Const(n), common).Known()
	}
	newest, rest := f.SplitLast()
	u := s.unknowns[newest.Unknown]
	candidates := u.atLeast
	if newest.Factor < 0 {
		candidates = u.atMost
	}
	best, found := s.leastOfAll(rest, newest.Factor, u.oneOf)
	for _, bound := range candidates {
		scaled, ok := s.least(rest.Times(bound.by).PlusTimes(bound.over, newest.Factor))
		if n := linear.CeilDiv(scaled, bound.by); ok && (!found || n > best) {
			best = n
			found = true
		}
	}
	return best, found
}

func (s *Solver) leastOfAll(rest Form, factor int64, cases []Form) (int64, bool) {
	worst := int64(math.MaxInt64)
	for _, value := range cases {
		n, ok := s.least(rest.PlusTimes(value, factor))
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
