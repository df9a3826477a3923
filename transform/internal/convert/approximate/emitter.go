package approximate

import (
	"github.com/tinytile/tinytile/internal/ir/dialect/arith"
	"github.com/tinytile/tinytile/payload"
)

type value = *payload.Value

// emitter builds arithmetic on vectors of one shape.
type emitter struct {
	*payload.Builder
	floats, ints *payload.Type
}

func newEmitter(b *payload.Builder, floats *payload.Type) emitter {
	return emitter{Builder: b, floats: floats, ints: floats.WithElem(payload.IntType(floats.Elem().Width()))}
}

// wide builds in f64.
func (e emitter) wide() emitter { return newEmitter(e.Builder, e.floats.WithElem(payload.F64)) }

// convert makes the emitter's floats of other numbers.
func (e emitter) convert(cast string, x value) value {
	return arith.Convert(e.Builder, cast, x, e.floats)
}

func (e emitter) float(x float64) value {
	return e.Constant(arith.Splat(e.floats, payload.Float(e.floats.Elem(), x)))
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
func (e emitter) div(x, y value) value       { return e.Value("arith.divf", x, y) }
func (e emitter) mulAdd(x, y, z value) value { return e.add(e.mul(x, y), z) }
func (e emitter) bitsOf(x value) value       { return arith.Convert(e.Builder, "arith.bitcast", x, e.ints) }
func (e emitter) fromBits(x value) value {
	return arith.Convert(e.Builder, "arith.bitcast", x, e.floats)
}

func (e emitter) compare(x value, predicate string, y value) value {
	return arith.CmpF(e.Builder, predicate, x, y)
}
func (e emitter) pick(mask, a, b value) value { return arith.Select(e.Builder, mask, a, b) }

// choose is `x predicate y ? a : b`.
func (e emitter) choose(x value, predicate string, y, a, b value) value {
	return e.pick(e.compare(x, predicate, y), a, b)
}

// clamp lets a NaN through.
func (e emitter) clamp(x value, least, greatest float64) value {
	low := e.float(least)
	x = e.choose(low, "ogt", x, low, x)
	return e.atMost(x, greatest)
}

func (e emitter) atMost(x value, greatest float64) value {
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
