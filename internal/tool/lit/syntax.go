package lit

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

type pipeline struct {
	after    string // How it is joined to the one before: "&&", "||" or ";".
	commands []command
}

type command struct {
	words     []word
	redirects []redirect
}

type word struct {
	text string
	glob bool // It has a '*' outside quotes.
}

type redirect struct{ operator, path string }

// operators has each one before its own prefixes.
var operators = [...]string{
	"2>&1",
	"1>&2",
	">&2",
	"&>>",
	"2>>",
	"1>>",
	"&&",
	"||",
	"|&",
	"&>",
	">&",
	"2>",
	"1>",
	">>",
	"|",
	";",
	">",
	"<",
	"&",
}

func operatorAt(text string) string {
	for _, operator := range operators {
		if strings.HasPrefix(text, operator) {
			return operator
		}
	}
	return ""
}

// parseCommands reads a RUN line. paths puts in %s and its like.
func parseCommands(text string, paths *strings.Replacer) ([]pipeline, error) {
	if strings.TrimSpace(text) == "" { // As when an %if does not hold.
		return nil, nil
	}
	pipelines := []pipeline{{after: ";"}}
	var current command
	for {
		text = strings.TrimLeft(text, " \t")
		operator := operatorAt(text)
		if operator == "" && text != "" {
			w, rest, err := cutWord(text, paths)
			if err != nil {
				return nil, err
			}
			current.words = append(current.words, w)
			text = rest
			continue
		}
		text = strings.TrimLeft(text[len(operator):], " \t")
		switch operator {
		case "&":
			return nil, errors.New("'&' is not supported: commands do not run in the background")
		case "2>&1", "1>&2", ">&2":
			current.redirects = append(current.redirects, redirect{operator: strings.TrimPrefix(operator, "1")})
		case "", "|", "|&", "&&", "||", ";":
			if len(current.words) == 0 {
				return nil, fmt.Errorf("a command is missing before %s", cmp.Or(operator, "the end of the line"))
			}
			if operator == "|&" {
				current.redirects = append(current.redirects, redirect{operator: "2>&1"})
			}
			last := &pipelines[len(pipelines)-1]
			last.commands = append(last.commands, current)
			current = command{}
			if operator == "" || operator == ";" && text == "" {
				return pipelines, nil
			}
			if operator != "|" && operator != "|&" {
				pipelines = append(pipelines, pipeline{after: operator})
			}
		default:
			w, rest, err := cutWord(text, paths)
			if err != nil {
				return nil, err
			}
			if w.text == "" {
				return nil, fmt.Errorf("a file name is missing after %s", operator)
			}
			current.redirects = append(current.redirects, redirect{strings.TrimPrefix(operator, "1"), w.text})
			text = rest
		}
	}
}

func cutWord(text string, paths *strings.Replacer) (w word, rest string, err error) {
	var out strings.Builder
	var quote byte
	i := 0
	for ; i < len(text) && (quote != 0 || !strings.Contains(" \t|&;<>", text[i:i+1])); i++ {
		switch c := text[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case c == '\\' && i+1 < len(text) && (quote == 0 || quote == '"' && (text[i+1] == '"' || text[i+1] == '\\')):
			i++
			out.WriteByte(text[i])
		default:
			w.glob = w.glob || c == '*' && quote == 0
			out.WriteByte(c)
		}
	}
	if quote != 0 {
		return w, "", fmt.Errorf("a %c quote is not closed", quote)
	}
	w.text = paths.Replace(out.String())
	return w, text[i:], nil
}
