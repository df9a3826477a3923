package views

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/affine"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

var computedViews = []string{"memref.subview", "memref.expand_shape", "memref.collapse_shape"}

// ExpandStridedMetadata spells out the offsets, sizes and strides of views as index arithmetic.
func ExpandStridedMetadata() []*payload.Pattern {
	return []*payload.Pattern{
		{Name: "view-to-reinterpret-cast", Roots: computedViews, Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
			base, layout := resolve(rw.Builder, op)
			rw.Replace(op, reinterpret(rw.Builder, base, op.Result(0).Type(), layout))
			return nil
		}},
		{Name: "metadata-of-view", Root: "memref.extract_strided_metadata", Rewrite: resolveMetadata},
		{Name: "pointer-of-view", Root: "memref.extract_aligned_pointer_as_index",
			Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
				source := trait.ViewSource(op.Operand(0))
				if source == nil || op.Operand(0).Op().Is("memref.view", "memref.memory_space_cast") {
					return errNoView
				}
				rw.SetOperand(op, 0, source)
				return nil
			}},
	}
}

// reinterpret builds a reinterpret_cast that has as constants all that t states.
func reinterpret(b *payload.Builder, base *payload.Value, t *payload.Type, layout memref.Layout) *payload.Value {
	return memref.ReinterpretCast(b, base, t, layout.Refined(t))
}

// resolve computes the layout of one of computedViews from that of its source.
func resolve(b *payload.Builder, op *payload.Op) (*payload.Value, memref.Layout) {
	base, source := memref.ExtractStridedMetadata(b, op.Operand(0))
	layout := memref.Layout{Offset: source.Offset}
	t := op.Result(0).Type()
	switch {
	case op.Is("memref.subview"):
		slice := shaped.SliceOf(op)
		dropped := memref.SubViewOp{Op: op}.Dropped()
		sum := affine.S(0)
		terms := []payload.Mixed{source.Offset}
		for i, stride := range source.Strides {
			layout.Strides = append(layout.Strides, product(b, slice.Strides[i], stride))
			sum = sum.Add(affine.S(2*i + 1).Mul(affine.S(2*i + 2)))
			terms = append(terms, slice.Offsets[i], stride)
		}
		layout = memref.Layout{
			Offset: affine.Apply(b, sum, terms...), Sizes: shaped.Kept(slice.Sizes, dropped), Strides: shaped.Kept(layout.Strides, dropped),
		}
	case op.Is("memref.expand_shape"):
		layout.Sizes = shaped.OutputShape(op)
		layout.Strides = shaped.Repeated(1, t.Rank())
		for i, group := range shaped.ReassociationOf(op) {
			expandGroup(b, source.Sizes[i], source.Strides[i], shaped.InGroup(t.Shape(), group),
				shaped.InGroup(layout.Sizes, group), shaped.InGroup(layout.Strides, group))
		}
	default:
		for _, group := range shaped.ReassociationOf(op) {
			layout.Sizes = append(layout.Sizes, product(b, shaped.InGroup(source.Sizes, group)...))
			for len(group) > 1 && source.Sizes[group[len(group)-1]].Is(1) {
				group = group[:len(group)-1]
			}
			layout.Strides = append(layout.Strides, source.Strides[group[len(group)-1]])
		}
	}
	return base, layout.Refined(t)
}

// expandGroup fills in the strides of the dimensions that one is split into. If only one of their
// sizes is dynamic, it is computed from the whole, so that the result depends only on the source.
func expandGroup(b *payload.Builder, size, stride payload.Mixed, shape []int64, sizes, strides []payload.Mixed) {
	for dim := range shape {
		strides[dim] = product(b, append(slices.Clip(sizes[dim+1:]), stride)...)
	}
	open := slices.Index(shape, payload.Dynamic)
	if shaped.NumDynamic(shape) != 1 || slices.Contains(shape, 0) {
		return
	}
	for dim := range open {
		strides[dim] = affine.Apply(b,
			affine.S(0).FloorDiv(payload.ConstExpr(shaped.Product(shape[:dim+1]))).Mul(affine.S(1)), size, stride)
	}
	sizes[open] = affine.FloorDiv(b, size, payload.Static(shaped.Product(shape[:open])*shaped.Product(shape[open+1:])))
}

func product(b *payload.Builder, factors ...payload.Mixed) payload.Mixed {
	e := payload.ConstExpr(1)
	for i := range factors {
		e = e.Mul(affine.S(i))
	}
	return affine.Apply(b, e, factors...)
}

// contiguous is the layout of a row-major buffer.
func contiguous(b *payload.Builder, sizes []payload.Mixed) memref.Layout {
	layout := memref.Layout{Sizes: sizes}
	for i := range sizes {
		layout.Strides = append(layout.Strides, product(b, sizes[i+1:]...))
	}
	return layout
}

// extract_strided_metadata(op(m)) => what op makes of the metadata of m
func resolveMetadata(rw *payload.Rewriter, op *payload.Op) error {
	var base *payload.Value
	var layout memref.Layout
	b := rw.Builder
	source := op.Operand(0)
	def := source.Op()
	t := source.Type()
	switch {
	case def.Is(computedViews...):
		base, layout = resolve(b, def)
	case def.Is("memref.alloc", "memref.alloca", "memref.get_global") && t.Layout() == nil:
		base = source
		layout = contiguous(b, payload.JoinMixed(t.Shape(), def.Operands()))
		if op.Result(0).IsUsed() && t.Rank() > 0 {
			base = memref.ReinterpretCast(b, source, op.Result(0).Type(), memref.Layout{})
		}
	case def == nil || def.NumOperands() == 0 || !memref.IsStrided(def.Operand(0).Type()):
		return errNoView
	case def.Is("memref.extract_strided_metadata"):
		base = source
	case def.Is("memref.reinterpret_cast"):
		base, _ = memref.ExtractStridedMetadata(b, def.Operand(0))
		layout = memref.LayoutOf(def)
	case def.Is("memref.cast", "memref.assume_alignment", "memref.memory_space_cast"):
		base, layout = memref.ExtractStridedMetadata(b, def.Operand(0))
		layout = layout.Refined(t)
		if base.Type() != op.Result(0).Type() {
			base = b.Create(def.Name(), payload.Spec{Args: []*payload.Value{base}, Results: op.ResultTypes()[:1]}).Result(0)
		}
	default:
		return errNoView
	}
	if !op.Result(0).IsUsed() {
		base = nil
	}
	rw.Replace(op, append([]*payload.Value{base}, b.IndexValues(layout.Entries())...)...)
	return nil
}

// ExpandReshapes turns each memref.reshape to a known rank into a memref.reinterpret_cast.
func ExpandReshapes() []*payload.Pattern {
	return []*payload.Pattern{{Name: "reshape-to-reinterpret-cast",
		Root: "memref.reshape", Rewrite: func(rw *payload.Rewriter, op *payload.Op) error {
			t := op.Result(0).Type()
			if !t.IsRanked() {
				return payload.NoMatch("its result has no known rank")
			}
			b := rw.Builder
			layout := memref.Layout{Sizes: shaped.Statics(t.Shape()), Strides: make([]payload.Mixed, t.Rank())}
			stride := payload.Static(1)
			for dim, size := range slices.Backward(t.Shape()) {
				if size == payload.Dynamic {
					layout.Sizes[dim] = arith.Cast(b, memref.Load(b, op.Operand(1), b.Index(int64(dim))), payload.Index, false).Mixed()
				}
				layout.Strides[dim] = stride
				if stride.Value == nil && size != payload.Dynamic {
					stride.Const *= size
				} else if dim > 0 {
					stride = b.Value("arith.muli", b.IndexValue(stride), b.IndexValue(layout.Sizes[dim])).Mixed()
				}
			}
			rw.Replace(op, memref.ReinterpretCast(b, op.Operand(0), t, layout))
			return nil
		}}}
}
