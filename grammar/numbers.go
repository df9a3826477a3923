package grammar

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"

	"github.com/antlr4-go/antlr/v4"

	"github.com/tinytile/tinytile/grammar/internal/closed"
	"github.com/tinytile/tinytile/payload"
)

// literal is a number, true or false, before its type is known.
type literal struct {
	digits   string
	offset   int
	negative bool
}

func (l literal) String() string {
	if l.negative {
		return "-" + l.digits
	}
	return l.digits
}

func (l literal) isFloat() bool { return strings.IndexByte(l.digits, '.') >= 0 }

// radix returns the digits without any 0x.
func (l literal) radix() (digits string, base int) {
	if digits, isHex := strings.CutPrefix(l.digits, "0x"); isHex {
		return digits, 16
	}
	return l.digits, 10
}

func buildLiteral(node closed.INumberContext) literal {
	return literal{node.GetDigits().GetText(), node.GetStart().GetStart(), node.GetSign() != nil}
}

func (p *Parser) literal() literal {
	l := literal{offset: p.pos}
	if p.At("true") || p.At("false") {
		l.digits = p.Keyword()
		return l
	}
	l.negative = p.Accept("-")
	if !isDigit(p.peek()) {
		p.expected("a number")
	}
	end, _ := p.text.numberEnd(p.pos)
	l.digits = p.take(end)
	return l
}

// AtInt reports whether a number is next.
func (p *Parser) AtInt() bool { return isDigit(p.peek()) || p.At("-") }

// Int reads an integer.
func (p *Parser) Int() int64 { return p.integer(p.literal(), payload.Index).Value }

// Ints reads [1, 2].
func (p *Parser) Ints() []int64 {
	list := []int64{}
	p.List("[", func() { list = append(list, p.Int()) })
	return list
}

func (p *Parser) natural(digits antlr.Token) int64 {
	return p.integer(literal{digits: digits.GetText(), offset: digits.GetStart()}, payload.Index).Value
}

// number gives a literal a type; i64 or f64 if t is nil.
func (p *Parser) number(l literal, t *payload.Type) payload.Attr {
	switch {
	case t == nil && l.isFloat():
		return p.float(l, payload.F64)
	case t == nil:
		return p.integer(l, payload.I64)
	case t.IsFloat():
		return p.float(l, t)
	case !t.IsIntOrIndex():
		p.failAt(l.offset, "the number %v cannot have type %v", l, t)
	}
	return p.integer(l, t)
}

func (p *Parser) integer(l literal, t *payload.Type) payload.IntAttr {
	if (l.digits == "true" || l.digits == "false") && t.Width() == 1 {
		return payload.Int(t, payload.Bool(l.digits == "true").Value)
	}
	if !isDigit(l.digits[0]) || l.isFloat() {
		p.failAt(l.offset, "expected an integer of type %v, but found %v", t, l)
	}
	digits, base := l.radix()
	small, err := strconv.ParseUint(digits, base, 64)
	if err == nil && (t.Width() <= 64 || small <= math.MaxInt64) {
		if l.negative && small > 0 {
			p.checkRange(l, t, true, bits.Len64(small-1))
			return payload.Int(t, -int64(small))
		}
		p.checkRange(l, t, false, bits.Len64(small))
		return payload.Int(t, int64(small))
	}
	if len(strings.TrimLeft(digits, "0")) > t.Width()/3+1 {
		p.checkRange(l, t, false, math.MaxInt32)
	}
	n, _ := new(big.Int).SetString(digits, base)
	if l.negative {
		n.Neg(n)
		p.checkRange(l, t, true, new(big.Int).Not(n).BitLen())
	} else {
		p.checkRange(l, t, false, n.BitLen())
		if n.BitLen() == t.Width() && t.Signedness() == payload.Signless { // The top bit is the sign.
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(t.Width())))
		}
	}
	attr := payload.IntAttr{Type: t, Value: int64(new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64())}
	if !n.IsInt64() {
		attr.Wide = n.String()
	}
	return attr
}

// checkRange is given the number of bits that a literal needs besides its sign.
func (p *Parser) checkRange(l literal, t *payload.Type, negative bool, length int) {
	if negative || length > 0 && (t.Signedness() == payload.Signed || t.IsIndex()) {
		length++
	}
	if length > t.Width() || negative && t.Signedness() == payload.Unsigned {
		p.failAt(l.offset, "%.50s does not fit in %v", l.String(), t)
	}
}

func (p *Parser) float(l literal, t *payload.Type) payload.FloatAttr {
	if l.isFloat() {
		v, _ := strconv.ParseFloat(l.digits, 64) // Out of range gives infinity, as in MLIR.
		if l.negative {
			v = -v
		}
		return payload.Float(t, v)
	}
	digits, base := l.radix()
	switch {
	case !isDigit(l.digits[0]):
		p.failAt(l.offset, "expected a float of type %v, but found %v", t, l)
	case base == 10:
		fail(payload.Errorf(p.source.At(l.offset), "%v is an integer, but its type is %v", l, t).Helpf("write %v.0", l))
	case l.negative:
		p.failAt(l.offset, "a hexadecimal float gives the bits, sign included, so it takes no '-'")
	}
	n, _ := new(big.Int).SetString(digits, base)
	if n.BitLen() > t.Width() {
		p.failAt(l.offset, "%v has more bits than %v", l, t)
	}
	high, low := n.DivMod(n, new(big.Int).Lsh(big.NewInt(1), 64), new(big.Int))
	return payload.FloatAttr{Type: t, Bits: low.Uint64(), High: high.Uint64()}
}
