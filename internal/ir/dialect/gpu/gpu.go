// Package gpu is the dialect of kernels: launches and their ids, functions on the device, and what threads do together.
package gpu

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// The names of the ops that others build or look for.
const (
	LaunchName         = "gpu.launch"
	TerminatorName     = "gpu.terminator"
	LaunchFuncName     = "gpu.launch_func"
	ModuleName         = "gpu.module"
	FuncName           = "gpu.func"
	ReturnName         = "gpu.return"
	BarrierName        = "gpu.barrier"
	ShuffleName        = "gpu.shuffle"
	AllReduceName      = "gpu.all_reduce"
	SubgroupReduceName = "gpu.subgroup_reduce"
	ThreadIDName       = "gpu.thread_id"
	BlockIDName        = "gpu.block_id"
	BlockDimName       = "gpu.block_dim"
	GridDimName        = "gpu.grid_dim"
	GlobalIDName       = "gpu.global_id"
	LaneIDName         = "gpu.lane_id"
	SubgroupIDName     = "gpu.subgroup_id"
	SubgroupSizeName   = "gpu.subgroup_size"
	NumSubgroupsName   = "gpu.num_subgroups"
)

const (
	// Axes is the number of dimensions of a grid or a block: x, y and z.
	Axes = 3
	// WarpSize is the number of threads in a subgroup, for the evaluator and for every target.
	WarpSize = 32
	// ContainerAttr marks a module that holds gpu.module ops.
	ContainerAttr = "gpu.container_module"
	// HostAttr marks a memref.prefetch at which a buffer must return from the device, if it is there.
	HostAttr = "tinytile.to_host"
)

// Ops lists the dialect's ops.
func Ops() []*payload.OpDef {
	return slices.Concat(launchOps, functionOps, idOps(), collectiveOps, hostOps)
}

// KernelAround returns the gpu.launch or gpu.func that holds an op, or nil.
func KernelAround(op *payload.Op) *payload.Op { return op.Enclosing(LaunchName, FuncName) }

// Space is who shares a buffer.
type Space uint8

// The spaces.
const (
	// Global memory is shared by the host and all threads.
	Global Space = iota
	// Workgroup memory exists once for each block.
	Workgroup
	// Private memory exists once for each thread.
	Private
)

// The numbers that NVVM and ROCDL give the spaces, which payloads use too.
const (
	workgroupNumber = 3
	privateNumber   = 5
)

func (s Space) String() string { return [...]string{"global", "workgroup", "private"}[s] }

// Attr is the memory space of a memref in s.
func (s Space) Attr() payload.Attr {
	return payload.DialectAttr{Name: "gpu.address_space", Body: s.String()}
}

// SpaceOf returns the space of a memref type. It is Global for any other type.
func SpaceOf(t *payload.Type) Space {
	if !t.IsMemRef() {
		return Global
	}
	number, _ := t.MemorySpace().(payload.IntAttr)
	switch {
	case t.MemorySpace() == Workgroup.Attr() || number.Value == workgroupNumber:
		return Workgroup
	case t.MemorySpace() == Private.Attr() || number.Value == privateNumber:
		return Private
	}
	return Global
}
