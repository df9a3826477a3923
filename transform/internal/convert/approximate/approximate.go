// Package approximate expands math functions on vectors into arithmetic, which a C library could only do lane by lane.
//
// Each function and shape is expanded once, as a private function of elementwise ops, which a back end inlines one
// register at a time. Narrower floats are computed in f32. Scalars and f64 are left to the C library.
// What is one instruction, such as sqrt, floor or copysign, is left to the back end. docs/running.md has the error bounds.
package approximate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/internal/ir/dialect/scf"
	"github.com/tinytile/tinytile/internal/ir/dialect/vector"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/internal/support/names"
	"github.com/tinytile/tinytile/payload"
)

// rareAttr marks an op that takes only the lanes beyond the reach of its expansion.
const rareAttr = "tinytile.rare"

// expansion builds the result of an op on vectors of f32.
type expansion func(e emitter, args []value) value

func unary(build func(emitter, value) value) expansion {
	return func(e emitter, args []value) value { return build(e, args[0]) }
}

// function is a row of the table of expansions.
type function struct {
	op    string
	build expansion
	// reach, if it is not 0, bounds the magnitudes that build takes.
	reach float64
}

func functions() []function {
	return []function{
		{op: "math.exp", build: unary(exp)},
		{op: "math.exp2", build: unary(exp2)},
		{op: "math.expm1", build: unary(expm1)},
		{op: "math.tanh", build: unary(tanh)},
		{op: "math.erf", build: unary(erf)},
		{op: "math.erfc", build: unary(erfc)},
		{op: "math.log", build: unary(log)},
		{op: "math.log2", build: unary(log2)},
		{op: "math.log10", build: unary(log10)},
		{op: "math.log1p", build: unary(log1p)},
		{op: "math.powf", build: func(e emitter, args []value) value { return pow(e, args[0], args[1]) }},
		{op: "math.rsqrt", build: unary(rsqrt)},
		{op: "math.round", build: unary(round)},
		{op: "math.sin", build: unary(sin), reach: largestAngle},
		{op: "math.cos", build: unary(cos), reach: largestAngle},
		{op: "math.tan", build: unary(tan), reach: largestAngle},
	}
}

// Expand replaces the ops in a module that have an expansion by calls or, with inline, by the arithmetic itself.
func Expand(rw *payload.Rewriter, module *payload.Op, inline bool) {
	for _, op := range module.Find("math.powf", "math.fpowi") {
		n, isWhole := smallWholeNumber(op.Operand(1))
		if isWhole && isExpanded(op.Result(0).Type()) {
			replace(rw, op, 1, func(e emitter, args []value) value { return wholePower(e, args[0], n) })
		}
	}
	type instance struct {
		table *payload.Op
		t     *payload.Type
	}
	for _, row := range functions() {
		defined := map[instance]string{}
		for _, op := range module.Find(row.op) {
			if !isExpanded(op.Result(0).Type()) || op.HasAttr(rareAttr) {
				continue
			}
			replace(rw, op, op.NumOperands(), func(e emitter, args []value) value {
				if inline {
					return row.withinReach(e, row.build(e, args), args)
				}
				key := instance{op.SymbolTable(), e.floats}
				if defined[key] == "" {
					defined[key] = freeName(key.table, row.op, key.t)
					define(e.At(payload.AtEnd(key.table.Body())), defined[key], payload.TypesOf(args), row.build)
				}
				return row.withinReach(e, call(e, defined[key], args), args)
			})
		}
	}
}

// replace computes an op in f32 from its first operands.
func replace(rw *payload.Rewriter, op *payload.Op, operands int, build expansion) {
	t := op.Result(0).Type()
	rw.InsertBefore(op)
	e := newEmitter(rw.At(payload.Before(op)), t.WithElem(payload.F32))
	args := lists.Map(op.Operands()[:operands], func(v value) value { return resized(e.Builder, "arith.extf", v, e.floats) })
	rw.Replace(op, resized(e.Builder, "arith.truncf", build(e, args), t))
}

func call(e emitter, name string, args []value) value {
	return e.Create("func.call", payload.Spec{
		Args: args, Results: []*payload.Type{e.floats},
		Attrs: []payload.NamedAttr{{Name: "callee", Value: payload.SymbolRefAttr{Name: name}}},
	}).Result(0)
}

// withinReach keeps the result of the expansion. Lanes beyond its reach, if there are any, are left to the op itself.
func (f function) withinReach(e emitter, result value, args []value) value {
	if f.reach == 0 {
		return result
	}
	beyond := e.compare(e.Value("math.absf", args[0]), "ogt", e.float(f.reach))
	isAnyBeyond := vector.MultiReduce(e.Builder, "or", beyond, e.Constant(payload.Bool(false)), slices.Repeat([]bool{true}, e.floats.Rank()))
	return scf.BuildIf(e.Builder, isAnyBeyond, func(then *payload.Builder) []value {
		exact := then.Create(f.op, payload.Spec{Args: args, Attrs: []payload.NamedAttr{{Name: rareAttr, Value: payload.UnitAttr{}}}})
		return []value{arith.Select(then, beyond, exact.Result(0), result)}
	}, func(*payload.Builder) []value { return []value{result} }).Result(0)
}

// smallWholeNumber returns the number in every lane of a constant, if it is an exponent that few multiplications reach.
func smallWholeNumber(v value) (int64, bool) {
	const greatest = 32
	for v.DefinedBy(vector.BroadcastName) != nil {
		v = v.Op().Operand(0)
	}
	constant := v.Constant()
	if dense, ok := constant.(payload.DenseAttr); ok && dense.IsSplat() {
		constant = dense.At(0)
	}
	switch number := constant.(type) {
	case payload.IntAttr:
		return number.Value, number.Type.Width() > 1 && number.Wide == "" && -greatest <= number.Value && number.Value <= greatest
	case payload.FloatAttr:
		x := number.Value()
		return int64(x), -greatest <= x && x <= greatest && float64(int64(x)) == x
	}
	return 0, false
}

func isExpanded(t *payload.Type) bool {
	elem := t.Elem()
	return t.IsVector() && t.NumElements() > 1 && elem.IsFloat() && elem.Width() <= payload.F32.Width()
}

func resized(b *payload.Builder, cast string, v value, to *payload.Type) value {
	if v.Type() == to {
		return v
	}
	return arith.Convert(b, cast, v, to)
}

// freeName is such as math_exp_4x8xf32.
func freeName(table *payload.Op, op string, t *payload.Type) string {
	stem := strings.ReplaceAll(op, ".", "_") + "_"
	for _, size := range t.Shape() {
		stem += fmt.Sprint(size, "x")
	}
	stem += t.Elem().String()
	var symbols payload.Symbols
	return names.Unused(stem, func(name string) bool { return symbols.In(table, name) != nil })
}

func define(b *payload.Builder, name string, parameters []*payload.Type, build expansion) {
	body := payload.NewBlock(parameters...)
	e := newEmitter(b.At(payload.AtEnd(body)), parameters[0])
	e.Create("func.return", payload.Spec{Args: []value{build(e, body.Args())}})
	b.Create("func.func", payload.Spec{
		Regions: []*payload.Region{payload.NewRegion(body)},
		Attrs: []payload.NamedAttr{
			{Name: "sym_name", Value: payload.StringAttr(name)},
			{Name: "sym_visibility", Value: payload.StringAttr("private")},
			{Name: "function_type", Value: payload.FunctionOf(parameters, parameters[:1])},
		},
	})
}
