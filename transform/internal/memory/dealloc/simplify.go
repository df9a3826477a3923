package dealloc

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/alias"
	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/rewrite/greedy"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/canon"
)

// Simplify removes from the bufferization.dealloc ops in root the alias checks whose outcome is known.
func Simplify(rw *payload.Rewriter, root *payload.Op) error {
	return greedy.Run(rw, root, []*payload.Pattern{
		{Name: "dealloc-by-allocation", Root: bufferization.DeallocName, Rewrite: simplify},
	}, canon.For(bufferization.DeallocName))
}

// simplify splits a dealloc into groups that cannot share an allocation with each other, so that no check at run time
// compares buffers of two groups. Each group retains only what it may free, and leaves out the buffers that are
// surely retained. A retained buffer is still owned if any group says so:
//
//	%r = dealloc (%a, %b) if (%x, %y) retain (%a)  =>  dealloc (%b) if (%y); %r = %x
func simplify(rw *payload.Rewriter, op *payload.Op) error {
	s := deallocSplit{rw: rw, op: op, freed: traced(op.Group("memrefs")), retained: traced(op.Group("retained"))}
	s.owned = make([]*payload.Value, len(s.retained))
	groups := independentGroups(s.freed)
	err := rw.Try(func() error {
		changed := len(groups) > 1
		for _, group := range groups {
			narrowed := s.buildDealloc(group)
			changed = changed || narrowed
		}
		if !changed {
			return payload.NoMatch("its buffers may all share allocations")
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i := range s.owned {
		if s.owned[i] == nil {
			s.owned[i] = rw.Constant(payload.Bool(false))
		}
	}
	rw.Replace(op, s.owned...)
	return nil
}

// deallocSplit is a dealloc that is being replaced. Buffers go by their positions in its two lists.
type deallocSplit struct {
	rw              *payload.Rewriter
	op              *payload.Op
	freed, retained []alias.Buffer
	// owned has, for each retained buffer, the condition so far under which it would have been freed; or nil.
	owned []*payload.Value
}

func traced(memrefs []*payload.Value) []alias.Buffer {
	buffers := make([]alias.Buffer, len(memrefs))
	for i, v := range memrefs {
		buffers[i] = alias.BufferOf(v)
	}
	return buffers
}

// buildDealloc builds the dealloc of one group, and reports whether it has left any buffer out.
func (s *deallocSplit) buildDealloc(group []int) bool {
	var related []int
	for i, retained := range s.retained {
		if slices.ContainsFunc(group, func(j int) bool { return s.freed[j].MayShareAllocation(retained) }) {
			related = append(related, i)
		}
	}
	conditions := s.op.Group("conditions")
	var remaining []int
	for _, j := range group {
		keepers := s.sureKeepers(s.freed[j], related)
		for _, i := range keepers {
			s.addOwnership(i, conditions[j])
		}
		if len(keepers) == 0 {
			remaining = append(remaining, j)
		}
	}
	freed := lists.Pick(s.op.Group("memrefs"), remaining)
	retained := lists.Pick(s.op.Group("retained"), related)
	dealloc := bufferization.Dealloc(s.rw.Builder, freed, lists.Pick(conditions, remaining), retained)
	for position, i := range related {
		s.addOwnership(i, dealloc.Result(position))
	}
	return len(remaining) < len(group) || len(related) < len(s.retained)
}

// sureKeepers lists the candidates that are surely views of a freed buffer; none, if another only may be.
func (s *deallocSplit) sureKeepers(freed alias.Buffer, candidates []int) []int {
	var keepers []int
	for _, i := range candidates {
		if s.retained[i].Base == freed.Base {
			keepers = append(keepers, i)
		} else if s.retained[i].MayShareAllocation(freed) {
			return nil
		}
	}
	return keepers
}

func (s *deallocSplit) addOwnership(i int, condition *payload.Value) {
	if s.owned[i] != nil {
		condition = s.rw.Value("arith.ori", s.owned[i], condition)
	}
	s.owned[i] = condition
}

// independentGroups gives a group of its own to each allocation that can be no other, and one to all the rest.
func independentGroups(all []alias.Buffer) [][]int {
	// Two direct allocations differ unless they are one value, so only the others need comparing.
	var indirect []int
	count := map[*payload.Value]int{}
	for i, a := range all {
		count[a.Base]++
		if !memref.IsAllocation(a.Base) {
			indirect = append(indirect, i)
		}
	}
	entangled := make([]bool, len(all))
	for _, i := range indirect {
		for j := range all {
			if i != j && all[i].MayShareAllocation(all[j]) {
				entangled[i] = true
				entangled[j] = true
			}
		}
	}
	var groups [][]int
	var rest []int
	for i, a := range all {
		if entangled[i] || count[a.Base] > 1 {
			rest = append(rest, i)
		} else {
			groups = append(groups, []int{i})
		}
	}
	if rest != nil {
		groups = append(groups, rest)
	}
	return groups
}
