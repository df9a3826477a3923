package lowertosa

import (
	"fmt"
	"math"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/tosa"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// emptyWithoutAxis has the shape of the op's input, less its axis.
func (l *lowering) emptyWithoutAxis(elem *payload.Type) value {
	axis := int(l.op.Int("axis"))
	shape := slices.Delete(slices.Clone(l.in[0].Type().Shape()), axis, axis+1)
	return l.empty(payload.TensorOf(shape, elem), func(dim int) value {
		if dim >= axis {
			dim++
		}
		return l.dim(l.in[0], dim)
	})
}

// combiner gives the arith ops of a reduction, on floats and on integers, and the number from which it starts.
func (l *lowering) combiner(t *payload.Type) (onFloats, onInts string, start payload.Attr) {
	switch l.op.Name() {
	case "tosa.reduce_sum":
		return "addf", "addi", arith.Zero(t)
	case "tosa.reduce_product":
		return "mulf", "muli", arith.One(t)
	case "tosa.reduce_max":
		return "maximumf", l.bySign("maxsi", "maxui"), extreme(t, false, l.unsigned())
	case "tosa.reduce_min":
		return "minimumf", l.bySign("minsi", "minui"), extreme(t, true, l.unsigned())
	case "tosa.reduce_all":
		return "", "andi", payload.Bool(true)
	}
	return "", "ori", payload.Bool(false)
}

func reduce(l *lowering) (value, error) {
	input := l.in[0]
	elem := l.result.Elem()
	axis := l.op.Int("axis")
	sum := elem
	if l.op.Is("tosa.reduce_sum") && elem == payload.BF16 {
		sum = payload.F32
	}
	onFloats, onInts, start := l.combiner(sum)
	if onFloats == "" && elem != payload.I1 {
		return nil, fmt.Errorf("it is not defined on %v", elem)
	}
	var reduced value
	init := l.fill(l.emptyWithoutAxis(sum), start)
	if tosa.IgnoresNaN(l.op) {
		reduced = l.reduceNumbers(init, onFloats)
	} else {
		reduced = linalg.Reduce(l.Builder, values{input}, values{init}, []int64{axis}, func(b *payload.Builder, x values) values {
			s := l.inside(b)
			return values{s.either(onFloats, onInts, s.to(sum, x[0]), x[1])}
		}).Result(0)
	}
	reduced = l.converted(reduced, elem)

	groups := slices.Repeat([]int{1}, reduced.Type().Rank())
	if len(groups) > 0 {
		groups[min(int(axis), len(groups)-1)] = 2
	}
	shape := slices.Insert(slices.Clone(reduced.Type().Shape()), int(axis), 1)
	sizes := slices.Insert(l.mixedSizes(reduced), int(axis), payload.Static(1))
	return tensor.ExpandShape(l.Builder, reduced, payload.TensorOf(shape, elem), shaped.GroupsOfSizes(groups...), sizes), nil
}

func (s scalars) mixedSizes(v value) []payload.Mixed {
	return payload.JoinMixed(v.Type().Shape(), dynamicSizes(v.Type(), s.sizesOf(v)))
}

// reduceNumbers is a maximum or minimum that is NaN only where all its terms are.
func (l *lowering) reduceNumbers(init value, combine string) value {
	input := l.in[0]
	elem := init.Type().Elem()
	inits := values{init, l.fill(l.emptyWithoutAxis(payload.I1), payload.Bool(true))}
	reduced := linalg.Reduce(l.Builder, values{input, input}, inits, []int64{l.op.Int("axis")}, func(b *payload.Builder, x values) values {
		s := l.inside(b)
		isNaN := s.isNaN(x[0])
		return values{s.pick(isNaN, x[2], s.do(combine, x[0], x[2])), s.do("andi", x[3], isNaN)}
	})
	nans := l.fill(l.emptyWithoutAxis(elem), payload.Float(elem, math.NaN()))
	return linalg.Named(l.Builder, "linalg.select",
		values{reduced.Result(1), nans, reduced.Result(0)}, values{l.emptyWithoutAxis(elem)}).Result(0)
}

func argmax(l *lowering) (value, error) {
	input := l.in[0]
	axis := int(l.op.Int("axis"))
	position := l.result.Elem()
	elem := input.Type().Elem()
	rank := input.Type().Rank()
	empty := l.emptyWithoutAxis(position)
	positions := l.fill(empty, arith.Zero(position))
	maxima := l.fill(tensor.EmptyOf(l.Builder, empty.Type().WithElem(elem), empty.Op().Operands()...), extreme(elem, false, l.unsigned()))

	kept := payload.ProjectionMap(rank, slices.Delete(lists.Iota(0, rank), axis, axis+1))
	loops := linalg.ParallelLoops(rank)
	loops[axis] = payload.Reduction
	nest := linalg.Nest{Inputs: values{input}, Inits: values{positions, maxima},
		Maps: []*payload.AffineMap{payload.IdentityMap(rank), kept, kept}, Loops: loops}
	return nest.Build(l.Builder, func(b *payload.Builder, x values) values {
		s := l.inside(b)
		term := x[0]
		best := x[2]
		var better value
		switch {
		case elem.IsInt():
			better = s.compare(l.bySign("sgt", "ugt"), term, best)
		case tosa.IgnoresNaN(l.op):
			better = s.compare("ogt", term, best)
		default: // The first NaN wins.
			better = s.do("andi", s.compare("ugt", term, best), s.compare("ord", best, best))
		}
		return values{s.pick(better, s.to(position, linalg.Index(b, axis)), x[1]), s.pick(better, term, best)}
	}).Result(0), nil
}
