package manual

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

var (
	valueName  = regexp.MustCompile(`%\w+`)
	definition = regexp.MustCompile(`(?m)^\s*(%[\w:]+(, )?)+ =|\^\w+\(.*\):`)
	topLevel   = regexp.MustCompile(`(?m)^(module|func\.func|transform\.named_sequence)\b`)
)

// checkFragment reads and verifies a whole file, some named sequences, or the steps of one.
func checkFragment(text string) error {
	if !topLevel.MatchString(text) {
		text = fmt.Sprintf("transform.named_sequence @steps(%s) {\n%stransform.yield\n}\n", freeHandles(text), text)
	}
	if !strings.Contains(text, "module") && !strings.HasPrefix(text, "!") && !strings.HasPrefix(text, "#") {
		text = "module attributes {transform.with_named_sequence} {\n" + text + "}\n"
	}
	if !strings.Contains(text, "!h =") {
		text = "!h = !transform.any_op\n" + text
	}
	options := interp.LoadOptions{Optional: true}
	if first := regexp.MustCompile(`named_sequence (?:private )?@(\w+).*\{\n`).FindStringSubmatch(text); first != nil {
		options.Entry = first[1]
	}
	_, err := interp.Load(interp.NewContext(), payload.NewSource("example", text), options)
	return err
}

// freeHandles declares the handles that some steps use but do not define.
func freeHandles(steps string) string {
	known := map[string]bool{}
	for _, name := range valueName.FindAllString(strings.Join(definition.FindAllString(steps, -1), " "), -1) {
		known[name] = true
	}
	var arguments []string
	for _, name := range valueName.FindAllString(steps, -1) {
		if !known[name] {
			known[name] = true
			arguments = append(arguments, name+": !h {transform.consumed}")
		}
	}
	return strings.Join(arguments, ", ")
}

func TestFragmentsAreChecked(t *testing.T) {
	const step = "%tiled, %loop = transform.structured.tile_using_for %op tile_sizes [4] : (!h) -> (!h, !h)\n"
	assert.NoError(t, checkFragment(step))
	assert.ErrorContains(t, checkFragment(strings.Replace(step, "_for", "_four", 1)), "tile_using_four")
	assert.Error(t, checkFragment(strings.Replace(step, "[4]", "[4, 4]", 1)))
}
