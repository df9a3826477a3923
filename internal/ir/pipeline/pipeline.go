// Package pipeline reads pass names, options and pipelines as mlir-opt spells them, and runs them.
package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/payload"
)

// Pipeline is a list of stages, run in order.
type Pipeline []Stage

// Stage is one pass with its options; or, where Pass is nil, a pipeline for the ops named Anchor.
type Stage struct {
	Pass    *payload.Pass
	Options payload.PassOptions
	Anchor  string
	Nested  Pipeline
	// Text is the stage as a pipeline spells it.
	Text string

	delegated bool
	refusal   error // Why a built-in pass is delegated: what it says of its options.
}

// NewStage finds a pass and checks its options, given as in "top-down=false max-iterations=3".
func NewStage(ctx *payload.Context, name, options string) (Stage, error) {
	text := name
	if options != "" {
		text += "{" + options + "}"
	}
	canDelegate := ctx.Pass(Delegate) != nil && name != "" && name != Delegate && !strings.ContainsAny(name, "(){}, ")
	pass := ctx.Pass(name)
	if pass == nil && canDelegate {
		return delegated(ctx, name, text), nil
	}
	if pass == nil {
		unknown := payload.Errorf(payload.Loc{}, "no built-in pass is named %q", name)
		if nearest := spell.Nearest(name, ctx.PassNames()); nearest != "" {
			return Stage{}, unknown.Helpf("did you mean %q? If not, --mlir-opt=PATH hands such passes to upstream's tool", nearest)
		}
		return Stage{}, unknown.Helpf("`tinytile-interp ops` lists the passes; --mlir-opt=PATH hands others to upstream's tool")
	}
	values, err := parseOptions(pass, options)
	if err != nil && canDelegate {
		stage := delegated(ctx, name, text)
		stage.refusal = err
		return stage, nil
	}
	return Stage{Pass: pass, Options: values, Text: text}, err
}

// Split cuts the text of a pipeline into that of its stages.
func Split(text string) ([]string, error) { return splitOutsideBrackets(text, ",") }

// Parse reads a pipeline such as "func.func(cse),canonicalize{top-down=false}".
func Parse(ctx *payload.Context, text string) (Pipeline, error) {
	elements, err := Split(text)
	if err != nil {
		return nil, err
	}
	var pipeline Pipeline
	for _, element := range elements {
		element = strings.TrimSpace(element)
		open := strings.IndexAny(element+"{", "({")
		name := strings.TrimSpace(element[:open])
		rest := element[open:]
		var stage Stage
		switch {
		case strings.HasPrefix(rest, "(") && strings.HasSuffix(rest, ")"):
			stage, err = nested(ctx, name, rest[1:len(rest)-1])
		case rest == "" || rest[0] == '{' && strings.HasSuffix(rest, "}"):
			stage, err = NewStage(ctx, name, unwrap(rest))
		default:
			err = fmt.Errorf("a comma is missing in %q", element)
		}
		if err != nil {
			return nil, err
		}
		pipeline = append(pipeline, stage)
	}
	return pipeline, nil
}

func nested(ctx *payload.Context, anchor, inner string) (Stage, error) {
	text := anchor + "(" + inner + ")"
	if anchor == anyOp || ctx.Def(anchor) != nil {
		stages, err := Parse(ctx, inner)
		return Stage{Anchor: anchor, Nested: stages, Text: text}, err
	}
	foreign := isUpstreamsOp(ctx, anchor)
	if foreign && ctx.Pass(Delegate) != nil {
		return delegated(ctx, anchor, text), nil
	}
	if foreign {
		return Stage{}, payload.Errorf(payload.Loc{}, "the pipeline is for %s, which is not built in", anchor).
			Helpf("--mlir-opt=PATH hands such a pipeline to upstream's tool")
	}
	unknown := payload.Errorf(payload.Loc{}, "the pipeline is for %q, which is not an op", anchor)
	if nearest := spell.Nearest(anchor, ctx.OpNames()); nearest != "" {
		return Stage{}, unknown.Helpf("did you mean %q?", nearest)
	}
	return Stage{}, unknown
}

// anyOp is the anchor of a pipeline for every op that can have one.
const anyOp = "any"

// String spells the pipeline.
func (p Pipeline) String() string {
	texts := make([]string, len(p))
	for i, stage := range p {
		texts[i] = stage.Text
	}
	return strings.Join(texts, ",")
}

// Has reports whether a pass of one of these names is in the pipeline, at any depth.
func (p Pipeline) Has(names ...string) bool {
	return slices.ContainsFunc(p, func(s Stage) bool {
		return s.Pass != nil && slices.Contains(names, s.Pass.Name) || s.Nested.Has(names...)
	})
}

// RunText parses a pipeline and runs it on op.
func RunText(rw *payload.Rewriter, op *payload.Op, text string) error {
	pipeline, err := Parse(rw.Context(), text)
	if err != nil {
		return err
	}
	return pipeline.Run(rw, op)
}
