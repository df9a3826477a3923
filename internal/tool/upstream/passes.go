package upstream

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/pipeline"
	"github.com/tinytile/tinytile/payload"
)

// Extension makes a context hand the passes that it cannot run to the tool.
func (t *Tool) Extension() payload.Extension {
	return payload.Extension{Passes: []*payload.Pass{
		{
			Name: pipeline.Delegate,
			Doc:  "Runs a pipeline in upstream's tool, also where it names built-in passes.",
			Options: []payload.PassOption{
				{Name: pipeline.DelegatedText, Kind: payload.TextOption, Doc: "passes with their options, separated by commas"},
			},
			Run: func(rw *payload.Rewriter, target *payload.Op, options payload.PassOptions) error {
				return t.runPasses(rw, target, options[pipeline.DelegatedText])
			},
		},
	}}
}

func (t *Tool) runPasses(rw *payload.Rewriter, target *payload.Op, passes string) error {
	sent := pack(rw.Context(), target)
	output, messages, err := t.launchOn(target, sent.text, passes)
	said := reply{messages: messages, whole: target, at: func(line, _ int) payload.Loc { return sent.at(line) }}
	if err != nil {
		return t.failure(err, said)
	}
	list, printed := said.diagnostics()
	for _, d := range list {
		d.Severity = max(d.Severity, payload.SeverityWarning)
		rw.Context().Report(d)
	}
	fmt.Fprint(t.stderr, printed)
	result, err := grammar.Parse(rw.Context(), t.output(output), grammar.ParseOptions{AllowUnregistered: true})
	if pipeline.IsGap(err) && strings.Contains(output, moduleOp) {
		return payload.AsDiagnostic(err, payload.Loc{}).Note(target.Loc(), "%s made it from this", t.path)
	}
	if err == nil {
		err = payload.Verify(result)
	}
	if err == nil {
		err = sent.unpack(rw, result)
	}
	if err != nil {
		d := payload.AsDiagnostic(err, payload.Loc{})
		return payload.Errorf(target.Loc(), "what %s printed cannot be used", t.path).
			Note(d.Loc, "%s", d.Message).Helpf("it must be mlir-opt 22")
	}
	return nil
}

func (t *Tool) output(text string) *payload.Source {
	return payload.NewSource("the output of "+t.path, text)
}

// launchOn nests the passes as the target needs. Like a built-in pass, one for functions runs on each function of a module.
func (t *Tool) launchOn(target *payload.Op, text, passes string) (output, messages string, err error) {
	if !target.Is(moduleOp) {
		return t.launch(text, target.Name()+"("+passes+")")
	}
	if anchor, known := t.anchors.Load(passes); known {
		return t.launch(text, anchor.(string)+"("+passes+")")
	}
	output, messages, err = t.launch(text, passes)
	anchor := wantedAnchor(messages)
	if err == nil || anchor == "" {
		return output, messages, err
	}
	if stages, _ := pipeline.Split(passes); len(stages) > 1 { // The others may be meant for the module.
		refusal := fmt.Errorf("%s refuses it: a pass in %q needs to be nested in %s(...)", t.path, passes, anchor)
		return "", "", pipeline.Unrunnable{Err: refusal}
	}
	t.anchors.Store(passes, anchor)
	return t.launch(text, anchor+"("+passes+")")
}

// launch has the module written to a file, since some passes print to standard output.
func (t *Tool) launch(input, passes string) (output, messages string, err error) {
	printed := ""
	output, err = WithOutputFile(func(path string) (err error) {
		printed, messages, err = t.filter(input, "--pass-pipeline="+moduleOp+"("+passes+")",
			"--mlir-print-op-generic", "--mlir-print-debuginfo", "-o", path)
		return err
	})
	if output != "" {
		_, err = io.WriteString(t.stdout, printed)
	}
	return cmp.Or(output, printed), messages, err
}

// WithOutputFile gives write the path of a temporary file, and returns what is in it afterwards.
func WithOutputFile(write func(path string) error) (string, error) {
	file, err := os.CreateTemp("", "tinytile-*.mlir")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name()) //nolint:errcheck // mlir-opt removes it itself when it fails.
	if err := errors.Join(file.Close(), write(file.Name())); err != nil {
		return "", err
	}
	data, err := os.ReadFile(file.Name())
	return string(data), err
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
