package command

import (
	"sync/atomic"

	"github.com/tinytile/tinytile/payload"
)

// strictness is the state of --strict.
type strictness struct {
	enabled bool
	// violated is set once a warning has been shown as an error. A tuner reports from several goroutines.
	violated atomic.Bool
}

// judge returns a diagnostic as it is to be shown.
func (s *strictness) judge(d *payload.Diagnostic) *payload.Diagnostic {
	raised := s.raised(d)
	if raised != d {
		s.violated.Store(true)
	}
	return raised
}

// raised is judge for a diagnostic that may yet be dropped, or expected.
func (s *strictness) raised(d *payload.Diagnostic) *payload.Diagnostic {
	if !s.enabled || d.Severity != payload.SeverityWarning {
		return d
	}
	raised := *d
	raised.Severity = payload.SeverityError
	raised.Message += " [--strict]"
	return &raised
}

// failure ends a command that has had a warning. It is asked before any output is written.
func (s *strictness) failure() error {
	if s.violated.Load() {
		return reported(statusFault)
	}
	return nil
}
