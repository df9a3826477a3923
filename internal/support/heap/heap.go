// Package heap sets up Go's memory for a command, which builds a graph of small objects, keeps much of it, and exits.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"
)

const (
	growthPercent = 400
	limit         = 4 << 30
	// shortRun is how long a run lasts before it is taken to be a large one.
	shortRun = 20 * time.Millisecond
	// largeInput is the size in bytes from which that is known beforehand.
	largeInput = 256 << 10
	// firstGoal is how far the heap of a large run grows before it is collected.
	firstGoal = 96 << 20
	// leastLive is the live heap that the runtime assumes at least, when it sets a goal.
	leastLive = 4 << 20
)

// Tune paces the collector, unless GOGC or GOMEMLIMIT does, and gives the calling goroutine a stack of the usual size.
func Tune() {
	growStack(0)
	choosesGrowth := os.Getenv("GOGC") == ""
	choosesLimit := os.Getenv("GOMEMLIMIT") == ""
	if choosesGrowth {
		debug.SetGCPercent(growthPercent)
	}
	if choosesLimit {
		debug.SetMemoryLimit(limit)
	}
	if choosesGrowth && choosesLimit {
		pending.Store(time.AfterFunc(shortRun, prepareLargeRun))
	}
}

// pending is the timer that ends a short run; nil unless Tune has set it.
var pending atomic.Pointer[time.Timer]

// ExpectInput tells of an input of some bytes, since a large one makes a large run.
func ExpectInput(size int) {
	if timer := pending.Load(); size >= largeInput && timer != nil && timer.Stop() {
		go prepareLargeRun()
	}
}

// prepareLargeRun costs one collection of a small heap, and saves the next few.
func prepareLargeRun() {
	debug.SetGCPercent(-1)
	reserve := newReserve()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	live := max(stats.HeapAlloc, leastLive)
	debug.SetGCPercent(max(int(100*firstGoal/live)-100, growthPercent))
	// The next collection finds this unreachable.
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, growthPercent)
	reserve.faultAhead()
}

// growStack has a large frame that it never touches, if at is 0. So the stack is copied once, while it is shallow.
// Copying a deep one faults in the tables that describe each function on it.
//
//go:noinline
func growStack(at int) byte {
	if at == 0 {
		return 0
	}
	var frame [60 << 10]byte
	frame[at] = 1
	return frame[at/2]
}
