package smt

import (
	"math"
	"math/big"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// mostBits bounds the literal of a constant.
const mostBits = 1 << 12

func isInteger(attr payload.Attr) bool {
	_, ok := attr.(payload.IntAttr)
	return ok
}

// Number is the value of an integer attribute.
func Number(attr payload.IntAttr) *big.Int {
	if n, wide := new(big.Int).SetString(attr.Wide, 10); wide {
		return n
	}
	if attr.Type.Signedness() == payload.Unsigned {
		return new(big.Int).SetUint64(uint64(attr.Value))
	}
	return big.NewInt(attr.Value)
}

func attrOf(t *payload.Type, n *big.Int) payload.IntAttr {
	if n.IsInt64() {
		return payload.Int(t, n.Int64())
	}
	low := new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64))
	return payload.IntAttr{Type: t, Value: int64(low.Uint64()), Wide: n.String()}
}

func powerOfTwo(exponent int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(exponent)) }

// constantOf reads the bits of smt.int.constant, which are signed whatever their type says.
func constantOf(op *payload.Op) *big.Int {
	attr, ok := op.Attr("value").(payload.IntAttr)
	if !ok {
		return new(big.Int)
	}
	n := Number(attr)
	if !attr.Type.IsIndex() && n.Sign() > 0 && n.BitLen() == attr.Type.Width() {
		n.Sub(n, powerOfTwo(attr.Type.Width()))
	}
	return n
}

// parseIntConstant stores the number as MLIR does, which shows in generic form: unsigned, in four bits a digit
// (64 for zero), and one more if the top one is needed.
func parseIntConstant(p *grammar.Parser, d *grammar.Draft) {
	n := Number(p.AttrOf(&payload.AttrKind{Name: "an integer", Type: payload.IntTypeOf(mostBits, payload.Signed)}).(payload.IntAttr))
	width := 4 * len(new(big.Int).Abs(n).String())
	if n.Sign() == 0 {
		width = 64
	} else if n.BitLen() == width {
		width++
	}
	d.SetAttr("value", attrOf(payload.IntTypeOf(width, payload.Unsigned), n.Mod(n, powerOfTwo(width))))
	p.AttrDict(d)
	d.SetResults(intType())
}

// Param returns a value as the attribute that a parameter of the given type holds, unless it does not fit.
func Param(n *big.Int, sort, param *payload.Type) (attr payload.IntAttr, fits bool) {
	if IsBool(sort) {
		return payload.Bool(n.Sign() != 0), true
	}
	t := ElemType(param)
	if t == nil {
		t = payload.I64
	}
	switch {
	case t.IsIndex():
		fits = n.IsInt64()
	case t == payload.I1 || t.Signedness() == payload.Unsigned:
		fits = n.Sign() >= 0 && n.BitLen() <= t.Width()
	default:
		limit := powerOfTwo(t.Width() - 1)
		fits = n.Cmp(limit) < 0 && n.Cmp(limit.Neg(limit)) >= 0
	}
	return attrOf(t, n), fits
}

// ElemType is the T of !transform.param<T>, or nil for any other type.
func ElemType(param *payload.Type) *payload.Type {
	if name, body := param.Dialect(); name == "transform.param" {
		if t, err := grammar.ParseType(body); err == nil && t.IsIntOrIndex() {
			return t
		}
	}
	return nil
}
