package greedy

import (
	"math/bits"
	"unsafe"

	"github.com/tinytile/tinytile/payload"
)

// opSet is an open-addressed set of ops. The driver adds and removes each op several times, which is slow in a Go map.
type opSet struct {
	slots []*payload.Op // A power of two of them, at most half in use.
	count int
}

// reset empties the set, and makes room for a number of ops.
func (s *opSet) reset(room int) {
	if s.count > 0 {
		clear(s.slots)
	}
	s.count = 0
	if len(s.slots) <= 2*room {
		s.slots = make([]*payload.Op, max(64, 2<<bits.Len(uint(room))))
	}
}

// home is where the search for op starts. Ops are on the heap, so their addresses are fixed.
func (s *opSet) home(op *payload.Op) int {
	return int(uint64(uintptr(unsafe.Pointer(op)))*0x9E3779B97F4A7C15>>33) & (len(s.slots) - 1)
}

// find returns the slot that holds op, or else the free one where it belongs.
func (s *opSet) find(op *payload.Op) int {
	i := s.home(op)
	for s.slots[i] != nil && s.slots[i] != op {
		i = (i + 1) & (len(s.slots) - 1)
	}
	return i
}

// add reports whether op is new.
func (s *opSet) add(op *payload.Op) bool {
	if 2*s.count >= len(s.slots) {
		members := s.slots
		s.slots = make([]*payload.Op, max(64, 2*len(members)))
		for _, member := range members {
			if member != nil {
				s.slots[s.find(member)] = member
			}
		}
	}
	i := s.find(op)
	if s.slots[i] != nil {
		return false
	}
	s.slots[i] = op
	s.count++
	return true
}

// remove takes out a member, and moves back those whose search would end at the gap.
func (s *opSet) remove(op *payload.Op) {
	gap := s.find(op)
	mask := len(s.slots) - 1
	for i := (gap + 1) & mask; s.slots[i] != nil; i = (i + 1) & mask {
		if (i-s.home(s.slots[i]))&mask >= (i-gap)&mask {
			s.slots[gap] = s.slots[i]
			gap = i
		}
	}
	s.slots[gap] = nil
	s.count--
}
