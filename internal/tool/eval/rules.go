package eval

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/payload"
)

// A rule compiles one kind of op. Terminators have none: the rule of the op that holds one reads it.
type rule func(*compiler, *payload.Op) step

type ruleTable map[string]rule

// Supports returns a test of whether the evaluator has a rule for an op.
func Supports() func(*payload.OpDef) bool {
	table := rules()
	return func(def *payload.OpDef) bool { return table.find(def) != nil }
}

// find returns an op's row, else the rule for all ops that declare what it does, else nil.
func (t ruleTable) find(def *payload.OpDef) rule {
	switch {
	case t[def.Name] != nil:
		return t[def.Name]
	case def.Traits&payload.ConstantLike != 0 && def.VerifySymbols == nil: // A reference to a symbol is no number.
		return (*compiler).constantOp
	case payload.Impl[arith.Lanewise](def) != nil:
		return (*compiler).lanewiseOp
	case linalg.DefinesStructured(def):
		return (*compiler).structured
	}
	return nil
}

func rules() ruleTable {
	return ruleTable{
		"arith.select":                       (*compiler).selectOp,
		"builtin.unrealized_conversion_cast": (*compiler).conversionCast,

		// Control flow.
		"func.call":           (*compiler).callOp,
		"cf.assert":           (*compiler).assert,
		"scf.if":              (*compiler).ifElse,
		"scf.index_switch":    (*compiler).indexSwitch,
		"scf.execute_region":  (*compiler).executeRegion,
		"memref.alloca_scope": (*compiler).allocaScope,
		"scf.for":             (*compiler).scfFor,
		"scf.while":           (*compiler).while,
		"scf.forall":          (*compiler).forall,
		"scf.parallel":        (*compiler).parallelFor,

		// Kernels.
		"gpu.launch":                (*compiler).launchOp,
		"gpu.launch_func":           (*compiler).launchFunc,
		"gpu.thread_id":             (*compiler).idAlongAxis,
		"gpu.block_id":              (*compiler).idAlongAxis,
		"gpu.global_id":             (*compiler).idAlongAxis,
		"gpu.block_dim":             (*compiler).idAlongAxis,
		"gpu.grid_dim":              (*compiler).idAlongAxis,
		"gpu.lane_id":               threadIndex(laneID),
		"gpu.subgroup_id":           threadIndex(subgroupID),
		"gpu.subgroup_size":         threadIndex(subgroupSize),
		"gpu.num_subgroups":         threadIndex(numSubgroups),
		"gpu.barrier":               (*compiler).barrier,
		"gpu.shuffle":               (*compiler).shuffleLanes,
		"gpu.all_reduce":            (*compiler).reduceThreads,
		"gpu.subgroup_reduce":       (*compiler).reduceThreads,
		"gpu.dynamic_shared_memory": (*compiler).dynamicSharedMemory,
		"gpu.printf":                (*compiler).printf,
		"gpu.alloc":                 (*compiler).allocInSpace,
		"gpu.dealloc":               (*compiler).deallocInSpace,
		"gpu.memcpy":                (*compiler).memcpy,
		"gpu.memset":                (*compiler).memset,
		"gpu.wait":                  (*compiler).nothing,
		"gpu.host_register":         (*compiler).nothing,
		"gpu.host_unregister":       (*compiler).nothing,

		// Affine ops.
		"affine.apply":             (*compiler).affineMin,
		"affine.min":               (*compiler).affineMin,
		"affine.max":               (*compiler).affineMax,
		"affine.for":               (*compiler).affineFor,
		"affine.if":                (*compiler).affineIf,
		"affine.parallel":          (*compiler).affineParallel,
		"affine.linearize_index":   (*compiler).linearize,
		"affine.delinearize_index": (*compiler).delinearize,

		// Tensors.
		"tensor.empty":               (*compiler).empty,
		"bufferization.alloc_tensor": (*compiler).allocTensor,
		"tensor.splat":               (*compiler).splat,
		"tensor.from_elements":       (*compiler).fromElements,
		"vector.from_elements":       (*compiler).fromElements,
		"tensor.generate":            (*compiler).generateOp,
		"tensor.dim":                 (*compiler).dim,
		"memref.dim":                 (*compiler).dim,
		"tensor.rank":                (*compiler).rank,
		"memref.rank":                (*compiler).rank,
		"tensor.cast":                (*compiler).cast,
		"memref.cast":                (*compiler).cast,
		"tensor.bitcast":             (*compiler).tensorBitcast,
		"tensor.extract":             (*compiler).loadElement,
		"tensor.insert":              (*compiler).insertElement,
		"tensor.extract_slice":       (*compiler).extractSlice,
		"tensor.insert_slice":        (*compiler).insertSlice,
		"tensor.expand_shape":        (*compiler).reshapeTensor,
		"tensor.collapse_shape":      (*compiler).reshapeTensor,
		"tensor.reshape":             (*compiler).reshapeTensor,
		"tensor.pad":                 (*compiler).pad,
		"tensor.concat":              (*compiler).concatOp,
		"tensor.gather":              (*compiler).gatherOrScatter,
		"tensor.scatter":             (*compiler).gatherOrScatter,

		// Buffers.
		"memref.alloc":              (*compiler).allocInSpace,
		"memref.alloca":             (*compiler).allocInSpace,
		"memref.realloc":            (*compiler).realloc,
		"memref.dealloc":            (*compiler).deallocInSpace,
		"bufferization.dealloc":     (*compiler).deallocUnlessRetained,
		"memref.get_global":         (*compiler).globalInSpace,
		"memref.load":               (*compiler).loadElement,
		"affine.load":               (*compiler).loadElement,
		"memref.store":              (*compiler).storeElement,
		"affine.store":              (*compiler).storeElement,
		"memref.atomic_rmw":         (*compiler).atomic,
		"memref.generic_atomic_rmw": (*compiler).atomic,
		"memref.copy":               (*compiler).copyInto,
		"bufferization.materialize_in_destination": (*compiler).copyInto,
		"bufferization.to_tensor":                  (*compiler).toTensor,
		"bufferization.to_buffer":                  (*compiler).toBuffer,
		"bufferization.clone":                      (*compiler).toBuffer,
		"memref.assume_alignment":                  (*compiler).forwards,
		"memref.memory_space_cast":                 (*compiler).forwards,
		"memref.distinct_objects":                  (*compiler).forwards,
		"vector.type_cast":                         (*compiler).forwards,
		"memref.prefetch":                          (*compiler).forwards,
		"affine.prefetch":                          (*compiler).forwards,
		"bufferization.dealloc_tensor":             (*compiler).forwards,

		// Views of buffers.
		"memref.subview":                          (*compiler).subview,
		"memref.expand_shape":                     (*compiler).reshapeBuffer,
		"memref.collapse_shape":                   (*compiler).reshapeBuffer,
		"memref.reshape":                          (*compiler).reshapeBuffer,
		"memref.transpose":                        (*compiler).transposeBuffer,
		"memref.reinterpret_cast":                 (*compiler).reinterpretCast,
		"memref.extract_strided_metadata":         (*compiler).stridedMetadata,
		"memref.extract_aligned_pointer_as_index": (*compiler).alignedPointer,
		"memref.view":                             (*compiler).view,

		// The linalg ops that are not structured.
		"linalg.index":   (*compiler).loopIndex,
		"linalg.softmax": (*compiler).softmaxOp,
		"linalg.pack":    (*compiler).packOrUnpack,
		"linalg.unpack":  (*compiler).packOrUnpack,

		// Vectors.
		"vector.vscale":                (*compiler).vscale,
		"vector.step":                  (*compiler).laneNumbers,
		"vector.constant_mask":         (*compiler).boxMask,
		"vector.create_mask":           (*compiler).boxMask,
		"vector.broadcast":             (*compiler).broadcastOp,
		"vector.shape_cast":            (*compiler).shapeCast,
		"vector.transpose":             (*compiler).transposeVector,
		"vector.extract":               (*compiler).extractOrInsert,
		"vector.insert":                (*compiler).extractOrInsert,
		"vector.to_elements":           (*compiler).toElements,
		"vector.extract_strided_slice": (*compiler).extractStrided,
		"vector.scalable.extract":      (*compiler).extractStrided,
		"vector.insert_strided_slice":  (*compiler).insertStrided,
		"vector.scalable.insert":       (*compiler).insertStrided,
		"vector.shuffle":               (*compiler).shuffle,
		"vector.interleave":            (*compiler).interleave,
		"vector.deinterleave":          (*compiler).deinterleave,
		"vector.bitcast":               (*compiler).vectorBitcast,
		"vector.fma":                   (*compiler).vectorFMA,
		"vector.mask":                  (*compiler).masked,
		"vector.print":                 (*compiler).print,

		// Vectors in memory.
		"vector.transfer_read":  (*compiler).transferRead,
		"vector.transfer_write": (*compiler).transferWrite,
		"vector.load":           (*compiler).vectorLoad,
		"affine.vector_load":    (*compiler).vectorLoad,
		"vector.store":          (*compiler).vectorStore,
		"affine.vector_store":   (*compiler).vectorStore,
		"vector.maskedload":     (*compiler).maskedLoad,
		"vector.expandload":     (*compiler).maskedLoad,
		"vector.maskedstore":    (*compiler).maskedStore,
		"vector.compressstore":  (*compiler).maskedStore,
		"vector.gather":         (*compiler).gather,
		"vector.scatter":        (*compiler).scatter,

		// Reductions.
		"vector.contract":        (*compiler).contract,
		"vector.outerproduct":    (*compiler).outerProduct,
		"vector.reduction":       (*compiler).reduction,
		"vector.multi_reduction": (*compiler).reduction,
		"vector.scan":            (*compiler).scan,
	}
}
