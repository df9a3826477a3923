// Package filecheck matches a program's output against the CHECK lines of a test,
// with the directives and the verdicts of LLVM's FileCheck.
package filecheck

import (
	"errors"
	"fmt"
	"strings"
)

// Options are FileCheck's flags.
type Options struct {
	Prefixes            []string // Default CHECK.
	CommentPrefixes     []string // Default COM and RUN.
	Defines             []string // NAME=TEXT, or #NAME=EXPRESSION for a number.
	ImplicitNot         []string
	AllowDAGOverlap     bool
	AllowEmpty          bool
	AllowUnusedPrefixes bool
	IgnoreCase          bool
	MatchFullLines      bool
	ScopeVariables      bool // Forget variables without a '$' at each label.
	StrictWhitespace    bool
	Context             int // Lines of output shown around a failure; default 5.
}

// A Mismatch is the verdict that the output is not what the checks ask for.
// Every other error of this package is a fault in the checks themselves.
type Mismatch struct{ report string }

func (m *Mismatch) Error() string { return m.report }

// Check matches output against the directives in checks, the text of the file called name.
func Check(name, checks, output string, opts Options) error {
	if opts.Context == 0 {
		opts.Context = 5
	}
	vars, err := newVariables(opts.Defines)
	if err != nil {
		return err
	}
	steps, err := parseSteps(name, checks, &opts, vars)
	if err != nil {
		return err
	}
	if output == "" && !opts.AllowEmpty {
		return &Mismatch{name + ": error: there is no output to check; pass --allow-empty if that is expected"}
	}
	m := matcher{opts: &opts, vars: vars, text: canonical(output, opts.StrictWhitespace)}
	failures := m.run(steps)
	if len(failures) == 0 {
		return nil
	}
	report := describe(failures, m.text, output, opts.Context)
	for _, f := range failures {
		if f.faulty {
			return errors.New(report)
		}
	}
	return &Mismatch{report}
}

// canonical gives text Unix line ends and, unless strict, one space for each run of blanks.
func canonical(text string, strict bool) string {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	if strict {
		return text
	}
	out := make([]byte, 0, len(text))
	for i := range len(text) {
		if c := text[i]; c != ' ' && c != '\t' {
			out = append(out, c)
		} else if len(out) == 0 || out[len(out)-1] != ' ' {
			out = append(out, ' ')
		}
	}
	return string(out)
}

// A place is where a directive was written.
type place struct {
	file   string
	line   int // 0 for the command line.
	column int
	source string
}

func (p place) message(text string) string {
	if p.line == 0 {
		return fmt.Sprintf("%s: error: %s", p.source, text)
	}
	return fmt.Sprintf("%s:%d:%d: error: %s\n%7d | %s", p.file, p.line, p.column, text, p.line, p.source)
}
