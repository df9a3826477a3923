package array

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tinytile/tinytile/payload"
)

const npyMagic = "\x93NUMPY"

// ParseNPY reads a NumPy file, in either byte order and either axis order. An unsigned dtype gives an unsigned type.
func ParseNPY(file []byte) (*Array, error) {
	header, data, err := splitNPY(file)
	if err != nil {
		return nil, err
	}
	field := func(name, value string) string {
		found := regexp.MustCompile(`['"]` + name + `['"]\s*:\s*` + value).FindStringSubmatch(header)
		if found == nil {
			err = fmt.Errorf("its header has no plain %s", name)
			return ""
		}
		return found[1]
	}
	descr := field("descr", `['"]([^'"]+)['"]`)
	fortran := field("fortran_order", `(True|False)`)
	sizes := field("shape", `\(([\d\sL,]*)\)`)
	if err != nil {
		return nil, err
	}
	a := &Array{Elem: elemOfDescr(strings.TrimLeft(descr, "<>|="))}
	if a.Elem == nil {
		return nil, fmt.Errorf("its dtype %q is not a boolean, an integer or a float of up to 64 bits", descr)
	}
	for _, text := range strings.FieldsFunc(sizes, func(r rune) bool { return r < '0' || r > '9' }) {
		size, _ := strconv.ParseInt(text, 10, 64) // One that is too large saturates, and fails the next test.
		a.Shape = append(a.Shape, size)
	}
	size := ElemSize(a.Elem)
	if len(data)%size != 0 || int64(len(data)/size) != payload.TensorOf(a.Shape, a.Elem).NumElements() {
		return nil, fmt.Errorf("its header says %s, but %d bytes of data follow", a.Type(), len(data))
	}
	a.Data = slices.Clone(data)
	if descr[0] == '>' {
		for element := range slices.Chunk(a.Data, size) {
			slices.Reverse(element)
		}
	}
	if fortran == "True" {
		a = a.fromColumnMajor()
	}
	return a, nil
}

func splitNPY(file []byte) (header string, data []byte, err error) {
	if bytes.HasPrefix(file, []byte("PK")) {
		return "", nil, errors.New("it is an .npz archive; save each array with numpy.save")
	}
	if len(file) < 12 || !bytes.HasPrefix(file, []byte(npyMagic)) {
		return "", nil, errors.New("it is not an .npy file; write one with numpy.save")
	}
	start := 10
	length := int(binary.LittleEndian.Uint16(file[8:]))
	if file[6] > 1 {
		start = 12
		length = int(binary.LittleEndian.Uint32(file[8:]))
	}
	if length > len(file)-start {
		return "", nil, errors.New("it ends inside its header")
	}
	return string(file[start : start+length]), file[start+length:], nil
}

func elemOfDescr(descr string) *payload.Type {
	switch descr {
	case "b1":
		return payload.I1
	case "V2": // NumPy saves the bfloat16 of ml_dtypes as two raw bytes.
		return payload.BF16
	case "V1", "f1": // The same for its 8-bit floats, whose format the file does not tell.
		return payload.IntTypeOf(8, payload.Unsigned)
	case "f2", "f4", "f8":
		return payload.FloatType(fmt.Sprint("f", 8*int(descr[1]-'0')))
	case "i1", "i2", "i4", "i8":
		return payload.IntType(8 * int(descr[1]-'0'))
	case "u1", "u2", "u4", "u8":
		return payload.IntTypeOf(8*int(descr[1]-'0'), payload.Unsigned)
	}
	return nil
}

func (a *Array) fromColumnMajor() *Array {
	rows := New(a.Elem, a.Shape)
	for from := range a.Len() {
		to := int64(0)
		rest := int64(from)
		for _, size := range a.Shape {
			to = to*size + rest%size
			rest = rest / size
		}
		rows.SetBits(int(to), a.Bits(from))
	}
	return rows
}

// As returns the array with the element type that a kernel takes, if its own stands for that:
// integers of the same size, f32 for a float that NumPy lacks, or bytes for the bits of an 8-bit float.
func (a *Array) As(elem *payload.Type) (*Array, bool) {
	switch {
	case a.Elem == elem:
		return a, true
	case a.Elem == payload.F32 && isBeyondNumPy(elem):
		return a.converted(elem), true
	case a.Elem == payload.IntTypeOf(8, payload.Unsigned) && isByteFloat(elem):
		return &Array{elem, a.Shape, a.Data}, true
	case a.Elem.IsInt() && elem.IsIntOrIndex() && ElemSize(a.Elem) == ElemSize(elem) && a.Elem != payload.I1 && elem != payload.I1:
		return a.converted(elem), true
	}
	return nil, false
}

func (a *Array) converted(elem *payload.Type) *Array {
	to := New(elem, a.Shape)
	for i := range a.Len() {
		if elem.IsFloat() {
			to.SetFloat(i, a.Float(i))
		} else {
			to.SetInt(i, a.Int(i))
		}
	}
	return to
}

// WriteNPY writes a NumPy file. It widens bf16 and the 8-bit floats to f32.
func (a *Array) WriteNPY(w io.Writer) error {
	if isBeyondNumPy(a.Elem) {
		a = a.converted(payload.F32)
	}
	kind := "i"
	switch {
	case a.Elem == payload.I1:
		kind = "b"
	case a.Elem.IsFloat():
		kind = "f"
	case a.Elem.Signedness() == payload.Unsigned:
		kind = "u"
	}
	shape := ""
	for _, size := range a.Shape {
		shape += fmt.Sprint(size, ", ")
	}
	header := fmt.Sprintf("{'descr': '<%s%d', 'fortran_order': False, 'shape': (%s), }", kind, ElemSize(a.Elem), shape)
	header += strings.Repeat(" ", 63-(10+len(header))%64) + "\n"
	if _, err := w.Write(append(binary.LittleEndian.AppendUint16([]byte(npyMagic+"\x01\x00"), uint16(len(header))), header...)); err != nil {
		return err
	}
	_, err := w.Write(a.Data)
	return err
}
