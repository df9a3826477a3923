package dealloc

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
)

// Lower replaces each bufferization.dealloc in root by conditional memref.dealloc ops.
func Lower(rw *payload.Rewriter, root *payload.Op) {
	for _, op := range root.Find(bufferization.DeallocName) {
		rw.InsertBefore(op)
		rw.Replace(op, lowerDealloc(rw.Builder, op.Group("memrefs"), op.Group("conditions"), op.Group("retained"))...)
	}
}

// lowerDealloc compares addresses, so that an allocation is freed once, and not if it is retained.
// A buffer is freed if its condition holds, no retained buffer has its address, and no earlier one that was freed has.
// A retained buffer is owned afterwards if one with its address would have been freed.
func lowerDealloc(b *payload.Builder, freed, conditions, retained []*payload.Value) []*payload.Value {
	combine := func(name string, x, y *payload.Value) *payload.Value {
		if x == nil {
			return y
		}
		return b.Value(name, x, y)
	}
	not := func(v *payload.Value) *payload.Value { return b.Value("arith.xori", v, b.Constant(payload.Bool(true))) }
	var addresses []*payload.Value
	if len(freed) > 0 && len(freed)+len(retained) > 1 {
		for _, buffer := range slices.Concat(freed, retained) {
			addresses = append(addresses, b.Value("memref.extract_aligned_pointer_as_index", buffer))
		}
	}
	results := make([]*payload.Value, len(retained))
	for i, buffer := range freed {
		var unshared *payload.Value
		for j := range retained {
			differs := arith.CmpI(b, "ne", addresses[i], addresses[len(freed)+j])
			unshared = combine("arith.andi", unshared, differs)
			results[j] = combine("arith.ori", results[j], b.Value("arith.andi", not(differs), conditions[i]))
		}
		for j := range i {
			freedAlready := b.Value("arith.andi", arith.CmpI(b, "eq", addresses[i], addresses[j]), conditions[j])
			unshared = combine("arith.andi", unshared, not(freedAlready))
		}
		scf.BuildIf(b, combine("arith.andi", unshared, conditions[i]), func(b *payload.Builder) []*payload.Value {
			memref.Dealloc(b, buffer)
			return nil
		}, nil)
	}
	for j := range results {
		if results[j] == nil {
			results[j] = b.Constant(payload.Bool(false))
		}
	}
	return results
}

// ToMemRef replaces the bufferization.clone and bufferization.dealloc ops in root by memref ops.
func ToMemRef(rw *payload.Rewriter, root *payload.Op) error {
	clones := root.Find(bufferization.CloneName)
	for _, op := range clones {
		if t := op.Result(0).Type(); !t.IsRanked() || !memref.CanCast(t.WithLayout(nil), t) {
			return op.Errorf("a copy is a new contiguous buffer, which cannot have the type %v", t)
		}
	}
	for _, op := range clones {
		rw.InsertBefore(op)
		source := op.Operand(0)
		t := op.Result(0).Type()
		sizes := shaped.SizesFor(rw.Builder, t, shaped.Sizes(rw.Builder, source))
		copied := memref.Cast(rw.Builder, memref.Alloc(rw.Builder, t.WithLayout(nil), sizes...), t)
		memref.Copy(rw.Builder, source, copied)
		rw.Replace(op, copied)
	}
	Lower(rw, root)
	return nil
}

// ExpandReallocs replaces each memref.realloc in root by a copy to a new buffer if it grows, and a view if not.
func ExpandReallocs(rw *payload.Rewriter, root *payload.Op, freeOld bool) {
	for _, op := range root.Find("memref.realloc") {
		rw.InsertBefore(op)
		old := op.Operand(0)
		t := op.Result(0).Type()
		dynamicSize := op.Group("dynamicResultSize")
		oldSize := shaped.Statics(old.Type().Shape())
		newSize := payload.JoinMixed(t.Shape(), dynamicSize)
		if !old.Type().IsStatic() {
			oldSize[0] = rw.Value("memref.dim", old, rw.Index(0)).Mixed()
		}
		grow := func(b *payload.Builder) []*payload.Value {
			larger := b.Create("memref.alloc", memref.AllocSpec(t, dynamicSize, op.Int("alignment"))).Result(0)
			if t.IsStatic() && old.Type().IsStatic() && t.Dim(0) < old.Type().Dim(0) {
				return []*payload.Value{larger} // This branch never runs, and its slice would not be valid.
			}
			memref.Copy(b, old, memref.SubView(b, larger, shaped.Whole(oldSize)))
			if freeOld {
				memref.Dealloc(b, old)
			}
			return []*payload.Value{larger}
		}
		shrink := func(b *payload.Builder) []*payload.Value {
			return []*payload.Value{memref.ReinterpretCast(b, old, t, memref.Layout{Sizes: newSize, Strides: shaped.Repeated(1, 1)})}
		}
		grows := arith.CmpI(rw.Builder, "ult", rw.IndexValue(oldSize[0]), rw.IndexValue(newSize[0]))
		rw.ReplaceOp(op, scf.BuildIf(rw.Builder, grows, grow, shrink).Op)
	}
}
