package upstream

import "strings"

// Blank turns text into spaces, and keeps its lines.
func Blank(text string) string {
	blank := []byte(text)
	for i, c := range blank {
		if c != '\n' {
			blank[i] = ' '
		}
	}
	return string(blank)
}

// Separate makes two copies of a file, one with the schedule blanked and one with the payload blanked. Upstream can read
// the payload of a file whose steps are ours, and we its schedule. Aliases and modules stay in both. schedule is "" if there is none.
//
// Where an unknown op ends cannot be parsed, so it is told from the layout: at a line's end outside all brackets,
// unless the next line can only go on with it.
func Separate(text string) (kernel, schedule string) {
	var forKernel, forSchedule strings.Builder
	hasSchedule := false
	for text != "" {
		start := len(text) - len(skipBlank(text))
		statement := text[start:]
		isModule := hasKeyword(statement, "module") || hasKeyword(statement, moduleOp)
		end := start
		if statement != "" {
			end += statementEnd(statement, isModule)
		}
		kernelPiece := text[:end]
		schedulePiece := text[:end]
		switch {
		case strings.HasPrefix(statement, "transform."), strings.HasPrefix(statement, `"transform.`):
			hasSchedule = true
			kernelPiece = Blank(kernelPiece)
		case !isModule && statement != "" && !strings.ContainsAny(statement[:1], "#!{}"):
			schedulePiece = Blank(schedulePiece)
		}
		forKernel.WriteString(kernelPiece)
		forSchedule.WriteString(schedulePiece)
		text = text[end:]
	}
	if !hasSchedule {
		return forKernel.String(), ""
	}
	return forKernel.String(), forSchedule.String()
}

func hasKeyword(text, keyword string) bool {
	rest, found := strings.CutPrefix(text, keyword)
	return found && strings.IndexAny(rest, " \t\n{") == 0
}

// skipBlank drops leading spaces and comments.
func skipBlank(text string) string {
	for {
		text = strings.TrimLeft(text, " \t\n")
		if !strings.HasPrefix(text, "//") {
			return text
		}
		_, text, _ = strings.Cut(text, "\n")
	}
}

// statementEnd is the length of the op or alias that text starts with. Of a module, it is that of the header.
func statementEnd(text string, isModule bool) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case strings.HasPrefix(text[i:], "//"):
			i += strings.IndexByte(text[i:]+"\n", '\n') - 1
		case c == '{' && depth == 0 && isModule && !strings.HasSuffix(strings.TrimSpace(text[:i]), "attributes"):
			return i + 1
		case c == '(' || c == '[' || c == '{':
			depth++
		case depth == 0 && c == '}':
			return max(i, 1)
		case c == ')' || c == ']' || c == '}':
			depth--
		case c == '\n' && depth <= 0 && !isModule && !continues(text[:i], skipBlank(text[i:])):
			return i
		}
	}
	return len(text)
}

func continues(before, after string) bool {
	before = strings.TrimSpace(before)
	unfinished := strings.ContainsAny(before[len(before)-1:], ",=:<") || strings.HasSuffix(before, "->")
	return unfinished || strings.IndexAny(after, "{(-:=>") == 0 && !strings.HasPrefix(after, "{-#") || hasKeyword(after, "attributes")
}
