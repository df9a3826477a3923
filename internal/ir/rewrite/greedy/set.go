// Package greedy holds the rewrites that know no dialect: the driver that applies patterns and
// folds until nothing changes, common-subexpression and dead-code elimination, and code motion.
package greedy

import (
	"cmp"
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// Set is patterns indexed by root, highest benefit first. Goroutines may share one.
type Set struct {
	byRoot  map[string][]*payload.Pattern
	anyRoot []*payload.Pattern
	// merged has the lists that take the place of those in byRoot, which another set shares.
	merged map[string][]*payload.Pattern
}

// NewSet indexes lists of patterns. Of equal benefit, the earlier is tried first.
func NewSet(lists ...[]*payload.Pattern) *Set {
	s := &Set{byRoot: map[string][]*payload.Pattern{}}
	add := func(root string, pattern *payload.Pattern) {
		if !slices.Contains(s.byRoot[root], pattern) {
			s.byRoot[root] = append(s.byRoot[root], pattern)
		}
	}
	for _, pattern := range byBenefit(lists...) {
		for _, root := range pattern.Roots {
			add(root, pattern)
		}
		if pattern.Root != "" {
			add(pattern.Root, pattern)
		} else if len(pattern.Roots) == 0 {
			s.anyRoot = append(s.anyRoot, pattern)
		}
	}
	return s
}

func byBenefit(lists ...[]*payload.Pattern) []*payload.Pattern {
	all := slices.Concat(lists...)
	slices.SortStableFunc(all, func(a, b *payload.Pattern) int { return cmp.Compare(b.Benefit, a.Benefit) })
	return all
}

// Then returns the patterns of s and those of later, without indexing the larger set again.
func (s *Set) Then(later *Set) *Set {
	small := s
	large := later
	if len(small.byRoot) > len(large.byRoot) {
		small, large = large, small
	}
	both := &Set{byRoot: large.byRoot, anyRoot: byBenefit(s.anyRoot, later.anyRoot), merged: map[string][]*payload.Pattern{}}
	for _, roots := range [...]map[string][]*payload.Pattern{small.byRoot, small.merged, large.merged} {
		for root := range roots {
			both.merged[root] = byBenefit(s.rootedAt(root), later.rootedAt(root))
		}
	}
	return both
}

func (s *Set) rootedAt(name string) []*payload.Pattern {
	if patterns, ok := s.merged[name]; ok {
		return patterns
	}
	return s.byRoot[name]
}

// rewrite applies the first pattern that matches op, and returns it; or nil.
func (s *Set) rewrite(rw *payload.Rewriter, op *payload.Op) (*payload.Pattern, error) {
	if s == nil {
		return nil, nil
	}
	own := s.rootedAt(op.Name())
	shared := s.anyRoot
	for len(own)+len(shared) > 0 {
		var pattern *payload.Pattern
		if len(own) == 0 || len(shared) > 0 && shared[0].Benefit > own[0].Benefit {
			pattern = shared[0]
			shared = shared[1:]
		} else {
			pattern = own[0]
			own = own[1:]
		}
		rw.InsertBefore(op)
		err := tryPattern(rw, pattern, op)
		if !isNoMatch(err) {
			return pattern, err
		}
	}
	return nil, nil
}
