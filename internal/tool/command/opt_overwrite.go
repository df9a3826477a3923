package command

import (
	"os"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/ir/pipeline"
	"github.com/tinytile/tinytile/internal/tool/lint"
	"github.com/tinytile/tinytile/library"
	"github.com/tinytile/tinytile/payload"
)

// protectLibraries refuses an output that is a library of the command or of its input. It looks before any pass runs,
// since upstream's tool may run them all. Faults in the libraries are left for whoever loads them.
func (r *optRun) protectLibraries() error {
	if !isRegularFile(r.flags.output) {
		return nil
	}
	r.outputs = filesOf(aKernel, []string{r.flags.output})
	var found []string
	loader := library.Loader{Context: r.ir, Read: func(path string) (*payload.Op, error) {
		found = append(found, path)
		if !isRegularFile(path) { // A pipe can be read only once.
			return r.importer(nil), nil
		}
		source, _ := lint.ReadFile(path)
		return r.importer(source), nil
	}}
	for _, path := range slices.Concat(preloadedPaths(r.stages), r.tool.suite.libraries) {
		_, _ = loader.Load(path)
	}
	_, _ = loader.Imports(r.importer(r.source))
	return r.protect(filesOf(aSchedule, found)...)
}

// importer reads as much of a source as its imports need. A nil source has none.
func (r *optRun) importer(source *payload.Source) *payload.Op {
	if source == nil || !strings.Contains(source.Text(), library.ImportsAttr) {
		source = payload.NewSource("", "")
	}
	return grammar.Survey(r.ir, source, grammar.ParseOptions{AllowUnregistered: true}).Module
}

func preloadedPaths(stages pipeline.Pipeline) (paths []string) {
	for _, stage := range stages {
		if stage.Pass != nil && stage.Pass.Name == pipeline.PreloadPass {
			paths = append(paths, stage.Options.List(libraryPathsOption)...)
		}
		paths = append(paths, preloadedPaths(stage.Nested)...)
	}
	return paths
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
