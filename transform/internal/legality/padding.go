package legality

import (
	"math"
	"slices"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/linalg"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/ir/trait"
	"github.com/tinytile/tinytile/payload"
)

// Padding judges giving more iterations to the marked loops. padding has the value that each
// operand is padded with, or nil if that is not known.
//
// It runs the body once per loop on what an added iteration sees: the padding where an operand is indexed by that loop,
// and unknown values elsewhere, folding constants as it goes. The iteration is harmless if none of its ops can trap or have
// an effect, and each init either takes it in its own padding, or is combined with nothing but neutral elements.
func Padding(s linalg.Structured, grown []bool, padding []payload.Attr) Verdict {
	var verdict Verdict
	for loop, grows := range grown {
		if grows {
			verdict = verdict.And(judgeExtraIterations(s, loop, padding))
		}
	}
	return verdict
}

// extraIteration is what is known of the body's values in an iteration past the end of one loop.
type extraIteration struct {
	known   map[*payload.Value]payload.Attr
	tainted map[*payload.Value]bool // It differs from anything that the op computed before.
	// unbounded has, for a value that may be infinite or NaN though all real data is finite, the op that may make it so.
	// Where the value is also known, it is so only if that does not happen.
	unbounded map[*payload.Value]*payload.Op
}

func (e extraIteration) constant(v *payload.Value) payload.Attr {
	if value := v.Constant(); value != nil {
		return value
	}
	return e.known[v]
}

func judgeExtraIterations(s linalg.Structured, loop int, padding []payload.Attr) Verdict {
	e := extraIteration{map[*payload.Value]payload.Attr{}, map[*payload.Value]bool{}, map[*payload.Value]*payload.Op{}}
	for i, m := range s.Maps() {
		e.tainted[s.Arg(i)] = m.UsesDim(loop)
		if !linalg.IsIndexed(s.Operand(i).Type()) {
			e.known[s.Arg(i)] = s.Operand(i).Constant()
		} else if m.ResultOfDim(loop) >= 0 && !arith.IsPoison(padding[i]) {
			e.known[s.Arg(i)] = padding[i]
		} else if m.UsesDim(loop) && (arith.IsPoison(padding[i]) || isInfiniteOrNaN(padding[i])) {
			e.unbounded[s.Arg(i)] = s.Op
		}
	}
	var verdict Verdict
	for _, op := range s.Body().BodyOps() {
		verdict = verdict.And(e.run(op, loop))
	}
	for init := range s.NumInits() {
		if m := s.InitMap(init); !m.UsesDim(loop) {
			verdict = verdict.And(e.judgeUpdate(s, init, loop))
		} else if m.ResultOfDim(loop) < 0 {
			verdict = verdict.And(Doubt("init %d is indexed by %v, so the added iterations of loop %d may write to its real elements",
				init, m, loop))
		}
	}
	return verdict
}

// run works out what op gives, and judges whether running it is harmless.
func (e extraIteration) run(op *payload.Op, loop int) Verdict {
	consts := make([]payload.Attr, op.NumOperands())
	tainted := op.Is(linalg.IndexName) && op.Int("dim") == int64(loop)
	for i := range consts {
		consts[i] = e.constant(op.Operand(i))
	}
	op.Walk(func(inner *payload.Op) {
		tainted = tainted || slices.ContainsFunc(inner.Operands(), func(v *payload.Value) bool { return e.tainted[v] })
	})
	for _, result := range op.Results() {
		e.tainted[result] = tainted
	}
	if op.NumResults() == 1 {
		e.known[op.Result(0)] = e.fold(op, consts)
	}
	for _, result := range op.Results() {
		e.unbounded[result] = e.causeOfInfinity(result, consts)
	}
	dividesByPadding := trait.Has[trait.Divides](op) && e.tainted[op.Operand(1)]
	isUnknownPadding := func(v *payload.Value) bool { return e.tainted[v] && e.constant(v) == nil }
	switch {
	case op.Dialect() == "complex":
	case op.Access()&^payload.Reads != 0:
		return Doubt("the added iterations of loop %d also run %s, which may have effects", loop, op.Name())
	case dividesByPadding && payload.IsSplat(consts[1], 0):
		return Unsafe("in the added iterations of loop %d, %s divides by a padding of 0", loop, op.Name())
	case dividesByPadding && consts[1] == nil:
		return Doubt("in the added iterations of loop %d, %s may divide by 0", loop, op.Name())
	case op.Is("tensor.extract", "memref.load") && slices.ContainsFunc(op.Operands(), isUnknownPadding):
		return Doubt("in the added iterations of loop %d, %s may read out of bounds", loop, op.Name())
	}
	return Verdict{}
}

// causeOfInfinity returns the op by which the padding may make a result infinite or NaN, or nil.
func (e extraIteration) causeOfInfinity(result *payload.Value, consts []payload.Attr) *payload.Op {
	op := result.Op()
	if !e.tainted[result] || !result.Type().IsFloat() || op.Is(squashingOps...) && e.constant(result) == nil {
		return nil
	}
	if op.Is("arith.select") && consts[0] != nil {
		return e.unbounded[op.Operand(2-int(arith.WordOf(consts[0])&1))]
	}
	for i, operand := range op.Operands() {
		if e.unbounded[operand] != nil {
			return e.unbounded[operand]
		}
		if e.tainted[operand] && isInfiniteOrNaN(consts[i]) && e.constant(result) == nil && !isExtremum(op) {
			return op
		}
	}
	keepsFinite := op.Dialect() == "arith" && !op.Is("arith.divf", "arith.remf") || op.Is("math.absf", "math.fma", "tensor.extract") ||
		op.Is("arith.divf") && !e.tainted[op.Operand(1)]
	if e.constant(result) != nil || keepsFinite {
		return nil
	}
	return op
}

// squashingOps give a finite number even for an infinite one.
var squashingOps = []string{"math.tanh", "math.erf", "math.atan"}

func isExtremum(op *payload.Op) bool {
	combiner := trait.Of[trait.Combiner](op)
	return combiner != nil && combiner.Extremum
}

func isInfiniteOrNaN(value payload.Attr) bool {
	number, ok := value.(payload.FloatAttr)
	return ok && (math.IsInf(number.Value(), 0) || math.IsNaN(number.Value()))
}

// dividesByZero reports whether a value is computed from a quotient with a divisor of 0.
func (e extraIteration) dividesByZero(v *payload.Value) bool {
	cause := e.unbounded[v]
	return cause.Is("arith.divf") && arith.IsZero(e.constant(cause.Operand(1)))
}

// isZeroProduct reports whether a product of two values is 0, given that real data is finite, as for reassociation.
func (e extraIteration) isZeroProduct(x, y *payload.Value) bool {
	absorbs := func(zero, other *payload.Value) bool {
		return arith.IsZero(e.constant(zero)) && !isInfiniteOrNaN(e.constant(other)) && !e.dividesByZero(other)
	}
	return absorbs(x, y) || absorbs(y, x)
}

func (e extraIteration) fold(op *payload.Op, consts []payload.Attr) payload.Attr {
	combiner := trait.Of[trait.Combiner](op)
	zeroAbsorbs := combiner != nil && combiner.ZeroAbsorbs || op.Is("complex.mul")
	if zeroAbsorbs && e.isZeroProduct(op.Operand(0), op.Operand(1)) {
		return arith.ScalarZero(op.Result(0).Type())
	}
	// A fold may leave alone what gives no number, such as the logarithm of 0. Here that is the point.
	if len(consts) > 0 && !slices.Contains(consts, nil) {
		if computed := arith.FoldLanes(op, consts); computed != nil {
			return computed[0].Attr
		}
	}
	if op.Def().Fold == nil || op.Is(linalg.IndexName) {
		return nil
	}
	folded := op.Def().Fold(op, consts)
	switch {
	case folded == nil:
		return nil
	case folded[0].Value != nil:
		return e.constant(folded[0].Value)
	}
	return folded[0].Attr
}

// judgeUpdate judges an init that the extra iterations update: they must leave it as it is.
func (e extraIteration) judgeUpdate(s linalg.Structured, init, loop int) Verdict {
	accumulator := s.Arg(s.NumInputs() + init)
	var verdict Verdict
	for v := s.Yielded(init); v != accumulator; {
		step := v.Op()
		if step.Is("math.fma") && e.isZeroProduct(step.Operand(0), step.Operand(1)) {
			verdict = verdict.And(e.judgeFinite(step.Operand(0), loop)).And(e.judgeFinite(step.Operand(1), loop))
			v = step.Operand(2)
			continue
		}
		if step.Is("math.fma") && cannotMask(s) {
			return Unsafe("loop %d is a reduction, and each added iteration feeds math.fma a product that the padding does not cancel",
				loop)
		}
		if step == nil || step.NumOperands() != 2 {
			return Doubt("loop %d is a reduction, and its added iterations may change init %d", loop, init)
		}
		side := slices.IndexFunc(step.Operands(), func(operand *payload.Value) bool { return e.constant(operand) != nil })
		if side < 0 && isSumOrProduct(step) && cannotMask(s) {
			return Unsafe("loop %d is a reduction, and each added iteration feeds %s a term that the padding does not cancel",
				loop, step.Name())
		}
		if side < 0 {
			return Doubt("loop %d is a reduction, and the padding may not be neutral for %s", loop, step.Name())
		}
		if term := e.constant(step.Operand(side)); !isNeutral(step, side, term) {
			return judgeTerm(s, init, loop, step, term)
		}
		verdict = verdict.And(e.judgeFinite(step.Operand(side), loop))
		v = step.Operand(1 - side)
	}
	return verdict
}

// judgeFinite judges a term that is neutral only if no factor of it is infinite.
func (e extraIteration) judgeFinite(term *payload.Value, loop int) Verdict {
	if cause := e.unbounded[term]; cause != nil {
		return Doubt("in the added iterations of loop %d, %s may give infinity or NaN, which a factor of 0 does not cancel",
			loop, cause.Name())
	}
	return Verdict{}
}

func isSumOrProduct(op *payload.Op) bool {
	combiner := trait.Of[trait.Combiner](op)
	return combiner != nil && (combiner.Kind == string(vector.Add) || combiner.Kind == string(vector.Mul))
}

// cannotMask reports whether a body has no way to tell its added iterations from the others.
func cannotMask(s linalg.Structured) bool {
	chooses := func(op *payload.Op) bool { return op.Is("arith.select", "arith.cmpi", "arith.cmpf") }
	return s.HasArithmeticBody() && !s.UsesIndex() && !slices.ContainsFunc(s.Body().BodyOps(), chooses)
}

func isNeutral(step *payload.Op, side int, term payload.Attr) bool {
	if step.Is("arith.addf", "complex.add") || side == 1 && step.Is("arith.subf", "arith.subi") {
		return arith.IsZero(term)
	}
	if number, ok := term.(payload.FloatAttr); ok && math.IsInf(number.Value(), 0) && step.Is("arith.maxnumf", "arith.minnumf") {
		return (number.Value() < 0) == step.Is("arith.maxnumf")
	}
	return term == arith.Neutral(step.Name(), step.Result(0).Type())
}

// judgeTerm judges a padding that is not neutral. A maximum or minimum that starts from it is still right.
func judgeTerm(s linalg.Structured, init, loop int, step *payload.Op, term payload.Attr) Verdict {
	start := s.Init(init)
	for start.DefinedBy("tensor.extract_slice") != nil {
		start = start.Op().Operand(0)
	}
	if fill := start.DefinedBy(linalg.FillName); isExtremum(step) && fill != nil && fill.Operand(0).Constant() == term {
		return Verdict{}
	}
	neutral := "neutral"
	if value := arith.Neutral(step.Name(), step.Result(0).Type()); value != nil {
		neutral = value.String()
	}
	return Unsafe("loop %d is a reduction, and each added iteration feeds %v to %s, where the padding must give %s",
		loop, term, step.Name(), neutral)
}
