package lsp

import (
	"iter"
	"regexp"
	"strings"
	"sync"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tinytile/tinytile/payload"
)

// document is one version of an open file.
type document struct {
	uri     uri.URI
	version int32
	// source has \n for every line ending, which moves no position.
	source *payload.Source
}

func newDocument(location uri.URI, name string, version int32, text string) *document {
	if rest, marked := strings.CutPrefix(text, "\uFEFF"); marked {
		text = " " + rest
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	return &document{uri: location, version: version, source: payload.NewSource(name, text)}
}

func (d *document) text() string { return d.source.Text() }

// offsetOf finds a position, whose column counts UTF-16 units. One beyond its line or the text is at the end of that.
func offsetOf(text string, position protocol.Position) int {
	start := 0
	for range position.Line {
		length := strings.IndexByte(text[start:], '\n')
		if length < 0 {
			return len(text)
		}
		start += length + 1
	}
	units := 0
	for i, r := range text[start:] {
		if units >= int(position.Character) || r == '\n' {
			return start + i
		}
		units += utf16.RuneLen(r)
	}
	return len(text)
}

func positionOf(source *payload.Source, offset int) protocol.Position {
	offset = min(offset, len(source.Text()))
	line, column := source.At(offset).Position()
	units := 0
	for _, r := range source.Text()[offset-column+1 : offset] {
		units += utf16.RuneLen(r)
	}
	return protocol.Position{Line: uint32(line - 1), Character: uint32(units)}
}

func rangeOf(loc payload.Loc) protocol.Range {
	return rangeBetween(loc.Source(), loc.Offset(), loc.End())
}

func rangeBetween(source *payload.Source, start, end int) protocol.Range {
	return protocol.Range{Start: positionOf(source, start), End: positionOf(source, end)}
}

func textOf(loc payload.Loc) string { return loc.Source().Text()[loc.Offset():loc.End()] }

// holds counts the end as inside, since that is where the cursor is after typing.
func holds(loc payload.Loc, offset int) bool { return loc.Offset() <= offset && offset <= loc.End() }

func lineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

// pattern compiles an expression when it is first used, so that other commands do not pay for it.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var tokenPattern = pattern(`//.*|@?"(?:[^"\\\n]|\\.)*"?|[%@!#^]?[\w$.]+(?:-[\w$.]+)*|[%@!]`)

// tokens yields the names, numbers, strings and comments of a range of text, which starts at a token.
func tokens(source *payload.Source, start, end int) iter.Seq[payload.Loc] {
	return func(yield func(payload.Loc) bool) {
		for at := start; at < end; {
			found := tokenPattern().FindStringIndex(source.Text()[at:end])
			if found == nil || !yield(source.Span(at+found[0], at+found[1])) {
				return
			}
			at += found[1]
		}
	}
}

// tokenAt is the token under the cursor, or else the one that ends there.
func tokenAt(source *payload.Source, offset int) (found payload.Loc, ok bool) {
	line, _, _ := strings.Cut(source.Text()[offset:], "\n")
	for token := range tokens(source, lineStart(source.Text(), offset), offset+len(line)) {
		if holds(token, offset) {
			found = token
		}
	}
	return found, found.Source() != nil
}

// occurrences lists where a range of text has a token.
func occurrences(source *payload.Source, start, end int, name string) (found []payload.Loc) {
	for at := start; ; {
		distance := strings.Index(source.Text()[at:end], name)
		if distance < 0 {
			return found
		}
		at += distance
		if token, ok := tokenAt(source, at); ok && token.Offset() == at && textOf(token) == name {
			found = append(found, token)
		}
		at += len(name)
	}
}
