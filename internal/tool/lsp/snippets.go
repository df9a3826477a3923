package lsp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/payload"
)

// A step's snippet is its example in the reference, which a test holds to the definition. It gets the file's own aliases
// for its types and unused names for its results; each operand, size and string becomes a place to fill in.

// The types that examples abbreviate.
const (
	anyOp        = "!transform.any_op"
	anyValue     = "!transform.any_value"
	integerParam = "!transform.param<i64>"
)

var (
	resultsPattern     = pattern(`^(%[^=]*?)\s*=\s*`)
	nextStepPattern    = pattern(`\n(?:%|transform\.|//)`)
	definitionsPattern = pattern(`(?m)^\s*(?:%[^=\n]*=|\^.*)`)
	shortTypePattern   = pattern(`![hnv]\b`)
	valuePattern       = pattern(`%[\w.]+`)
	sizesPattern       = pattern(`\[\d[\d, ]*\]`)
	placeholderPattern = pattern(`%[\w.]+|@\w+|"[^"]*"|\[\d[\d, ]*\]`)
)

// snippetWriter fits examples to a file.
type snippetWriter struct {
	// spellings has the alias of each type that has one.
	spellings map[string]string
	taken     map[string]bool
}

func (c *completer) newSnippetWriter() *snippetWriter {
	w := &snippetWriter{spellings: map[string]string{}, taken: map[string]bool{}}
	for _, alias := range c.aliases() {
		_, meaning, _ := strings.Cut(alias.LineText(), "=")
		meaning, _, _ = strings.Cut(meaning, "//")
		w.spellings[strings.TrimSpace(meaning)] = textOf(alias)
	}
	scope := c.Source.Span(c.part.Start, c.part.End)
	for op := c.opAt(c.offset); op != nil; op = op.Parent() {
		if op.Is(sequences.Name) {
			scope = c.Extent(op)
		}
	}
	for _, mention := range c.MentionsIn(scope.Offset(), scope.End()) {
		w.taken[textOf(mention.Loc)] = true
	}
	return w
}

func (w *snippetWriter) spell(t string) string { return cmp.Or(w.spellings[t], t) }

func (w *snippetWriter) unused(stem string) string {
	name := stem
	for n := 2; w.taken[name]; n++ {
		name = fmt.Sprint(stem, n)
	}
	return name
}

// withUnusedNames renames the values that an example defines.
func (w *snippetWriter) withUnusedNames(example string) string {
	defined := valuePattern().FindAllString(strings.Join(definitionsPattern().FindAllString(example, -1), " "), -1)
	return valuePattern().ReplaceAllStringFunc(example, func(name string) string {
		if slices.Contains(defined, name) {
			return w.unused(name)
		}
		return name
	})
}

// countResults is how many results names such as `%tile, %loops:2` stand for.
func countResults(names string) (count int) {
	for name := range strings.SplitSeq(names, ",") {
		_, size, _ := strings.Cut(name, ":")
		count += max(number(strings.TrimSpace(size)), 1)
	}
	return count
}

// adapt gives the text to insert for an op. It reports false if the op cannot have the results whose names are typed.
func (w *snippetWriter) adapt(def *payload.OpDef, example, names string) (text string, fits bool) {
	const mostResults = 64
	isVariadic := slices.ContainsFunc(def.Results, func(slot payload.Slot) bool { return slot.Arity != payload.One })
	count := countResults(names)
	if names != "" && (count > mostResults || count != len(def.Results) && (!isVariadic || count < len(def.Results)-1)) {
		return "", false
	}
	if example == "" {
		return def.Name, true
	}
	example = w.withUnusedNames(nextStepPattern().Split(example, 2)[0])
	head := resultsPattern().FindString(example)
	text = example[len(head):]
	arrow := strings.LastIndex(text, "->")
	if names == "" {
		text = example
	} else if arrow >= 0 && len(def.Regions) == 0 && count != countResults(head) {
		text = text[:arrow] + "-> " + resizeTypes(text[arrow+len("->"):], count)
		if last := def.Results[len(def.Results)-1]; last.Name == "loops" {
			sizes := "[" + cmp.Or(strings.TrimSuffix(strings.Repeat("8, ", count-1), ", "), "0") + "]"
			text = strings.Replace(text, sizesPattern().FindString(text), sizes, 1)
		}
	}
	long := map[string]string{"!h": anyOp, "!n": integerParam, "!v": anyValue}
	return shortTypePattern().ReplaceAllStringFunc(text, func(short string) string { return w.spell(long[short]) }), true
}

// insert makes an item write a text, as a snippet if the client takes those.
func (c *completer) insert(item *protocol.CompletionItem, text string) {
	item.FilterText = protocol.NewOptional(item.Label)
	if c.client.snippets {
		item.InsertTextFormat = protocol.InsertTextFormatSnippet
		text = snippetOf(text, item.Label)
	}
	item.TextEdit = &protocol.TextEdit{Range: c.typed, NewText: text}
}

// snippetOf numbers the places to fill in, except for the item's own label. Places with the same text are filled in together.
func snippetOf(text, label string) string {
	escaper := strings.NewReplacer(`\`, `\\`, "$", `\$`, "}", `\}`)
	var out strings.Builder
	var places []string
	done := 0
	for _, at := range placeholderPattern().FindAllStringIndex(text, -1) {
		start := at[0]
		end := at[1]
		if text[start:end] == label {
			continue
		}
		if text[start] == '"' || text[start] == '[' {
			start++
			end--
		}
		if !slices.Contains(places, text[start:end]) {
			places = append(places, text[start:end])
		}
		stop := slices.Index(places, text[start:end]) + 1
		fmt.Fprintf(&out, "%s${%d:%s}", escaper.Replace(text[done:start]), stop, escaper.Replace(text[start:end]))
		done = end
	}
	return out.String() + escaper.Replace(text[done:])
}

// writeCall makes an item write the rest of an include. head is what precedes the op's name on its line.
func (c *completer) writeCall(item *protocol.CompletionItem, sequence *payload.Op, head string) {
	signature, _ := sequence.Attr("function_type").(*payload.Type)
	if !signature.IsFunction() {
		return
	}
	w := c.newSnippetWriter()
	spellAll := func(types []*payload.Type) string {
		var spelled []string
		for _, t := range types {
			spelled = append(spelled, w.spell(t.String()))
		}
		return strings.Join(spelled, ", ")
	}
	var args []string
	for _, arg := range sequence.Body().Args() {
		args = append(args, textOf(arg.Loc()))
	}
	results := spellAll(signature.Results())
	if len(signature.Results()) != 1 {
		results = "(" + results + ")"
	}
	c.insert(item, fmt.Sprintf("%s failures(propagate) (%s) : (%s) -> %s",
		item.Label, strings.Join(args, ", "), spellAll(signature.Inputs()), results))
	if strings.TrimSpace(head) != "" || len(signature.Results()) == 0 {
		return
	}
	names := w.unused("%result")
	if count := len(signature.Results()); count > 1 {
		names += fmt.Sprint(":", count)
	}
	at := lineStart(c.Source.Text(), c.offset) + len(head)
	item.AdditionalTextEdits = []protocol.TextEdit{{Range: rangeBetween(c.Source, at, at), NewText: names + " = "}}
}
