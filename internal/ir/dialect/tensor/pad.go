package tensor

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/shaped"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// PadName is the name of the op.
const PadName = "tensor.pad"

// PadOp is a view of a tensor.pad.
type PadOp struct{ *payload.Op }

// OpName is the name of the ops that the view fits.
func (PadOp) OpName() string { return PadName }

// Source is the tensor that is padded.
func (p PadOp) Source() *payload.Value { return p.Operand(0) }

// Low is the number of elements added before each dimension.
func (p PadOp) Low() []payload.Mixed { return p.MixedList("static_low", "low") }

// High is the number of elements added after each dimension.
func (p PadOp) High() []payload.Mixed { return p.MixedList("static_high", "high") }

// NoFold reports whether the op must stay even where it adds nothing.
func (p PadOp) NoFold() bool { return p.Flag("nofold") }

// Padding is the amounts and the nofold flag.
func (p PadOp) Padding() Padding { return Padding{p.Low(), p.High(), p.NoFold()} }

// ConstantValue is the value of every added element, or nil if it depends on the position.
// It is defined outside the op, or else is a constant in its region.
func (p PadOp) ConstantValue() *payload.Value {
	if v := p.Body().Last().Operand(0); v.Constant() != nil || v.Block() != p.Body() {
		return v
	}
	return nil
}

// OuterValue is ConstantValue, except that it copies a constant of the op's region to b.
func (p PadOp) OuterValue(b *payload.Builder) *payload.Value {
	v := p.ConstantValue()
	if v != nil && v.Block() == p.Body() {
		return b.Clone(v.Op(), nil).Result(0)
	}
	return v
}

// Padding says how much a tensor.pad adds.
type Padding struct {
	Low, High []payload.Mixed
	NoFold    bool
}

// Type is the padded type, as far as the source's type and the constant amounts state it.
func (p Padding) Type(source *payload.Type) *payload.Type {
	shape := shaped.ShapeOf(p.Low)
	high := shaped.ShapeOf(p.High)
	for i := range shape {
		shape[i] = shaped.Add(shaped.Add(shape[i], high[i]), source.Dim(i))
	}
	return source.WithShape(shape)
}

// Spec makes a tensor.pad with a region. If t is nil, it is inferred.
func (p Padding) Spec(source *payload.Value, t *payload.Type, body *payload.Region) payload.Spec {
	if t == nil {
		t = p.Type(source.Type())
	}
	staticLow, low := payload.SplitMixed(p.Low)
	staticHigh, high := payload.SplitMixed(p.High)
	attrs := []payload.NamedAttr{
		{Name: "static_low", Value: payload.I64s(staticLow)}, {Name: "static_high", Value: payload.I64s(staticHigh)},
	}
	if p.NoFold {
		attrs = append(attrs, payload.NamedAttr{Name: "nofold", Value: payload.UnitAttr{}})
	}
	return payload.Spec{
		Operands: [][]*payload.Value{{source}, low, high}, Results: []*payload.Type{t}, Attrs: attrs, Regions: []*payload.Region{body},
	}
}

// Pad builds a tensor.pad that adds one value everywhere. If t is nil, it is inferred.
func Pad(b *payload.Builder, source *payload.Value, t *payload.Type, padding Padding, value *payload.Value) *payload.Value {
	return b.Create(PadName, padding.Spec(source, t, YieldingRegion(b, source.Type().Rank(), value))).Result(0)
}

var padDef = payload.OpDef{
	Name: PadName,
	Doc:  "Adds elements before and after each dimension of a tensor. Its region computes them from their indices.",
	Operands: []payload.Slot{
		{Name: "source", Type: payload.RankedTensor},
		{Name: "low", Type: payload.IndexOnly, Arity: payload.Variadic},
		{Name: "high", Type: payload.IndexOnly, Arity: payload.Variadic},
	},
	Results: []payload.Slot{{Name: "result", Type: payload.RankedTensor, Hint: "padded"}},
	Attrs: []payload.AttrSlot{
		{Name: "static_low", Kind: payload.DenseI64s}, {Name: "static_high", Kind: payload.DenseI64s}, {Name: "nofold", Kind: payload.Unit},
	},
	Regions: []payload.RegionSlot{{Name: "region", Terminator: "tensor.yield"}},
	Format: "$source (`nofold` $nofold^)? `low` `` custom<DynamicIndexList>($low, " +
		"$static_low) `high` `` custom<DynamicIndexList>($high, $static_high) " +
		"$region attr-dict `:` type($source) `to` type($result)",
	Effects: payload.Pure,
	Impls:   []any{&trait.ResultShapes{Size: paddedSize}},
	Verify:  verifyPad,
	Fold: func(op *payload.Op, _ []payload.Attr) []payload.Folded {
		p := PadOp{op}
		t := op.Result(0).Type()
		if t.IsStatic() && t == p.Source().Type() && !p.NoFold() {
			return p.Source().Folded()
		}
		return nil
	},
}

func paddedSize(result *payload.Value, dim int) trait.Size {
	p := PadOp{result.Op()}
	return trait.Sum(trait.Term{Of: p.Source(), Dim: dim}, trait.Term{Index: p.Low()[dim]}, trait.Term{Index: p.High()[dim]})
}

func verifyPad(op *payload.Op) error {
	p := PadOp{op}
	source := op.Operand(0).Type()
	t := op.Result(0).Type()
	for _, side := range [...]string{"low", "high"} {
		if count := len(op.Ints("static_" + side)); count != source.Rank() {
			return op.Errorf("'%s' has %d entries, and needs one per dimension of %v", side, count, source)
		}
		if err := shaped.VerifyMixedList(op, "static_"+side, side); err != nil {
			return err
		}
	}
	want := p.Padding().Type(source)
	fits := want.Rank() == t.Rank()
	for i := 0; fits && i < t.Rank(); i++ {
		fits = want.Dim(i) == t.Dim(i) || want.Dim(i) == payload.Dynamic
	}
	if !fits {
		return op.Errorf("padding %v gives %v, not %v", source, want, t)
	}
	return verifyElementBody(op)
}
