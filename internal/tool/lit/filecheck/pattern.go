package filecheck

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A pattern is the text after a directive's colon.
type pattern struct {
	pieces   []piece
	compiled *regexp.Regexp // The last regular expression built, which most searches can use again.
}

// A piece is one of text, regex, use, repeat and number. It may also define a variable.
type piece struct {
	text    string     // Matched as written.
	regex   string     // In Go's syntax, with no capturing group.
	use     string     // A string variable from an earlier line.
	repeat  string     // A string variable from this line.
	number  expression // Written in format.
	define  string
	numeric bool
	format  format
}

func parsePattern(text string, d *directive, opts *Options, vars *variables) (*pattern, error) {
	if !opts.StrictWhitespace || !opts.MatchFullLines {
		text = strings.TrimRight(text, " \t")
	}
	p := &pattern{}
	switch {
	case d.kind == empty && text != "":
		return nil, fmt.Errorf("%s takes no pattern", d.name)
	case d.kind == empty:
		p.pieces = []piece{{regex: `\n$`}}
		return p, nil
	case text == "":
		return nil, fmt.Errorf("%s has nothing to match; -EMPTY is the suffix that matches an empty line", d.name)
	case d.literal:
		p.pieces = []piece{{text: text}}
		return p, nil
	}
	for text != "" {
		next, rest, err := p.parsePiece(text, d.line, vars)
		if err != nil {
			return nil, err
		}
		if d.kind == label && (next.use != "" || next.number != nil || next.define != "" && !next.numeric) {
			return nil, fmt.Errorf("%s can neither define nor use a variable; move that part to a -SAME line", d.name)
		}
		p.pieces = append(p.pieces, next)
		text = rest
	}
	if opts.MatchFullLines && d.kind != not {
		blanks := " *"
		if opts.StrictWhitespace {
			blanks = ""
		}
		p.pieces = slices.Concat([]piece{{regex: "^" + blanks}}, p.pieces, []piece{{regex: blanks + "$"}})
	}
	return p, nil
}

func (p *pattern) parsePiece(text string, line int, vars *variables) (next piece, rest string, err error) {
	switch {
	case strings.HasPrefix(text, "{{"):
		body, rest, closed := strings.Cut(text[2:], "}}")
		if !closed {
			return next, "", errors.New("this '{{' has no '}}'; {LITERAL} after the directive's name matches braces as text")
		}
		next.regex, err = translateRegex(body)
		return next, rest, err
	case strings.HasPrefix(text, "[[") && !strings.HasPrefix(text, "[[["):
		end := variableEnd(text)
		if end < 0 {
			return next, "", errors.New("this '[[' has no ']]'; {LITERAL} after the directive's name matches brackets as text")
		}
		next, err = p.parseVariable(text[2:end], line, vars)
		return next, text[end+2:], err
	}
	end := 1
	for end < len(text) && !strings.HasPrefix(text[end:], "{{") && !strings.HasPrefix(text[end:], "[[") {
		end++
	}
	return piece{text: text[:end]}, text[end:], nil
}

// variableEnd finds the "]]" that closes the "[[" at the start of text, past any brackets of a regex.
func variableEnd(text string) int {
	depth := 0
	for i := 2; i < len(text) && depth >= 0; i++ {
		switch {
		case depth == 0 && strings.HasPrefix(text[i:], "]]"):
			return i
		case text[i] == '\\':
			i++
		case text[i] == '[':
			depth++
		case text[i] == ']':
			depth--
		}
	}
	return -1
}

func (p *pattern) parseVariable(body string, line int, vars *variables) (next piece, err error) {
	if strings.HasPrefix(body, "#") || strings.HasPrefix(body, "@LINE") {
		return parseNumeric(strings.TrimPrefix(body, "#"), line, vars)
	}
	name, regex, defines := strings.Cut(body, ":")
	if !isName(name) {
		return next, fmt.Errorf("%q is not a variable name; write {{\\[\\[}} to match two brackets", name)
	}
	switch {
	case !defines && slices.ContainsFunc(p.pieces, func(earlier piece) bool { return earlier.define == name && !earlier.numeric }):
		return piece{repeat: name}, nil
	case !defines:
		return piece{use: name}, nil
	case regex != "":
		if next.regex, err = translateRegex(regex); err != nil {
			return next, err
		}
	}
	next.define = name
	return next, vars.declareString(name)
}

// find returns the first match in text, or start -1, and sets the variables that the pattern defines.
func (p *pattern) find(text string, vars *variables, ignoreCase bool) (start, end int, err error) {
	if len(p.pieces) == 1 && p.pieces[0].text != "" && !ignoreCase {
		start = strings.Index(text, p.pieces[0].text)
		return start, start + len(p.pieces[0].text), nil
	}
	source, repeats, err := p.regex(vars, ignoreCase)
	if err != nil {
		return -1, 0, err
	}
	var match []int
	if len(repeats) > 0 {
		if match, err = findWithRepeats(source, repeats, text); err != nil {
			return -1, 0, err
		}
	} else {
		if p.compiled == nil || p.compiled.String() != source {
			if p.compiled, err = regexp.Compile(source); err != nil {
				return -1, 0, err
			}
			p.compiled.Longest()
		}
		match = p.compiled.FindStringSubmatchIndex(text)
	}
	if match == nil {
		return -1, 0, nil
	}
	group := 0
	for _, piece := range p.pieces {
		if piece.define == "" && piece.repeat == "" {
			continue
		}
		group++
		matched := text[match[2*group]:match[2*group+1]]
		if piece.numeric {
			vars.numbers[piece.define] = piece.format.parse(matched)
		} else if piece.define != "" {
			vars.texts[piece.define] = matched
		}
	}
	return match[0], match[1], nil
}

// regex spells the pattern for the variables' present values. Each definition is a group, and so is each
// repeat, which is empty: repeats maps it to the group whose text it stands for.
func (p *pattern) regex(vars *variables, ignoreCase bool) (source string, repeats map[int]int, err error) {
	var b strings.Builder
	b.WriteString("(?m)")
	if ignoreCase {
		b.WriteString("(?i)")
	}
	groups := []string{""}
	for _, piece := range p.pieces {
		text, err := piece.fixedText(vars)
		if err != nil {
			return "", nil, err
		}
		if piece.repeat != "" {
			if repeats == nil {
				repeats = map[int]int{}
			}
			for group, name := range groups {
				if name == piece.repeat {
					repeats[len(groups)] = group
				}
			}
		}
		if piece.define != "" || piece.repeat != "" {
			groups = append(groups, piece.define)
			b.WriteString("(")
		} else {
			b.WriteString("(?:")
		}
		b.WriteString(regexp.QuoteMeta(text) + piece.regex + ")")
	}
	return b.String(), repeats, nil
}

// fixedText returns what the piece must match, or "" if that depends on the output.
func (p piece) fixedText(vars *variables) (string, error) {
	switch {
	case p.use != "":
		text, ok := vars.texts[p.use]
		if !ok {
			return "", vars.undefined(p.use)
		}
		return text, nil
	case p.number != nil:
		value, err := p.number(vars)
		if err != nil {
			return "", err
		}
		return p.format.spell(value)
	}
	return p.text, nil
}
