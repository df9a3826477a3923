package payload

import (
	"slices"
	"strings"
)

// Attr is a compile-time value. The concrete types are those of this package that end in Attr,
// and *Type, *AffineMap, *IntegerSet and *StridedLayout.
type Attr interface {
	// String is the attribute's MLIR spelling.
	String() string
	spell(s *Speller, out []byte) []byte
}

// UnitAttr marks by its presence alone.
type UnitAttr struct{}

// StringAttr is a string.
type StringAttr string

// IntAttr is an integer of an integer or index type. Int gives the normal form.
type IntAttr struct {
	Type *Type
	// Value is sign-extended from the type's width; for i1 and unsigned types, zero-extended.
	Value int64
	// Wide is the decimal spelling of a number too large for Value, which holds its low bits.
	Wide string
}

// Int returns v wrapped to the width of t.
func Int(t *Type, v int64) IntAttr {
	if spare := 64 - t.width; spare > 0 {
		if t == I1 || t.sign == Unsigned {
			v = int64(uint64(v) << spare >> spare)
		} else {
			v = v << spare >> spare
		}
	}
	return IntAttr{Type: t, Value: v}
}

// Bool returns true or false, of type i1.
func Bool(v bool) IntAttr {
	if v {
		return IntAttr{Type: I1, Value: 1}
	}
	return IntAttr{Type: I1}
}

// SymbolRefAttr refers to a symbol, as in @name.
type SymbolRefAttr struct {
	Name string
	// Nested holds the names after the first, each as a StringAttr, or is nil.
	Nested *ArrayAttr
}

// DialectAttr is #Name<Body>, or #Name if Body is empty. The body is kept as text.
type DialectAttr struct {
	Name, Body string
	Type       *Type // Printed after a colon, if not nil.
}

// TextAttr is a builtin attribute that is only carried along, such as a sparse literal.
type TextAttr struct {
	Text string
	Type *Type // Printed after a colon, if not nil.
}

// ArrayAttr is a list of attributes.
type ArrayAttr struct{ elems []Attr }

// EmptyArray is [], for use as a default in definitions.
var EmptyArray = &ArrayAttr{}

var arrays internTable[ArrayAttr]

// Array returns [elems...].
func Array(elems ...Attr) *ArrayAttr {
	if len(elems) == 0 {
		return EmptyArray
	}
	return arrays.get(mixAll(0, elems),
		func(a *ArrayAttr) bool { return slices.Equal(a.elems, elems) },
		func() *ArrayAttr { return &ArrayAttr{frozen(elems)} })
}

// ArrayOf returns an array of attributes of one concrete type.
func ArrayOf[T Attr](elems []T) *ArrayAttr {
	list := make([]Attr, len(elems))
	for i, elem := range elems {
		list[i] = elem
	}
	return Array(list...)
}

// IntArray returns an array of i64 attributes, as in [1, 2].
func IntArray(values []int64) *ArrayAttr {
	list := make([]Attr, len(values))
	for i, v := range values {
		list[i] = IntAttr{Type: I64, Value: v}
	}
	return Array(list...)
}

// Elems is the list. A nil array has no elements.
func (a *ArrayAttr) Elems() []Attr {
	if a == nil {
		return nil
	}
	return a.elems
}

// NamedAttr is an entry of a dictionary or of an op's attributes.
type NamedAttr struct {
	Name  string
	Value Attr
}

// DictAttr maps names to attributes.
type DictAttr struct{ entries []NamedAttr }

// EmptyDict is {}, for use as a default in definitions.
var EmptyDict = &DictAttr{}

var dicts internTable[DictAttr]

// Dict returns a dictionary. Of two entries with one name, the later wins.
func Dict(entries ...NamedAttr) *DictAttr {
	sorted := sortedAttrs(entries)
	if len(sorted) == 0 {
		return EmptyDict
	}
	return dicts.get(mixAll(0, sorted),
		func(d *DictAttr) bool { return slices.Equal(d.entries, sorted) },
		func() *DictAttr { return &DictAttr{slices.Clip(sorted)} })
}

// Entries is the entries, sorted by name. A nil dictionary has none.
func (d *DictAttr) Entries() []NamedAttr {
	if d == nil {
		return nil
	}
	return d.entries
}

// Get returns the attribute with a name, or nil.
func (d *DictAttr) Get(name string) Attr { return findAttr(d.Entries(), name) }

func findAttr(attrs []NamedAttr, name string) Attr {
	for i := range attrs {
		if attrs[i].Name == name {
			return attrs[i].Value
		}
	}
	return nil
}

// sortedAttrs copies attrs, sorted by name, without nil values and without overridden entries.
func sortedAttrs(attrs []NamedAttr) []NamedAttr {
	if len(attrs) == 0 {
		return nil
	}
	sorted := make([]NamedAttr, len(attrs))
	copy(sorted, attrs)
	if !inOrder(sorted) {
		slices.SortStableFunc(sorted, func(a, b NamedAttr) int { return strings.Compare(a.Name, b.Name) })
	}
	kept := sorted[:0]
	for i, attr := range sorted {
		if attr.Value != nil && (i+1 == len(sorted) || sorted[i+1].Name != attr.Name) {
			kept = append(kept, attr)
		}
	}
	return kept
}

func inOrder(attrs []NamedAttr) bool {
	for i := 1; i < len(attrs); i++ {
		if attrs[i].Name < attrs[i-1].Name {
			return false
		}
	}
	return true
}

// TypeOfAttr is the type of the value that an attribute stands for, or nil if it has none.
func TypeOfAttr(attr Attr) *Type {
	switch a := attr.(type) {
	case IntAttr:
		return a.Type
	case FloatAttr:
		return a.Type
	case DenseAttr:
		return a.typ
	case DialectAttr:
		return a.Type
	case TextAttr:
		return a.Type
	case ResourceAttr:
		return a.Type
	}
	return nil
}

// IntsOf returns, in a new slice, the integers in an array, dense array or dense attribute.
// For anything else it returns nil.
func IntsOf(attr Attr) []int64 {
	var list []int64
	add := func(n int, at func(int) Attr) []int64 {
		list = make([]int64, n)
		for i := range list {
			number, ok := at(i).(IntAttr)
			if !ok {
				return nil
			}
			list[i] = number.Value
		}
		return list
	}
	switch a := attr.(type) {
	case DenseArrayAttr:
		return a.ints()
	case *ArrayAttr:
		return add(len(a.elems), func(i int) Attr { return a.elems[i] })
	case DenseAttr:
		return add(a.Len(), a.At)
	}
	return nil
}

// IsSplat reports whether attr is the number v, or a dense attribute that holds only v.
// Negative zero is not 0.
func IsSplat(attr Attr, v float64) bool {
	switch a := attr.(type) {
	case IntAttr:
		return a.Wide == "" && float64(a.Value) == v
	case FloatAttr:
		return a == Float(a.Type, v) && a.Value() == v
	case DenseAttr:
		return a.IsSplat() && IsSplat(a.At(0), v)
	}
	return false
}
