package affine

import (
	"slices"

	"github.com/tinytile/tinytile/payload"
)

// isScope reports whether the values defined directly in op are fixed for the affine ops inside it.
func isScope(op *payload.Op) bool {
	return op == nil || op.Has(payload.Isolated) || op.Is("gpu.launch", "gpu.func", "llvm.func", "test.affine_scope")
}

func isTopLevel(v *payload.Value) bool { return v.Block() != nil && isScope(v.Block().Parent()) }

// IsInductionVar reports whether v counts the iterations of an affine.for or affine.parallel.
func IsInductionVar(v *payload.Value) bool {
	return v.IsArg() && (v.Owner().Is(ParallelName) || v.Owner().Is(ForName) && v.Index() == 0)
}

// IsSymbol reports whether v is fixed for the affine ops in its scope, so that a map may multiply or divide by it.
func IsSymbol(v *payload.Value) bool { return new(classifier).isSymbol(v) }

// IsDim reports whether v may be a dimension of the map of an affine loop or access.
func IsDim(v *payload.Value) bool { return new(classifier).isDim(v) }

// classifier remembers the values it has accepted, since definitions share operands.
type classifier struct{ symbols, dims map[*payload.Value]bool }

func remember(known *map[*payload.Value]bool, v *payload.Value, test func(*payload.Value) bool) bool {
	answer, seen := (*known)[v]
	if !seen {
		if *known == nil {
			*known = map[*payload.Value]bool{}
		}
		(*known)[v] = false // Ends cycles, in IR that is not verified yet.
		answer = !slices.ContainsFunc(v.Op().Operands(), func(operand *payload.Value) bool { return !test(operand) })
		(*known)[v] = answer
	}
	return answer
}

func (c *classifier) isSymbol(v *payload.Value) bool {
	op := v.Op()
	switch {
	case !v.Type().IsIndex():
		return false
	case isTopLevel(v) || v.Constant() != nil:
		return true
	case op == nil:
		return false
	case op.Is("memref.dim", "tensor.dim"):
		return c.isFixedSize(op)
	}
	return op.IsSpeculatable() && remember(&c.symbols, v, c.isSymbol)
}

func (c *classifier) isFixedSize(dim *payload.Op) bool {
	source := dim.Operand(0)
	if isTopLevel(source) {
		return true
	}
	for source.DefinedBy("memref.cast") != nil {
		source = source.Op().Operand(0)
	}
	position, known := dim.Operand(1).ConstantInt()
	maker := source.DefinedBy("memref.alloc", "memref.view", "memref.subview")
	if !known || maker == nil || position < 0 || position >= int64(source.Type().Rank()) {
		return false
	}
	group := "sizes"
	if maker.Is("memref.alloc") {
		group = "dynamicSizes"
	}
	size := payload.JoinMixed(source.Type().Shape(), maker.Group(group))[position]
	return size.Value == nil || c.isSymbol(size.Value)
}

func (c *classifier) isDim(v *payload.Value) bool {
	return IsInductionVar(v) || c.isSymbol(v) ||
		v.Op().Is(ApplyName, LinearizeName, DelinearizeName) && remember(&c.dims, v, c.isDim)
}
