package library

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/support/inputfile"
	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/payload"
)

// ImportsAttr is the attribute in which a module names its libraries: files or folders, relative to its own file.
const ImportsAttr = "tinytile.imports"

// Loader reads libraries together with all that they import. It reads and returns each file once,
// however often that is named. The modules are not verified: they may refer to each other.
type Loader struct {
	Context *payload.Context
	// Read, if set, gives the module of a file in place of reading it from the disk, as for an editor's unsaved text.
	Read func(path string) (*payload.Op, error)

	seen []fs.FileInfo
}

// importer is a file whose imports are being read.
type importer struct {
	path string
	// at is the import that leads on from it.
	at payload.Loc
}

// Load reads each path, a file or a folder of .mlir files, and what those import.
func (l *Loader) Load(paths ...string) ([]*payload.Op, error) {
	var modules []*payload.Op
	for _, path := range paths {
		files, err := filesAt(path)
		if err != nil {
			return modules, err
		}
		for _, file := range files {
			loaded, err := l.load(file, nil)
			modules = append(modules, loaded...)
			if err != nil {
				return modules, err
			}
		}
	}
	return modules, nil
}

// Imports reads what a parsed file imports, directly or not. A missing file and a cycle are errors
// at the import. With an error, it returns the modules that it has read so far.
func (l *Loader) Imports(module *payload.Op) ([]*payload.Op, error) { return l.imports(module, nil) }

func (l *Loader) load(file string, chain []importer) ([]*payload.Op, error) {
	if isRepeat(file, &l.seen) {
		return nil, nil
	}
	read := l.Read
	if read == nil {
		read = func(path string) (*payload.Op, error) { return readModule(l.Context, path) }
	}
	module, err := read(file)
	if err != nil {
		return nil, err
	}
	imported, err := l.imports(module, chain)
	return append([]*payload.Op{module}, imported...), err
}

func (l *Loader) imports(root *payload.Op, chain []importer) (modules []*payload.Op, err error) {
	root.WalkDown(func(module *payload.Op) bool {
		if err == nil && module.HasAttr(ImportsAttr) {
			var imported []*payload.Op
			imported, err = l.importsOf(module, chain)
			modules = append(modules, imported...)
		}
		return module.Has(payload.SymbolTable)
	})
	return modules, err
}

func (l *Loader) importsOf(module *payload.Op, chain []importer) ([]*payload.Op, error) {
	names, isArray := module.Attr(ImportsAttr).(*payload.ArrayAttr)
	isNoPath := func(name payload.Attr) bool { return !payload.AnyString.Allows(name) || name == payload.StringAttr("") }
	if !isArray || slices.ContainsFunc(names.Elems(), isNoPath) || !module.Has(payload.SymbolTable) {
		return nil, payload.Errorf(whereWritten(module.Loc(), ImportsAttr), "%s must be a list of paths, on a module", ImportsAttr).
			Helpf(`write: module attributes {%s = ["steps", "../glue.mlir"]} { ... }`, ImportsAttr)
	}
	own := ""
	if source := module.Loc().Source(); source != nil {
		own = source.Name()
	}
	var modules []*payload.Op
	for _, name := range names.Elems() {
		at := whereWritten(module.Loc(), name.String())
		path := relativeTo(own, string(name.(payload.StringAttr)))
		files, err := filesAt(path)
		if err != nil {
			return modules, missingImport(at, path, err)
		}
		longer := append(slices.Clip(chain), importer{own, at})
		for _, file := range files {
			if file != path && inputfile.Same(file, own) {
				continue // A file may import the folder that it stands in.
			}
			if start := slices.IndexFunc(longer, func(i importer) bool { return inputfile.Same(i.path, file) }); start >= 0 {
				return modules, importCycle(longer[start:])
			}
			loaded, err := l.load(file, longer)
			modules = append(modules, loaded...)
			if err != nil {
				return modules, importedAt(at, err)
			}
		}
	}
	return modules, nil
}

// whereWritten finds some text of an op's attributes, which have no locations of their own.
func whereWritten(op payload.Loc, text string) payload.Loc {
	if op.Source() == nil {
		return op
	}
	distance := strings.Index(op.Source().Text()[op.Offset():], text)
	return op.Source().At(op.Offset() + max(distance, 0))
}

// relativeTo resolves an import from where its file really is, but keeps the user's spelling if links make no difference.
func relativeTo(file, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	spelt := filepath.Join(filepath.Dir(file), name)
	target, err := filepath.EvalSymlinks(file)
	if err != nil {
		return spelt
	}
	actual := filepath.Join(filepath.Dir(target), name)
	if inputfile.Same(actual, spelt) {
		return spelt
	}
	return actual
}

func missingImport(at payload.Loc, path string, cause error) error {
	failure := payload.Errorf(at, "%v", cause)
	entries, _ := os.ReadDir(filepath.Dir(path)) // Without the folder there is just nothing to suggest.
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	name := filepath.Base(path)
	nearest := spell.Nearest(name, names)
	if slices.Contains(names, name+".mlir") {
		nearest = name + ".mlir"
	}
	if nearest != "" && nearest != name {
		return failure.Helpf("did you mean %s?", nearest)
	}
	return failure.Helpf("an import names a file, or a folder with .mlir files directly in it, relative to the file that holds it")
}

func importCycle(cycle []importer) error {
	var names []string
	for _, file := range cycle {
		names = append(names, file.path)
	}
	last := len(cycle) - 1
	failure := payload.Errorf(cycle[last].at, "the imports form a cycle: %s -> %s", strings.Join(names, " -> "), names[0])
	return failure.Helpf("move what these files share into one of its own, and import that")
}

// importedAt says how a faulty file was reached.
func importedAt(at payload.Loc, err error) error {
	failure := payload.AsDiagnostic(err, at)
	if failure.Loc != at {
		failure.Note(at, "reached through this import")
	}
	return failure
}
