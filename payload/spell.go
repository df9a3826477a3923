package payload

import (
	"strconv"
	"strings"
)

// Speller writes types and attributes as MLIR text. The zero value uses no aliases.
type Speller struct {
	// Alias returns the name that stands for an attribute or type, such as "#map", or "".
	Alias func(Attr) string
}

// Append spells an attribute or type.
func (s *Speller) Append(out []byte, attr Attr) []byte {
	if attr == nil {
		return append(out, "<<no attribute>>"...)
	}
	if s.Alias != nil {
		if alias := s.Alias(attr); alias != "" {
			return append(out, alias...)
		}
	}
	return attr.spell(s, out)
}

// AppendFull spells an attribute in full; only its parts may use aliases.
func (s *Speller) AppendFull(out []byte, attr Attr) []byte { return attr.spell(s, out) }

// AppendUntyped spells an attribute without the type that follows a number or dense literal.
func (s *Speller) AppendUntyped(out []byte, attr Attr) []byte {
	switch a := attr.(type) {
	case IntAttr:
		return a.appendValue(out)
	case FloatAttr:
		return a.appendValue(out)
	case DenseAttr:
		return a.appendValue(out)
	case ResourceAttr:
		return a.appendValue(out)
	case TextAttr:
		return append(out, a.Text...)
	}
	return s.Append(out, attr)
}

// AppendEntries spells `name = value, ...`, as between the braces of a dictionary.
func (s *Speller) AppendEntries(out []byte, entries []NamedAttr) []byte {
	for i, entry := range entries {
		out = AppendName(comma(out, i), entry.Name)
		if entry.Value != (UnitAttr{}) {
			out = s.Append(append(out, " = "...), entry.Value)
		}
	}
	return out
}

// appendMember spells an attribute where i64 and f64 go without saying.
func (s *Speller) appendMember(out []byte, attr Attr) []byte {
	if t := TypeOfAttr(attr); t == I64 || t == F64 {
		// A float that prints as hexadecimal would read back as an integer.
		if text := s.AppendUntyped(out, attr); !strings.HasPrefix(string(text[len(out):]), "0x") {
			return text
		}
	}
	return s.Append(out, attr)
}

func (s *Speller) appendTypes(out []byte, list []*Type) []byte {
	for i, t := range list {
		out = s.Append(comma(out, i), t)
	}
	return out
}

func (s *Speller) appendTypeSuffix(out []byte, t *Type) []byte {
	if t == nil {
		return out
	}
	return s.Append(append(out, " : "...), t)
}

func comma(out []byte, position int) []byte {
	if position > 0 {
		return append(out, ", "...)
	}
	return out
}

const hexDigits = "0123456789ABCDEF"

func appendQuoted(out []byte, text string) []byte {
	out = append(out, '"')
	for i := range len(text) {
		switch c := text[i]; {
		case c == '\\':
			out = append(out, `\\`...)
		case c >= ' ' && c <= '~' && c != '"':
			out = append(out, c)
		default:
			out = append(out, '\\', hexDigits[c>>4], hexDigits[c&15])
		}
	}
	return append(out, '"')
}

// AppendName spells a name bare if it is an identifier, and otherwise quoted.
func AppendName(out []byte, name string) []byte {
	bare := name != ""
	for i := 0; bare && i < len(name); i++ {
		c := name[i]
		bare = c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' || i > 0 && (c == '$' || c == '.' || c >= '0' && c <= '9')
	}
	if bare {
		return append(out, name...)
	}
	return appendQuoted(out, name)
}

func appendSize(out []byte, size int64) []byte {
	if size == Dynamic {
		return append(out, '?')
	}
	return strconv.AppendInt(out, size, 10)
}

func appendDialect(out []byte, sigil byte, name, body string) []byte {
	out = append(append(out, sigil), name...)
	if body != "" {
		out = append(append(append(out, '<'), body...), '>')
	}
	return out
}

func (t *Type) spell(s *Speller, out []byte) []byte {
	if t == nil {
		return append(out, "<<no type>>"...)
	}
	switch t.kind {
	case kindIndex:
		return append(out, "index"...)
	case kindNone:
		return append(out, "none"...)
	case kindFloat:
		return append(out, t.name...)
	case kindInt:
		return strconv.AppendInt(append(out, [...]string{"i", "si", "ui"}[t.sign]...), int64(t.width), 10)
	case kindDialect:
		return appendDialect(out, '!', t.name, t.body)
	case kindComplex:
		return append(s.Append(append(out, "complex<"...), t.elem), '>')
	case kindTuple:
		return append(s.appendTypes(append(out, "tuple<"...), t.inputs), '>')
	case kindFunction:
		out = append(s.appendTypes(append(out, '('), t.inputs), ") -> "...)
		if len(t.results) == 1 && !t.results[0].IsFunction() {
			return s.Append(out, t.results[0])
		}
		return append(s.appendTypes(append(out, '('), t.results), ')')
	}
	out = append(out, [...]string{"vector<", "tensor<", "memref<"}[t.kind-kindVector]...)
	if t.unranked {
		out = append(out, "*x"...)
	}
	for i, size := range t.shape {
		if t.scalable != nil && t.scalable[i] {
			out = append(appendSize(append(out, '['), size), "]x"...)
		} else {
			out = append(appendSize(out, size), 'x')
		}
	}
	out = s.Append(out, t.elem)
	if t.layout != nil {
		out = s.Append(append(out, ", "...), t.layout)
	}
	if t.space != nil {
		out = s.appendMember(append(out, ", "...), t.space)
	}
	return append(out, '>')
}

func (UnitAttr) spell(_ *Speller, out []byte) []byte     { return append(out, "unit"...) }
func (a StringAttr) spell(_ *Speller, out []byte) []byte { return appendQuoted(out, string(a)) }

func (a IntAttr) appendValue(out []byte) []byte {
	switch {
	case a.Wide != "":
		return append(out, a.Wide...)
	case a.Type == I1:
		return strconv.AppendBool(out, a.Value != 0)
	case a.Type.sign == Unsigned:
		return strconv.AppendUint(out, uint64(a.Value), 10)
	}
	return strconv.AppendInt(out, a.Value, 10)
}

func (a IntAttr) spell(s *Speller, out []byte) []byte {
	if a.Type == I1 {
		return a.appendValue(out)
	}
	return s.appendTypeSuffix(a.appendValue(out), a.Type)
}

func (a FloatAttr) spell(s *Speller, out []byte) []byte {
	return s.appendTypeSuffix(a.appendValue(out), a.Type)
}

func (a SymbolRefAttr) spell(_ *Speller, out []byte) []byte {
	out = AppendName(append(out, '@'), a.Name)
	for _, name := range a.Nested.Elems() {
		out = AppendName(append(out, "::@"...), string(name.(StringAttr)))
	}
	return out
}

func (a DialectAttr) spell(s *Speller, out []byte) []byte {
	return s.appendTypeSuffix(appendDialect(out, '#', a.Name, a.Body), a.Type)
}

func (a TextAttr) spell(s *Speller, out []byte) []byte {
	return s.appendTypeSuffix(append(out, a.Text...), a.Type)
}

func (a *ArrayAttr) spell(s *Speller, out []byte) []byte {
	out = append(out, '[')
	for i, elem := range a.Elems() {
		out = s.appendMember(comma(out, i), elem)
	}
	return append(out, ']')
}

func (d *DictAttr) spell(s *Speller, out []byte) []byte {
	return append(s.AppendEntries(append(out, '{'), d.Entries()), '}')
}

func (l *StridedLayout) spell(_ *Speller, out []byte) []byte {
	out = append(out, "strided<["...)
	for i, stride := range l.strides {
		out = appendSize(comma(out, i), stride)
	}
	out = append(out, ']')
	if l.offset != 0 {
		out = appendSize(append(out, ", offset: "...), l.offset)
	}
	return append(out, '>')
}

func (a DenseArrayAttr) spell(s *Speller, out []byte) []byte {
	out = s.Append(append(out, "array<"...), a.Elem)
	for i := range a.Len() {
		if i == 0 {
			out = append(out, ": "...)
		}
		out = s.AppendUntyped(comma(out, i), a.At(i))
	}
	return append(out, '>')
}

func (a DenseAttr) spell(s *Speller, out []byte) []byte {
	return s.appendTypeSuffix(a.appendValue(out), a.typ)
}

// Dense attributes with more elements than this print as hexadecimal.
const mostDecimalElements = 100

func (a DenseAttr) appendValue(out []byte) []byte {
	out = append(out, "dense<"...)
	switch {
	case a.IsSplat():
		out = appendElement(out, a.At(0))
	case a.Len() > mostDecimalElements:
		out = a.appendHex(out)
	case a.Len() > 0:
		out = a.appendRows(out, a.typ.shape, 0)
	}
	return append(out, '>')
}

func (a DenseAttr) appendHex(out []byte) []byte {
	raw := a.raw
	if a.typ.elem.width == 1 {
		packed := make([]byte, (len(raw)+7)/8)
		for i := range len(raw) {
			packed[i/8] |= raw[i] & 1 << (i % 8)
		}
		raw = string(packed)
	}
	out = append(out, `"0x`...)
	start := len(out)
	out = append(out, make([]byte, 2*len(raw)+256)...)[:start+2*len(raw)] // The slack saves regrowing for the type.
	var pairs [256][2]byte
	for i := range pairs {
		pairs[i] = [2]byte{hexDigits[i>>4], hexDigits[i&15]}
	}
	digits := out[start:]
	for i := range len(raw) {
		*(*[2]byte)(digits[2*i:]) = pairs[raw[i]]
	}
	return append(out, '"')
}

func (a DenseAttr) appendRows(out []byte, shape []int64, row int) []byte {
	if len(shape) == 0 {
		return appendElement(out, a.At(row))
	}
	out = append(out, '[')
	for i := range int(shape[0]) {
		out = a.appendRows(comma(out, i), shape[1:], row*int(shape[0])+i)
	}
	return append(out, ']')
}

func appendElement(out []byte, number Attr) []byte {
	if pair, ok := number.(*ArrayAttr); ok {
		out = appendElement(append(out, '('), pair.elems[0])
		return append(appendElement(append(out, ','), pair.elems[1]), ')')
	}
	return new(Speller).AppendUntyped(out, number)
}

func spelled(attr Attr) string { return string(attr.spell(&Speller{}, nil)) }

func (t *Type) String() string          { return spelled(t) }
func (a UnitAttr) String() string       { return spelled(a) }
func (a StringAttr) String() string     { return spelled(a) }
func (a IntAttr) String() string        { return spelled(a) }
func (a FloatAttr) String() string      { return spelled(a) }
func (a SymbolRefAttr) String() string  { return spelled(a) }
func (a DialectAttr) String() string    { return spelled(a) }
func (a TextAttr) String() string       { return spelled(a) }
func (a *ArrayAttr) String() string     { return spelled(a) }
func (d *DictAttr) String() string      { return spelled(d) }
func (a DenseAttr) String() string      { return spelled(a) }
func (a DenseArrayAttr) String() string { return spelled(a) }
func (l *StridedLayout) String() string { return spelled(l) }
func (m *AffineMap) String() string     { return spelled(m) }
func (s *IntegerSet) String() string    { return spelled(s) }
