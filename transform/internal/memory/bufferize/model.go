package bufferize

import (
	"iter"
	"slices"
	"sync"

	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// relation says how the buffers of an operand and of a value relate, if the operand is in place.
type relation uint8

const (
	overlaps  relation = iota // They may share elements.
	maybeSame                 // They are the same buffer, unless the value comes from another operand.
	same                      // They are the same buffer.
)

// alias links an operand to a value that may use its buffer.
type alias struct {
	use   *payload.Use
	value *payload.Value
	relation
}

// model says how a kind of op bufferizes. A test that is left out never holds.
type model struct {
	reads, writes func(a *analysis, use *payload.Use) bool
	// aliases lists the values that may use an operand's buffer.
	aliases func(a *analysis, use *payload.Use) []alias
	// sources is the inverse, for a result or block argument. By default the op's own operands are searched.
	sources func(a *analysis, v *payload.Value) []alias
	// forced says that the operands can never be copied.
	forced bool
	// undefined holds for an op whose result has no contents yet.
	undefined func(op *payload.Op) bool
	// readOnly holds for a result or block argument whose buffer must not be written.
	readOnly func(a *analysis, v *payload.Value) bool
	// elementwise holds if the op is done with each element of one operand before it touches that of the other.
	elementwise func(x, y *payload.Use) bool
	// verify runs after the analysis.
	verify func(a *analysis, op *payload.Op) error
	// moreCopies lists the operands of its terminators that the op needs copied.
	moreCopies func(a *analysis, op *payload.Op) []*payload.Use

	// bufferType is the memref type of a result or block argument. By default it is that of the
	// operand with the same buffer, if there is one.
	bufferType func(z *bufferizer, v *payload.Value) *payload.Type
	// rewrite runs with the insertion point before op. It is nil for an op that another rewrites.
	rewrite func(z *bufferizer, op *payload.Op)
}

// structuredOps is the key of the model that all structured linalg ops share.
const structuredOps = "linalg.*"

// models has a row for each op that bufferizes. A test holds every other op on tensors to a reason for having none.
var models = sync.OnceValue(func() map[string]*model {
	return map[string]*model{
		"arith.constant":   {readOnly: func(*analysis, *payload.Value) bool { return true }, rewrite: rewriteConstant},
		"arith.index_cast": {aliases: resultIs(same), bufferType: typeOfIndexCast, rewrite: rewriteInPlace},
		"arith.select":     {aliases: resultIs(maybeSame), verify: verifySelect, bufferType: typeOfSelect, rewrite: rewriteSelect},

		bufferization.AllocTensorName:  {reads: always, undefined: isUncopied, bufferType: typeOfAllocation, rewrite: rewriteAllocTensor},
		"bufferization.dealloc_tensor": {rewrite: renamed("memref.dealloc")},
		bufferization.MaterializeName: {
			reads: isFirst, writes: isInit, aliases: tiedResult, forced: true,
			elementwise: func(_, _ *payload.Use) bool { return true }, rewrite: rewriteMaterialize,
		},
		bufferization.ToBufferName: {
			reads: always, writes: func(_ *analysis, use *payload.Use) bool { return !use.Owner().Flag("read_only") },
		},
		bufferization.ToTensorName: {
			readOnly:   func(_ *analysis, v *payload.Value) bool { return !v.Op().Flag("writable") },
			bufferType: func(_ *bufferizer, v *payload.Value) *payload.Type { return v.Op().Operand(0).Type() },
		},

		"cf.br":      {aliases: branchTarget},
		"cf.cond_br": {aliases: branchTarget},
		"cf.switch":  {aliases: branchTarget},

		"func.call": {
			reads: calleeReads, writes: calleeWrites, aliases: callAliases,
			readOnly: isReadOnlyResult, bufferType: typeOfCall, rewrite: rewriteCall,
		},
		"func.func":   {sources: incoming, readOnly: isReadOnlyArg, bufferType: typeOfFunctionArg, rewrite: rewriteFunction},
		"func.return": {reads: always},

		structuredOps: {
			reads: bodyReads, writes: isInit, aliases: tiedResult,
			elementwise: bothIdentityMapped, verify: verifyAllTensors, rewrite: rewriteDestinationPassing,
		},
		linalg.SoftmaxName: {reads: isFirst, writes: isInit, aliases: tiedResult, rewrite: rewriteDestinationPassing},

		scf.ConditionName:     {reads: always, forced: true, rewrite: rewriteTerminator},
		scf.ExecuteRegionName: {sources: yieldedOrIncoming, bufferType: typeOfYielded, rewrite: rewriteBranching},
		scf.ForName: {
			reads: forReads, writes: always, aliases: loopResult, sources: loopInit, verify: verifyLoop, moreCopies: sharedYields,
			bufferType: typeOfCarried, rewrite: rewriteLoop,
		},
		scf.ForallName:      {reads: always, writes: always, aliases: tiedResult, bufferType: typeOfShared, rewrite: rewriteForall},
		scf.IfName:          {sources: yieldedOrIncoming, bufferType: typeOfYielded, rewrite: rewriteBranching},
		scf.IndexSwitchName: {sources: yieldedOrIncoming, bufferType: typeOfYielded, rewrite: rewriteBranching},
		scf.WhileName: {
			reads: always, writes: always, aliases: loopResult, verify: verifyLoop, moreCopies: sharedYields,
			bufferType: typeOfCarried, rewrite: rewriteLoop,
		},
		scf.YieldName: {reads: always, aliases: parentResult, forced: true, rewrite: rewriteTerminator},

		"tensor.cast":                  {aliases: resultIs(same), bufferType: typeOfCast, rewrite: rewriteCast},
		"tensor.collapse_shape":        {reads: always, aliases: resultIs(same), bufferType: typeOfCollapse, rewrite: rewriteCollapse},
		"tensor.concat":                {reads: always, bufferType: typeOfAllocation, rewrite: rewriteConcat},
		"tensor.dim":                   {rewrite: renamed("memref.dim")},
		"tensor.empty":                 {undefined: func(*payload.Op) bool { return true }, rewrite: rewriteEmpty},
		"tensor.expand_shape":          {aliases: resultIs(same), bufferType: typeOfExpand, rewrite: renamed("memref.expand_shape")},
		"tensor.extract":               {reads: always, rewrite: renamed("memref.load")},
		"tensor.extract_slice":         {aliases: resultIs(overlaps), bufferType: typeOfSlice, rewrite: renamed("memref.subview")},
		"tensor.from_elements":         {rewrite: rewriteFromElements},
		"tensor.generate":              {rewrite: rewriteGenerate},
		"tensor.insert":                {reads: always, writes: always, aliases: tiedResult, rewrite: rewriteInsert},
		"tensor.insert_slice":          {reads: insertionReads, writes: isInit, aliases: tiedResult, rewrite: rewriteInsertSlice},
		tensor.PadName:                 {reads: always, bufferType: typeOfAllocation, rewrite: rewritePad},
		"tensor.rank":                  {rewrite: renamed("memref.rank")},
		"tensor.reshape":               {reads: isSecond, aliases: reshapeAliases, bufferType: typeOfAllocation, rewrite: rewriteReshape},
		"tensor.splat":                 {rewrite: rewriteSplat},
		tensor.ParallelInsertSliceName: {reads: isFirst, writes: isSecond, rewrite: rewriteInsertSlice},

		vector.GatherName:        {reads: always, rewrite: rewriteInPlace},
		vector.MaskName:          {sources: yieldedOrIncoming, rewrite: rewriteMask},
		vector.ScatterName:       {reads: always, writes: always, aliases: resultIs(same), rewrite: rewriteDestinationPassing},
		vector.TransferReadName:  {reads: always, rewrite: rewriteInPlace},
		vector.TransferWriteName: {reads: writeKeepsElements, writes: always, aliases: tiedResult, rewrite: rewriteDestinationPassing},
		vector.YieldName:         {reads: always, aliases: parentResult, forced: true},
	}
})

// modelOf finds the row of a kind of op, or nil.
func modelOf(table map[string]*model, def *payload.OpDef) *model {
	if linalg.DefinesStructured(def) {
		return table[structuredOps]
	}
	return table[def.Name]
}

// allows reports whether the options ask for op to be rewritten.
func (z *bufferizer) allows(op *payload.Op) bool {
	dialect := op.Dialect()
	return (z.FunctionBoundaries || dialect != "func") && (len(z.Dialects) == 0 || slices.Contains(z.Dialects, dialect))
}

// model is nil for an op that stays on tensors. Such an op is taken to read, write and alias all of them.
func (z *bufferizer) model(op *payload.Op) *model {
	m, known := z.byDef[op.Def()]
	if !known {
		m = modelOf(z.table, op.Def())
		if !z.allows(op) {
			m = nil
		}
		z.byDef[op.Def()] = m
	}
	return m
}

func always(*analysis, *payload.Use) bool         { return true }
func isFirst(_ *analysis, use *payload.Use) bool  { return use.Index() == 0 }
func isSecond(_ *analysis, use *payload.Use) bool { return use.Index() == 1 }
func isInit(_ *analysis, use *payload.Use) bool   { return trait.IsInit(use) }

func resultIs(r relation) func(*analysis, *payload.Use) []alias {
	return func(_ *analysis, use *payload.Use) []alias { return []alias{{use, use.Owner().Result(0), r}} }
}

func tiedResult(_ *analysis, use *payload.Use) []alias {
	if result := trait.TiedResult(use); result != nil {
		return []alias{{use, result, same}}
	}
	return nil
}

func isTensor(v *payload.Value) bool { return v.Type().IsTensor() }

// tensorUses yields the operands of op that are tensors.
func tensorUses(op *payload.Op) iter.Seq[*payload.Use] {
	return func(yield func(*payload.Use) bool) {
		for i := range op.NumOperands() {
			if isTensor(op.Operand(i)) && !yield(op.Use(i)) {
				return
			}
		}
	}
}

// tensorsOf yields the results of op, and then the arguments of its blocks, that are tensors.
func tensorsOf(op *payload.Op) iter.Seq[*payload.Value] {
	return func(yield func(*payload.Value) bool) {
		for i := range op.NumResults() {
			if v := op.Result(i); isTensor(v) && !yield(v) {
				return
			}
		}
		for _, region := range op.Regions() {
			for _, block := range region.Blocks() {
				for i := range block.NumArgs() {
					if v := block.Arg(i); isTensor(v) && !yield(v) {
						return
					}
				}
			}
		}
	}
}

func usesTensors(op *payload.Op) bool {
	for range tensorUses(op) {
		return true
	}
	for range tensorsOf(op) {
		return true
	}
	f, ok := payload.As[fn.Func](op)
	return ok && slices.ContainsFunc(slices.Concat(f.Type().Inputs(), f.Type().Results()), (*payload.Type).IsTensor)
}
