package filecheck

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// translateRegex turns a POSIX extended regular expression into Go's syntax. The two differ quietly:
// in POSIX "\d" is the letter d, a backslash in brackets is itself, and here "[^x]" stops at a line's end.
func translateRegex(posix string) (string, error) {
	translated, err := translate(posix)
	if err == nil {
		_, err = syntax.Parse(translated, syntax.Perl)
	}
	if syntaxErr, ok := errors.AsType[*syntax.Error](err); ok {
		err = errors.New(syntaxErr.Code.String())
	}
	if err != nil {
		return "", fmt.Errorf("cannot read the regular expression '%s': %w", posix, err)
	}
	return translated, nil
}

func translate(s string) (string, error) {
	var out strings.Builder
	repeatable := false
	branchEmpty := true
	for s != "" {
		c, n := utf8.DecodeRuneInString(s)
		isRepeat := c == '*' || c == '+' || c == '?' || c == '{' && len(s) > 1 && isDigit(s[1])
		switch {
		case isRepeat && !repeatable:
			return "", fmt.Errorf("this '%c' has nothing to repeat", c)
		case isRepeat && c == '{':
			n = strings.IndexByte(s, '}') + 1
			if n == 0 {
				return "", errors.New("a count has no '}'; inside {{ }}, put it in parentheses")
			}
			out.WriteString(s[:n])
		case strings.HasPrefix(s, "()"):
			out.WriteString("(?:)")
			n = 2
		case (c == '|' || c == ')') && branchEmpty:
			return "", errors.New("an alternative is empty")
		case c == '(':
			out.WriteString("(?:")
		case c == '\\':
			escaped, size := utf8.DecodeRuneInString(s[1:])
			if size == 0 {
				return "", errors.New("it ends in a backslash")
			}
			if '1' <= escaped && escaped <= '9' {
				return "", errors.New("numbered back-references are not supported; use [[NAME:regex]] and [[NAME]]")
			}
			out.WriteString(regexp.QuoteMeta(string(escaped)))
			n += size
		case strings.HasPrefix(s, "[[:<:]]") || strings.HasPrefix(s, "[[:>:]]"):
			out.WriteString(`\b`)
			n = len("[[:<:]]")
		case c == '[':
			n = translateClass(&out, s)
			if n == 0 {
				return "", errors.New("a '[' has no ']'")
			}
		case c == '{' || c == '}' || c == ']':
			out.WriteString(`\` + s[:1])
		default:
			out.WriteString(s[:n])
		}
		branchEmpty = c == '|' || c == '(' && n == 1
		repeatable = !isRepeat && !branchEmpty && c != '^'
		s = s[n:]
	}
	if branchEmpty {
		return "", errors.New("it, or its last alternative, is empty")
	}
	return out.String(), nil
}

// translateClass writes the bracket expression at the start of s and returns its length, or 0 if it is not closed.
func translateClass(out *strings.Builder, s string) int {
	out.WriteByte('[')
	first := 1
	if strings.HasPrefix(s, "[^") {
		out.WriteString(`^\n`)
		first = 2
	}
	for i := first; i < len(s); i++ {
		switch c := s[i]; {
		case c == ']' && i > first:
			out.WriteByte(']')
			return i + 1
		case strings.HasPrefix(s[i:], "[:"):
			n := strings.Index(s[i+2:], ":]")
			if n < 0 {
				return 0
			}
			out.WriteString(s[i : i+n+4])
			i += n + 3
		case c == '\\' || c == '[' || c == ']' || c == '-' && i == first:
			out.WriteString(`\` + s[i:i+1])
		default:
			out.WriteByte(c)
		}
	}
	return 0
}

// findWithRepeats finds the leftmost longest match of a regular expression in which some empty groups
// stand for the text of earlier ones. Package regexp cannot, so this runs the compiled program by backtracking.
func findWithRepeats(source string, repeats map[int]int, text string) ([]int, error) {
	parsed, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	prog, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return nil, err
	}
	b := backtracker{prog: prog, text: text, repeats: repeats, groups: make([]int, prog.NumCap), seen: map[choice]bool{}}
	for start := 0; start <= len(text) && b.best == nil; start++ {
		if start > 0 && text[start-1] == '\n' {
			clear(b.seen)
		}
		b.groups[0] = start
		b.run(uint32(prog.Start), start, "")
	}
	return b.best, nil
}

type backtracker struct {
	prog         *syntax.Prog
	text         string
	repeats      map[int]int
	groups, best []int
	seen         map[choice]bool
}

// A choice is all that the rest of a match depends on, so none is tried twice.
type choice struct {
	pc     uint32
	at     int
	bounds string // Of the groups that are repeated later.
}

func (b *backtracker) run(pc uint32, at int, bounds string) {
	for ; ; pc = b.prog.Inst[pc].Out {
		switch inst := &b.prog.Inst[pc]; inst.Op {
		case syntax.InstFail:
			return
		case syntax.InstNop:
		case syntax.InstMatch:
			if b.best == nil || at > b.best[1] {
				b.best = slices.Clone(b.groups)
				b.best[1] = at
			}
			return
		case syntax.InstAlt, syntax.InstAltMatch:
			if c := (choice{pc, at, bounds}); !b.seen[c] {
				b.seen[c] = true
				b.run(inst.Out, at, bounds)
				b.run(inst.Arg, at, bounds)
			}
			return
		case syntax.InstCapture:
			b.capture(inst, at, bounds)
			return
		case syntax.InstEmptyWidth:
			before := rune(-1)
			after := rune(-1)
			if at > 0 {
				before = rune(b.text[at-1])
			}
			if at < len(b.text) {
				after = rune(b.text[at])
			}
			if !inst.MatchEmptyWidth(before, after) {
				return
			}
		default:
			c, size := utf8.DecodeRuneInString(b.text[at:])
			if size == 0 || !inst.MatchRune(c) {
				return
			}
			at += size
		}
	}
}

func (b *backtracker) capture(inst *syntax.Inst, at int, bounds string) {
	group := int(inst.Arg / 2)
	closes := inst.Arg%2 == 1
	for repeat, original := range b.repeats {
		if original == group {
			bounds = fmt.Sprint(bounds, " ", at)
		}
		if repeat == group && closes {
			want := b.text[b.groups[2*original]:b.groups[2*original+1]]
			if !strings.HasPrefix(b.text[at:], want) {
				return
			}
			at += len(want)
		}
	}
	old := b.groups[inst.Arg]
	b.groups[inst.Arg] = at
	b.run(inst.Out, at, bounds)
	b.groups[inst.Arg] = old
}
