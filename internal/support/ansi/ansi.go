// Package ansi colours text for a terminal.
package ansi

// A Style is the parameters of an escape sequence. The zero Style leaves text as it is.
type Style string

// The styles in use.
const (
	Bold        Style = "1"
	Red         Style = "31"
	Green       Style = "32"
	Magenta     Style = "35"
	Cyan        Style = "36"
	BoldRed     Style = "1;31"
	BoldBlue    Style = "1;34"
	BoldMagenta Style = "1;35"
	BoldCyan    Style = "1;36"
)

// A Painter colours text if it is true.
type Painter bool

// Paint returns text in a style.
func (enabled Painter) Paint(style Style, text string) string {
	if !enabled || style == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}
