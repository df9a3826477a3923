// Package vectorize replaces structured ops, pads, packs and slice insertions by ops on vectors.
package vectorize

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/ir/rewrite/lowering"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
)

// MostLanes is the size above which a vector gets a warning: it is the mark of a forgotten tiling.
const MostLanes = 1 << 16

// Options says how to vectorize.
type Options struct {
	// Sizes has the vector size of each loop. Lanes beyond a loop's extent are masked off.
	// Without it, the sizes are the extents, which must be static.
	Sizes []vector.Dim
	// AssumeSizesMatch promises that each dynamic extent equals its size, so that it needs no mask.
	AssumeSizesMatch bool
	// NDExtract allows a tensor.extract of any rank in the body.
	NDExtract bool
	// NamedContraction makes a vector.contract of a named contraction, in place of a product and a reduction.
	NamedContraction bool
	// FlattenDepthwise merges the width and the channels of a depthwise convolution.
	FlattenDepthwise bool

	Judge legality.Judge
	Warn  func(target *payload.Op, format string, args ...any)
}

// Refusal says what keeps an op from being vectorized, and what to do. The op is untouched.
type Refusal struct{ Reason, Help string }

func (r *Refusal) Error() string { return r.Reason }

func refuse(format string, args ...any) *Refusal {
	return &Refusal{Reason: fmt.Sprintf(format, args...)}
}

func (r *Refusal) try(help string) *Refusal {
	r.Help = help
	return r
}

// plan is how one op will be vectorized. Making it changes nothing.
type plan struct {
	verdict legality.Verdict
	// build returns what replaces the op's results.
	build func(b *payload.Builder) []*payload.Value
}

// Vectorize replaces an op. Its error is a *Refusal, or that of the judge.
func Vectorize(rw *payload.Rewriter, op *payload.Op, o Options) error {
	if pattern := lowering.Of(op); pattern != nil && !isKnown(op) {
		return vectorizeLowered(rw, op, pattern, o)
	}
	p, err := approvedPlan(op, o)
	if err == nil {
		p.run(rw, op, o)
	}
	return err
}

func approvedPlan(op *payload.Op, o Options) (plan, error) {
	p, refusal := planFor(op, o)
	if refusal != nil {
		return p, refusal
	}
	return p, o.Judge(op, p.verdict)
}

// vectorizeLowered vectorizes the ops that an extension's op lowers to. It lowers a copy, so that a refusal leaves op as it was.
func vectorizeLowered(rw *payload.Rewriter, op *payload.Op, lower *payload.Pattern, o Options) error {
	var parts []*payload.Op
	var results []*payload.Value
	err := rw.Try(func() error {
		twin := rw.At(payload.Before(op)).Clone(op, nil)
		defer rw.Listen(&payload.Listener{
			Inserted: func(created *payload.Op) { parts = append(parts, created) },
			Replacing: func(replaced, _ *payload.Op, values []*payload.Value) {
				if replaced == twin {
					results = values
				}
			},
		})()
		rw.InsertBefore(twin)
		if err := lower.Rewrite(rw, twin); err != nil {
			return refuse("%s is vectorized through its lowering, which does not apply: %v", op.Name(), err)
		}
		parts = slices.DeleteFunc(parts, func(part *payload.Op) bool { return part.IsErased() || !isKnown(part) })
		if len(parts) == 0 || !twin.IsErased() {
			return refuse("%s does not lower to ops that can be vectorized", op.Name())
		}
		for _, part := range parts {
			if _, err := approvedPlan(part, o); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	rw.Replace(op, results...)
	for _, part := range parts { // Each is planned anew, since its operands change with those before it.
		if p, refusal := planFor(part, o); refusal == nil {
			p.run(rw, part, o)
		}
	}
	return nil
}

func isKnown(op *payload.Op) bool { return linalg.IsStructured(op) || op.Is(otherOps...) }

func (p plan) run(rw *payload.Rewriter, op *payload.Op, o Options) {
	var largest *payload.Type
	stop := rw.Listen(&payload.Listener{Inserted: func(created *payload.Op) {
		if t, ok := vector.AsTransfer(created); ok && (largest == nil || t.VectorType().NumElements() > largest.NumElements()) {
			largest = t.VectorType()
		}
	}})
	rw.InsertBefore(op)
	results := p.build(rw.Builder)
	stop()
	if largest != nil && largest.NumElements() > MostLanes {
		o.Warn(op, "vectorizing %s makes %v, of %d elements; above %d, compiling it may never end, so tile the op first",
			op.Name(), largest, largest.NumElements(), MostLanes)
	}
	rw.Replace(op, results...)
}

func planFor(op *payload.Op, o Options) (plan, *Refusal) {
	s, structured := linalg.AsStructured(op)
	if !isKnown(op) {
		return plan{}, refuse("%s cannot be vectorized; structured linalg ops can, and %s", op.Name(), strings.Join(otherOps, ", ")).
			try("for all the ops in a function, use transform.structured.vectorize_children_and_apply_patterns")
	}
	for i, size := range o.Sizes {
		if size.Size < 1 {
			return plan{}, refuse("vector size %d is %d, and must be positive", i, size.Size)
		}
		if size.Scalable && !structured && !op.Is(linalg.UnpackName) {
			return plan{}, refuse("vector size %d is scalable, which %s does not support", i, op.Name())
		}
	}
	for i, operand := range op.Operands() {
		switch t := operand.Type(); {
		case t.IsShaped() && !t.IsRanked():
			return plan{}, refuse("operand %d of %s is %v, but a vector needs a rank", i, op.Name(), t)
		case t.IsShaped() && !isLaneType(t.Elem()):
			return plan{}, refuse("operand %d of %s is %v, but a vector holds integers or floats", i, op.Name(), t)
		case structured && slices.Contains(t.Shape(), 0):
			return plan{}, refuse("operand %d of %s is %v, but a vector needs some elements", i, op.Name(), t)
		}
	}
	switch {
	case structured:
		return planStructured(s, o)
	case op.Is(linalg.PackName, linalg.UnpackName):
		return planRelayout(linalg.Relayout{Op: op}, o)
	case op.Is(tensor.PadName):
		return planPad(tensor.PadOp{Op: op}, o)
	}
	return planInsertSlice(tensor.InsertSliceOp{Op: op}, o)
}

var otherOps = []string{linalg.PackName, linalg.UnpackName, tensor.PadName, "tensor.insert_slice"}

func isLaneType(t *payload.Type) bool { return t.IsIntOrIndex() || t.IsFloat() }

// sizesFor returns the vector sizes for static or dynamic extents. what names an extent, such as "loop".
func (o Options) sizesFor(extents []int64, what string) ([]vector.Dim, *Refusal) {
	if len(o.Sizes) == 0 {
		if i := slices.IndexFunc(extents, func(extent int64) bool { return extent < 1 }); i >= 0 {
			return nil, refuse("%s %d has no static, positive extent, and no vector size was given for it", what, i).
				try("give vector_sizes, which masks the lanes beyond the extent; or pad or peel the op to a static shape")
		}
		return fixed(extents), nil
	}
	if len(o.Sizes) != len(extents) {
		return nil, refuse("%d vector sizes were given, but there are %d %ss", len(o.Sizes), len(extents), what).
			try("give one size for each, reductions included")
	}
	for i, extent := range extents {
		if extent > o.Sizes[i].Size {
			return nil, refuse("%s %d has extent %d, which is more than its vector size, %d", what, i, extent, o.Sizes[i].Size).
				try("tile the op to at most the vector sizes first")
		}
	}
	return o.Sizes, nil
}

func fixed(shape []int64) []vector.Dim { return vector.DimsOf(payload.VectorOf(shape, payload.I1)) }

// fits judges the claim that a dimension of v fits in some lanes or, if exactly is set, fills them.
func fits(v *payload.Value, dim int, lanes vector.Dim, exactly bool) legality.Verdict {
	if v.Type().Dim(dim) != payload.Dynamic {
		return legality.Verdict{}
	}
	var solver bounds.Solver
	size := solver.Dim(v, dim)
	if lanes.Scalable && fitsScalable(&solver, v, size, lanes.Size, exactly) {
		return legality.Verdict{}
	}
	most, bounded := solver.Greatest(size)
	switch least, _ := solver.Least(size); {
	case bounded && most > lanes.Size && !lanes.Scalable:
		return legality.Unsafe("dimension %d of %v can be as large as %d, but its vector size is %d, so the rest would be left out",
			dim, v.Type(), most, lanes.Size)
	case exactly && (least != lanes.Size || most != lanes.Size):
		return legality.Doubt("dimension %d of %v is assumed, but not known, to be exactly its vector size, %d", dim, v.Type(), lanes.Size)
	case !bounded || most > lanes.Size:
		return legality.Doubt("dimension %d of %v is not known to be at most its vector size, %d", dim, v.Type(), lanes.Size)
	}
	return legality.Verdict{}
}

// fitsScalable compares a size with a multiple of vscale, which only the ops of the function can name.
func fitsScalable(solver *bounds.Solver, v *payload.Value, size bounds.Form, multiple int64, exactly bool) bool {
	scope := v.Owner()
	for !scope.Has(payload.Isolated) && scope.Parent() != nil {
		scope = scope.Parent()
	}
	return slices.ContainsFunc(scope.Find(vector.VScaleName), func(vscale *payload.Op) bool {
		lanes := solver.Combine(payload.AffineMul, solver.Value(vscale.Result(0)), bounds.Const(multiple))
		return solver.AtMost(size, lanes) && (!exactly || solver.AtMost(lanes, size))
	})
}

// allFit judges the claim that a whole value fits in a vector.
func allFit(v *payload.Value, dims []vector.Dim) legality.Verdict {
	var verdict legality.Verdict
	for i, lanes := range dims {
		verdict = verdict.And(fits(v, i, lanes, false))
	}
	return verdict
}
