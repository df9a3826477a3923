// Package array holds the n-dimensional arrays that go into and come out of kernels, and their .npy files.
package array

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/payload"
)

// Array is contiguous row-major data. Each element takes ElemSize bytes, little-endian:
// a float's bits, an integer sign-extended, or 0 or 1 for i1. A scalar has an empty shape.
type Array struct {
	Elem  *payload.Type
	Shape []int64
	Data  []byte
}

// Supports reports whether arrays can hold elements of a type.
func Supports(elem *payload.Type) bool {
	return elem.IsIntOrIndex() && elem.Width() >= 1 && elem.Width() <= 64 ||
		slices.Contains([]*payload.Type{payload.F16, payload.BF16, payload.F32, payload.F64}, elem) || isByteFloat(elem)
}

// isByteFloat reports whether elem is a float of 8 bits, with a sign.
func isByteFloat(elem *payload.Type) bool {
	return elem.IsFloat() && elem.Width() == 8 && payload.Float(elem, -1).Value() == -1
}

// isBeyondNumPy reports whether elem is a float that NumPy has no type for.
func isBeyondNumPy(elem *payload.Type) bool { return elem == payload.BF16 || isByteFloat(elem) }

// ElemSize is the bytes of one element: 1, 2, 4 or 8.
func ElemSize(elem *payload.Type) int {
	size := 1
	for 8*size < elem.Width() {
		size *= 2
	}
	return size
}

// New returns an array of zeros.
func New(elem *payload.Type, shape []int64) *Array {
	return &Array{elem, shape, make([]byte, payload.TensorOf(shape, elem).NumElements()*int64(ElemSize(elem)))}
}

// Random returns seeded values: floats in [-1, 1), and small integers, from 0 for an index and else from -8.
// A scalar index is never 0, since it is often a size or a step.
func Random(elem *payload.Type, shape []int64, seed uint64) *Array {
	a := New(elem, shape)
	source := rand.New(rand.NewPCG(seed, 0))
	for i := range a.Len() {
		switch {
		case elem.IsFloat():
			a.SetFloat(i, 2*source.Float64()-1)
		case elem.IsIndex():
			a.SetInt(i, max(source.Int64N(4), int64(1-len(shape))))
		default:
			a.SetInt(i, source.Int64N(17)-8)
		}
	}
	return a
}

// Len is the number of elements.
func (a *Array) Len() int { return len(a.Data) / ElemSize(a.Elem) }

// Clone returns a copy with its own data.
func (a *Array) Clone() *Array { return &Array{a.Elem, a.Shape, slices.Clone(a.Data)} }

// Bits returns the stored bits of an element.
func (a *Array) Bits(i int) uint64 {
	var word [8]byte
	size := ElemSize(a.Elem)
	copy(word[:], a.Data[i*size:(i+1)*size])
	return binary.LittleEndian.Uint64(word[:])
}

// SetBits stores the low bits of a word in an element.
func (a *Array) SetBits(i int, bits uint64) {
	var word [8]byte
	size := ElemSize(a.Elem)
	binary.LittleEndian.PutUint64(word[:], bits)
	copy(a.Data[i*size:(i+1)*size], word[:])
}

// Int returns an element of an integer array.
func (a *Array) Int(i int) int64 { return payload.Int(a.Elem, int64(a.Bits(i))).Value }

// SetInt stores an element of an integer array, wrapped to its width.
func (a *Array) SetInt(i int, v int64) { a.SetBits(i, uint64(payload.Int(a.Elem, v).Value)) }

// Float returns an element of any array as a float.
func (a *Array) Float(i int) float64 {
	if !a.Elem.IsFloat() {
		return float64(a.Int(i))
	}
	return payload.FloatAttr{Type: a.Elem, Bits: a.Bits(i)}.Value()
}

// SetFloat stores an element of a float array, rounded to its type.
func (a *Array) SetFloat(i int, v float64) { a.SetBits(i, payload.Float(a.Elem, v).Bits) }

// Text spells one element.
func (a *Array) Text(i int) string {
	switch {
	case !a.Elem.IsFloat():
		return fmt.Sprint(a.Int(i))
	case a.Elem == payload.F64 || math.IsInf(a.Float(i), 0):
		return fmt.Sprint(a.Float(i))
	}
	return fmt.Sprint(float32(a.Float(i)))
}

// Type spells the shape and the element type, as in 4x8xf32.
func (a *Array) Type() string {
	return strings.TrimSuffix(strings.TrimPrefix(payload.TensorOf(a.Shape, a.Elem).String(), "tensor<"), ">")
}

// String spells the elements in nested brackets. Of a large array it shows the edges.
func (a *Array) String() string {
	const mostShown, edge = 1000, 3
	var out strings.Builder
	var rows func(dim, row int)
	rows = func(dim, row int) {
		if dim == len(a.Shape) {
			out.WriteString(a.Text(row))
			return
		}
		size := int(a.Shape[dim])
		separator := ", "
		if dim+1 < len(a.Shape) {
			separator = ",\n" + strings.Repeat(" ", dim+1)
		}
		out.WriteByte('[')
		for i := 0; i < size; i++ {
			if i > 0 {
				out.WriteString(separator)
			}
			if i == edge && size > 2*edge && a.Len() > mostShown {
				out.WriteString("..." + separator)
				i = size - edge
			}
			rows(dim+1, row*size+i)
		}
		out.WriteByte(']')
	}
	rows(0, 0)
	return out.String()
}
