package lowertosa

import (
	"errors"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/tosa"
	"github.com/tinytile/tinytile/payload"
)

// scale makes a tosa.apply_scale.
func (s scalars) scale(x, multiplier, shift value, rounding string) value {
	mode := payload.NamedAttr{Name: "rounding_mode", Value: payload.DialectAttr{Name: "tosa.rounding_mode", Body: rounding}}
	return s.Create(tosa.ApplyScaleName, payload.Spec{
		Args: values{x, multiplier, shift}, Results: []*payload.Type{payload.I32}, Attrs: []payload.NamedAttr{mode},
	}).Result(0)
}

var errInexact = errors.New("INEXACT_ROUND does not say how to round; use SINGLE_ROUND or DOUBLE_ROUND")

func applyScale(l *lowering) (value, error) {
	if l.op.Text("rounding_mode") == "INEXACT_ROUND" {
		return nil, errInexact
	}
	x := l.in[0]
	one := l.number(payload.I64, 1)
	shift32 := l.extend(payload.I32, l.in[2], true)
	shift := l.extend(payload.I64, shift32, true)
	product := l.do("muli", l.to(payload.I64, x), l.to(payload.I64, l.in[1]))
	rounded := l.do("addi", product, l.do("shrui", l.do("shli", one, shift), one))
	if l.op.Text("rounding_mode") == "DOUBLE_ROUND" {
		away := l.pick(l.compare("sge", x, l.number(x.Type(), 0)), l.number(payload.I64, 1<<30), l.number(payload.I64, -1<<30))
		rounded = l.pick(l.compare("sgt", shift32, l.number(payload.I32, 31)), l.do("addi", away, rounded), rounded)
	}
	return l.to(l.result, l.do("shrsi", rounded, shift)), nil
}

func rescale(l *lowering) (value, error) {
	rounding := l.op.Text("rounding_mode")
	rank := l.result.Rank()
	if rounding == "INEXACT_ROUND" {
		return nil, errInexact
	}
	if shifts, constant := tosa.Ints(l.in[2]); constant && slices.Max(shifts) <= 31 {
		rounding = "SINGLE_ROUND" // The second rounding would not happen.
	}
	inputs := values{l.in[0]}
	maps := []*payload.AffineMap{payload.IdentityMap(rank)}
	// factor is the multiplier or the shift, which is an operand if it differs by channel.
	factor := func(v value, t *payload.Type) bodyFunc {
		if v.Type().Dim(0) == 1 {
			number := l.zeroPoint(t, v, false)
			return func(scalars, values) value { return number }
		}
		if numbers, constant := tosa.Ints(v); constant {
			elems := make([]payload.Attr, len(numbers))
			for i, n := range numbers {
				elems[i] = payload.Int(t, n)
			}
			v = l.Constant(payload.Dense(v.Type().WithElem(t), elems...))
		}
		position := len(inputs)
		inputs = append(inputs, v)
		maps = append(maps, payload.MinorIdentityMap(rank, 1))
		return func(s scalars, x values) value { return s.to(t, x[position]) }
	}
	multiplier := factor(l.in[1], payload.I32)
	shift := factor(l.in[2], payload.I8)
	fromUnsigned := l.op.Flag("input_unsigned") || l.unsigned()
	toUnsigned := l.op.Flag("output_unsigned") || isUnsigned(l.op.Result(0))

	return l.generic(inputs, maps, l.empty(l.result, l.sizesOf(l.in[0])), func(s scalars, x values) value {
		wide := payload.IntType(max(x[0].Type().Width(), 32))
		centred := s.do("subi", s.extend(wide, x[0], fromUnsigned), s.zeroPoint(wide, l.in[3], fromUnsigned))
		scaled := s.scale(centred, multiplier(s, x), shift(s, x), rounding)
		return s.saturate(l.result.Elem(), s.do("addi", scaled, s.zeroPoint(payload.I32, l.in[4], toUnsigned)), toUnsigned)
	}), nil
}
