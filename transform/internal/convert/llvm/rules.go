package llvm

import (
	"slices"
	"strings"
	"sync"

	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/convert/expand"
	"github.com/tinytile/tinytile/transform/internal/vector/lowervector"
)

type rule func(c *converter, op *payload.Op) error

// A row says how some ops are converted.
type row struct {
	ops string // Their names, separated by spaces.
	// patterns rewrite them as simpler ops. Where none matches, rule builds the LLVM ops.
	patterns func(Options) []*payload.Pattern
	rule     rule
	// anyTypes is set if the rule does not need its operands and results to have types in LLVM.
	anyTypes bool
}

var table = sync.OnceValue(func() []row {
	return slices.Concat(integerRows(), floatRows(), mathRows(), controlRows(), memrefRows(), vectorRows())
})

var rowsByOp = sync.OnceValue(func() map[string]*row {
	index := map[string]*row{}
	for i, r := range table() {
		for name := range strings.FieldsSeq(r.ops) {
			index[name] = &table()[i]
		}
	}
	return index
})

func rowFor(op string) *row { return rowsByOp()[op] }

// Supports reports whether an op has a rule, or becomes a call of the C library.
func Supports(def *payload.OpDef) bool { return rowFor(def.Name) != nil || libmName(def.Name) != "" }

func integerRows() []row {
	return []row{
		{ops: "arith.constant index.constant index.bool.constant", rule: (*converter).constant},
		{ops: "index.sizeof", rule: func(c *converter, op *payload.Op) error {
			return c.replace(op, c.indexConst(int64(c.index.Width())))
		}},
		{ops: "ub.poison", rule: func(c *converter, op *payload.Op) error { return c.replace(op, c.b.Poison(c.resultType(op))) }},
		{ops: "arith.addi index.add", rule: like("llvm.add")},
		{ops: "arith.subi index.sub", rule: like("llvm.sub")},
		{ops: "arith.muli index.mul", rule: like("llvm.mul")},
		{ops: "arith.divsi index.divs", rule: like("llvm.sdiv")},
		{ops: "arith.divui index.divu", rule: like("llvm.udiv")},
		{ops: "arith.remsi index.rems", rule: like("llvm.srem")},
		{ops: "arith.remui index.remu", rule: like("llvm.urem")},
		{ops: "arith.andi index.and", rule: like("llvm.and")},
		{ops: "arith.ori index.or", rule: like("llvm.or")},
		{ops: "arith.xori index.xor", rule: like("llvm.xor")},
		{ops: "arith.shli index.shl", rule: like("llvm.shl")},
		{ops: "arith.shrsi index.shrs", rule: like("llvm.ashr")},
		{ops: "arith.shrui index.shru", rule: like("llvm.lshr")},
		{ops: "arith.maxsi index.maxs", rule: like("llvm.intr.smax")},
		{ops: "arith.minsi index.mins", rule: like("llvm.intr.smin")},
		{ops: "arith.maxui index.maxu", rule: like("llvm.intr.umax")},
		{ops: "arith.minui index.minu", rule: like("llvm.intr.umin")},
		{ops: "arith.ceildivsi index.ceildivs", rule: expanded(expand.CeilDivSigned)},
		{ops: "arith.ceildivui index.ceildivu", rule: expanded(expand.CeilDivUnsigned)},
		{ops: "arith.floordivsi index.floordivs", rule: expanded(expand.FloorDivSigned)},
		{ops: "arith.addui_extended", rule: (*converter).addExtended},
		{ops: "arith.mulsi_extended", rule: multiplyExtended("llvm.sext")},
		{ops: "arith.mului_extended", rule: multiplyExtended("llvm.zext")},
		{ops: "arith.cmpi", rule: like("llvm.icmp")},
		{ops: "index.cmp", rule: (*converter).compareIndices},
		{ops: "arith.select", rule: (*converter).choose},
		{ops: "arith.extsi", rule: like("llvm.sext")},
		{ops: "arith.extui", rule: like("llvm.zext")},
		{ops: "arith.trunci", rule: like("llvm.trunc")},
		{ops: "arith.index_cast index.casts", rule: resize(false)},
		{ops: "arith.index_castui index.castu", rule: resize(true)},
		{ops: "arith.bitcast vector.bitcast", rule: (*converter).bitcast},
	}
}

func floatRows() []row {
	return []row{
		{ops: "arith.addf", rule: like("llvm.fadd")},
		{ops: "arith.subf", rule: like("llvm.fsub")},
		{ops: "arith.mulf", rule: like("llvm.fmul")},
		{ops: "arith.divf", rule: like("llvm.fdiv")},
		{ops: "arith.remf", rule: like("llvm.frem")},
		{ops: "arith.negf", rule: like("llvm.fneg")},
		{ops: "arith.maximumf", rule: like("llvm.intr.maximum")},
		{ops: "arith.minimumf", rule: like("llvm.intr.minimum")},
		{ops: "arith.maxnumf", rule: like("llvm.intr.maxnum")},
		{ops: "arith.minnumf", rule: like("llvm.intr.minnum")},
		{ops: "arith.cmpf", rule: like("llvm.fcmp")},
		{ops: "arith.extf", rule: like("llvm.fpext")},
		{ops: "arith.truncf", rule: lanewise(roundFloat)},
		{ops: "arith.sitofp", rule: like("llvm.sitofp")},
		{ops: "arith.uitofp", rule: like("llvm.uitofp")},
		{ops: "arith.fptosi", rule: like("llvm.fptosi")},
		{ops: "arith.fptoui", rule: like("llvm.fptoui")},
	}
}

func mathRows() []row {
	rows := []row{
		{ops: "math.absf", rule: like("llvm.intr.fabs")},
		{ops: "math.powf", rule: like("llvm.intr.pow")},
		{ops: "math.absi", rule: total("llvm.intr.abs", "is_int_min_poison")},
		{ops: "math.ctlz", rule: total("llvm.intr.ctlz", "is_zero_poison")},
		{ops: "math.cttz", rule: total("llvm.intr.cttz", "is_zero_poison")},
		{ops: "math.isnan", rule: classTest(nanClasses)},
		{ops: "math.isinf", rule: classTest(infiniteClasses)},
		{ops: "math.isfinite", rule: classTest(finiteClasses)},
		{ops: "math.isnormal", rule: classTest(normalClasses)},
		{ops: "math.rsqrt", rule: lanewise(reciprocalRoot)},
		{ops: "math.expm1", rule: lanewise(expMinusOne)},
		{ops: "math.log1p", rule: (*converter).logOnePlus},
		{ops: "math.clampf", rule: lanewise(clamp)},
		{ops: "math.fpowi", rule: lanewise(floatPower)},
		{ops: "math.ipowi", rule: lanewise(integerPower)},
		{ops: "math.sincos", rule: (*converter).sineAndCosine},
	}
	const sameName = "acos asin atan atan2 ceil copysign cos cosh ctpop exp exp2 floor fma log log10 log2 round roundeven " +
		"sin sinh sqrt tan tanh trunc"
	for name := range strings.FieldsSeq(sameName) {
		rows = append(rows, row{ops: "math." + name, rule: like("llvm.intr." + name)})
	}
	return rows
}

func controlRows() []row {
	return []row{
		{ops: structuredOps, rule: (*converter).toBranches, anyTypes: true},
		{ops: "cf.br", rule: branch("llvm.br")},
		{ops: "cf.cond_br", rule: branch("llvm.cond_br")},
		{ops: "cf.switch", rule: branch("llvm.switch")},
		{ops: "cf.assert", rule: (*converter).assert},
		{ops: "ub.unreachable", rule: branch("llvm.unreachable")},
		{ops: "func.func", rule: (*converter).function},
		{ops: "func.call func.call_indirect", rule: (*converter).call},
		{ops: "func.constant", rule: (*converter).functionPointer},
	}
}

func memrefRows() []row {
	return []row{
		{ops: "memref.alloc", rule: (*converter).alloc},
		{ops: "memref.alloca", rule: (*converter).alloca},
		{ops: "memref.alloca_scope", rule: (*converter).inlineScope, anyTypes: true},
		{ops: "memref.dealloc", rule: (*converter).dealloc},
		{ops: "memref.global", rule: (*converter).global},
		{ops: "memref.get_global", rule: (*converter).getGlobal},
		{ops: "memref.load", rule: (*converter).load},
		{ops: "memref.store", rule: (*converter).store},
		{ops: "memref.copy", rule: (*converter).copyBuffer},
		{ops: "memref.prefetch", rule: (*converter).prefetch},
		{ops: "memref.atomic_rmw", rule: (*converter).atomicUpdate},
		{ops: "memref.generic_atomic_rmw", rule: (*converter).genericAtomicUpdate},
		{ops: "memref.assume_alignment", rule: (*converter).assumeAlignment},
		{ops: "memref.distinct_objects", rule: (*converter).distinctObjects},
		{ops: "memref.dim", rule: (*converter).dim},
		{ops: "memref.rank", rule: func(c *converter, op *payload.Op) error { return c.replace(op, c.value(c.rankOf(op.Operand(0)))) }},
		{ops: "memref.extract_aligned_pointer_as_index", rule: (*converter).pointerAsIndex},
		{ops: "memref.extract_strided_metadata", rule: (*converter).metadata},
		{ops: "memref.cast", rule: (*converter).castBuffer},
		{ops: "memref.memory_space_cast", rule: (*converter).castSpace},
		{ops: "memref.reshape", rule: (*converter).reshape},
		{ops: "memref.reinterpret_cast", rule: view(reinterpreted)},
		{ops: "memref.subview", rule: view(sliced)},
		{ops: "memref.transpose", rule: view(transposed)},
		{ops: "memref.expand_shape", rule: view(expandedShape)},
		{ops: "memref.collapse_shape", rule: view(collapsedShape)},
		{ops: "memref.view", rule: view(shifted)},
		{ops: "vector.type_cast", rule: view(ofVectors)},
	}
}

// always is the patterns of a row that has no options.
func always(patterns func() []*payload.Pattern) func(Options) []*payload.Pattern {
	return func(Options) []*payload.Pattern { return patterns() }
}

func transferPatterns() []*payload.Pattern {
	boundsChecks := slices.DeleteFunc(lowervector.MaterializeMasks(), func(p *payload.Pattern) bool { return p.Root != "" })
	return append(boundsChecks, lowervector.Transfers(1)...)
}

// multiReductionPatterns reduces along rows if the last dimension is reduced, and else across them, so that neither transposes.
func multiReductionPatterns() []*payload.Pattern {
	var patterns []*payload.Pattern
	for _, alongRows := range []bool{true, false} {
		for _, pattern := range lowervector.MultiReduction(alongRows) {
			guarded := *pattern
			guarded.Rewrite = func(rw *payload.Rewriter, op *payload.Op) error {
				reduced := vector.ReducedDims(op)
				if (len(reduced) > 0 && reduced[len(reduced)-1]) != alongRows {
					return payload.NoMatch("the other strategy suits it")
				}
				return pattern.Rewrite(rw, op)
			}
			patterns = append(patterns, &guarded)
		}
	}
	return patterns
}

func transposePatterns(options Options) []*payload.Pattern {
	if options.Transpose == "" {
		return nil
	}
	return lowervector.Transpose(options.Transpose)
}

func vectorRows() []row {
	return []row{
		{ops: "vector.contract", patterns: func(options Options) []*payload.Pattern {
			return lowervector.Contraction(options.Contraction)
		}},
		{ops: "vector.outerproduct", patterns: always(lowervector.OuterProduct)},
		{ops: "vector.multi_reduction", patterns: always(multiReductionPatterns)},
		{ops: "vector.scan", patterns: always(lowervector.Scan)},
		{ops: "vector.transfer_read vector.transfer_write", patterns: always(transferPatterns)},
		{ops: "vector.mask", patterns: always(lowervector.MaskedTransfers), rule: (*converter).masked},
		{ops: "vector.transpose", patterns: transposePatterns, rule: rearranging(transposeLanes)},
		{ops: "vector.shape_cast", rule: rearranging(sameLanes)},
		{ops: "vector.shuffle", rule: rearranging(shuffleLanes)},
		{ops: "vector.extract_strided_slice", rule: rearranging(extractSliceLanes)},
		{ops: "vector.insert_strided_slice", patterns: always(sliceFolds), rule: rearranging(insertSliceLanes)},
		{ops: "vector.interleave", rule: (*converter).interleave},
		{ops: "vector.deinterleave", rule: (*converter).deinterleave},
		{ops: "vector.broadcast", rule: (*converter).broadcast},
		{ops: "vector.extract", rule: (*converter).extract},
		{ops: "vector.insert", rule: (*converter).insert},
		{ops: "vector.from_elements", rule: (*converter).fromElements},
		{ops: "vector.to_elements", rule: (*converter).toElements},
		{ops: "vector.scalable.extract", rule: like("llvm.intr.vector.extract")},
		{ops: "vector.scalable.insert", rule: (*converter).insertScalable},
		{ops: "vector.vscale", rule: like("llvm.intr.vscale")},
		{ops: "vector.step", rule: func(c *converter, op *payload.Op) error { return c.replace(op, c.laneNumbers(c.resultType(op))) }},
		{ops: "vector.create_mask", patterns: always(maskFolds), rule: (*converter).createMask},
		{ops: "vector.constant_mask", patterns: always(maskFolds), rule: (*converter).constantMask},
		{ops: "vector.fma", rule: like("llvm.intr.fmuladd")},
		{ops: "vector.reduction", rule: (*converter).reduction},
		{ops: "vector.load", rule: reading(loadRow)},
		{ops: "vector.maskedload", rule: reading(maskedLoadRow)},
		{ops: "vector.expandload", rule: reading(expandRow)},
		{ops: "vector.gather", rule: reading(gatherRow)},
		{ops: "vector.store", rule: writing(storeRow)},
		{ops: "vector.maskedstore", rule: writing(maskedStoreRow)},
		{ops: "vector.compressstore", rule: writing(compressRow)},
		{ops: "vector.scatter", rule: writing(scatterRow)},
		{ops: "vector.print", rule: (*converter).print},
	}
}
