package lit

import (
	"fmt"
	"os/exec"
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
		return false, nil, fmt.Errorf("cannot read the condition %q; it takes names, '!', '&&', '||' and parentheses", text)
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
	end := strings.IndexAny(c.rest+" ", " \t!&|()")
	name := c.rest[:end]
	c.rest = c.rest[end:]
	c.malformed = c.malformed || name == ""
	return c.has(name)
}

func (c *condition) has(name string) bool {
	if slices.Contains(c.features, name) {
		return true
	}
	switch platform := strings.TrimPrefix(name, "system-"); platform {
	case "true", "false":
		return name == "true"
	case "linux", "darwin", "windows":
		return platform == runtime.GOOS
	case "amd64", "x86_64":
		return runtime.GOARCH == "amd64"
	case "arm64", "aarch64":
		return runtime.GOARCH == "arm64"
	}
	_, err := exec.LookPath(name)
	if err != nil {
		c.absent = append(c.absent, name)
	}
	return err == nil
}
