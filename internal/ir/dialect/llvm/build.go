package llvm

import (
	"slices"

	"github.com/tinytile/tinytile/internal/types/llvmtype"
	"github.com/tinytile/tinytile/payload"
)

// The names of the ops that other packages ask for.
const (
	AddressOfName    = "llvm.mlir.addressof"
	CallName         = "llvm.call"
	ConstantName     = "llvm.mlir.constant"
	ExtractValueName = "llvm.extractvalue"
	FuncName         = "llvm.func"
	GlobalName       = "llvm.mlir.global"
	InsertValueName  = "llvm.insertvalue"
	PoisonName       = "llvm.mlir.poison"
	ReturnName       = "llvm.return"
	ZeroName         = "llvm.mlir.zero"
)

// PoisonLane, in the mask of a shuffle, leaves a lane without a value.
const PoisonLane = -1

type value = *payload.Value

// Builder makes ops of the dialect.
type Builder struct{ *payload.Builder }

// Attr makes a named attribute.
func Attr(name string, attr payload.Attr) payload.NamedAttr {
	return payload.NamedAttr{Name: name, Value: attr}
}

// Case makes the attribute of an op that is one of its enums.
func (b Builder) Case(op, name, keyword string) payload.NamedAttr {
	return Attr(name, b.Context().Def(op).AttrSlot(name).Kind.Case(keyword))
}

// Typed makes an op with one result of type t.
func (b Builder) Typed(name string, t *payload.Type, args []value, attrs ...payload.NamedAttr) value {
	return b.Create(name, payload.Spec{Args: args, Results: []*payload.Type{t}, Attrs: attrs}).Result(0)
}

// Do makes an op without results.
func (b Builder) Do(name string, args []value, attrs ...payload.NamedAttr) {
	b.Create(name, payload.Spec{Args: args, Attrs: attrs})
}

// Cast makes an op with one operand, unless that already has type t.
func (b Builder) Cast(name string, v value, t *payload.Type) value {
	if v.Type() == t {
		return v
	}
	return b.Typed(name, t, []value{v})
}

// Resize widens or narrows integers to type t.
func (b Builder) Resize(v value, t *payload.Type, unsigned bool) value {
	switch {
	case t.Elem().Width() < v.Type().Elem().Width():
		return b.Cast("llvm.trunc", v, t)
	case unsigned:
		return b.Cast("llvm.zext", v, t)
	}
	return b.Cast("llvm.sext", v, t)
}

// Const makes a constant of type t. A number is repeated in each lane of a vector.
func (b Builder) Const(t *payload.Type, attr payload.Attr) value {
	if t.IsVector() && !payload.TypeOfAttr(attr).IsShaped() {
		attr = payload.Dense(t, attr)
	}
	return b.Typed(ConstantName, t, nil, Attr("value", attr))
}

// Number makes a whole number of type t, which holds integers or floats.
func (b Builder) Number(t *payload.Type, n int64) value {
	if t.Elem().IsFloat() {
		return b.Const(t, payload.Float(t.Elem(), float64(n)))
	}
	return b.Const(t, payload.Int(t.Elem(), n))
}

// Poison makes a value that must not affect any result.
func (b Builder) Poison(t *payload.Type) value { return b.Typed(PoisonName, t, nil) }

// Zero makes the value whose bits are all zero.
func (b Builder) Zero(t *payload.Type) value { return b.Typed(ZeroName, t, nil) }

// ICmp compares integers.
func (b Builder) ICmp(predicate string, x, y value) value {
	return b.Typed("llvm.icmp", bitsLike(x.Type()), []value{x, y}, Attr("predicate", integerPredicate.Case(predicate)))
}

// Select chooses one of two values.
func (b Builder) Select(condition, x, y value) value { return b.Value("llvm.select", condition, x, y) }

// mostInsertsSearched keeps the search for a member from making long chains of inserts quadratic.
const mostInsertsSearched = 256

// Member reads a member of an aggregate; with no position, the whole. It looks through the inserts that made the aggregate.
func (b Builder) Member(container value, position ...int64) value {
	for range mostInsertsSearched {
		insert := container.DefinedBy(InsertValueName)
		if insert == nil || len(position) == 0 {
			break
		}
		written := insert.Ints("position")
		common := min(len(written), len(position))
		if !slices.Equal(written[:common], position[:common]) {
			container = insert.Operand(0)
			continue
		}
		if common < len(written) { // It wrote only a part of the member.
			break
		}
		container = insert.Operand(1)
		position = position[common:]
	}
	if len(position) == 0 {
		return container
	}
	return b.Typed(ExtractValueName, llvmtype.Member(container.Type(), position...), []value{container},
		Attr("position", payload.I64s(position)))
}

// WithMember replaces a member of an aggregate; with no position, the whole.
func (b Builder) WithMember(container, member value, position ...int64) value {
	if len(position) == 0 {
		return member
	}
	return b.Typed(InsertValueName, container.Type(), []value{container, member}, Attr("position", payload.I64s(position)))
}

// Pack makes an aggregate of its direct members.
func (b Builder) Pack(t *payload.Type, members ...value) value {
	packed := b.Poison(t)
	for i, member := range members {
		packed = b.WithMember(packed, member, int64(i))
	}
	return packed
}

// Shuffle picks lanes from two vectors of one type.
func (b Builder) Shuffle(first, second value, mask []int64) value {
	return b.Typed("llvm.shufflevector", shuffled(first.Type(), mask), []value{first, second},
		Attr("mask", payload.DenseInts(payload.I32, mask)))
}

// Splat repeats a scalar in each lane of a vector.
func (b Builder) Splat(scalar value, t *payload.Type) value {
	poison := b.Poison(t)
	first := b.Value("llvm.insertelement", poison, scalar, b.Number(payload.I32, 0))
	if t.NumElements() == 1 && !t.IsScalable() {
		return first
	}
	return b.Shuffle(first, poison, make([]int64, t.Dim(0)))
}

// Address makes an llvm.getelementptr. A constant index must pass IsInlineIndex. With a vector of indices, it gives a vector.
func (b Builder) Address(base value, elem *payload.Type, indices ...payload.Mixed) value {
	t := base.Type()
	args := []value{base}
	constants := make([]int64, len(indices))
	for i, index := range indices {
		constants[i] = index.Const
		if index.Value != nil {
			constants[i] = dynamicIndex
			args = append(args, index.Value)
			if index.Value.Type().IsVector() {
				t = index.Value.Type().WithElem(base.Type())
			}
		}
	}
	return b.Typed("llvm.getelementptr", t, args, Attr("elem_type", elem),
		Attr("rawConstantIndices", payload.DenseInts(payload.I32, constants)))
}

// Alloca makes room on the stack for count values of a type.
func (b Builder) Alloca(elem *payload.Type, count value, attrs ...payload.NamedAttr) value {
	return b.Typed("llvm.alloca", llvmtype.Pointer(0), []value{count}, append(attrs, Attr("elem_type", elem))...)
}

// Load reads a value of type t.
func (b Builder) Load(t *payload.Type, address value, attrs ...payload.NamedAttr) value {
	return b.Typed("llvm.load", t, []value{address}, attrs...)
}

// Store writes a value.
func (b Builder) Store(v, address value, attrs ...payload.NamedAttr) {
	b.Do("llvm.store", []value{v, address}, attrs...)
}

// Call calls a function by name or, if that is nil, through its first argument.
func (b Builder) Call(callee payload.Attr, results []*payload.Type, args []value, attrs ...payload.NamedAttr) *payload.Op {
	return b.Create(CallName, payload.Spec{Operands: [][]value{args}, Results: results, Attrs: append(attrs, Attr("callee", callee))})
}

// Func defines a function, or declares one if body is nil.
func (b Builder) Func(name string, signature llvmtype.Function, body *payload.Region, attrs ...payload.NamedAttr) *payload.Op {
	spec := payload.Spec{Attrs: append(attrs, Attr("sym_name", payload.StringAttr(name)), Attr("function_type", signature.Type()))}
	if body != nil {
		spec.Regions = []*payload.Region{body}
	}
	return b.Create(FuncName, spec)
}

// Linkage is the attribute for a kind of linkage.
func Linkage(keyword string) payload.NamedAttr { return Attr("linkage", linkageKind.Case(keyword)) }
