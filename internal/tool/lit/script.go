package lit

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// A script is what the comments of a test ask of the runner.
type script struct {
	text    string
	runs    []*runLine
	xfail   string // The place of the XFAIL line that holds, if one does.
	skip    string // Why the test does not run here.
	missing []string
}

type runLine struct {
	number    int
	text      string // With continuations joined and definitions put in.
	pipelines []pipeline
}

// A keywordLine is the text after "RUN:" or its like.
type keywordLine struct {
	number        int
	keyword, text string
}

func readScript(path string, opts *Options) (*script, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	s := &script{text: string(data)}
	lines, err := keywordLines(path, s.text)
	if err != nil {
		return nil, err
	}
	defined := definitions{}
	for _, line := range lines {
		place := fmt.Sprintf("%s:%d", path, line.number)
		switch line.keyword {
		case "RUN":
			var text string
			text, err = defined.expand(line.text, line.number, 0)
			s.runs = append(s.runs, &runLine{number: line.number, text: text})
		case "DEFINE", "REDEFINE":
			err = defined.set(line)
		default:
			err = s.applyCondition(line, place, opts.Features)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: error: %w", place, err)
		}
	}
	if len(s.runs) == 0 && s.skip == "" {
		if strings.Contains(s.text, "R\x00U\x00N") {
			return nil, fmt.Errorf("%s: error: the file is UTF-16; save it as UTF-8", path)
		}
		return nil, fmt.Errorf(
			"%s: error: the test has no RUN line, so it checks nothing; files that tests only read belong in a folder called Inputs", path)
	}
	return s, nil
}

func (s *script) applyCondition(line keywordLine, place string, features []string) error {
	for condition := range strings.SplitSeq(line.text, ",") {
		condition = strings.TrimSpace(condition)
		if condition == "" {
			continue
		}
		holds, absent, err := evaluate(condition, features)
		switch {
		case err != nil:
			return err
		case line.keyword == "XFAIL" && holds:
			s.xfail = place
		case line.keyword == "UNSUPPORTED" && holds:
			s.skip = "unsupported: " + condition
		case line.keyword == "REQUIRES" && !holds:
			s.skip = "requires " + condition
			s.missing = append(s.missing, absent...)
		}
	}
	return nil
}

// keywordLines returns the lines that the runner reads, with those that end in a backslash joined to the next.
func keywordLines(path, text string) ([]keywordLine, error) {
	var lines []keywordLine
	continued := false
	for i, source := range strings.Split(text, "\n") {
		keyword, rest := findKeyword(source)
		if keyword == "" {
			continue
		}
		if keyword == "END" || continued && lines[len(lines)-1].keyword != keyword {
			break
		}
		rest, continues := strings.CutSuffix(strings.TrimSpace(rest), `\`)
		if continued {
			last := &lines[len(lines)-1]
			last.text = strings.TrimRight(last.text, " \t") + " " + rest
		} else {
			lines = append(lines, keywordLine{i + 1, keyword, rest})
		}
		continued = continues
	}
	if continued {
		last := lines[len(lines)-1]
		return nil, fmt.Errorf("%s:%d: error: this line ends in a backslash, but no %s line continues it", path, last.number, last.keyword)
	}
	return lines, nil
}

func findKeyword(line string) (keyword, rest string) {
	start := 0
	for i := range len(line) {
		if isWordByte(line[i]) {
			continue
		}
		switch line[start : i+1] {
		case "RUN:", "XFAIL:", "REQUIRES:", "UNSUPPORTED:", "DEFINE:", "REDEFINE:":
			return line[start:i], line[i+1:]
		case "END.":
			if strings.Trim(line, "/ \t\r") == "END." {
				return "END", ""
			}
		}
		start = i + 1
	}
	return "", ""
}

func isWordByte(c byte) bool {
	return c == '_' || c == '-' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// definitions map "%{name}" to its text.
type definitions map[string]string

func (d definitions) set(line keywordLine) error {
	name, text, ok := strings.Cut(line.text, "=")
	name = strings.TrimSpace(name)
	switch _, known := d[name]; {
	case !ok || !strings.HasPrefix(name, "%{") || !strings.HasSuffix(name, "}"):
		return fmt.Errorf("write %s: %%{name} = text", line.keyword)
	case known && line.keyword == "DEFINE":
		return fmt.Errorf("%s is already defined; REDEFINE changes it", name)
	case !known && line.keyword == "REDEFINE":
		return fmt.Errorf("%s is not defined yet; DEFINE comes first", name)
	}
	d[name] = strings.TrimSpace(text)
	return nil
}

// expand puts in definitions and %(line). Paths go in later, word by word, so that they need no quoting.
func (d definitions) expand(text string, line, depth int) (string, error) {
	if depth > len(d) {
		return "", errors.New("a definition uses itself")
	}
	var out strings.Builder
	for text != "" {
		n := 1
		switch {
		case strings.HasPrefix(text, "%%"):
			n = 2
			out.WriteString("%%")
		case strings.HasPrefix(text, "%(line"):
			offset, _, closed := strings.Cut(text[len("%(line"):], ")")
			delta, err := strconv.Atoi(strings.ReplaceAll(offset, " ", ""))
			if !closed || offset != "" && err != nil {
				return "", errors.New("write %(line), %(line+N) or %(line-N)")
			}
			n = len("%(line)") + len(offset)
			out.WriteString(strconv.Itoa(line + delta))
		case strings.HasPrefix(text, "%{") && !strings.HasPrefix(text, "%{{"):
			n = strings.IndexByte(text, '}') + 1
			body, known := d[text[:n]]
			if !known {
				return "", fmt.Errorf("%s is not defined; add a DEFINE line above", text[:max(n, 2)])
			}
			expanded, err := d.expand(body, line, depth+1)
			if err != nil {
				return "", err
			}
			out.WriteString(expanded)
		default:
			out.WriteByte(text[0])
		}
		text = text[n:]
	}
	return out.String(), nil
}
