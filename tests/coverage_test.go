package tests

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/internal/tool/lit"
	"github.com/tinytile/tinytile/internal/tool/reference"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/schedules"
	"github.com/tinytile/tinytile/transform"
)

// Here a step or pattern set goes by its name, a pass by --NAME, and a sequence by @NAME.

func TestEveryStepPassAndStockSequenceIsUsedByATest(t *testing.T) {
	paths, err := lit.Discover(".")
	require.NoError(t, err)
	used := map[string]bool{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		for _, name := range usesOf(string(text)) {
			used[name] = true
		}
	}
	names := slices.Concat(builtinSteps(), stockSequences(t))
	require.Subset(t, names, []string{"transform.apply_cse", "transform.apply_patterns.canonicalization", "--cse", "@cpu"})
	unused := slices.DeleteFunc(names, func(name string) bool { return used[name] })
	assert.Empty(t, strings.Join(unused, "\n"), "each of these needs a .mlir test of its result, under tests/")
}

// builtinSteps lists the passes, the pattern sets, and the transform ops that can be applied.
func builtinSteps() []string {
	ctx := interp.NewContext()
	var names []string
	for _, name := range ctx.OpNames() {
		semantics := payload.Impl[transform.Semantics](ctx.Def(name))
		applies := semantics != nil && (semantics.Each != nil || semantics.Apply != nil)
		if applies || reference.IsConversionSet(name) || payload.Impl[transform.PatternSet](ctx.Def(name)) != nil {
			names = append(names, name)
		}
	}
	for _, name := range ctx.PassNames() {
		names = append(names, "--"+name)
	}
	return names
}

// stockSequences lists the sequences that users can name. The private ones are tested through those.
func stockSequences(t *testing.T) []string {
	files, err := fs.Glob(schedules.FS(), "*.mlir")
	require.NoError(t, err)
	var names []string
	for _, file := range files {
		text, err := fs.ReadFile(schedules.FS(), file)
		require.NoError(t, err)
		names = append(names, captures(publicSequence, "", withoutComments(string(text)))...)
	}
	return names
}

var (
	stringOrComment = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|//.*`)
	publicSequence  = regexp.MustCompile(`named_sequence (@\w+)`)
	ownSequence     = regexp.MustCompile(`named_sequence (?:private )?(@\w+)\((?:[^()]|\([^()]*\))*\)[^{}\n]*\{`)
	stepName        = regexp.MustCompile(`(?:^|\s)(transform\.[\w.]+)`)
	registeredPass  = regexp.MustCompile(`apply_registered_pass\s+"([\w-]+)"`)
	included        = regexp.MustCompile(`transform\.include\s+(@\w+)`)

	runLine       = regexp.MustCompile(`(?m)^\s*// RUN:(.*)`)
	expectedFault = regexp.MustCompile(`(?m)^\s*// XFAIL:`)
	separator     = regexp.MustCompile(`\||&&|;`)
	ourCommand    = regexp.MustCompile(`^\s*(?:env(?: \w+=\S*)+ )?(?:tinytile-interp|mlir-opt) `)
	flagName      = regexp.MustCompile(`\s--?([\w-]+)`)
	passPipeline  = regexp.MustCompile(`pass-pipeline=('[^']*'|"[^"]*"|\S+)`)
	pipelineStage = regexp.MustCompile(`[(,]\s*([\w-]+)`)
	scheduleFlag  = regexp.MustCompile(`--schedule[= ](\w+)(?:\s|$)`)
)

// usesOf lists what a test gives our tool to apply. It goes by the text, since a test may be in parts or be invalid
// on purpose. A test in which no command of ours is to succeed shows no result, and so uses nothing.
func usesOf(test string) []string {
	commands := succeedingCommands(test)
	if len(commands) == 0 || expectedFault.MatchString(test) {
		return nil
	}
	var names []string
	for _, command := range commands {
		names = append(names, captures(flagName, "--", command)...)
		names = append(names, captures(scheduleFlag, "@", command)...)
		for _, pipeline := range captures(passPipeline, "", command) {
			names = append(names, captures(pipelineStage, "--", pipeline)...)
		}
	}
	code := withoutComments(test)
	names = append(names, captures(registeredPass, "--", code)...)
	code = stringOrComment.ReplaceAllString(code, "")
	names = append(names, captures(stepName, "", code)...)
	own := captures(ownSequence, "", code)
	names = append(names, captures(included, "", code)...)
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(own, name) })
}

func succeedingCommands(test string) []string {
	script := strings.Join(captures(runLine, "", test), ";")
	script = strings.ReplaceAll(script, `\;`, "")
	return slices.DeleteFunc(separator.Split(script, -1), func(command string) bool { return !ourCommand.MatchString(command) })
}

func withoutComments(text string) string {
	return stringOrComment.ReplaceAllStringFunc(text, func(found string) string {
		if strings.HasPrefix(found, "//") {
			return ""
		}
		return found
	})
}

// captures returns the first group of each match, after a prefix.
func captures(pattern *regexp.Regexp, prefix, text string) []string {
	var found []string
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, prefix+match[1])
	}
	return found
}

func TestAMentionIsNoUse(t *testing.T) {
	const test = `// About transform.in_comment, --in-comment and transform.include @in_comment.
// RUN: mlir-opt %s --flag \
// RUN:   --pass-pipeline='builtin.module(staged)' | FileCheck %s --of-filecheck
// RUN: tinytile-interp --schedule=chosen %s
// RUN: not mlir-opt %s --refused
// RUN: mlir-opt-22 %s --upstream
// CHECK: transform.in_check
transform.named_sequence @own(%h: !transform.any_op {transform.readonly}) {
  transform.step %h, "a // transform.in_string" // transform.after_code
  transform.apply_registered_pass "registered" to %h
  transform.include @own
  transform.include @stock
}`
	assert.ElementsMatch(t, []string{
		"--flag", "--pass-pipeline", "--staged", "--schedule", "@chosen", "--registered", "@stock",
		"transform.named_sequence", "transform.step", "transform.apply_registered_pass", "transform.include", "transform.include",
	}, usesOf(test))
	assert.Empty(t, usesOf("// XFAIL: *\n"+test))
	assert.Empty(t, usesOf("// RUN: not tinytile-interp %s\ntransform.step"))
}
