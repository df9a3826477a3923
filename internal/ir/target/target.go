// Package target describes the processor that kernels are scheduled and compiled for.
//
// A Target is chosen once, by whoever makes the payload.Context, and is passed on from there. No rewrite and no
// emitter asks the host, so a schedule can be run for another machine, and then gives the same output on every host.
package target

import (
	"fmt"
	"slices"
	"strings"
)

// HostName names the machine that this program runs on.
const HostName = "host"

// The targets whose kernels run on a GPU. All else about them is the host's, which runs the code around the kernels.
const (
	OpenCL = "opencl"
	CUDA   = "cuda"
)

// IsGPU reports whether the target can run a gpu.launch.
func (t Target) IsGPU() bool { return t.Name == OpenCL || t.Name == CUDA }

// Target is what schedules and back ends need to know of a processor. Sizes are in bytes.
type Target struct {
	Name string
	// Arch is the instruction set, as GOARCH spells it.
	Arch                         string
	VectorBytes, VectorRegisters int64
	L1, L2, L3                   int64
	// Cores is how many threads a schedule plans for.
	Cores int64
	// Flags make GCC and Clang generate code for it.
	Flags []string

	// onHost reports whether a host of the same Arch has its instructions. Nil means that all do.
	onHost func() bool
}

// A target that is named, or that does not report its caches, is taken to have these.
const (
	usualL1    = 32 << 10
	usualL2    = 512 << 10
	usualL3    = 8 << 20
	usualCores = 8
)

// Without this flag, compilers split each 512-bit register in two.
const wholeZMMFlag = "-mprefer-vector-width=512"

var named = []Target{
	{Name: "sse2", Arch: "amd64", VectorBytes: 16, VectorRegisters: 16, Flags: []string{"-march=x86-64"}},
	{Name: "avx2", Arch: "amd64", VectorBytes: 32, VectorRegisters: 16, Flags: []string{"-march=haswell"}, onHost: hasAVX2},
	{
		Name: "avx512", Arch: "amd64", VectorBytes: 64, VectorRegisters: 32,
		Flags: []string{"-march=skylake-avx512", wholeZMMFlag}, onHost: hasAVX512,
	},
	{Name: "neon", Arch: "arm64", VectorBytes: 16, VectorRegisters: 32, Flags: []string{"-march=armv8-a"}},
}

// Names lists what Named takes.
func Names() []string {
	names := []string{HostName}
	for _, t := range named {
		names = append(names, t.Name)
	}
	return append(names, OpenCL, CUDA)
}

// Named returns a target by its name. Only the host's, and so a GPU's, depends on this machine.
func Named(name string) (Target, error) {
	if name == HostName || name == OpenCL || name == CUDA {
		t := Host()
		t.Name = name
		return t, nil
	}
	row := slices.IndexFunc(named, func(t Target) bool { return t.Name == name })
	if row < 0 {
		return Target{}, fmt.Errorf("there is no target %q; there are: %s", name, strings.Join(Names(), ", "))
	}
	t := named[row]
	t.L1 = usualL1
	t.L2 = usualL2
	t.L3 = usualL3
	t.Cores = usualCores
	return t, nil
}
