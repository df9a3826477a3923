package lsp

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/tool/lint"
	"github.com/tinytile/tinytile/internal/tool/reference"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

func (s *snapshot) hover(params *protocol.HoverParams) (any, error) {
	source, offset, err := s.cursor(params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	token, ok := nameAt(source, offset)
	if !ok {
		return nil, nil
	}
	text, err := s.explain(token)
	if text == "" || err != nil {
		return nil, err
	}
	contents := &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: validText(text)}
	return &protocol.Hover{Contents: contents, Range: new(rangeOf(token))}, nil
}

// nameAt is tokenAt, except that the number in %x#1 counts as the name before it.
func nameAt(source *payload.Source, offset int) (payload.Loc, bool) {
	token, ok := tokenAt(source, offset)
	if ok && token.Offset() > 0 && textOf(token)[0] == '#' && strings.Trim(textOf(token), "#0123456789") == "" {
		return tokenAt(source, token.Offset()-1)
	}
	return token, ok
}

// fenced makes a code block that nothing in the text can end.
func fenced(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "mlir\n" + text + "\n" + fence
}

// plain keeps a user's text from being read as Markdown.
func plain(text string) string {
	return strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "[", `\[`, "<", `\<`, "__", `\_\_`).Replace(text)
}

func (s *snapshot) explain(token payload.Loc) (string, error) {
	c := s.checkAt(token.Source(), token.Offset())
	name := textOf(token)
	switch name[0] {
	case '%':
		return s.explainValue(c, token)
	case '@':
		if symbol := s.symbolAt(c, token); symbol != nil {
			return strings.TrimSpace(fenced(header(symbol)) + "\n\n" + plain(reference.Comment(symbol))), nil
		}
		return "", nil
	case '!', '#':
		if definition, ok := c.aliasDefinition(name); ok {
			return fenced(strings.TrimSpace(definition.LineText())), nil
		}
		return "", nil
	}
	op := c.opAt(token.Offset())
	name = strings.Trim(name, `"`)
	if op == nil {
		return "", nil
	}
	def := s.Context.Def(name)
	if op.Loc().Offset() == token.Offset() && !op.Has(payload.Unregistered) {
		def = op.Def()
	}
	if def != nil {
		return reference.ExplainOp(s.Context, def), nil
	}
	if op.HasAttr("pass_name") && s.Context.Pass(op.Text("pass_name")) != nil && textOf(token)[0] == '"' {
		return reference.ExplainPass(s.Context.Pass(op.Text("pass_name"))), nil
	}
	return "", nil
}

// header is the text of a symbol's definition, up to its body.
func header(symbol *payload.Op) string {
	const mostLines = 8
	text := ""
	lines := 0
	for line := range strings.Lines(symbol.Loc().Source().Text()[symbol.Loc().Offset():]) {
		text += line
		lines++
		if lines == mostLines || strings.Count(text, "(") == strings.Count(text, ")") {
			break
		}
	}
	return strings.TrimRight(text, " {\n")
}

func (c *checked) mentionAt(token payload.Loc) (grammar.Mention, bool) {
	mentions := c.MentionsIn(token.Offset(), token.Offset()+1)
	if len(mentions) == 0 {
		return grammar.Mention{}, false
	}
	return mentions[0], true
}

var groupPattern = pattern(`^%[^\s:,=]+\s*:\s*(\d+)`)

// valuesOf lists what a mention stands for: several results, at a definition such as %loops:3. It also gives where that ends.
func valuesOf(mention grammar.Mention) (values []*payload.Value, end int) {
	if mention.Value == nil {
		return nil, mention.Loc.End()
	}
	rest, _, _ := strings.Cut(mention.Loc.Source().Text()[mention.Loc.Offset():], "\n")
	if mention.Loc != mention.Definition || mention.Value.IsArg() || !groupPattern().MatchString(rest) {
		return []*payload.Value{mention.Value}, mention.Loc.End()
	}
	group := groupPattern().FindStringSubmatch(rest)
	results := mention.Value.Op().Results()[mention.Value.Index():]
	return results[:min(number(group[1]), len(results))], mention.Loc.Offset() + len(group[0])
}

func (s *snapshot) explainValue(c *checked, token payload.Loc) (string, error) {
	mention, ok := c.mentionAt(token)
	if !ok || mention.Value == nil {
		return "", nil
	}
	values, _ := valuesOf(mention)
	var user *payload.Op
	if mention.Loc != mention.Definition {
		user = c.opAt(token.Offset())
	}
	var parts []string
	for i, value := range values {
		name := textOf(token)
		if len(values) > 1 {
			name += fmt.Sprint("#", i)
		}
		parts = append(parts, fenced(fmt.Sprintf("%s : %v", name, value.Type())))
		if !transform.AnyHandle.Allows(value.Type()) {
			continue
		}
		runs, err := s.runsFor(c.Source)
		if err != nil {
			return "", err
		}
		if seen, r := sightingIn(runs, keyOf(value, user)); seen != nil {
			parts = append(parts, explainSighting(seen, r, c.Source)...)
		} else {
			parts = append(parts, s.explainUnseen(token, i, len(runs) > 0)...)
		}
		if consumer := consumerOf(value); user == nil && consumer != nil {
			parts = append(parts, "Consumed by "+stepName(consumer.Loc(), c.Source)+".")
		}
	}
	return strings.Join(parts, "\n\n"), nil
}

func consumerOf(handle *payload.Value) (found *payload.Op) {
	defer func() { _ = recover() }() // The effects of a step that does not verify may not be defined.
	for _, consumer := range lint.Consumers(handle, &payload.Symbols{}) {
		found = consumer
	}
	return found
}

func stepName(step payload.Loc, from *payload.Source) string {
	text := fmt.Sprintf("`%s` on line %d", strings.Trim(textOf(step), "`\""), step.Line())
	if step.Source().Name() != from.Name() {
		text += " of " + plain(filepath.Base(step.Source().Name()))
	}
	return text
}

func explainSighting(seen *sighting, r *run, from *payload.Source) (parts []string) {
	for _, held := range seen.distinct {
		switch {
		case held.consumedBy.Source() != nil:
			parts = append(parts, "Stale: "+stepName(held.consumedBy, from)+" consumed it, or what holds it.")
		case held.listing == "":
			parts = append(parts, "It is empty.")
		default:
			parts = append(parts, "**"+plain(held.brief)+"**", fenced(held.listing))
		}
	}
	if seen.times > 1 {
		parts = append(parts, fmt.Sprintf("This step runs %d times.", seen.times))
	}
	if r.plan.payload != from.Name() {
		parts = append(parts, "The payload is "+plain(filepath.Base(r.plan.payload))+".")
	}
	return parts
}

// explainUnseen says what the linter knows of the i-th handle of a name, which no run came by.
func (s *snapshot) explainUnseen(token payload.Loc, i int, hasRuns bool) (parts []string) {
	c := s.probe(token.Source(), token.Offset())
	mention, _ := c.mentionAt(token)
	values, _ := valuesOf(mention)
	known := c.Probed[values[i]]
	if known.ConsumedBy != nil {
		return []string{"Stale: " + stepName(known.ConsumedBy.Loc(), c.Source) + " consumed it, or what holds it."}
	}
	if known.Kind != "" {
		parts = append(parts, "It points to "+plain(known.Kind)+".")
	}
	if hasRuns {
		return append(parts, "No run gets this far.")
	}
	return append(parts, "Open a file or a test that uses this one, to see what it holds there.")
}

func (s *snapshot) inlayHints(params *protocol.InlayHintParams) (any, error) {
	doc, err := s.document(params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	runs, err := s.runsFor(doc.source)
	if err != nil {
		return nil, err
	}
	start := offsetOf(doc.text(), params.Range.Start)
	end := max(offsetOf(doc.text(), params.Range.End), start)
	hints := []protocol.InlayHint{}
	for _, part := range s.check(doc.source) {
		for _, mention := range part.MentionsIn(start, end) {
			if mention.Loc != mention.Definition {
				continue
			}
			values, after := valuesOf(mention)
			if label := briefly(runs, values); label != "" {
				hints = append(hints, protocol.InlayHint{
					Position: positionOf(doc.source, after), Label: protocol.String(validText(label)),
					Kind: protocol.InlayHintKindType, PaddingLeft: new(true),
				})
			}
		}
	}
	return hints, nil
}

// briefly says what the results of one name held when their step first ran.
func briefly(runs []*run, values []*payload.Value) string {
	var briefs []string
	varies := false
	for _, value := range values {
		if seen, _ := sightingIn(runs, keyOf(value, nil)); seen != nil && !value.IsArg() {
			briefs = append(briefs, seen.distinct[0].brief)
			varies = varies || len(seen.distinct) > 1
		}
	}
	label := strings.Join(briefs, "; ")
	if len(briefs) > 1 && len(slices.Compact(briefs)) == 1 {
		label = briefs[0] + " each"
	}
	if varies {
		label += ", varying"
	}
	return label
}
