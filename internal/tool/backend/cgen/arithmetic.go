package cgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/index"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// operation is an elementwise computation on n lanes.
type operation struct {
	name      string // Without its dialect.
	predicate string // For a comparison.
	from, to  *payload.Type
	n         int
	args      []string
}

func (f *function) zeroExtended(expr string, elem *payload.Type, n int) string {
	text := fmt.Sprintf("((%s)%s)", f.unsigned(elem, n), expr)
	if elem.Width() < f.bits(elem) {
		return fmt.Sprintf("(%s & %d)", text, uint64(1)<<elem.Width()-1)
	}
	return text
}

func (f *function) expand(text string, o operation) string {
	if scalarOnly, ok := strings.CutPrefix(text, "|"); ok {
		return f.gather(o.to, o.n, func(lane int) string {
			one := o
			one.n = 1
			one.args = make([]string, len(o.args))
			for i, arg := range o.args {
				one.args[i] = laneOf(arg, o.n, lane)
			}
			return convert(f.expand(scalarOnly, one), f.ctype(o.to, 1), 1)
		})
	}
	libmSuffix := "f"
	if f.bits(o.from) == 64 {
		libmSuffix = ""
	}
	// C's comparisons give 1 on scalars, and -1 in each lane of a vector.
	toMask := "-("
	if o.n > 1 {
		toMask = "(" + f.sized('i', f.bits(o.from), o.n) + ")("
	}
	pairs := []string{"$W", fmt.Sprint(o.from.Width()), "$f", libmSuffix, "?(", toMask}
	for i, arg := range o.args {
		placeholder := [...]string{"$a", "$b", "$c"}[i]
		pairs = append(pairs, placeholder, "("+arg+")")
		if o.from.IsIntOrIndex() {
			pairs = append(pairs, strings.ToUpper(placeholder), f.zeroExtended("("+arg+")", o.from, o.n))
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// narrowed wraps or rounds the lanes of a variable's C type to the element type.
func (f *function) narrowed(expr string, elem *payload.Type, n int) string {
	if isNarrowFloat(elem) {
		return f.rounded(expr, elem, n)
	}
	if spare := f.bits(elem) - elem.Width(); spare > 0 {
		return fmt.Sprintf("(%s)((%s)(%s) << %d) >> %[4]d", f.ctype(elem, n), f.unsigned(elem, n), expr, spare)
	}
	return fmt.Sprintf("(%s)(%s)", f.ctype(elem, n), expr)
}

// compute returns the expression for an operation.
func (f *function) compute(o operation) string {
	to := f.ctype(o.to, o.n)
	if text := narrowFormula(o.name, o.from.Width()); text != "" && isNarrowFloat(o.to) {
		return f.narrowed(f.expand(text, o), o.to, o.n)
	}
	if o.name == "isnormal" && isNarrowFloat(o.from) { // Its subnormal numbers are normal in the float that holds it.
		test := "|__builtin_isfinite($a) && __builtin_fabsf($a) >= " + formatOf(o.from).smallestNormal() + " ? -1 : 0"
		return f.narrowed(f.expand(test, o), o.to, o.n)
	}
	switch conversionOf(o.name) {
	case byValue:
		return f.narrowed(f.converted(o.args[0], 'i', o), o.to, o.n)
	case fromUnsigned:
		return f.narrowed(f.converted(f.zeroExtended("("+o.args[0]+")", o.from, o.n), 'u', o), o.to, o.n)
	case toUnsigned:
		return f.narrowed(convert(o.args[0], f.unsigned(o.to, o.n), o.n), o.to, o.n)
	case byBits:
		return f.reinterpreted(o)
	}
	if o.name == "select" {
		return f.choose(o.to, o.n, o.args[0], o.args[1], o.args[2])
	}
	if o.predicate != "" {
		return convert(f.compared(o), to, o.n)
	}
	if helper := f.floatHelper(o.name, o.from, o.n); helper != "" {
		return f.narrowed(helper+"("+strings.Join(o.args, ", ")+")", o.to, o.n)
	}
	if o.name == "andi" || o.name == "ori" || o.name == "xori" { // They keep a sign extended.
		return f.expand("("+formula(o.name)+")", o)
	}
	if call := f.floatInstruction(o); call != "" {
		return f.narrowed(call, o.to, o.n)
	}
	return f.narrowed(f.expand(formula(o.name), o), o.to, o.n)
}

// converted changes the value of each lane to the result's type. kind is 'i' or 'u', for an operand that is an integer.
func (f *function) converted(expr string, kind byte, o operation) string {
	const wordBits = 32 // Processors convert only signed integers of this size to floats.
	switch {
	case !o.from.IsIntOrIndex():
	case !o.to.IsFloat():
		return f.widened(expr, kind, f.bits(o.from), f.bits(o.to), o.n)
	case f.bits(o.from) < wordBits:
		expr = f.widened(expr, kind, f.bits(o.from), wordBits, o.n)
	}
	return convert(expr, f.ctype(o.to, o.n), o.n)
}

// reinterpreted gives the bits of each lane another type.
func (f *function) reinterpreted(o operation) string {
	if o.n > 1 && isPlain(o.from) && isPlain(o.to) {
		return fmt.Sprintf("(%s)(%s)", f.ctype(o.to, o.n), o.args[0])
	}
	if o.n > 1 && o.from != payload.I1 && isNarrowFloat(o.from) != isNarrowFloat(o.to) {
		return f.decoded(f.encoded(o.args[0], o.from, o.n), o.to, o.n)
	}
	return f.gather(o.to, o.n, func(lane int) string {
		stored := toStorage(o.from, laneOf(o.args[0], o.n, lane))
		return fromStorage(o.to, fmt.Sprintf("TT_BITCAST(%s, %s, %s)", f.storage(o.from), f.storage(o.to), stored))
	})
}

// apply names the result of an operation whose operands and result have one type.
func (f *function) apply(name string, elem *payload.Type, n int, args ...string) string {
	return f.let(f.ctype(elem, n), f.compute(operation{name: name, from: elem, to: elem, n: n, args: args}))
}

// speller returns what spells an op that has an operationName, for any lanes.
func (f *function) speller(op *payload.Op) func(operation) string {
	if op.HasAttr("roundingmode") && op.Text("roundingmode") != "to_nearest_even" {
		f.failf("the C back end rounds only to nearest")
	}
	name := cmp.Or(clampName(op), operationName(op.Name()))
	predicate := ""
	if op.Is("index.cmp") {
		predicate = index.Predicate(op)
	} else if op.HasAttr("predicate") {
		predicate = op.Text("predicate")
	}
	if name == "select" && mayOverflow(op.Result(0)) {
		return f.chooseByLane
	}
	if name == "uitofp" && isSmall(op.Operand(0), longestLook) {
		name = "sitofp"
	}
	extremum := extremumOf(op)
	return func(o operation) string {
		if extremum != "" && o.n > 1 {
			return f.compute(operation{name: extremum, from: o.to, to: o.to, n: o.n, args: []string{o.args[2], o.args[1]}})
		}
		o.name = name
		o.predicate = predicate
		return f.compute(o)
	}
}

// longestLook bounds how many ops isSmall goes back.
const longestLook = 4

// isSmall reports whether an integer is known to have its top bit clear, so that it can be converted as a signed one.
func isSmall(v *payload.Value, reach int) bool {
	if n, ok := splatOf(v).(payload.IntAttr); ok {
		return n.Value >= 0
	}
	switch op := v.Op(); {
	case op.Is("arith.extui"):
		return true
	case reach > 0 && op.Is("arith.andi"):
		return isSmall(op.Operand(0), reach-1) || isSmall(op.Operand(1), reach-1)
	case reach > 0 && op.Is("arith.shrui", "vector.broadcast", "vector.transpose", "vector.shape_cast"):
		return isSmall(op.Operand(0), reach-1)
	}
	return false
}

func (f *function) arithmetic(op *payload.Op) {
	if op.Result(0).Type().IsMemRef() {
		f.failf("the C back end does not support this op on memrefs")
	}
	f.elementwise(op, 0, f.speller(op))
}

func (f *function) selectOp(op *payload.Op) {
	if op.Result(0).Type().IsMemRef() {
		f.selectBuffer(op)
	} else {
		f.arithmetic(op)
	}
}

// twoResults is the rule for an op with a formula for each result.
func twoResults(first, second string) rule {
	return func(f *function, op *payload.Op) {
		for i, text := range [...]string{first, second} {
			f.elementwise(op, i, func(o operation) string { return f.narrowed(f.expand(text, o), o.to, o.n) })
		}
	}
}

// mayOverflow reports whether v is, or selects, a float that was converted to an integer, perhaps out of range.
func mayOverflow(v *payload.Value) bool {
	for v.DefinedBy("arith.select") != nil && v.Op().Operand(1).DefinedBy("arith.fptosi", "arith.fptoui") == nil {
		v = v.Op().Operand(2)
	}
	return v.DefinedBy("arith.select", "arith.fptosi", "arith.fptoui") != nil
}

// chooseByLane is choose without bit masks, through which a C compiler lets an undefined lane spoil the result.
func (f *function) chooseByLane(o operation) string {
	return f.gather(o.to, o.n, func(lane int) string {
		return f.choose(o.to, 1, laneOf(o.args[0], o.n, lane), laneOf(o.args[1], o.n, lane), laneOf(o.args[2], o.n, lane))
	})
}

// elementwise gives one result of an op its lanes. Those of a vector are computed only once they are asked for.
func (f *function) elementwise(op *payload.Op, result int, compute func(operation) string) {
	t := op.Result(result).Type()
	operands := make([][]lane, op.NumOperands())
	for i := range operands {
		operands[i] = f.lanesOf(op.Operand(i))
		if len(operands[i]) == 1 { // A select's condition may be a scalar.
			operands[i] = slices.Repeat(operands[i], int(t.NumElements()))
		}
	}
	widest := max(f.bits(t.Elem()), f.bits(op.Operand(0).Type().Elem()))
	var expression func(piece []int) string
	expression = func(piece []int) string {
		// GCC takes a vector that is wider than a register apart into scalars.
		if half := len(piece) / 2; half > 1 && int64(len(piece)*widest) > 8*f.options.Target.VectorBytes && f.bits(t.Elem()) < widest {
			part := f.ctype(t.Elem(), half)
			return shuffled(f.let(part, expression(piece[:half])), f.let(part, expression(piece[half:])), upTo(len(piece)))
		}
		o := operation{from: op.Operand(0).Type().Elem(), to: t.Elem(), n: len(piece)}
		for i, lanes := range operands {
			arg := f.fetch(lists.Pick(lanes, piece))
			if o.n > 1 && strings.Contains(arg, "(") {
				arg = f.let(f.ctype(op.Operand(i).Type().Elem(), o.n), arg)
			}
			o.args = append(o.args, arg)
		}
		return compute(o)
	}
	if !t.IsVector() {
		f.values[op.Result(result)] = value{scalar: f.let(f.ctype(t, 1), expression([]int{0}))}
		return
	}
	n := f.lazy(t, expression)
	recordOrigin(n, op, operands)
	answers := map[string]bool{}
	n.suits = func(piece []int) bool {
		key := fmt.Sprint(piece)
		if _, ok := answers[key]; !ok {
			answers[key] = !slices.ContainsFunc(operands, func(lanes []lane) bool { return !isCheap(lists.Pick(lanes, piece)) })
		}
		return answers[key]
	}
	f.setLanes(op.Result(result), n.lanes())
}

func (f *function) constant(op *payload.Op) {
	t := op.Result(0).Type()
	attr := op.Attr("value")
	at := func(int) string { return convert("0", f.ctype(t.Elem(), 1), 1) } // Poison may be anything.
	if dense, ok := attr.(payload.DenseAttr); ok && t.IsVector() {
		at = func(i int) string { return f.literal(dense.At(i)) }
	} else if !op.Is("ub.poison") {
		at = func(int) string { return f.literal(attr) }
	}
	if !t.IsVector() {
		f.set(op, value{scalar: at(0), literal: true})
		return
	}
	lanes := f.newNode(t, func(piece []int) string {
		return f.gather(t.Elem(), len(piece), func(i int) string { return at(piece[i]) })
	}).lanes()
	if dense, ok := attr.(payload.DenseAttr); !ok || dense.IsSplat() {
		lanes = slices.Repeat(lanes[:1], len(lanes))
	}
	f.set(op, value{lanes: lanes, literal: true})
}
