package transform

import (
	"errors"
	"fmt"

	"github.com/tinytile/tinytile/payload"
)

// Failure is an error about one payload op. The interpreter adds the schedule line,
// a description of that op and the chain of includes.
type Failure struct {
	err         error
	target      *payload.Op
	silenceable bool
	help        string
}

// Silenceable says that the op does not apply to target, which may be nil.
// The format is that of fmt.Errorf; a wrapped *payload.Diagnostic keeps its location, notes and help.
func Silenceable(target *payload.Op, format string, args ...any) *Failure {
	return &Failure{err: fmt.Errorf(format, args...), target: target, silenceable: true}
}

// Definite is a failure on target, which may be nil, that stops the run. The format is as for Silenceable.
func Definite(target *payload.Op, format string, args ...any) *Failure {
	return &Failure{err: fmt.Errorf(format, args...), target: target}
}

// Helpf says what to do about the failure, and returns it.
func (f *Failure) Helpf(format string, args ...any) *Failure {
	f.help = fmt.Sprintf(format, args...)
	return f
}

func (f *Failure) Error() string { return f.err.Error() }
func (f *Failure) Unwrap() error { return f.err }

// Target is the payload op that the failure is about, or nil.
func (f *Failure) Target() *payload.Op { return f.target }

// Help is what to do about the failure, or "".
func (f *Failure) Help() string { return f.help }

// IsSilenceable reports whether the outermost Failure in err is silenceable.
func IsSilenceable(err error) bool {
	var f *Failure
	return errors.As(err, &f) && f.silenceable
}
