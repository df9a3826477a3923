package payload

import "strconv"

// LocationKind is the form of a LocationAttr.
type LocationKind uint8

// The forms: unknown, "file":1:2, "name"(part), callsite(part at part) and fused<metadata>[parts].
const (
	LocationUnknown LocationKind = iota
	LocationFile
	LocationName
	LocationCallSite
	LocationFused
)

// LocationAttr is a loc(...) as it is written in IR.
type LocationAttr struct {
	Kind LocationKind
	// Name is the file or the name.
	Name                             string
	Line, Column, EndLine, EndColumn int
	// Parts holds the nested locations, or is nil.
	Parts    *ArrayAttr
	Metadata Attr
}

func (a LocationAttr) String() string { return spelled(a) }

func (a LocationAttr) spell(s *Speller, out []byte) []byte {
	return append(a.appendInner(s, append(out, "loc("...)), ')')
}

func (a LocationAttr) appendInner(s *Speller, out []byte) []byte {
	parts := func(out []byte, separator string) []byte {
		for i, part := range a.Parts.Elems() {
			if i > 0 {
				out = append(out, separator...)
			}
			if s.Alias != nil && s.Alias(part) != "" {
				out = append(out, s.Alias(part)...)
			} else {
				out = part.(LocationAttr).appendInner(s, out)
			}
		}
		return out
	}
	number := func(out []byte, n int) []byte { return strconv.AppendInt(out, int64(n), 10) }
	switch a.Kind {
	case LocationFile:
		out = number(append(number(append(appendQuoted(out, a.Name), ':'), a.Line), ':'), a.Column)
		if a.EndLine == a.Line && a.EndColumn == a.Column {
			return out
		}
		out = append(out, " to "...)
		if a.EndLine != a.Line {
			out = number(out, a.EndLine)
		}
		return number(append(out, ':'), a.EndColumn)
	case LocationName:
		out = appendQuoted(out, a.Name)
		if a.Parts == nil {
			return out
		}
		return append(parts(append(out, '('), ""), ')')
	case LocationCallSite:
		return append(parts(append(out, "callsite("...), " at "), ')')
	case LocationFused:
		out = append(out, "fused"...)
		if a.Metadata != nil {
			out = append(s.Append(append(out, '<'), a.Metadata), '>')
		}
		return append(parts(append(out, '['), ", "), ']')
	}
	return append(out, "unknown"...)
}
