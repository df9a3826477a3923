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

// Loc is a place in a source. The zero value is unknown.
type Loc struct {
	source  *Source
	offset  int32
	written int32 // One more than a position in source.written, or 0.
}

// Source is the text that holds the location, or nil.
func (l Loc) Source() *Source { return l.source }

// Offset is the position in the source, in bytes.
func (l Loc) Offset() int { return int(l.offset) }

// WithAttr returns the same place, carrying the loc(...) that was written there.
// Only the reader of the source may call it.
func (l Loc) WithAttr(written Attr) Loc {
	l.source.written = append(l.source.written, written)
	l.written = int32(len(l.source.written))
	return l
}

// Attr is the loc(...) that was written at this place, or nil.
func (l Loc) Attr() Attr {
	if l.written == 0 {
		return nil
	}
	return l.source.written[l.written-1]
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
