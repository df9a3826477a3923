package lsp

import (
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tinytile/tinytile/internal/tool/lint"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/schedules"
)

// snapshot is the open files between two edits.
type snapshot struct {
	*server
	// ctx ends at the next edit, and lifetime with the server.
	ctx, lifetime context.Context
	cancel        context.CancelFunc
	// open is by the name of each source.
	open map[string]*document
	// latest is the document that was just edited, or nil.
	latest *document

	sources memo[string, readResult]
	checks  memo[string, []*checked]
	hosts   memo[string, []plan]
	runs    memo[string, *run]
}

func newSnapshot(lifetime context.Context, s *server, open map[string]*document, latest *document) *snapshot {
	ctx, cancel := context.WithCancel(lifetime)
	return &snapshot{server: s, ctx: ctx, lifetime: lifetime, cancel: cancel, open: open, latest: latest}
}

// memo computes the value of each key once.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, compute func() V) V {
	value, _ := m.values.LoadOrStore(key, sync.OnceValue(compute))
	return value.(func() V)()
}

func (s *snapshot) document(location uri.URI) (*document, error) {
	if doc := s.open[s.nameOf(location)]; doc != nil {
		return doc, nil
	}
	return nil, invalidf("%s is not open", location)
}

type readResult struct {
	source *payload.Source
	err    error
}

// forParser is a copy of a source. The parser records in its source each loc(...) that it reads, so no two may share one.
func forParser(source *payload.Source) *payload.Source {
	return payload.NewSource(source.Name(), source.Text())
}

// readFile gives the text of a file as the editor has it, for a parser.
func (s *snapshot) readFile(path string) (*payload.Source, error) {
	if s.open[path] == nil { // The name of an open file need not be a path.
		path = filepath.Clean(path)
	}
	if doc := s.open[path]; doc != nil {
		return forParser(doc.source), nil
	}
	result := s.sources.get(path, func() readResult {
		source, err := readSaved(path)
		return readResult{source, err}
	})
	if result.err != nil {
		return nil, result.err
	}
	return forParser(result.source), nil
}

// workspace lists the open files, and then the others that the editor's folders hold or that stand beside an open one.
func (s *snapshot) workspace() (sources []*payload.Source) {
	paths := slices.Sorted(maps.Keys(s.open))
	index := s.disk.index()
	saved := slices.Collect(maps.Keys(index))
	for _, path := range paths {
		sources = append(sources, s.open[path].source)
		if index[path] == nil && s.isUsers(path) {
			saved = append(saved, filesAt(filepath.Dir(path))...)
		}
	}
	slices.Sort(saved)
	for _, path := range slices.Compact(saved) {
		if s.open[path] != nil {
			continue
		}
		if index[path] != nil {
			sources = append(sources, index[path].source)
		} else if source, err := s.readFile(path); err == nil {
			sources = append(sources, source)
		}
	}
	return sources
}

// isUsers reports whether a source is a file of the user's, and not of the server's or without a name.
func (s *snapshot) isUsers(name string) bool {
	_, isScratch := s.scratch.relative(name)
	return filepath.IsAbs(name) && !isScratch
}

// checked is a part of a file after linting. Its IR is shared, so it must only be read.
type checked struct {
	*lint.Unit
	*lint.File
	part lint.Part
}

func (s *snapshot) linter(source *payload.Source) lint.Linter {
	return lint.Linter{Context: s.Context, Read: s.readFile, Libraries: s.librariesOf(source), Elsewhere: func(name string) bool {
		if len(importsOf(source)) > 0 || len(plansOf(source)) > 0 {
			return false
		}
		defines := func(other *payload.Source) bool {
			return slices.Contains(lint.PublicNames(other.Text()), name) && !lint.StandsAlone(other.Text())
		}
		return slices.ContainsFunc(s.workspace(), defines) // It may be given with -L.
	}}
}

func (s *snapshot) check(source *payload.Source) []*checked {
	return s.checks.get(source.Name(), func() (parts []*checked) {
		linter := s.linter(source)
		for _, part := range lint.Parts(source) {
			unit := linter.File(forParser(source), part)
			parts = append(parts, &checked{unit, unit.Files[0], part})
		}
		return parts
	})
}

func (s *snapshot) checkAt(source *payload.Source, offset int) *checked {
	parts := s.check(source)
	for _, part := range parts {
		if offset < part.part.End {
			return part
		}
	}
	return parts[len(parts)-1]
}

// probe lints anew, to learn of the handles at a place.
func (s *snapshot) probe(source *payload.Source, offset int) *checked {
	source = forParser(source)
	linter := s.linter(source)
	linter.Probe = source.At(offset)
	part := s.checkAt(source, offset).part
	unit := linter.File(source, part)
	return &checked{unit, unit.Files[0], part}
}

// opAt is the innermost op whose text holds an offset, or nil.
func (c *checked) opAt(offset int) (found *payload.Op) {
	start := -1
	for op, extent := range c.Extents {
		if holds(extent, offset) && extent.Offset() > start {
			found = op
			start = extent.Offset()
		}
	}
	return found
}

// stepAt is the step on whose first line, or else in whose text, an offset is; or nil.
func (c *checked) stepAt(offset int) *payload.Op {
	rest := c.Source.Text()[offset:]
	op := c.opAt(offset + len(rest) - len(strings.TrimLeft(rest, " \t")))
	for op != nil && !isStep(op) {
		op = op.Parent()
	}
	return op
}

// cursor is a request's place in an open file.
func (s *snapshot) cursor(at protocol.TextDocumentPositionParams) (*payload.Source, int, error) {
	doc, err := s.document(at.TextDocument.URI)
	if err != nil {
		return nil, 0, err
	}
	return doc.source, offsetOf(doc.text(), at.Position), nil
}

// location reports false for a place that no client can show.
func (s *snapshot) location(loc payload.Loc) (protocol.Location, bool) {
	if loc.Source() == nil {
		return protocol.Location{}, false
	}
	name := loc.Source().Name()
	if doc := s.open[name]; doc != nil {
		return protocol.Location{URI: doc.uri, Range: rangeOf(loc)}, true
	}
	if strings.HasPrefix(name, stockPrefix) {
		name, _ = s.scratch.stockFile(name) // Without the file it has no path.
	}
	return protocol.Location{URI: uri.File(name), Range: rangeOf(loc)}, filepath.IsAbs(name)
}

func (s *snapshot) locations(locs []payload.Loc) []protocol.Location {
	found := []protocol.Location{}
	for _, loc := range locs {
		if location, ok := s.location(loc); ok {
			found = append(found, location)
		}
	}
	return found
}

// stockSources reads the files of the stock library.
func stockSources() (sources []*payload.Source) {
	entries, _ := fs.ReadDir(schedules.FS(), ".") // They are in the binary.
	for _, entry := range entries {
		data, _ := fs.ReadFile(schedules.FS(), entry.Name())
		sources = append(sources, payload.NewSource(stockPrefix+entry.Name(), string(data)))
	}
	return sources
}
