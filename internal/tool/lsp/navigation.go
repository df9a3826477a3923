package lsp

import (
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/internal/tool/lint"
	"github.com/tinytile/tinytile/payload"
)

// nameUnder finds the token at a request's position. With no error it may still report false.
func (s *snapshot) nameUnder(at protocol.TextDocumentPositionParams) (payload.Loc, bool, error) {
	source, offset, err := s.cursor(at)
	if err != nil {
		return payload.Loc{}, false, err
	}
	token, ok := nameAt(source, offset)
	return token, ok, nil
}

func (s *snapshot) definition(params *protocol.DefinitionParams) (any, error) {
	token, ok, err := s.nameUnder(params.TextDocumentPositionParams)
	if !ok {
		return nil, err
	}
	if definition, ok := s.definitionOf(token); ok {
		return s.locations([]payload.Loc{definition}), nil
	}
	var files []payload.Loc
	for _, path := range importsOf(token.Source()) {
		if name := strings.Trim(textOf(token), `"./`); textOf(token)[0] == '"' && name != "" && strings.HasSuffix(path, name) {
			for _, file := range filesAt(path) {
				files = append(files, payload.NewSource(file, "").At(0))
			}
		}
	}
	return s.locations(files), nil
}

// implementation goes from a step to the payload ops that it took or changed, or to those that they were made from.
func (s *snapshot) implementation(params *protocol.ImplementationParams) (any, error) {
	source, offset, err := s.cursor(params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	step := s.checkAt(source, offset).stepAt(offset)
	if step == nil {
		return nil, nil
	}
	runs, err := s.runsFor(source)
	for _, r := range runs {
		if touched := r.touched[placeOf(step.Loc())]; touched != nil {
			return s.locations(touched), err
		}
	}
	return nil, err
}

func (s *snapshot) references(params *protocol.ReferenceParams) (any, error) {
	token, ok, err := s.nameUnder(params.TextDocumentPositionParams)
	if !ok {
		return nil, err
	}
	definition, _ := s.definitionOf(token)
	return s.locations(slices.DeleteFunc(s.mentionsOf(token, s.scopeOf(token)), func(mention payload.Loc) bool {
		return !params.Context.IncludeDeclaration && placeOf(mention) == placeOf(definition)
	})), nil
}

func (s *snapshot) highlights(params *protocol.DocumentHighlightParams) (any, error) {
	token, ok, err := s.nameUnder(params.TextDocumentPositionParams)
	if !ok {
		return nil, err
	}
	found := []protocol.DocumentHighlight{}
	for _, mention := range s.mentionsOf(token, []*payload.Source{token.Source()}) {
		found = append(found, protocol.DocumentHighlight{Range: rangeOf(mention)})
	}
	return found, nil
}

// renamed finds the name that a request is to change.
func (s *snapshot) renamed(at protocol.TextDocumentPositionParams) (token, definition payload.Loc, err error) {
	token, ok, err := s.nameUnder(at)
	if err != nil {
		return token, definition, err
	}
	if ok {
		definition, ok = s.definitionOf(token)
	}
	if !ok {
		return token, definition, fmt.Errorf("only a value, an alias or a symbol that is defined can be renamed")
	}
	if strings.HasPrefix(definition.Source().Name(), stockPrefix) {
		return token, definition, fmt.Errorf("%s belongs to the stock library, which cannot be changed", textOf(token))
	}
	return token, definition, nil
}

func (s *snapshot) prepareRename(params *protocol.PrepareRenameParams) (any, error) {
	token, _, err := s.renamed(params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	return new(rangeOf(token)), nil
}

var namePattern = pattern(`^(?:%(?:\d+|[A-Za-z_$.][\w$.-]*)|@[A-Za-z_][\w$.]*|[!#][A-Za-z_][\w$]*)$`)

func (s *snapshot) rename(params *protocol.RenameParams) (any, error) {
	token, definition, err := s.renamed(params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	sigil := textOf(token)[:1]
	name := sigil + strings.TrimPrefix(params.NewName, sigil)
	if !namePattern().MatchString(name) {
		return nil, fmt.Errorf("%q is not a valid name", name)
	}
	mentions := s.mentionsOf(token, s.scopeOf(token))
	if name != textOf(token) && s.isTaken(name, definition, mentions) {
		return nil, fmt.Errorf("the name %s is taken", name)
	}
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, location := range s.locations(mentions) {
		changes[location.URI] = append(changes[location.URI], protocol.TextEdit{Range: location.Range, NewText: name})
	}
	return &protocol.WorkspaceEdit{Changes: changes}, nil
}

// isTaken reports whether a name already means something where it would stand.
func (s *snapshot) isTaken(name string, definition payload.Loc, mentions []payload.Loc) bool {
	if name[0] == '@' {
		return slices.ContainsFunc(mentions, func(mention payload.Loc) bool {
			c := s.checkAt(mention.Source(), mention.Offset())
			isInLibrary := func(sequence *payload.Op) bool {
				return !strings.HasPrefix(sequence.Loc().Source().Name(), stockPrefix) && textOf(symbolToken(sequence)) == name
			}
			return occurrences(c.Source, c.part.Start, c.part.End, name) != nil || slices.ContainsFunc(s.visibleSequences(c), isInLibrary)
		})
	}
	c := s.checkAt(definition.Source(), definition.Offset())
	scope := c.Source.Span(c.part.Start, c.part.End)
	for op := c.opAt(definition.Offset()); name[0] == '%' && op != nil; op = op.Parent() {
		if op.Has(payload.Symbol) && op.Loc().Source() == c.Source {
			scope = c.Extent(op)
			break
		}
	}
	return occurrences(c.Source, scope.Offset(), scope.End(), name) != nil
}

func (s *snapshot) documentSymbols(params *protocol.DocumentSymbolParams) (any, error) {
	doc, err := s.document(params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	symbols := []protocol.DocumentSymbol{}
	for _, c := range s.check(doc.source) {
		for _, alias := range c.aliases() {
			symbols = append(symbols, protocol.DocumentSymbol{
				Name: textOf(alias), Kind: protocol.SymbolKindTypeParameter, Range: rangeOf(alias), SelectionRange: rangeOf(alias),
			})
		}
		for _, op := range c.opsInOrder() {
			if op.Has(payload.Symbol) && op.SymbolName() != "" {
				symbols = append(symbols, c.symbolOf(op))
			}
		}
	}
	return symbols, nil
}

func (c *checked) opsInOrder() (ops []*payload.Op) {
	for op := range c.Extents {
		ops = append(ops, op)
	}
	slices.SortFunc(ops, func(a, b *payload.Op) int { return c.Extents[a].Offset() - c.Extents[b].Offset() })
	return ops
}

func (c *checked) symbolOf(op *payload.Op) protocol.DocumentSymbol {
	symbol := protocol.DocumentSymbol{
		Name: textOf(symbolToken(op)), Detail: new(op.Name()), Kind: protocol.SymbolKindFunction,
		Range: rangeOf(c.Extents[op]), SelectionRange: rangeOf(symbolToken(op)),
	}
	if op.Has(payload.SymbolTable) {
		symbol.Kind = protocol.SymbolKindModule
		return symbol
	}
	for _, knob := range op.Find(choice.KnobName, choice.AlternativesName) {
		if name := knob.Text("name"); name != "" {
			symbol.Children = append(symbol.Children, protocol.DocumentSymbol{
				Name: validText(name), Kind: protocol.SymbolKindProperty,
				Range: rangeOf(c.Extent(knob)), SelectionRange: rangeOf(knob.Loc()),
			})
		}
	}
	return symbol
}

// workspaceSymbols lists the public sequences whose names hold the query.
func (s *snapshot) workspaceSymbols(params *protocol.WorkspaceSymbolParams) (any, error) {
	found := []protocol.SymbolInformation{}
	for _, source := range append(s.workspace(), stockSources()...) {
		for _, name := range lint.PublicNames(source.Text()) {
			at := strings.Index(source.Text(), sequences.Name+" @"+name+"(")
			if at < 0 || !strings.Contains(strings.ToLower("@"+name), strings.ToLower(params.Query)) {
				continue
			}
			if location, ok := s.location(source.At(at + len(sequences.Name+" "))); ok {
				information := protocol.BaseSymbolInformation{Name: "@" + name, Kind: protocol.SymbolKindFunction}
				found = append(found, protocol.SymbolInformation{BaseSymbolInformation: information, Location: location})
			}
		}
	}
	return found, nil
}
