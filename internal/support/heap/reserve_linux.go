package heap

import (
	"runtime"
	"runtime/metrics"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Page faults are a quarter of a large run, so a second core takes them beforehand, and asks for huge pages. The runtime
// maps its heap piece by piece as it is needed, which leaves nothing to work ahead in. So a large block is allocated
// and dropped untouched. Once it is collected, the heap grows into it from the start.

const (
	reserveSize = 512 << 20
	hugePage    = 2 << 20
	// lead is how far faultAhead stays ahead of the heap, and patience how long it waits for the heap to grow.
	lead     = 3 * hugePage
	patience = 100 * time.Millisecond
	// smallPagesTime is what small pages take for the bytes of a huge one. That takes a tenth of it; but eight
	// times as much in a virtual machine whose host has taken it back. mostLoss is how much may be lost that way.
	smallPagesTime = 1200 * time.Microsecond
	mostLoss       = 10 * time.Millisecond
)

// A reserve is the address of the block, which does not keep it alive; or 0.
type reserve uintptr

func newReserve() reserve {
	if runtime.GOMAXPROCS(0) == 1 || !canMap(2*reserveSize) {
		return 0
	}
	var block strings.Builder // Unlike make, it never clears its memory.
	block.Grow(reserveSize)
	block.WriteByte(0)
	return reserve(unsafe.Pointer(unsafe.StringData(block.String())))
}

// canMap reports whether the process's limits allow that much more memory. For the runtime, a refusal is fatal.
func canMap(size int) bool {
	memory, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	return err == nil && unix.Munmap(memory) == nil
}

// faultAhead returns when the heap stops growing. It changes no contents, so a wrong guess of what is needed does no harm.
func (r reserve) faultAhead() {
	if r == 0 {
		return
	}
	start := (uintptr(r) + hugePage - 1) &^ (hugePage - 1)
	end := start + reserveSize - hugePage
	next := start
	advise(start, end, unix.MADV_HUGEPAGE)
	defer func() { advise(next, end, unix.MADV_NOHUGEPAGE) }() // Nothing would watch what they cost.
	before := bytesInUse()
	var loss time.Duration
	for grew := time.Now(); time.Since(grew) < patience && next < end; {
		if int(next-start) >= bytesInUse()-before+lead {
			time.Sleep(time.Millisecond)
			continue
		}
		grew = time.Now()
		if !advise(next, next+hugePage, unix.MADV_POPULATE_WRITE) {
			return
		}
		next += hugePage
		loss += time.Since(grew) - smallPagesTime
		if loss > mostLoss {
			advise(next, end, unix.MADV_NOHUGEPAGE)
		}
	}
}

// advise reports whether the system took the advice.
func advise(start, end uintptr, advice int) bool {
	_, _, errno := unix.Syscall(unix.SYS_MADVISE, start, end-start, uintptr(advice))
	return errno == 0
}

func bytesInUse() int {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/unused:bytes"}}
	metrics.Read(samples)
	return int(samples[0].Value.Uint64() + samples[1].Value.Uint64())
}
