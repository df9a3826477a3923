package filecheck

import (
	"fmt"
	"slices"
	"strings"
)

// Matching goes forward and never backtracks. Labels are found first, and cut the output into blocks, so that a failure in
// one does not hide those in others. In a block, each ordered directive takes its first match after the previous one; the
// DAG directives before it match in any order, and the NOT directives are searched for in the gap that is left.

// A span is a range of bytes in the canonical output.
type span struct{ start, end int }

type failure struct {
	*directive
	reason   string
	searched span
	match    int      // Where the directive matched though it should not, or -1.
	values   []string // Of the variables that it uses.
	expected string   // The pattern's fixed text, to look for a similar line.
	faulty   bool     // The directive could not be evaluated.
}

type matcher struct {
	opts *Options
	vars *variables
	text string
}

// run cuts the output into blocks that end with each label's match, and returns each block's first failure.
func (m *matcher) run(steps []step) []*failure {
	var failures []*failure
	at := 0
	for first := true; len(steps) > 0; first = false {
		block := span{at, len(m.text)}
		count := len(steps)
		if i := slices.IndexFunc(steps, func(s step) bool { return s.kind == label }); i >= 0 {
			match, f := m.require(steps[i].directive, block)
			if f != nil {
				return append(failures, f)
			}
			block.end = match.end
			count = i + 1
		}
		if m.opts.ScopeVariables && !first {
			m.vars.forgetLocals()
		}
		for _, s := range steps[:count] {
			var f *failure
			block.start, f = m.step(s, block)
			if f != nil {
				failures = append(failures, f)
				break
			}
		}
		at = block.end
		steps = steps[count:]
	}
	return failures
}

// step matches one step and returns where the next one starts.
func (m *matcher) step(s step, within span) (int, *failure) {
	from, nots, f := m.unordered(s.before, within)
	if f != nil {
		return 0, f
	}
	if s.kind == endOfOutput {
		return within.end, m.forbid(nots, span{from, within.end})
	}
	all := span{from, from}
	for i := range s.count {
		match, f := m.require(s.directive, span{all.end, within.end})
		if f != nil {
			if i > 0 {
				f.reason = fmt.Sprintf("%s finds only %d of its %d matches", s.name, i, s.count)
			}
			return 0, f
		}
		all.end = match.end
		if i == 0 {
			all.start = match.start
		}
	}
	if s.kind == next || s.kind == empty || s.kind == same {
		want := 1
		if s.kind == same {
			want = 0
		}
		if got := lineBreaks(m.text[from:all.start]); got != want {
			line := lineOf(m.text, from) + 1
			reason := fmt.Sprintf("must match on line %d of the output, but first matches on line %d", line+want, line+got)
			return 0, m.fail(s.directive, span{from, all.end}, all.start, reason)
		}
	}
	return all.end, m.forbid(nots, span{from, all.start})
}

// unordered matches the groups of -DAG directives and the -NOT directives between them.
// It returns the end of the last group, and the -NOT directives that follow it.
func (m *matcher) unordered(directives []*directive, within span) (end int, nots []*directive, f *failure) {
	var taken []span // In order, and disjoint.
	for i, d := range directives {
		if d.kind == not {
			nots = append(nots, d)
			continue
		}
		taken, f = m.take(d, within, taken)
		if f != nil {
			return 0, nil, f
		}
		if i+1 == len(directives) || directives[i+1].kind == not {
			if f := m.forbid(nots, span{within.start, taken[0].start}); f != nil {
				return 0, nil, f
			}
			within.start = taken[len(taken)-1].end
			nots = nil
			taken = nil
		}
	}
	return within.start, nots, nil
}

// take adds to taken the first match of d that overlaps none of them.
func (m *matcher) take(d *directive, within span, taken []span) ([]span, *failure) {
	for i := 0; ; i++ {
		match, f := m.require(d, within)
		if f != nil {
			if i > 0 {
				f.reason = d.name + " matches only text that an earlier directive of its group took"
			}
			return nil, f
		}
		if m.opts.AllowDAGOverlap && len(taken) > 0 {
			return []span{{min(match.start, taken[0].start), max(match.end, taken[0].end)}}, nil
		}
		for i < len(taken) && taken[i].end <= match.start {
			i++
		}
		if i == len(taken) || match.end <= taken[i].start {
			return slices.Insert(taken, i, match), nil
		}
		within.start = taken[i].end
	}
}

func (m *matcher) require(d *directive, within span) (span, *failure) {
	match, found, f := m.find(d, within)
	if f == nil && !found {
		f = m.fail(d, within, -1, "matches nothing")
	}
	return match, f
}

func (m *matcher) forbid(nots []*directive, within span) *failure {
	for _, d := range nots {
		match, found, f := m.find(d, within)
		if found {
			f = m.fail(d, within, match.start, fmt.Sprintf("must not match, but does on line %d of the output", lineOf(m.text, match.start)+1))
		}
		if f != nil {
			return f
		}
	}
	return nil
}

func (m *matcher) find(d *directive, within span) (match span, found bool, f *failure) {
	start, end, err := d.pattern.find(m.text[within.start:within.end], m.vars, m.opts.IgnoreCase)
	if err != nil {
		f = m.fail(d, within, -1, "cannot be matched: "+err.Error())
		f.faulty = true
		return match, false, f
	}
	if start < 0 {
		return match, false, nil
	}
	if d.kind == empty {
		start++ // The empty line starts after the newline that the pattern takes.
	}
	return span{within.start + start, within.start + end}, true, nil
}

func (m *matcher) fail(d *directive, searched span, match int, reason string) *failure {
	f := &failure{directive: d, reason: d.name + " " + reason, searched: searched, match: match}
	for _, p := range d.pattern.pieces {
		text, err := p.fixedText(m.vars)
		f.expected += text
		value := fmt.Sprintf("[[%s]] is %q", p.use, text)
		if p.number != nil {
			value = "the number is " + text
		}
		if err == nil && (p.use != "" || p.number != nil) && !slices.Contains(f.values, value) {
			f.values = append(f.values, value)
		}
	}
	return f
}

// lineOf counts from 0.
func lineOf(text string, offset int) int { return strings.Count(text[:offset], "\n") }

// lineBreaks also counts a lone carriage return, as LLVM does.
func lineBreaks(text string) int {
	n := 0
	for i := 0; i < len(text); i++ {
		if text[i] == '\n' || text[i] == '\r' {
			n++
			if strings.HasPrefix(text[i:], "\r\n") || strings.HasPrefix(text[i:], "\n\r") {
				i++
			}
		}
	}
	return n
}
