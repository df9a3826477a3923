package payload

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Source is a text that IR was read from.
type Source struct {
	name, text string
	written    []Attr // The loc(...) attributes of ops read from the text.
	indexLines sync.Once
	lineStarts []int32
}

// NewSource returns a source of less than 2 GB, whose name is shown in diagnostics.
func NewSource(name, text string) *Source { return &Source{name: name, text: text} }

// Name is the file name.
func (s *Source) Name() string { return s.name }

// Text is the whole text.
func (s *Source) Text() string { return s.text }

// At is the location of a byte.
func (s *Source) At(offset int) Loc { return Loc{source: s, offset: int32(offset)} }

// Span is the location of the bytes from start up to end.
func (s *Source) Span(start, end int) Loc {
	return Loc{source: s, offset: int32(start), extra: int32(min(start-end, 0))}
}

// Loc is a place in a source. The zero value is unknown.
type Loc struct {
	source *Source
	offset int32
	// extra is one more than a position in source.written, or minus the length of a span, or 0.
	// Every op holds a Loc, so the two share a field.
	extra int32
}

// Source is the text that holds the location, or nil.
func (l Loc) Source() *Source { return l.source }

// Offset is the position in the source, in bytes.
func (l Loc) Offset() int { return int(l.offset) }

// End is the offset after the location: that of its span, or else of the name, string or character that starts there.
func (l Loc) End() int {
	if l.extra < 0 {
		return int(l.offset - l.extra)
	}
	if l.source == nil || l.Offset() >= len(l.source.text) {
		return l.Offset()
	}
	return l.Offset() + tokenLength(l.source.text[l.offset:])
}

func tokenLength(text string) int {
	line, _, _ := strings.Cut(text, "\n")
	if strings.HasPrefix(line, `"`) || strings.HasPrefix(line, `@"`) {
		for i := strings.IndexByte(line, '"') + 1; i < len(line); i++ {
			switch line[i] {
			case '\\':
				i++
			case '"':
				return i + 1
			}
		}
		return len(line)
	}
	length := strings.IndexAny(line, " \t\r,:;()[]{}<>=")
	if length < 0 {
		return len(line)
	}
	return max(length, 1)
}

// WithAttr returns the same place, carrying the loc(...) that was written there.
// Only the reader of the source may call it.
func (l Loc) WithAttr(written Attr) Loc {
	l.source.written = append(l.source.written, written)
	l.extra = int32(len(l.source.written))
	return l
}

// Attr is the loc(...) that was written at this place, or nil.
func (l Loc) Attr() Attr {
	if l.extra <= 0 {
		return nil
	}
	return l.source.written[l.extra-1]
}

// Position is the line and the column in bytes, both from 1; or zeros if unknown.
func (l Loc) Position() (line, column int) {
	s := l.source
	if s == nil {
		return 0, 0
	}
	s.indexLines.Do(func() {
		start := 0
		s.lineStarts = []int32{0}
		for text := range strings.Lines(s.text) {
			start += len(text)
			if strings.HasSuffix(text, "\n") {
				s.lineStarts = append(s.lineStarts, int32(start))
			}
		}
	})
	line, _ = slices.BinarySearch(s.lineStarts, l.offset+1)
	return line, int(l.offset-s.lineStarts[line-1]) + 1
}

// Line is the line number, from 1; or 0 if unknown.
func (l Loc) Line() int {
	line, _ := l.Position()
	return line
}

// LineText is the line that holds the location, without its ending.
func (l Loc) LineText() string {
	if l.source == nil {
		return ""
	}
	_, column := l.Position()
	text, _, _ := strings.Cut(l.source.text[min(int(l.offset)-column+1, len(l.source.text)):], "\n")
	return strings.TrimSuffix(text, "\r")
}

// String is FILE:LINE:COLUMN.
func (l Loc) String() string {
	if l.source == nil {
		return "<unknown>"
	}
	line, column := l.Position()
	return fmt.Sprintf("%s:%d:%d", l.source.name, line, column)
}
