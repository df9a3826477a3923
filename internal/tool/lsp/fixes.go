package lsp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/internal/tool/lint"
	"github.com/tinytile/tinytile/payload"
)

// fix is a change that answers a finding.
type fix struct {
	title string
	edits []edit
}

type edit struct {
	source     *payload.Source
	start, end int
	text       string
}

func replace(loc payload.Loc, text string) edit {
	return edit{loc.Source(), loc.Offset(), loc.End(), text}
}

// number reads digits that a pattern has matched. Too many give the greatest int.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func (s *snapshot) codeActions(params *protocol.CodeActionParams) (any, error) {
	doc, err := s.document(params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	actions := []protocol.CodeAction{}
	for _, finding := range s.staticFindings(doc.source) {
		if at := rangeOf(finding.Loc); at.End.Line < params.Range.Start.Line || at.Start.Line > params.Range.End.Line {
			continue
		}
		c := s.checkAt(doc.source, finding.Loc.Offset())
		for _, f := range slices.Concat(c.respell(finding), c.markArguments(finding), c.recountResults(finding)) {
			actions = append(actions, protocol.CodeAction{
				Title: validText(f.title), Kind: new(protocol.CodeActionKindQuickFix), IsPreferred: new(true),
				Diagnostics: []protocol.Diagnostic{s.diagnostic(finding)}, Edit: s.workspaceEdit(f.edits),
			})
		}
	}
	if len(params.Context.Only) == 0 {
		actions = append(actions, s.viewActions(doc, offsetOf(doc.text(), params.Range.Start))...)
	} else if !slices.Contains(params.Context.Only, protocol.CodeActionKindQuickFix) {
		actions = actions[:0]
	}
	return actions, nil
}

func (s *snapshot) workspaceEdit(edits []edit) *protocol.WorkspaceEdit {
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, e := range edits {
		if file, ok := s.location(e.source.At(0)); ok {
			changes[file.URI] = append(changes[file.URI], protocol.TextEdit{Range: rangeBetween(e.source, e.start, e.end), NewText: e.text})
		}
	}
	return &protocol.WorkspaceEdit{Changes: changes}
}

var (
	guessPattern  = pattern(`did you mean ["']?([^\s"'?]+)["']?\?`)
	wordPattern   = pattern(`[%@!#]?[\w$.]+(?:-[\w$.]+)*`)
	neededPattern = pattern(`needs (\d+) results`)
)

// respell takes a finding's guess. Every message words one alike, so the guesses of extensions are fixes too.
func (c *checked) respell(finding *payload.Diagnostic) []fix {
	match := guessPattern().FindStringSubmatch(finding.Message + " " + finding.Help)
	if match == nil {
		return nil
	}
	guess := match[1]
	start := finding.Loc.Offset()
	end := finding.Loc.End()
	if op := c.opAt(start); op != nil {
		end = max(end, c.Extent(op).End())
	}
	for i, word := range wordPattern().FindAllStringIndex(c.Source.Text()[start:end], -1) {
		written := c.Source.Span(start+word[0], start+word[1])
		isWholeFinding := i == 0 && written.End() >= finding.Loc.End()-len(`"`) && strings.Contains(finding.Message, textOf(written))
		isNear := spell.Nearest(textOf(written), []string{guess}) != "" || textOf(written)+".mlir" == guess
		if isNear || isWholeFinding && c.Source.Text()[start] == '"' {
			return []fix{{"Change to " + guess, []edit{replace(written, guess)}}}
		}
	}
	return nil
}

// markArguments gives the arguments of the sequence that a finding is about the marks that its body calls for.
func (c *checked) markArguments(finding *payload.Diagnostic) (fixes []fix) {
	if !strings.Contains(finding.Message, sequences.ReadOnlyMark) || c.Schedule == nil {
		return nil
	}
	isMeant := func(d *payload.Diagnostic, sequence *payload.Op) bool { return d.Loc == sequence.Loc() }
	var symbols payload.Symbols
	for sequence := range c.Schedule.Body().Ops() {
		isNoted := slices.ContainsFunc(finding.Notes, func(note *payload.Diagnostic) bool { return isMeant(note, sequence) })
		if !isMeant(finding, sequence) && !isNoted || sequence.Body() == nil {
			continue
		}
		var f fix
		var changes []string
		for _, arg := range sequence.Body().Args() {
			mark := lint.MarkFor(arg, &symbols)
			if e, ok := marking(arg, mark); ok {
				f.edits = append(f.edits, e)
				changes = append(changes, textOf(arg.Loc())+" "+mark)
			}
		}
		if f.edits != nil {
			f.title = "Mark " + strings.Join(changes, ", ")
			fixes = append(fixes, f)
		}
	}
	return fixes
}

// marking is the edit that gives an argument a mark. It reports false if that has one which will do.
func marking(arg *payload.Value, mark string) (edit, bool) {
	source := arg.Loc().Source()
	start := arg.Loc().Offset()
	written := strings.TrimRight(listItems(source.Text()[start:])[0], " \t\n")
	readOnly := strings.Index(written, sequences.ReadOnlyMark)
	brace := strings.IndexByte(written, '{')
	switch {
	case strings.Contains(written, mark) || strings.Contains(written, sequences.ConsumedMark):
		return edit{}, false
	case readOnly >= 0:
		return edit{source, start + readOnly, start + readOnly + len(sequences.ReadOnlyMark), mark}, true
	case brace < 0:
		return edit{source, start + len(written), start + len(written), " {" + mark + "}"}, true
	case strings.Trim(written[brace:], "{} ") != "":
		mark += ", "
	}
	return edit{source, start + brace + 1, start + brace + 1, mark}, true
}

// listItems cuts a text at the commas that are in no brackets, up to the first bracket that it did not open.
func listItems(text string) (items []string) {
	depth := 0
	start := 0
	for i, c := range text {
		switch {
		case strings.ContainsRune("([{<", c):
			depth++
		case strings.ContainsRune(")]}>", c) && depth == 0:
			return append(items, text[start:i])
		case strings.ContainsRune(")]}>", c):
			depth--
		case c == ',' && depth == 0:
			items = append(items, text[start:i])
			start = i + 1
		}
	}
	return append(items, text[start:])
}

// recountResults gives a step as many names and result types as it makes results.
func (c *checked) recountResults(finding *payload.Diagnostic) []fix {
	op := c.opAt(finding.Loc.Offset())
	if op == nil || !isStep(op) || len(op.Regions()) > 0 {
		return nil
	}
	count := op.NumResults()
	complaint := finding.Message
	if strings.Contains(complaint, "the names before it stand for") {
		if op.Def().Verify != nil {
			complaint = fmt.Sprint(guarded(func() error { return op.Def().Verify(op) }))
		}
	} else if !neededPattern().MatchString(complaint) {
		return nil
	}
	if match := neededPattern().FindStringSubmatch(complaint); match != nil {
		count = number(match[1])
	}
	extent := c.Extent(op)
	arrow := strings.LastIndex(textOf(extent), "->")
	if arrow < 0 || count == 0 || op.NumResults() == 0 {
		return nil
	}
	types := c.Source.Span(extent.Offset()+arrow, extent.End())
	edits := []edit{replace(types, "-> "+resizeTypes(textOf(types)[len("->"):], count))}
	if names := strings.TrimRight(c.Source.Text()[extent.Offset():op.Loc().Offset()], " \t\n="); names != "" {
		edits = append(edits, edit{c.Source, extent.Offset(), extent.Offset() + len(names), c.resizeNames(names, count)})
	}
	return []fix{{fmt.Sprintf("Give it %d results", count), edits}}
}

// resizeTypes drops the last of a list of result types, or repeats it.
func resizeTypes(written string, count int) string {
	types := listItems(strings.TrimPrefix(strings.TrimSpace(written), "("))
	for i := range types {
		types[i] = strings.TrimSpace(types[i])
	}
	for len(types) < count {
		types = append(types, types[len(types)-1])
	}
	if count == 1 {
		return types[0]
	}
	return "(" + strings.Join(types[:count], ", ") + ")"
}

// resizeNames keeps the names that fit. A group such as %loops:2 at the end takes up the difference; else it adds names.
func (c *checked) resizeNames(written string, count int) string {
	var names []string
	items := strings.Split(written, ",")
	for i, item := range items {
		name, size, isGroup := strings.Cut(strings.TrimSpace(item), ":")
		taken := min(max(number(strings.TrimSpace(size)), 1), count)
		if isGroup && i == len(items)-1 {
			taken = count
		}
		if taken == 0 {
			break
		}
		if isGroup {
			name += fmt.Sprint(":", taken)
		}
		names = append(names, name)
		count -= taken
	}
	for range count {
		names = append(names, c.freshName("%loop", names))
	}
	return strings.Join(names, ", ")
}

// freshName is the first of %x, %x2, %x3... that is neither in the file nor among others.
func (c *checked) freshName(stem string, others []string) string {
	name := stem
	for n := 2; slices.Contains(others, name) || occurrences(c.Source, c.part.Start, c.part.End, name) != nil; n++ {
		name = fmt.Sprint(stem, n)
	}
	return name
}
