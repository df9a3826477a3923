package builtin

import (
	"slices"

	"github.com/tinytile/tinytile/handles"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform"
	"github.com/tinytile/tinytile/transform/internal/structured/elementwise"
	"github.com/tinytile/tinytile/transform/internal/vector/registers"
)

var elementwiseOps = []*payload.OpDef{
	{
		Name: "transform.tinytile.fuse_elementwise", Operands: targetOperand, Results: oneResult, Format: functionalFormat,
		Doc: "Fuses the ops of the handle with each other, and with no others: " +
			"each elementwise producer into its consumers, through any reshapes in the handle. " +
			"A producer with several users is computed again in each. " +
			"With `siblings`, independent ops over the same loops then become one op with several results. " +
			"`cheap_only` fuses only where no element is then computed twice, and passes over ops on memrefs. " +
			"It returns the structured ops that are left. Silenceable unless every op is a reshape or a structured op on tensors.",
		Attrs: []payload.AttrSlot{{Name: "siblings", Kind: payload.Unit}, {Name: "cheap_only", Kind: payload.Unit}},
		Impls: []any{&transform.Semantics{Consumes: onTarget, WritesPayload: true, Apply: fuseElementwise}},
	},
	{
		Name: "transform.structured.flatten_elementwise", Operands: targetOperand, Results: oneResult, Format: functionalFormat,
		Doc:   "Makes each elementwise op work on one dimension. Silenceable if an operand is transposed, broadcast or not contiguous.",
		Impls: []any{&replacesStructured, &transform.Semantics{Consumes: onTarget, WritesPayload: true, Each: flattenElementwise}},
	},
}

// addsNoWork allows a producer that only moves data, or whose every element is used once. A product keeps its plain operands.
func addsNoWork(use *payload.Use) bool {
	producer, isProducer := linalg.AsStructured(use.Value().Op())
	consumer, isConsumer := linalg.AsStructured(use.Owner())
	if !isProducer || !isConsumer {
		return false
	}
	isFree := producer.Forwards() || elementwise.SingleUse(use) && consumer.Maps()[use.Index()].IsPermutation()
	// Only an op of two inputs is a product, and finding the roles of one that has gathered hundreds takes long.
	return isFree && (consumer.NumInputs() != 2 || registers.RolesOf(consumer).Shared < 0)
}

func fuseElementwise(s transform.State, op *payload.Op) ([]handles.Binding, error) {
	targets := s.Ops(op.Operand(0))
	var allow elementwise.Control
	if op.Flag("cheap_only") {
		allow = addsNoWork
		targets = slices.DeleteFunc(targets, func(target *payload.Op) bool { return target.NumResults() == 0 })
	}
	for _, target := range targets {
		structured, isStructured := linalg.AsStructured(target)
		isReshape := target.Is("tensor.expand_shape", "tensor.collapse_shape")
		if !isReshape && (!isStructured || !structured.OnTensors()) {
			return nil, transform.Silenceable(target, "only reshapes and structured ops on tensors can be fused, not this %s",
				target.Name())
		}
	}
	left, err := elementwise.Chosen(s.Rewriter(), targets, op.Flag("siblings"), allow)
	return []handles.Binding{handles.Ops(left...)}, err
}

func flattenElementwise(s transform.State, _, target *payload.Op) ([]handles.Binding, error) {
	return onStructured(target, func(op linalg.Structured) (linalg.Structured, error) {
		return elementwise.Flatten(s.Rewriter(), op)
	})
}
