package grammar

import (
	"strings"

	"github.com/antlr4-go/antlr/v4"

	"github.com/tinytile/tinytile/grammar/internal/closed"
)

//go:generate antlr4 -Dlanguage=Go -no-listener -package closed -o internal/closed Closed.g4
//go:generate go run ./internal/tidy internal/closed

// token is a token of Closed.g4, with only the methods that its parser calls.
type token struct {
	antlr.Token
	kind, start int
	text        string
}

func (t *token) GetTokenType() int { return t.kind }
func (t *token) GetStart() int     { return t.start }
func (t *token) GetText() string   { return t.text }

// tokenStream feeds the generated parser straight from the text, one token ahead.
type tokenStream struct {
	antlr.TokenStream
	p          *Parser
	last, next *token
	depth      int
	spare      []token
}

func (s *tokenStream) Index() int { return s.p.pos }
func (s *tokenStream) LA(int) int { return s.next.kind }

func (s *tokenStream) LT(k int) antlr.Token {
	if k < 0 {
		return s.last
	}
	return s.next
}

func (s *tokenStream) Consume() {
	switch s.next.kind {
	case closed.ClosedRPAREN, closed.ClosedRSQUARE, closed.ClosedRBRACE, closed.ClosedGREATER:
		s.depth = max(s.depth-1, 0)
	case closed.ClosedSHAPE:
		s.depth++
	default:
		if strings.IndexByte("([{<", s.next.text[len(s.next.text)-1]) >= 0 {
			s.depth++
		}
	}
	if s.depth > mostNesting {
		s.p.failAt(s.p.pos, "brackets nest more than %d deep", mostNesting)
	}
	s.p.take(s.next.start + len(s.next.text))
	s.scan()
}

func (s *tokenStream) scan() {
	if len(s.spare) == 0 {
		s.spare = make([]token, 32)
	}
	kind, end := s.p.text.closedToken(s.p.pos)
	s.spare[0] = token{kind: kind, start: s.p.pos, text: string(s.p.text[s.p.pos:end])}
	s.last = s.next
	s.next = &s.spare[0]
	s.spare = s.spare[1:]
}

// punctuation lists the tokens from LPAREN on; a space stands for one of two characters.
const punctuation = "()[]{}<>,:  =+-*?"

func (t text) closedToken(i int) (kind, end int) {
	whole := func(kind, end int) (int, int) {
		if end <= i+1 {
			return closed.ClosedOTHER, i
		}
		return kind, end
	}
	c := t.at(i)
	next := t.at(i + 1)
	switch {
	case startsWord(c):
		return t.keywordToken(i)
	case isDigit(c):
		end, isFloat := t.numberEnd(i)
		if isFloat {
			return closed.ClosedFLOAT, end
		}
		return closed.ClosedINTEGER, end
	case c == '"':
		return whole(closed.ClosedSTRING, t.stringEnd(i))
	case c == '@' && next == '"':
		return whole(closed.ClosedSYMBOL, t.stringEnd(i+1))
	case c == '@':
		return whole(closed.ClosedSYMBOL, t.wordEnd(i+1))
	case c == '%':
		return whole(closed.ClosedVALUE, t.refEnd(i))
	case c == '!':
		return whole(closed.ClosedTYPE_NAME, t.dialectEnd(i))
	case c == '#':
		end = t.dialectEnd(i)
		if end > i && !strings.ContainsAny(string(t[i:end]), ".<") {
			return whole(closed.ClosedATTR_ALIAS, end)
		}
		return whole(closed.ClosedATTR_NAME, end)
	case c == ':' && next == ':':
		return closed.ClosedSCOPE, i + 2
	case c == '-' && next == '>':
		return closed.ClosedARROW, i + 2
	case strings.IndexByte(punctuation, c) >= 0:
		return closed.ClosedLPAREN + strings.IndexByte(punctuation, c), i + 1
	}
	return closed.ClosedOTHER, i
}

// dialectEnd passes over #name or !name, with any body.
func (t text) dialectEnd(i int) int {
	i = t.suffixEnd(i + 1)
	if t.at(i) == '<' {
		return t.bracketsEnd(i)
	}
	return i
}

// opener gives the token that a keyword makes with the bracket that must follow it.
func opener(word text) (kind int, bracket byte) {
	switch word {
	case "tensor", "memref", "vector":
		return closed.ClosedSHAPE, '<'
	case "dense", "sparse":
		return closed.ClosedELEMENTS, '<'
	case "complex":
		return closed.ClosedCOMPLEX, '<'
	case "tuple":
		return closed.ClosedTUPLE, '<'
	case "array":
		return closed.ClosedARRAY, '<'
	case "strided":
		return closed.ClosedSTRIDED, '<'
	case "dense_resource":
		return closed.ClosedRESOURCE, '<'
	case "affine_map":
		return closed.ClosedAFFINE_MAP, '<'
	case "affine_set":
		return closed.ClosedAFFINE_SET, '<'
	case "distinct":
		return closed.ClosedDISTINCT, '['
	case "loc":
		return closed.ClosedLOC, '('
	case "callsite":
		return closed.ClosedCALLSITE, '('
	case "symbol":
		return closed.ClosedSYMBOL_OF, '('
	}
	return 0, 0
}

func (t text) keywordToken(i int) (kind, end int) {
	end = t.wordEnd(i)
	next := t.skipSpace(end)
	switch word := t[i:end]; {
	case word == "mod":
		return closed.ClosedMOD, end
	case word == "floordiv":
		return closed.ClosedFLOORDIV, end
	case word == "ceildiv":
		return closed.ClosedCEILDIV, end
	case word == "to":
		return closed.ClosedTO, end
	case word == "fused" && (t.at(next) == '<' || t.at(next) == '['):
		return closed.ClosedFUSED, end
	}
	switch kind, bracket := opener(t[i:end]); {
	case kind == 0 || t.at(next) != bracket:
		return closed.ClosedWORD, end
	case kind == closed.ClosedSHAPE:
		return kind, t.dimensions(next+1, func(int, bool) {})
	case kind != closed.ClosedELEMENTS:
		return kind, next + 1
	case t.at(next+1) != '>':
		return kind, max(t.bracketsEnd(next), next+1)
	default:
		return kind, next + 2
	}
}

// dimensions passes over 4x?x[2]x or *x, telling visit where each size starts.
func (t text) dimensions(i int, visit func(size int, scalable bool)) int {
	for {
		size := t.skipSpace(i)
		scalable := t.at(size) == '['
		if scalable {
			size = t.skipSpace(size + 1)
		}
		end := t.digitsEnd(size)
		if t.at(size) == '?' || t.at(size) == '*' {
			end++
		}
		if end == size {
			return i
		}
		end = t.skipSpace(end)
		if scalable {
			if t.at(end) != ']' {
				return i
			}
			end = t.skipSpace(end + 1)
		}
		if t.at(end) != 'x' {
			return i
		}
		visit(size, scalable)
		i = end + 1
	}
}

// firstError leaves the generated parser at its first complaint.
type firstError struct {
	*antlr.DefaultErrorStrategy
	p *Parser
}

func (*firstError) Sync(antlr.Parser) {}

func (e *firstError) RecoverInline(parser antlr.Parser) antlr.Token {
	e.ReportError(parser, nil)
	return nil
}

func (e *firstError) ReportError(parser antlr.Parser, _ antlr.RecognitionException) {
	e.p.generated.Interpreter = closed.NewClosed(&e.p.tokens).Interpreter
	e.p.generated = nil // It is left in the middle of a rule.
	expected := parser.GetExpectedTokens().GetIntervals()
	if kind := expected[0].Start; len(expected) == 1 && expected[0].Length() == 1 && kind >= closed.ClosedLPAREN {
		e.p.expected("'" + strings.Replace(string(punctuation[kind-closed.ClosedLPAREN]), " ", "->", 1) + "'")
	}
	switch parser.GetParserRuleContext().GetRuleIndex() {
	case closed.ClosedRULE_anyType, closed.ClosedRULE_plainType, closed.ClosedRULE_functionType:
		e.p.expected("a type")
	case closed.ClosedRULE_number, closed.ClosedRULE_scalar, closed.ClosedRULE_size, closed.ClosedRULE_lineSpan:
		e.p.expected("a number")
	case closed.ClosedRULE_name, closed.ClosedRULE_affineInputs:
		e.p.expected("a name")
	case closed.ClosedRULE_factor:
		e.p.expected("an affine expression")
	case closed.ClosedRULE_constraint:
		e.p.expected("'>=', '<=' or '=='")
	case closed.ClosedRULE_location:
		e.p.expected("a location")
	}
	e.p.expected("an attribute")
}

// rules returns the generated parser, ready to read from the next token.
func (p *Parser) rules() *closed.Closed {
	if p.generated == nil {
		p.tokens.p = p
		// An LL(1) parser predicts nothing. So it goes without the automaton that NewClosed unpacks, until it must word an error.
		p.generated = &closed.Closed{BaseParser: antlr.NewBaseParser(&p.tokens)}
		p.generated.BuildParseTrees = false
		p.generated.SetErrorHandler(&firstError{antlr.NewDefaultErrorStrategy(), p})
	}
	p.tokens.depth = 0
	p.tokens.scan()
	return p.generated
}

// longestCached bounds the spellings that are remembered.
const longestCached = 1024

// spellingEnd guesses where a type or attribute ends, never too early; or gives -1.
func (t text) spellingEnd(i int) int {
	t = t[:min(len(t), i+longestCached)]
	for {
		first := t.at(i)
		end := i
		switch {
		case startsWord(first):
			end = t.wordEnd(i)
			if t.at(end) == '<' {
				end = t.bracketsEnd(end)
			} else if kind, _ := opener(t[i:end]); kind != 0 {
				return -1
			}
		case first == '!' || first == '#':
			end = t.dialectEnd(i)
		case first == '(' || first == '[' || first == '{':
			end = t.bracketsEnd(i)
		case first == '-' || isDigit(first):
			if first == '-' {
				i++
			}
			end, _ = t.numberEnd(i)
		}
		if end <= i {
			return -1
		}
		switch next := t.skipSpace(end); {
		case next+2 >= len(t):
			return -1
		case t[next] == ':':
			i = t.skipSpace(next + 1)
		case first == '(' && t[next:next+2] == "->":
			i = t.skipSpace(next + 2)
		default:
			return end
		}
	}
}

// cached reads a type or attribute, unless the same spelling was read before.
func cached[T any](p *Parser, cache map[text]T, read func() T) T {
	start := p.pos
	end := p.text.spellingEnd(start)
	if end < 0 {
		return read()
	}
	value, known := cache[p.text[start:end]]
	if known {
		p.take(end)
		return value
	}
	value = read()
	if p.end == end {
		cache[p.text[start:end]] = value
	}
	return value
}
