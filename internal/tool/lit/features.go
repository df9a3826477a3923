package lit

import (
	"cmp"
	"fmt"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// evaluate decides a condition such as "z3 && !(darwin || arm64)". absent lists the names in it
// that do not hold and could be provided, which a platform cannot.
func evaluate(text string, features []string) (holds bool, absent []string, err error) {
	if text == "*" {
		return true, nil, nil
	}
	c := condition{rest: text, features: features}
	holds = c.or()
	if c.malformed || strings.TrimSpace(c.rest) != "" {
		return false, nil, fmt.Errorf("cannot read the condition %q; it takes names, {{REGEX}}, '!', '&&', '||' and parentheses", text)
	}
	return holds, c.absent, nil
}

type condition struct {
	rest             string
	features, absent []string
	malformed        bool
}

func (c *condition) accept(token string) (ok bool) {
	c.rest, ok = strings.CutPrefix(strings.TrimSpace(c.rest), token)
	return ok
}

func (c *condition) or() bool {
	holds := c.and()
	for c.accept("||") {
		holds = c.and() || holds
	}
	return holds
}

func (c *condition) and() bool {
	holds := c.operand()
	for c.accept("&&") {
		holds = c.operand() && holds
	}
	return holds
}

func (c *condition) operand() bool {
	if c.accept("!") {
		return !c.operand()
	}
	if c.accept("(") {
		holds := c.or()
		c.malformed = !c.accept(")") || c.malformed
		return holds
	}
	end := indexOutsideRegexes(c.rest, " \t!&|()")
	name := c.rest[:end]
	c.rest = c.rest[end:]
	c.malformed = c.malformed || name == ""
	if strings.Contains(name, "{{") {
		return c.matchesAny(name)
	}
	return c.has(name)
}

// indexOutsideRegexes finds the first of some characters that is not between {{ and }}, or else the end of text.
func indexOutsideRegexes(text, characters string) int {
	for i := 0; i < len(text); i++ {
		if strings.HasPrefix(text[i:], "{{") {
			i += max(strings.Index(text[i:], "}}"), 0)
		} else if strings.IndexByte(characters, text[i]) >= 0 {
			return i
		}
	}
	return len(text)
}

// splitConditions cuts a list of conditions at its commas.
func splitConditions(text string) (conditions []string) {
	for text != "" {
		end := indexOutsideRegexes(text, ",")
		conditions = append(conditions, text[:end])
		text = strings.TrimPrefix(text[end:], ",")
	}
	return conditions
}

// matchesAny reports whether a name such as "target={{.*}}-linux-gnu" fits a platform name or a given feature.
func (c *condition) matchesAny(name string) bool {
	pattern := ""
	for strings.Contains(name, "{{") {
		literal, rest, _ := strings.Cut(name, "{{")
		inner, after, closed := strings.Cut(rest, "}}")
		c.malformed = c.malformed || !closed
		pattern += regexp.QuoteMeta(literal) + "(?:" + inner + ")"
		name = after
	}
	whole, err := regexp.Compile("^" + pattern + regexp.QuoteMeta(name) + "$")
	c.malformed = c.malformed || err != nil
	return err == nil && slices.ContainsFunc(slices.Concat(c.features, platformNames()), whole.MatchString)
}

// platformNames describe this machine, in Go's words and in LLVM's.
func platformNames() []string {
	processor := cmp.Or(map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH], runtime.GOARCH)
	system := map[string]string{"linux": "unknown-linux-gnu", "darwin": "apple-darwin", "windows": "pc-windows-msvc"}[runtime.GOOS]
	triple := processor + "-" + cmp.Or(system, "unknown-"+runtime.GOOS)
	return []string{runtime.GOOS, "system-" + runtime.GOOS, runtime.GOARCH, processor, "native", "target=" + triple, "host=" + triple}
}

func (c *condition) has(name string) bool {
	if slices.Contains(c.features, name) || slices.Contains(platformNames(), name) || name == "true" {
		return true
	}
	otherPlatforms := []string{"false", "linux", "darwin", "windows", "amd64", "x86_64", "arm64", "aarch64"}
	if slices.Contains(otherPlatforms, name) || strings.HasPrefix(name, "system-") || strings.Contains(name, "=") {
		return false
	}
	_, err := exec.LookPath(name)
	if err != nil {
		c.absent = append(c.absent, name)
	}
	return err == nil
}
