package command

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/support/helptext"
	"github.com/tinytile/tinytile/internal/support/spell"
)

const splitMarker = "// -----"

// optFlags is read by hand: pflag takes neither one dash for long names nor pass names in order.
type optFlags struct {
	input, output, pipeline string
	split, outputSplit      string
	verify, verbosity       string
	mlirOpt                 string
	target                  targetFlags
	parse                   grammar.ParseOptions
	print                   printFlags
	dumps                   dumpFlags
	timing                  timingFlags
	passes                  []namedPass

	help, version, listPasses, showDialects  bool
	dumpPipeline, roundTrip, noNotes, strict bool

	// forwarded is the command line as upstream would take it, without the files.
	forwarded []string
	// lacked is the first flag that only upstream has. If needsUpstream is not set, all such flags are about the output.
	lacked        string
	needsUpstream bool
}

type namedPass struct{ name, options string }

// A flagRole says what upstream gets to see of a flag.
type flagRole int

const (
	roleDriver   flagRole = iota // It goes along with a whole command.
	rolePrinting                 // It also goes along when upstream prints the result.
	roleOurs                     // It stays here.
)

type optFlag struct {
	name, alias, doc string
	role             flagRole
	lacked           bool // Only upstream has it.

	on      *bool
	text    *string
	list    *[]string
	count   **int
	bare    string // The text if no value is given; without it, the value may be the next argument.
	choices []string
}

func (f *optFlags) table() []optFlag {
	ignored := new(bool)
	return slices.Concat([]optFlag{
		{name: "o", role: roleOurs, text: &f.output, doc: "write to this file, which a failure leaves as it was"},
		{name: "pass-pipeline", alias: "p", text: &f.pipeline, doc: "run a pipeline, such as builtin.module(func.func(cse))"},
		{name: "mlir-opt", role: roleOurs, text: &f.mlirOpt,
			doc: "hand what is not built in to upstream's tool, at this path; the default is $" + mlirOptVariable},
		{name: "target", role: roleOurs, text: &f.target.name,
			doc: "the processor that transform.tinytile.machine describes; by default this one"},
		{name: "split-input-file", text: &f.split, bare: splitMarker,
			doc: "treat the parts between lines of " + splitMarker + " separately"},
		{name: "output-split-marker", text: &f.outputSplit, doc: "the line to print between the parts"},
		{name: "verify-diagnostics", role: roleOurs, text: &f.verify, bare: verifyAll,
			choices: []string{verifyAll, verifyOnlyExpected, verifyLines},
			doc:     "check the expected-* comments; =only-expected allows other diagnostics, =lines ignores wording"},
		{name: "strict", role: roleOurs, on: &f.strict, doc: "make each warning an error"},
		{name: "verify-roundtrip", on: &f.roundTrip, doc: "check that the input, once printed, reads back the same"},
		{name: "allow-unregistered-dialect", on: &f.parse.AllowUnregistered, doc: "accept unknown ops in generic form"},
		{name: "mlir-diagnostic-verbosity-level", text: &f.verbosity, choices: []string{"errors", "warnings", "remarks"},
			doc: "the mildest messages to show: errors, warnings or remarks"},
		{name: "mlir-disable-diagnostic-notes", on: &f.noNotes, doc: "show messages without their notes"},
	}, f.print.table(), f.dumps.table(), f.timing.table(), []optFlag{
		{name: "dump-pass-pipeline", on: &f.dumpPipeline, doc: "print the pipeline before it runs"},
		{name: "mlir-disable-threading", on: ignored, doc: "accepted; the output never depends on threads"},
		{name: "verify-each", on: ignored, doc: "accepted; the module is always verified after each pass"},
		{name: "mlir-print-assume-verified", on: ignored, doc: "accepted; printing never verifies"},
		{name: "mlir-print-op-on-diagnostic", on: ignored, doc: "accepted; a message shows the op's line of source"},
		{name: "list-passes", on: &f.listPasses, doc: "list the built-in passes"},
		{name: "show-dialects", on: &f.showDialects, doc: "list the built-in dialects"},
		{name: "version", on: &f.version, doc: "say what was built"},
		{name: "help", alias: "h", on: &f.help, doc: "show this text"},
	})
}

// upstreamsFlags lists the flags of mlir-opt that work only through it. A name that ends in = takes a value.
func upstreamsFlags() (table []optFlag) {
	add := func(role flagRole, names string) {
		for name := range strings.FieldsSeq(names) {
			flag := optFlag{name: strings.TrimSuffix(name, "="), role: role, lacked: true, text: new(string)}
			if flag.name == name {
				flag.bare = "true"
			}
			table = append(table, flag)
		}
	}
	add(rolePrinting, `emit-bytecode emit-bytecode-version= elide-resource-data-from-bytecode mlir-pretty-debuginfo
		mlir-print-elementsattrs-with-hex-if-larger= mlir-print-unique-ssa-ids mlir-print-value-users mlir-use-nameloc-as-prefix`)
	add(roleDriver, `color debug debug-only= irdl-file= load-dialect-plugin= load-pass-plugin= log-actions-to= log-mlir-actions-filter=
		mlir-debug-counter= mlir-print-debug-counter mlir-enable-debugger-hook mlir-generate-reproducer= run-reproducer
		mlir-pass-pipeline-crash-reproducer= mlir-pass-pipeline-local-reproducer mlir-pass-statistics mlir-pass-statistics-display=
		mlir-print-stacktrace-on-diagnostic mlir-very-unsafe-disable-verifier-on-parsing no-implicit-module stats stats-json
		remark-format= remark-policy= remarks-filter= remarks-filter-analyse= remarks-filter-failed= remarks-filter-missed=
		remarks-filter-passed= remarks-output-file=`)
	return table
}

func (f *optFlags) helpText() string {
	var rows [][2]string
	for _, flag := range f.table() {
		name := strings.Repeat("-", min(len(flag.name), 2)) + flag.name
		if flag.alias != "" {
			name = "-" + flag.alias + ", " + name
		}
		rows = append(rows, [2]string{name, flag.doc})
	}
	return helptext.Table(rows) + "Flags take one dash or two, and @FILE stands for the arguments in that file.\n`" +
		program + " ops passes` lists the passes.\n"
}

func (f *optFlags) read(args []string) error {
	args, err := withResponseFiles(args, nil)
	if err != nil {
		return err
	}
	table := slices.Concat(f.table(), upstreamsFlags())
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		if arg == "-" || !strings.HasPrefix(arg, "-") {
			if f.input != "" {
				return usagef("there must be one input file, but both %s and %s are named", f.input, arg)
			}
			f.input = arg
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
		known := slices.IndexFunc(table, func(flag optFlag) bool { return flag.name == name || flag.alias == name && name != "" })
		if known < 0 {
			f.passes = append(f.passes, namedPass{name, value})
			f.forwarded = append(f.forwarded, arg)
			continue
		}
		flag := table[known]
		switch {
		case hasValue:
		case flag.on != nil:
			value = "true"
		case flag.bare != "":
			value = flag.bare
		case len(args) == 0:
			return usagef("%s needs a value", arg)
		default:
			value = args[0]
			args = args[1:]
			arg += "=" + value
		}
		if err := flag.set(value); err != nil {
			return err
		}
		f.record(flag, arg)
	}
	return nil
}

func (f *optFlags) record(flag optFlag, arg string) {
	if flag.role != roleOurs {
		f.forwarded = append(f.forwarded, arg)
	}
	if flag.role == rolePrinting {
		f.print.forwarded = append(f.print.forwarded, arg)
	}
	if flag.lacked && f.lacked == "" {
		f.lacked = flag.name
	}
	f.needsUpstream = f.needsUpstream || flag.lacked && flag.role != rolePrinting
}

func (flag optFlag) set(value string) (err error) {
	switch {
	case flag.on != nil:
		if *flag.on, err = strconv.ParseBool(value); err != nil {
			return usagef("--%s is true or false, not %q", flag.name, value)
		}
	case flag.count != nil:
		n, err := strconv.Atoi(value)
		if err != nil || n < 0 {
			return usagef("--%s takes a count, not %q", flag.name, value)
		}
		*flag.count = &n
	case flag.list != nil:
		*flag.list = append(*flag.list, strings.Split(value, ",")...)
	case flag.choices != nil && value != "" && !slices.Contains(flag.choices, value):
		last := len(flag.choices) - 1
		return usagef("--%s is %s or %s, not %q", flag.name, strings.Join(flag.choices[:last], ", "), flag.choices[last], value)
	default:
		*flag.text = value
	}
	return nil
}

// misspeltFlag is the error for a name that is no pass and looks like a flag, or nil.
func (f *optFlags) misspeltFlag(name string) error {
	var names []string
	for _, flag := range slices.Concat(f.table(), upstreamsFlags()) {
		names = append(names, flag.name)
	}
	if nearest := spell.Nearest(name, names); nearest != "" {
		return usagef("unknown flag --%s; did you mean --%s?", name, nearest)
	}
	if strings.HasPrefix(name, "mlir-") {
		return usagef("unknown flag --%s", name)
	}
	return nil
}

// withResponseFiles replaces each @FILE by the arguments in it. reading lists the files that are being expanded.
func withResponseFiles(args, reading []string) (expanded []string, err error) {
	for _, arg := range args {
		path, isFile := strings.CutPrefix(arg, "@")
		if _, missing := os.Stat(path); !isFile || missing != nil { // Then it may name the input.
			expanded = append(expanded, arg)
			continue
		}
		if slices.Contains(reading, path) {
			return nil, usagef("%s includes itself", arg)
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, usagef("%s: %v", arg, err)
		}
		inner, err := withResponseFiles(splitArguments(string(data)), append(reading, path))
		if err != nil {
			return nil, err
		}
		expanded = append(expanded, inner...)
	}
	return expanded, nil
}

// splitArguments cuts text at blanks that are neither in quotes nor after a backslash.
func splitArguments(text string) (args []string) {
	var arg strings.Builder
	var quote rune
	escaped := false
	for _, r := range strings.TrimPrefix(text, "\ufeff") + "\n" {
		switch {
		case escaped:
			arg.WriteRune(r)
			escaped = false
		case r == '\\':
			escaped = true
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote != 0 || !strings.ContainsRune(" \t\r\n", r):
			arg.WriteRune(r)
		case arg.Len() > 0:
			args = append(args, arg.String())
			arg.Reset()
		}
	}
	if arg.Len() > 0 { // A quote was left open.
		args = append(args, strings.TrimSuffix(arg.String(), "\n"))
	}
	return args
}
