package lit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A RUN line is expanded in two rounds. Definitions, conditionals and line numbers go in first, as text. Paths go in
// after the line is cut into words, so that they need no quoting.

// substitutions maps each of lit's built-in names, such as "%s", to its text.
func (sh *shell) substitutions() map[string]string {
	const slash = string(filepath.Separator)
	base := filepath.Base(sh.abs)
	names := map[string]string{
		"%%":             "%",
		"%basename_t":    base,
		"%{s:basename}":  base,
		"%{t:stem}":      base,
		"%{pathsep}":     string(filepath.ListSeparator),
		"%{fs-sep}":      slash,
		"%{fs-src-root}": filepath.VolumeName(sh.abs) + slash,
		"%{fs-tmp-root}": filepath.VolumeName(sh.tmp) + slash,
	}
	forSed := strings.NewReplacer("&", `\&`, "@", `\@`)
	dir := filepath.Dir(sh.abs)
	for letter, path := range map[string]string{"s": sh.abs, "S": dir, "p": dir, "t": sh.tmp, "T": sh.tempDir} {
		forward := filepath.ToSlash(path)
		resolved := withoutLinks(path)
		names["%"+letter] = path
		names["%/"+letter] = forward
		names["%:"+letter] = strings.TrimPrefix(strings.Replace(forward, ":", "", 1), "/")
		names["%{"+letter+":real}"] = resolved
		names["%{/"+letter+":real}"] = filepath.ToSlash(resolved)
		names["%{/"+letter+":regex_replacement}"] = forSed.Replace(forward)
	}
	maps.Copy(names, sh.opts.Substitutions)
	return names
}

// withoutLinks follows the links in a path, whose last part need not exist.
func withoutLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(dir, filepath.Base(path))
	}
	return path
}

// longestFirst replaces names so that %s does not take the start of %shlibext.
func longestFirst(names map[string]string) *strings.Replacer {
	var pairs []string
	for _, name := range slices.SortedFunc(maps.Keys(names), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		pairs = append(pairs, name, names[name])
	}
	return strings.NewReplacer(pairs...)
}

const readFileOpening = "%{readfile:"

// withFileContents puts in each %{readfile:PATH}. It waits until the command runs, as an earlier one may write the file.
func withFileContents(text string) (string, error) {
	before, rest, found := strings.Cut(text, readFileOpening)
	if !found {
		return text, nil
	}
	path, rest, _ := strings.Cut(rest, "}")
	data, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("error: %s...}: %w", readFileOpening, err)
	}
	rest, err = withFileContents(rest)
	return before + strings.TrimSuffix(string(data), "\n") + rest, err
}

// An expander does the first round.
type expander struct {
	defined  map[string]string // From "%{name}" to its text.
	builtIn  map[string]string // Left for the second round.
	features []string
}

func (e *expander) define(line keywordLine) error {
	name, text, ok := strings.Cut(line.text, "=")
	name = strings.TrimSpace(name)
	_, known := e.defined[name]
	_, given := e.builtIn[name]
	switch {
	case !ok || !strings.HasPrefix(name, "%{") || !strings.HasSuffix(name, "}"):
		return fmt.Errorf("write %s: %%{name} = text", line.keyword)
	case known && line.keyword == "DEFINE":
		return fmt.Errorf("%s is already defined; REDEFINE changes it", name)
	case !known && !given && line.keyword == "REDEFINE":
		return fmt.Errorf("%s is not defined yet; DEFINE comes first", name)
	}
	e.defined[name] = strings.TrimSpace(text)
	return nil
}

func (e *expander) expand(text string, line, depth int) (string, error) {
	if depth > len(e.defined) {
		return "", errors.New("a definition uses itself")
	}
	var out strings.Builder
	for text != "" {
		var piece string
		var err error
		switch {
		case strings.HasPrefix(text, "%%"):
			piece = "%%"
			text = text[len(piece):]
		case strings.HasPrefix(text, "%(line"):
			piece, text, err = cutLineNumber(text, line)
		case strings.HasPrefix(text, "%if "):
			if piece, text, err = e.cutConditional(text); err == nil {
				piece, err = e.expand(piece, line, depth)
			}
		case strings.HasPrefix(text, "%{") && !strings.HasPrefix(text, "%{{") && !strings.HasPrefix(text, readFileOpening):
			name := text[:strings.IndexByte(text, '}')+1]
			text = text[len(name):]
			piece, err = e.lookUp(name, line, depth)
		default:
			piece = text[:1]
			text = text[1:]
		}
		if err != nil {
			return "", err
		}
		out.WriteString(piece)
	}
	return out.String(), nil
}

func (e *expander) lookUp(name string, line, depth int) (string, error) {
	if body, known := e.defined[name]; known {
		return e.expand(body, line, depth+1)
	}
	if _, known := e.builtIn[name]; known {
		return name, nil
	}
	return "", fmt.Errorf("%s is not defined; add a DEFINE line above", cmp.Or(name, "%{"))
}

func cutLineNumber(text string, line int) (number, rest string, err error) {
	offset, rest, closed := strings.Cut(text[len("%(line"):], ")")
	delta, err := strconv.Atoi(strings.ReplaceAll(offset, " ", ""))
	if !closed || offset != "" && err != nil {
		return "", "", errors.New("write %(line), %(line+N) or %(line-N)")
	}
	return strconv.Itoa(line + delta), rest, nil
}

// cutConditional reads "%if CONDITION %{ A %} %else %{ B %}", and returns the branch that applies.
func (e *expander) cutConditional(text string) (branch, rest string, err error) {
	malformed := errors.New("write %if CONDITION %{ ... %}, and optionally %else %{ ... %}")
	condition, rest, _ := strings.Cut(text[len("%if "):], "%{")
	then, rest, closed := cutBranch(rest)
	if !closed {
		return "", "", malformed
	}
	otherwise := ""
	if afterElse, hasElse := strings.CutPrefix(strings.TrimLeft(rest, " \t"), "%else"); hasElse {
		body, opened := strings.CutPrefix(strings.TrimLeft(afterElse, " \t"), "%{")
		otherwise, rest, closed = cutBranch(body)
		if !opened || !closed {
			return "", "", malformed
		}
	}
	holds, _, err := evaluate(strings.TrimSpace(condition), e.features)
	if holds {
		return then, rest, err
	}
	return otherwise, rest, err
}

// cutBranch cuts text at the %} that ends the branch which it is in. Each inner %if and %else has one of its own.
func cutBranch(text string) (branch, rest string, closed bool) {
	inner := 0
	for i := 0; i < len(text); i++ {
		switch at := text[i:]; {
		case strings.HasPrefix(at, "%%"):
			i++
		case strings.HasPrefix(at, "%if "), strings.HasPrefix(at, "%else"):
			inner++
		case strings.HasPrefix(at, "%}") && inner > 0:
			inner--
		case strings.HasPrefix(at, "%}"):
			return text[:i], at[len("%}"):], true
		}
	}
	return "", "", false
}
