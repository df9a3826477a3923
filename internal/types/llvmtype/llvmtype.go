// Package llvmtype holds the types of the LLVM dialect. It stands below the parser, which builds them.
//
// Each is a dialect's type whose body is spelled as MLIR prints it, so equal types are one *payload.Type.
// The constructors remember the members, and the readers look them up.
package llvmtype

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tinytile/tinytile/payload"
)

// Prefix starts the name of each type. A member of another LLVM type is spelled without it.
const Prefix = "llvm."

// The names of the types that have structure.
const (
	pointerName  = Prefix + "ptr"
	arrayName    = Prefix + "array"
	structName   = Prefix + "struct"
	functionName = Prefix + "func"
	voidName     = Prefix + "void"
)

// structures maps a type to its Array, Struct or Function.
var structures sync.Map

func define(name, body string, structure any) *payload.Type {
	t := payload.DialectType(name, body)
	structures.LoadOrStore(t, structure)
	return t
}

func structureOf[T any](t *payload.Type) (T, bool) {
	found, _ := structures.Load(t)
	structure, ok := found.(T)
	return structure, ok
}

func nameOf(t *payload.Type) string {
	name, _ := t.Dialect()
	return name
}

func spellMembers(members ...*payload.Type) []string {
	spelled := make([]string, len(members))
	for i, member := range members {
		spelled[i] = strings.TrimPrefix(member.String(), "!"+Prefix)
	}
	return spelled
}

// Void is the result of a function that has none.
func Void() *payload.Type { return payload.DialectType(voidName, "") }

// IsVoid reports whether t is !llvm.void.
func IsVoid(t *payload.Type) bool { return nameOf(t) == voidName }

// Pointer returns !llvm.ptr in an address space.
func Pointer(space int64) *payload.Type {
	if space == 0 {
		return payload.DialectType(pointerName, "")
	}
	return payload.DialectType(pointerName, strconv.FormatInt(space, 10))
}

// IsPointer reports whether t is a pointer.
func IsPointer(t *payload.Type) bool { return nameOf(t) == pointerName }

// AddressSpace is that of a pointer.
func AddressSpace(pointer *payload.Type) int64 {
	_, body := pointer.Dialect()
	space, _ := strconv.ParseInt(body, 10, 64)
	return space
}

// Array is the structure of !llvm.array<Len x Elem>.
type Array struct {
	Len  int64
	Elem *payload.Type
}

// ArrayOf returns !llvm.array<length x elem>.
func ArrayOf(length int64, elem *payload.Type) *payload.Type {
	return define(arrayName, strconv.FormatInt(length, 10)+" x "+spellMembers(elem)[0], Array{length, elem})
}

// AsArray returns the structure of an array.
func AsArray(t *payload.Type) (Array, bool) { return structureOf[Array](t) }

// Struct is the structure of !llvm.struct<(Fields...)>.
type Struct struct {
	// Name is the quoted name of an identified struct, or "".
	Name           string
	Packed, Opaque bool
	Fields         []*payload.Type
}

// Type returns the type with this structure.
func (s Struct) Type() *payload.Type {
	body := "(" + strings.Join(spellMembers(s.Fields...), ", ") + ")"
	if s.Packed {
		body = "packed " + body
	}
	if s.Opaque {
		body = "opaque"
	}
	if s.Name != "" {
		body = s.Name + ", " + body
	}
	s.Fields = slices.Clone(s.Fields)
	return define(structName, body, s)
}

// StructOf returns !llvm.struct<(fields...)>.
func StructOf(fields ...*payload.Type) *payload.Type { return Struct{Fields: fields}.Type() }

// AsStruct returns the structure of a struct.
func AsStruct(t *payload.Type) (Struct, bool) { return structureOf[Struct](t) }

// Function is the structure of !llvm.func<Result (Params...)>.
type Function struct {
	Result   *payload.Type
	Params   []*payload.Type
	Variadic bool
}

// Type returns the type with this structure.
func (f Function) Type() *payload.Type {
	params := spellMembers(f.Params...)
	if f.Variadic {
		params = append(params, "...")
	}
	f.Params = slices.Clone(f.Params)
	return define(functionName, spellMembers(f.Result)[0]+" ("+strings.Join(params, ", ")+")", f)
}

// Results is the result as a list, which is empty for void.
func (f Function) Results() []*payload.Type {
	if IsVoid(f.Result) {
		return []*payload.Type{}
	}
	return []*payload.Type{f.Result}
}

// AsFunction returns the structure of a function type.
func AsFunction(t *payload.Type) (Function, bool) { return structureOf[Function](t) }

// IsAggregate reports whether t is an array or a struct.
func IsAggregate(t *payload.Type) bool { return nameOf(t) == arrayName || nameOf(t) == structName }

// Member is the type at a position in nested aggregates, or nil if there is no such position.
func Member(t *payload.Type, position ...int64) *payload.Type {
	for _, i := range position {
		found, _ := structures.Load(t)
		t = nil
		switch structure := found.(type) {
		case Array:
			if i >= 0 && i < structure.Len {
				t = structure.Elem
			}
		case Struct:
			if i >= 0 && i < int64(len(structure.Fields)) {
				t = structure.Fields[i]
			}
		}
	}
	return t
}

// IsFloat reports whether t is a float that LLVM has.
func IsFloat(t *payload.Type) bool {
	const x87Width = 80
	return t == payload.F32 || t == payload.F64 || t == payload.F16 || t == payload.BF16 ||
		t.IsFloat() && t.Width() >= x87Width || nameOf(t) == Prefix+"ppc_fp128"
}

// IsInteger reports whether t is an integer that LLVM has: a signless one.
func IsInteger(t *payload.Type) bool { return t.IsInt() && t.Signedness() == payload.Signless }

// IsCompatible reports whether a value of the LLVM dialect may have type t.
func IsCompatible(t *payload.Type) bool {
	if t.IsVector() {
		return t.Rank() == 1 && IsCompatible(t.Elem())
	}
	return IsInteger(t) || IsFloat(t) || strings.HasPrefix(nameOf(t), Prefix)
}

// IsSized reports whether t may be stored, and so be a member of an aggregate.
func IsSized(t *payload.Type) bool {
	return !slices.Contains([]string{voidName, functionName, Prefix + "token", Prefix + "label", Prefix + "metadata"}, nameOf(t))
}
