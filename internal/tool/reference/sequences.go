package reference

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/internal/support/helptext"
	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/payload"
)

func definitions(modules []*payload.Op) (found []*payload.Op) {
	for _, module := range modules {
		for _, op := range module.Find(sequences.Name) {
			if op.Body() != nil {
				found = append(found, op)
			}
		}
	}
	return found
}

// ListSequences lists the public sequences of some libraries by file, each with the comment above it and the choices
// that are given for its place.
func ListSequences(modules []*payload.Op, choices map[payload.Loc][]choice.Choice) string {
	var out strings.Builder
	var file *payload.Source
	for _, op := range slices.DeleteFunc(definitions(modules), sequences.IsPrivate) {
		if file != op.Loc().Source() {
			file = op.Loc().Source()
			out.WriteString("\n" + file.Name() + ":\n")
		}
		out.WriteString("  " + signature(op) + "\n")
		if comment := strings.ReplaceAll(commentAbove(op), "//", ""); comment != "" {
			out.WriteString(helptext.Wrap("      ", comment))
		}
		for _, c := range choices[op.Loc()] {
			out.WriteString("      " + describeChoice(c) + "\n")
		}
	}
	return strings.TrimPrefix(out.String(), "\n")
}

// describeChoice spells a choice as the flag that selects for it.
func describeChoice(c choice.Choice) string {
	if c.Selection() == nil {
		return fmt.Sprintf("--set=%s=VALUE, needed; from %v", c.Name, c.Options())
	}
	return fmt.Sprintf("--set=%s=%s, from %v", c.Name, c.Options().Label(c.Selection()), c.Options())
}

// signature is short for a sequence's type, as in @pack(consumed %op, param %input) -> op.
func signature(op *payload.Op) string {
	kind := func(t *payload.Type) string {
		name, _ := t.Dialect()
		return strings.TrimPrefix(strings.TrimPrefix(name, "transform."), "any_")
	}
	var arguments, results []string
	for i, arg := range op.Body().Args() {
		name, _, _ := strings.Cut(arg.Loc().Source().Text()[arg.Loc().Offset():], ":")
		text := strings.TrimSpace(name) + ": " + kind(arg.Type())
		if sequences.IsMarked(op, i, sequences.ConsumedMark) {
			text += " consumed"
		}
		arguments = append(arguments, text)
	}
	if yield := op.Body().Last(); yield != nil {
		for _, result := range yield.Operands() {
			results = append(results, kind(result.Type()))
		}
	}
	return strings.TrimSuffix("@"+op.SymbolName()+"("+strings.Join(arguments, ", ")+") -> "+strings.Join(results, ", "), " -> ")
}

func commentAbove(op *payload.Op) string {
	above := op.Loc().Source().Text()[:op.Loc().Offset()]
	end := strings.LastIndexByte(above, '\n') + 1
	start := end
	for start > 0 {
		previous := strings.LastIndexByte(above[:start-1], '\n') + 1
		if !strings.HasPrefix(strings.TrimSpace(above[previous:start]), "//") {
			break
		}
		start = previous
	}
	return above[start:end]
}

// PrintSequence gives the first public sequence of that name as it is written, in a library of its own:
// with its file's aliases, and the private sequences that it needs.
func PrintSequence(modules []*payload.Op, name string) (string, error) {
	var names []string
	for _, op := range slices.DeleteFunc(definitions(modules), sequences.IsPrivate) {
		names = append(names, op.SymbolName())
		if op.SymbolName() == name {
			return asLibrary(op), nil
		}
	}
	missing := payload.Errorf(payload.Loc{}, "no sequence is named @%s", name)
	if nearest := spell.Nearest(name, names); nearest != "" {
		return "", missing.Helpf("did you mean %s?", nearest)
	}
	return "", missing.Helpf("without a name, this command lists them")
}

func asLibrary(sequence *payload.Op) string {
	var symbols payload.Symbols
	needed := []*payload.Op{sequence}
	var header, bodies []string
	for i := 0; i < len(needed); i++ {
		needed[i].Walk(func(op *payload.Op) {
			for _, attr := range op.Attrs() {
				for _, ref := range append(slices.Clone(op.Elems(attr.Name)), attr.Value) {
					if _, ok := ref.(payload.SymbolRefAttr); !ok {
						continue
					}
					callee := symbols.Resolve(op, ref)
					if callee != nil && callee.Body() != nil && sequences.IsPrivate(callee) && !slices.Contains(needed, callee) {
						needed = append(needed, callee)
					}
				}
			}
		})
		for line := range strings.Lines(needed[i].Loc().Source().Text()) {
			if (line[0] == '!' || line[0] == '#') && !slices.Contains(header, line) {
				header = append(header, line)
			}
		}
		bodies = append(bodies, commentAbove(needed[i])+"  "+written(needed[i])+"\n")
	}
	return strings.Join(header, "") + "module attributes {transform.with_named_sequence} {\n" + strings.Join(bodies, "\n") + "}\n"
}

// written is the text of a sequence, up to the brace that ends its body.
func written(sequence *payload.Op) string {
	source := sequence.Loc().Source().Text()
	start := sequence.Loc().Offset()
	body := sequence.Loc().Offset()
	depth := 0
	if first := sequence.Body().First(); first != nil {
		body = first.Loc().Offset()
	}
	for i := start; i < len(source); i++ {
		switch c := source[i]; {
		case c == '"':
			for i++; source[i] != '"'; i++ {
				if source[i] == '\\' {
					i++
				}
			}
		case strings.HasPrefix(source[i:], "//"):
			i += strings.IndexByte(source[i:]+"\n", '\n')
		case c == '{' || c == '(':
			depth++
		case c == '}' || c == ')':
			depth--
			if depth == 0 && c == '}' && i >= body {
				return source[start : i+1]
			}
		}
	}
	return source[start:]
}
