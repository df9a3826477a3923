// Package canon holds the canonicalization patterns of every dialect. They live here, not with
// the dialects, since they may build the ops of any other.
package canon

import (
	"slices"
	"sync"

	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/payload"
)

// Patterns lists every canonicalization pattern.
var Patterns = sync.OnceValue(func() []*payload.Pattern {
	return slices.Concat([][]*payload.Pattern{
		// One line per dialect.
		affinePatterns,
		scfPatterns,
		arithPatterns,
		branchPatterns,
		gpuPatterns,
		linalgPatterns(),
		bufferizationPatterns,
		memrefPatterns,
		tensorPatterns,
		tosaPatterns,
		vectorPatterns, TransferPatterns,
	}...)
})

// Set is Patterns, indexed.
var Set = sync.OnceValue(func() *greedy.Set { return greedy.NewSet(Patterns()) })

// For lists the canonicalization patterns that are rooted at any of the named ops.
func For(names ...string) []*payload.Pattern {
	var found []*payload.Pattern
	for _, pattern := range Patterns() {
		narrowed := *pattern
		narrowed.Root = ""
		narrowed.Roots = nil
		for _, name := range names {
			if pattern.Root == name || slices.Contains(pattern.Roots, name) {
				narrowed.Roots = append(narrowed.Roots, name)
			}
		}
		if narrowed.Roots != nil {
			found = append(found, &narrowed)
		}
	}
	return found
}
