package reference

import (
	"fmt"
	"strings"

	"github.com/tinytile/tinytile/payload"
)

const generated = "<!-- Generated from the definitions by `make generate`. Edit those, not this page. -->\n"

const referenceOpening = "# Transform ops and passes\n\n" +
	"`tinytile-interp ops NAME` prints any of these entries, with the op's exact format. The ops of kernels are in\n" +
	"[dialects.md](dialects.md).\n\n" +
	"Each op has an example, whose last comment says what it adds to the payload, removes from it, or prints. To watch one run:\n\n" +
	"```sh\ntinytile-interp ops --example tile_using_for | tinytile-interp --diff -\n```\n\n" +
	"In the examples, `!h` is `!transform.any_op`, `!n` is `!transform.param<i64>` and `!v` is `!transform.any_value`.\n" +
	"`%root` is a handle to the payload's module, and is called `%module` where a step consumes it.\n\n"

// Pages returns the manual's reference pages, by file name.
func Pages(ctx *payload.Context) map[string]string {
	var contents, steps, dialects strings.Builder
	for _, group := range byGroup(entries(ctx)) {
		switch name := group[0].group; name {
		case transformOps, patternSets, passes, onlyRead:
			fmt.Fprintf(&contents, "- [%s](#%s)\n", name, strings.NewReplacer(" ", "-", ",", "").Replace(strings.ToLower(name)))
			fmt.Fprintf(&steps, "\n## %s\n\n%s\n", name, introduction(name))
			if name == onlyRead {
				steps.WriteString("\n" + table(group))
				continue
			}
			for _, e := range group {
				steps.WriteString(e.section())
			}
		default:
			fmt.Fprintf(&dialects, "\n## %s\n\n%s", name, table(group))
		}
	}
	contents.WriteString("- [Payloads of the examples](#payloads-of-the-examples)\n")
	steps.WriteString("\n## Payloads of the examples\n")
	for _, s := range sections(payloadsText) {
		fmt.Fprintf(&steps, "\n### `@%s`\n%s", s.heading, fenced(s.text))
	}
	return map[string]string{
		"reference.md": generated + referenceOpening + contents.String() + steps.String(),
		"dialects.md": generated + "# Payload ops\n\nThese are the ops that a kernel may hold. `tinytile-interp ops NAME` adds an op's operands, " +
			"attributes, results and format.\nThe ops of schedules are in [reference.md](reference.md).\n" + dialects.String(),
	}
}

func introduction(group string) string {
	switch group {
	case transformOps:
		return "[handles.md](handles.md) explains consumed operands. \"Silenceable\" introduces the cases in which a step\n" +
			"[fails silenceably](handles.md#three-outcomes). [graphs.md](graphs.md) defines lanes, rows, products and the other words " +
			"of the `tinytile` steps."
	case patternSets:
		return "These go in the body of `transform.apply_patterns`. The conversions go in that of `transform.apply_conversion_patterns`\n" +
			"or `transform.func.cast_and_call`, as their examples show."
	case passes:
		return "Run one with `tinytile-interp opt --NAME='OPTION=VALUE ...'`, or from a schedule with `transform.apply_registered_pass`."
	}
	return "A file may hold these ops. A schedule that reaches one stops with an error."
}

// escaped keeps what is not in a code span from being read as markup.
func escaped(text string) string {
	pieces := strings.Split(text, "`")
	for i := 0; i < len(pieces); i += 2 {
		pieces[i] = strings.NewReplacer("<", `\<`, "*", `\*`, "](", `]\(`, "$", `\$`, "__", `\_\_`).Replace(pieces[i])
	}
	return strings.ReplaceAll(strings.Join(pieces, "`"), "|", `\|`)
}

func table(group []*entry) string {
	text := "| Op | Does |\n|---|---|\n"
	for _, e := range group {
		text += fmt.Sprintf("| `%s` | %s |\n", e.name, escaped(e.doc))
	}
	return text
}

func fenced(code string) string { return "\n```text\n" + code + "\n```\n" }

func (e *entry) section() string {
	text := fmt.Sprintf("\n### `%s`\n\n%s\n", e.name, escaped(strings.Join(append([]string{e.doc}, e.facts...), " ")))
	switch {
	case e.example != nil && e.example.sharedName != "":
		text += fmt.Sprintf("\nOn [`@%[1]s`](#%[1]s):\n", e.example.sharedName) + fenced(e.example.schedule())
	case e.example != nil:
		text += fenced(e.example.payload + "\n\n" + e.example.schedule())
	case e.use != "":
		text += fenced(e.use)
	}
	if len(e.parts) > 0 {
		text += "\n"
	}
	for _, p := range e.parts {
		text += fmt.Sprintf("- %s `%s`: %s\n", p.role, p.name, escaped(p.meaning))
	}
	return text
}
