package command

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/ir/pipeline"
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/internal/tool/lint"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/library"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
)

const libraryPathsOption = "transform-library-paths"

// schedulePasses are the passes through which opt runs schedules, by mlir-opt's rules.
type schedulePasses struct {
	session   *session
	preloaded *payload.Op
}

func (p *schedulePasses) extension() payload.Extension {
	return payload.Extension{Ops: []*payload.OpDef{p.unevaluatedConstraint()}, Passes: append(lint.Passes(), []*payload.Pass{
		{
			Name: pipeline.InterpreterPass,
			Doc:  "Runs a named sequence of the module, or of the preloaded libraries. A step that changes the result only warns.",
			Options: []payload.PassOption{
				{Name: "entry-point", Kind: payload.TextOption, Default: interp.DefaultEntry, Doc: "the sequence to run"},
				{Name: "debug-payload-root-tag", Kind: payload.TextOption, Doc: "start from the op with this transform.target_tag"},
				{Name: "debug-bind-trailing-args", Kind: payload.TextListOption,
					Doc: "bind further arguments: OP for those ops, ^OP for their results, #1;2 for integers"},
				{Name: "disable-expensive-checks", Doc: "accepted; the checks are cheap, and always on"},
			},
			Run: p.interpret,
		},
		{
			Name: pipeline.PreloadPass,
			Doc:  "Loads libraries of named sequences, for transform-interpreter.",
			Options: []payload.PassOption{{Name: libraryPathsOption, Kind: payload.TextListOption,
				Doc: "files, and folders of .mlir files"}},
			Run: p.preload,
		},
		{
			Name: "test-transform-dialect-erase-schedule",
			Doc:  "Erases the schedule from the module.",
			Run: func(rw *payload.Rewriter, module *payload.Op, _ payload.PassOptions) error {
				module.WalkDown(func(op *payload.Op) bool {
					if op.Dialect() == "transform" && !op.IsUsed() {
						rw.Erase(op)
					}
					return !op.IsErased()
				})
				return nil
			},
		},
	}...)}
}

// unevaluatedConstraint is the op as mlir-opt has it, which reads constraints but cannot run them.
func (p *schedulePasses) unevaluatedConstraint() *payload.OpDef {
	def := *p.session.ir.Def(choice.ConstrainName)
	def.Impls = []any{&transform.Semantics{Apply: func(transform.State, *payload.Op) ([]handles.Binding, error) {
		return nil, transform.Silenceable(nil, "`opt` follows mlir-opt, which does not evaluate constraints").
			Helpf("the main command does, and `tune -o` writes a schedule without them")
	}}}
	return &def
}

func (p *schedulePasses) preload(rw *payload.Rewriter, _ *payload.Op, options payload.PassOptions) error {
	return p.load(rw, options.List(libraryPathsOption))
}

// loadSuiteLibraries preloads those of `test -L`, for a run that has no others and lacks a sequence.
// Libraries need not keep mlir-opt's rules, so a test that can do without them is not held to that.
func (p *schedulePasses) loadSuiteLibraries(rw *payload.Rewriter, module *payload.Op, entry string) error {
	paths := p.session.tool.suite.libraries
	if paths == nil || p.preloaded != nil {
		return nil
	}
	_, noEntry := interp.FindEntry(entry, module)
	isDeclaration := func(sequence *payload.Op) bool { return sequence.Body() == nil }
	if noEntry == nil && !slices.ContainsFunc(module.Find(sequences.Name), isDeclaration) {
		return nil
	}
	return p.load(rw, paths)
}

func (p *schedulePasses) load(rw *payload.Rewriter, paths []string) error {
	modules, err := library.Load(rw.Context(), paths...)
	if err != nil {
		return err
	}
	for _, module := range modules {
		if err := payload.Verify(module); err != nil {
			return err
		}
		if p.preloaded == nil {
			p.preloaded = module
		} else if err := library.Merge(rw, p.preloaded, module); err != nil {
			return err
		}
	}
	return nil
}

func (p *schedulePasses) interpret(rw *payload.Rewriter, module *payload.Op, options payload.PassOptions) error {
	root, err := taggedRoot(module, options["debug-payload-root-tag"])
	if err != nil {
		return err
	}
	args, err := trailingArgs(root, options.List("debug-bind-trailing-args"))
	if err != nil {
		return err
	}
	if err := p.loadSuiteLibraries(rw, module, options["entry-point"]); err != nil {
		return err
	}
	homes := []*payload.Op{module}
	if p.preloaded != nil {
		homes = append(homes, p.preloaded)
	}
	entry, err := interp.FindEntry(options["entry-point"], homes...)
	if err != nil {
		return payload.AsDiagnostic(err, module.Loc()).Helpf("name the sequence with --transform-interpreter=entry-point=NAME")
	}
	if p.preloaded != nil && !p.preloaded.Contains(entry) {
		if err := library.Merge(rw, entry.Parent(), rw.At(payload.Point{}).Clone(p.preloaded, nil)); err != nil {
			return err
		}
	}
	if p.preloaded != nil { // Linking may have closed a cycle.
		if err := payload.Verify(entry.Parent()); err != nil {
			return err
		}
	}
	program := interp.Program{Context: rw.Context(), Payload: root, Entry: entry}
	return program.Apply(interp.Options{AllowUnsafe: true, Output: p.session.stdout, Args: args,
		Observers: []interp.Observer{p.session.interruption()}})
}

func taggedRoot(module *payload.Op, tag string) (*payload.Op, error) {
	if tag == "" {
		return module, nil
	}
	var tagged []*payload.Op
	module.Walk(func(op *payload.Op) {
		if op.Attr("transform.target_tag") == payload.StringAttr(tag) {
			tagged = append(tagged, op)
		}
	})
	switch len(tagged) {
	case 0:
		return nil, payload.Errorf(module.Loc(), "no op has transform.target_tag = %q", tag)
	case 1:
		return tagged[0], nil
	}
	return nil, payload.Errorf(tagged[1].Loc(), "two ops have transform.target_tag = %q", tag).Note(tagged[0].Loc(), "the other is here")
}

func trailingArgs(root *payload.Op, specs []string) ([]handles.Binding, error) {
	args := make([]handles.Binding, len(specs))
	for i, spec := range specs {
		if numbers, ok := strings.CutPrefix(spec, "#"); ok {
			for text := range strings.SplitSeq(numbers, ";") {
				n, err := strconv.ParseInt(text, 10, 64)
				if err != nil {
					return nil, payload.Errorf(payload.Loc{}, "debug-bind-trailing-args: %q is not an integer", text)
				}
				args[i].Append(handles.Ints(n))
			}
		} else if name, ok := strings.CutPrefix(spec, "^"); ok {
			for _, op := range root.Find(name) {
				args[i].Append(handles.Values(op.Results()...))
			}
		} else {
			args[i] = handles.Ops(root.Find(spec)...)
		}
	}
	return args, nil
}
