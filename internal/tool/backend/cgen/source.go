package cgen

import (
	"crypto/sha256"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// Source is generated code. It can be written as one text, or as files that compile faster.
type Source struct {
	runtime string
	globals []global
	common  string   // Types, helpers, prototypes, and static functions.
	layers  []string // Functions that any one file may define.
	ending  string   // What must be defined once: main, or the exported functions.
}

// Plain is the Source of a C text.
func Plain(text string) Source { return Source{ending: text} }

// Text returns one C file that needs no other.
func (s Source) Text() string {
	const widestEscape = len(`\377`)
	code := s.common + strings.Join(s.layers, "") + s.ending
	length := len(s.runtime) + len(code)
	for _, g := range s.globals {
		length += widestEscape * len(g.bytes)
	}
	var out strings.Builder
	out.Grow(length) // Growing by steps would leave several times a model's weights behind as garbage.
	out.WriteString(s.runtime)
	for _, g := range s.globals {
		g.define(&out)
	}
	out.WriteString(code)
	return out.String()
}

// Digest is the same for two sources only if they are.
func (s Source) Digest() string {
	hash := sha256.New()
	fmt.Fprint(hash, s.runtime, s.common, s.layers, s.ending)
	for _, g := range s.globals {
		fmt.Fprintln(hash, g.name, g.size, g.alignment, len(g.bytes))
		_, _ = io.Copy(hash, strings.NewReader(g.bytes)) // A hash takes everything.
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// File is a file to be written. One whose path ends in .c is to be compiled, and the others are read meanwhile.
type File struct{ Path, Content string }

// Files returns the source as files in a folder: at most so many of C, to be linked, and one for each large constant.
func (s Source) Files(folder string, mostParts int) []File {
	const largeConstant = 4 << 10
	var files []File
	var declarations, definitions strings.Builder
	parts := s.parts(mostParts)
	for _, g := range s.globals {
		isLarge := len(g.bytes) >= largeConstant
		if isLarge || len(parts) > 1 {
			g.declare(&declarations)
		}
		if isLarge {
			files = append(files, File{filepath.Join(folder, g.name+".bin"), g.bytes})
			g.include(&definitions, files[len(files)-1].Path)
		} else {
			g.define(&definitions)
		}
	}
	head := s.runtime + declarations.String()
	if len(parts) > 1 {
		head = "#define TT_SPLIT\n" + head
	}
	files = append(files, File{filepath.Join(folder, "part0.c"), head + definitions.String() + s.common + parts[0] + s.ending})
	for i, part := range parts[1:] {
		files = append(files, File{filepath.Join(folder, fmt.Sprintf("part%d.c", 1+i)), head + s.common + part})
	}
	return files
}

// parts deals the layers out, the longest first and each to the shortest part.
func (s Source) parts(most int) []string {
	const worthACompiler = 64 << 10 // Bytes of C that take some tenths of a second.
	length := 0
	for _, layer := range s.layers {
		length += len(layer)
	}
	parts := make([]string, max(min(length/worthACompiler, len(s.layers), most), 1))
	byLength := func(a, b string) int { return len(a) - len(b) }
	for _, layer := range slices.Backward(slices.SortedStableFunc(slices.Values(s.layers), byLength)) {
		parts[slices.Index(parts, slices.MinFunc(parts, byLength))] += layer
	}
	return parts
}
