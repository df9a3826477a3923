package payload

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tinytile/tinytile/internal/support/ansi"
)

// Severity is the kind of a diagnostic.
type Severity uint8

// The kinds of diagnostic.
const (
	SeverityError Severity = iota
	SeverityWarning
	SeverityRemark
	SeverityNote
)

func (s Severity) String() string { return [...]string{"error", "warning", "remark", "note"}[s] }

// Diagnostic is a located message. It is the error type of the whole product.
type Diagnostic struct {
	Severity Severity
	Loc      Loc
	Message  string
	Notes    []*Diagnostic
	Help     string // What to do about it.
}

// Errorf returns an error at a location.
func Errorf(loc Loc, format string, args ...any) *Diagnostic {
	return &Diagnostic{Loc: loc, Message: fmt.Sprintf(format, args...)}
}

// Warningf returns a warning at a location, for Context.Report.
func Warningf(loc Loc, format string, args ...any) *Diagnostic {
	return &Diagnostic{Severity: SeverityWarning, Loc: loc, Message: fmt.Sprintf(format, args...)}
}

// Errorf returns an error at the op. The message gets the op's name in front.
func (op *Op) Errorf(format string, args ...any) *Diagnostic {
	return Errorf(op.loc, "%s: %s", op.Name(), fmt.Sprintf(format, args...))
}

// AsDiagnostic returns the diagnostic in err, keeping the words of any errors that wrap it.
// An error that holds none is placed at fallback.
func AsDiagnostic(err error, fallback Loc) *Diagnostic {
	var inner *Diagnostic
	if !errors.As(err, &inner) {
		return &Diagnostic{Loc: fallback, Message: err.Error()}
	}
	outer := *inner
	outer.Notes = frozen(inner.Notes)
	outer.Message = strings.Replace(err.Error(), inner.Error(), inner.Message, 1)
	if outer.Loc.source == nil {
		outer.Loc = fallback
	}
	return &outer
}

// Note adds a note and returns d.
func (d *Diagnostic) Note(loc Loc, format string, args ...any) *Diagnostic {
	d.Notes = append(d.Notes, &Diagnostic{Severity: SeverityNote, Loc: loc, Message: fmt.Sprintf(format, args...)})
	return d
}

// Helpf says what to do, and returns d.
func (d *Diagnostic) Helpf(format string, args ...any) *Diagnostic {
	d.Help = fmt.Sprintf(format, args...)
	return d
}

// Error is the first line of the diagnostic.
func (d *Diagnostic) Error() string {
	if d.Loc.source == nil {
		return d.Message
	}
	return fmt.Sprintf("%v: %v: %s", d.Loc, d.Severity, d.Message)
}

// Render is the whole diagnostic with its source lines, optionally coloured for a terminal.
func (d *Diagnostic) Render(colour bool) string {
	var out strings.Builder
	paint := ansi.Painter(colour).Paint
	var shown Loc
	for _, part := range append([]*Diagnostic{d}, d.Notes...) {
		style := [...]ansi.Style{ansi.BoldRed, ansi.BoldMagenta, ansi.BoldBlue, ansi.BoldCyan}[part.Severity]
		if part.Loc.source != nil {
			out.WriteString(paint(ansi.Bold, part.Loc.String()+": "))
		}
		fmt.Fprintf(&out, "%s %s\n", paint(style, part.Severity.String()+":"), part.Message)
		if line, marks := excerpt(part.Loc); line != "" && part.Loc != shown {
			fmt.Fprintf(&out, "%5d | %s\n      | %s\n", part.Loc.Line(), line, paint(style, marks))
		}
		shown = part.Loc
	}
	if d.Help != "" {
		fmt.Fprintf(&out, "%s %s\n", paint("1;32", "help:"), d.Help)
	}
	return out.String()
}

// excerpt returns the source line, cut down if it is long, and a line that underlines the span or the word at loc.
func excerpt(loc Loc) (line, marks string) {
	const reach = 100
	line = loc.LineText()
	if line == "" {
		return "", ""
	}
	_, column := loc.Position()
	before := line[:min(column-1, len(line))]
	after := line[min(column-1, len(line)):]
	if len(before) > reach {
		before = "..." + before[len(before)-reach:]
	}
	if len(after) > reach {
		after = after[:reach] + "..."
	}
	printable := func(r rune) rune {
		if r == '\t' {
			return ' '
		}
		if r < ' ' || r >= 0x7F && r < 0xA0 {
			return utf8.RuneError
		}
		return r
	}
	before = strings.Map(printable, before)
	after = strings.Map(printable, after)
	width := utf8.RuneCountInString(after[:strings.IndexAny(after+" ", " ,:;()[]{}<>=")])
	if loc.extra < 0 {
		width = min(utf8.RuneCountInString(loc.source.text[loc.offset:loc.End()]), utf8.RuneCountInString(after))
	}
	return before + after, strings.Repeat(" ", utf8.RuneCountInString(before)) + "^" + strings.Repeat("~", max(width-1, 0))
}
