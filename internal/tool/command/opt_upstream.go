package command

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/pipeline"
	"github.com/tinytile/tinytile/internal/tool/upstream"
	"github.com/tinytile/tinytile/payload"
)

// A command of opt goes to upstream's tool whole, in one process, if nothing is left to do here: no pass of it is built in,
// or it has a flag, an op or a step that only upstream has. If upstream fails on it, the two share the work pass by pass after
// all: the file may have older spellings or steps of ours, and if it is at fault, the error should be a located one in our form.

var errForeignOps = errors.New("the input holds ops of other dialects")

// unreadable is an error from before the first pass.
type unreadable struct{ error }

func (u unreadable) Unwrap() error { return u.error }

// isForUpstream reports whether upstream may succeed where a part has failed here.
func (r *optRun) isForUpstream(err error) bool {
	isInvalid := errors.As(err, new(unreadable)) && r.flags.verify == "" && !r.flags.roundTrip
	return errors.Is(err, errForeignOps) || pipeline.IsGap(err) || isInvalid
}

// handOver runs the whole command in upstream's tool. Unless done is set, it has written nothing.
func (r *optRun) handOver() (done bool, err error) {
	f := &r.flags
	r.mayHandOver = false
	args := slices.Clone(f.forwarded)
	switch f.verify {
	case verifyAll, verifyLines: // What holds word for word holds line by line.
		args = append(args, "--verify-diagnostics")
	case verifyOnlyExpected:
		args = append(args, "--verify-diagnostics="+verifyOnlyExpected)
	}
	if info, err := os.Stat(f.input); err == nil && info.Mode().IsRegular() && info.Size() == int64(len(r.source.Text())) {
		args = append(args, f.input) // So that messages and locations name it. A file that had to be decoded goes as text.
	}
	stdout := new(bytes.Buffer)
	stderr := new(bytes.Buffer)
	if r.stdout == r.stderr && !f.strict { // To keep their order.
		stderr = stdout
	}
	toFile := f.output != "" && f.output != "-"
	var output string
	if toFile {
		output, err = upstream.WithOutputFile(func(path string) error {
			return r.upstream.Run(append(args, "-o", path), r.source.Text(), stdout, stderr)
		})
	} else {
		err = r.upstream.Run(args, r.source.Text(), stdout, stderr)
	}
	if err != nil && !f.needsUpstream {
		return r.ctx.Err() != nil, err
	}
	if f.strict && bytes.Contains(stderr.Bytes(), []byte(": warning: ")) {
		_, err = stderr.WriteTo(r.stderr)
		return true, errors.Join(errors.New("upstream's tool gave a warning [--strict]"), err)
	}
	r.clock.laps = nil
	_, stderrErr := stderr.WriteTo(r.stderr)
	_, stdoutErr := stdout.WriteTo(r.stdout)
	if errors.As(err, new(*exec.ExitError)) {
		return true, reported(statusFault)
	}
	if err == nil && toFile {
		err = r.writeOutput(f.output, func(w io.Writer) error { _, err := io.WriteString(w, output); return err })
	}
	return true, errors.Join(err, stderrErr, stdoutErr)
}

// readPart parses a range of the input, through upstream's tool if it has other dialects' own syntax.
func (r *optRun) readPart(ctx *payload.Context, part [2]int) (module *payload.Op, err error) {
	options := r.flags.parse
	options.Start = part[0]
	options.End = part[1]
	module, err = grammar.Parse(ctx, r.source, options)
	if r.upstream == nil || !pipeline.IsGap(err) || r.mayHandOver && !r.stages.Has(pipeline.InterpreterPass) {
		return module, err
	}
	text := r.source.Text()
	translation, theirs := r.upstream.Translate(r.source, upstream.Blank(text[:part[0]])+text[part[0]:part[1]])
	if theirs != nil {
		return nil, clearerOf(err, theirs)
	}
	module, theirs = grammar.Parse(ctx, translation.Generic, r.flags.parse)
	if theirs != nil {
		return nil, err
	}
	translation.Relocate(ctx, module)
	return module, nil
}

// printModule leaves it to upstream's tool where that has syntax or a flag which is not built in.
func (r *optRun) printModule(w io.Writer, module *payload.Op) error {
	f := &r.flags
	if r.upstream != nil && (f.lacked != "" || !f.print.options.Generic && pipeline.HoldsForeignOps(r.ir, module)) {
		text, err := r.upstream.Print(module, f.print.forwarded)
		if err == nil {
			_, err = io.WriteString(w, text)
			return err
		}
		if f.lacked != "" { // Otherwise the generic form says the same.
			return err
		}
	}
	return f.print.write(r.ir, w, module, f.print.options)
}
