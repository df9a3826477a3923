package command

import (
	"fmt"
	"strings"

	"github.com/tinytile/tinytile/internal/support/helptext"
)

// spelledOut turns `help [COMMAND]`, `--version` and `ops --PASS` into the forms that commands read.
func spelledOut(args []string) []string {
	switch {
	case len(args) > 0 && args[0] == "help":
		return append(args[1:len(args):len(args)], "--help")
	case len(args) > 0 && len(args) <= 2 && (args[len(args)-1] == "--version" || args[len(args)-1] == "-version"):
		return []string{"version"}
	case len(args) == 2 && args[0] == "ops" && args[1] != "--help" && args[1] != "--example":
		return []string{"ops", strings.TrimPrefix(args[1], "--")}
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
	if s.tool.Name != "" && len(s.tool.Extensions) > 0 { // A user's own binary goes by its own name.
		return s.print(strings.ReplaceAll(text.String(), program, s.tool.Name), nil)
	}
	return s.print(text.String(), nil)
}
