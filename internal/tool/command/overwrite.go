package command

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tinytile/tinytile/internal/support/inputfile"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/payload"
)

// content is what a file holds. An output may replace an input only if both hold the same: a kernel can be
// scheduled in place, and an array updated, but neither is ever lost to something else.
type content string

const (
	aKernel   content = "a kernel"
	aSchedule content = "a schedule"
	anArray   content = "an array"
	aLog      content = "a tuning log"
	aLibrary  content = "a C library"
	aPage     content = "a web page"
	code      content = "generated code"
	aListing  content = "a listing"
)

// namedFile is a file that a command line names.
type namedFile struct {
	path    string
	content content
}

// flagValues returns the values that a flag was given; none if the command lacks it.
func flagValues(flags *pflag.FlagSet, name string) []string {
	if !flags.Changed(name) {
		return nil
	}
	if list, ok := flags.Lookup(name).Value.(pflag.SliceValue); ok {
		return list.GetSlice()
	}
	return []string{flags.Lookup(name).Value.String()}
}

func filesOf(holding content, paths []string) (files []namedFile) {
	for _, path := range paths {
		if path != "" && path != "-" {
			files = append(files, namedFile{path, holding})
		}
	}
	return files
}

// outputContent is what a command writes to --output.
func outputContent(command string, flags *pflag.FlagSet) content {
	emit := strings.Join(flagValues(flags, "emit"), "")
	switch {
	case command == "run":
		return anArray
	case command == "build" || emit != "" && emit != "mlir" && emit != "generic":
		return code
	case command == "tune" && (flags.Changed("count") || flags.Changed("list") || flags.Changed("emit-smtlib")):
		return aListing
	case command == "tune" && flags.Changed("schedule"):
		return aSchedule
	}
	return aKernel
}

// protectFiles notes a command's outputs, and refuses those that would replace each other or an input of another kind.
func (s *session) protectFiles(command string, flags *pflag.FlagSet) error {
	s.outputs = slices.Concat(
		filesOf(outputContent(command, flags), flagValues(flags, "output")),
		filesOf(aPage, slices.Concat(flagValues(flags, "trace"), flagValues(flags, "report"))),
	)
	if command == "build" && len(s.outputs) > 0 {
		product := s.outputs[0].path
		s.outputs = append(s.outputs, namedFile{strings.TrimSuffix(product, filepath.Ext(product)) + ".h", code})
	}
	for i, output := range s.outputs {
		for _, earlier := range s.outputs[:i] {
			if isSameOutput(output.path, earlier.path) {
				return usagef("two outputs name the same file, %s", output.path)
			}
		}
	}
	return s.protect(slices.Concat(
		filesOf(aKernel, flags.Args()),
		filesOf(aSchedule, slices.Concat(flagValues(flags, "schedule"), flagValues(flags, "library"))),
		filesOf(anArray, flagValues(flags, "input")),
		filesOf(aLog, flagValues(flags, "log")),
		filesOf(aLibrary, flagValues(flags, "link")),
	)...)
}

func (s *session) protect(inputs ...namedFile) error {
	for _, output := range s.outputs {
		for _, input := range inputs {
			_, missing := os.Stat(input.path)
			isRead := missing == nil || input.content == aLog // --schedule=cpu and --input=3 name no file.
			if isRead && input.content != output.content && isSameOutput(input.path, output.path) {
				return usagef("%s holds %s, and would be overwritten with %s", output.path, input.content, output.content)
			}
		}
	}
	return nil
}

// protectLibraries is for the files that no flag names: those of a folder, and those that are imported.
func (s *session) protectLibraries(p *interp.Program) error {
	if p.Entry == nil || len(s.outputs) == 0 {
		return nil
	}
	seen := map[*payload.Source]bool{nil: true, p.Payload.Loc().Source(): true}
	var libraries []namedFile
	for sequence := range p.Entry.Parent().Body().Ops() {
		if source := sequence.Loc().Source(); !seen[source] {
			seen[source] = true
			libraries = append(libraries, namedFile{source.Name(), aSchedule})
		}
	}
	return s.protect(libraries...)
}

// isSameOutput also holds for two spellings of a file that is yet to be made. A device, such as /dev/null, holds nothing to lose.
func isSameOutput(a, b string) bool {
	if info, err := os.Stat(a); err == nil {
		return info.Mode().IsRegular() && inputfile.Same(a, b)
	}
	return inputfile.Same(filepath.Dir(a), filepath.Dir(b)) && filepath.Base(a) == filepath.Base(b)
}
