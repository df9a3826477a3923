package lit

import (
	"fmt"
	"os"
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

func (sh *shell) readScript() (*script, error) {
	path := sh.path
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	s := &script{text: string(data)}
	lines, err := keywordLines(path, s.text)
	if err != nil {
		return nil, err
	}
	names := expander{defined: map[string]string{}, builtIn: sh.names, features: sh.opts.Features}
	for _, line := range lines {
		place := fmt.Sprintf("%s:%d", path, line.number)
		switch line.keyword {
		case "RUN":
			var text string
			text, err = names.expand(line.text, line.number, 0)
			s.runs = append(s.runs, &runLine{number: line.number, text: text})
		case "DEFINE", "REDEFINE":
			err = names.define(line)
		default:
			err = s.applyCondition(line, place, sh.opts.Features)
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
	for _, condition := range splitConditions(line.text) {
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
