// Package legality says whether a rewrite keeps what the payload computes, apart from the
// reassociation of floating-point arithmetic. Distinct memref arguments are assumed not to alias.
package legality

import (
	"fmt"

	"github.com/tinytile/tinytile/payload"
)

// Answer is how a rewrite bears on the payload's results.
type Answer uint8

// The answers, from best to worst.
const (
	Safe Answer = iota
	CannotTell
	Changes
)

// Verdict is an answer and, unless that is Safe, the reason. The zero value is safe.
type Verdict struct {
	Answer Answer
	Reason string
}

// Doubt is the verdict that a rewrite cannot be shown to be safe.
func Doubt(format string, args ...any) Verdict {
	return Verdict{CannotTell, fmt.Sprintf(format, args...)}
}

// Unsafe is the verdict that a rewrite changes the result.
func Unsafe(format string, args ...any) Verdict {
	return Verdict{Changes, fmt.Sprintf(format, args...)}
}

// IsSafe reports whether the answer is Safe.
func (v Verdict) IsSafe() bool { return v.Answer == Safe }

// And returns the worse of two verdicts; of equal ones, v.
func (v Verdict) And(other Verdict) Verdict {
	if other.Answer > v.Answer {
		return other
	}
	return v
}

// Judge decides what becomes of a verdict on a rewrite of target. An error calls the rewrite off.
type Judge func(target *payload.Op, verdict Verdict) error

// Refuse is the judge for passes: it calls off what changes the result, and warns where it cannot tell.
func Refuse(context *payload.Context) Judge {
	return func(target *payload.Op, verdict Verdict) error {
		if verdict.Answer == Changes {
			return target.Errorf("%s", verdict.Reason)
		}
		if !verdict.IsSafe() {
			context.Report(payload.Warningf(target.Loc(), "%s: %s", target.Name(), verdict.Reason).
				Helpf("to compare the results, apply the pass with transform.apply_registered_pass, under `tinytile-interp --check`"))
		}
		return nil
	}
}

// Step is how a running transform op reports on safety.
type Step interface {
	Unsafe(target *payload.Op, format string, args ...any) error
	Doubt(target *payload.Op, format string, args ...any)
}

// JudgedBy is the judge for a transform op.
func JudgedBy(step Step) Judge {
	return func(target *payload.Op, verdict Verdict) error {
		if verdict.Answer == Changes {
			return step.Unsafe(target, "%s", verdict.Reason)
		}
		if !verdict.IsSafe() {
			step.Doubt(target, "%s", verdict.Reason)
		}
		return nil
	}
}
