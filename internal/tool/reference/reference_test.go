package reference

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/library"
	"github.com/tinytile/tinytile/payload"
)

var (
	handleName = regexp.MustCompile(`%\w+`)
	defining   = regexp.MustCompile(`(?m)^ *%[%\w:, ]+ =|\^bb0\(.*|\(%\w+: `)
	mismatch   = regexp.MustCompile(`(%\w+) .*used .*as (![\w.]+(?:<[^>]*>)?)`)
)

// asSchedule puts an example in a sequence that takes its free handles, with the types given or else !h.
func asSchedule(e *entry, types map[string]string) string {
	body, known := e.example, strings.Join(defining.FindAllString(e.example, -1), " ")
	switch {
	case e.group == patternSets:
		body = "transform.apply_patterns to %func {\n" + body + "\n} : !h"
	case strings.HasPrefix(e.name, "transform.match.structured.") && !strings.HasSuffix(e.name, "bitwidth"):
		handle := handleName.FindString(body[strings.Index(body, e.name):])
		if !strings.HasSuffix(e.name, ".yield") {
			body = fmt.Sprintf("transform.match.structured %%op : !h {\n^bb0(%s: !h):\n%s\n}", handle, body)
			known = known + " " + handle + " "
		} else {
			body = fmt.Sprintf("%%r = transform.match.structured %%op : (!h) -> !h {\n^bb0(%s: !h):\n%s\n}", handle, body)
			known = "%r " + handle + " "
		}
	}
	var arguments []string
	for _, name := range handleName.FindAllString(body, -1) {
		if !regexp.MustCompile(name + `\b`).MatchString(known) {
			known += " " + name
			arguments = append(arguments, fmt.Sprintf("%s: %s {transform.consumed}", name, cmp.Or(types[name], "!h")))
		}
	}
	steps := fmt.Sprintf("transform.named_sequence @example(%s) {\n%s\ntransform.yield\n}", strings.Join(arguments, ", "), body)
	switch e.name {
	case "transform.named_sequence":
		steps = body
	case "transform.yield":
		steps = "transform.named_sequence @example(%op: !h {transform.readonly}) -> !h {\n" + body + "\n}"
	}
	return `!h = !transform.any_op
!n = !transform.param<i64>
!v = !transform.any_value
module attributes {transform.with_named_sequence} {
transform.named_sequence @is_matmul(%op: !h {transform.readonly}) -> !h { transform.yield %op : !h }
transform.named_sequence @tile_matmul(%op: !h {transform.readonly}) { transform.yield }
` + steps + "\n}"
}

func TestExamplesVerify(t *testing.T) {
	ctx := interp.NewContext()
	written := writtenExamples()
	for _, e := range entries(ctx) {
		delete(written, e.name)
		if e.example == "" {
			continue
		}
		// A free handle's type is whatever the example uses it as, which the reader's error tells.
		types := map[string]string{}
		for {
			_, err := interp.Load(ctx, payload.NewSource(e.name, asSchedule(e, types)), interp.LoadOptions{Entry: "is_matmul"})
			wanted := mismatch.FindStringSubmatch(fmt.Sprint(err))
			if wanted == nil || types[wanted[1]] != "" {
				assert.NoError(t, err, e.example)
				break
			}
			types[wanted[1]] = wanted[2]
		}
	}
	assert.Empty(t, written, "examples of ops that do not exist")
}

func TestEverythingIsDescribed(t *testing.T) {
	for _, e := range entries(interp.NewContext()) {
		assert.NotEmpty(t, e.doc, e.name)
	}
}

// What `schedules NAME` prints can be saved, edited and used in the stock one's place.
func TestPrintedSequencesAreLibraries(t *testing.T) {
	ctx := interp.NewContext()
	stock, err := library.Stock(ctx)
	require.NoError(t, err)
	modules := []*payload.Op{stock}
	require.NotEmpty(t, definitions(modules))
	for _, op := range definitions(modules) {
		text, err := PrintSequence(modules, op.SymbolName())
		if isPrivate(op) {
			assert.Error(t, err)
			continue
		}
		require.NoError(t, err)
		assert.NotEmpty(t, commentAbove(op), "@%s needs a comment, for `schedules`", op.SymbolName())
		_, err = interp.Load(ctx, payload.NewSource("kernel", "func.func private @f()"),
			interp.LoadOptions{Schedule: payload.NewSource("printed", text), Entry: op.SymbolName()})
		assert.NoError(t, err, text)
	}
}
