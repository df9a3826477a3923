package command

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/internal/tool/reference"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/library"
	"github.com/tinytile/tinytile/payload"
)

var opsCommand = command{
	name:     "ops",
	operands: "[flags] [NAME]",
	summary:  "Lists the ops and passes, or explains one.",
	details:  "NAME may be the end of a name. Any other word lists what has it in its name or, failing that, in its description.",
	examples: []string{"", "tile_using_forall", "canonicalize", "vector", "passes", "--example fuse > fuse.mlir"},
	declare: func(s *session, flags *pflag.FlagSet) func([]string) error {
		example := flags.Bool("example", false, "print only the op's example, as a file that can be run")
		return func(args []string) error {
			name, err := optionalName(args)
			if err != nil {
				return err
			}
			if *example && name == "" {
				return usagef("--example needs the name of an op")
			}
			if *example {
				return s.print(reference.ExampleFile(s.tool.fullContext(), name))
			}
			return s.print(reference.Ops(s.tool.fullContext(), name))
		}
	},
}

var schedulesCommand = command{
	name:     "schedules",
	operands: "[flags] [NAME]",
	summary:  "Lists the stock sequences with their knobs, or prints one.",
	details: "A printed sequence is a library file of its own, to be edited and used with --schedule or -L.\n" +
		"NAME_v1, such as cpu_v1, is the sequence as the first release had it.",
	examples: []string{"", "cpu > mine.mlir", "-L steps/"},
	declare: func(s *session, flags *pflag.FlagSet) func([]string) error {
		paths := flags.StringArrayP("library", "L", nil, "load named sequences from the file or folder `PATH`; repeatable")
		return func(args []string) error {
			name, err := optionalName(args)
			if err != nil {
				return err
			}
			if released, frozen := strings.CutSuffix(strings.TrimPrefix(name, "@"), "_v1"); frozen && len(*paths) == 0 {
				return s.print(frozenSequence(s.ir, released))
			}
			modules, err := (&library.Loader{Context: s.ir}).Load(slices.Concat(*paths, s.tool.suite.libraries)...)
			if err != nil {
				return err
			}
			stock, err := library.Stock(s.ir)
			if err != nil {
				return err
			}
			modules = append(modules, stock)
			if name == "" {
				return s.print(reference.ListSequences(modules, s.choicesBySequence(modules, stock)), nil)
			}
			return s.print(reference.PrintSequence(modules, strings.TrimPrefix(name, "@")))
		}
	},
}

// choicesBySequence has the choices that each sequence reaches, by its place. It links copies of the modules, of which
// stock is the last. A library that does not link on its own is still listed, with the choices written in its sequences.
func (s *session) choicesBySequence(modules []*payload.Op, stock *payload.Op) map[payload.Loc][]choice.Choice {
	rw := payload.NewRewriter(s.ir)
	var linking library.LinkOptions
	for _, module := range modules[:len(modules)-1] {
		linking.Libraries = append(linking.Libraries, rw.Clone(module, nil))
	}
	sources := modules
	linked, err := library.Link(s.ir, linking)
	if err == nil && payload.Verify(linked) == nil {
		sources = []*payload.Op{linked, stock}
	}
	choices := map[payload.Loc][]choice.Choice{}
	for _, module := range sources {
		for _, sequence := range module.Find(sequences.Name) {
			if module == linked && !sequences.IsPrivate(sequence) {
				_ = choice.SeparateSites(rw, sequence) // Running the sequence reports a faulty site.
			}
			for _, c := range choice.All(sequence) {
				if payload.Verify(c.Op) == nil {
					choices[sequence.Loc()] = append(choices[sequence.Loc()], c)
				}
			}
		}
	}
	return choices
}

// frozenSequence prints a sequence of the first release with all that it reaches, since
// a copy that included the others by name would get today's.
func frozenSequence(ir *payload.Context, name string) (string, error) {
	module, err := library.Link(ir, library.LinkOptions{Stock: []string{name}, StockVersion: 1})
	if err != nil {
		return "", err
	}
	return grammar.Text(module, grammar.PrintOptions{}) + "\n", nil
}

func optionalName(args []string) (string, error) {
	if len(args) > 1 {
		return "", usagef("give one name, not %d: %q", len(args), args)
	}
	return strings.Join(args, ""), nil
}

func (s *session) print(text string, err error) error {
	if err == nil {
		_, err = io.WriteString(s.stdout, text)
	}
	return err
}

// fullContext also has the passes that only opt runs.
func (t Tool) fullContext() *payload.Context {
	ofOpt := (&schedulePasses{session: &session{ir: interp.NewContext()}}).extension()
	return interp.NewContext(append(slices.Clip(t.Extensions), payload.Extension{Passes: ofOpt.Passes})...)
}

// ReferencePages returns the generated pages of the manual, by file name.
func (t Tool) ReferencePages() map[string]string { return reference.Pages(t.fullContext()) }
