package check

import (
	"math"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/fn"
	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/internal/tool/eval"
	"github.com/tinytile/tinytile/payload"
)

// compare runs a trial on a version of the payload. Its error may be a difference, or unchecked.
func (c *Checker) compare(t *trial, version *payload.Op) error {
	kernel := c.versions.counterpart(t.kernel, version)
	if kernel == nil || kernel.Body() == nil {
		return uncheckedf("the schedule removed or renamed it")
	}
	before := fn.Func{Op: t.kernel}.Type()
	after := fn.Func{Op: kernel}.Type()
	alike := func(a, b *payload.Type) bool { return a.Elem() == b.Elem() && a.Rank() == b.Rank() }
	if !slices.EqualFunc(before.Inputs(), after.Inputs(), alike) || !slices.EqualFunc(before.Results(), after.Results(), alike) {
		return uncheckedf("the schedule changed its type to %v", after)
	}
	results, err := c.runScheduled(t, kernel)
	if err != nil {
		return err
	}
	tolerance := toleranceOf(t.kernel)
	for _, want := range t.expected {
		i := slices.IndexFunc(results, func(got *eval.Result) bool { return got.Name == want.Name })
		if i < 0 {
			return difference{payload.Errorf(t.kernel.Loc(), "it now frees %s", want.Name)}
		}
		if d := firstDifference(want, results[i], tolerance, t.kernel.Loc()); d != nil {
			return difference{d}
		}
	}
	return nil
}

// toleranceOf is the relative error that reassociation may cause in the narrowest float that a kernel computes with.
func toleranceOf(kernel *payload.Op) float64 {
	tolerance := 1e-11
	var symbols payload.Symbols
	seen := map[*payload.Op]bool{kernel: true}
	var visit func(*payload.Op)
	visit = func(op *payload.Op) {
		if callee := symbols.Resolve(op, op.Attr("callee")); callee != nil && !seen[callee] {
			seen[callee] = true
			callee.Walk(visit)
		}
		if op.NumResults() == 0 || !op.Is("arith.addf", "arith.subf", "arith.mulf", "arith.divf", "linalg.softmax", "vector.fma",
			"vector.contract", "vector.outerproduct", "vector.reduction", "vector.multi_reduction", "vector.scan") &&
			op.Dialect() != "math" && payload.Impl[payload.Lowering](op.Def()) == nil {
			return
		}
		switch elem := op.Result(0).Type().Elem(); {
		case elem == payload.F32:
			tolerance = max(tolerance, 1e-4)
		case elem == payload.F16:
			tolerance = max(tolerance, 2e-2)
		case elem.IsFloat() && elem.Width() < 32:
			tolerance = max(tolerance, 1e-1)
		}
	}
	kernel.Walk(visit)
	return tolerance
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// typicalMagnitude stands for the size of the terms of a sum, whose errors remain where the terms cancel.
func typicalMagnitude(r *eval.Result) float64 {
	const fewElements, leastForFew = 16, 0.1
	var magnitudes []float64
	for i := 0; i < r.Len(); i += 1 + r.Len()>>12 {
		if x := r.Float(i); r.IsDefined(i) && isFinite(x) && x != 0 {
			magnitudes = append(magnitudes, math.Abs(x))
		}
	}
	if len(magnitudes) < fewElements {
		return leastForFew
	}
	slices.Sort(magnitudes)
	return magnitudes[len(magnitudes)/2]
}

func firstDifference(want, got *eval.Result, tolerance float64, loc payload.Loc) *payload.Diagnostic {
	if !slices.Equal(want.Shape, got.Shape) {
		return payload.Errorf(loc, "%s is now %s, and was %s", want.Name, got.Type(), want.Type())
	}
	typical := typicalMagnitude(want)
	for i := range want.Len() {
		if !want.IsDefined(i) {
			continue
		}
		if d := got.Uninitialized(i); d != nil {
			d.Loc = loc
			d.Message += ", and was " + want.Text(i)
			return d
		}
		a := want.Float(i)
		b := got.Float(i)
		if want.Bits(i) == got.Bits(i) || want.Elem.IsFloat() &&
			(math.IsNaN(a) && math.IsNaN(b) || isFinite(a) && math.Abs(a-b) <= tolerance*(math.Abs(a)+typical)) {
			continue
		}
		return payload.Errorf(loc, "%s is now %s, and was %s", want.Element(i), got.Text(i), want.Text(i))
	}
	return nil
}

// evidence counts the expected elements that a wrong kernel could get wrong. A NaN hides
// what led to it, so it is 0 if all that the kernel computed is NaN or has no value.
func (t *trial) evidence() int {
	computed := 0
	untouched := 0
	computes := false
	for _, r := range t.expected {
		if slices.ContainsFunc(t.args, func(arg *array.Array) bool { return r.IsArgument && slices.Equal(arg.Data, r.Data) }) {
			untouched += r.Len()
			continue
		}
		for i := range r.Len() {
			computes = true
			if r.IsDefined(i) && !math.IsNaN(r.Float(i)) {
				computed++
			}
		}
	}
	if computes {
		return computed
	}
	return untouched
}
