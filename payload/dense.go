package payload

import (
	"encoding/binary"
	"math/big"
	"slices"
)

// DenseAttr is the elements of a static vector or tensor, in row-major order: dense<...>.
type DenseAttr struct {
	typ *Type
	raw string // Little-endian elements of ElemBytes each; only one if all are equal.
}

// ElemBytes is the size of one number in a dense attribute: its width rounded up to whole bytes.
func ElemBytes(elem *Type) int {
	if elem.IsComplex() {
		return 2 * ElemBytes(elem.elem)
	}
	return max((elem.width+7)/8, 1)
}

// DenseFromBytes makes a dense attribute of little-endian elements: all, or one that is repeated.
func DenseFromBytes(t *Type, raw string) DenseAttr {
	if size := ElemBytes(t.elem); len(raw) > size && raw[size:] == raw[:len(raw)-size] {
		raw = string([]byte(raw[:size])) // The copy lets the long string go.
	}
	return DenseAttr{t, raw}
}

// Dense makes a dense attribute of numbers: all of them, or one that is repeated.
// A complex number is an array of two.
func Dense(t *Type, elems ...Attr) DenseAttr {
	return DenseFromBytes(t, packNumbers(t.elem, elems))
}

// Type is the vector or tensor type.
func (a DenseAttr) Type() *Type { return a.typ }

// Len is the number of elements.
func (a DenseAttr) Len() int { return int(a.typ.NumElements()) }

// IsSplat reports whether one element is stored for all.
func (a DenseAttr) IsSplat() bool { return len(a.raw) == ElemBytes(a.typ.elem) }

// Bytes is the stored elements, as DenseFromBytes takes them.
func (a DenseAttr) Bytes() string { return a.raw }

// At returns element i.
func (a DenseAttr) At(i int) Attr {
	if a.IsSplat() {
		i = 0
	}
	return unpackNumber(a.typ.elem, a.raw, i)
}

// Reshape gives the same elements another type, with the same element type.
func (a DenseAttr) Reshape(t *Type) DenseAttr { return DenseAttr{t, a.raw} }

// DenseArrayAttr is array<Elem: ...>. With only Elem set, it is empty.
type DenseArrayAttr struct {
	Elem *Type
	raw  string
}

// DenseArray makes a dense array of numbers.
func DenseArray(elem *Type, elems ...Attr) DenseArrayAttr {
	return DenseArrayAttr{elem, packNumbers(elem, elems)}
}

// DenseInts makes a dense array of an integer type of at most 64 bits.
func DenseInts(elem *Type, values []int64) DenseArrayAttr {
	var buffer [64]byte
	raw := buffer[:0]
	size := ElemBytes(elem)
	for _, v := range values {
		raw = binary.LittleEndian.AppendUint64(raw, uint64(v))[:len(raw)+size]
	}
	return DenseArrayAttr{elem, string(raw)}
}

// I64s makes array<i64: values...>.
func I64s(values []int64) DenseArrayAttr { return DenseInts(I64, values) }

// Len is the number of elements.
func (a DenseArrayAttr) Len() int { return len(a.raw) / ElemBytes(a.Elem) }

// At returns element i.
func (a DenseArrayAttr) At(i int) Attr { return unpackNumber(a.Elem, a.raw, i) }

func (a DenseArrayAttr) ints() []int64 {
	if !a.Elem.IsIntOrIndex() {
		return nil
	}
	list := make([]int64, a.Len())
	for i := range list {
		list[i] = a.int(i)
	}
	return list
}

func (a DenseArrayAttr) int(i int) int64 {
	if a.Elem == I64 {
		return int64(binary.LittleEndian.Uint64([]byte(a.raw[8*i : 8*i+8])))
	}
	size := ElemBytes(a.Elem)
	return Int(a.Elem, int64(littleEndian(a.raw[i*size:(i+1)*size]))).Value
}

// littleEndian reads the first eight bytes, or as many as there are.
func littleEndian(raw string) uint64 {
	var word [8]byte
	copy(word[:], raw)
	return binary.LittleEndian.Uint64(word[:])
}

func packNumbers(elem *Type, numbers []Attr) string {
	raw := make([]byte, 0, ElemBytes(elem)*len(numbers)+16)
	for _, number := range numbers {
		raw = appendNumber(raw, elem, number)
	}
	return string(raw)
}

func appendNumber(raw []byte, elem *Type, number Attr) []byte {
	end := len(raw) + ElemBytes(elem)
	switch n := number.(type) {
	case *ArrayAttr:
		return appendNumber(appendNumber(raw, elem.elem, n.elems[0]), elem.elem, n.elems[1])
	case FloatAttr:
		return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(raw, n.Bits), n.High)[:end]
	}
	n := number.(IntAttr)
	if elem.width <= 64 {
		return binary.LittleEndian.AppendUint64(raw, uint64(n.Value)<<(64-elem.width)>>(64-elem.width))[:end]
	}
	wide := big.NewInt(n.Value)
	if n.Wide != "" {
		wide.SetString(n.Wide, 10)
	}
	bytes := wide.Mod(wide, new(big.Int).Lsh(big.NewInt(1), uint(elem.width))).FillBytes(make([]byte, ElemBytes(elem)))
	slices.Reverse(bytes)
	return append(raw, bytes...)
}

func unpackNumber(elem *Type, all string, i int) Attr {
	size := ElemBytes(elem)
	raw := all[i*size : (i+1)*size]
	switch {
	case elem.IsComplex():
		return Array(unpackNumber(elem.elem, raw, 0), unpackNumber(elem.elem, raw, 1))
	case elem.IsFloat():
		return FloatAttr{Type: elem, Bits: littleEndian(raw), High: littleEndian(raw[min(size, 8):])}
	case elem.width <= 64:
		return Int(elem, int64(littleEndian(raw)))
	}
	bytes := []byte(raw)
	slices.Reverse(bytes)
	wide := new(big.Int).SetBytes(bytes)
	if elem.sign != Unsigned && wide.Bit(elem.width-1) == 1 {
		wide.Sub(wide, new(big.Int).Lsh(big.NewInt(1), uint(elem.width)))
	}
	number := IntAttr{Type: elem, Value: int64(littleEndian(raw))}
	if !wide.IsInt64() {
		number.Wide = wide.String()
	}
	return number
}
