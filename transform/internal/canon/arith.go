package canon

import (
	"math"

	"math/big"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

var arithPatterns = []*payload.Pattern{
	{Name: "merge-constant-terms", Roots: []string{"arith.addi", "arith.subi"}, Rewrite: mergeConstantTerms},
	{Name: "merge-constant-factors", Root: "arith.muli", Rewrite: mergeConstantOperands},
	{Name: "add-negated", Root: "arith.addi", Rewrite: addNegated},
	{Name: "subtract-own-minuend", Root: "arith.subi", Rewrite: subtractOwnMinuend},
	{
		Name: "drop-unused-extension", Roots: []string{"arith.addui_extended", "arith.mulsi_extended", "arith.mului_extended"},
		Rewrite: dropUnusedExtension,
	},
	{Name: "extend-times-one", Root: "arith.mulsi_extended", Rewrite: extendTimesOne},
	{Name: "invert-comparison", Root: "arith.xori", Rewrite: invertComparison},
	{Name: "widen-after-logic", Roots: []string{"arith.andi", "arith.ori", "arith.xori", "arith.cmpi"}, Rewrite: widenAfterLogic},
	{Name: "cancel-negations", Roots: []string{"arith.mulf", "arith.divf"}, Rewrite: cancelNegations},
	{Name: "merge-casts", Rewrite: mergeCasts,
		Roots: []string{"arith.index_cast", "arith.index_castui", "arith.bitcast", "arith.extsi", "arith.trunci", "arith.truncf"}},
	{Name: "shift-before-truncation", Root: "arith.trunci", Rewrite: shiftBeforeTruncation},
	{Name: "compare-as-integers", Root: "arith.cmpf", Rewrite: compareAsIntegers},
	{Name: "simplify-select", Root: "arith.select", Rewrite: simplifyArithSelect},
	{Name: "merge-index-constants", Rewrite: mergeConstantOperands,
		Roots: []string{
			"index.add", "index.mul", "index.and", "index.or", "index.xor", "index.maxs", "index.maxu", "index.mins", "index.minu",
		}},
}

// replaceWithOp replaces op by one of the same result type, with other operands.
func replaceWithOp(rw *payload.Rewriter, op *payload.Op, name string, attrs []payload.NamedAttr, args ...*payload.Value) error {
	rw.ReplaceWithNew(op, name, payload.Spec{Args: args, Attrs: attrs, Results: op.ResultTypes()})
	return nil
}

// sharedOverflowFlags keeps the promises that both ops make.
func sharedOverflowFlags(a, b *payload.Op) []payload.NamedAttr {
	return overflowFlagsIf(a, b, func(integerReading) bool { return true })
}

// integerReading gives the number that a constant is to one of the flags: signed to nsw, and unsigned to nuw.
type integerReading func(arith.Word) *big.Int

// overflowFlagsIf keeps the promises that both ops make, and in whose reading the merged constant is exact.
// The merged op then computes the same number as the two, which they promised to be in range.
func overflowFlagsIf(a, b *payload.Op, isExact func(integerReading) bool) []payload.NamedAttr {
	if !arith.PromisesNoWrap(a) || !arith.PromisesNoWrap(b) {
		return nil
	}
	readings := map[string]integerReading{
		"nsw": func(w arith.Word) *big.Int { return big.NewInt(int64(w)) },
		"nuw": func(w arith.Word) *big.Int {
			return new(big.Int).SetUint64(w.Unsigned(a.Result(0).Type().Elem().Width()))
		},
	}
	return []payload.NamedAttr{arith.OverflowFlags(func(flag string) bool {
		return arith.HasFlag(a, "overflowFlags", flag) && arith.HasFlag(b, "overflowFlags", flag) && isExact(readings[flag])
	})}
}

// linearTerm is sign * x + constantSign * constant.
type linearTerm struct {
	x                            *payload.Value
	sign, constantSign, constant arith.Word
}

func asLinearTerm(op *payload.Op) (linearTerm, bool) {
	if !op.Is("arith.addi", "arith.subi") {
		return linearTerm{}, false
	}
	if c, ok := arith.SplatWord(op.Operand(1).Constant()); ok {
		if op.Is("arith.subi") {
			return linearTerm{op.Operand(0), 1, -1, c}, true
		}
		return linearTerm{op.Operand(0), 1, 1, c}, true
	}
	c, ok := arith.SplatWord(op.Operand(0).Constant())
	return linearTerm{op.Operand(1), -1, 1, c}, ok && op.Is("arith.subi")
}

// offset is what the term adds to sign * x, without wrapping.
func (t linearTerm) offset(read integerReading) *big.Int {
	return new(big.Int).Mul(read(t.constant), big.NewInt(int64(t.constantSign)))
}

// (x + c0) + c1 => x + (c0 + c1), and likewise with subtractions.
func mergeConstantTerms(rw *payload.Rewriter, op *payload.Op) error {
	outer, ok := asLinearTerm(op)
	inner, innerOK := asLinearTerm(outer.x.Op())
	t := op.Result(0).Type()
	if !ok || !innerOK || t.IsShaped() {
		return payload.NoMatch("not two steps by constants")
	}
	merged := linearTerm{x: inner.x, sign: outer.sign * inner.sign, constantSign: 1}
	if merged.sign == 1 && outer.constantSign == -1 && inner.constantSign == -1 {
		merged.constantSign = -1
	}
	offset := outer.sign*inner.constantSign*inner.constant + outer.constantSign*outer.constant
	merged.constant = (merged.constantSign * offset).Wrap(t.Width())
	flags := overflowFlagsIf(op, outer.x.Op(), func(read integerReading) bool {
		exact := new(big.Int).Mul(inner.offset(read), big.NewInt(int64(outer.sign)))
		return exact.Add(exact, outer.offset(read)).Cmp(merged.offset(read)) == 0
	})
	constant := rw.Constant(merged.constant.Attr(t))
	switch {
	case merged.sign == -1:
		return replaceWithOp(rw, op, "arith.subi", flags, constant, inner.x)
	case merged.constantSign == -1:
		return replaceWithOp(rw, op, "arith.subi", flags, inner.x, constant)
	}
	return replaceWithOp(rw, op, "arith.addi", flags, inner.x, constant)
}

// (x * c0) * c1 => x * (c0 * c1), for any op that is associative.
func mergeConstantOperands(rw *payload.Rewriter, op *payload.Op) error {
	inner := op.Operand(0).DefinedBy(op.Name())
	if inner == nil || op.Result(0).Type().IsShaped() {
		return payload.NoMatch("not two steps by constants")
	}
	_, outerKnown := op.Operand(1).ConstantInt()
	if _, innerKnown := inner.Operand(1).ConstantInt(); !outerKnown || !innerKnown || !arith.FitsWord(op.Result(0).Type()) {
		return payload.NoMatch("not two steps by constants")
	}
	merged := rw.CreateOrFold(op.Name(), payload.Spec{Args: []*payload.Value{inner.Operand(1), op.Operand(1)}})
	flags := overflowFlagsIf(op, inner, func(read integerReading) bool {
		number := func(v *payload.Value) *big.Int { return read(arith.WordOf(v.Constant())) }
		return new(big.Int).Mul(number(inner.Operand(1)), number(op.Operand(1))).Cmp(number(merged)) == 0
	})
	return replaceWithOp(rw, op, op.Name(), flags, inner.Operand(0), merged)
}

// x + y * -1 => x - y
func addNegated(rw *payload.Rewriter, op *payload.Op) error {
	for _, i := range [...]int{1, 0} {
		if product := op.Operand(i).DefinedBy("arith.muli"); product != nil && arith.IsAllOnes(product.Operand(1).Constant()) {
			return replaceWithOp(rw, op, "arith.subi", nil, op.Operand(1-i), product.Operand(0))
		}
	}
	return payload.NoMatch("neither term is negated")
}

// (a - b) - a => 0 - b
func subtractOwnMinuend(rw *payload.Rewriter, op *payload.Op) error {
	inner := op.Operand(0).DefinedBy("arith.subi")
	if inner == nil || inner.Operand(0) != op.Operand(1) || arith.Zero(op.Result(0).Type()) == nil {
		return payload.NoMatch("nothing cancels")
	}
	return replaceWithOp(rw, op, "arith.subi", sharedOverflowFlags(op, inner),
		rw.Constant(arith.Zero(op.Result(0).Type())), inner.Operand(1))
}

func dropUnusedExtension(rw *payload.Rewriter, op *payload.Op) error {
	if op.Result(1).IsUsed() {
		return payload.NoMatch("the second result is used")
	}
	name := "arith.muli"
	if op.Is("arith.addui_extended") {
		name = "arith.addi"
	}
	rw.Replace(op, rw.Value(name, op.Operands()...), nil)
	return nil
}

// mulsi_extended(x, 1) => x, extsi(x < 0)
func extendTimesOne(rw *payload.Rewriter, op *payload.Op) error {
	x := op.Operand(0)
	if one, ok := arith.SplatWord(op.Operand(1).Constant()); !ok || one != 1 || x.Type().Elem().IsIndex() {
		return payload.NoMatch("the factor is not 1")
	}
	negative := arith.CmpI(rw.Builder, "slt", x, rw.Constant(arith.Zero(x.Type())))
	rw.Replace(op, x, arith.Convert(rw.Builder, "arith.extsi", negative, x.Type()))
	return nil
}

// !(a < b) => a >= b
func invertComparison(rw *payload.Rewriter, op *payload.Op) error {
	compare := op.Operand(0).DefinedBy("arith.cmpi")
	if compare == nil || op.Operand(1).Constant() != payload.Bool(true) {
		return payload.NoMatch("not the negation of a comparison")
	}
	rw.ReplaceWithNew(op, "arith.cmpi",
		arith.CmpISpec(arith.InvertedPredicate(compare.Text("predicate")), compare.Operand(0), compare.Operand(1)))
	return nil
}

// ext(x) & ext(y) => ext(x & y), and ext(x) == ext(y) => x == y
func widenAfterLogic(rw *payload.Rewriter, op *payload.Op) error {
	x := op.Operand(0).DefinedBy("arith.extui", "arith.extsi")
	y := op.Operand(1).Op()
	if x == nil || !y.Is(x.Name()) || x.Operand(0).Type() != y.Operand(0).Type() {
		return payload.NoMatch("the operands are not widened alike")
	}
	if !op.Is("arith.cmpi") {
		return replaceWithOp(rw, op, x.Name(), nil, rw.Value(op.Name(), x.Operand(0), y.Operand(0)))
	}
	if predicate := op.Text("predicate"); predicate != "eq" && predicate != "ne" {
		return payload.NoMatch("not a test of equality")
	}
	return replaceWithOp(rw, op, op.Name(), op.Attrs(), x.Operand(0), y.Operand(0))
}

// -x * -y => x * y
func cancelNegations(rw *payload.Rewriter, op *payload.Op) error {
	x := op.Operand(0).DefinedBy("arith.negf")
	y := op.Operand(1).DefinedBy("arith.negf")
	if x == nil || y == nil {
		return payload.NoMatch("not both are negated")
	}
	return replaceWithOp(rw, op, op.Name(), op.Attrs(), x.Operand(0), y.Operand(0))
}

// mergeCasts does with one cast, or none, what two did.
func mergeCasts(rw *payload.Rewriter, op *payload.Op) error {
	inner := op.Operand(0).Op()
	if inner == nil || inner.NumOperands() != 1 {
		return payload.NoMatch("its operand is not a cast")
	}
	x := inner.Operand(0)
	to := op.Result(0).Type()
	switch {
	case op.Is("arith.index_cast", "arith.index_castui") && inner.Is(op.Name()) && x.Type() == to &&
		op.Operand(0).Type().Elem().Width() >= to.Elem().Width(): // A narrower type between them would drop bits.
		rw.Replace(op, x)
		return nil
	case op.Is("arith.index_cast") && inner.Is("arith.extsi"), op.Is("arith.index_castui") && inner.Is("arith.extui"),
		op.Is("arith.bitcast") && inner.Is("arith.bitcast"):
		return replaceWithOp(rw, op, op.Name(), nil, x)
	case op.Is("arith.extsi") && inner.Is("arith.extui"),
		op.Is("arith.trunci") && inner.Is("arith.extsi", "arith.extui") && x.Type().Elem().Width() < to.Elem().Width(),
		op.Is("arith.truncf") && inner.Is("arith.sitofp", "arith.uitofp") && !op.HasAttr("roundingmode"):
		return replaceWithOp(rw, op, inner.Name(), nil, x)
	}
	return payload.NoMatch("the casts do not merge")
}

// trunci(x >> c) keeps no bit that the shift brought in if c is the difference of the widths, so the shift can be unsigned.
func shiftBeforeTruncation(rw *payload.Rewriter, op *payload.Op) error {
	shift := op.Operand(0).DefinedBy("arith.shrsi")
	dropped := op.Operand(0).Type().Elem().Width() - op.Result(0).Type().Elem().Width()
	if shift == nil || !payload.IsSplat(shift.Operand(1).Constant(), float64(dropped)) {
		return payload.NoMatch("not the high part of a signed shift")
	}
	unsigned := rw.Create("arith.shrui", payload.Spec{Args: shift.Operands(), Attrs: shift.Attrs()})
	return replaceWithOp(rw, op, op.Name(), nil, unsigned.Result(0))
}

// compareAsIntegers turns float(n) < 4.5 into n <= 4, where the float holds n exactly.
func compareAsIntegers(rw *payload.Rewriter, op *payload.Op) error {
	cast := op.Operand(0).DefinedBy("arith.sitofp", "arith.uitofp")
	constant, ok := op.Operand(1).Constant().(payload.FloatAttr)
	if cast == nil || !ok || math.IsNaN(constant.Value()) || constant.Type.Width() > 64 {
		return payload.NoMatch("not an integer against a constant")
	}
	n := cast.Operand(0)
	bound := constant.Value()
	sign := cast.Name()[len("arith."):][:1]
	least := 0.0
	limit := math.Ldexp(1, n.Type().Width())
	if sign == "s" {
		least = -limit / 2
		limit = limit / 2
	}
	// Rounding cannot carry n across a bound that is small enough for its neighbours to be exact, or beyond them all.
	exact := func(v float64) bool {
		return v+1 != v && payload.Float(constant.Type, v+1).Value() == v+1 && payload.Float(constant.Type, v).Value() == v
	}
	if !exact(min(math.Ceil(math.Abs(bound)), limit-1)) &&
		(math.Abs(bound) <= 2*limit || math.IsInf(payload.Float(constant.Type, limit).Value(), 0)) {
		return payload.NoMatch("the conversion may round")
	}
	predicate := op.Text("predicate")
	relation := predicate[1:]
	whole := math.Trunc(bound)
	answer := func(holds bool) error {
		rw.Replace(op, rw.Constant(payload.Bool(holds)))
		return nil
	}
	switch {
	case predicate == "ord" || predicate == "true":
		return answer(true)
	case predicate == "uno" || predicate == "false":
		return answer(false)
	case bound > limit-1 || bound < least:
		return answer(relation == "ne" || relation != "eq" && (relation[0] == 'l') == (bound > 0))
	case relation == "eq" || relation == "ne":
		sign = ""
		if whole != bound {
			return answer(relation == "ne")
		}
	case whole != bound && (relation[0] == 'l') == (bound > 0):
		relation = relation[:1] + "e"
	case whole != bound:
		relation = relation[:1] + "t"
	}
	rw.ReplaceWithNew(op, "arith.cmpi", arith.CmpISpec(sign+relation, n, rw.Constant(payload.Int(n.Type(), int64(whole)))))
	return nil
}

func simplifyArithSelect(rw *payload.Rewriter, op *payload.Op) error {
	condition := op.Operand(0)
	a := op.Operand(1)
	b := op.Operand(2)
	t := op.Result(0).Type()
	if not := condition.DefinedBy("arith.xori"); not != nil && arith.IsAllOnes(not.Operand(1).Constant()) {
		return replaceWithOp(rw, op, op.Name(), nil, not.Operand(0), b, a)
	}
	if inner := b.DefinedBy(op.Name()); inner != nil && inner.Operand(0) == condition {
		return replaceWithOp(rw, op, op.Name(), nil, condition, a, inner.Operand(2))
	}
	if inner := a.DefinedBy(op.Name()); inner != nil && inner.Operand(0) == condition {
		return replaceWithOp(rw, op, op.Name(), nil, condition, inner.Operand(1), b)
	}
	oneZero := payload.IsSplat(a.Constant(), 1) && payload.IsSplat(b.Constant(), 0)
	zeroOne := payload.IsSplat(a.Constant(), 0) && payload.IsSplat(b.Constant(), 1)
	if !t.IsInt() || !oneZero && !zeroOne {
		return payload.NoMatch("it does not choose between 0 and 1")
	}
	if zeroOne {
		condition = rw.Value("arith.xori", condition, rw.Constant(payload.Bool(true)))
	}
	rw.Replace(op, arith.Cast(rw.Builder, condition, t, true))
	return nil
}
