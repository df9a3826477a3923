package reference

import (
	"strings"

	"github.com/tinytile/tinytile/payload"
)

// ExplainOp is an op's section of the reference, in Markdown, with one use in place of the whole example.
func ExplainOp(ctx *payload.Context, def *payload.OpDef) string {
	e := describeOp(def)
	e.use = Use(ctx, def)
	return strings.TrimSpace(e.section())
}

// ExplainPass is a pass's section of the reference, in Markdown.
func ExplainPass(pass *payload.Pass) string { return strings.TrimSpace(describePass(pass).section()) }

// Comment is the text of the comment above a definition.
func Comment(op *payload.Op) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(commentAbove(op), "//", "")), " ")
}
