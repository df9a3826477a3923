package command

import (
	"fmt"
	"strings"

	"github.com/tinytile/tinytile/internal/support/helptext"
)

// spelledOut turns `help [COMMAND]` and `--version` into the forms that commands read.
func spelledOut(args []string) []string {
	switch {
	case len(args) > 0 && args[0] == "help":
		return append(args[1:len(args):len(args)], "--help")
	case len(args) == 1 && (args[0] == "--version" || args[0] == "-version"):
		return []string{"version"}
	}
	return args
}

func (c *command) invocation() string { return strings.TrimSpace(program + " " + c.name) }

func (s *session) printHelp(c *command, flags string) error {
	var text strings.Builder
	text.WriteString(helptext.Wrap("", c.summary+" "+c.details))
	fmt.Fprintf(&text, "\nUsage: %s\n\nFlags:\n%s\nExamples:\n", strings.TrimSpace(c.invocation()+" "+c.operands), flags)
	for _, example := range c.examples {
		fmt.Fprintf(&text, "  %s\n", strings.TrimSpace(c.invocation()+" "+example))
	}
	if c.name == "" {
		var rows [][2]string
		for _, other := range s.subcommands {
			rows = append(rows, [2]string{other.name, other.summary})
		}
		text.WriteString("\nOther commands, each with its own --help:\n" + helptext.Table(rows))
	}
	return s.print(text.String(), nil)
}
