package lsp_test

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.lsp.dev/uri"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/tool/lsp"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

const kernel = `  func.func @twice(%a: tensor<64x16xf32>, %b: tensor<16x32xf32>, %c: tensor<64x32xf32>) -> tensor<64x32xf32> {
    %0 = linalg.matmul ins(%a, %b : tensor<64x16xf32>, tensor<16x32xf32>) outs(%c : tensor<64x32xf32>) -> tensor<64x32xf32>
    %1 = linalg.matmul ins(%a, %b : tensor<64x16xf32>, tensor<16x32xf32>) outs(%0 : tensor<64x32xf32>) -> tensor<64x32xf32>
    return %1 : tensor<64x32xf32>
  }
`

const schedule = `!h = !transform.any_op
module attributes {transform.with_named_sequence} {
` + kernel + `  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %ops = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %count = transform.num_associations %ops : (!h) -> !transform.param<i64>
    %tile, %loops:2 = transform.structured.tile_using_for %ops tile_sizes [8, 4] : (!h) -> (!h, !h, !h)
    // more
    transform.yield
  }
}
`

const steps = `!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  // Tiles the rows. Returns the tile.
  transform.named_sequence @rows(%op: !h {transform.consumed}) -> !h {
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [16] : (!h) -> (!h, !h)
    transform.yield %tile : !h
  }
}
`

const user = `!h = !transform.any_op
module attributes {transform.with_named_sequence, tinytile.imports = ["../lib"]} {
` + kernel + `  transform.named_sequence @__transform_main(%root: !h {transform.readonly}) {
    %ops = transform.structured.match ops{["linalg.matmul"]} in %root : (!h) -> !h
    %tiles = transform.include @rows failures(propagate) (%ops) : (!h) -> !h
    transform.include @cleanup failures(propagate) (%root) : (!h) -> () // not @rows
    transform.yield
  }
}
`

const mainFile = "main.mlir"

func openSchedule(t *testing.T) *client {
	c := start(t, map[string]string{mainFile: schedule})
	c.open(mainFile)
	c.diagnostics(mainFile, 0)
	return c
}

func TestDiagnosticsAsYouType(t *testing.T) {
	c := openSchedule(t)
	c.edit(mainFile, "// more",
		"transform.print %ops : !h\n    transform.annotate %tile seen : !h\n    transform.loop.unroll %loops#1 : !h")
	found := c.diagnostics(mainFile, 3)
	var texts []string
	for _, d := range found {
		texts = append(texts, textIn(c.texts[mainFile], d.Range))
	}
	assert.Equal(t, []string{"%ops", "seen", "transform.loop.unroll"}, texts, "from the linter, the parser and the verifier")
	assert.Contains(t, found[0].Message, "\nhelp: ")
	assert.Equal(t, c.find(mainFile, "|%ops tile_sizes"), found[0].RelatedInformation[0].Location.Range.Start)
}

func TestRunReportsAtItsSteps(t *testing.T) {
	c := openSchedule(t)
	c.edit(mainFile, "// more", `%a, %b = transform.split_handle %tile : (!h) -> (!h, !h)
    transform.debug.emit_remark_at %a, "first" : !h
    %x, %y, %z = transform.split_handle %tile : (!h) -> (!h, !h, !h)`)
	found := c.diagnostics(mainFile, 2)
	assert.Equal(t, "first", found[0].Message)
	assert.Equal(t, 3, found[0].Severity, "information")
	assert.Equal(t, "transform.debug.emit_remark_at", textIn(c.texts[mainFile], found[0].Range))
	assert.Contains(t, found[1].Message, "the handle has 2 entries")
	assert.Equal(t, c.find(mainFile, "%z = |transform"), found[1].Range.Start)

	c.notify("textDocument/didClose", object{"textDocument": c.file(mainFile)})
	c.await(func(m message) bool { return strings.Contains(string(m.Params), `"diagnostics":[]`) })
}

func TestPositionsWithCRLFAndNonASCII(t *testing.T) {
	text := strings.Replace(schedule, "// more", `transform.annotate %tile "größe😀" = %count : !h, !transform.param<i64>`, 1)
	c := start(t, map[string]string{mainFile: strings.ReplaceAll(text, "\n", "\r\n")})
	c.open(mainFile)
	assert.Contains(t, c.hover(mainFile, `😀" = %c|ount`), "2 : i64")
	c.edit(mainFile, `😀" = %count`, "😀😀\" = %coumt")
	found := c.diagnostics(mainFile, 1)
	assert.Equal(t, "%coumt", textIn(c.texts[mainFile], found[0].Range))
	assert.Contains(t, applied(c.texts[mainFile], c.actions(mainFile, "|%coumt")[0].Edit.Changes[c.uri(mainFile)]), "😀😀\" = %count :")
}

func TestHover(t *testing.T) {
	c := openSchedule(t)
	assert.Contains(t, c.hover(mainFile, "%o|ps = "), "**2 x linalg.matmul 64x32**")
	assert.Contains(t, c.hover(mainFile, "%o|ps = "), "Consumed by `transform.structured.tile_using_for` on line 11")
	assert.Contains(t, c.hover(mainFile, "|%tile,"),
		"linalg.matmul : (tensor<8x16xf32>, tensor<16x4xf32>, tensor<8x4xf32>) -> tensor<8x4xf32>")
	assert.Contains(t, c.hover(mainFile, "%loops|:2"), "%loops#1")
	assert.Contains(t, c.hover(mainFile, "in %ro|ot"), "builtin.module")
	assert.Contains(t, c.hover(mainFile, "%c|ount"), "2 : i64")
	assert.Contains(t, c.hover(mainFile, "tile_us|ing_for"), "Tiles each target with one scf.for")
	assert.Contains(t, c.hover(mainFile, "outs(%|c"), "%c : tensor<64x32xf32>")
	assert.Contains(t, c.hover(mainFile, "(%root: !|h"), "!h = !transform.any_op")
	assert.Empty(t, c.hover(mainFile, "// mo|re"))

	c.edit(mainFile, "// more", `%f = transform.get_parent_op %tile {isolated_from_above, deduplicate} : (!h) -> !h
    %g = transform.apply_registered_pass "cse" to %f : (!h) -> !h
    transform.print %tile : !h
    transform.print %loops#0 : !h`)
	assert.Contains(t, c.hover(mainFile, `"c|se"`), "--cse")
	assert.Contains(t, c.hover(mainFile, "print %t|ile"), "Stale: `transform.apply_registered_pass` on line 13")
	assert.Contains(t, c.hover(mainFile, "print %loops#|0"), "No run gets this far")
}

func TestInlayHints(t *testing.T) {
	c := openSchedule(t)
	var hints []struct {
		Position position
		Label    string
	}
	c.call("textDocument/inlayHint", object{"textDocument": c.file(mainFile), "range": span{End: position{Line: 99}}}, &hints)
	labels := map[position]string{}
	for _, hint := range hints {
		labels[hint.Position] = hint.Label
	}
	assert.Equal(t, map[position]string{
		c.find(mainFile, "%ops| ="): "2 x linalg.matmul 64x32", c.find(mainFile, "%count|"): "2",
		c.find(mainFile, "%tile|,"): "2 x linalg.matmul 8x4", c.find(mainFile, "%loops:2|"): "2 x scf.for 64x32 each",
	}, labels)
}

func TestLibraryRunsOnThePayloadOfItsUser(t *testing.T) {
	const library = "lib/steps.mlir"
	byFlags := "// DEFINE: %{tt} = tinytile-interp -L %S/../lib\n// RUN: %{tt} --entry=go \\\n// RUN: %s | FileCheck %s\n" +
		strings.NewReplacer(`, tinytile.imports = ["../lib"]`, "", "__transform_main", "go").Replace(user)
	for name, test := range map[string]string{"imports": user, "RUN line": byFlags} {
		t.Run(name, func(t *testing.T) {
			c := start(t, map[string]string{library: steps, "tests/user.mlir": test})
			c.open(library)
			assert.Regexp(t, `(?s)2 x linalg.matmul 16x32.*The payload is user.mlir`, c.hover(library, "yield %t|ile"))

			c.open("tests/user.mlir")
			c.diagnostics("tests/user.mlir", 0)
			c.edit(library, "[16]", "[16, 0, 0, 0]") // It is not saved.
			assert.Equal(t, 4, c.diagnostics(library, 1)[0].Range.Start.Line)
			assert.Equal(t, c.find("tests/user.mlir", "|transform.include @rows"), c.diagnostics("tests/user.mlir", 1)[0].Range.Start)
		})
	}
	c := start(t, map[string]string{library: steps})
	c.open(library)
	assert.Contains(t, c.hover(library, "%l|oop"), "It points to scf.for", "with no payload, the linter answers")
}

func TestScheduleRunsOnAnOpenPayload(t *testing.T) {
	c := start(t, map[string]string{mainFile: strings.Replace(schedule, kernel, "", 1), "kernel.mlir": kernel})
	c.open(mainFile)
	c.open("kernel.mlir")
	assert.Contains(t, c.hover(mainFile, "|%ops ="), "2 x linalg.matmul")
}

func TestEachPartOfASplitTestRuns(t *testing.T) {
	second := strings.NewReplacer("[8, 4]", "[2, 2]", "%tile", "%other").Replace(schedule)
	text := "// RUN: mlir-opt %s --split-input-file --transform-interpreter\n" + schedule + "// -----\n" + second
	c := start(t, map[string]string{mainFile: text})
	c.open(mainFile)
	c.diagnostics(mainFile, 0)
	assert.Contains(t, c.hover(mainFile, "|%other"), "linalg.matmul 2x2")
}

func TestPayloadAndDiffAfterAStep(t *testing.T) {
	c := openSchedule(t)
	actions := c.actions(mainFile, "|    %tile,")
	require.Len(t, actions, 2)
	var text string
	c.call("workspace/executeCommand", actions[0].Command, &text)
	assert.Equal(t, 4, strings.Count(text, "scf.for"))
	assert.NotContains(t, text, "transform.")
	var shown struct{ URI string }
	require.NoError(t, json.Unmarshal(c.await(func(m message) bool { return m.Method == "window/showDocument" }).Params, &shown))
	file, err := os.ReadFile(uri.URI(shown.URI).FsPath())
	require.NoError(t, err)
	assert.Equal(t, text, string(file))

	c.call("workspace/executeCommand", actions[1].Command, &text)
	assert.Regexp(t, `(?m)^-.*linalg.matmul(?s:.*)^\+.*scf.for`, text)
	assert.NotRegexp(t, `(?m)^[-+].*func.func`, text)
	c.call("workspace/executeCommand", c.actions(mainFile, "|%count")[1].Command, &text)
	assert.Equal(t, "This step changes nothing.\n", text)

	plain := connect(t, lsp.Options{}, map[string]string{mainFile: schedule}).initialize(object{})
	plain.open(mainFile)
	plain.call("workspace/executeCommand", plain.actions(mainFile, "|%tile,")[0].Command, nil)
	assert.Contains(t, string(plain.await(func(m message) bool { return m.Method == "window/showMessage" }).Params), "scf.for")
}

func TestNavigation(t *testing.T) {
	const test = "tests/user.mlir"
	c := start(t, map[string]string{"lib/steps.mlir": steps, test: user, "tests/closed.mlir": user, "other/steps.mlir": steps})
	c.open(test)
	definition := func(marked string) []string { return c.places("textDocument/definition", c.at(test, marked)) }
	assert.Equal(t, []string{"user.mlir:9:%ops"}, definition("(%o|ps)"))
	assert.Equal(t, []string{"user.mlir:1:!h"}, definition("(!|h)"))
	assert.Equal(t, []string{"steps.mlir:4:@rows"}, definition("@r|ows"))
	assert.Equal(t, []string{"steps.mlir:1:"}, definition(`"../l|ib"`))
	assert.Regexp(t, `^cleanup.mlir:\d+:@cleanup$`, definition("@cl|eanup")[0])
	assert.Contains(t, c.hover(test, "@r|ows"), "Tiles the rows. Returns the tile.")

	references := func(marked string) []string {
		params := c.at(test, marked)
		params["context"] = object{"includeDeclaration": true}
		return c.places("textDocument/references", params)
	}
	assert.Equal(t, []string{"user.mlir:8:%root", "user.mlir:9:%root", "user.mlir:11:%root"}, references("(%r|oot:"))
	assert.ElementsMatch(t, []string{"user.mlir:10:@rows", "closed.mlir:10:@rows", "steps.mlir:4:@rows"}, references("@r|ows"))
	assert.Contains(t, strings.Join(references("@cl|eanup"), " "), "cpu.mlir")
	assert.Equal(t, []string{"user.mlir:4:linalg.matmul", "user.mlir:5:linalg.matmul"},
		c.places("textDocument/implementation", c.at(test, "|transform.include @rows")))

	var highlights, symbols []object
	c.call("textDocument/documentHighlight", c.at(test, "(%o|ps)"), &highlights)
	assert.Len(t, highlights, 2)
	names := func() (found []any) {
		for _, symbol := range symbols {
			found = append(found, symbol["name"])
		}
		return found
	}
	c.call("textDocument/documentSymbol", object{"textDocument": c.file(test)}, &symbols)
	assert.Equal(t, []any{"!h", "@twice", "@__transform_main"}, names())
	c.call("workspace/symbol", object{"query": "@rows"}, &symbols)
	assert.Equal(t, []any{"@rows", "@rows"}, names())
}

func TestRename(t *testing.T) {
	const test = "tests/user.mlir"
	c := start(t, map[string]string{"lib/steps.mlir": steps, test: user, "other/steps.mlir": steps})
	c.open(test)
	to := func(marked, name string) object {
		params := c.at(test, marked)
		params["newName"] = name
		return params
	}
	rename := func(marked, name string) map[string][]textEdit {
		var edit workspaceEdit
		c.call("textDocument/rename", to(marked, name), &edit)
		return edit.Changes
	}
	assert.Equal(t, strings.ReplaceAll(user, "%ops", "%a"), applied(user, rename("(%o|ps)", "a")[c.uri(test)]), "%a is free in this scope")
	assert.Equal(t, strings.ReplaceAll(user, "!h", "!op"), applied(user, rename("(!|h)", "!op")[c.uri(test)]))
	changes := rename("@r|ows", "@strips")
	assert.Len(t, changes, 2)
	assert.Equal(t, strings.Replace(user, "@rows", "@strips", 1), applied(user, changes[c.uri(test)]))
	assert.Equal(t, strings.Replace(steps, "@rows", "@strips", 1), applied(steps, changes[c.uri("lib/steps.mlir")]))

	var prepared span
	c.call("textDocument/prepareRename", c.at(test, "(%o|ps)"), &prepared)
	assert.Equal(t, "%ops", textIn(user, prepared))
	assert.Contains(t, c.refusal("textDocument/rename", to("(%o|ps)", "root")).Message, "taken")
	assert.Contains(t, c.refusal("textDocument/rename", to("@r|ows", "cleanup")).Message, "taken")
	assert.Contains(t, c.refusal("textDocument/rename", to("(%o|ps)", "a b")).Message, "not a valid name")
	assert.Contains(t, c.refusal("textDocument/prepareRename", c.at(test, "@cl|eanup")).Message, "stock library")
}

func TestCompletion(t *testing.T) {
	c := openSchedule(t)
	typed := "// more"
	after := func(text string) map[string]item {
		c.edit(mainFile, typed+"\n", text+"\n")
		typed = text
		return c.complete(mainFile, text+"|\n")
	}
	values := after("transform.print %")
	assert.ElementsMatch(t, []string{"%root", "%count", "%tile", "%loops#0", "%loops#1"}, slices.Collect(maps.Keys(values)))
	assert.Contains(t, values["%tile"].Detail, "linalg.matmul")

	assert.Contains(t, after(`%x = transform.structured.match ops{["scf.for", "linalg.`), "linalg.matmul")
	assert.Contains(t, after(`%x = transform.apply_registered_pass "can`), "canonicalize")
	options := after(`%x = transform.apply_registered_pass "canonicalize" with options = {"max-iterations" = 1, "`)
	assert.Contains(t, options, "top-down")
	assert.Equal(t, "@cleanup failures(propagate) (${1:%target}) : (!h) -> ()",
		regexp.MustCompile(`%\w+`).ReplaceAllString(after("transform.include @cle")["@cleanup"].TextEdit.NewText, "%target"))
	assert.Contains(t, after("transform.print %tile : !"), "!h")

	const tile = "transform.structured.tile_using_for"
	ops := after("%a, %b:3 = transform.stru")
	assert.Regexp(t, `tile_sizes \[\$\{2:8, 8, 8\}\].* : \(!h\) -> \(!h, !h, !h, !h\)$`, ops[tile].TextEdit.NewText)
	assert.NotContains(t, ops, "transform.structured.match", "it has one result")
	assert.NotContains(t, after("transform.apply_patterns to %root {\n} : !h\ntransform."), "transform.apply_patterns.canonicalization")
	c.edit(mainFile, "%root {\n", "%root {\n transform.ap\n")
	assert.Contains(t, c.complete(mainFile, " transform.ap|\n"), "transform.apply_patterns.canonicalization")
}

// Without snippets an item is plain text. Each step that has a form must read as one, with only names left to fill in.
func TestCompletedStepsParse(t *testing.T) {
	c := connect(t, lsp.Options{}, map[string]string{mainFile: strings.Replace(schedule, "// more", "transform.s", 1)}).initialize(object{})
	c.open(mainFile)
	ctx := interp.NewContext()
	written := 0
	for name, step := range c.complete(mainFile, "transform.s|\n") {
		if step.TextEdit.NewText == name {
			continue
		}
		written++
		text := applied(c.texts[mainFile], []textEdit{step.TextEdit})
		for _, fault := range grammar.Survey(ctx, payload.NewSource(name, text), grammar.ParseOptions{}).Errors {
			assert.Regexp(t, "is not defined in this region|used as", fault.Message, step.TextEdit.NewText)
		}
	}
	assert.Greater(t, written, 100)
}

func TestQuickFixes(t *testing.T) {
	right := strings.Replace(schedule, "    // more\n",
		`    transform.include @inner failures(propagate) (%tile, %count) : (!h, !transform.param<i64>) -> ()
    transform.yield
  }
  transform.named_sequence @inner(%op: !h {transform.consumed}, %n: !transform.param<i64> {transform.readonly}) {
    %t, %loop = transform.structured.tile_using_for %op tile_sizes [2] : (!h) -> (!h, !h)
    %f = transform.get_parent_op %t {isolated_from_above, deduplicate} : (!h) -> !h
    %g = transform.apply_registered_pass "canonicalize" with options = {"top-down" = true} to %f : (!h) -> !h
`, 1)
	for _, mistake := range []struct{ right, wrong, at string }{
		{`"linalg.matmul"`, `"linalg.matmull"`, ""},
		{`"linalg.matmul"`, `"matmul"`, ""},
		{"transform.num_associations", "transform.num_asociations", ""},
		{"include @inner", "include @iner", ""},
		{`"canonicalize"`, `"canonicalise"`, ""},
		{`"top-down"`, `"topdown"`, ""},
		{"deduplicate", "dedupicate", ""},
		{"in %root", "in %rot", ""},
		{"%op: !h {transform.consumed}", "%op: !h {transform.readonly}", ""},
		{"%op: !h {transform.consumed}, %n: !transform.param<i64> {transform.readonly}",
			"%op: !h, %n: !transform.param<i64>", "include @inner"},
		{"[2] : (!h) -> (!h, !h)", "[2] : (!h) -> !h", ""},
		{"%t, %loop = transform.structured.tile_using_for %op tile_sizes [2] : (!h) -> (!h, !h)",
			"%t = transform.structured.tile_using_for %op tile_sizes [2] : (!h) -> !h", ""},
		{"%loops:2 = transform.structured.tile_using_for %ops tile_sizes [8, 4] : (!h) -> (!h, !h, !h)",
			"%loops:3 = transform.structured.tile_using_for %ops tile_sizes [8, 4] : (!h) -> (!h, !h, !h, !h)", ""},
	} {
		wrong := strings.Replace(right, mistake.right, mistake.wrong, 1)
		c := start(t, map[string]string{mainFile: wrong})
		c.open(mainFile)
		at := mistake.wrong
		if mistake.at != "" {
			at = mistake.at
		}
		actions := c.actions(mainFile, "|"+at)
		require.NotEmpty(t, actions, mistake.wrong)
		assert.Equal(t, right, applied(wrong, actions[0].Edit.Changes[c.uri(mainFile)]), mistake.wrong)
	}
}

func TestFormatting(t *testing.T) {
	const formatted = `// Größe.
!h = !transform.any_op
module attributes {transform.with_named_sequence} {

  // A comment.
  transform.named_sequence @s(%ops: !h {transform.readonly},
                              %unused: !h {transform.readonly}) {
    transform.foreach %ops : !h {
    ^bb0(%op: !h):
      transform.annotate %op "a  b" // beside
          : !h
      // Last.
    }
    transform.yield
  }
}
`
	format := func(text string) string {
		c := start(t, map[string]string{mainFile: text})
		c.open(mainFile)
		var edits []textEdit
		c.call("textDocument/formatting",
			object{"textDocument": c.file(mainFile), "options": object{"tabSize": 2, "insertSpaces": true}}, &edits)
		return applied(text, edits)
	}
	assert.Equal(t, formatted, format(formatted))
	flat := regexp.MustCompile(`(?m)^ {1,10}(\S)`).ReplaceAllString(strings.Replace(formatted, "  %unused", "%unused", 1), "$1")
	assert.Equal(t, strings.ReplaceAll(formatted, "\n", "\r\n"), format(strings.ReplaceAll(flat, "\n", " \t\r\n")))
	example, err := os.ReadFile("../../../examples/conv_relu.mlir")
	require.NoError(t, err)
	assert.Equal(t, string(example), format(string(example)))
}
