// Package upstream runs passes that are not built in, in LLVM's mlir-opt.
//
// The target goes out in generic form, in a module with the symbols that it names, and comes back the same way.
// Each line that goes out is known to belong to an op, which locates the diagnostics and the ops that come back.
package upstream

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/pipeline"
	"github.com/tinytile/tinytile/payload"
)

// Tool is an installed mlir-opt.
type Tool struct {
	ctx  context.Context
	path string
}

// New returns the program at path, which is stopped when ctx ends.
func New(ctx context.Context, path string) *Tool { return &Tool{ctx: ctx, path: path} }

// Extension makes a context hand unknown passes to the tool.
func (t *Tool) Extension() payload.Extension {
	return payload.Extension{Passes: []*payload.Pass{
		{
			Name: pipeline.Delegate,
			Doc:  "Runs a pipeline in upstream's tool, also where it names built-in passes.",
			Options: []payload.PassOption{
				{Name: pipeline.DelegatedText, Kind: payload.TextOption, Doc: "passes with their options, separated by commas"},
			},
			Run: func(rw *payload.Rewriter, target *payload.Op, options payload.PassOptions) error {
				return run(t.ctx, t.path, rw, target, options[pipeline.DelegatedText])
			},
		},
	}}
}

func run(ctx context.Context, path string, rw *payload.Rewriter, target *payload.Op, passes string) error {
	sent := pack(rw.Context(), target)
	anchored := passes
	if !target.Is(moduleOp) {
		anchored = target.Name() + "(" + passes + ")"
	}
	output, messages, err := launch(ctx, path, sent.text, anchored)
	// Like a built-in pass, one for functions runs on each function of a module.
	if anchor := wantedAnchor(messages); err != nil && anchor != "" && target.Is(moduleOp) {
		output, messages, err = launch(ctx, path, sent.text, anchor+"("+passes+")")
	}
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, &exit):
		return sent.failure(path, exit, messages)
	case err != nil:
		return pipeline.Unrunnable{Err: fmt.Errorf("%s cannot be run: %w", path, err)}
	}
	for _, d := range sent.diagnostics(messages) {
		d.Severity = max(d.Severity, payload.SeverityWarning)
		rw.Context().Report(d)
	}
	result, err := grammar.Parse(rw.Context(), payload.NewSource("the output of "+path, output), grammar.ParseOptions{AllowUnregistered: true})
	if err == nil {
		err = payload.Verify(result)
	}
	if err == nil {
		err = sent.unpack(rw, result)
	}
	if err != nil {
		d := payload.AsDiagnostic(err, payload.Loc{})
		return payload.Errorf(target.Loc(), "what %s printed cannot be used", path).Note(d.Loc, "%s", d.Message).Helpf("it must be mlir-opt 22")
	}
	return nil
}

func launch(ctx context.Context, path, input, passes string) (output, messages string, err error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, path, "--pass-pipeline="+moduleOp+"("+passes+")", "--allow-unregistered-dialect",
		"--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-op-on-diagnostic=false")
	// Looking up the names for a backtrace takes seconds, and it is not shown.
	cmd.Env = append(cmd.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1")
	cmd.Stdin = strings.NewReader(input)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err = cmd.Run()
	return stdout.String(), stderr.String(), err
}

// wantedAnchor is the op on which a refused pass would run, or "".
func wantedAnchor(messages string) string {
	if match := regexp.MustCompile(`restricted to '([\w.]+)' on a PassManager`).FindStringSubmatch(messages); match != nil {
		return match[1]
	}
	if strings.Contains(messages, "unable to schedule pass") || strings.Contains(messages, "pass on an unsupported operation") {
		return "func.func"
	}
	return ""
}
