package heap

import (
	"runtime"
	"runtime/metrics"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// reserved is no more, since a virtual machine's host has mostly taken back the huge pages that a larger heap would get.
	reserved = 128 << 20
	hugePage = 2 << 20
	// lead is how far touchAhead stays ahead of the heap, and patience how long it waits for the heap to grow.
	lead     = 2 * hugePage
	patience = 50 * time.Millisecond
)

// A reserve is the address of the block, which does not keep it alive; or 0.
type reserve uintptr

// reserveHugePages leaves a large block of garbage that was never touched. Once it is collected, the heap grows into it.
//
// Faulting in small pages is a quarter of a large run. Most systems give huge pages only to memory that asks for them,
// and the runtime maps its heap piece by piece, as it is needed. So the only way to ask in time is to allocate first.
func reserveHugePages() reserve {
	if !canMap(2 * reserved) {
		return 0
	}
	var block strings.Builder // Unlike make, it never clears its memory.
	block.Grow(reserved)
	block.WriteByte(0)
	memory := unsafe.Slice(unsafe.StringData(block.String()), reserved)
	if unix.Madvise(memory, unix.MADV_HUGEPAGE) != nil {
		return 0
	}
	return reserve(unsafe.Pointer(&memory[0]))
}

// touchAhead faults in the pages that the heap will need next, on a core that the run leaves idle. In a virtual machine,
// a huge page that the host has taken back costs milliseconds. No contents change, so a wrong guess does no harm.
func (r reserve) touchAhead() {
	if r == 0 || runtime.GOMAXPROCS(0) == 1 {
		return
	}
	before := spansInUse()
	touched := 0
	for grew := time.Now(); time.Since(grew) < patience && touched < reserved; {
		if touched >= spansInUse()-before+lead {
			time.Sleep(time.Millisecond)
			continue
		}
		if _, _, errno := unix.Syscall(unix.SYS_MADVISE, uintptr(r)+uintptr(touched), hugePage, unix.MADV_POPULATE_WRITE); errno != 0 {
			return
		}
		touched += hugePage
		grew = time.Now()
	}
}

func spansInUse() int {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/unused:bytes"}}
	metrics.Read(samples)
	return int(samples[0].Value.Uint64() + samples[1].Value.Uint64())
}

// canMap reports whether the process's limits allow that much more memory. For the runtime, a refusal is fatal.
func canMap(size int) bool {
	memory, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	return err == nil && unix.Munmap(memory) == nil
}
