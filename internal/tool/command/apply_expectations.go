package command

import (
	"errors"
	"maps"
	"slices"

	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// verifyDiagnostics runs the main command, and holds its messages to the comments in the input and in the schedule's file.
// Comments in libraries are not read, since they would bind every test.
func (s *session) verifyDiagnostics(mode string, run func() error) error {
	if !isVerifyMode(mode) {
		return usagef("--verify-diagnostics is all, only-expected or lines, not %q", mode)
	}
	var seen []*payload.Diagnostic
	s.intercept = func(d *payload.Diagnostic) { seen = append(seen, d) }
	defer func() { s.intercept = nil }()
	err := run()
	s.intercept = nil
	if errors.As(err, new(*interp.Panic)) || errors.As(err, new(usageError)) || s.ctx.Err() != nil {
		return err
	}
	if err != nil && !errors.As(err, new(reported)) {
		seen = append(seen, payload.AsDiagnostic(err, payload.Loc{}))
	}
	var expected []*expectation
	var faults []*payload.Diagnostic
	var sources []*payload.Source
	for _, path := range slices.Sorted(maps.Keys(s.sources)) {
		source := s.sources[path]
		read, malformed := readExpectations(source, [2]int{0, len(source.Text())})
		expected = append(expected, read...)
		faults = append(faults, malformed...)
		sources = append(sources, source)
	}
	for i, d := range seen {
		seen[i] = whereExpected(d, expected)
	}
	faults = append(faults, meetExpectations(expected, sources, seen, s.verifyMode(mode))...)
	for _, fault := range faults {
		s.report(fault)
	}
	if faults != nil {
		return reported(statusFault)
	}
	return nil
}

// whereExpected lets a test expect a message from another file, such as a library, at any of its own lines that the
// message's notes name: the op that the step was applied to, or the include that led there.
func whereExpected(d *payload.Diagnostic, expected []*expectation) *payload.Diagnostic {
	for _, at := range append([]*payload.Diagnostic{d}, d.Notes...) {
		isThere := func(e *expectation) bool {
			return e.at.Source() == at.Loc.Source() && e.line == at.Loc.Line() && e.severity == d.Severity.String()
		}
		if (at == d || at.Loc.Source() != d.Loc.Source()) && slices.ContainsFunc(expected, isThere) {
			moved := *d
			moved.Loc = at.Loc
			return &moved
		}
	}
	return d
}
