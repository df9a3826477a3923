package cgen

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/payload"
)

// In variables, the floats below 32 bits are f32 that are rounded after each op, and an integer is
// sign-extended to its C type. So i1 is 0 or -1, which makes a vector of them a bit mask.

// bits is the width of the C type that holds an element in a variable.
func (f *function) bits(elem *payload.Type) int {
	if !array.Supports(elem) {
		f.failf("the C back end does not support the type %v", elem)
	}
	if isNarrowFloat(elem) || elem == payload.I1 {
		return 32
	}
	return 8 * array.ElemSize(elem)
}

// ctype is the type of a variable of n lanes; a scalar for one.
func (f *function) ctype(elem *payload.Type, n int) string {
	if elem.IsFloat() {
		return f.sized('f', f.bits(elem), n)
	}
	return f.sized('i', f.bits(elem), n)
}

func (f *function) unsigned(elem *payload.Type, n int) string { return f.sized('u', f.bits(elem), n) }

func (u *unit) sized(kind byte, bits, n int) string {
	scalar := fmt.Sprintf("%c%d", kind, bits)
	if n == 1 {
		return scalar
	}
	name := fmt.Sprintf("%sx%d", scalar, n)
	return u.once(name, func() string {
		return fmt.Sprintf("typedef %[1]s %[2]s __attribute__((vector_size(%[3]d)));\n"+
			"typedef %[1]s %[2]s_mem __attribute__((vector_size(%[3]d), aligned(1), may_alias));", scalar, name, bits/8*n)
	})
}

// storage is the type of an element in memory.
func (f *function) storage(elem *payload.Type) string {
	switch {
	case isNarrowFloat(elem):
		f.bits(elem) // It refuses the formats that arrays do not hold.
		if elem.Width() == 8 {
			f.declareScalarCoders(elem)
		}
		return f.sized('u', elem.Width(), 1)
	case elem == payload.I1:
		return "u8"
	}
	return f.ctype(elem, 1)
}

// isPlain reports whether an element is the same in memory and in a variable.
func isPlain(elem *payload.Type) bool { return !isNarrowFloat(elem) && elem != payload.I1 }

func fromStorage(elem *payload.Type, expr string) string {
	switch {
	case isNarrowFloat(elem):
		return fmt.Sprintf("tt_from_%v(%s)", elem, expr)
	case elem == payload.I1:
		return "(-(" + expr + " & 1))"
	}
	return expr
}

func toStorage(elem *payload.Type, expr string) string {
	switch {
	case isNarrowFloat(elem):
		return fmt.Sprintf("tt_to_%v(%s)", elem, expr)
	case elem == payload.I1:
		return "(" + expr + " & 1)"
	}
	return expr
}

func (f *function) literal(attr payload.Attr) string {
	if n, ok := attr.(payload.IntAttr); ok {
		if n.Type == payload.Index {
			return number(n.Value)
		}
		spare := 64 - min(n.Type.Width(), 64)
		return fmt.Sprintf("(%s)%s", f.ctype(n.Type, 1), number(n.Value<<spare>>spare))
	}
	x, ok := attr.(payload.FloatAttr)
	if !ok {
		f.failf("the C back end does not support the constant %v", attr)
	}
	text := strconv.FormatFloat(x.Value(), 'e', -1, 64)
	switch v := x.Value(); {
	case math.IsNaN(v):
		text = `__builtin_nan("")`
	case math.IsInf(v, 0):
		text = text[:1] + "__builtin_inf()"
	}
	return fmt.Sprintf("(%s)%s", f.ctype(x.Type, 1), text)
}

// gather builds a vector from one expression per lane.
func (f *function) gather(elem *payload.Type, n int, at func(lane int) string) string {
	if n == 1 {
		return at(0)
	}
	items := make([]string, n)
	for i := range items {
		items[i] = at(i)
	}
	return fmt.Sprintf("(%s){%s}", f.ctype(elem, n), strings.Join(items, ", "))
}

func (f *function) splat(elem *payload.Type, n int, scalar string) string {
	if n == 1 {
		return scalar
	}
	t := f.ctype(elem, n)
	helper := f.once("splat_"+t, func() string {
		repeated := f.gather(elem, n, func(int) string { return "x" })
		return fmt.Sprintf("INLINE %[1]s splat_%[1]s(%[2]s x) { return %[3]s; }", t, f.ctype(elem, 1), repeated)
	})
	return helper + "(" + scalar + ")"
}

func laneOf(expr string, n, lane int) string {
	if n == 1 {
		return expr
	}
	return fmt.Sprintf("(%s)[%d]", expr, lane)
}

// convert changes the value of each lane to another C type.
func convert(expr, ctype string, n int) string {
	if n == 1 {
		return fmt.Sprintf("(%s)(%s)", ctype, expr)
	}
	return fmt.Sprintf("__builtin_convertvector(%s, %s)", expr, ctype)
}

// choose is `mask ? a : b`, lane by lane.
func (f *function) choose(elem *payload.Type, n int, mask, a, b string) string {
	if n == 1 {
		return fmt.Sprintf("(%s ? %s : %s)", mask, a, b)
	}
	return fmt.Sprintf("%s(%s, %s, %s)", f.selectHelper(elem, n), convert(mask, f.sized('i', f.bits(elem), n), n), a, b)
}
