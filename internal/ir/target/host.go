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

// Host detects this machine. TINYTILE_VECTOR_BYTES, 16, 32 or 64, overrides its vector width but not its instructions.
func Host() Target {
	sizes := hostCaches()
	t := Target{
		Name: HostName, Arch: runtime.GOARCH, VectorBytes: hostVectorBytes(), VectorRegisters: 16,
		L1: sizes[0], L2: sizes[1], L3: sizes[2], Cores: int64(runtime.NumCPU()),
	}
	if t.VectorBytes == 64 || t.Arch == "arm64" {
		t.VectorRegisters = 32
	}
	switch {
	case t.Arch != "amd64":
		t.Flags = []string{"-mcpu=native"}
	case t.VectorBytes == 64:
		t.Flags = []string{"-march=native", wholeZMMFlag}
	default:
		t.Flags = []string{"-march=native"}
	}
	return t
}

func hostVectorBytes() int64 {
	given, _ := strconv.ParseInt(os.Getenv("TINYTILE_VECTOR_BYTES"), 10, 64)
	switch {
	case given == 16 || given == 32 || given == 64:
		return given
	case cpu.X86.HasAVX512F:
		return 64
	case cpu.X86.HasAVX2:
		return 32
	}
	return 16
}

// hostCaches reads the sizes of the data caches, by level, where Linux reports them.
var hostCaches = sync.OnceValue(func() [3]int64 {
	const listedCaches = 4 // L1 has one for data and one for instructions.
	sizes := [3]int64{usualL1, usualL2, usualL3}
	for index := range listedCaches {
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

func hasAVX2() bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI2 }

func hasAVX512() bool {
	return cpu.X86.HasAVX512F && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ
}

// HasFMA reports whether the target's instructions include a fused multiply-add, and rounding to whole numbers.
func (t Target) HasFMA() bool {
	if t.Name == HostName && t.Arch == "amd64" {
		return cpu.X86.HasFMA
	}
	return t.Name != "sse2"
}

// HasByteDot reports whether the target adds products of four unsigned and four signed bytes in one instruction, as VNNI does.
func (t Target) HasByteDot() bool {
	if t.Name != HostName {
		return false
	}
	return cpu.X86.HasAVX512VNNI && cpu.X86.HasAVX512VL || cpu.X86.HasAVXVNNI && t.VectorBytes < 64
}

// IsForeign reports whether the target has another architecture than this machine, and so needs a cross compiler.
func (t Target) IsForeign() bool { return t.Arch != runtime.GOARCH }

// RunsHere reports whether this machine can execute the target's code.
func (t Target) RunsHere() bool { return !t.IsForeign() && (t.onHost == nil || t.onHost()) }
