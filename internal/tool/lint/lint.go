// Package lint finds the faults of schedules and libraries that show without a payload.
package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/internal/support/inputfile"
	"github.com/tinytile/tinytile/library"
	"github.com/tinytile/tinytile/payload"
)

// Linter says where files and libraries come from.
type Linter struct {
	Context *payload.Context
	// Libraries lists files and folders, beside those that the files import.
	Libraries []string
	// Read, if set, gives a file's text in place of the disk.
	Read func(path string) (*payload.Source, error)
	// Elsewhere, if set, reports whether a sequence that is not found may still be given to a run.
	Elsewhere func(name string) bool
	// Probe, if set, is a place whose step fills in Unit.Probed.
	Probe payload.Loc
}

// Unit is some files, linked with all that they need. Its IR may be damaged.
type Unit struct {
	// Files has those that were asked for, and then their libraries.
	Files []*File
	// Schedule holds the sequences of all files, and the stock ones that they reach.
	Schedule *payload.Op
	// Findings is sorted by file and position. Of the libraries it has only what would stop a run before its first step.
	Findings []*payload.Diagnostic
	// IsSound says that every file was read, linked and verified, so that the schedule can be run.
	IsSound bool
	// Probed is what is known of the handles before the step at Linter.Probe, and of that step's results.
	Probed map[*payload.Value]Knowledge

	linter   Linter
	bySource map[*payload.Source]*File
	damaged  map[*payload.Op]bool
	// isIncomplete says that a library could not be read, so that any sequence may exist.
	isIncomplete bool
}

// File is one text, or one part of a text that is split.
type File struct {
	*grammar.Outline
	Source *payload.Source
	isOwn  bool
}

// Part is a range of bytes of a source. The zero value is all of it.
type Part struct{ Start, End int }

// File checks a part of a text on its own.
func (l Linter) File(source *payload.Source, part Part) *Unit {
	u := l.newUnit()
	module := u.survey(source, part, true)
	loader := u.loader(nil)
	read := loader.Read
	loader.Read = func(path string) (*payload.Op, error) {
		if inputfile.Same(path, source.Name()) { // Its own folder is among the libraries.
			return grammar.Parse(l.Context, payload.NewSource(path, ""), grammar.ParseOptions{})
		}
		return read(path)
	}
	libraries, err := loader.Imports(module)
	u.noteUnread(err)
	u.check([]*payload.Op{module}, append(libraries, u.load(loader, l.Libraries)...))
	return u
}

// Library checks files that see each other's public sequences.
func (l Linter) Library(paths []string) *Unit {
	u := l.newUnit()
	u.check(nil, u.load(u.loader(paths), slices.Concat(paths, l.Libraries)))
	return u
}

func (l Linter) newUnit() *Unit {
	return &Unit{linter: l, bySource: map[*payload.Source]*File{}, damaged: map[*payload.Op]bool{}}
}

func (l Linter) read(path string) (*payload.Source, error) {
	if l.Read != nil {
		return l.Read(path)
	}
	return ReadFile(path)
}

// ReadFile reads a source from the disk.
func ReadFile(path string) (*payload.Source, error) {
	data, err := inputfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return grammar.Decode(path, data)
}

func (u *Unit) loader(own []string) *library.Loader {
	return &library.Loader{Context: u.linter.Context, Read: func(path string) (*payload.Op, error) {
		source, err := u.linter.read(path)
		if err != nil {
			return nil, err
		}
		return u.survey(source, Part{}, slices.Contains(own, path)), nil
	}}
}

func (u *Unit) load(loader *library.Loader, paths []string) (modules []*payload.Op) {
	for _, path := range paths {
		loaded, err := loader.Load(path)
		u.noteUnread(err)
		modules = append(modules, loaded...)
	}
	return modules
}

func (u *Unit) noteUnread(err error) {
	if err != nil {
		u.isIncomplete = true
		u.report(payload.AsDiagnostic(err, payload.Loc{}))
	}
}

func (u *Unit) survey(source *payload.Source, part Part, isOwn bool) *payload.Op {
	outline := grammar.Survey(u.linter.Context, source, grammar.ParseOptions{AllowUnregistered: true, Start: part.Start, End: part.End})
	file := &File{Outline: outline, Source: source, isOwn: isOwn}
	u.Files = append(u.Files, file)
	if u.bySource[source] == nil {
		u.bySource[source] = file
	}
	for op := range outline.Damaged {
		u.damaged[op] = true
	}
	for _, fault := range outline.Errors {
		u.report(u.withHelp(fault))
	}
	return outline.Module
}

func (u *Unit) report(finding *payload.Diagnostic) { u.Findings = append(u.Findings, finding) }

func (u *Unit) isOwn(op *payload.Op) bool {
	file := u.bySource[op.Loc().Source()]
	return file != nil && file.isOwn
}

func (u *Unit) check(modules, libraries []*payload.Op) {
	defer u.sortFindings()
	schedule, err := library.Link(u.linter.Context, library.LinkOptions{Modules: modules, Libraries: libraries, OnFault: u.noteUnlinked})
	if err != nil {
		u.report(payload.AsDiagnostic(err, payload.Loc{}))
		return
	}
	u.Schedule = schedule
	faulty := map[payload.Loc]bool{}
	for _, module := range append(slices.Clip(modules), schedule) {
		for _, fault := range payload.VerifyAll(module, func(op *payload.Op) bool { return u.damaged[op] }) {
			if strings.HasSuffix(fault.Message, "is consumed twice") { // The mistake is the second use, not the definition.
				fault.Loc = fault.Notes[len(fault.Notes)-1].Loc
			}
			faulty[fault.Loc] = true
			u.report(u.withHelp(fault))
		}
	}
	u.IsSound = len(u.Findings) == 0 && len(u.damaged) == 0
	if !u.IsSound {
		schedule.Walk(func(op *payload.Op) { // The verifier passes over part of what holds a faulty op, so that counts as one too.
			if u.damaged[op] || faulty[op.Loc()] {
				u.damaged[op] = true
				u.damaged[op.Parent()] = true
			}
		})
	}
	follow(u)
	if u.IsSound {
		u.remarkOnUnused()
	}
}

func (u *Unit) noteUnlinked(at *payload.Op, fault error) {
	finding := payload.AsDiagnostic(fault, at.Loc())
	if !at.Is(sequences.Name) {
		u.damaged[at] = true
	}
	if name := undefinedName(finding); name != "" {
		if u.isIncomplete || u.isUnreadable(name) || u.linter.Elsewhere != nil && u.linter.Elsewhere(name) {
			return
		}
		finding.Loc = u.Written(at, "@"+name)
	}
	u.report(finding)
}

// undefinedName is the sequence that the linker did not find, or "" for another fault.
func undefinedName(fault *payload.Diagnostic) string {
	rest, isUndefined := strings.CutPrefix(fault.Message, "no sequence @")
	if !isUndefined {
		return ""
	}
	name, _, _ := strings.Cut(rest, " ")
	return name
}

// isUnreadable reports whether a syntax error may have hidden the definition of a sequence.
func (u *Unit) isUnreadable(name string) bool {
	for _, file := range u.Files {
		for op := range file.Damaged {
			extent := file.Extents[op]
			if strings.Contains(file.Source.Text()[extent.Offset():extent.End()], "@"+name+"(") {
				return true
			}
		}
	}
	return false
}

func (u *Unit) sortFindings() {
	slices.SortStableFunc(u.Findings, func(a, b *payload.Diagnostic) int {
		return cmp.Or(cmp.Compare(fileName(a.Loc), fileName(b.Loc)), cmp.Compare(a.Loc.Offset(), b.Loc.Offset()))
	})
}

func fileName(loc payload.Loc) string {
	if loc.Source() == nil {
		return ""
	}
	return loc.Source().Name()
}
