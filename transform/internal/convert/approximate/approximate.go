// Package approximate expands math functions on vectors into arithmetic, which a C library could only do lane by lane.
//
// Each function and shape is expanded once, as a private function of elementwise ops, which a back end inlines one
// register at a time. Narrower floats are computed in f32. Scalars and f64 are left to the C library.
package approximate

import (
	"fmt"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

// expansion builds the result of an op on a vector of f32.
type expansion func(e emitter, x value) value

var expansions = []struct {
	op    string
	build expansion
}{
	{"math.exp", exp},
	{"math.tanh", tanh},
}

// Expand replaces the ops in a module that have an expansion by calls.
func Expand(rw *payload.Rewriter, module *payload.Op) {
	type instance struct {
		table *payload.Op
		t     *payload.Type
	}
	for _, row := range expansions {
		defined := map[instance]string{}
		for _, op := range module.Find(row.op) {
			t := op.Result(0).Type()
			if !isExpanded(t) {
				continue
			}
			rw.InsertBefore(op)
			b := rw.At(payload.Before(op))
			wide := instance{op.SymbolTable(), t.WithElem(payload.F32)}
			if defined[wide] == "" {
				defined[wide] = freeName(wide.table, row.op, wide.t)
				define(b.At(payload.AtEnd(wide.table.Body())), defined[wide], wide.t, row.build)
			}
			call := b.Create("func.call", payload.Spec{
				Args: []value{resized(b, "arith.extf", op.Operand(0), wide.t)}, Results: []*payload.Type{wide.t},
				Attrs: []payload.NamedAttr{{Name: "callee", Value: payload.SymbolRefAttr{Name: defined[wide]}}},
			})
			rw.Replace(op, resized(b, "arith.truncf", call.Result(0), t))
		}
	}
}

func isExpanded(t *payload.Type) bool {
	elem := t.Elem()
	return t.IsVector() && t.NumElements() > 1 && (elem == payload.F32 || elem == payload.F16 || elem == payload.BF16)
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
	name := stem
	for n := 0; symbols.In(table, name) != nil; n++ {
		name = fmt.Sprint(stem, "_", n)
	}
	return name
}

func define(b *payload.Builder, name string, t *payload.Type, build expansion) {
	body := payload.NewBlock(t)
	e := emitter{Builder: b.At(payload.AtEnd(body)), floats: t, ints: t.WithElem(payload.I32)}
	e.Create("func.return", payload.Spec{Args: []value{build(e, body.Arg(0))}})
	b.Create("func.func", payload.Spec{
		Regions: []*payload.Region{payload.NewRegion(body)},
		Attrs: []payload.NamedAttr{
			{Name: "sym_name", Value: payload.StringAttr(name)},
			{Name: "sym_visibility", Value: payload.StringAttr("private")},
			{Name: "function_type", Value: payload.FunctionOf([]*payload.Type{t}, []*payload.Type{t})},
		},
	})
}

type value = *payload.Value

// emitter builds arithmetic on vectors of one shape.
type emitter struct {
	*payload.Builder
	floats, ints *payload.Type
}

func (e emitter) float(x float64) value {
	return e.Constant(arith.Splat(e.floats, payload.Float(payload.F32, x)))
}

func (e emitter) int(n int64) value { return e.Constant(arith.Number(e.ints, n)) }

// fusable makes an op that may become half of a fused multiply-add, on a target that has one.
func (e emitter) fusable(name string, x, y value) value {
	contract := payload.NamedAttr{Name: "fastmath", Value: payload.DialectAttr{Name: "arith.fastmath", Body: "contract"}}
	return e.Create(name, payload.Spec{Args: []value{x, y}, Attrs: []payload.NamedAttr{contract}}).Result(0)
}

func (e emitter) add(x, y value) value       { return e.fusable("arith.addf", x, y) }
func (e emitter) sub(x, y value) value       { return e.fusable("arith.subf", x, y) }
func (e emitter) mul(x, y value) value       { return e.fusable("arith.mulf", x, y) }
func (e emitter) mulAdd(x, y, z value) value { return e.add(e.mul(x, y), z) }
func (e emitter) bitsOf(x value) value       { return arith.Convert(e.Builder, "arith.bitcast", x, e.ints) }
func (e emitter) fromBits(x value) value {
	return arith.Convert(e.Builder, "arith.bitcast", x, e.floats)
}

// choose is `x predicate y ? a : b`.
func (e emitter) choose(x value, predicate string, y, a, b value) value {
	return arith.Select(e.Builder, arith.CmpF(e.Builder, predicate, x, y), a, b)
}

// clamp lets a NaN through.
func (e emitter) clamp(x value, least, greatest float64) value {
	low := e.float(least)
	x = e.choose(low, "ogt", x, low, x)
	high := e.float(greatest)
	return e.choose(high, "olt", x, high, x)
}

// horner evaluates a polynomial whose coefficients are given from the highest power down.
func (e emitter) horner(x value, coefficients ...float64) value {
	sum := e.float(coefficients[0])
	for _, coefficient := range coefficients[1:] {
		sum = e.mulAdd(sum, x, e.float(coefficient))
	}
	return sum
}
