package lint

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/interp"
	"github.com/tinytile/tinytile/library"
	"github.com/tinytile/tinytile/payload"
)

// Path checks a file on its own, or a folder as one library. A file of the folder that has an entry or RUN lines is
// a user of that library, and no part of it. Each folder below is another library, which may be given the others' sequences.
func (l Linter) Path(path string) ([]*payload.Diagnostic, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return l.tree(path)
	}
	source, err := l.read(path)
	if err != nil {
		return nil, err
	}
	return l.whole(source), nil
}

func (l Linter) whole(source *payload.Source) (findings []*payload.Diagnostic) {
	for _, part := range Parts(source) {
		findings = append(findings, l.File(source, part).Findings...)
	}
	return findings
}

// Parts cuts a test that is run with --split-input-file at its lines of dashes. Any other text is one part.
func Parts(source *payload.Source) []Part {
	text := source.Text()
	if !strings.Contains(text, "-split-input-file") {
		return []Part{{0, len(text)}}
	}
	parts := []Part{{}}
	for line := range strings.Lines(text) {
		last := &parts[len(parts)-1]
		last.End += len(line)
		if strings.TrimSpace(line) == "// -----" {
			parts = append(parts, Part{last.End, last.End})
		}
	}
	return parts
}

// StandsAlone reports whether a text is a schedule or a test, and so no part of its folder's library.
func StandsAlone(text string) bool {
	return strings.Contains(text, "// RUN:") || slices.Contains(PublicNames(text), interp.DefaultEntry) ||
		!strings.Contains(text, sequences.Name)
}

// PublicNames lists the public sequences that a text seems to define, without parsing it.
func PublicNames(text string) (names []string) {
	for _, after := range strings.Split(text, sequences.Name+" @")[1:] {
		name, _, _ := strings.Cut(after, "(")
		names = append(names, strings.TrimSpace(name))
	}
	return names
}

func (l Linter) tree(root string) (findings []*payload.Diagnostic, err error) {
	folders := map[string][]*payload.Source{}
	offered := map[string]bool{}
	err = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		path = filepath.Clean(path)
		isHidden := path != filepath.Clean(root) && strings.HasPrefix(filepath.Base(path), ".")
		switch {
		case err != nil:
			return err
		case isHidden && entry.IsDir():
			return filepath.SkipDir
		case isHidden || entry.IsDir() || filepath.Ext(path) != ".mlir":
			return nil
		}
		source, err := l.read(path)
		if err != nil {
			findings = append(findings, payload.AsDiagnostic(err, payload.Loc{}))
			return nil
		}
		folders[filepath.Dir(path)] = append(folders[filepath.Dir(path)], source)
		if !StandsAlone(source.Text()) {
			for _, name := range PublicNames(source.Text()) {
				offered[name] = true
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(folders) == 0 && findings == nil {
		return nil, fmt.Errorf("the folder %s holds no .mlir file", root)
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		findings = append(findings, l.folder(folders[folder], offered)...)
	}
	return findings, nil
}

// folder checks the files of one folder. One that names no imports may be run with -L, and so be given any offered sequence.
func (l Linter) folder(sources []*payload.Source, offered map[string]bool) (findings []*payload.Diagnostic) {
	lenient := l
	lenient.Elsewhere = func(name string) bool { return offered[name] }
	var members []string
	for _, source := range sources {
		if !StandsAlone(source.Text()) {
			members = append(members, source.Name())
		}
	}
	if members != nil {
		findings = lenient.Library(members).Findings
	}
	lenient.Libraries = slices.Concat(l.Libraries, members)
	for _, source := range sources {
		switch {
		case !StandsAlone(source.Text()):
		case strings.Contains(source.Text(), library.ImportsAttr):
			findings = append(findings, l.whole(source)...)
		default:
			findings = append(findings, lenient.whole(source)...)
		}
	}
	return findings
}

// Distinct drops each finding that repeats an earlier one, as those of a library with several users do.
func Distinct(findings []*payload.Diagnostic) []*payload.Diagnostic {
	seen := map[string]bool{}
	return slices.DeleteFunc(findings, func(finding *payload.Diagnostic) bool {
		line := finding.Error()
		isRepeat := seen[line]
		seen[line] = true
		return isRepeat
	})
}
