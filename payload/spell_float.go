package payload

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// appendValue spells a float as MLIR does: six digits if they read back, else enough for its
// type, else, for a whole number or one that is not finite, its bits.
func (a FloatAttr) appendValue(out []byte) []byte {
	v := a.Value()
	if v == math.Trunc(v) && math.Abs(v) < 1e6 && (a.Type == F32 || a.Type == F64) {
		return strconv.AppendFloat(out, v, 'e', 6, 64)
	}
	if significand, exponent, finite := a.exact(); finite {
		sign := ""
		if math.Signbit(v) {
			sign = "-"
		}
		digits, power := decimalDigits(significand, exponent, 6)
		short := fmt.Sprintf("%s%s.%se%+03d", sign, digits[:1], (digits[1:] + "000000")[:6], power+len(digits)-1)
		if a.readsBackFrom(short) {
			return append(out, short...)
		}
		precision := 2 + (a.Type.format.fraction+1)*59/196
		digits, power = decimalDigits(significand, exponent, precision)
		if long := placePoint(digits, power, precision); strings.Contains(long, ".") {
			return append(append(out, sign...), long...)
		}
	}
	return fmt.Appendf(out, "0x%X", a.bigBits())
}

func (a FloatAttr) readsBackFrom(text string) bool {
	if a.Type.width <= 64 {
		v, _ := strconv.ParseFloat(text, 64)
		return Float(a.Type, v) == a
	}
	significand, exponent, _ := a.exact()
	want := new(big.Float).SetInt(significand)
	got, _, err := big.ParseFloat(strings.TrimPrefix(text, "-"), 10, uint(a.Type.format.fraction+1), big.ToNearestEven)
	return err == nil && got.Cmp(want.SetMantExp(want, exponent)) == 0
}

// decimalDigits converts significand * 2^exponent to digits * 10^power. To agree with MLIR, it
// first truncates to about the precision, judging by the bit length, and only then rounds.
func decimalDigits(significand *big.Int, exponent, precision int) (digits string, power int) {
	if significand.Sign() == 0 {
		return "0", 0
	}
	pow := func(base, n int) *big.Int {
		return new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(n)), nil)
	}
	zeros := significand.TrailingZeroBits()
	n := new(big.Int).Rsh(significand, zeros)
	exponent += int(zeros)
	if exponent >= 0 {
		n.Lsh(n, uint(exponent))
	} else {
		n.Mul(n, pow(5, -exponent))
		power = exponent
	}
	if spare := (n.BitLen() - (precision*196+58)/59) * 59 / 196; spare > 0 {
		n.Quo(n, pow(10, spare))
		power += spare
	}
	if extra := len(n.String()) - precision; extra > 0 {
		n.Quo(n, pow(10, extra-1)).Add(n, big.NewInt(5)).Quo(n, big.NewInt(10))
		power += extra
	}
	all := n.String()
	digits = strings.TrimRight(all, "0")
	return digits, power + len(all) - len(digits)
}

// placePoint writes digits * 10^power plainly if that takes at most three padding zeros.
func placePoint(digits string, power, precision int) string {
	const mostPadding = 3
	switch whole := power + len(digits); {
	case power >= 0 && power <= mostPadding && whole <= precision:
		return digits + strings.Repeat("0", power)
	case power < 0 && whole > 0:
		return digits[:whole] + "." + digits[whole:]
	case power < 0 && -whole < mostPadding:
		return "0." + strings.Repeat("0", -whole) + digits
	case len(digits) == 1:
		return fmt.Sprintf("%s.0E%+d", digits, whole-1)
	default:
		return fmt.Sprintf("%s.%sE%+d", digits[:1], digits[1:], whole-1)
	}
}
