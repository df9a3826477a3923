// Package helptext lays out text for a terminal.
package helptext

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/pflag"
)

const (
	width      = 100
	widestTerm = 44
)

// Wrap breaks a paragraph into lines. The first starts with lead, and the others are indented as far.
func Wrap(lead, text string) string {
	var out strings.Builder
	indent := utf8.RuneCountInString(lead)
	line := lead
	column := indent
	for word := range strings.FieldsSeq(text) {
		length := utf8.RuneCountInString(word)
		if column > indent && column+1+length > width {
			out.WriteString(line + "\n")
			line = strings.Repeat(" ", indent)
			column = indent
		}
		if column > indent {
			line = line + " "
			column++
		}
		line += word
		column += length
	}
	return out.String() + strings.TrimRight(line, " ") + "\n"
}

// Table lists terms, each with its meaning beside it, or below it if the term is long.
func Table(rows [][2]string) string {
	column := 0
	for _, row := range rows {
		if len(row[0]) <= widestTerm {
			column = max(column, len(row[0]))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		if len(row[0]) > column {
			out.WriteString("  " + row[0] + "\n")
			row[0] = ""
		}
		if row != [2]string{} {
			out.WriteString(Wrap(fmt.Sprintf("  %-*s  ", column, row[0]), row[1]))
		}
	}
	return out.String()
}

// Flags lists the flags of a set as they are typed, as in --output=FILE.
func Flags(flags *pflag.FlagSet) string {
	var rows [][2]string
	flags.VisitAll(func(f *pflag.Flag) {
		if f.Hidden {
			return
		}
		term := "--" + f.Name
		if f.Shorthand != "" {
			term = "-" + f.Shorthand + ", " + term
		}
		value, usage := pflag.UnquoteUsage(f)
		if !strings.Contains(f.Usage, "`") {
			value = cmp.Or(map[string]string{"duration": "TIME", "string": "NAME", "stringArray": "NAME"}[f.Value.Type()], "N")
		}
		if f.Value.Type() != "bool" {
			term += "=" + value
		}
		if !slices.Contains([]string{"", "0", "0s", "false", "[]"}, f.DefValue) && !strings.Contains(usage, "default") {
			usage += " (default: " + f.DefValue + ")"
		}
		rows = append(rows, [2]string{term, usage})
	})
	return Table(rows)
}
