package reference

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/support/helptext"
	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/payload"
)

// Ops lists the ops and passes that fit a query best, or explains the only one. An empty query lists them all.
func Ops(ctx *payload.Context, query string) (string, error) {
	found, err := search(ctx, query)
	if err != nil {
		return "", err
	}
	if len(found) == 1 {
		return found[0].explain(), nil
	}
	return list(found), nil
}

// ExampleFile gives the example of the one op that fits a query, as a file that can be run.
func ExampleFile(ctx *payload.Context, query string) (string, error) {
	found, err := search(ctx, query)
	if err != nil {
		return "", err
	}
	runnable := slices.DeleteFunc(slices.Clone(found), func(e *entry) bool { return e.example == nil })
	switch len(runnable) {
	case 0:
		return "", payload.Errorf(payload.Loc{}, "%s has no example to run", found[0].name).
			Helpf("the built-in transform ops and pattern sets have one")
	case 1:
		return runnable[0].example.file(), nil
	}
	return "", payload.Errorf(payload.Loc{}, "%d ops fit %q, such as %s and %s", len(runnable), query, runnable[0].name, runnable[1].name).
		Helpf("without --example, this command lists them")
}

// search finds the entries that fit a query best, of which there is at least one.
func search(ctx *payload.Context, query string) ([]*entry, error) {
	all := entries(ctx)
	word := strings.ToLower(strings.TrimLeft(query, "-"))
	for _, accepts := range []func(e *entry) bool{
		func(e *entry) bool { return e.name == word || e.name == "--"+word },
		func(e *entry) bool { return strings.HasPrefix(e.name, word+".") || strings.EqualFold(e.group, word) },
		func(e *entry) bool { return strings.HasSuffix(e.name, "."+word) },
		func(e *entry) bool { return strings.Contains(e.name, word) },
		func(e *entry) bool { return strings.Contains(strings.ToLower(e.doc), word) },
	} {
		found := slices.DeleteFunc(slices.Clone(all), func(e *entry) bool { return !accepts(e) })
		if len(found) > 0 {
			return found, nil
		}
	}
	missing := payload.Errorf(payload.Loc{}, "no op or pass has %q in its name or description", query)
	var names []string
	for _, e := range all {
		names = append(names, strings.TrimLeft(e.name, "-"), e.name[strings.LastIndexByte(e.name, '.')+1:])
	}
	if nearest := spell.Nearest(word, names); nearest != "" {
		return nil, missing.Helpf("did you mean %s?", nearest)
	}
	return nil, missing
}

// byGroup cuts a list where its group changes.
func byGroup(all []*entry) (groups [][]*entry) {
	for i, e := range all {
		if i == 0 || e.group != all[i-1].group {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], e)
	}
	return groups
}

// list gives each entry one line, however long, so that grep finds it whole.
func list(all []*entry) string {
	var sections []string
	for _, group := range byGroup(all) {
		const widest = 50
		width := 0
		section := group[0].group + ":\n"
		for _, e := range group {
			width = max(width, min(len(e.name), widest))
		}
		for _, e := range group {
			section += fmt.Sprintf("  %-*s  %s\n", width, e.name, e.summary())
		}
		sections = append(sections, section)
	}
	return strings.Join(sections, "\n")
}

func indented(text string) string {
	var out strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		out.WriteString(strings.TrimRight("  "+line, " ") + "\n")
	}
	return out.String()
}

func (e *entry) explain() string {
	text := e.name + "\n\n" + helptext.Wrap("", strings.Join(append([]string{e.doc}, e.facts...), " "))
	if e.group == onlyRead {
		text += onlyRead + ".\n"
	}
	if e.example != nil {
		schedule := e.example.schedule()
		text += "\nExample:\n" + indented(e.example.payload) + "\n" + indented(schedule) + aliasesIn(schedule, "  // ")
	} else if e.use != "" {
		text += "\nExample:\n" + indented(e.use) + aliasesIn(e.use, "  // ")
	}
	var rows [][2]string
	for _, p := range e.parts {
		rows = append(rows, [2]string{fmt.Sprintf("%-9s %s", p.role, p.name), p.meaning})
	}
	if rows != nil {
		text += "\nParts:\n" + helptext.Table(rows)
	}
	if e.format != "" {
		text += "\nFormat:\n" + helptext.Wrap("  ", e.format)
	}
	return text
}
