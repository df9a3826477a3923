package lsp

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/payload"
)

// symbolToken is where a symbol's definition names it. The linker may have given the op another name since.
func symbolToken(symbol *payload.Op) payload.Loc {
	source := symbol.Loc().Source()
	line, _, _ := strings.Cut(source.Text()[symbol.Loc().Offset():], "\n")
	for token := range tokens(source, symbol.Loc().Offset(), symbol.Loc().Offset()+len(line)) {
		if textOf(token)[0] == '@' {
			return token
		}
	}
	return symbol.Loc()
}

// symbolAt finds the definition of the @name at a token, or nil.
func (s *snapshot) symbolAt(c *checked, token payload.Loc) *payload.Op {
	name := textOf(token)
	isNamed := func(op *payload.Op) bool { return op.Loc().Source() != nil && textOf(symbolToken(op)) == name }
	user := c.opAt(token.Offset())
	if user == nil {
		return nil
	}
	if user.Has(payload.Symbol) && placeOf(symbolToken(user)) == placeOf(token) && !user.IsErased() {
		return user
	}
	var symbols payload.Symbols
	if !c.Damaged[user] && !user.IsErased() {
		for _, attr := range user.Attrs() {
			for _, callee := range choice.Callees(user, attr.Value, &symbols) {
				if isNamed(callee) {
					return callee
				}
			}
		}
	}
	if user.Dialect() != "transform" && !user.Has(payload.Unregistered) {
		for table := user.SymbolTable(); table != nil; table = table.Parent().SymbolTable() {
			if symbol := symbols.In(table, strings.Trim(name, `@"`)); symbol != nil {
				return symbol
			}
		}
		return nil
	}
	sequences := s.visibleSequences(c)
	if i := slices.IndexFunc(sequences, isNamed); i >= 0 {
		return sequences[i]
	}
	return nil
}

// visibleSequences lists what a file can include, in the order in which a name is looked up.
func (s *snapshot) visibleSequences(c *checked) []*payload.Op {
	var own, others []*payload.Op
	var linked []*payload.Op
	if c.Schedule != nil {
		linked = c.Schedule.Find(sequences.Name)
	}
	for _, sequence := range append(linked, s.catalog.stock()...) {
		switch {
		case sequence.Loc().Source() == c.Source:
			own = append(own, sequence)
		case !sequences.IsPrivate(sequence):
			others = append(others, sequence)
		}
	}
	return append(own, others...)
}

// aliasDefinition finds where !name or #name is defined.
func (c *checked) aliasDefinition(name string) (payload.Loc, bool) {
	for _, token := range occurrences(c.Source, c.part.Start, c.part.End, name) {
		if definesAlias(token) {
			return token, true
		}
	}
	return payload.Loc{}, false
}

func definesAlias(token payload.Loc) bool {
	text := token.Source().Text()
	return strings.IndexByte("!#", text[token.Offset()]) >= 0 && strings.HasPrefix(strings.TrimLeft(text[token.End():], " \t"), "=") &&
		strings.TrimSpace(text[lineStart(text, token.Offset()):token.Offset()]) == ""
}

// aliases lists the definitions of a part's aliases.
func (c *checked) aliases() (found []payload.Loc) {
	at := c.part.Start
	for line := range strings.Lines(c.Source.Text()[at:c.part.End]) {
		content := strings.TrimLeft(line, " \t")
		if strings.HasPrefix(content, "!") || strings.HasPrefix(content, "#") {
			if token, ok := tokenAt(c.Source, at+len(line)-len(content)); ok && definesAlias(token) {
				found = append(found, token)
			}
		}
		at += len(line)
	}
	return found
}

// definitionOf finds where the value, alias or symbol at a token is defined.
func (s *snapshot) definitionOf(token payload.Loc) (payload.Loc, bool) {
	c := s.checkAt(token.Source(), token.Offset())
	switch textOf(token)[0] {
	case '%':
		mention, ok := c.mentionAt(token)
		return mention.Definition, ok
	case '!', '#':
		return c.aliasDefinition(textOf(token))
	case '@':
		if symbol := s.symbolAt(c, token); symbol != nil {
			return symbolToken(symbol), true
		}
	}
	return payload.Loc{}, false
}

// mentionsOf lists the tokens, in these sources, that stand for what a token does. Its definition is among them.
func (s *snapshot) mentionsOf(token payload.Loc, sources []*payload.Source) (found []payload.Loc) {
	definition, ok := s.definitionOf(token)
	if !ok {
		return nil
	}
	for _, source := range sources {
		for _, other := range occurrences(source, 0, len(source.Text()), textOf(token)) {
			if its, ok := s.definitionOf(other); ok && placeOf(its) == placeOf(definition) {
				found = append(found, other)
			}
		}
	}
	return found
}

// scopeOf lists the files that may mention what a token stands for.
func (s *snapshot) scopeOf(token payload.Loc) []*payload.Source {
	definition, ok := s.definitionOf(token)
	if !ok || textOf(token)[0] != '@' {
		return []*payload.Source{token.Source()}
	}
	s.disk.expire()
	sources := s.workspace()
	for _, file := range s.checkAt(token.Source(), token.Offset()).Files {
		sources = append(sources, file.Source)
	}
	if strings.HasPrefix(definition.Source().Name(), stockPrefix) {
		sources = append(sources, stockSources()...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(sources, func(source *payload.Source) bool {
		isRepeat := seen[source.Name()]
		seen[source.Name()] = true
		return isRepeat
	})
}
