package payload

import (
	"hash/maphash"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/tinytile/tinytile/internal/support/longlived"
)

var hashSeed = maphash.MakeSeed()

// internTable keeps one copy of each distinct T. A command keeps them all, which is fastest. A long-lived
// process holds new ones weakly: once nothing points to an entry, no comparison can tell it from its successor.
type internTable[T any] struct {
	mu      sync.RWMutex
	buckets map[uint64][]*T
	recent  [512]atomic.Pointer[T] // By hash. Most look-ups end here, without the lock.

	fleeting map[uint64][]weak.Pointer[T]
	sweepIn  int // How many more weak entries are added before the dead ones are dropped.
}

// leastBetweenSweeps keeps a small table from being swept at every entry.
const leastBetweenSweeps = 64

func (t *internTable[T]) find(hash uint64, equal func(*T) bool) *T {
	for _, candidate := range t.buckets[hash] {
		if equal(candidate) {
			return candidate
		}
	}
	for _, entry := range t.fleeting[hash] {
		if candidate := entry.Value(); candidate != nil && equal(candidate) {
			return candidate
		}
	}
	return nil
}

// get returns the entry for which equal holds, calling create only if there is none.
func (t *internTable[T]) get(hash uint64, equal func(*T) bool, create func() *T) *T {
	slot := &t.recent[hash%uint64(len(t.recent))]
	found := slot.Load()
	if found == nil || !equal(found) {
		found = t.getLocked(hash, equal, create)
		if !longlived.IsOn() {
			slot.Store(found)
		}
	}
	return found
}

func (t *internTable[T]) getLocked(hash uint64, equal func(*T) bool, create func() *T) *T {
	t.mu.RLock()
	found := t.find(hash, equal)
	t.mu.RUnlock()
	if found != nil {
		return found
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	found = t.find(hash, equal)
	if found != nil {
		return found
	}
	found = create()
	if longlived.IsOn() {
		t.addWeakly(hash, found)
		return found
	}
	if t.buckets == nil {
		t.buckets = map[uint64][]*T{}
	}
	t.buckets[hash] = append(t.buckets[hash], found)
	return found
}

func (t *internTable[T]) addWeakly(hash uint64, entry *T) {
	if t.sweepIn == 0 {
		alive := map[uint64][]weak.Pointer[T]{}
		for key, bucket := range t.fleeting {
			for _, old := range bucket {
				if old.Value() != nil {
					alive[key] = append(alive[key], old)
				}
			}
		}
		t.fleeting = alive
		t.sweepIn = max(len(alive), leastBetweenSweeps)
	}
	t.sweepIn--
	t.fleeting[hash] = append(t.fleeting[hash], weak.Make(entry))
}

func mix(hash, word uint64) uint64 {
	hash = (hash ^ word) * 0x9E3779B97F4A7C15
	return hash ^ hash>>29
}

func mixValue[T comparable](hash uint64, value T) uint64 {
	return mix(hash, maphash.Comparable(hashSeed, value))
}

func mixAll[T comparable](hash uint64, values []T) uint64 {
	for _, value := range values {
		hash = mixValue(hash, value)
	}
	return hash
}
