package cgen

import (
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/payload"
)

// number spells an index. A small one stays an int, which reads better and cannot overflow in a product.
func number(n int64) string {
	switch {
	case n == payload.Dynamic:
		return "INT64_MIN"
	case n > 1<<15 || n < -1<<15:
		return strconv.FormatInt(n, 10) + "LL"
	}
	return strconv.FormatInt(n, 10)
}

func known(expr string) (int64, bool) {
	n, err := strconv.ParseInt(strings.TrimSuffix(expr, "LL"), 10, 64)
	return n, err == nil
}

func plus(a, b string) string {
	x, isX := known(a)
	y, isY := known(b)
	switch {
	case isX && isY:
		return number(x + y)
	case isX && x == 0:
		return b
	case isY && y == 0:
		return a
	}
	return "(" + a + " + " + b + ")"
}

func times(a, b string) string {
	x, isX := known(a)
	y, isY := known(b)
	switch {
	case isX && isY, isX && x == 0, isY && y == 0:
		return number(x * y)
	case isX && x == 1:
		return b
	case isY && y == 1:
		return a
	}
	return "(" + a + " * " + b + ")"
}

func product(factors []string) string {
	all := "1"
	for _, factor := range factors {
		all = times(all, factor)
	}
	return all
}
