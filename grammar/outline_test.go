package grammar_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

const surveyed = `!h = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @first(%root: !h {transform.readonly}) {
    %a = transform.structured.match ops{["linalg.add"]} in %root : (!h) -> !h
    %t, %l = transform.structured.tile_using_for %a tile_sizes [4]
        : (!h) -> (!h, !h)
    transform.foreach %l : !h {
    ^bb0(%loop: !h):
      transform.loop.unroll %loop {factor = 2} : !h
    }
    transform.yield
  }
  transform.named_sequence @second(%op: !h {transform.readonly}) {
    transform.annotate %op "seen" : !h
    transform.yield
  }
}
`

// faultyLines surveys and verifies a text.
func faultyLines(ctx *payload.Context, text string) (lines []int) {
	outline := grammar.Survey(ctx, payload.NewSource("in.mlir", text), grammar.ParseOptions{})
	faults := payload.VerifyAll(outline.Module, func(op *payload.Op) bool { return outline.Damaged[op] })
	for _, d := range append(outline.Errors, faults...) {
		lines = append(lines, d.Loc.Line())
	}
	return lines
}

// Each mistake gives one error, and does not hide the one on line 14.
func TestSurveyRecovers(t *testing.T) {
	ctx := interp.NewContext()
	require.Empty(t, faultyLines(ctx, surveyed))
	for _, c := range []struct {
		right, wrong string
		line         int
	}{
		{"(%root: !h {", "(%root !h {", 3},
		{"named_sequence @first", "named_sequenc @first", 3},
		{"readonly}) {\n    %a", "readonly} {\n    %a", 3},
		{"]} in", "]} inn", 4},
		{"ops{[", "ops[", 4},
		{`add"]}`, `add"]`, 4},
		{`add"]}`, `add]}`, 4},
		{" %root : (!h) -> !h", "", 4},
		{"%a tile_sizes", "%b tile_sizes", 5},
		{"[4]", "[4", 5},
		{"(!h, !h)", "(!h)", 5},
		{"%l : !h {", "%l : !h", 7},
		{"(%loop: !h)", "(%loop !h)", 8},
		{"= 2}", "= 2", 9},
		{"loop.unroll", "loop.unrol", 9},
	} {
		text := strings.NewReplacer(c.right, c.wrong, `"seen"`, "seen").Replace(surveyed)
		assert.Equal(t, []int{c.line, 14}, faultyLines(ctx, text), "%q for %q", c.wrong, c.right)
	}
	assert.Equal(t, []int{1}, faultyLines(ctx, strings.Replace(surveyed, "= !transform", "!transform", 1)), "a broken alias")
	assert.Equal(t, []int{16}, faultyLines(ctx, strings.TrimSuffix(surveyed, "}\n")), "an open region")
	twice := strings.NewReplacer("[4]", "[4, 4]", "factor = 2", "factor = 0").Replace(surveyed)
	assert.Equal(t, []int{5, 9}, faultyLines(ctx, twice), "two faults for the verifier")
}

// Whatever is cut from a text, the survey ends, and finds an error just if Parse does.
func TestSurveyAgreesWithParse(t *testing.T) {
	ctx := interp.NewContext()
	for start := range len(surveyed) {
		for _, length := range []int{1, 7, 60, len(surveyed)} {
			text := surveyed[:start] + surveyed[min(start+length, len(surveyed)):]
			_, err := grammar.Parse(ctx, payload.NewSource("in.mlir", text), grammar.ParseOptions{})
			outline := grammar.Survey(ctx, payload.NewSource("in.mlir", text), grammar.ParseOptions{})
			require.Equal(t, err != nil, len(outline.Errors) > 0, text)
			faultyLines(ctx, text)
		}
	}
}

func TestSurveyFindsExtentsAndMentions(t *testing.T) {
	outline := grammar.Survey(interp.NewContext(), payload.NewSource("in.mlir", surveyed), grammar.ParseOptions{})
	textOf := func(loc payload.Loc) string { return surveyed[loc.Offset():loc.End()] }
	tile := outline.Module.Find("transform.structured.tile_using_for")[0]
	assert.Equal(t, "transform.structured.tile_using_for", textOf(tile.Loc()))
	assert.Regexp(t, `(?s)^%t, %l = .*\(!h, !h\)$`, textOf(outline.Extents[tile]))
	var mentions []string
	for _, mention := range outline.Mentions {
		mentions = append(mentions, fmt.Sprintf("%s:%d:%d", textOf(mention.Loc), mention.Loc.Line(), mention.Definition.Line()))
	}
	assert.Equal(t, "%root:3:3 %a:4:4 %root:4:3 %t:5:5 %l:5:5 %a:5:4 %l:7:5 %loop:8:8 %loop:9:8 %op:13:13 %op:14:13",
		strings.Join(mentions, " "))
}
