// Package target describes the processor that kernels are scheduled and compiled for.
package target

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/cpu"
)

// Machine is what a schedule needs to know of a core. Sizes are in bytes.
type Machine struct {
	VectorBytes, VectorRegisters int64
	L1, L2, L3                   int64
}

// Describe returns this machine. TINYTILE_VECTOR_BYTES, 16, 32 or 64, overrides the vector width.
func Describe() Machine {
	m := Machine{VectorBytes: 16, VectorRegisters: 16}
	switch {
	case cpu.X86.HasAVX512F:
		m.VectorBytes = 64
	case cpu.X86.HasAVX2:
		m.VectorBytes = 32
	}
	if n, _ := strconv.ParseInt(os.Getenv("TINYTILE_VECTOR_BYTES"), 10, 64); n == 16 || n == 32 || n == 64 {
		m.VectorBytes = n
	}
	if m.VectorBytes == 64 || runtime.GOARCH == "arm64" {
		m.VectorRegisters = 32
	}
	sizes := caches()
	m.L1 = sizes[0]
	m.L2 = sizes[1]
	m.L3 = sizes[2]
	return m
}

// caches reads the data cache sizes that Linux reports. Elsewhere, it assumes modest ones.
var caches = sync.OnceValue(func() [3]int64 {
	sizes := [3]int64{32 << 10, 512 << 10, 8 << 20}
	for index := range 4 {
		read := func(name string) string {
			data, _ := os.ReadFile(fmt.Sprintf("/sys/devices/system/cpu/cpu0/cache/index%d/%s", index, name))
			return strings.TrimSpace(string(data))
		}
		level, _ := strconv.Atoi(read("level"))
		kilobytes, err := strconv.ParseInt(strings.TrimSuffix(read("size"), "K"), 10, 64)
		if err == nil && kilobytes > 0 && level >= 1 && level <= len(sizes) && read("type") != "Instruction" {
			sizes[level-1] = kilobytes << 10
		}
	}
	return sizes
})

// Fingerprint differs between processors that may not run each other's native code.
func Fingerprint() string { return fmt.Sprint(runtime.GOOS, runtime.GOARCH, cpu.X86, cpu.ARM64) }
