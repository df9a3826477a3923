// Package pad grows the operands of a structured op, so that its loops have static or round extents.
//
// A function here that returns an error has changed nothing.
package pad

import (
	"fmt"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/analysis/bounds"
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/bufferization"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/dialect/tensor"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
	"github.com/tinytile/tinytile/transform/internal/legality"
	"github.com/tinytile/tinytile/transform/internal/structured/emit"
)

// The ways for a padded result to get back into the op's init.
const (
	CopyNone        = "none"
	CopyLinalg      = linalg.CopyName
	CopyMaterialize = bufferization.MaterializeName
)

// Options says how Pad grows an op.
type Options struct {
	// Loops lists the loops to pad, each to a static bound of its extent, rounded up to its entry of Multiples.
	Loops, Multiples []int64
	// Values has the padding of each operand. Without any, that is zero.
	Values []payload.Attr
	// NoFold marks the operands that are copied even where they do not grow.
	NoFold []bool
	// OwnSizes rounds dynamic sizes up as they are, in place of bounding them.
	OwnSizes bool
	CopyBack string
}

func (o Options) noFold(operand int) bool { return operand < len(o.NoFold) && o.NoFold[operand] }

// Padded is what Pad made.
type Padded struct {
	Op           linalg.Structured
	Pads, Copies []*payload.Op
}

// operandPadding is the plan for one operand.
type operandPadding struct {
	shape     []int64 // Once padded.
	multiples []int64 // Of the dimensions that are rounded up at run time; else 0.
	needed    bool
	value     payload.Attr
	reused    *payload.Value // A padded tensor of which the operand is a slice.
}

// Pad makes an op work on larger operands of static shape, and slices its results back.
// It bounds each padded dimension, makes the operands agree on each loop's extent, and has legality judge the added iterations:
//
//	r = op(a, init)  =>  r = extract_slice(op(pad(a), pad(init)))
func Pad(rw *payload.Rewriter, s linalg.Structured, o Options, judge legality.Judge) (Padded, error) {
	plans, grown, err := planPadding(s, o)
	if err != nil {
		return Padded{}, err
	}
	if err := judge(s.Op, judgePlans(s, plans, grown)); err != nil {
		return Padded{}, err
	}
	rw.InsertAfter(s.Op)
	var made Padded
	operands := s.Operands()
	for i, plan := range plans {
		if plan.reused != nil {
			operands[i] = plan.reused
		} else if plan.needed {
			operands[i] = plan.build(rw.Builder, operands[i], o.noFold(i))
		}
		if pad := operands[i].DefinedBy(tensor.PadName); pad != nil {
			made.Pads = append(made.Pads, pad)
		}
	}
	made.Op, made.Copies = replaceByPadded(rw, s, operands, o.CopyBack)
	return made, nil
}

func replaceByPadded(
	rw *payload.Rewriter, s linalg.Structured, operands []*payload.Value, copyBack string,
) (linalg.Structured, []*payload.Op) {
	sizes := make([][]payload.Mixed, s.NumResults())
	for i := range sizes {
		sizes[i], _ = shaped.ResultSizes(rw.Builder, s.Result(i))
	}
	padded := s.CloneWith(rw.Builder, operands)
	results := padded.Results()
	for i := range results {
		results[i] = tensor.ExtractSliceAs(rw.Builder, results[i], shaped.Whole(sizes[i]), s.Result(i).Type())
	}
	var copies []*payload.Op
	for i := range results {
		switch copyBack {
		case CopyLinalg:
			copies = append(copies, linalg.Copy(rw.Builder, results[i], s.Init(i)).Op)
		case CopyMaterialize:
			copies = append(copies, bufferization.Materialize(rw.Builder, results[i], s.Init(i)))
		default:
			continue
		}
		results[i] = copies[i].Result(0)
	}
	rw.Replace(s.Op, results...)
	return padded, copies
}

// planPadding also marks the loops that may gain iterations.
func planPadding(s linalg.Structured, o Options) ([]operandPadding, []bool, error) {
	if err := emit.NeedTensors(s); err != nil {
		return nil, nil, err
	}
	maps := s.Maps()
	plans := make([]operandPadding, s.NumOperands())
	for i := range plans {
		if err := plans[i].bound(s.Operand(i), maps[i], o); err != nil {
			return nil, nil, fmt.Errorf("operand %d: %w", i, err)
		}
	}
	grown, err := fitPlans(s, plans, o)
	if err != nil {
		return nil, nil, err
	}
	for i := range plans {
		plan := &plans[i]
		operand := s.Operand(i)
		grows := plan.needed || !slices.Equal(plan.shape, operand.Type().Shape())
		plan.needed = operand.Type().IsTensor() && (grows || o.noFold(i))
		switch {
		case !plan.needed:
		case i < len(o.Values):
			plan.value = o.Values[i]
		case len(o.Values) == 0 && emit.HasZero(operand.Type().Elem()):
			plan.value = arith.ScalarZero(operand.Type().Elem())
		default:
			return nil, nil, fmt.Errorf("operand %d needs padding, but padding_values has only %d entries", i, len(o.Values))
		}
	}
	return plans, grown, nil
}

// bound sizes each dimension that a padded loop indexes, by the operand alone.
func (p *operandPadding) bound(operand *payload.Value, m *payload.AffineMap, o Options) error {
	p.shape = slices.Clone(linalg.ShapeOf(operand))
	p.multiples = make([]int64, m.NumResults())
	for dim, index := range m.Results() {
		multiple := int64(0)
		for i, loop := range o.Loops {
			if index.Uses(payload.DimExpr(int(loop))) {
				multiple = o.Multiples[i]
			}
		}
		switch size := p.shape[dim]; {
		case size == payload.Dynamic && o.OwnSizes && multiple > 0:
			p.multiples[dim] = multiple
			p.needed = true
		case multiple > 0:
			upper, ok := bounds.RoomForDim(operand, dim)
			if !ok {
				return fmt.Errorf("dimension %d of %v has no static upper bound; tile its loop first", dim, operand.Type())
			}
			p.shape[dim] = emit.RoundUp(max(upper, 0), multiple)
		}
	}
	return nil
}

// fitPlans makes the operands agree on the extent of each padded loop, and cover the windows that slide along it.
func fitPlans(s linalg.Structured, plans []operandPadding, o Options) (grown []bool, err error) {
	maps := s.Maps()
	before := s.KnownRanges()
	extents := slices.Clone(before)
	grown = make([]bool, len(before))
	for loop := range extents {
		for i, m := range maps {
			if dim := m.ResultOfDim(loop); dim >= 0 && slices.Contains(o.Loops, int64(loop)) {
				extents[loop] = max(extents[loop], plans[i].shape[dim])
				grown[loop] = grown[loop] || plans[i].multiples[dim] > 1 || extents[loop] != before[loop]
			}
		}
	}
	for i, m := range maps {
		for dim, index := range m.Results() {
			if !emit.UsesAny(index, grown) || plans[i].multiples[dim] > 0 && index.Kind() == payload.AffineDim {
				continue
			}
			reach, ok := reachOf(index, extents)
			if !ok || plans[i].multiples[dim] > 0 {
				return nil, fmt.Errorf("operand %d is indexed by %v, which padding at the end cannot be shown to cover", i, index)
			}
			plans[i].shape[dim] = max(plans[i].shape[dim], reach)
		}
	}
	return grown, nil
}

// reachOf is the size that a dimension needs for an index that never falls as its loops rise.
func reachOf(index *payload.AffineExpr, extents []int64) (int64, bool) {
	if n, ok := index.Const(); ok {
		return n + 1, n >= 0
	}
	if loop, ok := index.Dim(); ok {
		return extents[loop], extents[loop] != payload.Dynamic
	}
	if index.LHS() == nil {
		return 0, false
	}
	a, okA := reachOf(index.LHS(), extents)
	b, okB := reachOf(index.RHS(), extents)
	if index.Kind() == payload.AffineMod {
		return min(a, b-1), okA && okB
	}
	last, ok := payload.ConstExpr(a-1).Combine(index.Kind(), payload.ConstExpr(b-1)).Const()
	return last + 1, ok && okA && okB
}

func (p operandPadding) build(b *payload.Builder, operand *payload.Value, noFold bool) *payload.Value {
	value := emit.ScalarConstant(b, p.value, operand.Type().Elem())
	sizes := shaped.Statics(p.shape)
	for dim, multiple := range p.multiples {
		if multiple > 0 {
			sizes[dim] = emit.RoundedUp(b, shaped.Dim(b, operand, dim), payload.Static(multiple))
		} else if sizes[dim].Const == payload.Dynamic && slices.Max(p.multiples) > 0 {
			sizes[dim] = shaped.Dim(b, operand, dim)
		}
	}
	return emit.PadHigh(b, operand, operand.Type().WithShape(p.shape), sizes, value, noFold)
}

// judgePlans judges the padding and, where that stays safe, has operands reuse an earlier padded tensor.
func judgePlans(s linalg.Structured, plans []operandPadding, grown []bool) legality.Verdict {
	lanes := make([]payload.Attr, len(plans))
	for i, plan := range plans {
		lanes[i] = plan.value
	}
	verdict := legality.Padding(s, grown, lanes)
	for i := range plans {
		whole, intact := plans[i].earlierPadding(s.Operand(i))
		if whole == nil {
			continue
		}
		if !intact {
			lanes[i] = nil
		}
		if legality.Padding(s, grown, lanes).Answer > verdict.Answer {
			lanes[i] = plans[i].value
		} else {
			plans[i].reused = whole
		}
	}
	return verdict
}

// longestReuse bounds the ops that update one padded tensor, so that padding a long chain takes linear time.
const longestReuse = 100

// earlierPadding matches an operand that slices the padding off a tensor that was padded as planned.
// intact says that no op has written to that padding since.
func (p operandPadding) earlierPadding(operand *payload.Value) (whole *payload.Value, intact bool) {
	extract := operand.DefinedBy("tensor.extract_slice")
	if !p.needed || extract == nil || extract.Operand(0).Type() != operand.Type().WithShape(p.shape) ||
		!extract.Operand(0).Type().IsStatic() {
		return nil, false
	}
	whole = extract.Operand(0)
	first := whole
	for steps := 0; linalg.IsStructured(first.Op()) && steps < longestReuse; steps++ {
		first = trait.TiedInit(first).Value()
	}
	pad, ok := payload.As[tensor.PadOp](first.Op())
	if !ok || !shaped.AllAre(pad.Low(), 0) || pad.ConstantValue().Constant() != p.value {
		return nil, false
	}
	slice := shaped.SliceOf(extract)
	inner := pad.Source().DefinedBy("tensor.extract_slice")
	if inner == nil || !shaped.AllAre(slice.Offsets, 0) || !slice.HasUnitStrides() ||
		!shaped.Equal(slice.Sizes, shaped.SliceOf(inner).Sizes) {
		return nil, false
	}
	return whole, first == whole
}
