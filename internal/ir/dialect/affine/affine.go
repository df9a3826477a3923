// Package affine defines the affine dialect, and the index arithmetic that other dialects build with.
package affine

import "github.com/tinytile/tinytile/payload"

// The names of the ops that other packages look for.
const (
	ApplyName       = "affine.apply"
	MinName         = "affine.min"
	MaxName         = "affine.max"
	ForName         = "affine.for"
	IfName          = "affine.if"
	ParallelName    = "affine.parallel"
	YieldName       = "affine.yield"
	LoadName        = "affine.load"
	StoreName       = "affine.store"
	LinearizeName   = "affine.linearize_index"
	DelinearizeName = "affine.delinearize_index"
)

// Ops returns the definitions of the dialect.
func Ops() []*payload.OpDef {
	return []*payload.OpDef{
		&applyDef, &minDef, &maxDef, &linearizeDef, &delinearizeDef, &forDef, &ifDef, &parallelDef, &yieldDef,
		&loadDef, &storeDef, &vectorLoadDef, &vectorStoreDef, &prefetchDef, &dmaStartDef, &dmaWaitDef,
	}
}

// verifyInputs checks that there is one operand for each input of a map, and that each may fill it.
func verifyInputs(op *payload.Op, what string, a Applied) error {
	if err := verifyInputCount(op, what, a); err != nil {
		return err
	}
	var class classifier
	for i, v := range a.Operands {
		if i < a.Map.NumDims() && !class.isDim(v) {
			return op.Errorf("dimension %d of its %s is neither an affine loop's variable, a symbol nor an affine function of those",
				i, what)
		}
		if i >= a.Map.NumDims() && !class.isSymbol(v) {
			return op.Errorf("symbol %d of its %s must be an index that is fixed for the whole function", i-a.Map.NumDims(), what)
		}
	}
	return nil
}

func verifyInputCount(op *payload.Op, what string, a Applied) error {
	if len(a.Operands) != a.Map.NumInputs() {
		return op.Errorf("its %s has %d dimensions and %d symbols, but %d operands",
			what, a.Map.NumDims(), a.Map.NumSymbols(), len(a.Operands))
	}
	return nil
}
