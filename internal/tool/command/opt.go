package command

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/pipeline"
	"github.com/tinytile/tinytile/internal/support/helptext"
	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

var optCommand = command{
	name:     "opt",
	operands: "[--PASS[=OPTIONS]]... [flags] [FILE]",
	summary:  "Stands in for mlir-opt: runs the passes given, in order, and prints the whole module.",
	examples: []string{
		"--transform-interpreter --canonicalize kernel.mlir",
		"--transform-preload-library=transform-library-paths=steps.mlir --transform-interpreter kernel.mlir",
		"--pass-pipeline='builtin.module(func.func(cse))' --split-input-file kernel.mlir",
	},
	raw: runOpt,
}

const splitMarker = "// -----"

// optFlags is read by hand: pflag takes neither one dash for long names nor pass names in order.
type optFlags struct {
	input, output, split, verify, pipeline string
	mlirOpt                                string
	target                                 targetFlags
	help                                   bool
	parse                                  grammar.ParseOptions
	print                                  grammar.PrintOptions
	passes                                 [][2]string // The name and the options.
}

type optFlag struct {
	name, doc string
	on        *bool
	text      *string
	bare      string // The text if no value is given; without it, the value may be the next argument.
}

func (f *optFlags) table() []optFlag {
	ignored := new(bool)
	return []optFlag{
		{name: "o", text: &f.output, doc: "write to this file, which a failure leaves as it was"},
		{name: "pass-pipeline", text: &f.pipeline, doc: "run a pipeline, such as builtin.module(func.func(cse))"},
		{name: "mlir-opt", text: &f.mlirOpt, doc: "hand passes that are not built in to upstream's tool, at this path"},
		{name: "target", text: &f.target.name, doc: "the processor that transform.tinytile.machine describes; by default this one"},
		{name: "split-input-file", text: &f.split, bare: splitMarker,
			doc: "treat the parts between lines of " + splitMarker + " separately"},
		{name: "verify-diagnostics", text: &f.verify, bare: "all",
			doc: "check the expected-* comments; =only-expected allows other diagnostics, =lines ignores wording"},
		{name: "allow-unregistered-dialect", on: &f.parse.AllowUnregistered, doc: "accept unknown ops in generic form"},
		{name: "mlir-print-op-generic", on: &f.print.Generic, doc: "print the generic form"},
		{name: "mlir-print-local-scope", on: &f.print.LocalScope, doc: "print without aliases"},
		{name: "mlir-print-debuginfo", on: &f.print.DebugInfo, doc: "print locations"},
		{name: "mlir-disable-threading", on: ignored, doc: "accepted; the output never depends on threads"},
		{name: "verify-each", on: ignored, doc: "accepted; the module is always verified after each pass"},
		{name: "help", on: &f.help, doc: "show this text"},
	}
}

func (f *optFlags) read(args []string) (err error) {
	table := f.table()
	for i := 0; i < len(args); i++ {
		if args[i] == "-" || !strings.HasPrefix(args[i], "-") {
			if f.input != "" {
				return usagef("there must be one input file, but both %s and %s are named", f.input, args[i])
			}
			f.input = args[i]
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimPrefix(args[i][1:], "-"), "=")
		known := slices.IndexFunc(table, func(flag optFlag) bool { return flag.name == name || flag.name == "help" && name == "h" })
		if known < 0 {
			f.passes = append(f.passes, [2]string{name, value})
			continue
		}
		switch flag := table[known]; {
		case flag.on != nil && hasValue:
			if *flag.on, err = strconv.ParseBool(value); err != nil {
				return usagef("--%s is true or false, not %q", name, value)
			}
		case flag.on != nil:
			*flag.on = true
		case hasValue:
			*flag.text = value
		case flag.bare != "":
			*flag.text = flag.bare
		case i+1 == len(args):
			return usagef("%s needs a value", args[i])
		default:
			i++
			*flag.text = args[i]
		}
	}
	if f.verify != "" && !isVerifyMode(f.verify) {
		return usagef("--verify-diagnostics is all, only-expected or lines, not %q", f.verify)
	}
	return nil
}

func (f *optFlags) stages(ctx *payload.Context) (pipeline.Pipeline, error) {
	if f.pipeline != "" && f.passes != nil {
		return nil, usagef("--pass-pipeline cannot go with single passes, such as --%s", f.passes[0][0])
	}
	stages, err := pipeline.Parse(ctx, f.pipeline)
	if len(stages) == 1 && (stages[0].Anchor == "builtin.module" || stages[0].Anchor == "any") {
		stages = stages[0].Nested
	}
	for _, pass := range f.passes {
		var stage pipeline.Stage
		if stage, err = pipeline.NewStage(ctx, pass[0], pass[1]); err != nil {
			var names []string
			for _, flag := range f.table() {
				names = append(names, flag.name)
			}
			if nearest := spell.Nearest(pass[0], names); nearest != "" && ctx.Pass(pass[0]) == nil {
				return nil, usagef("unknown flag --%s; did you mean --%s?", pass[0], nearest)
			}
			break
		}
		stages = append(stages, stage)
	}
	if err != nil {
		d := payload.AsDiagnostic(err, payload.Loc{})
		return nil, usagef("%s", strings.TrimSuffix(d.Message+"; "+d.Help, "; "))
	}
	return stages, nil
}

func runOpt(s *session, args []string) error {
	var f optFlags
	if err := f.read(args); err != nil {
		return err
	}
	f.verify = s.verifyMode(f.verify)
	if f.help {
		var rows [][2]string
		for _, flag := range f.table() {
			rows = append(rows, [2]string{strings.Repeat("-", min(len(flag.name), 2)) + flag.name, flag.doc})
		}
		return s.printHelp(s.command, helptext.Table(rows)+"Flags take one dash or two. `"+program+" ops passes` lists the passes.\n")
	}
	passes := &schedulePasses{session: s}
	forTarget, err := f.target.extensions(s.ir)
	if err != nil {
		return err
	}
	if err := s.extend(f.mlirOpt, append(forTarget, passes.extension())...); err != nil {
		return err
	}
	stages, err := f.stages(s.ir)
	if err != nil {
		return err
	}
	if f.input == "" {
		f.input = "-"
	}
	source, err := s.readSource(f.input)
	if err != nil {
		return err
	}
	if f.split == "" && f.verify == "" {
		module, err := f.process(s.ir, source, f.parse, stages)
		if err != nil {
			return err
		}
		return s.writeOutput(f.output, func(w io.Writer) error { return f.printModule(w, module) })
	}
	return f.processParts(s, source, stages, passes)
}

func (f *optFlags) process(ctx *payload.Context, source *payload.Source, options grammar.ParseOptions,
	stages pipeline.Pipeline) (*payload.Op, error) {
	module, err := grammar.Parse(ctx, source, options)
	if err == nil {
		err = payload.Verify(module)
	}
	if err == nil {
		if err = stages.Run(payload.NewRewriter(ctx), module); err != nil && !errors.As(err, new(*interp.Panic)) {
			err = payload.AsDiagnostic(err, module.Loc())
		}
	}
	return module, err
}

func (f *optFlags) printModule(w io.Writer, module *payload.Op) error {
	if err := grammar.Print(w, module, f.print); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// processParts goes on after a part fails, as mlir-opt does.
func (f *optFlags) processParts(s *session, source *payload.Source, stages pipeline.Pipeline, passes *schedulePasses) error {
	var out bytes.Buffer
	var failure error
	for i, part := range splitParts(source.Text(), f.split) {
		if i > 0 {
			out.WriteString(f.split + "\n")
		}
		var seen []*payload.Diagnostic
		ctx := s.ir
		options := f.parse
		if f.verify != "" {
			ctx = ctx.WithReporter(func(d *payload.Diagnostic) { seen = append(seen, d) })
		}
		options.Start = part[0]
		options.End = part[1]
		passes.preloaded = nil
		module, err := f.process(ctx, source, options, stages)
		switch {
		case errors.As(err, new(*interp.Panic)) || s.ctx.Err() != nil:
			return errors.Join(err, s.ctx.Err())
		case err != nil:
			ctx.Report(payload.AsDiagnostic(err, payload.Loc{}))
		default:
			if err := f.printModule(&out, module); err != nil {
				return err
			}
		}
		if f.verify != "" {
			err = nil
			for _, mismatch := range checkExpectations(source, part, seen, f.verify) {
				s.report(mismatch)
				err = mismatch
			}
		}
		if err != nil {
			failure = reported(statusFault)
		}
	}
	if failure != nil && f.output != "" && f.output != "-" {
		return failure
	}
	if err := s.writeOutput(f.output, func(w io.Writer) error { _, err := out.WriteTo(w); return err }); err != nil {
		return err
	}
	return failure
}

// splitParts returns the byte range of each part. A marker line opens the part after it.
func splitParts(text, marker string) [][2]int {
	parts := [][2]int{{0, len(text)}}
	offset := 0
	for line := range strings.Lines(text) {
		if marker != "" && strings.TrimSpace(line) == marker {
			parts[len(parts)-1][1] = offset
			parts = append(parts, [2]int{offset + len(line), len(text)})
		}
		offset += len(line)
	}
	if parts[0][1] == 0 && len(parts) > 1 {
		parts[0] = [2]int{parts[1][0], parts[1][0]} // The range 0 to 0 would mean the whole text.
	}
	return parts
}
