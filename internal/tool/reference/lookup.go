package reference

import (
	"cmp"
	"strings"
	"sync"

	"github.com/tinytile/tinytile/payload"
)

var examplesByOp = sync.OnceValue(writtenExamples)

// Example shows how a step is written, with !h for an op handle, !n for an integer parameter and !v for a value handle; or is "".
func Example(ctx *payload.Context, def *payload.OpDef) string {
	if group := describeOp(def).group; group != transformOps && group != patternSets {
		return ""
	}
	return cmp.Or(examplesByOp()[def.Name], plainExample(ctx, def))
}

// ExplainOp is an op's section of the reference, in Markdown.
func ExplainOp(ctx *payload.Context, def *payload.OpDef) string {
	e := describeOp(def)
	e.example = Example(ctx, def)
	return strings.TrimSpace(e.section())
}

// ExplainPass is a pass's section of the reference, in Markdown.
func ExplainPass(pass *payload.Pass) string { return strings.TrimSpace(describePass(pass).section()) }

// Comment is the text of the comment above a definition.
func Comment(op *payload.Op) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(commentAbove(op), "//", "")), " ")
}
