package pipeline

import (
	"errors"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// Where a context has the pass Delegate, upstream's tool runs what cannot be run here: a pass or an option that is not built
// in, and any pass on IR that holds ops of upstream's other dialects, which ours could neither fold nor convert. Neighbouring
// stages go together, to save processes. If upstream has no such pass or cannot read the IR, the built-in one runs after all.

// Delegate is the pass that stands for upstream's tool. It takes a pipeline in its option DelegatedText.
const Delegate, DelegatedText = "mlir-opt", "pipeline"

// The passes that apply schedules, which never leave this program.
const (
	InterpreterPass = "transform-interpreter"
	PreloadPass     = "transform-preload-library"
)

// Unrunnable is the error of a pass that could not be started, whatever the payload.
type Unrunnable struct{ Err error }

func (u Unrunnable) Error() string { return u.Err.Error() }

// IsGap reports whether an error is about something that is not built in, rather than a fault in the input.
// It goes by the phrases that all such errors use, since a diagnostic carries nothing but words.
func IsGap(err error) bool {
	if err == nil {
		return false
	}
	message := payload.AsDiagnostic(err, payload.Loc{}).Message
	return strings.HasPrefix(message, "unknown op '") || strings.Contains(message, "is not supported") ||
		strings.Contains(message, "it cannot be converted")
}

// HoldsForeignOps reports whether there is an op in root that upstream defines and we only carry along.
func HoldsForeignOps(ctx *payload.Context, root *payload.Op) (found bool) {
	seen := map[*payload.OpDef]bool{}
	root.WalkDown(func(op *payload.Op) bool {
		if !found && op.Has(payload.Unregistered) && !seen[op.Def()] {
			seen[op.Def()] = true
			found = isUpstreamsOp(ctx, op.Name())
		}
		return !found
	})
	return found
}

// isUpstreamsOp asks the reader, which takes the ops of upstream's dialects without being told to allow unknown ones.
func isUpstreamsOp(ctx *payload.Context, name string) bool {
	_, err := grammar.Parse(ctx, payload.NewSource("", payload.StringAttr(name).String()+"() : () -> ()"), grammar.ParseOptions{})
	return err == nil
}

func delegated(ctx *payload.Context, name, text string) Stage {
	renamed := *ctx.Pass(Delegate)
	renamed.Name = name
	return Stage{Pass: &renamed, Options: payload.PassOptions{DelegatedText: text}, Text: text, delegated: true}
}

// IsDelegated reports whether the pipeline has stages, and upstream runs them all, whatever the IR.
func (p Pipeline) IsDelegated() bool { return len(p) > 0 && p.delegatedPrefix() == len(p) }

// delegatedPrefix counts the leading stages that are not built in, with the cleanups that follow them.
// Upstream's passes apply upstream's folds in any case, so those lose nothing by staying in the same process.
func (p Pipeline) delegatedPrefix() int {
	for i, s := range p {
		if !s.delegated && !s.Nested.IsDelegated() && (i == 0 || !s.isCleanup()) {
			return i
		}
	}
	return len(p)
}

func (s Stage) isCleanup() bool {
	if s.Pass == nil {
		return !slices.ContainsFunc(s.Nested, func(inner Stage) bool { return !inner.isCleanup() })
	}
	return s.Pass.Name == "canonicalize" || s.Pass.Name == "cse"
}

// shared runs the first of the stages here, or some of them in upstream's tool, and returns how many it ran.
func (r runner) shared(p Pipeline, op *payload.Op) (count int, err error) {
	first := p[0]
	mayLeave := !p[:1].Has(InterpreterPass, PreloadPass, Delegate)
	count = p.delegatedPrefix()
	foreign := mayLeave && HoldsForeignOps(r.rw.Context(), op)
	if foreign {
		for count = max(count, 1); count < len(p) && !p[count:count+1].Has(InterpreterPass, PreloadPass, Delegate); {
			count++
		}
	}
	if count > 1 && r.watch == nil {
		if err := r.delegate(p[:count], op); !isUnrunnable(err) {
			return count, err
		}
	}
	if count > 0 && !first.delegated {
		if err := r.delegate(p[:1], op); !isUnrunnable(err) {
			return 1, err
		}
	}
	err = r.stage(first, op)
	if first.refusal != nil && isUnrunnable(err) {
		return 1, first.refusal
	}
	if IsGap(err) && mayLeave && count == 0 {
		if theirs := r.delegate(p[:1], op); !isUnrunnable(theirs) {
			return 1, theirs
		}
	}
	return 1, err
}

func (r runner) delegate(p Pipeline, op *payload.Op) error {
	name := p[0].Anchor
	if p[0].Pass != nil {
		name = p[0].Pass.Name
	}
	return r.pass(delegated(r.rw.Context(), name, p.String()), op)
}

func isUnrunnable(err error) bool { return errors.As(err, new(Unrunnable)) }
