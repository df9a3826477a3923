package command

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tinytile/tinytile/payload"
)

// The modes of --verify-diagnostics.
const (
	verifyAll          = "all"
	verifyOnlyExpected = "only-expected"
	// verifyLines is for comments that were written for upstream. Our wording, notes and warnings are our own.
	verifyLines = "lines"
)

func isVerifyMode(mode string) bool {
	return mode == verifyAll || mode == verifyOnlyExpected || mode == verifyLines
}

// verifyMode is what a command's --verify-diagnostics means, given the --diagnostics of the `test` that runs it.
func (s *session) verifyMode(given string) string {
	if given == verifyAll {
		return cmp.Or(s.tool.suite.diagnostics, given)
	}
	return given
}

// expectation is a comment such as `expected-error @below {{text}}`.
type expectation struct {
	at       payload.Loc
	severity string
	line     int // 0 for a diagnostic without a place in the file.
	text     string
	pattern  *regexp.Regexp
	met      bool
}

var expectationSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`expected-(error|warning|remark|note)(-re)? *(?:@([+-]\d+|above|below|unknown))? *\{\{(.*)\}\}\s*$`)
})

func readExpectations(source *payload.Source, part [2]int) (list []*expectation, faults []*payload.Diagnostic) {
	var waiting []*expectation // For the next line that has no expectation.
	offset := part[0]
	lastPlain := 0
	for text := range strings.Lines(source.Text()[part[0]:part[1]]) {
		line := source.At(offset).Line()
		found := expectationSyntax().FindStringSubmatch(text)
		at := source.At(offset + max(strings.Index(text, "expected-"), 0))
		offset += len(text)
		if found == nil {
			for _, e := range waiting {
				e.line = line
			}
			waiting = nil
			lastPlain = line
			continue
		}
		e := &expectation{at: at, severity: found[1], line: line, text: found[4]}
		switch found[3] {
		case "above":
			e.line = lastPlain
		case "below":
			waiting = append(waiting, e)
		case "unknown":
			e.line = 0
		default:
			distance, _ := strconv.Atoi(found[3])
			e.line += distance
		}
		var err error
		if e.pattern, err = expectedPattern(e.text, found[2] != ""); err != nil {
			faults = append(faults, payload.Errorf(at, "the pattern is not valid: %v", err))
			continue
		}
		list = append(list, e)
	}
	return list, faults
}

// expectedPattern takes text literally, except, with regexes set, between {{ and }}.
func expectedPattern(text string, regexes bool) (*regexp.Regexp, error) {
	pattern := ""
	for regexes && strings.Contains(text, "{{") {
		literal, rest, _ := strings.Cut(text, "{{")
		inner, after, _ := strings.Cut(rest, "}}")
		pattern = pattern + regexp.QuoteMeta(literal) + "(?:" + inner + ")"
		text = after
	}
	return regexp.Compile(pattern + regexp.QuoteMeta(text))
}

// checkExpectations returns an error for each unmet expectation and each unexpected diagnostic.
// Notes need not be expected, since they add context that a test should not have to repeat.
func checkExpectations(source *payload.Source, part [2]int, seen []*payload.Diagnostic, mode string) []*payload.Diagnostic {
	expected, faults := readExpectations(source, part)
	return append(faults, meetExpectations(expected, []*payload.Source{source}, seen, mode)...)
}

// meetExpectations is checkExpectations for comments that were read from several sources.
func meetExpectations(expected []*expectation, sources []*payload.Source, seen []*payload.Diagnostic, mode string) []*payload.Diagnostic {
	var faults []*payload.Diagnostic
	meets := func(d *payload.Diagnostic, severity payload.Severity) (met bool) {
		line := 0
		if slices.Contains(sources, d.Loc.Source()) {
			line = d.Loc.Line()
		}
		for _, e := range expected {
			isThere := e.line == line && (line == 0 || e.at.Source() == d.Loc.Source())
			if isThere && e.severity == severity.String() && (mode == verifyLines || e.pattern.MatchString(d.Message)) {
				e.met = true
				met = true
			}
		}
		return met
	}
	for _, d := range seen {
		met := meets(d, d.Severity)
		for _, note := range d.Notes {
			meets(note, note.Severity)
			if mode == verifyLines && d.Severity == payload.SeverityError { // Upstream may blame the op where we blame the step.
				met = meets(note, d.Severity) || met
			}
		}
		if !met && mode != verifyOnlyExpected && (mode != verifyLines || d.Severity != payload.SeverityWarning) {
			unexpected := payload.Errorf(d.Loc, "no comment expects this %v: %s", d.Severity, d.Message)
			unexpected.Notes = d.Notes
			faults = append(faults, unexpected)
		}
	}
	for _, e := range expected {
		if !e.met && (mode != verifyLines || e.severity != payload.SeverityNote.String()) {
			faults = append(faults, payload.Errorf(e.at, "line %d gave no %s that says %q", e.line, e.severity, e.text))
		}
	}
	return faults
}
