package payload

import (
	"math"
	"slices"
)

// Dynamic stands for a size, stride or offset that is known only at run time.
const Dynamic int64 = math.MinInt64

type typeKind uint8

const (
	kindIndex typeKind = iota + 1
	kindInt
	kindFloat
	kindComplex
	kindNone
	kindTuple
	kindFunction
	kindVector
	kindTensor
	kindMemRef
	kindDialect
)

// Signedness is the sign that an integer type declares; arithmetic uses Signless.
type Signedness uint8

// The three kinds of integer type: i32, si32 and ui32.
const (
	Signless Signedness = iota
	Signed
	Unsigned
)

// Type is the type of a value. It is also an attribute. Its Is methods accept nil.
type Type struct {
	kind     typeKind
	sign     Signedness
	unranked bool
	width    int
	format   *floatFormat
	name     string // Of a float or a dialect's type.
	body     string
	elem     *Type
	shape    []int64
	scalable []bool // Nil unless a dimension is scalable.
	layout   Attr   // A memref's layout, nil for the identity; or a tensor's encoding.
	space    Attr
	inputs   []*Type // Also a tuple's members.
	results  []*Type
}

// The common scalar types.
var (
	Index = &Type{kind: kindIndex, width: 64}
	None  = &Type{kind: kindNone}
	I1    = &Type{kind: kindInt, width: 1}
	I8    = &Type{kind: kindInt, width: 8}
	I16   = &Type{kind: kindInt, width: 16}
	I32   = &Type{kind: kindInt, width: 32}
	I64   = &Type{kind: kindInt, width: 64}
	F16   = &Type{kind: kindFloat, name: "f16", width: 16, format: &floatFormat{exponent: 5, fraction: 10, bias: 15}}
	BF16  = &Type{kind: kindFloat, name: "bf16", width: 16, format: &floatFormat{exponent: 8, fraction: 7, bias: 127}}
	F32   = &Type{kind: kindFloat, name: "f32", width: 32, format: &floatFormat{exponent: 8, fraction: 23, bias: 127}}
	F64   = &Type{kind: kindFloat, name: "f64", width: 64, format: &floatFormat{exponent: 11, fraction: 52, bias: 1023}}
)

var types internTable[Type]

func internType(t *Type) *Type {
	hash := mixValue(mix(uint64(t.kind), uint64(t.width)), t.elem)
	for _, size := range t.shape {
		hash = mix(hash, uint64(size))
	}
	if t.layout != nil {
		hash = mixValue(hash, t.layout)
	}
	if t.kind == kindDialect {
		hash = mixValue(mixValue(hash, t.name), t.body)
	}
	hash = mixAll(mixAll(hash, t.inputs), t.results)
	return types.get(hash, func(u *Type) bool {
		return t.kind == u.kind && t.sign == u.sign && t.unranked == u.unranked && t.width == u.width &&
			t.elem == u.elem && t.name == u.name && t.body == u.body && t.layout == u.layout && t.space == u.space &&
			slices.Equal(t.shape, u.shape) && slices.Equal(t.scalable, u.scalable) &&
			slices.Equal(t.inputs, u.inputs) && slices.Equal(t.results, u.results)
	}, func() *Type {
		u := *t
		u.shape = frozen(t.shape)
		u.scalable = frozen(t.scalable)
		u.inputs = frozen(t.inputs)
		u.results = frozen(t.results)
		return &u
	})
}

// frozen copies a slice with no spare capacity, so that appending to it never writes to it.
func frozen[T any](s []T) []T { return slices.Clip(slices.Clone(s)) }

// IntType returns the signless integer type of a width.
func IntType(width int) *Type { return IntTypeOf(width, Signless) }

// IntTypeOf returns an integer type with a declared sign.
func IntTypeOf(width int, sign Signedness) *Type {
	for _, t := range [...]*Type{I1, I32, I64, I8, I16} {
		if t.width == width && sign == Signless {
			return t
		}
	}
	return internType(&Type{kind: kindInt, width: width, sign: sign})
}

// ComplexOf returns complex<elem>.
func ComplexOf(elem *Type) *Type { return internType(&Type{kind: kindComplex, elem: elem}) }

// TupleOf returns tuple<members...>.
func TupleOf(members ...*Type) *Type { return internType(&Type{kind: kindTuple, inputs: members}) }

// FunctionOf returns (inputs) -> results.
func FunctionOf(inputs, results []*Type) *Type {
	return internType(&Type{kind: kindFunction, inputs: inputs, results: results})
}

// DialectType returns !name<body>, or !name if body is empty. The body is kept as text.
func DialectType(name, body string) *Type {
	return internType(&Type{kind: kindDialect, name: name, body: body})
}

// VectorOf returns a vector type of fixed size.
func VectorOf(shape []int64, elem *Type) *Type { return ScalableVectorOf(shape, nil, elem) }

// ScalableVectorOf returns a vector type whose marked dimensions are multiples of vscale.
func ScalableVectorOf(shape []int64, scalable []bool, elem *Type) *Type {
	if !slices.Contains(scalable, true) {
		scalable = nil
	}
	return internType(&Type{kind: kindVector, shape: shape, scalable: scalable, elem: elem})
}

// TensorOf returns a ranked tensor type.
func TensorOf(shape []int64, elem *Type) *Type {
	return internType(&Type{kind: kindTensor, shape: shape, elem: elem})
}

// UnrankedTensorOf returns tensor<*xelem>.
func UnrankedTensorOf(elem *Type) *Type {
	return internType(&Type{kind: kindTensor, unranked: true, elem: elem})
}

// MemRefOf returns a ranked memref type with the identity layout, in the default memory space.
func MemRefOf(shape []int64, elem *Type) *Type {
	return internType(&Type{kind: kindMemRef, shape: shape, elem: elem})
}

// UnrankedMemRefOf returns memref<*xelem>.
func UnrankedMemRefOf(elem *Type) *Type {
	return internType(&Type{kind: kindMemRef, unranked: true, elem: elem})
}

func (t *Type) is(kind typeKind) bool { return t != nil && t.kind == kind }

// IsIndex reports whether t is index.
func (t *Type) IsIndex() bool { return t == Index }

// IsInt reports whether t is an integer type; index is not.
func (t *Type) IsInt() bool { return t.is(kindInt) }

// IsIntOrIndex reports whether t is an integer type or index.
func (t *Type) IsIntOrIndex() bool { return t == Index || t.is(kindInt) }

// IsFloat reports whether t is a floating-point type.
func (t *Type) IsFloat() bool { return t.is(kindFloat) }

// IsComplex reports whether t is a complex type.
func (t *Type) IsComplex() bool { return t.is(kindComplex) }

// IsTuple reports whether t is a tuple type.
func (t *Type) IsTuple() bool { return t.is(kindTuple) }

// IsFunction reports whether t is a function type.
func (t *Type) IsFunction() bool { return t.is(kindFunction) }

// IsVector reports whether t is a vector type.
func (t *Type) IsVector() bool { return t.is(kindVector) }

// IsTensor reports whether t is a tensor type, ranked or not.
func (t *Type) IsTensor() bool { return t.is(kindTensor) }

// IsMemRef reports whether t is a memref type, ranked or not.
func (t *Type) IsMemRef() bool { return t.is(kindMemRef) }

// IsShaped reports whether t is a vector, tensor or memref type.
func (t *Type) IsShaped() bool { return t != nil && t.kind >= kindVector && t.kind <= kindMemRef }

// IsRanked reports whether t is shaped, with a known rank.
func (t *Type) IsRanked() bool { return t.IsShaped() && !t.unranked }

// IsStatic reports whether t is shaped, with every size known.
func (t *Type) IsStatic() bool { return t.IsRanked() && !slices.Contains(t.shape, Dynamic) }

// IsScalable reports whether t is a vector type with a scalable dimension.
func (t *Type) IsScalable() bool { return t != nil && t.scalable != nil }

// Width is the number of bits of an integer, index or float type, and otherwise 0.
func (t *Type) Width() int { return t.width }

// Signedness is the declared sign of an integer type.
func (t *Type) Signedness() Signedness { return t.sign }

// Dialect returns the name and body of a dialect's type, and otherwise empty strings.
func (t *Type) Dialect() (name, body string) {
	if !t.is(kindDialect) {
		return "", ""
	}
	return t.name, t.body
}

// Elem is the element type of a shaped type. Any other type is its own element type.
func (t *Type) Elem() *Type {
	if t.IsShaped() {
		return t.elem
	}
	return t
}

// Part is the type of each half of a complex type.
func (t *Type) Part() *Type { return t.elem }

// Shape is the sizes of a ranked type, and otherwise empty.
func (t *Type) Shape() []int64 { return t.shape }

// Rank is the length of the shape.
func (t *Type) Rank() int { return len(t.shape) }

// Dim is one size of the shape.
func (t *Type) Dim(i int) int64 { return t.shape[i] }

// NumDynamic counts the dynamic sizes.
func (t *Type) NumDynamic() int {
	n := 0
	for _, size := range t.shape {
		if size == Dynamic {
			n++
		}
	}
	return n
}

// NumElements is the product of the sizes, Dynamic if one is unknown, and MaxInt64 on overflow.
func (t *Type) NumElements() int64 {
	if t.unranked || slices.Contains(t.shape, Dynamic) {
		return Dynamic
	}
	n := int64(1)
	for _, size := range t.shape {
		if size != 0 && n > math.MaxInt64/size {
			n = math.MaxInt64
		} else {
			n *= size
		}
	}
	return n
}

// Scalable returns a new slice that marks each scalable dimension.
func (t *Type) Scalable() []bool {
	marks := make([]bool, len(t.shape))
	copy(marks, t.scalable)
	return marks
}

// Inputs is the parameters of a function type, or the members of a tuple.
func (t *Type) Inputs() []*Type { return t.inputs }

// Results is the results of a function type.
func (t *Type) Results() []*Type { return t.results }

// Layout is a memref's *StridedLayout or *AffineMap; nil means the identity.
func (t *Type) Layout() Attr {
	if t.kind != kindMemRef {
		return nil
	}
	return t.layout
}

// Encoding is a tensor's encoding, or nil.
func (t *Type) Encoding() Attr {
	if t.kind != kindTensor {
		return nil
	}
	return t.layout
}

// MemorySpace is a memref's memory space; nil means the default.
func (t *Type) MemorySpace() Attr { return t.space }

// WithElem replaces the element type; for a type that is not shaped, it returns elem.
func (t *Type) WithElem(elem *Type) *Type {
	if !t.IsShaped() {
		return elem
	}
	u := *t
	u.elem = elem
	return internType(&u)
}

// WithShape replaces the shape of a shaped type. Scalable marks stay only if the rank does.
func (t *Type) WithShape(shape []int64) *Type {
	u := *t
	if len(shape) != len(u.shape) {
		u.scalable = nil
	}
	u.shape = shape
	u.unranked = false
	return internType(&u)
}

// WithLayout replaces a memref's layout.
func (t *Type) WithLayout(layout Attr) *Type {
	if m, ok := layout.(*AffineMap); ok && m.IsIdentity() {
		layout = nil
	}
	u := *t
	u.layout = layout
	return internType(&u)
}

// WithEncoding replaces a tensor's encoding.
func (t *Type) WithEncoding(encoding Attr) *Type {
	u := *t
	u.layout = encoding
	return internType(&u)
}

// WithMemorySpace replaces a memref's memory space.
func (t *Type) WithMemorySpace(space Attr) *Type {
	if n, ok := space.(IntAttr); ok && n.Value == 0 {
		space = nil
	}
	u := *t
	u.space = space
	return internType(&u)
}

// TypesOf returns the type of each value.
func TypesOf(values []*Value) []*Type {
	list := make([]*Type, len(values))
	for i, v := range values {
		list[i] = v.typ
	}
	return list
}
