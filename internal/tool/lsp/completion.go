package lsp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/protocol"

	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/internal/tool/reference"
	"github.com/tinytile/tinytile/library"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

// catalog is what completion offers in every file. Each part is made when it is first asked for.
type catalog struct {
	stock    func() []*payload.Op
	examples func() map[string]string
}

func newCatalog(ctx *payload.Context) *catalog {
	return &catalog{
		stock: sync.OnceValue(func() []*payload.Op {
			stock, err := library.Stock(ctx)
			if err != nil {
				return nil
			}
			return stock.Find(sequences.Name)
		}),
		examples: sync.OnceValue(func() map[string]string {
			examples := map[string]string{}
			for _, name := range ctx.OpNames() {
				examples[name] = reference.Use(ctx, ctx.Def(name))
			}
			return examples
		}),
	}
}

// completer gathers the items for one place. The op there is seldom complete, so it goes by the text before the cursor.
type completer struct {
	*snapshot
	*checked
	offset int
	// typed is what the items replace.
	typed protocol.Range
	items []protocol.CompletionItem
}

var (
	typedPattern      = pattern(`[%@!#]?[\w$.#-]*$`)
	opStartPattern    = pattern(`^\s*(?:(%[^=]*?)\s*=\s*)?$`)
	passPattern       = pattern(`apply_registered_pass\s+"$`)
	passOptionPattern = pattern(`apply_registered_pass\s+"([^"]+)"\s+with\s+options\s*=\s*\{(?:[^{}]*,)?\s*("?)$`)
	opNamePattern     = pattern(`(?:ops\s*\{\s*\[[^\]]*|operation_name[^\[]*\[[^\]]*|op_name\s*=\s*|transform\.select\s+|transform\.op<)"$`)
)

func (s *snapshot) complete(params *protocol.CompletionParams) (any, error) {
	source, offset, err := s.cursor(params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	line := source.Text()[lineStart(source.Text(), offset):offset]
	typed := typedPattern().FindString(line)
	before := strings.TrimSuffix(line, typed)
	c := &completer{snapshot: s, checked: s.checkAt(source, offset), offset: offset, items: []protocol.CompletionItem{}}
	c.typed = rangeBetween(source, offset-len(typed), offset)
	statement := before
	if op := c.opAt(offset); op != nil && len(op.Regions()) == 0 {
		statement = source.Text()[min(c.Extent(op).Offset(), offset-len(typed)) : offset-len(typed)]
	}
	isQuoted := strings.Count(before, `"`)%2 == 1
	option := passOptionPattern().FindStringSubmatch(statement)
	switch token, _ := tokenAt(source, offset); {
	case token.Source() != nil && strings.HasPrefix(textOf(token), "//"):
	case passPattern().MatchString(statement):
		c.passes()
	case option != nil:
		c.passOptions(option[1], option[2] != "")
	case isQuoted && opNamePattern().MatchString(statement):
		c.payloadOps()
	case isQuoted:
	case strings.HasPrefix(typed, "%"):
		c.liveValues()
	case strings.HasPrefix(typed, "@"):
		c.sequences(before)
	case strings.HasPrefix(typed, "!") || strings.HasPrefix(typed, "#"):
		c.types(typed[:1])
	case opStartPattern().MatchString(before):
		c.ops(opStartPattern().FindStringSubmatch(before)[1])
	}
	return &protocol.CompletionList{Items: c.items}, nil
}

// add offers a label, which inserts itself.
func (c *completer) add(label string, kind protocol.CompletionItemKind, detail string) *protocol.CompletionItem {
	label = validText(label)
	c.items = append(c.items, protocol.CompletionItem{
		Label: label, Kind: kind, Detail: protocol.NewOptional(validText(detail)),
		TextEdit: &protocol.TextEdit{Range: c.typed, NewText: label},
	})
	return &c.items[len(c.items)-1]
}

func firstSentence(doc string) string {
	sentence, _, _ := strings.Cut(doc, ". ")
	return strings.TrimSuffix(sentence, ".")
}

func (c *completer) passes() {
	for _, name := range c.Context.PassNames() {
		c.add(name, protocol.CompletionItemKindFunction, firstSentence(c.Context.Pass(name).Doc))
	}
}

func (c *completer) passOptions(name string, isQuoted bool) {
	pass := c.Context.Pass(name)
	if pass == nil {
		return
	}
	for _, option := range pass.Options {
		item := c.add(option.Name, protocol.CompletionItemKindProperty, option.Doc)
		if !isQuoted {
			item.TextEdit = &protocol.TextEdit{Range: c.typed, NewText: fmt.Sprintf("%q = ", option.Name)}
		}
	}
}

func (c *completer) payloadOps() {
	for _, name := range c.Context.OpNames() {
		if def := c.Context.Def(name); !strings.HasPrefix(name, "transform.") && payload.Impl[transform.Semantics](def) == nil {
			c.add(name, protocol.CompletionItemKindClass, firstSentence(def.Doc))
		}
	}
}

func (c *completer) types(sigil string) {
	for _, alias := range c.aliases() {
		if strings.HasPrefix(textOf(alias), sigil) {
			c.add(textOf(alias), protocol.CompletionItemKindTypeParameter, strings.TrimSpace(alias.LineText()))
		}
	}
	if sigil == "!" {
		for _, name := range []string{anyOp, anyValue, integerParam, "!transform.any_param"} {
			c.add(name, protocol.CompletionItemKindTypeParameter, "")
		}
	}
}

// liveValues offers the values that are in scope, less the handles that are stale here. The latest come first.
func (c *completer) liveValues() {
	c.checked = c.probe(c.Source, c.offset)
	op := c.opAt(c.offset)
	if op == nil || strings.TrimSpace(c.Source.Text()[c.Extent(op).Offset():c.offset]) == "%" {
		return
	}
	visible := map[*payload.Block]bool{}
	outermost := op
	for ; outermost.Parent() != nil; outermost = outermost.Parent() {
		if outermost != op && outermost.Has(payload.Isolated) {
			break
		}
		visible[outermost.Block()] = true
	}
	runs, _ := c.runsFor(c.Source) // Without them there is less detail.
	start := min(c.Extents[outermost].Offset(), c.offset)
	for _, mention := range slices.Backward(c.MentionsIn(start, c.offset)) {
		if mention.Loc != mention.Definition {
			continue
		}
		values, _ := valuesOf(mention)
		for i, value := range values {
			known := c.Probed[value]
			if !visible[value.Block()] || known.ConsumedBy != nil || !value.IsArg() && value.Op().Contains(op) {
				continue
			}
			name := textOf(mention.Loc)
			if len(values) > 1 {
				name += fmt.Sprint("#", i)
			}
			detail := strings.TrimSpace(value.Type().String() + " " + cmp.Or(briefly(runs, values[i:i+1]), known.Kind))
			c.add(name, protocol.CompletionItemKindVariable, detail).SortText = protocol.NewOptional(fmt.Sprintf("%05d", len(c.items)))
		}
	}
}

// sequences offers what can be included. At the end of a line that ends in an include, it writes the whole call.
func (c *completer) sequences(before string) {
	rest, _, _ := strings.Cut(c.Source.Text()[c.offset:], "\n")
	head, isInclude := strings.CutSuffix(strings.TrimRight(before, " "), sequences.IncludeName)
	seen := map[string]bool{}
	for _, sequence := range c.visibleSequences(c.checked) {
		name := textOf(symbolToken(sequence))
		if seen[name] || sequence.Loc().Source() == c.Source && holds(c.Extent(sequence), c.offset) {
			continue
		}
		seen[name] = true
		item := c.add(name, protocol.CompletionItemKindFunction, firstSentence(reference.Comment(sequence)))
		if isInclude && strings.TrimSpace(rest) == "" && sequence.Body() != nil {
			c.writeCall(item, sequence, head)
		}
	}
}

// ops offers what can stand here. names is those of the results, if they are typed already.
func (c *completer) ops(names string) {
	var parent *payload.Op
	start := -1
	ownLine := lineStart(c.Source.Text(), c.offset)
	for op, extent := range c.Extents {
		if len(op.Regions()) > 0 && extent.Offset() > start && holds(extent, c.offset) && extent.Offset() < ownLine {
			parent = op
			start = extent.Offset()
		}
	}
	inSchedule := parent != nil && parent.Dialect() == "transform"
	writer := c.newSnippetWriter()
	for _, name := range c.Context.OpNames() {
		def := c.Context.Def(name)
		isPattern := payload.Impl[transform.PatternSet](def) != nil
		isOfSchedules := strings.HasPrefix(name, "transform.") || payload.Impl[transform.Semantics](def) != nil
		if isPattern != parent.Is("transform.apply_patterns") || inSchedule != (isOfSchedules && name != sequences.Name) {
			continue
		}
		example, fits := writer.adapt(def, c.catalog.examples()[name], names)
		if fits {
			c.insert(c.add(name, protocol.CompletionItemKindKeyword, firstSentence(def.Doc)), example)
		}
	}
}
