package check

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/internal/tool/eval"
	"github.com/tinytile/tinytile/payload"
)

// recipe says how to make one set of inputs.
type recipe struct {
	// sign is that of every number, or 0 for both. One sign exposes a wrong padding under max or min.
	sign int
	// size is about how large a dynamic dimension is, and spread how much the next one differs.
	size, spread int64
	// scalars are what integer arguments get, in turn: they are often bounds, steps or indices.
	scalars [3]int64
	// largest bounds integer elements, which are often indices too.
	largest int
}

// recipes has sizes that tiles do not divide, that they do, and that are below one tile.
var recipes = [...]recipe{
	{sign: 0, size: 37, spread: -2, scalars: [3]int64{1, 7, 2}, largest: 8},
	{sign: 1, size: 32, spread: 0, scalars: [3]int64{3, 2, 1}, largest: 3},
	{sign: -1, size: 5, spread: 1, scalars: [3]int64{5, 3, 4}, largest: 8},
	{sign: 1, size: 1, spread: 0, scalars: [3]int64{0, 1, 1}, largest: 1},
}

// trial is a set of inputs, with what the original kernel gives for them.
type trial struct {
	kernel   *payload.Op
	args     []*array.Array
	expected []*eval.Result
	native   bool
}

const (
	// mostWork is what the evaluator does in about a second. Beyond it, native code takes over.
	mostWork = 40_000_000
	// mostElements bounds the inputs of a kernel, and mostChosen what dynamic sizes make of one.
	mostElements, mostChosen = 1 << 28, 1 << 14
	mostRepairs              = 32
)

// plan returns the trials on which the original kernel runs: at least one.
func (c *Checker) plan(kernel *payload.Op) (trials []*trial, err error) {
	t := fn.Func{Op: kernel}.Type()
	for _, param := range slices.Concat(t.Inputs(), t.Results()) {
		if !array.Supports(param.Elem()) || param.IsShaped() && !param.IsRanked() {
			return nil, uncheckedf("it takes or gives %v, for which there are no test values", param)
		}
	}
	var reason error
	for seed, r := range recipes {
		attempt, err := c.try(kernel, r, uint64(seed))
		if err != nil && !errors.As(err, new(unchecked)) {
			return nil, err
		}
		if reason == nil {
			reason = err
		}
		if err == nil {
			trials = append(trials, attempt)
		}
		if attempt != nil && attempt.native && (err != nil || attempt.evidence() > 0 || seed > 0) {
			break // Each further run of an unscheduled kernel of this size takes too long.
		}
	}
	if trials == nil {
		return nil, reason
	}
	return trials, nil
}

// try runs the original kernel. It learns the dynamic sizes that fit together from the evaluator's complaints.
func (c *Checker) try(kernel *payload.Op, r recipe, seed uint64) (*trial, error) {
	params := fn.Func{Op: kernel}.Type().Inputs()
	shapes := r.shapes(params)
	changes := map[[2]int]int{}
	for range mostRepairs {
		t := &trial{kernel: kernel}
		var err error
		if t.args, err = r.inputs(params, shapes, seed); err != nil {
			return nil, err
		}
		t.expected, err = c.evaluate(kernel, t.args, mostWork)
		var stopped *eval.Error
		switch {
		case !errors.As(err, &stopped):
			return t, err
		case stopped.Cause != eval.Fault:
			return t, c.goNative(t, stopped)
		}
		demands := slices.DeleteFunc(stopped.Demands, func(d eval.Demand) bool {
			return d.Dim >= params[d.Arg].Rank() || params[d.Arg].Dim(d.Dim) != payload.Dynamic || d.Size == shapes[d.Arg][d.Dim] ||
				d.Size > mostChosen
		})
		if len(demands) == 0 {
			return nil, uncheckedf("it fails on the test inputs even before the schedule: %w", stopped.Diagnostic)
		}
		// A size that was changed before was changed for a reason, so another gives way first.
		d := slices.MinFunc(demands, func(a, b eval.Demand) int { return changes[[2]int{a.Arg, a.Dim}] - changes[[2]int{b.Arg, b.Dim}] })
		shapes[d.Arg][d.Dim] = d.Size
		changes[[2]int{d.Arg, d.Dim}]++
	}
	return nil, uncheckedf("no sizes were found for its dynamic dimensions that fit together")
}

func (r recipe) shapes(params []*payload.Type) [][]int64 {
	// The more dynamic dimensions an argument has, the smaller each must be.
	size := r.size
	for _, param := range params {
		if n := param.NumDynamic(); n > 0 {
			size = min(size, max(int64(math.Pow(mostChosen, 1/float64(n))), 2))
		}
	}
	shapes := make([][]int64, len(params))
	chosen := int64(0)
	for i, param := range params {
		shapes[i] = slices.Clone(param.Shape())
		for dim, static := range shapes[i] {
			if static == payload.Dynamic {
				shapes[i][dim] = max(size+r.spread*(chosen%3), min(size, 2))
				chosen++
			}
		}
	}
	return shapes
}

// inputs gives floats few bits, so that sums and products are mostly exact in any order.
func (r recipe) inputs(params []*payload.Type, shapes [][]int64, seed uint64) ([]*array.Array, error) {
	args := make([]*array.Array, len(params))
	scalars := 0
	total := int64(0)
	for i, param := range params {
		total += min(payload.TensorOf(shapes[i], param.Elem()).NumElements(), mostElements+1)
		if total > mostElements {
			return nil, uncheckedf("its arguments have more than %d elements", mostElements)
		}
		a := array.New(param.Elem(), shapes[i])
		random := rand.New(rand.NewPCG(seed, uint64(i)))
		for j := range a.Len() {
			sign := r.sign
			if sign == 0 {
				sign = random.IntN(2)*2 - 1
			}
			switch {
			case a.Elem.IsFloat():
				a.SetFloat(j, float64(sign*(4+random.IntN(25)))/16)
			case a.Elem == payload.I1:
				a.SetInt(j, int64(random.IntN(2)))
			case !param.IsShaped():
				a.SetInt(j, r.scalars[scalars%len(r.scalars)])
				scalars++
			case r.largest == 1 || a.Elem.IsIndex():
				a.SetInt(j, int64(random.IntN(r.largest+1)))
			default:
				a.SetInt(j, int64(sign*(1+random.IntN(r.largest))))
			}
		}
		args[i] = a
	}
	return args, nil
}

func (t *trial) describeInputs() string {
	parts := make([]string, len(t.args))
	for i, arg := range t.args {
		parts[i] = arg.Type()
		if len(arg.Shape) == 0 {
			parts[i] = arg.Text(0) + " : " + arg.Type()
		}
	}
	return strings.Join(parts, ", ")
}
