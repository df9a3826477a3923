package lowertosa

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/tosa"
	"github.com/tinytile/tinytile/payload"
)

func (l *lowering) pooledSize(dim int) value {
	if dim == 0 || dim == 3 {
		return l.size(l.in[0], dim)
	}
	return l.places(dim-1, l.Index(l.op.Ints("kernel")[dim-1]), 1)
}

func (l *lowering) pool(name string, input, init value) linalg.Structured {
	window := tensor.EmptyOf(l.Builder, payload.TensorOf(l.op.Ints("kernel"), init.Type().Elem()))
	return linalg.Named(l.Builder, name, values{input, window}, values{init},
		windowSteps(payload.VectorOf, l.op.Ints("stride"), []int64{1, 1})...)
}

func maxPool(l *lowering) (value, error) {
	elem := l.result.Elem()
	least := extreme(elem, false, l.unsigned())
	input := l.paddedInput(func() value { return l.Constant(least) })
	pool := l.pool(l.bySign("linalg.pooling_nhwc_max", "linalg.pooling_nhwc_max_unsigned"),
		input, l.fill(l.empty(l.result, l.pooledSize), least))
	if !tosa.IgnoresNaN(l.op) {
		return pool.Result(0), nil
	}
	numbers := pool.Nest().Build(l.Builder, func(b *payload.Builder, x values) values {
		s := l.inside(b)
		return values{s.pick(s.isNaN(x[0]), x[2], s.do("maximumf", x[2], x[0]))}
	})
	l.Rewriter().Erase(pool.Op)
	return numbers.Result(0), nil
}

func averagePool(l *lowering) (value, error) {
	sum := l.op.Attr("acc_type").(*payload.Type)
	sizes := dynamicSizes(l.result, l.pooledSize)
	input := l.paddedInput(func() value { return l.number(l.result.Elem(), 0) })
	if l.unsigned() {
		input = l.generic(values{input}, nil, l.empty(input.Type().WithElem(sum), l.sizesOf(input)), func(s scalars, x values) value {
			return s.extend(sum, x[0], true)
		})
	}
	init := l.fill(tensor.EmptyOf(l.Builder, l.result.WithElem(sum), sizes...), arith.Zero(sum))
	sums := l.pool("linalg.pooling_nhwc_sum", input, init).Result(0)
	last := values{l.with("subi", l.size(sums, 1), 1), l.with("subi", l.size(sums, 2), 1)}

	return l.generic(values{sums}, nil, tensor.EmptyOf(l.Builder, l.result, sizes...), func(s scalars, x values) value {
		count := s.to(payload.I32, s.do("muli", l.covered(s, 0, last[0]), l.covered(s, 1, last[1])))
		if sum.IsFloat() {
			return s.convert(l.result.Elem(), s.do("divf", x[0], s.to(sum, count)))
		}
		return l.integerAverage(s, x[0], count)
	}), nil
}

// covered is how much of the window that a body computes lies outside the padding, in one spatial dimension.
func (l *lowering) covered(s scalars, spatial int, last value) value {
	pad := l.op.Ints("pad")[2*spatial:]
	extent := s.Index(l.op.Ints("kernel")[spatial])
	steps := linalg.Index(s.Builder, 1+spatial)
	for end := range 2 {
		if pad[end] == 0 {
			continue
		}
		if end == 1 {
			steps = s.do("subi", last, steps)
		}
		extent = s.do("addi", extent, s.with("minsi", s.with("subi", s.with("muli", steps, l.op.Ints("stride")[spatial]), pad[end]), 0))
	}
	return s.do("maxsi", s.Index(1), extent)
}

// integerAverage divides as the TOSA specification does: by a multiplication and a shift.
func (l *lowering) integerAverage(s scalars, sum, count value) value {
	if !tosa.IsZero(l.in[1]) {
		sum = s.do("subi", sum, s.do("muli", s.to(sum.Type(), count), s.zeroPoint(sum.Type(), l.in[1], l.unsigned())))
	}
	bits := s.do("subi", s.number(payload.I32, 32), s.Value("math.ctlz", s.with("subi", count, 1)))
	numerator := s.do("shli", s.number(payload.I64, 1<<30+1), s.extend(payload.I64, bits, true))
	multiplier := s.to(payload.I32, s.do("divui", numerator, s.extend(payload.I64, count, true)))
	average := s.scale(sum, multiplier, s.with("addi", s.to(payload.I8, bits), 30), "SINGLE_ROUND")
	if !tosa.IsZero(l.in[2]) {
		average = s.do("addi", average, s.zeroPoint(payload.I32, l.in[2], l.unsigned()))
	}
	return s.saturate(l.result.Elem(), average, l.unsigned())
}
