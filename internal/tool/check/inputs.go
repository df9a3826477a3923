package check

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/tool/array"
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
	// fullRange draws integers from all of their type, so that they overflow.
	fullRange bool
}

// recipes has sizes that tiles do not divide, that they do, and that are below one tile.
var recipes = [...]recipe{
	{sign: 0, size: 37, spread: -2, scalars: [3]int64{1, 7, 2}, largest: 8},
	{sign: 1, size: 32, spread: 0, scalars: [3]int64{3, 2, 1}, largest: 3},
	{sign: -1, size: 5, spread: 1, scalars: [3]int64{5, 3, 4}, largest: 8},
	{sign: 1, size: 1, spread: 0, scalars: [3]int64{0, 1, 1}, largest: 1},
}

// overflowing is the recipe that breaks the promise of an nsw or nuw flag, if inputs can.
var overflowing = recipe{size: 32, scalars: [3]int64{3, 2, 1}, fullRange: true}

// mostElements bounds the inputs of a kernel, and mostChosen what dynamic sizes make of one.
const mostElements, mostChosen = 1 << 28, 1 << 14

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
			case r.fullRange && !a.Elem.IsIndex():
				a.SetInt(j, int64(random.Uint64()))
			case !param.IsShaped():
				a.SetInt(j, r.scalars[scalars%len(r.scalars)])
				scalars++
			case r.largest <= 1 || a.Elem.IsIndex():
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
