package interp

import (
	"cmp"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/dialect/choice"
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/library"
	"github.com/tinytile/tinytile/payload"
)

// DefaultEntry is the sequence that runs unless another is named.
const DefaultEntry = "__transform_main"

// LoadOptions says where the schedule comes from. By default it is in the payload's own file.
type LoadOptions struct {
	// Schedule is another file that holds it.
	Schedule *payload.Source
	// Stock names a stock schedule, such as "cpu", or a library's sequence in its place. "cpu_v1" is "cpu" with StockVersion 1.
	Stock string
	// StockVersion is 0 for the current stock library, or 1 for that of the first release.
	StockVersion int
	// Libraries lists files and folders of named sequences, beside those that the files import.
	Libraries []string
	// Read, if set, gives the text of each library's file in place of the disk, as for an editor's unsaved text.
	Read func(path string) (*payload.Source, error)
	// Entry names the sequence to run. The default is DefaultEntry, else the only top-level transform.sequence.
	Entry string
	// Optional accepts a file with no schedule at all, and leaves Program.Entry nil.
	Optional bool
	// NoSchedule drops any schedule, and leaves Program.Entry nil.
	NoSchedule bool
	// AllowUnregistered accepts, in generic form, ops of the built-in dialects that are not known.
	AllowUnregistered bool
}

// Load reads, links and verifies a payload and its schedule. The schedule is taken out of the
// payload, into a module of its own that is the parent of Program.Entry.
func Load(ctx *payload.Context, source *payload.Source, options LoadOptions) (*Program, error) {
	if name, frozen := strings.CutSuffix(options.Stock, "_v1"); frozen {
		options.Stock = name
		options.StockVersion = 1
	}
	module, err := grammar.Parse(ctx, source, grammar.ParseOptions{AllowUnregistered: options.AllowUnregistered})
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(source.Text()) == "" && (options.Schedule != nil || options.Stock != "") {
		return nil, payload.Errorf(payload.Loc{}, "%s is empty, so there is nothing to apply the schedule to", source.Name())
	}
	program := &Program{Context: ctx, Payload: module}
	var schedule, named *payload.Op
	if !options.NoSchedule {
		if schedule, named, err = link(ctx, module, options); err != nil {
			return nil, err
		}
	}
	dropSchedule(payload.NewRewriter(ctx), module)
	if err := payload.Verify(module); err != nil {
		return nil, err
	}
	if schedule == nil || options.Optional && options.Entry == "" && options.Schedule == nil && schedule.Body().First() == nil {
		return program, nil
	}
	if err := payload.Verify(schedule); err != nil {
		return nil, err
	}
	program.Entry = named
	if named == nil || options.Entry != "" {
		program.Entry, err = chooseEntry(schedule, cmp.Or(options.Entry, options.Stock), options.Schedule)
	}
	if err != nil {
		if holder := cmp.Or(options.Schedule, source); strings.TrimSpace(holder.Text()) == "" {
			return nil, payload.Errorf(payload.Loc{}, "%s is empty, so there is no schedule to run", holder.Name())
		}
		return nil, payload.AsDiagnostic(err, module.Loc())
	}
	if err := choice.SeparateSites(payload.NewRewriter(ctx), program.Entry); err != nil {
		return nil, err
	}
	return program, nil
}

// dropSchedule erases transform ops, their attributes on modules, and the modules that held nothing else.
func dropSchedule(rw *payload.Rewriter, module *payload.Op) {
	if module.Body() == nil {
		return
	}
	for op := range module.Body().Ops() {
		if op.Is("builtin.module") {
			dropSchedule(rw, op)
		} else if op.Is(sequences.Name, sequence) && !op.IsUsed() {
			rw.Erase(op)
		}
	}
	if module.HasAttr(sequences.ModuleMark) || module.HasAttr(library.ImportsAttr) {
		rw.SetAttr(module, sequences.ModuleMark, nil)
		rw.SetAttr(module, library.ImportsAttr, nil)
		if module.Parent() != nil && module.Body().First() == nil {
			rw.Erase(module)
		}
	}
}

// chooseEntry takes a default entry only from file, if that is given, and so never the one that the payload came with.
func chooseEntry(schedule *payload.Op, name string, file *payload.Source) (*payload.Op, error) {
	if name != "" {
		return FindEntry(strings.TrimPrefix(name, "@"), schedule)
	}
	isElsewhere := func(op *payload.Op) bool { return file != nil && op.Loc().Source() != file }
	entry, err := FindEntry(DefaultEntry, schedule)
	if err == nil && !isElsewhere(entry) {
		return entry, nil
	}
	if err == nil {
		entry = nil
		err = payload.Errorf(file.At(0), "%s has no sequence @%s to run", file.Name(), DefaultEntry).Helpf("choose one with --entry=NAME")
	}
	for op := range schedule.Body().Ops() {
		if isElsewhere(op) {
			continue
		}
		if op.Is(sequence) && entry != nil {
			return nil, payload.Errorf(op.Loc(), "there are two top-level transform.sequence ops, and no @%s to start from", DefaultEntry).
				Note(entry.Loc(), "the other is here")
		}
		if op.Is(sequence) {
			entry = op
		}
	}
	if entry == nil {
		return nil, err
	}
	return entry, nil
}

// FindEntry returns the first named sequence of that name in the modules, at any depth.
// Its error lists the sequences that there are.
func FindEntry(name string, modules ...*payload.Op) (entry *payload.Op, err error) {
	var names []string
	for _, module := range modules {
		module.WalkDown(func(op *payload.Op) bool {
			if op.Is(sequences.Name) && op.Body() != nil {
				names = append(names, op.SymbolName())
				if entry == nil && op.SymbolName() == name {
					entry = op
				}
			}
			return op.Has(payload.SymbolTable)
		})
	}
	if entry != nil {
		return entry, nil
	}
	if names == nil {
		return nil, payload.Errorf(payload.Loc{}, "there is no sequence @%s to run, nor any other named sequence", name).
			Helpf("add one, or take a schedule from elsewhere with --schedule=FILE or --schedule=cpu")
	}
	missing := payload.Errorf(payload.Loc{}, "there is no sequence @%s to run; there are: @%s", name, strings.Join(names, ", @"))
	if nearest := spell.Nearest(name, names); nearest != "" {
		return nil, missing.Helpf("did you mean @%s?", nearest)
	}
	return nil, missing.Helpf("choose one with --entry=NAME")
}
