package lowertosa

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/tosa"
	"github.com/tinytile/tinytile/payload"
)

func elementwise(l *lowering) (value, error) {
	count := len(tosa.Data(l.op))
	body := scalarRules()[l.op.Name()](l)
	if body == nil {
		return nil, fmt.Errorf("it is not defined on %v", l.op.Operand(count-1).Type().Elem())
	}
	inputs, sizes := l.broadcast(l.in[:count])
	// Zero points and shifts are operands only if some are not constants.
	if slices.ContainsFunc(l.in[count:], func(v value) bool { return tosa.Splat(v) == nil }) {
		inputs = append(inputs, l.in[count:]...)
	}
	shape := shaped.ShapeOf(sizes)
	maps := make([]*payload.AffineMap, len(inputs))
	for i, input := range inputs {
		indices := make([]*payload.AffineExpr, input.Type().Rank())
		for dim, size := range input.Type().Shape() {
			indices[dim] = payload.DimExpr(dim)
			if size == 1 && (dim >= len(shape) || shape[dim] != 1) {
				indices[dim] = payload.ConstExpr(0)
			}
		}
		maps[i] = payload.MapOf(len(shape), 0, indices...)
	}
	return l.generic(inputs, maps, tensor.Empty(l.Builder, sizes, l.result.Elem()), body), nil
}

// broadcast finds the sizes of an elementwise result. It returns the operands with each dynamic size
// widened to that, as a size that turns out to be 1 must be.
func (s scalars) broadcast(operands values) (values, []payload.Mixed) {
	sizes := make([]payload.Mixed, operands[0].Type().Rank())
	// An operand that alone decides a size needs no test.
	deciders := make(values, len(sizes))
	for dim := range sizes {
		sizes[dim] = payload.Static(1)
		var open values
		for _, v := range operands {
			if size := v.Type().Dim(dim); size == payload.Dynamic {
				open = append(open, v)
			} else if size > 1 {
				sizes[dim] = payload.Static(size)
			}
		}
		if sizes[dim].Const > 1 || len(open) == 0 {
			continue
		}
		size := s.dim(open[0], dim)
		for _, v := range open[1:] {
			size = s.do("maxui", size, s.dim(v, dim))
		}
		sizes[dim] = size.Mixed()
		if len(open) == 1 {
			deciders[dim] = open[0]
		}
	}
	widened := slices.Clone(operands)
	for i := range widened {
		for dim, size := range sizes {
			if widened[i].Type().Dim(dim) == payload.Dynamic && widened[i] != deciders[dim] {
				widened[i] = s.widenIfUnit(widened[i], dim, size)
			}
		}
	}
	return widened, sizes
}

func (s scalars) widenIfUnit(v value, dim int, to payload.Mixed) value {
	t := v.Type()
	widen := func(b *payload.Builder) values {
		s := s.inside(b)
		sizes := shaped.Statics(t.Shape())
		indices := slices.Clone(payload.IdentityMap(t.Rank()).Results())
		for i := range sizes {
			if i != dim && t.Dim(i) == payload.Dynamic {
				sizes[i] = s.dim(v, i).Mixed()
			}
		}
		sizes[dim] = to
		indices[dim] = payload.ConstExpr(0)
		copied := s.generic(values{v}, []*payload.AffineMap{payload.MapOf(t.Rank(), 0, indices...)},
			tensor.Empty(b, sizes, t.Elem()), first)
		return values{tensor.Cast(b, copied, t)}
	}
	isUnit := s.compare("eq", s.dim(v, dim), s.Index(1))
	return scf.BuildIf(s.Builder, isUnit, widen, func(*payload.Builder) values { return values{v} }).Result(0)
}
