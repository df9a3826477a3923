package command

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/pipeline"
	"github.com/tinytile/tinytile/payload"
)

// dumpFlags ask for the IR around passes.
type dumpFlags struct {
	before, after            []string
	beforeAll, afterAll      bool
	onlyChanged, onlyFailure bool
	wholeModule              bool
	folder                   string
}

func (f *dumpFlags) table() []optFlag {
	return []optFlag{
		{name: "mlir-print-ir-before", list: &f.before, doc: "print the IR before these passes, to standard error"},
		{name: "mlir-print-ir-after", list: &f.after, doc: "print the IR after these passes"},
		{name: "mlir-print-ir-before-all", on: &f.beforeAll, doc: "print the IR before each pass"},
		{name: "mlir-print-ir-after-all", on: &f.afterAll, doc: "print the IR after each pass"},
		{name: "mlir-print-ir-after-change", on: &f.onlyChanged, doc: "after a pass, print the IR only if it changed"},
		{name: "mlir-print-ir-after-failure", on: &f.onlyFailure, doc: "after a pass, print the IR only if the pass failed"},
		{name: "mlir-print-ir-module-scope", on: &f.wholeModule, doc: "print the whole module, also for a pass on a function"},
		{name: "mlir-print-ir-tree-dir", text: &f.folder, doc: "write the IR to one file for each pass and op, under this folder"},
	}
}

func (f *dumpFlags) any() bool {
	return f.before != nil || f.after != nil || f.beforeAll || f.afterAll || f.onlyFailure
}

// A dumper prints the IR around passes.
type dumper struct {
	dumpFlags
	session *session
	print   *printFlags
	written map[*payload.Op]int // How many files each op has.
}

func (d *dumper) watch(stage pipeline.Stage, op *payload.Op, run func() error) error {
	name := stage.Pass.Name
	if d.beforeAll || slices.Contains(d.before, name) {
		if err := d.dump("Before "+passTitle(name), name, op, false); err != nil {
			return err
		}
	}
	wanted := d.afterAll || slices.Contains(d.after, name)
	fingerprint := func() string { return grammar.Text(op, grammar.PrintOptions{Generic: true}) }
	original := ""
	if wanted && d.onlyChanged {
		original = fingerprint()
	}
	failure := run()
	if failure != nil && (wanted || d.onlyFailure && d.after == nil) {
		return cmp.Or(d.dump("After "+passTitle(name)+" Failed", name, op, true), failure)
	}
	if failure == nil && wanted && !d.onlyFailure && (!d.onlyChanged || fingerprint() != original) {
		return d.dump("After "+passTitle(name), name, op, false)
	}
	return failure
}

func (d *dumper) dump(when, pass string, op *payload.Op, mayBeInvalid bool) error {
	var text bytes.Buffer
	shown := op
	scope := ""
	if d.wholeModule {
		scope = fmt.Sprintf(" ('%s' operation)", op.Name())
		if op.SymbolName() != "" {
			scope = fmt.Sprintf(" ('%s' operation: @%s)", op.Name(), op.SymbolName())
		}
		for shown.Parent() != nil {
			shown = shown.Parent()
		}
	}
	options := d.print.options
	options.LocalScope = options.LocalScope || shown.Parent() != nil
	options.Generic = options.Generic || mayBeInvalid && payload.Verify(shown) != nil
	fmt.Fprintf(&text, "// -----// IR Dump %s (%s)%s //----- //\n", when, pass, scope)
	if err := d.print.write(d.session.ir, &text, shown, options); err != nil {
		return err
	}
	text.WriteString("\n")
	if d.folder == "" {
		_, err := io.Copy(d.session.stderr, &text)
		return err
	}
	path := d.pathFor(op, pass)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, text.Bytes(), 0o666))
}

// pathFor has a folder for op and each op around it, and numbers the file by how many each of those has.
func (d *dumper) pathFor(op *payload.Op, pass string) string {
	plain := strings.NewReplacer(".", "_", "/", "_", `\`, "_")
	folder := ""
	file := plain.Replace(pass) + ".mlir"
	for at := op; at != nil; at = at.Parent() {
		folder = filepath.Join(plain.Replace(at.Name()+"_"+cmp.Or(at.SymbolName(), "no-symbol-name")), folder)
		file = strconv.Itoa(d.written[at]) + "_" + file
	}
	d.written[op]++
	return filepath.Join(d.folder, folder, file)
}

// passTitle is the name that mlir-opt's banners and timings give a pass, which scripts look for.
func passTitle(name string) string {
	switch name {
	case "canonicalize":
		return "Canonicalizer"
	case "cse":
		return "CSE"
	case "inline":
		return "Inliner"
	case "symbol-dce":
		return "SymbolDCE"
	case "loop-invariant-code-motion":
		return "LoopInvariantCodeMotion"
	case pipeline.InterpreterPass:
		return "InterpreterPass"
	}
	title := ""
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '-' }) {
		if slices.Contains([]string{"llvm", "scf"}, word) {
			word = strings.ToUpper(word)
		}
		title += strings.ToUpper(word[:1]) + word[1:]
	}
	return title + "Pass"
}
