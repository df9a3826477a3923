package cgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/payload"
)

// formula gives the C for an op on scalars and vectors alike. $a, $b and $c are its operands, and
// $A and $B the first two as unsigned numbers. $W is their width. ?( ) turns a comparison into 0 or -1.
// A formula that starts with | is only for scalars, and is applied lane by lane. $f ends a libm name.
func formula(name string) string {
	switch name {
	case "addf":
		return "$a + $b"
	case "subf":
		return "$a - $b"
	case "mulf":
		return "$a * $b"
	case "divf":
		return "$a / $b"
	case "negf":
		return "-$a"
	case "fma":
		return "$a * $b + $c"
	case "addi", "add":
		return "$A + $B"
	case "subi", "sub":
		return "$A - $B"
	case "muli", "mul":
		return "$A * $B"
	case "divsi", "divs":
		return "$a / $b"
	case "divui", "divu":
		return "$A / $B"
	case "remsi", "rems":
		return "$a % $b"
	case "remui", "remu":
		return "$A % $B"
	case "andi", "and":
		return "$a & $b"
	case "ori", "or":
		return "$a | $b"
	case "xori", "xor":
		return "$a ^ $b"
	case "shli", "shl":
		return "$A << $B"
	case "shrsi", "shrs":
		return "$a >> $b"
	case "shrui", "shru":
		return "$A >> $B"
	case "maxsi", "maxs":
		return "$a ^ (($a ^ $b) & ?($a < $b))"
	case "minsi", "mins":
		return "$a ^ (($a ^ $b) & ?($a > $b))"
	case "maxui", "maxu":
		return "$a ^ (($a ^ $b) & ?($A < $B))"
	case "minui", "minu":
		return "$a ^ (($a ^ $b) & ?($A > $B))"
	case "absi":
		return "($a ^ ?($a < 0)) - ?($a < 0)"
	case "floordivsi", "floordivs":
		return "|tt_floordiv($a, $b)"
	case "ceildivsi", "ceildivs":
		return "|tt_ceildiv($a, $b)"
	case "ceildivui", "ceildivu":
		return "|$A ? ($A - 1) / $B + 1 : 0"
	case "ipowi":
		return "|tt_ipow($a, $b)"
	case "ctpop":
		return "|__builtin_popcountll($A)"
	case "ctlz":
		return "|$A ? __builtin_clzll($A) - 64 + $W : $W"
	case "cttz":
		return "|$A ? __builtin_ctzll($A) : $W"
	case "remf":
		return "|__builtin_fmod$f($a, $b)"
	case "powf", "fpowi":
		return "|__builtin_pow$f($a, $b)"
	case "atan2", "copysign":
		return "|__builtin_" + name + "$f($a, $b)"
	case "rsqrt":
		return "|1 / __builtin_sqrt$f($a)"
	case "roundeven":
		return "|__builtin_rint$f($a)"
	case "absf":
		return "|__builtin_fabs$f($a)"
	case "clampf":
		return "|$a < $b ? $b : $a > $c ? $c : $a"
	case "isnan", "isinf", "isfinite", "isnormal":
		return "|__builtin_" + name + "($a) ? -1 : 0"
	case "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sqrt", "cbrt", "sin", "cos", "tan", "asin", "acos", "atan",
		"sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "erf", "erfc", "ceil", "floor", "round", "trunc":
		return "|__builtin_" + name + "$f($a)"
	}
	return ""
}

func comparison(predicate string, floats bool) string {
	operator := func(name string) string {
		return [...]string{"==", "!=", "<", "<=", ">", ">="}[slices.Index([]string{"eq", "ne", "lt", "le", "gt", "ge"}, name)]
	}
	const unordered = "(?($a != $a) | ?($b != $b))"
	kind := predicate[0]
	rest := predicate[1:]
	switch {
	case predicate == "eq" || predicate == "ne":
		return "?($a " + operator(predicate) + " $b)"
	case predicate == "true":
		return "?($a == $a) | ?($a != $a)"
	case predicate == "false":
		return "?($a < $a)"
	case predicate == "uno":
		return unordered
	case predicate == "ord":
		return "~" + unordered
	case predicate == "one":
		return "?($a < $b) | ?($a > $b)"
	case kind == 'u' && floats:
		return unordered + " | ?($a " + operator(rest) + " $b)"
	case kind == 'u':
		return "?($A " + operator(rest) + " $B)"
	default:
		return "?($a " + operator(rest) + " $b)"
	}
}

// operation is an elementwise computation on n lanes.
type operation struct {
	name     string // Without its dialect.
	from, to *payload.Type
	n        int
	args     []string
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
	pairs := []string{"$W", fmt.Sprint(o.from.Width()), "$f", strings.Repeat("f", 2-f.bits(o.from)/32), "?(", "-("}
	if o.n > 1 {
		pairs[5] = "(" + f.sized('i', f.bits(o.from), o.n) + ")("
	}
	for i, arg := range o.args {
		pairs = append(pairs, "$"+"abc"[i:i+1], "("+arg+")")
		if o.from.IsIntOrIndex() {
			pairs = append(pairs, "$"+"ABC"[i:i+1], f.zeroExtended("("+arg+")", o.from, o.n))
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// narrowed wraps or rounds the lanes of a variable's C type to the element type.
func (f *function) narrowed(expr string, elem *payload.Type, n int) string {
	if isHalf(elem) {
		wide := f.let(f.ctype(elem, n), expr)
		return f.gather(elem, n, func(lane int) string { return fromStorage(elem, toStorage(elem, laneOf(wide, n, lane))) })
	}
	if spare := f.bits(elem) - elem.Width(); spare > 0 {
		return fmt.Sprintf("(%s)((%s)(%s) << %d) >> %[4]d", f.ctype(elem, n), f.unsigned(elem, n), expr, spare)
	}
	return fmt.Sprintf("(%s)(%s)", f.ctype(elem, n), expr)
}

// compute returns the expression for an operation, or "" if there is no such operation.
func (f *function) compute(o operation) string {
	to := f.ctype(o.to, o.n)
	switch o.name {
	case "select":
		return f.choose(o.to, o.n, o.args[0], o.args[1], o.args[2])
	case "extf", "truncf", "extsi", "trunci", "index_cast", "casts", "sitofp", "fptosi":
		return f.narrowed(convert(o.args[0], to, o.n), o.to, o.n)
	case "extui", "index_castui", "castu", "uitofp":
		return f.narrowed(convert(f.zeroExtended("("+o.args[0]+")", o.from, o.n), to, o.n), o.to, o.n)
	case "fptoui":
		return f.narrowed(convert(o.args[0], f.unsigned(o.to, o.n), o.n), o.to, o.n)
	case "bitcast":
		return f.gather(o.to, o.n, func(lane int) string {
			return fromStorage(o.to, fmt.Sprintf("TT_BITCAST(%s, %s, %s)", f.storage(o.from), f.storage(o.to), toStorage(o.from, laneOf(o.args[0], o.n, lane))))
		})
	}
	if helper := f.floatHelper(o.name, o.from, o.n); helper != "" {
		return f.narrowed(helper+"("+strings.Join(o.args, ", ")+")", o.to, o.n)
	}
	if predicate, ok := strings.CutPrefix(o.name, "compare "); ok {
		return convert(f.expand(comparison(predicate, o.from.IsFloat()), o), to, o.n)
	}
	if text := formula(o.name); text != "" {
		return f.narrowed(f.expand(text, o), o.to, o.n)
	}
	return ""
}

// apply names the result of an operation whose operands and result have one type.
func (f *function) apply(name string, elem *payload.Type, n int, args ...string) string {
	return f.let(f.ctype(elem, n), f.compute(operation{name: name, from: elem, to: elem, n: n, args: args}))
}

func emitArithmetic(f *function, op *payload.Op) bool {
	dialect, name, _ := strings.Cut(op.Name(), ".")
	switch {
	case op.Has(payload.ConstantLike):
		f.constant(op)
	case op.Is("affine.apply", "affine.min", "affine.max"):
		f.setIndex(op, f.extreme(op.Map("map"), f.scalars(op.Operands()), op.Is("affine.max")))
	case op.Is("arith.mulsi_extended", "arith.mului_extended", "arith.addui_extended"):
		f.extended(op)
	case op.NumResults() == 1 && op.NumOperands() > 0 && (dialect == "arith" || dialect == "math" || dialect == "index" || op.Is("vector.fma")):
		if op.HasAttr("roundingmode") && op.Text("roundingmode") != "to_nearest_even" {
			f.failf("the C back end rounds only to nearest")
		}
		for _, attr := range [...]string{"predicate", "pred"} {
			if op.HasAttr(attr) {
				name = "compare " + op.Text(attr)
			}
		}
		name = cmp.Or(clampName(op), name)
		if op.Result(0).Type().IsMemRef() {
			f.selectBuffer(op)
		} else if name == "select" && mayOverflow(op.Result(0)) {
			f.elementwise(op, 0, f.chooseByLane)
		} else {
			f.elementwise(op, 0, func(o operation) string { o.name = name; return f.compute(o) })
		}
	default:
		return false
	}
	return true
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

func (f *function) elementwise(op *payload.Op, result int, compute func(operation) string) {
	t := op.Result(result).Type()
	operands := make([][]lane, op.NumOperands())
	for i := range operands {
		if operands[i] = f.lanesOf(op.Operand(i)); len(operands[i]) == 1 { // A select's condition may be a scalar.
			operands[i] = slices.Repeat(operands[i], int(t.NumElements()))
		}
	}
	expression := func(piece []int) string {
		o := operation{from: op.Operand(0).Type().Elem(), to: t.Elem(), n: len(piece)}
		for i, lanes := range operands {
			arg := f.fetch(pick(lanes, piece))
			if o.n > 1 && strings.Contains(arg, "(") {
				arg = f.let(f.ctype(op.Operand(i).Type().Elem(), o.n), arg)
			}
			o.args = append(o.args, arg)
		}
		text := compute(o)
		if text == "" {
			panic(unsupported{op.Errorf("the C back end does not support this op")})
		}
		return text
	}
	if !t.IsVector() {
		f.values[op.Result(result)] = value{scalar: f.let(f.ctype(t, 1), expression([]int{0}))}
		return
	}
	n := f.lazy(t, expression)
	answers := map[string]bool{}
	n.suits = func(piece []int) bool {
		key := fmt.Sprint(piece)
		if _, ok := answers[key]; !ok {
			answers[key] = !slices.ContainsFunc(operands, func(lanes []lane) bool { return !isCheap(pick(lanes, piece)) })
		}
		return answers[key]
	}
	f.setLanes(op.Result(result), n.lanes())
}

// extended emits an op that gives the low and the high half of a sum or product.
func (f *function) extended(op *payload.Op) {
	halves := [...]string{"$A * $B", "|(__int128)$a * $b >> $W"}
	switch op.Name() {
	case "arith.mului_extended":
		halves[1] = "|(unsigned __int128)$A * $B >> $W"
	case "arith.addui_extended":
		halves = [...]string{"$A + $B", "|((unsigned __int128)$A + $B) >> $W"}
	}
	for i, text := range halves {
		f.elementwise(op, i, func(o operation) string { return f.narrowed(f.expand(text, o), o.to, o.n) })
	}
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

// extreme is the least, or the greatest, of a map's results.
func (f *function) extreme(m *payload.AffineMap, operands []string, greatest bool) string {
	var spell func(e *payload.AffineExpr) string
	spell = func(e *payload.AffineExpr) string {
		position, _ := e.Dim()
		switch e.Kind() {
		case payload.AffineConst:
			n, _ := e.Const()
			return number(n)
		case payload.AffineDim:
			return operands[position]
		case payload.AffineSymbol:
			return operands[m.NumDims()+position]
		case payload.AffineAdd:
			return plus(spell(e.LHS()), spell(e.RHS()))
		case payload.AffineMul:
			return times(spell(e.LHS()), spell(e.RHS()))
		}
		return fmt.Sprintf("tt_%s(%s, %s)", [...]string{"mod", "floordiv", "ceildiv"}[e.Kind()-payload.AffineMod], spell(e.LHS()), spell(e.RHS()))
	}
	all := spell(m.Result(0))
	helper := "tt_min"
	if greatest {
		helper = "tt_max"
	}
	for _, e := range m.Results()[1:] {
		all = fmt.Sprintf("%s(%s, %s)", helper, all, spell(e))
	}
	return all
}
