package filecheck

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

type kind int

const (
	plain kind = iota
	next
	same
	not
	dag
	label
	empty
	endOfOutput // Stands after the last directive, to give trailing -NOT and -DAG lines a step.
)

// suffixes is indexed by kind.
var suffixes = [...]string{"", "NEXT", "SAME", "NOT", "DAG", "LABEL", "EMPTY"}

type directive struct {
	place
	name    string // As written: CHECK-COUNT-2.
	kind    kind
	count   int
	literal bool
	pattern *pattern
}

// A step is a directive that matches in order, with the -DAG and -NOT directives that come before it.
type step struct {
	*directive
	before []*directive
}

func parseSteps(file, text string, opts *Options, vars *variables) ([]step, error) {
	prefixes, comments, err := prefixesOf(opts)
	if err != nil {
		return nil, err
	}
	var implicit []*directive
	for _, text := range opts.ImplicitNot {
		d := &directive{place: place{source: "--implicit-check-not=" + text}, name: "the pattern", kind: not}
		if d.pattern, err = parsePattern(text, d, opts, vars); err != nil {
			return nil, errors.New(d.message(err.Error()))
		}
		implicit = append(implicit, d)
	}

	var steps []step
	before := slices.Clone(implicit)
	unused := slices.Clone(prefixes)
	for i, line := range strings.Split(canonical(text, true), "\n") {
		d, prefix, rest, err := findDirective(line, prefixes, comments)
		if d == nil {
			continue
		}
		d.file = file
		d.line = i + 1
		d.source = line
		if err == nil {
			rest = canonical(rest, opts.StrictWhitespace)
			if !opts.StrictWhitespace || !opts.MatchFullLines {
				rest = strings.TrimLeft(rest, " \t")
			}
			d.pattern, err = parsePattern(rest, d, opts, vars)
		}
		if err == nil && len(steps) == 0 && (d.kind == next || d.kind == same || d.kind == empty) {
			err = fmt.Errorf("%s needs an earlier %s: line to follow", d.name, prefix)
		}
		if err != nil {
			return nil, errors.New(d.message(err.Error()))
		}
		unused = slices.DeleteFunc(unused, func(p string) bool { return p == prefix })
		if d.kind == dag || d.kind == not {
			before = append(before, d)
		} else {
			steps = append(steps, step{d, before})
			before = slices.Clone(implicit)
		}
	}
	onlyImplicit := len(implicit) > 0 && len(opts.Prefixes) == 0
	if !onlyImplicit && len(unused) > 0 && (len(unused) == len(prefixes) || !opts.AllowUnusedPrefixes) {
		return nil, fmt.Errorf("%s: error: no line has the prefix %s:", //nolint:staticcheck // The colon is part of the prefix.
			file, strings.Join(unused, ": or "))
	}
	return append(steps, step{&directive{kind: endOfOutput}, before}), nil
}

func prefixesOf(opts *Options) (checks, comments []string, err error) {
	checks = opts.Prefixes
	comments = opts.CommentPrefixes
	if len(checks) == 0 {
		checks = []string{"CHECK"}
	}
	if len(comments) == 0 {
		comments = []string{"COM", "RUN"}
	}
	all := slices.Concat(checks, comments)
	for i, prefix := range all {
		if prefix == "" || wordLength(prefix) != len(prefix) {
			return nil, nil, fmt.Errorf("error: the prefix %q must be made of letters, digits, '-' and '_'", prefix)
		}
		if slices.Contains(all[:i], prefix) {
			return nil, nil, fmt.Errorf("error: %s is given twice as a check or comment prefix", prefix)
		}
	}
	return checks, comments, nil
}

func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isNameByte(c byte) bool { return isDigit(c) || c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }

func wordLength(s string) int {
	n := 0
	for n < len(s) && (isNameByte(s[n]) || s[n] == '-') {
		n++
	}
	return n
}

// findDirective returns the first directive on a line, if there is one, and the text after its colon.
func findDirective(line string, prefixes, comments []string) (d *directive, prefix, rest string, err error) {
	for at := 0; at < len(line); at++ {
		word := line[at : at+wordLength(line[at:])]
		start := at
		at += len(word)
		rest, literal, ok := cutColon(line[at:])
		if word == "" || !ok {
			continue
		}
		if !literal && slices.Contains(comments, word) {
			break
		}
		prefix := ""
		for _, p := range prefixes {
			if len(p) > len(prefix) && strings.HasPrefix(word, p) {
				prefix = p
			}
		}
		if prefix == "" {
			continue
		}
		d := &directive{place: place{column: start + 1}, name: word, count: 1, literal: literal}
		if ok, err := d.setKind(word[len(prefix):]); ok {
			return d, prefix, rest, err
		}
	}
	return nil, "", "", nil
}

// cutColon reads the ":" or "{LITERAL}:" that ends a directive's name.
func cutColon(s string) (rest string, literal, ok bool) {
	if strings.HasPrefix(s, "{") {
		modifiers, rest, ok := strings.Cut(s[1:], "}:")
		for modifier := range strings.SplitSeq(modifiers, ",") {
			ok = ok && strings.TrimSpace(modifier) == "LITERAL"
		}
		return rest, true, ok
	}
	rest, ok = strings.CutPrefix(s, ":")
	return rest, false, ok
}

// setKind reads what follows the prefix. An unknown suffix makes the word another prefix, not a directive.
func (d *directive) setKind(suffix string) (isDirective bool, err error) {
	if suffix == "" {
		return true, nil
	}
	separator := suffix[0]
	suffix = suffix[1:]
	if separator != '-' && separator != '_' {
		return false, nil
	}
	known := func(s string) bool { return slices.Contains(suffixes[1:], s) && s != "LABEL" && s != "NOT" }
	first, second, _ := strings.Cut(suffix, "-")
	switch index := slices.Index(suffixes[:], suffix); {
	case index > 0:
		d.kind = kind(index)
	case strings.HasPrefix(suffix, "COUNT-"):
		if d.count, err = strconv.Atoi(second); err != nil || d.count < 1 {
			return true, fmt.Errorf("the count in %s must be a whole number above 0", d.name)
		}
	case first == "NOT" && known(second) || known(first) && second == "NOT":
		return true, fmt.Errorf("%s is not a directive: -NOT goes with no other suffix", d.name)
	default:
		return false, nil
	}
	if separator == '_' {
		return true, fmt.Errorf("%s is not a directive: write '-' before %s", d.name, suffix)
	}
	return true, nil
}
