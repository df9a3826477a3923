package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// Extent is the whole text of an op, or its name if that is not known.
func (u *Unit) Extent(op *payload.Op) payload.Loc {
	if file := u.bySource[op.Loc().Source()]; file != nil {
		return cmp.Or(file.Extents[op], op.Loc())
	}
	return op.Loc()
}

// Written finds a whole word in the text of an op, after its name. Failing that, it is the op's location.
func (u *Unit) Written(op *payload.Op, word string) payload.Loc {
	source := op.Loc().Source()
	if source == nil || word == "" {
		return op.Loc()
	}
	text := source.Text()[:u.Extent(op).End()]
	for at := op.Loc().End(); at < len(text); {
		distance := strings.Index(text[at:], word)
		if distance < 0 {
			break
		}
		start := at + distance
		at = start + len(word)
		if !isNameByte(text[start-1]) && (at == len(text) || !isNameByte(text[at])) {
			return source.Span(start, at)
		}
	}
	return op.Loc()
}

func isNameByte(c byte) bool {
	return c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || strings.IndexByte("_.$-%", c) >= 0
}

// MentionsIn lists the names of values that start in a range of the text.
func (f *File) MentionsIn(start, end int) []grammar.Mention {
	search := func(offset int) int {
		i, _ := slices.BinarySearchFunc(f.Mentions, offset, func(m grammar.Mention, at int) int { return m.Loc.Offset() - at })
		return i
	}
	return f.Mentions[search(start):search(end)]
}

// mention is where an op's text names a value, and how: as %x, or as %x#1.
func (u *Unit) mention(op *payload.Op, value *payload.Value) (payload.Loc, string) {
	if file := u.bySource[op.Loc().Source()]; file != nil {
		extent := u.Extent(op)
		for _, mention := range file.MentionsIn(extent.Offset(), extent.End()) {
			if mention.Value == value {
				loc := file.Source.At(mention.Loc.Offset())
				return loc, file.Source.Text()[loc.Offset():loc.End()]
			}
		}
	}
	return op.Loc(), "this handle"
}

// withHelp gives a help line to a fault from the parser or the verifier.
func (u *Unit) withHelp(fault *payload.Diagnostic) *payload.Diagnostic {
	if fault.Help != "" || fault.Loc.Source() == nil {
		return fault
	}
	if message, guess, found := strings.Cut(fault.Message, "; did you mean "); found {
		fault.Message = message
		return fault.Helpf("did you mean %s", guess)
	}
	isBoundary := func(r rune) bool { return r > '~' || !isNameByte(byte(r)) }
	for word := range strings.FieldsFuncSeq(fault.Loc.LineText(), isBoundary) {
		if u.linter.Context.Def(word) != nil {
			return fault.Helpf("`tinytile-interp ops %s` shows how the op is written", word)
		}
	}
	return fault.Helpf("`tinytile-interp ops` lists the ops, and shows how each is written")
}
