package grammar

import (
	"strings"
	"unicode/utf8"

	"github.com/tinytile/tinytile/payload"
)

// mostNesting is how deeply regions may nest, and likewise the brackets of a type or attribute.
const mostNesting = 1000

func isDigit(c byte) bool    { return c-'0' < 10 }
func isLetter(c byte) bool   { return (c|0x20)-'a' < 26 }
func isHexDigit(c byte) bool { return isDigit(c) || (c|0x20)-'a' < 6 }
func startsWord(c byte) bool { return isLetter(c) || c == '_' }
func inWord(c byte) bool     { return startsWord(c) || isDigit(c) || c == '$' || c == '.' }

func hexValue(c byte) byte {
	if isDigit(c) {
		return c - '0'
	}
	return c | 0x20 - 'a' + 10
}

// text is the input. Its methods find where the token that starts at an offset ends.
type text string

// at is the byte at an offset, or 0 beyond the end.
func (t text) at(i int) byte {
	if i < len(t) {
		return t[i]
	}
	return 0
}

// skipSpace passes over white space and comments.
func (t text) skipSpace(i int) int {
	for i < len(t) {
		switch c := t[i]; {
		case c == ' ' || c == '\n' || c == '\t' || c == '\r':
			i++
		case c == '/' && t.at(i+1) == '/':
			length := strings.IndexByte(string(t[i:]), '\n')
			if length < 0 {
				return len(t)
			}
			i += length
		default:
			return i
		}
	}
	return i
}

func (t text) wordEnd(i int) int {
	if startsWord(t.at(i)) {
		for i++; inWord(t.at(i)); {
			i++
		}
	}
	return i
}

func (t text) digitsEnd(i int) int {
	for isDigit(t.at(i)) {
		i++
	}
	return i
}

// suffixEnd passes over the name that follows one of % ^ # and !.
func (t text) suffixEnd(i int) int {
	if isDigit(t.at(i)) {
		return t.digitsEnd(i)
	}
	for inWord(t.at(i)) || t.at(i) == '-' && t.at(i+1) != '>' {
		i++
	}
	return i
}

func (t text) numberEnd(i int) (end int, isFloat bool) {
	if t.at(i) == '0' && t.at(i+1) == 'x' && isHexDigit(t.at(i+2)) {
		for i += 2; isHexDigit(t.at(i)); {
			i++
		}
		return i, false
	}
	end = t.digitsEnd(i)
	if end == i || t.at(end) != '.' {
		return end, false
	}
	end = t.digitsEnd(end + 1)
	if t.at(end)|0x20 == 'e' {
		digits := end + 1
		if t.at(digits) == '+' || t.at(digits) == '-' {
			digits++
		}
		if isDigit(t.at(digits)) {
			end = t.digitsEnd(digits)
		}
	}
	return end, true
}

// stringEnd is -1 if the string is not closed on its line.
func (t text) stringEnd(i int) int {
	for start := i; ; {
		length := strings.IndexByte(string(t[i+1:]), '"')
		if length < 0 || strings.IndexByte(string(t[i+1:i+1+length]), '\n') >= 0 {
			return -1
		}
		i += 1 + length
		escapes := 0
		for i-escapes-1 > start && t[i-escapes-1] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return i + 1
		}
	}
}

// bracketsEnd passes over the bracket at i and all up to its partner. It is -1 if there is none.
func (t text) bracketsEnd(i int) int {
	for depth := 0; i < len(t); i++ {
		switch t[i] {
		case '<', '(', '[', '{':
			depth++
		case '>', ')', ']', '}':
			if t[i] == '>' && (t[i-1] == '-' || depth > 1 && t.at(i+1) == '=') {
				continue
			}
			depth--
			if depth == 0 {
				return i + 1
			}
		case '"':
			i = t.stringEnd(i) - 1
			if i < 0 {
				return -1
			}
		}
	}
	return -1
}

// failure unwinds the parser, so that hooks need no error handling.
type failure struct{ *payload.Diagnostic }

// attempt runs read, and returns the failure that stopped it, or nil.
func attempt(read func()) (d *payload.Diagnostic) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			d = cause.Diagnostic
		default:
			panic(cause)
		}
	}()
	read()
	return nil
}

func fail(d *payload.Diagnostic) { panic(failure{d}) }

// Failf stops reading with an error at loc.
func (p *Parser) Failf(loc payload.Loc, format string, args ...any) {
	fail(payload.Errorf(loc, format, args...))
}

func (p *Parser) failAt(offset int, format string, args ...any) {
	p.Failf(p.source.At(offset), format, args...)
}

// expected fails at the next token. What is missing at the end of a line is reported there.
func (p *Parser) expected(what string) {
	if d := p.strayCharacter(); d != nil {
		fail(d)
	}
	d := payload.Errorf(p.Loc(), "expected %s, but found %s", what, p.describeNext())
	if p.end > 0 && p.end < p.pos && strings.Contains(string(p.text[p.end:p.pos]), "\n") {
		d.Note(d.Loc, "reading stopped here").Loc = p.source.At(p.end)
	}
	fail(d)
}

func (p *Parser) describeNext() string {
	const longest = 40
	end := p.pos + 1
	switch c := p.peek(); {
	case p.pos >= len(p.text):
		return "the end of the input"
	case c == '"':
		return "a string"
	case strings.IndexByte("%^#!@", c) >= 0 || inWord(c):
		for inWord(p.text.at(end)) && end-p.pos < longest {
			end++
		}
	case p.At("->"):
		end++
	}
	return "'" + string(p.text[p.pos:end]) + "'"
}

// strayCharacter explains a next character that is never part of MLIR, or returns nil.
func (p *Parser) strayCharacter() *payload.Diagnostic {
	r, _ := utf8.DecodeRuneInString(string(p.text[p.pos:]))
	if r == '"' && p.text.stringEnd(p.pos) < 0 {
		return payload.Errorf(p.Loc(), "this string is not closed on its line")
	}
	if p.pos >= len(p.text) || r >= ' ' && r <= '~' {
		return nil
	}
	if r == '\x1B' {
		return payload.Errorf(p.Loc(), "found a terminal's colour code, as in output that was saved with its colours").
			Helpf("save it again without them")
	}
	what, plain := lookalike(r)
	if what == "" {
		return payload.Errorf(p.Loc(), "the character %+q may stand only in strings and comments", r)
	}
	return payload.Errorf(p.Loc(), "found %s (%U), as in text pasted from slides or a web page", what, r).Helpf("%s", plain)
}

// Loc is where the next token starts.
func (p *Parser) Loc() payload.Loc { return p.source.At(p.pos) }

func (p *Parser) peek() byte { return p.text.at(p.pos) }

// take consumes the text up to end, and the space after it.
func (p *Parser) take(end int) string {
	taken := p.text[p.pos:end]
	p.end = end
	p.pos = p.text.skipSpace(end)
	return string(taken)
}

// At reports whether a keyword or punctuation is next. "%", "@", "^", "#" and `"` test a token's first character.
func (p *Parser) At(token string) bool {
	if p.peek() != token[0] || !strings.HasPrefix(string(p.text[p.pos:]), token) {
		return false
	}
	next := p.text.at(p.pos + len(token))
	if startsWord(token[0]) {
		return !inWord(next)
	}
	return token != "-" || next != '>'
}

// Accept consumes a keyword or punctuation, if it is next.
func (p *Parser) Accept(token string) bool {
	if !p.At(token) {
		return false
	}
	p.take(p.pos + len(token))
	return true
}

// Expect consumes keywords or punctuation.
func (p *Parser) Expect(tokens ...string) {
	for _, token := range tokens {
		if !p.Accept(token) {
			p.expected("'" + token + "'")
		}
	}
}

func closerOf(open string) string {
	i := strings.Index("([{<", open)
	return ")]}>"[i : i+1]
}

// List reads open, items separated by commas (perhaps none), and the matching bracket.
func (p *Parser) List(open string, item func()) {
	p.Expect(open)
	closer := closerOf(open)
	if p.Accept(closer) {
		return
	}
	for item(); p.Accept(","); {
		item()
	}
	if !p.Accept(closer) {
		p.expected("',' or '" + closer + "'")
	}
}

func (p *Parser) peekWord() string { return string(p.text[p.pos:p.text.wordEnd(p.pos)]) }

// Keyword reads a bare identifier.
func (p *Parser) Keyword() string {
	if !startsWord(p.peek()) {
		p.expected("a keyword")
	}
	return p.take(p.text.wordEnd(p.pos))
}

// quoted reads a string.
func (p *Parser) quoted() string {
	start := p.pos
	end := -1
	if p.peek() == '"' {
		end = p.text.stringEnd(start)
	}
	if end < 0 {
		p.expected("a string")
	}
	return p.unquote(p.take(end), start)
}

// name reads an identifier or a string.
func (p *Parser) name() string {
	if p.At(`"`) {
		return p.quoted()
	}
	if !startsWord(p.peek()) {
		p.expected("a name")
	}
	return p.Keyword()
}

// symbolName reads @name or @"name".
func (p *Parser) symbolName() string {
	if next := p.text.at(p.pos + 1); !p.At("@") || next != '"' && !startsWord(next) {
		p.expected("a symbol's name, such as @main")
	}
	p.pos++
	return p.name()
}

// unquote resolves the escapes of a string that starts at an offset. A bare word stays as it is.
func (p *Parser) unquote(literal string, offset int) string {
	if literal[0] != '"' {
		return literal
	}
	body := text(literal[1 : len(literal)-1])
	if !strings.Contains(string(body), `\`) {
		return string(body)
	}
	out := make([]byte, 0, len(body))
	for i := 0; i < len(body); i++ {
		c := body[i]
		if c == '\\' {
			i++
			if simple := strings.IndexByte(`"\nt`, body.at(i)); simple >= 0 {
				c = "\"\\\n\t"[simple]
			} else if isHexDigit(body.at(i)) && isHexDigit(body.at(i+1)) {
				c = hexValue(body[i])<<4 | hexValue(body[i+1])
				i++
			} else {
				p.failAt(offset+i, `a backslash in a string must be followed by n, t, ", \ or two hexadecimal digits`)
			}
		}
		out = append(out, c)
	}
	return string(out)
}
