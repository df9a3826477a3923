// Package pipeline reads pass names, options and pipelines as mlir-opt spells them, and runs them.
package pipeline

import (
	"fmt"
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
}

// Delegate is the pass that, where a context has it, stands in for each unknown one. It takes that
// pass's name and options in its option DelegatedText.
const Delegate, DelegatedText = "mlir-opt", "pipeline"

// Unrunnable is the error of a pass that could not be started, whatever the payload.
type Unrunnable struct{ Err error }

func (u Unrunnable) Error() string { return u.Err.Error() }

// NewStage finds a pass and checks its options, given as in "top-down=false max-iterations=3".
func NewStage(ctx *payload.Context, name, options string) (Stage, error) {
	pass := ctx.Pass(name)
	if delegate := ctx.Pass(Delegate); pass == nil && delegate != nil && name != "" && !strings.ContainsAny(name, "(){}, ") {
		renamed := *delegate
		renamed.Name = name
		return Stage{Pass: &renamed, Options: payload.PassOptions{DelegatedText: name + "{" + options + "}"}}, nil
	}
	if pass == nil {
		unknown := payload.Errorf(payload.Loc{}, "no built-in pass is named %q", name)
		if nearest := spell.Nearest(name, ctx.PassNames()); nearest != "" {
			return Stage{}, unknown.Helpf("did you mean %q? If not, --mlir-opt=PATH hands such passes to upstream's tool", nearest)
		}
		return Stage{}, unknown.Helpf("`tinytile-interp ops` lists the passes; --mlir-opt=PATH hands others to upstream's tool")
	}
	values, err := parseOptions(pass, options)
	return Stage{Pass: pass, Options: values}, err
}

// Parse reads a pipeline such as "func.func(cse),canonicalize{top-down=false}".
func Parse(ctx *payload.Context, text string) (Pipeline, error) {
	elements, err := splitOutsideBrackets(text, ",")
	if err != nil {
		return nil, err
	}
	var pipeline Pipeline
	for _, element := range elements {
		element = strings.TrimSpace(element)
		open := strings.IndexAny(element+"{", "({")
		name := strings.TrimSpace(element[:open])
		rest := element[open:]
		stage := Stage{Anchor: name}
		switch {
		case strings.HasPrefix(rest, "(") && strings.HasSuffix(rest, ")"):
			if name != "any" && ctx.Def(name) == nil {
				unknown := payload.Errorf(payload.Loc{}, "the pipeline is for %q, which is not an op", name)
				if nearest := spell.Nearest(name, ctx.OpNames()); nearest != "" {
					return nil, unknown.Helpf("did you mean %q?", nearest)
				}
				return nil, unknown
			}
			stage.Nested, err = Parse(ctx, rest[1:len(rest)-1])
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

// Run runs the stages on op, and verifies it after each.
func (p Pipeline) Run(rw *payload.Rewriter, op *payload.Op) error {
	for _, stage := range p {
		if err := stage.run(rw, op); err != nil {
			return err
		}
		if err := payload.Verify(op); err != nil {
			return err
		}
	}
	return nil
}

func (s Stage) run(rw *payload.Rewriter, root *payload.Op) (err error) {
	if !root.Has(payload.Isolated) {
		return payload.Errorf(root.Loc(), "a pass runs on an op that uses no outer values, such as a function or a module, not on %s",
			root.Name())
	}
	root.WalkDown(func(op *payload.Op) bool {
		switch {
		case err != nil:
		case s.Pass == nil && op == root:
			return true
		case s.Pass == nil:
			if op.Is(s.Anchor) || s.Anchor == "any" && op.Has(payload.Isolated) {
				err = s.Nested.Run(rw, op)
			}
		case s.Pass.Anchor == "" || op.Is(s.Pass.Anchor):
			rw.SetPoint(payload.Point{})
			rw.Loc = op.Loc()
			err = s.Pass.Run(rw, op, s.Options)
		case !op.Has(payload.SymbolTable) && op == root:
			err = payload.Errorf(op.Loc(), "the pass %s runs on %s, not on %s", s.Pass.Name, s.Pass.Anchor, op.Name())
		default:
			return op.Has(payload.SymbolTable)
		}
		return false
	})
	return err
}

// RunText parses a pipeline and runs it on op.
func RunText(rw *payload.Rewriter, op *payload.Op, text string) error {
	pipeline, err := Parse(rw.Context(), text)
	if err != nil {
		return err
	}
	return pipeline.Run(rw, op)
}
