package cgen

import "github.com/tinytile/tinytile/payload"

// A rule emits one kind of op. Terminators have none: the rule of the op that holds one reads it.
type rule func(*function, *payload.Op)

type ruleTable map[string]rule

// Supports returns a test of whether the emitter has a rule for an op.
func Supports() func(*payload.OpDef) bool {
	table := rules()
	return func(def *payload.OpDef) bool { return table.find(def) != nil }
}

// find returns an op's row, else the rule for all constants or for all ops with a formula, else nil.
func (t ruleTable) find(def *payload.OpDef) rule {
	switch {
	case t[def.Name] != nil:
		return t[def.Name]
	case def.Traits&payload.ConstantLike != 0 && def.VerifySymbols == nil: // A reference to a symbol is no number.
		return (*function).constant
	case operationName(def.Name) != "":
		return (*function).arithmetic
	}
	return nil
}

func rules() ruleTable {
	return ruleTable{
		// Arithmetic that no one formula spells.
		"affine.apply":         (*function).affineExtremum,
		"affine.min":           (*function).affineExtremum,
		"affine.max":           (*function).affineExtremum,
		"arith.select":         (*function).selectOp,
		"arith.addui_extended": twoResults("$A + $B", "|((unsigned __int128)$A + $B) >> $W"),
		"arith.mulsi_extended": twoResults("$A * $B", "|(__int128)$a * $b >> $W"),
		"arith.mului_extended": twoResults("$A * $B", "|(unsigned __int128)$A * $B >> $W"),
		"index.sizeof":         func(f *function, op *payload.Op) { f.setIndex(op, number(int64(payload.Index.Width()))) },
		"math.sincos":          twoResults(formula("sin"), formula("cos")),

		// Control flow.
		"scf.for":                            (*function).loop,
		"scf.forall":                         (*function).parallel,
		"scf.parallel":                       (*function).parallel,
		"scf.while":                          (*function).while,
		"scf.if":                             (*function).ifElse,
		"scf.index_switch":                   (*function).indexSwitch,
		"scf.execute_region":                 (*function).scope,
		"memref.alloca_scope":                (*function).scope,
		"vector.mask":                        (*function).masking,
		"func.call":                          (*function).call,
		"cf.assert":                          (*function).assert,
		"vector.print":                       (*function).print,
		"builtin.unrealized_conversion_cast": (*function).conversionCast,

		// What tinytile-prepare-kernels leaves on the host. A Spelling adds the ops of kernels.
		"gpu.launch_func": (*function).launchKernel,
		"gpu.wait":        (*function).awaitDevice,
		"gpu.printf":      (*function).printf,

		// Buffers.
		"memref.alloc":      (*function).allocAndTell,
		"memref.alloca":     (*function).alloca,
		"memref.dealloc":    (*function).tellAndDealloc,
		"memref.get_global": (*function).getGlobal,
		"memref.load":       (*function).load,
		"memref.store":      (*function).store,
		"memref.copy":       (*function).copyOp,
		"memref.dim":        (*function).dim,
		"memref.rank":       (*function).rank,
		"memref.extract_aligned_pointer_as_index": (*function).alignedPointer,
		"memref.extract_strided_metadata":         (*function).stridedMetadata,
		"memref.atomic_rmw":                       (*function).atomicUpdate,
		"memref.generic_atomic_rmw":               (*function).atomicUpdate,
		"memref.prefetch":                         (*function).prefetchOrFetchBack,
		"affine.prefetch":                         (*function).affinePrefetch,

		// Views of buffers.
		"memref.cast":              (*function).sameView,
		"memref.memory_space_cast": (*function).sameView,
		"memref.assume_alignment":  (*function).sameView,
		"vector.type_cast":         (*function).sameView,
		"memref.subview":           (*function).subview,
		"memref.reinterpret_cast":  (*function).reinterpretCast,
		"memref.transpose":         (*function).transposeBuffer,
		"memref.collapse_shape":    (*function).collapseShape,
		"memref.expand_shape":      (*function).expandShape,
		"memref.reshape":           (*function).reshape,
		"memref.view":              (*function).viewBytes,
		"memref.distinct_objects":  (*function).forward,

		// Vector ops that rearrange lanes, or make masks and steps.
		"vector.shape_cast":            (*function).shapeCast,
		"vector.broadcast":             (*function).broadcast,
		"vector.transpose":             (*function).transposeVector,
		"vector.extract":               (*function).extractOrInsert,
		"vector.insert":                (*function).extractOrInsert,
		"vector.extract_strided_slice": (*function).extractStrided,
		"vector.insert_strided_slice":  (*function).insertStrided,
		"vector.shuffle":               (*function).shuffleRows,
		"vector.interleave":            (*function).interleave,
		"vector.deinterleave":          (*function).deinterleave,
		"vector.from_elements":         (*function).fromElements,
		"vector.to_elements":           (*function).toElements,
		"vector.bitcast":               (*function).bitcast,
		"vector.step":                  (*function).laneNumbers,
		"vector.create_mask":           (*function).createMask,
		"vector.constant_mask":         (*function).constantMask,

		// Vectors in memory.
		"vector.transfer_read":  (*function).transferRead,
		"vector.transfer_write": (*function).transferWrite,
		"vector.load":           (*function).vectorLoad,
		"vector.store":          (*function).vectorStore,
		"vector.maskedload":     (*function).maskedLoad,
		"vector.maskedstore":    (*function).maskedStore,
		"vector.gather":         (*function).indirect,
		"vector.scatter":        (*function).indirect,
		"vector.expandload":     (*function).indirect,
		"vector.compressstore":  (*function).indirect,

		// Reductions.
		"vector.contract":        (*function).contract,
		"vector.outerproduct":    (*function).outerProduct,
		"vector.reduction":       (*function).reduceVector,
		"vector.multi_reduction": (*function).reduceVector,
		"vector.scan":            (*function).scan,
	}
}
