// Package raise lifts nests of affine.for and scf.for over memrefs to linalg ops.
//
// A nest is read as statements, one per store, with every accumulator given a place in memory. If the
// dependences let each statement run to its end before the next starts, each becomes one op: a named
// one where an idiom matches, else a linalg.generic. Nothing changes until all of that is decided.
//
//	for i, j { s = 0; for k { s += a[i, k] * b[k, j] }; c[i, j] = s } => fill(0, c); matmul(a, b, c)
package raise

import (
	"fmt"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/payload"
)

// Refusal says why a loop stays a loop.
type Refusal struct {
	Loop *payload.Op
	// Cause is the op that the reason is about.
	Cause  *payload.Op
	Reason string
}

func refuse(cause *payload.Op, format string, args ...any) *Refusal {
	return &Refusal{Cause: cause, Reason: fmt.Sprintf(format, args...)}
}

// Diagnostic words the refusal, at the loop.
func (r *Refusal) Diagnostic(severity payload.Severity) *payload.Diagnostic {
	d := &payload.Diagnostic{Severity: severity, Loc: r.Loop.Loc(), Message: "this loop is not raised: " + r.Reason}
	if r.Cause != r.Loop {
		d.Note(r.Cause.Loc(), "because of this %s", r.Cause.Name())
	}
	return d
}

// IsLoop reports whether op is of a kind that can be raised.
func IsLoop(op *payload.Op) bool { return op.Is(affine.ForName, scf.ForName) }

// All raises the largest nests in scope that can be: where a loop must stay, it tries those inside.
func All(rw *payload.Rewriter, scope *payload.Op) (raised []*payload.Op, refused []*Refusal) {
	for _, loop := range outermostLoops(scope) {
		ops, refusal := Nest(rw, loop)
		raised = append(raised, ops...)
		if refusal != nil {
			ops, inner := All(rw, loop)
			raised = append(raised, ops...)
			refused = append(append(refused, refusal), inner...)
		}
	}
	return raised, refused
}

func outermostLoops(scope *payload.Op) (loops []*payload.Op) {
	scope.WalkDown(func(op *payload.Op) bool {
		if op != scope && IsLoop(op) {
			loops = append(loops, op)
			return false
		}
		return !linalg.IsStructured(op)
	})
	return loops
}

// Nest replaces a loop, and all that is in it, by linalg ops; or else changes nothing.
func Nest(rw *payload.Rewriter, root *payload.Op) ([]*payload.Op, *Refusal) {
	n, plans, refusal := decide(root)
	if refusal != nil {
		refusal.Loop = root
		return nil, refusal
	}
	return emit(rw, n, plans), nil
}

func decide(root *payload.Op) (*nest, []*plan, *Refusal) {
	n, refusal := readNest(root)
	if refusal != nil {
		return nil, nil, refusal
	}
	statements, refusal := n.distribute()
	if refusal != nil {
		return nil, nil, refusal
	}
	plans := make([]*plan, len(statements))
	for i, s := range statements {
		plans[i], refusal = n.plan(s)
		if refusal != nil {
			return nil, nil, refusal
		}
	}
	return n, plans, nil
}
