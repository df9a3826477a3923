package check

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/cost"
	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/internal/tool/eval"
	"github.com/tinytile/tinytile/payload"
)

// trial is a set of inputs, with what the original kernel gives for them.
type trial struct {
	kernel   *payload.Op
	args     []*array.Array
	expected []*eval.Result
	native   bool
	// sizesInDoubt is set if the evaluator did not get far enough to see that the dynamic sizes fit together.
	sizesInDoubt bool
}

// dimension is one of a kernel's argument.
type dimension struct{ arg, dim int }

// plan returns the trials on which the original kernel runs: at least one.
func (c *Checker) plan(kernel *payload.Op) (trials []*trial, err error) {
	t := fn.Func{Op: kernel}.Type()
	for _, param := range slices.Concat(t.Inputs(), t.Results()) {
		if !array.Supports(param.Elem()) || param.IsShaped() && !param.IsRanked() {
			return nil, uncheckedf("it takes or gives %v, for which there are no test values", param)
		}
	}
	var reason error
	for seed, r := range c.recipesFor(kernel) {
		attempt, err := c.try(kernel, r, uint64(seed), c.shapesFor(kernel, r), nil)
		if err != nil && !errors.As(err, new(unchecked)) {
			return nil, err
		}
		reason = cmp.Or(reason, err)
		if err == nil {
			trials = append(trials, attempt)
		}
		if attempt != nil && attempt.native && (err != nil || isSlow(kernel) && (attempt.evidence() > 0 || seed > 0)) {
			break
		}
	}
	if trials == nil {
		return nil, reason
	}
	beyond, err := c.planBeyondTiles(kernel)
	return append(trials, beyond...), err
}

// isSlow reports whether each native run of a kernel without its schedule takes a good part of a second.
func isSlow(kernel *payload.Op) bool {
	const manyElements = 1 << 27
	return cost.Elements(kernel).Amount > manyElements
}

func (c *Checker) recipesFor(kernel *payload.Op) []recipe {
	if len(c.Inputs) > 0 && len(c.Inputs) == kernel.Body().NumArgs() {
		return recipes[:1]
	}
	flagged := false
	if scheduled := c.versions.counterpart(kernel, c.program.Payload); scheduled != nil {
		scheduled.Walk(func(op *payload.Op) {
			flagged = flagged || eval.HasPoisonFlags(op) && !op.Result(0).Type().Elem().IsIndex()
		})
	}
	if flagged && c.Engine != Native {
		return append(recipes[:], overflowing)
	}
	return recipes[:]
}

// shapesFor gives a recipe's shapes, except where the settings say otherwise.
func (c *Checker) shapesFor(kernel *payload.Op, r recipe) [][]int64 {
	params := fn.Func{Op: kernel}.Type().Inputs()
	shapes := r.shapes(params)
	if c.DynamicSize != nil {
		shapes = uniformShapes(params, *c.DynamicSize)
	}
	for i, given := range c.Inputs {
		shapes[i] = given.Shape
	}
	return shapes
}

func uniformShapes(params []*payload.Type, size int64) [][]int64 {
	shapes := make([][]int64, len(params))
	for i, param := range params {
		shapes[i] = slices.Clone(param.Shape())
	}
	for _, d := range dynamicDimensions(params) {
		shapes[d.arg][d.dim] = size
	}
	return shapes
}

func dynamicDimensions(params []*payload.Type) (dynamic []dimension) {
	for arg, param := range params {
		for dim, size := range param.Shape() {
			if size == payload.Dynamic {
				dynamic = append(dynamic, dimension{arg, dim})
			}
		}
	}
	return dynamic
}

// planBeyondTiles gives each dynamic dimension a trial in which it is larger than every tile and vector of the
// scheduled kernel, and a multiple of none. The others stay small unless they must follow it, which keeps the trial cheap.
func (c *Checker) planBeyondTiles(kernel *payload.Op) (trials []*trial, err error) {
	const small = 3
	scheduled := c.versions.counterpart(kernel, c.program.Payload)
	if c.DynamicSize != nil || scheduled == nil || !hasDynamicSizes(kernel) {
		return nil, nil
	}
	large := sizeBeyondTiles(kernel, scheduled)
	params := fn.Func{Op: kernel}.Type().Inputs()
	for seed, d := range dynamicDimensions(params) {
		isLarge := func(t *trial) bool { return t.args[d.arg].Shape[d.dim] >= large }
		if large == 0 || d.arg < len(c.Inputs) || slices.ContainsFunc(trials, isLarge) {
			continue
		}
		shapes := uniformShapes(params, small)
		for i, given := range c.Inputs {
			shapes[i] = given.Shape
		}
		shapes[d.arg][d.dim] = large
		attempt, err := c.try(kernel, recipes[0], uint64(len(recipes)+seed), shapes, &d)
		if err == nil {
			trials = append(trials, attempt)
		} else if !errors.As(err, new(unchecked)) { // The kernel need not take such a size.
			return nil, err
		}
	}
	return trials, nil
}

// try runs the original kernel. It learns the dynamic sizes that fit together from the evaluator's
// complaints, and changes any but those of the given inputs and the one that is pinned.
func (c *Checker) try(kernel *payload.Op, r recipe, seed uint64, shapes [][]int64, pinned *dimension) (*trial, error) {
	const mostRepairs = 32
	params := fn.Func{Op: kernel}.Type().Inputs()
	changes := map[dimension]int{}
	for range mostRepairs {
		t := &trial{kernel: kernel}
		var err error
		if t.args, err = r.inputs(params, shapes, seed); err != nil {
			return nil, err
		}
		copy(t.args, c.Inputs)
		KeepIndicesInRange(kernel, t.args, len(c.Inputs))
		err = c.expect(t)
		fault, faulted := errors.AsType[*eval.Error](err)
		switch {
		case err == nil && t.sizesInDoubt && CheckSizesAgree(kernel, t.args) != nil:
			return nil, uncheckedf("it is too large for the evaluator to find sizes for its dynamic dimensions that fit together")
		case err == nil && t.native:
			return t, c.expectNatively(t)
		case !faulted:
			return t, err
		}
		demands := slices.DeleteFunc(fault.Demands, func(d eval.Demand) bool {
			isFree := d.Arg >= len(c.Inputs) && d.Dim < params[d.Arg].Rank() && params[d.Arg].Dim(d.Dim) == payload.Dynamic
			isPinned := pinned != nil && *pinned == dimension{d.Arg, d.Dim}
			return !isFree || isPinned || d.Size == shapes[d.Arg][d.Dim] || d.Size > mostRepairedSize
		})
		if len(demands) == 0 {
			return nil, uncheckedf("it fails on the test inputs even before the schedule: %w", fault.Diagnostic)
		}
		// A size that was changed before was changed for a reason, so another gives way first.
		d := slices.MinFunc(demands, func(a, b eval.Demand) int { return changes[dimension{a.Arg, a.Dim}] - changes[dimension{b.Arg, b.Dim}] })
		shapes[d.Arg][d.Dim] = d.Size
		changes[dimension{d.Arg, d.Dim}]++
	}
	return nil, uncheckedf("no sizes were found for its dynamic dimensions that fit together")
}
