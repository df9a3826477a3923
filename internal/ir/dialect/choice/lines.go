package choice

import (
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/payload"
)

// ByLineAttr gives a knob other selections for the payload ops of some lines, as in {line12 = 4, line40 = 8}.
const ByLineAttr = "tinytile.by_line"

const linePrefix = "line"

// Subject is the handle to the op that a knob is asked about: the first argument of the nearest block that has one.
func Subject(knob *payload.Op) *payload.Value {
	for op := knob; op.Block() != nil; op = op.Parent() {
		if op.Block().NumArgs() > 0 {
			return op.Block().Arg(0)
		}
	}
	return nil
}

// SelectionFor is a knob's selection where its subject points to some ops.
func (c Choice) SelectionFor(subject []*payload.Op) payload.Attr {
	if len(subject) == 1 {
		for _, entry := range c.byLine() {
			if entry.Name == linePrefix+strconv.Itoa(subject[0].Loc().Line()) {
				return entry.Value
			}
		}
	}
	return c.Selection()
}

func (c Choice) byLine() []payload.NamedAttr {
	if lines, ok := c.Op.Attr(ByLineAttr).(*payload.DictAttr); ok {
		return lines.Entries()
	}
	return nil
}

// SelectForLine gives a knob a selection for one line, unless it has one there.
func (c Choice) SelectForLine(rw *payload.Rewriter, line int, option payload.Attr) {
	entries := []payload.NamedAttr{{Name: linePrefix + strconv.Itoa(line), Value: option}}
	for _, entry := range c.byLine() {
		if entry.Name == entries[0].Name {
			return
		}
		entries = append(entries, entry)
	}
	rw.SetAttr(c.Op, ByLineAttr, payload.Dict(entries...))
}

// VerifyByLine checks a knob's selections for lines.
func (c Choice) VerifyByLine() error {
	if _, isDict := c.Op.Attr(ByLineAttr).(*payload.DictAttr); !isDict && c.Op.HasAttr(ByLineAttr) {
		return c.Op.Errorf("%s must be a dictionary, such as {line12 = 4}", ByLineAttr)
	}
	for _, entry := range c.byLine() {
		line, _ := strconv.Atoi(strings.TrimPrefix(entry.Name, linePrefix))
		if line < 1 || entry.Name != linePrefix+strconv.Itoa(line) {
			return c.Op.Errorf("%q in %s names no line, as line12 would", entry.Name, ByLineAttr)
		}
		if !c.Options().Contains(entry.Value) {
			return c.Op.Errorf("the selection %v for line %d is not one of %v", entry.Value, line, c.Op.Attr("options"))
		}
	}
	return nil
}
