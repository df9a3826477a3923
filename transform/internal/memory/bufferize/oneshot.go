// Package bufferize turns ops on tensors into ops on buffers.
//
// It works in three steps. The analysis decides for each tensor operand whether its op may use
// the operand's own buffer; it changes nothing, so a refusal leaves the payload as it was. Copies
// are then inserted for the operands that may not. Last, each op is rewritten on its own, with
// to_tensor and to_buffer at its seams, and the seams that meet cancel out.
package bufferize

import (
	"errors"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/rewrite/lowering"
	"github.com/tinytile/tinytile/payload"
)

// Layout says which layout a memref gets where nothing determines it.
type Layout uint8

// The layouts. InferLayout is DynamicLayout, except that a function's results get the type of what it returns.
const (
	InferLayout Layout = iota
	IdentityLayout
	DynamicLayout
)

// Heuristic is the order in which the analysis gives operands their chance to be in place.
type Heuristic uint8

// The orders.
const (
	BottomUp Heuristic = iota
	TopDown
	FromTerminators
)

// Options tunes OneShot. The zero value leaves function signatures alone, and states no alignment.
type Options struct {
	FunctionBoundaries bool
	// BoundaryLayout is for function signatures, and UnknownLayout for tensors from ops that stay.
	BoundaryLayout, UnknownLayout Layout
	// AllowLoopAllocations lets a loop yield a buffer other than the one that it was given.
	AllowLoopAllocations bool
	AllowUnknownOps      bool
	// Dialects, unless empty, lists those whose ops are rewritten.
	Dialects []string
	// CopyBeforeWrite skips the analysis; Unanalyzed skips it for the functions of these names.
	CopyBeforeWrite bool
	Unanalyzed      []string
	Heuristic       Heuristic
	// ShuffleSeed, unless 0, makes the analysis visit ops in a random order.
	ShuffleSeed           uint64
	IgnoreParallelRegions bool
	// AnalysisOnly records the decisions as attributes, and rewrites nothing. The two after it add more.
	AnalysisOnly, MarkConflicts, MarkAliasSets bool
	// MustInferMemorySpace allows no default space; EncodingIsMemorySpace takes it from the tensor type.
	MustInferMemorySpace, EncodingIsMemorySpace bool
	Alignment                                   int64
	// LinalgCopies copies with linalg.copy instead of memref.copy.
	LinalgCopies bool
	// AwaitTurn, if set, is called before the run reads or changes anything outside root, or calls a lowering.
	// Without FunctionBoundaries and AnalysisOnly, runs on sibling functions need nothing else to go on at once.
	AwaitTurn func()
}

// bufferizer is the state of one run.
type bufferizer struct {
	Options
	rw        *payload.Rewriter
	table     map[string]*model
	byDef     map[*payload.OpDef]*model
	symbols   payload.Symbols
	summaries map[*payload.Op]*summary
	// called holds the functions to which a call was rewritten, so that their types must stay.
	called     map[*payload.Op]bool
	types      typeMemo
	signatures map[header]*payload.Type
	globals    map[*payload.Op]*globalPool
	// The numbers of the next marks of a conflict and of a read-only buffer.
	conflicts, readOnly int
	// err is the first failure of the rewriting step.
	err error
}

func newBufferizer(rw *payload.Rewriter, options Options) *bufferizer {
	return &bufferizer{
		Options: options, rw: rw, table: models(), byDef: map[*payload.OpDef]*model{}, signatures: map[header]*payload.Type{},
		called: map[*payload.Op]bool{}, summaries: map[*payload.Op]*summary{}, globals: map[*payload.Op]*globalPool{},
	}
}

// OneShot bufferizes root and what is nested in it.
func OneShot(rw *payload.Rewriter, root *payload.Op, options Options) error {
	z := newBufferizer(rw, options)
	if err := z.lowerUserOps(root); err != nil {
		return err
	}
	units := z.units(root)
	plans := make([][]plannedCopy, len(units))
	for i, unit := range units {
		a, err := z.analyze(unit)
		if err != nil {
			return err
		}
		if z.AnalysisOnly {
			a.annotate()
		} else if plans[i], err = a.planCopies(); err != nil {
			return err
		}
	}
	if z.AnalysisOnly {
		return nil
	}
	if err := z.checkAllHaveModels(units); err != nil {
		return err
	}
	for i, unit := range units {
		z.insertCopies(plans[i])
		z.rewriteAll(unit)
		if z.err != nil {
			return z.err
		}
	}
	return nil
}

// units divides root into the ops that are analyzed and rewritten on their own, callees first.
func (z *bufferizer) units(root *payload.Op) []*payload.Op {
	if !root.Has(payload.SymbolTable) || root.Body() == nil {
		return []*payload.Op{root}
	}
	var units []*payload.Op
	for op := range root.Body().Ops() {
		if op.NumResults() > 0 || op.NumOperands() > 0 {
			return []*payload.Op{root}
		}
		if !op.Has(payload.SymbolTable) {
			units = append(units, op)
		}
	}
	if z.FunctionBoundaries {
		return z.calleesFirst(units)
	}
	return units
}

// walk visits root and the ops in it in post-order, except those in nested symbol tables.
func walk(root *payload.Op, visit func(*payload.Op)) {
	for _, region := range root.Regions() {
		for _, block := range region.Blocks() {
			for op := range block.Ops() {
				if !op.Has(payload.SymbolTable) {
					walk(op, visit)
				}
			}
		}
	}
	visit(root)
}

// Lowerings may build ops that have lowerings, to this depth.
const mostLoweringRounds = 32

// lowerUserOps rewrites the ops on tensors that have a Lowering and no model.
func (z *bufferizer) lowerUserOps(root *payload.Op) error {
	for range mostLoweringRounds {
		var pending []*payload.Op
		walk(root, func(op *payload.Op) {
			if z.model(op) == nil && payload.Impl[payload.Lowering](op.Def()) != nil && z.allows(op) && usesTensors(op) {
				pending = append(pending, op)
			}
		})
		lowered := false
		for _, op := range pending {
			if op.IsErased() {
				continue
			}
			z.awaitTurn()
			z.rw.InsertBefore(op)
			err := lowering.Of(op).Rewrite(z.rw, op)
			if err != nil && !errors.As(err, new(payload.NoMatch)) {
				return payload.AsDiagnostic(err, op.Loc())
			}
			if err != nil && !z.AllowUnknownOps {
				return op.Errorf("it must be lowered before it can be bufferized, and its lowering does not apply: %v", err)
			}
			lowered = lowered || err == nil
		}
		if !lowered {
			return nil
		}
	}
	return root.Errorf("its ops still had lowerings after %d rounds of lowering", mostLoweringRounds)
}

func (z *bufferizer) checkAllHaveModels(units []*payload.Op) (err error) {
	if z.AllowUnknownOps {
		return nil
	}
	for _, unit := range units {
		walk(unit, func(op *payload.Op) {
			if err == nil && z.model(op) == nil && z.allows(op) && usesTensors(op) && !op.IsDead() {
				err = op.Errorf("it works on tensors, and has no form on buffers").Helpf("%s", adviceFor(op))
			}
		})
	}
	return err
}

func adviceFor(op *payload.Op) string {
	switch {
	case op.Is(linalg.PackName, linalg.UnpackName):
		return "lower it first, with transform.structured.lower_" + strings.TrimPrefix(op.Name(), "linalg.")
	case op.Has(payload.Elementwise):
		return "run the pass convert-elementwise-to-linalg first"
	}
	return "rewrite it to other ops first, or allow unknown ops to leave it on tensors"
}

func (z *bufferizer) awaitTurn() {
	if z.AwaitTurn != nil {
		z.AwaitTurn()
	}
}

// fail records the first error of the rewriting step.
func (z *bufferizer) fail(err error) {
	if z.err == nil {
		z.err = err
	}
}
