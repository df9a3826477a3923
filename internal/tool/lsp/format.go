package lsp

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/tool/lint"
	"github.com/tinytile/tinytile/payload"
)

// Formatting changes only the white space at the two ends of a line, so names, aliases, comments and line breaks stay.
// A line that starts an op is indented by how many ops hold it. A closing brace or a label lines up with its op. Any other
// line continues an op, and moves with that op's first line, which keeps what its author aligned.

func (s *snapshot) format(params *protocol.DocumentFormattingParams) (any, error) {
	doc, err := s.document(params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	const usualWidth, widest = 2, 16
	level := "\t"
	if params.Options.InsertSpaces {
		level = strings.Repeat(" ", min(cmp.Or(int(params.Options.TabSize), usualWidth), widest))
	}
	edits := []protocol.TextEdit{}
	for _, part := range lint.Parts(doc.source) {
		parsing := grammar.ParseOptions{AllowUnregistered: true, Start: part.Start, End: part.End}
		outline := grammar.Survey(s.Context, forParser(doc.source), parsing)
		if len(outline.Damaged) > 0 {
			return nil, errors.New("a file with syntax errors cannot be formatted")
		}
		for _, l := range indent(doc.source, part, outline, level) {
			if l.old != l.new {
				edits = append(edits, protocol.TextEdit{Range: rangeBetween(doc.source, l.start, l.start+len(l.old)), NewText: l.new})
			}
			if content := l.start + len(l.old) + len(l.content); content < l.end {
				edits = append(edits, protocol.TextEdit{Range: rangeBetween(doc.source, content, l.end)})
			}
		}
	}
	return edits, nil
}

// line is a line with its indentation, as it is and as it should be.
type line struct {
	start, end        int
	old, new, content string
	// comments is the indentation of the comments just above it.
	comments string
}

// holder is an op whose text is open at a line.
type holder struct {
	end      int
	old, new string // The indentation of its first line.
}

func indent(source *payload.Source, part lint.Part, outline *grammar.Outline, level string) (lines []line) {
	var extents []payload.Loc
	for _, extent := range outline.Extents {
		extents = append(extents, extent)
	}
	slices.SortFunc(extents, func(a, b payload.Loc) int { return a.Offset() - b.Offset() })
	var holders []holder
	start := part.Start
	for text := range strings.Lines(source.Text()[part.Start:part.End]) {
		l := splitLine(start, strings.TrimSuffix(text, "\n"))
		start += len(text)
		first := l.start + len(l.old)
		holders = slices.DeleteFunc(holders, func(h holder) bool { return h.end <= first })
		l.place(holders, len(extents) > 0 && extents[0].Offset() == first, level)
		for ; len(extents) > 0 && extents[0].Offset() < start; extents = extents[1:] {
			holders = append(holders, holder{extents[0].End(), l.old, l.new})
		}
		lines = append(lines, l)
	}
	below := ""
	for i, l := range slices.Backward(lines) {
		switch {
		case l.content == "":
			lines[i].new = ""
		case strings.HasPrefix(l.content, "//"):
			lines[i].new = below
		default:
			below = l.comments
		}
	}
	return lines
}

func splitLine(start int, text string) line {
	content := strings.TrimLeft(text, " \t")
	return line{start: start, end: start + len(text), old: text[:len(text)-len(content)], content: strings.TrimRight(content, " \t")}
}

func (l *line) place(holders []holder, startsOp bool, level string) {
	if len(holders) == 0 {
		if !startsOp && !strings.HasPrefix(l.content, "!") && !strings.HasPrefix(l.content, "#") {
			l.new = l.old
		}
		l.comments = l.new
		return
	}
	op := holders[len(holders)-1]
	beyond, isBeyond := strings.CutPrefix(l.old, op.old)
	switch {
	case startsOp:
		l.new = op.new + level
	case strings.HasPrefix(l.content, "}") || strings.HasPrefix(l.content, "^"):
		l.new = op.new
		l.comments = op.new + level
	case strings.HasPrefix(l.content, ")") && beyond == "", l.content == "{":
		l.new = op.new
	case isBeyond && beyond != "":
		l.new = op.new + beyond
	default:
		l.new = op.new + level + level
	}
	l.comments = cmp.Or(l.comments, l.new)
}
