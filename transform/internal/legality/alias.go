package legality

import (
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/memref"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/payload"
)

// origins lists the buffers that a memref may be a view of. It reports false if one is not known.
func origins(v *payload.Value, seen map[*payload.Value]bool, found []*payload.Value) ([]*payload.Value, bool) {
	if v = memref.Base(v); seen[v] {
		return found, true
	}
	seen[v] = true
	var sources []*payload.Value
	owner := v.Owner()
	switch loop, isLoop := scf.AsLoop(owner); {
	case owner == nil:
	case v.IsArg() && owner.Has(payload.Isolated) && v.Block() == owner.Body(),
		owner.Is("memref.alloc", "memref.alloca", "memref.get_global"):
		return append(found, v), true
	case owner.Is("arith.select"):
		sources = owner.Operands()[1:]
	case owner.Is(scf.IfName, "affine.if", scf.IndexSwitchName):
		for _, region := range owner.Regions() {
			sources = append(sources, region.Entry().Last().Operand(v.Index()))
		}
	case isLoop && !loop.IsParallel():
		sources = []*payload.Value{loop.InitUse(loop.CarriedBy(v)).Value(), loop.Yielded()[loop.CarriedBy(v)]}
	}
	for _, source := range sources {
		var known bool
		if found, known = origins(source, seen, found); !known {
			return nil, false
		}
	}
	return found, len(sources) > 0
}

// MayAlias reports whether two memrefs may be views of one buffer.
func MayAlias(a, b *payload.Value) bool {
	if memref.Base(a) == memref.Base(b) {
		return true
	}
	ofA, knownA := origins(a, map[*payload.Value]bool{}, nil)
	ofB, knownB := origins(b, map[*payload.Value]bool{}, nil)
	return !knownA || !knownB || slices.ContainsFunc(ofA, func(x *payload.Value) bool {
		return slices.ContainsFunc(ofB, func(y *payload.Value) bool {
			return x == y || x.Op().Is("memref.get_global") && y.Op().Is("memref.get_global") && x.Op().Attr("name") == y.Op().Attr("name")
		})
	})
}

// MayOverlap is MayAlias, except for subviews that are shown to have no element in common.
func MayOverlap(a, b *payload.Value) bool {
	for {
		x := a.DefinedBy("memref.subview")
		y := b.DefinedBy("memref.subview")
		switch {
		case x == nil || y == nil:
			return MayAlias(a, b)
		case x.Operand(0) == y.Operand(0):
			return !Disjoint(shaped.SliceOf(x), shaped.SliceOf(y))
		}
		a = x.Operand(0)
		b = y.Operand(0)
	}
}

// Disjoint reports whether two slices of one value are shown to have no element in common.
func Disjoint(a, b shaped.Slice) bool {
	var s bounds.Solver
	endsBefore := func(x, y shaped.Slice, dim int) bool {
		return s.AtMost(s.Index(x.Offsets[dim]).Plus(s.Index(x.Sizes[dim])), s.Index(y.Offsets[dim]))
	}
	for dim := range a.Offsets {
		if a.Strides[dim].Is(1) && b.Strides[dim].Is(1) && (endsBefore(a, b, dim) || endsBefore(b, a, dim)) {
			return true
		}
	}
	return false
}

// SameSlice reports whether two slices are shown to have the same offsets, sizes and strides.
func SameSlice(a, b shaped.Slice) bool {
	same := func(x, y []payload.Mixed) bool { return slices.EqualFunc(x, y, bounds.Equal) }
	return same(a.Offsets, b.Offsets) && same(a.Sizes, b.Sizes) && same(a.Strides, b.Strides)
}
