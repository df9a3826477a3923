package manual

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// A block is a fenced example of a page. CONTRIBUTING.md lists its marks.
type block struct {
	line     int
	language string
	marks    map[string]string
	text     string
}

func (b block) has(mark string) bool { _, ok := b.marks[mark]; return ok }

var fileComment = regexp.MustCompile(`^(?://|#) ([\w./-]+\.\w+)\n`)

// fileName is the file that the block creates, or "".
func (b block) fileName() string {
	if match := fileComment.FindStringSubmatch(b.text); match != nil {
		return match[1]
	}
	return ""
}

// splitPage returns the fenced blocks of a page, and the text around them.
func splitPage(page string) (blocks []block, prose string) {
	var open *block
	var around strings.Builder
	indent := ""
	number := 0
	for line := range strings.Lines(page) {
		number++
		info, fence := strings.CutPrefix(strings.TrimSpace(line), "```")
		switch {
		case fence && open == nil:
			language, marks, _ := strings.Cut(info, " ")
			open = &block{line: number, language: language, marks: map[string]string{}}
			indent = line[:strings.Index(line, "`")]
			for mark := range strings.FieldsSeq(marks) {
				name, value, _ := strings.Cut(mark, "=")
				open.marks[name] = value
			}
		case fence:
			blocks = append(blocks, *open)
			open = nil
		case open != nil:
			open.text += strings.TrimPrefix(line, indent)
		default:
			around.WriteString(line)
		}
	}
	return blocks, around.String()
}

// An exchange is a command and the output that the page shows for it.
type exchange struct{ command, output string }

func (b block) exchanges() []exchange {
	var all []exchange
	continued := false
	for line := range strings.Lines(b.text) {
		command, prompted := strings.CutPrefix(line, "$ ")
		switch {
		case continued:
			all[len(all)-1].command += line
		case b.language == "sh" && (strings.TrimSpace(line) == "" || line[0] == '#'):
			continue
		case prompted || b.language == "sh" || all == nil:
			all = append(all, exchange{command: command})
		default:
			all[len(all)-1].output += line
			continue
		}
		continued = strings.HasSuffix(line, "\\\n")
	}
	return all
}

var (
	number = regexp.MustCompile(`[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?( [mun]?s\b)?`) // A time's unit varies with it.
	blanks = regexp.MustCompile(`[ \t]+`)
)

// matches reports whether text is what a page shows. "..." stands for any text in a line or, alone, for any lines.
func matches(shown, text string, numbersVary bool) bool {
	lines := func(text string) (kept []string) {
		if numbersVary {
			text = number.ReplaceAllString(text, "0")
		}
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(blanks.ReplaceAllString(line, " "))
			if line != "" {
				kept = append(kept, line+"\n")
			}
		}
		return kept
	}
	var pattern strings.Builder
	for _, line := range lines(shown) {
		if line == "...\n" || line == "// ...\n" {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*"))
		}
	}
	return regexp.MustCompile(`^` + pattern.String() + `$`).MatchString(strings.Join(lines(text), ""))
}

func TestMatches(t *testing.T) {
	assert.True(t, matches("a\n...\nd ... f\n", "  a\nb\nc\nd e  f\n", false))
	assert.False(t, matches("a\n", "a\nb\n", false))
	assert.False(t, matches("a ... c\n", "a b\nb c\n", false))
	assert.False(t, matches("1.5 ms\n", "12 ms\n", false))
	assert.True(t, matches("1.5 ms\n", "12 ms\n", true))
	assert.True(t, matches("1.5 ms\n", "870 us\n", true))
	assert.False(t, matches("1.5 ms\n", "12 MB\n", true))
}

func TestSplitPage(t *testing.T) {
	blocks, prose := splitPage("before\n```console needs=cc slow\n$ a \\\n  b\nout\n$ c\n```\nafter\n")
	assert.Equal(t, "before\nafter\n", prose)
	assert.Equal(t, map[string]string{"needs": "cc", "slow": ""}, blocks[0].marks)
	assert.Equal(t, []exchange{{"a \\\n  b\n", "out\n"}, {"c\n", ""}}, blocks[0].exchanges())
}
