package canon

import (
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/payload"
)

// The patterns of this file serve tensors and memrefs alike.
var regroupings = []string{"tensor.expand_shape", "tensor.collapse_shape", "memref.expand_shape", "memref.collapse_shape"}

const errGroupsCross = payload.NoMatch("the groups of the two reshapes do not nest")

// regroupingBefore returns the op of a kind, in op's dialect, that gives op's source, if no layout is involved.
func regroupingBefore(op *payload.Op, kind string) *payload.Op {
	first := op.Operand(0).Op()
	if !first.Is(regroupings...) || !strings.HasSuffix(first.Name(), kind) ||
		!memref.HasIdentityLayout(first.Operand(0).Type()) ||
		!memref.HasIdentityLayout(op.Operand(0).Type()) || !memref.HasIdentityLayout(op.Result(0).Type()) {
		return nil
	}
	return first
}

// replaceByRegrouping replaces op by one reshape of source. sizes is needed only if that expands.
func replaceByRegrouping(
	rw *payload.Rewriter, op *payload.Op, source *payload.Value, groups shaped.Reassociation, sizes func() []payload.Mixed,
) error {
	t := op.Result(0).Type()
	switch from := source.Type(); {
	case from.Rank() > t.Rank():
		collapsed := t.WithShape(groups.Collapse(from.Shape()))
		if t.IsMemRef() {
			collapsed = memref.CollapsedType(from, groups)
		}
		return replaceThroughCast(rw, op, rw.Create(op.Dialect()+".collapse_shape", groups.CollapseSpec(source, collapsed)).Result(0))
	case from.Rank() < t.Rank():
		source = castShaped(rw.Builder, source, from.WithShape(groups.Collapse(t.Shape())))
		rw.ReplaceWithNew(op, op.Dialect()+".expand_shape", groups.ExpandSpec(rw.Builder, source, t, sizes()))
		return nil
	}
	return replaceThroughCast(rw, op, source)
}

// expand(expand(x)) => expand(x), and collapse(collapse(x)) => collapse(x)
func chainRegroupings(rw *payload.Rewriter, op *payload.Op) error {
	first := regroupingBefore(op, op.Name())
	if first == nil {
		return errOtherProducer
	}
	coarse := shaped.ReassociationOf(op)
	fine := shaped.ReassociationOf(first)
	if strings.HasSuffix(op.Name(), "expand_shape") {
		coarse, fine = fine, coarse
	}
	return replaceByRegrouping(rw, op, first.Operand(0), coarse.Compose(fine), func() []payload.Mixed { return shaped.OutputShape(op) })
}

// collapse(expand(x)) => one reshape or cast of x, if the groups of one are unions of the other's.
func collapseOfExpand(rw *payload.Rewriter, op *payload.Op) error {
	expand := regroupingBefore(op, "expand_shape")
	if expand == nil || expand.Operand(0).Type() == op.Result(0).Type() {
		return errOtherProducer
	}
	fine := shaped.ReassociationOf(op)
	coarse := shaped.ReassociationOf(expand)
	if len(coarse) > len(fine) {
		fine, coarse = coarse, fine
	}
	counts := make([]int, len(coarse))
	next := 0
	for i, group := range coarse {
		end := slices.IndexFunc(fine, func(part []int64) bool { return part[len(part)-1] == group[len(group)-1] }) + 1
		if end == 0 {
			return errGroupsCross
		}
		counts[i] = end - next
		next = end
	}
	return replaceByRegrouping(rw, op, expand.Operand(0), shaped.GroupsOfSizes(counts...), func() []payload.Mixed {
		sizes := shaped.Statics(op.Result(0).Type().Shape())
		for i, group := range shaped.ReassociationOf(op) {
			if sizes[i].Const == payload.Dynamic {
				sizes[i] = productOfSizes(rw.Builder, shaped.InGroup(shaped.OutputShape(expand), group)).Mixed()
			}
		}
		return sizes
	})
}

func productOfSizes(b *payload.Builder, sizes []payload.Mixed) *payload.Value {
	constant := int64(1)
	factors := []*payload.Value{}
	for _, size := range sizes {
		if n, ok := size.Known(); ok {
			constant *= n
		} else {
			factors = append(factors, size.Value)
		}
	}
	if constant != 1 || len(factors) == 0 {
		factors = append(factors, b.Index(constant))
	}
	product := factors[0]
	for _, factor := range factors[1:] {
		product = b.Value("arith.muli", product, factor)
	}
	return product
}

// expand(collapse(x)) => one reshape of x, if the shapes determine its groups.
func expandOfCollapse(rw *payload.Rewriter, op *payload.Op) error {
	collapse := regroupingBefore(op, "collapse_shape")
	if collapse == nil || collapse.Operand(0).Type().Rank() == op.Result(0).Type().Rank() {
		return errOtherProducer
	}
	long := collapse.Operand(0).Type().Shape()
	short := op.Result(0).Type().Shape()
	longGroups := shaped.ReassociationOf(collapse)
	shortGroups := shaped.ReassociationOf(op)
	if len(long) < len(short) {
		long, short = short, long
		longGroups, shortGroups = shortGroups, longGroups
	}
	if len(longGroups) == 0 && len(short) > 0 {
		longGroups = shaped.GroupsOfSizes(len(long))
		shortGroups = shaped.GroupsOfSizes(len(short))
	}
	var counts []int
	for i := range longGroups {
		from := shaped.InGroup(long, longGroups[i])
		to := shaped.InGroup(short, shortGroups[i])
		if shaped.NumDynamic(from) > 1 && shaped.NumDynamic(to) > 1 {
			return errGroupsCross
		}
		if slices.Equal(from, to) {
			counts = append(counts, slices.Repeat([]int{1}, len(from))...)
			continue
		}
		groups, ok := shaped.InferReassociation(from, to)
		if !ok || len(from) < len(to) {
			return errGroupsCross
		}
		for _, group := range groups {
			counts = append(counts, len(group))
		}
	}
	return replaceByRegrouping(rw, op, collapse.Operand(0), shaped.GroupsOfSizes(counts...), func() []payload.Mixed {
		return shaped.OutputShape(op)
	})
}

// expand(cast(x)) with constant sizes => cast(expand(cast(x))), more static
func expandOfTensorCast(rw *payload.Rewriter, op *payload.Op) error {
	uncast := tensor.Uncast(op.Operand(0))
	if uncast == op.Operand(0) {
		return errNoLossyCast
	}
	t := op.Result(0).Type()
	groups := shaped.ReassociationOf(op)
	sizes := shaped.OutputShape(op)
	for i, group := range groups {
		part := shaped.InGroup(sizes, group)
		if uncast.Type().Dim(i) != payload.Dynamic {
			copy(part, shaped.FoldedSizes(part))
		}
	}
	expanded := t.WithShape(shaped.ShapeOf(sizes))
	collapsed := op.Operand(0).Type().WithShape(groups.Collapse(expanded.Shape()))
	if slices.Equal(sizes, shaped.OutputShape(op)) || !tensor.CanCast(uncast.Type(), collapsed) {
		return errNoConstantSize
	}
	source := tensor.Cast(rw.Builder, op.Operand(0), collapsed)
	return replaceThroughCast(rw, op, tensor.ExpandShape(rw.Builder, source, expanded, groups, sizes))
}

// collapse(cast(x)) => cast(collapse(x))
func collapseOfCast(rw *payload.Rewriter, op *payload.Op) error {
	source := memref.Uncast(tensor.Uncast(op.Operand(0)))
	groups := shaped.ReassociationOf(op)
	if source == op.Operand(0) {
		return errNoLossyCast
	}
	t := op.Result(0).Type().WithShape(groups.Collapse(source.Type().Shape()))
	if t.IsMemRef() {
		t = memref.CollapsedType(source.Type(), groups)
		if possible, _ := memref.Contiguity(source.Type(), groups); !possible || !memref.CanCast(t, op.Result(0).Type()) {
			return payload.NoMatch("the source of the cast is not contiguous")
		}
	}
	if t == op.Result(0).Type() {
		rw.SetOperand(op, 0, source)
		return nil
	}
	return replaceThroughCast(rw, op, rw.Create(op.Name(), groups.CollapseSpec(source, t)).Result(0))
}

// reshape(splat(x)) => splat(x), and reshape(from_elements(xs)) => from_elements(xs)
func regroupElements(rw *payload.Rewriter, op *payload.Op) error {
	source := op.Operand(0).DefinedBy("tensor.splat", "tensor.from_elements")
	if source == nil || !op.Operand(0).Type().IsStatic() || !op.Result(0).Type().IsStatic() {
		return errOtherProducer
	}
	rw.ReplaceWithNew(op, source.Name(), payload.Spec{Args: source.Operands(), Results: op.ResultTypes()})
	return nil
}
