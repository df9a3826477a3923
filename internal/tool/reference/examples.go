package reference

import (
	_ "embed" // For the examples.
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/payload"
)

// The files are cut at lines of `//--- NAME`. CONTRIBUTING.md describes what the sections hold.
var (
	//go:embed examples/payloads.txt
	payloadsText string
	//go:embed examples/steps.txt
	stepsText string
	//go:embed examples/patterns.txt
	patternsText string
)

// The aliases that examples use, in the order in which a made-up one tries them.
var aliases = [...]struct{ short, name, body string }{
	{"!h", "transform.any_op", ""}, {"!n", "transform.param", "i64"}, {"!v", "transform.any_value", ""},
}

// An example is a payload, and a schedule that uses one op on it.
type example struct {
	payload string
	// sharedName is set if the payload is one of those that several examples use.
	sharedName string
	sequences  []string
	// steps is the entry's body, or just a pattern set. It ends in a comment that states the effect.
	steps string
}

type section struct{ heading, text string }

func sections(file string) (all []section) {
	for _, part := range strings.Split(strings.ReplaceAll(file, "\r", ""), "//--- ")[1:] {
		heading, text, _ := strings.Cut(part, "\n")
		all = append(all, section{heading, strings.TrimSpace(text)})
	}
	return all
}

var examplesByOp = sync.OnceValue(func() map[string]*example {
	shared := map[string]string{}
	for _, s := range sections(payloadsText) {
		shared[s.heading] = s.text
	}
	examples := map[string]*example{}
	for _, s := range slices.Concat(sections(stepsText), sections(patternsText)) {
		op, sharedName, _ := strings.Cut(s.heading, " on ")
		paragraphs := strings.Split(s.text, "\n\n")
		last := len(paragraphs) - 1
		e := &example{payload: shared[sharedName], sharedName: sharedName, steps: paragraphs[last]}
		for _, paragraph := range paragraphs[:last] {
			if strings.HasPrefix(paragraph, sequences.Name) {
				e.sequences = append(e.sequences, paragraph)
			} else {
				e.payload = paragraph
			}
		}
		examples[op] = e
	}
	return examples
})

// schedule is the example's transform IR, without the entry around its steps.
func (e *example) schedule() string {
	return strings.Join(append(slices.Clip(e.sequences), e.steps), "\n\n")
}

// file is the whole example, as input for the main command.
func (e *example) file() string {
	steps := e.steps
	if strings.HasPrefix(steps, "transform.apply_patterns.") {
		steps = `%func = transform.structured.match ops{["func.func"]} in %root : (!h) -> !h` +
			"\ntransform.apply_patterns to %func {\n" + indented(steps) + "} : !h"
	}
	argument := "%root: !h {transform.readonly}"
	if strings.Contains(steps, "%module") {
		argument = "%module: !h {transform.consumed}"
	}
	var schedule strings.Builder
	for _, sequence := range e.sequences {
		schedule.WriteString(sequence + "\n")
	}
	fmt.Fprintf(&schedule, "transform.named_sequence @__transform_main(%s) {\n%s  transform.yield\n}", argument, indented(steps))
	module := "module attributes {transform.with_named_sequence} {\n" + indented(schedule.String()) + "}\n"
	return e.payload + "\n\n" + aliasesIn(module, "") + module
}

// aliasesIn defines the aliases that a text uses, one to a line, each after lead.
func aliasesIn(text, lead string) string {
	var lines strings.Builder
	for _, alias := range aliases {
		if strings.Contains(text, alias.short) {
			fmt.Fprintf(&lines, "%s%s = %v\n", lead, alias.short, payload.DialectType(alias.name, alias.body))
		}
	}
	return lines.String()
}

// use cuts the first use of an op out of the example. An op ends before the next line that starts in its column,
// unless that line opens a block or closes a region.
func (e *example) use(op string) string {
	lines := strings.Split(e.schedule(), "\n")
	first := slices.IndexFunc(lines, func(line string) bool {
		return slices.Contains(strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(" <(", c) }), op)
	})
	if first < 0 {
		return ""
	}
	text := strings.TrimLeft(lines[first], " ")
	indent := strings.TrimSuffix(lines[first], text)
	for _, line := range lines[first+1:] {
		rest, isAsDeep := strings.CutPrefix(line, indent)
		if !isAsDeep || strings.IndexAny(rest, " ^}") != 0 {
			break
		}
		text += "\n" + rest
	}
	return text
}

// Use shows how a step is written, with !h for an op handle, !n for an integer parameter and !v for a value handle; or is "".
func Use(ctx *payload.Context, def *payload.OpDef) string {
	if group := describeOp(def).group; group != transformOps && group != patternSets {
		return ""
	}
	if e := examplesByOp()[def.Name]; e != nil {
		return e.use(def.Name)
	}
	return plainUse(ctx, def)
}
