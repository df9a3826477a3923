package trace

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tinytile/tinytile/payload"
)

// title names an op in a few words: with its symbol, or with what it includes or applies.
func title(op *payload.Op) string {
	name := strings.TrimPrefix(op.Name(), "transform.")
	switch {
	case op.Is("transform.named_sequence"):
		return printable("@" + op.SymbolName())
	case op.SymbolName() != "":
		return printable(name + " @" + op.SymbolName())
	case op.Is("transform.include"):
		return fmt.Sprintf("%s %v", name, op.Attr("target"))
	case op.Is("transform.apply_registered_pass"):
		return fmt.Sprintf("%s %v", name, op.Attr("pass_name"))
	}
	return printable(name)
}

func place(op *payload.Op) string {
	if op == nil || op.Loc().Source() == nil {
		return ""
	}
	return printable(op.Loc().Source().Name()) + ":" + strconv.Itoa(op.Loc().Line())
}

// printable keeps text from the input from steering a terminal, or reordering what is around it.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\t' {
			return ' '
		}
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return utf8.RuneError
		}
		return r
	}, text)
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// excerpt is an op as the schedule writes it: its line and, going by indentation, those that continue it.
func excerpt(op *payload.Op) []string {
	const mostLines, mostBytes = 8, 400
	if op == nil || op.Loc().Source() == nil {
		return nil
	}
	_, column := op.Loc().Position()
	text := op.Loc().Source().Text()[op.Loc().Offset()-column+1:]
	indent := indentOf(text)
	if column > mostBytes {
		text = text[column-1:]
		indent = 0
	}
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \t\r\n")
		if at := indentOf(line); lines != nil && (line == "" || at < indent || at == indent && !strings.ContainsAny(line[at:at+1], "}^)]")) {
			break
		}
		if len(lines) == mostLines {
			return append(lines, "  ...")
		}
		line = line[indent:]
		if len(line) > mostBytes {
			line = line[:mostBytes] + "..."
		}
		lines = append(lines, printable(line))
	}
	return lines
}

func isNameByte(c byte) bool {
	return c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || strings.IndexByte("_$.-", c) >= 0
}

// writtenName is the name that the source gives a value, as in "x" or "loops#1"; or "".
// It holds only for ops that were read, since those that a step makes borrow a location.
func writtenName(v *payload.Value) string {
	loc := v.Loc()
	if loc.Source() == nil {
		return ""
	}
	text := loc.Source().Text()
	if v.IsArg() {
		rest, named := strings.CutPrefix(text[loc.Offset():], "%")
		end := 0
		for named && end < len(rest) && isNameByte(rest[end]) {
			end++
		}
		return rest[:end]
	}
	const blanks = " \t\r\n"
	text, more := strings.CutSuffix(strings.TrimRight(text[:loc.Offset()], blanks), "=")
	for end := v.Op().NumResults(); more; text, more = strings.CutSuffix(strings.TrimRight(text, blanks), ",") {
		at := strings.LastIndexByte(text, '%')
		if at < 0 {
			break
		}
		name, count, grouped := strings.Cut(text[at+1:], ":")
		size := 1
		name = strings.TrimSpace(name)
		if grouped {
			size, _ = strconv.Atoi(strings.TrimSpace(count))
		}
		end -= size
		if v.Index() >= end && size > 1 {
			return name + "#" + strconv.Itoa(v.Index()-end)
		} else if v.Index() >= end {
			return name
		}
		text = text[:at]
	}
	return ""
}
