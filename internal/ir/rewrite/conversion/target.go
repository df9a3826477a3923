package conversion

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// Target says which ops a conversion may leave. What it says of an op comes before what it says of its dialect.
type Target struct {
	LegalOps, IllegalOps, LegalDialects, IllegalDialects []string
	// Partial also lets those ops stay of which it says nothing.
	Partial bool
}

// IsLegal reports whether an op is to stay, even if there is a rule for it.
func (t Target) IsLegal(op *payload.Op) bool {
	if op.Is(t.IllegalOps...) {
		return false
	}
	if op.Is(t.LegalOps...) {
		return true
	}
	return slices.Contains(t.LegalDialects, op.Dialect()) && !slices.Contains(t.IllegalDialects, op.Dialect())
}

// MustGo reports whether the conversion fails if it leaves an op.
func (t Target) MustGo(op *payload.Op) bool {
	return !t.IsLegal(op) && (!t.Partial || op.Is(t.IllegalOps...) || slices.Contains(t.IllegalDialects, op.Dialect()))
}

// FirstIn returns the first op in the roots that passes a test, or nil. A cast is returned only if nothing else passes,
// since the op that needs it is the cause.
func FirstIn(roots []*payload.Op, test func(*payload.Op) bool) *payload.Op {
	var found *payload.Op
	for _, op := range PreOrder(roots...) {
		switch {
		case !test(op):
		case !op.Is(castName):
			return op
		case found == nil:
			found = op
		}
	}
	return found
}

// PreOrder lists the roots and the ops in them, each before those that it holds.
func PreOrder(roots ...*payload.Op) []*payload.Op {
	var ops []*payload.Op
	for _, root := range roots {
		root.WalkDown(func(op *payload.Op) bool {
			ops = append(ops, op)
			return true
		})
	}
	return ops
}

// Leftover returns, after Run, an error at the first op that had to go and is still there; or nil.
// The casts that the driver made are not counted.
func (d *Driver) Leftover(target Target) error {
	var cast error
	for _, op := range d.queue {
		if op.IsErased() || !target.MustGo(op) {
			continue
		}
		if !op.Is(castName) {
			return Unconverted(op, d.refusals[op])
		}
		if cast == nil {
			cast = Unconverted(op, nil)
		}
	}
	return cast
}

// Unconverted is the error of an op that had to go. The reason may be nil, if no rule took it.
func Unconverted(op *payload.Op, reason error) error {
	switch {
	case reason != nil:
		return op.Errorf("it cannot be converted: %v", reason)
	case op.Is(castName):
		return op.Errorf("a cast from %v to %v is left", payload.TypesOf(op.Operands()), op.ResultTypes())
	}
	return op.Errorf("it is left, and none of the conversions takes it")
}
