package lit

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
)

// errNotBuiltIn hands a command to the program of its name on PATH. A built-in returns it before it reads or writes.
var errNotBuiltIn = errors.New("not built in")

func builtin(name string) func(*call) (int, error) {
	switch name {
	case "true", ":":
		return func(*call) (int, error) { return 0, nil }
	case "false":
		return func(*call) (int, error) { return 1, nil }
	case "cat":
		return (*call).cat
	case "count":
		return (*call).count
	case "diff":
		return (*call).diff
	case "echo":
		return (*call).echo
	case "golden":
		return (*call).golden
	case "grep":
		return (*call).grep
	case "mkdir":
		return (*call).mkdir
	case "rm":
		return (*call).rm
	case "split-file":
		return (*call).splitFile
	}
	return nil
}

// letters holds the one-letter flags given to a command.
type letters string

func (l letters) has(flag string) bool { return strings.Contains(string(l), flag) }

// split separates flags from operands; ok is false if there is a flag outside known.
func (c *call) split(known string) (flags letters, operands []string, ok bool) {
	for _, arg := range c.args[1:] {
		switch {
		case len(arg) < 2 || arg[0] != '-':
			operands = append(operands, arg)
		case strings.Trim(arg[1:], known) == "":
			flags += letters(arg[1:])
		default:
			return "", nil, false
		}
	}
	return flags, operands, true
}

func (c *call) read(path string) (string, error) {
	if path == "-" {
		data, err := io.ReadAll(c.stdin)
		return string(data), err
	}
	data, err := os.ReadFile(path)
	return string(data), err
}

// exit ends a built-in command: with status 1 and a message if there is an error.
func (c *call) exit(err error) (int, error) {
	if err == nil {
		return 0, nil
	}
	fmt.Fprintf(c.stderr, "%s: %v\n", c.args[0], err)
	return 1, nil
}

// fault ends a command that could not make its check, which "not" must not take for a verdict.
func (c *call) fault(err error) (int, error) { return 0, fmt.Errorf("error: %s: %w", c.args[0], err) }

func (c *call) cat() (int, error) {
	_, paths, ok := c.split("")
	if !ok {
		return 0, errNotBuiltIn
	}
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	for _, path := range paths {
		text, err := c.read(path)
		if err == nil {
			_, err = io.WriteString(c.stdout, text)
		}
		if err != nil {
			return c.exit(err)
		}
	}
	return 0, nil
}

func (c *call) echo() (int, error) {
	words := c.args[1:]
	end := "\n"
	if len(words) > 0 && words[0] == "-n" {
		words = words[1:]
		end = ""
	}
	if len(words) > 0 && len(words[0]) > 1 && words[0][0] == '-' && strings.Trim(words[0][1:], "neE") == "" {
		return 0, errNotBuiltIn
	}
	_, err := io.WriteString(c.stdout, strings.Join(words, " ")+end)
	return c.exit(err)
}

func (c *call) count() (int, error) {
	want, err := strconv.Atoi(strings.Join(c.args[1:], " "))
	if err != nil {
		return c.fault(errors.New("give the number of lines to expect"))
	}
	text, err := c.read("-")
	if err != nil {
		return c.fault(err)
	}
	if got := strings.Count(text, "\n"); got != want {
		return c.exit(fmt.Errorf("the output has %d lines, not %d:\n%s", got, want, strings.TrimSuffix(text, "\n")))
	}
	return 0, nil
}

// grep is built in for plain text in one file.
func (c *call) grep() (int, error) {
	flags, operands, ok := c.split("Fciqv")
	if !ok || len(operands) == 0 || len(operands) > 2 {
		return 0, errNotBuiltIn
	}
	wanted := operands[0]
	if !flags.has("F") && strings.ContainsAny(wanted, `.*[]^$\`) {
		return 0, errNotBuiltIn
	}
	text, err := c.read(append(operands, "-")[1])
	if err != nil {
		return c.fault(err)
	}
	var found []string
	for line := range strings.Lines(text) {
		has := strings.Contains(line, wanted) || flags.has("i") && strings.Contains(strings.ToLower(line), strings.ToLower(wanted))
		if has != flags.has("v") {
			found = append(found, strings.TrimSuffix(line, "\n")+"\n")
		}
	}
	switch {
	case flags.has("q"):
	case flags.has("c"):
		fmt.Fprintln(c.stdout, len(found))
	default:
		fmt.Fprint(c.stdout, strings.Join(found, ""))
	}
	if len(found) == 0 {
		return 1, nil
	}
	return 0, nil
}

func (c *call) mkdir() (int, error) {
	flags, paths, ok := c.split("p")
	if !ok {
		return 0, errNotBuiltIn
	}
	create := os.Mkdir
	if flags.has("p") {
		create = os.MkdirAll
	}
	var err error
	for _, path := range paths {
		err = errors.Join(err, create(path, 0o777))
	}
	return c.exit(err)
}

func (c *call) rm() (int, error) {
	flags, paths, ok := c.split("fr")
	if !ok {
		return 0, errNotBuiltIn
	}
	for _, path := range paths {
		info, err := os.Lstat(path)
		switch {
		case err != nil:
		case flags.has("r"):
			err = os.RemoveAll(path)
		case info.IsDir():
			err = fmt.Errorf("%s is a folder; -r removes it", path)
		default:
			err = os.Remove(path)
		}
		if err != nil && (!flags.has("f") || !errors.Is(err, fs.ErrNotExist)) {
			return c.exit(err)
		}
	}
	return 0, nil
}
