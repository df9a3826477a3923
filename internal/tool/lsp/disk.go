package lsp

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/uri"

	"github.com/tinytile/tinytile/internal/support/inputfile"
	"github.com/tinytile/tinytile/internal/tool/lint"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/schedules"
)

// The limits on what is read from a folder that was only opened.
const (
	largestFile        = 16 << 20
	largestIndexedFile = 1 << 20
	mostIndexedBytes   = 64 << 20
	mostVisitedEntries = 50_000
	// indexLifetime is how long a change that no one reports can go unseen.
	indexLifetime = 5 * time.Second
)

// disk is the .mlir files of the workspace, as they were saved.
type disk struct {
	roots []string

	mu      sync.Mutex
	files   map[string]*savedFile
	indexed time.Time
}

type savedFile struct {
	source   *payload.Source
	size     int64
	modified time.Time
	plans    func() []plan
}

func (d *disk) addRoot(location string) {
	root, err := uri.Parse(location)
	if err == nil && location != "" && root.IsFile() && !slices.Contains(d.roots, root.FsPath()) {
		d.roots = append(d.roots, root.FsPath())
	}
}

func (d *disk) expire() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.indexed = time.Time{}
}

// readSaved refuses what is not a plain file: an import may name a device, or the server's own input.
func readSaved(path string) (*payload.Source, error) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("cannot read %s: it is not a plain file", path)
	}
	if err == nil && info.Size() > largestFile {
		return nil, fmt.Errorf("cannot read %s: the editor's limit is %d MB", path, largestFile>>20)
	}
	return lint.ReadFile(path)
}

// index returns the files by path. The map is never changed afterwards.
func (d *disk) index() map[string]*savedFile {
	d.mu.Lock()
	defer d.mu.Unlock()
	if time.Since(d.indexed) < indexLifetime {
		return d.files
	}
	files := map[string]*savedFile{}
	visited := 0
	bytes := int64(0)
	for _, root := range d.roots {
		_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			path = filepath.Clean(path)
			visited++
			switch {
			case visited > mostVisitedEntries || bytes > mostIndexedBytes:
				return filepath.SkipAll
			case err != nil: // What cannot be read is not indexed.
			case entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), "."):
				return filepath.SkipDir
			case filepath.Ext(path) == ".mlir":
				if file := d.refreshed(path); file != nil {
					files[path] = file
					bytes += file.size
				}
			}
			return nil
		})
	}
	d.files = files
	d.indexed = time.Now()
	return files
}

func (d *disk) refreshed(path string) *savedFile {
	info, err := os.Stat(path)
	if err != nil || info.Size() > largestIndexedFile {
		return nil
	}
	if old := d.files[path]; old != nil && old.size == info.Size() && old.modified.Equal(info.ModTime()) {
		return old
	}
	source, err := readSaved(path)
	if err != nil {
		return nil
	}
	return &savedFile{source, info.Size(), info.ModTime(), sync.OnceValue(func() []plan { return plansOf(source) })}
}

// filesAt lists a file, or the .mlir files of a folder.
func filesAt(path string) []string {
	files, err := inputfile.InFolder(path)
	if err != nil {
		return []string{path}
	}
	return files
}

// stockPrefix starts the name of each source of the stock library.
const stockPrefix = "<stock>/"

// scratch is a temporary folder of the server's own, for what a client can show only as a file.
type scratch struct {
	mu        sync.Mutex
	folder    string
	isRemoved bool
}

// write makes a read-only file, and returns its path.
func (s *scratch) write(name, text string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isRemoved {
		return "", errors.New("the server is shutting down")
	}
	if s.folder == "" {
		folder, err := os.MkdirTemp("", "tinytile-lsp-")
		if err != nil {
			return "", err
		}
		s.folder = folder
	}
	path := filepath.Join(s.folder, name)
	if old, err := os.ReadFile(path); err == nil && string(old) == text {
		return path, nil
	}
	_ = os.Remove(path) // It may not be there.
	return path, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o400))
}

// relative gives the name of a file in the folder.
func (s *scratch) relative(path string) (name string, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	name, ok = strings.CutPrefix(path, s.folder+string(filepath.Separator))
	return filepath.ToSlash(name), ok && s.folder != ""
}

func (s *scratch) remove() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isRemoved = true
	if s.folder != "" {
		_ = os.RemoveAll(s.folder) // The system cleans its temporary folder too.
	}
}

// stockFile writes out a source of the stock library.
func (s *scratch) stockFile(name string) (string, error) {
	name = strings.TrimPrefix(name, stockPrefix)
	data, err := fs.ReadFile(schedules.FS(), name)
	if err != nil {
		return "", err
	}
	return s.write(filepath.Join("stock", name), string(data))
}

// nameOf is the name that a file's source has in locations.
func (s *server) nameOf(location uri.URI) string {
	if !location.IsFile() {
		return string(location)
	}
	name, isScratch := s.scratch.relative(location.FsPath())
	if file, isStock := strings.CutPrefix(name, "stock/"); isScratch && isStock {
		return stockPrefix + file
	}
	return filepath.Clean(location.FsPath())
}
