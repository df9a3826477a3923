package command

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/tinytile/tinytile/internal/ir/compat"
	"github.com/tinytile/tinytile/internal/ir/pipeline"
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

// optRun is one run of opt.
type optRun struct {
	*session
	flags     optFlags
	schedules schedulePasses
	stages    pipeline.Pipeline
	source    *payload.Source
	watch     pipeline.Watcher
	clock     stopwatch
	// mayHandOver is set while the whole command can still go to upstream's tool.
	mayHandOver bool
	held        []*payload.Diagnostic // What is not shown until that is decided.
}

func runOpt(s *session, args []string) (err error) {
	r := &optRun{session: s, schedules: schedulePasses{session: s}, clock: stopwatch{start: time.Now()}}
	f := &r.flags
	f.outputSplit = splitMarker
	if err := f.read(args); err != nil {
		return err
	}
	f.verify = s.verifyMode(f.verify)
	f.input = cmp.Or(f.input, "-")
	s.strict.enabled = f.strict
	forTarget, err := f.target.extensions(s.ir)
	if err != nil {
		return err
	}
	if err := s.extend(f.mlirOpt, append(forTarget, r.schedules.extension(), compat.Extension(s.ir))...); err != nil {
		return err
	}
	if f.help || f.version || f.listPasses || f.showDialects {
		return r.describe()
	}
	if f.lacked != "" && s.upstream == nil {
		return usagef("the flag --%s is not built in; with --mlir-opt=PATH, upstream's tool takes it", f.lacked)
	}
	if err := r.readStages(); err != nil {
		return err
	}
	if r.source, err = s.readSource(f.input); err != nil {
		return err
	}
	if err := r.protectLibraries(); err != nil {
		return err
	}
	r.mayHandOver = s.upstream != nil
	if f.needsUpstream || r.stages.IsDelegated() {
		if done, err := r.handOver(); done {
			return err
		}
	}
	if f.dumpPipeline {
		fmt.Fprintf(s.stderr, "Pass Manager with %d passes:\nbuiltin.module(%v)\n", len(r.stages), r.stages)
	}
	r.chooseWatcher()
	err = r.processFile()
	if f.timing.on && r.clock.laps != nil {
		r.clock.report(s.stderr, f.timing)
	}
	return err
}

// describe answers the flags that ask about the tool.
func (r *optRun) describe() error {
	switch f := &r.flags; {
	case f.help:
		return r.printHelp(r.command, f.helpText())
	case f.version:
		return r.dispatch(&versionCommand, nil)
	case f.listPasses:
		return r.print(strings.Join(r.ir.PassNames(), "\n")+"\n", nil)
	}
	var dialects []string
	for _, name := range r.ir.OpNames() {
		dialect, _, _ := strings.Cut(name, ".")
		dialects = append(dialects, dialect)
	}
	return r.print("Available Dialects: "+strings.Join(slices.Compact(dialects), ",")+"\n", nil)
}

func (r *optRun) readStages() (err error) {
	f := &r.flags
	if f.pipeline != "" && f.passes != nil && r.upstream == nil {
		return cmp.Or(f.misspeltFlag(f.passes[0].name),
			usagef("--pass-pipeline cannot go with single passes, such as --%s", f.passes[0].name))
	}
	if f.pipeline != "" && f.passes != nil { // They may be flags of upstream's that no table here has.
		f.needsUpstream = true
	}
	r.stages, err = pipeline.Parse(r.ir, f.pipeline)
	if len(r.stages) == 1 && (r.stages[0].Anchor == "builtin.module" || r.stages[0].Anchor == "any") {
		r.stages = r.stages[0].Nested
	}
	for _, pass := range f.passes {
		var stage pipeline.Stage
		if stage, err = pipeline.NewStage(r.ir, pass.name, pass.options); err != nil {
			if misspelt := f.misspeltFlag(pass.name); misspelt != nil && r.ir.Pass(pass.name) == nil {
				return misspelt
			}
			break
		}
		r.stages = append(r.stages, stage)
	}
	for _, name := range slices.Concat(f.dumps.before, f.dumps.after) {
		if err == nil {
			_, err = pipeline.NewStage(r.ir, name, "")
		}
	}
	if err != nil {
		d := payload.AsDiagnostic(err, payload.Loc{})
		return usagef("%s", strings.TrimSuffix(d.Message+"; "+d.Help, "; "))
	}
	return nil
}

func (r *optRun) chooseWatcher() {
	if !r.flags.dumps.any() && !r.flags.timing.on {
		return
	}
	dumps := &dumper{dumpFlags: r.flags.dumps, session: r.session, print: &r.flags.print, written: map[*payload.Op]int{}}
	r.watch = func(stage pipeline.Stage, op *payload.Op, run func() error) error {
		return dumps.watch(stage, op, func() error { return r.clock.measure(passTitle(stage.Pass.Name), run) })
	}
}

// processFile goes on after a part fails, as mlir-opt does.
func (r *optRun) processFile() error {
	f := &r.flags
	var out bytes.Buffer
	failed := false
	parts := splitParts(r.source.Text(), f.split)
	for i, part := range parts {
		if i > 0 {
			out.WriteString(f.outputSplit + "\n")
		}
		earlier := r.held
		write, seen, err := r.processPart(part)
		if r.mayHandOver && r.isForUpstream(err) {
			if done, err := r.handOver(); done {
				return err
			}
			r.held = earlier
			r.release()
			write, seen, err = r.processPart(part)
		}
		if i == len(parts)-1 {
			r.release()
		}
		switch {
		case errors.As(err, new(*interp.Panic)) || r.ctx.Err() != nil:
			return errors.Join(err, r.ctx.Err())
		case err != nil:
			seen = append(seen, payload.AsDiagnostic(err, payload.Loc{}))
		case len(parts) == 1 && f.verify == "": // A long output is not held in memory.
			return r.writeOutput(f.output, write)
		default:
			if err := write(&out); err != nil {
				return err
			}
		}
		if f.verify != "" {
			seen = checkExpectations(r.source, part, seen, f.verify)
		}
		for _, fault := range seen {
			r.show(fault)
			failed = true
		}
	}
	if failed && f.output != "" && f.output != "-" {
		return reported(statusFault)
	}
	err := r.writeOutput(f.output, func(w io.Writer) error { _, err := out.WriteTo(w); return err })
	if err == nil && failed {
		return reported(statusFault)
	}
	return err
}

// processPart returns what writes the result, and the warnings and remarks that wait for --verify-diagnostics.
func (r *optRun) processPart(part [2]int) (write func(io.Writer) error, seen []*payload.Diagnostic, err error) {
	ctx := r.ir.WithReporter(r.show)
	if r.flags.verify != "" {
		ctx = ctx.WithReporter(func(d *payload.Diagnostic) { seen = append(seen, r.strict.raised(d)) })
	}
	r.schedules.preloaded = nil
	var module *payload.Op
	err = r.clock.measure("Parser", func() (err error) {
		if module, err = r.readPart(ctx, part); err != nil {
			return err
		}
		return payload.Verify(module)
	})
	if err != nil && module != nil && r.flags.verify == verifyLines {
		seen = append(seen, faultsOfEachFunction(module)...)
	}
	if err == nil && r.flags.roundTrip {
		err = checkRoundTrip(ctx, module)
	}
	if err != nil {
		return nil, seen, unreadable{err}
	}
	if r.mayHandOver && !r.stages.Has(pipeline.InterpreterPass) && pipeline.HoldsForeignOps(ctx, module) {
		return nil, seen, errForeignOps
	}
	err = r.stages.RunWatched(payload.NewRewriter(ctx), module, r.watch)
	if err != nil && !errors.As(err, new(*interp.Panic)) {
		err = payload.AsDiagnostic(err, module.Loc())
	}
	return func(w io.Writer) error {
		return r.clock.measure("Output", func() error { return r.printModule(w, module) })
	}, seen, err
}

// faultsOfEachFunction has the first error of each isolated op but the first, at which verifying the module stops.
func faultsOfEachFunction(module *payload.Op) (faults []*payload.Diagnostic) {
	if module.Body() == nil {
		return nil
	}
	var symbols payload.Symbols
	for op := range module.Body().Ops() {
		if !op.Has(payload.Isolated) {
			continue
		}
		if err := symbols.Verify(op); err != nil {
			faults = append(faults, payload.AsDiagnostic(err, op.Loc()))
		}
	}
	return faults[min(1, len(faults)):]
}

// show reports a diagnostic, as far as the flags want it.
func (r *optRun) show(d *payload.Diagnostic) {
	level := r.flags.verbosity
	severity := r.strict.raised(d).Severity
	if level == "errors" && severity != payload.SeverityError || level == "warnings" && severity == payload.SeverityRemark {
		return
	}
	if r.flags.noNotes {
		bare := *d
		bare.Notes = nil
		d = &bare
	}
	if r.mayHandOver {
		r.held = append(r.held, d)
	} else {
		r.report(d)
	}
}

// release shows what was held, once the command is known to stay here.
func (r *optRun) release() {
	r.mayHandOver = false
	for _, d := range r.held {
		r.report(d)
	}
	r.held = nil
}

// splitParts returns the byte range of each part. A marker line opens the part after it.
func splitParts(text, marker string) [][2]int {
	parts := [][2]int{{0, len(text)}}
	if marker == "" {
		return parts
	}
	offset := 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == marker {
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
