package arith

import (
	"math"
	"slices"

	"github.com/tinytile/tinytile/internal/support/retype"
	"github.com/tinytile/tinytile/payload"
)

var (
	fixedIntLike = &payload.Constraint{Name: "a signless integer, or a vector or tensor of them",
		Match: func(t *payload.Type) bool { return isSignless(lane(t)) }}
	indexCastable = &payload.Constraint{Name: "a signless integer or index, or a shaped type of them",
		Match: func(t *payload.Type) bool { return isSignless(t.Elem()) || t.Elem().IsIndex() }}
	bitCastable = &payload.Constraint{Name: "a signless integer or float, or a shaped type of them",
		Match: func(t *payload.Type) bool { return isSignless(t.Elem()) || t.Elem().IsFloat() }}

	optionalFastMath = []payload.AttrSlot{{Name: "fastmath", Kind: FastMathKind, Optional: true}}
	roundingSlots    = []payload.AttrSlot{
		{Name: "roundingmode", Optional: true, Kind: &payload.AttrKind{Name: "a rounding mode", Type: payload.I32,
			Cases: []string{"to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"}}},
		{Name: "fastmath", Kind: FastMathKind, Optional: true},
	}
)

const roundingFormat = " ($roundingmode^)?" + FastMathFormat

// castRule is a condition on the element types of a cast.
type castRule struct {
	holds  func(from, to *payload.Type) bool
	demand string
}

type castRow struct {
	name, doc string
	from, to  *payload.Constraint
	rule      castRule
	convert   func(a Word, from, to *payload.Type) (Word, bool)
	clause    string
	attrs     []payload.AttrSlot
	simplify  simplifier
}

func castOps() []*payload.OpDef {
	widens := castRule{func(from, to *payload.Type) bool { return from.Width() < to.Width() }, "the result must be wider"}
	narrows := castRule{func(from, to *payload.Type) bool { return from.Width() > to.Width() }, "the result must be narrower"}
	oneIndex := castRule{func(from, to *payload.Type) bool { return from.IsIndex() != to.IsIndex() }, "exactly one side must be index"}
	sameWidth := castRule{func(from, to *payload.Type) bool { return from.Width() == to.Width() }, "both must have the same width"}
	var defs []*payload.OpDef
	for _, row := range []castRow{
		{name: "arith.extui", doc: "Widens an integer with zeros.",
			from: fixedIntLike, to: fixedIntLike, rule: widens, convert: ResizeUnsigned},
		{name: "arith.extsi", doc: "Widens an integer with its sign.",
			from: fixedIntLike, to: fixedIntLike, rule: widens, convert: ResizeSigned},
		{"arith.trunci", "Drops an integer's high bits.",
			fixedIntLike, fixedIntLike, narrows, ResizeSigned, overflowFormat, overflowSlots, simplifyRoundTrip},
		{"arith.extf", "Widens a float.", FloatLike, FloatLike, widens, resizeFloat, FastMathFormat, optionalFastMath, simplifyRoundTrip},
		{"arith.truncf", "Rounds a float to a narrower type.",
			FloatLike, FloatLike, narrows, resizeFloat, roundingFormat, roundingSlots, simplifyRoundTrip},
		{name: "arith.uitofp", doc: "Converts an unsigned integer to a float.", from: fixedIntLike, to: FloatLike,
			convert: func(a Word, from, to *payload.Type) (Word, bool) {
				return roundInteger(to, a.Unsigned(from.Width())), true
			}},
		{name: "arith.sitofp", doc: "Converts a signed integer to a float.", from: fixedIntLike, to: FloatLike,
			convert: func(a Word, _, to *payload.Type) (Word, bool) { return roundInteger(to, a), true }},
		{name: "arith.fptoui", doc: "Converts a float to an unsigned integer, rounding toward zero.", from: FloatLike, to: fixedIntLike,
			convert: func(a Word, _, to *payload.Type) (Word, bool) {
				v := math.Trunc(a.Float())
				return Word(uint64(v)).Wrap(to.Width()), v >= 0 && v < math.Ldexp(1, to.Width())
			}},
		{name: "arith.fptosi", doc: "Converts a float to a signed integer, rounding toward zero.", from: FloatLike, to: fixedIntLike,
			convert: func(a Word, _, to *payload.Type) (Word, bool) {
				v := math.Trunc(a.Float())
				limit := math.Ldexp(1, to.Width()-1)
				return Word(v).Wrap(to.Width()), v >= -limit && v < limit
			}},
		{name: "arith.index_cast", doc: "Converts between index and a signed integer.",
			from: indexCastable, to: indexCastable, rule: oneIndex, convert: ResizeSigned},
		{name: "arith.index_castui", doc: "Converts between index and an unsigned integer.",
			from: indexCastable, to: indexCastable, rule: oneIndex, convert: ResizeUnsigned},
		{name: "arith.bitcast", doc: "Reads a number's bits as another type.", from: bitCastable, to: bitCastable, rule: sameWidth,
			convert: func(a Word, from, to *payload.Type) (Word, bool) { return FromBits(to, a.Bits(from)), true }},
	} {
		defs = append(defs, row.define())
	}
	return append(defs,
		scalingCast("arith.scaling_extf", "Widens a float and multiplies it by a power of two.", FastMathFormat, optionalFastMath, widens,
			func(a, scale, _ float64) float64 { return a * exponentOnly(scale) }),
		scalingCast("arith.scaling_truncf", "Divides a float by a power of two and narrows it.", roundingFormat, roundingSlots, narrows,
			func(a, scale, _ float64) float64 { return a / exponentOnly(scale) }))
}

// retypingCasts are those that MLIR's handles look through.
var retypingCasts = []string{
	"arith.extf", "arith.extsi", "arith.extui", "arith.truncf", "arith.trunci", "arith.index_cast", "arith.bitcast",
}

func (row castRow) define() *payload.OpDef {
	def := &payload.OpDef{
		Name: row.name, Doc: row.doc, Attrs: row.attrs,
		Operands: []payload.Slot{{Name: "in", Type: row.from}}, Results: []payload.Slot{{Name: "out", Type: row.to}},
		Format: "$in" + row.clause + " attr-dict `:` type($in) `to` type($out)",
		Traits: payload.Elementwise, Effects: payload.Pure,
		Verify: row.rule.verify, FoldInPlace: skipInnerCast,
		Fold: func(op *payload.Op, consts []payload.Attr) []payload.Folded {
			if op.Operand(0).Type() == op.Result(0).Type() {
				return op.Operand(0).Folded()
			}
			if op.Is("arith.truncf") && !survivesNarrowing(consts[0], op.Result(0).Type().Elem()) {
				return simplifyRoundTrip(op, consts)
			}
			return simplifyThenFold(row.simplify)(op, consts)
		},
		Impls: []any{&Lanewise{Kernel: func(op *payload.Op, _ int) Kernel {
			if op.HasAttr("roundingmode") && op.Int("roundingmode") != 0 {
				return nil
			}
			from := op.Operand(0).Type().Elem()
			to := op.Result(0).Type().Elem()
			return func(a, _, _ Word) (Word, bool) { return row.convert(a, from, to) }
		}}},
	}
	if slices.Contains(retypingCasts, row.name) {
		def.Impls = append(def.Impls, &retype.Trait{})
	}
	return def
}

func scalingCast(name, doc, clause string, attrs []payload.AttrSlot, rule castRule, compute FloatFunc) *payload.OpDef {
	return &payload.OpDef{
		Name: name, Doc: doc, Attrs: attrs,
		Operands: []payload.Slot{{Name: "in", Type: FloatLike}, {Name: "scale", Type: FloatLike}},
		Results:  []payload.Slot{{Name: "out", Type: FloatLike}},
		Format:   "$in `,` $scale" + clause + " attr-dict `:` type($in) `,` type($scale) `to` type($out)",
		Traits:   payload.Elementwise, Effects: payload.Pure, Verify: rule.verify, Impls: []any{compute.Lanewise()},
	}
}

func exponentOnly(scale float64) float64 { return math.Exp2(math.Logb(scale)) }

func (r castRule) verify(op *payload.Op) error {
	from := op.Operand(0).Type()
	to := op.Result(0).Type()
	if from.IsMemRef() != to.IsMemRef() || !slices.Equal(from.Shape(), to.Shape()) {
		return op.Errorf("it cannot cast %v to %v: the shape must stay", from, to)
	}
	if r.holds != nil && !r.holds(from.Elem(), to.Elem()) {
		return op.Errorf("it cannot cast %v to %v: %s", from, to, r.demand)
	}
	return nil
}

// ResizeSigned converts a signed integer to another width.
func ResizeSigned(a Word, _, to *payload.Type) (Word, bool) { return a.Wrap(to.Width()), true }

// ResizeUnsigned converts an unsigned integer to another width.
func ResizeUnsigned(a Word, from, to *payload.Type) (Word, bool) {
	return Word(a.Unsigned(from.Width())).Wrap(to.Width()), true
}

func resizeFloat(a Word, _, to *payload.Type) (Word, bool) { return Round(to, a.Float()), true }

// survivesNarrowing reports whether a constant loses nothing in type to. Only then is it folded,
// since the rounding mode at run time is not known.
func survivesNarrowing(attr payload.Attr, to *payload.Type) bool {
	if dense, ok := attr.(payload.DenseAttr); ok && !dense.IsSplat() {
		for i := range dense.Len() {
			if !survivesNarrowing(dense.At(i), to) {
				return false
			}
		}
		return true
	}
	w, ok := SplatWord(attr)
	return !ok || Round(to, w.Float()) == w
}

// simplifyRoundTrip folds a cast that undoes the one before it.
func simplifyRoundTrip(op *payload.Op, _ []payload.Attr) []payload.Folded {
	inner := op.Operand(0).Op()
	undoes := op.Is("arith.trunci") && inner.Is("arith.extui", "arith.extsi") || op.Is("arith.truncf") && inner.Is("arith.extf") ||
		op.Is("arith.extf") && inner.Is("arith.truncf") && HasFlag(op, "fastmath", "contract") && HasFlag(inner, "fastmath", "contract")
	if undoes && inner.Operand(0).Type() == op.Result(0).Type() {
		return inner.Operand(0).Folded()
	}
	return nil
}

// skipInnerCast makes a cast read from before another that does not affect its result.
func skipInnerCast(rw *payload.Rewriter, op *payload.Op) bool {
	inner := op.Operand(0).Op()
	switch {
	case op.Is("arith.extui", "arith.extsi") && inner.Is(op.Name()):
	case op.Is("arith.trunci") && inner.Is(op.Name()):
		// The one cast drops the bits of both, so it can promise only what both do.
		shared := OverflowFlags(func(flag string) bool { return HasFlag(op, overflowAttr, flag) && HasFlag(inner, overflowAttr, flag) })
		rw.SetAttr(op, shared.Name, shared.Value)
	case op.Is("arith.trunci") && inner.Is("arith.extui", "arith.extsi"), op.Is("arith.truncf") && inner.Is("arith.extf"):
		if inner.Operand(0).Type().Elem().Width() <= op.Result(0).Type().Elem().Width() {
			return false
		}
	default:
		return false
	}
	rw.SetOperand(op, 0, inner.Operand(0))
	return true
}
